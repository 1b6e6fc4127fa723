"""Splitting an Orange table."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable
from orangewidget.utils.signals import LazyValue

from orangecontrib.modeleval.bridge.data.duplicates import row_hashes
from orangecontrib.modeleval.bridge.data.groups import group_codes, marked
from orangecontrib.modeleval.bridge.data.partitions import (
    PART,
    fold_names,
    split_columns,
    times_of,
    with_categories,
)
from orangecontrib.modeleval.core.analyses.split import Split
from orangecontrib.modeleval.core.splits.holdout import (
    LEFT_OUT,
    PARTITIONS,
    RowStructure,
    count_copies,
    split_rows,
)
from orangecontrib.modeleval.core.util import InputError, class_codes, text


@dataclass(frozen=True)
class Plan:
    """The shares are in percent. A column that the data lacks is passed over."""

    validation: float = 20
    test: float = 20
    seed: int = 0
    stratified: bool = True
    group_by: str = ""
    order_by: str = ""
    folds: int = 5


def split_table(data: Table, plan: Plan) -> Split:
    if not len(data):
        raise InputError("The data has no rows.")
    target: Variable | None = data.domain.class_var
    values = None if target is None else np.asarray(data.get_column(target), dtype=float)
    classes = tuple(target.values) if target is not None and target.is_discrete else ()
    strata = groups = times = None
    rows_description = [text.plural(len(data), "row")]
    if plan.order_by in split_columns(data, ordered=True):
        times = times_of(data, plan.order_by)
        rows_description.append(
            f"in order of {text.quoted(plan.order_by)}, the earliest for training"
        )
    else:
        rows_description.append(f"shuffled with seed {plan.seed}")
        if classes and plan.stratified and values is not None:
            strata = class_codes(values, len(classes))
            loose = plan.group_by in split_columns(data, ordered=False)
            rows_description.append("stratified" + (" as far as the groups allow" if loose else ""))
    if plan.group_by in split_columns(data, ordered=False):
        groups = group_codes(data, plan.group_by)
        rows_description.append(f"each {text.quoted(plan.group_by)} kept together")
    parts, folds = split_rows(
        RowStructure(len(data), strata, groups, times, len(classes)),
        plan.validation,
        plan.test,
        plan.folds,
        plan.seed,
    )
    kept = parts < LEFT_OUT if parts.max() == LEFT_OUT else slice(None)
    copies = (
        count_copies(row_hashes(data.X, data.Y)[kept], parts[kept]) if data.domain.attributes else 0
    )
    order = None if times is None else np.argsort(times, kind="stable")
    return Split(
        parts,
        folds,
        values,
        classes,
        f"{', '.join(rows_description)}.",
        copies,
        plan.folds,
        order,
        "" if groups is None else plan.group_by,
    )


def part_table(data: Table, split: Split, part: int) -> LazyValue[Table] | None:
    """One partition's rows, in the data's own order and with its ids and weights."""

    def make() -> Table:
        return _passed_on(
            type(data).from_table_rows(data, np.flatnonzero(split.parts == part)), split
        )

    rows = split.describe_parts()[part].rows
    return LazyValue[Table](make, length=rows, domain=data.domain) if rows else None


def annotated_table(data: Table, split: Split) -> LazyValue[Table]:
    """The fold is the first new meta, since Test and Score takes the first that it finds."""

    def make() -> Table:
        columns = {
            "Fold": (fold_names(split.fold_count), np.where(split.folds < 0, np.nan, split.folds)),
            PART: (list(PARTITIONS), np.where(split.parts == LEFT_OUT, np.nan, split.parts)),
        }
        return _passed_on(with_categories(data, columns), split)

    return LazyValue[Table](make, length=len(data))


def _passed_on(table: Table, split: Split) -> Table:
    """With the mark that tells later widgets of the groups."""
    return marked(table, split.group_by) if split.group_by else table
