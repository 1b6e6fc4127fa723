"""Weak spots: rules that are found on half of the rows, and confirmed on the other half."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from orangecontrib.modeleval.core.data import NO_THRESHOLD, CostMatrix, Focus, ModelPredictions
from orangecontrib.modeleval.core.metrics.base import Family, Metric
from orangecontrib.modeleval.core.metrics.labels import ACCURACY, COST, LabelScorer
from orangecontrib.modeleval.core.metrics.regression.definitions import MAE
from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import SEED, Floats, Mask, Progress, no_progress, text

from .cutting import DataColumn
from .gaps import Gap, adjusted
from .part_scorer import PartScorer
from .rule_search import Condition, Rule, conditions_of, rows_under, search_rules

_MAX_RULES = 5
_MAX_SEARCHED = 50_000  # rows; of more, the others all serve to confirm


@dataclass(frozen=True, eq=False)
class WeakSpot:
    """`gap` is for all rows, and `confirmed` for those that the search did not see."""

    rule: Rule
    size: int
    gap: Gap
    confirmed: Gap
    overall: float  # the score of all rows

    @property
    def words(self) -> str:
        return " and ".join(condition.words for condition in self.rule)


@dataclass(frozen=True, eq=False)
class WeakSpotSearch:
    """It judges by a mean over the rows: MAE, accuracy, or any cost from upstream."""

    scorer: PartScorer
    columns: Sequence[Sequence[Condition]]

    @classmethod
    def of(
        cls, focus: Focus, columns: Iterable[DataColumn], progress: Progress = no_progress
    ) -> "WeakSpotSearch":
        conditions = []
        for column in columns:
            progress(0)
            conditions.append(conditions_of(column))
        return cls(PartScorer.of(focus, all_classes=True), conditions)

    @property
    def metric(self) -> Metric:
        return next(filter(None, map(self.scorer.metric, (COST, ACCURACY.key, MAE.key))))

    @cached_property
    def _is_searched(self) -> Mask:
        """A group, or a row that was tested repeatedly, is on one side only."""
        units = self.scorer.focus.predictions.sample.units
        share = min(0.5, _MAX_SEARCHED / len(units))
        places = np.random.default_rng(SEED).permutation(int(units.max()) + 1)[units]
        return places < np.quantile(places, share)

    def _losses(self, model: ModelPredictions) -> Floats:
        actual, scoring = (
            self.scorer.focus.predictions.actual,
            self.scorer.scorings.get(Family.LABELS),
        )
        if scoring is None:
            return np.abs(actual - model.values)
        assert isinstance(scoring.scorer, LabelScorer)
        prices = scoring.scorer.prices or CostMatrix({}, 2)
        return prices.levels[prices.level_of_rows(actual, model.values)]

    @np.errstate(all="ignore")
    def spots(self, model: ModelPredictions, progress: Progress = no_progress) -> list[WeakSpot]:
        """The confirmed ones, with the strongest evidence first."""
        predictions, is_searched = self.scorer.focus.predictions, self._is_searched
        if predictions.provenance.lacks_labels(model.name) or not is_searched.any():
            return []
        weights = predictions.sample.weights
        weights = np.ones(len(is_searched)) if weights is None else weights
        found = search_rules(
            self.columns, np.flatnonzero(is_searched), self._losses(model), weights
        )
        tested, unseen = dict[Rule, Gap](), ~is_searched
        for rule in islice(found, _MAX_RULES):
            progress(len(tested) / _MAX_RULES)
            inside = rows_under(rule)
            if (unseen & inside).any() and (others := ~(is_searched | inside)).any():
                tested[rule] = self._gap(model, unseen & inside, others)
            unseen = unseen & ~inside  # so that no rule is confirmed by the rows of an earlier one
        spots, metric = [], self.metric
        overall = self.scorer.estimates(model.name, slice(None), [metric])[metric.key].value
        for rule, confirmed in zip(tested, adjusted(list(tested.values())), strict=True):
            if confirmed.is_clear and confirmed.is_worse(self.metric):
                inside = rows_under(rule)
                if (gap := self._gap(model, inside, ~inside)).is_worse(self.metric):
                    size = predictions.sample.subset(inside).distinct_rows
                    spots.append(WeakSpot(rule, size, gap, confirmed, overall))
        return sorted(spots, key=lambda spot: spot.confirmed.p)

    def _gap(self, model: ModelPredictions, *sides: Mask) -> Gap:
        own, rest = (self.scorer.scores(model.name, rows, [self.metric])[0] for rows in sides)
        return Gap.of(own, rest)

    def conclusion(self, model: str, spots: Sequence[WeakSpot]) -> str:
        if self.scorer.focus.predictions.provenance.lacks_labels(model):
            return f"{text.shorten(model)} cannot be searched, because {NO_THRESHOLD}."
        searched = (
            f"Rules on {text.plural(len(self.columns), 'column')} were found on some rows and "
            "checked on the others."
        )
        if not spots:
            return f"No weak spot was confirmed. {searched} A small one can go unseen."
        return f"{text.shorten(model)} has a worse {self.metric.noun} under these rules. {searched}"

    def table(self) -> Columns:
        models = self.scorer.focus.predictions.models
        found = [(model.name, spot) for model in models for spot in self.spots(model)]
        found.sort(key=lambda pair: pair[1].confirmed.p)
        texts = {
            "Model": [name for name, _ in found],
            "Rule": [spot.words for _, spot in found],
            "Metric": [self.metric.key] * len(found),
        }
        numbers = [
            (
                spot.size,
                *(x.estimate.value for x in (spot.gap.own, spot.gap.rest, spot.confirmed.own)),
                spot.confirmed.p,
            )
            for _, spot in found
        ]
        headings = "Rows", "Score", "Score elsewhere", "Score when checked", "p"
        return Columns("Weak Spots", texts, headings, np.reshape(numbers, (-1, len(headings))))
