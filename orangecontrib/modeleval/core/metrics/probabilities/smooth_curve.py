"""The smooth calibration curve: a logistic regression of the outcome on a spline of logit(p).

The spline is a restricted cubic one, with Harrell's (2015) knots.
"""

import numpy as np
from scipy.special import expit

from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.intervals import Z
from orangecontrib.modeleval.core.stats.logistic import fit_logistic, log_odds, standard_errors
from orangecontrib.modeleval.core.util import Floats

from .slope_intercept import CLIP, SlopeAndIntercept, grouped_logits, inflation_by_groups

_KNOTS = {3: [0.1, 0.5, 0.9], 4: [0.05, 0.35, 0.65, 0.95]}
_ROWS_FOR_FOUR_KNOTS = 100  # of the rarer outcome
_POINTS = 80


def smooth_curve(sweep: ThresholdSweep) -> Floats | None:
    """Probabilities, the observed share at each, and its 95% band; None if there is no slope."""
    if SlopeAndIntercept.of(sweep).problem:
        return None
    positives, negatives = map(grouped_logits, (sweep.positives, sweep.negatives))
    logits, weights, variances = np.hstack((positives, negatives))
    outcomes, order = (np.arange(len(logits)) < positives.shape[1]) * 1.0, np.argsort(logits)

    def quantiles(shares: list[float]) -> Floats:
        return logits[order][np.searchsorted(weights[order].cumsum() / weights.sum(), shares)]

    is_large = min(len(sweep.positives), len(sweep.negatives)) >= _ROWS_FOR_FOUR_KNOTS
    knots, ends = np.unique(quantiles(_KNOTS[3 + is_large])), quantiles([0.005, 0.995])
    features = _spline(logits, knots)
    coefficients, _ = fit_logistic(features, outcomes, weights)
    probabilities = np.linspace(expit(ends[0]), expit(ends[1]), _POINTS)
    drawn = _spline(log_odds(probabilities, CLIP), knots)
    errors = standard_errors(features, outcomes, weights, variances, coefficients @ features, drawn)
    errors *= inflation_by_groups(sweep, lambda y, x: y - expit(coefficients @ _spline(x, knots)))
    fitted = coefficients @ drawn
    return np.array([probabilities, *expit([fitted, fitted - Z * errors, fitted + Z * errors])])


def _spline(x: Floats, knots: Floats) -> Floats:
    """Its features, as (features, rows). With under three knots it is a straight line."""
    features = [np.ones(len(x)), x]
    if len(knots) > 2:
        cubes = np.maximum(x - knots[:, np.newaxis], 0) ** 3
        steps = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, np.newaxis])
        features += list((steps[:-1] - steps[-1]) / np.ptp(knots))
    return np.array(features)
