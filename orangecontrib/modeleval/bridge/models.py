"""Models and learners with a threshold or a recalibration.

Save Model pickles the model's class path and attributes, so those are a file format: keep them, or
migrate them in `__setstate__`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Table

from ..core import text
from ..core.basics import Floats, InputError
from ..core.focus import Focus
from ..core.maps import Map, MapFitter, apply_by_name
from ..core.rules import Rule
from ..core.sweep import Sweep
from ..core.threshold import decide, most_probable
from .inner import inner_predictions


class AdjustedModel(Model):
    """Takes data as its base model does, and then works on that model's probabilities."""

    def __init__(self, base_model: Model, name: str) -> None:
        super().__init__(base_model.domain, getattr(base_model, "original_domain", None))
        self.base_model, self.name = base_model, name
        self.original_data = getattr(base_model, "original_data", None)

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

    def __init__(self, base_model: Model, positive_class: str, threshold: float) -> None:
        base_model = _without_threshold(base_model)
        super().__init__(
            base_model, f"{model_name(base_model)} (threshold {text.exact(threshold)})"
        )
        self.positive_class, self.threshold = positive_class, threshold

    def adjust(self, probabilities: Floats) -> tuple[Floats, Floats]:
        positive = self.domain.class_var.values.index(self.positive_class)
        labels = decide(probabilities.clip(0, 1), positive, self.threshold).astype(float)
        labels[np.isnan(probabilities).any(axis=1)] = np.nan
        return labels, probabilities


class RecalibratedModel(AdjustedModel):
    """Puts probabilities through a map that was fitted on these `classes`, in this order."""

    def __init__(self, base_model: Model, fitted_map: Map, classes: Sequence[str]) -> None:
        base_model = _without_threshold(base_model)
        super().__init__(base_model, f"{model_name(base_model)} ({fitted_map[0]})")
        self.fitted_map, self.classes = fitted_map, list(classes)

    def adjust(self, probabilities: Floats) -> tuple[Floats, Floats]:
        mapped = apply_by_name(
            self.fitted_map, self.classes, self.domain.class_var.values, probabilities
        )
        return np.where(np.isnan(mapped[:, 0]), np.nan, most_probable(mapped)), mapped


def _without_threshold(model: Model) -> Model:
    return model.base_model if isinstance(model, ThresholdModel) else model


def before_recalibration(model: Model, methods: Sequence[str]) -> Model | None:
    """The model that was recalibrated by these methods to give this one; None if it was not."""
    for method in reversed(methods):
        model = _without_threshold(model)
        if not (isinstance(model, RecalibratedModel) and model.fitted_map[0] == method):
            return None
        model = model.base_model
    return model


def model_name(model: Model) -> str:
    return str(getattr(model, "name", type(model).__name__))


class AdjustingLearner(Learner):
    """Leaves preprocessing to its base learner, which does it inside each inner fold."""

    supports_weights = True

    def __init__(self, base_learner: Learner, use_weights: bool, what: str) -> None:
        super().__init__()
        self.base_learner, self.use_weights = base_learner, use_weights
        self.name = f"{base_learner.name} ({what})"

    def incompatibility_reason(self, domain: Domain) -> str | None:
        if not domain.has_discrete_class:
            return "A categorical target is needed."
        return self.base_learner.incompatibility_reason(domain)


class ThresholdLearner(AdjustingLearner):
    """Tunes a threshold by cross-validation within the training data, then fits on all of it.

    An empty `positive_class` is chosen from the training data, as the widgets would.
    """

    def __init__(
        self, base_learner: Learner, rule: Rule, positive_class: str = "", use_weights: bool = True
    ) -> None:
        super().__init__(
            base_learner,
            use_weights,
            "tuned" if rule.tunes else f"threshold {text.exact(rule.threshold)}",
        )
        self.rule, self.positive_class = rule, positive_class

    def fit_storage(self, data: Table) -> ThresholdModel:
        self.rule.check()
        if self.positive_class and self.positive_class not in data.domain.class_var.values:
            raise InputError("The data lacks the positive class that Threshold Tuner names.")
        learner = self.base_learner if self.rule.tunes else None
        focus = Focus.of(
            inner_predictions(learner, data, self.use_weights), "", self.positive_class
        )
        predictions, threshold = focus.predictions, self.rule.threshold
        if self.rule.tunes:
            is_positive = predictions.actual == focus.positive
            if is_positive.all() or not is_positive.any():
                raise InputError("Tuning a threshold needs both positive and negative rows.")
            p = focus.model.values[:, focus.positive]
            choice = self.rule.choose(Sweep.of(p, is_positive, predictions.sample.weights))
            if choice.nearest is not None:
                raise InputError(
                    f"No threshold meets the bound; the nearest is {text.at_most(choice.nearest)}."
                )
            threshold = choice.threshold
        return ThresholdModel(self.base_learner(data), focus.positive_name, threshold)


class RecalibratingLearner(AdjustingLearner):
    """Fits a map on a cross-validation of the training data, then its model on all of it."""

    def __init__(self, base_learner: Learner, method: str, use_weights: bool = True) -> None:
        super().__init__(base_learner, use_weights, method)
        self.method = method

    def fit_storage(self, data: Table) -> RecalibratedModel:
        inner = inner_predictions(self.base_learner, data, self.use_weights)
        one_part = np.zeros(len(inner.actual), dtype=np.int8)
        fitter = MapFitter(inner.models[0].values, inner.actual, inner.sample, one_part)
        return RecalibratedModel(self.base_learner(data), fitter.fit(self.method), inner.classes)
