"""Which data row, fold and weight stand behind each prediction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .basics import SEED, Floats, Ints, Numbers, largest_by

BLOCK = 32_768  # rows whose temporary arrays still fit in the processor's cache
_ONE_THREAD = 8192  # of longer products, BLAS wakes threads that cost more than they save
GROUPS = 1000
PARTS = 10
MOST_PARTS = 20

#: Per-row values, or a pair of them whose product is meant, which can be summed in one step.
Addends = Floats | tuple[Floats, Floats]

#: Gives the per-row values of some sums for a block of rows.
Terms = Callable[[slice], Iterable[Addends]]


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

    @cached_property
    def effective_size(self) -> float:
        """The number of plain rows that would vary as much (Kish)."""
        if self.variances is None:
            return len(self)
        total = len(self) if self.weights is None else self.weights.sum()
        return float(total * total / self.variances.sum())

    @cached_property
    def fold_rows(self) -> dict[int, slice | Ints]:
        """The predictions of each fold that has any, by the fold's number."""
        if self.folds is None:
            return {}
        in_order = bool((self.folds[1:] >= self.folds[:-1]).all())
        order = None if in_order else np.argsort(self.folds, kind="stable")
        ends = np.cumsum(np.bincount(self.folds)).tolist()
        spans = enumerate(map(slice, [0, *ends], ends))
        return {n: s if order is None else order[s] for n, s in spans if s.stop > s.start}

    def within(self, chosen: slice | Ints, exact: bool = True) -> "Sample":
        """Some predictions on their own. Unless `exact`, it overlooks which of them share a row."""
        rows, weights = self.rows[chosen], None if self.weights is None else self.weights[chosen]
        if exact and self.repeats:
            return Sample(np.unique(rows, return_inverse=True)[1], weights)
        return Sample(np.arange(len(rows)), weights)

    def largest_by_row(self, values: Floats) -> Floats:
        """For each data row, the largest value among its predictions; -inf if it has none."""
        return largest_by(self.rows, values, -np.inf)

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
    terms: Terms,
    size: int,
    weights: Floats | None = None,
    groups: Ints | None = None,
    total: bool = True,
) -> Floats:
    """The total weight, unless `total` is off, followed by the weighted sum of each term.

    With `groups`, each of these is a row with one sum per group.
    """
    shape = (-1,) if groups is None else (-1, int(groups.max()) + 1)
    found = np.zeros(())
    for start in range(0, size, BLOCK):
        block = slice(start, min(start + BLOCK, size))
        w = None if weights is None else weights[block]
        sums: list[Numbers]
        if groups is None:
            sums = [block.stop - start if w is None else w.sum()] if total else []
            sums += [_summed(term, w) for term in terms(block)]
        else:
            g = groups[block].astype(np.intp)
            sums = [np.bincount(g, w, shape[-1])] if total else []
            sums += [np.bincount(g, _weighted(term, w), shape[-1]) for term in terms(block)]
        found = found + np.reshape(sums, shape if sums else (0, *shape[1:]))
    return found


def _weighted(term: Addends, weights: Floats | None) -> Floats:
    values = term[0] * term[1] if isinstance(term, tuple) else term
    return values if weights is None else values * weights


def _summed(term: Addends, weights: Floats | None) -> float:
    if isinstance(term, tuple) and weights is None:
        parts = (slice(n, n + _ONE_THREAD) for n in range(0, len(term[0]), _ONE_THREAD))
        return float(sum(term[0][part] @ term[1][part] for part in parts))
    return _weighted(term, weights).sum()
