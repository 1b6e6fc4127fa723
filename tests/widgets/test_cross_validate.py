"""Cross-Validate, beside Test and Score and in front of other widgets."""

import threading
import time

import joblib
import numpy as np
import pytest
from Orange import classification, modelling, preprocess
from Orange.data import Table
from Orange.widgets.evaluate.owcalibrationplot import OWCalibrationPlot
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owliftcurve import OWLiftCurve
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from pytest import approx
from sklearn import metrics

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis
from tests.chains.building import (
    finding,
    linked,
    said,
    scored,
    shown,
    simulated,
    tuner,
    validated,
    with_metas,
)
from tests.robustness.kinds import refusal


def counting(kind=classification.LogisticRegressionLearner, fails=lambda _rows: False):
    """A learner, and the number of rows in each of its fits."""
    sizes = []

    class Counted(kind):
        def fit(self, X, *rest):
            sizes.append(len(X))
            if fails(len(X)):
                raise ValueError("too <b>hard</b>")
            return super().fit(X, *rest)

    return Counted(), sizes


@pytest.mark.parametrize("name", ["heart_disease", "housing"])
def test_it_gives_the_predictions_of_test_and_score(driver, name):
    data, select = Table(name), preprocess.SelectBestFeatures(k=4)
    select = preprocess.PreprocessorList(
        [select] if name == "heart_disease" else [preprocess.Normalize()]
    )
    learners = modelling.RandomForestLearner(random_state=1), modelling.KNNLearner()
    ours = driver.output(validated(driver, data, *learners, preprocessor=select), "results")
    theirs = scored(driver, data, *learners, preprocessor=select)
    for part in "row_indices", "actual", "predicted", "probabilities", "folds", "learner_names":
        assert np.array_equal(getattr(ours, part), getattr(theirs, part)), part


def test_each_folds_score_is_shown_with_the_mean_and_the_spread(driver):
    widget = validated(
        driver, Table("heart_disease"), modelling.TreeLearner(), score="F1", repeats=2
    )
    results, chart = driver.output(widget, "results"), widget.evaluation.chart
    expected = [metrics.f1_score(results.actual[f], results.predicted[0, f]) for f in results.folds]
    assert chart.scores.by_fold[0] == approx(expected)
    assert chart.mean_and_spread(0) == f"{np.mean(expected):.3f} ± {np.std(expected, ddof=1):.3f}"
    assert (
        widget.page.headline.text()
        == f"Over 20 folds, tree has a mean F1 of {np.mean(expected):.3f}"
    )
    table = driver.output(widget, "annotated_data")
    for name, fold in ("Fold", 3), ("Fold in repeat 2", 13):
        rows = results.row_indices[results.folds[fold]]
        assert np.flatnonzero(table.get_column(name) == 3).tolist() == rows.tolist()
    assert (table.get_column("Fold") != table.get_column("Fold in repeat 2")).any()


@pytest.mark.parametrize("settings", [{}, {"repeats": 2}, {"scheme": "rolling", "folds": 4}])
def test_oranges_own_widgets_accept_its_results(driver, settings):
    widget = validated(
        driver, Table("heart_disease"), classification.NaiveBayesLearner(), **settings
    )
    for kind in OWConfusionMatrix, OWROCAnalysis, OWLiftCurve, OWCalibrationPlot:
        for output in "results", "training_results":
            other = driver.create_widget(kind)
            driver.send_signal(
                other.Inputs.evaluation_results, driver.output(widget, output), widget=other
            )
            assert not other.Error.active
            assert other.results is not None


def test_the_preprocessor_is_fitted_once_in_each_fold_and_cannot_leak(driver):
    seen, noise = [], simulated(rows=60, features=500, signal=0, share=0.5)

    class Select(preprocess.SelectBestFeatures):
        def __call__(self, data):
            seen.append(len(data))
            return super().__call__(data)

    learners = classification.LogisticRegressionLearner(), modelling.KNNLearner()
    widget = validated(
        driver,
        noise,
        *learners,
        preprocessor=preprocess.PreprocessorList([Select(preprocess.score.ANOVA(), k=10)]),
    )
    assert seen == [54] * 10
    assert widget.evaluation.chart.scores.mean.max() < 0.68


def test_only_a_new_learner_is_fitted_and_the_final_model_only_when_asked_for(driver):
    (first, of_first), (second, of_second) = counting(), counting()
    widget = validated(driver, simulated(), first)
    driver.send_signal(widget.Inputs.learner, second, 1, widget=widget)
    driver.settle(widget)
    results = driver.output(widget, "results")
    driver.pick(widget, widget.combos["score"], "ROC AUC")
    assert driver.output(widget, "results") is results
    mapped = linked(driver, OWCalibrationDiagram, results, recalibration="sigmoid")
    tuned = tuner(driver, driver.output(mapped, "results"), objective="f1")
    assert of_first == of_second == [360] * 10
    model = driver.output(tuned, "model")
    assert model.threshold == tuned.evaluation.threshold
    assert model.base_model.base_model is driver.output(widget, "model")
    assert (of_first[10:], of_second[10:]) == ([400], [])
    training = driver.output(widget, "training_results")
    assert (of_first[10:], of_second[10:]) == ([400], [400])
    status, evidence = finding(
        driver, {"results": results, "training_results": training}, "overfit"
    )
    assert status == "pass"
    assert "on training rows" in evidence


