"""The control behind a widget's `group_by` setting."""

from collections.abc import Callable

from AnyQt.QtWidgets import QWidget
from Orange.data import Table

from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.views.kit import NameCombo


class GroupChoiceBox:
    """Offers the data's columns, and tells `picked` of the user's choice."""

    def __init__(self, area: QWidget, title: str, picked: Callable[[GroupChoice], None]) -> None:
        self.combo = NameCombo()
        self.box = self.combo.add_to(area, title)
        self.combo.setToolTip(
            "If one patient, customer or site has several rows, choose the column that names it."
        )
        self.combo.picked.connect(picked)

    def offer(self, data: Table | None, chosen: GroupChoice, in_effect: GroupChoice = "") -> None:
        automatic = (
            f"{in_effect} (automatic)" if in_effect and in_effect != chosen else "(automatic)"
        )
        options = [(automatic, ""), ("(no groups)", None)]
        options += [(name, name) for name in group_columns(data)]
        self.combo.offer([] if data is None else options, chosen)
