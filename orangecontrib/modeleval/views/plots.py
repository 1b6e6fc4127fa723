"""What the plots share."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QRectF, QSize, Qt, Signal
from AnyQt.QtGui import QColor, QPainter, QPen, QTransform
from AnyQt.QtWidgets import QBoxLayout, QSizePolicy, QWidget
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from ..core.basics import Numbers
from . import style

PROBABILITY_TICKS = [[(tenth / 10, f"{tenth / 10:g}") for tenth in range(0, 11, 2)]]


class Dots(pg.GraphicsObject):
    """Round points, all alike. Thousands paint in the time of a hundred of pyqtgraph's markers."""

    def __init__(self, x: Numbers, y: Numbers, colour: QColor, size: float) -> None:
        super().__init__()
        self.points = np.array([x, y], dtype=float)
        self._pen = QPen(colour, size, cap=Qt.RoundCap)

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        # In pixels, the pen is round whatever the axes' scales.
        scale = painter.worldTransform()
        x, y = self.points * [[scale.m11()], [scale.m22()]] + [[scale.dx()], [scale.dy()]]
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.Antialiasing)
        painter.setPen(self._pen)
        painter.drawPoints(pg.functions.arrayToQPolygonF(x, y))
        painter.setWorldTransform(scale)


class Plot(PlotWidget):
    """A plot that follows the palette and whose range the view sets, not the mouse."""

    def __init__(self, left: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setCacheMode(PlotWidget.CacheNone)  # or a saved SVG has a bitmap for a background
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.NoFocus)
        self.plotItem.setContentsMargins(0, 4, 12, 0)
        for side in "left", "bottom":
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(tickLength=4, maxTickLevel=0)
        # One width for all, so that the plots of a figure line up.
        self.getAxis("left").setWidth(4 * self.fontMetrics().height())
        self.name_axis("left", left)
        self.name_axis("bottom", "")

    def name_axis(self, side: str, name: str, small: bool = False) -> None:
        self.getAxis(side).setLabel(f"<small>{escape(name)}</small>" if small else escape(name))
        self.getAxis(side).resizeEvent()  # centres the new label

    def label_rows(self, side: str, labels: Sequence[str]) -> None:
        """Words at 0, 1, 2 and so on, on an axis as wide as they need."""
        self.getAxis(side).setTicks([list(enumerate(labels))])
        self.getAxis(side).setWidth(max(map(self.fontMetrics().horizontalAdvance, labels)) + 12)

    def line(
        self,
        x: Numbers,
        y: Numbers,
        colour: QColor,
        width: float = 1,
        dash: Qt.PenStyle = Qt.SolidLine,
    ) -> pg.PlotCurveItem:
        """An undefined value leaves a gap."""
        pen, points = pg.mkPen(colour, width=width, style=dash), np.array([x, y], dtype=float)
        curve = pg.PlotCurveItem(*points, pen=pen, connect="finite", antialias=True)
        self.addItem(curve, ignoreBounds=True)
        return curve

    def dot(self, x: Numbers, y: Numbers, colour: QColor, size: float) -> None:
        if len(x):
            self.addItem(Dots(x, y, colour, size), ignoreBounds=True)

    def mark(self, x: Numbers, y: Numbers, **options: Any) -> None:
        """Markers that stay shapes in a saved SVG, which garbles pyqtgraph's cached ones."""
        self.addItem(pg.ScatterPlotItem(x, y, antialias=True, useCache=False, **options))

    def write(
        self,
        words: str,
        x: float,
        y: float,
        anchor: tuple[float, float],
        colour: QColor | None = None,
    ) -> None:
        """Small plain text at a point."""
        item = pg.TextItem(words, colour or style.muted(self.palette()), anchor=anchor)
        item.setFont(style.scaled(self.font(), 0.9))
        item.setPos(x, y)
        self.addItem(item, ignoreBounds=True)


class Figure(QWidget):
    """Plots above or `beside` one another, each with its share of the room.

    `least` is the smallest readable size, in lines of text. `redraw` asks for the items anew in a
    changed palette.
    """

    redraw = Signal()

    def __init__(self, *plots: tuple[Plot, int], least: QSize, beside: bool = False) -> None:
        super().__init__()
        self.least = least
        layout = QBoxLayout(QBoxLayout.LeftToRight if beside else QBoxLayout.TopToBottom, self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for plot, stretch in plots:
            plot.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
            layout.addWidget(plot, stretch)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self.redraw.emit()

    def sizeHint(self) -> QSize:
        return self.least * self.fontMetrics().height()

    minimumSizeHint = sizeHint
