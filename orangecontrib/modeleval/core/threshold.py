"""Finding the best threshold exactly, and applying one."""

from collections.abc import Callable

import numpy as np

from .basics import Floats, Ints, Numbers
from .counts import Counts
from .sweep import Sweep

#: The threshold that flags nothing even when a probability is exactly 1.
ABOVE_ALL = 1.01

#: What to maximise. It must not fall when a miss or a false alarm is put right.
Goal = Callable[[Counts], Numbers]

_STEP = 64


def best_threshold(sweep: Sweep, goal: Goal) -> float:
    """A short decimal in the best gap between probabilities; of equal optima, the nearest to 0.5.

    >>> sweep = Sweep.of(np.array([0.9, 0.34, 0.27, 0.1]), np.array([True, True, False, False]))
    >>> best_threshold(sweep, lambda counts: counts.tp + counts.tn)
    0.3
    """
    low, high = _promising_range(sweep, goal)
    cuts = sweep.cuts(low, high)
    if high == np.inf:
        cuts = np.append(cuts, np.inf)
    scores = goal(sweep.counts(cuts))
    best = cuts[_reach(scores, np.nanmax(scores))]
    middle = int(np.searchsorted(best, 0.5))
    near = best[max(middle - 1, 0) : middle + 2]
    thresholds = [_short_decimal(sweep.last_below(cut), float(cut)) for cut in near]
    return min(thresholds, key=lambda threshold: abs(threshold - 0.5))


def _promising_range(sweep: Sweep, goal: Goal) -> tuple[float, float]:
    """Rule out most thresholds from a few.

    Between two landmarks no threshold finds more positives than the lower one, nor raises fewer
    false alarms than the upper one. A stretch that loses even with both cannot hold an optimum.
    """
    marks = np.append(sweep.landmarks(_STEP), np.inf)
    counts = sweep.counts(marks)
    at_most = goal(Counts(counts.tp[:-1], counts.fn[:-1], counts.fp[1:], counts.tn[1:]))
    stretches = np.flatnonzero(_reach(at_most, np.nanmax(goal(counts))) | np.isnan(at_most))
    return marks[stretches[0]], marks[stretches[-1] + 1]


def _reach(scores: Floats, best: float) -> Numbers:
    """Which scores are as good as the best, but for rounding."""
    return scores >= best - 1e-12 * abs(best)


def _short_decimal(below: float, cut: float) -> float:
    """The shortest decimal in the middle half of the gap above `below` and up to `cut`."""
    if below >= 1:
        return ABOVE_ALL
    low, high = max(below, 0.0), min(cut, 1.0)
    middle = (low + high) / 2
    for digits in range(17):
        short = float(f"{middle:.{digits}e}")
        if abs(short - middle) <= (high - low) / 4 and below < short <= high:
            return short
    return high


def cross_fitted_counts(sweep: Sweep, parts: int, choose: Callable[[Sweep], float]) -> Counts:
    """Count each part at a threshold that was chosen without it."""
    counts = []
    for part in range(parts):
        others, held = sweep.hold_out(part)
        counts.append(held.counts_with_variance(choose(others)))
    return sum(counts[1:], counts[0])


def decide(probabilities: Floats, positive: int, threshold: float) -> Ints:
    """The positive class where p >= threshold, and elsewhere the most probable other class."""
    other: Numbers = 1 - positive
    if probabilities.shape[1] > 2:
        other = np.delete(probabilities, positive, axis=1).argmax(axis=1)
        other += other >= positive
    return np.where(probabilities[:, positive] >= threshold, positive, other)
