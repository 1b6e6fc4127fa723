"""An exercise on hidden scores: answer, check, and reveal the working."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from AnyQt.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QPushButton, QWidget

from orangecontrib.modeleval.core.analyses.exercises.marking import ScoreQuestion
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.tables import WorkedExample
from orangecontrib.modeleval.views.kit import Words, stack
from orangecontrib.modeleval.views.scores import TableView, WorkingView


class QuizRow:
    def __init__(self, metric: Metric) -> None:
        self.metric, self.name, self.verdict = metric, Words(), Words()
        self.answer = QLineEdit(maxLength=24)
        self.answer.setAccessibleName(metric.label)
        self.answer.setFixedWidth(7 * self.answer.fontMetrics().height())
        self.reveal = QPushButton("Reveal", autoDefault=False)
        self.parts = self.name, self.answer, self.reveal, self.verdict


class Quiz(QWidget):
    """Asks for those of the `metrics` that the table would show."""

    def __init__(self, metrics: Sequence[Metric], hint_words: str) -> None:
        super().__init__()
        self._view: TableView | None = None
        self._numbers: object = None
        self._asked: dict[str, ScoreQuestion] = {}
        self.questions = {metric.key: QuizRow(metric) for metric in metrics}
        self.check, self.tally = (
            QPushButton("Check my answers", autoDefault=False),
            Words(bold=True),
        )
        self.working, hint, form, last = WorkingView(), Words(), QGridLayout(), QHBoxLayout()
        column = stack(self, hint)
        column.addLayout(form)
        column.addLayout(last)
        column.addWidget(self.working)
        column.addStretch()
        last.addWidget(self.check)
        last.addWidget(self.tally, 1)
        last.addStretch()
        form.setColumnStretch(0, 1)
        form.setVerticalSpacing(1)
        for row, question in enumerate(self.questions.values()):
            for index, part in enumerate(question.parts[:3]):
                form.addWidget(part, 2 * row, index)
            form.addWidget(question.verdict, 2 * row + 1, 0, 1, 3)
            question.name.setWordWrap(False)
            question.name.setMinimumWidth(0)
            question.answer.returnPressed.connect(partial(self._mark, question))
            question.answer.textEdited.connect(question.verdict.clear)
            question.reveal.clicked.connect(partial(self._reveal, question))
            for label in question.name, question.verdict:
                label.setAlignment(question.answer.alignment())
        asked = self.questions.values()
        for first, second in pairwise(
            [*(q.answer for q in asked), self.check, *(q.reveal for q in asked)]
        ):
            self.setTabOrder(first, second)
        self.check.clicked.connect(self._mark_all)
        hint.say(hint_words)

    def ask(self, view: TableView, numbers: object, asked: Sequence[ScoreQuestion]) -> None:
        """Answers stay for as long as the exercise's `numbers` do."""
        self._view, self._asked = view, {question.metric.key: question for question in asked}
        if numbers != self._numbers:
            self._numbers = numbers
            self.working.hide()
            self.tally.say("")
            for question in self.questions.values():
                question.answer.clear()
                question.verdict.clear()
        for question in self.questions.values():
            question.name.setText(question.metric.label)
            for part in question.parts:
                part.setVisible(question.metric in view.metrics)

    def _mark(self, question: QuizRow) -> bool:
        typed = question.answer.text()
        right, words = self._asked[question.metric.key].mark(typed)
        question.verdict.setText(
            f"{'✓' if right else '✗'} {words}" if typed.strip() else "No answer yet."
        )
        return right

    def _mark_all(self) -> None:
        asked = [question for question in self.questions.values() if not question.answer.isHidden()]
        self.tally.say(f"{sum(map(self._mark, asked))} of {len(asked)} right")

    def _reveal(self, question: QuizRow, _checked: bool = False) -> None:
        assert self._view is not None
        sheet, metric = self._view.sheet, question.metric
        self.working.set_working(WorkedExample.of(sheet, sheet.rows[0], metric))
        self.working.show()
        value = sheet.rows[0].estimates[metric.key]
        written = sheet.formatter.value(metric, value.value) if value.defined else "undefined"
        question.verdict.setText(f"It is {written}.")
