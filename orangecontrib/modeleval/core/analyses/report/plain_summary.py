"""The opening of the saved report: what a manager needs to know, in plain sentences."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.labels import CELL_NAMES, COST, RECALL
from orangecontrib.modeleval.core.metrics.regression.definitions import MAE, RMSE
from orangecontrib.modeleval.core.tables import WorkedExample
from orangecontrib.modeleval.core.util import text

from .checklist import CHECKS
from .checks import Status
from .description import describe_rule
from .evaluate import Assessment


def reported_rows(result: Assessment) -> tuple[Overview, str]:
    """The rows that say most about new data, and words for them."""
    name, test = result.focus.model.name, result.case.test
    if test and result.tested and result.tested.row(name):
        focus = test.overview.focus
        model = Focus.of(focus.predictions, name).model
        return replace(test.overview, focus=replace(focus, model=model)), "the test rows"
    is_tuned = result.focus.predictions.record(name).tuned_here
    return (
        result.case.overview,
        "the rows that were used for tuning" if is_tuned else "the evaluation rows",
    )


def task(result: Assessment) -> str:
    predictions, focus = result.focus.predictions, result.focus
    target = text.quoted(predictions.target) if predictions.target else "the target"
    if not predictions.classes:
        what = f"the value of {target}"
    elif result.case.overview.positive is None:
        what = f"which of {len(predictions.classes):,} classes {target} has"
    else:
        what = f"whether {target} is {text.quoted(focus.positive_name)}"
    return f"{text.shorten(focus.model.name, 80)} predicts {what}."


def performance(result: Assessment) -> str:
    """The main score with its interval and meaning, beside the baseline's."""
    (overview, rows), name = reported_rows(result), result.focus.model.name
    sheet = overview.sheet
    metric, row = sheet.metric(result.case.advice.primary.key), sheet.row(name)
    if metric is None or row is None or not (own := row.estimates[metric.key]).defined:
        return f"{result.headline}."
    write, baseline = sheet.formatter, sheet.rows[-1].estimates[metric.key]
    interval = write.interval(metric, own)
    words = f"On {rows}, its {metric.noun} is {write.value(metric, own.value)}"
    words += f" (95% confidence interval {interval})." if interval else "."
    if metric is not RMSE:
        words += f" {WorkedExample.of(sheet, row, metric).reading}"
    elif (mae := sheet.metric(MAE.key)) and row.estimates[mae.key].defined:
        words += f" {WorkedExample.of(sheet, row, mae).reading}"
    if overview is result.case.overview and not math.isnan(
        expected := result.case.cross_fitted(name, metric)
    ):
        words += f" On new data, expect about {write.value(metric, expected)}."
    if baseline.defined:
        rule = next((remark for remark in sheet.remarks if remark.startswith("The baseline")), "")
        if metric.family.needs_probabilities:
            rule = "The baseline gives every row the same probability."
        words += f" {rule} Its {metric.noun} is {write.value(metric, baseline.value)}."
    beats = next(f for f in result.findings if f.model == name and f.check is CHECKS[0])
    verdicts = {
        Status.PASS: " The model is clearly better than the baseline.",
        Status.WARN: f" {beats.check.problem}",
    }
    return words + verdicts.get(beats.status, "")


def consequences(result: Assessment) -> Iterator[str]:
    """What the model's decisions come to, in rows and in money."""
    (overview, rows), name = reported_rows(result), result.focus.model.name
    predictions, row = overview.focus.predictions, overview.sheet.row(name)
    if overview.positive is None or row is None or not row.estimates["TP"].defined:
        return
    figures: Mapping[str, float] = {key: own.value for key, own in row.estimates.items()}
    threshold, positive = predictions.record(name).threshold, overview.sheet.formatter.positive
    if threshold is None:
        yield "No threshold was chosen, so each row gets the class that the model itself predicts."
    elif math.isnan(threshold.value):
        yield (
            "Each fold tuned its own threshold on its training rows. "
            f"{describe_rule(threshold, 'It')}"
        )
    else:
        value = (
            f"score is {threshold.in_units}"
            if threshold.in_units
            else f"probability is {text.exact(threshold.value)} or more"
        )
        how = describe_rule(threshold, "That threshold") or "That threshold was set by hand."
        yield f"A row is predicted {text.quoted(threshold.positive_class)} when its {value}. {how}"
    where = f"Among {rows}"
    if (
        threshold
        and overview is result.case.overview
        and not math.isnan(result.case.cross_fitted(name, RECALL))
    ):
        figures, where = threshold.cross_fitted, "On as many new rows, by cross-validation"
    tp, fn, fp, tn = (figures[cell] for cell in CELL_NAMES)
    found, missed, alarms, positives, negatives = (
        text.count(round(x)) for x in (tp, fn, fp, tp + fn, fp + tn)
    )
    yield (
        f"{where}, the model finds {found} of the {positives} rows of {positive} and misses "
        f"{missed}. It raises a false alarm for {alarms} of the other {negatives} rows."
    )
    if predictions.provenance.costs and COST in figures:
        size, constant = tp + fn + fp + tn, overview.sheet.rows[-1].estimates[COST].value
        own, other, gap = (
            text.quantity(abs(x) if n == 2 else x)
            for n, x in enumerate(
                (figures[COST] * size, constant * size, (constant - figures[COST]) * size)
            )
        )
        yield (
            f"These decisions cost {own} in all. The cheapest constant decision would cost "
            f"{other}, so the model {'saves' if figures[COST] <= constant else 'loses'} {gap}."
        )


def actions(result: Assessment) -> Iterator[tuple[str, str]]:
    """Each problem of the focused model, and the first thing to do about it."""
    name = result.focus.model.name
    warned = {f.check for f in result.findings if f.model == name and f.status == Status.WARN}
    for group in result.groups:
        if group.status == Status.WARN and group.check in warned:
            yield group.check.problem, group.first_step
