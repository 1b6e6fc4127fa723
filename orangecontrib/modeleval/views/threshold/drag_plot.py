"""Plots along the threshold, with one line that the mouse or the arrow keys move."""

import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from AnyQt.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.kit import Words, stack
from orangecontrib.modeleval.views.plotting.plot import Figure, Plot, sideways

from .score_axis import ProbabilityAxis

_KEY_STEPS = 100  # from one end of the axis to the other


class DragPlot(Plot):
    """The line follows the mouse from wherever it is pressed: nobody has to hit a thin line."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self, left: str) -> None:
        super().__init__(left)
        self.axis, self._dragging = ProbabilityAxis(), False
        self.marker = pg.InfiniteLine(angle=90)
        self.marker.setZValue(10)
        self.viewport().setCursor(Qt.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._dragging or event.button() == Qt.LeftButton
        self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(self.axis.threshold_at(self.value_at(event.pos())[0]))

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


class DragFigure(QWidget):
    """Plots above one another on one axis, over a caption. A subclass draws them."""

    dragged = Signal(float)
    released = Signal()

    def __init__(self, *plots: tuple[DragPlot, int]) -> None:
        super().__init__()
        self.axis, self.caption = ProbabilityAxis(), Words(0.92)
        self._tuning: Tuning | None = None
        self._plots = [plot for plot, _ in plots]
        self.figure = figure = Figure(*plots, least=QSize(15, 13))
        stack(self, (figure, 1), self.caption, spacing=0)
        figure.take_keys(self)
        figure.redraw.connect(self.redraw)
        for plot in self._plots:
            plot.dragged.connect(self.dragged)
            plot.released.connect(self.released)

    def set_tuning(self, tuning: Tuning | None, axis: ProbabilityAxis) -> None:
        self._tuning, self.axis = tuning, axis
        self.figure.draw_when_seen()

    def move_line(self, tuning: Tuning) -> None:
        """Show another threshold on the same predictions."""
        self._tuning = tuning
        for plot in self._plots:
            plot.marker.setValue(self.axis.place(tuning.line))

    def redraw(self) -> None:
        for plot in self._plots:
            plot.clear()
        if (tuning := self._tuning) is None:
            return
        self._draw(tuning)
        pen = pg.mkPen(self.palette().color(QPalette.Text), width=3 * self._plots[0].zoom)
        shown = [plot for plot in self._plots if not plot.isHidden()]
        positive = text.quoted(text.shorten(tuning.focus.positive_name, 14))
        title = "Score" if tuning.focus.scale() else f"Predicted probability of {positive}"
        for plot in shown:
            plot.axis = self.axis
            plot.setXRange(self.axis.low, self.axis.high, padding=0.02)
            bottom = plot.getAxis("bottom")
            bottom.setTicks(self.axis.ticks())
            bottom.setStyle(showValues=plot is shown[-1])
            plot.name_axis(
                "bottom",
                title if plot is shown[-1] else "",
            )
            plot.marker.setPen(pen)
            plot.addItem(plot.marker, ignoreBounds=True)
        self.move_line(tuning)

    def _draw(self, tuning: Tuning) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With Shift, the steps are a tenth as long."""
        if not (direction := sideways(event)) or self._tuning is None:
            super().keyPressEvent(event)
            return
        step = (self.axis.high - self.axis.low) / _KEY_STEPS
        step /= 10 if event.modifiers() & Qt.ShiftModifier else 1
        self.dragged.emit(self.axis.threshold_at(self._plots[0].marker.value() + direction * step))
        self.released.emit()
