"""Net benefit (Vickers and Elkin, 2006), in which a threshold sets the price of a false alarm."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

from orangecontrib.modeleval.core.metrics.base import Estimate, Family, Metric, Term
from orangecontrib.modeleval.core.util import Numbers

from .counts import Counts
from .definitions import fp, label_estimates, n, tp


@dataclass(frozen=True)
class CountsAtThreshold(Counts):
    threshold: Numbers = math.nan


_threshold = Term("threshold", attrgetter("threshold"))
_rest = Term("(1 − threshold)", lambda sums: (1 - sums.threshold) * (sums.threshold < 1))
NET_BENEFIT = Metric(
    key="Net benefit",
    family=Family.LABELS,
    formula=(tp - fp * (_threshold / _rest)) / n,
    meaning=(
        "Net benefit is the true positives per row, less the false alarms at the price that the "
        "threshold implies. Predicting no row positive gets 0."
    ),
    reading="It is worth as much as finding {value} positives per row with no false alarm.",
    prefer="the threshold is the risk at which acting and not acting are equally good.",
    misleads="it cannot compare two thresholds, because each sets another price.",
    better="higher",
    bounds=(-math.inf, 1),
    undefined="the threshold is 1 or more",
)


def net_benefit(counts: Counts, thresholds: Numbers) -> Numbers:
    return NET_BENEFIT.formula(CountsAtThreshold(*counts.cells, threshold=thresholds))


def net_benefit_estimate(counts: Counts, threshold: float) -> Estimate:
    """With its interval, and with the sums that its formula is written from."""
    fixed = replace(NET_BENEFIT, formula=Term("", lambda some: net_benefit(some, threshold)))
    (estimate,) = label_estimates([fixed], counts, "").values()
    return replace(estimate, sums=CountsAtThreshold(*counts.cells, threshold=threshold))
