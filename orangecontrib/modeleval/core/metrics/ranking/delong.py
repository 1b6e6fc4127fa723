"""DeLong's variance of ROC AUC, and its like for average precision.

For m positive rows x and n negative rows y, let ψ(x, y) be 1 if x > y, ½ if x = y, and else 0.
A row's placement value is its mean ψ over the other class: V(x) = Σ ψ(x, y) / n, and
V(y) = Σ ψ(x, y) / m. Both have the mean AUC, and

    Var(AUC) = s²[V(x)] / m + s²[V(y)] / n        (DeLong, DeLong and Clarke-Pearson, 1988)

where s² is the sample variance. We write it as a sum of squared influences, (V(x) − AUC) / m and
(V(y) − AUC) / n, which extends it to weights and to average precision. Rows with the same
placement value are counted together, so it takes one sort and no pairs.
"""

import math
from dataclasses import replace

import numpy as np

from orangecontrib.modeleval.core.util import Floats, Ints, Mask, dot

from .definitions import AUC, AVERAGE_PRECISION, RankSums
from .threshold_sweep import ThresholdSweep

# Along the distinct scores of the positive rows, the negative rows form runs: those below the
# first score, those tied with it, those between it and the next, and so on.
_BELOW, _TIED, _ABOVE = slice(None, -1, 2), slice(1, None, 2), slice(2, None, 2)


class Placements:
    """The rows' placement values, by groups of equal ones.

    `positive` is the weight at each distinct score of a positive row, in rising order.

    `negative` is the weight in each run of negative rows.
    """

    def __init__(self, positive: Floats, negative: Floats) -> None:
        running = np.cumsum(negative)
        self.weights, self.negative, self._running = positive, negative, running
        self.variances: list[Floats] = []  # of the two, where intervals are wanted
        self._below, self._tied = running[_BELOW], negative[_TIED]
        self._tp = np.cumsum(positive[::-1])[::-1]
        self._predicted_positive = self._tp + (running[-1] - self._below)
        self.sums = RankSums(
            positives=float(positive.sum()),
            negatives=float(running[-1]),
            ordered=dot(positive, self._below),
            tied=dot(positive, self._tied),
            precisions=dot(positive, self._tp / self._predicted_positive),
        )

    def rates(self) -> tuple[Floats, Floats]:
        """From the highest score down: the false positive rate after each run of negative rows,
        and the true positive rate after each score of a positive row.
        """
        false = np.ones(len(self._running))
        np.subtract(self.sums.negatives, self._running[-2::-1], out=false[:-1])
        false[:-1] /= self.sums.negatives
        return false, self._tp[::-1] / self.sums.positives

    def influences(self) -> tuple[Floats, Floats]:
        """How one more unit of weight moves AUC (row 0) and average precision (row 1).

        The first array is for a positive row at each score, and the second for a negative row in
        each run.
        """
        weights, tp, predicted = self.weights, self._tp, self._predicted_positive
        auc, average = AUC.formula(self.sums), AVERAGE_PRECISION.formula(self.sums)
        m, n = self.sums.positives, self.sums.negatives or math.nan
        of_positives, of_negatives = np.empty((2, len(tp))), np.zeros((2, 2 * len(tp) + 1))
        steps = weights / (predicted * predicted)
        of_positives[0] = (self._below + self._tied / 2) / n - auc
        of_positives[1] = tp / predicted - average + np.cumsum(steps * (predicted - tp))
        of_positives /= m
        on_auc, on_precision = of_negatives
        on_auc[_BELOW], on_auc[_TIED] = tp, tp - weights / 2
        on_auc /= m  # in place, as these are the longest arrays
        on_auc -= auc
        on_auc /= n
        on_precision[_TIED] = on_precision[_ABOVE] = np.cumsum(steps * tp) / -m
        return of_positives, of_negatives


def _effective_rows(weight: float, variance: float) -> float:
    return weight * weight / variance if variance else 0.0


def bessel_correction(weight: float, variance: float) -> float:
    """n / (n − 1), for the effective number of rows in a class."""
    rows = _effective_rows(weight, variance)
    return rows / (rows - 1) if rows > 1 + 1e-9 else math.nan


def rank_sums(sweep: ThresholdSweep, intervals: bool = True) -> RankSums:
    """The sums behind both scores, and with `intervals` their standard errors."""
    return placed_sums(sweep, intervals)[0]


def placed_sums(sweep: ThresholdSweep, intervals: bool) -> tuple[RankSums, Placements | None]:
    """The sums, and the placement values that they come from if any row is positive."""
    positives, negatives = sweep.positives, sweep.negatives
    if not len(positives.values):
        return RankSums(0.0, float(negatives.split(0.0)[0])), None
    runs = list(zip((positives, negatives), sweep.tie_runs(), strict=True))
    weights = variances = [side.between(ends) for side, ends in runs]
    placements = Placements(*weights)
    if not intervals:
        return placements.sums, placements
    if not positives.is_plain:
        variances = [side.variance_between(ends) for side, ends in runs]
    placements.variances = variances
    influences, effects = placements.influences(), [1.0, 1.0]
    if sweep.has_groups:
        lengths = [np.diff(ends) for _, ends in runs]
        by_side = (x.repeat(n, axis=1) for x, n in zip(influences, lengths, strict=True))
        effects = list(map(sweep.design_effect, *by_side))
    of_positives, of_negatives = (
        np.einsum("ik,k", np.square(influence, out=influence), variance)
        * [bessel_correction(weight.sum(), variance.sum()), 1]
        for influence, weight, variance in zip(influences, weights, variances, strict=True)
    )
    m, n = (_effective_rows(w.sum(), v.sum()) for w, v in zip(weights, variances, strict=True))
    auc_se, precision_se = np.sqrt(of_positives + of_negatives)
    return replace(
        placements.sums,
        positive_rows=m,
        negative_rows=n,
        auc_se=auc_se,
        precision_se=precision_se,
        auc_effect=effects[0],
        precision_effect=effects[1],
    ), placements


def row_influences(scores: Floats, is_positive: Mask, weights: Floats | None) -> Floats:
    """The influences of the rows in their own order, so that those of two models can be paired."""
    placements, runs = placed_rows(scores, is_positive, weights)
    return by_row(*placements.influences(), runs)


def placed_rows(
    scores: Floats, is_positive: Mask, weights: Floats | None
) -> tuple[Placements, Ints]:
    """The placement values, and each row's run. Those of positive rows come after the others."""
    levels = np.unique(scores[is_positive])
    above, size = np.empty(len(scores), dtype=np.intp), 2 * len(levels) + 1
    # In order, a search among many levels stays in the processor's cache.
    order = np.argsort(scores) if len(levels) > 100 else slice(None)
    above[order] = np.searchsorted(levels, scores[order])
    runs = 2 * above + (levels.take(above, mode="clip") == scores) + is_positive * size
    negative, positive = np.bincount(runs, weights, 2 * size).reshape(2, size).astype(float)
    return Placements(positive[_TIED], negative), runs


def by_row(of_positives: Floats, of_negatives: Floats, runs: Ints) -> Floats:
    """Give each row the influence of its level or its run."""
    table = np.hstack((of_negatives, of_negatives))
    table[..., of_negatives.shape[-1] :][..., _TIED] = of_positives
    return table.take(runs, axis=-1)
