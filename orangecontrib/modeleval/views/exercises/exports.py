"""A class's homework as Moodle XML, as sheets to print, and as the key to those."""

import math
import unicodedata
from html import escape
from xml.etree import ElementTree

from orangecontrib.modeleval.core.analyses.exercises.homework import Exercise, Homework, ask
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.core.util.blocks import blocks
from orangecontrib.modeleval.views.plotting.document import Document
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, plain_table

_ROWS_PER_TABLE = 30


def _printable(student: str) -> str:
    """XML cannot hold control characters."""
    return "".join(
        character if not unicodedata.category(character).startswith("C") else " "
        for character in student
    )


def _task_html(exercise: Exercise) -> str:
    return paragraphs_html([exercise.introduction]) + plain_table(exercise.headings, exercise.rows)


def moodle_xml(homework: Homework) -> bytes:
    """A category for each score, with a numerical question in it for each student.

    The usual slips are answers that get no marks, with their hints as feedback.
    """
    quiz = ElementTree.Element("quiz")

    def add(
        parent: ElementTree.Element, tag: str, words: str, **attributes: str
    ) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, attributes)
        ElementTree.SubElement(element, "text").text = words
        return element

    for index, first in enumerate(homework.exercises[0].questions):
        category = ElementTree.SubElement(quiz, "question", type="category")
        add(category, "category", f"$course$/Model evaluation/{first.metric.key}")
        for exercise in homework.exercises:
            own, student = exercise.questions[index], _printable(exercise.student)
            question = ElementTree.SubElement(quiz, "question", type="numerical")
            add(question, "name", f"{student}: {own.metric.key}")
            words = (
                paragraphs_html([f"Exercise {student}"])
                + _task_html(exercise)
                + paragraphs_html([ask(own)])
            )
            add(question, "questiontext", words, format="html")
            ElementTree.SubElement(question, "defaultgrade").text = "1"
            tolerance = round(own.tolerance + 1e-4, 4)  # so that a rounded half is inside it
            slips = {
                h: v
                for h, v in own.slips.items()
                if math.isfinite(v) and abs(v - own.answer) > 2 * tolerance
            }
            for hint, value in {"Right.": own.answer, **slips}.items():
                answer = add(
                    question,
                    "answer",
                    text.exact(round(value, 6)),
                    fraction="0" if hint in slips else "100",
                )
                ElementTree.SubElement(answer, "tolerance").text = text.exact(tolerance)
                add(answer, "feedback", escape(hint), format="html")
    ElementTree.indent(quiz)
    return ElementTree.tostring(quiz, "UTF-8", xml_declaration=True)


def sheets(homework: Homework) -> Document:
    """A page for each student, with room for the working and no answers."""

    def parts(exercise: Exercise) -> list[str]:
        asked = enumerate(map(ask, exercise.questions), start=1)
        return [
            _task_html(exercise),
            *(f"<p><br>{n}. {escape(words)}{'<br>' * 6}</p>" for n, words in asked),
        ]

    return Document(
        "Exercises", {f"Exercise for {own.student}": parts(own) for own in homework.exercises}, True
    )


def key_sheet(homework: Homework) -> Document:
    exercises = homework.exercises
    headings = ["Student", *(question.metric.label for question in exercises[0].questions)]
    rows = [[own.student, *(text.number(q.answer) for q in own.questions)] for own in exercises]
    tables = [plain_table(headings, rows[part]) for part in blocks(len(rows), _ROWS_PER_TABLE)]
    return Document("Answer key", {"Answers": tables})
