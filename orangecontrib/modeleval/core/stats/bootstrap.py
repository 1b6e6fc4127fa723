"""Seeded resampling of counts and of sums, which touches no row."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from orangecontrib.modeleval.core.util import SEED, Floats, Numbers

from .clusters import student_quantile
from .intervals import Z

RESAMPLES = 1024
_TAIL = RESAMPLES // 40
_PRIOR_ROWS, _PRIOR_CLASSES = 0.35, 4  # more classes share the rows that this many would get
_WORTH_THREADS = 16  # of fewer sums, `@` loses more on a busy machine than it gains on a quiet one

_FEW_BUCKETS = 150  # with more, the symmetric bootstrap-t is the limit


def redraw_counts(counts: Numbers, variances: Numbers) -> Floats:
    """Bootstrap how many rows fall in each cell, as (cells, resamples), without touching a row.

    The root of a count varies by about a half whatever its size, so one set of normal draws serves
    all. The added quarter lets an empty cell vary too, much as Jeffreys' prior does.
    """
    counts, variances = np.array([counts, variances], dtype=float)[..., np.newaxis]
    usual = np.full_like(counts, variances.sum() / counts.sum())
    row_weight = np.divide(variances, counts, out=usual, where=(counts > 0) & (variances > 0))
    drawn = row_weight * np.square(np.sqrt(counts / row_weight + 0.25) + _half_normals(len(counts)))
    return drawn * (counts.sum() / drawn.sum(axis=0))


def redraw_matrix(counts: Floats, variances: Floats) -> Floats:
    """A confusion matrix's cells, as (actual, predicted, resamples), from a Dirichlet distribution.

    Each class that occurs gets a part of a right row and of a wrong one more, so that a matrix with
    no error can still vary. A constant prediction stays constant.
    """
    prior = np.full(counts.shape, _PRIOR_ROWS / max(len(counts) - 1, 1))
    np.fill_diagonal(prior, _PRIOR_ROWS)
    prior *= min(1, _PRIOR_CLASSES / len(counts)) * counts.any(axis=1)[:, np.newaxis]
    if np.count_nonzero(is_predicted := counts.any(axis=0)) == 1:
        prior *= is_predicted
    usual = np.full_like(counts, variances.sum() / counts.sum())
    row_weight = np.divide(variances, counts, out=usual, where=(counts > 0) & (variances > 0))
    rows = (counts / row_weight + prior).round(9)[..., np.newaxis]
    drawn = np.random.default_rng(SEED).standard_gamma(rows, (*counts.shape, RESAMPLES))
    drawn *= row_weight[..., np.newaxis]
    return drawn * (counts.sum() / drawn.sum(axis=(0, 1)))


@lru_cache(maxsize=4)
def _half_normals(cells: int) -> Floats:
    """Evenly spread, or the luck of one set of draws would tilt every interval the same way."""
    return ndtri(qmc.Sobol(cells, seed=SEED).random(RESAMPLES)).T.copy() / 2


def bootstrap_t_margins(scores: Floats, value: float, most: float) -> tuple[float, float]:
    """How far the interval goes down and up, from the scores without each bucket."""
    buckets, influence = len(scores), scores.mean() - scores
    largest = float(np.abs(influence).max())
    if buckets < 2 or not math.isfinite(largest):
        return math.nan, math.nan
    if largest <= 1e-13 * np.abs(scores).max():
        return 0.0, 0.0
    influence /= largest
    error = largest * math.sqrt(influence @ influence * (buckets - 1) / buckets)
    total, squares = resample(np.array([influence, influence * influence]), np.float32)
    t = np.sort(total / np.sqrt(np.abs(squares - total * total / buckets) + 1e-12))
    least = student_quantile(buckets - 1) if buckets < _FEW_BUCKETS else Z
    most = max(most, least)
    both = min(float(np.sort(np.abs(t))[-_TAIL * 2]), most)
    both = most if buckets < _FEW_BUCKETS else both
    # Skew stretches one side only.
    down, up = (min(max(float(side), least), both) for side in (t[-_TAIL], -t[_TAIL - 1]))
    bias = float(np.clip((buckets - 1) * (scores.mean() - value), -error, error))
    return -error * down - bias, error * up - bias


def resample(by_bucket: Floats, kind: type = np.float64) -> Floats:
    """Sums per bucket, along the last axis, as the totals of each resample of those buckets."""
    sums: Floats = np.asarray(by_bucket, kind)
    times = _times_drawn(sums.shape[-1], kind)
    if sums[..., 0].size > _WORTH_THREADS:
        return sums @ times
    return np.einsum("...i,ij->...j", sums, times)


@lru_cache(maxsize=4)
def _times_drawn(buckets: int, kind: type) -> np.ndarray:
    """How often each resample draws each bucket. All models share it, so they stay paired."""
    draws = np.random.default_rng(SEED).integers(buckets, size=(buckets, RESAMPLES))
    draws *= RESAMPLES
    draws += np.arange(RESAMPLES)
    times = np.bincount(draws.ravel(), minlength=draws.size)
    return times.reshape(buckets, RESAMPLES).astype(kind)


def percentile_interval(replicates: Floats) -> tuple[float, float]:
    """The middle 95% of a score's values in the resamples."""
    values = np.sort(replicates)
    return values[_TAIL], values[-1 - _TAIL]
