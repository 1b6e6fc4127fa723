"""The main area that all widgets share, which is also what Save Image saves."""

from collections.abc import Sequence
from html import escape

from AnyQt.QtCore import QEvent, QSize, Qt
from AnyQt.QtGui import QPalette, QResizeEvent
from AnyQt.QtWidgets import (
    QWIDGETSIZE_MAX,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from ..core.sheet import ScoreSheet
from . import style
from .report import definitions_html
from .score_table import ScoreTable

_MARGIN = 12
_MOST_NOTES = 12


def _label(text_format: Qt.TextFormat = Qt.PlainText) -> QLabel:
    label = QLabel(textFormat=text_format, wordWrap=True, alignment=Qt.AlignTop)
    label.setForegroundRole(QPalette.Text)
    label.setMinimumWidth(1)  # or one long word could widen the page
    return label


class Page(QScrollArea):
    """A heading that says what is scored, figures, the score table and its notes; or a message.

    With `beside`, the table stands next to the figures while there is room, over definitions of
    its scores. Otherwise it runs under them. A small window scrolls rather than squeezes.
    """

    def __init__(self, figures: Sequence[QWidget], beside: bool) -> None:
        super().__init__(frameShape=QFrame.NoFrame, widgetResizable=True, focusPolicy=Qt.NoFocus)
        self.message, self.title, self.basis = _label(), _label(), _label()
        self.table, self.notes = ScoreTable(), _label(Qt.RichText)
        self._may_be_beside = beside
        self.message.setAlignment(Qt.AlignCenter)
        self.message.setMargin(30)
        self.message.setFont(style.scaled(self.font(), 1.15))
        self.title.setFont(style.scaled(self.font(), 1.25, bold=True))

        self._figures = QWidget()
        row = QHBoxLayout(self._figures)
        row.setContentsMargins(0, 0, 0, 0)
        for figure in figures:
            row.addWidget(figure, figure.minimumSizeHint().width())
        self._figures.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        left, right = QVBoxLayout(), QVBoxLayout()
        left.addWidget(self._figures, 1)
        left.addStretch()
        right.setSpacing(6)
        right.addWidget(self.table)
        right.addWidget(self.notes, 1)
        self._body = QBoxLayout(QBoxLayout.TopToBottom)
        self._body.setSpacing(_MARGIN)
        self._body.addLayout(left, 3)
        self._body.addLayout(right)

        self._scores = QWidget()
        column = QVBoxLayout(self._scores)
        column.setContentsMargins(_MARGIN, 8, _MARGIN, 8)
        column.setSpacing(2)
        column.addWidget(self.title)
        column.addWidget(self.basis)
        column.addSpacing(6)
        column.addLayout(self._body, 1)

        self.content = QWidget()
        self.content.setBackgroundRole(QPalette.Base)
        either = QVBoxLayout(self.content)
        either.setContentsMargins(0, 0, 0, 0)
        either.addWidget(self.message)
        either.addWidget(self._scores)
        self.setWidget(self.content)

    def show_message(self, message: str) -> None:
        self.message.setText(message)
        self.table.set_sheet(None)
        self._scores.hide()
        self.message.show()

    def show_sheet(self, sheet: ScoreSheet, focused: str, fallbacks: Sequence[str] = ()) -> None:
        self.title.setText(sheet.title)
        self.basis.setText(" ".join((sheet.basis, *fallbacks)))
        self.table.set_sheet(sheet, focused)
        self._arrange()
        self.message.hide()
        self._scores.show()

    def _arrange(self) -> None:
        sheet = self.table.scores.sheet
        if sheet is None:
            return
        table_width = self.table.sizeHint().width()
        room = self.width() - 3 * _MARGIN - self.verticalScrollBar().sizeHint().width()
        beside = self._may_be_beside and room >= table_width + self._figures.sizeHint().width()
        self._body.setDirection(QBoxLayout.LeftToRight if beside else QBoxLayout.TopToBottom)
        self._body.setStretch(1, 2 if beside else 0)
        # Beside a long table, a figure still fits the window.
        tallest = max(
            self.height() - 5 * self.fontMetrics().height(), self._figures.sizeHint().height()
        )
        self._figures.setMaximumHeight(tallest if beside else QWIDGETSIZE_MAX)

        notes = sheet.notes()
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES - 1 :] = ["For the other notes, point at a score."]
        remarks, colour = escape(" ".join(sheet.remarks)), style.muted(self.palette()).name()
        lines = [*map(escape, notes), f'<span style="color: {colour}">{remarks}</span>']
        self.notes.setText("<br>".join(lines) + (definitions_html(sheet) if beside else ""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange:
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(420, 300)
