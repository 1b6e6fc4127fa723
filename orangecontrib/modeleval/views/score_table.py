"""The score table: a value over its interval, per model and metric."""

from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt, Signal
from AnyQt.QtGui import QFontMetrics, QPainter, QPalette, QResizeEvent
from AnyQt.QtWidgets import (
    QFrame,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from ..core.sheet import ScoreRow, ScoreSheet, interval_text, value_text
from . import style
from .headers import PAD, FlatHeader

SMALL = 0.86


class ScoreModel(QAbstractTableModel):
    """Column 0 names the model, and the others are the sheet's shown metrics."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.sheet: ScoreSheet | None = None
        self.rows: tuple[ScoreRow, ...] = ()
        self.lines: list[list[tuple[str, str]]] = []

    def set_sheet(self, sheet: ScoreSheet | None) -> None:
        self.beginResetModel()
        self.sheet, self.rows, self.lines = sheet, sheet.rows if sheet else (), []
        for row in self.rows:
            estimates = [(m, row.estimates[m.name]) for m in sheet.shown] if sheet else []
            cells = [(value_text(metric, e), interval_text(e)) for metric, e in estimates]
            self.lines.append([(" ".join(row.model.split()), row.subset_label), *cells])
        self.endResetModel()

    def rowCount(self, _parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, _parent: QModelIndex | None = None) -> int:
        return len(self.sheet.shown) + 1 if self.sheet else 0

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if role == Qt.DisplayRole:
            return self.lines[index.row()][index.column()][0]
        if role != Qt.ToolTipRole or self.sheet is None:
            return None
        row = self.rows[index.row()]
        if index.column() == 0:
            return style.tooltip(row.model, row.note)
        metric = self.sheet.shown[index.column() - 1]
        value, interval = self.lines[index.row()][index.column()]
        return style.tooltip(
            f"{self.sheet.heading(metric)}: {value}",
            interval and f"95% interval: {interval}",
            row.estimates[metric.name].note,
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole
    ) -> Any:
        if orientation != Qt.Horizontal or self.sheet is None:
            return None
        if role == Qt.TextAlignmentRole:
            return Qt.AlignRight if section else Qt.AlignLeft
        if section == 0:
            return "Model" if role == Qt.DisplayRole else None
        metric = self.sheet.shown[section - 1]
        if role == Qt.DisplayRole:
            return self.sheet.heading(metric, "\n" if metric.name in self.sheet.qualifiers else " ")
        if role == Qt.ToolTipRole:
            better = f"{metric.better.capitalize()} is better." if metric.better else ""
            return style.tooltip(f"{metric.name}: {metric.formula}", metric.meaning, better)
        return None


class _CellPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        table, model = self.parent(), self.parent().scores
        row, (first, second) = model.rows[index.row()], model.lines[index.row()][index.column()]
        palette, rect = table.palette(), QRect(option.rect)
        focused = row.position is not None and row.model == table.focused
        painter.save()
        if focused:
            tint = style.model_look(model.sheet, row.position).colour
            painter.fillRect(rect, style.blend(palette.color(QPalette.Base), tint, 0.13))
        following = model.rows[index.row() + 1 : index.row() + 2]
        if following and following[0].model != row.model:
            painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), style.muted(palette, 0.15))
        rect.adjust(PAD, 3, -PAD, -3)
        align = Qt.AlignVCenter | (Qt.AlignRight if index.column() else Qt.AlignLeft)
        upper = rect.adjusted(0, 0, 0, -table.small_metrics.height())
        painter.setFont(table.bold if focused and not index.column() else table.font())
        if index.column() == 0:
            look = style.model_look(model.sheet, row.position)
            upper = upper if second else QRect(rect)
            painter.setPen(look.colour)
            painter.drawText(upper, align, look.character)
            upper.setLeft(upper.left() + table.marker_width)
            first = painter.fontMetrics().elidedText(first, Qt.ElideMiddle, upper.width())
        painter.setPen(palette.color(QPalette.Text))
        painter.drawText(upper, align, first)
        painter.setFont(table.small)
        painter.setPen(style.muted(palette))
        painter.drawText(QRect(upper.bottomLeft(), rect.bottomRight()), align, second)
        painter.restore()


class ScoreTable(QTableView):
    """As large as its cells. It is also the plots' legend, and a click on a row picks its model."""

    model_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.scores, self.focused = ScoreModel(self), ""
        self._widths: list[int] = []
        self.setHorizontalHeader(FlatHeader(Qt.Horizontal, self))
        self.setModel(self.scores)
        self.setItemDelegate(_CellPainter(self))
        self.verticalHeader().hide()
        self.setFrameShape(QFrame.NoFrame)
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.NoSelection)
        self.setFocusPolicy(Qt.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.clicked.connect(self._on_clicked)
        self.small, self.bold = style.scaled(self.font(), SMALL), style.scaled(self.font(), 1, True)
        self.small_metrics = QFontMetrics(self.small)
        self.marker_width = self.fontMetrics().height() + 2
        height = self.fontMetrics().height() + self.small_metrics.height() + 7
        self.verticalHeader().setDefaultSectionSize(height)

    def set_sheet(self, sheet: ScoreSheet | None, focused: str = "") -> None:
        self.focused = focused
        self.scores.set_sheet(sheet)
        bold, plain = QFontMetrics(self.bold), self.fontMetrics()
        self._widths = []
        for column, cells in enumerate(zip(*self.scores.lines, strict=True)):
            main = max((plain if column else bold).horizontalAdvance(text) for text, _ in cells)
            minor = max(self.small_metrics.horizontalAdvance(text) for _, text in cells)
            width = max(main, minor) + 2 * PAD + 2 + (0 if column else self.marker_width)
            self._widths.append(max(width, self.horizontalHeader().sectionSizeHint(column)))
        self._fit_columns()
        self.updateGeometry()

    def _least_name_width(self) -> int:
        return min(self._widths[0], 12 * self.fontMetrics().height())

    def _fit_columns(self) -> None:
        """Names give way when room is short; numbers never do. Spare room is shared."""
        if not self._widths:
            return
        name, *numbers = self._widths
        room = self.viewport().width() - sum(numbers)
        spare = max(room - name, 0) // len(self._widths)
        self.setColumnWidth(0, max(room - spare * len(numbers), self._least_name_width()))
        for column, width in enumerate(numbers, start=1):
            self.setColumnWidth(column, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def sizeHint(self) -> QSize:
        width = self._least_name_width() + sum(self._widths[1:]) if self._widths else 0
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        return QSize(width, height)

    minimumSizeHint = sizeHint

    def _on_clicked(self, index: QModelIndex) -> None:
        row = self.scores.rows[index.row()]
        if row.position is not None and any(e.defined for e in row.estimates.values()):
            self.model_clicked.emit(row.model)
