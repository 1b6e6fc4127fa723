"""The folds of a cross-validation as strips of rows, with each fold's scores beside its strip."""

import math

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QBrush, QPalette

from orangecontrib.modeleval.core.analyses.fit.fold_chart import FoldChart
from orangecontrib.modeleval.core.analyses.regression.scatter_data import FARTHEST
from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.util import Numbers, text
from orangecontrib.modeleval.views.kit import style
from orangecontrib.modeleval.views.plotting.plot import Figure, Plot

_SCORES = 1.1, 1.7  # where the scores lie, after strips from 0 to 1
_MAX_LABELLED = 20  # folds
_MAX_LISTED = 8  # models


class FoldFigure(Figure):
    def __init__(self) -> None:
        self.plot = Plot()
        super().__init__((self.plot, 1), least=QSize(24, 16))
        self.plot.list_rows()
        self.plot.showAxis("right")
        for side in "left", "bottom":
            self.plot.getAxis(side).setPen(pg.mkPen(None))
        self._chart: FoldChart | None = None
        self.redraw.connect(self._draw)

    def set_chart(self, chart: FoldChart | None) -> None:
        self._chart = chart
        self.draw_when_seen()

    def _draw(self) -> None:
        self.plot.clear()
        if (chart := self._chart) is None:
            return
        turns, listed = len(chart.plan), list(range(len(chart.models)))
        listed = listed if len(listed) <= _MAX_LISTED else [chart.focused]
        line = turns / (16 - len(listed))  # the height of the headings, and of each mean
        means = {model: turns - 0.5 + line * (n + 1.3) for n, model in enumerate(listed)}
        ends = -0.5 - line, max(means.values()) + 0.6 * line
        self.plot.setRange(xRange=(0, _SCORES[1] + 0.02), yRange=ends, padding=0)
        self._draw_strips(chart.plan)
        self._draw_scores(chart, means, ends[1])
        self._name_rows(chart, min(means.values()))

    def _draw_strips(self, plan: FoldPlan) -> None:
        plot, palette, y = self.plot, self.palette(), np.arange(len(plan))
        starts, ends, learned = (places / plan.size for places in plan.spans())
        training = style.blend(palette.color(QPalette.Base), style.RIGHT, 0.4)
        for left, right, brush in (
            (0 * starts, learned, QBrush(training)),
            (starts, ends, QBrush(style.WRONG)),
            (starts, ends, QBrush(palette.color(QPalette.Base), Qt.BDiagPattern)),
        ):
            bars = pg.BarGraphItem(
                x0=left, x1=right, y=y, height=0.78, brush=brush, pen=pg.mkPen(None)
            )
            plot.addItem(bars, ignoreBounds=True)
        ink = palette.color(QPalette.Text)
        if plan.order is None:
            plot.write("Test", 0, -0.45, (0, 1), ink, 1.01)
            plot.write("Training", max((ends[0] + 1) / 2, 0.3), -0.45, (0.5, 1), ink, 1.01)
        else:
            plot.write("Training", 0, -0.45, (0, 1), ink, 1.01)
            plot.write("Test", ends[-1], len(plan) - 0.55, (1, 0), ink, 1.01)

    def _draw_scores(self, chart: FoldChart, means: dict[int, float], bottom: float) -> None:
        """`means` says where the line of each model's mean is."""
        plot, scores, ink = self.plot, chart.scores, self.palette().color(QPalette.Text)
        spread = np.nan_to_num(scores.sd)
        known = np.concatenate((scores.by_fold.ravel(), scores.mean - spread, scores.mean + spread))
        known = np.append(known, chart.baseline)
        known = known[np.abs(known) < FARTHEST]
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        if math.isclose(low, high):
            low, high = low - 0.1 * (abs(low) or 1), high + 0.1 * (abs(high) or 1)

        def placed(values: Numbers) -> Numbers:
            return _SCORES[0] + (values - low) / (high - low) * (_SCORES[1] - _SCORES[0])

        ticks = plot.getAxis("bottom").tickValues(low, high, 150)[0][1]
        rows = "The rows, " + (
            "sorted by fold" if chart.plan.order is None else "from early to late"
        )
        plot.getAxis("bottom").setTicks(
            [[(0.5, rows), *((placed(x), text.quantity(x)) for x in ticks)]]
        )
        height, faint = [-0.5, bottom], style.muted(self.palette(), 0.12)
        for tick in ticks:
            plot.line([placed(tick)] * 2, height, faint)
        plot.write(chart.score.metric.label, sum(_SCORES) / 2, -0.45, (0.5, 1), ink, 1.01)
        models, y = len(chart.models), np.arange(len(chart.plan))
        for model, level in means.items():
            look, shift = (
                style.look_at(model, models),
                ((model + 0.5) / models - 0.5) * (len(means) > 1),
            )
            own, mean = scores.by_fold[model], scores.mean[model]
            marks = {"symbol": look.symbol, "brush": look.colour, "pen": None}
            drawn = np.abs(own) < FARTHEST
            size = 9 if len(y) <= _MAX_LABELLED else 5
            plot.mark(placed(own[drawn]), y[drawn] + 0.4 * shift, size=size, **marks)
            label = f"{text.shorten(chart.models[model], 24)}: {chart.mean_and_spread(model)}"
            plot.write(label, 0.96, level, (1, 0.5), ink, 1.01 if model == chart.focused else 1)
            plot.mark([0.99], [level], size=9, **marks)
            plot.line(placed(mean + spread[model] * np.array([-1, 1])), [level] * 2, look.colour, 2)
            if abs(mean) < FARTHEST:
                plot.mark([placed(mean)], [level], size=12, **marks)
        if abs(chart.baseline) < FARTHEST:
            x = placed(chart.baseline)
            plot.line([x, x], height, style.NEUTRAL, dash=Qt.DashLine)
            plot.write("Baseline", x, len(y) - 0.55, (float(x > sum(_SCORES) / 2), 0))

    def _name_rows(self, chart: FoldChart, of_means: float) -> None:
        plan, own = chart.plan, chart.scores.by_fold[chart.focused]
        names = {turn: f"Fold {turn % plan.folds + 1}" for turn in range(len(plan))}
        values = {
            turn: text.number(value) for turn, value in enumerate(own) if not math.isnan(value)
        }
        if len(plan) > _MAX_LABELLED:
            step, what = (plan.folds, "Repeat") if plan.repeats > 1 else (1, "Fold")
            starts = range(0, len(plan), step * math.ceil(len(plan) / step / 10))
            names, values = {turn: f"{what} {turn // step + 1}" for turn in starts}, {}
        self.plot.label_rows("left", [*names.values(), "Mean ± SD"], [*names, of_means])
        self.plot.label_rows("right", list(values.values()), list(values))
