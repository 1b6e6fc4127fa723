"""Every model's sweep, sorted once and kept while the rule changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .basics import InputError, Ints, Progress, no_progress
from .counts import Counts
from .focus import Focus
from .heldout import HeldOut
from .matrix import binary_counts
from .predictions import Model
from .sweep import Sweep, sweep_of


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The slow part of tuning, which holds until the predictions or the positive class change.

    `flag_none` are the counts of predicting every row negative.
    """

    focus: Focus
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
        return cls(focus, by_model, binary_counts(is_positive, np.zeros_like(is_positive), sample))

    @cached_property
    def parts(self) -> list[slice | Ints]:
        """The predictions that cross-fitting holds out in turn."""
        predictions = self.focus.predictions
        parts = predictions.sample.parts((predictions.actual == self.focus.positive).view(np.int8))
        return list(replace(predictions.sample, folds=parts).fold_rows.values())

    def of_parts(self, model: Model) -> Iterator[Sweep]:
        """Sorted anew each time, since keeping them would double the memory."""
        predictions = self.focus.predictions
        for rows in self.parts:
            yield sweep_of(
                model.values, predictions.actual, predictions.sample, self.focus.positive, rows
            )

    def constant(self, flags: bool) -> Counts:
        """The counts of giving every row the same answer."""
        return self.flag_none.flipped() if flags else self.flag_none
