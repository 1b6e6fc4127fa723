"""`Results` with our changes applied."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from Orange.evaluation import Results

from ..core.basics import Progress, no_progress
from ..core.heldout import HeldOut
from ..core.predictions import Changes, Model
from ..core.threshold import decide
from ..core.tuning import Tuning
from .columns import read_probabilities
from .reading import CHANGES


def thresholded_results(
    results: Results, tuning: Tuning, progress: Progress = no_progress
) -> Results:
    """The same rows and probabilities, labelled by each model's threshold.

    Only the models that got a threshold are kept. The stored fitted models are not, because they
    would decide differently from these labels.
    """
    models = {model.name: model for model in tuning.focus.predictions.models}
    return _thresholded(results, models, tuning.focus.positive, tuning.changes(), progress)


def thresholded_test_results(results: Results, test: HeldOut, tuning: Tuning) -> Results:
    """Likewise, with the thresholds frozen. The models take their names in the evaluation."""
    changes = for_test(tuning.changes("tuned on other rows"), test)
    positive = test.focus(changes.positive_class).positive
    return _thresholded(results, test.models, positive, changes, no_progress)


def for_test(changes: Changes, test: HeldOut) -> Changes:
    return replace(changes, seen_in_training=test.predictions.changes.seen_in_training)


def _thresholded(
    results: Results,
    models: Mapping[str, Model],
    positive: int,
    changes: Changes,
    progress: Progress,
) -> Results:
    changed = _same_rows(results, list(models), changes)
    probabilities, positions = (
        np.asarray(results.probabilities),
        [m.position for m in models.values()],
    )
    whole = positions == list(range(len(probabilities)))
    changed.probabilities = probabilities if whole else probabilities[positions]
    for labels, (name, model) in zip(changed.predicted, models.items(), strict=True):
        progress(1)
        values, missing = model.values, None
        if len(values) < changed.nrows:  # rows that the scores left out still go downstream
            values, missing = read_probabilities(probabilities[model.position])
        labels[:] = decide(values, positive, changes.thresholds[name].value)
        if missing is not None:
            labels[missing] = np.nan
    return changed


def _same_rows(results: Results, names: list[str], changes: Changes) -> Results:
    """With room for these models' labels, and no probabilities yet."""
    changed = Results()
    for shared in ("data", "domain", "row_indices", "folds", "score_by_folds", "actual"):
        setattr(changed, shared, getattr(results, shared))
    changed.nrows, changed.learner_names = len(results.actual), names
    changed.failed = [False] * len(names)
    changed.predicted = np.empty((len(names), changed.nrows))
    setattr(changed, CHANGES, changes)
    return changed
