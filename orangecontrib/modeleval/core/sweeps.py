"""Every model's sweep, sorted once and kept while the rule changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .basics import InputError, Ints, Mask, Progress, no_progress, stretch
from .counts import Counts
from .focus import Focus
from .heldout import HeldOut
from .predictions import Model, for_models
from .remainder import Remainder
from .sample import rows_by_number
from .sweep import ABOVE_ALL, Sweep, sweep_of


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
        by_model = for_models(
            lambda model: sweep_of(model.values, predictions.actual, sample, focus.positive),
            predictions.models,
            stretch(progress, 0, 0.5),
        )
        none = next(iter(by_model.values())).counts_with_variance(ABOVE_ALL)
        return cls(focus, predictions.actual == focus.positive, by_model, none)

    @cached_property
    def parts(self) -> list[slice | Ints]:
        """The predictions that cross-fitting holds out in turn."""
        sample = self.focus.predictions.sample
        return list(rows_by_number(sample.parts(self.is_positive.view(np.int8))).values())

    def cross_fit(
        self, model: Model, choose: Callable[[Remainder], float]
    ) -> tuple[Counts, list[float]]:
        """Count each part at a threshold that was chosen without it. Also gives the thresholds."""
        sample, is_positive = self.focus.predictions.sample, self.is_positive
        values = model.values[:, self.focus.positive]
        counts, thresholds = [], []
        for rows in self.parts:
            columns = (column if column is None else column[rows] for column in sample.weighting)
            held = Sweep.of(values[rows], is_positive[rows], *columns)
            thresholds.append(choose(Remainder(self.by_model[model.name], held)))
            counts.append(held.counts_with_variance(thresholds[-1]))
        return Counts.added(counts), thresholds

    def constant(self, flags: bool) -> Counts:
        """The counts of giving every row the same answer."""
        return self.flag_none.flipped() if flags else self.flag_none
