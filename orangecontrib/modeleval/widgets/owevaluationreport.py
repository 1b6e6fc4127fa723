"""Evaluation Report: the right scores, what could be wrong with them, and a page to hand in."""

from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from pathlib import Path

from AnyQt.QtCore import QTimer
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Output

from orangecontrib.modeleval.bridge.jobs.report import Connected, assess_inputs, dossier_of
from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.overview.metric_advice import QUESTIONS, Answers
from orangecontrib.modeleval.core.analyses.report.checks import Status
from orangecontrib.modeleval.core.analyses.report.dossier import AuthorsText, Dossier
from orangecontrib.modeleval.core.analyses.report.evaluate import Assessment
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import Progress
from orangecontrib.modeleval.views.plotting.document import Document
from orangecontrib.modeleval.views.plotting.pdf import pdf_of
from orangecontrib.modeleval.views.report.document import report_document
from orangecontrib.modeleval.views.report.page import FindingsView, MainPlots, Summary, TestScores
from orangecontrib.modeleval.views.report.question_controls import QuestionControls
from orangecontrib.modeleval.views.report.text_form import TextForm
from orangecontrib.modeleval.views.scores import TableView
from orangecontrib.modeleval.widgets.common.results import ResultsWidget
from orangecontrib.modeleval.widgets.common.saving import Saver
from orangecontrib.modeleval.widgets.common.subgroup_choice import SubgroupChoiceBox


class OWEvaluationReport(ResultsWidget[Assessment]):
    name = "Evaluation Report"
    description = "Choose the right scores, check the evaluation for mistakes, and save a report."
    icon = "icons/evaluation-report-symbolic.svg"
    priority = 90
    keywords = (
        "evaluation report, which metric, checks, findings, summary, html, pdf, tripod, model card"
    )

    needs = Needs.ANY
    rare_settings = "group_by", "baseline_column", "by"
    table_outputs = ("findings",)

    class Inputs(ResultsWidget.Inputs):
        training_results = Input("Training Results", Results)
        test_results = Input("Test Results", Results)

    class Outputs:
        findings = Output("Findings", Table, default=True)
        scores = Output("Scores", Table)

    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    plotted_metric: str = Setting("", schema_only=True)
    need: str = Setting(Answers.need, schema_only=True)
    costlier: str = Setting(Answers.costlier, schema_only=True)
    large_misses: str = Setting(Answers.large_misses, schema_only=True)
    errors_in: str = Setting(Answers.errors_in, schema_only=True)
    baseline_column: str | None = Setting(None, schema_only=True)
    by: list[str] = Setting([], schema_only=True)
    report_title: str = Setting("", schema_only=True)
    purpose: str = Setting("", schema_only=True)
    data_source: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.training_results: Results | None = None
        self.test_results: Results | None = None
        self._saver = Saver(self)
        self.questions = QuestionControls(self.controlArea)
        self.questions.answered.connect(self._answer)
        self.save_buttons = [
            gui.button(
                self.controlArea,
                self,
                f"Save as {kind}…",
                partial(self._ask_to_save, kind),
                autoDefault=False,
            )
            for kind in ("PDF", "HTML")
        ]
        self.subgroups = SubgroupChoiceBox(self.more.body, self._set_subgroups)
        self.form = TextForm(self._authors_text)
        self.form.edited.connect(self._set_text)
        self.overview, self.findings = Summary(), FindingsView()
        self.test_scores, self.plots = TestScores(), MainPlots()
        self._soon = QTimer(self, singleShot=True, interval=0)  # no job may start as another ends
        self._soon.timeout.connect(self._make_plots)
        self.plots.wanted.connect(self._soon.start)
        self.table.shown_anew.connect(self._show_test_scores)
        self.finish_page(
            {
                "Summary": self.overview,
                "Checks": self.findings,
                "All scores": self.table.pane,
                "Test rows": self.test_scores,
                "Plots": self.plots,
                "Your text": self.form,
            }
        )

    @Inputs.training_results
    def set_training_results(self, results: Results | None) -> None:
        self.change("training_results", results)

    @Inputs.test_results
    def set_test_results(self, results: Results | None) -> None:
        self.change("test_results", results)

    @property
    def answers(self) -> Answers:
        return Answers(**{name: getattr(self, name) for name in QUESTIONS})

    def evaluator(self) -> Callable[[Focus, Progress], Assessment]:
        return partial(
            assess_inputs,
            inputs=self._inputs,
            answers=self.answers,
            all_classes=self.all_classes,
            memo=self.memo,
        )

    def present(self) -> None:
        result = self.evaluation
        self.questions.show_answers(
            self.answers, bool(result.focus.predictions.classes) if result else None
        )
        for button in self.save_buttons:
            button.setEnabled(result is not None)
        self.subgroups.offer(self.data, self.by)
        self.plots.set_plots(None)
        if result is None:
            self.overview.figure.clear()
            self.test_scores.set_view(None)
            return
        self.overview.set_assessment(result)
        self.findings.set_assessment(result)
        if self.plots.isVisible():
            self._soon.start()

    def _make_plots(self) -> None:
        if (result := self.evaluation) is not None and self.task is None:
            self.compute_aside(lambda: result.plotted, self._show_plots)

    def _show_plots(self) -> None:
        self.plots.set_plots(self.current.plotted)
        self.restyle()

    def shown_sheet(self) -> ScoreSheet:
        return self.current.shown

    def _show_test_scores(self) -> None:
        self.test_scores.set_view(test := self._test_view())
        self.page.tabs.offer(self.test_scores, test is not None)

    def summary(self) -> str:
        warnings = (
            f"{f.model}, {f.check.code}: {f.evidence}"
            for f in self.current.findings
            if f.status == Status.WARN
        )
        return "\n".join((super().summary(), self.current.headline, self.current.lead, *warnings))

    @property
    def _inputs(self) -> Connected:
        return Connected(self.results, self.training_results, self.test_results)

    @property
    def _authors_text(self) -> AuthorsText:
        return AuthorsText(self.report_title, self.purpose, self.data_source)

    def _set_text(self, typed: AuthorsText) -> None:
        self.report_title, self.purpose, self.data_source = astuple(typed)

    def _set_subgroups(self, by: list[str]) -> None:
        self.by = by
        self.subgroups.offer(self.data, by)

    def _dossier(self) -> Callable[[], Dossier]:
        """The slow part of the document, for any thread."""
        make = partial(dossier_of, self.current, self._inputs, self.by)
        return partial(self.memo.get, "dossier", (self.current, self.by), make)

    def document(self) -> Document:
        return report_document(
            self._dossier()(), self._authors_text, self.table.shown, self._test_view()
        )

    def report_content(self) -> None:
        self.report_raw(self.document().body())

    def save(self, path: Path, kind: str) -> None:
        document = self.document()
        self._saver.write(path, pdf_of(document) if kind == "PDF" else document.html().encode())

    def _ask_to_save(self, kind: str, _checked: bool = False) -> None:
        if not (path := self._saver.ask("Evaluation report", kind)) or self.evaluation is None:
            return
        if self.task is None:
            self.compute_aside(self._dossier(), partial(self.save, path, kind))
        else:
            self.save(path, kind)

    def _test_view(self) -> TableView | None:
        tested = self.current.tested
        return self.table.view(tested, self.current.focus.model.name) if tested else None

    def _answer(self, answers: dict[str, str]) -> None:
        for name, answer in answers.items():
            setattr(self, name, answer)
        self.change("plotted_metric", "")

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.training_results = self.test_results = None
