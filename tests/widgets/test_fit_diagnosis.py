import ast
import time

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange import classification, modelling, regression
from Orange.data import ContinuousVariable, Domain, Table
from Orange.preprocess import Preprocess
from Orange.widgets.model import (
    owadaboost,
    owgradientboosting,
    owknn,
    owlinearregression,
    owlogisticregression,
    owneuralnetwork,
    owrandomforest,
    owsvm,
    owtree,
)
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.model_selection import StratifiedKFold, learning_curve, validation_curve
from sklearn.neighbors import KNeighborsClassifier

from orangecontrib.modeleval.bridge.learning.experiment import plan
from orangecontrib.modeleval.bridge.learning.fitting import FitTask
from orangecontrib.modeleval.core.analyses.fit.fits import scores_for
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import BRIER
from orangecontrib.modeleval.core.metrics.regression.definitions import MSE
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis


def diagnosis(driver, data, learner, preprocessor=None, **settings):
    widget = driver.create_widget(OWFitDiagnosis, stored_settings=settings)
    widget.show()
    inputs = widget.Inputs
    signals = [(inputs.data, data), (inputs.learner, learner), (inputs.preprocessor, preprocessor)]
    driver.send_signals(signals, widget=widget)
    driver.settle(widget)
    widget.grab()
    return widget


def columns(driver, widget, *names):
    return [driver.output(widget, "curve").get_column(name) for name in names]


def one_feature(rows, truth=np.sin, noise=0.3, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, rows)
    domain = Domain([ContinuousVariable("x")], ContinuousVariable("y"))
    return Table.from_numpy(domain, x[:, None], truth(x) + rng.normal(0, noise, rows))


@pytest.mark.parametrize(
    ("score", "scoring"),
    [
        ("Accuracy", "accuracy"),
        ("F1", "f1_macro"),
        ("ROC AUC", "roc_auc_ovr"),
        ("Log loss", "neg_log_loss"),
    ],
)
def test_complexity_equals_scikit_learns_validation_curve(driver, score, scoring):
    data = Table("iris")
    widget = diagnosis(driver, data, modelling.KNNLearner(), score=score)
    values, *found = columns(driver, widget, "Value", "Training", "Validation")
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    options = {"param_name": "n_neighbors", "param_range": values.astype(int), "scoring": scoring}
    expected = validation_curve(KNeighborsClassifier(), data.X, data.Y, cv=folds, **options)
    assert np.array(found) == approx(np.abs(np.mean(expected, axis=2)))
    assert (np.diff(values) < 0).all()


def test_learning_equals_scikit_learns_learning_curve(driver):
    data = Table("housing")
    widget = diagnosis(
        driver, data, regression.RidgeRegressionLearner(), mode="learning", score="R2"
    )
    sizes, *found = columns(driver, widget, "Value", "Training", "Validation")
    fits = widget.evaluation.experiment.fits_at(len(sizes) - 1)
    folds = [(fit.training.rows, fit.validation.rows) for fit in fits]
    _, *expected = learning_curve(Ridge(), data.X, data.Y, train_sizes=sizes.astype(int), cv=folds)
    assert np.array(found) == approx(np.mean(expected, axis=2))


def test_the_split_of_the_error_adds_up_and_matches_the_known_truth(driver):
    """Of a flat truth, k neighbours have no bias and a variance of the noise's over k."""
    data = one_feature(30_000, truth=np.zeros_like, noise=2)
    widget = diagnosis(driver, data, modelling.KNNLearner(), mode="bias_variance", folds=2)
    k, total, variance, rest = columns(
        driver, widget, "Value", "Validation", "Variance", "Bias plus noise"
    )
    assert variance + rest == approx(total)
    assert variance == approx(4 / k, rel=0.3)
    assert rest == approx(np.full(len(k), 4), rel=0.06)
    assert "cannot separate" in widget.notes.text()


