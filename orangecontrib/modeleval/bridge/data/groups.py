"""The column that tells which rows belong together, and the mark by which a table carries it."""

from typing import NamedTuple

import numpy as np
from Orange.data import Table

from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.core.util import Ints, text

#: The key in `Table.attributes`. Orange's widgets pass those on, and Data Info shows them.
MARK = "Grouped by"


class Groups(NamedTuple):
    """The choice that holds, and each row's group. `remark` tells of a column that is not there."""

    name: GroupChoice
    codes: Ints | None = None
    remark: str = ""


def group_columns(data: Table | None) -> list[str]:
    """The columns that can form groups."""
    if data is None:
        return []
    return [column.name for column in (*data.domain.metas, *data.domain.attributes)]


def group_codes(data: Table, name: str) -> Ints:
    """Each row's group. A row with no value is a group of its own."""
    column, values = data.domain[name], data.get_column(name)
    values = values.astype(str) if column.is_string else np.asarray(values, dtype=float)
    missing = values == "" if column.is_string else np.isnan(values)
    codes = np.unique(values, return_inverse=True)[1]
    return np.where(missing, len(codes) + np.arange(len(codes)), codes)


def groups_of(data: Table, *choices: GroupChoice) -> Groups:
    """The groups by the first choice that is not automatic, or else by the table's own mark."""
    remark, known = "", set(group_columns(data))
    for name in (*choices, str(data.attributes.get(MARK, ""))):
        if name is None:
            return Groups(None, None, remark)
        if name in known:
            return Groups(name, group_codes(data, name), remark)
        if name:
            remark = remark or f"The group column {text.quoted(name)} is not in the data."
    return Groups("", None, remark)


def marked(data: Table, name: GroupChoice) -> Table:
    """The same rows with this mark, or with none. The given table stays as it is."""
    if data.attributes.get(MARK, "") == (name or ""):
        return data
    table = type(data).from_table_rows(data, ...)
    table.attributes = {key: value for key, value in data.attributes.items() if key != MARK}
    if name:
        table.attributes[MARK] = name
    return table
