"""Dealing rows into training, validation and test parts, and the training part into folds."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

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
)
from orangecontrib.modeleval.core.util.blocks import blocks

from .stratified_order import shuffled

PARTITIONS = "Training", "Validation", "Test"


@dataclass(frozen=True, eq=False)
class RowStructure:
    """What is known of some rows. `strata` and `groups` are codes from 0, and `times` any order."""

    size: int
    strata: Ints | None = None
    groups: Ints | None = None
    times: Floats | None = None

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
    """Each row's place in `PARTITIONS`, and its fold, which is -1 outside the training part.

    There are fewer folds than asked for if the training part cannot fill them.

    >>> parts, folds = split_rows(RowStructure(10), 20, 20, 3, seed=0)
    >>> np.bincount(parts).tolist(), np.bincount(folds[parts == 0]).tolist()
    ([6, 2, 2], [2, 2, 2])
    """
    if not (validation >= 0 and test > 0 and validation + test < 100):
        raise InputError("The training and the test set each need a share above 0.")
    rng = np.random.default_rng(seed)
    parts = rows.ordered(rng).cut([100 - validation - test, validation, test])
    if parts is None:
        what = "groups" if rows.groups is not None else "rows" if rows.times is None else "times"
        raise InputError(f"There are too few {what} to give each set one.")
    training = parts == 0
    dealt = rows.only(training).ordered(rng).cut_evenly(folds)
    in_folds = np.full(rows.size, -1, dtype=dealt.dtype)
    in_folds[training.nonzero()] = dealt
    return parts, in_folds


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