@pytest.mark.parametrize(
    ("data", "learner", "mode", "said"),
    [
        ("heart_disease", modelling.TreeLearner(), "complexity", "overfits"),
        ("housing", modelling.TreeLearner(max_depth=1), "complexity", "underfits"),
        ("titanic", classification.LogisticRegressionLearner(), "complexity", "fits well"),
        ("iris", modelling.KNNLearner(), "complexity", "fits well"),
        ("housing", modelling.KNNLearner(), "learning", "More data is likely"),
        (
            "titanic",
            classification.LogisticRegressionLearner(),
            "learning",
            "More data is unlikely",
        ),
    ],
)
def test_the_diagnosis_names_what_is_wrong(driver, data, learner, mode, said):
    widget = diagnosis(driver, Table(data), learner, mode=mode)
    assert said in widget.page.headline.text()
    widget.create_report_html()
    assert said in widget.report_html


@pytest.mark.parametrize(
    ("kind", "settings", "parameter", "rises"),
    [
        (owtree.OWTreeLearner, {}, "max_depth", True),
        (owknn.OWKNNLearner, {}, "n_neighbors", False),
        (owrandomforest.OWRandomForest, {}, "max_depth", True),
        (owgradientboosting.OWGradientBoosting, {}, "n_estimators", True),
        (owadaboost.OWAdaBoost, {}, "base max_depth", True),
        (owsvm.OWSVM, {}, "C", True),
        (owneuralnetwork.OWNNLearner, {}, "alpha", False),
        (owlogisticregression.OWLogisticRegression, {}, "C", True),
        (owlinearregression.OWLinearRegression, {"reg_type": 1}, "alpha", False),
        (owlinearregression.OWLinearRegression, {"reg_type": 2}, "alpha", False),
    ],
)
def test_each_of_oranges_learners_gets_a_parameter_that_it_obeys(
    driver, kind, settings, parameter, rises
):
    learner = driver.create_widget(kind, stored_settings=settings).create_learner()
    data = Table(
        "heart_disease" if kind is owlogisticregression.OWLogisticRegression else "housing"
    )
    experiment = plan(data[::3], learner, None, "complexity", "", 2)
    first, second = experiment.steps.values[:2]
    assert (experiment.steps.parameter, first < second) == (parameter, rises)
    truth = experiment.labelled.truth
    metric = BRIER if truth.classes else MSE
    simple, complex_ = (experiment.tasks[n]().training.score(truth, metric) for n in (0, -1))
    assert simple > complex_


def test_the_learner_goes_out_with_the_chosen_value_and_the_input_is_unchanged(driver):
    data, learner = one_feature(150), modelling.TreeLearner(max_depth=20)
    widget = diagnosis(driver, data, learner)
    values, mean, error = columns(driver, widget, "Value", "Validation", "Validation SE")
    simplest = values[mean <= mean.min() + error[mean.argmin()]][0]
    assert driver.output(widget, "learner")(data).depth() == simplest
    for _ in values:
        QTest.keyClick(widget.steps, Qt.Key_Left)
    assert driver.output(widget, "learner")(data).depth() == 1
    assert {len(set(item.getData()[1])) for item in widget.fitted.plot.listDataItems()} == {2}
    assert learner(data).depth() > 8
    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert driver.output(diagnosis(driver, data, learner, **saved), "learner").max_depth == 1


@pytest.mark.parametrize("data", ["iris", "heart_disease", "housing"])
def test_no_other_score_or_class_needs_a_refit(driver, monkeypatch, data):
    widget = diagnosis(driver, Table(data), modelling.KNNLearner(), folds=2)
    monkeypatch.setattr(FitTask, "__call__", lambda _: pytest.fail("refitted"))
    classes = widget.evaluation.labelled.truth.classes
    for metric in scores_for(classes):
        driver.pick(widget, widget.combos["score"], metric.label)
        assert columns(driver, widget, "Score")[0][0].startswith(metric.key)
        assert np.isfinite(columns(driver, widget, "Validation")[0]).any()
    for name in classes[:1]:
        driver.pick(widget, widget.combos["positive_class"], name)
        assert name in widget.page.subtitle.text()


def test_the_preprocessor_sees_only_training_rows(driver):
    seen = []

    class Watch(Preprocess):
        def __call__(self, data):
            seen.append(len(data))
            return data

    diagnosis(driver, Table("iris"), modelling.KNNLearner(), Watch())
    assert set(seen) == {120}


