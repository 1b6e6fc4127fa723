"""Every model's sweep, sorted once and kept while the rule changes."""

from dataclasses import dataclass, replace

import numpy as np

from .basics import InputError, Progress, no_progress
from .counts import Counts
from .focus import Focus
from .heldout import HeldOut
from .matrix import binary_counts
from .sweep import Sweep


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The slow part of tuning, which holds until the predictions or the positive class change.

    `flag_none` are the counts of predicting every row negative.
    """

    by_model: dict[str, Sweep]
    parts: int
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
        return cls._sorted(
            focus, focus.predictions.sample.parts(is_positive.view(np.int8)), progress
        )

    @classmethod
    def of_test(cls, test: HeldOut, positive: str) -> "Sweeps":
        """By the names that the models have in the evaluation."""
        sweeps = cls._sorted(test.focus(positive), None, no_progress)
        named = {name: sweeps.by_model[model.name] for name, model in test.models.items()}
        return replace(sweeps, by_model=named)

    @classmethod
    def _sorted(cls, focus: Focus, parts: np.ndarray | None, progress: Progress) -> "Sweeps":
        predictions, sample = focus.predictions, focus.predictions.sample
        is_positive = predictions.actual == focus.positive
        known = is_positive, sample.weights, sample.variances, parts
        by_model = {
            model.name: Sweep.of(model.values[:, focus.positive], *known)
            for model in predictions.each_model(progress, end=0.5)
        }
        none = binary_counts(is_positive, np.zeros_like(is_positive), sample)
        return cls(by_model, 0 if parts is None else int(parts.max()) + 1, none)

    def constant(self, flags: bool) -> Counts:
        """The counts of giving every row the same answer."""
        return self.flag_none.flipped() if flags else self.flag_none
