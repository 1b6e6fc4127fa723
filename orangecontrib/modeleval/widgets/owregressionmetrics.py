"""Regression Metrics: each model's errors beside those of predicting the mean."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from orangecontrib.modeleval.bridge.data.features import plottable_columns, read_column
from orangecontrib.modeleval.bridge.results import Needs, linked_data
from orangecontrib.modeleval.core.analyses.exercises.pairs import (
    Pairs,
    draw_pairs,
    pair_predictions,
    pairs_exercise,
)
from orangecontrib.modeleval.core.analyses.regression.evaluate import (
    evaluate_regression,
)
from orangecontrib.modeleval.core.analyses.regression.residuals import (
    Box,
    Inspection,
    Residuals,
    inspect,
)
from orangecontrib.modeleval.core.data import LIMITS, Focus
from orangecontrib.modeleval.core.metrics.regression.definitions import RMSE
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import Progress, text
from orangecontrib.modeleval.views.exercises.by_hand import ByHand, PairControls
from orangecontrib.modeleval.views.exercises.which_metric import WhichMetric
from orangecontrib.modeleval.views.kit import NameCombo, beside, column
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html, plain_table
from orangecontrib.modeleval.views.regression.error_plots import ErrorPlot, FitPlot
from orangecontrib.modeleval.views.regression.largest_errors import WorstPanel
from orangecontrib.modeleval.views.scores import FormulaPanel, ScoreBoard, TableView
from orangecontrib.modeleval.widgets.common.base import without_tags
from orangecontrib.modeleval.widgets.common.homework import HomeworkBox
from orangecontrib.modeleval.widgets.common.results import ResultsWidget
from orangecontrib.modeleval.widgets.common.selection import Selection


class OWRegressionMetrics(ResultsWidget[Residuals]):
    name = "Regression Metrics"
    description = "RMSE, MAE, R² and more for each model, with their formulas and plots of errors."
    icon = "icons/regression-metrics-symbolic.svg"
    priority = 10
    keywords = (
        "regression metrics, error, mse, rmse, mae, mape, r2, score, residual, outlier, "
        "coefficient of determination, variance explained, practice, homework"
    )
    needs = Needs.NUMBERS
    rare_settings = "group_by", "baseline_column"
    table_outputs = ("fold_scores",)
    independent_outputs = ("answer_key",)
    homework: HomeworkBox

    class Inputs(ResultsWidget.Inputs):
        students = Input("Students", Table)

    class Warning(OWWidget.Warning):
        class_list = Msg("{}")

    class Outputs:
        scores = Output("Scores", Table, default=True)
        fold_scores = Output("Fold Scores", Table)
        selected_data = Output("Selected Data", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)
        answer_key = Output("Answer Key", Table)

    plotted_metric: str = Setting(RMSE.key)
    baseline_column: str | None = Setting(None, schema_only=True)
    pairs: list[list[float]] = Setting([], schema_only=True)
    against: str = Setting("", schema_only=True)
    worst: int = Setting(Inspection.worst, schema_only=True)
    select_worst: bool = Setting(False, schema_only=True)
    leave_out: bool = Setting(False, schema_only=True)
    selection: list[Box] = Setting([], schema_only=True)
    student: str = Setting("", schema_only=True)
    student_column: str = Setting("", schema_only=True)
    hide_scores: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self._add_practice()
        self.selector = Selection(self, "Drag over a plot to send rows.", self._clear_selection)
        self.board, self.fit, self.panel = ScoreBoard(), FitPlot(), FormulaPanel()
        self.errors, self.largest = ErrorPlot(), WorstPanel()
        for plot in self.fit, self.errors:
            plot.brushed.connect(self._on_brushed)
        self.table.follow(self.board, self.panel)
        self.table.shown_anew.connect(lambda view: self.board.set_view(view.compact()))
        self.table.explained.connect(lambda _row, metric: self.fit.show_score(metric))
        first = column(self.board, (beside(self.fit, column(self.panel, None), (2, 1)), 1))
        first.figure = self.fit.figure
        self._score_tabs = first, self.errors, self.largest, self.table.pane
        self._add_tab_controls()
        self.homework = HomeworkBox(self, pairs_exercise)
        self.finish_page(
            {
                "Metrics": first,
                "Residuals": self.errors,
                "Largest errors": self.largest,
                "All scores": self.table.pane,
                "By hand": self.by_hand,
                "Which metric?": self.which_metric,
            }
        )

    def _add_practice(self) -> None:
        self.practice = PairControls(self.controlArea, self.student)
        self.by_hand, self.which_metric = ByHand(), WhichMetric("House prices")
        self._was_practising = False
        self.practice.hidden.setChecked(self.hide_scores)
        self.practice.hidden.clicked.connect(partial(self.change, "hide_scores"))
        self.practice.changed.connect(self._practise)
        self.by_hand.edited.connect(self._practise)
        self.by_hand.table.paste_asked.connect(self.practice.buttons["Paste"].click)
        for source in self.practice, self.by_hand.table:
            source.refused.connect(self._refuse)
        self.table.follow(self.by_hand.board, self.by_hand.panel)
        self.table.shown_anew.connect(self._show_exercise)

    @property
    def _shown_pairs(self) -> Pairs:
        return draw_pairs(self.student) if self.student.strip() else self.pairs

    def _practise(self, pairs: Pairs, student: str = "") -> None:
        self.pairs, self.student = pairs, student
        self.refresh()

    def _refuse(self, reason: str) -> None:
        self.warning(without_tags(f"Nothing was changed. {reason}"))

    def _show_exercise(self, view: TableView) -> None:
        tabs, practising = self.page.tabs, self.results is None
        for page in self._score_tabs if not self.table.is_hidden else ():
            tabs.offer(page, True)
        for page in self.by_hand, self.which_metric:
            tabs.offer(page, practising)
        if practising:
            predictions = self.current.focus.predictions
            pairs = np.column_stack((predictions.actual, predictions.models[0].values)).tolist()
            self.by_hand.show_exercise(pairs, view, self.table.is_hidden)
            if not self._was_practising or (
                self.table.is_hidden and tabs.current in self._score_tabs
            ):
                tabs.open(self.by_hand)
        for page in self._score_tabs if self.table.is_hidden else ():
            tabs.offer(page, False)
        self._was_practising = practising

    @Inputs.students
    def set_students(self, students: Table | None) -> None:
        self.homework.take(students)

    def source(self) -> Callable[[Progress], Focus] | None:
        practising, pairs = self.results is None, self._shown_pairs
        self.table.is_hidden = practising and self.hide_scores
        self.practice.box.setVisible(practising)
        self.practice.show_pairs(pairs, self.student)
        for box in self.chooser.model_box, self.selector.box:
            box.setVisible(not practising)
        if practising and pairs:
            return lambda _progress: Focus.of(pair_predictions(pairs))
        return super().source()

    def invitation(self) -> str:
        return "Connect Test and Score to this widget, or press “Start an exercise”."

    def _add_tab_controls(self) -> None:
        """These stand in the tabs that they belong to."""
        self.columns, box = NameCombo(), gui.hBox(None)
        self.columns.picked.connect(partial(self.change, "against"))
        self.columns.setAccessibleName(gui.widgetLabel(box, "Plot the residuals against").text())
        box.layout().addWidget(self.columns)
        gui.rubber(box)
        self.errors.layout().insertWidget(0, box)
        box, most = gui.hBox(None, spacing=16), LIMITS["predictions per model"]
        gui.spin(
            box, self, "worst", 1, most, label="Worst rows", callback=self.refresh, controlWidth=90
        )
        gui.checkBox(box, self, "select_worst", "Select them", callback=self.refresh)
        gui.checkBox(box, self, "leave_out", "Leave them out", callback=self.refresh)
        gui.rubber(box)
        self.largest.layout().insertWidget(0, box)

    def evaluator(self) -> Callable[[Focus, Progress], Residuals]:
        memo, results = self.memo, self.results
        asked = Inspection(
            self.against, self.worst, self.select_worst, self.leave_out, self.selection
        )

        def evaluate(focus: Focus, progress: Progress) -> Residuals:
            regression = memo.get(
                "scores", (focus.predictions,), partial(evaluate_regression, focus, progress)
            )
            column = partial(
                read_column, results and linked_data(results), focus.predictions.sample.table_rows
            )
            return inspect(replace(regression, focus=focus), asked, column, progress)

        return evaluate

    def present(self) -> None:
        residuals = self.evaluation
        for view in self.fit, self.errors, self.largest:
            view.set_residuals(residuals)
        if residuals is None:
            self.columns.offer([])
            self.selector.forget()
            return
        names = plottable_columns(self.results and linked_data(self.results))
        self.columns.offer(
            [("Predicted value", ""), *((name, name) for name in names)], self.against
        )
        self.selector.send(residuals.selected, bool(self.selection or self.select_worst))

    def shown_sheet(self) -> ScoreSheet:
        return self.current.without or self.current.sheet

    def report_figures(self) -> str:
        if self.table.is_hidden:
            return plain_table(
                ["Actual", "Predicted"], (map(text.exact, pair) for pair in self._shown_pairs)
            )
        pictures = "".join(picture_html(view.figure) for view in (self.fit, self.errors))
        residuals = self.current
        words = residuals.describe_worst(), residuals.describe_leaving_out()
        return pictures + paragraphs_html(words)

    def _on_brushed(self, box: Box | None, adds: bool) -> None:
        self.select_worst = self.select_worst and adds
        self.selection = [*(self.selection if adds else ()), *([box] if box else ())]
        self.refresh()

    def _clear_selection(self) -> None:
        self._on_brushed(None, adds=False)
