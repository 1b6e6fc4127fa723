"""What the cells of a confusion matrix say, and how they are painted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QRect,
    QRectF,
    Qt,
)
from AnyQt.QtGui import QFont, QFontMetrics, QPainter, QPalette, QPen
from AnyQt.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from ..core import text
from ..core.basics import Floats
from ..core.labels import FN, FP, TN, TP
from ..core.metric import AnyMetric
from . import style

#: The most classes whose matrix is shown, saved and reported whole.
WHOLE_MATRIX = 30


class MatrixModel(QAbstractTableModel):
    """Of two classes the positive one comes first, which puts TP at the top left."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.values: Floats = np.zeros((0, 0))
        self.row_totals: Floats = np.zeros(0)
        self.classes: list[str] = []
        self.positive: int | None = None

    def set_matrix(self, values: Floats, classes: Sequence[str], positive: int | None) -> None:
        self.beginResetModel()
        if len(classes) == 2 and positive == 1:
            values, classes, positive = values[::-1, ::-1], classes[::-1], 0
        self.values, self.classes, self.positive = values, list(classes), positive
        self.row_totals = values.sum(axis=1)
        self.endResetModel()

    def kind(self, actual: int, predicted: int) -> AnyMetric | None:
        """Which of the four counts a cell belongs to."""
        if self.positive is None:
            return None
        return ((TN, FP), (FN, TP))[actual == self.positive][predicted == self.positive]

    def rowCount(self, _parent: QModelIndex | None = None) -> int:
        return len(self.classes)

    columnCount = rowCount

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        actual, predicted = index.row(), index.column()
        if role == Qt.DisplayRole:
            return text.count(self.values[actual, predicted])
        if role == Qt.ToolTipRole:
            kind = self.kind(actual, predicted)
            return style.tooltip(
                f"{self.data(index)} of the {text.count(self.row_totals[actual])} that are "
                f"{text.quoted(self.classes[actual])} were predicted "
                f"{text.quoted(self.classes[predicted])}.",
                f"{kind.name}, {kind.formula}. {kind.meaning}" if kind else "",
            )
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole
    ) -> Any:
        if role == Qt.TextAlignmentRole:
            return Qt.AlignHCenter if orientation == Qt.Horizontal else Qt.AlignRight
        if role == Qt.DisplayRole:
            return text.shorten(self.classes[section])
        return style.tooltip(self.classes[section]) if role == Qt.ToolTipRole else None


class CellPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        model, palette, font = self.parent().model(), self.parent().palette(), option.font
        actual, predicted = index.row(), index.column()
        value, right = model.values[actual, predicted], actual == predicted
        depth = 0.14 + 0.4 * value / model.row_totals[actual] if value else 0.05
        kind = model.kind(actual, predicted)
        tint = style.RIGHT if right else style.WRONG if value and kind is not TN else style.NEUTRAL
        ink, rect = palette.color(QPalette.Text), option.rect.adjusted(2, 2, -2, -2)

        painter.save()
        painter.fillRect(option.rect, palette.base())  # over the style's own selection colour
        painter.setRenderHint(QPainter.Antialiasing)
        painter.setBrush(style.blend(palette.color(QPalette.Base), tint, depth))
        if option.state & QStyle.State_Selected:
            painter.setPen(QPen(ink, 3))
        elif (
            option.state & QStyle.State_HasFocus and option.state & QStyle.State_KeyboardFocusChange
        ):
            painter.setPen(QPen(ink, 1, Qt.DotLine))
        else:
            painter.setPen(Qt.NoPen)
        painter.drawRoundedRect(QRectF(rect), 4, 4)

        line = option.fontMetrics.height()
        roomy = rect.height() >= 4 * line and len(model.classes) <= 4
        painter.setPen(ink if value else style.muted(palette))
        number_area = rect.adjusted(3, line * 2 // 3 if kind and not roomy else 0, -3, 0)
        number_font = style.scaled(font, 1.5 if roomy else 1, bold=right)
        _draw_fitted(painter, number_area, Qt.AlignCenter, model.data(index), number_font)
        if kind:
            inner = rect.adjusted(5, 3, -5, -4)
            painter.setFont(style.scaled(font, 1 if roomy else 0.8, bold=True))
            painter.drawText(inner, Qt.AlignLeft | Qt.AlignTop, kind.name)
            if roomy and rect.width() >= 5 * line:
                below = Qt.AlignHCenter | Qt.AlignBottom
                _draw_fitted(painter, inner, below, kind.formula, style.scaled(font, 0.9))
        painter.restore()


def _draw_fitted(
    painter: QPainter, area: QRect, align: Qt.Alignment, words: str, font: QFont
) -> None:
    excess = QFontMetrics(font).horizontalAdvance(words) / max(area.width() - 2, 1)
    painter.setFont(style.scaled(font, 1 / excess, font.bold()) if excess > 1 else font)
    painter.drawText(area, align, words)
