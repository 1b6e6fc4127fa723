"""Orange tables: the scores, and the data rows behind a selection."""

from functools import partial

import numpy as np
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
    Variable,
)
from Orange.data.util import get_unique_names, get_unique_names_duplicates
from Orange.widgets.utils.annotated_data import (
    add_columns,
    create_annotated_table,
    domain_with_annotation_column,
)
from orangewidget.utils.signals import LazyValue

from ..core.basics import Floats, Ints
from ..core.focus import Focus
from ..core.sheet import ScoreSheet
from ..core.tabulate import Columns, Recipe, score_columns


def orange_table(columns: Columns) -> Table:
    """Numbers are features, with a missing value where undefined, and texts are metas."""
    headings = list(get_unique_names_duplicates([name or "?" for name in columns.headings]))
    metas = [StringVariable(get_unique_names(headings, name)) for name in columns.texts]
    table = Table.from_numpy(
        Domain(map(ContinuousVariable, headings), metas=metas),
        columns.numbers,
        metas=np.array(list(columns.texts.values()), dtype=object).T.copy(),
    )
    table.name = columns.name
    return table


def scores_table(sheet: ScoreSheet) -> Table:
    return orange_table(score_columns(sheet))


def lazy_table(recipe: Recipe) -> LazyValue[Table]:
    """Orange builds it only for a widget that is connected."""
    return LazyValue[Table](lambda: orange_table(recipe.columns), length=recipe.length)


def selection_tables(
    data: Table, focus: Focus, selected: Ints, probabilities: Floats | None = None
) -> tuple[LazyValue[Table] | None, LazyValue[Table]]:
    """The selected predictions' data rows, each once, and all the data with those rows marked.

    Both get the focused model's prediction, with its error in a regression, and with any
    `probabilities`. They are lazy too.
    """
    is_selected = np.zeros(len(data), dtype=bool)
    is_selected[focus.predictions.sample.rows[selected]] = True
    variables = _added_variables(data.domain, focus)
    if probabilities is not None:
        name = get_unique_names(data.domain, f"Probability ({focus.model.name})")
        variables += (ContinuousVariable(name),)
    domain = add_columns(data.domain, metas=variables)

    def with_predictions(wanted: Ints | slice) -> Table:
        table = data[wanted]
        for variable, values in zip(
            variables, _by_row(len(data), focus, selected, probabilities), strict=True
        ):
            table = table.add_column(variable, values[wanted], to_metas=True)
        return table

    annotated = LazyValue[Table](
        lambda: create_annotated_table(with_predictions(slice(None)), is_selected),
        length=len(data),
        domain=domain_with_annotation_column(domain)[0],
    )
    if not len(selected):
        return None, annotated
    rows = np.flatnonzero(is_selected)
    chosen = LazyValue[Table](partial(with_predictions, rows), length=len(rows), domain=domain)
    return chosen, annotated


def _added_variables(domain: Domain, focus: Focus) -> tuple[Variable, ...]:
    predictions = focus.predictions
    predicted, error = (
        get_unique_names(domain, f"{what} ({focus.model.name})") for what in ("Predicted", "Error")
    )
    if predictions.classes:
        return (DiscreteVariable(predicted, predictions.classes),)
    target = domain.class_var
    if isinstance(target, TimeVariable):
        parts = {"have_date": target.have_date, "have_time": target.have_time}
        return TimeVariable(predicted, **parts), ContinuousVariable(error)
    return ContinuousVariable(predicted), ContinuousVariable(error)


def _by_row(size: int, focus: Focus, selected: Ints, probabilities: Floats | None) -> list[Floats]:
    """A row that was tested repeatedly shows a selected prediction if it has one.

    Of several, that is the last; in a regression, the one with the largest error.
    """
    predictions, values = focus.predictions, focus.model.values
    columns = [values] if predictions.classes else [values, predictions.actual - values]
    columns += [] if probabilities is None else [probabilities]
    order = np.arange(len(values))
    if predictions.sample.repeats:
        if not predictions.classes:
            order = np.argsort(np.abs(columns[1]), kind="stable")
        order = np.concatenate((order, order[np.isin(order, selected)]))
    by_row = np.full((len(columns), size), np.nan)
    for target, column in zip(by_row, columns, strict=True):
        target[predictions.sample.rows[order]] = column[order]
    return list(by_row)
