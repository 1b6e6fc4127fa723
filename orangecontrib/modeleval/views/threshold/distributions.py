"""The two classes' probabilities, which the threshold cuts into TP, FN, FP and TN."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QBrush, QPalette
from AnyQt.QtWidgets import QGraphicsItem

from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.metrics.labels import COST
from orangecontrib.modeleval.core.util import Floats, text
from orangecontrib.modeleval.views.kit import style

from .drag_plot import DragFigure, DragPlot
from .threshold_plot import draw_cost, plotted_thresholds

_BARS = 25
_TALLEST = 0.8  # of each class's half of the plot, which leaves a line for its two labels
#: Whether each outcome is above the middle (1) or below, and right of the threshold (1) or left.
_PLACES = {"TP": (1, 1), "FN": (1, -1), "FP": (-1, 1), "TN": (-1, -1)}


class DistributionPlot(DragFigure):
    """Each class is scaled to its own tallest bar. The objective is plotted underneath."""

    def __init__(self) -> None:
        self.rows, self.aim = DragPlot(""), DragPlot("")
        super().__init__((self.rows, 7), (self.aim, 3))
        self.rows.setYRange(-1.05, 1.2, padding=0)
        self.rows.getAxis("left").setTicks([[]])
        for side in "left", "bottom":
            self.rows.getAxis(side).setPen(pg.mkPen(None))
        self.labels: dict[str, pg.TextItem] = {}
        self.bars: dict[str, list[pg.BarGraphItem]] = {}
        self.rows.getViewBox().sigResized.connect(self._place_labels)

    def _draw(self, tuning: Tuning) -> None:
        plot, palette = self.rows, self.palette()
        ink, base = palette.color(QPalette.Text), palette.color(QPalette.Base)
        self._edges = self.axis.grid(_BARS)
        self._scales = [
            _TALLEST / (side.max() or 1) for side in self._rows_between(tuning, self._edges)
        ]
        for kind, colour in style.OUTCOMES.items():
            hatch = [] if kind in ("TP", "TN") else [QBrush(style.ink_on(colour), Qt.BDiagPattern)]
            self.bars[kind] = [
                pg.BarGraphItem(x0=[0], x1=[0], height=[0], brush=brush, pen=base)
                for brush in (colour, *hatch)
            ]
            for item in self.bars[kind]:
                plot.addItem(item, ignoreBounds=True)
            self.labels[kind] = plot.write(
                "", 0, 0, (0.5, 0.5), style.ink_on(colour), 1.25, fill=colour
            )
            self.labels[kind].setZValue(11)
        plot.line([self.axis.low, self.axis.high], [0, 0], style.muted(palette))
        for name, y in zip(tuning.focus.class_names, (0.5, -0.5), strict=True):
            words = f"Actually\n{text.quoted(text.shorten(name, 12))}"
            plot.write(words, self.axis.low, y, (0.5, 1.3), ink, angle=90)
        plot.getViewBox().setFlag(QGraphicsItem.ItemClipsChildrenToShape, False)
        self.handle = plot.write("◀ drag ▶", 0, 1.12, (0.5, 0.5), base, fill=ink)
        self.handle.setZValue(11)
        self._draw_aim(tuning)

    def _draw_aim(self, tuning: Tuning) -> None:
        aim = tuning.rule.aim
        colour = style.model_look(tuning.sheet, tuning.focus.model.position).colour
        self.aim.name_axis("left", aim.label)
        if aim.key == COST:
            draw_cost(self.aim, tuning, self.axis, colour)
            return
        thresholds = plotted_thresholds(tuning, self.axis)
        values = aim.formula(tuning.counts(thresholds))
        self.aim.line(self.axis.place(thresholds), values, colour, 2)
        self.aim.setYRange(np.fmin.reduce(values, initial=0), 1, padding=0.08)
        self.aim.getAxis("left").setTicks([[(0, "0"), (1, "1")]])

    @staticmethod
    def _rows_between(tuning: Tuning, edges: Floats) -> tuple[Floats, Floats]:
        """The positive and the negative rows in each bin. The outer bins are open."""
        counts = tuning.counts(np.array([0, *edges[1:-1], 2]))
        return -np.diff(counts.tp), -np.diff(counts.fp)

    def move_line(self, tuning: Tuning) -> None:
        """The bar that the line runs through is cut in two, by its rows on each side."""
        super().move_line(tuning)
        if not self.isVisible() or not self.rows.listDataItems():
            self.figure.draw_when_seen()
            return
        cut = int(np.clip(np.searchsorted(self._edges, tuning.line), 1, _BARS))
        places = self.axis.place(np.insert(self._edges, cut, tuning.line))
        edges = np.insert(self._edges, cut, tuning.threshold)
        edges[:cut], edges[cut:] = edges[:cut].clip(max=edges[cut]), edges[cut:].clip(edges[cut])
        rows = self._rows_between(tuning, edges)
        for kind, (up, right) in _PLACES.items():
            side = slice(cut, None) if right > 0 else slice(cut)
            own = rows[up < 0][side]
            heights = np.where(own > 0, (own * self._scales[up < 0]).clip(0.025, _TALLEST), 0)
            for item in self.bars[kind]:
                item.setOpts(x0=places[:-1][side], x1=places[1:][side], height=up * heights)
        for kind, count in zip(_PLACES, tuning.counts(tuning.threshold).cells, strict=True):
            self.labels[kind].setText(f"{kind} {text.count(count)}")
        self._place_labels()

    def _place_labels(self) -> None:
        """Each stands beside the line, and makes way for its neighbour at the plot's ends."""
        if not self.labels or self.labels["TP"].scene() is None:
            return
        line, pixel = self.rows.marker.value(), self.rows.getViewBox().viewPixelSize()[0]
        for left, right, y in ("FN", "TP", 0.92), ("TN", "FP", -0.94):
            before, after = (
                pixel * (self.labels[k].textItem.boundingRect().width() + 16) for k in (left, right)
            )
            middle = min(max(line, self.axis.low + before), self.axis.high - after)
            self.labels[left].setPos(middle - before / 2, y)
            self.labels[right].setPos(middle + after / 2, y)
        half = pixel * self.handle.textItem.boundingRect().width() / 2
        self.handle.setPos(min(max(line, self.axis.low), self.axis.high - half), 1.12)
