"""Label scores over all classes: overall accuracy and macro averages."""

from collections.abc import Sequence

import numpy as np

from . import text
from .basics import Ints, Numbers
from .counts import Counts
from .intervals import percentile_interval, resample_groups
from .labels import ACCURACY, CELLS, PER_CLASS_METRICS, label_estimates
from .matrix import class_counts
from .metric import Estimate, Metric
from .predictions import Predictions
from .sample import GROUPS


def macro_average(metric: Metric[Counts], counts: Counts) -> Numbers:
    """The mean over the classes that occur or are predicted; an undefined member counts as 0."""
    involved = _involved(counts)
    scores = metric.function(counts)
    return scores.sum(axis=0, where=involved & (scores == scores)) / involved.sum(axis=0)


class Averager:
    """Scores labels against the actual classes of some predictions, over all classes."""

    def __init__(self, predictions: Predictions) -> None:
        self._predictions = predictions
        # A resample costs groups x classes, so many classes get fewer groups.
        most = int(np.clip(100_000 // len(predictions.classes), 100, GROUPS))
        self._groups = predictions.sample.groups(most)
        self._width = int(self._groups.max()) + 1
        self._actual = self._resampled_totals(predictions.actual)

    def estimates(self, predicted: Ints) -> dict[str, Estimate]:
        actual, classes = self._predictions.actual, self._predictions.classes
        counts = class_counts(actual, predicted, len(classes), self._predictions.sample)
        right = self._resampled_totals(np.where(actual == predicted, actual, len(classes)))
        resampled = Counts.per_class(right, self._actual, self._resampled_totals(predicted))

        estimates = {cell.name: Estimate(note="they need a positive class") for cell in CELLS}
        estimates |= label_estimates([ACCURACY], _right_and_wrong(counts), "")
        for metric in PER_CLASS_METRICS:
            value = float(macro_average(metric, counts))
            # Resamples lose rare classes, which shifts their averages; keep only their spread.
            spread = macro_average(metric, resampled)
            low, high = np.clip(percentile_interval(spread - spread.mean() + value), *metric.bounds)
            note = _undefined_members(metric, counts, classes)
            estimates[metric.name] = Estimate(value, min(low, value), max(high, value), note)
        return estimates

    def _resampled_totals(self, labels: Ints) -> Numbers:
        """Each class's total in each resample. The label after the last class is not counted."""
        classes = len(self._predictions.classes)
        cells = np.multiply(labels, self._width, dtype=np.intp)
        cells += self._groups
        sums = np.bincount(cells, self._predictions.sample.weights, (classes + 1) * self._width)
        return resample_groups(sums.reshape(-1, self._width)[:classes].astype(float))


def _involved(counts: Counts) -> Numbers:
    return counts.tp + counts.fn + counts.fp > 0


def _right_and_wrong(counts: Counts) -> Counts:
    variance = counts.variance and _right_and_wrong(counts.variance)
    return Counts(counts.tp.sum(), counts.fn.sum(), 0, 0, variance)


def _undefined_members(metric: Metric[Counts], counts: Counts, classes: Sequence[str]) -> str:
    members = np.flatnonzero(_involved(counts) & np.isnan(metric.function(counts)))
    if not len(members):
        return ""
    reason = metric.undefined.format(positive=text.quoted(classes[members[0]]))
    if len(members) == 1:
        return f"{reason}, so that class counts as 0"
    others = text.plural(len(members) - 1, "more class", "more classes")
    return f"{reason} (and {others} likewise), so those count as 0"
