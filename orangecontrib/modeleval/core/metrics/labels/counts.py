"""The four counts behind every label score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from orangecontrib.modeleval.core.metrics.base import PercentileInterval
from orangecontrib.modeleval.core.stats.bootstrap import redraw_counts
from orangecontrib.modeleval.core.util import Floats, Numbers


@dataclass(frozen=True)
class Counts:
    """True positives, false negatives, false positives and true negatives.

    The four are floats, or arrays with one entry per class, threshold or resample. Where rows
    have weights or recur, `variance` holds the same four sums of `SamplingDesign.variances`.
    Where rows come in groups, `by_group` holds them with one more axis, for the groups.
    """

    tp: Numbers
    fn: Numbers
    fp: Numbers
    tn: Numbers
    variance: "Counts | None" = None
    by_group: "Counts | None" = None

    @property
    def cells(self) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        return self.tp, self.fn, self.fp, self.tn

    @property
    def total(self) -> Numbers:
        return self.tp + self.fn + self.fp + self.tn

    @classmethod
    def per_class(cls, right: Floats, missed: Floats, false_positives: Floats) -> "Counts":
        """Each class (axis 0) against the rest, from its TP, FN and FP."""
        total = (right + missed).sum(axis=0)
        tn = total - right - missed - false_positives
        # With weights, what should be 0 can be a trace of rounding, and a score divided by it.
        return cls(right, missed, false_positives, tn * (tn > 1e-12 * total))

    @classmethod
    def added(cls, parts: Sequence["Counts"]) -> "Counts":
        variances = [part.variance for part in parts if part.variance]
        by_group = [part.by_group for part in parts if part.by_group]
        tp, fn, fp, tn = map(sum, zip(*(part.cells for part in parts), strict=True))
        return cls(tp, fn, fp, tn, *(cls.added(x) if x else None for x in (variances, by_group)))

    def at(self, index: int | slice) -> "Counts":
        others = (counts and counts.at(index) for counts in (self.variance, self.by_group))
        return Counts(self.tp[index], self.fn[index], self.fp[index], self.tn[index], *others)

    def scaled(self, positives: Numbers, negatives: Numbers) -> "Counts":
        """The counts with the positive and the negative rows weighted by these factors."""
        variance = self.variance or self
        cells = (self.tp * positives, self.fn * positives, self.fp * negatives, self.tn * negatives)
        if np.ndim(self.tp):
            return Counts(*cells)  # a sweep has no intervals
        up, down = positives * positives, negatives * negatives
        return Counts(
            *cells,
            Counts(variance.tp * up, variance.fn * up, variance.fp * down, variance.tn * down),
            self.by_group and self.by_group.scaled(positives, negatives),
        )

    def flipped(self) -> "Counts":
        """The counts of giving every row the opposite prediction."""
        others = (counts and counts.flipped() for counts in (self.variance, self.by_group))
        return Counts(self.fn, self.tp, self.tn, self.fp, *others)

    @property
    def is_constant(self) -> bool:
        """Whether every row got the same prediction."""
        return not (self.tp + self.fp and self.fn + self.tn)

    def spread(self) -> PercentileInterval:
        """The interval method for scalar counts. In it, a constant prediction stays constant."""
        cells, variances = np.array([self.cells, (self.variance or self).cells], dtype=float)
        possible = np.tile([self.tp + self.fp > 0, self.fn + self.tn > 0], 2)
        drawn = redraw_counts(cells[possible], variances[possible])
        if possible.all():
            return PercentileInterval(Counts(*drawn))
        with_zeros = np.zeros((4, drawn.shape[1]))
        with_zeros[possible] = drawn
        return PercentileInterval(Counts(*with_zeros))
