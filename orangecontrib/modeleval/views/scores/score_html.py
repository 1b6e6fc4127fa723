"""Score tables and their definitions as HTML."""

from collections.abc import Sequence
from html import escape

from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.tables import definition
from orangecontrib.modeleval.views.kit import style
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, table_html, two_lines

from .class_table import ClassModel
from .score_board import TableView

_MAX_CLASSES = 30
_MAX_COLUMNS = 6  # beside the names; more continue in a table below


def scores_html(view: TableView) -> str:
    words = [*view.sheet.notes(view.metrics), " ".join(view.remarks)]
    return score_tables(view) + paragraphs_html(words)


def score_tables(view: TableView) -> str:
    return "<br>".join(score_bands(view))


def score_bands(view: TableView) -> list[str]:
    """The table in parts that each fit a page's width."""
    sheet, rows, tables = view.sheet, view.rows, []
    names = []
    for row in rows:
        look = style.model_look(sheet, row.position)
        marker = f'<span style="color: {look.colour.name()}">{look.character}</span> '
        names.append(marker + two_lines(row.model, row.set_label))

    def column(metric: Metric) -> list[str]:
        cells = zip(rows, view.is_best(rows, metric), strict=True)
        return [two_lines(*view.cell(row, metric), best) for row, best in cells]

    bands = -(-len(view.metrics) // _MAX_COLUMNS)
    size = -(-len(view.metrics) // bands)
    for start in range(0, len(view.metrics), size):
        metrics = view.metrics[start : start + size]
        cells = zip(names, *map(column, metrics), strict=True)
        tables.append(table_html([view.first_heading, *map(sheet.heading, metrics)], cells))
    return tables


def definitions_html(view: TableView, metrics: Sequence[Metric]) -> str:
    return "".join(
        f"<p><b>{view.sheet.heading(metric)}</b> = {escape(formula)}<br>{escape(words)}</p>"
        for metric in metrics
        for formula, words in [definition(view.sheet.formatter, metric)]
    )


def classes_html(classes: ClassModel) -> str:
    """The averages, and the first classes in the table's order."""
    headings, size = classes.headings, classes.rowCount()
    listed = range(min(size, _MAX_CLASSES + len(classes.averages)))
    rows = ([two_lines(*classes.lines(row, n)) for n in range(len(headings))] for row in listed)
    rest = (
        f"The other {size - len(listed):,} classes are in the outputs."
        if size > len(listed)
        else ""
    )
    return table_html(headings, rows) + paragraphs_html([rest])
