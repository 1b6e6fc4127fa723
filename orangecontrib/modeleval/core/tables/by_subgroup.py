"""Scoring every model and the baseline on all rows, and in subgroups of them such as folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from typing import Any

import numpy as np

from orangecontrib.modeleval.core.data import BASELINE, Predictions
from orangecontrib.modeleval.core.metrics.base import Estimate, Estimates, Metric, Scorer
from orangecontrib.modeleval.core.util import (
    Numbers,
    Progress,
    RowSelection,
    no_progress,
    side_by_side,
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
        # One queue, with the long jobs first, leaves no core idle.
        jobs: list[Callable[[], Any]] = [partial(self.scorer, own) for own in columns.values()]
        jobs += [partial(self._scores_on, rows) for rows in self.folds.values()]
        scores = side_by_side(call, jobs, self._size, progress)
        pooled = _joined(dict(zip(columns, scores, strict=False)), scores[len(columns) :])
        rows = [model_row(self.predictions, m, pooled[m.name]) for m in self.predictions.models]
        return rows, pooled[BASELINE]

    def with_folds(
        self, estimates: Mapping[str, Mapping[str, Estimate]], only: Sequence[Metric]
    ) -> dict[str, Estimates]:
        """These estimates, with the folds' values added for some metrics."""
        score = partial(self._scores_on, only=only)
        return _joined(estimates, side_by_side(score, [*self.folds.values()], self._size), only)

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
        scored = {name: self._scores_on(rows, intervals=True) for name, rows in subgroups.items()}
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
        """About how long the arrays are that threads would work on, counted in floats.

        Labels are smaller, and many classes are scored one by one.
        """
        values = self.predictions.models[0].values
        return len(values) * min(values[0].nbytes, 32) // 8

    def _scores_on(
        self, rows: RowSelection, intervals: bool = False, only: Sequence[Metric] = ()
    ) -> dict[str, Estimates]:
        scorer = self.scorer.subset(rows, intervals, only)
        return {name: scorer(values[rows]) for name, values in self.columns().items()}


def _joined(
    estimates: Mapping[str, Mapping[str, Estimate]],
    folds: Sequence[Mapping[str, Estimates]],
    only: Sequence[Metric] = (),
) -> dict[str, Estimates]:
    """Each model's estimates, with the folds' values for `only`, or for all metrics."""
    joined = {model: dict(own) for model, own in estimates.items()}
    for model in folds[0] if folds else ():
        for name in [metric.key for metric in only] or folds[0][model]:
            values = tuple(fold[model][name].value for fold in folds)
            joined[model][name] = replace(joined[model][name], folds=values)
    return joined
