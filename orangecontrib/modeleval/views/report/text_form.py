"""The fields in which the user types the title, the purpose and the source of a report."""

from AnyQt.QtCore import Signal
from AnyQt.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from orangecontrib.modeleval.core.analyses.report.dossier import AuthorsText
from orangecontrib.modeleval.views.kit import Words


class TextForm(QWidget):
    """`edited` gives the text after each change."""

    edited = Signal(object)

    def __init__(self, own: AuthorsText) -> None:
        super().__init__()
        self.title = QLineEdit(own.title, placeholderText="Which customers will repay their loan")
        self.purpose, self.source = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        form, hint = QFormLayout(self, rowWrapPolicy=QFormLayout.WrapAllRows), Words()
        hint.say("The saved report starts with what you type here. You may leave any field empty.")
        form.addRow(hint)
        form.addRow("Title", self.title)
        for field, label, words in (
            (self.purpose, "What is the model for, and who will use it?", own.purpose),
            (self.source, "Where does the data come from?", own.source),
        ):
            field.setPlainText(words)
            field.setMinimumHeight(3 * self.fontMetrics().height())
            form.addRow(label, field)
        for field in self.title, self.purpose, self.source:
            field.textChanged.connect(self._tell)

    def _tell(self) -> None:
        typed = self.purpose.toPlainText(), self.source.toPlainText()
        self.edited.emit(AuthorsText(self.title.text(), *typed))
