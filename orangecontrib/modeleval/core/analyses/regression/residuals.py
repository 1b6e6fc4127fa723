"""One regression model's errors row by row: where they lie, the worst, and those selected."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from orangecontrib.modeleval.core.data import Focus, ModelPredictions, Predictions, SamplingDesign
from orangecontrib.modeleval.core.metrics.regression.definitions import MAE, RMSE
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import (
    Floats,
    Ints,
    Mask,
    Message,
    Progress,
    dot,
    largest,
    mean_of,
    no_progress,
    text,
)

from .evaluate import Regression, evaluate_regression
from .scatter_data import Histogram, PlotVariable, ScatterData

ACTUAL, PREDICTED, ERROR = "actual", "predicted", "error"

#: A box as its sides, each [what, name, least, most]. `what` is one of the three above, with the
#: model it was drawn for, so the same rows stay selected for another; or "column", with its name.
type Box = list[list[Any]]

#: Gives a data column's value for each prediction, or None if there is no such column.
type ColumnReader = Callable[[str], PlotVariable | None]


@dataclass(frozen=True)
class Inspection:
    """What the user asks to see. `against` is a column's name, or empty for the predictions."""

    against: str = ""
    worst: int = 10
    select_worst: bool = False
    leave_out: bool = False
    boxes: Sequence[Box] = ()


@dataclass(frozen=True)
class Worst:
    """The data rows with the largest errors: their share of the rows, of MAE and of MSE."""

    rows: int
    of_rows: float
    of_absolute: float
    of_squared: float


@dataclass(frozen=True, eq=False)
class Residuals(Regression):
    """One regression model's errors, row by row.

    `selected` are indices of predictions. `without` is the table without the worst rows.
    """

    errors: Floats
    selected: Ints
    worst: Worst
    without: ScoreSheet | None
    fit: ScatterData
    boxes: Sequence[Box]
    across: PlotVariable  # what the errors are plotted against
    error_variable: PlotVariable
    marks: tuple[Mask, Mask | None]  # the selected rows, and those that are left out

    @property
    def headline(self) -> str:
        sheet, name = self.without or self.sheet, self.focus.model.name
        mae = next(row for row in sheet.rows if row.model == name).estimates[MAE.key]
        if not mae.defined:
            return f"The errors of {text.shorten(name)} are too large to compute with"
        size = sheet.formatter.value(MAE, mae.value)
        return (
            f"{text.shorten(name)} predicts {sheet.formatter.target} with an average error "
            f"(MAE) of {size}"
        )

    @cached_property
    def mean(self) -> float:
        """Of the actual values."""
        return mean_of(self.focus.predictions.actual, self.focus.predictions.sample.weights)

    @cached_property
    def against(self) -> ScatterData:
        return ScatterData.of(self.across, self.error_variable, *self.marks)

    @cached_property
    def histogram(self) -> Histogram:
        return Histogram.of(self.error_variable, self.marks[0])

    def describe_worst(self) -> str:
        worst, model = self.worst, text.shorten(self.focus.model.name)
        if math.isnan(worst.of_squared):
            return f"{model} has no errors to rank."
        which, make = (
            ("row is", "makes") if worst.rows == 1 else (f"{worst.rows:,} rows are", "make")
        )
        return (
            f"{model}: the worst {which} {text.percent(worst.of_rows, 1)} of all, and {make} up "
            f"{text.percent(worst.of_absolute, 1)} of MAE and {text.percent(worst.of_squared, 1)} "
            "of MSE."
        )

    def describe_leaving_out(self) -> str:
        if self.without is None:
            return ""
        sheets, falls = (self.sheet, self.without), []
        rows = [next(r for r in s.rows if r.model == self.focus.model.name) for s in sheets]
        for metric in RMSE, MAE:
            before, after = (row.estimates[metric.key].value for row in rows)
            start, end = (self.sheet.formatter.value(metric, value) for value in (before, after))
            fall = text.percent(1 - after / before if before else 0)
            falls.append(f"{metric.label} falls by {fall}, from {start} to {end}")
        return f"Without them, {falls[0]}; {falls[1]}. Squaring gives large errors more weight."


