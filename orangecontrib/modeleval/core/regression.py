"""Regression metrics. An error is actual - predicted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from . import text
from .basics import Floats, Ints, Numbers, Progress, no_progress, ratio
from .focus import Focus
from .intervals import resample_groups
from .metric import Estimate, Metric
from .sample import add_up
from .sheet import ScoreSheet, complete_sheet, model_row


@dataclass(frozen=True)
class ErrorSums:
    """Weighted sums over the rows. `relative` leaves out those whose actual value is zero."""

    weight: Numbers
    squared: Numbers
    absolute: Numbers
    relative: Numbers
    variation: Numbers  # of the actual values around their mean
    zeros: int
    nonzero_weight: float


def _explain_mape(sums: ErrorSums) -> str:
    if not sums.zeros:
        return ""
    reason = f"{text.plural(sums.zeros, 'actual value is', 'actual values are')} zero"
    if not sums.nonzero_weight:
        return reason
    rest = text.number(100 * sums.relative / sums.nonzero_weight)
    return f"{reason}; on the other rows it is {rest}%"


MSE = Metric[ErrorSums](
    name="MSE",
    formula="mean of (actual − predicted)²",
    meaning="Mean squared error. A few large errors can make up most of it.",
    function=lambda s: s.squared / s.weight,
    better="lower",
    unit="target²",
    bounds=(0, math.inf),
)
RMSE = Metric[ErrorSums](
    name="RMSE",
    formula="√MSE",
    meaning="Root mean squared error: MSE brought back to the target's unit.",
    function=lambda s: np.sqrt(MSE.function(s)),
    better="lower",
    unit="target",
    bounds=(0, math.inf),
)
MAE = Metric[ErrorSums](
    name="MAE",
    formula="mean of |actual − predicted|",
    meaning="Mean absolute error: how far off a prediction is on average.",
    function=lambda s: s.absolute / s.weight,
    better="lower",
    unit="target",
    bounds=(0, math.inf),
)
MAPE = Metric[ErrorSums](
    name="MAPE",
    formula="100 × mean of |actual − predicted| / |actual|",
    meaning="The average error in percent of the actual value.",
    function=lambda s: math.nan if s.zeros else 100 * s.relative / s.weight,
    better="lower",
    unit="%",
    bounds=(0, math.inf),
    explain=_explain_mape,
)
R2 = Metric[ErrorSums](
    name="R2",
    formula="1 − MSE / variance of the actual values",
    meaning="1 is perfect, 0 is as good as the mean, and below 0 is worse.",
    function=lambda s: 1 - ratio(s.squared, s.variation),
    better="higher",
    bounds=(-math.inf, 1),
    explain=lambda s: "the actual values are all the same" if s.variation == 0 else "",
)
REGRESSION_METRICS = (MSE, RMSE, MAE, MAPE, R2)


class Target:
    """The actual values, with the sums that all models share.

    With `groups`, it can also bootstrap the sums.

    >>> sums = Target(np.array([100.0, 200.0])).errors(np.array([110.0, 180.0]))
    >>> MAPE.estimate(sums).value
    10.0
    """

    @np.errstate(all="ignore")
    def __init__(
        self, actual: Floats, weights: Floats | None = None, groups: Ints | None = None
    ) -> None:
        self._actual, self._weights, self._groups = actual, weights, groups
        size = len(actual)
        self.mean = float(
            actual.sum() / size if weights is None else actual @ weights / weights.sum()
        )
        nonzero = actual != 0
        self._zeros = size - int(np.count_nonzero(nonzero))
        self._nonzero_weight = size - self._zeros if weights is None else weights @ nonzero

        def deviations(block: slice) -> tuple[Floats, Floats]:
            # Centring first keeps the precision of a target such as 1e12 + noise.
            centred = actual[block] - self.mean
            return centred, centred * centred

        self._deviations = add_up(deviations, size, weights, groups)[1:]

    def errors(self, predicted: Floats) -> ErrorSums:
        sums = self._add_up(predicted)
        return self._named(sums if self._groups is None else sums.sum(axis=1))

    @np.errstate(all="ignore")
    def resampled_errors(self, predicted: Floats) -> tuple[ErrorSums, ErrorSums]:
        """The sums and their bootstrap resamples."""
        sums = self._add_up(predicted)
        return self._named(sums.sum(axis=1)), self._named(resample_groups(sums))

    @np.errstate(all="ignore")
    def _add_up(self, predicted: Floats) -> Floats:
        def terms(block: slice) -> Iterator[Floats]:
            actual = self._actual[block]
            error = actual - predicted[block]
            yield error * error
            yield np.abs(error)
            relative = np.abs(error / actual)
            yield np.where(actual == 0, 0, relative) if self._zeros else relative

        sums = add_up(terms, len(predicted), self._weights, self._groups)
        return np.concatenate((sums, self._deviations))

    def _named(self, sums: Floats) -> ErrorSums:
        weight, squared, absolute, relative, shift, spread = sums
        variation = spread - shift * shift / weight
        # Of a constant target only rounding is left, and dividing by that gives nonsense.
        variation = variation * (variation > 1e-10 * spread)
        return ErrorSums(
            weight, squared, absolute, relative, variation, self._zeros, self._nonzero_weight
        )


@np.errstate(all="ignore")
def _estimates(sums: ErrorSums, resampled: ErrorSums) -> dict[str, Estimate]:
    return {metric.name: metric.estimate(sums, resampled) for metric in REGRESSION_METRICS}


@dataclass(frozen=True, eq=False)
class Regression:
    focus: Focus
    sheet: ScoreSheet


def evaluate_regression(focus: Focus, progress: Progress = no_progress) -> Regression:
    """Every model's scores, and those of predicting the mean."""
    predictions = focus.predictions
    target = Target(predictions.actual, predictions.sample.weights, predictions.sample.groups())
    rows = [
        model_row(predictions, model, _estimates(*target.resampled_errors(model.values)))
        for model in predictions.each_model(progress)
    ]
    mean = np.broadcast_to(target.mean, predictions.actual.shape)
    # The mean's squared error is the variation itself, in every resample: its R2 is exactly 0.
    baseline = [replace(sums, squared=sums.variation) for sums in target.resampled_errors(mean)]
    what = text.quoted(predictions.target) if predictions.target else "the target"
    sheet = complete_sheet(
        predictions,
        REGRESSION_METRICS,
        rows,
        _estimates(*baseline),
        title=f"Errors in predicting {what}",
        remarks=[f"The baseline always predicts the mean, {text.number(target.mean)}."],
    )
    return Regression(focus, sheet)
