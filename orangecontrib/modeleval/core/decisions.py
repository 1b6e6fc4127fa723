"""The rule that sets a threshold, and the metrics of the decisions that it makes."""

import math
from dataclasses import dataclass

from .basics import InputError
from .counts import Counts
from .labels import F1, Proportion, Share
from .metric import Metric
from .threshold import Goal

OBJECTIVES = {"cost": "Lowest cost", "f1": "Highest F1", "manual": "Set by hand"}

THRESHOLD = Metric[float](
    name="Threshold",
    formula="positive when probability ≥ threshold",
    meaning="A lower threshold misses fewer positives and raises more false alarms.",
    function=float,
    better=None,
    unit="probability",
    has_interval=False,
)
FLAGGED = Proportion(
    name="Flagged",
    formula="(TP + FP) / all predictions",
    meaning="The share of rows predicted positive.",
    function=Share(lambda c: c.tp + c.fp, lambda c: c.total),
    better=None,
    undefined="there are no rows",
)


@dataclass(frozen=True)
class Rule:
    """How thresholds are set. `threshold` serves the objective "manual" alone."""

    objective: str = "cost"
    threshold: float = 0.5
    cost_fp: float = 1.0
    cost_fn: float = 1.0

    def check(self) -> None:
        if self.objective not in OBJECTIVES:
            raise InputError("The saved objective is not known. Choose one of those listed.")
        if not all(0 <= cost < math.inf for cost in (self.cost_fp, self.cost_fn)):
            raise InputError("A cost cannot be negative. Enter 0 or more.")
        if self.objective == "cost" and self.cost_fp == self.cost_fn == 0:
            raise InputError("Both errors cost 0, so no threshold is best. Give one a cost.")

    @property
    def tunes(self) -> bool:
        return self.objective != "manual"

    @property
    def cost(self) -> Metric[Counts]:
        return Metric(
            name="Cost",
            formula="(FP × cost of a false alarm + FN × cost of a miss) / all predictions",
            meaning="What the errors cost, per row.",
            function=lambda c: (self.cost_fp * c.fp + self.cost_fn * c.fn) / c.total,
            better="lower",
            bounds=(0, math.inf),
        )

    @property
    def goal(self) -> Goal:
        if self.objective == "f1":
            return F1.function
        cost = self.cost.function
        return lambda counts: -cost(counts)
