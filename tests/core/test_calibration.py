import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics

from orangecontrib.modeleval.core.calibration import calibration_bins
from tests.helpers import calibration_of, estimates, make_results, random_results, values


def ece(bins):
    return np.average(np.abs(bins.observed - bins.predicted), weights=bins.count)


@given(
    st.integers(0, 10**6), st.sampled_from([2, 3, 6]), st.sampled_from([12, 20_000]), st.booleans()
)
def test_scores_agree_with_scikit_learn(seed, classes, rows, weighted):
    weights = np.random.default_rng(seed).uniform(0.1, 3, rows) if weighted else None
    results = random_results(seed, rows, classes, weights=weights)
    calibration, outcomes = calibration_of(results), np.eye(classes)[results.actual.astype(int)]
    shares = np.tile(np.average(outcomes, axis=0, weights=weights), (rows, 1))
    for row, p in (0, results.probabilities[0]), (-1, shares):
        squared = metrics.mean_squared_error(outcomes, p, sample_weight=weights)
        brier = squared if classes == 2 else squared * classes
        log_loss = metrics.log_loss(results.actual, p, sample_weight=weights)
        assert values(calibration, "Brier", "Log loss", row=row) == approx([brier, log_loss])


@given(st.lists(st.tuples(st.integers(0, 100), st.booleans(), st.integers(1, 3)), min_size=1))
def test_bins_are_closed_on_the_right(rows):
    percent, truth, weights = map(np.array, zip(*rows, strict=True))
    bins = calibration_bins(percent / 100, truth, weights * 1.0)
    places = np.maximum(percent - 1, 0) // 10
    assert bins.index.tolist() == sorted(set(places))
    for at, place in enumerate(bins.index):
        inside = places == place
        assert bins.count[at] == weights[inside].sum()
        assert bins.observed[at] == approx(np.average(truth[inside], weights=weights[inside]))
        assert bins.predicted[at] == approx(
            np.average(percent[inside], weights=weights[inside]) / 100
        )


def test_two_class_reference_values(reference):
    columns, expected = reference("two_class_example")
    results = make_results(
        columns["truth"] == "Class2",
        p=columns["Class2"].astype(float),
        classes=("Class1", "Class2"),
    )
    calibration = calibration_of(results, "Class1")
    assert values(calibration, "Brier", "Log loss") == approx(
        [expected["brier"], expected["log_loss"]]
    )
    assert ece(calibration.bins["A"]) == approx(expected["ece10"])


@pytest.mark.parametrize("forecast", ["Logistic", "EMOS", "ENS", "EPC"])
def test_rain_forecast_reference_values(reference, forecast):
    columns, expected = reference("precip_Niamey_2016")
    calibration = calibration_of(
        make_results(columns["obs"] == "1", p=columns[forecast].astype(float))
    )
    found = [*values(calibration, "Brier", "Log loss"), ece(calibration.bins["A"])]
    assert found == approx(
        [expected[f"{forecast}.{key}"] for key in ("brier", "log_loss", "ece10")]
    )


def test_four_class_reference_values(reference):
    columns, expected = reference("hpc_cv")
    classes = ["VF", "F", "M", "L"]
    p = np.column_stack([columns[name].astype(float) for name in classes])
    actual = [classes.index(name) for name in columns["obs"]]
    found = values(calibration_of(make_results(actual, p=p, classes=classes)), "Brier", "Log loss")
    assert found == approx([expected["brier_sum_over_classes"], expected["log_loss"]], rel=1e-12)


def test_one_probability_for_all_is_one_point_with_wilsons_interval():
    bins = calibration_of(make_results([1] * 3 + [0] * 17, p=[0.3] * 20)).bins["A"]
    assert [*bins.predicted, *bins.observed] == approx([0.3, 0.15])
    assert [*bins.low, *bins.high] == approx(list(binomtest(3, 20).proportion_ci(method="wilson")))


def test_rare_positives_that_are_calibrated_lie_on_the_diagonal():
    rng = np.random.default_rng(0)
    p = rng.choice([0.02, 0.2], 100_000, p=[0.95, 0.05])
    bins = calibration_bins(p, rng.random(len(p)) < p)
    assert bins.observed == approx([0.02, 0.2], abs=0.012)


def test_clipped_rows_are_counted():
    loss = estimates(calibration_of(make_results([1, 0, 0, 0], p=[1.0, 1, 0, 0])))["Log loss"]
    assert loss.value == approx(9.01, abs=0.005)
    assert loss.note.startswith("1 row was clipped")


def test_a_right_float32_certainty_costs_nothing():
    loss = estimates(calibration_of(make_results([1, 0], p=np.float32([1, 0]))))["Log loss"]
    assert (loss.value, loss.note) == (0, "")
