"""Arrays and data frames as input, against scikit-learn; and input that is refused."""

import numpy as np
import pandas as pd
import pytest
from Orange.classification import NaiveBayesLearner, TreeLearner
from Orange.data import Table
from pytest import approx
from sklearn import metrics

from orangecontrib.modeleval import scripting as s
from tests.helpers import cross_validated

_RNG = np.random.default_rng(0)
P, W = _RNG.random(200), _RNG.uniform(1, 3, 200)
Y = (_RNG.random(200) < P).astype(int)
NAMES = np.where(Y, "ill", "well")
FRAME = pd.DataFrame(
    {
        "p": P,
        "site": pd.Series(["a", "b", None, "c"] * 50, dtype="string"),
        "patient": np.arange(200) // 4,
        "day": pd.date_range("2024-01-01", periods=200)[::-1],
        "outcome": NAMES,
    }
).set_axis(range(1000, 1200))


@pytest.mark.parametrize(
    ("actual", "given", "options"),
    [
        (Y, P, {}),
        (Y.astype(bool), P.tolist(), {}),
        (1 - Y, P, {"positive_class": 0}),
        (NAMES, pd.Series(P), {"positive_class": "ill"}),
        (NAMES, np.column_stack((P, 1 - P)), {}),
        (NAMES, pd.DataFrame({"well": 1 - P, "ill": P}), {}),
        (Y, pd.DataFrame({"good": P, "bad": 1 - P}), {}),
    ],
)
def test_probabilities_in_any_shape(actual, given, options):
    curves = s.roc_and_pr_curves(actual, given, weights=W, **options)
    precision = metrics.average_precision_score(Y, P, sample_weight=W)
    assert curves["Average precision"].value == approx(precision)
    brier = metrics.brier_score_loss(Y, P, sample_weight=W)
    assert s.calibrate(actual, given, weights=W, **options)["Brier"].value == approx(brier)
    recall = metrics.recall_score(Y, P >= 0.5)
    assert s.compare_models(actual, given, **options)["Recall"].value == approx(recall)


def test_probabilities_of_three_classes():
    actual, chances = np.arange(90) % 3, np.random.default_rng(1).dirichlet([1, 1, 1], 90)
    expected = metrics.roc_auc_score(actual, chances, multi_class="ovr")
    assert s.roc_and_pr_curves(actual, chances)["ROC AUC"].value == approx(expected)


def test_the_threshold_is_the_best_and_test_rows_do_not_move_it():
    tuned = s.tune_threshold(Y[:120], P[:120], objective="f1", test_results=(Y[120:], P[120:]))
    assert tuned.threshold == s.tune_threshold(Y[:120], P[:120], objective="f1").threshold
    best = max(metrics.f1_score(Y[:120], cut <= P[:120]) for cut in P[:120])
    assert tuned.on("Evaluation")["F1"].value == approx(best)
    on_test = metrics.f1_score(Y[120:], P[120:] >= tuned.threshold)
    assert tuned.on("Test")["F1"].value == approx(on_test)


def test_labels_and_numbers_are_compared_as_such():
    labels = s.compare_models(Y, {"a": (P > 0.5) * 1, "b": (P > 0.9) * 1})
    gap = np.mean((P > 0.5) == Y) - np.mean((P > 0.9) == Y)
    assert "ROC AUC" not in labels.metrics
    assert labels["a", "Accuracy"].value - labels["b", "Accuracy"].value == approx(gap)
    assert s.compare_models([1, 5, 9], [2, 5, 7], kind="numbers")["MAE"].value == 1


def test_data_gives_subgroups_groups_and_a_baseline():
    table = s.subgroup_scores(Y, P, data=FRAME, by="site").frame().set_index(["Model", "Subgroup"])
    assert table.loc[("Model", "b"), "ROC AUC"] == approx(metrics.roc_auc_score(Y[1::4], P[1::4]))
    actual, predicted = np.repeat(Y[:50], 4), np.repeat(P[:50] > 0.5, 4) * 1
    rows, groups = (
        s.confusion_scores(actual, predicted, data=FRAME, group_by=name)["Accuracy"]
        for name in (None, "patient")
    )
    assert groups.high - groups.low > 1.7 * (rows.high - rows.low)
    scores = s.regression_scores(W, W + 1, data=FRAME, baseline_column="p")
    assert scores["Baseline", "MAE"].value == approx(np.abs(W - P).mean())


def test_a_frame_is_split_into_frames_that_keep_their_groups():
    split = s.three_way_split(FRAME, target="outcome", group_by="patient")
    parts = split.training, split.validation, split.test
    pd.testing.assert_frame_equal(pd.concat(parts).sort_index(), FRAME)
    assert sum(part["patient"].nunique() for part in parts) == 50
    results = s.cross_validate(split.training, NaiveBayesLearner(), target="outcome", folds=3)
    assert "patient" not in [column.name for column in results.domain.attributes]
    patients = results.data.get_column("patient")[results.row_indices]
    assert sum(len(set(patients[fold])) for fold in results.folds) == len(set(patients))


