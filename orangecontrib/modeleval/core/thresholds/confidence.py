"""Bounds that hold on new rows with a chosen confidence.

Recall, specificity and the share predicted positive move one way with the threshold. For them it is
the order-statistic rule of Tong, Feng and Li (2018): allow the most errors k for which

    P(Binomial(n, 1 − bound) ≤ k) ≤ 1 − confidence.

Precision does not, so it goes by Learn then Test (Angelopoulos and others, 2021): a few thresholds
are fixed without looking at the classes, and each gets an exact binomial test with Bonferroni's
correction.
"""

import math
from bisect import bisect_left

import numpy as np
from scipy.special import betaincinv

from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.util import Floats, Numbers

from .identical_rows import Restricted
from .leave_fold_out import TrainingFolds
from .search import Searched

TESTED_THRESHOLDS = 20


def lower_bound(right: Numbers, rows: Numbers, confidence: float) -> Numbers:
    """Clopper and Pearson's one-sided bound on a share.

    >>> round(float(lower_bound(29, 29, 0.95)), 3)
    0.902
    """
    return np.where(right > 0, betaincinv(right, rows - right + 1, 1 - confidence), 0.0)


def rows_needed(bound: float, confidence: float) -> float:
    """The fewest rows that can show a share of `bound`, if none of them is an error.

    >>> rows_needed(0.9, 0.95)
    29
    """
    if not 0 < bound < 1:
        return math.inf if bound else 0
    return math.ceil(math.log1p(-confidence) / math.log(bound) - 1e-9)


def required_share(bound: float, rows: float, confidence: float) -> float | None:
    """The share to reach on these rows, so that the bound holds on new ones; None if they are too
    few.
    """
    size = math.floor(rows + 1e-9)
    allowed = bisect_left(
        range(size + 1),
        True,
        key=lambda errors: bool(lower_bound(size - errors, size, confidence) < bound),
    )
    return 1 - (allowed - 1) / size if allowed and size else None


def tested_thresholds(sweep: Searched) -> Floats:
    """Thresholds at which the numbers of rows predicted positive grow by a constant factor."""
    candidates = sweep.quantile_grid(len(sweep) // 5000 + 1)
    counts = sweep.counts(candidates)
    shares = (counts.tp + counts.fp) / counts.total
    wanted = np.geomspace(min(20 / len(sweep), 1), 1, TESTED_THRESHOLDS)
    return np.unique(candidates[np.searchsorted(-shares, -wanted).clip(max=len(shares) - 1)])


def rows_per_weight(sweep: Searched) -> tuple[float, float, float]:
    """How many plain rows a unit of weight is worth: among positive, negative and all rows."""
    rows = sweep.rows if isinstance(sweep, Restricted) else sweep
    whole = rows.whole if isinstance(rows, TrainingFolds) else rows
    counts = whole.counts_with_variance(-math.inf)
    variance = counts.variance or counts
    worth = counts.tp / variance.tp, counts.fp / variance.fp, counts.total / variance.total
    if not whole.has_groups:
        return worth
    up, down, overall = np.divide(worth, _design_effects(whole))
    return up, down, overall


def _design_effects(sweep: ThresholdSweep) -> list[float]:
    """Groups matter most to the share of rows above the median, so that share stands for any."""
    positives, negatives = sweep.positives.values, sweep.negatives.values

    def above(values: Floats) -> Floats:
        signs = np.sign(values - np.median(values))
        return signs - signs.mean()

    share = len(positives) / len(sweep)
    of_all = np.split(above(np.concatenate((positives, negatives))), [len(positives)])
    of_classes = np.full(len(positives), 1 - share), np.full(len(negatives), -share)
    return [
        sweep.design_effect(above(positives), 0 * negatives),
        sweep.design_effect(0 * positives, above(negatives)),
        max(sweep.design_effect(*of_all), sweep.design_effect(*of_classes)),
    ]
