"""Confusion Scores: the matrix, and the scores that follow from it."""

from collections.abc import Callable
from functools import partial

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Output

from ..bridge.reading import Needs
from ..bridge.sampling import linked_data
from ..bridge.tables import selection_tables
from ..core import text
from ..core.basics import Progress
from ..core.confusion import Blocks, Confusion, evaluate_confusion
from ..core.focus import Focus
from ..views import report
from ..views.matrix import MatrixView
from .base import ResultsWidget
from .chooser import Chooser


class OWConfusionScores(ResultsWidget):
    name = "Confusion Scores"
    description = "The confusion matrix with accuracy, precision, recall, specificity and F1."
    icon = "icons/confusion-scores.svg"
    priority = 20
    keywords = "confusion scores, matrix, accuracy, precision, recall, sensitivity, specificity, f1"
    needs = Needs.LABELS

    class Outputs:
        scores = Output("Scores", Table, default=True)
        selected_data = Output("Selected Data", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    model_name: str = Setting("", schema_only=True)
    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    selection: Blocks = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.chooser = Chooser(self)
        box = gui.vBox(self.controlArea, "Selection")
        self.selection_label = gui.widgetLabel(box, "")
        self.selection_label.setWordWrap(True)
        self.clear_button = gui.button(box, self, "Clear", self._clear_selection, autoDefault=False)
        self.matrix = MatrixView(selectable=True)
        self.matrix.selection_changed.connect(self._on_selection_changed)
        self.finish_layout(self.matrix, beside=True)

    def evaluator(self) -> Callable[[Focus, Progress], Confusion]:
        return partial(evaluate_confusion, all_classes=self.all_classes)

    def present(self) -> None:
        confusion = self.evaluation
        if confusion is None:
            self.matrix.clear()
            self._describe_selection(0)
            return
        focus = confusion.focus
        classes = focus.predictions.classes
        self.matrix.set_matrix(focus.model.name, confusion.matrix, classes, confusion.positive)
        self.matrix.select(self.selection)
        self._send_selection()

    def report_figures(self) -> str:
        return report.matrix_html(self.evaluation.focus.model.name, self.matrix.cells)

    def _on_selection_changed(self) -> None:
        self.selection = self.matrix.selection()
        self._send_selection()

    def _clear_selection(self) -> None:
        self.matrix.select([])
        self._on_selection_changed()

    def _send_selection(self) -> None:
        selected = annotated = None
        if (data := linked_data(self.results)) is not None:
            chosen = self.evaluation.in_cells(self.selection)
            selected, annotated = selection_tables(data, self.evaluation.focus, chosen)
        self._describe_selection(selected.length if selected else 0, traced=data is not None)
        self.Outputs.selected_data.send(selected)
        self.Outputs.annotated_data.send(annotated)

    def _describe_selection(self, rows: int, traced: bool = True) -> None:
        marked = bool(self.matrix.selection())
        self.clear_button.setEnabled(marked)
        if not traced:
            self.selection_label.setText("These results hold no data rows to select.")
        elif marked:
            self.selection_label.setText(f"{text.plural(rows, 'row')} sent as Selected Data.")
        else:
            self.selection_label.setText("Click cells to send their rows.")
