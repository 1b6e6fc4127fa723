"""A question on a score, and marking what a student types as its answer."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from orangecontrib.modeleval.core.metrics.base import Metric

_NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)"


def read_number(typed: str) -> list[float]:
    """What a number can mean. A comma is a decimal mark, or else stands between thousands.

    >>> [read_number(x) for x in ("0,75", "1,250", "1,250.5", "1.250,5", "−.5", "0.7.3")]
    [[0.75], [1.25, 1250.0], [1250.5], [1250.5], [-0.5], []]
    """
    typed, readings = typed.replace("−", "-").replace("–", "-"), []
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)", typed):
        readings.append(typed.replace(",", "."))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed):
        readings.append(typed.replace(",", ""))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+", typed):
        readings.append(typed.replace(".", "").replace(",", "."))
    return list(map(float, readings))


@dataclass(frozen=True)
class ScoreQuestion:
    """`slips` has the wrong answers that usual mistakes give, each under its hint."""

    metric: Metric
    answer: float
    slips: Mapping[str, float]

    @property
    def tolerance(self) -> float:
        """An answer with two right decimals is right. Sums of rounded terms get a little more."""
        return {"%": 0.05, "target": 0.01, "target²": 0.01}.get(self.metric.unit, 0.005) + 1e-9

    def readings(self, typed: str) -> list[float]:
        """The values that an answer can mean: a decimal, a percentage, a fraction or a root."""
        typed = "".join(typed.split()).casefold().replace("−", "-").rpartition("=")[2]
        if typed in ("undefined", "none", "nan", "-", "–", "—", "0/0"):
            return [math.nan]
        if root := re.fullmatch(r"(?:√|sqrt)\(?([^()]+)\)?", typed):
            return [math.sqrt(value) for value in self.readings(root[1])[:1] if value >= 0]
        if parts := re.fullmatch(rf"({_NUMBER})/({_NUMBER})", typed):
            above, below = map(read_number, parts.groups())
            return [part / whole for part in above for whole in below if whole]
        values, unit = read_number(typed.removesuffix("%")), self.metric.unit
        if unit == "%" or unit.startswith("target"):
            return values if unit == "%" or not typed.endswith("%") else []
        if typed.endswith("%"):
            return [value / 100 for value in values]
        return values + [value / 100 for value in values if abs(value) > 1]

    def _fits(self, readings: list[float], value: float, slack: float = 1) -> bool:
        return any(
            abs(own - value) <= slack * self.tolerance or (math.isnan(own) and math.isnan(value))
            for own in readings
        )

    def mark(self, typed: str) -> tuple[bool, str]:
        """Whether an answer is right, and what to tell the student."""
        if not (readings := self.readings(typed)):
            return False, "Type a number such as 0.73, 73% or 11/15, or “undefined”."
        if self._fits(readings, self.answer):
            return True, "Right."
        if math.isnan(self.answer):
            return False, "Look at what you divide by. Can that be done?"
        if self._fits(readings, self.answer, slack=2):
            return False, "Close. Check the rounding."
        for hint, value in self.slips.items():
            if value not in (0, 1) and not math.isnan(value) and self._fits(readings, value):
                return False, hint
        return (
            False,
            f"Not yet. {self.metric.label} = {self.metric.taught_as or self.metric.formula}.",
        )
