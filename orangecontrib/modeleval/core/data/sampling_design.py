"""Which data row, fold, group and weight stand behind each prediction."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.stats.clusters import design_effect
from orangecontrib.modeleval.core.util import (
    SEED,
    Floats,
    Ints,
    Numbers,
    RowSelection,
    dot,
    largest_by,
    rarities,
    rows_of,
    sums_by,
)

MAX_BUCKETS = 1000
CROSSFIT_FOLDS = 10
MAX_CROSSFIT_FOLDS = 20


def rows_by_number(numbers: Ints) -> dict[int, slice | Ints]:
    """The rows that have each number, as a slice if the numbers are in order."""
    order = None if (numbers[1:] >= numbers[:-1]).all() else np.argsort(numbers, kind="stable")
    rising = numbers if order is None else numbers[order]
    ends = rising.searchsorted(np.arange(int(rising[-1]) + 1, dtype=rising.dtype), "right").tolist()
    spans = enumerate(map(slice, [0, *ends], ends))
    return {n: s if order is None else order[s] for n, s in spans if s.stop > s.start}


@dataclass(frozen=True, eq=False)
class SamplingDesign:
    """The predictions' data rows (random sampling repeats them), weights and folds.

    With `are_counts`, each prediction stands for as many rows as its weight, which only the scores
    of two classes' labels allow for. Other counted rows are written out by `repeated`.
    """

    unit_ids: Ints  # the data row of each prediction
    weights: Floats | None = None
    folds: Ints | None = None
    may_repeat: bool = True  # False spares the search for repeats
    are_counts: bool = False
    sources: Ints | None = None  # of rows that are written out, the table's row behind each
    groups: Ints | None = None  # codes from 0; the rows of a group may be alike

    def __len__(self) -> int:
        return len(self.unit_ids)

    @property
    def table_rows(self) -> Ints:
        """Each prediction's row in the tested table."""
        return self.unit_ids if self.sources is None else self.sources

    def repeated(self) -> tuple["SamplingDesign", Ints]:
        """The design with each row as many times as its weight, and the prediction behind each
        copy.

        >>> SamplingDesign(np.array([1, 0]), np.array([2.0, 1.0])).repeated()[0].unit_ids.tolist()
        [1, 2, 0]
        """
        assert self.weights is not None
        counts = self.weights.astype(np.intp)
        copied = np.arange(len(self)).repeat(counts)
        copy_numbers = np.arange(len(copied)) - (np.cumsum(counts) - counts)[copied]
        sizes = largest_by(self.unit_ids, counts, 0)
        sources = self.unit_ids[copied]
        rows = (np.cumsum(sizes) - sizes)[sources] + copy_numbers
        folds = None if self.folds is None else self.folds[copied]
        groups = rows_of(self.groups, copied)
        design = SamplingDesign(rows, None, folds, self.may_repeat, sources=sources, groups=groups)
        return design, copied

    @cached_property
    def is_used(self) -> np.ndarray:
        """For each data row up to the last one used, whether it has a prediction."""
        used = np.zeros(self.unit_ids.max() + 1, dtype=bool)
        used[self.unit_ids] = True
        return used

    @cached_property
    def distinct_rows(self) -> int:
        if self.are_counts and self.weights is not None:
            return int(self.weights.sum())
        return int(np.count_nonzero(self.is_used)) if self.may_repeat else len(self)

    @property
    def repeats(self) -> bool:
        return self.distinct_rows < len(self)

    @cached_property
    def variances(self) -> Floats | None:
        """Each prediction's share in the variance of a count; None if that is 1 for all.

        A data row is one unit however often it recurs, so it adds the square of its whole weight.
        """
        if self.are_counts:
            return self.weights
        if not self.repeats:
            return None if self.weights is None else np.square(self.weights)
        whole = sums_by(self.unit_ids, self.weights)[self.unit_ids]
        return whole if self.weights is None else whole * self.weights

    @property
    def weighting(self) -> tuple[Floats | None, Floats | None, Ints | None]:
        """The weights, the variances unless they are the weights' squares, and `group_buckets`."""
        return self.weights, self.variances if self.repeats else None, self.group_buckets

    @property
    def units(self) -> Ints:
        """The independent unit behind each prediction: its group, or else its data row."""
        return self.unit_ids if self.groups is None else self.groups

    @cached_property
    def _has_unit(self) -> np.ndarray:
        return self.is_used if self.groups is None else sums_by(self.groups) > 0

    @cached_property
    def unit_count(self) -> int:
        return self.distinct_rows if self.groups is None else int(np.count_nonzero(self._has_unit))

    @cached_property
    def group_buckets(self) -> Ints | None:
        """The `buckets`, if there are groups."""
        return None if self.groups is None else self.buckets().astype(np.int16)

    @cached_property
    def splits_groups(self) -> bool:
        """Whether some fold holds only a part of a group."""
        if self.groups is None or self.folds is None:
            return False
        shares = None if not self.repeats else 1 / sums_by(self.unit_ids)[self.unit_ids]
        sizes, size = sums_by(self.groups, shares).round(), len(self._has_unit)
        in_folds = (sums_by(self.groups[rows], size=size) for rows in self.fold_rows.values())
        return any(((own > 0) & (own < sizes)).any() for own in in_folds)

    def design_effect(self, influences: Floats) -> float:
        """How many rows are worth one independent row, for a score with these influences."""
        if self.group_buckets is None:
            return 1.0
        squares = np.square(influences)
        variance = squares.sum() if self.variances is None else dot(squares, self.variances)
        weighted = influences if self.weights is None else influences * self.weights
        return design_effect(
            sums_by(self.group_buckets, weighted)[sums_by(self.group_buckets) > 0],
            variance,
            self.distinct_rows / self.unit_count,
        )

    def as_single_rows(self) -> "SamplingDesign":
        """The design in which each group counts as one row that is repeated."""
        return SamplingDesign(self.units, self.weights)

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
        return {} if self.folds is None else rows_by_number(self.folds)

    def subset(self, rows: RowSelection) -> "SamplingDesign":
        """Some of the predictions, which keep their data rows, weights, folds and groups."""
        names = "unit_ids", "weights", "folds", "sources", "groups"
        return replace(self, **{name: rows_of(getattr(self, name), rows) for name in names})

    def renumbered(self, for_intervals: bool) -> "SamplingDesign":
        """The rows as a test set of their own: with no folds, and with unit ids counted from 0.

        Only intervals need to know of repeats and groups. Those of a single group are for its rows.
        """
        groups = self.groups if for_intervals and self.unit_count > 1 else None
        if for_intervals and self.repeats:
            ids = np.unique(self.unit_ids, return_inverse=True)[1]
            return SamplingDesign(ids, self.weights, groups=groups)
        return SamplingDesign(np.arange(len(self)), self.weights, may_repeat=False, groups=groups)

    def largest_by_row(self, values: Floats) -> Floats:
        """For each data row, the largest value among its predictions; -inf if it has none."""
        return largest_by(self.unit_ids, values, -np.inf)

    def buckets(self, most: int = MAX_BUCKETS) -> Ints:
        """What a bootstrap resamples: the `units`, or random buckets of many."""
        if self.unit_count <= most:
            return np.cumsum(self._has_unit)[self.units] - 1
        rng = np.random.default_rng(SEED)
        return rng.integers(most, size=len(self._has_unit), dtype=np.int16)[self.units]

    def crossfit_folds(self, labels: Ints) -> Ints:
        """The parts that cross-fitting holds out in turn, with no unit in two of them.

        These are the folds where there are several and they share no unit, and otherwise ten
        seeded parts stratified by `labels`.
        """
        if len(self.fold_rows) > 1 and not (self.repeats or self.splits_groups):
            parts = np.empty(len(self), dtype=np.int8)
            for number, rows in enumerate(self.fold_rows.values()):
                parts[rows] = number % MAX_CROSSFIT_FOLDS
            return parts
        unit_labels = np.zeros(len(self._has_unit), dtype=labels.dtype)
        if self.groups is None:
            unit_labels[self.unit_ids] = labels
        else:  # a group goes by its rarest class
            unit_labels = largest_by(self.groups, rarities(labels), 0)
        shuffled = np.random.default_rng(SEED).permutation(np.flatnonzero(self._has_unit))
        dealt = shuffled[np.argsort(unit_labels[shuffled], kind="stable")]
        unit_parts = np.zeros(len(self._has_unit), dtype=np.int8)
        unit_parts[dealt] = np.arange(len(dealt)) % CROSSFIT_FOLDS
        return unit_parts[self.units]


def class_scales(
    positives: Numbers, negatives: Numbers, prevalence: float
) -> tuple[Numbers, Numbers]:
    """The weights that give the positives this share of the same total.

    They are 1 for a prevalence of 0, and where one of the two has no rows.
    """
    if not prevalence or not np.all(positives * negatives):
        return 1.0, 1.0
    total = positives + negatives
    return prevalence * total / positives, (1 - prevalence) * total / negatives
