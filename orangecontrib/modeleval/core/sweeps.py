"""Every model's sweep, sorted once and kept while the rule changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .basics import InputError, Ints, Mask, Progress, no_progress
from .counts import Counts
from .focus import Focus
from .heldout import HeldOut
from .matrix import binary_counts
from .predictions import Model
from .remainder import Remainder
from .sweep import Sweep, sweep_of


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The slow part of tuning, which holds until the predictions or the positive class change.

    `flag_none` are the counts of predicting every row negative.
    """

    focus: Focus
    is_positive: Mask
    by_model: dict[str, Sweep]
    flag_none: Counts

    @classmethod
    def of(cls, focus: Focus, progress: Progress = no_progress) -> "Sweeps":
        is_positive = focus.predictions.actual == focus.positive
        if is_positive.all() or not is_positive.any():
            which = "Every" if is_positive.any() else "No"
            raise InputError(
                f"{which} row is of the positive class, so there is nothing to separate. "
                "Choose another class, or test on more rows."
            )
        return cls._sorted(focus, progress)

    @classmethod
    def of_test(cls, test: HeldOut, positive: str) -> "Sweeps":
        """By the names that the models have in the evaluation."""
        sweeps = cls._sorted(test.focus(positive), no_progress)
        named = {name: sweeps.by_model[model.name] for name, model in test.models.items()}
        return replace(sweeps, by_model=named)

    @classmethod
    def _sorted(cls, focus: Focus, progress: Progress) -> "Sweeps":
        predictions, sample = focus.predictions, focus.predictions.sample
        by_model = {
            model.name: sweep_of(model.values, predictions.actual, sample, focus.positive)
            for model in predictions.each_model(progress, end=0.5)
        }
        is_positive = predictions.actual == focus.positive
        none = binary_counts(is_positive, np.zeros_like(is_positive), sample)
        return cls(focus, is_positive, by_model, none)

    @cached_property
    def parts(self) -> list[slice | Ints]:
        """The predictions that cross-fitting holds out in turn."""
        sample = self.focus.predictions.sample
        parts = sample.parts(self.is_positive.view(np.int8))
        return list(replace(sample, folds=parts).fold_rows.values())

    def cross_fit(
        self, model: Model, choose: Callable[[Remainder], float]
    ) -> tuple[Counts, list[float]]:
        """Count each part at a threshold that was chosen without it. Also gives the thresholds."""
        sample, is_positive = self.focus.predictions.sample, self.is_positive
        values = np.ascontiguousarray(model.values[:, self.focus.positive])
        is_flagged, thresholds = np.empty_like(is_positive), []
        for rows in self.parts:
            own, weights = values[rows], None if sample.weights is None else sample.weights[rows]
            held = Sweep.of(own, is_positive[rows], weights)
            thresholds.append(choose(Remainder(self.by_model[model.name], held)))
            is_flagged[rows] = own >= thresholds[-1]
        return binary_counts(is_positive, is_flagged, sample), thresholds

    def constant(self, flags: bool) -> Counts:
        """The counts of giving every row the same answer."""
        return self.flag_none.flipped() if flags else self.flag_none
