"""The gap between a score in one subgroup and in all other rows.

Its interval joins the two scores' own intervals, by the method of variance estimates recovery
(Newcombe, 1998; Zou and Donner, 2008). The p-value is that of a normal test with the same margin.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from orangecontrib.modeleval.core.metrics.base import Estimate, Metric
from orangecontrib.modeleval.core.stats.intervals import LEVEL, Z
from orangecontrib.modeleval.core.stats.paired_tests import holm
from orangecontrib.modeleval.core.util import (
    Progress,
    RowSelection,
    no_progress,
    side_by_side,
    stretch,
)

from .cutting import Subgroups
from .part_scorer import PartScore, PartScorer


@dataclass(frozen=True)
class Gap:
    """The score of some rows, less that of the rest."""

    own: PartScore
    rest: PartScore
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan

    @classmethod
    def of(cls, own: PartScore, rest: PartScore) -> "Gap":
        one, other = own.estimate, rest.estimate
        value = one.value - other.value
        if not (one.high > one.low and other.high > other.low):
            return cls(own, rest, value)
        down = math.hypot(one.value - one.low, other.high - other.value)
        up = math.hypot(one.high - one.value, other.value - other.low)
        margin = down if value > 0 else up
        p = 2 * float(ndtr(-Z * abs(value) / margin)) if margin else 1.0
        # Even if all of a few rows agree, that happens by chance this often.
        least = min(2.0 ** (1 - min(own.support, rest.support)), 1)
        return cls(own, rest, value, value - down, value + up, max(p, least))

    @property
    def is_clear(self) -> bool:
        return self.p <= LEVEL

    def is_worse(self, metric: Metric) -> bool:
        return metric.oriented(self.own.estimate.value) < metric.oriented(self.rest.estimate.value)


def adjusted(gaps: Sequence[Gap]) -> list[Gap]:
    """With Holm's correction for their number."""
    corrected = holm(np.array([gap.p for gap in gaps])).tolist()
    return [replace(gap, p=p) for gap, p in zip(gaps, corrected, strict=True)]


def gaps_of(
    scorer: PartScorer,
    subgroups: Subgroups,
    model: str,
    metrics: Sequence[Metric],
    progress: Progress = no_progress,
) -> dict[str, list[Gap]]:
    """Each subgroup's gap, by the key of each metric."""
    count, size = len(subgroups.labels), len(subgroups.codes)

    def scores(rows: RowSelection) -> list[PartScore]:
        return scorer.scores(model, rows, metrics)

    own = side_by_side(scores, subgroups.rows, size, stretch(progress, 0, 0.2))
    if count == 1:
        rests = [[PartScore(Estimate(note="there are no other rows"))] * len(metrics)]
    elif count == 2:
        rests = own[::-1]
    else:
        rests = side_by_side(
            lambda place: scores(subgroups.codes != place),
            range(count),
            size,
            stretch(progress, 0.2, 1),
        )
    result = {}
    for index, metric in enumerate(metrics):
        gaps = [Gap.of(one[index], rest[index]) for one, rest in zip(own, rests, strict=True)]
        result[metric.key] = adjusted(gaps) if count > 2 else gaps  # two have one gap between them
    return result
