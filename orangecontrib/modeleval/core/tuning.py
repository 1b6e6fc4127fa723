"""What Threshold Tuner shows: a threshold for each model, and how its decisions score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from . import text
from .basics import Floats, InputError, Progress, no_progress
from .confusion import describe_majority, positive_counts
from .counts import Counts
from .decisions import FLAGGED, THRESHOLD, Rule
from .focus import Focus
from .labels import ESSENTIAL_LABEL_METRICS, LABEL_METRICS, label_estimates
from .metric import Estimate
from .predictions import AppliedThreshold, Changes
from .sheet import CROSS_FITTED, EVALUATION, ScoreRow, ScoreSheet, complete_sheet
from .sweep import Sweep
from .threshold import best_threshold, cross_fitted_counts


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The slow part of tuning, which holds until the predictions or the positive class change."""

    by_model: dict[str, Sweep]
    parts: int
    baseline: Counts

    @classmethod
    def of(cls, focus: Focus, progress: Progress = no_progress) -> "Sweeps":
        predictions, sample = focus.predictions, focus.predictions.sample
        is_positive = predictions.actual == focus.positive
        if is_positive.all() or not is_positive.any():
            which = "Every" if is_positive.any() else "No"
            raise InputError(
                f"{which} row is of the positive class, so there is nothing to separate. "
                "Choose another class, or test on more rows."
            )
        parts = sample.parts(is_positive.view(np.int8))
        known = is_positive, sample.weights, sample.variances, parts
        by_model = {
            model.name: Sweep.of(model.values[:, focus.positive], *known)
            for model in predictions.each_model(progress, end=0.5)
        }
        baseline = positive_counts(focus, predictions.majority_labels())
        return cls(by_model, int(parts.max()) + 1, baseline)


@dataclass(frozen=True, eq=False)
class Tuning:
    focus: Focus
    sheet: ScoreSheet
    sweeps: Sweeps
    rule: Rule
    thresholds: dict[str, float]

    @property
    def threshold(self) -> float:
        """That of the focused model."""
        return self.thresholds[self.focus.model.name]

    @property
    def counts(self) -> Counts:
        return self._sweep.counts(self.threshold)

    @property
    def changes(self) -> Changes:
        """What the results carry downstream."""
        positive = self.focus.positive_name
        thresholds = {
            name: AppliedThreshold(value, positive, self.rule.tunes)
            for name, value in self.thresholds.items()
        }
        return replace(
            self.focus.predictions.changes,
            positive_class=positive,
            model_name=self.focus.model.name,
            thresholds=thresholds,
        )

    def curve(self) -> tuple[Floats, Counts]:
        """Thresholds to draw, close both along the axis and where rows are dense, with counts."""
        even = np.append(np.linspace(0, 1, 401), min(self.threshold, 1))
        thresholds = np.union1d(self._sweep.landmarks(len(self._sweep) // 100 + 1), even)
        return thresholds, self._sweep.counts(thresholds)

    @property
    def _sweep(self) -> Sweep:
        return self.sweeps.by_model[self.focus.model.name]


def tune(focus: Focus, sweeps: Sweeps, rule: Rule, progress: Progress = no_progress) -> Tuning:
    """Set each model's threshold by the rule. By hand, that takes no pass over the rows."""
    rule.check()
    metrics = (rule.cost, FLAGGED, *LABEL_METRICS)

    def score(counts: Counts, threshold: Estimate) -> dict[str, Estimate]:
        return {THRESHOLD.name: threshold} | label_estimates(metrics, counts, focus.positive_name)

    def choose(sweep: Sweep) -> float:
        return best_threshold(sweep, rule.goal) if rule.tunes else rule.threshold

    thresholds, rows = {}, []
    for model in focus.predictions.each_model(progress, start=0.5):
        sweep = sweeps.by_model[model.name]
        threshold = thresholds[model.name] = choose(sweep)
        estimates = score(sweep.counts_with_variance(threshold), THRESHOLD.estimate(threshold))
        rows.append(ScoreRow(model.name, model.position, estimates, EVALUATION))
        if rule.tunes:
            counts = cross_fitted_counts(sweep, sweeps.parts, choose)
            estimates = score(counts, Estimate(note="cross-fitting tunes one for each part"))
            rows.append(ScoreRow(model.name, model.position, estimates, CROSS_FITTED))

    sheet = complete_sheet(
        focus.predictions,
        (THRESHOLD, *metrics),
        rows,
        score(sweeps.baseline, Estimate(note="it needs none")),
        essential=(THRESHOLD, rule.cost, FLAGGED, *ESSENTIAL_LABEL_METRICS),
        sides=focus.sides,
        title=f"{focus.describe_positive()}, {_describe(rule)}",
        remarks=_remarks(focus, sweeps, rule),
        class_label=focus.positive_name,
    )
    return Tuning(focus, sheet, sweeps, rule, thresholds)


def _describe(rule: Rule) -> str:
    if not rule.tunes:
        return "threshold set by hand"
    return f"thresholds tuned for the {'highest F1' if rule.objective == 'f1' else 'lowest cost'}"


def _remarks(focus: Focus, sweeps: Sweeps, rule: Rule) -> Iterator[str]:
    if rule.tunes:
        yield (
            "A threshold flatters the rows it was tuned on; cross-fitted scores tune one for each "
            f"of {sweeps.parts} parts, on the other parts."
        )
    prices = (
        f"{text.exact(rule.cost_fp)} for a false alarm and {text.exact(rule.cost_fn)} for a miss"
    )
    yield f"Cost is per row, at {prices}. Flagged is the share predicted positive."
    yield describe_majority(focus.predictions)
    # With unequal costs, the majority need not be the cheapest way to do without a model.
    tp, fn, fp, tn = sweeps.baseline.cells
    opposite = rule.cost.formula(Counts(fn, tp, tn, fp))
    if opposite < rule.cost.formula(sweeps.baseline):
        yield f"Flagging {'no' if tp + fp else 'every'} row is cheaper, at {text.number(opposite)}."
