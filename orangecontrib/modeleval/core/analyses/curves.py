"""What ROC and PR Curves shows: the ranking scores, and the curves behind them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.data import (
    Focus,
    ModelPredictions,
    Predictions,
    ScoreScale,
)
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.metrics.labels import (
    ABOVE_ALL,
    CELLS,
    FALSE_POSITIVE_RATE,
    FLAGGED,
    PRECISION,
    RECALL,
    SPECIFICITY,
    Counts,
    describe_average,
)
from orangecontrib.modeleval.core.metrics.ranking.definitions import (
    AUC,
    AVERAGE_PRECISION,
    RANKING_METRICS,
)
from orangecontrib.modeleval.core.metrics.ranking.one_vs_rest import MACRO_METRICS, RankedClasses
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import (
    MAX_FPR,
    PARTIAL_AUC,
    ROC_SUMMARIES,
)
from orangecontrib.modeleval.core.metrics.ranking.scorer import RankingScorer
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep, sweep_of
from orangecontrib.modeleval.core.tables import (
    LazyColumns,
    ScoreRow,
    ScoreSheet,
    Scoring,
    Swept,
    complete_sheet,
    curve_recipe,
)
from orangecontrib.modeleval.core.thresholds.search import short_decimal
from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    Message,
    Numbers,
    Progress,
    no_progress,
    ratio,
    text,
)

MAX_CURVES = 20  # of classes or of folds, drawn at once
RARE = 0.1
POOLING_GAP = 0.01
UNRANKED = "no fold has rows of two classes, as in leave-one-out"
_CLEARLY_RANKED = 0.6  # for the lower bound of AUC

_DRAWN = 1000  # points of a curve

_NO_RANKING = Message(
    "AUC is not defined for these folds. Use stratified k-fold cross-validation.",
    f"A weak model has no AUC here, because {UNRANKED}. Its curves compare rows that different "
    "models scored, so they are too low. Use stratified k-fold cross-validation.",
)

type Drawn = tuple[Floats, Floats, Counts]

#: What can be read off the counts at a threshold.
READINGS: dict[str, Callable[[Counts], Numbers]] = {
    **{
        metric.key: metric.formula
        for metric in (*CELLS, RECALL, PRECISION, SPECIFICITY, FLAGGED, FALSE_POSITIVE_RATE)
    },
    "Lift": lambda counts: ratio(RECALL.formula(counts), FLAGGED.formula(counts)),
}


@dataclass(frozen=True, eq=False)
class Curve:
    """Some of a model's thresholds, falling, with the exact counts at each."""

    model: str
    position: int
    positive: str
    thresholds: Floats
    below: Floats  # the next lower probability
    counts: Counts

    def describe_threshold(self, point: int, scale: ScoreScale | None) -> str:
        """A short one that gives the same counts."""
        threshold = float(self.thresholds[point])
        if scale:
            return scale.describe(float(scale.score(threshold)))
        return text.exact(short_decimal(float(self.below[point]), threshold))


