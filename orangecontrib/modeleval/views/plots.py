"""What the plots share."""

from html import escape
from typing import Any

import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QSize, Qt, Signal
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QSizePolicy, QVBoxLayout, QWidget
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from ..core.basics import Numbers
from . import style

PROBABILITY_TICKS = [[(tenth / 10, f"{tenth / 10:g}") for tenth in range(0, 11, 2)]]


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

    def name_axis(self, side: str, name: str) -> None:
        self.getAxis(side).setLabel(escape(name))
        self.getAxis(side).resizeEvent()  # centres the new label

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
    """Plots above one another, each with its share of the height.

    `least` is the smallest readable size, in lines of text. `redraw` asks for the items anew in a
    changed palette.
    """

    redraw = Signal()

    def __init__(self, *plots: tuple[Plot, int], least: QSize) -> None:
        super().__init__()
        self.least = least
        layout = QVBoxLayout(self)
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
