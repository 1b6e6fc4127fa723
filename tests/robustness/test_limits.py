"""Input past a limit is refused before any copy of it is made."""

import tracemalloc

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import Results
from Orange.modelling import TreeLearner

from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores
from tests.helpers import give_learner
from tests.robustness.kinds import ON_RESULTS

SPARE = 60_000_000  # bytes; one model's predictions at the limit take 80 million


def results(rows, models, classes):
    """The arrays are views of a single number."""
    made = Results()
    names = [str(number) for number in range(classes)]
    made.domain = Domain([], DiscreteVariable("y", names) if classes else ContinuousVariable("y"))
    made.actual, made.predicted = np.broadcast_to(0.0, rows), np.broadcast_to(0.0, (models, rows))
    made.probabilities = np.broadcast_to(1 / classes, (models, rows, classes)) if classes else None
    return made


def table(rows, classes):
    target = DiscreteVariable("y", [f"c{number}" for number in range(classes)])
    return Table.from_numpy(
        Domain([target.renamed("pred")], target), np.zeros((rows, 1)), np.arange(rows) % classes
    )


def check_refusal(driver, widget, value):
    tracemalloc.start()
    try:
        driver.feed(widget, value)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    (error,) = widget.Error.active
    assert "the limit is" in str(error).replace("\n", " ")
    assert peak < SPARE


@pytest.mark.parametrize("kind", [*ON_RESULTS, OWSubgroupScores])
def test_too_many_rows_models_or_classes(driver, kind):
    classes = 2 * (kind.name != "Regression Metrics")
    widget = driver.open(kind, results(4, 1, classes))
    check_refusal(driver, widget, results(10_000_001, 3, classes))
    check_refusal(driver, widget, results(1_000_000, 51, classes))
    check_refusal(driver, widget, results(1_000_000, 1, 2001) if classes else results(10**9, 1, 0))


@pytest.mark.parametrize(("rows", "classes"), [(10_000_001, 2), (9000, 2001)])
def test_a_table_that_is_too_large_to_import(driver, rows, classes):
    check_refusal(driver, driver.open(OWImportPredictions, table(4, 2)), table(rows, classes))


def test_fits_whose_predictions_would_not_fit_in_memory(driver):
    widget = driver.open(OWFitDiagnosis, table(40, 2))
    give_learner(driver, widget, TreeLearner())
    check_refusal(driver, widget, table(50_000, 500))


def test_too_many_predictions_to_cross_validate(driver):
    widget = driver.open(OWCrossValidate, table(40, 2), repeats=10)
    give_learner(driver, widget, TreeLearner())
    check_refusal(driver, widget, table(1_000_001, 2))
