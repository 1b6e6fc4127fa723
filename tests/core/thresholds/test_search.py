from dataclasses import asdict, replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from orangecontrib.modeleval.core.metrics.labels.decision_rules import decide
from orangecontrib.modeleval.core.metrics.labels.definitions import f_beta
from orangecontrib.modeleval.core.metrics.labels.net_benefit import net_benefit
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.thresholds.leave_fold_out import TrainingFolds
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule
from orangecontrib.modeleval.core.thresholds.search import best_threshold
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.core.util.messages import InputError
from tests.core.helpers import COUNTS, arrays, estimates, random_arrays, tuning_of, values

BOUNDED = "min_recall", "min_precision", "min_specificity", "max_flagged"
RULES = st.builds(
    TuningRule,
    st.sampled_from(["cost", "accuracy", "f1", "f_beta", "youden", "mcc", *BOUNDED]),
    cost_fp=st.sampled_from([0, 0.1, 1, 7]),
    cost_fn=st.sampled_from([0.3, 1, 20]),
    gain_tp=st.sampled_from([0, 0, 3]),
    gain_tn=st.sampled_from([0, 0, 0.5]),
    bound=st.sampled_from([0, 0.1, 0.5, 0.75, 0.9, 1]),
    beta=st.sampled_from([0.5, 2]),
    prevalence=st.sampled_from([0, 0, 0.02]),
)


def count(p, truth, weights, threshold):
    flagged = p >= threshold
    masks = truth & flagged, truth & ~flagged, ~truth & flagged, ~truth & ~flagged
    return [weights[mask].sum() for mask in masks]


def exactly(number):
    return Fraction(str(number))


def oriented(rule, *counts):
    """In exact fractions; None where the score is undefined or the bound is not met."""
    tp, fn, fp, tn = (Fraction(int(cell)) for cell in counts)
    if share := exactly(rule.prevalence):
        up, down = share / (tp + fn), (1 - share) / (fp + tn)
        tp, fn, fp, tn = tp * up, fn * up, fp * down, tn * down
    recall, specificity, bound = tp / (tp + fn), tn / (tn + fp), exactly(rule.bound)
    squared, covariance = exactly(rule.beta) ** 2, tp * tn - fp * fn
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    prices = map(exactly, (rule.gain_tp, -rule.cost_fn, -rule.cost_fp, rule.gain_tn))
    return {
        "cost": sum(price * cell for price, cell in zip(prices, (tp, fn, fp, tn), strict=True)),
        "accuracy": tp + tn,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "f_beta": (1 + squared) * tp / ((1 + squared) * tp + squared * fn + fp),
        "youden": recall + specificity,
        "mcc": covariance * abs(covariance) / margins if margins else None,
        "min_recall": specificity if recall >= bound else None,
        "min_specificity": recall if specificity >= bound else None,
        "min_precision": recall if tp + fp and tp / (tp + fp) >= bound else None,
        "max_flagged": recall if tp + fp <= bound * (tp + fn + fp + tn) else None,
    }[rule.objective]


@settings(max_examples=400)
@given(
    st.integers(0, 10**6),
    st.sampled_from([3, 20, 400]),
    st.sampled_from([0, 1, 2, 12]),
    st.sampled_from([-0.4, 0, 0.3, 1]),
    st.booleans(),
    st.sampled_from(["no", "yes"]),
    RULES,
)
def test_every_objective_is_as_good_as_brute_force(
    seed, rows, decimals, skill, weighted, positive, rule
):
    rng = np.random.default_rng(seed)
    p = rng.random(rows).round(decimals)
    actual = rng.random(rows) < skill * p + (1 - skill) * 0.4
    actual[:2] = True, False
    weights = rng.integers(1, 5, rows) if weighted else np.ones(rows)
    # Tenths are not exact in binary, so the weighted sums carry rounding.
    source = arrays(actual, p=p, weights=weights / 10 if weighted else None)
    choice = tuning_of(source, positive, **asdict(rule)).choices["A"]

    p, truth = (p, actual) if positive == "yes" else (1 - p, ~actual)
    reachable = [count(p, truth, weights, cut) for cut in [*np.unique(p), 2]]
    merits = [found for counts in reachable if (found := oriented(rule, *counts)) is not None]
    chosen = count(p, truth, weights, float(text.exact(choice.threshold)))
    assert oriented(rule, *chosen) == max(merits, default=None)
    assert (choice.nearest is not None) == (not merits and rule.objective == "min_precision")
    if rule.objective in BOUNDED and merits:
        tied = [counts for counts in reachable if oriented(rule, *counts) == max(merits)]
        assert chosen[0] + chosen[3] == max(tp + tn for tp, _, _, tn in tied)


