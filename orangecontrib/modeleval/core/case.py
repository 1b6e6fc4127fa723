"""All that a report knows: the evaluation, any training and test rows, and the score to go by."""

from dataclasses import dataclass
from functools import cached_property

from .advice import Advice
from .differences import Difference, Tester
from .metric import Estimate
from .overview import Overview
from .predictions import BASELINE, Predictions
from .sheet import ScoreRow


@dataclass(frozen=True, eq=False)
class Beside:
    """Further results, under the evaluation's names. `shared` counts data rows that both have."""

    overview: Overview
    shared: int


@dataclass(frozen=True, eq=False)
class Case:
    overview: Overview
    advice: Advice
    training: Beside | None = None
    test: Beside | None = None

    @property
    def predictions(self) -> Predictions:
        return self.overview.focus.predictions

    def row(self, model: str) -> ScoreRow:
        row = self.overview.sheet.row(model)
        assert row is not None
        return row

    def yardstick(self, model: str) -> Estimate:
        return self.row(model).estimates[self.advice.yardstick.name]

    def beside(self, other: Beside | None, model: str) -> Estimate:
        """The yardstick on the training or the test rows; undefined if it is not there."""
        row = other.overview.sheet.row(model) if other else None
        return row.estimates.get(self.advice.yardstick.name, Estimate()) if row else Estimate()

    def written(self, value: float, like: float | None = None) -> str:
        """A value of the yardstick."""
        return self.overview.sheet.wording.value(self.advice.yardstick, value, like)

    @property
    def heading(self) -> str:
        return self.overview.sheet.heading(self.advice.yardstick)

    @cached_property
    def to_baseline(self) -> dict[str, Difference]:
        """On the pooled rows, like the intervals: two or three folds could hardly show anything."""
        tester = Tester(self.overview, self.advice.yardstick, by_folds=False)
        pairs = tester.family((model.name, BASELINE) for model in self.predictions.models)
        return {pair.model: pair for pair in pairs}
