"""A score with its interval through the Python API, beside SciPy's and rapidstats' bootstraps."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import stats

from orangecontrib.modeleval.scripting import confusion_scores, regression_scores

from . import inputs
from .peers import rapidstats
from .timing import heading, median_of, ms, multiple, row, seconds

RESAMPLES = 1000
BATCH = 10  # resamples at a time; with all at once, a million rows need over 10 GB


def _f1(truth: np.ndarray, said: np.ndarray, axis: int) -> np.ndarray:
    return 2 * (truth & said).sum(axis) / (truth.sum(axis) + said.sum(axis))


def _mse(actual: np.ndarray, predicted: np.ndarray, axis: int) -> np.ndarray:
    return np.square(actual - predicted).mean(axis)


def _contests(rows: int, seed: int) -> dict[str, tuple]:
    classes, numbers = inputs.classification(rows, seed), inputs.regression(rows, seed)
    labels, values = (
        (classes.actual > 0, classes.predicted[0] > 0),
        (numbers.actual, numbers.predicted[0]),
    )
    scipy = partial(
        stats.bootstrap, n_resamples=RESAMPLES, batch=BATCH, paired=True, method="percentile"
    )
    rapid = rapidstats and rapidstats.Bootstrap(
        RESAMPLES, sampling_method="multinomial", seed=seed, chunksize=BATCH
    )
    return {
        "F1 by `confusion_scores`": (
            partial(confusion_scores, *labels),
            partial(scipy, labels, _f1),
            rapid and partial(rapid.confusion_matrix, *labels),
        ),
        "MSE by `regression_scores`": (
            partial(regression_scores, *values, metrics="MSE"),
            partial(scipy, values, _mse),
            rapid and partial(rapid.mean_squared_error, *values),
        ),
    }


def run(sizes: Sequence[int], seed: int) -> None:
    heading("With a 95% interval", "Rows", "Ours", "SciPy", "rapidstats", "Over the faster")
    for rows in sizes:
        for name, (ours, *peers) in _contests(rows, seed).items():
            times = [median_of(partial(seconds, ours), 0.3), *(p and seconds(p) for p in peers)]
            row(name, f"{rows:,}", *map(ms, times), multiple(*times))
