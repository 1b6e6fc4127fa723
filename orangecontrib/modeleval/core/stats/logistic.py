"""Logistic regression on a few features, by Newton's method."""

import numpy as np
from scipy.special import expit

from orangecontrib.modeleval.core.util import Floats, Numbers, dot

_MAX_STEPS = 100
_FEW_ROWS = 30


def log_odds(probabilities: Floats, clip: float) -> Floats:
    within = np.clip(probabilities, clip, 1 - clip)
    return np.log(np.divide(within, 1 - within, out=within), out=within)


def fit_logistic(
    features: Floats, shares: Floats, weights: Floats, offset: Numbers = 0.0
) -> tuple[Floats, float]:
    """The coefficients and the loss, for (features, groups) whose `shares` are positive.

    >>> fit_logistic(np.ones((1, 2)), np.array([1.0, 0.0]), np.array([3.0, 1.0]))[0].round(4)
    array([1.0986])
    """

    def loss_at(logits: Floats) -> float:
        """Written out, since `np.logaddexp` is slower."""
        return dot(
            weights, np.maximum(logits, 0) - shares * logits + np.log1p(np.exp(-np.abs(logits)))
        )

    result, logits = np.zeros(len(features)), offset + np.zeros(len(shares))
    loss = loss_at(logits)
    for _ in range(_MAX_STEPS):
        fitted = expit(logits)
        curvature = _products(features, weights * fitted * (1 - fitted))
        slopes = np.einsum("ik,k", features, weights * (shares - fitted))
        step = np.linalg.lstsq(curvature, slopes, rcond=1e-14)[0]
        change = step @ features
        size = np.abs(change).max()
        # Far from the optimum a full step can overshoot.
        for scale in 20 / max(size, 20) / 2.0 ** np.arange(20):
            if (better := loss_at(logits + scale * change)) <= loss * (1 + 1e-12):
                break
        else:
            break
        result, logits, loss = result + scale * step, logits + scale * change, better
        if size < 1e-5:  # the next step would be the square of this one
            break
    return result, loss


def _products(features: Floats, weights: Floats) -> Floats:
    """Of each pair of features. With `@`, BLAS's threads would keep the other cores spinning."""
    return np.einsum("ik,jk", features * weights, features)


def standard_errors(
    features: Floats,
    shares: Floats,
    weights: Floats,
    variances: Floats,
    logits: Floats,
    at: Floats | None = None,
) -> Floats:
    """Standard errors by the sandwich formula H⁻¹ (Σ score²) H⁻¹ (White, 1982), for groups of rows
    that are all positive or all negative. They are those of the coefficients, or of the logits `at`
    some other features.

    That runs low where an outcome has few rows, and then Wald's error is taken if it is larger.
    """
    fitted = expit(logits)
    bread = np.linalg.pinv(_products(features, weights * fitted * (1 - fitted)))
    squares = [np.square(shares - fitted)]
    if any(dot(weights, s) ** 2 < _FEW_ROWS * dot(variances, s) for s in (shares, 1 - shares)):
        squares.append(fitted * (1 - fitted))
    meats = (_products(features, variances * square) for square in squares)
    sides = bread if at is None else bread @ at
    return np.sqrt(
        np.max([np.abs(np.sum(sides * (meat @ sides), axis=0)) for meat in meats], axis=0)
    )
