"""The columns that a split goes by, and those by which it tells each row's set and fold."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from Orange.data import DiscreteVariable, Table
from Orange.data.util import get_unique_names
from Orange.widgets.utils.annotated_data import add_columns

from orangecontrib.modeleval.core.splits.holdout import PARTITIONS
from orangecontrib.modeleval.core.util import Floats, InputError, Mask, text

from .outputs import with_columns

PART = "Part"


def open_rows(data: Table) -> Mask:
    """The rows that a model may learn from or be tuned on: all but the test set of a split."""
    is_open, (training, validation, _) = np.ones(len(data), dtype=bool), PARTITIONS
    for column in data.domain.metas:
        is_ours = re.fullmatch(rf"{PART}( \(\d+\))?", column.name) and column.is_discrete
        if is_ours and training in column.values and set(column.values) <= set(PARTITIONS):
            codes = [n for n, name in enumerate(column.values) if name in (training, validation)]
            is_open &= np.isin(np.asarray(data.get_column(column), dtype=float), codes)
    return is_open


def split_columns(data: Table, ordered: bool) -> list[str]:
    """The columns that can form groups, or those that can give an order."""
    columns = (*data.domain.variables, *data.domain.metas)
    return [column.name for column in columns if column.is_continuous or not ordered]


def times_of(data: Table, name: str) -> Floats:
    times = np.asarray(data.get_column(name), dtype=float)
    if lacking := int(np.isnan(times).sum()):
        raise InputError(
            f"The column to order by is missing in {text.plural(lacking, 'row')}. Impute or "
            "remove them."
        )
    return times


def with_categories(data: Table, columns: Mapping[str, tuple[Sequence[str], Floats]]) -> Table:
    """The data with more metas. Each has a name, its values, and each row's place among those."""
    made = {
        DiscreteVariable(get_unique_names(data.domain, name), values): column
        for name, (values, column) in columns.items()
    }
    return with_columns(data, add_columns(data.domain, metas=tuple(made)), made)


def fold_names(folds: int) -> list[str]:
    return [str(number + 1) for number in range(folds)]
