"""Counting actual against predicted classes."""

from dataclasses import replace

import numpy as np

from .basics import Floats, Ints
from .counts import Counts
from .sample import Sample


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
    cells = np.multiply(actual, classes, dtype=np.intp)
    cells += predicted
    sums = np.bincount(cells, weights, classes * classes)
    return sums.reshape(classes, classes).astype(float, copy=False)


def matrix_counts(matrix: Floats) -> Counts:
    """Each class against the rest."""
    return Counts.per_class(matrix.diagonal().copy(), matrix.sum(axis=1), matrix.sum(axis=0))


def class_counts(actual: Ints, predicted: Ints, classes: int, sample: Sample) -> Counts:
    """Each class against the rest, with the variances that its intervals need."""
    counts = matrix_counts(confusion_matrix(actual, predicted, classes, sample.weights))
    if sample.variances is None:
        return counts
    variance = matrix_counts(confusion_matrix(actual, predicted, classes, sample.variances))
    return replace(counts, variance=variance)
