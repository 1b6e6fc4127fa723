"""What a model's predictions cost, at a price for each cell of the matrix."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.data import CostMatrix, SamplingDesign
from orangecontrib.modeleval.core.metrics.base import (
    Estimates,
    Family,
    Formula,
    Metric,
    PercentileInterval,
    Term,
    estimate_all,
    leave_each_out,
    over_groups,
)
from orangecontrib.modeleval.core.stats.bootstrap import redraw_counts
from orangecontrib.modeleval.core.util import Ints, Numbers, sums_by

from .definitions import fn, fp, n, tn, tp

COST, TOTAL_COST = "Cost", "Total cost"


def cost_metrics(total: Formula, rows: Formula, gains: bool) -> tuple[Metric, Metric]:
    """The mean and the total cost."""
    mean = Metric(
        key=COST,
        family=Family.LABELS,
        formula=total / rows,
        meaning="What the predictions cost per row, at the prices that you set.",
        reading="On average, acting on a prediction costs {value}.",
        prefer="you can put a price on each kind of error.",
        misleads="it is only as right as the prices, and holds for this balance of classes.",
        better="lower",
        unit="cost",
        bounds=(-math.inf if gains else 0, math.inf),
    )
    whole = replace(
        mean,
        key=TOTAL_COST,
        formula=total,
        meaning="What all the predictions cost together, at the prices that you set.",
        reading="Acting on all these predictions costs {value}.",
        unit="total cost",
    )
    return mean, whole


def two_class_costs(
    of_tp: float, of_fn: float, of_fp: float, of_tn: float
) -> tuple[Metric, Metric]:
    """Formulas of `Counts`, at these prices."""
    total = of_fn * fn + of_fp * fp
    for cost, cell in (of_tp, tp), (of_tn, tn):
        total = total + cost * cell if cost else total
    return cost_metrics(total, n, gains=min(of_tp, of_fn, of_fp, of_tn) < 0)


@dataclass(frozen=True)
class CostSums:
    weight: Numbers
    cost: Numbers


def many_class_costs(prices: CostMatrix) -> tuple[Metric, Metric]:
    """Formulas of `CostSums`."""
    cells = frozenset(["right", "wrong"])
    total = Term("Σ count × price of each cell", attrgetter("cost"), cells)
    gains = min(prices.edited.values(), default=0) < 0
    return cost_metrics(total, Term("n", attrgetter("weight"), cells), gains)


def cost_estimates(
    prices: CostMatrix,
    actual: Ints,
    predicted: Ints,
    sample: SamplingDesign,
    intervals: bool = True,
) -> Estimates:
    """The mean and total cost over more than two classes. All cells of one cost count as one."""
    indices, levels, spread = prices.level_of_rows(actual, predicted), prices.levels, None
    counts = np.bincount(indices, sample.weights, len(levels))
    if intervals:
        plain = sample.variances is None
        drawn = redraw_counts(
            counts, counts if plain else np.bincount(indices, sample.variances, len(levels))
        )
        spread = PercentileInterval(CostSums(counts.sum(), levels @ drawn))
    metrics = many_class_costs(prices)
    estimates = estimate_all(metrics, CostSums(counts.sum(), levels @ counts), spread)
    if not intervals or (groups := sample.group_buckets) is None:
        return estimates
    size = int(groups.max()) + 1
    cells = sums_by(indices.astype(np.intp) * size + groups, sample.weights, len(levels) * size)
    by_group = cells.reshape(len(levels), size)
    without_each = levels @ leave_each_out(by_group, by_group.sum(axis=0))
    return over_groups(metrics, estimates, CostSums(counts.sum(), without_each))
