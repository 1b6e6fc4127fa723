"""What a model's predictions cost, at a price for each cell of the matrix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from .basics import Floats, InputError, Ints, Numbers
from .formula import Formula, Term
from .intervals import Resampled, redraw_counts
from .labels import fn, fp, n, tn, tp
from .metric import Estimates, Metric, estimate_all
from .sample import Sample

COST, TOTAL_COST = "Cost", "Total cost"
MOST_COST = 1e12

#: The prices that differ from the default, each as [actual class, predicted class, price].
NamedPrices = list[list[Any]]


def default_price(right: bool) -> float:
    """An error costs 1 and a right prediction nothing."""
    return 1.0 - right


def with_price(named: NamedPrices, actual: str, predicted: str, price: float) -> NamedPrices:
    others = [entry for entry in named if entry[:2] != [actual, predicted]]
    is_default = price == default_price(actual == predicted)
    return others if is_default else [*others, [actual, predicted, price]]


@dataclass(frozen=True)
class Prices:
    """The price of each cell by its places among the classes. A gain is a negative price."""

    edited: dict[tuple[int, int], float]
    classes: int

    @classmethod
    def of(cls, named: NamedPrices, classes: Sequence[str]) -> "Prices":
        """Prices for classes that are not there are passed over."""
        if not all(abs(price) <= MOST_COST for _, _, price in named):
            raise InputError("A cost is not a number between −1e12 and 1e12.")
        places = {name: place for place, name in enumerate(classes)}
        edited = {
            (places[actual], places[predicted]): float(price)
            for actual, predicted, price in named
            if actual in places and predicted in places
        }
        return cls(edited, len(classes))

    def named(self, classes: Sequence[str]) -> NamedPrices:
        return [
            [classes[row], classes[column], price] for (row, column), price in self.edited.items()
        ]

    def at(self, actual: int, predicted: int) -> float:
        return self.edited.get((actual, predicted), default_price(actual == predicted))

    def of_constant_answers(self, totals: Floats) -> Floats:
        """The cost per row of always predicting each class, from the classes' totals."""
        costs = totals.sum() - totals
        for (actual, predicted), price in self.edited.items():
            costs[predicted] += totals[actual] * (price - default_price(actual == predicted))
        return costs / totals.sum()

    @cached_property
    def levels(self) -> Floats:
        """The distinct prices, rising."""
        return np.unique([0.0, 1.0, *self.edited.values()])

    def level_of_rows(self, actual: Ints, predicted: Ints) -> Ints:
        """The place of each row's price among the `levels`."""
        if not self.edited:
            return (actual != predicted).view(np.int8)
        return self._level_of_cells.ravel()[actual * np.int32(self.classes) + predicted]

    @cached_property
    def _level_of_cells(self) -> Ints:
        right, wrong = np.searchsorted(self.levels, [default_price(True), default_price(False)])
        places = np.full((self.classes, self.classes), wrong, dtype=np.int32)
        np.fill_diagonal(places, right)
        for cell, price in self.edited.items():
            places[cell] = np.searchsorted(self.levels, price)
        return places


def cost_metrics(total: Formula, rows: Formula, gains: bool) -> tuple[Metric, Metric]:
    """The mean and the total cost."""
    mean = Metric(
        name=COST,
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
        name=TOTAL_COST,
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
    for price, cell in (of_tp, tp), (of_tn, tn):
        total = total + price * cell if price else total
    return cost_metrics(total, n, gains=min(of_tp, of_fn, of_fp, of_tn) < 0)


@dataclass(frozen=True)
class CostSums:
    weight: Numbers
    cost: Numbers


def many_class_costs(prices: Prices) -> tuple[Metric, Metric]:
    """Formulas of `CostSums`."""
    cells = frozenset(["right", "wrong"])
    total = Term("Σ count × price of each cell", attrgetter("cost"), cells)
    gains = min(prices.edited.values(), default=0) < 0
    return cost_metrics(total, Term("n", attrgetter("weight"), cells), gains)


def cost_estimates(
    prices: Prices, actual: Ints, predicted: Ints, sample: Sample, intervals: bool = True
) -> Estimates:
    """Of more than two classes. All cells of one price count as one."""
    places, levels, spread = prices.level_of_rows(actual, predicted), prices.levels, None
    counts = np.bincount(places, sample.weights, len(levels))
    if intervals:
        plain = sample.variances is None
        drawn = redraw_counts(
            counts, counts if plain else np.bincount(places, sample.variances, len(levels))
        )
        spread = Resampled(CostSums(counts.sum(), levels @ drawn))
    return estimate_all(many_class_costs(prices), CostSums(counts.sum(), levels @ counts), spread)
