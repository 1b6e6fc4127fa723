"""A tuning, with everything that Threshold Tuner sends for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from Orange.base import Model, TreeModel

from orangecontrib.modeleval.bridge.data.duplicates import identical_rows
from orangecontrib.modeleval.bridge.models import ThresholdLearner, with_steps
from orangecontrib.modeleval.bridge.results import (
    after_last_step,
    linked_data,
    tested_after_last_step,
)
from orangecontrib.modeleval.core.analyses.threshold.evaluate import tune
from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.data import Focus, Record, TestSet
from orangecontrib.modeleval.core.metrics.labels import decide
from orangecontrib.modeleval.core.stats.agreement import shares_differ
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule
from orangecontrib.modeleval.core.thresholds.upstream import UpstreamChoices
from orangecontrib.modeleval.core.util import InputError, Memo, Message, Progress, text

from .extra_inputs import USE_A_VALIDATION_SET, Adjusted, ClassesTest, ExtraInputs, MatchedModel
from .wrapping import Wrapping


@dataclass(frozen=True)
class TunerSettings:
    """The user's settings. `tuned` is the last tuned threshold, and a hash of its rows."""

    rule: TuningRule
    own_costs: bool = False
    own_prevalence: bool = False
    tuned: Sequence[float] = ()

    def following(self, upstream: Record, positive: str, classes: int) -> UpstreamChoices:
        own = self.own_costs, self.own_prevalence
        return UpstreamChoices.of(self.rule, upstream, positive, classes, *own)


@dataclass(frozen=True, eq=False)
class Applied(Tuning):
    """A tuning, with all that Threshold Tuner sends for it.

    `decided` is the focus with its model's labels in place of probabilities.
    """

    adjusted: Adjusted
    matched_model: MatchedModel
    test: TestSet | None
    decided: Focus

    @property
    def tuned(self) -> list[float]:
        """What later settings need in order to know that this threshold was tuned on these rows."""
        return [self.threshold, _rows_hash(self.adjusted.extras)]

    def moved(self, tuning: Tuning) -> "Applied":
        """Another tuning to show, while what was sent stays as it is."""
        sheet = self.adjusted.extras.annotated(
            tuning.sheet, tuning.focus, self.test, self.matched_model
        )
        return replace(self, **vars(replace(tuning, sheet=sheet)))


def apply_thresholds(
    focus: Focus, extras: ExtraInputs, progress: Progress, asked: TunerSettings, memo: Memo
) -> Applied:
    positive, model, given = focus.positive_name, focus.model, focus.predictions
    following = asked.following(given.record(model.name), positive, len(given.classes))
    focus = replace(focus, predictions=given.at_prevalence(following.kept_prevalence))
    predictions, inputs = focus.predictions, extras.inputs

    def sort() -> ModelSweeps:
        is_refitted = predictions.sampling and not predictions.provenance.imported
        data = linked_data(inputs.results) if is_refitted else None
        return ModelSweeps.of(focus, progress, identical_rows(data, predictions.sample.table_rows))

    key = predictions, positive
    sweeps = memo.get("sorted", key, sort)
    test = memo.get("test", (*key, extras), lambda: extras.test(focus, _has_class(positive)))
    test_sweeps = (
        None
        if test is None
        else memo.get("sorted test", (test, positive), lambda: ModelSweeps.of_test(test, positive))
    )
    tuning = tune(focus, sweeps, following, test_sweeps, progress)

    tuned_before = asked.tuned[:1] if list(asked.tuned[1:]) == [_rows_hash(extras)] else ()
    provenance = tuning.provenance(extras.digest, tuned_before)
    matched_model, refusals = extras.matched_model(focus, _has_class(positive)), []

    def with_threshold(base: Model) -> Model | None:
        record = provenance.record(matched_model.name)
        thresholded = with_steps(base, record, record.steps[-1:])
        if refusal := _decides_otherwise(extras, tuning, matched_model.name, thresholded):
            refusals.append(refusal)
        return None if refusal else thresholded

    is_met = tuning.choices[matched_model.name].nearest is None
    tuned = matched_model.then(with_threshold) if is_met else None
    matched_model = replace(matched_model, messages=(*matched_model.messages, *refusals))
    adjusted = Adjusted(
        extras,
        after_last_step(inputs.results, predictions, provenance, progress=progress),
        test
        and tested_after_last_step(extras.test_results, test, provenance, bool(extras.overlap)),
        tuned,
        extras.lacks_model(matched_model),
    )
    labels = replace(model, values=decide(model.values, focus.positive, tuning.threshold))
    decided = replace(focus, model=labels)
    applied = Applied(
        **vars(tuning), adjusted=adjusted, matched_model=matched_model, test=test, decided=decided
    )
    return applied.moved(tuning)


def threshold_wrapping(
    following: UpstreamChoices,
    result: Tuning | None,
    positive_class: str,
    use_weights: bool,
    upstream: Record,
) -> Wrapping | None:
    """How a learner sets its own threshold by this rule; None if the rule is not valid."""
    rule = following.rule
    try:
        rule.check()
    except InputError:
        return None
    by_hand = result.threshold if result else rule.threshold
    return (
        ThresholdLearner,
        replace(rule, threshold=TuningRule.threshold if rule.tunes else by_hand),
        result.focus.positive_name if result else positive_class or upstream.positive_class,
        use_weights,
        replace(upstream, prevalence=following.kept_prevalence),
    )


def _rows_hash(extras: ExtraInputs) -> int:
    return len(extras.predictions.actual) if extras.digest is None else extras.digest.in_order


def _decides_otherwise(
    extras: ExtraInputs, tuning: Tuning, name: str, tuned: Model
) -> Message | None:
    """Each fold's tree has leaves of its own, so a threshold among them may miss the final tree's.

    The rows that a model has learned from show that only if it gives them the same probabilities
    as new rows, as a tree does, or any model of mostly identical rows.
    """
    evaluated, positive = extras.evaluated, tuning.focus.positive
    is_telling = (
        extras.match.is_same
        or isinstance(evaluated.base_of(tuned), TreeModel)
        or tuning.sweeps.identical.share > 0.5
    )
    if not (extras.predictions.sampling and is_telling):
        return None
    values = next(model.values for model in extras.predictions.models if model.name == name)
    shown = float(np.mean(values[evaluated.some, positive] >= tuning.choices[name].threshold))
    sent = float(np.mean(tuned(evaluated.some_data) == positive))
    if not shares_differ(shown, sent, len(values[evaluated.some])):
        return None
    return Message(
        "The connected model would not decide as shown, so no model is sent.",
        f"At this threshold the connected model predicts {tuning.sheet.formatter.positive} for "
        f"{text.percent(sent)} of the rows, and not for {text.percent(shown)}, so none is sent. "
        + USE_A_VALIDATION_SET,
    )


def _has_class(name: str) -> ClassesTest:
    return lambda classes: name in classes and len(classes) > 1
