"""The confusion matrix. Only the visible cells are painted, so its size does not matter."""

from collections.abc import Iterable, Sequence

import numpy as np
from AnyQt.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QRect,
    QSize,
    Qt,
    Signal,
)
from AnyQt.QtGui import (
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
)
from AnyQt.QtWidgets import (
    QFrame,
    QSizePolicy,
    QTableView,
    QWidget,
)

from ..core import text
from ..core.basics import Floats
from ..core.confusion import Blocks, block_places
from . import style
from .headers import FlatHeader
from .matrix_cells import WHOLE_MATRIX, CellPainter, MatrixModel

_LEAST = QSize(16, 13)  # in lines of text


class _Grid(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key_Escape and self.selectionModel().hasSelection():
            self.clearSelection()
        else:
            super().keyPressEvent(event)


class MatrixView(QWidget):
    """A titled grid with its two axes named. `selection_changed` tells of the user's doing only."""

    selection_changed = Signal()

    def __init__(self, selectable: bool) -> None:
        super().__init__()
        self.grid = grid = _Grid(self)
        self.cells = MatrixModel(grid)
        self._title, self._quiet = "", False
        grid.setHorizontalHeader(FlatHeader(Qt.Horizontal, grid, ruled=False))
        grid.setVerticalHeader(FlatHeader(Qt.Vertical, grid, ruled=False))
        grid.setModel(self.cells)
        grid.setItemDelegate(CellPainter(grid))
        grid.setFrameShape(QFrame.NoFrame)
        grid.setShowGrid(False)
        grid.setCornerButtonEnabled(False)
        grid.setTabKeyNavigation(False)
        grid.setSelectionMode(grid.ExtendedSelection if selectable else grid.NoSelection)
        grid.setFocusPolicy(Qt.StrongFocus if selectable else Qt.NoFocus)
        grid.selectionModel().selectionChanged.connect(self._on_selection_changed)
        for header in grid.horizontalHeader(), grid.verticalHeader():
            header.setSectionsClickable(selectable)
        for corner in grid.findChildren(QWidget, options=Qt.FindDirectChildrenOnly):
            if corner.inherits("QAbstractButton"):
                corner.setMaximumSize(0, 0)  # the style would paint it as a grey button
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.clear()

    def set_matrix(
        self, title: str, values: Floats, classes: Sequence[str], positive: int | None
    ) -> None:
        self._title = text.shorten(title, 200)
        self.cells.set_matrix(values, classes, positive)
        bold = QFontMetrics(style.scaled(self.font(), bold=True))
        longest = sorted(map(text.shorten, classes), key=len)[-5:]
        name = max(map(bold.horizontalAdvance, longest), default=0) + 16
        number = bold.horizontalAdvance(text.count(values.max(initial=0))) + 14
        line = bold.height()
        self._name_width = min(name, 11 * line)
        self._least_cell = QSize(
            max(number, min(name, 8 * line), 3 * line),
            round((1.8 if positive is None else 2.4) * line),
        )
        self._arrange()
        self.updateGeometry()
        self.update()

    def clear(self) -> None:
        self.set_matrix("", np.zeros((0, 0)), (), None)

    def selection(self) -> Blocks:
        names = self.cells.classes
        return [
            [names[span.top() : span.bottom() + 1], names[span.left() : span.right() + 1]]
            for span in self.grid.selectionModel().selection()
        ]

    def select(self, blocks: Blocks) -> None:
        """Select the cells whose classes are here, wherever they now are."""
        selection, index = QItemSelection(), self.cells.index
        for block in block_places(blocks, self.cells.classes):
            rows, columns = map(_runs, block)
            for top, bottom in rows:
                for left, right in columns:
                    selection.select(index(top, left), index(bottom, right))
        self._quiet = True
        self.grid.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)
        self._quiet = False

    def _on_selection_changed(self) -> None:
        if not self._quiet:
            self.selection_changed.emit()

    def _arrange(self) -> None:
        """Cells share the room, between a size that can be read and one that looks empty."""
        size, line = len(self.cells.classes), self.fontMetrics().height()
        if not size:
            return
        grid, least = self.grid, self._least_cell
        room = self.rect().adjusted(line + 4, 3 * line, 0, 0)
        side = min(self._name_width, room.width() // 3)
        top = grid.horizontalHeader().sizeHint().height()
        width = min((room.width() - side) // size, max(11 * line, least.width()))
        width = max(width, least.width() if size > 2 else 0)  # TP to TN are always all in sight
        height = max(min((room.height() - top) // size, 8 * line, width), least.height())
        grid.verticalHeader().setFixedWidth(side)
        grid.horizontalHeader().setDefaultSectionSize(width)
        grid.verticalHeader().setDefaultSectionSize(height)
        self._cell_area = QRect(room.left() + side, room.top() + top, size * width, size * height)
        whole = QRect(room.topLeft(), self._cell_area.bottomRight())
        grid.setGeometry(whole if room.contains(whole) else room)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.cells.classes:
            return
        painter, line = QPainter(self), self.fontMetrics().height()
        cells = self._cell_area.intersected(self.rect())
        painter.setPen(self.palette().color(QPalette.Text))
        painter.setFont(style.scaled(self.font(), bold=True))
        title = painter.fontMetrics().elidedText(self._title, Qt.ElideMiddle, self.width())
        painter.drawText(QRect(0, 0, self.width(), line + 9), Qt.AlignVCenter, title)
        painter.setFont(self.font())
        painter.setPen(style.muted(self.palette()))
        painter.drawText(
            QRect(cells.x(), 2 * line, cells.width(), line), Qt.AlignCenter, "Predicted"
        )
        painter.rotate(-90)
        painter.drawText(QRect(-cells.bottom(), 0, cells.height(), line), Qt.AlignCenter, "Actual")

    def sizeHint(self) -> QSize:
        """Room for every cell, so that a saved image has them all; a huge matrix scrolls."""
        size, line = len(self.cells.classes), self.fontMetrics().height()
        if size > WHOLE_MATRIX:
            return QSize(60, 24) * line
        cells = self._least_cell * size
        whole = QSize(line + 4 + self._name_width + cells.width(), 5 * line + cells.height())
        return whole.expandedTo(_LEAST * line)

    def minimumSizeHint(self) -> QSize:
        if 2 < len(self.cells.classes) <= WHOLE_MATRIX:
            return self.sizeHint()
        return _LEAST * self.fontMetrics().height()


def _runs(places: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    present = set(places)
    firsts = sorted(place for place in present if place - 1 not in present)
    lasts = sorted(place for place in present if place + 1 not in present)
    return list(zip(firsts, lasts, strict=True))
