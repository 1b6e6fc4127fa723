"""Models and learners with a threshold or a recalibration.

Save Model pickles the model's class path and attributes, so those are a file format: keep them, or
migrate them in `__setstate__`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Table

from orangecontrib.modeleval.bridge.data.digests import digest_of
from orangecontrib.modeleval.bridge.data.duplicates import identical_rows
from orangecontrib.modeleval.bridge.learning.inner_cv import inner_predictions
from orangecontrib.modeleval.bridge.learning.probes import RefusedModel, checked, seal_of
from orangecontrib.modeleval.bridge.results import RecordedName, record_of
from orangecontrib.modeleval.core.data import (
    Calibrator,
    Chosen,
    Focus,
    Predictions,
    Prevalence,
    Recalibration,
    Record,
    RowDigest,
    Step,
    Threshold,
)
from orangecontrib.modeleval.core.metrics.labels import labels_of
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import sweep_of
from orangecontrib.modeleval.core.recalibration.calibrators import (
    CalibratorFitter,
    apply_by_name,
    apply_calibrator,
)
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule
from orangecontrib.modeleval.core.thresholds.search import restricted
from orangecontrib.modeleval.core.util import Floats, InputError, text


class AdjustedModel(Model):
    """Takes data as its base model does, and then works on that model's probabilities.

    `modeleval_record` is its `Record` as built-in values.
    """

    def __init__(self, base_model: Model, name: str, record: Record | None) -> None:
        super().__init__(base_model.domain, getattr(base_model, "original_domain", None))
        self.base_model, self.name = base_model, name
        self.original_data = getattr(base_model, "original_data", None)
        self.modeleval_record = (record or self._unknown_record()).plain()

    def __getstate__(self) -> dict[str, Any]:
        """The innermost of our models seals its base model. A refused one keeps its first seal."""
        state, base = dict(super().__getstate__()), self.base_model
        if isinstance(base, RefusedModel):
            state.update(base_model=base.model, modeleval_seal=base.seal)
        elif not isinstance(base, AdjustedModel):
            state.update(modeleval_seal=seal_of(base))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.base_model = checked(self.base_model, self.__dict__.pop("modeleval_seal", None))
        if "modeleval_record" not in state:  # format 1
            self.modeleval_record = self._unknown_record().plain()

    def _unknown_record(self) -> Record:
        """For when nothing says how its own step was chosen."""
        raise NotImplementedError

    def adjust(self, probabilities: Floats) -> tuple[Floats, Floats]:
        """The labels and the probabilities to give out, by the model's own classes."""
        raise NotImplementedError

    def data_to_model_domain(self, data: Table, *progress: Any) -> Table:
        return self.base_model.data_to_model_domain(data, *progress)

    def predict(self, X: Any) -> tuple[Floats, Floats]:
        return self.adjust(np.asarray(self.base_model(X, Model.Probs), dtype=float))

    def predict_storage(self, data: Table) -> tuple[Floats, Floats]:
        return self.predict(data)


class ThresholdModel(AdjustedModel):
    """Predicts the class named `positive_class` wherever its probability reaches `threshold`."""

    def __init__(
        self, base_model: Model, positive_class: str, threshold: float, record: Record | None = None
    ) -> None:
        base_model = without_threshold(base_model)
        self.positive_class, self.threshold = positive_class, threshold
        name = f"{model_name(base_model)} (threshold {text.exact(threshold)})"
        super().__init__(base_model, name, record)

    @override
    def _unknown_record(self) -> Record:
        positive = self.positive_class
        step = Threshold(chosen=Chosen.UNKNOWN, positive_class=positive, value=self.threshold)
        return replace(record_of(self.base_model).then(step), positive_class=positive)

    @override
    def adjust(self, probabilities: Floats) -> tuple[Floats, Floats]:
        positive = self.domain.class_var.values.index(self.positive_class)
        return labels_of(probabilities, positive, self.threshold), probabilities


