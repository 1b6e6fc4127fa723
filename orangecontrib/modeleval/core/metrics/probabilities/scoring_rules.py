"""Metrics of predicted probabilities."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.data import GroundTruth
from orangecontrib.modeleval.core.metrics.base import (
    BootstrapT,
    Estimates,
    Family,
    Metric,
    Term,
    estimate_all,
)
from orangecontrib.modeleval.core.util import Addends, Floats, Ints, Numbers, add_up, text

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class LossSums:
    """Weighted sums over the rows, and how many rows had their probability clipped."""

    weight: Numbers
    squared: Numbers
    logarithmic: Numbers = math.nan
    clipped: int = 0
    of_baseline: Numbers = math.nan  # the squared errors of the overall shares


def _explain_clipping(sums: LossSums) -> str:
    if not sums.clipped:
        return ""
    rows = text.plural(sums.clipped, "row was", "rows were")
    return f"{rows} clipped at {EPSILON:.1e}, since the actual class was called impossible"


n = Term("n", attrgetter("weight"))

BRIER = Metric(
    key="Brier",
    family=Family.PROBABILITIES,
    formula=Term("Σ (probability − outcome)²", attrgetter("squared")) / n,
    meaning=(
        "The Brier score is the mean squared error of the probabilities. With three or more "
        "classes, it is the sum over the classes."
    ),
    reading="This is the mean squared error of the probabilities. Lower is better.",
    prefer="the probabilities themselves will be used, and no single row should decide.",
    misleads="with a rare class it is small for any model, so compare it with the baseline.",
    better="lower",
    bounds=(0, 2),
    two_class_bounds=(0, 1),
)
LOG_LOSS = Metric(
    key="Log loss",
    family=Family.PROBABILITIES,
    formula=Term("Σ −ln(probability of the actual class)", attrgetter("logarithmic")) / n,
    meaning="Log loss measures how surprised the model is by the actual class, on average.",
    reading=lambda value: (
        "The model typically gives the actual class a probability of "
        f"{text.percent(math.exp(-value))}. A lower log loss is better."
    ),
    prefer="a confident mistake is much worse than a hesitant one.",
    misleads="one actual class that was called impossible can outweigh all other rows.",
    better="lower",
    bounds=(0, math.inf),
    explain=_explain_clipping,
)
SCORING_RULES = (BRIER, LOG_LOSS)
SCALED_BRIER = Metric(
    key="Scaled Brier",
    family=Family.PROBABILITIES,
    formula=1
    - Term("Brier", lambda sums: sums.squared / sums.weight)
    / Term("Brier of the baseline", lambda sums: sums.of_baseline / sums.weight),
    meaning=(
        "The scaled Brier score, or Brier skill score, is 1 for a perfect model. It is 0 for "
        "giving every row the overall shares, and below 0 for doing worse."
    ),
    reading=lambda value: (
        "The model removes {percent} of the baseline's squared error."
        if value > 0
        else "The model does no better than giving every row the overall shares."
    ),
    prefer="you want a Brier score that can be read without its baseline.",
    misleads="it is small for any model of an outcome that is hard to predict.",
    better="higher",
    bounds=(-math.inf, 1),
    undefined="all rows are of one class",
)


def add_up_losses(
    actual: Ints,
    probabilities: Floats,
    weights: Floats | None = None,
    buckets: Ints | None = None,
    logarithms: bool = True,
) -> tuple[Floats, int]:
    """The first three fields of `LossSums`, per bucket if there are `buckets`, and the fourth.

    Without `logarithms`, it gives only the two that the Brier score needs.

    >>> sums, clipped = add_up_losses(np.array([1, 0]), np.array([[0.2, 0.8], [0.6, 0.4]]))
    >>> round(BRIER.estimate(LossSums(*sums, clipped)).value, 3)
    0.1
    """
    classes = probabilities.shape[1]
    clipped = 0

    def terms(block: slice) -> Iterator[Addends]:
        nonlocal clipped
        labels, rows = actual[block], probabilities[block]
        if classes == 2:
            gaps = rows[:, 1] - labels
            yield gaps, gaps
            if not logarithms:
                return
        if rows.strides[0]:
            given = np.ascontiguousarray(rows).take(np.arange(0, rows.size, classes) + labels)
        else:  # the baseline's rows are one and the same
            given, rows = rows[0].take(labels), rows[:1]
        if classes > 2:
            yield np.square(1 - given) + (np.einsum("ij,ij->i", rows, rows) - given * given)
        if logarithms:
            clipped += int(np.count_nonzero(given < EPSILON))
            yield -np.log(np.maximum(given, EPSILON))

    return add_up(terms, len(actual), weights, buckets), clipped


def loss_estimates(sums: Floats, clipped: int, truth: GroundTruth) -> Estimates:
    """The Brier score and log loss, with intervals if the sums are by bucket."""
    metrics = [metric.for_classes(len(truth.classes) == 2) for metric in SCORING_RULES]
    weight, squared, logarithmic = sums.reshape(3, -1).sum(axis=1)
    spread = BootstrapT(sums, lambda each: LossSums(*each)) if sums.ndim > 1 else None
    estimates = estimate_all(metrics, LossSums(weight, squared, logarithmic, clipped), spread)
    # No resample shows a confident mistake that these rows happen to lack.
    size = truth.sample.effective_size
    mistakes = metrics[0].bounds[1], math.log(size + 1)
    for (name, estimate), loss in zip(estimates.items(), mistakes, strict=True):
        with_two_more = (size * estimate.value + 2 * loss) / (size + 2)
        estimates[name] = replace(estimate, high=max(estimate.high, with_two_more))
    return estimates
