"""Scores with their intervals, one under the other, beside the score of all rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.regression.scatter_data import FARTHEST
from orangecontrib.modeleval.core.analyses.subgroups.evaluate import BySubgroup, Profile
from orangecontrib.modeleval.core.analyses.subgroups.gaps import Gap
from orangecontrib.modeleval.core.data import ModelPredictions
from orangecontrib.modeleval.core.metrics.base import Estimate, Metric
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import largest, text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.plot import ClickPlot, Figure

MAX_DRAWN = 16  # subgroups


@dataclass(frozen=True)
class ScoreLine:
    """One row of the plot. `key` is what a click on it stands for."""

    key: str
    label: str
    gap: Gap
    size: int


def lines_of(profile: Profile, sizes: Sequence[int], places: Sequence[int] = ()) -> list[ScoreLine]:
    """Of many subgroups, those with the strongest evidence of a gap, in their own order."""
    labels, gaps = profile.subgroups.labels, profile.gaps
    strength = np.nan_to_num(
        [(1 - gap.p) + 1e-3 * abs(gap.value) / (1 + abs(gap.value)) for gap in gaps]
    )
    places = places or sorted(largest(strength, MAX_DRAWN).tolist())
    return [ScoreLine(labels[n], text.shorten(labels[n], 32), gaps[n], sizes[n]) for n in places]


class LinePlot(ClickPlot):
    """A filled mark has enough rows, and a hollow one is uncertain. A star marks a clear gap."""

    clicked = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.list_rows()
        self.getAxis("bottom").setTickDensity(0.5)
        self._tips: list[str] = []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        adds = bool(event.modifiers() & (Qt.ShiftModifier | Qt.ControlModifier))
        self.clicked.emit(round(self.value_at(event.pos())[1]), adds)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = round(self.value_at(event.pos())[1])
        self.setToolTip(self._tips[row] if 0 <= row < len(self._tips) else "")

    def draw_lines(
        self,
        lines: Sequence[ScoreLine],
        metric: Metric,
        overall: float,
        sheet: ScoreSheet,
        look: style.Look,
        selected: Sequence[str] = (),
    ) -> None:
        self.clear()
        palette, estimates = self.palette(), [line.gap.own.estimate for line in lines]
        drawn = np.array([overall, *(x for e in estimates for x in (e.value, e.low, e.high))])
        drawn = drawn[np.abs(drawn) < FARTHEST]
        low, high = (drawn.min(), drawn.max()) if len(drawn) else (0, 1)
        margin = 0.08 * (high - low) or 0.1 * abs(high) or 0.1
        self.setRange(
            xRange=(low - margin, high + margin), yRange=(-0.75, len(lines) - 0.5), padding=0
        )
        seconds, unit = sheet.formatter.scale(metric, max(-low, high))
        self.getAxis("bottom").setScale(1 / seconds)
        self.name_axis("bottom", sheet.heading(metric) + (f" in{unit}" if unit else ""))
        self._tips = [style.tooltip(line.key, *read_gap(line.gap, metric, sheet)) for line in lines]
        if abs(overall) < FARTHEST:
            self.line([overall] * 2, [-0.75, len(lines)], style.NEUTRAL, dash=Qt.DashLine)
        for y, (line, own) in enumerate(zip(lines, estimates, strict=True)):
            if line.key in selected:
                shade = style.translucent(look.colour, 0.15)
                band = pg.LinearRegionItem(
                    (y - 0.45, y + 0.45), "horizontal", shade, pg.mkPen(None), movable=False
                )
                self.addItem(band, ignoreBounds=True)
            if not abs(own.value) < FARTHEST:
                self.write("undefined", low - margin, y, (0, 0.5))
                continue
            self.line([own.low, own.high], [y, y], look.colour, 3 - 1.5 * line.gap.own.is_uncertain)
            brush = palette.color(QPalette.Base) if line.gap.own.is_uncertain else look.colour
            self.mark(
                [own.value],
                [y],
                symbol=look.symbol,
                size=13,
                brush=brush,
                pen=pg.mkPen(look.colour, width=1.5),
            )
            if line.gap.is_clear:
                self.write("★", own.value, y, (0.5, 1.15), palette.color(QPalette.Text))


def read_gap(gap: Gap, metric: Metric, sheet: ScoreSheet) -> list[str]:
    own, write = gap.own.estimate, sheet.formatter
    if not own.defined:
        return [f"There is no value, because {own.note}."]
    words = [f"{metric.label} is {write.value(metric, own.value)} ({write.interval(metric, own)})."]
    if not math.isnan(gap.p):
        interval = write.interval(metric, Estimate(gap.value, gap.low, gap.high))
        words.append(
            f"The gap to the other rows is {write.value(metric, gap.value)} ({interval}), "
            f"{text.p_value(gap.p)}."
        )
    return words


class ProfilePlot(QWidget):
    """`picked` gives the keys of the lines that the user has selected."""

    picked = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.caption = LinePlot(), Words(0.92)
        self.figure = Figure((self.plot, 1), least=QSize(24, 8))
        stack(self, (self.figure, 100), self.caption, spacing=2).addStretch(1)
        self.lines: Sequence[ScoreLine] = []
        self._shown: tuple[Metric, float, ScoreSheet, style.Look] | None = None
        self._selected: Sequence[str] = []
        self._total = 0
        self.plot.showAxis("right")
        self.plot.clicked.connect(self._on_clicked)
        self.figure.take_keys(self)
        self.figure.redraw.connect(self._draw)

    def set_profile(
        self,
        scored: BySubgroup,
        model: ModelPredictions,
        profile: Profile,
        selected: Sequence[str] = (),
    ) -> None:
        self._total = len(profile.gaps)
        self.set_lines(
            lines_of(profile, scored.sizes),
            profile.metric,
            profile.overall.value,
            scored.sheet,
            model,
            selected,
        )

    def set_lines(
        self,
        lines: Sequence[ScoreLine],
        metric: Metric,
        overall: float,
        sheet: ScoreSheet,
        model: ModelPredictions,
        selected: Sequence[str],
    ) -> None:
        self.lines, self._selected = lines, selected
        self._shown = metric, overall, sheet, style.model_look(sheet, model.position)
        self.figure.draw_when_seen()

    def clear(self) -> None:
        self.lines, self._shown = [], None
        self.figure.draw_when_seen()

    def _draw(self) -> None:
        plot, lines = self.plot, self.lines
        if self._shown is None:
            plot.clear()
            return
        metric, overall, sheet, _ = self._shown
        plot.draw_lines(lines, *self._shown, self._selected)
        self.figure.fit_rows(4 + len(lines) * 4 // 3, 12 + 6 * len(lines))
        plot.label_rows("left", [line.label for line in lines])
        values = (sheet.formatter.value(metric, line.gap.own.estimate.value) for line in lines)
        sizes = (f"  ({text.plural(line.size, 'row')})" * (len(lines) <= 8) for line in lines)
        plot.label_rows("right", [value + size for value, size in zip(values, sizes, strict=True)])
        if abs(overall) < FARTHEST:
            base, side = (
                plot.palette().color(QPalette.Base),
                float(overall > np.mean(plot.viewRange()[0])),
            )
            plot.write(
                f"All rows: {sheet.formatter.value(metric, overall)}",
                overall,
                -0.75,
                (side, 0),
                fill=base,
            )
        words = ["A line is a 95% confidence interval."]
        if any(line.gap.is_clear for line in lines):
            words.append("★ marks a gap that chance does not explain.")
        if any(line.gap.own.is_uncertain for line in lines):
            words.append("A hollow mark is based on few rows, so it is uncertain.")
        if self._total > len(lines):
            words.append(
                f"These are the {len(lines)} of {self._total:,} subgroups with the clearest gaps."
            )
        self.caption.say(" ".join(words))

    def _on_clicked(self, row: int, adds: bool) -> None:
        keys = [line.key for line in self.lines[row : row + 1]] if row >= 0 else []
        kept = [key for key in self._selected if adds and key not in keys]
        self.picked.emit(kept + [key for key in keys if key not in self._selected])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and down select the lines in turn."""
        step = {Qt.Key_Up: -1, Qt.Key_Down: 1}.get(event.key(), 0)
        if not (step and self.lines):
            super().keyPressEvent(event)
            return
        at = max((n for n, line in enumerate(self.lines) if line.key in self._selected), default=-1)
        self.picked.emit([self.lines[min(max(at + step, 0), len(self.lines) - 1)].key])
