"""Gini, partial AUC and KS: three more summaries of one class's ROC curve.

With R(x) the true positive rate at a false positive rate of x, and f the end of the range,

    Gini = 2 AUC − 1
    partial AUC = ½ (1 + (A − f²/2) / (f − f²/2)),  A = ∫ R(x) dx from 0 to f    (McClish, 1989)
    KS = max |R(x) − x|

A's variance is a sum of squared influences, as DeLong's is. The interval of KS allows for the
search for the widest gap: downwards by Smirnov's band, and upwards by the largest error of any one
gap.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.metrics.base import Family, Metric, Term
from orangecontrib.modeleval.core.stats.intervals import Z, wilson_interval
from orangecontrib.modeleval.core.util import Floats, Mask, dot

from .definitions import AUC, RankSums
from .delong import Placements, by_row, placed_rows

MAX_FPR = 0.1
_SMIRNOV = 1.358  # the 95th percentile of Kolmogorov's distribution


@dataclass(frozen=True)
class RocSums:
    """`area` is under the curve up to `max_fpr`. The two rates are where the gap is widest."""

    ranks: RankSums
    max_fpr: float
    area: float = math.nan
    area_se: float = math.nan
    true_rate: float = math.nan
    false_rate: float = math.nan

    @property
    def _rows(self) -> tuple[float, float]:
        ranks = self.ranks
        return ranks.positive_rows / ranks.auc_effect, ranks.negative_rows / ranks.auc_effect

    def gini_interval(self) -> tuple[float, float]:
        low, high = self.ranks.interval(AUC, float(AUC.formula(self.ranks)))
        return 2 * low - 1, 2 * high - 1

    def partial_interval(self) -> tuple[float, float]:
        """Wilson's interval of the mean true positive rate, on the rows that its error implies."""
        rate, (m, n) = min(self.area / self.max_fpr, 1), self._rows
        if self.ranks.tied >= self.ranks.positives * self.ranks.negatives * (1 - 1e-12):
            return 0.5, 0.5
        rows = rate * (1 - rate) * (self.max_fpr / self.area_se) ** 2 if self.area_se > 1e-12 else 0
        if min(m * rate, m * (1 - rate), n * self.max_fpr) < 10 or not rows:
            rows = min(
                rows or m, 1 / (1 / m + 1 / (n * self.max_fpr))
            )  # too few to trust that error
        low, high = (
            float(PARTIAL_AUC.formula(replace(self, area=self.max_fpr * end)))
            for end in wilson_interval(rate * rows, rows, rate * rows, rows)
        )
        return low, high

    def ks_interval(self) -> tuple[float, float]:
        m, n = self._rows
        if not self.true_rate - self.false_rate and self.partial_interval() == (0.5, 0.5):
            return 0.0, 0.0
        gap, scale = abs(self.true_rate - self.false_rate), math.sqrt(1 / m + 1 / n)
        return gap - _SMIRNOV * scale, gap + Z / 2 * scale


