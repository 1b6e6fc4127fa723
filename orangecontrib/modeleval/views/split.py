"""Which rows go where, and what each part holds."""

import math

import numpy as np
from AnyQt.QtCore import QRectF, QSize, Qt
from AnyQt.QtGui import QPainter, QPaintEvent, QPen
from AnyQt.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from orangecontrib.modeleval.core.analyses.split import Partition, Split
from orangecontrib.modeleval.core.splits.holdout import LEFT_OUT
from orangecontrib.modeleval.core.util import Floats, Ints, text
from orangecontrib.modeleval.views.kit import Words, stack, style

_MAX_MARKS = 900

#: Training, the held-out fold, validation and test, each with a shape as well as a colour.
_MARKS = ("●", style.RIGHT), ("○", style.RIGHT), ("■", style.VALIDATION), ("▲", style.WRONG)
_LEFT_OUT = "·", style.NEUTRAL


class _RowGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Ints = np.zeros(0, dtype=int)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.setMinimumHeight(12 * self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not (size := len(self.marks)):
            return
        painter, room = QPainter(self), self.width() * self.height()
        across = max(math.ceil(self.width() / min(math.sqrt(room / size), 40)), 1)
        while math.ceil(size / across) * self.width() / across > self.height():
            across += 1
        step = self.width() / across
        painter.setRenderHint(QPainter.Antialiasing)
        for index, mark in enumerate(self.marks.tolist()):
            row, column = divmod(index, across)
            box = QRectF((column + 0.18) * step, (row + 0.18) * step, 0.64 * step, 0.64 * step)
            shape, colour = (*_MARKS, _LEFT_OUT)[mark]
            if shape == "·":
                box.adjust(*(0.22 * step * side for side in (1, 1, -1, -1)))
            painter.setPen(QPen(colour, 1.5) if shape == "○" else Qt.NoPen)
            painter.setBrush(Qt.NoBrush if shape == "○" else colour)
            if shape == "▲":
                painter.drawPolygon(
                    box.bottomLeft(), (box.topLeft() + box.topRight()) / 2, box.bottomRight()
                )
            else:
                (painter.drawRect if shape == "■" else painter.drawEllipse)(box)


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: Floats = np.zeros(0)
        self.tallest, self.colour = 1.0, style.NEUTRAL
        self.setFixedHeight(4 * self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter = QPainter(self)
        width = min(self.width() / max(len(self.shares), 1), 48)
        for index, share in enumerate(self.shares):
            height = max(self.height() * share / self.tallest, share > 0)
            painter.fillRect(
                QRectF(index * width, self.height() - height, 0.9 * width, height), self.colour
            )


class _Card(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.count, self.purpose = Words(1.1, bold=True, html=True), Words(), Words()
        self.bars, self.summary = _Bars(), Words(0.92)
        stack(
            self, self.name, self.count, self.bars, self.summary, self.purpose, spacing=3
        ).addStretch()
        self.setMinimumWidth(5 * self.fontMetrics().height())

    def show_part(self, part: Partition, mark: int, total: int, tallest: float) -> None:
        shape, colour = _MARKS[mark]
        self.name.say(f'<span style="color: {colour.name()}">{shape}</span> {part.name}')
        self.count.say(f"{text.plural(part.rows, 'row')}, {text.percent(part.rows / total)}")
        self.bars.shares, self.bars.tallest, self.bars.colour = part.shares, tallest, colour
        self.bars.setVisible(bool(len(part.shares)))
        self.bars.update()
        self.summary.say(part.summary)
        self.purpose.say(part.purpose)


class SplitPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid, self.caption, self.cards = _RowGrid(), Words(0.92), [_Card() for _ in _MARKS]
        row = QHBoxLayout()
        row.setSpacing(18)
        for card in self.cards:
            row.addWidget(card, 1)
        stack(self, (self.grid, 1), self.caption, spacing=10).addLayout(row)

    def set_split(self, split: Split, fold: int) -> None:
        """`fold`, counted from 1, is the one that is held out; 0 for none."""
        size = len(split.parts)
        step = math.ceil(size / _MAX_MARKS)
        rows = slice(None, None, step) if split.order is None else split.order[::step]
        held = (split.folds[rows] == fold - 1) & (fold > 0)
        self.grid.marks = np.where(held, 1, np.array([0, 2, 3, 4])[split.parts[rows]])
        self.grid.update()
        which = "a row" if step == 1 else f"one row in {step:,}"
        order = "in data order" if split.order is None else "from early to late"
        dots = " Small dots are left out." if LEFT_OUT in split.parts[rows] else ""
        self.caption.say(f"Each mark is {which}, {order}.{dots}")
        parts = dict(
            zip((0, 1, 2, 3) if fold else (0, 2, 3), split.describe_parts(fold), strict=True)
        )
        tallest = max(part.shares.max(initial=0) for part in parts.values()) or 1
        for mark, card in enumerate(self.cards):
            card.setVisible(mark in parts and parts[mark].rows > 0)
            if mark in parts:
                card.show_part(parts[mark], mark, size, tallest)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()
