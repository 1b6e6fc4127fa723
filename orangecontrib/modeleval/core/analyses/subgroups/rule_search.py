"""Searching for rules of one or two conditions under which rows have a high loss.

Each column is cut into bins. One sparse product gives the loss in every pair of bins, and a
condition is a set of bins, so all pairs of conditions are scored without another pass over the
rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from orangecontrib.modeleval.core.util import (
    Floats,
    Ints,
    Mask,
    class_codes,
    largest,
    sums_by,
    text,
)

from .cutting import DataColumn

_QUANTILES = 0.05, *np.arange(1, 10) / 10, 0.95
_MAX_VALUES = 20  # of a category; the most common ones get a condition
_MAX_PAIRED = 30  # columns; of more, those with the best single conditions
_MIN_ROWS, _MAX_SHARE = 15, 0.8
_WORTH_A_SECOND = 8.0  # a second condition must add this much to z²
_MIN_Z = 2.0


@dataclass(frozen=True, eq=False)
class Condition:
    """It holds for the rows whose bin is among those that `takes` marks."""

    words: str
    bins: Ints
    takes: Mask

    @property
    def rows(self) -> Mask:
        return self.takes[self.bins]


type Rule = tuple[Condition, ...]


def conditions_of(column: DataColumn) -> list[Condition]:
    """All that can be asked of a column. They share their bins."""
    name = text.shorten(column.name, 60)
    if column.labels is None:
        edges = column.edges(_QUANTILES)
        bins, places = column.bins(edges), np.arange(len(edges) + 2)
        is_known = places < places[-1]
        takes = {}
        for place, edge in enumerate(column.written(edges)):
            takes[f"{name} < {edge}"] = places <= place
            takes[f"{name} ≥ {edge}"] = (places > place) & is_known
    else:
        codes = class_codes(column.values, len(column.labels))
        common = largest(sums_by(codes, size=len(column.labels) + 1)[:-1], _MAX_VALUES)
        place_of = np.full(len(column.labels) + 1, len(common))
        place_of[common], place_of[-1] = np.arange(len(common)), len(common) + 1
        bins, places = place_of[codes], np.arange(len(common) + 2)
        takes = {
            f"{name} = {text.shorten(column.labels[c])}": places == n for n, c in enumerate(common)
        }
    takes[f"{name} is missing"] = places == places[-1]
    bins = bins.astype(np.int8)
    return [Condition(words, bins, mask) for words, mask in takes.items()]


def rows_under(rule: Rule) -> Mask:
    return np.logical_and.reduce([condition.rows for condition in rule])


def search_rules(
    columns: Sequence[Sequence[Condition]], rows: Ints, losses: Floats, weights: Floats
) -> Iterator[Rule]:
    """Rules for these rows, the best first. Each is sought among the rows that are left."""
    weights = weights[rows] / weights[rows].mean()
    excess = losses[rows] - np.average(losses[rows], weights=weights)
    if len(columns) > _MAX_PAIRED:
        alone = [_merits([own], rows, excess, weights).diagonal().max() for own in columns]
        columns = [columns[index] for index in np.sort(largest(np.array(alone), _MAX_PAIRED))]
    conditions = [condition for own in columns for condition in own]
    while conditions and len(rows) > 2 * _MIN_ROWS:
        merits = _merits(columns, rows, excess, weights)
        merits -= _WORTH_A_SECOND * (1 - np.eye(len(merits)))
        best = np.unravel_index(merits.argmax(), merits.shape)
        if not merits[best] > _MIN_Z**2:
            return
        yield (rule := tuple(conditions[index] for index in sorted(set(best))))
        others = ~rows_under(rule)[rows]
        rows, excess, weights = rows[others], excess[others], weights[others]


@np.errstate(all="ignore")
def _merits(
    columns: Sequence[Sequence[Condition]], rows: Ints, excess: Floats, weights: Floats
) -> Floats:
    """For each pair of conditions, z² of its rows' excess loss; 0 if there is none."""
    takes = block_diag(*([condition.takes for condition in own] for own in columns)) * 1.0
    starts = np.cumsum([0, *(len(own[0].takes) for own in columns)])
    bins = np.column_stack([own[0].bins[rows] for own in columns]) + starts[:-1]
    ends, shape = np.arange(0, bins.size + 1, len(columns)), (len(rows), starts[-1])

    def in_bins(values: Floats) -> csr_array:
        return csr_array((values.repeat(len(columns)), bins.ravel(), ends), shape)

    ones = in_bins(np.ones(len(rows))).T.tocsr()
    size, above = (
        takes @ (ones @ in_bins(x)).toarray() @ takes.T for x in (weights, weights * excess)
    )
    total = weights.sum()
    variance = np.average(np.square(excess), weights=weights) * size * (1 - size / total)
    is_allowed = (size >= _MIN_ROWS) & (size <= _MAX_SHARE * total) & (above > 0)
    return np.where(is_allowed, np.square(above) / variance, 0)
