"""Unequal folds, leave-one-out, counted rows and extreme numbers, through the widgets."""

import pickle

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner, MajorityLearner
from Orange.data import Table
from Orange.evaluation import LeaveOneOut
from pytest import approx
from scipy.stats import binomtest

from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from tests.chains.building import finding, linked, predicted, said, scored, shown, simulated, tuner
from tests.core.helpers import COUNTS
from tests.helpers import cells, make_results

LOGISTIC = LogisticRegressionLearner()


def test_a_verdict_follows_the_table_when_folds_are_unequal(driver):
    rng, is_small = np.random.default_rng(0), np.arange(1040) >= 1000
    errors = rng.normal(size=(2, 1040)) * np.where(is_small, [[3], [0.5]], [[1], [1.5]])
    folds = [slice(0, 1000), *(slice(start, start + 4) for start in range(1000, 1040, 4))]
    results = make_results(np.arange(1040), np.arange(1040) + errors, classes=None, folds=folds)
    widget = driver.open(OWCompareModels, results)
    a, b = np.sqrt(np.mean(errors**2, axis=1))
    difference, better = cells(driver.output(widget, "differences"), "Difference", "Better")
    assert difference == approx(a - b)
    assert better == "A"


@pytest.mark.parametrize("learner", [MajorityLearner(), LOGISTIC], ids=["constant", "noise"])
@pytest.mark.parametrize("seed", range(3))
def test_leave_one_out_gives_a_weak_model_no_auc(driver, learner, seed):
    results = LeaveOneOut(store_data=True)(simulated(seed, rows=60, signal=0), [learner])
    widget = driver.open(OWROCAndPRCurves, results)
    assert np.isnan(shown(driver, widget, "ROC AUC"))
    assert "k-fold" in said(widget)
    assert "swapped" not in finding(driver, results, "no-better-than-baseline")[1]


def test_a_constant_model_ranks_nothing_in_any_folds(driver):
    results = scored(driver, simulated(rows=63), MajorityLearner(), cv_stratified=False)
    assert shown(driver, driver.open(OWROCAndPRCurves, results), "ROC AUC") == 0.5


def test_counts_as_weights_give_the_figures_of_the_rows_that_they_count(driver):
    data = Table("titanic")
    _, firsts, counts = np.unique(np.c_[data.X, data.Y], True, return_counts=True, axis=0)
    counted = Table.from_numpy(data.domain, data.X[firsts], data.Y[firsts], W=counts * 1.0)
    model, names = LOGISTIC(data), ("Accuracy", "Accuracy low", "Accuracy high")
    widget = driver.open(OWConfusionScores, results := predicted(driver, counted, model))
    assert np.ptp(shown(driver, widget, *names)) > 0.3
    assert widget.reader._counts_box.isVisible()
    widget.reader._counts_box.click()
    driver.settle(widget)
    right = binomtest(int(np.sum(model(data) == data.Y)), len(data))
    expected = [right.statistic, *right.proportion_ci(method="wilson")]
    assert shown(driver, widget, *names) == approx(expected, abs=1e-5)
    assert expected[1:] == approx([0.76, 0.80], abs=0.006)

    downstream = linked(driver, OWCompareModels, tuner(driver, results, weights_are_counts=True))
    whole = linked(driver, OWCompareModels, tuner(driver, predicted(driver, data, model)))
    names += "ROC AUC low", "Brier"
    assert shown(driver, downstream, *names) == approx(shown(driver, whole, *names))


def test_weights_that_are_not_whole_cannot_be_counts(driver):
    results = make_results([0, 1], [0, 1], weights=[1.5, 2])
    assert not driver.open(OWConfusionScores, results).reader._counts_box.isVisible()


def test_probabilities_that_round_to_one_keep_their_order(driver):
    results = make_results([0, 0, 1, 1], p=[1e-18, 2e-18, 3e-18, 4e-18])
    for positive in "no", "yes":
        widget = driver.open(OWROCAndPRCurves, results, positive_class=positive)
        assert shown(driver, widget, "ROC AUC") == 1


def test_smape_holds_near_the_largest_number(driver):
    results = make_results([1.3e308, 1.3e308], [0.5e308, 0.5e308], classes=None)
    assert shown(driver, driver.open(OWRegressionMetrics, results), "sMAPE") == approx(800 / 9)


def test_a_learner_that_has_been_fitted_can_be_saved(driver):
    learner = driver.output(tuner(driver, {"learner": LOGISTIC}, objective="f_beta"), "learner")
    threshold = learner(simulated()).threshold
    assert pickle.loads(pickle.dumps(learner))(simulated()).threshold == threshold


def test_typed_counts_need_no_rows(driver):
    counts = [900_000_000, 100_000_000, 200_000_000, 800_000_000]
    widget = driver.open(OWConfusionScores, counts=counts)
    assert shown(driver, widget, *COUNTS, "Kappa") == approx([*counts, 0.7])
