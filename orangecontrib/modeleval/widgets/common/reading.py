"""Taking Evaluation Results, and reading them with the user's weights, groups and baseline."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from orangecontrib.modeleval.bridge.results import (
    Needs,
    baseline_columns,
    offers_weights,
    read_results,
)
from orangecontrib.modeleval.core.data import Focus, GroupChoice
from orangecontrib.modeleval.core.util import Memo, Progress
from orangecontrib.modeleval.views.kit import NameCombo

from .base import ComputingWidget
from .chooser import Chooser
from .group_choice import GroupChoiceBox
from .visual_settings import VisualKey, VisualSettings


class ReadingWidget[Result](ComputingWidget[Result], openclass=True):  # type: ignore[call-arg]
    """A widget says what it `needs`, and its `refresh` hands `source` to a job.

    It holds a `chooser`, `visual` settings, and a `memo` that lasts as long as the results. One
    with a `baseline_column` setting gets a control for that.
    """

    needs: ClassVar[Needs]
    rare_settings: ClassVar[Sequence[str]] = ("group_by",)

    class Inputs:
        results = Input("Evaluation Results", Results, default=True)

    model_name: str = Setting("", schema_only=True)
    use_weights: bool = Setting(True, schema_only=True)
    weights_are_counts: bool = Setting(False, schema_only=True)
    group_by: GroupChoice = Setting("", schema_only=True)
    visual_settings: dict[VisualKey, Any] = Setting({}, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.memo = Memo()
        self.chooser = Chooser(self)

    @property
    def data(self) -> Table | None:
        """The tested rows, if the results hold them."""
        return None if self.results is None else self.results.data

    def invitation(self) -> str:
        """What the page says while there is nothing to evaluate."""
        return "Connect Test and Score or Predictions to this widget."

    def finish_page(self, tabs: dict[str, QWidget]) -> None:
        self._weights_box = gui.checkBox(
            self.controlArea, self, "use_weights", "Use row weights", callback=self._read_anew
        )
        self._counts_box = gui.checkBox(
            self.controlArea,
            self,
            "weights_are_counts",
            "Weights are counts",
            callback=self._read_anew,
            tooltip="Tick this if a row of weight 30 stands for 30 identical rows.",
        )
        self.groups = GroupChoiceBox(self.more.body, "Groups", partial(self._read_with, "group_by"))
        self.baselines = NameCombo()
        self.baselines.setToolTip("A simple prediction to beat, such as last week's value.")
        self.baselines.picked.connect(partial(self._read_with, "baseline_column"))
        self.baselines.add_to(self.more.body, "Baseline").hide()
        super().finish_page(tabs)
        self.visual = VisualSettings(self)
        self._read_anew()

    def set_visual_settings(self, key: VisualKey, value: object) -> None:
        self.visual.set(key, value)

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        self.results = results
        self._read_anew()

    def _read_with(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self._read_anew()

    def _read_anew(self) -> None:
        self.groups.offer(self.data, self.group_by)
        self.memo = Memo()
        is_weighted = self.results is not None and offers_weights(self.results)
        self._weights_box.setVisible(is_weighted)
        self._counts_box.setVisible(is_weighted and self.weights_are_counts)
        self.chooser.offer(None)
        self.clear("Computing…")
        self.refresh()

    def source(self) -> Callable[[Progress], Focus] | None:
        """Gives the other thread what is to be evaluated; None if there is nothing."""
        if self.results is None:
            return None
        read = partial(
            read_results,
            self.results,
            self.needs,
            self.use_weights,
            weights_are_counts=self.weights_are_counts,
            group_by=self.group_by,
            baseline_column=getattr(self, "baseline_column", None),
        )
        memo, names = self.memo, self.chooser.names
        return lambda progress: Focus.of(
            memo.get("predictions", (), partial(read, progress)), *names
        )

    def on_partial_result(self, result: Focus) -> None:
        predictions = result.predictions
        from_upstream = predictions.provenance.weights_are_counts and not self.weights_are_counts
        self._counts_box.setVisible(predictions.has_whole_weights and not from_upstream)
        self.chooser.offer(result)
        data = None if predictions.is_rolling else self.data
        self.groups.offer(data, self.group_by, predictions.provenance.group_by)
        has_baseline = hasattr(self, "baseline_column") and not predictions.classes
        self.baselines.parentWidget().setVisible(has_baseline)
        if has_baseline:
            columns = [(name, name) for name in baseline_columns(self.data)]
            self.baselines.offer([("The mean", None), *columns], self.baseline_column)

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.results, self.memo = None, Memo()
