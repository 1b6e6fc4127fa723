"""Paired differences between models, with intervals and p-values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.stats.clusters import student_quantile
from orangecontrib.modeleval.core.stats.intervals import LEVEL
from orangecontrib.modeleval.core.stats.paired_tests import Uncertainty, effective_folds, holm
from orangecontrib.modeleval.core.util import Floats, Progress, no_progress, sums_by

from .standard_errors import PairedResampling, compared

BY_FOLDS = "Nadeau and Bengio's corrected t-test"


@dataclass(frozen=True)
class Difference:
    """The score of `model` less that of `other`. Only `p` has Holm's correction."""

    model: str
    other: str
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    unadjusted_p: float = math.nan
    p: float = math.nan
    winner: str = ""  # empty unless they can be told apart
    method: str = ""
    note: str = ""


class DifferenceTests:
    """Tests fold by fold where there are independent folds, unless `by_folds` is off."""

    def __init__(
        self,
        overview: Overview,
        metric: Metric,
        progress: Progress = no_progress,
        by_folds: bool = True,
    ) -> None:
        self._metric, self._progress = metric, progress
        self._by_folds = by_folds and overview.focus.predictions.folds_are_independent
        self._estimates = {row.model: row.estimates[metric.key] for row in overview.sheet.rows}
        self._predictions = overview.focus.predictions
        self._pairing = PairedResampling(overview.scorings[metric.family], metric, progress)

    def family(self, pairs: Iterable[Sequence[str]]) -> list[Difference]:
        """Among these pairs, the chance of any false finding is at most `LEVEL`."""
        result = [self._difference(*pair) for pair in pairs]
        adjusted = holm(np.array([difference.unadjusted_p for difference in result])).tolist()
        upwards = self._metric.better == "higher"
        return [
            replace(
                d,
                p=p,
                winner=(d.model if (d.value > 0) == upwards else d.other) if p <= LEVEL else "",
            )
            for d, p in zip(result, adjusted, strict=True)
        ]

    @np.errstate(all="ignore")
    def _difference(self, one: str, other: str) -> Difference:
        self._progress(0.95)
        estimates = self._estimates[one], self._estimates[other]
        for name, estimate in zip((one, other), estimates, strict=True):
            if not estimate.defined:
                return Difference(one, other, note=f"{name} has no value, because {estimate.note}")
        first, second = compared(self._metric, np.array([(e.value, *e.folds) for e in estimates]))
        rounding = 1e-12 * max(abs(first[0]), abs(second[0]))
        gaps = np.where(np.abs(first - second) <= rounding, 0, first - second)
        value, scored = float(gaps[0]), np.isfinite(gaps[1:])
        folds, shares = gaps[1:][scored], self._fold_shares[: len(scored)][scored]
        # Folds that all agree exactly show no noise to judge by, and nor do tiny ones beside a
        # large one. Then the rows must.
        if self._by_folds and effective_folds(shares) >= 1.9 and np.ptp(folds) > rounding:
            lacking = len(scored) - len(folds)
            note = f"no value in {lacking:,} of the folds" if lacking else ""
            uncertainty = self._nadeau_bengio(value, folds, shares / shares.sum())
            return _tested(one, other, value, uncertainty, BY_FOLDS, note)
        return _tested(
            one, other, value, self._pairing.uncertainty(one, other), self._pairing.method
        )

    @cached_property
    def _fold_shares(self) -> Floats:
        """Each fold's share in the pooled score."""
        sample = self._predictions.sample
        if sample.folds is None:
            return np.zeros(0)
        sizes = sums_by(sample.folds, sample.weights)[list(sample.fold_rows)]
        is_even = effective_folds(sizes) > 0.99 * len(sizes)  # as k folds of any number of rows are
        return np.full(len(sizes), 1 / len(sizes)) if is_even else sizes / sizes.sum()

    def _nadeau_bengio(self, pooled: float, gaps: Floats, shares: Floats) -> Uncertainty:
        """Nadeau and Bengio's variance, s² (1/k + test rows / training rows), of k equal folds.

        Unequal folds count by their shares. Pooling can move a score such as AUC away from the
        folds' mean, which the folds do not confirm, so that move counts as noise too.
        """
        sample = self._predictions.sample
        folds = effective_folds(shares)
        mean = float(shares @ gaps)
        tested = len(sample) / effective_folds(self._fold_shares)
        trained = max(max(self._predictions.data_size, sample.distinct_rows) - tested, 1)
        spread = math.hypot(*(shares * (gaps - mean))) * folds / math.sqrt(folds - 1)
        error = spread * math.sqrt(1 / folds + tested / trained)
        return Uncertainty(math.hypot(error, pooled - mean), folds - 1)


def _tested(
    one: str, other: str, value: float, uncertainty: Uncertainty, method: str, note: str = ""
) -> Difference:
    if not math.isfinite(uncertainty.standard_error):
        return Difference(one, other, value, note="too few rows decide it for any test")
    t = (
        abs(value) / uncertainty.standard_error
        if uncertainty.standard_error
        else math.inf
        if value
        else 0.0
    )
    p = max(2 * float(stdtr(uncertainty.degrees_of_freedom, -t)), uncertainty.min_p)
    margin = student_quantile(uncertainty.degrees_of_freedom) * uncertainty.standard_error
    return Difference(
        one, other, value, value - margin, value + margin, p, method=method, note=note
    )
