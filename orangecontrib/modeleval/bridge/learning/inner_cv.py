"""Cross-validation inside a learner's training data."""

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import groups_of
from orangecontrib.modeleval.bridge.results import Needs, read_results
from orangecontrib.modeleval.core.data import GroupChoice, Predictions, SamplingDesign
from orangecontrib.modeleval.core.util import InputError, Ints

INNER_FOLDS = 5


def inner_folds(data: Table, group_by: GroupChoice = "") -> Ints:
    """Each row's stratified fold. A group stays in one fold, and so do copies of a row."""
    rows, groups = np.unique(data.ids, return_inverse=True)[1], groups_of(data, group_by).codes
    if groups is not None and not np.ptp(groups):
        raise InputError("Inner cross-validation needs two groups or more.")
    return SamplingDesign(rows, groups=groups).crossfit_folds(data.Y.astype(int)) % INNER_FOLDS


def inner_predictions(
    learner: Learner | None, data: Table, use_weights: bool, group_by: GroupChoice = ""
) -> Predictions:
    """Each row's probabilities, from a model that was fitted without it. All must have a class.

    With no learner they are all equal, which serves to find the classes alone.
    """
    classes = len(data.domain.class_var.values)
    probabilities = np.full((len(data), classes), 1 / max(classes, 1))
    if learner is not None:
        if np.count_nonzero(np.bincount(data.Y.astype(int)) > 1) < 2:
            raise InputError("Inner cross-validation needs two classes with two rows or more each.")
        folds = inner_folds(data, group_by)
        for held in (folds == fold for fold in np.unique(folds)):
            probabilities[held] = learner(data[~held])(data[held], Model.Probs)
    results = Results()
    results.data, results.domain, results.actual = data, data.domain, data.Y
    results.probabilities = probabilities[np.newaxis]
    return read_results(results, Needs.PROBABILITIES, use_weights, group_by=group_by)
