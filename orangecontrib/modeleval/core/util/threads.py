"""Work on other threads. numpy lets them run side by side."""

import math
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from .types import Progress

MIN_ROWS = 400_000  # with fewer, the threads mostly wait for each other
TICK = 0.03  # seconds between looks at whether work is still wanted
_MAX_THREADS = 4  # each holds its own temporary arrays


def no_progress(_done: float) -> None:
    """The progress callback for callers that do not follow the work."""


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """The progress callback for a step that takes the whole work from one share to another."""
    return lambda done: progress(start + (end - start) * done)


def side_by_side[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    rows: int,
    progress: Progress = no_progress,
) -> list[Result]:
    """What `work` gives for each item, in order. `rows` is about how many it passes over for one.

    >>> side_by_side(abs, [-1, 2, -3], rows=10**6)
    [1, 2, 3]
    """
    handling = np.geterr()

    def do(index: int) -> Result:
        progress(index / len(items))
        with np.errstate(**handling):  # a new thread does not inherit it
            return work(items[index])

    threads = min(len(items), os.cpu_count() or 1, _MAX_THREADS)
    if rows < MIN_ROWS or threads < 2:
        return list(map(do, range(len(items))))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(do, range(len(items))))


def in_background[Result](work: Callable[[], Result]) -> Future[Result]:
    """Start work on a thread that nothing has to wait for, not even the end of the program."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # it is raised again where the result is asked for
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def abandonable[Result](work: Callable[[], Result], progress: Progress) -> Result:
    """What `work` gives. If `progress` raises in the meantime, the work is left to end alone."""
    future = in_background(work)
    while not wait([future], TICK).done:
        progress(0)
    return future.result()


class Once[Result]:
    """A value that is made when a thread first asks for it, and forgotten after so many `uses`.

    >>> once = Once(lambda: print("worked") or 2)
    >>> once.is_made, once(), once(), once.is_made
    worked
    (False, 2, 2, True)
    """

    def __init__(self, make: Callable[[], Result], uses: float = math.inf) -> None:
        self._make, self._uses, self._lock = make, uses, threading.Lock()
        self._made: list[Result] = []

    @property
    def is_made(self) -> bool:
        return bool(self._made)

    def __call__(self) -> Result:
        with self._lock:
            (value,) = self._made or [self._make()]
            self._uses -= 1
            self._made = [value] if self._uses > 0 else []
            return value

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own."""
        return type(self), (self._make,)
