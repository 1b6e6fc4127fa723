"""The parts of Evaluation Report's page under its table."""

from AnyQt.QtCore import QEvent, QSize, Qt, QTimer, Signal
from AnyQt.QtGui import QPaintEvent, QResizeEvent
from AnyQt.QtWidgets import QApplication, QSizePolicy, QWidget

from ..core import text
from ..core.assessment import Assessment, Plotted
from .calibration_plot import CalibrationPlot
from .curve_plots import CurvePlots
from .error_plots import ErrorPlot, FitPlot
from .findings import findings_html
from .formula_panel import FormulaPanel
from .labels import Words, stack
from .matrix import MatrixView
from .score_board import ScoreBoard, TableView


def _heading(words: str) -> Words:
    label = Words(1.12, bold=True)
    label.setContentsMargins(0, 8, 0, 0)
    label.setText(words)
    return label


class _LongText(Words):
    """As wide as the page. Qt would lay it out at many widths in search of a pleasing one."""

    def sizeHint(self) -> QSize:
        return QSize(1, 1)

    minimumSizeHint = sizeHint


class FindingsView(QWidget):
    """What was chosen upstream, the test rows' scores, and the checks."""

    def __init__(self) -> None:
        super().__init__()
        self.choices, self.test_basis, self.test_notes = Words(), Words(), Words()
        self.board, self.findings = ScoreBoard(), _LongText(html=True)
        self._headings = (
            _heading("Chosen upstream"),
            _heading("Test rows: the scores to quote"),
            _heading("Checks"),
        )
        chosen, test, checks = self._headings
        stack(
            self,
            chosen,
            self.choices,
            test,
            self.test_basis,
            self.board,
            self.test_notes,
            checks,
            self.findings,
            spacing=3,
        )
        self.board.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)

    def set_assessment(self, found: Assessment | None, test: TableView | None = None) -> None:
        choices = found.choices() if found else []
        self.choices.say("\n".join(choices))
        self.test_basis.say(test.sheet.basis if test else "")
        self.test_notes.say("\n".join(test.sheet.notes(test.metrics)) if test else "")
        self.board.set_view(test)
        self.findings.say(findings_html(found.groups) if found else "")
        for label, shown in zip(self._headings, (choices, test, found), strict=True):
            label.setVisible(bool(shown))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.board.fit(self.width())


class MainPlots(QWidget):
    """The other widgets' plots, to look at only, over the formula panel.

    A page opens at its top, so all this can wait until it is scrolled to.
    """

    drawn = Signal()

    def __init__(self, panel: FormulaPanel) -> None:
        super().__init__()
        self.figures: dict[str, QWidget] = {}
        self._waiting: tuple[str, Plotted] | None = None
        self._parts: list[QWidget] = [_heading("Plots"), _heading("The selected score"), panel]
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.catch_up)
        stack(self, *self._parts)

    def set_plots(self, model: str, plotted: Plotted | None) -> None:
        """Plots that are in sight are replaced at once, so that the page stays where it is."""
        in_sight = bool(self.figures) and not self.visibleRegion().isEmpty()
        for figure in self.figures.values():
            figure.setParent(None)
            figure.deleteLater()
        self.figures, self._waiting = {}, (model, plotted) if plotted else None
        if in_sight and plotted:
            self.catch_up()
            return
        for part in self._parts:
            part.hide()
        self.setMinimumHeight(30 * self.fontMetrics().height())
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._waiting:
            self._soon.start(0)

    def catch_up(self) -> None:
        if self._waiting is None:
            return
        self.figures, self._waiting = main_plots(*self._waiting), None
        self.setMinimumHeight(0)
        for place, figure in enumerate(self.figures.values(), start=1):
            figure.setAttribute(Qt.WA_TransparentForMouseEvents)
            for part in figure.findChildren(QWidget):
                part.setFocusPolicy(Qt.NoFocus)
            self.layout().insertWidget(place, figure)
        for part in *self._parts, *self.figures.values():
            part.show()
        self.drawn.emit()
        QApplication.sendPostedEvents(None, QEvent.LayoutRequest)


def main_plots(model: str, plotted: Plotted) -> dict[str, QWidget]:
    """By the words that stand for each."""
    figures, name = {}, text.shorten(model)
    if plotted.residuals:
        for words, view in ("Predicted against actual", FitPlot()), ("Errors", ErrorPlot()):
            view.set_residuals(plotted.residuals)
            figures[f"{words}, for {name}"] = view
    if plotted.matrix:
        figures[f"Confusion matrix of {name}"] = matrix = MatrixView()
        matrix.set_matrix(model, plotted.matrix)
    if plotted.curves:
        figures["ROC and precision-recall curves"] = curves = CurvePlots(interactive=False)
        curves.set_curves(plotted.curves, "roc_pr")
    if plotted.diagram:
        figures["Calibration diagram"] = calibration = CalibrationPlot(interactive=False)
        calibration.set_diagram(plotted.diagram)
    return figures
