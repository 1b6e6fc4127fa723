"""A few actual and predicted values, from which errors are worked out by hand."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from orangecontrib.modeleval.core.data import ModelPredictions, Predictions, SamplingDesign
from orangecontrib.modeleval.core.metrics.regression.definitions import (
    ESSENTIAL_REGRESSION_METRICS,
    MAE,
    MAPE,
    MSE,
    R2,
    RMSE,
)
from orangecontrib.modeleval.core.metrics.regression.scorer import RegressionScorer
from orangecontrib.modeleval.core.util import Floats, InputError, ratio, text

from .homework import PRACTICE_MODEL, Exercise
from .marking import ScoreQuestion
from .students import chances_of, whole_number

#: Each is an actual value and its prediction.
type Pairs = list[list[float]]
MAX_PAIRS, _MOST_DRAWN, _LARGEST = 30, 8, 1e12


def draw_pairs(student: str) -> Pairs:
    """Five to eight pairs of whole numbers. The actual values differ, and their mean is whole."""
    chance = chances_of(student)
    size = whole_number(chance, 5, _MOST_DRAWN)
    while True:
        actual = [whole_number(chance, 10, 60) for _ in range(size)]
        errors = [whole_number(chance, -8, 8) for _ in actual]
        is_easy = (
            sum(actual) % size == 0 and len(set(actual)) == size and max(actual) - min(actual) >= 25
        )
        if is_easy and min(errors) < -1 < 1 < max(errors):
            return [[value, value - error] for value, error in zip(actual, errors, strict=True)]


def _with_an_outlier(pairs: Pairs) -> Pairs:
    *others, (actual, _) = pairs
    return [
        *others,
        [actual, actual + max(5 * max((abs(a - p) for a, p in others), default=0), 20)],
    ]


def _with_a_zero(pairs: Pairs) -> Pairs:
    return [[0, 3], *pairs[1:]]


def _worse_than_the_mean(pairs: Pairs) -> Pairs:
    """The largest actual value gets the smallest as its prediction, and so on."""
    rising = sorted(actual for actual, _ in pairs)
    return [[actual, rising[-1 - rising.index(actual)]] for actual, _ in pairs]


#: What a student can try with one click.
VARIATIONS: dict[str, Callable[[Pairs], Pairs]] = {
    "One outlier": _with_an_outlier,
    "An actual value of 0": _with_a_zero,
    "A negative R²": _worse_than_the_mean,
}


def pair_predictions(pairs: Sequence[Sequence[float]]) -> Predictions:
    if len(pairs) > MAX_PAIRS:
        raise InputError(f"An exercise can have up to {MAX_PAIRS} pairs.")
    if not all(
        len(pair) == 2 and all(isinstance(x, int | float) and abs(x) <= _LARGEST for x in pair)
        for pair in pairs
    ):
        raise InputError("Each pair must be two numbers between −1e12 and 1e12.")
    actual, predicted = np.array(pairs, dtype=float).T.copy()
    return Predictions(
        actual,
        (ModelPredictions(PRACTICE_MODEL, 0, predicted),),
        SamplingDesign(np.arange(len(actual))),
        remarks=("These values are for practice.",),
    )


@np.errstate(all="ignore")
def working(pairs: Pairs) -> dict[str, Floats]:
    """The columns of a table by hand, whose sums give the scores."""
    actual, predicted = np.array(pairs, dtype=float).T
    errors = actual - predicted
    return {
        "Error": errors,
        "|Error|": np.abs(errors),
        "Error²": np.square(errors),
        "|Error / actual|": np.abs(ratio(errors, actual)),
        "(Actual − mean)²": np.square(actual - actual.mean()),
    }


@np.errstate(all="ignore")
def pair_questions(pairs: Pairs) -> list[ScoreQuestion]:
    """Each with the wrong answers that its usual slips give."""
    predictions, size = pair_predictions(pairs), len(pairs)
    actual, predicted = predictions.actual, predictions.models[0].values
    scores = RegressionScorer(predictions.truth(), False, ESSENTIAL_REGRESSION_METRICS)(predicted)
    mse, rmse, mae, mape, r2 = (scores[metric.key].value for metric in ESSENTIAL_REGRESSION_METRICS)
    errors, undivided = (
        actual - predicted,
        f"That is the sum. Divide it by the number of rows, {size}.",
    )
    one_less, signs = (
        f"You divided by {size - 1}. Divide by {size}.",
        "Take the size of each error, without its sign.",
    )
    slips = {
        MSE: {
            undivided: mse * size,
            "That is RMSE. MSE has no square root.": rmse,
            "That is MAE. Square each error first.": mae,
            one_less: ratio(mse * size, size - 1),
            "Square each error before you take the mean.": mae * mae,
        },
        RMSE: {
            "That is MSE. You forgot the square root.": mse,
            "That is MAE. Square each error first.": mae,
            f"Divide by {size} before you take the square root.": rmse * math.sqrt(size),
            "Take the square root last, after dividing.": rmse / math.sqrt(size),
            one_less: math.sqrt(ratio(mse * size, size - 1)),
        },
        MAE: {
            undivided: mae * size,
            signs: errors.mean(),
            f"{signs} Then they cannot cancel.": -errors.mean(),
            "That is RMSE. MAE squares nothing.": rmse,
        },
        MAPE: {
            "That is a share. Multiply it by 100.": mape / 100,
            undivided: mape * size,
            "Divide each error by the actual value, not by the prediction.": 100
            * np.abs(ratio(errors, predicted)).mean(),
            signs: 100 * ratio(errors, actual).mean(),
            "Divide each error by its own actual value, and then take the mean.": 100
            * ratio(mae, np.abs(actual).mean()),
        },
        R2: {
            "That is the share that is not explained. Subtract it from 1.": 1 - r2,
            "Check the sign. R² can be below 0.": -r2,
            "Divide a sum by a sum, or a mean by a mean.": 1 - (1 - r2) / size,
        },
    }
    return [ScoreQuestion(metric, scores[metric.key].value, own) for metric, own in slips.items()]


def pairs_exercise(student: str) -> Exercise:
    pairs = draw_pairs(student)
    padded = pairs + [[math.nan, math.nan]] * (_MOST_DRAWN - len(pairs))
    names = "Actual", "Predicted"
    return Exercise(
        student,
        "A model made these predictions. An error is the actual value minus the predicted one.",
        ["Row", *names],
        [[str(row), *map(text.exact, pair)] for row, pair in enumerate(pairs, start=1)],
        {
            f"{name} {row}": pair[side]
            for side, name in enumerate(names)
            for row, pair in enumerate(padded, start=1)
        },
        pair_questions(pairs),
    )
