"""Plain arrays as `Results`, so that scripts take the same way in as widgets."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import Results

from orangecontrib.modeleval.core.data import check_limits
from orangecontrib.modeleval.core.util import Floats, InputError

#: One model's predictions, or several by name: a dict, or a data frame with a column for each.
type PredictedArrays = ArrayLike | Mapping[str, ArrayLike]

_FEW = 20  # labels, which are looked for one by one


def class_name(label: Any) -> str:
    """
    >>> [class_name(label) for label in (1.0, np.int8(1), True, "1.0")]
    ['1', '1', 'True', '1.0']
    """
    is_whole = isinstance(label, float | np.floating) and label % 1 == 0
    return str(int(label) if is_whole else label)


def results_from_arrays(
    actual: ArrayLike,
    predicted: Any,
    weights: ArrayLike | None,
    folds: ArrayLike | None,
    are_classes: bool,
) -> Results:
    """Make `Results` from plain arrays, in which None and NaN are missing values."""
    by_name = isinstance(predicted, Mapping) or hasattr(predicted, "columns")
    models = dict(predicted.items()) if by_name else {"Model": predicted}
    first = _column(actual, "actual values")
    columns = [first, *(_column(values, "predictions", len(first)) for values in models.values())]
    check_limits(len(first), len(models), 0)

    results = Results()
    if are_classes:
        classes, numbers = _coded(columns)
        results.domain = Domain([], DiscreteVariable("class", classes))
    else:
        numbers = [_numbers(column, "values") for column in columns]
        results.domain = Domain([], ContinuousVariable("target"))
    results.actual, results.learner_names = numbers[0], list(map(str, models))
    results.predicted = numbers[1][np.newaxis] if len(models) == 1 else np.array(numbers[1:])
    if weights is not None:
        weights = _numbers(_column(weights, "weights", len(first)), "weights")
        # Orange may make the array that it is given read-only.
        results.data = Table.from_numpy(Domain([]), np.empty((len(first), 0)), W=weights.copy())
    if folds is not None:
        _, (fold_numbers,) = _coded([_column(folds, "folds", len(first))], "folds")
        if np.isnan(fold_numbers).any():
            raise InputError("Some rows have no fold.")
        order = np.argsort(fold_numbers, kind="stable")
        results.folds = np.split(order, np.flatnonzero(np.diff(fold_numbers[order])) + 1)
    return results


def _column(values: Any, what: str, size: int | None = None) -> np.ndarray:
    column = np.asarray(values)
    if column.dtype.kind == "U" and not isinstance(values, np.ndarray):
        column = np.array(values, dtype=object)  # or a NaN among texts becomes the text "nan"
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"The {what} must be one column. Give several models as a dict by name.")
    if size not in (None, len(column)):
        raise InputError(f"There are {size:,} actual values but {len(column):,} {what}.")
    return column


def _numbers(column: np.ndarray, what: str) -> Floats:
    try:
        if column.dtype.kind in "mMc":
            raise TypeError
        return np.asarray(column, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"The {what} must be real numbers.") from None


def _coded(columns: list[np.ndarray], what: str = "classes") -> tuple[list[str], list[np.ndarray]]:
    """The labels' names in sorted order, and each column as places among them."""
    if coded := _coded_quickly(columns):
        return coded
    distinct = [
        dict.fromkeys(c.tolist()) if c.dtype == object else np.unique(c).tolist() for c in columns
    ]
    labels = {label for some in distinct for label in some if not _is_missing(label)}
    if len({isinstance(label, str) for label in labels}) > 1:
        raise InputError(f"Some {what} are texts and some are numbers. Use one kind for all.")
    if what == "classes":
        if any(isinstance(label, float) and label % 1 for label in labels):
            raise InputError("Some classes are fractions. Give labels here, not probabilities.")
        check_limits(0, 0, len(labels))
    ordered = sorted(labels)
    indices = {label: index for index, label in enumerate(ordered)}

    def code(column: np.ndarray) -> Floats:
        if column.dtype == object:
            return np.array([indices.get(label, np.nan) for label in column.tolist()], dtype=float)
        return np.where(column == column, np.searchsorted(ordered, column), np.nan)

    return [class_name(label) for label in ordered], [code(column) for column in columns]


def _coded_quickly(columns: list[np.ndarray]) -> tuple[list[str], list[np.ndarray]] | None:
    """Booleans, and labels 0, 1, 2 and so on with none left out, are their own places."""
    if not len(columns[0]) or any(column.dtype.kind not in "biu" for column in columns):
        return None
    least, most = min(int(c.min()) for c in columns), max(int(c.max()) for c in columns)
    if (
        least
        or most > _FEW
        or not all(any((c == n).any() for c in columns) for n in range(1, most))
    ):
        return None
    kind = bool if columns[0].dtype == bool and most < 2 else int
    return [str(kind(label)) for label in range(most + 1)], [c.astype(np.int8) for c in columns]


def _is_missing(label: Any) -> bool:
    """Also of pandas' NA, which is neither equal nor unequal to itself."""
    return label is None or not isinstance(same := label == label, bool | np.bool_) or not same
