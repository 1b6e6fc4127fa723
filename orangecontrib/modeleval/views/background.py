"""The one way in which a widget computes off the GUI thread."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from orangewidget.workflow.widgetsscheme import WidgetsSignalManager

from ..core.basics import InputError


class Reporter:
    """A job's line to its widget. Calling it is the core's `Progress`."""

    def __init__(self, state: TaskState) -> None:
        self._state = state

    def __call__(self, done: float) -> None:
        """Move the progress bar, or stop the job if it has been superseded."""
        if self._state.is_interruption_requested():
            raise CancelledError
        self._state.set_progress_value(100 * done)

    def share(self, value: object) -> None:
        """Hand something to the widget's `on_partial_result` before the job ends."""
        self._state.set_partial_result(value)


class BackgroundMixin(ConcurrentWidgetMixin):
    """Runs a widget's latest job, and drops whatever an earlier one still has to say.

    From `compute` until `on_done` or `on_failure`, the widget's outputs are marked invalid, so
    the canvas holds back everything downstream. A job runs on another thread: it must take what
    it needs from the widget beforehand.
    """

    def compute(self, job: Callable[[Reporter], Any]) -> None:
        self.start(lambda state: job(Reporter(state)))
        # As the widget's child, each task would keep its result for as long as the widget lives.
        self.task.setParent(None)

    def linked_outputs(self) -> set[str]:
        """The names of the outputs that lead somewhere on the canvas."""
        if not isinstance(self.signalManager, WidgetsSignalManager):
            return set()
        scheme = self.signalManager.scheme()
        node = scheme.node_for_widget(self)
        return {link.source_channel.name for link in scheme.links if link.source_node is node}

    def hold_outputs(self) -> None:
        """Drop the running job, and keep the outputs invalid until the next one is done."""
        self.cancel()
        self.setInvalidated(True)

    def on_failure(self, message: str) -> None:
        """Show the message, and withdraw every output."""
        raise NotImplementedError

    def on_exception(self, ex: Exception) -> None:
        if isinstance(ex, InputError):
            self.on_failure(str(ex))
        elif isinstance(ex, MemoryError):
            self.on_failure("There is not enough memory. Try fewer rows or fewer models.")
        else:
            self.on_failure(f"The input could not be evaluated ({type(ex).__name__}: {ex}).")
