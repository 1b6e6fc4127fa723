"""A regression's linked plots. They share one selection."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from AnyQt.QtGui import QColor, QKeyEvent, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.regression.residuals import PREDICTED, Residuals
from orangecontrib.modeleval.core.analyses.regression.scatter_data import ScatterData
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.brush_plot import BrushPlot
from orangecontrib.modeleval.views.plotting.plot import Figure, sideways

from .score_overlay import draw_score

_BANDS = 10


class _RowFigure(QWidget):
    """Plots with a line of words under them."""

    brushed = Signal(object, bool)

    def __init__(self, *plots: tuple[BrushPlot, int], least: QSize) -> None:
        super().__init__()
        self._residuals: Residuals | None = None
        self._plots = [plot for plot, _ in plots]
        self.caption = Words(0.92)
        self.figure = figure = Figure(*plots, least=least, beside=True)
        stack(self, (figure, 1), self.caption, spacing=2)
        self._band = -1  # that the arrow keys are at
        figure.take_keys(self)
        figure.redraw.connect(self._redraw)
        for plot in self._plots:
            plot.brushed.connect(self.brushed)

    def set_residuals(self, residuals: Residuals | None) -> None:
        self._residuals = residuals
        self.figure.draw_when_seen()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right select the rows band by band; with Shift, earlier bands stay."""
        if not sideways(event) or (across := self._plots[0].sides[0]) is None:
            super().keyPressEvent(event)
            return
        edges = np.linspace(*across.span, (len(across.labels) or _BANDS) + 1).tolist()
        self._band = min(max(self._band + sideways(event), 0), len(edges) - 2)
        box = [[across.what, across.column, *edges[self._band : self._band + 2]]]
        self.brushed.emit(box, bool(event.modifiers() & Qt.ShiftModifier))

    def _redraw(self) -> None:
        for plot in self._plots:
            plot.clear_rows()
        if residuals := self._residuals:
            look = style.model_look(residuals.sheet, residuals.focus.model.position)
            self._draw(residuals, look.colour)
            for plot in self._plots:
                plot.draw_boxes(residuals.boxes)

    def _draw(self, residuals: Residuals, colour: QColor) -> None:
        raise NotImplementedError

    def _explain(self, cloud: ScatterData, first: str) -> None:
        sentences = [first]
        if cloud.rows.density is not None:
            most = text.plural(int(cloud.rows.density.max()), "row")
            sentences.append(f"A darker square has more rows, up to {most}.")
        if self._residuals and self._residuals.without:
            sentences.append(
                "The crosses are left out."
                if len(cloud.left_out.x)
                else "The orange rows are left out."
            )
        if cloud.missing:
            sentences.append(f"Not drawn: {text.plural(cloud.missing, 'row')} with no value.")
        self.caption.say(" ".join(sentences))


class FitPlot(_RowFigure):
    """Predicted against actual."""

    def __init__(self) -> None:
        self.plot = BrushPlot()
        super().__init__((self.plot, 1), least=QSize(21, 13))
        self._metric: Metric | None = None
        self.plot.getAxis("left").setTickDensity(0.9)
        self.plot.getAxis("bottom").setTickDensity(0.5)

    def show_score(self, metric: Metric) -> None:
        """Draw what this score measures."""
        self._metric = metric
        self.figure.draw_when_seen()

    def _draw(self, residuals: Residuals, colour: QColor) -> None:
        cloud, target = residuals.fit, text.shorten(residuals.focus.predictions.target, 18)
        self.plot.draw_cloud(cloud, colour, (f"Actual {target}", f"Predicted {target}"))
        self.plot.line(cloud.x_span, cloud.y_span, style.muted(self.palette()), dash=Qt.DashLine)
        words = ""
        if self._metric:
            sheet = residuals.without or residuals.sheet
            row = next(row for row in sheet.rows if row.model == residuals.focus.model.name)
            mean = residuals.mean
            words = draw_score(
                self.plot, cloud, self._metric, row.estimates[self._metric.key].value, mean
            )
        self._explain(cloud, words or "Above the dashed line, a prediction is too high.")


class ErrorPlot(_RowFigure):
    """The errors against the predictions or a column, beside their distribution."""

    def __init__(self) -> None:
        self.plot, self.histogram = BrushPlot(), BrushPlot()
        super().__init__((self.plot, 3), (self.histogram, 1), least=QSize(26, 16))
        self.histogram.hideAxis("left")
        self.histogram.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.histogram.name_axis("bottom", "Rows")

    def _draw(self, residuals: Residuals, colour: QColor) -> None:
        cloud, palette = residuals.against, self.palette()
        across = "Predicted" if cloud.x.what == PREDICTED else text.shorten(cloud.x.column, 30)
        self.plot.draw_cloud(cloud, colour, (across, "Residual (actual − predicted)"))

        bins, histogram = residuals.histogram, self.histogram
        histogram.sides = None, bins.dimension
        histogram.setRange(xRange=(0, bins.rows.max()), yRange=cloud.y_span, padding=0.04)
        histogram.getAxis("bottom").setTicks(
            [[(0, "0"), (top := int(bins.rows.max()), text.brief_count(top))]]
        )
        fill = style.blend(palette.color(QPalette.Base), colour, 0.6)
        for counts, brush in (bins.rows, fill), (bins.selected, palette.color(QPalette.Text)):
            # A bin with one row among a million still shows.
            width = np.where(counts > 0, np.maximum(counts, top / 50), 0)
            edges = {"y0": bins.edges[:-1], "y1": bins.edges[1:]}
            histogram.addItem(
                pg.BarGraphItem(x0=0, width=width, brush=brush, pen=pg.mkPen(None), **edges)
            )
        for plot in self.plot, histogram:
            pen = pg.mkPen(style.muted(palette), style=Qt.DashLine)
            plot.addItem(pg.InfiniteLine(0, angle=0, pen=pen), ignoreBounds=True)
        self._explain(
            cloud, "A residual is the error of one row. Above 0, the prediction is too low."
        )
