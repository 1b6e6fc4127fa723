"""Probabilities in bins, with the share of positives in each."""

import math
from dataclasses import dataclass

import numpy as np

from .basics import Floats, Z
from .intervals import wilson_interval
from .ranked import Ranked
from .sweep import Sweep

BINS = 10


def equal_widths(bins: int, low: float = 0.0, high: float = 1.0) -> Floats:
    return low + (high - low) * np.arange(bins + 1) / bins


def equal_counts(sweep: Sweep, bins: int) -> Floats:
    """Edges that are probabilities themselves, so that ties stay in one bin."""
    marks = np.union1d(sweep.landmarks(len(sweep) // 5000 + 1), sweep.last_below(2.0))
    counts = sweep.counts(np.nextafter(marks, 2))
    reached = (counts.fn + counts.tn) / counts.total
    places = np.searchsorted(reached, np.arange(1, bins) / bins - 1e-12).clip(max=len(marks) - 1)
    return np.concatenate((marks[:1], np.unique([*marks[places], marks[-1]])))


@dataclass(frozen=True, eq=False)
class Bins:
    """Those with rows. Each is closed on the right; the outer ones take what lies past them."""

    left: Floats
    right: Floats
    reach: Floats  # (2, bins): a row is in a bin if it is above the first and at most the second
    count: Floats
    predicted: Floats
    observed: Floats
    variance: Floats
    positive_variance: Floats

    @classmethod
    def of(cls, sweep: Sweep, edges: Floats) -> "Bins":
        """
        >>> sweep = Sweep.of(np.full(4, 0.2), np.array([True, False, False, False]))
        >>> bins = Bins.of(sweep, equal_widths(10))
        >>> bins.right.tolist(), bins.predicted.round(9).tolist(), bins.observed.tolist()
        ([0.2], [0.2], [0.25])
        """
        reach = np.array([-1, *edges[1:-1], 1])
        positives, negatives = (_sums(side, reach) for side in (sweep.positives, sweep.negatives))
        filled = np.flatnonzero(positives[0] + negatives[0] > 0)
        count, total, variance = (positives + negatives)[:, filled]
        hits, _, hit_variance = positives[:, filled]
        sides = edges[filled], edges[filled + 1], np.array([reach[filled], reach[filled + 1]])
        return cls(
            *sides, count, np.minimum(total / count, 1), hits / count, variance, hit_variance
        )

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return wilson_interval(
            self.observed * self.count, self.count, self.positive_variance, self.variance
        )

    def expected_error(self) -> tuple[float, float, float]:
        """Σ rows × |observed − predicted|, and how far below and above that the truth may be.

        Noise can only add to a sum of sizes, so the interval reaches further down.
        """
        spread = np.square(1 - self.predicted) * self.positive_variance
        spread += np.square(self.predicted) * (self.variance - self.positive_variance)
        error = Z * math.sqrt(abs(spread.sum()))
        noise = math.sqrt(2 / math.pi) * np.sqrt(np.abs(spread)).sum()
        return (
            float(self.count @ np.abs(self.observed - self.predicted).round(14)),
            noise + error,
            error,
        )


def _sums(side: Ranked, reach: Floats) -> Floats:
    """Each bin's weight, weighted sum of probabilities, and variance."""
    ends = np.searchsorted(side.values, reach, "right")
    totals = side.sums_between(ends, lambda values: values)
    return np.array([side.between(ends), totals, side.variance_between(ends)])
