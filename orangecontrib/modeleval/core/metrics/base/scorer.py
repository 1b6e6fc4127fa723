"""What every family of metrics can do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from orangecontrib.modeleval.core.data import GroundTruth
from orangecontrib.modeleval.core.util import Floats, Ints, RowSelection

from .metric import Estimates, Metric


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores any model's predictions of one ground truth, by one family's metrics.

    With `only`, it may leave out the other metrics to save time.
    """

    truth: GroundTruth
    intervals: bool = True
    only: Sequence[Metric] = ()

    def __call__(self, predicted: np.ndarray) -> Estimates:
        raise NotImplementedError

    def replicates(self, metric: Metric, predicted: np.ndarray) -> Floats | None:
        """The metric in each bootstrap resample, or None if no sums over the rows can give it.

        All models get the same resamples, so their differences are paired.
        """
        raise NotImplementedError

    def subset(
        self, rows: RowSelection, intervals: bool = False, only: Sequence[Metric] = ()
    ) -> Self:
        truth = self.truth.subset(rows, for_intervals=intervals)
        return replace(self, truth=truth, intervals=intervals, only=only or self.only)

    @np.errstate(all="ignore")
    def value(self, metric: Metric, predicted: np.ndarray, rows: RowSelection) -> float:
        """One metric of the predictions for some rows."""
        return self.subset(rows, only=[metric])(predicted)[metric.key].value

    @cached_property
    def buckets(self) -> Ints:
        return self.truth.sample.buckets()
