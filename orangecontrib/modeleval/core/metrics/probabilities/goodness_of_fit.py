"""What calibrated probabilities would look like on these rows, and whether these do."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.intervals import LEVEL
from orangecontrib.modeleval.core.stats.logistic import log_odds
from orangecontrib.modeleval.core.util import SEED, Floats, text

from .bins import Bins, equal_counts, equal_widths, sums_by_group


class CalibrationVerdict(StrEnum):
    """The values are those of the `Verdict` column."""

    CONSISTENT = "consistent with calibrated"
    TOO_FEW = "too few rows to tell"
    OVERCONFIDENT = "overconfident"
    UNDERCONFIDENT = "underconfident"
    TOO_HIGH = "too high"
    TOO_LOW = "too low"
    UNEVEN = "miscalibrated in places"


MIN_CLASS_ROWS = 30  # rows of each outcome, under which passing the test says little

_DRAWS, _BAND_DRAWS = 999, 200
_MIN_GROUPS = 10
_CLIP = 1e-6


#: Each verdict as it follows a model's name, and what it means.
_WORDS = {
    CalibrationVerdict.CONSISTENT: (
        "looks well calibrated",
        "Chance can explain the gaps from the diagonal",
    ),
    CalibrationVerdict.TOO_FEW: (
        "has too few rows for a verdict",
        f"One outcome has fewer than {MIN_CLASS_ROWS} independent rows",
    ),
    CalibrationVerdict.OVERCONFIDENT: (
        "is overconfident",
        "Its probabilities are too close to 0 and 1",
    ),
    CalibrationVerdict.UNDERCONFIDENT: (
        "is underconfident",
        "Its probabilities are too far from 0 and 1",
    ),
    CalibrationVerdict.TOO_HIGH: (
        "gives probabilities that are too high",
        "The event happens less often than it predicts",
    ),
    CalibrationVerdict.TOO_LOW: (
        "gives probabilities that are too low",
        "The event happens more often than it predicts",
    ),
    CalibrationVerdict.UNEVEN: (
        "is miscalibrated in some ranges",
        "Some probabilities are too high, and some too low",
    ),
}


def _simulated(bins: Bins, draws: int) -> Floats:
    """Shares of positives, as (draws, bins), if each probability came true at its own rate."""
    rows = bins.effective_rows
    return np.random.default_rng(SEED).binomial(rows, bins.predicted, (draws, len(rows))) / rows


def consistency_band(sweep: ThresholdSweep) -> Floats:
    """Probabilities, with the 5th and 95th percentile of a calibrated model's curve at each."""
    edges = np.union1d(equal_counts(sweep, 200), equal_widths(100))
    bins = Bins.of(sweep, edges)
    curves = [
        isotonic_regression(shares, weights=bins.count).x
        for shares in _simulated(bins, _BAND_DRAWS)
    ]
    return np.array([bins.predicted, *np.quantile(curves, [0.05, 0.95], axis=0)])


@dataclass(frozen=True)
class CalibrationTest:
    """A verdict, and the p-value of the test behind it.

    With `at_floor`, no simulated outcome was as extreme, so the true p-value is under `p`.
    """

    verdict: CalibrationVerdict
    p: float
    at_floor: bool = False

    @property
    def is_miscalibrated(self) -> bool:
        return self.verdict not in (CalibrationVerdict.CONSISTENT, CalibrationVerdict.TOO_FEW)

    @classmethod
    def of(cls, sweep: ThresholdSweep, of_confidence: bool = False) -> "CalibrationTest":
        """Three signs are compared with simulated calibrated outcomes: the level, the slope and the
        bins' gaps. The p-value is that of the most extreme, so trying three costs no false alarms.

        Where rows come in groups, a test that flips the sign of each group's gaps must agree.
        """
        bins = Bins.of(sweep, np.union1d(equal_counts(sweep, 20), equal_widths(10)))
        p = bins.predicted.clip(_CLIP, 1 - _CLIP)
        gaps = np.vstack((bins.observed, _simulated(bins, _DRAWS))) - bins.predicted
        gaps *= bins.count
        variances, logits = bins.variance * p * (1 - p), log_odds(p, _CLIP)
        signs = _Signs.of(gaps, variances, logits)
        deciding, has_few_groups = signs, False
        if sweep.has_groups:
            deciding = max(signs, _Signs.of(_flipped_gaps(sweep, bins), variances, logits))
            has_few_groups = bool(np.count_nonzero(sweep.group_sizes) < _MIN_GROUPS)
        if deciding.p > LEVEL:
            positives = bins.count @ bins.observed
            fewer = (
                min(positives, bins.count.sum() - positives)
                * bins.count.sum()
                / bins.variance.sum()
            )
            return cls(
                CalibrationVerdict.TOO_FEW
                if fewer < MIN_CLASS_ROWS or has_few_groups
                else CalibrationVerdict.CONSISTENT,
                deciding.p,
            )
        return cls(_flaw(signs.level, signs.slope, of_confidence), deciding.p, deciding.at_floor)

    @property
    def predicate(self) -> str:
        """The verdict, to follow a model's name."""
        return _WORDS[self.verdict][0]

    @property
    def meaning(self) -> str:
        return f"{_WORDS[self.verdict][1]} ({text.p_value(self.p, self.at_floor)})."

    def __str__(self) -> str:
        return f"The model {self.predicate}. {self.meaning}"


class _Signs(NamedTuple):
    """The p-value of some gaps, and their level and slope in standard errors."""

    p: float
    at_floor: bool
    level: float
    slope: float

    @classmethod
    def of(cls, gaps: Floats, variances: Floats, logits: Floats) -> "_Signs":
        """The first row of `gaps` has the bins' own, and the others have simulated ones."""
        tilt = logits - np.average(logits, weights=variances)
        level = gaps.sum(axis=1) / np.sqrt(variances.sum())
        slope = gaps @ tilt / np.sqrt(variances @ np.square(tilt)) if np.ptp(logits) else 0 * level
        statistics = np.abs([level, slope, np.square(gaps) @ (1 / variances)]).round(9)
        ranks = np.min([len(s) - np.searchsorted(np.sort(s), s) for s in statistics], axis=0)
        return cls(float(np.mean(ranks <= ranks[0])), bool(ranks[0] == 1), level[0], slope[0])


def _flipped_gaps(sweep: ThresholdSweep, bins: Bins) -> Floats:
    """The bins' gaps, and then the same with a random sign for each group's share in them."""
    limits, positives, negatives = np.array([-1, *bins.limits[1]]), sweep.positives, sweep.negatives
    gaps = sums_by_group(positives, limits, 1 - positives.values)
    gaps -= sums_by_group(negatives, limits, negatives.values)
    gaps = gaps[:, sweep.group_sizes > 0]
    signs = np.random.default_rng(SEED).choice([-1.0, 1.0], (_DRAWS + 1, gaps.shape[1]))
    signs[0] = 1
    return signs @ gaps.T


def _flaw(level: float, slope: float, of_confidence: bool) -> CalibrationVerdict:
    """Its name, from how many standard errors the level and the slope are off."""
    if abs(level) < 2 and (of_confidence or abs(slope) < 2):
        return CalibrationVerdict.UNEVEN
    if of_confidence:
        return CalibrationVerdict.OVERCONFIDENT if level < 0 else CalibrationVerdict.UNDERCONFIDENT
    if abs(slope) > abs(level):
        return CalibrationVerdict.OVERCONFIDENT if slope < 0 else CalibrationVerdict.UNDERCONFIDENT
    return CalibrationVerdict.TOO_HIGH if level < 0 else CalibrationVerdict.TOO_LOW
