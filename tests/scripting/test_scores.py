"""The two score tables, from Results and from arrays."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from orangecontrib.modeleval.core.util.messages import InputError
from orangecontrib.modeleval.scripting import confusion_scores, regression_scores
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from tests.core.helpers import COUNTS
from tests.helpers import cross_validated


@pytest.mark.parametrize(
    ("kind", "function", "name"),
    [
        (OWRegressionMetrics, regression_scores, "housing"),
        (OWConfusionScores, confusion_scores, "titanic"),
        (OWConfusionScores, confusion_scores, "iris"),
    ],
)
def test_results_give_the_widgets_tables(driver, kind, function, name):
    widget, scores = driver.open(kind, cross_validated(name)), function(cross_validated(name))
    for output in widget.tables():
        sent, made = driver.get_output(output, widget=widget), scores.table(output)
        assert sent.domain == made.domain
        np.testing.assert_array_equal(sent.X, made.X)
        assert sent.metas.tolist() == made.metas.tolist()


@pytest.mark.parametrize(
    ("yes", "no", "make"),
    [
        (1, 0, list),
        (True, False, np.array),
        (1.0, -1.0, np.array),
        ("sick", "fine", np.array),
        ("sick", "fine", pd.Categorical),
        ("sick", "fine", lambda labels: pd.Series(labels, dtype="string")),
        (7, 3, lambda labels: np.array(labels)[:, None]),
    ],
)
def test_labels_of_any_kind(yes, no, make):
    actual, predicted = [yes, yes, yes, no, no], [yes, no, no, yes, no]
    scores = confusion_scores(make(actual), predicted, positive_class=yes, costs={(yes, no): 10})
    assert [scores[name].value for name in (*COUNTS, "Total cost")] == [1, 2, 1, 1, 21]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_rows_with_a_missing_label_are_left_out(gap):
    scores = confusion_scores(["a", "b", gap, "b"], ["a", "b", "a", gap])
    assert scores["Accuracy"].value == 1
    assert "1 row with no actual value, 1 row with no prediction" in repr(scores)


def test_several_models_with_weights_and_folds():
    frame = pd.DataFrame({"near": [1, 2, 3, 5], "far": [4, 2, 3, 4]})
    scores = regression_scores([1, 2, 3, 4], frame, weights=[1, 1, 1, 5], folds=list("xyxy"))
    assert scores.models == ["near", "far", "Baseline"]
    assert [scores["MAE"].value, scores["far", "MAE"].value] == [5 / 8, 3 / 8]
    assert scores["far", "MAE"].folds == (1.5, 0)


@pytest.mark.parametrize("name", regression_scores([1], [1]).metrics)
def test_a_metric_asked_for_alone_has_the_same_figures(name):
    actual, predicted = np.random.default_rng(0).uniform(1, 9, (2, 300))
    whole = regression_scores(actual, predicted)[name]
    assert regression_scores(actual, predicted, metrics=[name])[name] == whole
    alone = regression_scores(actual, predicted, metrics=name, intervals=False)[name]
    assert (alone.value, alone.low) == approx((whole.value, np.nan), nan_ok=True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: regression_scores([1, 2]), "and the predicted ones"),
        (lambda: regression_scores([], []), "no rows"),
        (lambda: regression_scores([1, 2], {}), "no models"),
        (lambda: regression_scores([1, 2], [1]), "2 actual values but 1 predictions"),
        (lambda: regression_scores([1, 2], ["a", "b"]), "real numbers"),
        (lambda: regression_scores([1, 2], [1, 2], weights=[1, -1]), "negative"),
        (lambda: regression_scores([1, 2], [1, 2], metrics=["AUC"]), "no score 'AUC'"),
        (lambda: regression_scores([1, 2], [1, 2], metrics=[]), "at least one"),
        (lambda: regression_scores([1, 2], [1, 2])["Tree", "MAE"], "no model 'Tree'"),
        (lambda: regression_scores(cross_validated("iris")), "classification"),
        (lambda: regression_scores(cross_validated("housing"), weights=[1]), "their own"),
        (lambda: confusion_scores([0, 1], [0.2, 0.9]), "not probabilities"),
        (lambda: confusion_scores([0, 1], [[0.8, 0.2], [0.1, 0.9]]), "one column"),
        (lambda: confusion_scores([0, 1], ["0", "1"]), "texts and some are numbers"),
        (lambda: confusion_scores([None], [None]), "all missing"),
        (lambda: confusion_scores([0, 1], [0, 1], positive_class="yes"), "no class 'yes'"),
        (lambda: confusion_scores([0, 1], [0, 1], costs={(0, 1): np.nan}), "cost"),
        (lambda: confusion_scores([0, 1, 2], [0, 1, 2], average="mean"), "macro"),
        (lambda: confusion_scores([0, 1], [0, 1], average="macro"), "more than two"),
        (lambda: confusion_scores([0, 1], [0, 1]).table("Fold Scores"), "no table"),
        (lambda: confusion_scores(range(3000), range(3000)), "limit is 2,000"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
