"""Scores and cost against the threshold, with one line to drag across both."""

import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from AnyQt.QtGui import QHideEvent, QMouseEvent, QPalette

from ..core import text
from ..core.labels import F1, PRECISION, RECALL
from ..core.tuning import Tuning
from . import style
from .plots import PROBABILITY_TICKS, Figure, Plot

# Each line has a dash of its own as well as a colour. None is the palette's text colour.
_CURVES = (
    (PRECISION, style.WRONG, Qt.DashLine),
    (RECALL, style.RIGHT, Qt.DotLine),
    (F1, None, Qt.SolidLine),
)


class _DraggedPlot(Plot):
    """The line follows the mouse from wherever it is pressed: nobody has to hit a thin line."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self, left: str) -> None:
        super().__init__(left)
        self._dragging = False
        self.marker = pg.InfiniteLine(angle=90)
        self.marker.setZValue(10)
        self.viewport().setCursor(Qt.SizeHorCursor)
        self.setXRange(0, 1, padding=0.02)
        self.getAxis("bottom").setTicks(PROBABILITY_TICKS)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._dragging or event.button() == Qt.LeftButton
        self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            x = self.getViewBox().mapSceneToView(self.mapToScene(event.pos())).x()
            self.dragged.emit(round(min(max(x, 0.0), 1.0), 3))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton:
            self._end_drag()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._end_drag()  # a hidden plot never hears of the release

    def _end_drag(self) -> None:
        if self._dragging:
            self._dragging = False
            self.released.emit()


class ThresholdPlot(Figure):
    """The focused model's curves."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self) -> None:
        self.scores, self.cost = scores, cost = _DraggedPlot("Score"), _DraggedPlot("Cost")
        super().__init__((scores, 4), (cost, 3), least=QSize(26, 18))
        self._tuning: Tuning | None = None
        scores.setYRange(0, 1, padding=0.03)
        scores.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        scores.getAxis("bottom").setStyle(showValues=False)
        # The legend takes the title's row, where no curve can run under it.
        self._legend = pg.LegendItem(colCount=len(_CURVES), horSpacing=4, verSpacing=-8)
        scores.plotItem.layout.removeItem(scores.plotItem.titleLabel)
        scores.plotItem.layout.addItem(self._legend, 0, 1, Qt.AlignHCenter)
        scores.plotItem.layout.setRowFixedHeight(0, self.fontMetrics().height() + 12)
        for plot in scores, cost:
            plot.dragged.connect(self.dragged)
            plot.released.connect(self.released)
        self.redraw.connect(self._draw)

    def set_tuning(self, tuning: Tuning | None) -> None:
        self._tuning = tuning
        self._draw()

    def move_line(self, threshold: float) -> None:
        for plot in self.scores, self.cost:
            plot.marker.setValue(threshold)

    def _draw(self) -> None:
        for item in self.scores, self.cost, self._legend:
            item.clear()
        if self._tuning is None:
            return
        ink = self.palette().color(QPalette.Text)
        thresholds, counts = self._tuning.curve()
        self._legend.setLabelTextColor(ink)
        for metric, colour, dash in _CURVES:
            curve = self.scores.line(thresholds, metric.formula(counts), colour or ink, 2, dash)
            self._legend.addItem(curve, metric.name)
        cost = self._tuning.rule.cost.formula(counts)
        self.cost.line(thresholds, cost, ink, 2)
        top = float(f"{cost.max():.2g}") or 1
        self.cost.setYRange(0, 1.2 * top, padding=0)
        self.cost.getAxis("left").setTicks([[(0, "0"), (top, f"{top:g}")]])
        focus = self._tuning.focus
        positive = text.quoted(text.shorten(focus.positive_name, 14))
        self.cost.name_axis("bottom", f"Threshold for {positive} (drag the line)")
        pen = pg.mkPen(style.model_look(self._tuning.sheet, focus.model.position).colour, width=3)
        for plot in self.scores, self.cost:
            plot.marker.setPen(pen)
            plot.addItem(plot.marker, ignoreBounds=True)
        self.move_line(self._tuning.threshold)