class RocShape:
    """The ROC curve of some `Placements`, from the highest score down."""

    def __init__(self, placements: Placements, max_fpr: float) -> None:
        self._positive, self._negative = placements.weights[::-1], placements.negative[::-1]
        self._m, self._n, self._end = placements.sums.positives, placements.sums.negatives, max_fpr
        # A level's true positive rate rises over the run of negative rows that is tied with it.
        self._x, self._y = placements.rates()
        self._inside = int(self._x[:-1:2].searchsorted(max_fpr))  # levels that start in the range

    @cached_property
    def widest(self) -> tuple[int, float, float]:
        """How many runs of negative rows lie above the widest gap, and the two rates there."""
        y, after, before = self._y, self._x[1::2], self._x[:-1:2]
        up = int((y - after).argmax())
        down = int((before - y + self._positive / self._m).argmax())
        below = y[down - 1] if down else 0.0
        if y[up] - after[up] >= before[down] - below:
            return 2 * up + 2, float(y[up]), float(after[up])
        return 2 * down + 1, float(below), float(before[down])

    @cached_property
    def _level_areas(self) -> Floats:
        """For each level in the range, the area that it would give if it had all positive rows."""
        start, stop = self._x[: 2 * self._inside : 2], self._x[1 : 2 * self._inside : 2]
        reached = np.minimum(stop, self._end)
        rising = np.square(reached - start) / np.maximum(2 * (stop - start), 1e-300)
        return rising + (self._end - reached)

    @cached_property
    def area(self) -> float:
        return dot(self._positive[: self._inside], self._level_areas) / self._m

    def area_influences(self) -> tuple[Floats, Floats]:
        """Of a positive row at each level, and of a negative row in each run, in rising order."""
        inside = self._inside
        of_positives, of_negatives = np.zeros(len(self._y)), np.zeros(len(self._x))
        of_positives[:inside] = self._level_areas
        if inside:
            y = np.append(0, self._y[:inside])
            start, stop = self._x[2 * inside - 2 : 2 * inside]
            share = min((self._end - start) / (stop - start), 1) if stop > start else 1.0
            y[-1] -= (1 - share) * (y[-1] - y[-2])
            of_negatives[: 2 * inside : 2] = y[:-1] - y[-1]
            of_negatives[1 : 2 * inside : 2] = (y[:-1] + y[1:]) / 2 - y[-1]
            of_negatives[2 * inside - 1] *= share
        of_negatives -= dot(of_negatives, self._negative) / self._n
        return (of_positives - self.area)[::-1] / self._m, of_negatives[::-1] / self._n

    def gap_influences(self) -> tuple[Floats, Floats]:
        """The same for KS, with the place of the widest gap held fixed."""
        runs, true_rate, false_rate = self.widest
        sign = math.copysign(1, true_rate - false_rate)
        of_positives = (np.arange(len(self._y)) < runs // 2) - true_rate
        of_negatives = false_rate - (np.arange(len(self._x)) < runs)
        return sign * of_positives[::-1] / self._m, sign * of_negatives[::-1] / self._n


def roc_sums(ranks: RankSums, placements: Placements | None, max_fpr: float) -> RocSums:
    if placements is None or not ranks.positives * ranks.negatives:
        return RocSums(ranks, max_fpr)
    shape, error = RocShape(placements, max_fpr), math.nan
    if placements.variances:
        sides = zip(shape.area_influences(), placements.variances, strict=True)
        error = math.sqrt(ranks.auc_effect * sum(dot(np.square(own), var) for own, var in sides))
    return RocSums(ranks, max_fpr, shape.area, error, *shape.widest[1:])


def summary_influences(
    metric: Metric, scores: Floats, is_positive: Mask, weights: Floats | None, max_fpr: float
) -> Floats:
    """How much each row moves partial AUC or KS."""
    placements, runs = placed_rows(scores, is_positive, weights)
    shape = RocShape(placements, max_fpr)
    if metric.key == KS.key:
        return by_row(*shape.gap_influences(), runs)
    return by_row(*shape.area_influences(), runs) / (2 * max_fpr - max_fpr**2)


_end = Term("range", attrgetter("max_fpr"))
_guessed = Term("area of guessing", lambda sums: sums.max_fpr**2 / 2)

GINI = Metric(
    key="Gini",
    family=Family.RANKING,
    formula=2 * Term("AUC", lambda sums: AUC.formula(sums.ranks)) - 1,
    meaning=(
        "The Gini coefficient is AUC on a scale where guessing gets 0 and a perfect model gets 1."
    ),
    reading="The model gets {percent} of the way from guessing to a perfect ranking.",
    prefer="your field reports it, as credit scoring does.",
    misleads="it says nothing that AUC does not say.",
    better="higher",
    bounds=(-1, 1),
    undefined=AUC.undefined,
    interval=RocSums.gini_interval,
)
PARTIAL_AUC = Metric(
    key="Partial AUC",
    family=Family.RANKING,
    formula=0.5
    * ((Term("area in the range", attrgetter("area")) - _guessed) / (_end - _guessed) + 1),
    meaning=(
        "Partial AUC is the area under the left end of the ROC curve, scaled so that guessing "
        "gets 0.5 and a perfect model gets 1."
    ),
    reading="Where false positives are rare, the model scores {value}. Guessing gets 0.5.",
    prefer="only a low false positive rate is acceptable, as in screening.",
    misleads="it depends on the few negative rows with the highest scores.",
    better="higher",
    undefined=AUC.undefined,
    interval=RocSums.partial_interval,
)
KS = Metric(
    key="KS",
    family=Family.RANKING,
    formula=Term("higher rate", lambda sums: max(sums.true_rate, sums.false_rate))
    - Term("lower rate", lambda sums: min(sums.true_rate, sums.false_rate)),
    meaning=(
        "The Kolmogorov-Smirnov statistic is the widest gap between the true and the false "
        "positive rate."
    ),
    reading="At the threshold that separates the classes best, the two rates differ by {points}.",
    prefer="your field reports it, as credit scoring does.",
    misleads=(
        "chance makes it too high on few rows, and a model that ranks backwards scores high too."
    ),
    better="higher",
    undefined=AUC.undefined,
    interval=RocSums.ks_interval,
)
ROC_SUMMARIES = PARTIAL_AUC, GINI, KS