@settings(max_examples=400)
@given(
    st.integers(0, 10**6),
    st.sampled_from([3, 20, 2000]),
    st.sampled_from([0, 1, 2, 12]),
    st.sampled_from(["random", "highest", "lowest", "positives", "none"]),
    st.booleans(),
    RULES,
)
def test_holding_rows_out_chooses_as_if_they_were_never_there(
    seed, rows, decimals, part, weighted, rule
):
    rng = np.random.default_rng(seed)
    p = rng.random(rows).round(decimals)
    truth, weights = rng.random(rows) < p, rng.integers(1, 50, rows) / 10
    held = {
        "random": rng.random(rows) < 0.3,
        "highest": p > 0.6,
        "lowest": p < 0.4,
        "positives": truth.copy(),
        "none": np.zeros(rows, dtype=bool),
    }[part]
    held[np.argmin(truth)] = False

    def sweep(chosen):
        return ThresholdSweep.of(p[chosen], truth[chosen], weights[chosen] if weighted else None)

    found = rule.choose(TrainingFolds(sweep(slice(None)), sweep(held)))
    expected = rule.choose(sweep(~held))
    assert found.threshold == expected.threshold
    assert found.nearest == approx(expected.nearest)


def test_a_bound_that_cannot_be_met_gives_the_nearest_that_can():
    source = arrays([0, 1, 1, 0, 0], p=[0.9, 0.8, 0.7, 0.6, 0.1])
    tuning = tuning_of(source, objective="min_precision", bound=0.9)
    assert values(tuning, *COUNTS) == [2, 0, 1, 2]
    assert "is 0.666 for A" in str(*tuning.sheet.messages)
    assert tuning_of(source, objective="min_precision", bound=0.666).sheet.messages == ()


def test_youden_and_net_benefit_reference_values(reference):
    columns, expected = reference("two_class_example")
    source = arrays(columns["truth"] == "Class1", p=columns["Class1"].astype(float))
    tuning = tuning_of(source, objective="youden")
    wanted = [expected[f"youden_{name}"] for name in ("j", "sensitivity", "specificity")]
    assert values(tuning, "Informedness", "Recall", "Specificity") == approx(wanted, rel=1e-12)
    assert tuning.threshold == approx(expected["youden_cut_midpoint"], abs=0.002)
    assert f_beta(2).formula(tuning.counts(0.5)) == approx(expected["f2"])
    thresholds = np.array(expected["net_benefit_thresholds"])
    assert net_benefit(tuning.counts(thresholds), thresholds) == approx(expected["net_benefit"])
    assert net_benefit(tuning.counts(0.0), thresholds) == approx(expected["net_benefit_treat_all"])


@pytest.mark.parametrize(
    "prices", [{"cost_fn": 4}, {"gain_tp": 3, "gain_tn": 1}, {"cost_fn": 10, "prevalence": 0.05}]
)
def test_calibrated_probabilities_are_tuned_to_the_textbook_threshold(prices):
    rng = np.random.default_rng(0)
    p = rng.random(200_000)
    tuning = tuning_of(arrays(rng.random(len(p)) < p, p=p), **prices)
    assert tuning.threshold == approx(tuning.bayes_threshold, abs=0.02)
    low, high = tuning.good_range
    assert tuning.threshold - 0.1 < low < tuning.bayes_threshold < high < tuning.threshold + 0.1


def test_a_prevalence_gives_the_precision_of_bayes_rule():
    source = arrays(
        np.repeat([1, 1, 0, 0], [90, 10, 5, 95]), p=np.repeat([0.9, 0.1, 0.9, 0.1], [90, 10, 5, 95])
    )
    tuning = tuning_of(source, objective="manual", prevalence=0.01)
    assert values(tuning, "Recall", "Precision") == approx([0.9, 0.009 / (0.009 + 0.99 * 0.05)])
    plain, weighted = (
        estimates(t)["Recall"] for t in (tuning_of(source, objective="manual"), tuning)
    )
    assert [weighted.low, weighted.high] == approx([plain.low, plain.high])


def test_a_very_rare_class_keeps_its_small_threshold():
    actual = np.arange(10_000) < 30
    tuning = tuning_of(arrays(actual, p=np.where(actual, 0.0046, 0.0035)), objective="f1")
    assert (tuning.threshold, *values(tuning, "F1")) == (0.004, 1)


