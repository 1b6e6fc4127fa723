"""Subgroup Scores, beside fairlearn, published values and planted faults."""

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtTest import QTest
from fairlearn import metrics as fair
from Orange import classification
from Orange.data import Table, TimeVariable
from pytest import approx
from sklearn import metrics

from benchmarks import subgroups as noise
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores
from tests.chains.building import linked, scored, tuner, with_metas
from tests.conftest import REFERENCE
from tests.helpers import cells, cross_validated, make_results, random_results
from tests.robustness.kinds import refusal


def by_subgroup(table, name, model=None, metric=None):
    rows = table.get_column("Model") == (model or table.get_column("Model")[0])
    if metric:
        rows &= table.get_column("Metric") == metric
    return dict(zip(table.get_column("Subgroup")[rows], table.get_column(name)[rows], strict=True))


def values_of(results, name):
    return np.array(results.data.domain[name].values)[results.data.get_column(name).astype(int)][
        results.row_indices
    ]


@pytest.mark.parametrize("by", [["status"], ["sex", "status"]])
def test_scores_equal_fairlearns_also_with_weights(driver, by):
    data = Table("titanic").copy()
    with data.unlocked():
        data.set_weights(1.5 + np.arange(len(data)) % 3)
    results = scored(driver, data, classification.NaiveBayesLearner())
    rates = {
        "Accuracy": metrics.accuracy_score,
        "Recall": metrics.recall_score,
        "Flagged": fair.selection_rate,
        "False positive rate": fair.false_positive_rate,
    }
    frame = fair.MetricFrame(
        metrics=rates,
        y_true=results.actual,
        y_pred=results.predicted[0],
        sensitive_features=list(
            map(", ".join, zip(*(values_of(results, name) for name in by), strict=True))
        ),
        sample_params={name: {"sample_weight": data.W[results.row_indices]} for name in rates},
    )
    table = driver.output(driver.open(OWSubgroupScores, results, by=by))
    for name in rates:
        assert by_subgroup(table, name) == approx(frame.by_group[name].to_dict())


def test_the_published_scores_of_each_gender(driver, imported, reference):
    expected = reference("suicide")[1]
    roles = {"dsi": ["score", "yes", "dsi"]}
    results = driver.output(
        imported(REFERENCE / "suicide.csv", actual="suicide", roles=roles), "results"
    )
    widget = driver.open(OWSubgroupScores, results)
    assert (widget.columns.first.currentText(), widget.metrics.currentText()) == (
        "gender",
        "ROC AUC",
    )
    assert by_subgroup(driver.output(widget), "ROC AUC") == approx(
        {name: expected[f"published.{name}.roc_auc"] for name in ("female", "male")}, abs=1e-6
    )
    table = driver.output(
        linked(driver, OWSubgroupScores, tuner(driver, results, objective="youden"))
    )
    for name in "Recall", "Specificity":
        assert by_subgroup(table, name)["female"] == approx(
            expected[f"published.female.{name.lower()}_from_2"], abs=1e-6
        )


def test_a_gap_has_newcombes_interval_and_is_against_all_other_rows(driver):
    # Newcombe (1998), table II: 56/70 against 48/80 gives 0.0524 to 0.3339.
    right = np.repeat([1, 0, 1, 0], [56, 14, 48, 32])
    results = make_results(np.arange(150) % 2, (np.arange(150) + 1 - right) % 2)
    results.data = with_metas(results.data, site=np.repeat([0, 1, 2], [70, 40, 40]))
    gaps = driver.output(driver.open(OWSubgroupScores, results, by=["site"]), "gaps")
    found = [
        by_subgroup(gaps, name, metric="Accuracy")["1"]
        for name in ("Gap", "Gap low", "Gap high", "p")
    ]
    assert found[:3] == approx([0.2, 0.0524, 0.3339], abs=1e-4)
    assert found[3] == approx(0.008, abs=0.002)  # the largest of three, so Holm leaves it as it is


