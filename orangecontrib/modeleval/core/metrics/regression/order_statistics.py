"""The median and the largest of the errors' sizes, which no sum can give."""

import math
from dataclasses import dataclass

import numpy as np

from orangecontrib.modeleval.core.data import SamplingDesign
from orangecontrib.modeleval.core.stats.intervals import Z
from orangecontrib.modeleval.core.util import Floats, largest_by

# In an exponential tail, with the three largest values x1 > x2 > x3, the middle 95% of
# (x1 - its own median over all samples) / ((x1 + x2) / 2 - x3) lies between these.
_TAIL = -10.1, 1.74
_MIN_FOR_A_TAIL = 10
_UNKNOWN = math.nan, math.nan


@dataclass(frozen=True)
class OrderStatistics:
    """The median and the largest absolute error.

    `largest_interval` is for the largest error that is typical of a test set of this size.
    """

    median: float
    largest: float
    median_interval: tuple[float, float]
    largest_interval: tuple[float, float]

    @classmethod
    def of(cls, sizes: Floats, sample: SamplingDesign) -> "OrderStatistics":
        """This may reorder `sizes`.

        >>> OrderStatistics.of(np.array([4.0, 1.0, 9.0, 2.0]), SamplingDesign(np.arange(4))).median
        3.0
        """
        tail = _tail_interval(_by_unit(sizes, sample)) if sample.unit_count < len(sample) else None
        # The share of the weight that falls below the true median varies by this much.
        margin = Z / 2 / math.sqrt(sample.effective_size)
        if sample.groups is not None:
            margin *= math.sqrt(sample.design_effect(np.sign(sizes - np.median(sizes))))
        levels = np.clip([0.5, 0.5 - margin, 0.5 + margin], 0, 1)
        if sample.weights is None:
            below, above = np.ceil(levels * len(sizes)) - 1, levels * len(sizes)
            _sort_in_part(sizes, int(below[1]), int(above[2]))
        else:
            order = np.argsort(sizes)
            sizes, running = sizes[order], np.cumsum(sample.weights[order])
            below, above = (
                np.searchsorted(running, levels * running[-1] * nudge)
                for nudge in (1 - 1e-13, 1 + 1e-13)  # so that rounding cannot break a tie
            )
        below, above = (sizes.take(index.astype(np.intp), mode="clip") for index in (below, above))
        median = float(below[0] / 2 + above[0] / 2)
        return cls(median, sizes[-1], (below[1], above[2]), tail or _tail_interval(sizes))


def _sort_in_part(sizes: Floats, first: int, last: int) -> None:
    """Put the places from `first` to `last` in order, and the top three."""
    if len(sizes) < 10_000 or first < 0 or last + 4 > len(sizes):
        sizes.sort()
        return
    # One place at a time, since only that is vectorised.
    sizes.partition(first)
    sizes[first:].partition(last - first)
    sizes[first : last + 1].sort()
    sizes[last + 1 :].partition(-3)
    sizes[-3:].sort()


def _by_unit(sizes: Floats, sample: SamplingDesign) -> Floats:
    """The largest of each group or data row, in rising order."""
    return np.sort(largest_by(sample.units, sizes, -np.inf))[-sample.unit_count :]


def _tail_interval(rising: Floats) -> tuple[float, float]:
    """A bootstrap cannot do this, since no resample holds an error larger than those seen."""
    if len(rising) < _MIN_FOR_A_TAIL:
        return _UNKNOWN
    third, second, first = rising[-3:]
    scale = (first + second) / 2 - third
    return first - _TAIL[1] * scale, first - _TAIL[0] * scale
