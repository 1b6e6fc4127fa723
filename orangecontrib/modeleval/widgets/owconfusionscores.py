"""Confusion Scores: the matrix, and the scores that follow from it."""

from collections.abc import Callable
from functools import partial

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.confusion.evaluate import Confusion, evaluate_confusion
from orangecontrib.modeleval.core.analyses.confusion.selection import Cells, in_cells
from orangecontrib.modeleval.core.analyses.exercises.counts import (
    counts_exercise,
    practice_predictions,
    questions_on,
    story_named,
)
from orangecontrib.modeleval.core.analyses.exercises.homework import Exercise
from orangecontrib.modeleval.core.data import Focus, NamedCosts, with_cost
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.metrics.labels import (
    AVERAGES,
    ESSENTIAL_LABEL_METRICS,
    LABEL_SCORES,
    MEASURES,
    Counts,
)
from orangecontrib.modeleval.core.tables import LazyColumns, ScoreRow
from orangecontrib.modeleval.core.util import Progress
from orangecontrib.modeleval.views.confusion.confused_pairs import PairTable, pairs_html
from orangecontrib.modeleval.views.confusion.cost_panel import CostPanel, costs_html
from orangecontrib.modeleval.views.confusion.icon_array import IconArray
from orangecontrib.modeleval.views.exercises.base_rate import BaseRatePanel
from orangecontrib.modeleval.views.exercises.count_controls import CountExercise, PracticeControls
from orangecontrib.modeleval.views.exercises.quiz import Quiz
from orangecontrib.modeleval.views.exercises.which_metric import WhichMetric
from orangecontrib.modeleval.views.kit import NameCombo, beside, column
from orangecontrib.modeleval.views.matrix.cells import matrix_html
from orangecontrib.modeleval.views.matrix.view import MatrixView
from orangecontrib.modeleval.views.scores import (
    ClassTable,
    FormulaPanel,
    ScoreBars,
    TableView,
    classes_html,
)
from orangecontrib.modeleval.widgets.common.homework import HomeworkBox
from orangecontrib.modeleval.widgets.common.results import ResultsWidget
from orangecontrib.modeleval.widgets.common.selection import Selection


