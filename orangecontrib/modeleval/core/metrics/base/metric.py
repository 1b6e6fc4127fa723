"""What a metric is, and what it gives."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Literal, Protocol

import numpy as np

from orangecontrib.modeleval.core.stats.intervals import Z
from orangecontrib.modeleval.core.util import Numbers

from .formula import Formula


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, or NaN with the reason why there is no value.

    Beside a value, `note` says what a reader should know about it. `folds` are the values in each
    fold, and `sums` the numbers that the formula was given.
    """

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    note: str = ""
    folds: tuple[float, ...] = field(default=(), repr=False)
    sums: Any = field(default=None, repr=False, compare=False)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def standard_error(self) -> float:
        """The standard error that its interval implies."""
        return (self.high - self.low) / 2 / Z

    @property
    def defined_folds(self) -> list[float]:
        return [value for value in self.folds if not math.isnan(value)]

    @property
    def fold_mean(self) -> float:
        """The mean over the folds in which the score is defined."""
        values = self.defined_folds
        return sum(values) / len(values) if values else math.nan

    @property
    def fold_sd(self) -> float:
        """The sample standard deviation, over the same folds."""
        values, mean = self.defined_folds, self.fold_mean
        if len(values) < 2:
            return math.nan
        return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values) - 1)


type Estimates = dict[str, Estimate]

#: What a score of one class gives where the scores are averages over all classes.
NEEDS_A_CLASS = Estimate(note="they need a positive class")


class IntervalMethod(Protocol):
    """How much some sums depend on which rows were tested."""

    def interval(self, metric: "Metric", value: float) -> tuple[float, float]: ...


class _NoMethod:
    def interval(self, metric: "Metric", value: float) -> tuple[float, float]:
        return math.nan, math.nan


#: Asks for the intervals of metrics that all have their own.
OWN_INTERVALS: IntervalMethod = _NoMethod()


class Family(Enum):
    """The kind of prediction that a metric scores. Each family has a folder and a `Scorer`."""

    REGRESSION = auto()
    LABELS = auto()
    RANKING = auto()
    PROBABILITIES = auto()

    @property
    def needs_probabilities(self) -> bool:
        return self in (Family.RANKING, Family.PROBABILITIES)


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """The one definition of a score; tables, the formula panel, reports and tests all read it.

    `key` names it in outputs, settings and scripts, so it must never change. The screen shows its
    `label`, which is the key unless it has a `display_name`.

    `undefined` says when `formula` has no value. `explain` can say more from the sums themselves,
    whether or not there is one. `reading` is the sentence on a result, which may depend on its
    value. `tables/explanation.py` lists the fields that it and `undefined` can use. `interval` is
    for a score that the family's interval method does not serve.
    """

    key: str
    display_name: str = ""
    family: Family
    formula: Formula
    taught_as: Formula | None = None  # the same value, as textbooks write it
    meaning: str
    reading: str | Callable[[float], str]
    prefer: str
    misleads: str
    better: Literal["higher", "lower", "nearer zero", "nearer one"] | None
    unit: Literal[
        "", "share", "rows", "probability", "cost", "total cost", "%", "target", "target²"
    ] = ""
    bounds: tuple[float, float] = (0.0, 1.0)
    two_class_bounds: tuple[float, float] | None = None  # where they are narrower
    # How a metric that depends on the positive class is taken when no class is positive.
    averaging: Literal["", "macro", "top class"] = ""
    undefined: str = "the numbers are too large to compute with"
    explain: Callable[[Any], str] | None = None
    interval: Callable[[Any], tuple[Numbers, Numbers]] | None = None
    has_interval: bool = True

    @property
    def label(self) -> str:
        return self.display_name or self.key

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        word = self.label.split()[0]
        is_common = word[1:].islower() and word.isalpha() and word not in ("Brier", "Gini")
        return self.label[0].lower() + self.label[1:] if is_common else self.label

    def estimate(
        self, sums: Any, spread: IntervalMethod | None = None, positive: str = ""
    ) -> Estimate:
        """The score of `sums`, with an interval if their spread is given."""
        value = float(self.formula(sums))
        note = self.explain(sums) if self.explain else ""
        if not math.isfinite(value):
            return Estimate(note=note or self.undefined.format(positive=positive), sums=sums)
        least, most = self.bounds
        value = min(max(value, least), most)  # rounding can take a perfect score just past 1
        if spread is None or not self.has_interval:
            return Estimate(value, note=note, sums=sums)
        low, high = self.interval(sums) if self.interval else spread.interval(self, value)
        if not math.isfinite(high - low):
            return Estimate(value, note=note, sums=sums)
        low, high = max(min(float(low), value), least), min(max(float(high), value), most)
        return Estimate(value, low, high, note, sums=sums)

    def for_classes(self, two: bool) -> "Metric":
        """The metric with the bounds that hold for two classes, or for more."""
        return (
            replace(self, bounds=self.two_class_bounds) if two and self.two_class_bounds else self
        )

    @property
    def ideal(self) -> int | None:
        """The best value, where neither more nor less is better."""
        return {"nearer zero": 0, "nearer one": 1}.get(self.better or "")

    def oriented(self, value: float) -> float:
        """The value turned so that more is better; NaN if no direction is."""
        if self.ideal is not None:
            return -abs(value - self.ideal)
        return {"higher": value, "lower": -value}.get(self.better or "", math.nan)


@np.errstate(all="ignore")
def estimate_all(
    metrics: Iterable[Metric], sums: Any, spread: IntervalMethod | None = None, positive: str = ""
) -> Estimates:
    return {metric.key: metric.estimate(sums, spread, positive) for metric in metrics}


def lit_cells(metric: Metric) -> tuple[frozenset[str], frozenset[str]]:
    """The kinds of matrix cell in a score's numerators, and those in its denominators."""
    terms = list(metric.formula.terms())
    above, below = (
        frozenset(cell for term, divides in terms if divides == side for cell in term.cells)
        for side in (False, True)
    )
    return above, below
