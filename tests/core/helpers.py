"""Small inputs for the core, and ways to read scores back. Nothing here needs Orange or Qt."""

from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from orangecontrib.modeleval.core.analyses.calibration.evaluate import evaluate_calibration
from orangecontrib.modeleval.core.analyses.confusion.evaluate import evaluate_confusion
from orangecontrib.modeleval.core.analyses.curves import (
    evaluate_ranking,
    refocused,
    with_class_rows,
)
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.regression.evaluate import evaluate_regression
from orangecontrib.modeleval.core.analyses.threshold.evaluate import tune
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.data.predictions import ModelPredictions, Predictions
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule

COUNTS = "TP", "FN", "FP", "TN"


@dataclass
class Given:
    """Arrays as Orange's `Results` hold them. `classes` is None for a regression."""

    actual: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None
    classes: tuple | None
    weights: np.ndarray | None = None
    folds: list | None = None
    row_indices: np.ndarray | None = None


def arrays(actual, predicted=None, p=None, *, classes=("no", "yes"), **options):
    """`predicted` and `p` are for one model or several. Of two classes, `p` may be the second's."""
    if p is not None:
        p = np.asarray(p)
        p = np.stack((1 - p, p), axis=-1) if len(classes) == 2 else p
        p = p if p.ndim == 3 else p[np.newaxis]
        predicted = p.argmax(axis=2) if predicted is None else predicted
    predicted = np.atleast_2d(np.asarray(predicted, dtype=float))
    return Given(np.asarray(actual, dtype=float), predicted, p, classes, **options)


def random_arrays(seed, rows=200, classes=2, models=1, decimals=None, make=arrays, **options):
    rng = np.random.default_rng(seed)
    actual = rng.permutation(np.arange(rows) % classes)
    odds = np.exp(rng.normal(size=(models, rows, classes)) + np.eye(classes)[actual])
    p = odds / odds.sum(axis=2, keepdims=True)
    if classes == 2:
        return make(actual, p=p[..., 1].round(decimals or 15), **options)
    return make(actual, p=p, classes=[f"c{n}" for n in range(classes)], **options)


@singledispatch
def predictions_of(given, needs):
    """`needs` is "NUMBERS", "LABELS", "PROBABILITIES" or "ANY". Rows of weight 0 are left out."""
    size, classes = len(given.actual), tuple(given.classes or ())
    rows = np.arange(size) if given.row_indices is None else given.row_indices
    weights = None if given.weights is None else np.array(given.weights, dtype=float)[rows]
    folds = given.folds and np.zeros(size, dtype=np.int8)
    for number, fold in enumerate(given.folds or ()):
        folds[fold] = number
    kind = np.int16 if classes else float

    def of(columns):
        models = tuple(ModelPredictions(chr(65 + n), n, values) for n, values in enumerate(columns))
        sampling = f"{len(given.folds)} folds pooled" if given.folds else ""
        sample = SamplingDesign(rows, weights, folds)
        return Predictions(
            given.actual.astype(kind), models, sample, classes, "y", sampling=sampling
        )

    probabilistic = None if given.probabilities is None else of(given.probabilities.astype(float))
    found = probabilistic if needs == "PROBABILITIES" else of(given.predicted.astype(kind))
    found = found.with_probabilities(probabilistic) if needs == "ANY" else found
    return found if weights is None or weights.all() else found.subset(weights > 0)


def focus_of(source, needs, positive=""):
    return Focus.of(predictions_of(source, needs), "", positive)


def regression_of(source):
    return evaluate_regression(focus_of(source, "NUMBERS"))


def confusion_of(source, positive="", **options):
    return evaluate_confusion(focus_of(source, "LABELS", positive), **options)


def calibration_of(source, positive="", **options):
    return evaluate_calibration(focus_of(source, "PROBABILITIES", positive), **options)


def ranking_of(source, positive=""):
    focus = focus_of(source, "PROBABILITIES", positive)
    return refocused(with_class_rows(evaluate_ranking(focus)), focus)


def overview_of(source, positive="", **options):
    return Overview.of(focus_of(source, "ANY", positive), **options)


def tuning_of(source, positive="", **rule):
    focus = focus_of(source, "PROBABILITIES", positive)
    return tune(focus, ModelSweeps.of(focus), TuningRule(**rule))


def estimates(evaluation, row=0):
    return evaluation.sheet.rows[row].estimates


def values(evaluation, *names, row=0):
    return [estimates(evaluation, row)[name].value for name in names]
