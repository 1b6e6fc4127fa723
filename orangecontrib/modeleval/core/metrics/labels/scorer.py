"""Scoring predicted classes: one class against the rest, or all classes together."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product, starmap
from typing import override

import numpy as np

from orangecontrib.modeleval.core.data import CostMatrix
from orangecontrib.modeleval.core.metrics.base import (
    BootstrapT,
    Estimates,
    Metric,
    Scorer,
    estimate_all,
)
from orangecontrib.modeleval.core.stats.bootstrap import resample
from orangecontrib.modeleval.core.util import Floats, Ints, add_up

from .averaging import AllClassesScorer, all_class_metrics
from .confusion_matrix import binary_counts, class_buckets, counts_by_bucket
from .costs import COST, TOTAL_COST, cost_estimates, many_class_costs, two_class_costs
from .counts import Counts
from .definitions import label_estimates
from .likelihood_ratios import LABEL_METRICS
from .weighted_kappa import WEIGHTED_KAPPAS, Distances, distance_sums


@dataclass(frozen=True, eq=False)
class LabelScorer(Scorer):
    """Scores predicted classes.

    With no `prices` it gives no costs. `average` applies when no class is positive.
    """

    prices: CostMatrix | None = None
    average: str = "macro"

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        prices, positive = self.prices, self.truth.positive
        scores = all_class_metrics(self.average) if positive is None else LABEL_METRICS
        scores += WEIGHTED_KAPPAS if len(self.truth.classes) > 2 else ()
        if prices is None:
            return scores
        if positive is None or prices.classes > 2:
            return *scores, *many_class_costs(prices)
        sides = positive, 1 - positive
        return *scores, *two_class_costs(*starmap(prices.at, product(sides, sides)))

    @override
    @np.errstate(all="ignore")
    def __call__(self, predicted: Ints) -> Estimates:
        truth, prices = self.truth, self.prices
        if truth.positive is None:
            (estimates,) = self._all_classes.estimates(predicted, [self.average])
        else:
            of_counts = self.only or self.metrics
            if len(truth.classes) > 2:
                of_counts = [
                    m for m in of_counts if m not in WEIGHTED_KAPPAS and "cost" not in m.unit
                ]
            counts = binary_counts(truth.is_positive, predicted == truth.positive, truth.sample)
            estimates = label_estimates(of_counts, counts, truth.positive_name, self.intervals)
        wanted = {metric.key for metric in self.only or self.metrics} - set(estimates)
        if any(metric.key in wanted for metric in WEIGHTED_KAPPAS):
            sums = distance_sums(truth, predicted, self._class_buckets if self.intervals else None)
            spread = BootstrapT(sums, Distances.of) if self.intervals else None
            totals = Distances.of(sums.sum(axis=1) if self.intervals else sums)
            estimates |= estimate_all(WEIGHTED_KAPPAS, totals, spread)
        if prices and wanted & {COST, TOTAL_COST}:
            estimates |= cost_estimates(
                prices, truth.actual, predicted, truth.sample, self.intervals
            )
        return estimates

    @override
    def replicates(self, metric: Metric, predicted: Ints) -> Floats:
        truth, weights = self.truth, self.truth.sample.weights
        if metric.key == COST and (prices := self.prices):
            costs = prices.levels[prices.level_of_rows(truth.actual, predicted)]
            weight, total = resample(
                add_up(lambda b: [costs[b]], len(costs), weights, self.buckets)
            )
            return total / weight
        if metric in WEIGHTED_KAPPAS:
            sums = distance_sums(truth, predicted, self._class_buckets)
            return metric.formula(Distances.of(resample(sums)))
        if truth.positive is None:
            return metric.formula(self._all_classes.resampled(predicted))
        rows = truth.is_positive, predicted == truth.positive, weights, self.buckets
        return metric.formula(Counts(*resample(counts_by_bucket(*rows))))

    @cached_property
    def _class_buckets(self) -> Ints:
        return class_buckets(self.truth.sample, len(self.truth.classes))

    @cached_property
    def _all_classes(self) -> AllClassesScorer:
        return AllClassesScorer(
            self.truth.actual, self.truth.sample, self.truth.classes, self.intervals
        )
