"""The counts at any threshold, after one sort. A row is positive when p >= threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.data import SamplingDesign
from orangecontrib.modeleval.core.metrics.labels import ABOVE_ALL, Counts
from orangecontrib.modeleval.core.stats.clusters import design_effect
from orangecontrib.modeleval.core.util import Floats, Ints, Mask, Numbers, run_starts

from .sorted_scores import SortedScores


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """One model's probabilities of the positive class, sorted apart for the two kinds of row.

    >>> sweep = ThresholdSweep.of(np.array([0.9, 0.4, 0.4, 0.1]), np.array([1, 1, 0, 0]) == 1)
    >>> [int(cell) for cell in sweep.counts(0.4).cells]
    [2, 0, 1, 1]
    """

    positives: SortedScores
    negatives: SortedScores

    @classmethod
    def of(
        cls,
        probabilities: Floats,
        is_positive: Mask,
        weights: Floats | None = None,
        variances: Floats | None = None,
        groups: Ints | None = None,
    ) -> "ThresholdSweep":
        if probabilities.strides[0] > 16:  # of many classes, which are slow to read twice
            probabilities = np.ascontiguousarray(probabilities)
        return cls(
            SortedScores.of(probabilities, is_positive, weights, variances, groups),
            SortedScores.of(probabilities, ~is_positive, weights, variances, groups),
        )

    def counts(self, thresholds: Numbers) -> Counts:
        return Counts(*self.positives.split(thresholds), *self.negatives.split(thresholds))

    def counts_with_variance(self, threshold: float) -> Counts:
        variance = by_group = None
        if not self.positives.is_plain:
            (tp, fn), (fp, tn) = (side.split_variance(threshold) for side in self._sides)
            variance = Counts(tp, fn, fp, tn)
        if self.has_groups:
            cuts = ((side, int(side.values.searchsorted(threshold))) for side in self._sides)
            cells = [part.by_group() for side, cut in cuts for part in (side[cut:], side[:cut])]
            by_group = Counts(*np.array(cells))
        return Counts(*self.counts(threshold).cells, variance, by_group)

    @property
    def has_groups(self) -> bool:
        return self.positives.groups is not None

    @cached_property
    def group_sizes(self) -> Floats:
        """The weight of each group, and 0 for a number that no group has."""
        return self.positives.by_group() + self.negatives.by_group()

    def design_effect(self, of_positives: Floats, of_negatives: Floats) -> float:
        """How many rows are worth one independent row, for a score with these rows' influences."""
        sides = list(zip(self._sides, (of_positives, of_negatives), strict=True))
        variance = sum(side.sum_of_squares(own) for side, own in sides)
        sums = np.sum([side.by_group(own) for side, own in sides], axis=0)[self.group_sizes > 0]
        return design_effect(sums, variance, len(self) / len(sums))

    def candidates(self, low: float, high: float) -> Floats:
        """The distinct probabilities in a range: the only places where the counts change."""
        return np.union1d(*(side.distinct(low, high) for side in self._sides))

    def quantile_grid(self, step: int, low: float = -np.inf, high: float = np.inf) -> Floats:
        """Probabilities, from the least on, with fewer than `step` rows of a class between them."""
        return np.union1d(*(side.within(low, high)[::step] for side in self._sides))

    def tie_runs(self) -> tuple[Ints, Ints]:
        """Where the runs of equal positives end; and those of negatives below, tied with, and above
        each of them, so that the odd runs are the ties.
        """
        # Floats from 0 up are in the order of their bits, and integers are searched twice as fast.
        positives, negatives = (side.values.view(np.int64) for side in self._sides)
        starts = run_starts(positives).nonzero()[0]
        levels, ends = positives[starts], np.empty(2 * len(starts) + 2, dtype=np.intp)
        ends[0], ends[-1] = 0, len(negatives)
        ends[1:-1:2] = ends[2:-1:2] = np.searchsorted(negatives, levels)
        if len(negatives):
            tied = np.flatnonzero(negatives.take(ends[1:-1:2], mode="clip") == levels)
            ends[2 * tied + 2] = np.searchsorted(negatives, levels[tied], "right")
        return np.append(starts, len(positives)), ends

    def thresholds(self, most: int) -> Floats:
        """The distinct probabilities, or about `most` spread over each class; then `ABOVE_ALL`."""
        if sum(np.count_nonzero(run_starts(side.values)) for side in self._sides) <= most:
            chosen = [side.distinct(0, ABOVE_ALL) for side in self._sides]
        else:
            # Going by rows and not by distinct values keeps every large tie.
            chosen = [s.values[:: 2 * len(s.values) // most + 1] for s in self._sides]
            chosen += [side.values[-1:] for side in self._sides]
        return np.unique(np.concatenate((*chosen, [ABOVE_ALL])))

    def last_below(self, thresholds: Numbers) -> Numbers:
        """The greatest probability under each threshold, or -inf."""
        return np.maximum(*(side.last_below(thresholds) for side in self._sides))

    def __len__(self) -> int:
        return sum(map(len, self._sides))

    @property
    def _sides(self) -> tuple[SortedScores, SortedScores]:
        return self.positives, self.negatives


def sweep_of(
    probabilities: Floats, actual: Ints, sample: SamplingDesign, positive: int
) -> ThresholdSweep:
    """The sweep of one class against the rest."""
    is_positive = actual == positive
    return ThresholdSweep.of(probabilities[:, positive], is_positive, *sample.weighting)
