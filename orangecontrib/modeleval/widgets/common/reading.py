"""Reading Evaluation Results with the user's weights, groups and baseline."""

from collections.abc import Callable
from functools import partial

from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from orangecontrib.modeleval.bridge.results import baseline_columns, offers_weights, read_results
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.util import Memo, Progress
from orangecontrib.modeleval.views.kit import NameCombo

from .group_choice import GroupChoiceBox

INVITATION = "Connect Test and Score or Predictions to this widget."


class Reader:
    """The controls for reading a widget's `results`, and a `memo` that lasts as long as those do.

    The widget says what it `needs`, and has a `chooser` and the settings `use_weights`,
    `weights_are_counts` and `group_by`. One with a `baseline_column` gets a control for that too.
    """

    def __init__(self, widget: OWWidget) -> None:
        self._widget, self.memo, area = widget, Memo(), widget.controlArea
        self._weights_box = gui.checkBox(
            area, widget, "use_weights", "Use row weights", callback=self.start_anew
        )
        self._counts_box = gui.checkBox(
            area,
            widget,
            "weights_are_counts",
            "Weights are counts",
            callback=self.start_anew,
            tooltip="Tick this if a row of weight 30 stands for 30 identical rows.",
        )
        self.groups = GroupChoiceBox(widget.more.body, "Groups", partial(self._change, "group_by"))
        self.baselines = NameCombo()
        self.baselines.setToolTip("A simple prediction to beat, such as last week's value.")
        self.baselines.picked.connect(partial(self._change, "baseline_column"))
        self.baselines.add_to(widget.more.body, "Baseline").hide()

    def take(self, results: Results | None) -> None:
        self._widget.results = results
        self.start_anew()

    def _change(self, setting: str, value: object) -> None:
        setattr(self._widget, setting, value)
        self.start_anew()

    def start_anew(self) -> None:
        widget, results = self._widget, self._widget.results
        self.groups.offer(results and results.data, widget.group_by)
        self.memo = Memo()
        is_weighted = results is not None and offers_weights(results)
        self._weights_box.setVisible(is_weighted)
        self._counts_box.setVisible(is_weighted and widget.weights_are_counts)
        widget.chooser.offer(None)
        widget.clear("Computing…")
        widget.refresh()

    def source(self) -> Callable[[Progress], Focus] | None:
        """Gives the other thread what is to be evaluated; None if there is nothing."""
        widget = self._widget
        if widget.results is None:
            return None
        read = partial(
            read_results,
            widget.results,
            widget.needs,
            widget.use_weights,
            weights_are_counts=widget.weights_are_counts,
            group_by=widget.group_by,
            baseline_column=getattr(widget, "baseline_column", None),
        )
        memo, names = self.memo, widget.chooser.names
        return lambda progress: Focus.of(
            memo.get("predictions", (), partial(read, progress)), *names
        )

    def offer(self, focus: Focus) -> None:
        """Fill the controls for what has been read."""
        widget, predictions = self._widget, focus.predictions
        data, upstream = widget.results and widget.results.data, predictions.provenance
        from_upstream = upstream.weights_are_counts and not widget.weights_are_counts
        self._counts_box.setVisible(predictions.has_whole_weights and not from_upstream)
        widget.chooser.offer(focus)
        self.groups.offer(
            None if predictions.is_rolling else data, widget.group_by, upstream.group_by
        )
        has_baseline = hasattr(widget, "baseline_column") and not predictions.classes
        self.baselines.parentWidget().setVisible(has_baseline)
        if has_baseline:
            columns = [(name, name) for name in baseline_columns(data)]
            self.baselines.offer([("The mean", None), *columns], widget.baseline_column)

    def forget(self) -> None:
        self._widget.results, self.memo = None, Memo()