@dataclass(frozen=True, eq=False)
class Curves:
    """The ranking scores and their curves.

    `summary` has a row per model; `with_class_rows` gives `sheet` one per class too.

    `curves` are each model's or, over all classes, each class's of the focused model.
    """

    focus: Focus
    sheet: ScoreSheet
    summary: ScoreSheet
    scoring: Scoring
    curves: list[Curve]
    averaged: bool = False
    by_class: RankedClasses | None = None
    fold_curves: Sequence[Curve] = ()

    @property
    def headline(self) -> str:
        """With rare positives it goes by average precision, which then says more."""
        totals = self.focus.predictions.class_totals
        is_rare = not self.averaged and totals[self.focus.positive] < RARE * totals.sum()
        metric, name = (AVERAGE_PRECISION, "average precision") if is_rare else (AUC, AUC.label)
        own = next(row for row in self.summary.rows if row.model == self.focus.model.name)
        value, baseline = (row.estimates[metric.key].value for row in (own, self.summary.rows[-1]))
        if math.isnan(value):
            return f"{text.shorten(own.model)} has no value for {name}"
        words = (
            f"{text.shorten(own.model)} has {name} {text.number(value)}; guessing gets "
            f"{text.number(baseline)}"
        )
        return (
            f"{words}. Positives are rare, so read the precision-recall curve."
            if is_rare
            else words
        )

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        predictions = self.focus.predictions
        indices = (
            np.flatnonzero(predictions.class_totals).tolist()
            if self.averaged
            else [self.focus.positive]
        )

        def sweeps() -> Iterator[Swept]:
            for model in predictions.models:
                for index in indices:
                    sweep = sweep_of(model.values, predictions.actual, predictions.sample, index)
                    yield model.name, predictions.classes[index], sweep, ()

        def columns(counts: Counts, _thresholds: Floats) -> dict[str, Floats]:
            return {name: reading(counts) for name, reading in READINGS.items()}

        curve = curve_recipe(sweeps, len(predictions.models) * len(indices), columns, self.focus)
        return self.scoring.tables(self.summary) | {"Curve": curve}


def _drawn(sweep: ThresholdSweep) -> Drawn:
    thresholds = sweep.thresholds(_DRAWN)[::-1]
    counts, below = sweep.counts(thresholds), sweep.last_below(thresholds)
    # Scores just over 1 stand for probabilities that round to 1.
    return np.where(thresholds < ABOVE_ALL, thresholds.clip(max=1), thresholds), below, counts


def without_fold_levels(predictions: Predictions) -> Predictions:
    """A model that gives all rows of a fold one probability ranks nothing, so all rows are tied.

    Pooled as they are, the folds with more positive rows would get the lower probabilities.
    """
    folds = predictions.sample.fold_rows.values()

    def levelled(model: ModelPredictions) -> ModelPredictions:
        ends = (model.values[rows][[0, -1]] for rows in folds)
        if any((first != last).any() for first, last in ends) or any(
            np.ptp(model.values[rows], axis=0).any() for rows in folds
        ):
            return model
        return replace(model, values=np.broadcast_to(model.values[0], model.values.shape))

    if not folds or not predictions.can_be_ranked:
        return predictions
    return replace(predictions, models=tuple(map(levelled, predictions.models)))


def _without_pooling_bias(row: ScoreRow) -> ScoreRow:
    """Where no fold has two classes, pooling can take a weak model's AUC anywhere down to 0.

    It lowers a strong model's only a little, so that one keeps its scores.
    """
    if not row.estimates[AUC.key].low > _CLEARLY_RANKED:
        return replace(row, estimates=dict.fromkeys(row.estimates, Estimate(note=UNRANKED)))
    note = f"it is a little too low, because {UNRANKED}"
    return replace(row, estimates={n: replace(e, note=note) for n, e in row.estimates.items()})


def evaluate_ranking(
    focus: Focus,
    progress: Progress = no_progress,
    all_classes: bool = False,
    max_fpr: float = MAX_FPR,
) -> Curves:
    """The scores, and for one class each model's curve. `refocused` adds the other curves."""
    if not 0 < max_fpr <= 1:
        raise InputError("The range of partial AUC must end above 0, and at 1 or less.")
    predictions = without_fold_levels(focus.predictions)
    averaged = focus.is_averaged(all_classes)
    shares = predictions.class_totals / predictions.class_totals.sum()
    drawn: dict[int, Drawn] = {}
    truth = predictions.truth(focus.scored_class(all_classes))

    def draw(predicted: Floats, sweep: ThresholdSweep) -> None:
        for model in predictions.models:
            if predicted is model.values:  # and neither a fold nor the baseline
                drawn[model.position] = _drawn(sweep)

    scoring = Scoring(predictions, RankingScorer(truth, on_sorted=draw, max_fpr=max_fpr), shares)
    rows, baseline = scoring.pooled(progress)
    if not predictions.can_be_ranked:
        rows = list(map(_without_pooling_bias, rows))
    summary = complete_sheet(
        predictions,
        MACRO_METRICS if averaged else (*RANKING_METRICS, *ROC_SUMMARIES),
        rows,
        baseline,
        essential=RANKING_METRICS,
        title=f"{focus.describe_classes()}, each against the rest"
        if averaged
        else focus.describe_positive(),
        remarks=["The baseline gives every row the same probability."],
        sides=focus.class_names,
        class_label=describe_average("macro") if averaged else focus.positive_name,
        qualifiers={metric.key: "macro" for metric in RANKING_METRICS}
        if averaged
        else {PARTIAL_AUC.key: f"FPR ≤ {text.exact(max_fpr)}"},
    )
    messages = tuple(_messages(summary, None if averaged else shares[focus.positive]))
    if any(row.estimates[AUC.key].note == UNRANKED for row in rows):
        messages = (_NO_RANKING,)
    summary = replace(summary, messages=messages)
    if averaged:
        return Curves(focus, summary, summary, scoring, [], averaged=True)
    curves = [
        Curve(model.name, model.position, focus.positive_name, *drawn[model.position])
        for model in predictions.models
    ]
    return Curves(focus, summary, summary, scoring, curves)


