"""Each function gives what its widget sends for the same inputs and settings."""

import inspect
import re

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner, NaiveBayesLearner, TreeLearner
from Orange.data import ContinuousVariable, Table

from orangecontrib.modeleval import scripting as s
from orangecontrib.modeleval.scripting.frames import table_of
from orangecontrib.modeleval.views.exercises.exports import moodle_xml
from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.chains.building import linked, predicted, simulated, validated
from tests.helpers import connect, cross_validated, give_learner

WIDGETS = {
    s.regression_scores: OWRegressionMetrics,
    s.confusion_scores: OWConfusionScores,
    s.tune_threshold: OWThresholdTuner,
    s.calibrate: OWCalibrationDiagram,
    s.roc_and_pr_curves: OWROCAndPRCurves,
    s.compare_models: OWCompareModels,
    s.subgroup_scores: OWSubgroupScores,
    s.evaluation_report: OWEvaluationReport,
    s.three_way_split: OWThreeWaySplit,
    s.fold_scores: OWCrossValidate,
    s.diagnose_fit: OWFitDiagnosis,
    s.import_predictions: OWImportPredictions,
}


def assert_same(sent, made):
    assert sent.domain == made.domain
    np.testing.assert_array_equal(sent.X, made.X)
    np.testing.assert_array_equal(sent.metas.astype(str), made.metas.astype(str))


def assert_same_tables(driver, widget, result):
    names = [signal.name for signal in widget.get_signals("outputs")]
    assert set(result.tables) - set(names) <= {"Methods"}
    for name in set(result.tables) & set(names):
        assert_same(driver.get_output(name, widget=widget), result.table(name))


def assert_same_results(sent, made):
    for name in "actual", "predicted", "probabilities", "row_indices":
        np.testing.assert_array_equal(getattr(sent, name), getattr(made, name))


