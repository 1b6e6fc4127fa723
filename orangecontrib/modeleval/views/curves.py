"""Two linked plots of the same thresholds: ROC and precision-recall, or gains and lift."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QPoint, QSize, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPalette
from AnyQt.QtWidgets import QGraphicsItem, QWidget

from orangecontrib.modeleval.core.analyses.curves import MAX_CURVES, READINGS, Curve, Curves
from orangecontrib.modeleval.core.metrics.labels import CELLS, FLAGGED, Counts
from orangecontrib.modeleval.core.util import Floats, text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.plot import PROBABILITY_TICKS, Figure, Plot, sideways

_CROWD = 8  # more curves get thin lines, which hide less and are painted several times faster
_REACH = 25  # pixels from a curve within which the mouse points at it


@dataclass(frozen=True)
class CurveKind:
    """`x` and `y` name `READINGS`. A `stepped` curve holds each y back to the x before it."""

    x: str
    y: str
    x_label: str
    y_label: str
    stepped: bool = False

    def points(self, counts: Counts) -> Floats:
        return np.array([READINGS[self.x](counts), READINGS[self.y](counts)])

    def path(self, counts: Counts) -> tuple[Floats, Floats]:
        x, y = self.points(counts)
        return (x.repeat(2)[1:-1], y.repeat(2)[2:]) if self.stepped else (x, y)

    def chance(self, prevalence: float) -> tuple[float, float]:
        """Where guessing lies, at the left and at the right."""
        return {"Precision": (prevalence,) * 2, "Lift": (1, 1)}.get(self.y, (0, 1))


#: Each view's label, and its two plots.
VIEWS = {
    "roc_pr": (
        "ROC and precision-recall",
        CurveKind(
            "False positive rate",
            "Recall",
            "False positive rate",
            "True positive rate (recall)",
        ),
        CurveKind("Recall", "Precision", "Recall", "Precision", stepped=True),
    ),
    "gains_lift": (
        "Cumulative gains and lift",
        CurveKind("Flagged", "Recall", "Share predicted positive", "Share of positives found"),
        CurveKind("Flagged", "Lift", "Share predicted positive", "Lift over guessing"),
    ),
}


class CurvePlot(Plot):
    """`pointed` gives the place of a curve and of a point on it, or -1 twice."""

    pointed = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.points: list[Floats] = []
        self.ring = pg.ScatterPlotItem(size=13, brush=None, useCache=False, antialias=True)
        self.ring.setZValue(10)
        self.legend = self.add_legend()
        self.setXRange(0, 1, padding=0.02)
        # All curves are within the range, and a small plot's padding is narrower than a mark.
        self.getViewBox().setFlag(QGraphicsItem.ItemClipsChildrenToShape, False)
        self.getAxis("bottom").setTicks(PROBABILITY_TICKS)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = np.array(self.value_at(event.pos()))[:, np.newaxis]
        reach = np.array(self.value_at(event.pos() + QPoint(_REACH, _REACH)))[:, np.newaxis] - here
        nearest = 1.0, -1, -1
        for index, points in enumerate(self.points):
            distances = np.nan_to_num(np.hypot(*((points - here) / reach)), nan=np.inf)
            if distances.min() <= min(nearest[0] + 0.15, 1):  # later curves lie on top
                nearest = distances.min(), index, int(distances.argmin())
        self.pointed.emit(*nearest[1:])

    def leaveEvent(self, _event: QEvent) -> None:
        self.pointed.emit(-1, -1)


class CurvePlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots, self.readout = (CurvePlot(), CurvePlot()), Words()
        self._found: Curves | None = None
        self._kinds: tuple[CurveKind, ...] = ()
        self._curves: list[Curve] = []
        self.figure = figure = Figure(
            *((plot, 1) for plot in self.plots), least=QSize(26, 14), beside=True
        )
        stack(self, (figure, 1), self.readout, spacing=2)
        self.readout.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so nothing jumps
        self._pointed = -1, -1
        figure.take_keys(self)
        figure.redraw.connect(self._draw)
        for plot in self.plots:
            plot.pointed.connect(self.point_at)

    def set_curves(self, result: Curves | None, view: str) -> None:
        self._found, self._kinds = result, VIEWS.get(view, VIEWS["roc_pr"])[1:]
        self.figure.draw_when_seen()

    def _draw(self) -> None:
        result = self._found
        # The focused model comes last, so it is on top, and wins where curves coincide.
        self._curves = (
            []
            if result is None
            else sorted(result.curves, key=lambda c: c.model == result.focus.model.name)
        )
        for plot, kind in zip(self.plots, self._kinds, strict=False):
            plot.clear()
            plot.points = [kind.points(curve.counts) for curve in self._curves]
            if result is not None:
                self._draw_plot(plot, kind, result)
        self.point_at(-1, -1)

    def _draw_plot(self, plot: CurvePlot, kind: CurveKind, result: Curves) -> None:
        palette, by_class, lines = self.palette(), result.by_class is not None, {}
        colour = style.model_look(result.sheet, result.focus.model.position).colour
        for fold in result.fold_curves:
            plot.line(
                *kind.path(fold.counts), style.blend(palette.color(QPalette.Base), colour, 0.4)
            )
        plain = 1.3 if len(self._curves) <= _CROWD else 1
        for index, curve in enumerate(self._curves):
            look = (
                style.class_look(index, len(self._curves))
                if by_class
                else style.model_look(result.sheet, curve.position)
            )
            width = 2.2 if curve.model == result.focus.model.name and not by_class else plain
            lines[curve.positive if by_class else curve.model] = plot.marked_line(
                *kind.path(curve.counts), look, index, width
            )
            if index == 0 or (by_class and kind.y == "Precision"):
                ends = kind.chance(curve.counts.tp[-1] / curve.counts.total[-1])
                own = by_class and kind.y == "Precision"
                chance = plot.line(
                    [0, 1], ends, look.colour if own else style.NEUTRAL, dash=Qt.DashLine
                )
        named = [curve.positive if by_class else curve.model for curve in result.curves]
        lines = {name: lines[name] for name in named} | {"Baseline": chance}
        plot.legend.show_lines(lines, palette.color(QPalette.Text))
        drawn = (*plot.points, *(kind.points(fold.counts) for fold in result.fold_curves))
        top = max(np.fmax.reduce(points[1], initial=1) for points in drawn)
        plot.setYRange(0, top, padding=0.02)
        plot.getAxis("left").setTicks(None if kind.y == "Lift" else PROBABILITY_TICKS)
        plot.name_axis("left", kind.y_label)
        plot.name_axis("bottom", kind.x_label)
        plot.ring.setPen(pg.mkPen(palette.color(QPalette.Text), width=2))
        plot.addItem(plot.ring, ignoreBounds=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go along a curve in about 50 steps; up and down go to another."""
        along, across = sideways(event), {Qt.Key_Up: 1, Qt.Key_Down: -1}.get(event.key(), 0)
        if not (along or across) or not self._curves:
            super().keyPressEvent(event)
            return
        index, point = self._pointed
        last = len(self._curves[index].thresholds) - 1
        reached = min(max(point + along * (last // 50 + 1), 0), last) / max(last, 1)
        index = (index + across) % len(self._curves)
        self.point_at(index, round(reached * (len(self._curves[index].thresholds) - 1)))

    def point_at(self, index: int, point: int) -> None:
        self._pointed = index, point
        for plot in self.plots:
            result = plot.points[index][:, point] if index >= 0 else np.full(2, np.nan)
            plot.ring.setData(*(result[:, np.newaxis] if np.isfinite(result).all() else ([], [])))
        self.readout.say(self._read(self._curves[index], point) if index >= 0 else self._hint())

    def _read(self, curve: Curve, point: int) -> str:
        counts, scale = (
            curve.counts.at(point),
            self._found.focus.scale(curve.model) if self._found else None,
        )
        cells = ", ".join(
            f"{c.key} {text.count(n)}" for c, n in zip(CELLS, counts.cells, strict=True)
        )
        names = dict.fromkeys(name for kind in self._kinds for name in (kind.y, kind.x))
        scores = ", ".join(
            (
                f"{(FLAGGED.label if name == FLAGGED.key else name).lower()} "
                f"{text.number(READINGS[name](counts))}"
            )
            for name in names
        )
        return (
            f"{text.shorten(curve.model, 30)}, {text.quoted(curve.positive)} at threshold "
            f"{curve.describe_threshold(point, scale)}: {cells}; {scores}."
        )

    def _hint(self) -> str:
        if (result := self._found) is None:
            return ""
        name = text.shorten(result.focus.model.name)
        if result.by_class:
            most = (
                f", for the {MAX_CURVES} most common"
                if len(result.by_class.classes) > MAX_CURVES
                else ""
            )
            return f"Each curve is one class of {name} against the rest{most}."
        if result.fold_curves:
            return f"The thin lines are {text.plural(len(result.fold_curves), 'fold')} of {name}."
        return "Higher curves are better. Point at one to read its threshold."
