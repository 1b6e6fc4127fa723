"""Rows in the order of their probabilities, and sums over stretches of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.data import MAX_BUCKETS
from orangecontrib.modeleval.core.util import (
    BLOCK,
    Floats,
    Ints,
    Mask,
    Numbers,
    dot,
    rows_of,
    run_starts,
    sums_by,
)
from orangecontrib.modeleval.core.util.blocks import blocks


@dataclass(frozen=True, eq=False)
class SortedScores:
    """The probabilities of some rows in ascending order, with what else is known of each row.

    Without `given_variances`, a row's variance is the square of its weight.
    `groups` are the `SamplingDesign.group_buckets`.
    """

    values: Floats
    weights: Floats | None = None
    given_variances: Floats | None = None
    groups: Ints | None = None

    @classmethod
    def of(cls, values: Floats, rows: Mask, *columns: np.ndarray | None) -> "SortedScores":
        is_plain = all(column is None for column in columns)
        if is_plain and not values.strides[0]:  # the baseline's, which are all one value
            return cls(values[: np.count_nonzero(rows)] + 0.0)
        places = np.flatnonzero(rows)  # several times quicker to index by than the mask
        values = values[places]
        values += 0.0  # turns -0.0 into 0.0, so that equal values have equal bits
        if is_plain:
            values.sort()  # quicker than finding the order
            return cls(values)
        values, order = sorted_with_order(values)
        return cls(values, *(c if c is None else c[places][order] for c in columns))

    def __getitem__(self, rows: slice) -> "SortedScores":
        columns = self.weights, self.given_variances, self.groups
        return SortedScores(self.values[rows], *(rows_of(c, rows) for c in columns))

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.given_variances is None

    @property
    def variances(self) -> Floats | None:
        if self.given_variances is None and self.weights is not None:
            return np.square(self.weights)
        return self.given_variances

    def __len__(self) -> int:
        return len(self.values)

    def split(self, thresholds: Numbers) -> tuple[Numbers, Numbers]:
        """The weight at or above each threshold, and that below it."""
        return self.split_at(self.values.searchsorted(thresholds))

    def split_at(self, below: Numbers) -> tuple[Numbers, Numbers]:
        """The weight from each threshold up and that below it, given the rows below."""
        if self.weights is None:
            return float(len(self)) - below, 1.0 * below  # products of integers overflow
        from_here, before = self._running_weight
        return from_here[below], before[below]

    def split_variance(self, threshold: float) -> tuple[float, float]:
        """The variance of the rows at or above a threshold, and of those below it."""
        below = int(self.values.searchsorted(threshold))
        block, sums = below // BLOCK, self._block_variances
        above, under = self[below : (block + 1) * BLOCK], self[block * BLOCK : below]
        return sum(sums[block + 1 :], above._variance), sum(sums[:block], under._variance)

    def sum_of_squares(self, influences: Floats) -> float:
        """The variance that these rows give a score, if they are independent."""
        variances = self.variances
        return dot(influences, influences if variances is None else influences * variances)

    def by_group(self, terms: Floats | None = None) -> Floats:
        """Each group's weighted sum of `terms`, which has a value for each row; or its weight."""
        assert self.groups is not None
        if self.weights is not None:
            terms = self.weights if terms is None else terms * self.weights
        return sums_by(self.groups, terms, MAX_BUCKETS)

    def between(self, ends: Ints) -> Floats:
        """The weight of each run of rows, from one of `ends` up to the next."""
        return _run_sums(self.weights, ends)

    def variance_between(self, ends: Ints) -> Floats:
        return _run_sums(self.variances, ends)

    def sums_between(self, ends: Ints, term: Callable[[Floats], Floats]) -> Floats:
        """The weighted sum of a function of the scores, for each run of rows between `ends`."""
        sums = np.zeros(len(ends) - 1)
        for runs, rows, own_ends in self.blocks(ends):
            terms = term(rows.values)
            sums[runs] += _run_sums(
                terms if rows.weights is None else terms * rows.weights, own_ends
            )
        return sums

    def blocks(self, ends: Ints) -> Iterator[tuple[slice, "SortedScores", Ints]]:
        """For each block: which of some runs it reaches into, its rows, and their ends in it."""
        for block in blocks(len(self)):
            first = int(ends.searchsorted(block.start, "right")) - 1
            last = int(ends.searchsorted(block.stop))
            own_ends = ends[first : last + 1].clip(block.start, block.stop) - block.start
            yield slice(first, last), self[block], own_ends

    def within(self, low: float, high: float) -> Floats:
        """The values from `low` to `high`, both included."""
        return self.values[self.values.searchsorted(low) : self.values.searchsorted(high, "right")]

    def distinct(self, low: float, high: float) -> Floats:
        values = self.within(low, high)
        return values[run_starts(values)]

    def last_below(self, thresholds: Numbers) -> Numbers:
        below = np.searchsorted(self.values, thresholds)
        return np.where(below > 0, self.values[below - 1] if len(self.values) else 0, -np.inf)

    @property
    def _variance(self) -> float:
        variances = self.variances
        return len(self) if variances is None else float(variances.sum())

    @cached_property
    def _block_variances(self) -> list[float]:
        return [self[block]._variance for block in blocks(len(self))]

    @cached_property
    def _running_weight(self) -> Floats:
        """From each place on, and before it. Each sum runs from its own end, to stay precise."""
        assert self.weights is not None
        sums = np.zeros((2, len(self) + 1))
        np.cumsum(self.weights[::-1], out=sums[0, :-1][::-1])
        np.cumsum(self.weights, out=sums[1, 1:])
        return sums


def sorted_with_order(values: Floats) -> tuple[Floats, Ints]:
    """The finite `values` in ascending order, and where each came from.

    With the places in the last bits of the values, a plain sort nearly finds the order, several
    times quicker than `argsort`. A second sort mends the few rows that it leaves out of order.

    >>> sorted_with_order(np.array([0.3, np.nextafter(0.1, 1), 0.1]))[1].tolist()
    [2, 1, 0]
    """
    last_bits = (1 << len(values).bit_length()) - 1
    order = values.view(np.int64) & ~last_bits
    order |= np.arange(len(values), dtype=np.int32)
    order.sort()
    order &= last_bits
    values = values.take(order)
    if (values[1:] < values[:-1]).any():
        mended = values.argsort(kind="stable")
        moved = np.flatnonzero(mended != np.arange(len(values), dtype=np.int32))
        values[moved], order[moved] = values[mended[moved]], order[mended[moved]]
    return values, order


def _run_sums(values: Floats | None, ends: Ints) -> Floats:
    """The last of `ends` must be the number of rows."""
    sums = np.subtract(ends[1:], ends[:-1], dtype=float)
    if values is not None:
        filled = np.flatnonzero(sums)
        sums[filled] = np.add.reduceat(values, ends[filled])
    return sums
