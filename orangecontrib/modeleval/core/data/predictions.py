"""The one validated, immutable view of some models' predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Progress,
    RowSelection,
    rows_of,
    side_by_side,
    sums_by,
    text,
)

from .ground_truth import GroundTruth
from .provenance import Prevalence, Provenance, Record
from .sampling_design import SamplingDesign, class_scales

BASELINE = "Baseline"
LEAVE_ONE_OUT = "leave-one-out"
NO_THRESHOLD = "it is a raw score with no threshold yet, which Threshold Tuner can set"
NO_PROBABILITY = "it is a raw score, which Calibration Diagram can turn into a probability"
LIMITS = {"predictions per model": 10_000_000, "models": 50, "classes": 2_000}


def check_limits(predictions: int, models: int, classes: int) -> None:
    for size, (what, limit) in zip((predictions, models, classes), LIMITS.items(), strict=True):
        if size > limit:
            raise InputError(f"These results have {size:,} {what}; the limit is {limit:,}.")


@dataclass(frozen=True, eq=False)
class ModelPredictions:
    """One model's predictions: a value or class index per row, or a probability per class.

    `position` is the model's place in the input, which gives it the same colour everywhere.
    `original` are its probabilities before a widget upstream recalibrated them, if one did.
    """

    name: str
    position: int
    values: np.ndarray
    original: Floats | None = None


def for_models[Result](
    work: Callable[[ModelPredictions], Result],
    models: Sequence[ModelPredictions],
    progress: Progress,
) -> dict[str, Result]:
    """What `work` gives for each model, by name. It may run on several threads at once."""
    found = side_by_side(work, models, len(models[0].values), progress)
    return {model.name: result for model, result in zip(models, found, strict=True)}


@dataclass(frozen=True)
class UnusableModel:
    name: str
    position: int
    reason: str


@dataclass(frozen=True, eq=False)
class Predictions:
    """At least one model's predictions for the same, complete rows. The arrays are read-only.

    `classes` is empty for a regression. `sampling` and `remarks` are phrases for the reader: how
    the rows were resampled (empty if they were not), and what was left out or weighted.
    """

    actual: np.ndarray
    models: tuple[ModelPredictions, ...]
    sample: SamplingDesign
    classes: tuple[str, ...] = ()
    target: str = ""
    unusable: tuple[UnusableModel, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
    sampling: str = ""
    remarks: tuple[str, ...] = ()
    is_time: bool = False
    has_whole_weights: bool = False  # so that they could be counts of rows
    is_rolling: bool = False  # each fold is later than its training rows; groups are blocks of time
    data_size: int = 0  # the rows that the folds were drawn from, tested or not
    baseline_column: str = ""  # of a regression, in place of the mean
    baseline: Floats | None = None  # that column's values
    probabilistic: "Predictions | None" = None  # beside labels: the same rows' probabilities
    collected: "Predictions | None" = None  # the same rows, before they were given a prevalence

    def record(self, model: str) -> Record:
        return self.provenance.record(model)

    def at_prevalence(self, prevalence: Prevalence | None) -> "Predictions":
        """These predictions, weighted so that a class has this share; with None, as collected."""
        if prevalence == self.provenance.prevalence:
            return self
        plain = self.collected or self
        if prevalence is None or prevalence.positive_class not in self.classes:
            return plain
        is_positive = plain.actual == self.classes.index(prevalence.positive_class)
        negatives, positives = sums_by(is_positive, plain.sample.weights, 2).tolist()
        up, down = class_scales(positives, negatives, prevalence.share)
        weights: Floats = np.where(is_positive, float(up), float(down))
        if plain.sample.weights is not None:
            weights *= plain.sample.weights
        name, share = text.quoted(prevalence.positive_class), text.exact(prevalence.share)
        remark = (
            f"An earlier widget has reweighted the rows, so that {name} has a share of {share}."
        )
        weighted = replace(
            plain,
            sample=replace(plain.sample, weights=weights),
            provenance=replace(plain.provenance, prevalence=prevalence),
            remarks=(*plain.remarks, remark),
            collected=plain,
        )
        return weighted.with_probabilities(plain.probabilistic)

    def with_probabilities(self, other: "Predictions | None") -> "Predictions":
        """These predictions, with the models of `other` as `probabilistic`."""
        if other is None:
            return self
        probabilistic = replace(
            self, models=other.models, unusable=other.unusable, probabilistic=None, collected=None
        )
        return replace(self, probabilistic=probabilistic)

    def subset(self, rows: RowSelection) -> "Predictions":
        """All the models' predictions for some of the rows."""
        models = (
            ModelPredictions(
                model.name, model.position, model.values[rows], rows_of(model.original, rows)
            )
            for model in self.models
        )
        return replace(
            self,
            actual=self.actual[rows],
            models=tuple(models),
            sample=self.sample.subset(rows),
            baseline=rows_of(self.baseline, rows),
            probabilistic=self.probabilistic and self.probabilistic.subset(rows),
            collected=self.collected and self.collected.subset(rows),
        )

    def standardised(self) -> "Predictions":
        """These probabilities, with each raw score in the form that a recalibration takes."""
        models = (
            replace(model, values=scale.standardised(model.values, self.classes))
            if (scale := self.provenance.scale(model.name))
            else model
            for model in self.models
        )
        return replace(self, models=tuple(models)) if self.provenance.scales else self

    def truth(self, positive: int | None = None) -> GroundTruth:
        return GroundTruth(self.actual, self.sample, self.classes, positive)

    @cached_property
    def class_totals(self) -> Floats:
        return sums_by(self.actual, self.sample.weights, len(self.classes))

    @cached_property
    def can_be_ranked(self) -> bool:
        """Whether some model was tested on two classes, which is not so in leave-one-out.

        Holding out a row of one class makes that class rarer in training, so that pooled
        probabilities rank the rows backwards (Parker, Günter and Bedo, 2007).
        """
        folds = self.sample.fold_rows.values()
        if not folds or np.count_nonzero(self.class_totals) < 2:
            return self.sampling != LEAVE_ONE_OUT
        return any(np.ptp(self.actual[rows]) for rows in folds)

    @property
    def folds_are_independent(self) -> bool:
        return not (self.is_rolling or self.sample.splits_groups)

    def describe_rows(self) -> str:
        """Which rows the scores are for: "2,201 rows, 10-fold cross-validation"."""
        rows = text.plural(self.sample.distinct_rows, "row")
        if self.sample.repeats:
            rows = f"{len(self.sample):,} predictions for {rows}"
        if self.sample.groups is not None and not self.is_rolling:
            name = text.quoted(self.provenance.group_by or "")
            rows += f" in {self.sample.unit_count:,} groups by {name}"
        return f"{rows}, {self.sampling}" if self.sampling else rows
