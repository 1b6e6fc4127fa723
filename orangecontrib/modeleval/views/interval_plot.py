"""One score for all models, as points with intervals against the baseline."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt

from ..core import text
from ..core.metric import AnyMetric
from ..core.sheet import ScoreSheet
from . import style
from .plots import Figure, Plot


class IntervalPlot(Figure):
    def __init__(self) -> None:
        self.plot = plot = Plot()
        super().__init__((plot, 1), least=QSize(30, 10))
        self._shown: tuple[ScoreSheet, AnyMetric] | None = None
        plot.invertY()
        plot.getAxis("left").setWidth(None)
        plot.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.redraw.connect(self._draw)

    def set_scores(self, sheet: ScoreSheet | None, metric: AnyMetric) -> None:
        self._shown = (sheet, metric) if sheet else None
        self._draw()

    def _draw(self) -> None:
        plot = self.plot
        plot.clear()
        if self._shown is None:
            return
        sheet, metric = self._shown
        plot.name_axis(
            "bottom", f"{sheet.heading(metric)} with its 95% interval; {metric.better} is better"
        )
        estimates = [row.estimates[metric.name] for row in sheet.rows]
        bounds = [x for e in estimates for x in (e.value, e.low, e.high) if np.isfinite(x)]
        low, high = min([0, *bounds]), max([0, *bounds]) or 1
        plot.setRange(xRange=(low, high), yRange=(-0.5, len(estimates) - 0.5), padding=0.03)
        names = [(y, text.shorten(row.model, 26)) for y, row in enumerate(sheet.rows)]
        plot.getAxis("left").setTicks([names])
        self.least.setHeight(5 + len(names) * 4 // 3)
        self.updateGeometry()
        for y, (row, estimate) in enumerate(zip(sheet.rows, estimates, strict=True)):
            if not estimate.defined:
                plot.write(f"undefined: {estimate.note}", low, y, (0, 0.5))
                continue
            look = style.model_look(sheet, row.position)
            if row.position is None:
                plot.addItem(
                    pg.InfiniteLine(estimate.value, pen=pg.mkPen(look.colour, style=Qt.DashLine))
                )
            plot.plot([estimate.low, estimate.high], [y, y], pen=pg.mkPen(look.colour, width=2.5))
            plot.mark(
                [estimate.value], [y], symbol=look.symbol, size=13, brush=look.colour, pen=None
            )
