"""A group column that was chosen once holds in every later split, interval and check."""

import numpy as np
import pytest
from Orange import classification, modelling
from Orange.data import ContinuousVariable, Domain, Table
from Orange.evaluation import CrossValidationFeature
from pytest import approx

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from tests.chains.building import (
    finding,
    linked,
    patients,
    said,
    scored,
    shown,
    simulated,
    tuner,
    validated,
    with_metas,
)
from tests.helpers import connect

LEAK = "tested-on-training-data"


def units(widget):
    return widget.evaluation.focus.predictions.sample.unit_count


def by_feature(data, name):
    validation = CrossValidationFeature(feature=data.domain[name], store_data=True)
    return validation(data, [classification.LogisticRegressionLearner()])


@pytest.mark.parametrize(
    ("name", "count", "expected"), [("patient", 30, 30), ("Fold", 10, 600), ("site", 6, 600)]
)
def test_folds_by_feature_are_groups_unless_they_are_few_or_fold_numbers(
    driver, name, count, expected
):
    results = by_feature(with_metas(simulated(rows=600), **{name: np.arange(600) % count}), name)
    assert units(linked(driver, OWConfusionScores, results)) == expected
    assert units(linked(driver, OWConfusionScores, results, group_by=None)) == 600
    assert units(linked(driver, OWConfusionScores, results, group_by=name)) == count


@pytest.mark.parametrize("recalibration", ["none", "sigmoid"])
def test_a_choice_travels_with_results_and_learners(driver, recalibration):
    data, learner = patients(count=40), classification.LogisticRegressionLearner()
    inputs = {"results": scored(driver, data, learner), "learner": learner}
    first = linked(
        driver, OWCalibrationDiagram, inputs, group_by="patient", recalibration=recalibration
    )
    tuned = tuner(driver, first)
    assert "400 rows in 40 groups by “patient”" in tuned.page.subtitle.text()
    assert "lie in several folds" in tuned.page.subtitle.text()
    assert (
        len(
            set(
                zip(
                    tuned.evaluation.sweeps.folds,
                    tuned.evaluation.focus.predictions.sample.groups,
                    strict=True,
                )
            )
        )
        == 40
    )
    last = linked(driver, OWConfusionScores, tuned)
    bounds = "Recall low", "Recall high"
    assert shown(driver, last, *bounds) == approx(shown(driver, tuned, *bounds))
    plain = linked(driver, OWConfusionScores, tuned, group_by=None)
    assert np.ptp(shown(driver, last, *bounds)) > 2 * np.ptp(shown(driver, plain, *bounds))
    nested = validated(driver, data, driver.output(tuned, "learner"), folds=3)
    assert "40 groups" in nested.page.subtitle.text()
    assert data.attributes == {}


def test_the_tuners_learner_meets_its_bound_on_new_patients(driver):
    training = driver.output(
        driver.open(OWThreeWaySplit, patients(), group_by="patient"), "training"
    )
    forest = modelling.RandomForestLearner(n_estimators=30, random_state=0)
    tuned = tuner(driver, {"learner": forest}, objective="min_recall", bound=0.8)
    new = patients(1, 2000, 1)
    assert driver.output(tuned, "learner")(training)(new)[new.Y == 1].mean() == approx(
        0.8, abs=0.08
    )


def test_fit_diagnosis_tests_on_new_patients_and_never_on_the_test_set(driver):
    split = driver.open(OWThreeWaySplit, patients(), group_by="patient")
    data, knn = driver.output(split, "annotated_data"), modelling.KNNLearner()
    widget = driver.open(OWFitDiagnosis, data)
    connect(driver, widget, learner=knn)
    curve, new = widget.evaluation.curve, patients(1, 2000, 1)
    assert curve.validation.mean[curve.current] == approx(
        np.mean(knn(data)(new) == new.Y), abs=0.07
    )
    tested = set(driver.output(split, "test").ids)
    assert not tested & set(widget.evaluation.labelled.data.ids)
    assert "600 rows are kept for the final test" in widget.page.subtitle.text()
    model = driver.output(validated(driver, data, knn), "model")
    assert len(model.original_data) == 2400
    assert not tested & set(model.original_data.ids)


