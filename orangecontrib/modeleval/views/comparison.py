"""Each pair's difference with its interval, and in words whether they can be told apart."""

import math
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.comparison.differences import Difference
from orangecontrib.modeleval.core.analyses.comparison.evaluate import Comparison
from orangecontrib.modeleval.core.analyses.regression.scatter_data import FARTHEST
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.stats.intervals import LEVEL
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.html import table_html, two_lines
from orangecontrib.modeleval.views.plotting.plot import Figure, Plot

_MAX_PAIRS = 10  # past which only the chosen model's are drawn


def read_difference(result: Comparison, pair: Difference, room: int = 20) -> tuple[str, str]:
    """Its figures, and what they mean. `room` is the most characters of a name."""
    if math.isnan(pair.value):
        return text.DASH, "undefined"
    size = ("+" if pair.value > 0 else "") + result.sheet.formatter.value(result.metric, pair.value)
    if math.isnan(pair.p):
        return size, "no test"
    outcome = f"{text.shorten(pair.winner, room)} wins" if pair.winner else "no clear difference"
    return f"{size}, {text.p_value(pair.p)}", outcome


class DifferencePlot(QWidget):
    def __init__(self, to_baseline: bool = False) -> None:
        """It draws the pairs of models, or with `to_baseline` each model against the baseline."""
        super().__init__()
        self._to_baseline = to_baseline
        self.plot, self.caption = Plot(), Words(0.92)
        self.figure = Figure((self.plot, 1), least=QSize(22, 8))
        self._found: Comparison | None = None
        stack(self, (self.figure, 100), self.caption, spacing=2).addStretch(1)
        self.plot.invertY()
        self.plot.hideAxis("left")
        self.labels: list[str] = []
        self.figure.redraw.connect(self._draw)

    def set_comparison(self, result: Comparison | None) -> None:
        self._found = result
        self.figure.draw_when_seen()

    def _draw(self) -> None:
        plot, result, palette = self.plot, self._found, self.palette()
        plot.clear()
        if result is None:
            return
        pairs = result.to_baseline if self._to_baseline or not result.pairwise else result.pairwise
        name, which = result.focus.model.name, ""
        if len(pairs) > _MAX_PAIRS and not self._to_baseline:
            pairs = [pair for pair in pairs if name in (pair.model, pair.other)]
            which = f"These are the pairs with {text.shorten(name)}; the output has all. "
        is_corrected = any(pair.unadjusted_p <= LEVEL < pair.p for pair in pairs)
        self.caption.say(
            which
            + (
                "With several pairs, an interval can miss 0 by chance, so go by p."
                if is_corrected
                else "A 95% interval that crosses 0 means no clear difference."
            )
        )
        self.caption.setToolTip(style.tooltip(result.method()))
        drawn = np.array([0, *(x for pair in pairs for x in (pair.value, pair.low, pair.high))])
        drawn = drawn[np.abs(drawn) < FARTHEST]
        margin = 0.06 * np.ptp(drawn) or 0.1
        plot.setRange(
            xRange=(drawn.min() - margin, drawn.max() + margin),
            yRange=(-0.8, len(pairs) - 0.7),
            padding=0,
        )
        seconds, unit = result.sheet.formatter.scale(result.metric, np.abs(drawn).max())
        plot.getAxis("bottom").setScale(1 / seconds)
        plot.getAxis("bottom").setTickDensity(0.6)
        plot.name_axis(
            "bottom",
            f"Difference in {result.quantity}{(f' in{unit}' if unit else '')}",
        )
        self.figure.fit_rows(3 + math.ceil(3.4 * len(pairs)), 100)
        plot.addItem(pg.InfiniteLine(0, pen=pg.mkPen(style.muted(palette), style=Qt.DashLine)))
        positions = {row.model: row.position for row in result.sheet.rows}
        self.labels = []
        for y, pair in enumerate(pairs):
            names = f"{text.shorten(pair.model, 24)} − {text.shorten(pair.other, 24)}"
            figures, outcome = read_difference(result, pair)
            self.labels.append(f"{names}\n{outcome[0].upper()}{outcome[1:]} ({figures})")
            ink, base = palette.color(QPalette.Text), palette.color(QPalette.Base)
            plot.write(self.labels[-1], drawn.min() - margin, y, (0, 1.25), ink, fill=base)
            if not abs(pair.value) < FARTHEST:
                continue
            if pair.winner:
                look = style.model_look(result.sheet, positions[pair.winner])
                colour = look.colour
                marker = {"symbol": look.symbol, "brush": look.colour, "pen": None}
            else:
                colour = style.muted(palette)
                marker = {
                    "symbol": "o",
                    "brush": palette.color(QPalette.Base),
                    "pen": pg.mkPen(colour, width=1.5),
                }
            plot.line([pair.low, pair.high], [y, y], colour, 3)
            plot.mark([pair.value], [y], size=14, **marker)


def differences_html(result: Comparison) -> str:
    def cells(pair: Difference) -> list[str]:
        interval = result.sheet.formatter.interval(
            result.metric, Estimate(pair.value, pair.low, pair.high)
        )
        figures, outcome = read_difference(result, pair, room=200)
        return [
            escape(f"{pair.model} − {pair.other}"),
            two_lines(figures, interval),
            two_lines(outcome, pair.note),
        ]

    return table_html(
        ["Pair", f"Difference in {result.quantity}", "Outcome"], map(cells, result.differences)
    )
