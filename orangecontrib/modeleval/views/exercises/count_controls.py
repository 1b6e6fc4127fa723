"""The controls for practising on four counts."""

import random
from dataclasses import dataclass, replace

from AnyQt.QtCore import QObject, QSignalBlocker, Qt, Signal
from AnyQt.QtWidgets import QFormLayout, QPushButton, QSpinBox, QWidget
from Orange.widgets import gui

from orangecontrib.modeleval.core.analyses.exercises.counts import (
    MAX_COUNT,
    MAX_SHORT_SEED,
    STORIES,
    story_named,
)
from orangecontrib.modeleval.views.kit import NameCombo
from orangecontrib.modeleval.views.matrix.cells import CELL_WORDS

from .controls import StudentField, hiding_box


@dataclass(frozen=True)
class CountExercise:
    """A seed of 0 means that the counts were typed. A `student` has counts of their own."""

    counts: list[int]
    story: str
    seed: int
    hidden: bool
    student: str = ""

    @property
    def shown_counts(self) -> list[int]:
        return (
            story_named(self.story).draw_for(self.student) if self.student.strip() else self.counts
        )


class PracticeControls(QObject):
    """`changed` gives the new exercise after the user's doing only."""

    changed = Signal(object)

    def __init__(self, area: QWidget, exercise: CountExercise) -> None:
        super().__init__(area)
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        self.box = gui.widgetBox(area, "Practice", orientation=form)
        self.counts = [_whole_number(MAX_COUNT) for _ in CELL_WORDS]
        self.story, self.seed = NameCombo(), _whole_number(MAX_COUNT)
        self.random = QPushButton("Random", autoDefault=False)
        self.hidden = hiding_box()
        self.seed.setToolTip(
            "An example and a seed give the same counts everywhere. 0 is typed counts."
        )

        self.student = StudentField(exercise.student)
        self.student.typed.connect(
            lambda student: self._edit(replace(self._exercise, student=student))
        )
        form.addRow(self.story)
        form.addRow(self.student)
        for box, (name, words) in zip(self.counts, CELL_WORDS.items(), strict=True):
            form.addRow(name, box)
            box.setToolTip("; ".join(words).capitalize())
            box.valueChanged.connect(self._type)
        form.addRow(self.random)
        form.addRow("Seed", self.seed)
        form.addRow(self.hidden)
        self.story.picked.connect(self._pick_story)
        self.seed.valueChanged.connect(lambda seed: self._draw(self._exercise.story, seed))
        self.random.clicked.connect(self._draw_another)
        self.hidden.clicked.connect(
            lambda hidden: self._edit(replace(self._exercise, hidden=hidden))
        )
        self._show(exercise)

    def _show(self, exercise: CountExercise) -> None:
        self._exercise = exercise
        self.story.offer([(story.label, name) for name, story in STORIES.items()], exercise.story)
        self.hidden.setChecked(exercise.hidden)
        self.student.show_text(exercise.student)
        seed = 0 if exercise.student.strip() else exercise.seed
        numbers = [*zip(self.counts, exercise.shown_counts, strict=False), (self.seed, seed)]
        for box, number in numbers:
            with QSignalBlocker(box):
                box.setValue(int(min(box.maximum(), number)))

    def _type(self) -> None:
        counts = [box.value() for box in self.counts]
        self._edit(replace(self._exercise, counts=counts, seed=0, student=""))

    def _pick_story(self, story: str) -> None:
        """Counts that were typed stay, and only get the new names."""
        seed = self._exercise.seed or int(not any(self._exercise.counts))
        self._draw(story, seed, self._exercise.student)

    def _draw(self, story: str, seed: int, student: str = "") -> None:
        counts = story_named(story).draw(seed) if seed else self._exercise.counts
        self._edit(replace(self._exercise, counts=counts, story=story, seed=seed, student=student))

    def _draw_another(self) -> None:
        seed = (self._exercise.seed + random.randrange(MAX_SHORT_SEED - 1)) % MAX_SHORT_SEED + 1
        self._draw(self._exercise.story, seed)

    def _edit(self, exercise: CountExercise) -> None:
        self._show(exercise)
        self.changed.emit(exercise)


def _whole_number(most: int) -> QSpinBox:
    return QSpinBox(maximum=most, keyboardTracking=False, alignment=Qt.AlignRight)
