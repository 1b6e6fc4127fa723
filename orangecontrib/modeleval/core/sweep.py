"""The counts at any threshold, after one sort. A row is positive when p >= threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .basics import Floats, Ints, Mask, Numbers, run_starts
from .counts import Counts
from .sample import BLOCK, Sample

#: The threshold that flags nothing even when a probability is exactly 1.
ABOVE_ALL = 1.01


@dataclass(frozen=True, eq=False)
class Ranked:
    """The probabilities of some rows in ascending order, with what else is known of each row."""

    values: Floats
    weights: Floats | None = None
    variances: Floats | None = None

    @classmethod
    def of(cls, values: Floats, rows: Mask, *columns: Floats | None) -> "Ranked":
        if all(column is None for column in columns):
            values = _compressed(values, rows)
            values.sort()  # a third of the time of argsort
            return cls(values)
        places = rows.nonzero()[0]
        values = values.take(places)
        order = values.argsort()
        places = places.take(order)
        return cls(values.take(order), *(c if c is None else c.take(places) for c in columns))

    def __len__(self) -> int:
        return len(self.values)

    def split(self, thresholds: Numbers, variances: bool = False) -> tuple[Numbers, Numbers]:
        """The weight (or the variance) at or above each threshold, and that below it."""
        return self.split_at(self.values.searchsorted(thresholds), variances)

    def split_at(self, below: Numbers, variances: bool = False) -> tuple[Numbers, Numbers]:
        """Likewise, from the number of rows below each threshold."""
        running = self._running_variance if variances else self._running_weight
        if running is None:
            return float(len(self)) - below, 1.0 * below  # products of integers overflow
        return running[0][below], running[1][below]

    def between(self, ends: Ints) -> Floats:
        """The weight of each run of rows, from one of `ends` up to the next."""
        return _run_sums(self.weights, ends)

    def variance_between(self, ends: Ints) -> Floats:
        return _run_sums(self.variances, ends)

    def distinct(self, low: float, high: float) -> Floats:
        """The distinct values from `low` to `high`, both included."""
        values = self.values[
            np.searchsorted(self.values, low) : np.searchsorted(self.values, high, "right")
        ]
        return values[run_starts(values)]

    def last_below(self, thresholds: Numbers) -> Numbers:
        below = np.searchsorted(self.values, thresholds)
        return np.where(below > 0, self.values[below - 1] if len(self.values) else 0, -np.inf)

    @cached_property
    def _running_weight(self) -> Floats | None:
        return _running(self.weights)

    @cached_property
    def _running_variance(self) -> Floats | None:
        return _running(self.variances)


def _compressed(values: Floats, rows: Mask) -> Floats:
    """Block by block, since numpy would first list the place of every row."""
    found, done = np.empty(np.count_nonzero(rows)), 0
    for start in range(0, len(values), BLOCK):
        some = values[start : start + BLOCK].compress(rows[start : start + BLOCK])
        found[done : done + len(some)] = some
        done += len(some)
    return found


def _run_sums(values: Floats | None, ends: Ints) -> Floats:
    """The last of `ends` must be the number of rows."""
    sums = np.subtract(ends[1:], ends[:-1], dtype=float)
    if values is not None:
        filled = np.flatnonzero(sums)
        sums[filled] = np.add.reduceat(values, ends[filled])
    return sums


def _running(values: Floats | None) -> Floats | None:
    """The sums from each place on, and before it. Each runs from its own end, to stay precise."""
    if values is None:
        return None
    sums = np.zeros((2, len(values) + 1))
    np.cumsum(values[::-1], out=sums[0, :-1][::-1])
    np.cumsum(values, out=sums[1, 1:])
    return sums


@dataclass(frozen=True, eq=False)
class Sweep:
    """One model's probabilities of the positive class, sorted apart for the two kinds of row.

    >>> sweep = Sweep.of(np.array([0.9, 0.4, 0.4, 0.1]), np.array([True, True, False, False]))
    >>> [int(cell) for cell in sweep.counts(0.4).cells]
    [2, 0, 1, 1]
    """

    positives: Ranked
    negatives: Ranked

    @classmethod
    def of(
        cls,
        probabilities: Floats,
        is_positive: Mask,
        weights: Floats | None = None,
        variances: Floats | None = None,
    ) -> "Sweep":
        values = np.ascontiguousarray(probabilities)
        return cls(
            Ranked.of(values, is_positive, weights, variances),
            Ranked.of(values, ~is_positive, weights, variances),
        )

    def counts(self, thresholds: Numbers) -> Counts:
        return Counts(*self.positives.split(thresholds), *self.negatives.split(thresholds))

    def counts_with_variance(self, threshold: float) -> Counts:
        variance = None
        if self.positives.variances is not None:
            (tp, fn), (fp, tn) = (side.split(threshold, True) for side in self._sides)
            variance = Counts(tp, fn, fp, tn)
        return Counts(*self.counts(threshold).cells, variance)

    def cuts(self, low: float, high: float) -> Floats:
        """The distinct probabilities in a range: the only places where the counts change."""
        return np.union1d(*(side.distinct(low, high) for side in self._sides))

    def landmarks(self, step: int) -> Floats:
        """Probabilities, from the least on, with fewer than `step` rows of a class between them."""
        return np.union1d(*(side.values[::step] for side in self._sides))

    def slots(self) -> tuple[Ints, Ints]:
        """Where the runs of equal positives end; and those of negatives below, tied with, and above
        each of them, so that the odd runs are the ties.
        """
        positives, negatives = self.positives.values, self.negatives.values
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
            chosen = [side.distinct(0, 1) for side in self._sides]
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
    def _sides(self) -> tuple[Ranked, Ranked]:
        return self.positives, self.negatives


def sweep_of(probabilities: Floats, actual: Ints, sample: Sample, positive: int) -> Sweep:
    """Of one class against the rest."""
    is_positive = actual == positive
    return Sweep.of(probabilities[:, positive], is_positive, sample.weights, sample.variances)
