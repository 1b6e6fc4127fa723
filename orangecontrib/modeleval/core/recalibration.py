"""Recalibrating each model so that no row is judged by a map that saw it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .basics import Floats, InputError, Ints, Progress, Z, no_progress
from .maps import METHODS, Map, MapFitter, apply_map
from .predictions import Model, Predictions, for_models
from .probabilities import BRIER, LOG_LOSS, Losses
from .sample import rows_by_number
from .sheet import ScoreRow, ScoreSheet


@dataclass(frozen=True, eq=False)
class Recalibrator:
    predictions: Predictions

    @cached_property
    def parts(self) -> Ints:
        if np.count_nonzero(self.predictions.class_totals) < 2:
            raise InputError("All rows are of one class, so there is nothing to recalibrate on.")
        return self.predictions.sample.parts(self.predictions.actual)

    def fitter(self, model: Model) -> MapFitter:
        return MapFitter(model.values, self.predictions.actual, self.predictions.sample, self.parts)

    @cached_property
    def _part_rows(self) -> dict[int, slice | Ints]:
        return rows_by_number(self.parts)

    def cross_fitted(
        self, model: Model, fitter: MapFitter, method: str, progress: Progress, out: Floats
    ) -> Floats:
        for part, rows in self._part_rows.items():
            progress(0)
            out[rows] = apply_map(fitter.fit(method, without=part), model.values[rows])
        return out

    def recalibrated(self, method: str, progress: Progress) -> tuple[Floats, dict[str, Map]]:
        """All models' cross-fitted probabilities, and their maps that are fitted on all rows."""
        models = self.predictions.models
        mapped = np.empty((len(models), *models[0].values.shape))
        own = {model.name: out for model, out in zip(models, mapped, strict=True)}

        def fitted(model: Model) -> Map:
            fitter = self.fitter(model)
            self.cross_fitted(model, fitter, method, progress, own[model.name])
            return fitter.fit(method)

        return mapped, for_models(fitted, models, progress)

    def compare(
        self, model: Model, like: ScoreSheet, progress: Progress = no_progress
    ) -> ScoreSheet:
        """Each method's cross-fitted scores, over those of none. The title is the conclusion."""
        losses, fitter = (
            Losses(self.predictions.actual, self.predictions.sample),
            self.fitter(model),
        )
        rows, sums, mapped = [], {}, np.empty(model.values.shape)
        for method, label in METHODS.items():
            values = (
                model.values
                if method == "none"
                else self.cross_fitted(model, fitter, method, progress, mapped)
            )
            sums[label], clipped = losses.add_up(values)
            position = None if method == "none" else model.position
            rows.append(ScoreRow(label, position, losses.estimates(sums[label], clipped)))
        best = min(rows[1:], key=lambda row: row.estimates[LOG_LOSS.name].value).model
        weights, _, gains = sums[rows[0].model] - sums[best] * [[0], [1], [1]]
        gain = gains.sum() / weights.sum()
        error = math.hypot(*(gains - gain * weights)) / weights.sum()
        conclusion = "No method lowers the log loss by more than chance could."
        if gain > Z * error:
            conclusion = f"Recalibration helps, and {best.lower()} has the lowest log loss."
        scores = LOG_LOSS, BRIER
        return replace(
            like, metrics=scores, essential=scores, rows=(*rows[1:], rows[0]), title=conclusion
        )
