"""The CORP curve, and the decomposition of the Brier score that it gives.

The curve is the isotonic regression of the outcomes on the probabilities. With S for the mean
squared error, Dimitriadis, Gneiting and Jordan (2021) split the Brier score S(forecast) into

    miscalibration = S(forecast) − S(curve)
    discrimination = S(base rate) − S(curve)
    uncertainty    = S(base rate)

The standard errors are our own: those of the rows' differences, with the curve held fixed.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.util import Floats, Ints, dot

from .bins import BINS, bin_effect, equal_widths


class BrierSums(NamedTuple):
    """Sums over the rows. `overfit` is how much the curve gains by fitting noise."""

    forecast: float
    curve: float
    base_rate: float
    miscalibration_se: float
    discrimination_se: float
    overfit: float


@dataclass(frozen=True, eq=False)
class Corp:
    """Blocks of rows from one probability to another, with rising shares of positives."""

    left: Floats
    right: Floats
    count: Floats
    observed: Floats
    ends: Ints  # of the blocks among the sweep's positives, and among its negatives

    @classmethod
    def of(cls, sweep: ThresholdSweep) -> "Corp":
        """
        >>> sweep = ThresholdSweep.of(np.array([0.1, 0.4, 0.6, 0.9]), np.array([0, 1, 0, 1]) == 1)
        >>> Corp.of(sweep).observed.tolist()
        [0.0, 0.5, 1.0]
        """
        sides = sweep.positives, sweep.negatives
        ends = _runs(sweep)
        hits, weights = (side.between(end) for side, end in zip(sides, ends, strict=True))
        weights += hits
        hits /= np.maximum(weights, 1e-300, out=weights)
        fit = isotonic_regression(hits, weights=weights)
        ends = ends[:, fit.blocks]
        left, right = np.full((2, len(fit.weights)), [[np.inf], [-np.inf]])
        for side, end in zip(sides, ends, strict=True):
            has = np.flatnonzero(np.diff(end))
            left[has] = np.minimum(left[has], side.values[end[has]])
            right[has] = np.maximum(right[has], side.values[end[has + 1] - 1])
        return cls(left, right, fit.weights, fit.x[fit.blocks[:-1]], ends)

    def decomposition(self, sweep: ThresholdSweep) -> BrierSums:
        total, observed = self.count.sum(), self.observed
        share = self.count @ observed / total
        forecast = overfit = variance = 0.0
        # Of each row's share in the two differences, the sums and the sums of squares.
        miscalibration, discrimination = np.zeros((2, 2))
        for side, ends, outcome in zip(
            (sweep.positives, sweep.negatives), self.ends, (1, 0), strict=True
        ):
            of_curve, variances = np.square(observed - outcome), side.variance_between(ends)
            gains = (share - outcome) ** 2 - of_curve
            discrimination += variances @ gains, variances @ np.square(gains)
            variance += variances.sum()
            overfit += variances @ (of_curve / self.count)
            for runs, rows, own_ends in side.blocks(ends):
                errors = np.square(rows.values - outcome)
                forecast += errors.sum() if rows.weights is None else dot(errors, rows.weights)
                errors -= of_curve[runs].repeat(np.diff(own_ends))
                scaled = errors if (own := rows.variances) is None else errors * own
                miscalibration += scaled.sum(), dot(scaled, errors)
        curve, base_rate = self.count @ (observed * (1 - observed)), total * share * (1 - share)

        def se(difference: float, sums: Floats) -> float:
            mean = difference / total
            return math.sqrt(abs(sums[1] - 2 * mean * sums[0] + mean * mean * variance))

        both = se(forecast - curve, miscalibration), se(base_rate - curve, discrimination)
        sums = BrierSums(forecast, curve, base_rate, *both, overfit)
        return self._over_groups(sweep, sums, share) if sweep.has_groups else sums

    def _over_groups(self, sweep: ThresholdSweep, sums: BrierSums, share: float) -> BrierSums:
        """The sums, with each error made larger by its design effect."""
        total, losses, gains = self.count.sum(), [], []
        sides = sweep.positives, sweep.negatives
        for side, ends, outcome in zip(sides, self.ends, (1, 0), strict=True):
            of_curve = np.square(self.observed - outcome).repeat(np.diff(ends))
            lost, gained = np.square(side.values - outcome), (share - outcome) ** 2
            losses.append(lost - of_curve - (sums.forecast - sums.curve) / total)
            gains.append(gained - of_curve - (sums.base_rate - sums.curve) / total)
        return sums._replace(
            miscalibration_se=sums.miscalibration_se * math.sqrt(sweep.design_effect(*losses)),
            discrimination_se=sums.discrimination_se * math.sqrt(sweep.design_effect(*gains)),
            overfit=sums.overfit * bin_effect(sweep, np.array([-1, *equal_widths(BINS)[1:]])),
        )


def _runs(sweep: ThresholdSweep) -> Ints:
    """Where runs of rows end among the positives and among the negatives. No run splits a tie."""
    positive_ends, negative_ends = sweep.tie_runs()
    positive_ends = positive_ends.repeat(2)
    filled = np.append(True, np.diff(positive_ends + negative_ends) > 0)
    return np.array([positive_ends, negative_ends]).compress(filled, axis=1)
