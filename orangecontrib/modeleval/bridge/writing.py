"""`Results` with our changes applied."""

import numpy as np
from Orange.evaluation import Results

from ..core.basics import Progress, no_progress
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
    predictions = tuning.focus.predictions
    positions = [model.position for model in predictions.models]
    changed = Results()
    for shared in ("data", "domain", "row_indices", "folds", "score_by_folds", "actual"):
        setattr(changed, shared, getattr(results, shared))
    probabilities = np.asarray(results.probabilities)
    changed.probabilities = probabilities[positions] if predictions.unusable else probabilities
    changed.nrows = len(results.actual)
    changed.learner_names = [model.name for model in predictions.models]
    changed.failed = [False] * len(positions)
    changed.predicted = np.empty((len(positions), changed.nrows))
    for labels, model in zip(changed.predicted, predictions.models, strict=True):
        progress(1)
        values, missing = model.values, None
        if len(values) < changed.nrows:  # rows that the scores left out still go downstream
            values, missing = read_probabilities(probabilities[model.position])
        labels[:] = decide(values, tuning.focus.positive, tuning.thresholds[model.name])
        if missing is not None:
            labels[missing] = np.nan
    setattr(changed, CHANGES, tuning.changes)
    return changed
