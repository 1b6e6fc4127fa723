"""What the widgets with exercises share: a student's own exercise, and homework for a class."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, OWWidget

from orangecontrib.modeleval.bridge.data.class_list import student_column, students_of
from orangecontrib.modeleval.bridge.data.outputs import orange_table
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.core.analyses.exercises.homework import Exercise, Homework
from orangecontrib.modeleval.core.util import InputError
from orangecontrib.modeleval.views.exercises.exports import key_sheet, moodle_xml, sheets
from orangecontrib.modeleval.views.kit import NameCombo, Words
from orangecontrib.modeleval.views.plotting.pdf import pdf_of

from .results import Evaluation, ResultsWidget
from .saving import Saver

#: What each button saves: the file's name, its format, and how it is made.
EXPORTS: dict[str, tuple[str, str, Callable[[Homework], bytes]]] = {
    "Save for Moodle…": ("Exercises", "XML", moodle_xml),
    "Save the sheets…": ("Exercises", "PDF", lambda homework: pdf_of(sheets(homework))),
    "Save the key…": ("Answer key", "PDF", lambda homework: pdf_of(key_sheet(homework))),
}


class PracticeWidget[Result: Evaluation](ResultsWidget[Result], openclass=True):  # type: ignore[call-arg]
    """A widget declares `Outputs.answer_key`, and fills in `exercise_for`."""

    independent_outputs = ("answer_key",)

    class Inputs(ResultsWidget.Inputs):
        students = Input("Students", Table)

    class Warning(OWWidget.Warning):
        class_list = Msg("{}")

    student: str = Setting("", schema_only=True)
    student_column: str = Setting("", schema_only=True)
    hide_scores: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.students: Table | None = None
        self.homework: Homework | None = None
        self._problem, self._saver = "", Saver(self)

    def exercise_for(self, student: str) -> Exercise:
        raise NotImplementedError

    def finish_page(self, tabs: dict[str, QWidget]) -> None:
        self.id_columns, self.homework_note = NameCombo(), Words()
        self.id_columns.setToolTip("The column whose values the students will type.")
        self.id_columns.picked.connect(self._pick_column)
        self._homework_box = box = self.id_columns.add_to(self.controlArea, "Homework")
        box.layout().addWidget(self.homework_note)
        self.export_buttons = [
            gui.button(box, self, label, partial(self._export, label), autoDefault=False)
            for label in EXPORTS
        ]
        box.hide()
        super().finish_page(tabs)

    @Inputs.students
    def set_students(self, students: Table | None) -> None:
        self.students = students
        self.set_homework()

    def _pick_column(self, name: str) -> None:
        self.student_column = name
        self.set_homework()

    def set_homework(self) -> None:
        """Make each student's exercise anew, and send the key."""
        data, self.homework, self._problem, name = self.students, None, "", ""
        try:
            if data is not None:
                name = student_column(data, self.student_column)
                self.homework = Homework.of(students_of(data, name), self.exercise_for)
        except InputError as error:
            self._problem = str(error)
        names = [] if data is None else split_columns(data, ordered=False)
        self.id_columns.offer([(own, own) for own in names], name)
        self._homework_box.setVisible(data is not None)
        self.homework_note.say(self.homework.describe() if self.homework else self._problem)
        for button in self.export_buttons:
            button.setEnabled(self.homework is not None)
        self.fit_controls()
        self._warn()
        self.Outputs.answer_key.send(orange_table(self.homework.key()) if self.homework else None)

    def _warn(self) -> None:
        self.Warning.class_list(self._problem.replace("<", "‹"), shown=bool(self._problem))

    def clear_messages(self) -> None:
        super().clear_messages()
        self._warn()

    def _export(self, label: str, _checked: bool = False) -> None:
        name, kind, make = EXPORTS[label]
        if (path := self._saver.ask(f"{name} for {self.name}", kind)) and self.homework:
            self._saver.write(path, make(self.homework))

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.students = self.homework = None
