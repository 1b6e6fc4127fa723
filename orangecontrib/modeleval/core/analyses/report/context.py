"""All that a report knows: the evaluation, any training and test rows, and the score to go by."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from orangecontrib.modeleval.core.analyses.comparison.differences import Difference, DifferenceTests
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.overview.metric_advice import Advice
from orangecontrib.modeleval.core.data import BASELINE, Predictions, Threshold
from orangecontrib.modeleval.core.metrics.base import Estimate, Metric
from orangecontrib.modeleval.core.metrics.labels import COST
from orangecontrib.modeleval.core.tables import ScoreRow


@dataclass(frozen=True, eq=False)
class AuxiliaryResults:
    """Further results, under the evaluation's names. `shared` counts data rows that both have."""

    overview: Overview
    shared: int


@dataclass(frozen=True, eq=False)
class ReportContext:
    overview: Overview
    advice: Advice
    training: AuxiliaryResults | None = None
    test: AuxiliaryResults | None = None
    copies: int = 0  # scored rows that have a copy among the rows that their model learned from
    subject: str = ""  # a column of groups whose rows are both learned from and scored

    @property
    def predictions(self) -> Predictions:
        return self.overview.focus.predictions

    def row(self, model: str) -> ScoreRow:
        row = self.overview.sheet.row(model)
        assert row is not None
        return row

    def reference_metric(self, model: str) -> Estimate:
        return self.row(model).estimates[self.advice.reference_metric.key]

    def beside(self, other: AuxiliaryResults | None, model: str) -> Estimate:
        """The yardstick on the training or the test rows; undefined unless it can be compared."""
        if other is None:
            return Estimate()
        own, theirs = self.predictions.record(model), other.overview.focus.predictions.record(model)
        is_alike = (
            own.recalibrates_like
            if self.advice.reference_metric.family.needs_probabilities
            else own.decides_like
        )
        row = other.overview.sheet.row(model) if is_alike(theirs) else None
        return (
            row.estimates.get(self.advice.reference_metric.key, Estimate()) if row else Estimate()
        )

    def fair_test(self, model: str) -> "ReportContext | None":
        """The test rows on their own, if they show this model and had no say in it."""
        if not self.test or self.test.shared or not self.beside(self.test, model).defined:
            return None
        if self.test.overview.focus.predictions.record(model).tuned_here:
            return None
        reference_metric = self.test.overview.sheet.metric(self.advice.reference_metric.key)
        assert reference_metric is not None
        return ReportContext(
            self.test.overview, replace(self.advice, reference_metric=reference_metric)
        )

    def cross_fitted(self, model: str, metric: Metric) -> float:
        """The score that the widget which tuned on these rows expects on new ones, or NaN."""
        record, focus = self.predictions.record(model), self.overview.focus
        if not record.tuned_here:
            return math.nan
        steps = record.recalibrations if metric.family.needs_probabilities else record.in_force
        if not steps:
            return math.nan
        step = steps[-1]
        if isinstance(step, Threshold) and metric.key != COST:
            is_comparable = (
                self.overview.positive is not None and step.positive_class == focus.positive_name
            )
            if not is_comparable:
                return math.nan
        return step.cross_fitted.get(metric.key, math.nan)

    def written(self, value: float, like: float | None = None) -> str:
        """A value of the yardstick."""
        return self.overview.sheet.formatter.value(self.advice.reference_metric, value, like)

    @property
    def heading(self) -> str:
        return self.overview.sheet.heading(self.advice.reference_metric)

    @cached_property
    def to_baseline(self) -> dict[str, Difference]:
        """Each model's test against the baseline, on pooled rows: a few folds could show little."""
        tester = DifferenceTests(self.overview, self.advice.reference_metric, by_folds=False)
        pairs = tester.family((model.name, BASELINE) for model in self.predictions.models)
        return {pair.model: pair for pair in pairs}
