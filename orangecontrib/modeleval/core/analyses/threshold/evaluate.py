"""Choosing each model's threshold, and building the table of its scores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from orangecontrib.modeleval.core.data import (
    BASELINE,
    NO_PROBABILITY,
    Focus,
    ModelPredictions,
    ScoreScale,
    for_models,
)
from orangecontrib.modeleval.core.metrics.base import Estimate, Estimates, Metric
from orangecontrib.modeleval.core.metrics.labels import (
    ESSENTIAL_LABEL_METRICS,
    FLAGGED,
    LABEL_METRICS,
    NET_BENEFIT,
    SPECIFICITY,
    Counts,
    label_estimates,
    net_benefit_estimate,
)
from orangecontrib.modeleval.core.tables import RowSet, ScoreRow, complete_sheet, describe_baseline
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import (
    RAW_THRESHOLD,
    THRESHOLD,
    SelectedThreshold,
    TuningRule,
)
from orangecontrib.modeleval.core.thresholds.search import Searched
from orangecontrib.modeleval.core.thresholds.upstream import UpstreamChoices
from orangecontrib.modeleval.core.util import Message, Progress, no_progress, stretch, text

from .tuning import Tuning

TUNING_IS_OPTIMISTIC = (
    "Scores on the rows used for tuning are too optimistic. “Expected on new data” corrects for "
    "this, by cross-validation."
)


def tune(
    focus: Focus,
    sweeps: ModelSweeps,
    rule: TuningRule | UpstreamChoices,
    test: ModelSweeps | None = None,
    progress: Progress = no_progress,
    all_models: bool = True,
) -> Tuning:
    """Set each model's threshold by the rule. By hand, that takes no pass over the rows."""
    following = rule if isinstance(rule, UpstreamChoices) else UpstreamChoices(rule)
    rule = following.rule
    is_raw = any(focus.scale(model.name) for model in focus.predictions.models)
    rule.check(is_raw)
    cutoff = RAW_THRESHOLD if is_raw else THRESHOLD
    metrics: tuple[Metric, ...] = (rule.cost, FLAGGED, *LABEL_METRICS)
    metrics += () if rule.aim in metrics else (rule.aim,)

    def score(counts: Counts, threshold: Estimate) -> Estimates:
        result = label_estimates(metrics, rule.reweighted(counts), focus.positive_name)
        return {THRESHOLD.key: threshold} | result

    def benefit(counts: Counts, model: ModelPredictions, threshold: float) -> Estimates:
        if focus.scale(model.name):
            return {NET_BENEFIT.key: Estimate(note=NO_PROBABILITY)}
        return {NET_BENEFIT.key: net_benefit_estimate(rule.reweighted(counts), threshold)}

    def shown(model: ModelPredictions, threshold: float) -> Estimate:
        scale = focus.scale(model.name)
        return cutoff.estimate(
            threshold
            if not scale
            else float(scale.score(threshold))
            if rule.tunes
            else rule.threshold
        )

    def choose(model: ModelPredictions, searched: Searched) -> SelectedThreshold:
        if not (scale := focus.scale(model.name)):
            return rule.choose(searched)
        if not rule.tunes:
            return SelectedThreshold(float(scale.place(rule.threshold)))
        choice = rule.choose(searched)
        known = searched.candidates(choice.threshold, math.inf)[:1]
        return replace(choice, threshold=scale.snapped(float(known.min(initial=1))))

    def row_at(
        model: ModelPredictions, rows: ModelSweeps, threshold: float, row_set: RowSet
    ) -> ScoreRow:
        counts = rows.by_model[model.name].counts_with_variance(threshold)
        estimates = score(counts, shown(model, threshold)) | benefit(counts, model, threshold)
        return ScoreRow(model.name, model.position, estimates, row_set)

    models = focus.predictions.models if all_models else (focus.model,)

    def cross_fit(model: ModelPredictions) -> tuple[Counts, list[float]]:
        return sweeps.cross_fit(model, lambda rest: choose(model, rest).threshold)

    crossed = for_models(cross_fit, models, stretch(progress, 0.5, 1)) if rule.tunes else {}
    choices, by_fold, rows = {}, {}, []
    for model in models:
        choice = choices[model.name] = choose(model, sweeps.searched(model.name))
        note = _unmet(choice) or _moved(rule, sweeps, model.name, choice)
        rows.append(replace(row_at(model, sweeps, choice.threshold, RowSet.EVALUATION), note=note))
        if rule.tunes:
            counts, by_fold[model.name] = crossed[model.name]
            reason = Estimate(
                note=(
                    "each fold gets its own, "
                    f"{describe_range(by_fold[model.name], focus.scale(model.name))}"
                )
            )
            estimates = score(counts, reason) | benefit(counts, model, choice.threshold)
            rows.append(ScoreRow(model.name, model.position, estimates, RowSet.CROSS_FITTED))
        elif held_out := sweeps.cross_fit_maps(model, choice.threshold):
            estimates = score(held_out, THRESHOLD.estimate(choice.threshold))
            estimates |= benefit(held_out, model, choice.threshold)
            rows.append(ScoreRow(model.name, model.position, estimates, RowSet.CROSS_FITTED))
        if test and model.name in test.by_model:
            rows.append(row_at(model, test, choice.threshold, RowSet.TEST))

    flags, none = _baseline_flags(sweeps, rule), Estimate(note="it needs none")
    unmoved = replace(rule, threshold=0.5), focus.model

    def baseline(rows: ModelSweeps) -> Estimates:
        """Its net benefit is at the focused model's threshold."""
        counts = rows.constant(flags)
        estimates = rows.memo.get("baseline", (*unmoved, flags), lambda: score(counts, none))
        return estimates | benefit(counts, focus.model, choices[focus.model.name].threshold)

    essential = THRESHOLD, rule.cost, *filter(None, [rule.bounded]), *ESSENTIAL_LABEL_METRICS[1:]
    sheet = complete_sheet(
        focus.predictions,
        (cutoff, *metrics, NET_BENEFIT),
        rows,
        baseline(sweeps),
        essential=essential if rule.aim in essential else (*essential[:-1], rule.aim),
        sides=focus.class_names,
        title=focus.describe_positive(),
        remarks=_remarks(focus, sweeps, following, flags),
        class_label=focus.positive_name,
    )
    tested = [ScoreRow(BASELINE, None, baseline(test), RowSet.TEST)] if test else []
    sheet = replace(sheet, rows=(*sheet.rows, *tested), messages=tuple(_messages(rule, choices)))
    untuned = (
        None
        if focus.scale()
        else sweeps.memo.get(
            "untuned", unmoved, partial(row_at, focus.model, sweeps, 0.5, RowSet.UNTUNED)
        )
    )
    return Tuning(focus, sheet, sweeps, test, following, choices, by_fold, untuned)


