"""The groups behind some results, and subjects that lie on both sides of their split."""

import re
from dataclasses import replace

import numpy as np
from Orange.base import Model
from Orange.data import Table, Variable
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import group_codes, groups_of
from orangecontrib.modeleval.bridge.data.subjects import subject_columns
from orangecontrib.modeleval.core.data import GroupChoice, Predictions, SamplingDesign
from orangecontrib.modeleval.core.util import text

from .resampling import linked_data, scheme_of, stored_models

_MIN_FOLDS = 10  # for folds by feature to be taken as groups
_FOLD_NAME = re.compile(r"(?<![a-z])(k?folds?|splits?|resamples?|cv|iterations?)(?![a-z])|^k$")


def with_groups(
    results: Results, sample: SamplingDesign, *choices: GroupChoice
) -> tuple[SamplingDesign, GroupChoice, list[str]]:
    """The design with its groups, the choice that holds, and what a reader should know of them."""
    data, scheme = linked_data(results), scheme_of(results)
    if data is None:
        return sample, "", []
    name, codes, remark = groups_of(data, *choices)
    if scheme and scheme.plan.time_blocks is not None:
        blocks = scheme.plan.time_blocks[sample.table_rows]
        return replace(sample, groups=blocks), name, ["Intervals resample blocks of time."]
    if name == "" and (name := _column_of_folds(data, sample)):
        codes = group_codes(data, name)
    remarks = [remark] if remark else []
    if not name or codes is None:
        return sample, name, remarks
    grouped = replace(sample, groups=codes[sample.table_rows])
    if grouped.unit_count < 2:
        return (
            sample,
            name,
            [f"All rows have one {text.quoted(name)}, so the intervals are for it."],
        )
    if grouped.splits_groups:
        remarks.append("Rows of one group lie in several folds, so the scores may be too good.")
    return grouped, name, remarks


def _column_of_folds(data: Table, sample: SamplingDesign) -> str:
    """The column of Test and Score's cross-validation by feature, unless it only numbers folds."""
    if sample.folds is None or len(sample.fold_rows) < _MIN_FOLDS or sample.repeats:
        return ""
    for column in data.domain.metas:
        if column.is_discrete and len(column.values) >= _MIN_FOLDS and not _numbers_folds(column):
            values = np.asarray(data.get_column(column), dtype=float)[sample.table_rows]
            folds = [values[rows] for rows in sample.fold_rows.values()]
            if len({own[0] for own in folds}) == len(folds) and not any(map(np.ptp, folds)):
                return str(column.name)
    return ""


def _numbers_folds(column: Variable) -> bool:
    words = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name) for name in (column.name, column.values[0]))
    return any(_FOLD_NAME.search(name.casefold()) for name in words)


def leaking_subject(results: Results, predictions: Predictions) -> str:
    """A column of groups or subjects whose rows are both learned from and tested, or ""."""
    data, sample = linked_data(results), predictions.sample
    if data is None or predictions.is_rolling:
        return ""
    chosen = predictions.provenance.group_by
    for name in [chosen] if chosen else subject_columns(data):
        if predictions.sampling:
            grouped = replace(sample, groups=group_codes(data, name)[sample.table_rows])
            is_left_out = sample.folds is None and grouped.unit_count < sample.distinct_rows
            if grouped.splits_groups or is_left_out:
                return name
        elif any(_shares_values(data, model, name) for model in stored_models(results).values()):
            return name
    return ""


def _shares_values(tested: Table, model: Model, name: str) -> bool:
    learned = getattr(model, "original_data", None)
    if learned is None or tested.domain[name] not in learned.domain:
        return False
    column = tested.domain[name]
    return bool((set(tested.get_column(column)) & set(learned.get_column(column))) - {""})
