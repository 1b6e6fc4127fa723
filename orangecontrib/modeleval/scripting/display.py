"""What a result shows, as text for a terminal and as HTML for a notebook."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.tables import Columns, ScoreRow, ScoreSheet
from orangecontrib.modeleval.core.util import text

_WIDTH, _MAX_ROWS = 100, 60


@dataclass(frozen=True)
class Display:
    """`cells` start with the headings. A cell's second line is an interval, for HTML only."""

    before: Sequence[str]
    cells: Sequence[Sequence[str]] = ()
    after: Sequence[str] = ()

    def as_text(self) -> str:
        return "\n".join(filter(None, (*self.before, *self._lines(), *self._after)))

    def as_html(self) -> str:
        # Here, so that a script that only computes does not load the plotting library.
        from orangecontrib.modeleval.views.plotting.html import paragraphs_html, plain_table

        table = ""
        if self.cells:
            table = plain_table(self.cells[0], self._cells[1:]).replace("\n", "<br>")
        return f"<div>{paragraphs_html(self.before)}{table}{paragraphs_html(self._after)}</div>"

    @property
    def _cells(self) -> Sequence[Sequence[str]]:
        return self.cells[: _MAX_ROWS + 1]

    @property
    def _after(self) -> list[str]:
        more = len(self.cells) - len(self._cells)
        return [f"The table has {text.plural(more, 'more row')}."] * bool(more) + [*self.after]

    def _lines(self) -> Iterator[str]:
        """A table that is too wide goes on underneath, with its first column repeated."""
        if not self.cells:
            return
        plain = ([cell.partition("\n")[0] for cell in row] for row in self._cells)
        names, *columns = zip(*plain, strict=True)
        lines = first = [name.ljust(max(map(len, names))) for name in names]
        for column in columns:
            width = max(map(len, column)) + 2
            if lines is not first and len(lines[0]) + width > _WIDTH:
                yield "\n".join(lines) + "\n"
                lines = first
            lines = [line + cell.rjust(width) for line, cell in zip(lines, column, strict=True)]
        yield "\n".join(lines)


def score_cells(sheet: ScoreSheet, metrics: Sequence[Metric]) -> list[list[str]]:
    def cell(row: ScoreRow, metric: Metric) -> str:
        value = sheet.formatter.value(metric, row.estimates[metric.key].value)
        return f"{value}\n{sheet.detail('interval', row, metric)}".strip()

    def name(row: ScoreRow) -> str:
        return _name(", ".join(filter(None, (text.shorten(row.model), row.set_label))))

    rows = ([name(row), *(cell(row, metric) for metric in metrics)] for row in sheet.rows)
    return [["Model", *map(sheet.heading, metrics)], *rows]


def column_cells(columns: Columns, *names: str) -> list[list[str]]:
    """These columns, as far as the table has them. By default, all."""
    numbers = dict(zip(columns.headings, columns.numbers.T.tolist(), strict=True))
    written = {name: list(map(_name, own)) for name, own in columns.texts.items()}
    written |= {name: list(map(_number, own)) for name, own in numbers.items()}
    shown = [name for name in names or written if name in written]
    return [shown, *map(list, zip(*(written[name] for name in shown), strict=True))]


def _name(words: str) -> str:
    return " ".join(words.split())


def _number(value: float) -> str:
    return text.count(value) if math.isfinite(value) and not value % 1 else text.number(value)
