"""The data rows, folds and weights in `Results`, whichever way they were made."""

import numpy as np
from Orange.base import Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.core.data import LEAVE_ONE_OUT, SamplingDesign
from orangecontrib.modeleval.core.util import Floats, InputError, Ints

from .scheme import SCHEME, FinalModel, Scheme

#: The attribute under which results that we send name the results that their chain began with, and
#: the place there of each of their models.
ORIGIN = "modeleval_origin"


def origin_of(results: Results) -> tuple[Results, list[int]]:
    """The results as they were before any of our widgets, and each model's place in those."""
    size = len(results.probabilities if results.predicted is None else results.predicted)
    return getattr(results, ORIGIN, (results, list(range(size))))


def scheme_of(results: Results) -> Scheme | None:
    """How Cross-Validate made the results, if it did."""
    return getattr(getattr(results, ORIGIN, (results,))[0], SCHEME, None)


def final_models(results: Results) -> dict[int, FinalModel]:
    """The models of all rows that Cross-Validate can supply, by their positions."""
    scheme = scheme_of(results)
    return (
        {} if scheme is None else dict(enumerate(scheme.finals[n] for n in origin_of(results)[1]))
    )


def stored_models(results: Results) -> dict[int, Model]:
    """The fitted models that made the predictions before any step of ours, by their positions.

    Of several folds' models each has seen the others' rows, and Predictions may list extra ones.
    """
    origin, indices = origin_of(results)
    if origin.models is None or np.shape(origin.models) != (1, len(origin_of(origin)[1])):
        return {}
    result = ((index, origin.models[0][old]) for index, old in enumerate(indices))
    return {index: model for index, model in result if isinstance(model, Model)}


def used_rows(sample: SamplingDesign) -> Ints:
    """The rows of the tested table that have a prediction, each once and in order."""
    return np.flatnonzero(sample.is_used) if sample.sources is None else np.unique(sample.sources)


def data_rows(results: Results) -> Ints:
    """The data row of each prediction."""
    size = len(results.actual)
    if results.row_indices is None:
        return np.arange(size)
    rows = np.asarray(results.row_indices, dtype=np.intp)
    if rows.shape != (size,) or rows.min() < 0:
        raise InputError("The row indices in these results do not match their predictions.")
    # With no data to point into, only which predictions share a row matters.
    return rows if linked_data(results) is not None else np.unique(rows, return_inverse=True)[1]


def linked_data(results: Results) -> Table | None:
    """The tested data, if each prediction can be traced to a row of it."""
    data, rows = results.data, results.row_indices
    if data is None:
        return None
    traced = len(data) == len(results.actual) if rows is None else np.max(rows) < len(data)
    return data if traced else None


def has_weights(results: Results) -> bool:
    return results.data is not None and bool(results.data.has_weights())


def data_weights(results: Results, rows: Ints) -> Floats | None:
    """Each prediction's weight, or None if the data has none that matter."""
    data = linked_data(results)
    if data is None or not has_weights(results):
        return None
    weights = np.asarray(data.W, dtype=float).ravel()[rows]
    return None if (weights == 1).all() else weights


def tested_on_training_rows(results: Results, models: int) -> bool | None:
    """Whether a stored model was fitted on any tested row; None if no row ids can tell."""
    # Of several folds' models each has seen the others' rows; and Predictions may list extra ones.
    if results.data is None or results.models is None or np.shape(results.models) != (1, models):
        return None
    tested = results.data.ids
    if results.row_indices is not None and linked_data(results) is not None:
        tested = tested[results.row_indices]
    training = [getattr(model, "original_data", None) for model in results.models[0]]
    if any(data is not None and np.isin(tested, data.ids).any() for data in training):
        return True
    return None if any(data is None for data in training) else False


def shared_rows(*evaluations: tuple[Results, SamplingDesign]) -> int:
    """How many of the first one's data rows are also in the second. Only row ids can tell."""
    ids = []
    for results, sample in evaluations:
        if (data := linked_data(results)) is None:
            return 0
        ids.append(data.ids[used_rows(sample)])
    return int(np.isin(ids[0], ids[1]).sum())


def is_leave_one_out(results: Results) -> bool:
    folds = results.folds
    return folds is not None and len(folds) > 1 and isinstance(folds[0], int | np.integer)


def fold_numbers(results: Results) -> Ints | None:
    """The fold of each prediction; None unless several folds of many rows cover them all."""
    if results.folds is None or len(results.folds) < 2 or is_leave_one_out(results):
        return None
    numbers = np.full(len(results.actual), -1, dtype=np.int32)
    for number, fold in enumerate(results.folds):
        numbers[fold] = number
    return numbers if numbers.min() >= 0 else None


def describe_sampling(results: Results, repeats: bool) -> str:
    """How the rows were resampled, in words. It is empty for a single set of rows."""
    if scheme := scheme_of(results):
        return scheme.description
    if is_leave_one_out(results):
        return LEAVE_ONE_OUT
    if results.folds is None or len(results.folds) < 2:
        return ""
    count = len(results.folds)
    return f"{count:,} random samples" if repeats else f"{count:,}-fold cross-validation"
