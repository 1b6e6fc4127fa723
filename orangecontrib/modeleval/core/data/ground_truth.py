"""What predictions are scored against."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.util import Floats, Mask, RowSelection, sums_by

from .sampling_design import SamplingDesign


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """The actual value of each prediction. `classes` is empty for a regression.

    With no `positive` class, the metrics that need one are averaged over all classes.
    `baseline` is what a regression is compared with: a value for each row or for all; or the mean.
    """

    actual: np.ndarray
    sample: SamplingDesign
    classes: tuple[str, ...] = ()
    positive: int | None = None
    baseline: Floats | float | None = None

    def subset(self, rows: RowSelection, for_intervals: bool = False) -> "GroundTruth":
        """Some rows, such as a fold or a subgroup."""
        is_dependent = self.sample.repeats or self.sample.groups is not None
        sample = self.sample.subset(rows).renumbered(for_intervals and is_dependent)
        baseline = self.baseline[rows] if isinstance(self.baseline, np.ndarray) else self.baseline
        return replace(self, actual=self.actual[rows], sample=sample, baseline=baseline)

    @property
    def positive_name(self) -> str:
        return "" if self.positive is None else self.classes[self.positive]

    @cached_property
    def is_positive(self) -> Mask:
        return self.actual == self.positive

    @cached_property
    def class_totals(self) -> Floats:
        return sums_by(self.actual, self.sample.weights, len(self.classes))
