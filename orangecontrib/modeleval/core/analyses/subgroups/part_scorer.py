"""Scoring any model on any part of the rows, by any score that its predictions allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.analyses.curves import UNRANKED, without_fold_levels
from orangecontrib.modeleval.core.analyses.overview.evaluate import raw_score_lacks
from orangecontrib.modeleval.core.analyses.regression.evaluate import regression_scoring
from orangecontrib.modeleval.core.data import CostMatrix, Focus
from orangecontrib.modeleval.core.metrics.base import Estimate, Estimates, Family, Metric, Quotient
from orangecontrib.modeleval.core.metrics.labels import (
    COST,
    FALSE_POSITIVE_RATE,
    FLAGGED,
    LIKELIHOOD_RATIOS,
    PREVALENCE,
    LabelScorer,
)
from orangecontrib.modeleval.core.metrics.probabilities.definitions import PROBABILITY_METRICS
from orangecontrib.modeleval.core.metrics.probabilities.goodness_of_fit import MIN_CLASS_ROWS
from orangecontrib.modeleval.core.metrics.probabilities.scorer import ProbabilityScorer
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import SCORING_RULES
from orangecontrib.modeleval.core.metrics.ranking.definitions import RANKING_METRICS
from orangecontrib.modeleval.core.metrics.ranking.one_vs_rest import MACRO_METRICS
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import ROC_SUMMARIES
from orangecontrib.modeleval.core.metrics.ranking.scorer import RankingScorer
from orangecontrib.modeleval.core.metrics.regression.definitions import (
    MAX_ERROR,
    REGRESSION_METRICS,
)
from orangecontrib.modeleval.core.stats.intervals import wilson_interval
from orangecontrib.modeleval.core.tables import Scoring
from orangecontrib.modeleval.core.util import RowSelection

#: Label scores that only subgroups have a use for.
RATES = FLAGGED, FALSE_POSITIVE_RATE, PREVALENCE
_MIN_GROUPS = 10


@dataclass(frozen=True)
class PartScore:
    """An estimate, and how many rows decide it: for recall, the positive ones.

    `support` is the same number, but with a group counted once.
    """

    estimate: Estimate
    rows: float = 0
    support: float = 0

    @property
    def is_uncertain(self) -> bool:
        return are_few(self.rows, self.support)


def are_few(rows: float, units: float) -> bool:
    return rows < MIN_CLASS_ROWS or units < _MIN_GROUPS


@dataclass(frozen=True, eq=False)
class PartScorer:
    """`positive` is None for a regression, and where scores are averaged over all classes."""

    focus: Focus
    positive: int | None
    scorings: dict[Family, Scoring]
    metrics: tuple[Metric, ...]

    @classmethod
    def of(cls, focus: Focus, all_classes: bool = False) -> "PartScorer":
        """Nothing is scored yet. A cost is among the scores if there are costs upstream."""
        predictions, positive = focus.predictions, focus.scored_class(all_classes)
        if not predictions.classes:
            return cls(
                focus,
                None,
                {Family.REGRESSION: regression_scoring(predictions)},
                REGRESSION_METRICS,
            )
        truth, costs, totals = (
            predictions.truth(positive),
            predictions.provenance.costs,
            predictions.class_totals,
        )
        prices = CostMatrix.of(
            costs.named(predictions.classes) if costs else [], predictions.classes
        )
        labels = LabelScorer(truth, prices=prices if costs else None)
        scorings = {Family.LABELS: Scoring(predictions, labels, prices.cheapest_class(totals))}
        metrics = (*labels.metrics, *(() if positive is None else RATES))
        if probable := predictions.probabilistic:
            shares = totals / totals.sum()
            scorings[Family.RANKING] = Scoring(
                without_fold_levels(probable), RankingScorer(truth), shares
            )
            scorings[Family.PROBABILITIES] = Scoring(probable, ProbabilityScorer(truth), shares)
            ranking = MACRO_METRICS if positive is None else (*RANKING_METRICS, *ROC_SUMMARIES)
            metrics += (*ranking, *PROBABILITY_METRICS)
        return cls(focus, positive, scorings, metrics)

    def metric(self, key: str) -> Metric | None:
        return next((metric for metric in self.metrics if metric.key == key), None)

    @cached_property
    def comparable(self) -> list[Metric]:
        """The scores that do not grow with the number of rows."""
        lacking = () if self.positive is not None else LIKELIHOOD_RATIOS
        return [
            metric
            for metric in self.metrics
            if (metric.better or metric in RATES)
            and metric.unit not in ("rows", "total cost")
            and metric not in (MAX_ERROR, *lacking)
        ]

    def estimates(self, model: str, rows: RowSelection, metrics: Sequence[Metric]) -> Estimates:
        """`model` may be the baseline."""
        result: Estimates = {}
        for family, scoring in self.scorings.items():
            if not (own := [metric for metric in metrics if metric.family is family]):
                continue
            if reason := self._lack(model, family):
                result |= dict.fromkeys((metric.key for metric in own), Estimate(note=reason))
                continue
            scorer = scoring.scorer.subset(rows, intervals=True, only=own)
            with np.errstate(all="ignore"):
                result |= scorer(scoring.columns()[model][rows])
        return {metric.key: result[metric.key] for metric in metrics}

    def scores(self, model: str, rows: RowSelection, metrics: Sequence[Metric]) -> list[PartScore]:
        sample, estimates = self.focus.predictions.sample, self.estimates(model, rows, metrics)
        actual = self.focus.predictions.actual[rows]
        size = units = float(len(actual))
        if sample.variances is not None or sample.groups is not None:
            own = sample.subset(rows)
            size, units = own.effective_size, own.unit_count
        share = float(np.count_nonzero(actual == self.positive)) / len(actual)
        scores = []
        for metric in metrics:
            deciding = size * self._deciding_share(metric, estimates[metric.key], share)
            support = min(deciding, units)
            scores.append(
                PartScore(_with_width(metric, estimates[metric.key], support), deciding, support)
            )
        return scores

    def _deciding_share(self, metric: Metric, estimate: Estimate, positive_share: float) -> float:
        """The share of the rows that a score rests on."""
        is_mean = metric.key == COST or metric in SCORING_RULES
        if self.positive is None or is_mean or not estimate.defined:
            return 1.0
        if metric.unit == "share" and isinstance(metric.formula, Quotient):
            return float(metric.formula.whole(estimate.sums) / estimate.sums.total)
        return min(positive_share, 1 - positive_share)

    def _lack(self, model: str, family: Family) -> str:
        """Why a model has no scores of this family, if it has none."""
        scored = self.scorings[family].predictions
        if family is Family.RANKING and not scored.can_be_ranked:
            return UNRANKED
        reasons = {other.name: other.reason for other in scored.unusable}
        return reasons.get(model) or raw_score_lacks(scored.provenance, model, family)


def _with_width(metric: Metric, estimate: Estimate, support: float) -> Estimate:
    """A constant prediction's recall has no interval, but in a subgroup that may be chance."""
    if metric.unit != "share" or estimate.low != estimate.high:
        return estimate
    part = estimate.value * support
    low, high = wilson_interval(part, support, part, support)
    return replace(estimate, low=float(low), high=float(high))