def describe_range(thresholds: Sequence[float], scale: ScoreScale | None) -> str:
    if scale is None:
        return text.span(thresholds)
    low, high = (text.quantity(end) for end in np.sort(scale.score(np.array(thresholds)))[[0, -1]])
    return f"all {low}" if low == high else f"from {low} to {high}"


def _baseline_flags(sweeps: ModelSweeps, rule: TuningRule) -> bool:
    """Whether always predicting the positive class is the cheapest constant decision."""
    never, always = (rule.cost.formula(rule.reweighted(sweeps.constant(f))) for f in (False, True))
    if math.isclose(never, always, rel_tol=1e-12):
        return bool(sweeps.focus.predictions.class_totals.argmax() == sweeps.focus.positive)
    return bool(always < never)


def _moved(rule: TuningRule, sweeps: ModelSweeps, model: str, choice: SelectedThreshold) -> str:
    sweep = sweeps.by_model[model]
    if sweeps.searched(model) is sweep:
        return ""
    if sweep.counts(rule.choose(sweep).threshold) == sweep.counts(choice.threshold):
        return ""
    return "the threshold was moved, so that identical rows get the same prediction"


def _unmet(choice: SelectedThreshold) -> str:
    if choice.nearest is None:
        return ""
    return f"the bound cannot be met, so this is for a bound of {text.at_most(choice.nearest)}"


def _messages(rule: TuningRule, choices: Mapping[str, SelectedThreshold]) -> Iterator[Message]:
    unmet = {name: c.nearest for name, c in choices.items() if c.nearest is not None}
    if not unmet or rule.bounded is None:
        return
    bound = f"a {rule.bounded.label.lower()} of {text.exact(rule.bound)}"
    bound += f" with {text.percent(rule.confidence)} confidence" if rule.confidence else ""
    if needed := max(choice.needed for choice in choices.values()):
        kind = {SPECIFICITY: "negative ", FLAGGED: ""}.get(rule.bounded, "positive ")
        rows = f"at least {needed:,} {kind}rows" if math.isfinite(needed) else "a less strict bound"
        yield Message(
            "There are too few rows for this confidence.",
            f"There are too few rows to promise {bound}. You need {rows}. No model is sent.",
        )
        return
    nearest = [f"{text.at_most(value)} for {text.shorten(name)}" for name, value in unmet.items()]
    yield Message(
        "Not every model can reach this precision.",
        (
            f"No threshold gives {bound}. The nearest that can be met, and is shown, is "
            f"{', '.join(nearest[:4])}. Such a model is not sent as Model."
        ),
    )


def _remarks(
    focus: Focus, sweeps: ModelSweeps, following: UpstreamChoices, flags: bool
) -> Iterator[str]:
    rule = following.rule
    yield f"The threshold is {rule.describe()}."
    if rule.tunes:
        yield TUNING_IS_OPTIMISTIC
    costs = rule.costs(focus.positive_name)
    yield str(costs)
    if rule.prevalence:
        yield f"Counts and scores are reweighted to a prevalence of {text.exact(rule.prevalence)}."
    yield from following.remarks()
    if flags or len(focus.predictions.classes) == 2:
        by_cost = not costs.is_default or bool(rule.prevalence)
        predicted = focus.positive if flags else 1 - focus.positive
        yield describe_baseline(focus.predictions, predicted, by_cost)
    else:
        yield f"The baseline never predicts {text.quoted(focus.positive_name)}."
