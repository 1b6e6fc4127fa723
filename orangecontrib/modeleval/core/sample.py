"""Which data row, fold and weight stand behind each prediction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .basics import SEED, Floats, Ints

BLOCK = 16_384  # rows whose temporary arrays still fit in the processor's cache
GROUPS = 1000
PARTS = 10
MOST_PARTS = 20

#: Gives the per-row values of some sums for a block of rows.
Terms = Callable[[slice], Iterable[Floats]]


@dataclass(frozen=True, eq=False)
class Sample:
    """The predictions' data rows (random sampling repeats them), weights and folds."""

    rows: Ints
    weights: Floats | None = None
    folds: Ints | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def is_used(self) -> np.ndarray:
        """For each data row up to the last one used, whether it has a prediction."""
        used = np.zeros(self.rows.max() + 1, dtype=bool)
        used[self.rows] = True
        return used

    @cached_property
    def distinct_rows(self) -> int:
        return int(np.count_nonzero(self.is_used))

    @property
    def repeats(self) -> bool:
        return self.distinct_rows < len(self)

    @cached_property
    def variances(self) -> Floats | None:
        """Each prediction's share in the variance of a count; None if that is 1 for all.

        A data row is one unit however often it recurs, so it adds the square of its whole weight.
        """
        if self.weights is None and not self.repeats:
            return None
        whole = np.bincount(self.rows, self.weights).astype(float)[self.rows]
        return whole if self.weights is None else whole * self.weights

    def groups(self, most: int = GROUPS) -> Ints:
        """The units that a bootstrap resamples: the data rows, or random groups of many."""
        if self.distinct_rows <= most:
            return np.cumsum(self.is_used)[self.rows] - 1
        rng = np.random.default_rng(SEED)
        return rng.integers(most, size=len(self.is_used), dtype=np.int16)[self.rows]

    def parts(self, labels: Ints) -> Ints:
        """The parts that cross-fitting holds out in turn, with no data row in two of them.

        These are the folds where there are several and they share no rows, and otherwise ten
        seeded parts stratified by `labels`.
        """
        if self.folds is not None and not self.repeats:
            present = np.bincount(self.folds) > 0
            if present.sum() > 1:
                return ((np.cumsum(present) - 1) % MOST_PARTS).astype(np.int8)[self.folds]
        row_labels = np.zeros(len(self.is_used), dtype=labels.dtype)
        row_labels[self.rows] = labels
        shuffled = np.random.default_rng(SEED).permutation(np.flatnonzero(self.is_used))
        dealt = shuffled[np.argsort(row_labels[shuffled], kind="stable")]
        row_parts = np.zeros(len(self.is_used), dtype=np.int8)
        row_parts[dealt] = np.arange(len(dealt)) % PARTS
        return row_parts[self.rows]


def add_up(
    terms: Terms, size: int, weights: Floats | None = None, groups: Ints | None = None
) -> Floats:
    """The total weight, followed by the weighted sum of each term.

    With `groups`, each of these is a row with one sum per group.
    """
    width = 0 if groups is None else int(groups.max()) + 1
    total = np.zeros(())
    for start in range(0, size, BLOCK):
        block = slice(start, min(start + BLOCK, size))
        w = None if weights is None else weights[block]
        sums: list[Floats | float]
        if groups is None:
            sums = [block.stop - start if w is None else w.sum()]
            sums += [(term if w is None else term * w).sum() for term in terms(block)]
        else:
            g = groups[block].astype(np.intp)
            weighted = (term if w is None else term * w for term in terms(block))
            sums = [np.bincount(g, term, width).astype(float) for term in (w, *weighted)]
        total = total + np.array(sums)
    return total
