"""One exercise for each student of a class, and the answer key."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import InputError, text

from .marking import ScoreQuestion
from .students import student_key

PRACTICE_MODEL = "Practice model"
MAX_STUDENTS = 1000


@dataclass(frozen=True)
class Exercise:
    """`headings` and `rows` are the table that the student sees, and `numbers` name its figures."""

    student: str
    introduction: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: dict[str, float]
    questions: Sequence[ScoreQuestion]


def ask(question: ScoreQuestion) -> str:
    unit = ", in percent" if question.metric.unit == "%" else ""
    return f"Work out the {question.metric.noun}{unit}, to two decimals."


@dataclass(frozen=True)
class Homework:
    exercises: Sequence[Exercise]

    @classmethod
    def of(cls, students: Sequence[str], exercise_for: Callable[[str], Exercise]) -> "Homework":
        if len(students) > MAX_STUDENTS:
            raise InputError(
                f"The list has {len(students):,} students; the limit is {MAX_STUDENTS:,}."
            )
        if not students:
            raise InputError("The class list has no students.")
        if empty := sum(not student_key(student) for student in students):
            raise InputError(
                f"{text.plural(empty, 'student has', 'students have')} no id. Fill it in, or "
                "choose another column."
            )
        if repeated := [same[0] for same in _alike(students, student_key)]:
            names = text.listed(map(text.quoted, repeated))
            raise InputError(
                f"The class list has {names} more than once. Give each student one id of their own."
            )
        return cls([exercise_for(student.strip()) for student in students])

    def describe(self) -> str:
        numbers = {exercise.student: str(exercise.numbers) for exercise in self.exercises}
        shared = (
            f"{text.listed(map(text.quoted, same))} have the same numbers."
            for same in _alike(list(numbers), numbers.__getitem__)
        )
        return " ".join((f"The key has {text.plural(len(numbers), 'student')}.", *shared))

    def key(self) -> Columns:
        rows = [
            own.numbers | {q.metric.key: q.answer for q in own.questions} for own in self.exercises
        ]
        students = {"Student": [exercise.student for exercise in self.exercises]}
        return Columns(
            "Answer Key",
            students,
            list(rows[0]),
            np.array([list(row.values()) for row in rows], float),
        )


def _alike(students: Sequence[str], key: Callable[[str], str]) -> Iterator[list[str]]:
    by_key = defaultdict(list)
    for student in students:
        by_key[key(student)].append(student)
    return (same for same in by_key.values() if len(same) > 1)
