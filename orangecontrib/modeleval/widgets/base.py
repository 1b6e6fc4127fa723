"""What every widget behind Test and Score does with its Evaluation Results."""

from collections.abc import Callable
from typing import Any, ClassVar, Protocol

from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QWidget
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, OWWidget
from orangewidget.utils.signals import getsignals

from ..bridge.reading import Needs, offers_weights, read_results
from ..bridge.tables import scores_table
from ..core.basics import Progress
from ..core.focus import Focus
from ..core.predictions import Predictions
from ..core.sheet import ScoreSheet
from ..views import report
from ..views.background import BackgroundMixin, Reporter
from ..views.page import Page
from .chooser import Chooser


class Evaluation(Protocol):
    @property
    def focus(self) -> Focus: ...

    @property
    def sheet(self) -> ScoreSheet: ...


class ResultsWidget(OWWidget, BackgroundMixin, openclass=True):  # type: ignore[call-arg]
    """Reads the results in the background, then shows and sends their scores.

    A widget says what it `needs`, declares `Outputs.scores`, and fills in three hooks: `evaluator`,
    `present` and `report_figures`. One that has the settings `model_name` and `positive_class`
    also holds a `Chooser`.
    """

    needs: ClassVar[Needs]
    chooser: Chooser | None = None
    graph_name = "page.content"
    buttons_area_orientation = None

    class Inputs:
        results = Input("Evaluation Results", Results, default=True)

    use_weights: bool = Setting(True, schema_only=True)

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
        self.results: Results | None = None
        self.evaluation: Any = None
        self._predictions: Predictions | None = None

    def evaluator(self) -> Callable[[Focus, Progress], Evaluation]:
        """The work for the other thread, with the current settings bound to it."""
        raise NotImplementedError

    def present(self) -> None:
        """Draw `self.evaluation` and send the widget's own outputs; if it is None, only clear."""
        raise NotImplementedError

    def report_figures(self) -> str:
        return "".join(map(report.picture_html, self.figures))

    def finish_layout(self, *figures: QWidget, beside: bool) -> None:
        self._weights_box = gui.checkBox(
            self.controlArea, self, "use_weights", "Use row weights", callback=self._read_anew
        )
        gui.rubber(self.controlArea)
        self.figures, self.page = figures, Page(figures, beside)
        self.mainArea.layout().addWidget(self.page)
        if self.chooser:
            self.page.table.model_clicked.connect(self.chooser.pick_model)
        # Left to itself, Qt opens a window at no more than two thirds of the screen.
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() * 0.94))
        self._read_anew()

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        self.results = results
        self._read_anew()

    def _read_anew(self) -> None:
        self._predictions = None
        self._weights_box.setVisible(self.results is not None and offers_weights(self.results))
        if self.chooser:
            self.chooser.offer(None)
        self._clear("Computing…")
        self.refresh()

    def refresh(self) -> None:
        """Evaluate again with the current settings."""
        if self.results is None:
            self.cancel()
            self._withdraw("Connect Evaluation Results from Test and Score or Predictions.")
            return
        results, known, needs = self.results, self._predictions, self.needs
        weighted, evaluate = self.use_weights, self.evaluator()
        names = (self.model_name, self.positive_class) if self.chooser else ()

        def job(reporter: Reporter) -> Evaluation:
            focus = Focus.of(known or read_results(results, needs, weighted, reporter), *names)
            reporter.share(focus)  # the controls fill even if this choice cannot be evaluated
            return evaluate(focus, reporter)

        self.compute(job)

    def on_partial_result(self, result: Focus) -> None:
        self._predictions = result.predictions
        if self.chooser:
            self.chooser.offer(result)

    def on_done(self, result: Evaluation) -> None:
        self.clear_messages()
        self.warning(
            "Some models could not be scored. The notes under the table say why.",
            shown=bool(result.focus.predictions.unusable),
        )
        self.information(
            "A saved model or class is not available here, so the default is shown.",
            shown=bool(result.focus.fallbacks),
        )
        self.evaluation = result
        self.present()
        self.show_scores()
        self.Outputs.scores.send(scores_table(result.sheet))

    def show_scores(self) -> None:
        focus = self.evaluation.focus
        focused = focus.model.name if self.chooser else ""
        self.page.show_sheet(self.evaluation.sheet, focused, focus.fallbacks)

    def on_failure(self, message: str) -> None:
        self._withdraw(message)
        self.error(message)

    def _clear(self, message: str) -> None:
        self.evaluation = None
        self.clear_messages()
        self.page.show_message(message)
        self.present()

    def _withdraw(self, message: str) -> None:
        self._clear(message)
        for name, _ in getsignals(type(self).Outputs):
            getattr(self.Outputs, name).send(None)

    def send_report(self) -> None:
        if self.evaluation is None:
            self.report_raw(report.paragraphs_html([self.page.message.text()]))
            return
        sheet = self.evaluation.sheet
        self.report_raw(report.paragraphs_html([f"{sheet.title}.", self.page.basis.text()]))
        self.report_raw(self.report_figures())
        self.report_raw("Scores", report.scores_html(sheet))
        self.report_raw("Definitions", report.definitions_html(sheet))

    def sizeHint(self) -> QSize:
        return QSize(1100, 620)

    def onDeleteWidget(self) -> None:
        self.shutdown()
        self.results = self.evaluation = self._predictions = None
        super().onDeleteWidget()
