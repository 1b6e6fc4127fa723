"""Finding copies of a row on both sides of a split, where a model can simply recognise them."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table
from Orange.evaluation import Results
from scipy.sparse import issparse, vstack

from orangecontrib.modeleval.bridge.data.duplicates import row_hashes
from orangecontrib.modeleval.core.data import Predictions
from orangecontrib.modeleval.core.util import run_starts

from .resampling import linked_data, stored_models, used_rows


def copies_in_training(results: Results, predictions: Predictions) -> int:
    """How many scored rows have a copy that their model learned from, as far as can be seen."""
    data, sample = linked_data(results), predictions.sample
    if data is None or predictions.provenance.imported:
        return 0
    if not predictions.sampling:
        learned = (getattr(m, "original_data", None) for m in stored_models(results).values())
        tables = {id(table): table for table in learned if table is not None}.values()
        own = _Rows.scored(data, predictions)
        return max((own.copies_in(_Rows(table, table.Y)) for table in tables), default=0)
    # Under leave-one-out and random sampling, any other row can be in training.
    sides = np.arange(len(data))
    if sample.folds is not None and not sample.repeats:
        sides = np.full(len(data), -1)
        sides[sample.table_rows] = sample.folds
    elif sample.groups is not None and sample.folds is not None and not sample.splits_groups:
        sides[sample.table_rows] = len(data) + sample.groups
    has_copy = _across(data.ids, sides) | _by_values(data.X, data.Y, sides)
    return int(np.count_nonzero(has_copy[used_rows(sample)]))


def shared_rows_or_copies(*evaluations: tuple[Results, Predictions]) -> int:
    """How many of the first one's rows are in the second too, or have a copy there."""
    rows = []
    for results, predictions in evaluations:
        if (data := linked_data(results)) is None:
            return 0
        rows.append(_Rows.scored(data, predictions))
    return rows[0].copies_in(rows[1])


@dataclass(frozen=True)
class _Rows:
    data: Table
    targets: np.ndarray

    @classmethod
    def scored(cls, data: Table, predictions: Predictions) -> "_Rows":
        rows, targets = used_rows(predictions.sample), np.zeros(len(data))
        targets[predictions.sample.table_rows] = predictions.actual
        return cls(data if len(rows) == len(data) else data[rows], targets[rows])

    def copies_in(self, other: "_Rows") -> int:
        has_copy, size = np.isin(self.data.ids, other.data.ids), len(self.targets)
        if self.data.domain.variables == other.data.domain.variables:
            parts = self.data.X, other.data.X
            features = vstack(parts, "csr") if any(map(issparse, parts)) else np.vstack(parts)
            targets = np.concatenate((self.targets, other.targets))
            has_copy |= _by_values(features, targets, np.arange(len(targets)) < size)[:size]
        return int(np.count_nonzero(has_copy))


def _by_values(features: np.ndarray, targets: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Rows that equal one on another side, unless chance can explain that.

    Where rows are equal by chance, as Titanic's are, many different rows also agree in half of the
    columns. So the rows that recur must far outnumber the pairs that agree in a half.
    """
    halves = row_hashes(features[:, ::2]), row_hashes(features[:, 1::2])
    whole = halves[0] ^ (halves[1] * np.uint64(3)) ^ (row_hashes(targets) * np.uint64(5))
    rising = np.sort(whole)
    recurring = len(np.unique(rising[1:][rising[1:] == rising[:-1]]))
    if recurring > 2:
        different = np.unique(whole, return_index=True)[1]
        first, second = (_equal_pairs(half[different]) for half in halves)
        pairs = len(different) * (len(different) - 1) / 2
        if recurring > 2 + 2 * min(first, second) + 5 * first * second / pairs:
            return _across(whole, sides)
    return np.zeros(len(sides), dtype=bool)


def _equal_pairs(keys: np.ndarray) -> float:
    sizes = np.unique(keys, return_counts=True)[1]
    return float((sizes * (sizes - 1)).sum() / 2)


def _across(keys: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """The rows whose key is also on another side."""
    if run_starts(np.sort(keys)).all():
        return np.zeros(len(keys), dtype=bool)
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return (np.bincount(numbers, sides != sides[firsts][numbers]) > 0)[numbers]