@pytest.mark.parametrize("mode", ["learning", "bias_variance"])
def test_no_fit_of_any_curve_shares_a_patient_with_its_validation_rows(driver, mode):
    data = patients(count=40)
    widget = driver.open(OWFitDiagnosis, data, mode=mode, group_by="patient", folds=2)
    connect(driver, widget, learner=modelling.TreeLearner())
    for fit in widget.evaluation.experiment.fits.values():
        assert not set(fit.training.rows // 10) & set(fit.validation.rows // 10)


def test_the_report_names_the_subjects_of_the_sleep_study(driver, reference):
    columns = {name: values.astype(float) for name, values in reference("sleepstudy")[0].items()}
    reaction, days, subject = (columns[name] for name in ("Reaction", "Days", "Subject"))
    features, later = np.column_stack((days, reaction[days == 0].repeat(10))), days > 0
    domain = Domain(
        list(map(ContinuousVariable, ("Days", "First"))), ContinuousVariable("Reaction")
    )
    data = with_metas(
        Table.from_numpy(domain, features[later], reaction[later]), Subject=subject[later]
    )
    forest = modelling.RandomForestLearner(random_state=0)
    status, evidence = finding(driver, scored(driver, data, forest), LEAK)
    assert (status, evidence[:9]) == ("warn", "“Subject”")
    assert "“Subject” looks like a group" in said(validated(driver, data, forest))
    results = driver.output(validated(driver, data, forest, group_by="Subject"), "results")
    assert finding(driver, results, LEAK)[0] == "pass"
    assert shown(driver, linked(driver, OWRegressionMetrics, results), "RMSE") == approx(74, abs=8)


def test_a_subject_is_found_by_its_rows_and_an_ordinary_category_is_not(driver):
    rng, learner = np.random.default_rng(0), classification.LogisticRegressionLearner()
    data = patients(count=40, noise=0.3)
    data = with_metas(
        Table.from_table(Domain(data.domain.attributes, data.domain.class_var), data),
        code=np.arange(400) // 10,
    )
    assert "“code”" in finding(driver, scored(driver, data, learner), LEAK)[1]
    assert (
        "“code”"
        in finding(driver, scored(driver, data[::2], learner, test_data=data[1::2]), LEAK)[1]
    )
    ordinary = with_metas(
        simulated(),
        sex=rng.integers(2, size=400),
        country=rng.integers(30, size=400),
        id=np.arange(400),
        age=rng.integers(18, 70, 400) * 1.0,
    )
    for table in ordinary, Table("titanic"), Table("zoo"), Table("heart_disease"):
        assert "subject" not in finding(driver, scored(driver, table, learner), LEAK)[1]


def test_a_split_by_group_and_time_counts_the_rows_that_it_leaves_out(driver):
    rng, data = np.random.default_rng(0), patients(count=60)
    data = with_metas(data, day=rng.integers(100, size=60).repeat(10) + np.arange(600) % 10 * 2.0)
    widget = driver.open(OWThreeWaySplit, data, group_by="patient", order_by="day")
    sets = [driver.output(widget, name) for name in ("training", "validation", "test")]
    assert sets[0].get_column("day").max() < sets[2].get_column("day").min()
    assert said(widget).startswith(f"{600 - sum(map(len, sets))} rows are left out")


def test_a_split_may_have_no_test_set(driver):
    widget = driver.open(OWThreeWaySplit, Table("iris"), test=0)
    assert [len(driver.output(widget, name)) for name in ("training", "validation")] == [120, 30]
    assert driver.output(widget, "test") is None
