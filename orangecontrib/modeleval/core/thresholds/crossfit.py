"""Every model's sweep, sorted once and kept while the rule changes."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.data import Focus, ModelPredictions, TestSet, for_models
from orangecontrib.modeleval.core.metrics.labels import ABOVE_ALL, Counts
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep, sweep_of
from orangecontrib.modeleval.core.recalibration.crossfit import (
    is_recalibrated_here,
    without_each_fold,
)
from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    Mask,
    Memo,
    Progress,
    no_progress,
    rows_of,
    stretch,
)

from .identical_rows import NO_IDENTICAL_ROWS, ClosedRanges, IdenticalRows
from .leave_fold_out import TrainingFolds
from .search import Searched, restricted


@dataclass(frozen=True, eq=False)
class ModelSweeps:
    """The slow part of tuning, which holds until the predictions or the positive class change.

    `all_negative` are the counts of predicting every row negative.
    """

    focus: Focus
    is_positive: Mask
    by_model: dict[str, ThresholdSweep]
    all_negative: Counts
    identical: IdenticalRows = NO_IDENTICAL_ROWS
    memo: Memo = field(default_factory=Memo)  # of the rows that no threshold changes
    _held_out: dict[str, list[ThresholdSweep]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        focus: Focus,
        progress: Progress = no_progress,
        identical: IdenticalRows = NO_IDENTICAL_ROWS,
    ) -> "ModelSweeps":
        is_positive = focus.predictions.actual == focus.positive
        if is_positive.all() or not is_positive.any():
            which = "Every" if is_positive.any() else "No"
            raise InputError(
                f"{which} row is of the positive class, so there is nothing to separate. "
                "Choose another class, or test on more rows."
            )
        return replace(cls._sorted(focus, progress), identical=identical)

    @classmethod
    def of_test(cls, test: TestSet, positive: str) -> "ModelSweeps":
        """The test set's sweeps, by the names that the models have in the evaluation."""
        sweeps = cls._sorted(test.focus(positive), no_progress)
        named = {name: sweeps.by_model[model.name] for name, model in test.models.items()}
        return replace(sweeps, by_model=named)

    @classmethod
    def _sorted(cls, focus: Focus, progress: Progress) -> "ModelSweeps":
        predictions, sample = focus.predictions, focus.predictions.sample
        by_model = for_models(
            lambda model: sweep_of(model.values, predictions.actual, sample, focus.positive),
            predictions.models,
            stretch(progress, 0, 0.5),
        )
        none = next(iter(by_model.values())).counts_with_variance(ABOVE_ALL)
        return cls(focus, predictions.actual == focus.positive, by_model, none)

    @cached_property
    def _closed(self) -> dict[str, ClosedRanges | None]:
        models, positive = self.focus.predictions.models, self.focus.positive
        return {model.name: self.identical.ranges(model.values[:, positive]) for model in models}

    def searched(self, model: str) -> Searched:
        """The model's sweep, without the thresholds that would split identical rows."""
        return restricted(self.by_model[model], self._closed[model])

    @cached_property
    def folds(self) -> Ints:
        """The number of the fold in which cross-fitting holds out each prediction."""
        return self.focus.predictions.sample.crossfit_folds(self.is_positive.view(np.int8))

    def cross_fit(
        self, model: ModelPredictions, choose: Callable[[Searched], float]
    ) -> tuple[Counts, list[float]]:
        """Count each fold at a threshold that was chosen without it, as were the maps upstream.

        It also gives the thresholds.
        """
        predictions, positive = self.focus.predictions, self.focus.positive
        whole, closed = self.by_model[model.name], self._closed[model.name]
        counts, thresholds = [], []
        for values, held in self._each_fold(model):
            if values is not model.values:
                whole = sweep_of(values, predictions.actual, predictions.sample, positive)
                closed = self.identical.ranges(values[:, positive])
            thresholds.append(choose(restricted(TrainingFolds(whole, held), closed)))
            counts.append(held.counts_with_variance(thresholds[-1]))
        return Counts.added(counts), thresholds

    def cross_fit_maps(self, model: ModelPredictions, threshold: float) -> Counts | None:
        """The counts at a given threshold, with the maps upstream cross-fitted; None if there are
        none.
        """
        if not is_recalibrated_here(self.focus.predictions, model):
            return None
        if model.name not in self._held_out:
            deque(self._each_fold(model), maxlen=0)
        return Counts.added([s.counts_with_variance(threshold) for s in self._held_out[model.name]])

    def _each_fold(self, model: ModelPredictions) -> Iterator[tuple[Floats, ThresholdSweep]]:
        """All rows' probabilities as they are without the fold, and the fold's own sweep."""
        predictions, positive, folds = self.focus.predictions, self.focus.positive, []
        for _, rows, values in without_each_fold(predictions, model, self.folds):
            columns = (rows_of(c, rows) for c in predictions.sample.weighting)
            held = ThresholdSweep.of(values[rows, positive], self.is_positive[rows], *columns)
            if values is not model.values:
                folds.append(held)
            yield values, held
        if folds:  # so that dragging the threshold needs no new maps
            self._held_out[model.name] = folds

    def constant(self, flags: bool) -> Counts:
        """The counts of giving every row the same answer."""
        return self.all_negative.flipped() if flags else self.all_negative
