"""How well probabilities put positive rows above negative ones."""

import math
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.metrics.base import Family, Metric, Term
from orangecontrib.modeleval.core.stats.intervals import (
    Z,
    delta_bound,
    newcombe_interval,
    wilson_interval,
)
from orangecontrib.modeleval.core.util import Floats

_LARGE_CLASS = 50  # rows
_ENOUGH_ERRORS = 5  # the rows of the smaller class, times the score's distance from 0 or 1
_SATURATED = 1e-9


@dataclass(frozen=True)
class RankSums:
    """Sums for one class against the rest, and the standard errors of both scores.

    `positive_rows` and `negative_rows` are the effective numbers of rows. Where rows come in
    groups, the variance of each score is larger by its design effect.
    """

    positives: float
    negatives: float
    ordered: float = 0.0
    tied: float = 0.0
    precisions: float = 0.0
    positive_rows: float = math.nan
    negative_rows: float = math.nan
    auc_se: float = math.nan
    precision_se: float = math.nan
    auc_effect: float = 1.0
    precision_effect: float = 1.0

    def interval(self, metric: Metric, value: float) -> tuple[float, float]:
        """With large classes, a normal interval on the logit scale, which for AUC is DeLong's.

        Few rows, or few wrongly ranked ones, say too little of the standard error. Then it is a
        score interval: Newcombe's for AUC, and Wilson's on the positive rows for average precision.
        """
        is_auc = metric.key == AUC.key
        effect = self.auc_effect if is_auc else self.precision_effect
        m, n = self.positive_rows / effect, self.negative_rows / effect
        if not m * n > 0:
            return math.nan, math.nan
        if effect > 1:  # few groups leave at least one row of each class
            m, n = max(m, 1), max(n, 1)
        se = math.sqrt(effect) * (self.auc_se if is_auc else self.precision_se)
        if is_auc and value == 0.5 and not se > 1e-12:  # all rows are tied
            return value, value
        if min(m, n) >= _LARGE_CLASS and min(m, n) * min(value, 1 - value) >= _ENOUGH_ERRORS:
            low, high = delta_bound(value, -Z * se, 0, 1), delta_bound(value, Z * se, 0, 1)
        elif is_auc:
            low, high = newcombe_interval(value, m, n)
        else:
            low, high = wilson_interval(value * m, m, value * m, m)
        # Of N rows, a random ranking's average precision is about ln(N) / N too high.
        return low if is_auc else low - (1 - value) * math.log(m + n) / (m + n), high


def ranking_scores(probabilities: Floats, positive: int) -> Floats:
    """The positive class's probabilities, and values just over 1 for those that round to 1.

    Near 1 a float has no room for 1 − 1e-18, but the other classes' probabilities still tell.

    >>> np.argsort(ranking_scores(np.array([[1e-18, 1], [4e-18, 1], [0.5, 0.5]]), 1)).tolist()
    [2, 1, 0]
    """
    own = probabilities[:, positive]
    if not probabilities.strides[0] or own.max() < 1 - _SATURATED:
        return own
    near = np.flatnonzero(own >= 1 - _SATURATED)
    rest = np.delete(probabilities[near], positive, axis=1).sum(axis=1)
    if not rest.any() or rest.max() > 2 * _SATURATED:
        return own
    scores = own.copy()
    scores[near] = 1 - np.log(np.maximum(rest, 5e-324)) / 1e5
    return scores


_positives, _negatives = (Term(name, attrgetter(name)) for name in ("positives", "negatives"))

AUC = Metric(
    key="ROC AUC",
    family=Family.RANKING,
    formula=(Term("pairs in order", attrgetter("ordered")) + 0.5 * Term("ties", attrgetter("tied")))
    / (_positives * _negatives),
    meaning=(
        "AUC is the area under the ROC curve. It is how often a positive row gets a higher score "
        "than a negative one."
    ),
    reading=(
        "Pick one row of {positive} and one row of {negative} at random. The model gives the "
        "{positive} row the higher score {percent} of the time."
    ),
    prefer="you judge the ranking as a whole, before any threshold is chosen.",
    misleads="with rare positives it can be high while most alarms are false.",
    better="higher",
    averaging="macro",
    undefined="either every row is {positive}, or none is",
)
AVERAGE_PRECISION = Metric(
    key="Average precision",
    family=Family.RANKING,
    formula=Term("Σ precision at each positive row", attrgetter("precisions")) / _positives,
    meaning="Average precision is the area under the precision-recall curve.",
    reading=(
        "Lower the threshold until each row of {positive} is found. At those thresholds, "
        "precision is {percent} on average."
    ),
    prefer="positives are rare, and the top of the ranking matters most.",
    misleads="guessing scores the share of positives, so it cannot compare two data sets.",
    better="higher",
    averaging="macro",
    undefined="no row is {positive}",
)
RANKING_METRICS = (AUC, AVERAGE_PRECISION)
