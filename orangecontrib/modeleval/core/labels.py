"""Metrics of predicted labels, as functions of the four counts."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from . import text
from .basics import Numbers, ratio
from .counts import Counts
from .intervals import wilson_interval
from .metric import Estimate, Metric


@dataclass(frozen=True)
class Share:
    """Some rows out of some more rows."""

    part: Callable[[Counts], Numbers]
    whole: Callable[[Counts], Numbers]

    def __call__(self, counts: Counts) -> Numbers:
        return ratio(self.part(counts), self.whole(counts))


@dataclass(frozen=True, kw_only=True)
class Proportion(Metric[Counts]):
    """A metric that is a share of rows, and so has Wilson's interval."""

    function: Share

    def interval(self, sums: Counts, resampled: Counts) -> tuple[float, float]:
        part, whole, variance = self.function.part, self.function.whole, sums.variance or sums
        low, high = wilson_interval(part(sums), whole(sums), part(variance), whole(variance))
        return float(low), float(high)


def _cell(name: str, formula: str, meaning: str) -> Metric[Counts]:
    return Metric(
        name=name,
        formula=formula,
        meaning=meaning,
        function=attrgetter(name.lower()),
        better="higher" if name.startswith("T") else "lower",
        unit="rows",
        bounds=(0, math.inf),
    )


TP = _cell("TP", "true positive", "Positive rows that were predicted positive.")
FN = _cell("FN", "false negative", "Positive rows that were missed.")
FP = _cell("FP", "false positive", "Negative rows that raised a false alarm.")
TN = _cell("TN", "true negative", "Negative rows that were predicted negative.")
CELLS = (TP, FN, FP, TN)

ACCURACY = Proportion(
    name="Accuracy",
    formula="right predictions / all predictions",
    meaning="The share predicted right. It flatters when one class is common.",
    function=Share(lambda c: c.tp + c.tn, lambda c: c.total),
    better="higher",
    undefined="there are no rows",
)
PRECISION = Proportion(
    name="Precision",
    formula="TP / (TP + FP)",
    meaning="Of the rows predicted positive, the share that are positive.",
    function=Share(lambda c: c.tp, lambda c: c.tp + c.fp),
    better="higher",
    undefined="no row was predicted {positive}",
)
RECALL = Proportion(
    name="Recall",
    formula="TP / (TP + FN)",
    meaning="Of the positive rows, the share that were found; also called sensitivity.",
    function=Share(lambda c: c.tp, lambda c: c.tp + c.fn),
    better="higher",
    undefined="no row is {positive}",
)
SPECIFICITY = Proportion(
    name="Specificity",
    formula="TN / (TN + FP)",
    meaning="Of the negative rows, the share that were predicted negative.",
    function=Share(lambda c: c.tn, lambda c: c.tn + c.fp),
    better="higher",
    undefined="every row is {positive}",
)
F1 = Metric[Counts](
    name="F1",
    formula="2 TP / (2 TP + FP + FN)",
    meaning="High only when precision and recall both are. It ignores TN.",
    function=lambda c: ratio(2 * c.tp, 2 * c.tp + c.fp + c.fn),
    better="higher",
    undefined="no row is, or was predicted, {positive}",
)
PER_CLASS_METRICS = (PRECISION, RECALL, SPECIFICITY, F1)
LABEL_METRICS = (*CELLS, ACCURACY, *PER_CLASS_METRICS)


def label_estimates(
    metrics: Iterable[Metric[Counts]], counts: Counts, positive_class: str
) -> dict[str, Estimate]:
    """Each metric with its interval.

    >>> label_estimates([PRECISION], Counts(0, 1, 0, 99), "fraud")["Precision"].note
    'no row was predicted “fraud”'
    """
    resampled, positive = counts.resample(), text.quoted(positive_class)
    return {metric.name: metric.estimate(counts, resampled, positive) for metric in metrics}
