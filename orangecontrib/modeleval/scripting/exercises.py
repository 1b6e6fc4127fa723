"""The homework of Confusion Scores and Regression Metrics: one exercise for each student."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import Table

from orangecontrib.modeleval.bridge.data.class_list import student_column as column_of_ids
from orangecontrib.modeleval.bridge.data.class_list import students_of
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.bridge.results import class_name
from orangecontrib.modeleval.core.analyses.exercises.counts import STORIES, counts_exercise
from orangecontrib.modeleval.core.analyses.exercises.homework import Exercise, Homework, ask
from orangecontrib.modeleval.core.analyses.exercises.pairs import pairs_exercise
from orangecontrib.modeleval.core.analyses.exercises.students import student_key
from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import InputError

from . import documents
from .checks import checked, known, refuse_unused
from .display import Display, column_cells
from .frames import table_of
from .result import Result, ready


class Exercises(Result):
    """A class's exercises. Its table is the answer key."""

    def __init__(self, homework: Homework) -> None:
        self._homework, key = homework, homework.key()
        answers = (question.metric.key for question in homework.exercises[0].questions)
        cells = column_cells(key, "Student", *answers)
        super().__init__(lambda: Display([homework.describe()], cells), (), ready(key))

    def exercise(self, student: Any) -> Result:
        """What one student sees, without the answers."""
        own = self._exercise(student)
        numbers = Columns(
            "Numbers", {}, list(own.numbers), np.array([[*own.numbers.values()]], float)
        )
        before = f"Exercise for {own.student}", own.introduction
        shown = Display(before, [own.headings, *own.rows], list(map(ask, own.questions)))
        return Result(lambda: shown, (), ready(numbers))

    def mark(self, student: Any, metric: str, answer: str | float) -> tuple[bool, str]:
        """Whether an answer is right, and what to tell the student."""
        questions = {own.metric.key: own for own in self._exercise(student).questions}
        return questions[known(metric, questions, "question on")].mark(str(answer))

    def save_moodle(self, path: str | PathLike[str]) -> None:
        """Write the questions as Moodle XML."""
        from orangecontrib.modeleval.views.exercises.exports import moodle_xml

        Path(path).write_bytes(moodle_xml(self._homework))

    def save_sheets(self, path: str | PathLike[str]) -> None:
        """Write a page for each student, as .pdf or .html."""
        from orangecontrib.modeleval.views.exercises.exports import sheets

        documents.save(partial(sheets, self._homework), path)

    def save_key(self, path: str | PathLike[str]) -> None:
        """Write the answers, as .pdf or .html."""
        from orangecontrib.modeleval.views.exercises.exports import key_sheet

        documents.save(partial(key_sheet, self._homework), path)

    def _exercise(self, student: Any) -> Exercise:
        by_key = {student_key(own.student): own for own in self._homework.exercises}
        return by_key[known(student_key(class_name(student)), by_key, "student")]


@checked
def confusion_exercises(
    students: Any, *, story: str = "plain", student_column: str = ""
) -> Exercises:
    """A confusion matrix for each student. `students` are ids, or a class list as a table."""
    exercise_for = partial(counts_exercise, STORIES[known(story, STORIES, "story")])
    return _exercises(students, student_column, exercise_for)


@checked
def regression_exercises(students: Any, *, student_column: str = "") -> Exercises:
    """A few actual and predicted values for each student. `students` are ids, or a class list."""
    return _exercises(students, student_column, pairs_exercise)


def _exercises(students: Any, column: str, exercise_for: Callable[[str], Exercise]) -> Exercises:
    if isinstance(students, Table | pd.DataFrame | Mapping):
        table = table_of(students)
        if column:
            known(column, split_columns(table, ordered=False), "column")
        ids = students_of(table, column_of_ids(table, column))
    else:
        refuse_unused("a class list with columns", student_column=column)
        is_many = isinstance(students, Iterable) and not isinstance(students, str)
        given = list(students) if is_many else [students]
        if not all(map(pd.api.types.is_scalar, given)):
            raise InputError("Each student's id must be one text or number.")
        ids = ["" if pd.isna(own) else class_name(own) for own in given]
    return Exercises(Homework.of(ids, exercise_for))
