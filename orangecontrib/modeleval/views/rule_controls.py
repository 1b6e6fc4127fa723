"""The controls for a threshold's rule: the objective, the threshold and the two costs."""

from dataclasses import replace
from functools import partial
from typing import Any

from AnyQt.QtCore import QObject, Signal
from AnyQt.QtWidgets import QButtonGroup, QFormLayout, QRadioButton, QWidget
from Orange.widgets import gui

from ..core.costs import MOST_COST
from ..core.decisions import OBJECTIVES, Rule
from ..core.threshold import ABOVE_ALL
from .controls import NumberBox


class RuleControls(QObject):
    """`changed` gives the new rule after the user's doing only."""

    changed = Signal(object)

    def __init__(self, area: QWidget, rule: Rule) -> None:
        super().__init__(area)
        self.threshold = NumberBox(ABOVE_ALL, 0.01, "a probability from 0 to 1, such as 0.4")
        cost = partial(NumberBox, MOST_COST, 1, "0 or more, such as 2.5 or 1000")
        self.cost_fp, self.cost_fn = cost(), cost()
        self.objectives = {name: QRadioButton(label) for name, label in OBJECTIVES.items()}
        self._group = QButtonGroup(self)

        form = self._form(area, "Threshold")
        for name, button in self.objectives.items():
            self._group.addButton(button)
            button.clicked.connect(partial(self._choose, name))
            form.addRow(button)
        form.addRow("Positive from", self.threshold)
        form = self._form(area, "Cost of an error")
        form.addRow("False alarm (FP)", self.cost_fp)
        form.addRow("Miss (FN)", self.cost_fn)

        self.threshold.setToolTip("A row is predicted positive at this probability or more.")
        self.threshold.valueChanged.connect(lambda x: self._edit(objective="manual", threshold=x))
        self.cost_fp.valueChanged.connect(lambda x: self._edit(cost_fp=x))
        self.cost_fn.valueChanged.connect(lambda x: self._edit(cost_fn=x))
        self.show_rule(rule)

    @staticmethod
    def _form(area: QWidget, title: str) -> QFormLayout:
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        gui.widgetBox(area, title, orientation=form)
        return form

    def show_rule(self, rule: Rule) -> None:
        self._rule = rule
        if rule.objective in self.objectives:
            self.objectives[rule.objective].setChecked(True)
        self.threshold.show_value(rule.threshold)
        self.cost_fp.show_value(rule.cost_fp)
        self.cost_fn.show_value(rule.cost_fn)

    def _choose(self, objective: str, _checked: bool = True) -> None:
        self._edit(objective=objective)

    def _edit(self, **changes: Any) -> None:
        self.show_rule(replace(self._rule, **changes))
        self.changed.emit(self._rule)
