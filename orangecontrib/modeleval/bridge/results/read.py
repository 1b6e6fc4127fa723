"""The one way from Orange's `Results` to the core's `Predictions`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce

import numpy as np
from Orange.data import Table, TimeVariable, Variable
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.core.data import (
    LIMITS,
    NO_THRESHOLD,
    Focus,
    GroupChoice,
    ModelPredictions,
    Predictions,
    Provenance,
    SamplingDesign,
    UnusableModel,
    check_limits,
)
from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    Mask,
    Numbers,
    Progress,
    no_progress,
    text,
)

from . import resampling
from .grouping import with_groups
from .records import carried_provenance, provenance_of
from .task import Needs, are_classes, arrays_of, classes_of, model_names, target_of
from .validate import Column, Unusable, read_labels, read_numbers, read_probabilities

#: The usable models, the others, and the rows that each usable one lacks.
_Read = tuple[list[ModelPredictions], list[UnusableModel], list[Mask | None]]


def read_results(
    results: Results,
    needs: Needs,
    use_weights: bool = True,
    progress: Progress = no_progress,
    weights_are_counts: bool = False,
    group_by: GroupChoice = "",
    baseline_column: str | None = None,
) -> Predictions:
    """Validate results and view them read-only, or raise `InputError`.

    A model that failed, or has nothing usable, is set aside with its reason. A row that lacks its
    actual value or any other model's prediction is left out for all, so the models stay comparable.
    """
    target, wants_all = target_of(results), needs is Needs.ANY
    if wants_all:
        needs = Needs.LABELS if are_classes(results, target) else Needs.NUMBERS
    actual, predicted = arrays_of(results, target, needs)
    classes = () if needs is Needs.NUMBERS else classes_of(results, target)
    check_limits(len(actual), len(predicted), len(classes))
    if needs is Needs.PROBABILITIES and predicted.shape[2:] != (len(classes),):
        raise InputError("These results do not have one probability for each class.")
    if needs is Needs.PROBABILITIES and len(classes) < 2:
        raise InputError("The target has only one class. Probabilities need two or more.")

    read_values = partial(read_labels, classes=len(classes)) if classes else read_numbers
    try:
        actual, no_actual = read_values(actual)
    except Unusable as problem:
        raise InputError(f"The actual values {problem}. Check the data's target.") from None
    read_model = read_probabilities if needs is Needs.PROBABILITIES else read_values
    carried = carried_provenance(results)
    undecided = filter(
        carried.lacks_labels,
        carried.without_labels if needs is Needs.LABELS and not wants_all else (),
    )
    models, unusable, gaps = _models(
        results, predicted, needs, read_model, progress, dict.fromkeys(undecided, NO_THRESHOLD)
    )
    if not models:
        reasons = "; ".join(dict.fromkeys(model.reason for model in unusable))
        raise InputError(f"No model can be evaluated: {reasons}.")
    chances: _Read = [], [], []
    if wants_all and len(classes) > 1:
        chances = _probabilities_of(results, (*predicted.shape, len(classes)), unusable, progress)

    rows = resampling.data_rows(results)
    weights = resampling.data_weights(results, rows)
    provenance = provenance_of(results, rows)
    use_weights = use_weights and not provenance.weights_ignored
    used_weights = _checked(weights) if use_weights else None
    baseline = None if classes else _baseline(results, rows, baseline_column)
    keep, remarks = complete_rows(
        {
            "no actual value": [no_actual],
            "no prediction": gaps + chances[2],
            "no value for the baseline": [None if baseline is None else ~np.isfinite(baseline)],
            "weight 0": [None if used_weights is None else used_weights == 0],
        }
    )
    seen = provenance.seen_in_training
    if seen is None:
        seen = resampling.tested_on_training_rows(results, len(predicted))
    view = partial(_read_only, keep=keep)
    rows = view(rows)
    used_weights = view(used_weights)
    folds = view(resampling.fold_numbers(results))
    sample = SamplingDesign(rows, used_weights, folds, may_repeat=results.row_indices is not None)
    are_whole = used_weights is not None and not (used_weights % 1).any()
    are_counts = are_whole and (weights_are_counts or provenance.weights_are_counts)
    if are_counts:
        sample, copied = _written_out(sample)
        view = partial(_read_only, keep=copied if keep is None else np.flatnonzero(keep)[copied])
        remarks.append("Each row counts as many times as its weight.")
    elif weights is not None:
        remarks.append(
            "Rows are weighted, which Test and Score ignores."
            if use_weights
            else "The data's weights are switched off in an earlier widget."
            if provenance.weights_ignored
            else "The data's weights are switched off."
        )
    sample, group_by, on_groups = with_groups(results, sample, group_by, provenance.group_by)
    if baseline_column and not classes:
        name = text.quoted(baseline_column)
        absent = f"The baseline is the mean, because {name} is not in the data."
        remarks.append(absent if baseline is None else f"The baseline is {name}.")
    scheme = resampling.scheme_of(results)
    remarks += [*(scheme.remarks if scheme else ()), *on_groups]
    provenance = replace(
        provenance,
        group_by=group_by,
        seen_in_training=seen,
        weights_ignored=not use_weights,
        weights_are_counts=are_counts,
    )
    origin, indices = resampling.origin_of(results)

    def viewed(model: ModelPredictions) -> ModelPredictions:
        original = None
        if model.values.ndim > 1 and provenance.record(model.name).applied_recalibrations:
            original = view(np.asarray(origin.probabilities[indices[model.position]], dtype=float))
            if scale := provenance.scales.get(model.name):
                original = scale.standardised(original, classes)
        return ModelPredictions(model.name, model.position, view(model.values), original)

    predictions = Predictions(
        actual=view(actual),
        models=tuple(map(viewed, models)),
        sample=sample,
        classes=classes,
        target="" if target is None else target.name,
        unusable=tuple(unusable),
        provenance=replace(provenance, prevalence=None),
        sampling=resampling.describe_sampling(results, sample.repeats),
        remarks=(*remarks, *_remarks(target, provenance)),
        is_time=isinstance(target, TimeVariable),
        has_whole_weights=are_whole,
        baseline_column="" if baseline is None else baseline_column or "",
        baseline=view(baseline),
        is_rolling=scheme is not None and scheme.plan.order is not None,
        data_size=0 if results.data is None or are_counts else len(results.data),
    )
    provenance = _with_class_named(provenance, predictions)
    predictions = replace(predictions, provenance=replace(provenance, prevalence=None))
    if chances[0]:
        models, unusable = list(map(viewed, chances[0])), chances[1]
        probabilistic = replace(predictions, models=tuple(models), unusable=tuple(unusable))
        predictions = predictions.with_probabilities(probabilistic)
    return predictions.at_prevalence(provenance.prevalence)


def baseline_columns(data: Table | None) -> list[str]:
    """The columns that can be the baseline of a regression."""
    return [name for name in group_columns(data) if data.domain[name].is_continuous] if data else []


def _baseline(results: Results, rows: Ints, name: str | None) -> Floats | None:
    data = resampling.linked_data(results)
    if data is None or not name or name not in baseline_columns(data):
        return None
    return np.asarray(data.get_column(name), dtype=float)[rows]


def _written_out(sample: SamplingDesign) -> tuple[SamplingDesign, Ints]:
    assert sample.weights is not None
    if (rows := sample.weights.sum()) > (limit := LIMITS["predictions per model"]):
        raise InputError(
            f"As counts, the weights add up to {rows:,.0f} rows; the limit is {limit:,}."
        )
    return sample.repeated()


def _with_class_named(provenance: Provenance, predictions: Predictions) -> Provenance:
    """A learner that was given no positive class has costs for whichever is the automatic one."""
    costs, prevalence = provenance.costs, provenance.prevalence
    if not predictions.classes or not (costs or prevalence):
        return replace(provenance, costs=None, prevalence=None)
    automatic = Focus.of(predictions).positive_name
    if costs:
        costs = replace(costs, positive_class=costs.positive_class or automatic)
    if prevalence:
        prevalence = prevalence._replace(positive_class=prevalence.positive_class or automatic)
    is_known = costs is not None and costs.positive_class in predictions.classes
    return replace(provenance, costs=costs if is_known else None, prevalence=prevalence)


def _remarks(target: Variable | None, provenance: Provenance) -> Iterator[str]:
    if provenance.imported:
        yield provenance.imported
    if isinstance(target, TimeVariable):
        yield "The target is a time: outputs are in seconds, percentages of the time since 1970."
    if provenance.costs_differ and not provenance.costs:
        yield "The models were tuned for different costs, so none of those costs is used here."
    chains = {", then ".join(map(str, r.recalibrations)) for r in provenance.records.values()}
    for chain in sorted(filter(None, chains)):
        yield f"Probabilities come from {chain}."
    if provenance.seen_in_training:
        yield "A model was trained on rows that it is tested on, so its scores are too good."


def offers_weights(results: Results) -> bool:
    """Whether there are weights to use. Those switched off upstream stay off, so counts agree."""
    return resampling.has_weights(results) and not carried_provenance(results).weights_ignored


def _models(
    results: Results,
    predicted: np.ndarray,
    needs: Needs,
    read: Callable[[np.ndarray], Column],
    progress: Progress,
    set_aside: Mapping[str, str] | None = None,
) -> _Read:
    reasons = dict(set_aside or {})
    if needs is Needs.PROBABILITIES:
        reasons |= dict.fromkeys(
            carried_provenance(results).without_probabilities, "it has no probabilities"
        )
    models, unusable, gaps = [], [], []
    what = "probabilities" if needs is Needs.PROBABILITIES else "predictions"
    failed = [] if results.failed is None else results.failed
    for position, name in enumerate(model_names(results, len(predicted))):
        progress(0)
        if position < len(failed) and failed[position]:
            reasons[name] = "the learner failed"
        if name in reasons:
            unusable.append(UnusableModel(name, position, reasons[name]))
            continue
        try:
            values, missing = read(predicted[position])
        except Unusable as problem:
            unusable.append(UnusableModel(name, position, f"the {what} {problem}"))
        else:
            models.append(ModelPredictions(name, position, values))
            gaps.append(missing)
    return models, unusable, gaps


def _probabilities_of(
    results: Results, shape: tuple[int, ...], unusable: list[UnusableModel], progress: Progress
) -> _Read:
    """A model whose labels cannot be used stays out here too."""
    if np.shape(results.probabilities) != shape:
        return [], [], []
    given, reasons = np.asarray(results.probabilities), {m.name: m.reason for m in unusable}
    return _models(results, given, Needs.PROBABILITIES, read_probabilities, progress, reasons)


def _checked(weights: np.ndarray | None) -> np.ndarray | None:
    if weights is not None and not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "Some row weights are negative, infinite or missing. Mend them, or switch them off."
        )
    return weights


def complete_rows(lacking: dict[str, list[Mask | None]]) -> tuple[Mask | None, list[str]]:
    """The rows that lack nothing (None for all), and a sentence that counts the others."""
    keep, counted = None, []
    for reason, masks in lacking.items():
        if known := [mask for mask in masks if mask is not None]:
            lacks = reduce(np.logical_or, known)
            if lost := int(np.count_nonzero(lacks if keep is None else lacks & keep)):
                keep = ~lacks if keep is None else keep & ~lacks
                counted.append(f"{text.plural(lost, 'row')} with {reason}")
    if keep is None:
        return None, []
    if not keep.any():
        raise InputError(f"No row is left to evaluate: {', '.join(counted)}.")
    return keep, [f"Left out: {', '.join(counted)}."]


def _read_only(array: np.ndarray | None, keep: Mask | Ints | None) -> Numbers:
    if array is None:
        return None
    view = array.view() if keep is None else array[keep]
    view.flags.writeable = False
    return view


def read_beside(results: Results, needs: Needs, evaluation: Predictions) -> Predictions:
    """Test or training results, whose weights and groups count as the evaluation's do."""
    own = evaluation.provenance
    return read_results(
        results,
        needs,
        not own.weights_ignored,
        no_progress,
        own.weights_are_counts,
        own.group_by,
        evaluation.baseline_column,
    )
