"""A slider for the base rate, with the matrix and the icons that follow from it."""

import numpy as np
from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtGui import QShowEvent
from AnyQt.QtWidgets import QHBoxLayout, QSlider, QWidget

from orangecontrib.modeleval.core.analyses.exercises.base_rate import (
    at_base_rate,
    describe_base_rate,
)
from orangecontrib.modeleval.core.metrics.labels import PRECISION, PREVALENCE, Counts, Matrix
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.confusion.icon_array import IconArray
from orangecontrib.modeleval.views.kit import Words, beside, stack
from orangecontrib.modeleval.views.matrix.view import MatrixView

_RATES = np.array([0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90]) / 100


class BaseRatePanel(QWidget):
    """It is for looking only: nothing that it shows is sent."""

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Horizontal, pageStep=1, tickPosition=QSlider.TicksBelow)
        self.slider.setAccessibleName("Base rate")
        self.rate, self.fixed, self.precision = Words(bold=True), Words(), Words(1.1, bold=True)
        self.matrix, self.icons = MatrixView(), IconArray(is_small=True)
        self.matrix.set_selectable(False)
        self.figure = figures = beside(self.matrix, self.icons, (1, 1))
        del figures.figure  # Save Image takes both
        row = QHBoxLayout()
        row.addWidget(self.rate, 1)
        row.addWidget(self.slider, 2)
        stack(self, self.fixed, (figures, 1), self.precision).insertLayout(0, row)
        self._shown: tuple[Counts, tuple[str, str]] | None = None
        self._rates = _RATES
        self.slider.valueChanged.connect(self._draw)

    def set_counts(self, counts: Counts, classes: tuple[str, str]) -> None:
        """The slider starts at their own rate. Both classes must occur."""
        self._shown = counts, classes
        self._rates = np.union1d(_RATES, [own := PREVALENCE.formula(counts)])
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(self._rates) - 1)
            self.slider.setValue(int(self._rates.searchsorted(own)))
        if self.isVisible():
            self._draw()

    def showEvent(self, _event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        (counts, classes), rate = self._shown, float(self._rates[self.slider.value()])
        cells = at_base_rate(counts, rate).cells
        self.rate.say(
            f"Base rate: {text.percent(rate)} are {text.quoted(text.shorten(classes[0], 14))}"
        )
        for label, words in zip(
            (self.fixed, self.precision), describe_base_rate(counts, rate), strict=True
        ):
            label.say(words)
        self.matrix.set_matrix(Matrix(np.reshape(cells, (2, 2)) * 1.0, classes, 0))
        self.matrix.light(PRECISION)
        self.icons.set_counts(cells)
