"""Three-Way Split."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import Table

from orangecontrib.modeleval.bridge.data.groups import MARK
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.bridge.jobs.split import Plan, annotated_table, part_table, split_table
from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import InputError

from .checks import checked, known
from .display import Display, column_cells
from .frames import table_of
from .result import Result, ready

_PARTS = "training", "validation", "test"


@checked
def three_way_split(
    data: Any,
    *,
    target: Any = None,
    kind: str = "",
    validation: float = Plan.validation,
    test: float = Plan.test,
    seed: int = Plan.seed,
    stratified: bool = Plan.stratified,
    group_by: str | None = Plan.group_by,
    order_by: str = Plan.order_by,
    folds: int = Plan.folds,
) -> Result:
    """What Three-Way Split gives. The shares are in percent.

    The outputs `training`, `validation` and `test` are of the same type as `data`, or None where
    the share is 0. `rows` has their row numbers, and `data` is a table with each row's part.
    """
    table = table_of(data, target, kind, group_by)
    if group_by:
        known(group_by, split_columns(table, ordered=False), "column")
    if order_by:
        known(order_by, split_columns(table, ordered=True), "column of numbers or times")
    if seed < 0 or folds < 2:
        raise InputError("Use 2 folds or more, and no negative seed.")
    if 0 < validation < 1 or 0 < test < 1:
        raise InputError("The shares are in percent. For a fifth of the rows, write 20.")
    plan = Plan(validation, test, seed, stratified, group_by or "", order_by, folds)
    done = split_table(table, plan)
    rows = {name: np.flatnonzero(done.parts == place) for place, name in enumerate(_PARTS)}

    def part(place: int) -> Any:
        if (lazy := part_table(table, done, place)) is None:
            return None
        if isinstance(data, Table):
            return lazy.get_value()
        if isinstance(data, np.ndarray):
            return data[rows[_PARTS[place]]]
        frame = pd.DataFrame(data).iloc[rows[_PARTS[place]]].copy()
        frame.attrs |= {MARK: group_by} if group_by else {}
        return frame

    parts, messages = done.summary
    texts = {"Part": [own.name for own in parts], "Target": [own.summary for own in parts]}
    sizes = Columns("Parts", texts, ["Rows"], np.array([[own.rows] for own in parts], dtype=float))
    cells = column_cells(sizes, "Part", "Rows", *["Target"] * any(texts["Target"]))
    return Result(
        lambda: Display((done.headline, done.rows_description), cells),
        messages,
        ready(sizes),
        **{name: partial(part, place) for place, name in enumerate(_PARTS)},
        rows=lambda: {name: own.copy() for name, own in rows.items()},
        data=annotated_table(table, done).get_value,
    )
