"""`Results` with our steps applied, by the same arithmetic as in the models that we send."""

import copy
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from Orange.base import Model
from Orange.evaluation import Results

from orangecontrib.modeleval.core.data import (
    Chosen,
    ModelPredictions,
    Predictions,
    Provenance,
    Recalibration,
    ScoreScale,
    Step,
    TestSet,
    Threshold,
)
from orangecontrib.modeleval.core.metrics.labels import labels_of
from orangecontrib.modeleval.core.recalibration.calibrators import apply_by_name
from orangecontrib.modeleval.core.util import InputError, Progress, no_progress

from .records import PROVENANCE, carried_provenance
from .resampling import ORIGIN, data_rows, linked_data, origin_of


def after_last_step(
    results: Results,
    predictions: Predictions,
    provenance: Provenance,
    models: Mapping[str, ModelPredictions] | None = None,
    progress: Progress = no_progress,
) -> Results:
    """New results, with each model's probabilities passed through its last step in `provenance`.

    `models` are those to keep, by their new names; by default, all that are usable. Rows that the
    scores left out stay. Stored fitted models do not, because they would predict otherwise.
    """
    models = models or {model.name: model for model in predictions.models}
    positions, classes = [model.position for model in models.values()], predictions.classes
    given, steps = (
        np.asarray(results.probabilities),
        [provenance.steps[name][-1] for name in models],
    )
    changed = _same_rows(results, provenance)
    changed.learner_names, changed.failed = list(models), [False] * len(models)
    changed.predicted = np.empty((len(models), changed.nrows))
    if isinstance(steps[0], Recalibration):
        changed.probabilities = np.empty((len(models), *given.shape[1:]))
    else:
        changed.probabilities = given if positions == list(range(len(given))) else given[positions]
    for index, (model, step) in enumerate(zip(models.values(), steps, strict=True)):
        progress(1)
        values = np.asarray(given[model.position], dtype=float)
        if isinstance(step, Threshold):
            positive = classes.index(step.positive_class)
            changed.predicted[index] = labels_of(values, positive, step.value)
        elif isinstance(step, Recalibration) and step.fitted_map:
            if scale := predictions.provenance.scale(model.name):
                values = scale.standardised(values, classes)
            mapped = apply_by_name(step.fitted_map, step.classes, classes, values)
            changed.probabilities[index], changed.predicted[index] = mapped, labels_of(mapped)
    origin, indices = origin_of(results)
    setattr(changed, ORIGIN, (origin, [indices[position] for position in positions]))
    return changed


def tested_after_last_step(
    results: Results, test: TestSet, provenance: Provenance, overlaps: bool
) -> Results:
    """Test results after the evaluation's last step, under the names that the evaluation has.

    With `overlaps`, some test rows are among those that the step was tuned on.
    """

    def frozen(step: Step) -> Step:
        is_apart = step.chosen is Chosen.HERE and not overlaps
        return replace(step, chosen=Chosen.ELSEWHERE if is_apart else step.chosen, cross_fitted={})

    own = test.predictions.provenance
    steps = {
        name: (*own.record(model.name).steps, frozen(provenance.steps[name][-1]))
        for name, model in test.models.items()
    }
    provenance = replace(
        provenance,
        steps=steps,
        weights_are_counts=own.weights_are_counts,
        seen_in_training=own.seen_in_training,
        imported=own.imported,
        group_by=own.group_by,
    )
    return after_last_step(results, test.predictions, provenance, test.models)


def predicted_again(results: Results, models: Mapping[int, Model]) -> Results | None:
    """Results with these models' own predictions put in; None if that changes nothing."""
    if not models or (data := linked_data(results)) is None:
        return None
    changed, rows = copy.copy(results), data[data_rows(results)]
    changed.predicted = results.predicted.copy()
    changed.probabilities = results.probabilities.copy()
    for position, model in models.items():
        changed.predicted[position], changed.probabilities[position] = model(rows, model.ValueProbs)
    return (
        None
        if np.allclose(changed.probabilities, results.probabilities, equal_nan=True)
        else changed
    )


def on_same_scales(results: Results, test: TestSet, evaluation: Provenance) -> Results | None:
    """Test results with each raw score on the evaluation's scale; None if there is none to move."""
    own, classes, moved = (
        test.predictions.provenance,
        test.predictions.classes,
        dict[str, ScoreScale](),
    )
    probabilities = results.probabilities
    for name, model in test.models.items():
        old, new = own.scale(model.name), evaluation.scale(name)
        if (old and old.positive_class) != (new and new.positive_class):
            raise InputError(
                "They do not use the raw scores as the evaluation does. Import both alike."
            )
        if old and new and old is not new:
            probabilities = probabilities if moved else np.array(probabilities)
            scores = old.scores_in(probabilities[model.position], classes)
            probabilities[model.position], moved[model.name] = new.columns(scores, classes), new
    if not moved:
        return None
    changed = with_provenance(
        results, replace(carried_provenance(results), scales={**own.scales, **moved})
    )
    changed.probabilities = probabilities
    return changed


def with_provenance(results: Results, provenance: Provenance) -> Results:
    """A copy of the results with another provenance."""
    changed = copy.copy(results)
    setattr(changed, PROVENANCE, provenance)
    return changed


def _same_rows(results: Results, provenance: Provenance) -> Results:
    changed = Results()
    for shared in ("data", "domain", "row_indices", "folds", "score_by_folds", "actual"):
        setattr(changed, shared, getattr(results, shared))
    changed.nrows = len(results.actual)
    setattr(changed, PROVENANCE, provenance)
    return changed
