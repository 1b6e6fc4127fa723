"""The chosen scores and the cost, against the threshold."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QPalette

from orangecontrib.modeleval.core.analyses.threshold.evaluate import describe_range
from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.metrics.labels import COST
from orangecontrib.modeleval.core.util import Floats, text
from orangecontrib.modeleval.views.kit import style

from .drag_plot import DragFigure, DragPlot
from .score_axis import ProbabilityAxis

# Each line has a dash of its own as well as a colour. None is the palette's text colour.
_LINES = {
    "Precision": (style.WRONG, Qt.DashLine),
    "Recall": (style.RIGHT, Qt.DotLine),
    "F1": (None, Qt.SolidLine),
    "Specificity": (QColor("#2fa37c"), Qt.DashDotLine),
    "Accuracy": (QColor("#9a6fd0"), Qt.DashDotDotLine),
    "Flagged": (style.NEUTRAL, (8, 3)),
    "MCC": (QColor("#d1588f"), (2, 1)),
    "Informedness": (QColor("#a8912a"), (8, 1, 2, 1)),
    "F-beta": (QColor("#2aa3b8"), (12, 1)),
}
CURVES = (*list(_LINES)[:-1], COST)
DEFAULT_CURVES = "Precision", "Recall", "F1", COST


class ThresholdPlot(DragFigure):
    """The focused model's. What the objective is about is drawn whatever `curves` names."""

    def __init__(self) -> None:
        self.scores, self.cost = DragPlot("Score"), DragPlot("Cost per row")
        super().__init__((self.scores, 3), (self.cost, 2))
        self.curves: Sequence[str] = DEFAULT_CURVES
        self._legend = self.scores.add_legend()

    def _draw(self, tuning: Tuning) -> None:
        rule, thresholds = tuning.rule, plotted_thresholds(tuning, self.axis)
        wanted = {
            *self.curves,
            *((rule.aim.key,) if rule.tunes else ()),
            rule.bounded and rule.bounded.key,
        }
        self._draw_scores(tuning, thresholds, [name for name in _LINES if name in wanted])
        self.cost.setVisible(COST in wanted)
        if COST in wanted:
            draw_cost(self.cost, tuning, self.axis, self.palette().color(QPalette.Text))
        self.caption.say(" ".join(self._draw_marks(tuning)))

    def _draw_scores(self, tuning: Tuning, thresholds: Floats, names: list[str]) -> None:
        counts, ink, least = tuning.counts(thresholds), self.palette().color(QPalette.Text), 0.0
        lines = {}
        for metric in filter(None, map(tuning.sheet.metric, names)):
            colour, dash = _LINES[metric.key]
            values = metric.formula(counts)
            lines[metric.label] = self.scores.line(
                self.axis.place(thresholds), values, colour or ink, 2, dash
            )
            least = np.fmin.reduce(values, initial=least)
        self._legend.show_lines(lines, ink)
        self.scores.setYRange(least, 1, padding=0.04)
        self.scores.getAxis("left").setTicks([[(n / 2, f"{n / 2:g}") for n in range(-2, 3)]])
        if tuning.rule.bounded:
            ends, bound = [self.axis.low, self.axis.high], tuning.rule.bound
            self.scores.line(ends, [bound] * 2, style.muted(self.palette()))

    def _draw_marks(self, tuning: Tuning) -> Iterator[str]:
        """Gives the sentences that explain them."""
        palette, index = self.palette(), self.axis.place
        if good := tuning.good_range:
            shade = QColor(style.model_look(tuning.sheet, tuning.focus.model.position).colour)
            shade.setAlphaF(0.16)
            for plot in self.scores, self.cost:
                band = pg.LinearRegionItem(
                    index(good), brush=shade, pen=pg.mkPen(None), movable=False
                )
                plot.addItem(band, ignoreBounds=True)
            yield (
                "The shaded thresholds are nearly as good "
                f"({describe_range(good, tuning.focus.scale())})."
            )
        if by_fold := tuning.by_fold.get(tuning.focus.model.name):
            ink = palette.color(QPalette.Text)
            self.scores.mark(
                index(by_fold), [0.04] * len(by_fold), symbol="t1", size=8, brush=ink, pen=None
            )
            yield (
                f"▲ marks the threshold of each of {len(by_fold)} folds "
                f"({describe_range(by_fold, tuning.focus.scale())})."
            )
        if tuning.rule.aim.key == COST and not math.isnan(textbook := tuning.bayes_threshold):
            pen = pg.mkPen(style.muted(palette), style=Qt.DashLine)
            for plot in self.scores, self.cost:
                plot.addItem(pg.InfiniteLine(index(textbook), pen=pen), ignoreBounds=True)
            yield (
                "For a calibrated model, the costs give the dashed line "
                f"({text.probability(textbook)})."
            )


def plotted_thresholds(tuning: Tuning, axis: ProbabilityAxis) -> Floats:
    """Thresholds that are close together both along the axis and where rows are dense."""
    dense = tuning.sweep.quantile_grid(len(tuning.sweep) // 100 + 1)
    return np.unique([*axis.grid(400), *dense, min(tuning.threshold, 1)])


def draw_cost(plot: DragPlot, tuning: Tuning, axis: ProbabilityAxis, colour: QColor) -> None:
    thresholds = plotted_thresholds(tuning, axis)
    cost = tuning.rule.cost.formula(tuning.counts(thresholds))
    # With a rare class, always predicting it costs so much that it would flatten the rest.
    cheaper, dearer = sorted((cost[0], cost[-1]))
    least = min(cost.min(), 0)
    most = min(max(dearer, cost.max()), least + 4 * (cheaper - least) or math.inf)
    low, high = (float(f"{end:.2g}") for end in (least, max(most, 0)))
    high = high if high > low else 1
    cost[cost > high + (high - low)] = np.nan
    plot.line(axis.place(thresholds), cost, colour, 2)
    plot.setYRange(low, high + 0.2 * (high - low), padding=0)
    plot.getAxis("left").setTicks([[(end, f"{end:g}") for end in {low, 0, high}]])
