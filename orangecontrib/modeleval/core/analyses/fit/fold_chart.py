"""What Cross-Validate draws: the folds, and each model's score in each."""

import math
from dataclasses import dataclass

from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.util import text

from .fits import ChosenScore, FoldScores


@dataclass(frozen=True, eq=False)
class FoldChart:
    """`scores` has a row for each of the `models`. `focused` is the place of the shown one."""

    plan: FoldPlan
    score: ChosenScore
    models: list[str]
    focused: int
    scores: FoldScores
    baseline: float

    def mean_and_spread(self, model: int) -> str:
        mean, sd = (float(figures[model]) for figures in (self.scores.mean, self.scores.sd))
        spread = "" if math.isnan(sd) else f" ± {text.number(sd, like=mean)}"
        return text.number(mean) + spread

    @property
    def headline(self) -> str:
        name, scored = text.shorten(self.models[self.focused], 30), self.scores.counts[self.focused]
        if not scored:
            return f"{name} has no value for {self.score.metric.noun} in any fold"
        folds = text.plural(len(self.plan), "fold")
        folds = folds if scored == len(self.plan) else f"{scored:,.0f} of {folds}"
        mean = text.number(self.scores.mean[self.focused])
        return f"Over {folds}, {name} has a mean {self.score.metric.noun} of {mean}"
