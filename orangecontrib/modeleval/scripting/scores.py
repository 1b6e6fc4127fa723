"""Regression Metrics and Confusion Scores."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Unpack

from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.analyses.confusion.evaluate import evaluate_confusion
from orangecontrib.modeleval.core.analyses.regression.evaluate import evaluate_regression
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.metrics.labels import MEASURES
from orangecontrib.modeleval.core.metrics.regression.definitions import REGRESSION_METRICS
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import InputError, no_progress

from .checks import checked, known, known_class
from .predictions import Evaluated, Reading, Source
from .result import Scores


@checked
def regression_scores(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    metrics: Iterable[str] | None = None,
    intervals: bool = True,
    **reading: Unpack[Reading],
) -> Scores:
    """What Regression Metrics gives. Naming `metrics`, or leaving out `intervals`, saves time."""
    by_key = {metric.key: metric for metric in REGRESSION_METRICS}
    names: Any = by_key if metrics is None else metrics
    names = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    chosen = [by_key[known(name, by_key, "score")] for name in dict.fromkeys(names)]
    if not chosen:
        raise InputError("Name at least one score, or leave `metrics` out.")
    focus = Source.of(actual, predicted, Needs.NUMBERS, reading).focus
    done = evaluate_regression(focus, metrics=chosen, intervals=intervals)
    return Scores(done, done.tables, shown=done.sheet.metrics)


@checked
def confusion_scores(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    all_classes: bool = False,
    average: str = "",
    measure: str = "counts",
    costs: Mapping[tuple[Any, Any], float] | None = None,
    intervals: bool = True,
    **reading: Unpack[Reading],
) -> Scores:
    """What Confusion Scores gives. `costs` maps (actual class, predicted class) to a price.

    Without `costs`, results from Threshold Tuner bring their own.
    """
    focus = Source.of(actual, predicted, Needs.LABELS, reading).focus
    if average and not focus.is_averaged(reading.get("positive_class", "") == ""):
        raise InputError("An average needs more than two classes, and no positive class.")
    prices = None if costs is None else _prices(costs, focus.predictions.classes)
    done = evaluate_confusion(
        focus, no_progress, all_classes or bool(average), average or "macro", prices, intervals
    )
    matrix = done.matrix_table(known(measure, MEASURES, "measure"))
    shown = _with_costs(done.sheet) if costs else done.sheet.shown(everything=True)
    return Scores(done, done.tables | {"Matrix": matrix}, shown=shown)


def _prices(costs: Any, classes: tuple[str, ...]) -> list[list[Any]]:
    if not isinstance(costs, Mapping) or not all(
        isinstance(cell, tuple) and len(cell) == 2 and "" not in cell and isinstance(cost, Real)
        for cell, cost in costs.items()
    ):
        raise InputError("Give `costs` as {(actual class, predicted class): number}.")
    return [[*(known_class(own, classes) for own in cell), cost] for cell, cost in costs.items()]


def _with_costs(sheet: ScoreSheet) -> list[Metric]:
    shown = sheet.shown(everything=True)
    return [*shown, *(m for m in sheet.metrics if "cost" in m.unit and m not in shown)]
