"""The exercise “Which metric?”."""

from functools import partial

from AnyQt.QtWidgets import QHBoxLayout, QPushButton, QWidget

from orangecontrib.modeleval.core.analyses.exercises.situations import SITUATIONS, Situation
from orangecontrib.modeleval.views.kit import NameCombo, Words, stack


class WhichMetric(QWidget):
    def __init__(self, first: str) -> None:
        """`first` is the title of the situation to start with."""
        super().__init__()
        self.situations, self.story, self.verdict = NameCombo(), Words(1.15), Words(1.15)
        self.situations.setAccessibleName("Situation")
        self.buttons = [
            QPushButton(autoDefault=False, checkable=True) for _ in SITUATIONS[0].reasons
        ]
        question, top, row = Words(bold=True), QHBoxLayout(), QHBoxLayout()
        question.say("Which metric should the model be judged by?")
        top.addWidget(self.situations)
        top.addStretch()
        for button in self.buttons:
            row.addWidget(button)
            button.clicked.connect(partial(self._pick, button))
        layout = stack(self, self.story, question, self.verdict, spacing=14)
        layout.insertLayout(0, top)
        layout.insertLayout(3, row)
        layout.addStretch()
        self.situations.picked.connect(self._show)
        self._show(next(situation for situation in SITUATIONS if situation.title == first))

    def _show(self, situation: Situation) -> None:
        self._situation = situation
        self.situations.offer([(own.title, own) for own in SITUATIONS], situation)
        self.story.say(situation.story)
        self.verdict.say("")
        for button, name in zip(self.buttons, situation.reasons, strict=True):
            button.setText(name)
            button.setChecked(False)

    def _pick(self, picked: QPushButton, _checked: bool = False) -> None:
        for button in self.buttons:
            button.setChecked(button is picked)
        self.verdict.say(self._situation.verdict(picked.text()))
