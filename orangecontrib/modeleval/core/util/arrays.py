"""Small operations on arrays that numpy lacks."""

from typing import Any

import numpy as np

from .blocks import sums_by
from .types import Floats, Ints, Mask, Numbers, RowSelection


def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """Divide, giving NaN (undefined) wherever the denominator is zero."""
    if isinstance(denominator, np.ndarray):
        return numerator / np.where(denominator == 0, np.nan, denominator)
    return numerator / (denominator or np.nan)


def class_codes(target: Floats, classes: int) -> Ints:
    """A missing value gets the code after the last class's."""
    codes = np.empty(len(target), dtype=np.min_scalar_type(-classes - 1))
    return np.fmin(target, classes, out=codes, casting="unsafe")


def largest_by(indices: Ints, values: np.ndarray, least: float) -> np.ndarray:
    """The largest value at each place, and `least` at a place that has none."""
    result = np.full(indices.max() + 1, least, dtype=values.dtype)
    np.maximum.at(result, indices, values)
    return result


def run_starts(values: Floats | Ints) -> Mask:
    """Which of some ascending values differ from the one before."""
    is_new = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return is_new


def largest(values: Floats, most: int) -> Ints:
    """The places of the largest values, in falling order; of equal ones, the first.

    >>> largest(np.array([1.0, 3.0, 2.0, 3.0, 2.0]), 3).tolist()
    [1, 3, 2]
    """
    most = min(most, len(values))
    if not most:
        return np.zeros(0, dtype=np.intp)
    least = np.sort(values)[-most]
    above = np.flatnonzero(values > least)
    above = above[np.argsort(-values[above], kind="stable")]
    return np.concatenate((above, np.flatnonzero(values == least)[: most - len(above)]))


def rows_of(column: np.ndarray | None, rows: RowSelection) -> Any:
    """Some rows of a column that may be absent."""
    return None if column is None else column[rows]


def rarities(labels: Ints) -> Ints:
    """For each row, 0 if its class is the most common one, 1 for the next, and so on.

    >>> rarities(np.array([2, 2, 0])).tolist()
    [0, 0, 1]
    """
    rarity = np.argsort(np.argsort(-sums_by(labels), kind="stable"))
    # A small type keeps shuffled look-ups in the processor's cache.
    return rarity.astype(np.min_scalar_type(-len(rarity)))[labels]