def inspect(
    regression: Regression,
    asked: Inspection,
    column: ColumnReader,
    progress: Progress = no_progress,
) -> Residuals:
    focus, predictions = regression.focus, regression.focus.predictions
    with np.errstate(all="ignore"):
        errors = predictions.actual - focus.model.values
    is_worst, worst = worst_rows(predictions.sample, errors, asked)
    left_out = is_worst if asked.leave_out and worst.rows else None
    without = None if left_out is None else _without(focus, left_out, worst.rows, progress)

    models = {model.name: model for model in predictions.models}

    def find(what: str, name: str) -> PlotVariable | None:
        if what == "column":
            return column(name)
        return _dimension(predictions, what, models[name]) if name in models else None

    own = {what: _dimension(predictions, what, focus.model) for what in (ACTUAL, PREDICTED)}
    own[ERROR] = _dimension(predictions, ERROR, focus.model, errors)
    is_selected = is_worst.copy() if asked.select_worst else np.zeros(len(errors), dtype=bool)
    for box in asked.boxes:
        is_selected |= _inside(box, find)
    marks = is_selected, left_out
    progress(1)
    return Residuals(
        **vars(regression),
        errors=errors,
        selected=np.flatnonzero(is_selected),
        worst=worst,
        without=without,
        fit=ScatterData.of(own[ACTUAL], own[PREDICTED], *marks, square=True),
        boxes=asked.boxes,
        across=column(asked.against) or own[PREDICTED],
        error_variable=own[ERROR],
        marks=marks,
    )


@np.errstate(all="ignore")
def _dimension(
    predictions: Predictions, what: str, model: ModelPredictions, errors: Floats | None = None
) -> PlotVariable:
    if what == ERROR:
        values = predictions.actual - model.values if errors is None else errors
        return PlotVariable(
            what, values, "duration" if predictions.is_time else "number", model.name
        )
    values = predictions.actual if what == ACTUAL else model.values
    return PlotVariable(what, values, "moment" if predictions.is_time else "number", model.name)


@np.errstate(all="ignore")
def worst_rows(sample: SamplingDesign, errors: Floats, asked: Inspection) -> tuple[Mask, Worst]:
    """A data row that was tested repeatedly goes by its largest error."""
    sizes = np.abs(errors)
    rows = max(min(asked.worst, sample.distinct_rows - asked.leave_out), 0)  # one must stay
    if sample.repeats:
        is_worst = np.isin(sample.unit_ids, largest(sample.largest_by_row(sizes), rows))
    else:
        is_worst = np.zeros(len(sizes), dtype=bool)
        is_worst[largest(sizes, rows)] = True
    weighted = sizes if sample.weights is None else sizes * sample.weights
    return is_worst, Worst(
        rows,
        float(np.average(is_worst, weights=sample.weights)),
        weighted[is_worst].sum() / weighted.sum(),
        weighted[is_worst] @ sizes[is_worst] / dot(weighted, sizes),
    )


def _without(focus: Focus, left_out: Mask, rows: int, progress: Progress) -> ScoreSheet:
    """The same rows go for every model, so that the models stay comparable."""
    rest = Focus.of(focus.predictions.subset(~left_out), focus.model.name)
    sheet = evaluate_regression(rest, progress).sheet
    which = "row" if rows == 1 else f"{rows:,} rows"
    warning = Message(
        "The worst rows are left out of the table.",
        f"The table leaves out the {which} that {text.shorten(focus.model.name)} predicts worst, "
        "so its scores are too good. The outputs still use all rows.",
    )
    title = f"{sheet.title}, with {text.plural(rows, 'row')} left out"
    return replace(sheet, title=title, messages=(warning, *sheet.messages))


def _inside(box: Box, find: Callable[[str, str], PlotVariable | None]) -> Mask | bool:
    """A box for a column or a model that is not there holds nothing."""
    inside: Any = True
    for what, name, least, most in box:
        if (dimension := find(what, name)) is None:
            return False
        inside = inside & (dimension.values >= least) & (dimension.values <= most)
    return inside
