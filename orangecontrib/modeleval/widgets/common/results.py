"""What every widget behind Test and Score with a score table does with its results."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Protocol

from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from orangecontrib.modeleval.bridge.data.outputs import lazy_table, scores_table
from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.data import Focus, GroupChoice
from orangecontrib.modeleval.core.tables import (
    LazyColumns,
    ScoreSheet,
    WorkedExample,
    score_columns,
    scores_text,
    unusable_models,
)
from orangecontrib.modeleval.core.util import Memo, Progress
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.scores import definitions_html, scores_html

from .background import Reporter
from .base import ComputingWidget
from .chooser import Chooser
from .homework import HomeworkBox
from .model_ports import ModelPorts
from .reading import INVITATION, Reader
from .table_wiring import TableWiring
from .visual_settings import VisualKey, VisualSettings


class Evaluation(Protocol):
    @property
    def focus(self) -> Focus: ...

    @property
    def sheet(self) -> ScoreSheet: ...

    @property
    def headline(self) -> str: ...


class ResultsWidget[Result: Evaluation](ComputingWidget[Result], openclass=True):  # type: ignore[call-arg]
    """Reads the results in the background, then shows and sends their scores.

    A widget declares what it `needs` and `Outputs.scores`, and fills in `evaluator`, `present` and
    `report_figures`. It holds a `table`, `ports` if it adjusts a model, and `homework` if it has
    exercises.
    """

    needs: ClassVar[Needs]
    rare_settings: ClassVar[Sequence[str]] = ("group_by",)
    table_outputs: ClassVar[Sequence[str]] = ()  # those for `tables`, other than Scores
    ports: ModelPorts | None = None
    homework: HomeworkBox | None = None

    class Inputs:
        results = Input("Evaluation Results", Results, default=True)

    model_name: str = Setting("", schema_only=True)
    use_weights: bool = Setting(True, schema_only=True)
    weights_are_counts: bool = Setting(False, schema_only=True)
    group_by: GroupChoice = Setting("", schema_only=True)
    visual_settings: dict[VisualKey, Any] = Setting({}, schema_only=True)
    plotted_metric: str = Setting("")
    all_scores: bool = Setting(False, schema_only=True)
    detail: str = Setting("interval", schema_only=True)
    sorting: list[Any] = Setting(["", False], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.chooser = Chooser(self)
        self.table = TableWiring(self)

    @property
    def data(self) -> Table | None:
        """The tested rows, if the results hold them."""
        return None if self.results is None else self.results.data

    @property
    def memo(self) -> Memo:
        return self.reader.memo

    def finish_page(self, tabs: dict[str, QWidget]) -> None:
        self.reader = Reader(self)
        super().finish_page(tabs)
        self.visual = VisualSettings(self)
        self.reader.start_anew()

    def set_visual_settings(self, key: VisualKey, value: object) -> None:
        self.visual.set(key, value)

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        self.reader.take(results)

    def on_partial_result(self, result: Focus) -> None:
        self.reader.offer(result)

    def invitation(self) -> str:
        """What the page says while there is nothing to evaluate."""
        return INVITATION

    def source(self) -> Callable[[Progress], Focus] | None:
        """Gives the other thread what is to be evaluated; None if there is nothing."""
        return self.reader.source()

    def evaluator(self) -> Callable[[Focus, Progress], Result]:
        """The work for the other thread, with the current settings bound to it."""
        raise NotImplementedError

    def present(self) -> None:
        """Draw `self.evaluation` and send the widget's own outputs; if it is None, only clear."""
        raise NotImplementedError

    def report_figures(self) -> str:
        raise NotImplementedError

    def tables(self) -> dict[str, LazyColumns]:
        """What can be copied to a spreadsheet, by the name of its output."""
        sheet = self.current.sheet
        return {
            "Scores": LazyColumns(partial(score_columns, sheet), len(sheet.rows), is_quick=True),
            **getattr(self.evaluation, "tables", {}),
        }

    def send_tables(self) -> None:
        """Send the further tables, which are built only for a widget that takes them."""
        tables = self.tables()
        for output in (getattr(self.Outputs, name) for name in self.table_outputs):
            recipe = tables.get(output.name)
            self.lazy_outputs.send(
                output, lazy_table(recipe) if recipe else None, not recipe or recipe.is_quick
            )

    def refresh(self) -> None:
        """Evaluate again with the current settings."""
        if (read := self.source()) is None:
            self.cancel()
            self.withdraw(self.invitation())
            return
        evaluate, previous = self.evaluator(), self.evaluation

        def job(reporter: Reporter) -> tuple[Result, Table | None]:
            focus = read(reporter)
            reporter.share(focus)  # the controls fill even if this choice cannot be evaluated
            evaluation = evaluate(focus, reporter)
            is_new = previous is None or previous.sheet is not evaluation.sheet
            return evaluation, scores_table(evaluation.sheet) if is_new else None

        self.compute(job)

    def on_computed(self, result: tuple[Result, Table | None]) -> None:
        previous, (self.evaluation, scores) = self.evaluation, result
        self.chooser.offer(self.current.focus)
        self.present()
        self.show_scores()
        # A mere selection keeps the table, which then need not be sent again.
        if previous is None or previous.sheet is not self.current.sheet:
            self.Outputs.scores.send(scores or scores_table(self.current.sheet))
            self.send_tables()
        if self.ports:
            self.ports.send_learner()

    def shown_sheet(self) -> ScoreSheet:
        return self.current.sheet

    def show_scores(self) -> None:
        """Show the heading, and all that depends on how the user has chosen to see the scores."""
        if self.evaluation is None:
            return
        focus, sheet = self.current.focus, self.shown_sheet()
        messages = [] if self.table.is_hidden else list(sheet.messages)
        messages += unusable_models(focus.predictions)
        # This comes first, since a plot that is not yet shown waits to be drawn once.
        self.table.show(self.table.view(sheet, focus.model.name))
        subject = [f"{sheet.title}."] if focus.predictions.classes else []
        self.page.show_heading(
            "Work out the scores by hand" if self.table.is_hidden else self.current.headline,
            " ".join((*subject, sheet.rows_description, *focus.fallbacks)),
            messages,
            sheet.remarks,
        )
        hints = ["A saved model or class is not available."] if focus.fallbacks else []
        self.show_messages(messages, hints + (self.ports.hints() if self.ports else []))

    def redraw(self) -> None:
        self.show_scores()

    def clear_messages(self) -> None:
        super().clear_messages()
        if self.homework:
            self.homework.warn()

    def clear(self, message: str) -> None:
        super().clear(message)
        self.table.show(None)
        self.present()

    def withdraw(self, message: str) -> None:
        super().withdraw(message)
        if self.ports:
            self.ports.send_learner()

    def summary(self) -> str:
        return scores_text(self.current.sheet)

    def report_content(self) -> None:
        view = self.table.shown
        self.report_raw(self.report_figures())
        if self.table.is_hidden:
            return
        self.report_raw("Scores", scores_html(view))
        row, metric = self.table.selected(view)
        working = WorkedExample.of(view.sheet, row, metric)
        lines = f"{working.title}: {working.equation}", *working.where, working.reading
        self.report_raw(paragraphs_html(lines) + picture_html(self.table.pane.figure))
        metrics = list(dict.fromkeys((*view.metrics, metric)))
        self.report_raw("Definitions", definitions_html(view, metrics))

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.reader.forget()
        if self.ports:
            self.ports.forget()
        if self.homework:
            self.homework.forget()
