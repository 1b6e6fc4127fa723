"""Data frames and arrays as Orange tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
    Variable,
)
from pandas.api import types

from orangecontrib.modeleval.bridge.data.groups import MARK
from orangecontrib.modeleval.bridge.results import class_name
from orangecontrib.modeleval.core.data import KINDS, GroupChoice, check_limits
from orangecontrib.modeleval.core.util import EXACT_BELOW, InputError

from .checks import known, refuse_unused

_MAX_CATEGORIES = 100  # a column with more different texts names its rows, and is no feature


def table_of(data: Any, target: Any = None, kind: str = "", group_by: GroupChoice = "") -> Table:
    """`target` is a column's name or its values. The column of groups is not made a feature."""
    if isinstance(data, Table):
        reason = "data frames and arrays, since an Orange table has its own target"
        refuse_unused(reason, target=target is not None, kind=kind)
        return data
    refuse_unused("a `target`", kind=kind and target is None)
    frame = _frame(data)
    given = {str(name): column for name, column in frame.items()}
    if len(given) < frame.shape[1]:
        raise InputError("Some columns have the same name. Give each a name of its own.")
    targets = {}
    if target is not None:
        is_named = isinstance(target, str)
        name = known(target, given, "column") if is_named else "target"
        column = given.pop(name) if is_named else _series(target, "target")
        if len(column) != len(frame):
            raise InputError(f"There are {len(frame):,} rows but {len(column):,} target values.")
        if name in given:
            raise InputError("The data has a column “target” already. Give the target by name.")
        variable, values = (
            _categories(name, column) if holds_classes(column, kind) else _numbers(name, column)
        )
        check_limits(0, 0, len(getattr(variable, "values", ())))
        targets[variable] = values
    mark = frame.attrs.get(MARK)
    columns = dict(_column(name, column) for name, column in given.items())
    metas = {v: own for v, own in columns.items() if v.is_string or v.name in (group_by, mark)}
    features = {v: own for v, own in columns.items() if v not in metas}
    x, y, m = (
        np.array(list(part.values()), dtype=dtype).reshape(len(part), len(frame)).T.copy()
        for part, dtype in ((features, float), (targets, float), (metas, object))
    )
    domain = Domain(list(features), list(targets), list(metas))
    return Table.from_numpy(domain, x, y, m, attributes={MARK: mark} if mark else None)


def holds_classes(actual: Any, kind: str) -> bool:
    """Whole numbers other than 0 and 1 could be classes or numbers, so `kind` must tell."""
    if kind:
        return known(kind, KINDS, "kind") == "classes"
    column = _plain(_series(actual, "actual values"))
    if types.is_bool_dtype(column) or not types.is_numeric_dtype(column):
        return not types.is_datetime64_any_dtype(column)
    values = column.dropna().to_numpy(dtype=float)
    if (values != np.floor(values)).any():
        return False
    if np.isin(values, (0, 1)).all():
        return True
    raise InputError('These whole numbers could be classes. Say kind="classes" or kind="numbers".')


def _frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    try:
        if isinstance(data, Mapping | pd.Series | np.ndarray | list | tuple):
            return pd.DataFrame(dict(data) if isinstance(data, Mapping) else data)
    except ValueError as error:
        raise InputError(f"The data is not a table: {error}.") from None
    raise InputError("Give the data as an Orange table, a data frame, a dict or an array.")


def _series(values: Any, what: str) -> pd.Series:
    if isinstance(values, pd.Series):
        return values
    frame = _frame(pd.Series(values) if isinstance(values, pd.Categorical | range) else values)
    if frame.shape[1] != 1:
        raise InputError(f"The {what} must be one column.")
    return frame.iloc[:, 0]


def _plain(column: pd.Series) -> pd.Series:
    """Numbers that stand beside None are numbers still."""
    return column.convert_dtypes() if column.dtype == object else column


def _column(name: str, column: pd.Series) -> tuple[Variable, np.ndarray]:
    column = _plain(column)
    is_long = types.is_integer_dtype(column) and bool((column.abs() >= EXACT_BELOW).any())
    if types.is_datetime64_any_dtype(column) or (
        types.is_numeric_dtype(column) and not (types.is_bool_dtype(column) or is_long)
    ):
        return _numbers(name, column)
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if is_categorical or column.astype(str).nunique() <= _MAX_CATEGORIES:
        return _categories(name, column)
    return StringVariable(name), np.where(column.isna(), "", column.astype(str)).astype(object)


def _numbers(name: str, column: pd.Series) -> tuple[Variable, np.ndarray]:
    if types.is_datetime64_any_dtype(column):
        since = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        return TimeVariable(name, have_date=1, have_time=1), since.dt.total_seconds().to_numpy()
    if not types.is_any_real_numeric_dtype(column := _plain(column)):
        raise InputError(f"Column {name!r} must hold real numbers.")
    return ContinuousVariable(name), column.to_numpy(dtype=float, na_value=np.nan)


def _categories(name: str, column: pd.Series) -> tuple[Variable, np.ndarray]:
    try:
        coded = pd.Categorical(column)
    except TypeError:
        raise InputError(f"Column {name!r} must have one number or text in each cell.") from None
    labels = [class_name(label) for label in coded.categories]
    if len(set(labels)) < len(labels):
        raise InputError(f"Column {name!r} mixes texts and numbers. Use one kind for all.")
    return DiscreteVariable(name, labels), np.where(coded.codes < 0, np.nan, coded.codes)
