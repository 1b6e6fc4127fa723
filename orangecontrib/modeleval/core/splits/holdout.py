"""Dealing rows into training, validation and test parts, and the training part into folds."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    Mask,
    Numbers,
    largest_by,
    rarities,
    rows_of,
    sums_by,
)
from orangecontrib.modeleval.core.util.blocks import blocks

from .every_class import with_every_class
from .stratified_order import shuffled

PARTITIONS = "Training", "Validation", "Test"
LEFT_OUT = len(PARTITIONS)  # in place of a row's partition
_MIN_KEPT = 0.1  # of a partition's rows, when groups and time both hold


@dataclass(frozen=True, eq=False)
class RowStructure:
    """What is known of some rows. `strata` and `groups` are codes from 0, and `times` any order.

    The strata under `classes` are the classes, and any other is the rows that have none.
    """

    size: int
    strata: Ints | None = None
    groups: Ints | None = None
    times: Floats | None = None
    classes: int = 0

    def only(self, rows: Mask) -> "RowStructure":
        columns = self.strata, self.groups, self.times
        kept = (rows_of(column, rows) for column in columns)
        return RowStructure(int(np.count_nonzero(rows)), *kept)

    def ordered(self, rng: np.random.Generator) -> "RowOrder":
        """Any stretch of the line has the strata in proportion, unless it is in order of time."""
        together = self.times if self.groups is None else self.groups
        units = None if together is None else np.unique(together, return_inverse=True)[1]
        keys: np.ndarray = self._rarities() if self.times is None else self.times
        if units is not None:
            keys = largest_by(units, keys, keys.min())
        if self.times is not None:
            return RowOrder(np.argsort(keys, kind="stable"), units)
        return RowOrder(shuffled(keys, None if units is None else np.bincount(units), rng), units)

    def _rarities(self) -> Ints:
        """A group goes by its rarest class, which is the one that could end up in one part."""
        if self.strata is None:
            return np.zeros(self.size, dtype=np.int8)
        return rarities(self.strata)


@dataclass(frozen=True, eq=False)
class RowOrder:
    """Units in `order`. A group is one unit, and so are equal times; with no `units`, a row is."""

    order: Ints
    units: Ints | None = None

    @property
    def rows(self) -> Ints:
        """The rows, in the order of their units."""
        if self.units is None:
            return self.order
        return np.argsort(np.argsort(self.order)[self.units], kind="stable")

    def cut(self, shares: Sequence[float]) -> Ints | None:
        """Each row's stretch of the line. None if some share above 0 would get no unit."""
        size, used = len(self.order), np.flatnonzero(shares)
        if size < len(used):
            return None
        ends: Numbers = range(1, size + 1)
        if self.units is not None:
            ends = np.cumsum(np.bincount(self.units)[self.order])
        starts, aims = [0], np.cumsum(shares)[used] / sum(shares) * ends[-1]
        for done, aim in enumerate(aims[:-1], start=1):
            first = max(bisect_left(ends, math.ceil(aim)) - 1, 0)
            nearest = first + int(np.abs(np.subtract(ends[first : first + 2], aim)).argmin()) + 1
            starts.append(min(max(nearest, starts[-1] + 1), size - (len(used) - done)))
        stretches = np.full(size, used[0], dtype=np.min_scalar_type(-len(shares)))
        for number, start, end in zip(used[1:], starts[1:], [*starts[2:], size], strict=False):
            stretches[self.order[start:end]] = number
        return stretches if self.units is None else stretches[self.units]

    def cut_evenly(self, most: int) -> Ints:
        stretches = self.cut([1] * min(max(most, 1), len(self.order)))
        assert stretches is not None
        return stretches


def split_rows(
    rows: RowStructure, validation: float, test: float, folds: int, seed: int
) -> tuple[Ints, Ints]:
    """Each row's place in `PARTITIONS` or `LEFT_OUT`, and its fold, which is -1 outside the
    training part.

    There are fewer folds than asked for if the training part cannot fill them.

    >>> parts, folds = split_rows(RowStructure(10), 20, 20, 3, seed=0)
    >>> np.bincount(parts).tolist(), np.bincount(folds[parts == 0]).tolist()
    ([6, 2, 2], [2, 2, 2])
    """
    if not (validation >= 0 and test >= 0 and validation + test < 100):
        raise InputError("The training set needs a share above 0.")
    rng = np.random.default_rng(seed)
    shares, order = [100 - validation - test, validation, test], rows.ordered(rng)
    parts = _cut(
        order,
        shares,
        "groups" if rows.groups is not None else "rows" if rows.times is None else "times",
    )
    if rows.times is not None and rows.groups is not None and _overlap(rows.times, parts):
        in_time = replace(rows, groups=None).ordered(rng)
        parts = _without_earlier_rows(_cut(in_time, shares, "times"), rows.groups)
    elif rows.strata is not None:
        parts = with_every_class(parts, rows.strata, rows.classes, order.units)
    training = parts == 0
    dealt = rows.only(training).ordered(rng).cut_evenly(folds)
    in_folds = np.full(rows.size, -1, dtype=dealt.dtype)
    in_folds[training.nonzero()] = dealt
    return parts, in_folds


def _cut(order: RowOrder, shares: Sequence[float], units: str) -> Ints:
    if (parts := order.cut(shares)) is None:
        raise InputError(f"There are too few {units} to give each set one.")
    return parts


def _overlap(times: Floats, parts: Ints) -> bool:
    """Whether some row is later than a row of a later partition."""
    own = (times[parts == part] for part in np.unique(parts))
    return any(earlier.max() > later.min() for earlier, later in pairwise(own))


def _without_earlier_rows(parts: Ints, groups: Ints) -> Ints:
    """Each group keeps only its rows in the last partition that it reaches."""
    kept = np.where(parts == largest_by(groups, parts, 0)[groups], parts, np.int8(LEFT_OUT))
    before, after = (sums_by(own, size=LEFT_OUT + 1)[:LEFT_OUT] for own in (parts, kept))
    if (is_short := after < _MIN_KEPT * before).any():
        raise InputError(
            "Most groups go on into a later set, so too few "
            f"{PARTITIONS[is_short.argmax()].lower()} rows remain. To forecast for known "
            "groups, turn off Keep together. To test on new groups, turn off In order of."
        )
    return kept


def count_copies(row_hashes: np.ndarray, parts: Ints) -> int:
    """The rows whose fingerprint is also in an earlier part. It overwrites `row_hashes`."""
    # With the part in the last two bits, one sort puts a row's copies in order of their parts.
    row_hashes <<= np.uint64(2)
    np.bitwise_or(row_hashes, parts.view(np.uint8), out=row_hashes)
    row_hashes.sort()
    copies = 0
    for block in blocks(len(parts) - 1):
        later = row_hashes[1:][block]
        gaps = later ^ row_hashes[block]
        firsts = later[(gaps > 0) & (gaps < 4)]
        ends = row_hashes.searchsorted(firsts, "right")
        copies += int((ends - row_hashes.searchsorted(firsts)).sum())
    return copies
