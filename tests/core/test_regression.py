import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from orangecontrib.modeleval.core.regression import REGRESSION_METRICS, Target
from tests.helpers import estimates, make_results, regression_of, values

NAMES = "MSE", "RMSE", "MAE", "MAPE", "R2"


def scored(actual, predicted, **options):
    return regression_of(make_results(actual, predicted, classes=None, **options))


def by_scikit_learn(actual, predicted, weights):
    arguments = {"y_true": actual, "y_pred": predicted, "sample_weight": weights}
    return [
        metrics.mean_squared_error(**arguments),
        metrics.root_mean_squared_error(**arguments),
        metrics.mean_absolute_error(**arguments),
        100 * metrics.mean_absolute_percentage_error(**arguments),
        metrics.r2_score(**arguments),
    ]


@given(st.integers(0, 10**6), st.sampled_from([2, 30, 1001, 40_000]), st.booleans())
def test_models_and_baseline_agree_with_scikit_learn(seed, rows, weighted):
    rng = np.random.default_rng(seed)
    actual, predicted = rng.normal(3, 5, (2, rows))
    weights = rng.uniform(0.1, 3, rows) if weighted else None
    evaluation = scored(actual, predicted, weights=weights)
    expected = by_scikit_learn(actual, predicted, weights)
    mean = np.full(rows, np.average(actual, weights=weights))
    assert values(evaluation, *NAMES) == approx(expected)
    assert values(evaluation, *NAMES, row=-1) == approx(by_scikit_learn(actual, mean, weights))
    assert values(evaluation, "R2", row=-1) == [0]
    sums = Target(actual, weights).errors(predicted)
    assert [metric.estimate(sums).value for metric in REGRESSION_METRICS] == approx(expected)


def test_reference_values(reference):
    columns, expected = reference("solubility_test")
    evaluation = scored(columns["solubility"].astype(float), columns["prediction"].astype(float))
    for name in "MSE", "RMSE", "MAE", "R2":
        assert values(evaluation, name) == approx([expected[name.lower()]], rel=1e-12)
    rest = expected["mape_percent_nonzero_actuals"]
    note = f"2 actual values are zero; on the other rows it is {rest:.3f}%"
    assert estimates(evaluation)["MAPE"].note == note


@pytest.mark.parametrize(
    ("actual", "predicted", "name", "reason"),
    [
        ([0, 1], [1, 1], "MAPE", "1 actual value is zero"),
        ([0, 0], [0, 1], "MAPE", "2 actual values are zero"),
        ([0.1] * 3, [0.2] * 3, "R2", "the actual values are all the same"),
        ([1e12 + 0.1] * 7000, [1e12] * 7000, "R2", "the actual values are all the same"),
        ([5], [4], "R2", "the actual values are all the same"),
        ([1, 2], [1e200, 1], "MSE", "the numbers are too large"),
    ],
)
def test_undefined_scores_give_their_reason(actual, predicted, name, reason):
    estimate = estimates(scored(actual, predicted))[name]
    assert not estimate.defined
    assert estimate.note.startswith(reason)


def test_mape_is_a_percentage():
    assert values(scored([100, 200], [110, 180]), "MAPE") == approx([10])


def test_r2_is_not_the_squared_correlation():
    evaluation = scored([100, 200, 300, 400, 500], [1, 2, 3, 4, 5])
    assert values(evaluation, "R2") == approx([-4.39], abs=0.005)


@pytest.mark.parametrize(("shift", "scale"), [(1e12, 1), (0, 1e-12)])
def test_extreme_targets_keep_their_precision(shift, scale):
    actual, predicted = np.random.default_rng(0).integers(1, 9, (2, 5000))
    evaluation = scored(shift + scale * actual, shift + scale * predicted)
    expected = [scale * np.abs(actual - predicted).mean(), metrics.r2_score(actual, predicted)]
    assert values(evaluation, "MAE", "R2") == approx(expected, rel=1e-9, abs=0)
