"""Scoring every model and the baseline on all rows, and in subgroups of them such as folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from orangecontrib.modeleval.core.data import BASELINE, Predictions
from orangecontrib.modeleval.core.metrics.base import Estimate, Estimates, Metric, Scorer
from orangecontrib.modeleval.core.util import (
    Numbers,
    Progress,
    RowSelection,
    no_progress,
    side_by_side,
    stretch,
)

from .export import LazyColumns, score_columns
from .score_sheet import ScoreRow, ScoreSheet, Subgroup, model_row

FOLD_SCORES = "Fold Scores"


@dataclass(frozen=True, eq=False)
class Scoring:
    """Some models' predictions with their scorer.

    `baseline` is what the baseline predicts: for every row, or for each.
    """

    predictions: Predictions
    scorer: Scorer
    baseline: Numbers

    def pooled(self, progress: Progress = no_progress) -> tuple[list[ScoreRow], Estimates]:
        """The models' rows and the baseline's estimates, each with its values in the folds."""
        columns = self.columns()
        scores = side_by_side(
            self.scorer, list(columns.values()), self._size, stretch(progress, 0, 0.6)
        )
        pooled = self.with_folds(
            dict(zip(columns, scores, strict=True)), progress=stretch(progress, 0.6, 1)
        )
        rows = [model_row(self.predictions, m, pooled[m.name]) for m in self.predictions.models]
        return rows, pooled[BASELINE]

    def with_folds(
        self,
        estimates: Mapping[str, Mapping[str, Estimate]],
        only: Sequence[Metric] = (),
        progress: Progress = no_progress,
    ) -> dict[str, Estimates]:
        """These estimates, with the folds' values added for `only`, or for all metrics."""
        folds = list(self._each(self.folds, False, only, progress).values())
        joined = {model: dict(own) for model, own in estimates.items()}
        for model in folds[0] if folds else ():
            for name in [metric.key for metric in only] or folds[0][model]:
                values = tuple(fold[model][name].value for fold in folds)
                joined[model][name] = replace(joined[model][name], folds=values)
        return joined

    @property
    def folds(self) -> dict[Subgroup, RowSelection]:
        fold_rows = self.predictions.sample.fold_rows
        return {Subgroup("Fold", str(number + 1)): rows for number, rows in fold_rows.items()}

    def tables(self, sheet: ScoreSheet) -> dict[str, LazyColumns]:
        """The fold scores, if there are folds."""
        length = len(self.folds) * (len(self.predictions.models) + 1)
        recipe = LazyColumns(
            lambda: score_columns(self.by_subgroup(sheet, self.folds), FOLD_SCORES), length
        )
        return {FOLD_SCORES: recipe} if length else {}

    def by_subgroup(
        self, sheet: ScoreSheet, subgroups: Mapping[Subgroup, RowSelection]
    ) -> ScoreSheet:
        """A table with a row for each model in each subgroup, and the baseline's rows last."""
        positions = {model.name: model.position for model in self.predictions.models}
        scored = self._each(subgroups, True, (), no_progress)
        rows = [
            ScoreRow(name, positions.get(name), scores[name], subgroup=subgroup)
            for name in (*positions, BASELINE)
            for subgroup, scores in scored.items()
        ]
        return replace(sheet, rows=tuple(rows))

    def columns(self) -> dict[str, np.ndarray]:
        """What each model predicts, and then the baseline."""
        like = self.predictions.models[0].values
        constant = np.broadcast_to(np.asarray(self.baseline, like.dtype), like.shape)
        return {model.name: model.values for model in self.predictions.models} | {
            BASELINE: constant
        }

    @property
    def _size(self) -> int:
        """How many numbers a model predicts."""
        return self.predictions.models[0].values.size

    def _each(
        self,
        subgroups: Mapping[Subgroup, RowSelection],
        intervals: bool,
        only: Sequence[Metric],
        progress: Progress,
    ) -> dict[Subgroup, dict[str, Estimates]]:
        columns = self.columns()

        def score(rows: RowSelection) -> dict[str, Estimates]:
            scorer = self.scorer.subset(rows, intervals, only)
            return {name: scorer(values[rows]) for name, values in columns.items()}

        size = self._size * len(columns) // max(len(subgroups), 1)
        scores = side_by_side(score, list(subgroups.values()), size, progress)
        return dict(zip(subgroups, scores, strict=True))
