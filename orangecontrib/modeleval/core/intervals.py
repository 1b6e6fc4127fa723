"""95% intervals: Wilson's for proportions, and a seeded bootstrap of sums for the rest."""

import math
from functools import lru_cache

import numpy as np

from .basics import SEED, Floats, Numbers, ratio

RESAMPLES = 1000
Z = 1.959963984540054  # the normal distribution's 97.5th percentile


def wilson_interval(share: Numbers, rows: Numbers) -> tuple[Numbers, Numbers]:
    """Wilson's interval for a share that was seen in this many independent rows."""
    pull = Z * Z / rows
    middle = share + pull / 2
    reach = np.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return np.maximum(low, 0.0), np.minimum(high, 1.0)


def effective_rows(total: Numbers, variance: Numbers) -> Numbers:
    """Kish's effective size: how many independent, equal rows a weighted total is worth."""
    return total * ratio(total, variance)


def percentile_interval(resampled: Floats) -> tuple[float, float]:
    """The middle 95% of the resamples in which the score is defined."""
    values = np.sort(resampled[np.isfinite(resampled)])
    if not len(values):
        return math.nan, math.nan
    tail = int(0.025 * (len(values) - 1))
    return float(values[tail]), float(values[-1 - tail])


def resample_groups(sums: Floats) -> Floats:
    """Bootstrap sums that are kept per group of rows: (..., groups) becomes (..., resamples)."""
    return sums @ _times_drawn(sums.shape[-1])


@lru_cache(maxsize=2)
def _times_drawn(groups: int) -> Floats:
    """How often each resample draws each group. All models share it, so they stay paired."""
    draws = np.random.default_rng(SEED).integers(groups, size=(groups, RESAMPLES))
    draws *= RESAMPLES
    draws += np.arange(RESAMPLES)
    times = np.bincount(draws.ravel(), minlength=draws.size)
    return times.reshape(groups, RESAMPLES).astype(float)
