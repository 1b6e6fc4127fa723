"""`Results` with our changes applied."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from Orange.evaluation import Results

from ..core.basics import Floats, Progress, no_progress
from ..core.calibration import Calibration
from ..core.heldout import HeldOut
from ..core.maps import apply_by_name
from ..core.predictions import Changes, Model, Predictions
from ..core.threshold import decide, most_probable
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
    changes = _for_test(tuning.changes("tuned on other rows"), test)
    positive = test.focus(changes.positive_class).positive
    return _thresholded(results, test.models, positive, changes, no_progress)


def recalibrated_results(results: Results, calibration: Calibration) -> Results:
    """The cross-fitted probabilities, labelled by the most probable class."""
    changes = _recalibration(calibration, "cross-fitted on these rows")
    predictions = calibration.focus.predictions
    models = {model.name: model for model in predictions.models}
    assert calibration.probabilities is not None
    return _recalibrated(
        results, predictions, models, calibration.probabilities, calibration, changes
    )


def recalibrated_test_results(results: Results, test: HeldOut, calibration: Calibration) -> Results:
    changes = _for_test(_recalibration(calibration, "fitted on other rows"), test)
    mapped = np.array([calibration.mapped(test, name).values for name in test.models])
    return _recalibrated(results, test.predictions, test.models, mapped, calibration, changes)


def _recalibration(calibration: Calibration, how: str) -> Changes:
    """A threshold from upstream was for the old probabilities, so it no longer applies."""
    focus, upstream = calibration.focus, calibration.focus.predictions.changes
    return replace(
        upstream,
        positive_class=focus.positive_name if focus.class_is_chosen else "",
        model_name=focus.model.name,
        thresholds={},
        recalibrations=(*upstream.recalibrations, calibration.method),
        recalibrated_on=how,
    )


def _recalibrated(
    results: Results,
    predictions: Predictions,
    models: Mapping[str, Model],
    probabilities: Floats,
    calibration: Calibration,
    changes: Changes,
) -> Results:
    """A row that the scores left out gets the map of all rows, which has not seen it."""
    changed, kept = _same_rows(results, list(models), changes), predictions.kept
    changed.probabilities = probabilities
    if kept is not None:
        changed.probabilities = np.empty((len(models), changed.nrows, len(predictions.classes)))
        changed.probabilities[:, kept] = probabilities
        classes = calibration.focus.predictions.classes, predictions.classes
        for mapped, (name, model) in zip(changed.probabilities, models.items(), strict=True):
            others = np.asarray(results.probabilities[model.position], dtype=float)[~kept]
            mapped[~kept] = apply_by_name(calibration.maps[name], *classes, others)
    for labels, mapped in zip(changed.predicted, changed.probabilities, strict=True):
        labels[:] = most_probable(mapped)
        labels[np.isnan(mapped[:, 0])] = np.nan
    return changed


def _for_test(changes: Changes, test: HeldOut) -> Changes:
    own = test.predictions.changes
    return replace(changes, seen_in_training=own.seen_in_training, imported=own.imported)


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