class Fussy(regression.RidgeRegressionLearner):
    def fit(self, *rows):
        if self.params["alpha"] > 100:
            raise ValueError("too <b>much</b>")
        time.sleep(getattr(self, "pause", 0))
        return super().fit(*rows)


def test_a_failed_fit_is_reported_and_the_rest_go_on(driver):
    widget = diagnosis(driver, Table("housing"), Fussy())
    assert "10 fits failed" in widget.page.messages.text()
    assert np.isnan(columns(driver, widget, "Validation")[0]).tolist() == [True] * 2 + [False] * 7


def test_points_appear_as_they_finish_and_the_work_can_stop_and_go_on(driver):
    learner = Fussy()
    learner.pause, widget = 0.04, diagnosis(driver, Table("housing"), None)
    driver.send_signal(widget.Inputs.learner, learner, widget=widget)
    driver.process_events(lambda: widget.evaluation is not None)
    widget.stop_button.click()
    assert "of 45 fits are done" in widget.page.headline.text()
    assert driver.output(widget, "curve") is None
    widget.stop_button.click()
    driver.settle(widget)
    assert len(driver.output(widget, "curve")) == 9


@pytest.mark.parametrize(
    ("data", "learner", "settings", "cause"),
    [
        (lambda: Table("iris")[:0], modelling.TreeLearner(), {}, "at least 10 rows"),
        (lambda: Table("iris")[:50], modelling.TreeLearner(), {}, "one class"),
        (lambda: Table.from_numpy(None, np.eye(20)), modelling.TreeLearner(), {}, "one target"),
        (lambda: Table("iris"), regression.RidgeRegressionLearner(), {}, "cannot learn"),
        (lambda: Table("iris"), classification.NaiveBayesLearner(), {}, "Amount of data"),
        (lambda: Table("housing"), Fussy(alpha=1000), {"mode": "learning"}, "Every fit failed"),
        (lambda: Table("titanic"), modelling.TreeLearner(), {"folds": 1000}, "limit is 5,000"),
        (lambda: None, modelling.TreeLearner(), {}, "Connect"),
    ],
)
def test_what_cannot_be_diagnosed_says_why_and_sends_nothing(
    driver, data, learner, settings, cause
):
    widget = diagnosis(driver, data(), learner, **settings)
    assert cause in widget.page.message.text()
    assert "<b>" not in str(*widget.Error.active)
    assert all(output is None for output in driver.outputs(widget))


def test_a_parameter_with_no_effect_gets_no_verdict_and_stays_as_it_was(driver):
    widget = diagnosis(driver, Table("iris"), modelling.SVMLearner(), parameter="degree")
    assert widget.page.headline.text().startswith("degree changes nothing")
    assert driver.output(widget, "learner").params["degree"] == 3


def test_a_value_that_fails_in_most_folds_cannot_be_the_best(driver):
    class Lucky(regression.RidgeRegressionLearner):
        def fit(self, X, Y, W=None):
            if self.params["alpha"] < 5 and len(X) != 404:  # only the first fold has 404 rows
                raise ValueError
            return super().fit(X, Y, W)

    widget = diagnosis(driver, Table("housing"), Lucky(alpha=10))
    assert widget.evaluation.curve.values[widget.evaluation.curve.good[1]] >= 10


def test_fits_that_do_not_converge_are_counted(driver):
    widget = diagnosis(driver, Table("housing"), modelling.SVMLearner(max_iter=5))
    assert "35 fits stopped" in widget.page.subtitle.toolTip()


def test_a_model_no_better_than_the_baseline_is_no_good_fit(driver):
    widget = diagnosis(driver, one_feature(200, truth=np.zeros_like), modelling.KNNLearner())
    assert widget.page.headline.text().startswith(
        "Nothing here is clearly better than the baseline"
    )


def test_a_second_click_undoes_a_choice(driver):
    widget = diagnosis(driver, Table("iris"), modelling.KNNLearner())
    advised = driver.output(widget, "learner").name
    widget.steps.stepped.emit(0)
    assert driver.output(widget, "learner").name == "knn (n_neighbors = 100)" != advised
    assert "undo your choice" in widget.output.text()
    widget.steps.stepped.emit(0)
    assert driver.output(widget, "learner").name == advised
