"""Counting actual against predicted classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.data import MAX_BUCKETS, SamplingDesign
from orangecontrib.modeleval.core.util import Floats, Ints, Mask, Numbers, largest, ratio, sums_by

from .counts import Counts

_MAX_PAIRS = 10

#: What a matrix can show, and the label of each choice.
MEASURES = {
    "counts": "Counts",
    "actual": "Share of actual",
    "predicted": "Share of predicted",
    "all": "Share of all",
}


def confusion_matrix(
    actual: Ints, predicted: Ints, classes: int, weights: Floats | None = None
) -> Floats:
    """A row for each actual class and a column for each predicted one.

    >>> confusion_matrix(np.array([0, 0, 1]), np.array([0, 1, 1]), 2).tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    if classes == 2 and weights is None:
        # Counting set bytes is several times faster than a histogram.
        both, are, said = (np.count_nonzero(a) for a in (actual & predicted, actual, predicted))
        neither = len(actual) - are - said + both
        return np.array([[neither, said - both], [are - both, both]], dtype=float)
    cells = np.multiply(actual, classes, dtype=np.min_scalar_type(-classes * classes))
    cells += predicted
    return sums_by(cells, weights, classes * classes).reshape(classes, classes)


def binary_counts(is_positive: Mask, is_predicted_positive: Mask, sample: SamplingDesign) -> Counts:
    """The four counts, with the variances that their intervals need."""

    def count(weights: Floats | None) -> Counts:
        matrix = confusion_matrix(
            is_positive.view(np.int8), is_predicted_positive.view(np.int8), 2, weights
        )
        tp, fn, fp, tn = matrix.ravel()[::-1].tolist()
        return Counts(tp, fn, fp, tn)

    counts = count(sample.weights)
    if sample.variances is not None:
        counts = replace(counts, variance=count(sample.variances))
    if (groups := sample.group_buckets) is not None:
        by_group = counts_by_bucket(is_positive, is_predicted_positive, sample.weights, groups)
        counts = replace(counts, by_group=Counts(*by_group))
    return counts


def counts_by_bucket(
    is_positive: Mask, is_predicted_positive: Mask, weights: Floats | None, buckets: Ints
) -> Floats:
    """TP, FN, FP and TN in each bucket, as (4, buckets)."""
    size = int(buckets.max()) + 1
    cells = (2 * ~is_positive + ~is_predicted_positive) * size + buckets
    return sums_by(cells, weights, 4 * size).reshape(4, size)


def tally(
    actual: Ints, predicted: Ints, classes: int, weights: Floats | None, buckets: Ints | None = None
) -> Floats:
    """Each class's TP, FN and FP, as (3, classes), or (3, classes, buckets). It needs no matrix."""
    width = 1 if buckets is None else int(buckets.max()) + 1
    wrong = actual != predicted

    def count(labels: Ints) -> Numbers:
        cells = labels + wrong * np.int32(classes)
        if buckets is not None:
            cells *= width
            cells += buckets
        return sums_by(cells, weights, 2 * classes * width).reshape(2, classes, width)

    sums = np.concatenate((count(actual), count(predicted)[1:]))
    return sums[..., 0] if buckets is None else sums


def class_counts(actual: Ints, predicted: Ints, classes: int, sample: SamplingDesign) -> Counts:
    """Each class against the rest, with the variances that its intervals need."""
    counts = Counts.per_class(*tally(actual, predicted, classes, sample.weights))
    if sample.variances is not None:
        variance = tally(actual, predicted, classes, sample.variances)
        counts = replace(counts, variance=Counts.per_class(*variance))
    if sample.groups is not None:
        by_group = tally(actual, predicted, classes, sample.weights, class_buckets(sample, classes))
        counts = replace(counts, by_group=Counts.per_class(*by_group))
    return counts


def class_buckets(sample: SamplingDesign, classes: int) -> Ints:
    """An interval costs buckets x classes, so many classes get fewer buckets."""
    return sample.buckets(int(np.clip(60_000 // classes, 60, MAX_BUCKETS)))


@dataclass(frozen=True, eq=False)
class Matrix:
    """Counts with their classes' names, and the positive class if there is one."""

    counts: Floats
    classes: Sequence[str]
    positive: int | None = None

    @cached_property
    def actual_totals(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def predicted_totals(self) -> Floats:
        return self.counts.sum(axis=0)

    @cached_property
    def total(self) -> float:
        return float(self.actual_totals.sum())

    def measured(self, measure: str, actual: Numbers, predicted: Numbers) -> Numbers:
        """Some cells as one of the `MEASURES`. A share of no rows is NaN."""
        wholes = {
            "actual": self.actual_totals[actual],
            "predicted": self.predicted_totals[predicted],
            "all": self.total,
        }
        return ratio(self.counts[actual, predicted], wholes.get(measure, 1))

    def positive_first(self) -> "Matrix":
        """The matrix of two classes with the positive one first, which puts TP at the top left."""
        if len(self.classes) == 2 and self.positive == 1:
            return Matrix(self.counts[::-1, ::-1], self.classes[::-1], 0)
        return self

    @cached_property
    def most_confused(self) -> list[tuple[int, int]]:
        """The fullest wrong cells as (actual, predicted), the fullest first."""
        size, flat = len(self.classes), self.counts.ravel()
        cells = np.flatnonzero(flat > 0)
        cells = cells[cells % (size + 1) > 0]
        return [divmod(int(cell), size) for cell in cells[largest(flat[cells], _MAX_PAIRS)]]
