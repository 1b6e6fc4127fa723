"""The widgets' figures for scripts and notebooks, from `Results` or from plain arrays.

>>> scores = confusion_scores(["ill", "ill", "well"], ["ill", "well", "well"], positive_class="ill")
>>> scores["Recall"].value
0.5
>>> print(scores.explain("Recall").equation)
Recall = TP / (TP + FN) = 1 / (1 + 1) = 0.500
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike
from Orange.base import Learner
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.outputs import orange_table, scores_table
from orangecontrib.modeleval.bridge.jobs.cross_validation import Shown, validate
from orangecontrib.modeleval.bridge.learning.fitting import Preprocessor
from orangecontrib.modeleval.bridge.learning.validation import FoldSettings
from orangecontrib.modeleval.bridge.results import (
    Needs,
    PredictedArrays,
    class_name,
    read_results,
    results_from_arrays,
)
from orangecontrib.modeleval.core.analyses.confusion.evaluate import Confusion, evaluate_confusion
from orangecontrib.modeleval.core.analyses.regression.evaluate import (
    Regression,
    evaluate_regression,
)
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.metrics.regression.definitions import REGRESSION_METRICS
from orangecontrib.modeleval.core.tables import ScoreRow, WorkedExample, scores_text
from orangecontrib.modeleval.core.util import InputError, Memo, no_progress

__all__ = [
    "Estimate",
    "InputError",
    "Scores",
    "confusion_scores",
    "cross_validate",
    "regression_scores",
]


class Scores:
    """The scores of some models.

    `scores["RMSE"]` is one model's `Estimate`, and `scores["Tree", "RMSE"]` that of any.
    """

    def __init__(self, evaluation: Regression | Confusion) -> None:
        self._evaluation, self._sheet = evaluation, evaluation.sheet
        self.models = [row.model for row in self._sheet.rows]
        self.metrics = [metric.key for metric in self._sheet.metrics]
        self.warnings = list(map(str, self._sheet.messages))

    def __getitem__(self, key: str | tuple[str, str]) -> Estimate:
        model, metric = ("", key) if isinstance(key, str) else key
        return self._row(model).estimates[_known(metric, self.metrics, "score")]

    def __iter__(self) -> Iterator[str]:
        return iter(self.metrics)

    def keys(self) -> list[str]:
        return self.metrics

    def explain(self, metric: str, model: str = "") -> WorkedExample:
        """What the formula panel shows. Print it."""
        index = self.metrics.index(_known(metric, self.metrics, "score"))
        return WorkedExample.of(self._sheet, self._row(model), self._sheet.metrics[index])

    def table(self, output: str = "Scores") -> Table:
        """The table that the widget sends under this name."""
        others = self._evaluation.tables
        if _known(output, ["Scores", *others], "table") == "Scores":
            return scores_table(self._sheet)
        return orange_table(others[output].columns)

    def __repr__(self) -> str:
        return scores_text(self._sheet)

    def _row(self, model: str) -> ScoreRow:
        model = model or self._evaluation.focus.model.name
        return self._sheet.rows[self.models.index(_known(model, self.models, "model"))]


def regression_scores(
    actual: Results | ArrayLike,
    predicted: PredictedArrays | None = None,
    *,
    weights: ArrayLike | None = None,
    folds: ArrayLike | None = None,
    use_weights: bool = True,
    model_name: str = "",
    metrics: Iterable[str] | None = None,
    intervals: bool = True,
) -> Scores:
    """What Regression Metrics gives. Naming `metrics`, or leaving out `intervals`, saves time."""
    results = _results(actual, predicted, weights, folds, Needs.NUMBERS)
    known = {metric.key: metric for metric in REGRESSION_METRICS}
    names = known if metrics is None else [metrics] if isinstance(metrics, str) else metrics
    chosen = [known[_known(name, list(known), "score")] for name in dict.fromkeys(names)]
    if not chosen:
        raise InputError("Name at least one score, or leave `metrics` out.")
    focus = _focus(results, Needs.NUMBERS, use_weights, model_name, "")
    return Scores(evaluate_regression(focus, metrics=chosen, intervals=intervals))


def confusion_scores(
    actual: Results | ArrayLike,
    predicted: PredictedArrays | None = None,
    *,
    weights: ArrayLike | None = None,
    folds: ArrayLike | None = None,
    use_weights: bool = True,
    model_name: str = "",
    positive_class: Any = "",
    average: str = "",
    costs: Mapping[tuple[Any, Any], float] | None = None,
    intervals: bool = True,
) -> Scores:
    """What Confusion Scores gives. `costs` maps (actual class, predicted class) to a price.

    Without `costs`, results from Threshold Tuner bring their own.
    """
    results = _results(actual, predicted, weights, folds, Needs.LABELS)
    focus = _focus(results, Needs.LABELS, use_weights, model_name, positive_class)
    classes = focus.predictions.classes
    if average and not focus.is_averaged(positive_class == ""):
        raise InputError("An average needs more than two classes, and no positive class.")
    prices = [
        [*(_class(label, classes) for label in cell), cost] for cell, cost in (costs or {}).items()
    ]
    return Scores(
        evaluate_confusion(
            focus,
            no_progress,
            bool(average),
            average or "macro",
            None if costs is None else prices,
            intervals=intervals,
        )
    )


def cross_validate(
    data: Table,
    learners: Learner | Sequence[Learner],
    preprocessor: Preprocessor | None = None,
    **settings: Any,
) -> Results:
    """The Evaluation Results of Cross-Validate. `settings` are named as in the widget."""
    learners = [learners] if isinstance(learners, Learner) else list(learners)
    if not learners:
        raise InputError("Give at least one learner.")
    done = validate(data, learners, preprocessor, FoldSettings(**settings), Shown(), Memo())
    for message in done.messages:
        warnings.warn(str(message), stacklevel=2)
    return done.results


def _results(
    actual: Any, predicted: PredictedArrays | None, weights: Any, folds: Any, needs: Needs
) -> Results:
    if not isinstance(actual, Results):
        if predicted is None:
            raise InputError("Give Results, or the actual values and the predicted ones.")
        return results_from_arrays(actual, predicted, weights, folds, needs is Needs.LABELS)
    if not (predicted is weights is folds is None):
        raise InputError("Results hold their own predictions, weights and folds. Leave those out.")
    return actual


def _focus(results: Results, needs: Needs, use_weights: bool, model: str, positive: Any) -> Focus:
    """Where a widget would fall back to a default, a script gets an error."""
    predictions = read_results(results, needs, use_weights)
    if model:
        _known(model, [scored.name for scored in predictions.models], "model")
    return Focus.of(
        predictions, model, "" if positive == "" else _class(positive, predictions.classes)
    )


def _class(label: Any, classes: Sequence[str]) -> str:
    """True, 1 and 1.0 are the same label, as they are in Python."""
    name = class_name(label)
    twin = {"1": "True", "0": "False", "True": "1", "False": "0"}.get(name)
    alike = not isinstance(label, str) and name not in classes and twin in classes
    return _known(twin if twin and alike else name, classes, "class")


def _known(name: str, known: Sequence[str], what: str) -> str:
    if name not in known:
        raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(known[:20])}.")
    return name
