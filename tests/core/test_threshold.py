from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.classification import LogisticRegressionLearner
from Orange.data import Table
from Orange.evaluation import testing
from pytest import approx

from orangecontrib.modeleval.core import text
from orangecontrib.modeleval.core.basics import InputError
from orangecontrib.modeleval.core.decisions import Rule
from orangecontrib.modeleval.core.sweep import Sweep
from orangecontrib.modeleval.core.threshold import best_threshold, decide
from tests.helpers import COUNTS, make_results, random_results, tuning_of, values

RULES = st.one_of(
    st.just(Rule("f1")),
    st.builds(Rule, cost_fp=st.sampled_from([0, 0.1, 1, 7]), cost_fn=st.sampled_from([0.3, 1, 20])),
)


def count(p, truth, weights, threshold):
    flagged = p >= threshold
    masks = truth & flagged, truth & ~flagged, ~truth & flagged, ~truth & ~flagged
    return [weights[mask].sum() for mask in masks]


def merit(rule, tp, fn, fp, _tn):
    if rule.objective == "f1":
        return Fraction(int(2 * tp), int(2 * tp + fp + fn))
    return -(Fraction(str(rule.cost_fp)) * int(fp) + Fraction(str(rule.cost_fn)) * int(fn))


@given(
    st.integers(0, 10**6),
    st.sampled_from([3, 20, 700]),
    st.sampled_from([0, 1, 2, 12]),
    st.sampled_from([0, 0.3, 1]),
    st.booleans(),
    RULES,
)
def test_the_threshold_is_as_good_as_brute_force(seed, rows, decimals, skill, weighted, rule):
    rng = np.random.default_rng(seed)
    p = rng.random(rows).round(decimals)
    truth = rng.random(rows) < skill * p + (1 - skill) * 0.4
    truth[0] = True
    weights = rng.integers(1, 5, rows) if weighted else np.ones(rows)
    # Tenths are not exact in binary, so the weighted sums carry rounding.
    threshold = best_threshold(Sweep.of(p, truth, weights / 10 if weighted else None), rule.goal)
    best = max(merit(rule, *count(p, truth, weights, cut)) for cut in [*np.unique(p), 2])
    assert merit(rule, *count(p, truth, weights, float(text.exact(threshold)))) == best


@pytest.mark.parametrize(
    ("p", "truth", "rule", "expected"),
    [
        ([0.1, 0.9], [0, 1], Rule(), 0.5),
        ([0.0035, 0.0046], [0, 1], Rule(), 0.004),
        ([1e-30, 3e-30], [0, 1], Rule(), 2e-30),
        ([0.3, np.nextafter(0.3, 1)], [0, 1], Rule(), np.nextafter(0.3, 1)),
        ([0.05, 0.15, 0.55, 0.65], [0, 1, 0, 1], Rule(), 0.6),  # 0.1 is as good, but further
        ([0.35, 0.45, 0.85, 0.95], [0, 1, 0, 1], Rule(), 0.4),
        ([0, 0, 1], [1, 1, 0], Rule(), 0),
        ([1, 1, 1], [0, 0, 1], Rule(), 1.01),
        ([0.2, 0.2, 0.2], [0, 0, 1], Rule(), 0.6),
    ],
)
def test_the_threshold_is_short_central_and_nearest_a_half(p, truth, rule, expected):
    sweep = Sweep.of(np.array(p, dtype=float), np.array(truth, dtype=bool))
    assert best_threshold(sweep, rule.goal) == expected


def test_a_probability_equal_to_the_threshold_is_positive():
    results = make_results([1, 0, 0], p=[0.3, 0.3, 0.1])
    tuning = tuning_of(results, objective="manual", threshold=0.3)
    thresholds, counts = tuning.curve()
    assert values(tuning, *COUNTS) == [1, 0, 1, 1]
    assert counts.tp[thresholds == 0.3].tolist() == [1]
    assert decide(results.probabilities[0], 1, 0.3).tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("positive", "costs", "said"),
    [
        ("yes", {"cost_fn": 5}, ["Flagging every row is cheaper, at 0.750."]),
        ("no", {"cost_fp": 5}, ["Flagging no row is cheaper, at 0.750."]),
        ("yes", {}, []),
    ],
)
def test_a_constant_answer_that_beats_the_baseline_is_pointed_out(positive, costs, said):
    remarks = tuning_of(make_results([0, 0, 0, 1], p=[0.5] * 4), positive, **costs).sheet.remarks
    assert [remark for remark in remarks if remark.startswith("Flagging")] == said


def test_the_other_rows_get_the_most_probable_other_class():
    p = np.array([[0.1, 0.6, 0.3], [0.3, 0.6, 0.1], [0.1, 0.8, 0.1]])
    assert decide(p, 1, 0.7).tolist() == [2, 0, 1]


@pytest.mark.parametrize("order", ["sorted", "shuffled"])
def test_the_order_of_tied_rows_does_not_change_the_best_f1(order):
    data = Table("titanic")
    rows = np.argsort(data.Y) if order == "sorted" else np.random.default_rng(0).permutation(2201)
    results = testing.TestOnTrainingData()(data[rows], [LogisticRegressionLearner()])
    assert values(tuning_of(results, objective="f1"), "F1") == approx([0.608], abs=5e-4)


@given(st.integers(0, 10**6), RULES, st.sampled_from(["no", "yes"]), st.booleans())
def test_cross_fitting_equals_tuning_without_each_fold(seed, rule, positive, weighted):
    weights = np.random.default_rng(seed).integers(1, 4, 60) if weighted else np.ones(60)
    folds = [slice(0, 10), slice(10, 35), slice(35, 60)]
    results = random_results(seed, rows=60, decimals=2, weights=weights, folds=folds)
    index = ["no", "yes"].index(positive)
    p, truth = results.probabilities[0, :, index], results.actual == index
    expected = np.zeros(4)
    for fold in folds:
        others = (np.delete(column, fold) for column in (p, truth, weights * 1.0))
        threshold = best_threshold(Sweep.of(*others), rule.goal)
        expected += count(p[fold], truth[fold], weights[fold], threshold)
    assert values(tuning_of(results, positive, **vars(rule)), *COUNTS, row=1) == approx(expected)


def test_cross_fitting_does_not_flatter_a_model_with_no_skill():
    tuned, fitted = [], []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        tuning = tuning_of(make_results(np.arange(60) % 2, p=rng.random(60)))
        tuned += values(tuning, "Accuracy")
        fitted += values(tuning, "Accuracy", row=1)
    assert np.mean(tuned) > 0.56
    assert np.mean(fitted) == approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("actual", "rule", "message"),
    [
        ([1, 1], {}, "Every row is of the positive class"),
        ([0, 0], {}, "No row is of the positive class"),
        ([0, 1], {"cost_fp": 0, "cost_fn": 0}, "Both errors cost 0"),
        ([0, 1], {"cost_fp": -1}, "cannot be negative"),
        ([0, 1], {"objective": "luck"}, "not known"),
    ],
)
def test_what_cannot_be_tuned_is_refused(actual, rule, message):
    with pytest.raises(InputError, match=message):
        tuning_of(make_results(actual, p=[0.2, 0.7]), **rule)
