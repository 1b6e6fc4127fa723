"""Dealing rows into training, validation and test parts, and the training part into folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .basics import Floats, InputError, Ints, largest_by

PARTS = "Training", "Validation", "Test"


@dataclass(frozen=True, eq=False)
class Rows:
    """What is known of some rows. `strata` and `groups` are codes from 0, and `times` any order."""

    size: int
    strata: Ints | None = None
    groups: Ints | None = None
    times: Floats | None = None

    def only(self, rows: Ints) -> "Rows":
        strata, groups, times = self.strata, self.groups, self.times
        return Rows(
            len(rows),
            None if strata is None else strata[rows],
            None if groups is None else groups[rows],
            None if times is None else times[rows],
        )

    def line_up(self, rng: np.random.Generator) -> Ints:
        """Each row's place in a line. A group shares one place, and so do equal times.

        Any stretch of the line has the strata in proportion, unless it is in order of time.
        """
        together = self.times if self.groups is None else self.groups
        units = None if together is None else np.unique(together, return_inverse=True)[1]
        keys: np.ndarray = self._rarities() if self.times is None else self.times
        if units is not None:
            keys = largest_by(units, keys, keys.min())
        if self.times is None:
            order = _shuffled(keys, None if units is None else np.bincount(units), rng)
        else:
            order = np.argsort(keys, kind="stable")
        places = np.empty(len(order), dtype=np.int32)
        places[order] = np.arange(len(order), dtype=np.int32)
        return places if units is None else places[units]

    def _rarities(self) -> Ints:
        """A group goes by its rarest class, which is the one that could end up in one part."""
        if self.strata is None:
            return np.zeros(self.size, dtype=np.int8)
        rarity = np.argsort(np.argsort(-np.bincount(self.strata), kind="stable"))
        # A small type keeps the shuffled look-ups in the processor's cache.
        return rarity.astype(np.min_scalar_type(-len(rarity)))[self.strata]


def _shuffled(strata: Ints, sizes: Ints | None, rng: np.random.Generator) -> Ints:
    """An order of units that spreads each stratum's rows evenly. With no `sizes`, each has one."""
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    keys, ends = rng.random(len(order)), np.cumsum(np.bincount(strata)).tolist()
    keys *= 1e-9  # they only settle ties between strata
    for run in map(slice, [0, *ends], ends):
        own = np.broadcast_to(1, run.stop - run.start) if sizes is None else sizes[order[run]]
        middles = np.cumsum(own) - own / 2
        keys[run] += np.divide(middles, own.sum(), out=middles)
    return order[np.argsort(keys)]


def cut(places: Ints, shares: Sequence[float]) -> Ints | None:
    """Each row's stretch of the line. None if some share above 0 would get no place."""
    ends, used = np.cumsum(np.bincount(places)), np.flatnonzero(shares)
    if len(ends) < len(used):
        return None
    starts, aims = [0], np.cumsum(shares)[used] / sum(shares) * len(places)
    for done, aim in enumerate(aims[:-1], start=1):
        first = max(int(ends.searchsorted(math.ceil(aim))) - 1, 0)
        nearest = first + int(np.abs(ends[first : first + 2] - aim).argmin()) + 1
        starts.append(min(max(nearest, starts[-1] + 1), len(ends) - (len(used) - done)))
    return used.astype(np.int16).repeat(np.diff([*starts, len(ends)]))[places].astype(np.intp)


def split_rows(
    rows: Rows, validation: float, test: float, folds: int, seed: int
) -> tuple[Ints, Ints]:
    """Each row's place in `PARTS`, and its fold, which is -1 outside the training part.

    There are fewer folds than asked for if the training part cannot fill them.

    >>> parts, folds = split_rows(Rows(10), 20, 20, 3, seed=0)
    >>> np.bincount(parts).tolist(), np.bincount(folds[parts == 0]).tolist()
    ([6, 2, 2], [2, 2, 2])
    """
    if not (validation >= 0 and test > 0 and validation + test < 100):
        raise InputError("The training and the test part each need a share above 0.")
    rng = np.random.default_rng(seed)
    parts = cut(rows.line_up(rng), [100 - validation - test, validation, test])
    if parts is None:
        what = "groups" if rows.groups is not None else "rows" if rows.times is None else "times"
        raise InputError(f"There are too few {what} to give each part one.")
    training, in_folds = np.flatnonzero(parts == 0), np.full(rows.size, -1)
    places = rows.only(training).line_up(rng)
    in_folds[training] = cut(places, [1] * min(max(folds, 1), int(places.max()) + 1))
    return parts, in_folds