@pytest.mark.parametrize(
    ("p", "truth", "rule", "expected"),
    [
        ([0.1, 0.9], [0, 1], TuningRule(), 0.5),
        ([0.0035, 0.0046], [0, 1], TuningRule(), 0.004),
        ([1e-30, 3e-30], [0, 1], TuningRule(), 2e-30),
        ([0.3, np.nextafter(0.3, 1)], [0, 1], TuningRule(), np.nextafter(0.3, 1)),
        ([0.05, 0.15, 0.55, 0.65], [0, 1, 0, 1], TuningRule(), 0.6),  # 0.1 is as good, but further
        ([0.35, 0.45, 0.85, 0.95], [0, 1, 0, 1], TuningRule(), 0.4),
        ([0, 0, 1], [1, 1, 0], TuningRule(), 0),
        ([1, 1, 1], [0, 0, 1], TuningRule(), 1.01),
        ([0.2, 0.2, 0.2], [0, 0, 1], TuningRule(), 0.6),
    ],
)
def test_the_threshold_is_short_central_and_nearest_a_half(p, truth, rule, expected):
    sweep = ThresholdSweep.of(np.array(p, dtype=float), np.array(truth, dtype=bool))
    assert best_threshold(sweep, rule.search_objective) == expected


def test_a_probability_equal_to_the_threshold_is_positive():
    source = arrays([1, 0, 0], p=[0.3, 0.3, 0.1])
    tuning = tuning_of(source, objective="manual", threshold=0.3)
    curve = tuning.tables["Curve"].columns
    assert values(tuning, *COUNTS) == [1, 0, 1, 1]
    assert curve.numbers[:, [0, curve.headings.index("TP")]].tolist() == [
        [0.1, 1],
        [0.3, 1],
        [1.01, 0],
    ]
    assert decide(source.probabilities[0], 1, 0.3).tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("positive", "costs", "cost", "said"),
    [
        ("yes", {"cost_fn": 5}, 0.75, "“yes”, the cheapest constant decision"),
        ("no", {"cost_fp": 5}, 0.75, "“yes”, the cheapest constant decision"),
        ("yes", {"cost_fn": 2}, 0.5, "“no”, the cheapest constant decision"),
        ("yes", {}, 0.25, "“no”, the most common class"),
    ],
)
def test_the_baseline_is_the_cheapest_constant_decision(positive, costs, cost, said):
    sheet = tuning_of(arrays([0, 0, 0, 1], p=[0.5] * 4), positive, **costs).sheet
    assert sheet.rows[-1].estimates["Cost"].value == cost
    assert f"The baseline always predicts {said}." in sheet.remarks


def test_the_other_rows_get_the_most_probable_other_class():
    p = np.array([[0.1, 0.6, 0.3], [0.3, 0.6, 0.1], [0.1, 0.8, 0.1]])
    assert decide(p, 1, 0.7).tolist() == [2, 0, 1]


@given(st.integers(0, 10**6), RULES, st.sampled_from(["no", "yes"]), st.booleans())
def test_cross_fitting_equals_tuning_without_each_fold(seed, rule, positive, weighted):
    rule = replace(rule, prevalence=0)
    weights = np.random.default_rng(seed).integers(1, 4, 60) if weighted else np.ones(60)
    folds = [slice(0, 10), slice(10, 35), slice(35, 60)]
    source = random_arrays(seed, rows=60, decimals=2, weights=weights, folds=folds)
    index = ["no", "yes"].index(positive)
    p, truth = source.probabilities[0, :, index], source.actual == index
    expected = np.zeros(4)
    for fold in folds:
        others = (np.delete(column, fold) for column in (p, truth, weights * 1.0))
        threshold = rule.choose(ThresholdSweep.of(*others)).threshold
        expected += count(p[fold], truth[fold], weights[fold], threshold)
    assert values(tuning_of(source, positive, **asdict(rule)), *COUNTS, row=1) == approx(expected)


def test_cross_fitting_does_not_flatter_a_model_with_no_skill():
    tuned, fitted = [], []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        tuning = tuning_of(arrays(np.arange(60) % 2, p=rng.random(60)))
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
        ([0, 1], {"objective": "min_recall", "bound": 90}, "from 0 to 1"),
        ([0, 1], {"objective": "f_beta", "beta": 0}, "above 0"),
        ([0, 1], {"prevalence": 1}, "under 1"),
    ],
)
def test_what_cannot_be_tuned_is_refused(actual, rule, message):
    with pytest.raises(InputError, match=message):
        tuning_of(arrays(actual, p=[0.2, 0.7]), **rule)


@pytest.mark.parametrize("objective", BOUNDED)
@pytest.mark.parametrize("actual", [[1, 0, 0], [1, 1, 0]])
def test_a_class_with_one_row_can_still_be_cross_fitted(objective, actual):
    tuning = tuning_of(arrays(actual, p=[0.9, 0.6, 0.2]), objective=objective)
    assert sum(values(tuning, *COUNTS, row=1)) == 3
