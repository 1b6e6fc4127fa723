"""Running many fits through joblib: on threads, or on the backend that a script has chosen.

Threads start at once, need no console, and end with the program.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any

from joblib import Parallel, delayed, parallel_backend

from orangecontrib.modeleval.core.util import TICK, Progress, in_background, no_progress

from .fitting import FitTask

_FIRST_PICTURE = 0.15  # seconds; quicker runs are drawn only once


class _Run:
    """What the fits of one run share. In another process, all runs share one that only locks."""

    def __init__(self, finished: SimpleQueue[Any] | None = None) -> None:
        self.finished, self.is_stopped, self._one_at_a_time = finished, False, threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _remote, ()

    def fit(self, index: int, task: FitTask[Any]) -> Any:
        with contextlib.ExitStack() as stack:
            if not task.is_threaded:
                stack.enter_context(self._one_at_a_time)
            if self is _REMOTE:
                # A forest would send its trees to workers that all wait for the lock it holds.
                stack.enter_context(parallel_backend("sequential"))
            result = None if self.is_stopped else task()
        if self.finished is not None:
            self.finished.put((index, result))
        return result


_REMOTE = _Run()


def _remote() -> _Run:
    return _REMOTE


def run_all[Result](
    tasks: Sequence[FitTask[Result]],
    keep: Callable[[int, Result | str], None],
    progress: Progress = no_progress,
    show: Callable[[], None] = lambda: None,
    pause: float = 0.3,
) -> None:
    """Give `keep` each task's place and result as it ends, and `show` what is new every `pause`
    seconds.

    If `progress` raises, no more fits start. Those that are under way end alone, unheard.
    """
    finished: SimpleQueue[tuple[int, Result | str] | None] = SimpleQueue()
    run, waiting = _Run(finished), set(range(len(tasks)))
    parallel = Parallel(-1, prefer="threads", batch_size=1)  # here, to see this thread's backend
    everything = in_background(lambda: parallel(delayed(run.fit)(*t) for t in enumerate(tasks)))
    everything.add_done_callback(lambda _: finished.put(None))
    start = time.monotonic()
    shown, left_when_shown = start - pause + _FIRST_PICTURE, len(waiting) + 1
    try:
        while waiting:
            progress(done := 1 - len(waiting) / len(tasks))
            now = time.monotonic()
            is_brief = now - start < done * pause  # at this rate, all will end within one pause
            if len(waiting) < left_when_shown and now - shown > pause and not is_brief:
                show()
                shown, left_when_shown = time.monotonic(), len(waiting)
            with contextlib.suppress(Empty):
                ended = finished.get(timeout=TICK)
                # The results of other processes come only at the end.
                for index, result in [ended] if ended else enumerate(everything.result()):
                    waiting.discard(index)
                    keep(index, result)
    finally:
        run.is_stopped = True
