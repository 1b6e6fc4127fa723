"""The turns of a cross-validation: which rows are tested in each, and which are learned from."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    largest_by,
    rarities,
    run_starts,
)

_TIME_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class FoldPlan:
    """`tests` has each turn's test rows, one repeat after the other.

    In rolling validation, `order` has the rows from early to late, and each turn learns from the
    first `training_sizes` of them.
    """

    size: int
    tests: Sequence[Ints]
    repeats: int = 1
    order: Ints | None = None
    training_sizes: Sequence[int] = ()
    time_blocks: Ints | None = None  # of each row; intervals resample these

    def __len__(self) -> int:
        return len(self.tests)

    @property
    def folds(self) -> int:
        return len(self) // self.repeats

    def training(self, turn: int) -> Ints:
        if self.order is not None:
            return np.sort(self.order[: self.training_sizes[turn]])
        return np.delete(np.arange(self.size), self.tests[turn])

    def spans(self) -> tuple[Ints, Ints, Ints]:
        """Among the rows sorted by fold: where tests start and end, and where training ends."""
        sizes = np.array([len(rows) for rows in self.tests]).reshape(self.repeats, -1)
        ends = (self.size - sizes.sum(axis=1, keepdims=True) + sizes.cumsum(axis=1)).ravel()
        return ends - sizes.ravel(), ends, np.array(self.training_sizes or [self.size] * len(self))

    def fold_numbers(self) -> Floats:
        """The fold in which each row is tested, as (repeats, rows); NaN if it is in none."""
        numbers = np.full((self.repeats, self.size), np.nan)
        for turn, rows in enumerate(self.tests):
            numbers[turn // self.folds, rows] = turn % self.folds
        return numbers


def grouped_folds(groups: Ints, strata: Ints | None, folds: int, seed: int) -> list[Ints]:
    """The rows of each fold. A group stays whole, and goes to the fold that most lacks its class.

    >>> sorted(rows.tolist() for rows in grouped_folds(np.array([0, 0, 1, 1]), None, 2, seed=0))
    [[0, 1], [2, 3]]
    """
    codes = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(codes)
    if len(sizes) < folds:
        advice = f"Use {len(sizes)} folds or fewer, or choose" if len(sizes) > 1 else "Choose"
        raise InputError(
            f"{folds} folds need {folds} groups, but the data has {len(sizes)}. {advice} another "
            "column for the groups."
        )
    kinds = np.zeros_like(sizes) if strata is None else largest_by(codes, rarities(strata), 0)
    # Large groups go first, so that the small ones can even out the folds.
    luck = np.random.default_rng(seed).uniform(0.5, 1.5, len(sizes))
    fold_of, totals = np.empty_like(sizes), [0] * folds
    for kind in np.unique(kinds)[::-1]:
        own = np.flatnonzero(kinds == kind)
        own = own[np.argsort(-sizes[own] * luck[own], kind="stable")]
        neediest = sorted((0, total, fold) for fold, total in enumerate(totals))
        for group, size in zip(own.tolist(), sizes[own].tolist(), strict=True):
            of_kind, total, fold = neediest[0]
            heapq.heapreplace(neediest, (of_kind + size, total + size, fold))
            fold_of[group], totals[fold] = fold, total + size
    return [np.flatnonzero(fold_of[codes] == fold) for fold in range(folds)]


def rolling_plan(times: Floats, folds: int, gap: int) -> FoldPlan:
    """Test on each of the latest `folds` blocks, and learn from all before it but `gap` rows.

    Equal times stay together, so the gap can be larger than asked.

    >>> plan = rolling_plan(np.arange(6.0), 2, gap=1)
    >>> [(plan.training(turn).tolist(), plan.tests[turn].tolist()) for turn in range(2)]
    [([0], [2, 3]), ([0, 1, 2], [4, 5])]
    """
    order, size = np.argsort(times, kind="stable"), len(times)
    starts = np.flatnonzero(run_starts(times[order]))
    if len(starts) <= folds:
        advice = f"Use {len(starts) - 1} folds or fewer, or choose" if len(starts) > 2 else "Choose"
        raise InputError(
            f"{folds} folds need {folds + 1} different times, but the data has {len(starts)}. "
            f"{advice} another column to order by."
        )
    cuts = [0]
    for left in range(folds, 0, -1):
        nearest = int(np.abs(starts - (size - left * (size // (folds + 1)))).argmin())
        cuts.append(min(max(nearest, cuts[-1] + 1), len(starts) - left))
    edges = [*starts[cuts[1:]].tolist(), size]
    ends = starts[starts.searchsorted(np.maximum(np.array(edges[:-1]) - gap, 0), "right") - 1]
    if not ends[0]:
        raise InputError(
            "The gap leaves no rows to learn from in the first fold. Use a smaller gap or fewer "
            "folds."
        )
    time_blocks, each = np.zeros(size, dtype=np.int32), math.ceil(_TIME_BLOCKS / folds)
    for fold, (start, end) in enumerate(pairwise(edges)):
        earlier = starts[starts.searchsorted(np.arange(start, end), "right") - 1] - start
        time_blocks[order[start:end]] = fold * each + earlier * each // (end - start)
    tests = [np.sort(order[start:end]) for start, end in pairwise(edges)]
    return FoldPlan(size, tests, 1, order, ends.tolist(), time_blocks)
