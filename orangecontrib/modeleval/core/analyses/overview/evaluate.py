"""Every score that some predictions allow, in one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from orangecontrib.modeleval.core.analyses.calibration.evaluate import (
    Calibration,
    evaluate_calibration,
)
from orangecontrib.modeleval.core.analyses.confusion.evaluate import evaluate_confusion
from orangecontrib.modeleval.core.analyses.curves import Curves, evaluate_ranking
from orangecontrib.modeleval.core.analyses.regression.evaluate import evaluate_regression
from orangecontrib.modeleval.core.data import NO_PROBABILITY, NO_THRESHOLD, Costs, Focus, Provenance
from orangecontrib.modeleval.core.metrics.base import Family, Metric
from orangecontrib.modeleval.core.metrics.labels import COST
from orangecontrib.modeleval.core.metrics.probabilities.scorer import ProbabilityScorer
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import SCORING_RULES
from orangecontrib.modeleval.core.tables import ScoreSheet, Scoring, describe_baseline
from orangecontrib.modeleval.core.util import Memo, Progress, no_progress, stretch, text


@dataclass(frozen=True, eq=False)
class Overview:
    """The scores of all families in one table.

    `positive` is None for a regression, and where scores are averaged over all classes.

    The last two are None with no probabilities.
    """

    focus: Focus
    sheet: ScoreSheet
    scorings: Mapping[Family, Scoring]
    positive: int | None = None
    curves: Curves | None = None
    calibration: Calibration | None = None

    @classmethod
    def of(
        cls,
        focus: Focus,
        progress: Progress = no_progress,
        all_classes: bool = False,
        costs: Costs | None = None,
    ) -> "Overview":
        """Score all models. The table has a cost if there are `costs`, or some upstream."""
        predictions, averaged = focus.predictions, focus.is_averaged(all_classes)
        positive = focus.scored_class(all_classes)
        if not predictions.classes:
            regression = evaluate_regression(focus, progress)
            return cls(focus, regression.sheet, {Family.REGRESSION: regression.scoring})

        has_cost = bool(costs or predictions.provenance.costs)
        labels = evaluate_confusion(focus, stretch(progress, 0, 0.2), averaged, costs=costs)
        metrics = [
            m for m in labels.sheet.metrics if "cost" not in m.unit or (has_cost and m.key == COST)
        ]
        sheet = replace(labels.sheet, metrics=tuple(metrics))
        result = cls(focus, sheet, {Family.LABELS: labels.scoring}, positive)
        if (probabilistic := result.probabilistic) is None:
            return result
        curves = evaluate_ranking(probabilistic, stretch(progress, 0.2, 0.5), averaged)
        calibration = evaluate_calibration(
            probabilistic,
            stretch(progress, 0.5, 0.9),
            confidence=averaged,
            with_verdicts=False,
            cross_fits=False,
        )
        sheet = _joined(sheet, curves.summary, calibration.sheet)
        qualifiers = {m.key: m.averaging for m in sheet.metrics if averaged and m.averaging}
        remarks = *sheet.remarks, "As probabilities, it gives the classes' overall shares."
        sheet = replace(sheet, qualifiers={**sheet.qualifiers, **qualifiers}, remarks=remarks)
        scorer = ProbabilityScorer(probabilistic.predictions.truth(positive))
        scorings = {
            Family.LABELS: labels.scoring,
            Family.RANKING: curves.scoring,
            Family.PROBABILITIES: Scoring(
                probabilistic.predictions, scorer, curves.scoring.baseline
            ),
        }
        overview = cls(focus, sheet, scorings, positive, curves, calibration)
        return overview.with_folds(*SCORING_RULES)._without_what_raw_scores_lack()

    @classmethod
    def remembered(
        cls,
        memo: Memo,
        focus: Focus,
        progress: Progress,
        all_classes: bool,
        costs: Costs | None = None,
    ) -> "Overview":
        """Choosing another model needs no new scores."""
        key = focus.predictions, focus.scored_class(all_classes), focus.reason, costs
        known = memo.get("overview", key, lambda: cls.of(focus, progress, all_classes, costs))
        return replace(known, focus=focus)

    def with_majority_baseline(self) -> "Overview":
        """Make the most common class the baseline, as the cheapest decision is too easy to beat.

        The baseline's cost stays the lowest of any constant decision.
        """
        predictions = self.focus.predictions
        if not predictions.classes:
            return self
        scoring = self.scorings[Family.LABELS]
        cheapest, majority = scoring.baseline, int(predictions.class_totals.argmax())
        if cheapest == majority:
            return self
        scoring, baseline = replace(scoring, baseline=majority), self.sheet.rows[-1]
        name = text.quoted(predictions.classes[cheapest])
        cost = replace(baseline.estimates[COST], note=f"it is that of always predicting {name}")
        estimates = {**baseline.estimates, **scoring.pooled()[1], COST: cost}
        old, new = (describe_baseline(predictions, c, c == cheapest) for c in (cheapest, majority))
        sheet = replace(
            self.sheet,
            rows=(*self.sheet.rows[:-1], replace(baseline, estimates=estimates)),
            remarks=tuple(new if remark == old else remark for remark in self.sheet.remarks),
        )
        return replace(self, sheet=sheet, scorings={**self.scorings, Family.LABELS: scoring})

    @property
    def probabilistic(self) -> Focus | None:
        """The focus among the models that have probabilities."""
        if (probabilistic := self.focus.predictions.probabilistic) is None:
            return None
        model = Focus.of(probabilistic, self.focus.model.name).model
        return replace(self.focus, predictions=probabilistic, model=model)

    def with_folds(self, *metrics: Metric) -> "Overview":
        """Metrics of calibration are slow, so they get their folds' values only when asked for."""
        if self.sheet.rows[-1].estimates[metrics[0].key].folds:
            return self
        estimates = {row.model: row.estimates for row in self.sheet.rows}
        folded = self.scorings[metrics[0].family].with_folds(estimates, metrics)
        rows = (replace(row, estimates=folded[row.model]) for row in self.sheet.rows)
        return replace(
            self, sheet=replace(self.sheet, rows=tuple(rows))
        )._without_what_raw_scores_lack()

    def _without_what_raw_scores_lack(self) -> "Overview":
        provenance, rows = self.focus.predictions.provenance, []
        for row in self.sheet.rows:
            kept = row
            for family in Family:
                if reason := raw_score_lacks(provenance, row.model, family):
                    kept = kept.without(
                        (m for m in self.sheet.metrics if m.family is family), reason
                    )
            rows.append(kept)
        return replace(self, sheet=replace(self.sheet, rows=tuple(rows)))

    def showing(self, names: Sequence[str]) -> ScoreSheet:
        """The table with these columns first, as far as it has them."""
        essential = filter(None, map(self.sheet.metric, dict.fromkeys(names)))
        return replace(self.sheet, essential=tuple(essential))


def raw_score_lacks(provenance: Provenance, model: str, family: Family) -> str:
    """Why a model has no scores of this family, if that is because it is a raw score."""
    if family is Family.LABELS and provenance.lacks_labels(model):
        return NO_THRESHOLD
    return NO_PROBABILITY if family is Family.PROBABILITIES and provenance.scale(model) else ""


def _joined(sheet: ScoreSheet, *others: ScoreSheet) -> ScoreSheet:
    for other in others:
        estimates = {row.model: row.estimates for row in other.rows}
        sheet = replace(
            sheet,
            metrics=(*sheet.metrics, *other.metrics),
            rows=tuple(
                replace(row, estimates={**row.estimates, **estimates[row.model]})
                for row in sheet.rows
            ),
            qualifiers={**sheet.qualifiers, **other.qualifiers},
        )
    return sheet
