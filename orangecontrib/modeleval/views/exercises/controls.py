"""The controls that both kinds of exercise have."""

from AnyQt.QtCore import Signal
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QCheckBox, QLineEdit

from orangecontrib.modeleval.views.kit import style


class StudentField(QLineEdit):
    """`typed` gives the text when the user has finished changing it."""

    typed = Signal(str)

    def __init__(self, student: str) -> None:
        super().__init__(student, placeholderText="Your student number")
        self._told = student
        self.setAccessibleName("Student")
        self.setToolTip(
            "Type your student number or name, and press Enter to get your own exercise."
        )
        colours = self.palette()  # Orange's dark palette leaves the placeholder black
        colours.setColor(QPalette.PlaceholderText, style.muted(colours))
        self.setPalette(colours)
        self.editingFinished.connect(self._tell)

    def show_text(self, student: str) -> None:
        self._told = student
        self.setText(student)

    def _tell(self) -> None:
        if self.text() != self._told:
            self._told = self.text()
            self.typed.emit(self._told)


def hiding_box() -> QCheckBox:
    return QCheckBox("Hide the scores", toolTip="Work the scores out by hand, then check them.")
