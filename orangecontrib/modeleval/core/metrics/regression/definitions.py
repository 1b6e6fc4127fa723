"""Regression metrics, as formulas of sums of errors. An error is actual - predicted."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.metrics.base import Family, Metric, Root, Term
from orangecontrib.modeleval.core.util import Addends, Floats, Numbers, text

from .order_statistics import OrderStatistics


@dataclass(frozen=True)
class ErrorSums:
    """Weighted sums over the rows, as far as some metric needs them.

    `totals` are by the symbols of the terms in `PER_ROW`.
    """

    weight: Numbers
    totals: Mapping[str, Numbers]
    magnitude: Numbers = math.nan  # of the actual values
    variation: Numbers = math.nan  # of the actual values around their mean
    zeros: int = 0
    nonzero_weight: float = math.nan
    sizes: OrderStatistics | None = None
    of_baseline: Numbers = math.nan  # its absolute errors


@dataclass(frozen=True, eq=False)
class Errors:
    """The errors of a block of rows. `has_zeros` tells whether any actual value is 0."""

    actual: Floats
    predicted: Floats
    signed: Floats
    has_zeros: bool

    @cached_property
    def absolute(self) -> Floats:
        return np.abs(self.signed)


def _relative(errors: Errors) -> Floats:
    """The rows whose actual value is zero are left out."""
    relative = errors.absolute / np.abs(errors.actual)
    return np.where(errors.actual == 0, 0, relative) if errors.has_zeros else relative


def _symmetric(errors: Errors) -> Floats:
    actual, predicted, size = errors.actual, errors.predicted, errors.absolute
    total = np.abs(actual) + np.abs(predicted)
    if total.max() == np.inf:  # the halves of the largest floats can still be added
        size, total = np.abs(actual / 2 - predicted / 2), np.abs(actual / 2) + np.abs(predicted / 2)
    # Predicting 0 for 0 is no error. Of NaN and a number, fmax gives the number.
    return np.fmax(size / total, 0)


#: What each row adds to a sum, by the sum's symbol.
PER_ROW: dict[str, Callable[[Errors], Addends]] = {}


def _sum(symbol: str, per_row: Callable[[Errors], Addends]) -> Term:
    PER_ROW[symbol] = per_row
    return Term(symbol, lambda sums: sums.totals[symbol])


n = Term("n", attrgetter("weight"))
squared = _sum("Σ (actual − predicted)²", lambda errors: (errors.signed, errors.signed))
absolute = _sum("Σ |actual − predicted|", attrgetter("absolute"))
signed = _sum("Σ (actual − predicted)", attrgetter("signed"))
symmetric = _sum("Σ (|actual − predicted| / (|actual| + |predicted|))", _symmetric)
_of_nonzero = _sum("Σ |(actual − predicted) / actual|", _relative)
relative = Term(_of_nonzero.symbol, lambda sums: math.nan if sums.zeros else _of_nonzero(sums))
magnitude = Term("Σ |actual|", attrgetter("magnitude"))
of_baseline = Term("Σ |actual − baseline|", attrgetter("of_baseline"))
variation = Term("Σ (actual − mean)²", attrgetter("variation"))
median = Term("median of |actual − predicted|", attrgetter("sizes.median"))
maximum = Term("largest |actual − predicted|", attrgetter("sizes.largest"))


def _explain_mape(sums: ErrorSums) -> str:
    if not sums.zeros:
        return ""
    reason = f"{text.plural(sums.zeros, 'actual value is', 'actual values are')} zero"
    if not sums.nonzero_weight:
        return reason
    rest = text.number(100 * _of_nonzero(sums) / sums.nonzero_weight)
    return f"{reason}; on the other rows it is {rest}%"


def _read_r2(value: float) -> str:
    if value < 0:
        return "The squared errors are larger than those of always predicting the mean."
    return "The model explains {percent} of the variance of the actual values."


def _read_mean_error(value: float) -> str:
    if not value:
        return "Predictions that are too high and too low cancel out."
    return f"On average, predictions are {{size}} too {'low' if value > 0 else 'high'}."


_ANY_SIZE = 0, math.inf

MSE = Metric(
    key="MSE",
    family=Family.REGRESSION,
    formula=squared / n,
    meaning=(
        "MSE is the mean squared error. Squaring gives large errors much more weight than small "
        "ones."
    ),
    reading="The square of an error is {value} on average.",
    prefer="one error of 10 is worse than ten errors of 1, or you want the mean predicted.",
    misleads="a few large errors can make up most of it, and its unit is hard to picture.",
    better="lower",
    unit="target²",
    bounds=_ANY_SIZE,
)
RMSE = Metric(
    key="RMSE",
    family=Family.REGRESSION,
    formula=Root(MSE.formula),
    meaning="RMSE is the root mean squared error. It has the same unit as the target.",
    reading="RMSE gives large errors extra weight, so it is never lower than MAE.",
    prefer="large errors are especially bad, and you want a figure in the target's unit.",
    misleads="it is not the average error. Outliers pull it far above MAE.",
    better="lower",
    unit="target",
    bounds=_ANY_SIZE,
)
MAE = Metric(
    key="MAE",
    family=Family.REGRESSION,
    formula=absolute / n,
    meaning="MAE is the mean absolute error, which is the average size of a residual.",
    reading="On average, a prediction is wrong by {value}.",
    prefer="an error twice as large is just twice as bad.",
    misleads="a few disastrous errors can hide behind many small ones.",
    better="lower",
    unit="target",
    bounds=_ANY_SIZE,
)
MAPE = Metric(
    key="MAPE",
    family=Family.REGRESSION,
    formula=100 * (relative / n),
    meaning=(
        "MAPE is the mean absolute percentage error. It takes each error in percent of its "
        "actual value."
    ),
    reading="On average, a prediction is wrong by {value}% of the actual value.",
    prefer="the values are well above zero, and errors matter in proportion to them.",
    misleads=(
        "actual values near zero make it very large, and it favours predictions that are too low."
    ),
    better="lower",
    unit="%",
    bounds=_ANY_SIZE,
    explain=_explain_mape,
)
R2 = Metric(
    key="R2",
    display_name="R²",
    family=Family.REGRESSION,
    formula=1 - squared / variation,
    meaning=(
        "R² is the coefficient of determination, or the share of variance explained. 1 is "
        "perfect, 0 is as good as predicting the mean, and below 0 is worse."
    ),
    reading=_read_r2,
    prefer="you want a figure with no unit that compares the model with the mean.",
    misleads="the same errors score higher where the actual values vary more.",
    better="higher",
    bounds=(-math.inf, 1),
    explain=lambda s: "the actual values are all the same" if s.variation == 0 else "",
)
MEAN_ERROR = Metric(
    key="Mean error",
    family=Family.REGRESSION,
    formula=signed / n,
    meaning=(
        "The mean error is the bias. Above 0 the predictions are too low, and below 0 they are "
        "too high."
    ),
    reading=_read_mean_error,
    prefer="predictions are added up, as into a budget.",
    misleads="large errors in both directions cancel, so 0 does not mean accurate.",
    better="nearer zero",
    unit="target",
    bounds=(-math.inf, math.inf),
)
MEDIAN_AE = Metric(
    key="Median AE",
    family=Family.REGRESSION,
    formula=median,
    meaning="The median absolute error is the middle one of the errors, sorted by size.",
    reading="Half of the predictions are wrong by {value} or less.",
    prefer="you want the typical error, and outliers should not change it.",
    misleads="it stays the same however bad the worse half is.",
    better="lower",
    unit="target",
    bounds=_ANY_SIZE,
    interval=attrgetter("sizes.median_interval"),
)
MAX_ERROR = Metric(
    key="Max error",
    family=Family.REGRESSION,
    formula=maximum,
    meaning="This is the largest error, in either direction.",
    reading="The worst prediction is wrong by {value}.",
    prefer="a single large error would do real harm.",
    misleads="one row decides it, and testing more rows can only raise it.",
    better="lower",
    unit="target",
    bounds=_ANY_SIZE,
    interval=attrgetter("sizes.largest_interval"),
)
SMAPE = Metric(
    key="sMAPE",
    family=Family.REGRESSION,
    formula=200 * (symmetric / n),
    meaning="Symmetric MAPE takes each error in percent of the mean size of actual and predicted.",
    reading="On average, the actual and the predicted value differ by {value}% of their mean size.",
    prefer="you want a percentage and some actual values are small.",
    misleads="any error at an actual value of zero counts as 200%, however small it is.",
    better="lower",
    unit="%",
    bounds=(0, 200),
)
WAPE = Metric(
    key="WAPE",
    family=Family.REGRESSION,
    formula=100 * (absolute / magnitude),
    meaning=(
        "The weighted absolute percentage error is the sum of all errors, in percent of the sum "
        "of all actual values."
    ),
    reading="Together, the errors come to {value}% of the actual values.",
    prefer="you want a percentage and some actual values are zero, as in sales.",
    misleads="rows with large values decide it, so it can hide large errors on small values.",
    better="lower",
    unit="%",
    bounds=_ANY_SIZE,
    explain=lambda s: "every actual value is zero" if s.magnitude == 0 else "",
)

RELATIVE_MAE = Metric(
    key="Relative MAE",
    family=Family.REGRESSION,
    formula=absolute / of_baseline,
    meaning=(
        "Relative MAE is MAE divided by the baseline's MAE. Under 1, the model beats the baseline."
    ),
    reading="The model's errors are {percent} as large as the baseline's.",
    prefer="a simple rule is in use already, such as repeating last week's value.",
    misleads="a weak baseline makes any model look good.",
    better="lower",
    bounds=_ANY_SIZE,
    explain=lambda s: "the baseline makes no errors" if s.of_baseline == 0 else "",
)

ESSENTIAL_REGRESSION_METRICS = (MSE, RMSE, MAE, MAPE, R2)
REGRESSION_METRICS = (
    *ESSENTIAL_REGRESSION_METRICS,
    MEAN_ERROR,
    MEDIAN_AE,
    MAX_ERROR,
    SMAPE,
    WAPE,
    RELATIVE_MAE,
)
