"""Orange tables: the scores, and the data rows behind a selection."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names
from Orange.widgets.utils.annotated_data import (
    add_columns,
    create_annotated_table,
    domain_with_annotation_column,
)
from orangewidget.utils.signals import LazyValue

from ..core.basics import Ints
from ..core.focus import Focus
from ..core.sheet import ScoreSheet


def scores_table(sheet: ScoreSheet) -> Table:
    """Every metric at full precision with its interval; undefined is a missing value."""
    numbers = {}
    for metric in sheet.metrics:
        estimates = [row.estimates[metric.name] for row in sheet.rows]
        numbers[metric.name] = [estimate.value for estimate in estimates]
        if metric.has_interval:
            numbers[f"{metric.name} low"] = [estimate.low for estimate in estimates]
            numbers[f"{metric.name} high"] = [estimate.high for estimate in estimates]
    texts = {"Model": [row.model for row in sheet.rows]}
    if sheet.class_label:
        texts["Class"] = [sheet.class_label] * len(sheet.rows)
    if sheet.rows[0].subset:
        texts["Set"] = [row.subset for row in sheet.rows]
    texts["Notes"] = [". ".join(row.notes(sheet.metrics)) for row in sheet.rows]

    table = Table.from_numpy(
        Domain(map(ContinuousVariable, numbers), metas=list(map(StringVariable, texts))),
        np.column_stack(list(numbers.values())),
        metas=np.array(list(texts.values()), dtype=object).T.copy(),
    )
    table.name = "Scores"
    return table


def selection_tables(
    data: Table, focus: Focus, selected: Ints
) -> tuple[LazyValue[Table] | None, LazyValue[Table]]:
    """The selected predictions' data rows, each once, and all the data with those rows marked.

    Both get the focused model's predicted class; a row that was tested repeatedly shows a selected
    prediction if it has one. They are lazy: Orange builds them only for a widget that is connected.
    """
    predictions, model = focus.predictions, focus.model
    rows = predictions.sample.rows
    is_selected = np.zeros(len(data), dtype=bool)
    is_selected[rows[selected]] = True
    name = get_unique_names(data.domain, f"Predicted ({model.name})")
    variable = DiscreteVariable(name, predictions.classes)
    domain = add_columns(data.domain, metas=(variable,))

    def with_predictions(wanted: np.ndarray | slice) -> Table:
        labels = np.full(len(data), np.nan)
        labels[rows] = model.values
        labels[rows[selected]] = model.values[selected]
        return data[wanted].add_column(variable, labels[wanted], to_metas=True)

    annotated = LazyValue[Table](
        lambda: create_annotated_table(with_predictions(slice(None)), is_selected),
        length=len(data),
        domain=domain_with_annotation_column(domain)[0],
    )
    if not len(selected):
        return None, annotated
    chosen = LazyValue[Table](
        lambda: with_predictions(np.flatnonzero(is_selected)),
        length=int(np.count_nonzero(is_selected)),
        domain=domain,
    )
    return chosen, annotated
