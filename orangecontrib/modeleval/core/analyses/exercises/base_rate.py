"""The same recall and specificity, where positives are rarer or more common."""

from orangecontrib.modeleval.core.metrics.labels import PRECISION, RECALL, SPECIFICITY, Counts
from orangecontrib.modeleval.core.util import text

POPULATION = 10_000


def at_base_rate(counts: Counts, base_rate: float) -> Counts:
    """The whole counts that are expected among `POPULATION` rows.

    >>> at_base_rate(Counts(90, 10, 10, 90), 0.01).cells
    (90, 10, 990, 8910)
    """
    positives = round(base_rate * POPULATION)
    found = round(positives * RECALL.formula(counts))
    cleared = round((POPULATION - positives) * SPECIFICITY.formula(counts))
    return Counts(found, positives - found, POPULATION - positives - cleared, cleared)


def describe_base_rate(counts: Counts, base_rate: float) -> tuple[str, str]:
    """What stays the same, and what follows for precision."""
    recall, specificity = (text.percent(metric.formula(counts)) for metric in (RECALL, SPECIFICITY))
    fixed = f"Recall stays at {recall} and specificity at {specificity}, on {POPULATION:,} rows."
    expected = at_base_rate(counts, base_rate)
    if not (alarms := expected.tp + expected.fp):
        return fixed, "No row is predicted positive, so precision is undefined."
    mostly = " Most alarms are false." if expected.fp > expected.tp else ""
    precision = text.percent(PRECISION.formula(expected))
    return (
        fixed,
        f"Precision is {precision}: {expected.tp:,} of the {alarms:,} alarms are true.{mostly}",
    )