class RecalibratedModel(AdjustedModel):
    """Puts probabilities through a map that was fitted on these `classes`, in this order."""

    def __init__(
        self,
        base_model: Model,
        fitted_map: Calibrator,
        classes: Sequence[str],
        record: Record | None = None,
    ) -> None:
        base_model = without_threshold(base_model)
        self.fitted_map, self.classes = fitted_map, list(classes)
        super().__init__(base_model, f"{model_name(base_model)} ({fitted_map[0]})", record)

    @override
    def _unknown_record(self) -> Record:
        fitted, classes = self.fitted_map, tuple(self.classes)
        step = Recalibration(
            chosen=Chosen.UNKNOWN, method=fitted[0], fitted_map=fitted, classes=classes
        )
        return record_of(self.base_model).then(step)

    @override
    def adjust(self, probabilities: Floats) -> tuple[Floats, Floats]:
        mapped = apply_by_name(
            self.fitted_map, self.classes, self.domain.class_var.values, probabilities
        )
        return labels_of(mapped), mapped


def without_threshold(model: Model) -> Model:
    return model.base_model if isinstance(model, ThresholdModel) else model


def why_refused(model: Model) -> str:
    """Why a loaded model does not predict under these libraries. It is empty if it does."""
    while isinstance(model, AdjustedModel):
        model = model.base_model
    return model.reason if isinstance(model, RefusedModel) else ""


def model_name(model: Model) -> str:
    return str(getattr(model, "name", type(model).__name__))


def with_steps(model: Model, record: Record, steps: Sequence[Step]) -> Model:
    """The model with these of the record's steps. The record's other steps are in it already."""
    for step in steps:
        index = next(index for index, other in enumerate(record.steps) if other is step)
        so_far = replace(record, steps=record.steps[: index + 1])
        if isinstance(step, Threshold):
            model = ThresholdModel(model, step.positive_class, float(step.value), so_far)
        elif isinstance(step, Recalibration) and step.fitted_map:
            model = RecalibratedModel(model, step.fitted_map, step.classes, so_far)
    return model


class AdjustingLearner(Learner):
    """One step of a chain of learners, which are all fitted on one inner cross-validation.

    So each step sees the same maps as the final model has. Preprocessing is left to the first
    learner, which does it inside each inner fold. `upstream` has the choices that hold before it.
    """

    supports_weights = True
    base_learner: Learner

    def __init__(
        self, base_learner: Learner, use_weights: bool, what: str, upstream: Record | None
    ) -> None:
        super().__init__()
        earlier = learner_record(base_learner)
        self.upstream = replace(upstream or earlier, steps=earlier.steps)
        if isinstance(base_learner, ThresholdLearner):  # any later step replaces a threshold
            base_learner = base_learner.base_learner
        self.base_learner, self.use_weights = base_learner, use_weights
        self.name = RecordedName.of(f"{base_learner.name} ({what})", self.record())

    @property
    def needs_predictions(self) -> bool:
        return True

    def record(self) -> Record:
        """The record after this learner's own step, which is not fitted yet."""
        raise NotImplementedError

    def fit_step(
        self, inner: Predictions, data: Table, before: Record, rows: RowDigest
    ) -> tuple[Record, Predictions]:
        """The record with its own step fitted, and the inner predictions after that step."""
        raise NotImplementedError

    @override
    def incompatibility_reason(self, domain: Domain) -> str | None:
        if not domain.has_discrete_class:
            return "A categorical target is needed."
        return self.base_learner.incompatibility_reason(domain)

    @override
    def fit_storage(self, data: Table) -> Model:
        chain = [self]
        while isinstance(chain[0].base_learner, AdjustingLearner):
            chain.insert(0, chain[0].base_learner)
        first, labelled = chain[0].base_learner, data[~np.isnan(data.Y)]
        predicts = any(learner.needs_predictions for learner in chain)
        inner = inner_predictions(
            first if predicts else None, labelled, self.use_weights, self.upstream.group_by
        )
        record, rows = Record(), digest_of(labelled, np.arange(len(labelled)))
        for learner in chain:
            before = replace(learner.upstream, steps=record.steps)
            prevalence = before.prevalence
            if prevalence and not prevalence.positive_class:
                prevalence = Prevalence(Focus.of(inner).positive_name, prevalence.share)
            weighted = inner.at_prevalence(prevalence)
            record, mapped = learner.fit_step(weighted, labelled, before, rows)
            inner = replace(inner, models=mapped.models)
        return with_steps(first(data), record, record.steps)


