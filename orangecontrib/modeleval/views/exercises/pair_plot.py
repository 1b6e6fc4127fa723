"""Each row's actual and predicted value as two points to drag, with the error between."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from AnyQt.QtGui import QMouseEvent, QPalette

from orangecontrib.modeleval.core.analyses.exercises.pairs import Pairs
from orangecontrib.modeleval.views.kit import style
from orangecontrib.modeleval.views.plotting.plot import Figure, Plot


class _DragPlot(Plot):
    pressed, moved, released = Signal(float, float), Signal(float), Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(*self.value_at(event.pos()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self.value_at(event.pos())[1])

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.released.emit()


class PairPlot(Figure):
    """`edited` gives the pairs at each step of a drag."""

    edited = Signal(list)

    def __init__(self) -> None:
        self.plot = plot = _DragPlot("Value")
        super().__init__((plot, 1), least=QSize(12, 9))
        self.legend = plot.add_legend()
        self._pairs: Pairs = []
        self._held: tuple[int, int] | None = None  # the row, and which of its two values
        plot.viewport().setCursor(Qt.SizeVerCursor)
        plot.name_axis("bottom", "Row (drag a point up or down)", small=True)
        plot.pressed.connect(self._take)
        plot.moved.connect(self._move)
        plot.released.connect(self._let_go)
        self.redraw.connect(self._draw)

    def set_pairs(self, pairs: Pairs) -> None:
        if self._held is None:  # during a drag, the widget's answers come a step late
            self._pairs = pairs
            self.draw_when_seen()

    def _draw(self) -> None:
        plot, palette = self.plot, self.palette()
        plot.clear()
        if not self._pairs:
            return
        actual, predicted = values = np.array(self._pairs, dtype=float).T
        rows, ink = np.arange(1, len(actual) + 1), palette.color(QPalette.Text)
        if self._held is None:  # the axis must hold still under the mouse
            room = 0.15 * np.ptp(values) or 1
            plot.setRange(
                xRange=(0.5, len(rows) + 0.5),
                yRange=(values.min() - room, values.max() + room),
                padding=0,
            )
        plot.getAxis("bottom").setTicks([[(row, str(row)) for row in rows.tolist()]])
        sticks = np.column_stack((actual, predicted, np.full(len(rows), np.nan))).ravel()
        lines = {
            name: plot.line([], [], colour, 0.01)
            for name, colour in (("Actual", ink), ("Predicted", style.RIGHT))
        }
        lines["Actual"].character, lines["Predicted"].character = "○", "■"
        lines["Error"] = plot.line(rows.repeat(3), sticks, style.WRONG, 2)
        plot.mark(rows, predicted, symbol="s", size=11, brush=style.RIGHT, pen=None)
        plot.mark(rows, actual, symbol="o", size=13, brush=None, pen=pg.mkPen(ink, width=1.5))
        self.legend.show_lines(lines, ink)

    def _take(self, x: float, y: float) -> None:
        if 0 <= (row := round(x) - 1) < len(self._pairs):
            actual, predicted = self._pairs[row]
            self._held = row, int(abs(predicted - y) <= abs(actual - y))

    def _move(self, y: float) -> None:
        if self._held is None:
            return
        (row, side), (low, high) = self._held, self.plot.viewRange()[1]
        digits = -int(np.floor(np.log10((high - low) / 20)))  # whole numbers where they will do
        value = round(min(max(y, low), high), digits)
        if value != self._pairs[row][side]:
            self._pairs = [list(pair) for pair in self._pairs]
            self._pairs[row][side] = value
            self._draw()
            self.edited.emit(self._pairs)

    def _let_go(self) -> None:
        self._held = None
        self._draw()