def test_dates_order_a_split_and_arrays_come_back_as_arrays():
    split = s.three_way_split(FRAME, order_by="day")
    assert split.training["day"].max() < split.validation["day"].min()
    features = np.column_stack((P, W))
    split = s.three_way_split(features, target=Y, validation=0)
    assert split.validation is None
    np.testing.assert_array_equal(split.test, features[split.rows["test"]])
    assert Y[split.rows["test"]].mean() == approx(Y.mean(), abs=0.02)


def test_inputs_stay_as_they_were():
    frame, arrays, table = FRAME.copy(), [Y * 1.0, P.copy(), W.copy()], Table("iris")
    actual, chances, weights = arrays
    for function in s.tune_threshold, s.calibrate, s.subgroup_scores, s.regression_scores:
        function(actual, chances, weights=weights, data=frame).table()
    training = s.three_way_split(frame, group_by="patient").training
    training["p"] = 0
    assert s.three_way_split(table, group_by="sepal width").test.attributes["Grouped by"]
    pd.testing.assert_frame_equal(frame, FRAME)
    assert not frame.attrs and "Grouped by" not in table.attributes
    np.testing.assert_array_equal(arrays, [Y, P, W])
    assert all(array.flags.writeable for array in arrays)


def test_a_notebook_gets_no_markup_from_the_user():
    bad = "<img src=x>"
    actual, frame = np.where(Y, bad, "no"), pd.DataFrame({bad: [bad, "b"] * 100})
    options = {"positive_class": bad, "data": frame}
    homework = s.confusion_exercises([bad])
    for result in (
        s.confusion_scores(actual, {bad: actual}),
        *(
            function(actual, {bad: P, "b": 1 - P}, **options)
            for function in (s.tune_threshold, s.compare_models, s.evaluation_report)
        ),
        s.subgroup_scores(actual, P, by=bad, **options),
        s.three_way_split(frame, target=bad),
        s.import_predictions({"actual": actual, "predicted": actual, "x": P}, actual="actual"),
        homework,
        homework.exercise(bad),
    ):
        assert "<img" not in result._repr_html_()
        assert ("&lt;img" in result._repr_html_()) == (bad in repr(result))


def test_long_and_wide_tables_are_printed_in_a_terminals_size():
    lines = repr(s.confusion_exercises(range(100))).splitlines()
    assert (len(lines), lines[-1]) == (63, "The table has 40 more rows.")
    lines = repr(s.confusion_scores(Y, (P > 0.5) * 1)).splitlines()
    bands = [line for line in lines if line.startswith("Model  ")]
    assert len(bands) > 2 and max(map(len, bands)) <= 100


def test_marking_gives_the_hint_for_a_slip():
    homework = s.regression_exercises(["Ann Lee"])
    key = homework.frame().iloc[0]
    assert homework.mark(" ann lee", "RMSE", round(key["RMSE"], 2)) == (True, "Right.")
    assert "square root" in homework.mark("Ann Lee", "RMSE", key["MSE"])[1]


def test_a_question_of_the_import_names_the_options_that_answer_it():
    columns = {"actual": NAMES, "crp": P * 200}
    with pytest.raises(s.InputError, match=r"roles=\{'crp': \['score', 'ill', 'crp'\]\}"):
        s.import_predictions(columns)
    imported = s.import_predictions(columns, roles={"crp": ["score", "ill", "crp"]})
    assert s.roc_and_pr_curves(imported)["ROC AUC"].value == approx(metrics.roc_auc_score(Y, P))


