"""What Subgroup Scores shows and sends: a score in each subgroup, beside that of all rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.analyses.overview.metric_advice import IMBALANCE
from orangecontrib.modeleval.core.data import BASELINE, Focus
from orangecontrib.modeleval.core.metrics.base import Estimate, Metric
from orangecontrib.modeleval.core.metrics.labels import (
    ACCURACY,
    BALANCED_ACCURACY,
    COST,
    describe_average,
)
from orangecontrib.modeleval.core.metrics.ranking.definitions import AUC
from orangecontrib.modeleval.core.metrics.regression.definitions import MAE
from orangecontrib.modeleval.core.tables import (
    Columns,
    LazyColumns,
    ScoreRow,
    ScoreSheet,
    Subgroup,
    complete_sheet,
    score_columns,
)
from orangecontrib.modeleval.core.util import Progress, no_progress, sums_by, text

from .cutting import Subgroups
from .gaps import Gap, gaps_of
from .part_scorer import PartScorer, are_few

FEW_ROWS = "the subgroup is small, so its scores are uncertain"


@dataclass(frozen=True, eq=False)
class Profile:
    """One model's score in each subgroup, and on all rows."""

    subgroups: Subgroups
    metric: Metric
    gaps: list[Gap]
    overall: Estimate

    @property
    def widest(self) -> int | None:
        """The subgroup with the largest gap that chance does not explain; of two, the worse off."""
        clear = [place for place, gap in enumerate(self.gaps) if gap.is_clear]
        return max(
            clear,
            key=lambda n: (
                abs(self.gaps[n].value),
                self.gaps[n].is_worse(self.metric),
                -self.gaps[n].value,
            ),
            default=None,
        )

    @property
    def is_tested(self) -> bool:
        return any(gap.p >= 0 for gap in self.gaps)


@dataclass(frozen=True, eq=False)
class BySubgroup:
    """`sheet` describes the rows, and holds no scores."""

    scorer: PartScorer
    subgroups: Subgroups
    sheet: ScoreSheet

    @classmethod
    def of(cls, focus: Focus, subgroups: Subgroups, all_classes: bool = False) -> "BySubgroup":
        predictions = focus.predictions
        if predictions.provenance.group_by in subgroups.by and not predictions.is_rolling:
            # These very groups are compared, so their rows are the units.
            plain = replace(predictions, sample=replace(predictions.sample, groups=None))
            focus = replace(focus, predictions=plain.with_probabilities(plain.probabilistic))
        scorer, title, label = PartScorer.of(focus, all_classes), "", ""
        if focus.is_averaged(all_classes):
            title, label = focus.describe_classes(), describe_average("macro")
        elif predictions.classes:
            title, label = focus.describe_positive(), focus.positive_name
        sheet = complete_sheet(
            focus.predictions,
            scorer.metrics,
            [ScoreRow(model.name, model.position, {}) for model in predictions.models],
            {},
            essential=(),
            title=title,
            remarks=["A gap is a subgroup's score less that of all other rows."],
            sides=focus.class_names if predictions.classes else ("", ""),
            class_label=label,
            qualifiers={
                m.key: m.averaging
                for m in scorer.metrics
                if focus.is_averaged(all_classes) and m.averaging
            },
        )
        return cls(scorer, subgroups, sheet)

    def usual_metric(self, model: str) -> Metric:
        predictions = self.scorer.focus.predictions
        if not predictions.classes:
            return MAE
        totals, key = predictions.class_totals[predictions.class_totals > 0], ACCURACY.key
        if predictions.provenance.lacks_labels(model):
            key = AUC.key
        elif predictions.provenance.costs:
            key = COST
        elif totals.max() > IMBALANCE * totals.min():
            key = BALANCED_ACCURACY.key
        return self.scorer.metric(key) or self.scorer.comparable[0]

    def profiles(
        self, model: str, metrics: Sequence[Metric], progress: Progress = no_progress
    ) -> list[Profile]:
        gaps = gaps_of(self.scorer, self.subgroups, model, metrics, progress)
        overall = self.scorer.estimates(model, slice(None), metrics)
        return [Profile(self.subgroups, m, gaps[m.key], overall[m.key]) for m in metrics]

    def conclusion(self, model: str, profile: Profile) -> str:
        name, metric, subgroups = text.shorten(model, 24), profile.metric, self.subgroups
        if not profile.overall.defined:
            return f"{name} has no {metric.noun}, because {profile.overall.note}"
        if len(subgroups.labels) == 1:
            return "All rows are in one subgroup, so there is nothing to compare"
        if not profile.is_tested:
            return f"The subgroups cannot be compared by {metric.noun}"
        if (place := profile.widest) is None:
            by = text.listed(map(text.quoted, subgroups.by))
            return f"By {by}, no gap in {metric.noun} is larger than chance can explain"
        gap = profile.gaps[place]
        own, rest = (
            self.sheet.formatter.value(metric, x.estimate.value) for x in (gap.own, gap.rest)
        )
        return (
            f"{name} has {metric.noun} {own} for {subgroups.describe(place)}, but {rest} for "
            "the other rows"
        )

    @cached_property
    def sizes(self) -> list[int]:
        """The data rows of each subgroup."""
        sample = self.scorer.focus.predictions.sample
        if not sample.repeats:
            return [int(size) for size in sums_by(self.subgroups.codes)]
        return [len(np.unique(sample.unit_ids[rows])) for rows in self.subgroups.rows]

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        models, count = len(self.scorer.focus.predictions.models), len(self.subgroups.labels)
        return {
            "Scores": LazyColumns(self._scores, (models + 1) * count),
            "Gaps": LazyColumns(self._gaps, models * count * len(self.scorer.comparable)),
        }

    def _scores(self) -> Columns:
        predictions, scorer = self.scorer.focus.predictions, self.scorer
        samples = map(predictions.sample.subset, self.subgroups.rows)
        notes = [FEW_ROWS * are_few(own.distinct_rows, own.unit_count) for own in samples]
        models = {model.name: model.position for model in predictions.models}
        rows = tuple(
            ScoreRow(
                name,
                models.get(name),
                scorer.estimates(name, rows, scorer.metrics),
                subgroup=Subgroup("Subgroup", label),
                note=note,
            )
            for name in (*models, BASELINE)
            for label, rows, note in zip(
                self.subgroups.labels, self.subgroups.rows, notes, strict=True
            )
        )
        table = score_columns(replace(self.sheet, rows=rows), "Subgroup Scores")
        numbers = np.column_stack((np.resize(self.sizes, len(rows)), table.numbers))
        return Columns("Scores", table.texts, ["Rows", *table.headings], numbers)

    def _gaps(self) -> Columns:
        found = [
            (model.name, label, key, gap)
            for model in self.scorer.focus.predictions.models
            for key, gaps in gaps_of(
                self.scorer, self.subgroups, model.name, self.scorer.comparable
            ).items()
            for label, gap in zip(self.subgroups.labels, gaps, strict=True)
        ]
        texts = {
            name: [str(row[n]) for row in found]
            for n, name in enumerate(("Model", "Subgroup", "Metric"))
        }
        numbers = np.array([(gap.value, gap.low, gap.high, gap.p) for *_, gap in found])
        return Columns("Gaps", texts, ["Gap", "Gap low", "Gap high", "p"], numbers)
