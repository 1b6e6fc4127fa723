"""The threshold as a point on the ROC curve, and the scores to expect from it."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QRect, QSize, Qt
from AnyQt.QtGui import QPainter, QPaintEvent, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.threshold.evaluate import TUNING_IS_OPTIMISTIC
from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.metrics.labels import COST, RECALL, SPECIFICITY, Counts
from orangecontrib.modeleval.core.util import Numbers, text
from orangecontrib.modeleval.views.kit import style
from orangecontrib.modeleval.views.plotting.plot import Figure, Plot


class RocPoint(Figure):
    """A small ROC curve, on which a ring follows the threshold."""

    def __init__(self) -> None:
        self.plot = Plot("Recall")
        super().__init__((self.plot, 1), least=QSize(10, 7))
        self._tuning: Tuning | None = None
        self.ring = pg.ScatterPlotItem()
        self.plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.06)
        self.plot.name_axis("bottom", "False positive rate")
        for side in "left", "bottom":
            self.plot.getAxis(side).setTicks([[(0, "0"), (1, "1")]])
        self.redraw.connect(self._draw)

    def set_tuning(self, tuning: Tuning | None) -> None:
        self._tuning = tuning
        self.draw_when_seen()

    def move_point(self, tuning: Tuning) -> None:
        self._tuning = tuning
        x, y = _rates(tuning.counts(np.array([tuning.threshold])))
        self.ring.setData(x, y)

    def _draw(self) -> None:
        plot, palette = self.plot, self.palette()
        plot.clear()
        if (tuning := self._tuning) is None:
            return
        plot.getAxis("left").setWidth(plot.tick_metrics.height() + plot.title_height)
        colour = style.model_look(tuning.sheet, tuning.focus.model.position).colour
        plot.line([0, 1], [0, 1], style.muted(palette, 0.3), dash=Qt.DashLine)
        plot.line(*_rates(tuning.counts(tuning.sweep.thresholds(300))), colour, 2)
        plot.write("ROC curve", 1, 0, (1, 1))
        pen = pg.mkPen(palette.color(QPalette.Text), width=2)
        self.ring = plot.mark([0], [0], size=13, brush=palette.color(QPalette.Base), pen=pen)
        self.move_point(tuning)


def _rates(counts: Counts) -> tuple[Numbers, Numbers]:
    return 1 - SPECIFICITY.formula(counts), RECALL.formula(counts)


class AimCard(QWidget):
    """What the threshold is tuned for: on these rows, beside what to expect on new ones."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.lines: list[tuple[str, str, bool]] = []  # a label, a value, and whether it is bold
        self.setToolTip(style.tooltip(TUNING_IS_OPTIMISTIC))

    def set_tuning(self, tuning: Tuning) -> None:
        aim, sheet, before = tuning.rule.aim, tuning.sheet, self.sizeHint()
        rows = [row for row in sheet.rows if row.model == tuning.focus.model.name]
        labels = [f"At threshold {text.exact(tuning.in_units())}"]
        labels += [row.set_label.capitalize() for row in rows[1:]]
        if tuning.untuned and tuning.threshold != 0.5:
            rows, labels = [tuning.untuned, *rows], ["At threshold 0.5", *labels]
        self.title = "Cost per row" if aim.key == COST else aim.label
        self.lines = [
            (label, sheet.formatter.value(aim, row.estimates[aim.key].value), row is rows[-1])
            for label, row in zip(labels, rows, strict=True)
        ]
        self.setAccessibleName("; ".join((self.title, *(f"{a}: {b}" for a, b, _ in self.lines))))
        if self.sizeHint() != before:
            self.updateGeometry()
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter, step = QPainter(self), self._step
        painter.setRenderHint(QPainter.Antialiasing)
        painter.setPen(Qt.NoPen)
        painter.setBrush(style.muted(self.palette(), 0.07))
        painter.drawRoundedRect(self.rect(), 6, 6)
        painter.setPen(self.palette().color(QPalette.Text))
        for index, (label, value, is_bold) in enumerate([(self.title, "", True), *self.lines]):
            line = QRect(8, 5 + index * step, self.width() - 16, step)
            painter.setFont(style.scaled(self.font(), bold=is_bold))
            painter.drawText(line, Qt.AlignRight | Qt.AlignVCenter, value)
            painter.setFont(style.scaled(self.font(), bold=not index))
            painter.drawText(line, Qt.AlignVCenter, label)

    @property
    def _step(self) -> int:
        return round(1.25 * self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance
        widest = max((width(f"{label}   {value}") for label, value, _ in self.lines), default=0)
        return QSize(widest + 20, self._step * (len(self.lines) + 1) + 10)

    minimumSizeHint = sizeHint
