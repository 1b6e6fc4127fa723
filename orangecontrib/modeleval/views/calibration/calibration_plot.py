"""The calibration diagram, over a histogram of the probabilities."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QPoint, QSize, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.calibration.diagram import Diagram, DiagramSeries
from orangecontrib.modeleval.core.metrics.probabilities.bins import Bins, equal_widths
from orangecontrib.modeleval.core.tables import Stage
from orangecontrib.modeleval.core.util import Floats, text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.plot import (
    PROBABILITY_TICKS,
    ClickPlot,
    Figure,
    sideways,
)

_BARS = 25
_REACH = 9  # pixels from another layer's point within which the mouse points at that


class _BinPlot(ClickPlot):
    """Tells where the mouse is, as x, y and a pixel's size in both; and of clicks."""

    pointed = Signal(object)
    clicked = Signal(float, bool)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = np.array(self.value_at(event.pos()))
        self.pointed.emit((here, self.value_at(event.pos() + QPoint(1, 1)) - here))

    def leaveEvent(self, _event: QEvent) -> None:
        self.pointed.emit(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton:
            adds = bool(event.modifiers() & (Qt.ShiftModifier | Qt.ControlModifier))
            self.clicked.emit(self.value_at(event.pos())[0], adds)


class CalibrationPlot(QWidget):
    """`bin_clicked` gives a bin's range or None, and whether to keep the selection so far."""

    bin_clicked = Signal(object, bool)

    def __init__(self, shows_all: bool = False) -> None:
        """It draws the focused model, or with `shows_all` every model."""
        super().__init__()
        self._shows_all = shows_all
        self.diagram, self.histogram = diagram, histogram = _BinPlot(), _BinPlot("Rows")
        self.readout, self.legend = Words(), diagram.add_legend()
        self._shown: Diagram | None = None
        self.figure = figure = Figure((diagram, 4), (histogram, 1), least=QSize(20, 18))
        stack(self, (figure, 1), self.readout, spacing=2)
        self.readout.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 6)  # so nothing jumps
        histogram.setYRange(0, 1.1, padding=0)
        histogram.setMinimumHeight(5 * self.fontMetrics().height())
        histogram.getAxis("left").setTicks([[]])
        diagram.getAxis("bottom").setStyle(showValues=False)
        self._keyed = -1  # the bin that the arrow keys are at
        figure.take_keys(self)
        figure.redraw.connect(self._draw)
        diagram.pointed.connect(self._on_pointed)
        histogram.pointed.connect(lambda at: self._on_pointed(at and (at[0] + [0, np.inf], at[1])))
        for plot in diagram, histogram:
            plot.clicked.connect(self._on_clicked)

    def set_diagram(self, diagram: Diagram | None) -> None:
        self._shown = diagram
        self.figure.draw_when_seen()

    def _drawn_layers(self, shown: Diagram) -> list[DiagramSeries]:
        if not self._shows_all:
            return shown.own_layers
        return [layer for layer in shown.layers if layer.stage == shown.layers[-1].stage]

    def _draw(self) -> None:
        self.diagram.clear()
        self.histogram.clear()
        if (shown := self._shown) is None:
            return
        palette, layers, lines = self.palette(), self._drawn_layers(shown), {}
        self._set_axes(shown)
        if shown.band is not None:
            edges = (pg.PlotCurveItem(shown.band[0], side) for side in shown.band[1:])
            self.diagram.addItem(
                pg.FillBetweenItem(*edges, style.muted(palette, 0.16)), ignoreBounds=True
            )
        for low, high in shown.asked.ranges:
            for plot in self.diagram, self.histogram:
                ink = pg.mkPen(palette.color(QPalette.Text), style=Qt.DotLine)
                region = pg.LinearRegionItem(
                    (max(low, 0), high), pen=ink, brush=(128, 128, 128, 40), movable=False
                )
                plot.addItem(region, ignoreBounds=True)
        diagonal = self.diagram.line([0, 1], [0, 1], style.NEUTRAL, dash=Qt.DashLine)
        for turn, layer in enumerate(layers):
            stage = "Before" if layer.stage == Stage.ORIGINAL else "After"
            is_paired = shown.calibration.after and not self._shows_all
            name = stage if is_paired else layer.scored.model.name
            lines[name] = self._draw_layer(
                shown, layer, self._look(shown, layer), turn, layer is layers[-1]
            )
        self._draw_counts(shown)
        if not self._shows_all and shown.asked.style != "corp":
            self._draw_example(shown)
        self.legend.show_lines(
            dict(reversed(lines.items())) | {"Perfect": diagonal}, palette.color(QPalette.Text)
        )
        self._on_pointed(None)

    def _look(self, shown: Diagram, layer: DiagramSeries) -> style.Look:
        if layer.stage == Stage.ORIGINAL and shown.calibration.after:
            return style.Look(style.muted(self.palette(), 0.55), "x", "×")
        return style.model_look(shown.calibration.sheet, layer.scored.model.position)

    def _set_axes(self, shown: Diagram) -> None:
        (low, high), bins = shown.span, shown.layers[-1].bins
        low, high = min(low, bins.predicted[0]), max(high, bins.predicted[-1])
        self.diagram.setYRange(
            min(low, bins.observed.min()), max(high, bins.observed.max()), padding=0.04
        )
        ticks = PROBABILITY_TICKS if shown.span == (0, 1) else None
        self.diagram.getAxis("left").setTicks(ticks)
        for plot in self.diagram, self.histogram:
            plot.setXRange(low, high, padding=0.02)
            plot.getAxis("bottom").setTicks(ticks)
        name = text.quoted(text.shorten(shown.calibration.focus.positive_name, 14))
        of_class = shown.calibration.event.positive is not None
        self.diagram.name_axis(
            "left", f"Observed share of {name}" if of_class else "Share that were right"
        )
        self.histogram.name_axis(
            "bottom", f"Predicted probability of {name if of_class else 'the most probable class'}"
        )

    def _draw_layer(
        self, shown: Diagram, layer: DiagramSeries, look: style.Look, turn: int, focused: bool
    ) -> pg.PlotCurveItem:
        plot = self.diagram
        bins = layer.bins
        corp = layer.scored.corp
        base = self.palette().color(QPalette.Base)
        width, colour = (2, look.colour) if focused else (1.5, style.blend(base, look.colour, 0.8))
        if shown.asked.has_corp:
            x, y = np.column_stack((corp.left, corp.right)).ravel(), corp.observed.repeat(2)
            line = (
                plot.line(x, y, colour, width)
                if shown.asked.style == "both"
                else plot.marked_line(x, y, look, turn, width)
            )
        if shown.asked.style != "corp":
            x, y = bins.predicted, bins.observed
            if not shown.asked.has_corp:
                across, up = (x, y) if layer.smooth is None else layer.smooth[:2]
                line = plot.line(across, up, colour, width)
            if focused and layer.smooth is not None:
                edges = (pg.PlotCurveItem(layer.smooth[0], side) for side in layer.smooth[2:])
                band = pg.FillBetweenItem(*edges, style.translucent(colour, 0.2))
                plot.addItem(band, ignoreBounds=True)
            elif focused:
                (low, high), beam = bins.interval, 0.014 * np.ptp(shown.span)
                plot.addItem(
                    pg.ErrorBarItem(
                        x=x,
                        y=y,
                        top=high - y,
                        bottom=y - low,
                        beam=beam,
                        pen=pg.mkPen(colour, width=1.3),
                    ),
                    ignoreBounds=True,
                )
            sizes = (8 if focused else 7) + 6 * np.sqrt(bins.count / bins.count.max())
            plot.mark(
                x,
                y,
                symbol=look.symbol,
                size=sizes,
                brush=look.colour,
                pen=base if look.symbol != "x" else None,
            )
        line.character = look.character
        return line

    def _draw_counts(self, shown: Diagram) -> None:
        """How many rows the focused model gives each probability."""
        layer, base = shown.layers[-1], self.palette().color(QPalette.Base)
        bins = Bins.of(layer.scored.sweep, equal_widths(_BARS, *shown.span))
        fill = style.blend(base, self._look(shown, layer).colour, 0.5)
        heights = np.maximum(bins.count / bins.count.max(), 0.04)
        bars = pg.BarGraphItem(x0=bins.left, x1=bins.right, height=heights, brush=fill, pen=base)
        self.histogram.addItem(bars, ignoreBounds=True)

    def _draw_example(self, shown: Diagram) -> None:
        """One bin in words, on the side away from the diagonal."""
        plot, palette, (x, y) = self.diagram, self.palette(), shown.example()
        low, high = np.transpose(plot.viewRange())
        across, up = ((x, y) - low) / (high - low)
        if y <= x:
            share = np.array([min(max(across + 0.2, 0.5), 0.95), max(min(up, across) - 0.5, 0.05)])
        else:
            share = np.array([max(min(across - 0.2, 0.5), 0.05), min(max(up, across) + 0.5, 0.95)])
        at = low + share * (high - low)
        ink, base = palette.color(QPalette.Text), palette.color(QPalette.Base)
        plot.line([at[0], x], [at[1], y], ink)
        words = (
            f"{'Before: predicted' if len(shown.own_layers) > 1 else 'Predicted'} "
            f"{text.percent(x)},\nobserved {text.percent(y)}"
        )
        self.example = plot.write(
            words,
            at[0],
            at[1],
            (share[0], 1 - share[1]),
            ink,
            1.1,
            fill=base,
            border=style.muted(palette, 0.4),
        )

    def _bin_at(self, x: float) -> int | None:
        assert self._shown is not None
        low, high = self._shown.layers[-1].bins.limits
        inside = np.flatnonzero((low < min(x, 1)) & (min(x, 1) <= high))
        return int(inside[0]) if len(inside) else None

    def _on_pointed(self, at: tuple[Floats, Floats] | None) -> None:
        if (shown := self._shown) is None:
            return
        band = (
            " The curve of a calibrated model stays mostly in the grey band."
            if shown.band is not None
            else " The band is the curve's 95% confidence interval."
            if shown.layers[-1].smooth is not None
            else ""
        )
        words = (
            shown.own_layers[0].scored.calibration_test.meaning + band
            if not (self._shows_all or shown.calibration.after)
            else band.strip()
        )
        if at is not None and (index := self._bin_at(at[0][0])) is not None:
            words = shown.read_bin(shown.layers[-1], index)
        if at is not None and shown.asked.style != "corp":
            for layer in self._drawn_layers(shown):
                gaps = (np.column_stack((layer.bins.predicted, layer.bins.observed)) - at[0]) / at[
                    1
                ]
                if (distances := np.hypot(*gaps.T)).min() <= _REACH:
                    words = shown.read_bin(layer, int(distances.argmin()))
        self.readout.say(words)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right read the bins in turn, and the space bar selects one."""
        if (shown := self._shown) is None or not (sideways(event) or event.key() == Qt.Key_Space):
            super().keyPressEvent(event)
            return
        layer = shown.layers[-1]
        self._keyed = min(max(self._keyed + sideways(event), 0), len(layer.bins.count) - 1)
        self.readout.say(shown.read_bin(layer, self._keyed))
        if event.key() == Qt.Key_Space:
            self.bin_clicked.emit(layer.bins.limits[:, self._keyed].tolist(), True)

    def _on_clicked(self, x: float, adds: bool) -> None:
        if self._shown is not None:
            index, bins = self._bin_at(x), self._shown.layers[-1].bins
            self.bin_clicked.emit(None if index is None else bins.limits[:, index].tolist(), adds)