def test_its_model_may_be_linked_to_the_tuner_as_well(driver):
    widget = validated(driver, simulated(), modelling.RandomForestLearner(), scheme="rolling")
    inputs = {name: driver.output(widget, name) for name in ("results", "model")}
    assert driver.output(tuner(driver, inputs), "model").base_model is inputs["model"]


def test_a_learner_that_fails_is_named_and_the_others_go_on(driver):
    failing, _ = counting(fails=lambda _rows: True)
    failing.name = "Fragile"
    widget = validated(driver, Table("iris"), failing, modelling.TreeLearner())
    assert said(widget) == "Fragile failed and is left out. ValueError: too <b>hard</b>"
    assert driver.output(widget, "results").learner_names == ["tree"]


def test_a_final_model_that_fails_is_reported(driver):
    widget = validated(driver, simulated(), counting(fails=lambda rows: rows == 400)[0])
    tuned = tuner(driver, driver.output(widget, "results"))
    for one, words in (tuned, "failed on all the rows"), (widget, "has no model"):
        one.lazy_outputs.build({"Model"})
        driver.process_events(lambda one=one, words=words: words in said(one))
        assert driver.output(one, "model") is None


def test_a_learner_from_the_tuner_makes_it_nested(driver):
    data, learner = simulated(), classification.LogisticRegressionLearner()
    tuned = tuner(driver, {"results": scored(driver, data, learner), "learner": learner}, cost_fn=5)
    widget = validated(driver, data, driver.output(tuned, "learner"))
    assert "nested 10-fold cross-validation" in widget.page.subtitle.text()
    assert "tunes its threshold" in widget.explanation.text()
    results = driver.output(widget, "results")
    assert finding(driver, results, "tuned-on-evaluation-data")[0] == "pass"
    assert shown(driver, linked(driver, OWConfusionScores, results), "Recall") > 0.85


def test_rolling_validation_learns_from_the_past_and_resamples_blocks_of_time(driver):
    rng = np.random.default_rng(0)
    data = with_metas(simulated(), day=rng.permutation(400) // 4 * 1.0, shop=np.arange(400) % 8)
    learner, sizes = counting()
    settings = {"scheme": "rolling", "order_by": "day", "gap": 6, "folds": 4, "group_by": "shop"}
    widget = validated(driver, data, learner, **settings)
    assert sorted(sizes) == [72, 152, 232, 312]
    assert "One “shop” can be in both past and future" in widget.page.subtitle.text()
    results = driver.output(widget, "results")
    assert data.get_column("day")[results.row_indices].min() == 20
    scores = linked(driver, OWCompareModels, results)
    assert "Intervals resample blocks of time" in scores.page.subtitle.text()
    assert scores.evaluation.focus.predictions.sample.unit_count == 20
    assert finding(driver, results, "tested-on-training-data")[0] == "pass"


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (lambda: Table("iris")[::30], {}, "at least 10 rows"),
        (lambda: Table("iris")[:50], {}, "one class"),
        (lambda: Table("titanic"), {"group_by": "status"}, "Use 4 folds or fewer"),
        (lambda: Table("iris"), {"repeats": 501}, "limit is 5,000"),
        (lambda: Table("housing"), {"scheme": "rolling", "gap": 100}, "smaller gap"),
        (lambda: Table("housing"), {"scheme": "rolling", "order_by": "RAD"}, "8 folds or fewer"),
        (lambda: Table("iris"), {"scheme": "other"}, "not known"),
    ],
)
def test_what_cannot_be_done_gets_a_message(driver, data, settings, cause):
    assert cause in refusal(driver, validated(driver, data(), modelling.TreeLearner(), **settings))


def test_a_rare_class_gets_a_message_that_says_what_to_change(driver):
    widget = validated(driver, Table("zoo"), modelling.TreeLearner())
    assert "“amphibian” has only 4 rows" in said(widget)
    assert "Use 4 folds or fewer" in said(widget)


@pytest.mark.parametrize("kind", [OWCrossValidate, OWFitDiagnosis])
def test_stopping_and_deleting_do_not_wait_for_a_fit(driver, kind):
    release = threading.Event()
    learner, sizes = counting(classification.RandomForestLearner, lambda _: not release.wait(60))
    widget = driver.open(kind, Table("iris"))
    key = (0,) if kind is OWCrossValidate else ()
    driver.send_signal(widget.Inputs.learner, learner, *key, widget=widget)
    try:
        driver.process_events(lambda: sizes and widget.evaluation is not None)
        assert widget.page.headline.text().startswith("0 of")
        assert widget.progressBarValue is not None
        widget.stop_button.click()
        assert driver.outputs(widget) == [None] * len(widget.get_signals("outputs"))
        widget.onDeleteWidget()  # if this waited, the fits would time out and go on to others
        started = len(sizes)
    finally:
        release.set()
    time.sleep(0.3)
    assert len(sizes) == started <= joblib.cpu_count()
    driver.forget(widget)