def patients():
    """Weighted rows, four to a patient."""
    data = simulated(rows=240)
    data = data.add_column(ContinuousVariable("patient"), np.arange(240) // 4, to_metas=True)
    with data.unlocked_reference():
        data.W = np.arange(240) % 3 + 1.0
    return data


def results_of(name):
    if name in ("patients", "tuned"):
        learners = [LogisticRegressionLearner(), NaiveBayesLearner()]
        results = s.cross_validate(patients(), learners, folds=4, group_by="patient")
        if name == "tuned":
            return s.tune_threshold(results, cost_fn=4, prevalence=0.2).results
        return results
    return cross_validated(name)


@pytest.mark.parametrize(("function", "kind"), WIDGETS.items())
def test_options_have_the_defaults_of_the_settings(function, kind):
    settings = kind.settingsHandler.provider.settings
    shared = {
        name: own.default
        for name, own in inspect.signature(function).parameters.items()
        if name in settings and own.default not in (None, ()) and name != "average"
    }
    assert shared == {name: settings[name].default for name in shared}


@pytest.mark.parametrize(
    ("function", "name", "settings"),
    [
        (s.regression_scores, "housing", {"baseline_column": "LSTAT", "group_by": "RAD"}),
        (s.confusion_scores, "tuned", {"measure": "counts"}),
        (s.confusion_scores, "patients", {"weights_are_counts": True, "group_by": None}),
        (s.tune_threshold, "patients", {"cost_fn": 5, "use_weights": False}),
        (s.tune_threshold, "titanic", {"objective": "min_recall", "confidence": 0.9}),
        (s.tune_threshold, "tuned", {"objective": "manual", "threshold": 0.3}),
        (s.tune_threshold, "tuned", {"own_costs": True, "own_prevalence": True}),
        (s.calibrate, "patients", {"recalibration": "isotonic", "binning": "count", "bins": 4}),
        (s.calibrate, "iris", {"confidence": True, "model_name": "Other"}),
        (s.roc_and_pr_curves, "patients", {"max_fpr": 0.3, "positive_class": "no"}),
        (s.roc_and_pr_curves, "iris", {}),
        (s.compare_models, "housing", {"plotted_metric": "MAE"}),
        (s.compare_models, "tuned", {}),
        (s.compare_models, "tuned", {"cost_fp": 3}),
        (s.compare_models, "patients", {"plotted_metric": "Cost", "cost_fn": 3}),
        (s.subgroup_scores, "titanic", {"by": ["sex", "age"]}),
        (s.subgroup_scores, "tuned", {"by": ["x0"]}),
        (s.evaluation_report, "tuned", {}),
        (s.evaluation_report, "housing", {"errors_in": "percent"}),
    ],
)
def test_tables(driver, function, name, settings):
    results = results_of(name)
    widget = driver.open(WIDGETS[function], results, **settings)
    result = function(results, **settings)
    assert_same_tables(driver, widget, result)
    assert result.headline in repr(result)
    assert "<table>" in result._repr_html_()


def test_a_chain_hands_on_results_test_results_model_and_learner(driver):
    training, test, learner = simulated(0), simulated(1), LogisticRegressionLearner()
    results, model = s.cross_validate(training, learner, folds=4), learner(training)
    inputs = {"test_results": predicted(driver, test, model), "model": model, "learner": learner}
    first = linked(
        driver, OWCalibrationDiagram, {"results": results, **inputs}, recalibration="sigmoid"
    )
    widget = linked(driver, OWThresholdTuner, first, cost_fn=3)
    step = s.calibrate(results, recalibration="sigmoid", **inputs)
    tuned = s.tune_threshold(
        step, cost_fn=3, test_results=step, model=step.model, learner=step.learner
    )
    assert_same_tables(driver, widget, tuned)
    for name in "results", "test_results":
        assert_same_results(driver.output(widget, name), getattr(tuned, name))
    assert tuned.threshold == widget.threshold
    for sent, made in (
        (driver.output(widget, "model"), tuned.model),
        (driver.output(widget, "learner")(training), tuned.learner(training)),
    ):
        np.testing.assert_array_equal(sent(test), made(test))
        np.testing.assert_array_equal(sent(test, sent.Probs), made(test, made.Probs))
    found = np.mean(tuned.model(test)[test.Y == 1])
    assert tuned.on("Test")["Recall"].value == pytest.approx(found)

    last = linked(driver, OWEvaluationReport, widget, purpose="Triage")
    report = s.evaluation_report(tuned, test_results=tuned, purpose="Triage")
    assert_same_tables(driver, last, report)
    sent, made = (re.sub("<img[^>]*>", "", x.html()) for x in (last.document(), report))
    assert sent == made


@pytest.mark.parametrize(
    ("function", "settings"),
    [(s.tune_threshold, {"cost_fn": 3}), (s.calibrate, {"recalibration": "sigmoid"})],
)
def test_the_learner_is_that_of_a_widget_without_results(driver, function, settings):
    data, learner = simulated(), LogisticRegressionLearner()
    sent = driver.output(
        linked(driver, WIDGETS[function], {"learner": learner}, **settings), "learner"
    )
    made = function(s.cross_validate(data, learner, folds=3), learner=learner, **settings).learner
    assert sent.name == made.name != learner.name
    np.testing.assert_array_equal(sent(data)(data), made(data)(data))


def test_a_model_that_saw_the_test_rows_is_not_handed_over(driver):
    data, learner = simulated(), LogisticRegressionLearner()
    split = s.three_way_split(data, validation=0)
    results = s.cross_validate(split.training, learner, folds=4)
    tested = predicted(driver, split.test, learner(split.training))
    tuned = s.tune_threshold(results, test_results=tested, model=learner(data))
    with pytest.raises(s.InputError, match="trained on test rows"):
        _ = tuned.model
    with pytest.raises(s.InputError, match="trained on test rows"):
        s.tune_threshold(results, test_results=predicted(driver, split.test, learner(data)))


@pytest.mark.parametrize("settings", [{"group_by": "patient", "seed": 3}, {"order_by": "x1"}])
def test_split(driver, settings):
    data = patients()
    widget, split = (
        driver.open(OWThreeWaySplit, data, **settings),
        s.three_way_split(data, **settings),
    )
    for name in "training", "validation", "test":
        sent, made = driver.output(widget, name), getattr(split, name)
        assert (sent.ids.tolist(), sent.attributes) == (made.ids.tolist(), made.attributes)
    assert_same(driver.output(widget, "annotated_data"), split.data)


@pytest.mark.parametrize(
    "settings", [{"group_by": "patient", "repeats": 2}, {"scheme": "rolling", "gap": 5}]
)
def test_cross_validation(driver, settings):
    data, learners = patients(), [NaiveBayesLearner(), LogisticRegressionLearner()]
    settings = settings | {"folds": 3, "score": "Recall", "model_name": "logistic regression"}
    widget, done = (
        validated(driver, data, *learners, **settings),
        s.fold_scores(data, learners, **settings),
    )
    for name in "results", "training_results":
        assert_same_results(driver.output(widget, name), getattr(done, name))
    np.testing.assert_array_equal(driver.output(widget, "model")(data), done.model(data))
    np.testing.assert_array_equal(widget.current.chart.scores.by_fold, done.table().X[:, 2:])
    assert_same(driver.output(widget, "annotated_data"), done.data)


@pytest.mark.parametrize("mode", ["complexity", "learning", "bias_variance"])
def test_fit_diagnosis(driver, mode):
    data, settings = patients(), {"mode": mode, "folds": 2, "group_by": "patient"}
    widget = driver.open(OWFitDiagnosis, data, **settings)
    give_learner(driver, widget, TreeLearner())
    done = s.diagnose_fit(data, TreeLearner(), **settings)
    assert_same_tables(driver, widget, done)
    assert driver.output(widget, "learner").name == done.learner.name
    assert widget.current.diagnosis[0] in repr(done)


def test_import(driver, tmp_path):
    path, roles = tmp_path / "ห้อง lab.csv", {"crp": ["score", "ill", "Lab"]}
    rows = (f"{'ill' if n % 3 else 'well'},{n * 7 % 50},{n % 2 + 1}" for n in range(40))
    path.write_text("\n".join(("actual,crp,fold", *rows)), encoding="utf-8")
    widget = driver.open(OWImportPredictions, Table(str(path)), roles=roles)
    imported = s.import_predictions(path, roles=roles)
    assert_same_results(driver.output(widget, "results"), imported.results)
    tuner = driver.open(OWThresholdTuner, driver.output(widget, "results"), objective="youden")
    assert_same_tables(driver, tuner, s.tune_threshold(imported, objective="youden"))


@pytest.mark.parametrize(
    ("function", "kind", "settings"),
    [
        (s.confusion_exercises, OWConfusionScores, {"story": "spam"}),
        (s.regression_exercises, OWRegressionMetrics, {}),
    ],
)
def test_exercises(driver, tmp_path, function, kind, settings):
    students = {"name": ["Ann", "Bo", "Cy"], "id": [6401, 6402, 6407]}
    widget = driver.open(kind, **settings)
    connect(driver, widget, students=table_of(students))
    for given in students, students["id"]:
        assert_same_tables(driver, widget, homework := function(given, **settings))
    homework.save_moodle(tmp_path / "quiz.xml")
    assert (tmp_path / "quiz.xml").read_bytes() == moodle_xml(widget.homework.assigned)
