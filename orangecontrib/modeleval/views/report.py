"""Score tables and matrices as HTML and as text. Orange's report escapes nothing, so this does."""

from collections.abc import Iterable, Sequence
from html import escape

from AnyQt.QtWidgets import QWidget
from orangewidget.report.report import get_html_img

from ..core import text
from ..core.sheet import ScoreSheet, interval_text, value_text
from . import style
from .matrix_cells import WHOLE_MATRIX, MatrixModel


def _row(cells: Iterable[str], tag: str = "td") -> str:
    """Cells that are HTML already; the first is a name and the others are numbers."""
    first, *numbers = cells
    right = "".join(
        f'<{tag} style="text-align: right; vertical-align: top">{cell}</{tag}>' for cell in numbers
    )
    return f'<tr><th style="text-align: left">{first}</th>{right}</tr>'


def _two_lines(first: str, second: str) -> str:
    return f"{escape(first)}<br><small style='white-space: normal'>{escape(second)}</small>"


def paragraphs_html(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)


def picture_html(figure: QWidget) -> str:
    return str(get_html_img(figure))


def scores_html(sheet: ScoreSheet) -> str:
    rows = [_row(["Model", *(escape(sheet.heading(metric)) for metric in sheet.shown)], "th")]
    for row in sheet.rows:
        look = style.model_look(sheet, row.position)
        marker = f'<span style="color: {look.colour.name()}">{look.character}</span> '
        cells = [marker + _two_lines(row.model, row.subset_label)]
        for metric in sheet.shown:
            estimate = row.estimates[metric.name]
            cells.append(_two_lines(value_text(metric, estimate), interval_text(estimate)))
        rows.append(_row(cells))
    return f"<table>{''.join(rows)}</table>" + paragraphs_html([*sheet.notes(), *sheet.remarks])


def definitions_html(sheet: ScoreSheet) -> str:
    return "".join(
        f'<p style="margin: 7px 0 0 0"><b>{metric.name}</b>: {escape(metric.formula)}<br>'
        f"{escape(metric.meaning)}</p>"
        for metric in sheet.shown
    )


def matrix_html(title: str, cells: MatrixModel) -> str:
    size = len(cells.classes)
    if size > WHOLE_MATRIX:
        return paragraphs_html([f"The matrix of {size:,} classes is too large for a report."])
    rows = [_row(["Actual \\ Predicted", *map(escape, cells.classes)], "th")]
    for actual, name in enumerate(cells.classes):
        row = [escape(name)]
        for predicted, value in enumerate(cells.values[actual]):
            kind = cells.kind(actual, predicted)
            row.append(_two_lines(text.count(value), kind.name if kind else ""))
        rows.append(_row(row))
    return paragraphs_html([title]) + f"<table>{''.join(rows)}</table>"


def scores_text(sheet: ScoreSheet) -> str:
    """All metrics, without intervals, for a terminal."""
    lines: list[Sequence[str]] = [["Model", *map(sheet.heading, sheet.metrics)]]
    for row in sheet.rows:
        name = ", ".join(filter(None, (text.shorten(row.model), row.subset_label)))
        lines.append([name, *(value_text(m, row.estimates[m.name]) for m in sheet.metrics)])
    name_width, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    table = [
        "  ".join((name.ljust(name_width), *map(str.rjust, values, widths)))
        for name, *values in lines
    ]
    return "\n".join((f"{sheet.title}. {sheet.basis}", *table, *sheet.notes()))
