"""O/E, scaled Brier, the smooth curve, net benefit, weighted kappa and relative MAE."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, logit
from sklearn import metrics

from orangecontrib.modeleval.core.analyses.regression.evaluate import evaluate_regression
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.metrics.probabilities.smooth_curve import smooth_curve
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from tests.core.helpers import (
    arrays,
    calibration_of,
    confusion_of,
    estimates,
    focus_of,
    random_arrays,
    tuning_of,
    values,
)

seeds = given(st.integers(0, 10**6))


@settings(max_examples=15)
@seeds
def test_o_to_e_and_scaled_brier(seed):
    given = random_arrays(seed, weights=np.random.default_rng(seed).integers(1, 4, 200))
    actual, p, weights = given.actual, given.probabilities[0, :, 1], given.weights
    assert values(calibration_of(given, "yes"), "O/E", "Scaled Brier") == approx(
        [weights @ actual / (weights @ p), metrics.r2_score(actual, p, sample_weight=weights)]
    )


@settings(max_examples=15)
@seeds
def test_weighted_kappa_equals_scikit_learns(seed):
    given = random_arrays(seed, classes=5, weights=np.random.default_rng(seed).integers(1, 4, 200))
    expected = [
        metrics.cohen_kappa_score(
            given.actual, given.predicted[0], weights=kind, sample_weight=given.weights
        )
        for kind in ("linear", "quadratic")
    ]
    for positive in "", "c1":
        assert values(confusion_of(given, positive), "Linear kappa", "Quadratic kappa") == approx(
            expected
        )


def test_the_published_weighted_kappas(reference):
    columns, expected = reference("hpc_cv")
    order = ["VF", "F", "M", "L"]
    actual, predicted = ([order.index(name) for name in columns[c]] for c in ("obs", "pred"))
    found = values(
        confusion_of(arrays(actual, predicted, classes=order)), "Linear kappa", "Quadratic kappa"
    )
    assert found == approx(
        [expected["published.kappa_linear"], expected["published.kappa_quadratic"]]
    )


def test_the_published_net_benefit(reference):
    columns, expected = reference("df_binary")
    given = arrays(columns["cancer"] == "True", p=columns["cancerpredmarker"].astype(float))
    tuning = tuning_of(given, "yes", objective="manual", threshold=0.25, cost_fn=100)
    assert values(tuning, "Net benefit") == approx([expected["published.net_benefit_at_0.25"]])
    assert values(tuning, "Net benefit", row=-1) == approx(
        [expected["published.net_benefit_all_at_0.25"]]
    )
    own = estimates(tuning)["Net benefit"]
    assert own.low < own.value < own.high


@pytest.mark.parametrize("has_column", [False, True])
def test_relative_mae(has_column):
    actual, predicted, last = np.random.default_rng(0).normal(size=(3, 100))
    focus = focus_of(
        arrays(actual, predicted, classes=None, folds=[slice(50), slice(50, 100)]), "NUMBERS"
    )
    if has_column:
        focus = Focus.of(replace(focus.predictions, baseline=last, baseline_column="last"))
    errors, of_baseline = np.abs(
        [actual - predicted, actual - (last if has_column else actual.mean())]
    )
    result = evaluate_regression(focus)
    assert values(result, "Relative MAE", "R2") == approx(
        [errors.sum() / of_baseline.sum(), metrics.r2_score(actual, predicted)]
    )
    assert estimates(result)["Relative MAE"].folds[0] == approx(
        errors[:50].sum() / of_baseline[:50].sum()
    )
    assert values(result, "Relative MAE", "MAE", row=-1) == approx([1, of_baseline.mean()])


def test_the_smooth_curves_band_holds_the_true_curve():
    rng, held = np.random.default_rng(0), []
    for _ in range(100):
        p = expit(rng.normal(0, 1.5, 500))
        x, _, low, high = smooth_curve(
            ThresholdSweep.of(p, rng.random(500) < expit(0.6 * logit(p) + 0.3))
        )
        truth = expit(0.6 * logit(x) + 0.3)
        held.append(np.mean((low <= truth) & (truth <= high)))
    assert np.mean(held) == approx(0.95, abs=0.025)
    assert smooth_curve(ThresholdSweep.of(np.full(4, 0.5), np.arange(4) < 2)) is None