class OWConfusionScores(ResultsWidget[Confusion]):
    name = "Confusion Scores"
    description = "See the confusion matrix, and how accuracy, precision and recall come from it."
    icon = "icons/confusion-scores-symbolic.svg"
    priority = 20
    keywords = (
        "confusion scores, matrix, accuracy, precision, recall, sensitivity, specificity, f1, "
        "mcc, kappa, cost, practice, homework, base rate, positive predictive value, true "
        "positive rate, false positive rate, harmonic mean, imbalanced classes, confidence "
        "interval"
    )
    needs = Needs.LABELS
    table_outputs = "class_scores", "fold_scores", "matrix"
    independent_outputs = ("answer_key",)
    homework: HomeworkBox

    class Inputs(ResultsWidget.Inputs):
        students = Input("Students", Table)

    class Warning(OWWidget.Warning):
        class_list = Msg("{}")

    class Outputs:
        scores = Output("Scores", Table, default=True)
        class_scores = Output("Class Scores", Table)
        fold_scores = Output("Fold Scores", Table)
        matrix = Output("Matrix", Table)
        selected_data = Output("Selected Data", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)
        answer_key = Output("Answer Key", Table)

    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    average: str = Setting("macro", schema_only=True)
    measure: str = Setting("counts", schema_only=True)
    costs: NamedCosts = Setting([], schema_only=True)
    own_costs: bool = Setting(False, schema_only=True)  # even at their defaults
    selection: Cells = Setting([], schema_only=True)
    counts: list[int] = Setting([0, 0, 0, 0], schema_only=True)
    story: str = Setting("plain", schema_only=True)
    seed: int = Setting(0, schema_only=True)
    student: str = Setting("", schema_only=True)
    student_column: str = Setting("", schema_only=True)
    hide_scores: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self._add_controls()
        self.matrix, self.bars = MatrixView(), ScoreBars()
        self.quiz = Quiz(LABEL_SCORES, "Work out each score from the matrix, to two decimals.")
        self.base_rate, self.which_metric = BaseRatePanel(), WhichMetric("Cancer screening")
        self.panel, self.icons, self.prices = FormulaPanel(is_wide=True), IconArray(), CostPanel()
        self.classes, self.pairs = ClassTable(ESSENTIAL_LABEL_METRICS[1:], lines=16), PairTable()
        side = column((self.bars, 100), self.quiz, None)
        first = column((beside(self.matrix, side, (7, 3)), 1), self.panel)
        first.figure = self.matrix
        self.table.follow(self.bars, self.panel, self.prices.board)
        self.table.explained.connect(self._outline)
        self.table.shown_anew.connect(self._show_view)
        self.matrix.selection_changed.connect(self._on_cells_clicked)
        self.classes.class_picked.connect(self.chooser.pick_class)
        self.classes.average_picked.connect(self._pick_average)
        self.pairs.picked.connect(lambda actual, predicted: self.select([[[actual], [predicted]]]))
        self.prices.prices.edited.connect(self._set_price)
        self.prices.upstream.clicked.connect(self._follow_upstream)
        self.homework = HomeworkBox(self, self._exercise_for)
        self.finish_page(
            {
                "Matrix": first,
                "Icons": self.icons,
                "Base rate": self.base_rate,
                "All models": self.table.pane,
                "Classes": self.classes,
                "Confused pairs": self.pairs,
                "Costs": self.prices,
                "Which metric?": self.which_metric,
            }
        )

    def _add_controls(self) -> None:
        self.averages, self.measures = NameCombo(), NameCombo()
        self.averages.picked.connect(self._pick_average)
        self.chooser.class_box.layout().addWidget(self.averages)
        self.practice = PracticeControls(self.controlArea, self._exercise)
        self.practice.changed.connect(self._practise)
        self.measures.offer_labels(MEASURES, self.measure)
        self.measures.picked.connect(self._pick_measure)
        self.measures.add_to(self.controlArea, "Show in the cells")
        self.selector = Selection(self, "Click a cell to send its rows.", partial(self.select, []))
        self.correct_button, self.wrong_button = (
            gui.button(
                self.selector.buttons,
                self,
                cells.capitalize(),
                partial(self.select, cells),
                autoDefault=False,
            )
            for cells in ("correct", "misclassified")
        )

    @property
    def _exercise(self) -> CountExercise:
        return CountExercise(self.counts, self.story, self.seed, self.hide_scores, self.student)

    def _exercise_for(self, student: str) -> Exercise:
        return counts_exercise(story_named(self.story), student)

    @Inputs.students
    def set_students(self, students: Table | None) -> None:
        self.homework.take(students)

    def source(self) -> Callable[[Progress], Focus] | None:
        practising, story = self.results is None, story_named(self.story)
        counts = self._exercise.shown_counts
        self.table.is_hidden = practising and self.hide_scores
        self.practice.box.setVisible(practising)
        for box in self.chooser.model_box, self.chooser.class_box, self.selector.box:
            box.setVisible(not practising)
        if practising and any(counts):
            return lambda _progress: Focus.of(
                practice_predictions(counts, story), "", story.classes[0]
            )
        return super().source()

    def invitation(self) -> str:
        return "Connect Test and Score to this widget, or press Random to practise."

    def evaluator(self) -> Callable[[Focus, Progress], Confusion]:
        costs = None if self._follows else self.costs
        return partial(
            evaluate_confusion, all_classes=self.all_classes, average=self.average, costs=costs
        )

    @property
    def _follows(self) -> bool:
        return not (self.costs or self.own_costs)

    def present(self) -> None:
        confusion = self.evaluation
        many = confusion if confusion and confusion.by_class else None
        self.averages.setVisible(many is not None and many.matrix.positive is None)
        self.averages.offer(
            [(f"{name.capitalize()} average", name) for name in AVERAGES], self.average
        )
        self.classes.classes.set_scores(many.by_class if many else None)
        self.pairs.set_matrix(many.matrix if many else None)
        if confusion is None:
            self.matrix.clear()
            self.prices.set_confusion(None)
            self.selector.forget()
            return
        self.matrix.set_matrix(confusion.matrix, self._measure)
        if confusion.matrix.positive is not None:
            self.icons.set_counts(confusion.cells)
        self.select(self.selection)

    def _show_base_rate(self, confusion: Confusion) -> bool:
        """It needs rows of both classes."""
        tp, fn, fp, tn = confusion.cells
        if has_both := bool(tp + fn and fp + tn):
            self.base_rate.set_counts(Counts(tp, fn, fp, tn), confusion.focus.class_names)
        return has_both

    def _show_view(self, view: TableView) -> None:
        confusion, is_quiz = self.current, self.table.is_hidden
        has_both = confusion.matrix.positive is not None and self._show_base_rate(confusion)
        offered = {
            self.base_rate: has_both and not is_quiz,
            self.which_metric: self.results is None,
            self.icons: confusion.matrix.positive is not None,
            self.table.pane: not is_quiz,
            self.classes: confusion.by_class is not None,
            self.pairs: confusion.by_class is not None,
            self.prices: not is_quiz,
        }
        for page, is_offered in offered.items():
            self.page.tabs.offer(page, is_offered)
        self.quiz.setVisible(is_quiz)
        for part in self.bars, self.panel:
            part.setVisible(not is_quiz)
        if is_quiz:
            self.quiz.ask(view, confusion.cells, questions_on(confusion.cells, LABEL_SCORES))
        self.bars.show_scores(view.sheet, view.focused_row, view.sheet.essential)
        self.prices.set_confusion(confusion, view)
        self.prices.upstream.show_state(
            bool(confusion.focus.predictions.provenance.costs), self._follows
        )

    def _outline(self, _row: ScoreRow, metric: Metric) -> None:
        self.matrix.light(None if self.table.is_hidden else metric)

    def tables(self) -> dict[str, LazyColumns]:
        return super().tables() | {"Matrix": self.current.matrix_table(self._measure)}

    def select(self, cells: Cells) -> None:
        self.selection = cells
        self.matrix.set_selectable(self.results is not None)
        self.matrix.select([] if self.results is None else cells)
        self._send_selection()

    def report_figures(self) -> str:
        markup = matrix_html(self._matrix_title(), self.matrix.cells)
        if self.current.by_class:
            markup += classes_html(self.classes.classes) + pairs_html(self.pairs.pairs)
        costs = self.prices.board.view
        if costs and (self.current.prices.edited or self.all_scores) and not self.table.is_hidden:
            markup += costs_html(self.current, costs)
        return markup

    @property
    def _measure(self) -> str:
        return self.measure if self.measure in MEASURES else "counts"

    def _matrix_title(self) -> str:
        name, measure = self.current.focus.model.name, self._measure
        return name if measure == "counts" else f"{name}: {MEASURES[measure].lower()}"

    def _on_cells_clicked(self) -> None:
        self.selection = self.matrix.selection()
        self._send_selection()

    def _send_selection(self) -> None:
        marked = self.matrix.grid.selectionModel().hasSelection()
        self.selector.send(in_cells(self.current.focus, self.selection), marked)

    def _pick_measure(self, measure: str) -> None:
        self.measure = measure
        if self.evaluation is not None:
            self.present()
            self.send_tables()

    def _pick_average(self, average: str) -> None:
        self.average = average
        self.chooser.pick_class(None)

    def _set_price(self, actual: str, predicted: str, cost: float) -> None:
        costs, predictions = self.costs, self.current.focus.predictions
        if self._follows and predictions.provenance.costs:
            costs = predictions.provenance.costs.named(predictions.classes)
        self.own_costs = bool(predictions.provenance.costs)
        self.change("costs", with_cost(costs, actual, predicted, cost))

    def _follow_upstream(self, follows: bool) -> None:
        self.own_costs = not follows
        self.change("costs", [])

    def _practise(self, exercise: CountExercise) -> None:
        is_other_story = exercise.story != self.story
        self.counts, self.story = exercise.counts, exercise.story
        self.seed, self.hide_scores, self.student = exercise.seed, exercise.hidden, exercise.student
        if is_other_story and self.homework.students is not None:
            self.homework.take(self.homework.students)
        self.refresh()
