"""The ways to get an interval for any metric from its formula."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, override

import numpy as np

from orangecontrib.modeleval.core.stats.bootstrap import bootstrap_t_margins, percentile_interval
from orangecontrib.modeleval.core.stats.clusters import cluster_margin
from orangecontrib.modeleval.core.stats.intervals import delta_bound
from orangecontrib.modeleval.core.util import Floats, ratio

from .formula import Root
from .metric import Estimates, Metric

# Resamples that lack a lone outlier hardly vary, which would stretch an interval without end.
_MAX_STANDARD_ERRORS, _MAX_IF_BOUNDED = 5.0, 2.1


class PercentileInterval:
    """The middle 95% of a score over resampled sums."""

    def __init__(self, sums: Any) -> None:
        self._sums = sums

    def interval(self, metric: Metric, value: float) -> tuple[float, float]:
        return percentile_interval(metric.formula(self._sums))


class DebiasedInterval(PercentileInterval):
    """The percentile interval, with one end moved by twice the redraws' bias.

    With few rows in each class, a score such as macro F1 is biased, and its redraws twice so.
    """

    @override
    def interval(self, metric: Metric, value: float) -> tuple[float, float]:
        low, high = super().interval(metric, value)
        middle = float(np.median(metric.formula(self._sums)))
        bias = 2 * (value - middle)
        return low + min(bias, 0), high + max(bias, 0)


class BootstrapT:
    """A bootstrap-t of sums that are kept per bucket of rows, along their last axis.

    The interval is value − t × SE, at the 2.5% and 97.5% quantiles of the resampled t (Efron and
    Tibshirani, 1993). The buckets and the limits on t are our own.

    Plain percentiles run narrow for skewed scores such as MSE. Here a jackknife gives each bucket's
    influence on the score, and resampling those tells how many standard errors to reach out.
    `named` turns an array of sums into what the formulas take.
    """

    def __init__(self, by_bucket: Floats, named: Callable[[Floats], Any]) -> None:
        self._without_each = named(by_bucket.sum(axis=-1, keepdims=True) - by_bucket)

    def interval(self, metric: Metric, value: float) -> tuple[float, float]:
        formula, power = metric.formula, 1
        if isinstance(formula, Root):  # so that RMSE's bounds are the roots of MSE's
            formula, power = formula.square, 2
        value = value * value if power == 2 else value
        # The logit already takes care of the skew of a score that is bounded on both sides.
        most = _MAX_STANDARD_ERRORS if math.isinf(np.ptp(metric.bounds)) else _MAX_IF_BOUNDED
        margins = bootstrap_t_margins(formula(self._without_each), value, most)
        low, high = (delta_bound(value, margin, *metric.bounds) for margin in margins)
        return (math.sqrt(low), math.sqrt(high)) if power == 2 else (low, high)


def leave_each_out(by_group: Floats, sizes: Floats) -> Floats:
    """The sums without each group, along the last axis, scaled up to the size of all the rows."""
    by_group, sizes = by_group[..., sizes > 0], sizes[sizes > 0]
    rest = np.maximum(by_group.sum(axis=-1, keepdims=True) - by_group, 0)
    return rest * ratio(sizes.sum(), sizes.sum() - sizes)


@np.errstate(all="ignore")
def over_groups(metrics: Iterable[Metric], estimates: Estimates, without_each: Any) -> Estimates:
    """The estimates, with each interval widened to the one that a jackknife of the groups gives.

    `without_each` are the sums without each group in turn. A score that rests on a single group has
    no interval.
    """
    widened = dict(estimates)
    for metric in metrics:
        if math.isnan((own := estimates[metric.key]).low):
            continue
        scores = metric.formula(without_each)
        margin = cluster_margin(scores * (1 - 1 / len(scores)))
        low, high = (delta_bound(own.value, side * margin, *metric.bounds) for side in (-1, 1))
        if not math.isnan(margin):
            low, high = min(low, own.low), max(high, own.high)
        widened[metric.key] = replace(own, low=low, high=high)
    return widened
