"""Table headings drawn as plain text."""

from AnyQt.QtCore import QRect, QSize, Qt
from AnyQt.QtGui import QFontMetrics, QPainter, QPaintEvent, QPalette
from AnyQt.QtWidgets import QHeaderView, QWidget

from . import style

PAD = 7  # beside a heading, and beside the cells that line up under it


class FlatHeader(QHeaderView):
    """Bold, shortened to fit, and on the table's own background in any style and palette."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget, ruled: bool = True) -> None:
        super().__init__(orientation, parent)
        self._ruled = ruled
        self._bold = style.scaled(parent.font(), bold=True)
        self.setSectionResizeMode(QHeaderView.Fixed)

    def _heading(self, section: int, role: int = Qt.DisplayRole) -> object:
        return self.model().headerData(section, self.orientation(), role)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # The style paints whatever is past the last section grey.
        rest, end = self.viewport().rect(), self.length() - self.offset()
        (rest.setLeft if self.orientation() == Qt.Horizontal else rest.setTop)(end)
        if rest.isValid():
            QPainter(self.viewport()).fillRect(rest, self.parentWidget().palette().base())

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        palette = self.parentWidget().palette()
        painter.fillRect(rect, palette.color(QPalette.Base))
        if self._ruled:
            painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), style.muted(palette, 0.5))
        painter.setFont(self._bold)
        painter.setPen(palette.color(QPalette.Text))
        inner, metrics = rect.adjusted(PAD, 0, -PAD, 0), painter.fontMetrics()
        lines = str(self._heading(section)).split("\n")
        text = "\n".join(metrics.elidedText(x, Qt.ElideMiddle, inner.width()) for x in lines)
        painter.drawText(
            inner, self._heading(section, Qt.TextAlignmentRole) | Qt.AlignVCenter, text
        )

    def sectionSizeFromContents(self, section: int) -> QSize:
        size = QFontMetrics(self._bold).size(0, str(self._heading(section)))
        return size + QSize(2 * PAD + 2, PAD + 2)
