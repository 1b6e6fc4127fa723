"""Paired differences between models, with intervals and p-values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from .basics import Floats, Progress, no_progress
from .metric import Metric
from .overview import Overview
from .paired import Noise, Pairing, compared

LEVEL = 0.05
BY_FOLDS = "Nadeau and Bengio's corrected t-test"


@dataclass(frozen=True)
class Difference:
    """`model` less `other`. `p` has Holm's correction, which `own_p` and the interval lack."""

    model: str
    other: str
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    own_p: float = math.nan
    p: float = math.nan
    winner: str = ""  # empty unless they can be told apart
    method: str = ""
    note: str = ""


def holm(p: Floats) -> Floats:
    """A missing p-value is no test.

    >>> holm(np.array([0.01, 0.04, np.nan, 0.03])).round(2).tolist()
    [0.03, 0.06, nan, 0.06]
    """
    order, adjusted = np.argsort(p), np.empty(len(p))
    tests = np.count_nonzero(~np.isnan(p))
    adjusted[order] = np.maximum.accumulate(p[order] * (tests - np.arange(len(p))))
    return np.minimum(adjusted, 1)


class Tester:
    """Tests fold by fold where there are folds, unless `by_folds` is off."""

    def __init__(
        self,
        overview: Overview,
        metric: Metric,
        progress: Progress = no_progress,
        by_folds: bool = True,
    ) -> None:
        self._metric, self._progress, self._by_folds = metric, progress, by_folds
        self._estimates = {row.model: row.estimates[metric.name] for row in overview.sheet.rows}
        self._predictions, self._pairing = (
            overview.focus.predictions,
            Pairing(overview, metric, progress),
        )

    def family(self, pairs: Iterable[Sequence[str]]) -> list[Difference]:
        """Among these pairs, the chance of any false finding is at most `LEVEL`."""
        found = [self._difference(*pair) for pair in pairs]
        adjusted = holm(np.array([difference.own_p for difference in found])).tolist()
        upwards = self._metric.better == "higher"
        return [
            replace(
                d, p=p, winner=(d.model if (d.value > 0) == upwards else d.other) * (p <= LEVEL)
            )
            for d, p in zip(found, adjusted, strict=True)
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
        folds = gaps[1:][np.isfinite(gaps[1:])]
        # Folds that all agree exactly show no noise to judge by, so then the rows must.
        if self._by_folds and len(folds) > 1 and np.ptp(folds) > rounding:
            lacking = len(gaps) - 1 - len(folds)
            note = f"no value in {lacking:,} of the folds" * bool(lacking)
            return _tested(one, other, float(folds.mean()), self._fold_noise(folds), BY_FOLDS, note)
        return _tested(
            one, other, float(gaps[0]), self._pairing.noise(one, other), self._pairing.method
        )

    def _fold_noise(self, gaps: Floats) -> Noise:
        """The folds' models share training rows, so more folds narrow it only so far."""
        sample = self._predictions.sample
        tested = len(sample) / len(sample.fold_rows)
        trained = max(max(self._predictions.data_size, sample.distinct_rows) - tested, 1)
        spread = math.hypot(*(gaps - gaps.mean())) / math.sqrt(len(gaps) - 1)
        return Noise(spread * math.sqrt(1 / len(gaps) + tested / trained), len(gaps) - 1)


def _tested(
    one: str, other: str, value: float, noise: Noise, method: str, note: str = ""
) -> Difference:
    if not math.isfinite(noise.error):
        return Difference(one, other, value, note="too few rows decide it for any test")
    t = abs(value) / noise.error if noise.error else math.inf if value else 0.0
    p = max(2 * float(stdtr(noise.freedom, -t)), noise.least_p)
    reach = float(stdtrit(noise.freedom, 1 - LEVEL / 2)) * noise.error
    return Difference(one, other, value, value - reach, value + reach, p, method=method, note=note)
