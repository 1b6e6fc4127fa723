"""The two controls behind a widget's `by` setting."""

from collections.abc import Callable, Sequence

from AnyQt.QtWidgets import QWidget
from Orange.data import Table

from orangecontrib.modeleval.bridge.data.features import usual_subgroup_column
from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.views.kit import NameCombo


class SubgroupChoiceBox:
    """Offers the data's columns, and tells `picked` of the one or two that the user has chosen."""

    def __init__(self, area: QWidget, picked: Callable[[list[str]], None]) -> None:
        self.first, self.second = NameCombo(), NameCombo()
        self.first.add_to(area, "Subgroups by").layout().addWidget(self.second)
        self.second.setAccessibleName("Second column for subgroups")
        self._by: list[str] = []
        self.first.picked.connect(lambda name: picked(list(dict.fromkeys([name, *self._by[1:]]))))
        self.second.picked.connect(lambda name: picked([*self._by[:1], *filter(None, [name])]))

    def offer(self, data: Table | None, by: Sequence[str]) -> None:
        """`by` is the setting. The usual column stands in for those that the data lacks."""
        names = group_columns(data)
        known = [name for name in dict.fromkeys(by) if name in names]
        self._by = known or ([] if data is None else usual_subgroup_column(data))
        first, second = [*self._by, "", ""][:2]
        self.first.offer([(name, name) for name in names], first)
        others = [("(no second column)", ""), *((name, name) for name in names if name != first)]
        self.second.offer(others if names else [], second)
