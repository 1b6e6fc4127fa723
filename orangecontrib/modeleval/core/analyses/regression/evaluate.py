"""The table of Regression Metrics: every model's errors beside those of a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from orangecontrib.modeleval.core.data import Focus, Predictions
from orangecontrib.modeleval.core.metrics.base import Estimates, Metric
from orangecontrib.modeleval.core.metrics.regression.definitions import (
    ESSENTIAL_REGRESSION_METRICS,
    MEAN_ERROR,
    MSE,
    R2,
    REGRESSION_METRICS,
    signed,
    squared,
)
from orangecontrib.modeleval.core.metrics.regression.scorer import RegressionScorer
from orangecontrib.modeleval.core.tables import LazyColumns, ScoreSheet, Scoring, complete_sheet
from orangecontrib.modeleval.core.util import Message, Numbers, Progress, mean_of, no_progress, text


@dataclass(frozen=True, eq=False)
class Regression:
    focus: Focus
    sheet: ScoreSheet
    scoring: Scoring

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        return self.scoring.tables(self.sheet)


def regression_scoring(
    predictions: Predictions, metrics: Sequence[Metric] = REGRESSION_METRICS, intervals: bool = True
) -> Scoring:
    baseline: Numbers = predictions.baseline
    if baseline is None:
        baseline = mean_of(predictions.actual, predictions.sample.weights)
    truth = replace(predictions.truth(), baseline=baseline)
    return Scoring(predictions, RegressionScorer(truth, intervals, metrics), baseline)


def evaluate_regression(
    focus: Focus,
    progress: Progress = no_progress,
    metrics: Sequence[Metric] = REGRESSION_METRICS,
    intervals: bool = True,
) -> Regression:
    predictions = focus.predictions
    scoring = regression_scoring(predictions, metrics, intervals)
    rows, baseline = scoring.pooled(progress)
    what = text.quoted(predictions.target) if predictions.target else "the target"
    if predictions.baseline_column:
        rule = f"using {text.quoted(predictions.baseline_column)} as the prediction"
        remark = f"The baseline predicts the value of {text.quoted(predictions.baseline_column)}."
    else:
        mean, baseline = scoring.baseline, _without_rounding(baseline)
        written = text.moments([mean])[0] if predictions.is_time else text.number(mean)
        rule, remark = (
            "always predicting the mean",
            f"The baseline always predicts the mean, {written}.",
        )
    sheet = complete_sheet(
        predictions,
        metrics,
        rows,
        baseline,
        essential=ESSENTIAL_REGRESSION_METRICS,
        title=f"Errors in predicting {what}",
        remarks=[remark],
    )
    return Regression(focus, replace(sheet, messages=tuple(_messages(sheet, rule))), scoring)


def _without_rounding(baseline: Estimates) -> Estimates:
    """The mean has no bias and an R2 of 0, by its definition."""
    exact = dict(baseline)
    for metric in MEAN_ERROR, R2:
        if (estimate := baseline.get(metric.key)) and estimate.defined:
            totals = {signed.symbol: 0.0, squared.symbol: estimate.sums.variation}
            sums = replace(estimate.sums, totals=totals)
            low, high = (0.0, 0.0) if metric is R2 else (estimate.low, estimate.high)
            exact[metric.key] = replace(
                estimate, value=0.0, low=min(low, 0.0), high=max(high, 0.0), sums=sums
            )
    return exact


def _messages(sheet: ScoreSheet, rule: str) -> Iterator[Message]:
    """`rule` is what the baseline does."""
    if MSE not in sheet.metrics:
        return
    *models, baseline = (row.estimates[MSE.key].value for row in sheet.rows)
    worse = [
        row.model
        for row, mse in zip(sheet.rows, models, strict=False)
        if mse > baseline * (1 + 1e-9)
    ]
    if worse:
        are = "is" if len(worse) == 1 else "are"
        yield Message(
            "A model is worse than the baseline.",
            (
                f"{text.listed(worse)} {are} worse than {rule}. Try other "
                "features or another learner."
            ),
        )
