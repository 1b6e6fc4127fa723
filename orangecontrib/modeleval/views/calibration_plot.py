"""The calibration diagram, over the counts of its bins."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QColor, QPalette

from ..core import text
from ..core.calibration import BINS, Bins, Calibration
from . import style
from .plots import PROBABILITY_TICKS, Figure, Plot


class CalibrationPlot(Figure):
    """All models' points. The focused model also gets intervals, and its counts underneath."""

    def __init__(self) -> None:
        self.diagram, self.histogram = diagram, histogram = Plot(), Plot("Rows")
        super().__init__((diagram, 3), (histogram, 1), least=QSize(27, 24))
        self._calibration: Calibration | None = None
        diagram.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.02)
        histogram.setXRange(0, 1, padding=0.02)
        histogram.setMinimumHeight(6 * self.fontMetrics().height())
        histogram.getAxis("left").setTicks([[]])
        for axis in diagram.getAxis("left"), diagram.getAxis("bottom"), histogram.getAxis("bottom"):
            axis.setTicks(PROBABILITY_TICKS)
        diagram.getAxis("bottom").setStyle(showValues=False)
        self.redraw.connect(self._draw)

    def set_calibration(self, calibration: Calibration | None) -> None:
        self._calibration = calibration
        self._draw()

    def _draw(self) -> None:
        self.diagram.clear()
        self.histogram.clear()
        if self._calibration is None:
            return
        focus, sheet = self._calibration.focus, self._calibration.sheet
        positive = text.quoted(text.shorten(focus.positive_name, 14))
        self.diagram.name_axis("left", f"Observed share of {positive}")
        self.histogram.name_axis("bottom", f"Predicted probability of {positive}")
        self.diagram.plot([0, 1], [0, 1], pen=pg.mkPen(style.NEUTRAL, style=Qt.DashLine))
        for model in sorted(focus.predictions.models, key=lambda model: model is focus.model):
            bins, look = self._calibration.bins[model.name], style.model_look(sheet, model.position)
            self._draw_points(model.name, bins, look, model is focus.model)
            if model is focus.model:
                self._draw_counts(bins, look.colour)

    def _draw_points(self, name: str, bins: Bins, look: style.Look, focused: bool) -> None:
        base = self.palette().color(QPalette.Base)
        colour = look.colour if focused else style.blend(base, look.colour, 0.8)
        x, y = bins.predicted, bins.observed
        if focused:
            above, below = bins.high - y, y - bins.low
            pen = pg.mkPen(colour, width=1.3)
            self.diagram.addItem(
                pg.ErrorBarItem(x=x, y=y, top=above, bottom=below, beam=0.014, pen=pen)
            )
        pen = pg.mkPen(colour, width=2) if focused else pg.mkPen(style.blend(base, colour, 0.5))
        self.diagram.addItem(pg.PlotCurveItem(x, y, pen=pen, antialias=True))
        tips = [
            style.tooltip(
                text.shorten(name),
                f"Of {text.count(count)} given {predicted:.1%} on average, "
                f"{observed:.1%} were positive.",
            )
            for count, predicted, observed in zip(bins.count, x, y, strict=True)
        ]
        self.diagram.mark(
            x,
            y,
            symbol=look.symbol,
            size=(7 if focused else 6) + 7 * np.sqrt(bins.count / bins.count.max()),
            brush=colour,
            pen=base,
            data=tips,
            hoverable=True,
            tip=lambda x, y, data: data,
        )

    def _draw_counts(self, bins: Bins, colour: QColor) -> None:
        middles, heights = (bins.index + 0.5) / BINS, bins.count / bins.count.max()
        fill = style.blend(self.palette().color(QPalette.Base), colour, 0.6)
        self.histogram.addItem(
            pg.BarGraphItem(x=middles, height=heights, width=0.9 / BINS, brush=fill, pen=fill)
        )
        self.histogram.setYRange(0, 1.7, padding=0)
        ink = self.palette().color(QPalette.Text)
        for middle, height, count in zip(middles, heights, bins.count, strict=True):
            self.histogram.write(text.brief_count(count), middle, height, (0.5, 0.9), ink)
