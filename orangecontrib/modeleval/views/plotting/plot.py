"""What the plots share."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QCoreApplication, QEvent, QPoint, QRectF, QSize, Qt, Signal
from AnyQt.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QShowEvent,
    QTransform,
)
from AnyQt.QtWidgets import QWIDGETSIZE_MAX, QBoxLayout, QGraphicsScene, QSizePolicy, QWidget
from Orange.widgets.visualize.utils.plotutils import PlotWidget

from orangecontrib.modeleval.core.util import Floats, Numbers
from orangecontrib.modeleval.views.kit import style

from .legend import Legend

PROBABILITY_TICKS = [[(0, "0"), (0.5, "0.5"), (1, "1")]]


class PixelItem(pg.GraphicsObject):
    """An item that paints in pixels, and so may reach anywhere in the view."""

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()


class Dots(PixelItem):
    """Round points, all alike. Thousands paint in the time of a hundred of pyqtgraph's markers."""

    def __init__(self, x: Numbers, y: Numbers, colour: QColor, size: float) -> None:
        super().__init__()
        self.points = np.array([x, y], dtype=float)
        self._pen = QPen(colour, size, cap=Qt.RoundCap)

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
        # Qt's index keeps a pointer to a deleted item whose size changed unannounced, and crashes.
        self.scene().setItemIndexMethod(QGraphicsScene.NoIndex)
        self.setFocusPolicy(Qt.NoFocus)
        self.plotItem.setContentsMargins(0, 4, 12, 0)
        for side in "left", "bottom":
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(tickLength=4, maxTickLevel=0)
        self.thickness = 1.0  # a factor on each line's width
        self.zoom = 1.0  # a factor on lines and marks
        self._legend: Legend | None = None
        self._rows: dict[str, tuple[Sequence[str], Sequence[float]]] = {}
        self.set_fonts(self.font(), self.font(), self.font())
        self.name_axis("left", left)
        self.name_axis("bottom", "")

    def set_fonts(self, titles: QFont, ticks: QFont, legend: QFont) -> None:
        """Marks that are drawn already keep their look until the plot is drawn again."""
        self.tick_metrics, self.title_height = QFontMetrics(ticks), QFontMetrics(titles).height()
        self._small = style.scaled(legend, 0.92)
        for axis in map(self.getAxis, ("left", "right", "bottom")):
            axis.label.setFont(titles)
            axis.setTickFont(ticks)
        self.getAxis("bottom").setHeight(None)
        # One width for all, so that the plots of a figure line up.
        self.getAxis("left").setWidth(3 * self.tick_metrics.height() + self.title_height)
        for side, rows in self._rows.items():
            self.label_rows(side, *rows)
        if self._legend is not None:
            self._legend.setFont(self._small)

    def name_axis(self, side: str, name: str, small: bool = False) -> None:
        self.getAxis(side).setLabel(f"<small>{escape(name)}</small>" if small else escape(name))
        self.getAxis(side).showLabel(bool(name))
        self.getAxis(side).resizeEvent()  # centres the new label

    def label_rows(self, side: str, labels: Sequence[str], places: Sequence[float] = ()) -> None:
        """Words at some `places`, or at 0, 1, 2 and so on, on an axis as wide as they need."""
        self._rows[side] = labels, places
        self.getAxis(side).setTicks([list(zip(places or range(len(labels)), labels, strict=True))])
        self.getAxis(side).setTextPen(self.palette().color(QPalette.Text))
        self.getAxis(side).setWidth(self.tick_metrics.size(0, "\n".join(labels)).width() + 12)

    def list_rows(self) -> None:
        """Make it a list from top to bottom, with words on both sides."""
        self.invertY()
        for side in "left", "right":
            self.getAxis(side).setStyle(hideOverlappingLabels=False, tickLength=0)
        self.getAxis("right").setPen(pg.mkPen(None))

    def line(
        self,
        x: Numbers,
        y: Numbers,
        colour: QColor,
        width: float = 1,
        dash: Qt.PenStyle | tuple[int, ...] = Qt.SolidLine,
    ) -> pg.PlotCurveItem:
        """An undefined value leaves a gap."""
        pen = pg.mkPen(
            colour,
            width=width * self.thickness * self.zoom,
            **{"dash" if isinstance(dash, tuple) else "style": dash},
        )
        points = np.array([x, y], dtype=float)
        curve = pg.PlotCurveItem(*points, pen=pen, connect="finite", antialias=True)
        self.addItem(curve, ignoreBounds=True)
        return curve

    def marked_line(
        self, x: Floats, y: Floats, look: style.Look, turn: int, width: float
    ) -> pg.PlotCurveItem:
        """With a few of its markers along it, which lines with another `turn` have elsewhere."""
        curve = self.line(x, y, look.colour, width)
        curve.character = look.character
        points = np.array([x, y])[:, np.isfinite(x + y)]
        if points.size:
            scaled = points / (np.ptp(points, axis=1, keepdims=True) + 1e-300)
            along = np.cumsum(np.hypot(*np.diff(scaled, prepend=scaled[:, :1])))
            at = along[-1] * (np.arange(4) + (0.2 + 0.29 * turn) % 1) / 4
            x, y = (np.interp(at, along, side) for side in points)
            brush, pen = look.colour, None
            if look.is_hollow:
                brush, pen = self.palette().base(), pg.mkPen(look.colour, width=1.5)
            self.mark(x, y, symbol=look.symbol, size=8, brush=brush, pen=pen)
        return curve

    def settle(self) -> None:
        """Let the scene note its changes now, and not in a later turn of the event loop."""
        self.scene().prepareForPaint()
        QCoreApplication.sendPostedEvents(self.scene(), QEvent.MetaCall)

    def add_legend(self) -> Legend:
        """In the title's row."""
        legend, layout = Legend(self._small), self.plotItem.layout
        self._legend = legend
        layout.removeItem(self.plotItem.titleLabel)
        layout.setRowMaximumHeight(0, QWIDGETSIZE_MAX)
        layout.addItem(legend, 0, 1)
        return legend

    def value_at(self, point: QPoint) -> tuple[float, float]:
        value = self.getViewBox().mapSceneToView(self.mapToScene(point))
        return value.x(), value.y()

    def dot(self, x: Numbers, y: Numbers, colour: QColor, size: float) -> None:
        if len(x):
            self.addItem(Dots(x, y, colour, size * self.zoom), ignoreBounds=True)

    def mark(self, x: Numbers, y: Numbers, size: Numbers, **options: Any) -> pg.ScatterPlotItem:
        """Markers that stay shapes in a saved SVG, which garbles pyqtgraph's cached ones."""
        item = pg.ScatterPlotItem(
            x, y, size=size * self.zoom, antialias=True, useCache=False, **options
        )
        self.addItem(item)
        return item

    def write(
        self,
        words: str,
        x: float,
        y: float,
        anchor: tuple[float, float],
        colour: QColor | None = None,
        size: float = 1.0,
        **frame: Any,
    ) -> pg.TextItem:
        """Plain text at a point. With a `size` above 1 it is bold too."""
        item = pg.TextItem(words, colour or style.muted(self.palette()), anchor=anchor, **frame)
        item.setFont(style.scaled(self._small, size, bold=size > 1))
        item.setPos(x, y)
        self.addItem(item, ignoreBounds=True)
        return item


