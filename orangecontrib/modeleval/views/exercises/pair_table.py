"""A table of actual and predicted values to type in, with the working that follows from them."""

import math

import numpy as np
from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QKeySequence
from AnyQt.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from orangecontrib.modeleval.core.analyses.exercises.pairs import Pairs, working
from orangecontrib.modeleval.core.analyses.exercises.pasting import read_cell
from orangecontrib.modeleval.core.util import InputError, text
from orangecontrib.modeleval.views.kit import FlatHeader, style

_TYPED = "Actual", "Predicted"


class WorkingTable(QTableWidget):
    """`edited` gives the new pairs, and `refused` says why typed text was not taken."""

    edited = Signal(list)
    refused = Signal(str)
    paste_asked = Signal()

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.NoFrame, tabKeyNavigation=False)
        self.setHorizontalHeader(FlatHeader(Qt.Horizontal, self))
        self.setVerticalHeader(FlatHeader(Qt.Vertical, self, ruled=False))
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QTableCornerButton::section { background: palette(base); border: 0 }")
        self.setAccessibleName("Actual and predicted values")
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setSectionResizeMode(QHeaderView.ResizeToContents)
        self.verticalHeader().setMinimumSectionSize(0)
        self.setSizeAdjustPolicy(QTableWidget.AdjustToContents)
        self._pairs: Pairs = []
        self.itemChanged.connect(self._on_typed)

    def set_pairs(self, pairs: Pairs, has_working: bool) -> None:
        self._pairs = pairs
        columns = dict(zip(_TYPED, np.array(pairs, dtype=float).T, strict=True))
        columns |= working(pairs) if has_working else {}
        with QSignalBlocker(self):
            self.setColumnCount(len(columns))
            self.setRowCount(len(pairs) + has_working)
            self.setHorizontalHeaderLabels(list(columns))
            self.setVerticalHeaderLabels([*(str(row + 1) for row in range(len(pairs))), "Sum"])
            for row in range(self.rowCount()):
                self.verticalHeaderItem(row).setTextAlignment(Qt.AlignRight)
            for place, (name, values) in enumerate(columns.items()):
                self.horizontalHeaderItem(place).setTextAlignment(Qt.AlignRight)
                for row, value in enumerate([*values, values.sum()][: self.rowCount()]):
                    self.setItem(row, place, self._item(value, name in _TYPED, row == len(pairs)))

    def _item(self, value: float, is_typed: bool, is_sum: bool) -> QTableWidgetItem:
        words = text.exact(value) if is_typed and not is_sum else text.quantity(round(value, 4))
        item = QTableWidgetItem(text.DASH if math.isnan(value) else words)
        item.setTextAlignment(Qt.AlignRight | Qt.AlignVCenter)
        item.setFont(style.scaled(self.font(), bold=is_sum))
        if is_sum or not is_typed:
            item.setFlags(Qt.ItemIsEnabled)
        else:
            item.setBackground(style.translucent(style.RIGHT, 0.12))
        return item

    def _on_typed(self, item: QTableWidgetItem) -> None:
        pairs = [list(pair) for pair in self._pairs]
        try:
            pairs[item.row()][item.column()] = read_cell(item.text())
        except InputError as error:
            with QSignalBlocker(self):
                item.setText(text.exact(pairs[item.row()][item.column()]))
            self.refused.emit(str(error))
        else:
            self.edited.emit(pairs)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.Paste):
            self.paste_asked.emit()
        else:
            super().keyPressEvent(event)
