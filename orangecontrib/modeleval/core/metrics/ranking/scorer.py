"""Scoring how well probabilities rank the rows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import override

import numpy as np

from orangecontrib.modeleval.core.metrics.base import (
    OWN_INTERVALS,
    Estimates,
    Metric,
    Scorer,
    estimate_all,
)
from orangecontrib.modeleval.core.stats.bootstrap import resample
from orangecontrib.modeleval.core.util import Floats, Mask, dot, sums_by, text

from .definitions import AUC, RANKING_METRICS, RankSums, ranking_scores
from .delong import bessel_correction, placed_sums, rank_sums, row_influences
from .one_vs_rest import MACRO_METRICS, ClassSums
from .roc_summaries import GINI, MAX_FPR, ROC_SUMMARIES, roc_sums, summary_influences
from .threshold_sweep import ThresholdSweep


@dataclass(frozen=True, eq=False)
class RankingScorer(Scorer):
    """Scores how well probabilities rank the rows.

    `on_sorted` is shown each model's predictions with their sweep, which saves sorting twice.
    """

    on_sorted: Callable[[Floats, ThresholdSweep], None] = lambda _predicted, _sweep: None
    max_fpr: float = MAX_FPR

    @override
    @np.errstate(all="ignore")
    def __call__(self, predicted: Floats) -> Estimates:
        truth = self.truth
        if truth.positive is None:
            return self._macro(predicted)
        scores = ranking_scores(predicted, truth.positive)
        sweep = ThresholdSweep.of(scores, truth.is_positive, *truth.sample.weighting)
        self.on_sorted(predicted, sweep)
        (sums, placements), name = (
            placed_sums(sweep, self.intervals),
            text.quoted(truth.positive_name),
        )
        estimates = estimate_all(RANKING_METRICS, sums, sums, name)
        if self.only and not set(self.only) & set(ROC_SUMMARIES):
            return estimates
        spread = OWN_INTERVALS if self.intervals else None
        return estimates | estimate_all(
            ROC_SUMMARIES, roc_sums(sums, placements, self.max_fpr), spread, name
        )

    @override
    def replicates(self, metric: Metric, predicted: Floats) -> Floats:
        """To first order, and around 0: each resample adds up its rows' influences."""
        return resample(sums_by(self.buckets, self.influences(metric, predicted)))

    def influences(self, metric: Metric, predicted: Floats) -> Floats:
        """How much each prediction moves the metric. For AUC, these are DeLong's."""
        if metric.key == GINI.key:
            return 2 * self.influences(AUC, predicted)
        sample, is_auc = self.truth.sample, metric.key == AUC.key
        total = np.zeros(len(predicted))
        for _, scores, is_positive in self._each_class(predicted):
            if metric in ROC_SUMMARIES:
                total += summary_influences(
                    metric, scores, is_positive, sample.weights, self.max_fpr
                )
                continue
            on_auc, on_precision = row_influences(scores, is_positive, sample.weights)
            if is_auc:  # DeLong takes each class's sample variance
                sizes = (sums_by(is_positive, w, 2) for w in (sample.weights, sample.variances))
                on_auc *= np.sqrt(list(map(bessel_correction, *sizes)))[is_positive.view(np.int8)]
            total += on_auc if is_auc else on_precision
        return total / len(self._classes) * (1 if sample.weights is None else sample.weights)

    @cached_property
    def _classes(self) -> list[int]:
        """The positive class, or else all that occur."""
        if self.truth.positive is None:
            return np.flatnonzero(self.truth.class_totals).tolist()
        return [self.truth.positive]

    def _each_class(self, predicted: Floats) -> Iterator[tuple[int, Floats, Mask]]:
        for index in self._classes:
            scores = np.ascontiguousarray(ranking_scores(predicted, index))
            yield index, scores, self.truth.actual == index

    def _macro(self, predicted: Floats) -> Estimates:
        sample, count = self.truth.sample, len(self._classes)
        no_rows = RankSums(0, 1, positive_rows=0, negative_rows=0, auc_se=0, precision_se=0)
        table = np.transpose([list(vars(no_rows).values())] * len(self.truth.classes)).astype(float)
        influences = np.zeros((2, len(predicted)))
        for index, scores, is_positive in self._each_class(predicted):
            sums = rank_sums(
                ThresholdSweep.of(scores, is_positive, *sample.weighting), self.intervals
            )
            table[:, index] = list(vars(sums).values())
            if self.intervals:
                influences += row_influences(scores, is_positive, sample.weights)
        spread = None
        if self.intervals:
            # The mean has the classes' harmonic mean of rows each, but a row that is ranked
            # wrongly counts against two classes.
            sizes = np.asarray(RankSums(*table[:, self._classes]).positive_rows)
            m = float(count**2 / np.sum(1 / sizes)) / 2
            auc_se, precision_se = (
                math.sqrt(
                    squares.sum() if sample.variances is None else dot(squares, sample.variances)
                )
                for squares in np.square(influences / count)
            )
            n = max(sample.effective_size - m, m)
            auc_effect, precision_effect = map(sample.design_effect, influences)
            spread = RankSums(
                m,
                n,
                positive_rows=m,
                negative_rows=n,
                auc_se=auc_se,
                precision_se=precision_se,
                auc_effect=auc_effect,
                precision_effect=precision_effect,
            )
        return estimate_all(MACRO_METRICS, ClassSums(self.truth.classes, table), spread)
