"""Homework for a class, in the widgets that have exercises."""

from collections.abc import Callable
from functools import partial

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from orangecontrib.modeleval.bridge.data.class_list import student_column, students_of
from orangecontrib.modeleval.bridge.data.outputs import orange_table
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.core.analyses.exercises.homework import Exercise, Homework
from orangecontrib.modeleval.core.util import InputError
from orangecontrib.modeleval.views.exercises.exports import key_sheet, moodle_xml, sheets
from orangecontrib.modeleval.views.kit import NameCombo, Words
from orangecontrib.modeleval.views.plotting.pdf import pdf_of

from .base import without_tags
from .saving import Saver

#: What each button saves: the file's name, its format, and how it is made.
EXPORTS: dict[str, tuple[str, str, Callable[[Homework], bytes]]] = {
    "Save for Moodle…": ("Exercises", "XML", moodle_xml),
    "Save the sheets…": ("Exercises", "PDF", lambda homework: pdf_of(sheets(homework))),
    "Save the key…": ("Answer key", "PDF", lambda homework: pdf_of(key_sheet(homework))),
}


class HomeworkBox:
    """Turns a class list into exercises, sends their key, and saves them.

    The widget has `Outputs.answer_key`, `Warning.class_list` and the setting `student_column`.
    """

    def __init__(self, widget: OWWidget, exercise_for: Callable[[str], Exercise]) -> None:
        self._widget, self._exercise_for, self.saver = widget, exercise_for, Saver(widget)
        self.students: Table | None = None
        self.assigned: Homework | None = None
        self.columns, self._note, self._problem = NameCombo(), Words(), ""
        self.columns.setToolTip("The column whose values the students will type.")
        self.columns.picked.connect(self._pick_column)
        self._box = box = self.columns.add_to(widget.controlArea, "Homework")
        box.layout().addWidget(self._note)
        self.buttons = [
            gui.button(box, widget, label, partial(self._export, label), autoDefault=False)
            for label in EXPORTS
        ]
        box.hide()

    def _pick_column(self, name: str) -> None:
        self._widget.student_column = name
        self.take(self.students)

    def take(self, data: Table | None) -> None:
        """Make each student's exercise anew, and send the key."""
        self.students, self.assigned, self._problem, name = data, None, "", ""
        try:
            if data is not None:
                name = student_column(data, self._widget.student_column)
                self.assigned = Homework.of(students_of(data, name), self._exercise_for)
        except InputError as error:
            self._problem = str(error)
        names = [] if data is None else split_columns(data, ordered=False)
        self.columns.offer([(own, own) for own in names], name)
        self._box.setVisible(data is not None)
        self._note.say(self.assigned.describe() if self.assigned else self._problem)
        for button in self.buttons:
            button.setEnabled(self.assigned is not None)
        self.warn()
        self._widget.Outputs.answer_key.send(
            orange_table(self.assigned.key()) if self.assigned else None
        )

    def warn(self) -> None:
        """The warning must be given again after the widget has cleared its messages."""
        self._widget.Warning.class_list(without_tags(self._problem), shown=bool(self._problem))

    def forget(self) -> None:
        self.students = self.assigned = None

    def _export(self, label: str, _checked: bool = False) -> None:
        name, kind, make = EXPORTS[label]
        if (path := self.saver.ask(f"{name} for {self._widget.name}", kind)) and self.assigned:
            self.saver.write(path, make(self.assigned))
