"""Adding up a regression's errors, in one pass over cache-sized blocks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import override

import numpy as np

from orangecontrib.modeleval.core.metrics.base import (
    BootstrapT,
    Estimates,
    Metric,
    Scorer,
    Term,
    estimate_all,
)
from orangecontrib.modeleval.core.stats.bootstrap import resample
from orangecontrib.modeleval.core.util import Addends, Floats, add_up, dot, mean_of

from .definitions import (
    PER_ROW,
    REGRESSION_METRICS,
    Errors,
    ErrorSums,
    magnitude,
    maximum,
    median,
    of_baseline,
    relative,
)
from .order_statistics import OrderStatistics


class RegressionScorer(Scorer):
    """Scores predicted numbers. It adds up only what the metrics need.

    >>> from orangecontrib.modeleval.core.data.ground_truth import GroundTruth, SamplingDesign
    >>> truth = GroundTruth(np.array([100.0, 200.0]), SamplingDesign(np.arange(2)))
    >>> RegressionScorer(truth)(np.array([110.0, 180.0]))["MAPE"].value
    10.0
    """

    @override
    @np.errstate(all="ignore")
    def __call__(self, predicted: Floats) -> Estimates:
        sizes = np.empty(len(predicted)) if {median, maximum} & self._terms else None
        sums = self._add_up(predicted, sizes)
        spread = BootstrapT(sums, self._named) if self.intervals else None
        named = self._named(sums.sum(axis=1) if self.intervals else sums)
        if sizes is not None:
            named = replace(named, sizes=OrderStatistics.of(sizes, self.truth.sample))
        return estimate_all(self.only or REGRESSION_METRICS, named, spread)

    @override
    def replicates(self, metric: Metric, predicted: Floats) -> Floats | None:
        if metric.formula in (median, maximum):
            return None
        alone = RegressionScorer(self.truth, only=[metric])
        return metric.formula(alone._named(resample(alone._add_up(predicted, None))))

    @cached_property
    def _terms(self) -> set[Term]:
        metrics = self.only or REGRESSION_METRICS
        return {term for metric in metrics for term, _ in metric.formula.terms()}

    @cached_property
    def _symbols(self) -> list[str]:
        """The sums of errors that are needed."""
        return sorted(PER_ROW.keys() & {term.symbol for term in self._terms})

    @cached_property
    def _zeros(self) -> tuple[int, float]:
        """How many actual values are zero, and the weight of the others."""
        if relative not in self._terms:
            return 0, math.nan
        nonzero = self.truth.actual != 0
        count, weights = int(np.count_nonzero(nonzero)), self.truth.sample.weights
        return len(nonzero) - count, count if weights is None else dot(weights, nonzero)

    @cached_property
    def _sums_of_actual(self) -> Floats:
        """These are the same for all models."""
        actual, weights = self.truth.actual, self.truth.sample.weights
        # Centring near the mean keeps the precision of a target such as 1e12 + noise.
        centre = mean_of(actual[:: len(actual) // 100 + 1] if weights is None else actual, weights)

        def terms(block: slice) -> Iterator[Addends]:
            centred = actual[block] - centre
            yield centred
            yield centred, centred
            if magnitude in self._terms:
                yield np.abs(actual[block])
            if of_baseline in self._terms:
                yield np.abs(actual[block] - self._baseline[block])

        return add_up(terms, len(actual), weights, self.buckets if self.intervals else None)

    @cached_property
    def _baseline(self) -> Floats:
        truth = self.truth
        given = (
            mean_of(truth.actual, truth.sample.weights)
            if truth.baseline is None
            else truth.baseline
        )
        return np.broadcast_to(given, truth.actual.shape)

    def _add_up(self, predicted: Floats, sizes: Floats | None) -> Floats:
        """It also puts the absolute errors into `sizes`."""

        def terms(block: slice) -> Iterator[Addends]:
            actual, values = self.truth.actual[block], predicted[block]
            errors = Errors(actual, values, actual - values, bool(self._zeros[0]))
            if sizes is not None:
                sizes[block] = errors.absolute
            return (PER_ROW[symbol](errors) for symbol in self._symbols)

        buckets = self.buckets if self.intervals else None
        own = add_up(terms, len(predicted), self.truth.sample.weights, buckets, total=False)
        return np.concatenate((own, self._sums_of_actual))

    def _named(self, sums: Floats) -> ErrorSums:
        weight, shift, squares, *others = sums[len(self._symbols) :]
        # Adding 0 times itself turns a sum that has overflowed into NaN.
        sizes = (total + 0 * total for total in others)
        of_actual, baseline = (
            next(sizes) if t in self._terms else np.nan for t in (magnitude, of_baseline)
        )
        variation = squares - shift * shift / weight
        return ErrorSums(
            weight,
            dict(zip(self._symbols, sums, strict=False)),
            of_actual,
            # Of a constant target only rounding is left, and dividing by that gives nonsense.
            variation * (variation > 1e-10 * squares),
            *self._zeros,
            of_baseline=baseline,
        )
