"""The rule that sets a threshold, and the metrics of the decisions that it makes."""

import math
from dataclasses import dataclass

from .basics import InputError
from .costs import two_class_costs
from .formula import Term
from .labels import F1, fp, n, proportion, tp
from .metric import Metric
from .threshold import ABOVE_ALL, Goal

OBJECTIVES = {"cost": "Lowest cost", "f1": "Highest F1", "manual": "Set by hand"}

THRESHOLD = Metric(
    name="Threshold",
    formula=Term("least probability that counts as positive", float),
    meaning="A lower threshold misses fewer positives and raises more false alarms.",
    reading="A row is predicted {positive} when its probability of that is {value} or more.",
    prefer="misses and false alarms do not cost the same, so 0.5 is not the best place.",
    misleads="it belongs to this model's probabilities, and means something else for another.",
    better=None,
    unit="probability",
    bounds=(0, ABOVE_ALL),
    has_interval=False,
)
FLAGGED = proportion(
    (tp + fp) / n,
    name="Flagged",
    meaning="The share of rows predicted positive.",
    reading="Of the {whole}, {part} {are} predicted {positive}: {percent}.",
    prefer="only so many cases can be followed up.",
    misleads="it says nothing of whether the right rows are flagged.",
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
    def cost(self) -> Metric:
        return two_class_costs(0, self.cost_fn, self.cost_fp, 0)[0]

    @property
    def goal(self) -> Goal:
        if self.objective == "f1":
            return F1.formula
        cost = self.cost.formula
        return lambda counts: -cost(counts)