def learner_record(learner: Learner | None) -> Record:
    return learner.record() if isinstance(learner, AdjustingLearner) else Record()


class ThresholdLearner(AdjustingLearner):
    """Tunes a threshold by cross-validation within the training data, then fits on all of it.

    An empty `positive_class` is chosen from the training data, as the widgets would.
    """

    def __init__(
        self,
        base_learner: Learner,
        rule: TuningRule,
        positive_class: str = "",
        use_weights: bool = True,
        upstream: Record | None = None,
    ) -> None:
        self.rule, self.positive_class = rule, positive_class
        what = "tuned" if rule.tunes else f"threshold {text.exact(rule.threshold)}"
        super().__init__(base_learner, use_weights, what, upstream)

    @property
    @override
    def needs_predictions(self) -> bool:
        return self.rule.tunes

    @override
    def record(self) -> Record:
        step = {"chosen": Chosen.IN_TRAINING} if self.rule.tunes else {"value": self.rule.threshold}
        return self.rule.recorded(self.upstream, self.positive_class, **step)

    @override
    def fit_step(
        self, inner: Predictions, data: Table, before: Record, rows: RowDigest
    ) -> tuple[Record, Predictions]:
        self.rule.check()
        if self.positive_class and self.positive_class not in inner.classes:
            raise InputError("The data lacks the positive class that Threshold Tuner names.")
        focus = Focus.of(inner, "", self.positive_class)
        if not self.rule.tunes:
            return self.rule.recorded(before, focus.positive_name, value=self.rule.threshold), inner
        sweep = sweep_of(focus.model.values, inner.actual, inner.sample, focus.positive)
        if not (len(sweep.positives) and len(sweep.negatives)):
            raise InputError("Tuning a threshold needs both positive and negative rows.")
        identical = identical_rows(data, inner.sample.table_rows)
        closed = identical.ranges(focus.model.values[:, focus.positive])
        choice = self.rule.choose(restricted(sweep, closed))
        if choice.nearest is not None:
            raise InputError(
                f"No threshold meets the bound; the nearest is {text.at_most(choice.nearest)}."
                + (f" It needs {choice.needed:,} rows." if choice.needed else "")
            )
        record = self.rule.recorded(before, focus.positive_name, value=choice.threshold, rows=rows)
        return record, inner


class RecalibratingLearner(AdjustingLearner):
    """Fits a map on a cross-validation of the training data, then its model on all of it."""

    def __init__(
        self,
        base_learner: Learner,
        method: str,
        use_weights: bool = True,
        upstream: Record | None = None,
    ) -> None:
        self.method = method
        super().__init__(base_learner, use_weights, method, upstream)

    @override
    def record(self) -> Record:
        prevalence = self.upstream.prevalence
        step = Recalibration(chosen=Chosen.IN_TRAINING, prevalence=prevalence, method=self.method)
        return self.upstream.then(step)

    @override
    def fit_step(
        self, inner: Predictions, data: Table, before: Record, rows: RowDigest
    ) -> tuple[Record, Predictions]:
        model, one_part = inner.models[0], np.zeros(len(inner.actual), dtype=np.int8)
        fitted = CalibratorFitter(model.values, inner.actual, inner.sample, one_part).fit(
            self.method
        )
        step = Recalibration(
            chosen=Chosen.HERE,
            rows=rows,
            prevalence=inner.provenance.prevalence,
            method=self.method,
            fitted_map=fitted,
            classes=inner.classes,
        )
        mapped = replace(model, values=apply_calibrator(fitted, model.values))
        return before.then(step), replace(inner, models=(mapped,))
