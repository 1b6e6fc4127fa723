"""The calibration slope and intercept: a logistic regression of the outcome on logit(p)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from orangecontrib.modeleval.core.metrics.ranking.sorted_scores import SortedScores
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.logistic import fit_logistic, log_odds, standard_errors
from orangecontrib.modeleval.core.util import Floats, run_starts

CLIP = 1e-6

# Rows whose logits are this near are fitted as one, which moves the result by under 1e-6.
_FINEST = 1 / 8000  # of the logits' range
_MAX_ROWS = 8000


@dataclass(frozen=True)
class SlopeAndIntercept:
    """The fit of logit P(outcome) = a + b logit(p) (Cox, 1958), each with its standard error. The
    intercept is fitted with b = 1. `problem` says why there is no slope.
    """

    slope: tuple[float, float] = math.nan, math.nan
    intercept: tuple[float, float] = math.nan, math.nan
    problem: str = ""
    clipped: int = 0

    @classmethod
    def of(cls, sweep: ThresholdSweep) -> "SlopeAndIntercept":
        sides = sweep.positives, sweep.negatives
        if not all(len(side.values) for side in sides):
            return cls(problem="all rows have the same outcome")
        positives, negatives = (grouped_logits(side) for side in sides)
        logits, weights, variances = np.hstack((positives, negatives))
        shares, ones = np.arange(len(logits)) < positives.shape[1], np.ones((1, len(logits)))
        rows = shares * 1.0, weights
        inside = (
            np.searchsorted(s.values, 1 - CLIP, "right") - np.searchsorted(s.values, CLIP)
            for s in sides
        )
        clipped = len(sweep) - int(sum(inside))

        (shift,), _ = fit_logistic(ones, *rows, offset=logits)
        intercept = (
            shift * (abs(shift) > 1e-9),
            standard_errors(ones, *rows, variances, logits + shift)[0]
            * inflation_by_groups(sweep, lambda y, x: y - expit(x + shift)),
        )
        (p_low, p_high), (n_low, n_high) = (
            np.clip(s.values[[0, -1]], CLIP, 1 - CLIP) for s in sides
        )
        if p_low >= n_high or n_low >= p_high:
            same = p_low == p_high == n_low == n_high
            problem = "all rows have the same probability" if same else "the classes do not overlap"
            return cls(intercept=intercept, problem=problem, clipped=clipped)
        centre = np.average(logits, weights=weights)
        features = np.vstack((ones, logits - centre))
        (a, b), _ = fit_logistic(features, *rows)
        fitted = a + b * features[1]
        error = standard_errors(features, *rows, variances, fitted)[1]
        pivot = np.average(logits, weights=weights * expit(fitted) * expit(-fitted) + 1e-300)
        error *= inflation_by_groups(
            sweep, lambda y, x: (y - expit(a + b * (x - centre))) * (x - pivot)
        )
        return cls((b, error), intercept, clipped=clipped)


def inflation_by_groups(sweep: ThresholdSweep, influence: Callable[[int, Floats], Floats]) -> float:
    """How much groups enlarge a standard error. `influence` takes an outcome and rows' logits."""
    if not sweep.has_groups:
        return 1.0
    sides = (1, sweep.positives), (0, sweep.negatives)
    return math.sqrt(
        sweep.design_effect(*(influence(y, log_odds(s.values, CLIP)) for y, s in sides))
    )


def grouped_logits(side: SortedScores) -> Floats:
    """Mean logits, with their weights and variances."""
    values = side.values
    if len(values) <= _MAX_ROWS:
        starts = np.flatnonzero(run_starts(values))
    else:
        low, high = log_odds(values[[0, -1]], CLIP)
        edges = 1 / (1 + np.exp(-np.linspace(low, high, round(1 / _FINEST))))
        starts = np.unique([0, *np.searchsorted(values, edges[1:-1])])
        starts = starts[starts < len(values)]
    ends = np.append(starts, len(values))
    weights = side.between(ends)
    sums = side.sums_between(ends, lambda some: log_odds(some, CLIP))
    return np.array([sums / weights, weights, side.variance_between(ends)])