def refocused(result: Curves, focus: Focus, folds: bool = False) -> Curves:
    """The curves with those of the focused model's classes or folds added."""
    predictions, model, sample = focus.predictions, focus.model, focus.predictions.sample

    def curve(index: int, rows: slice | Ints = slice(None)) -> Curve:
        truth = predictions.truth().subset(rows)
        sweep = sweep_of(model.values[rows], truth.actual, truth.sample, index)
        return Curve(model.name, model.position, predictions.classes[index], *_drawn(sweep))

    if not result.averaged:
        chosen = list(sample.fold_rows.values())[: MAX_CURVES * folds]
        fold_curves = [curve(focus.positive, rows) for rows in chosen]
        return replace(result, focus=focus, fold_curves=fold_curves)
    means = dict(next(row for row in result.summary.rows if row.model == model.name).estimates)
    totals = predictions.class_totals
    sums = means[AUC.key].sums
    by_class = sums and RankedClasses(totals, {"macro": means}, sums)
    common = np.sort(
        np.argsort(-totals, kind="stable")[: min(MAX_CURVES, np.count_nonzero(totals))]
    )
    return replace(
        result, focus=focus, curves=[curve(index) for index in common], by_class=by_class
    )


def with_class_rows(result: Curves) -> Curves:
    """Add a row for each class after each model's row, where the scores are averages."""
    rows = []
    for row in result.summary.rows:
        rows.append(row)
        if result.averaged and (sums := row.estimates[AUC.key].sums):
            rows += [
                replace(row, estimates=sums.of_class(index), class_label=name, note="")
                for index, name in enumerate(sums.classes)
            ]
    return replace(result, sheet=replace(result.summary, rows=tuple(rows)))


def _messages(sheet: ScoreSheet, prevalence: float | None) -> Iterator[Message]:
    if prevalence is not None and 0 < prevalence < RARE:
        yield Message(
            "Positives are rare.",
            (
                f"Only {text.percent(prevalence, 1)} of the rows are {sheet.formatter.positive}. "
                "The ROC curve can then look good while most alarms are false, so read the "
                "precision-recall curve."
            ),
            is_advice=True,
        )
    moved = {
        row.model: result
        for row in sheet.model_rows
        if abs((result := row.estimates[AUC.key]).value - result.fold_mean) > POOLING_GAP
    }
    if moved:
        name, result = max(moved.items(), key=lambda item: abs(item[1].value - item[1].fold_mean))
        others = f" (and {len(moved) - 1} more likewise)" if len(moved) > 1 else ""
        yield Message(
            "AUC differs from the mean of the folds.",
            (
                f"The AUC of {text.shorten(name)} is {text.number(result.value)} on all rows "
                f"together, but the mean of the folds is {text.number(result.fold_mean)}{others}. "
                "Each fold has its own model, with its own scale of probabilities."
            ),
            is_advice=True,
        )
