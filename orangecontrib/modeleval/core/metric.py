"""What a metric is, and what it gives."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from .basics import Numbers
from .intervals import percentile_interval

Sums = TypeVar("Sums")


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, or NaN with the reason why there is no value.

    Beside a value, `note` says what a reader should know about it.
    """

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    note: str = ""

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)


@dataclass(frozen=True, kw_only=True)
class Metric(Generic[Sums]):
    """The one definition of a score; tables, tooltips, reports and tests all read it.

    `function` takes the sums of its family, as scalars or as arrays, and gives NaN where the
    score is undefined. `undefined` says when that is, with `{positive}` for the class. `explain`
    can say more from the sums themselves, whether or not there is a value.
    """

    name: str
    formula: str
    meaning: str
    function: Callable[[Sums], Numbers]
    better: Literal["higher", "lower"] | None
    unit: Literal["", "rows", "probability", "%", "target", "target²"] = ""
    bounds: tuple[float, float] = (0.0, 1.0)
    undefined: str = "the numbers are too large to compute with"
    explain: Callable[[Sums], str] | None = None
    has_interval: bool = True

    def estimate(self, sums: Sums, resampled: Sums | None = None, positive: str = "") -> Estimate:
        """The score of `sums`, with an interval if their bootstrap resamples are given."""
        value = float(self.function(sums))
        note = self.explain(sums) if self.explain else ""
        if not math.isfinite(value):
            return Estimate(note=note or self.undefined.format(positive=positive))
        if resampled is None:
            return Estimate(value, note=note)
        low, high = self.interval(sums, resampled)
        return Estimate(value, min(low, value), max(high, value), note)

    def interval(self, sums: Sums, resampled: Sums) -> tuple[float, float]:
        return percentile_interval(self.function(resampled))


AnyMetric = Metric[Any]
