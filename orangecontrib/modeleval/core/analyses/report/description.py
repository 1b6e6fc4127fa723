"""The rows, the validation scheme and the earlier steps, as the saved report describes them."""

from collections.abc import Iterator

import numpy as np

from orangecontrib.modeleval.core.analyses.subgroups.cutting import DataColumn
from orangecontrib.modeleval.core.data import Chosen, Costs, Predictions, Threshold
from orangecontrib.modeleval.core.util import largest, sums_by, text

_MAX_CLASSES = 8


def describe_outcome(predictions: Predictions) -> str:
    actual, target = (
        predictions.actual,
        text.quoted(predictions.target) if predictions.target else "the target",
    )
    if not predictions.classes:
        low, high = DataColumn("", actual, is_time=predictions.is_time).written_values(
            [actual.min(), actual.max()]
        )
        return f"The values of {target} run from {low} to {high}."
    sample = predictions.sample
    sizes = sums_by(
        actual, 1 / sums_by(sample.unit_ids)[sample.unit_ids], len(predictions.classes)
    ).round()
    common = largest(sizes, _MAX_CLASSES)
    counts = (
        f"{text.rows(sizes[n])} of {text.quoted(predictions.classes[n])}"
        for n in common
        if sizes[n]
    )
    others = np.count_nonzero(sizes) - _MAX_CLASSES
    return f"For {target} there are {', '.join(counts)}" + (
        f", and {others:,} rarer classes." if others > 0 else "."
    )


def describe_scheme(predictions: Predictions) -> str:
    provenance = predictions.provenance
    if provenance.imported:
        words = (
            "The predictions were made elsewhere and imported, so how they were made is not "
            "recorded."
        )
    elif predictions.is_rolling:
        words = (
            "Each block of time was predicted by a model that had learned only from earlier rows."
        )
    elif predictions.sampling:
        words = "Each row was predicted by a model that had not learned from it."
    elif provenance.seen_in_training is None:
        words = "The rows are one set. It is not recorded which rows the models learned from."
    else:
        words = (
            "The rows are one set, which the models had "
            f"{'' if provenance.seen_in_training else 'not '}learned from."
        )
    if predictions.sample.groups is not None and not predictions.is_rolling:
        words += (
            " The unit of all intervals and tests is the group of rows with one "
            f"{text.quoted(provenance.group_by or '')}."
        )
    return words


def describe_rule(step: Threshold, subject: str) -> str:
    """How a threshold was tuned. Equal costs are named only if it was tuned for them."""
    rule = step.rule if step.objective == "cost" else step.rule.removesuffix(f" {Costs()}")
    return rule.replace("It", subject, 1)


def earlier_choices(predictions: Predictions) -> Iterator[str]:
    """Each model's steps in order, and the rules and costs that they went by."""
    provenance = predictions.provenance
    for name, record in provenance.records.items():
        steps = "; then ".join(map(str, record.steps))
        yield f"{text.shorten(name)}: {steps.replace(Chosen.HERE, 'tuned on the evaluation rows')}."
    subject = "Each threshold" if len(provenance.thresholds) > 1 else "The threshold"
    rules = dict.fromkeys(describe_rule(step, subject) for step in provenance.thresholds.values())
    yield from filter(None, rules)
    if provenance.costs and not any(str(provenance.costs) in rule for rule in rules):
        yield str(provenance.costs)


def describe_column(column: DataColumn) -> tuple[str, int]:
    """Its typical values in a few words, and how many rows lack it."""
    known = column.values[~np.isnan(column.values)]
    missing = len(column.values) - len(known)
    if not len(known):
        return text.DASH, missing
    if column.labels is None:
        low, middle, high = column.written_values(np.quantile(known, [0.25, 0.5, 0.75]).tolist())
        return f"{middle} ({low} to {high})", missing
    sizes = sums_by(known.astype(np.intp))
    if (kinds := int(np.count_nonzero(sizes))) > 20:
        return f"{kinds:,} different values", missing
    shares = [
        f"{text.quoted(text.shorten(column.labels[n], 26))} {text.percent(sizes[n] / len(known))}"
        for n in largest(sizes, min(kinds, 2))
    ]
    return "; ".join(shares) + (f"; {kinds - 2} more" if kinds > 2 else ""), missing
