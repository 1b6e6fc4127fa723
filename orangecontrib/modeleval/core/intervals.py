"""95% intervals: Wilson's for proportions, and a seeded bootstrap of sums for the rest."""

import math
from functools import lru_cache

import numpy as np

from .basics import SEED, Floats, Numbers, ratio

RESAMPLES = 1000
Z = 1.959963984540054  # the normal distribution's 97.5th percentile


def wilson_interval(
    part: Numbers, whole: Numbers, part_variance: Numbers, whole_variance: Numbers
) -> tuple[Numbers, Numbers]:
    """Wilson's interval for part / whole. Of plain rows, a count's variance is the count.

    Weighted or repeated rows count as the number of plain rows that would vary as much.
    """
    share = part / whole
    variance = (1 - share) ** 2 * part_variance + share**2 * (whole_variance - part_variance)
    # A share of 0 or 1 shows no variation, which leaves only the weights to go by (Kish).
    mixed = (share > 0) & (share < 1)
    row_weight = np.where(mixed, ratio(variance, share * (1 - share)), whole_variance) / whole
    pull = Z * Z * row_weight / whole
    middle = share + pull / 2
    reach = np.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return np.maximum(low, 0.0), np.minimum(high, 1.0)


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
