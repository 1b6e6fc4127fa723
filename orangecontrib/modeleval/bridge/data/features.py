"""The data's columns, as something to plot errors against or to cut subgroups by."""

import numpy as np
from Orange.data import Table, TimeVariable

from orangecontrib.modeleval.core.analyses.regression.scatter_data import Kind, PlotVariable
from orangecontrib.modeleval.core.analyses.subgroups.cutting import DataColumn
from orangecontrib.modeleval.core.util import SEED, Ints

_JITTER = 0.3
_FEW_VALUES = 12


def plottable_columns(data: Table | None) -> list[str]:
    if data is None:
        return []
    domain = data.domain
    return [column.name for column in (*domain.variables, *domain.metas) if column.is_primitive()]


def read_column(data: Table | None, rows: Ints, name: str) -> PlotVariable | None:
    """A column's value for each prediction. Categories are spread out, the same way every time."""
    if data is None or name not in data.domain or not data.domain[name].is_primitive():
        return None
    variable = data.domain[name]
    values = np.asarray(data.get_column(variable), dtype=float)[rows]
    if variable.is_discrete:
        values += np.random.default_rng(SEED).uniform(-_JITTER, _JITTER, len(values))
        return PlotVariable("column", values, column=name, labels=tuple(variable.values))
    kind: Kind = "moment" if isinstance(variable, TimeVariable) else "number"
    return PlotVariable("column", values, kind, name)


def data_column(data: Table, rows: Ints, name: str) -> DataColumn:
    """A column's value for each prediction. Texts are categories."""
    variable, values = data.domain[name], data.get_column(name)
    if variable.is_string:
        labels, codes = np.unique(values.astype(str), return_inverse=True)
        return DataColumn(
            name,
            np.where(labels == "", np.nan, np.arange(len(labels)))[codes[rows]],
            labels.tolist(),
        )
    labels = tuple(variable.values) if variable.is_discrete else None
    values = np.asarray(values, dtype=float)[rows]
    return DataColumn(name, values, labels, isinstance(variable, TimeVariable))


def usual_subgroup_column(data: Table) -> list[str]:
    """A column on people, such as sex; or else the first category of few values, or the first."""
    columns = [*data.domain.attributes, *(c for c in data.domain.metas if c.is_primitive())]
    few = [c for c in columns if c.is_discrete and 2 <= len(c.values) <= _FEW_VALUES]
    named = [c for c in few if c.name.casefold() in ("sex", "gender", "race", "ethnicity")]
    return [column.name for column in (named or few or [c for c in columns if c.is_continuous])[:1]]
