"""The counts at any threshold, after one sort. A row is positive when p >= threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .basics import Floats, Ints, Mask, Numbers
from .counts import Counts

#: The threshold that flags nothing even when a probability is exactly 1.
ABOVE_ALL = 1.01


@dataclass(frozen=True, eq=False)
class Ranked:
    """The probabilities of some rows in ascending order, with what else is known of each row."""

    values: Floats
    weights: Floats | None = None
    variances: Floats | None = None
    parts: Ints | None = None

    @classmethod
    def of(cls, values: Floats, rows: Mask, *columns: Numbers) -> "Ranked":
        values = values.compress(rows)
        if all(column is None for column in columns):
            values.sort()  # a third of the time of argsort
            return cls(values)
        order = np.argsort(values)
        ordered: list[Numbers] = [c if c is None else c.compress(rows)[order] for c in columns]
        return cls(values[order], *ordered)

    def subset(self, rows: Mask, with_variances: bool) -> "Ranked":
        columns = self.weights, self.variances if with_variances else None
        if self.weights is None and not with_variances:
            return Ranked(self.values[rows])
        places = np.flatnonzero(rows)  # found once for all columns
        weights, variances = (c if c is None else c.take(places) for c in columns)
        return Ranked(self.values.take(places), weights, variances)

    def split(self, thresholds: Numbers, variances: bool = False) -> tuple[Numbers, Numbers]:
        """The weight (or the variance) at or above each threshold, and that below it."""
        below = np.searchsorted(self.values, thresholds)
        running = self._running_variance if variances else self._running_weight
        if running is None:
            return float(len(self.values)) - below, 1.0 * below  # products of integers overflow
        return running[-1] - running[below], running[below]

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
        return values[np.diff(values, prepend=-1.0) > 0]

    def last_below(self, thresholds: Numbers) -> Numbers:
        below = np.searchsorted(self.values, thresholds)
        return np.where(below > 0, self.values[below - 1] if len(self.values) else 0, -np.inf)

    @cached_property
    def _running_weight(self) -> Floats | None:
        return _running(self.weights)

    @cached_property
    def _running_variance(self) -> Floats | None:
        return _running(self.variances)


def _run_sums(values: Floats | None, ends: Ints) -> Floats:
    """The last of `ends` must be the number of rows."""
    sums = np.diff(ends).astype(float)
    if values is not None:
        filled = np.flatnonzero(sums)
        sums[filled] = np.add.reduceat(values, ends[filled])
    return sums


def _running(values: Floats | None) -> Floats | None:
    return None if values is None else np.concatenate(([0.0], np.cumsum(values)))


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
        parts: Ints | None = None,
    ) -> "Sweep":
        values = np.ascontiguousarray(probabilities)
        return cls(
            Ranked.of(values, is_positive, weights, variances, parts),
            Ranked.of(values, ~is_positive, weights, variances, parts),
        )

    def counts(self, thresholds: Numbers) -> Counts:
        return Counts(*self.positives.split(thresholds), *self.negatives.split(thresholds))

    def counts_with_variance(self, threshold: float) -> Counts:
        variance = None
        if self.positives.variances is not None:
            (tp, fn), (fp, tn) = (side.split(threshold, True) for side in self._sides)
            variance = Counts(tp, fn, fp, tn)
        return Counts(*self.counts(threshold).cells, variance)

    def hold_out(self, part: int) -> tuple["Sweep", "Sweep"]:
        """The sweep of all other parts, to choose on, and that of this part, to score."""
        held = [(side, np.asarray(side.parts == part)) for side in self._sides]
        return (
            Sweep(*(side.subset(~rows, False) for side, rows in held)),
            Sweep(*(side.subset(rows, True) for side, rows in held)),
        )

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
        starts = np.flatnonzero(np.diff(positives, prepend=-1.0))
        levels, ends = positives[starts], np.empty(2 * len(starts) + 2, dtype=np.intp)
        ends[0], ends[-1] = 0, len(negatives)
        ends[1:-1:2] = ends[2:-1:2] = np.searchsorted(negatives, levels)
        if len(negatives):
            tied = np.flatnonzero(negatives.take(ends[1:-1:2], mode="clip") == levels)
            ends[2 * tied + 2] = np.searchsorted(negatives, levels[tied], "right")
        return np.append(starts, len(positives)), ends

    def thresholds(self, most: int) -> Floats:
        """The distinct probabilities, or about `most` spread over each class; then `ABOVE_ALL`."""
        chosen = [side.distinct(0, 1) for side in self._sides]
        if sum(map(len, chosen)) > most:
            # Going by rows and not by distinct values keeps every large tie.
            chosen = [s.values[:: 2 * len(s.values) // most + 1] for s in self._sides]
            chosen += [side.values[-1:] for side in self._sides]
        return np.unique(np.concatenate((*chosen, [ABOVE_ALL])))

    def last_below(self, thresholds: Numbers) -> Numbers:
        """The greatest probability under each threshold, or -inf."""
        return np.maximum(*(side.last_below(thresholds) for side in self._sides))

    def __len__(self) -> int:
        return sum(len(side.values) for side in self._sides)

    @property
    def _sides(self) -> tuple[Ranked, Ranked]:
        return self.positives, self.negatives