class ClickPlot(Plot):
    """For a plot that handles presses itself. A double click is one more press."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        """pyqtgraph expects to have seen the press."""


class Figure(QWidget):
    """Plots above or `beside` one another, each with its share of the room.

    `least` is the smallest readable size, in lines of text. `redraw` asks for the items anew in a
    changed palette.
    """

    redraw = Signal()

    def __init__(self, *plots: tuple[Plot, int], least: QSize, beside: bool = False) -> None:
        super().__init__()
        self._is_stale = False
        self.least, self._plots = least, [plot for plot, _ in plots]
        layout = QBoxLayout(QBoxLayout.LeftToRight if beside else QBoxLayout.TopToBottom, self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for plot, stretch in plots:
            plot.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
            layout.addWidget(plot, stretch)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)

    @property
    def _line(self) -> int:
        """Larger text needs a larger figure."""
        return max(self._plots[0].tick_metrics.height(), self._plots[0].title_height)

    def draw_when_seen(self) -> None:
        """Ask for a `redraw` now, or if its tab is closed, when that is opened."""
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.redraw.emit()

    def showEvent(self, _event: QShowEvent) -> None:
        if self._is_stale:
            self.draw_when_seen()

    def thicken(self, factor: float) -> None:
        for plot in self._plots:
            plot.thickness *= factor
        self.draw_when_seen()

    def take_keys(self, owner: QWidget | None = None) -> None:
        """Let it have the keyboard, and show when it does. Keys go on to `owner`, its parent."""
        self.setFocusPolicy(Qt.StrongFocus)
        self.layout().setContentsMargins(1, 1, 1, 1)
        if owner is not None:
            owner.setFocusProxy(self)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.hasFocus() and self.window().testAttribute(Qt.WA_KeyboardFocusChange):
            painter = QPainter(self)
            painter.setPen(QPen(self.palette().color(QPalette.Text), 1, Qt.DotLine))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def fit_rows(self, least: int, most: int) -> None:
        """Keep its height between these, in lines of text."""
        self.least.setHeight(least)
        self.setMaximumHeight(most * self._line)
        self.updateGeometry()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self.draw_when_seen()

    def sizeHint(self) -> QSize:
        return self.least * self._line

    minimumSizeHint = sizeHint


def sideways(event: QKeyEvent) -> int:
    """-1 for the left arrow key, 1 for the right one, and else 0."""
    return {Qt.Key_Left: -1, Qt.Key_Right: 1}.get(event.key(), 0)
