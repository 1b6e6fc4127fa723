"""The four counts behind every label score."""

from dataclasses import dataclass

import numpy as np

from .basics import SEED, Numbers, ratio
from .intervals import RESAMPLES


@dataclass(frozen=True)
class Counts:
    """True positives, false negatives, false positives and true negatives.

    The four are scalars, or arrays with one entry per class, threshold or resample. Where rows
    have weights or recur, `variance` holds the same four sums of `Sample.variances`.
    """

    tp: Numbers
    fn: Numbers
    fp: Numbers
    tn: Numbers
    variance: "Counts | None" = None

    @property
    def cells(self) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        return self.tp, self.fn, self.fp, self.tn

    @property
    def total(self) -> Numbers:
        return self.tp + self.fn + self.fp + self.tn

    @classmethod
    def per_class(cls, right: Numbers, actual: Numbers, predicted: Numbers) -> "Counts":
        """Each class against the rest, from its right, actual and predicted totals (axis 0)."""
        fp = predicted - right
        tn = np.maximum(actual.sum(axis=0) - actual - fp, 0)
        return cls(right, actual - right, fp, tn)

    def at(self, index: int | slice) -> "Counts":
        variance = self.variance and self.variance.at(index)
        return Counts(self.tp[index], self.fn[index], self.fp[index], self.tn[index], variance)

    def __add__(self, other: "Counts") -> "Counts":
        variance = self.variance + other.variance if self.variance and other.variance else None
        return Counts(
            self.tp + other.tp, self.fn + other.fn, self.fp + other.fp, self.tn + other.tn, variance
        )

    def resample(self) -> "Counts":
        """Bootstrap scalar counts. One multinomial stands for redrawing the rows."""
        cells = np.array(self.cells, dtype=float)
        variances = np.array((self.variance or self).cells, dtype=float)
        rows = np.nan_to_num(cells * ratio(cells, variances))  # the plain rows each cell is worth
        size = max(round(rows.sum()), 1)
        shares = rows / rows.sum()
        drawn = np.random.default_rng(SEED).multinomial(size, shares, RESAMPLES)
        row_weight = np.divide(cells, size * shares, out=np.zeros(4), where=rows > 0)
        return Counts(*(drawn * row_weight).T)
