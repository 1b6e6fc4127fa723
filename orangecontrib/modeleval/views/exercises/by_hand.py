"""Regression by hand: the controls that start and change the exercise, and its tab."""

import random
from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import QObject, Signal
from AnyQt.QtWidgets import QApplication, QGridLayout, QPushButton, QWidget
from Orange.widgets import gui

from orangecontrib.modeleval.core.analyses.exercises.pairs import (
    MAX_PAIRS,
    VARIATIONS,
    Pairs,
    draw_pairs,
    pair_predictions,
    pair_questions,
)
from orangecontrib.modeleval.core.analyses.exercises.pasting import read_pairs
from orangecontrib.modeleval.core.metrics.regression.definitions import ESSENTIAL_REGRESSION_METRICS
from orangecontrib.modeleval.core.util import InputError
from orangecontrib.modeleval.views.kit import beside, column, stack
from orangecontrib.modeleval.views.scores import FormulaPanel, ScoreBoard, TableView

from .controls import StudentField, hiding_box
from .pair_plot import PairPlot
from .pair_table import WorkingTable
from .quiz import Quiz


class PairControls(QObject):
    """`changed` gives the pairs and the student, after the user's doing only."""

    changed = Signal(list, str)
    refused = Signal(str)

    def __init__(self, area: QWidget, student: str) -> None:
        super().__init__(area)
        grid, self._pairs = QGridLayout(), list[list[float]]()
        self.box = gui.widgetBox(area, "Practice", orientation=grid)
        self.student, self.hidden = StudentField(student), hiding_box()
        self.student.typed.connect(lambda student: self.changed.emit([], student))
        actions = {
            "Start an exercise": lambda _pairs: draw_pairs(str(random.getrandbits(64))),
            **VARIATIONS,
            "Add a row": lambda pairs: [*pairs, list(pairs[-1])],
            "Remove one": lambda pairs: pairs[:-1],
            "Paste": lambda _pairs: read_pairs(QApplication.clipboard().text()),
            "Clear": lambda _pairs: [],
        }
        self.buttons = {name: QPushButton(name, autoDefault=False) for name in actions}
        for name, button in self.buttons.items():
            button.clicked.connect(partial(self._apply, actions[name]))
        start, *others = self.buttons.values()
        for row, part in enumerate((start, self.student, *others[:-4], self.hidden)):
            grid.addWidget(part, row, 0, 1, 2)
        for place, button in enumerate(others[-4:]):
            grid.addWidget(button, 10 + place // 2, place % 2)

    def show_pairs(self, pairs: Pairs, student: str) -> None:
        self._pairs = pairs
        self.student.show_text(student)
        self.hidden.setVisible(bool(pairs))
        for name, button in self.buttons.items():
            button.setVisible(bool(pairs) or name in ("Start an exercise", "Paste"))
        self.buttons["Add a row"].setEnabled(len(pairs) < MAX_PAIRS)

    def _apply(self, action: Callable[[Pairs], Pairs], _checked: bool = False) -> None:
        try:
            pairs = action(self._pairs)
            if pairs:
                pair_predictions(pairs)
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.changed.emit(pairs, "")


class ByHand(QWidget):
    """The working over the plot and the scores; or with hidden scores, the pairs beside a quiz."""

    edited = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.table, self.figure, self.board, self.panel = (
            WorkingTable(),
            PairPlot(),
            ScoreBoard(),
            FormulaPanel(),
        )
        self.quiz = Quiz(
            ESSENTIAL_REGRESSION_METRICS,
            "Work out each score to two decimals. Give MAPE in percent.",
        )
        self._scores = column(self.board, self.panel, None)
        self._top = beside(column(self.table, None), self.quiz, (1, 1))
        self._bottom = beside(self.figure, self._scores, (1, 2))
        stack(self, self._top, (self._bottom, 1))
        for view in self.table, self.figure:
            view.edited.connect(self.edited)

    def show_exercise(self, pairs: Pairs, view: TableView, is_hidden: bool) -> None:
        self.table.set_pairs(pairs, not is_hidden)
        self.figure.set_pairs(pairs)
        self.quiz.setVisible(is_hidden)
        self._scores.setVisible(not is_hidden)
        self.board.set_view(view.compact())
        if is_hidden:
            self.quiz.ask(view, pairs, pair_questions(pairs))
