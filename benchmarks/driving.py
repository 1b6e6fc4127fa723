"""Doing to a widget what a user would, with a watch on its window."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial

from AnyQt.QtCore import QEvent, QEventLoop, QTimer
from AnyQt.QtWidgets import QApplication
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import OWWidget
from orangewidget.utils.signals import LazyValue, notify_input_helper

from .timing import median_of

_FRAME = 0.016  # seconds


class Bench:
    """A widget in a window of 1100 x 700. It stands in for the canvas, which takes its outputs."""

    def __init__(self, kind: type[OWWidget], **settings: object) -> None:
        self.sent: dict[str, object] = {}
        self.freezes: list[float] = []
        self.widget = widget = kind.__new__(kind, signal_manager=self, stored_settings=settings)
        widget.__init__()
        widget.show()
        widget.resize(1100, 700)
        QApplication.processEvents()

    def send(self, _widget: OWWidget, name: str, value: object, *_: object) -> None:
        self.sent[name] = value

    def invalidate(self, _widget: OWWidget, name: str) -> None:
        self.sent.pop(name, None)

    def time(self, act: Callable[[], object], until: str = "") -> float:
        """Until the widget is done and painted, and has sent the output that `until` names.

        The longest freeze goes into `freezes`.
        """
        longest, start = 0.0, time.perf_counter()
        last = start
        act()
        for _ in range(3):  # laying out and painting take a turn each
            while True:
                longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
                QApplication.processEvents(QEventLoop.AllEvents)
                longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
                if task := self._task:
                    # Once it has painted, an event loop sleeps and leaves the job alone.
                    wait([task.future], 0.001 if last - start < 0.1 else _FRAME)
                elif until and self.sent.get(until) is None:
                    time.sleep(0.001)
                elif not any(
                    t.isActive() and not t.interval() for t in self.widget.findChildren(QTimer)
                ):
                    break
        self.freezes.append(longest)
        if self.widget.Error.active:
            raise RuntimeError(f"{self.widget.name}: {list(map(str, self.widget.Error.active))}")
        return time.perf_counter() - start

    @property
    def _task(self) -> TaskState | None:
        """Test and Score keeps its own under a private name."""
        names = "task", "_OWTestAndScore__task"
        return next(filter(None, (getattr(self.widget, name, None) for name in names)), None)

    def feed(self, value: object, place: int = 0) -> None:
        notify_input_helper(
            self.widget.get_signals("inputs")[place], self.widget, value, key=0, index=0
        )
        self.widget.handleNewSignals()

    def load(self, value: object) -> float:
        self.time(partial(self.feed, None))
        self.freezes.pop()
        return self.time(partial(self.feed, value))

    def phases(self, value: object) -> list[float]:
        """The time of a load in the widget's job, in showing its result, and in all else."""
        widget, spent = self.widget, [0.0, 0.0]
        compute = widget.compute

        def timed(phase: int, work: Callable[[object], object], given: object) -> object:
            start = time.perf_counter()
            result = work(given)
            spent[phase] += time.perf_counter() - start
            return result

        widget.compute = lambda job: compute(partial(timed, 0, job))
        widget.on_done = partial(timed, 1, widget.on_done)
        total = self.load(value)
        del widget.compute, widget.on_done
        return [*spent, total - sum(spent)]

    def take_outputs(self) -> float:
        """What follows when every output gets a link: built in the background, then handed over."""
        taken = self.time(partial(self.widget.lazy_outputs.build, set(self.sent)))
        lazy = [value for value in self.sent.values() if LazyValue.is_lazy(value)]
        return taken + sum(self.time(value.get_value) for value in lazy)

    def typical(self, measure: Callable[[], float], budget: float = 1.0) -> tuple[float, float]:
        """The median time, and the longest freeze of any run, the first included."""
        worst = []

        def run() -> float:
            self.freezes.clear()
            taken = measure()
            worst.append(max(self.freezes))
            return taken

        return median_of(run, budget), max(worst)

    def peak_memory(self, value: object) -> float:
        """In MB, beyond the input."""
        self.time(partial(self.feed, None))
        gc.collect()
        tracemalloc.start()
        self.load(value)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        return peak

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *_: object) -> None:
        self.widget.onDeleteWidget()
        self.widget.close()
        self.widget.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)  # no event loop is running
        self.sent.clear()
        gc.collect()
