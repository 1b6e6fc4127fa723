"""Many fitted models' predictions, and the curves of their scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .averages import AVERAGED, Averager
from .basics import Floats, InputError, Ints
from .calibration import METRICS as PROBABILITY_METRICS
from .calibration import Event, Judge
from .errors import MSE, REGRESSION_METRICS, RMSE
from .labels import ACCURACY, LABEL_SCORES, label_estimates
from .matrix import binary_counts
from .metric import Metric
from .predictions import Model, Predictions
from .probabilities import BRIER, LOG_LOSS, LossSums, add_up_losses
from .ranks import RANKING_METRICS, rank_sums
from .sample import Sample
from .sweep import Sweep
from .target import Target, mean_of

MOST_FITS = 5000
MOST_KEPT = 100_000_000  # predicted values, which are kept so that another score needs no refit


def check_size(fits: int, kept: int) -> None:
    if fits > MOST_FITS:
        raise InputError(f"This needs {fits:,} fits; the limit is {MOST_FITS:,}. Use fewer folds.")
    if kept > MOST_KEPT:
        raise InputError(
            f"This makes {kept:,} predictions; the limit is {MOST_KEPT:,}. Use a sample "
            "of the data."
        )


def scores_for(classes: Sequence[str]) -> list[Metric]:
    """The default comes first."""
    known = (
        (*LABEL_SCORES, *RANKING_METRICS, *PROBABILITY_METRICS) if classes else REGRESSION_METRICS
    )
    return [
        metric for metric in dict.fromkeys((ACCURACY if classes else RMSE, *known)) if metric.better
    ]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The data's target. With many classes and no `positive`, scores are macro averages."""

    actual: np.ndarray
    weights: Floats | None
    classes: tuple[str, ...]
    positive: int | None = None

    @property
    def squared_error(self) -> Metric:
        return BRIER if self.classes else MSE

    def is_by_class(self, metric: Metric) -> bool:
        """Whether a score depends on the positive class."""
        return metric in (*AVERAGED, *RANKING_METRICS, *PROBABILITY_METRICS[5:])

    def baseline(self, training: Ints, rows: Ints) -> "Predicted":
        weights = None if self.weights is None else self.weights[training]
        if not self.classes:
            return Predicted(rows, np.full(len(rows), mean_of(self.actual[training], weights)))
        totals = np.bincount(self.actual[training], weights, len(self.classes))
        shares = np.tile(totals / totals.sum(), (len(rows), 1))
        return Predicted(rows, np.full(len(rows), totals.argmax()), shares)

    @np.errstate(all="ignore")
    def score(self, metric: Metric, predicted: "Predicted") -> float:
        actual, labels, p = self.actual[predicted.rows], predicted.values, predicted.probabilities
        sample = Sample(
            np.arange(len(actual)), None if self.weights is None else self.weights[predicted.rows]
        )
        if p is None:
            return Target(actual, sample, False, [metric])(labels)[metric.name].value
        positive = self.positive if self.is_by_class(metric) or len(self.classes) == 2 else None
        if metric in (BRIER, LOG_LOSS):
            return metric.estimate(LossSums(*add_up_losses(actual, p, sample.weights)[0])).value
        if metric in PROBABILITY_METRICS:
            model = Model("", 0, p)
            judge = Judge(Predictions(actual, (model,), sample, self.classes), Event(positive))
            return judge(model).estimates[metric.name].value
        if metric in RANKING_METRICS:
            places = np.unique(actual) if positive is None else [positive]
            sweeps = (Sweep.of(p[:, place], actual == place, sample.weights) for place in places)
            return float(
                np.mean([metric.estimate(rank_sums(sweep, False)).value for sweep in sweeps])
            )
        if positive is None:
            return (
                Averager(actual, sample, self.classes, False)
                .estimates(labels, ["macro"])[0][metric.name]
                .value
            )
        counts = binary_counts(actual == positive, labels == positive, sample)
        return label_estimates([metric], counts, "", False)[metric.name].value

    def disagreement(self, one: "Predicted", other: "Predicted") -> float:
        """Half the squared gap between two independent models, which estimates their variance."""
        if one.probabilities is None or other.probabilities is None:
            gaps = np.square(one.values - other.values)
        else:
            gaps = np.square(one.probabilities - other.probabilities)[
                :, int(len(self.classes) == 2) :
            ].sum(axis=1)
        return mean_of(gaps, None if self.weights is None else self.weights[one.rows]) / 2


@dataclass(frozen=True, eq=False)
class Predicted:
    rows: Ints
    values: np.ndarray
    probabilities: Floats | None = None


@dataclass(frozen=True, eq=False)
class Fit:
    """One model's predictions. `line` is what it predicts along a single feature."""

    training: Predicted
    validation: Predicted
    line: Floats | None = None
    converged: bool = True
    known: dict[tuple[str, int | None], tuple[float, float]] = field(default_factory=dict)

    def scores(self, outcomes: Outcomes, metric: Metric) -> tuple[float, float]:
        if (key := (metric.name, outcomes.positive)) not in self.known:
            self.known[key] = (
                outcomes.score(metric, self.training),
                outcomes.score(metric, self.validation),
            )
        return self.known[key]


@dataclass(frozen=True, eq=False)
class Series:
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
    def error(self) -> Floats:
        """The standard error of the mean."""
        return self.sd / np.sqrt(np.maximum(self.counts, 1))
