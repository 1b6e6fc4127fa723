"""What a widget needs to keep slow work off the window's thread."""

import time
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING, Any

from AnyQt.QtCore import QObject, QTimer
from Orange.base import Model
from Orange.evaluation import Results
from Orange.widgets.utils.concurrent import TaskState
from orangewidget.utils.signals import LazyValue, Output, PartialSummary, summarize
from orangewidget.workflow.widgetsscheme import WidgetsSignalManager

if TYPE_CHECKING:
    from .base import ComputingWidget

_PAUSE = 0.1  # seconds between moves of the progress bar, each of which repaints it


class Reporter:
    """A job's line to its widget. Calling it is the core's `Progress`."""

    def __init__(self, state: TaskState) -> None:
        self._state, self._told = state, time.monotonic()

    def __call__(self, done: float) -> None:
        """Move the progress bar, or stop the job if it has been superseded."""
        if self._state.is_interruption_requested():
            raise CancelledError
        if time.monotonic() - self._told > _PAUSE:
            self._told = time.monotonic()
            self._state.set_progress_value(100 * done)

    def share(self, value: object) -> None:
        """Hand something to the widget's `on_partial_result` before the job ends."""
        self._state.set_partial_result(value)


class LazyOutputs(QObject):
    """Orange builds a lazy value on the window's thread, so a slow one is built aside first."""

    def __init__(self, widget: "ComputingWidget[Any]") -> None:
        super().__init__(widget)
        self._widget = widget
        self._unbuilt: dict[str, Any] = {}
        # Orange allows no new job until the last one has been dealt with.
        self._soon = QTimer(self, singleShot=True, timeout=self._build_linked)
        # If a model cannot be had after all, the widget is to say why.
        self._explain = QTimer(self, singleShot=True, timeout=widget.refresh)
        if isinstance(widget.signalManager, WidgetsSignalManager):
            # At once, since the canvas may pass on a value before a timer fires.
            widget.invalidatedStateChanged.connect(self._build_after_job)
            widget.signalManager.scheme().link_added.connect(self._build_linked)

    def send(self, output: Output, value: Any, is_quick: bool) -> None:
        output.send(value)
        self._unbuilt[output.name] = None if is_quick else value
        self.build_soon()

    def build_soon(self) -> None:
        if any(self._unbuilt.values()):
            self._soon.start()

    def build(self, names: set[str]) -> None:
        """While the outputs are invalid this waits, since the end of each job comes back here."""
        values = filter(None, map(self._unbuilt.get, names))
        if (wanted := [v for v in values if not v.is_cached]) and not self._widget.isInvalidated():
            built: list[object] = []
            self._widget.compute_aside(
                lambda: built.extend(value.get_value() for value in wanted),
                lambda: any(value is None for value in built) and self._explain.start(),
            )

    def forget(self) -> None:
        self._unbuilt.clear()

    def _build_after_job(self, is_invalidated: bool) -> None:
        if self._soon.isActive() and not is_invalidated and self._widget.task is None:
            self._soon.stop()
            self._build_linked()

    def _build_linked(self, _link: object = None) -> None:
        if isinstance(self._widget.signalManager, WidgetsSignalManager):
            scheme = self._widget.signalManager.scheme()
            links = scheme.find_links(source_node=scheme.node_for_widget(self._widget))
            self.build({link.source_channel.name for link in links})


@summarize.register(LazyValue[Model])
@summarize.register(LazyValue[Results])
def _summarize_lazy(_value: object) -> PartialSummary:
    return PartialSummary("…", "This is computed when a widget asks for it.")
