"""Many fitted models' predictions, and the curves of their scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from orangecontrib.modeleval.core.data import Focus, GroundTruth
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.metrics.labels import ACCURACY
from orangecontrib.modeleval.core.metrics.registry import METRICS, SCORERS
from orangecontrib.modeleval.core.metrics.regression.definitions import RMSE
from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.util import Floats, InputError, Ints, mean_of, rows_of, text

MAX_FITS = 5000
MAX_KEPT = 100_000_000  # predicted values, which are kept so that another score needs no refit


def check_size(fits: int, kept: int) -> None:
    if fits > MAX_FITS:
        raise InputError(f"This needs {fits:,} fits; the limit is {MAX_FITS:,}. Use fewer folds.")
    if kept > MAX_KEPT:
        raise InputError(
            f"This makes {kept:,} predictions; the limit is {MAX_KEPT:,}. Use a sample of the data."
        )


def scores_for(classes: Sequence[str]) -> list[Metric]:
    """The default comes first."""
    metrics = dict.fromkeys((ACCURACY if classes else RMSE, *METRICS[bool(classes)]))
    return [metric for metric in metrics if metric.better]


@dataclass(frozen=True, eq=False)
class Predicted:
    """One model's predictions for some of the data's rows."""

    rows: Ints
    values: np.ndarray
    probabilities: Floats | None = None
    _scores: dict[tuple[str, int | None], float] = field(default_factory=dict)

    @classmethod
    def by_baseline(cls, truth: GroundTruth, training: Ints, rows: Ints) -> "Predicted":
        learned = truth.subset(training)
        if not truth.classes:
            return cls(rows, np.full(len(rows), mean_of(learned.actual, learned.sample.weights)))
        totals = learned.class_totals
        shares = np.tile(totals / totals.sum(), (len(rows), 1))
        return cls(rows, np.full(len(rows), totals.argmax()), shares)

    def score(self, truth: GroundTruth, metric: Metric) -> float:
        """One metric of these predictions. With many classes, only one that needs it uses
        `positive`.
        """
        if len(truth.classes) > 2 and not metric.averaging:
            truth = replace(truth, positive=None)
        predicted = self.probabilities if metric.family.needs_probabilities else self.values
        assert predicted is not None
        if (key := (metric.key, truth.positive)) not in self._scores:
            self._scores[key] = SCORERS[metric.family](truth).value(metric, predicted, self.rows)
        return self._scores[key]

    def disagreement(self, other: "Predicted", truth: GroundTruth) -> float:
        """Half the squared gap between two independent models, which estimates their variance."""
        if self.probabilities is None or other.probabilities is None:
            gaps = np.square(self.values - other.values)
        else:
            squares = np.square(self.probabilities - other.probabilities)
            gaps = squares[:, 1] if len(truth.classes) == 2 else squares.sum(axis=1)
        return mean_of(gaps, rows_of(truth.sample.weights, self.rows)) / 2


@dataclass(frozen=True, eq=False)
class Fit:
    """One model's predictions. `line` is what it predicts along a single feature."""

    training: Predicted
    validation: Predicted
    line: Floats | None = None
    converged: bool = True


@dataclass(frozen=True, eq=False)
class FoldScores:
    """A score at each step (rows) in each fold (columns), NaN where there is none."""

    by_fold: Floats

    @property
    def counts(self) -> Floats:
        return np.isfinite(self.by_fold).sum(axis=-1) + 0.0

    @property
    def mean(self) -> Floats:
        return np.nansum(self.by_fold, axis=-1) / np.where(self.counts > 0, self.counts, math.nan)

    @property
    def sd(self) -> Floats:
        squares = np.nansum(np.square(self.by_fold - self.mean[..., np.newaxis]), axis=-1)
        return np.sqrt(squares / np.where(self.counts > 1, self.counts - 1, math.nan))

    @property
    def standard_error(self) -> Floats:
        """The standard error of the mean."""
        return self.sd / np.sqrt(np.maximum(self.counts, 1))


@dataclass(frozen=True, eq=False)
class ChosenScore:
    """The score that a widget draws, for the class that is chosen. A regression has no `focus`."""

    metric: Metric
    truth: GroundTruth
    focus: Focus | None
    offered: Sequence[Metric]

    @classmethod
    def of(
        cls, truth: GroundTruth, focus: Focus | None, key: str, offered: Sequence[Metric] = ()
    ) -> "ChosenScore":
        offered = offered or scores_for(truth.classes)
        metric = next((metric for metric in offered if metric.key == key), offered[0])
        positive = focus.scored_class(all_classes=False) if focus else None
        return cls(metric, replace(truth, positive=positive), focus, offered)

    @property
    def is_by_class(self) -> bool:
        return self.focus is not None and bool(self.metric.averaging)

    @property
    def heading(self) -> str:
        if not self.is_by_class:
            return self.metric.key
        if self.truth.positive is None:
            return f"{self.metric.key} ({self.metric.averaging})"
        return f"{self.metric.key} for {text.quoted(self.truth.positive_name)}"

    def of_baseline(self, plan: FoldPlan) -> FoldScores:
        turns = ((plan.training(turn), rows) for turn, rows in enumerate(plan.tests))
        baselines = (Predicted.by_baseline(self.truth, *turn) for turn in turns)
        return FoldScores(np.array([one.score(self.truth, self.metric) for one in baselines]))