def test_ranges_missing_values_and_a_click(driver):
    results = cross_validated("heart_disease")
    widget = driver.open(OWSubgroupScores, results, by=["major vessels colored"])
    table = driver.output(widget)
    assert by_subgroup(table, "Rows") == {"0": 176, "1": 65, "2": 38, "3": 20, "(missing)": 4}
    assert ["uncertain" in note for note in by_subgroup(table, "Notes").values()] == [0, 0, 0, 1, 1]
    driver.pick(widget, widget.columns.first, "age")
    assert list(by_subgroup(driver.output(widget), "Rows")) == [
        "under 48",
        "48 to under 56",
        "56 to under 61",
        "61 or more",
    ]
    plot = widget.plot.plot
    point = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(0.8, 1)))
    QTest.mouseClick(plot.viewport(), Qt.LeftButton, pos=point)
    driver.settle(widget)
    ages = results.data.get_column("age")
    assert set(driver.output(widget, "selected_data").ids) == set(
        results.data.ids[(ages >= 48) & (ages < 56)]
    )


def test_a_time_is_cut_at_whole_days(driver):
    results = random_results(0, 400)
    results.data = results.data.add_column(
        TimeVariable("day", have_date=1), np.arange(400) * 86400.0 + 50, to_metas=True
    )
    labels = list(
        by_subgroup(driver.output(driver.open(OWSubgroupScores, results, by=["day"])), "Rows")
    )
    assert (labels[0], labels[-1]) == ("before 1970-04-11", "1970-10-28 or later")


def test_the_headline_names_the_largest_clear_gap_or_says_that_there_is_none(driver):
    widget = driver.open(OWSubgroupScores, cross_validated("titanic"), by=["status", "sex"])
    assert "accuracy 0.459 for “third, female”" in widget.page.headline.text()
    driver.feed(widget, noise.simulated(1000, 2, seed=0))
    assert "no gap in accuracy is larger than chance" in widget.page.headline.text()


def test_a_gap_between_a_few_patients_is_not_clear(driver):
    patient = np.arange(6).repeat(100)
    results = make_results(np.arange(600) % 2, (np.arange(600) + np.isin(patient, [0, 1, 5])) % 2)
    results.data = with_metas(results.data, patient=patient, ward=patient // 3)
    for group_by, is_clear in (None, True), ("patient", False):
        widget = driver.open(OWSubgroupScores, results, by=["ward"], group_by=group_by)
        assert (widget.evaluation.profile.widest is not None) == is_clear


def test_the_fairness_tab_names_the_criteria_and_declares_nothing_fair(driver):
    widget = driver.open(OWSubgroupScores, cross_validated("titanic"), by=["sex"])
    assert widget.evaluation.fairness is None
    driver.look_at(widget, widget.fairness)
    driver.settle(widget)
    verdicts = widget.evaluation.fairness.verdicts()
    assert {"Demographic parity", "Equal opportunity", "Equalised odds"} < set(verdicts)
    assert verdicts["Base rates"] == "The base rate is 21% for “male”, but 73% for the other rows."
    assert verdicts["Calibration"] == "There is no clear gap in O/E."
    assert "cannot meet all" in widget.fairness.caution.text()


@pytest.mark.parametrize(("numbers", "planted"), [(False, 0.4), (True, 2)])
def test_a_planted_weak_spot_is_found_and_its_rows_are_sent(driver, numbers, planted):
    results = noise.simulated(6000, 40, seed=1, planted=planted, numbers=numbers)
    widget = driver.open(OWSubgroupScores, results)
    rule, rows, score = cells(driver.output(widget, "weak_spots"), "Rule", "Rows", "Score")
    assert rule.startswith("x0 = a and x1 < ")
    edge, features = float(rule.split()[-1]), results.data.X
    assert edge == approx(500, abs=30)
    inside, errors = (
        (features[:, 0] == 0) & (features[:, 1] < edge),
        np.abs(results.actual - results.predicted[0]),
    )
    assert (rows, score) == approx(
        (inside.sum(), errors[inside].mean() if numbers else 1 - errors[inside].mean())
    )
    driver.look_at(widget, widget.weak_spots)
    driver.settle(widget)
    QTest.keyClick(widget.weak_spots.plot.focusProxy(), Qt.Key_Down)
    driver.settle(widget)
    assert driver.output(widget, "selected_data").ids.tolist() == results.data.ids[inside].tolist()


@pytest.mark.parametrize("numbers", [False, True])
def test_noise_seldom_gives_a_gap_or_a_weak_spot(numbers):
    gaps, spots = noise.false_alarms(600, numbers, trials=150, seed=0)
    assert gaps <= 0.08
    assert spots <= 0.05


def test_too_many_subgroups_are_refused(driver):
    results = random_results(0, 1200)
    results.data = with_metas(results.data, id=np.arange(1200))
    assert "the limit is 1,000" in refusal(
        driver, driver.open(OWSubgroupScores, results, by=["id"])
    )