def _fit(function, learner=None, **options):
    return function(FRAME, learner or TreeLearner(), **{"target": "outcome"} | options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: s.tune_threshold(Y, P, cost=3), "no option 'cost'.*cost_fp"),
        (lambda: s.tune_threshold(Y, P, cost_fn="3"), "`cost_fn` must be a number"),
        (lambda: s.tune_threshold(Y, P, use_weights="no"), "True or False"),
        (lambda: s.tune_threshold(Y, P, cost_fn=-1), "negative"),
        (lambda: s.tune_threshold(Y, P, objective="f2"), "no objective 'f2'"),
        (lambda: s.tune_threshold(Y, P, threshold=0.3), "only for objective"),
        (lambda: s.tune_threshold(Y, P, bound=0.8), "`bound` is only"),
        (lambda: s.tune_threshold(Y, P, model="tree"), "Orange's Model"),
        (lambda: s.tune_threshold(Y, P, test_results=[1]), "as a pair"),
        (lambda: s.tune_threshold(Y, P).model, "as `model`"),
        (lambda: s.tune_threshold(Y, P).learner, "as `learner`"),
        (lambda: s.tune_threshold(Y, P)["Recall"], "several rows.*Cross-fitted"),
        (lambda: s.tune_threshold(Y, P).on("Test"), "no set or stage 'Test'"),
        (lambda: s.tune_threshold([], []), "no rows"),
        (lambda: s.tune_threshold(Table("iris"), P), "import_predictions"),
        (lambda: s.regression_scores(W, P, metrics=3), "no score 3"),
        (lambda: s.confusion_scores(Y, Y, costs={("", 1): 2}), "actual class, predicted"),
        (lambda: s.three_way_split(FRAME, kind="classes"), "only for a `target`"),
        (lambda: s.tune_threshold(Y, Y), "not labels"),
        (lambda: s.tune_threshold(Y, P * 100), "between 0 and 1"),
        (lambda: s.tune_threshold(Y, P[1:]), "need 200 rows"),
        (lambda: s.tune_threshold(NAMES, P), "positive_class"),
        (lambda: s.tune_threshold(np.arange(200) % 3, P), "needs two classes"),
        (lambda: s.tune_threshold(Y, P, group_by="patient"), "no column 'patient'"),
        (lambda: s.tune_threshold(Y, P, data=FRAME[1:]), "199 rows of data"),
        (lambda: s.tune_threshold(Y, P, weights=W, weights_are_counts=True), "whole numbers"),
        (lambda: s.tune_threshold(s.roc_and_pr_curves(Y, P)), "no predictions to pass on"),
        (lambda: s.calibrate(Y, P, recalibration="platt"), "sigmoid"),
        (lambda: s.calibrate(Y, P, bins=0), "from 1 to 100"),
        (lambda: s.roc_and_pr_curves(Y, P, max_fpr=2), "partial AUC"),
        (lambda: s.compare_models(Y, P, plotted_metric="AUC"), "ROC AUC"),
        (lambda: s.compare_models(Y, {"a": P, "b": Y}), "for every model"),
        (lambda: s.compare_models([1, 2, 3], [1, 2, 2]), "kind="),
        (lambda: s.compare_models(W, P, cost_fn=2), "`cost_fn` is only for two classes"),
        (lambda: s.compare_models(Y, P, data=FRAME, baseline_column="p"), "a regression"),
        (lambda: s.regression_scores(W, P, data=FRAME, baseline_column="site"), "no numeric"),
        (lambda: s.confusion_scores(Y, Y, costs={1: 2}), "actual class, predicted"),
        (lambda: s.subgroup_scores(Y, P), "as `data`"),
        (lambda: s.subgroup_scores(Y, P, data=FRAME, by="sex"), "no column 'sex'"),
        (lambda: s.subgroup_scores(Y, P, data=FRAME, by=["p", "site", "day"]), "by two"),
        (lambda: s.subgroup_scores(cross_validated("iris")).fairness, "positive class"),
        (lambda: s.evaluation_report(Y, P, need="speed"), "answer to `need`"),
        (lambda: s.evaluation_report(Y, P, errors_in="percent"), "a regression"),
        (lambda: s.evaluation_report(Y, P, test_results=cross_validated("housing")), "cannot be"),
        (lambda: s.evaluation_report(Y, P).save("report.docx"), r"\.pdf or \.html"),
        (lambda: s.three_way_split(FRAME, test=0.2), "in percent"),
        (lambda: s.three_way_split(FRAME, order_by="site"), "numbers or times"),
        (lambda: s.three_way_split(FRAME, target=Y[1:]), "199 target values"),
        (lambda: s.three_way_split(Table("iris"), target="iris"), "its own target"),
        (lambda: s.three_way_split({"a": [1], "b": [1, 2]}), "not a table"),
        (lambda: s.three_way_split("iris"), "an Orange table"),
        (lambda: _fit(s.cross_validate, target=None), "Give `target`"),
        (lambda: _fit(s.cross_validate, "tree"), "Orange's learners"),
        (lambda: _fit(s.cross_validate, fold=3), "no option 'fold'"),
        (lambda: _fit(s.cross_validate, folds=2.5), "whole number"),
        (lambda: _fit(s.cross_validate, group_by="ward"), "no column 'ward'"),
        (lambda: _fit(s.cross_validate, order_by="day"), "rolling"),
        (lambda: _fit(s.fold_scores, score="RMSE"), "no score 'RMSE'"),
        (lambda: _fit(s.diagnose_fit, parameter="depth"), "max_depth"),
        (lambda: _fit(s.diagnose_fit, positive_class="sick"), "no class 'sick'"),
        (lambda: s.import_predictions("iris"), "no file"),
        (lambda: s.import_predictions(FRAME, actual="y"), "no column 'y'"),
        (lambda: s.import_predictions(FRAME, roles={"p": ["chance"]}), "no use 'chance'"),
        (lambda: s.confusion_exercises(["a", "A"]), "more than once"),
        (lambda: s.confusion_exercises(["a", None]), "no id"),
        (lambda: s.confusion_exercises(["a"], story="flu"), "no story"),
        (lambda: s.regression_exercises(["a"]).exercise("b"), "no student"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(s.InputError, match=cause):
        call()
