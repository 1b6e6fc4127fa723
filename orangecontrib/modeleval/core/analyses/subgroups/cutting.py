"""Cutting the rows into subgroups by the values of one or two columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from orangecontrib.modeleval.core.data import rows_by_number
from orangecontrib.modeleval.core.util import Floats, InputError, Ints, class_codes, sums_by, text

MAX_SUBGROUPS = 1000
MISSING = "(missing)"
_FEW_VALUES = 6  # a numeric column with no more is not cut into ranges
_QUARTILES = 0.25, 0.5, 0.75
_SAMPLED = 100_000  # rows, from which the edges of the ranges are found
_DAY = 86400


@dataclass(frozen=True, eq=False)
class DataColumn:
    """A column's value for each prediction, NaN where it is missing. A category has `labels`."""

    name: str
    values: Floats
    labels: Sequence[str] | None = None
    is_time: bool = False

    def edges(self, shares: Sequence[float]) -> Floats:
        """Round numbers near these quantiles, each with some rows under it."""
        some = self.values[:: len(self.values) // _SAMPLED + 1]
        if not len(some := some[np.isfinite(some)]):
            return some
        edges = np.unique(np.quantile(some, shares, method="higher"))
        if (edges == some.min()).all():  # most rows have the least value
            edges = np.unique(some)[1:2]
        if (finest := np.diff([some.min(), *edges, some.max()])).any():
            finest = finest[finest > 0].min()
            if not self.is_time:
                edges = edges.round(-math.floor(math.log10(finest / 2)))
            elif finest > 2 * _DAY:
                edges = edges // _DAY * _DAY
        return np.unique(edges[(edges > some.min()) & (edges <= some.max())])

    def written(self, edges: Floats) -> list[str]:
        if self.is_time and len(edges):
            return text.moments([*edges, np.nanmin(self.values), np.nanmax(self.values)])[:-2]
        return [text.exact(edge + 0.0) for edge in edges]

    def written_values(self, values: Sequence[float]) -> list[str]:
        return (
            text.moments(values)
            if self.is_time
            else [text.quantity(float(f"{x:.4g}")) for x in values]
        )

    def bins(self, edges: Floats) -> Ints:
        """Each row's range, or after the last of them if its value is missing."""
        return np.where(
            np.isnan(self.values), len(edges) + 1, edges.searchsorted(self.values, "right")
        )

    def cut(self) -> tuple[Ints, list[str]]:
        """Each row's place among some labels, of which the last is for missing values."""
        if self.labels is not None:
            return class_codes(self.values, len(self.labels)), [*self.labels, MISSING]
        known = self.values[~np.isnan(self.values)]
        if len(np.unique(known[:1000])) <= _FEW_VALUES >= len(levels := np.unique(known)):
            return self.bins(levels[1:]), [*(self.written(levels) or [""]), MISSING]
        edges = self.edges(_QUARTILES)
        if not (names := self.written(edges)):
            return self.bins(edges), ["any value", MISSING]
        below, above = ("before", "or later") if self.is_time else ("under", "or more")
        between = (f"{low} to {below} {high}" for low, high in pairwise(names))
        return self.bins(edges), [f"{below} {names[0]}", *between, f"{names[-1]} {above}", MISSING]


@dataclass(frozen=True, eq=False)
class Subgroups:
    """The subgroups that have rows. `codes` has each prediction's place among the `labels`."""

    by: tuple[str, ...]
    labels: list[str]
    codes: Ints

    @classmethod
    def of(cls, columns: Sequence[DataColumn]) -> "Subgroups":
        """
        >>> Subgroups.of([DataColumn("age", np.array([*range(20, 60), np.nan]))]).labels
        ['under 30', '30 to under 40', '40 to under 50', '50 or more', '(missing)']
        """
        cuts = [column.cut() for column in columns]
        shape = [len(labels) for _, labels in cuts]
        cells = np.ravel_multi_index([codes for codes, _ in cuts], shape)
        used = np.flatnonzero(sums_by(cells)) if math.prod(shape) < 1e6 else np.unique(cells)
        by = tuple(column.name for column in columns)
        if len(used) > MAX_SUBGROUPS:
            raise InputError(
                f"{text.listed(map(text.quoted, by))} would make {len(used):,} subgroups; the "
                f"limit is {MAX_SUBGROUPS:,}. Choose a column with fewer values."
            )
        labels = [
            ", ".join(names[place] for (_, names), place in zip(cuts, places, strict=True))
            for places in zip(*np.unravel_index(used, shape), strict=True)
        ]
        return cls(by, labels, used.searchsorted(cells).astype(np.int16))

    @cached_property
    def rows(self) -> list[slice | Ints]:
        return list(rows_by_number(self.codes).values())

    def describe(self, place: int) -> str:
        """A subgroup inside a sentence."""
        label = text.quoted(self.labels[place])
        return label if len(self.by) > 1 else f"{text.shorten(self.by[0], 20)} {label}"
