"""The four counts as an array of icons, in which a rare class can be seen."""

import math
from collections.abc import Sequence

import numpy as np
from AnyQt.QtCore import QRectF, QSize, Qt
from AnyQt.QtGui import QPainter, QPaintEvent, QPalette
from AnyQt.QtWidgets import QSizePolicy, QWidget

from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.kit import style
from orangecontrib.modeleval.views.matrix.cells import CELL_WORDS, draw_verdict

_ICONS, _ICONS_IF_RARE = 400, 1000


def icon_counts(counts: Sequence[float]) -> list[int]:
    """How many icons each count gets. A count above 0 always gets one.

    >>> icon_counts([3, 1, 10, 86]), icon_counts([3, 1, 100, 9896])
    ([3, 1, 10, 86], [1, 1, 10, 988])
    """
    sizes = np.array(counts, dtype=float)
    is_rare = min(sizes[:2].sum(), sizes[2:].sum()) < 0.05 * sizes.sum()
    total = min(max(round(sizes.sum()), 4), _ICONS_IF_RARE if is_rare else _ICONS)
    icons = np.maximum(np.round(sizes / sizes.sum() * total), sizes > 0).astype(int)
    icons[icons.argmax()] += total - icons.sum()
    return icons.tolist()


class IconArray(QWidget):
    """A right prediction is a disc, and a wrong one a square with a cross."""

    def __init__(self, is_small: bool = False) -> None:
        """A small one names the outcomes by their letters alone."""
        super().__init__()
        self._is_small = is_small
        self.counts: Sequence[float] = ()
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)

    def set_counts(self, counts: Sequence[float]) -> None:
        """The counts are TP, FN, FP and TN."""
        self.counts = counts
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.counts:
            return
        painter, line = QPainter(self), self.fontMetrics().height()
        painter.setRenderHint(QPainter.Antialiasing)
        icons = icon_counts(self.counts)
        kinds = np.repeat(list(CELL_WORDS), icons)
        width, height = self.width(), self.height() - 5 * line
        across = max(math.ceil(width / min(math.sqrt(width * height / len(kinds)), 4 * line)), 1)
        while math.ceil(len(kinds) / across) * width / across > height:
            across += 1
        step = width / across
        for index, kind in enumerate(kinds):
            row, place = divmod(index, across)
            _draw_icon(painter, QRectF(place * step, row * step, 0.84 * step, 0.84 * step), kind)

        top = math.ceil(len(kinds) / across) * step + 0.5 * line
        for index, (kind, count) in enumerate(zip(CELL_WORDS, self.counts, strict=True)):
            row, place = divmod(index, 2)
            box = QRectF(place * width / 2, top + 1.4 * row * line, line, line)
            _draw_icon(painter, box, kind)
            painter.setPen(self.palette().color(QPalette.Text))
            name = kind if self._is_small else f"{CELL_WORDS[kind][0]} ({kind})"
            words = f"{name}: {text.count(count)}"
            painter.drawText(box.adjusted(1.4 * line, 0, width, 0), Qt.AlignVCenter, words)
        each = sum(self.counts) / len(kinds)
        words = "one row" if each == 1 else f"about {text.quantity(float(f'{each:.2g}'))} rows"
        painter.setPen(style.muted(self.palette()))
        painter.drawText(QRectF(0, top + 3 * line, width, line), f"Each icon stands for {words}.")

    def minimumSizeHint(self) -> QSize:
        return (QSize(13, 13) if self._is_small else QSize(24, 16)) * self.fontMetrics().height()


def _draw_icon(painter: QPainter, box: QRectF, kind: str) -> None:
    painter.setPen(Qt.NoPen)
    painter.setBrush(style.OUTCOMES[kind])
    if kind in ("TP", "TN"):
        painter.drawEllipse(box)
        return
    painter.drawRect(box)
    inset = 0.28 * box.width()
    draw_verdict(
        painter,
        box.adjusted(inset, inset, -inset, -inset),
        False,
        style.ink_on(style.OUTCOMES[kind]),
    )
