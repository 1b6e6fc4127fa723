"""Probabilities in bins, with the share of positives in each."""

import math
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from orangecontrib.modeleval.core.metrics.ranking.sorted_scores import SortedScores
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.intervals import Z, wilson_interval
from orangecontrib.modeleval.core.util import Floats, Ints, ratio, rows_of

BINS = 10
_ROWS_PER_BIN = 50


def equal_widths(bins: int, low: float = 0.0, high: float = 1.0) -> Floats:
    return low + (high - low) * np.arange(bins + 1) / bins


def equal_counts(sweep: ThresholdSweep, bins: int) -> Floats:
    """Edges that are probabilities themselves, so that ties stay in one bin."""
    marks = np.union1d(sweep.quantile_grid(len(sweep) // 5000 + 1), sweep.last_below(2.0))
    counts = sweep.counts(np.nextafter(marks, 2))
    reached = (counts.fn + counts.tn) / counts.total
    indices = np.searchsorted(reached, np.arange(1, bins) / bins - 1e-12).clip(max=len(marks) - 1)
    return np.concatenate((marks[:1], np.unique([*marks[indices], marks[-1]])))


def steady_edges(sweep: ThresholdSweep, most: int) -> Floats:
    """Bins of equal count, with neighbours merged until chance is unlikely to swap their order.

    Only the probabilities decide, and never the outcomes, so merging cannot hide a fault.
    """
    edges = equal_counts(sweep, min(max(len(sweep) // _ROWS_PER_BIN, 2), most))
    while len((bins := Bins.of(sweep, edges)).count) > 2:
        p = bins.predicted
        variances = np.maximum(p * (1 - p), 1e-12) / bins.effective_rows
        distances = np.diff(p) / np.sqrt(variances[1:] + variances[:-1])
        if distances.min() > 1.5:
            break
        edges = np.array([edges[0], *np.delete(bins.right, distances.argmin())])
    return edges


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins that have rows. Each is closed on the right, and the outer ones are open."""

    left: Floats
    right: Floats
    limits: Floats  # (2, bins): a row is in a bin if it is above the first and at most the second
    count: Floats
    predicted: Floats
    observed: Floats
    variance: Floats
    positive_variance: Floats

    @classmethod
    def of(cls, sweep: ThresholdSweep, edges: Floats) -> "Bins":
        """
        >>> sweep = ThresholdSweep.of(np.full(4, 0.2), np.array([True, False, False, False]))
        >>> bins = Bins.of(sweep, equal_widths(10))
        >>> bins.right.tolist(), bins.predicted.round(9).tolist(), bins.observed.tolist()
        ([0.2], [0.2], [0.25])
        """
        limits = np.array([-1, *edges[1:-1], 1])
        positives, negatives = (_sums(side, limits) for side in (sweep.positives, sweep.negatives))
        filled = np.flatnonzero(positives[0] + negatives[0] > 0)
        count, total, variance = (positives + negatives)[:, filled]
        hits, _, hit_variance = positives[:, filled]
        if sweep.has_groups:
            effect = bin_effect(sweep, limits)
            variance, hit_variance = effect * variance, effect * hit_variance
        sides = edges[filled], edges[filled + 1], np.array([limits[filled], limits[filled + 1]])
        return cls(
            *sides, count, np.minimum(total / count, 1), hits / count, variance, hit_variance
        )

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return wilson_interval(
            self.observed * self.count, self.count, self.positive_variance, self.variance
        )

    @property
    def effective_rows(self) -> Ints:
        """The number of plain rows that would vary as much as each bin does."""
        return np.maximum(np.square(self.count) / self.variance, 1).round().astype(np.int64)

    def chance_error(self) -> float:
        """The expected Σ rows × |observed − predicted| if each bin came true at its own rate.

        De Moivre's mean deviation of a binomial count is 2k C(n, k) p^k (1 − p)^(n − k + 1), where
        k is the first whole number above np.
        """
        n, p = self.effective_rows, self.predicted
        k = np.minimum(np.floor(n * p) + 1, n)
        ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        deviations = 2 * k * np.exp(ways + xlogy(k, p) + xlog1py(n - k + 1, -p))
        return float(self.count @ (deviations / n))

    def expected_error(self) -> tuple[float, float, float]:
        """Σ rows × |observed − predicted|, and how far below and above that the truth may be.

        Noise can only add to a sum of sizes, so the interval reaches further down. Upwards it
        allows at least for two more rows that are wrong.
        """
        spread = np.square(1 - self.predicted) * self.positive_variance
        spread += np.square(self.predicted) * (self.variance - self.positive_variance)
        error = Z * math.sqrt(abs(spread.sum()))
        noise = math.sqrt(2 / math.pi) * np.sqrt(np.abs(spread)).sum()
        return (
            float(self.count @ np.abs(self.observed - self.predicted).round(14)),
            noise + error,
            max(error, 2 * self.variance.sum() / self.count.sum()),
        )


def _sums(side: SortedScores, limits: Floats) -> Floats:
    """Each bin's weight, weighted sum of probabilities, and variance."""
    ends = np.searchsorted(side.values, limits, "right")
    totals = side.sums_between(ends, lambda values: values)
    return np.array([side.between(ends), totals, side.variance_between(ends)])


def sums_by_group(side: SortedScores, limits: Floats, terms: Floats | None = None) -> Floats:
    """The weight, or the weighted sum of `terms`, as (bins, groups)."""
    runs = starmap(slice, pairwise(side.values.searchsorted(limits, "right").tolist()))
    return np.array([side[run].by_group(rows_of(terms, run)) for run in runs])


def bin_effect(sweep: ThresholdSweep, limits: Floats) -> float:
    """How many grouped rows of a bin are worth one independent row, for all the bins together."""
    sides = sweep.positives, sweep.negatives
    hits, misses = (sums_by_group(side, limits) for side in sides)
    variance = sum(
        side.variance_between(side.values.searchsorted(limits, "right")) for side in sides
    )
    cells = hits + misses
    count, squares = cells.sum(axis=1), np.square(cells).sum(axis=1)
    observed = ratio(hits.sum(axis=1), count)
    of_groups = np.square(hits - observed[:, np.newaxis] * cells).sum(axis=1)
    of_groups = ratio(of_groups, (1 - ratio(squares, count * count)).round(12))  # Bessel's
    of_rows = observed * (1 - observed) * variance
    if (telling := np.isfinite(of_groups) & (of_rows > 0)).any():
        return max(float(of_groups[telling].sum() / of_rows[telling].sum()), 1.0)
    return max(float(squares.sum() / np.sum(variance)), 1.0)
