"""Cohen's (1968) weighted kappa, for classes that have an order."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.data import GroundTruth
from orangecontrib.modeleval.core.metrics.base import Family, Metric, Term
from orangecontrib.modeleval.core.util import Addends, Floats, Ints, Numbers, add_up

from .confusion_matrix import tally


@dataclass(frozen=True)
class Distances:
    """Sums of how many classes apart the actual and the predicted one are, and of the squares."""

    linear: Numbers
    quadratic: Numbers
    linear_by_chance: Numbers
    quadratic_by_chance: Numbers

    @classmethod
    def of(cls, sums: Floats) -> "Distances":
        """From what `distance_sums` gives."""
        (linear, quadratic), (actual, predicted) = sums[:2], np.split(sums[2:], 2)
        total, places = actual.sum(axis=0), np.arange(len(actual))
        # Two classes are one further apart for each border that lies between them.
        below, predicted_below = actual.cumsum(axis=0), predicted.cumsum(axis=0)
        borders = below * (total - predicted_below) + predicted_below * (total - below)
        squares = (
            places**2 @ (actual + predicted) - 2 * (places @ actual) * (places @ predicted) / total
        )
        by_chance = borders.sum(axis=0) / total, squares
        return cls(linear, quadratic, *(own * (own > 1e-9 * total) for own in by_chance))


def distance_sums(truth: GroundTruth, predicted: Ints, buckets: Ints | None) -> Floats:
    """The distances and their squares, and the size of each actual and each predicted class."""
    weights, actual = truth.sample.weights, truth.actual

    def distances(block: slice) -> list[Addends]:
        apart = np.abs(actual[block] * 1.0 - predicted[block])
        return [apart, (apart, apart)]

    right, missed, wrong = tally(actual, predicted, len(truth.classes), weights, buckets)
    own = add_up(distances, len(actual), weights, buckets, total=False)
    return np.concatenate((own, right + missed, right + wrong))


def _weighted(kind: str, distance: str, meaning: str, prefer: str) -> Metric:
    return Metric(
        key=f"{kind.capitalize()} kappa",
        family=Family.LABELS,
        formula=1
        - Term(f"Σ {distance}", attrgetter(kind))
        / Term(f"Σ {distance} by chance", attrgetter(f"{kind}_by_chance")),
        meaning=f"{kind.capitalize()} kappa is for ordered classes. {meaning}",
        reading=lambda value: (
            f"The model avoids {{percent}} of the {kind} error that guessing would make."
            if value > 0
            else "The model does no better than guessing at the same rates."
        ),
        prefer=prefer,
        misleads="it means nothing unless the target's values are listed in their true order.",
        better="higher",
        bounds=(-1, 1),
        undefined="every row is of one class and was predicted so",
    )


WEIGHTED_KAPPAS = (
    _weighted(
        "linear",
        "distance",
        "A prediction that is two classes away counts as two errors.",
        "the classes are grades, and a near miss is better than a far one.",
    ),
    _weighted(
        "quadratic",
        "distance²",
        "A prediction that is two classes away counts as four errors.",
        "the classes are grades, and far misses are especially bad.",
    ),
)
