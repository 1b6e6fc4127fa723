"""Metrics of predicted probabilities."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import text
from .basics import Floats, Ints, Numbers
from .metric import Metric
from .sample import add_up

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class LossSums:
    """Weighted sums over the rows, and how many rows had their probability clipped."""

    weight: Numbers
    squared: Numbers
    logarithmic: Numbers
    clipped: int = 0


def _explain_clipping(sums: LossSums) -> str:
    if not sums.clipped:
        return ""
    rows = text.plural(sums.clipped, "row was", "rows were")
    return f"{rows} clipped at {EPSILON:.1e}, since the actual class was called impossible"


BRIER = Metric[LossSums](
    name="Brier",
    formula="mean of (probability − outcome)²",
    meaning="Lower is better. The outcome is 1 or 0. Three or more classes are summed.",
    function=lambda s: s.squared / s.weight,
    better="lower",
    bounds=(0, 2),
)
LOG_LOSS = Metric[LossSums](
    name="Log loss",
    formula="mean of −ln(probability of the actual class)",
    meaning="Lower is better. It punishes confident mistakes hardest.",
    function=lambda s: s.logarithmic / s.weight,
    better="lower",
    bounds=(0, math.inf),
    explain=_explain_clipping,
)
PROBABILITY_METRICS = (BRIER, LOG_LOSS)


def add_up_losses(
    actual: Ints, probabilities: Floats, weights: Floats | None = None, groups: Ints | None = None
) -> tuple[Floats, int]:
    """The first three fields of `LossSums`, per group if there are `groups`, and the fourth.

    `probabilities` has a row for each prediction, or a single row that holds for all.

    >>> sums, clipped = add_up_losses(np.array([1, 0]), np.array([[0.2, 0.8], [0.6, 0.4]]))
    >>> round(BRIER.estimate(LossSums(*sums, clipped)).value, 3)
    0.1
    """
    classes = probabilities.shape[1]
    constant = len(probabilities) == 1
    clipped = 0

    def terms(block: slice) -> Iterator[Floats]:
        nonlocal clipped
        labels = actual[block]
        rows = probabilities if constant else probabilities[block]
        given = rows.take(np.arange(0, rows.size, classes) + labels)
        squared = np.square(1 - given)
        if classes > 2:
            squared += np.einsum("ij,ij->i", rows, rows) - given * given
        yield squared
        clipped += int(np.count_nonzero(given < EPSILON))
        yield -np.log(np.maximum(given, EPSILON))

    return add_up(terms, len(actual), weights, groups), clipped
