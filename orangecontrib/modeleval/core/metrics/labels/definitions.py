"""Metrics of predicted labels, as formulas of the four counts."""

import math
from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from orangecontrib.modeleval.core.metrics.base import (
    Estimates,
    Family,
    Metric,
    Quotient,
    Root,
    Term,
    estimate_all,
    leave_each_out,
    over_groups,
)
from orangecontrib.modeleval.core.stats.intervals import wilson_interval
from orangecontrib.modeleval.core.util import Numbers, text

from .counts import Counts

CELL_NAMES = "TP", "FN", "FP", "TN"
tp, fn, fp, tn = (Term(name, attrgetter(name.lower()), frozenset([name])) for name in CELL_NAMES)
n = Term("n", attrgetter("total"), frozenset(CELL_NAMES))


def proportion(formula: Quotient, **definition: Any) -> Metric:
    """A metric that is a share of rows, and so has Wilson's interval."""
    return Metric(
        family=Family.LABELS,
        formula=formula,
        interval=partial(_wilson, formula),
        unit="share",
        **definition,
    )


def _wilson(share: Quotient, counts: Counts) -> tuple[Numbers, Numbers]:
    part, whole, variance = share.part, share.whole, counts.variance or counts
    if counts.is_constant:
        # Its recall, for one, is the same whichever classes the rows have.
        flags = float(counts.tp + counts.fp > 0)
        one, other = (
            share(Counts(p * flags, p * (1 - flags), flags, 1 - flags)) for p in (1.0, 2.0)
        )
        if one == other:
            return one, one
    return wilson_interval(part(counts), whole(counts), part(variance), whole(variance))


def _cell(term: Term, meaning: str, reading: str) -> Metric:
    return Metric(
        key=term.symbol,
        family=Family.LABELS,
        formula=term,
        meaning=meaning,
        reading=reading,
        prefer="the number of cases matters, as in planning how many to follow up.",
        misleads="it grows with the number of rows, so it cannot compare two data sets.",
        better="higher" if term in (tp, tn) else "lower",
        unit="rows",
        bounds=(0, math.inf),
    )


TP = _cell(
    tp,
    "True positives are positive rows that were predicted positive.",
    "The model found {whole} of {positive}.",
)
FN = _cell(
    fn,
    "False negatives are positive rows that were missed. They are also called type II errors.",
    "The model missed {whole} of {positive}.",
)
FP = _cell(
    fp,
    "False positives are false alarms. They are also called type I errors.",
    "The model wrongly predicted {positive} for {whole} of {negative}.",
)
TN = _cell(
    tn,
    "True negatives are negative rows that were predicted negative.",
    "The model rightly did not predict {positive} for {whole} of {negative}.",
)
CELLS = (TP, FN, FP, TN)

ACCURACY = proportion(
    (tp + tn) / (tp + fn + fp + tn),
    key="Accuracy",
    meaning="Accuracy is the share of rows that are predicted correctly.",
    reading="The model is right for {part} of {whole} ({percent}).",
    prefer="the classes are about equally common and all errors cost the same.",
    misleads="when one class is common, a model that always predicts it gets a high accuracy.",
    better="higher",
    undefined="there are no rows",
)
PRECISION = proportion(
    tp / (tp + fp),
    key="Precision",
    meaning=(
        "Precision, or positive predictive value, is the share of positive predictions that are "
        "right."
    ),
    reading="The model predicted {positive} {times} and was right {right_times} ({percent}).",
    prefer="a false alarm is costly, as when a spam filter hides real mail.",
    misleads="it ignores misses, and it is lower where the class is rarer.",
    better="higher",
    averaging="macro",
    undefined="no row was predicted {positive}",
)
RECALL = proportion(
    tp / (tp + fn),
    key="Recall",
    meaning=(
        "Recall is the share of positive rows that are found. It is also called sensitivity or "
        "the true positive rate."
    ),
    reading="The model found {part} of the {whole} of {positive} ({percent}).",
    prefer="a miss is costly, as in screening for a disease.",
    misleads="it ignores false alarms, so predicting positive every time scores 1.",
    better="higher",
    averaging="macro",
    undefined="no row is {positive}",
)
SPECIFICITY = proportion(
    tn / (tn + fp),
    key="Specificity",
    meaning=(
        "Specificity is the share of negative rows that are predicted negative. It is 1 minus "
        "the false positive rate."
    ),
    reading="The model raised no false alarm for {part} of the {whole} of {negative} ({percent}).",
    prefer="you need the rate of false alarms, whatever the share of positives.",
    misleads="with rare positives, most alarms can be false even at 0.99.",
    better="higher",
    averaging="macro",
    undefined="every row is {positive}",
)
precision, recall = (Term(metric.label, metric.formula) for metric in (PRECISION, RECALL))
F1 = Metric(
    key="F1",
    family=Family.LABELS,
    formula=2 * tp / (2 * tp + fp + fn),
    taught_as=2 * precision * recall / (precision + recall),
    meaning="F1 is the harmonic mean of precision and recall.",
    reading=("F1 is high only when both precision and recall are high. Here it is {value}."),
    prefer="positives are rare, and misses and false alarms matter about equally.",
    misleads="it ignores TN, and changes when the other class is called positive.",
    better="higher",
    averaging="macro",
    undefined="no row is, or was predicted, {positive}",
)
NPV = proportion(
    tn / (tn + fn),
    key="NPV",
    meaning="The negative predictive value is the share of negative predictions that are right.",
    reading="The model predicted {negative} {times} and was right {right_times} ({percent}).",
    prefer="people trust a negative result, as after a medical test.",
    misleads="with rare positives it is near 1 for any model.",
    better="higher",
    averaging="macro",
    undefined="every row was predicted {positive}",
)

accuracy, specificity, npv = (
    Term(metric.label, metric.formula) for metric in (ACCURACY, SPECIFICITY, NPV)
)
_ONE_CLASS = "either every row is {positive}, or none is"
_ONE_ANSWER = "either every row was predicted {positive}, or none was"

BALANCED_ACCURACY = Metric(
    key="Balanced accuracy",
    family=Family.LABELS,
    formula=(recall + specificity) / 2,
    meaning=(
        "Balanced accuracy is the mean recall of the classes, so a rare class counts as much as "
        "a common one."
    ),
    reading="If the classes were equally common, {percent} of rows would be predicted right.",
    prefer="the classes are imbalanced and each of them matters.",
    misleads="a few rows of a rare class can change it a lot.",
    better="higher",
    undefined=_ONE_CLASS,
)
MCC = Metric(
    key="MCC",
    family=Family.LABELS,
    formula=(tp * tn - fp * fn) / Root((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
    meaning=(
        "The Matthews correlation coefficient is the correlation between the actual and the "
        "predicted class."
    ),
    reading="The correlation of the actual and the predicted class is {value}. Guessing gets 0.",
    prefer="you want one figure that is high only if every class is predicted well.",
    misleads="it is not a percentage, and it changes with the balance of the classes.",
    better="higher",
    bounds=(-1, 1),
    undefined="all rows are of one class, or were predicted as one",
)
_positives, _negatives, _predicted_positives, _predicted_negatives = (
    Term(symbol, total.__call__)  # one number each, which needs no working of its own
    for symbol, total in (
        ("positives", tp + fn),
        ("negatives", tn + fp),
        ("predicted positives", tp + fp),
        ("predicted negatives", tn + fn),
    )
)
chance = Term(
    "chance", (_positives * _predicted_positives + _negatives * _predicted_negatives) / (n * n)
)
KAPPA = Metric(
    key="Kappa",
    family=Family.LABELS,
    formula=(accuracy - chance) / (1 - chance),
    meaning="Cohen's kappa is accuracy, corrected for guesses that are right by chance.",
    reading=lambda value: (
        "The model avoids {percent} of the errors that guessing at the same rates would make."
        if value > 0
        else "The model does no better than guessing at the same rates."
    ),
    prefer="you want accuracy with the lucky guesses taken out.",
    misleads="the same model gets another kappa when the classes' balance changes.",
    better="higher",
    bounds=(-1, 1),
    undefined="every row is of one class and was predicted so",
)
INFORMEDNESS = Metric(
    key="Informedness",
    family=Family.LABELS,
    formula=recall + specificity - 1,
    meaning="Informedness, or Youden's J, is the true positive rate minus the false positive rate.",
    reading=(
        "The model predicts {positive} {points} {more} often for rows of {positive} than for "
        "rows of {negative}."
    ),
    prefer="you want a figure that does not depend on how common positives are.",
    misleads="with rare positives it can be high while most alarms are false.",
    better="higher",
    averaging="macro",
    bounds=(-1, 1),
    undefined=_ONE_CLASS,
)
MARKEDNESS = Metric(
    key="Markedness",
    family=Family.LABELS,
    formula=precision + npv - 1,
    meaning=(
        "Markedness is how much more often a row is positive after a positive prediction than "
        "after a negative one."
    ),
    reading=(
        "Rows that are predicted {positive} are really {positive} {points} {more} often than the "
        "other rows."
    ),
    prefer="you ask how far either answer of the model can be trusted.",
    misleads="a model that finds only a few sure rows scores high, though it misses the others.",
    better="higher",
    averaging="macro",
    bounds=(-1, 1),
    undefined=_ONE_ANSWER,
)


FLAGGED = proportion(
    (tp + fp) / n,
    key="Flagged",
    display_name="Predicted positive",
    meaning="This is the share of rows that are predicted positive.",
    reading="The model predicted {positive} for {part} of {whole} ({percent}).",
    prefer="only so many cases can be followed up.",
    misleads="it does not say whether these predictions are right.",
    better=None,
    undefined="there are no rows",
)


FALSE_POSITIVE_RATE = proportion(
    fp / (fp + tn),
    key="False positive rate",
    meaning="This is the share of negative rows that are predicted positive: 1 minus specificity.",
    reading="The model raised a false alarm for {part} of the {whole} of {negative} ({percent}).",
    prefer="you ask whether some people get more false alarms than others.",
    misleads="with rare positives, most alarms can be false even at 0.01.",
    better="lower",
    undefined="every row is {positive}",
)
PREVALENCE = proportion(
    (tp + fn) / n,
    key="Base rate",
    meaning="The base rate, or prevalence, is the share of rows that really are positive.",
    reading="{part} of {whole} are {positive} ({percent}).",
    prefer="you compare subgroups, since precision and accuracy depend on it.",
    misleads="it says nothing about the model.",
    better=None,
    undefined="there are no rows",
)


def f_beta(beta: float) -> Metric:
    weight = Term("β²", lambda _: beta * beta)
    return Metric(
        key="F-beta",
        family=Family.LABELS,
        formula=(weight + 1) * tp / ((weight + 1) * tp + weight * fn + fp),
        meaning=f"F-beta is like F1, but recall matters β = {beta:g} times as much as precision.",
        reading="Precision and recall for {positive} combine to {value}.",
        prefer=(
            "positives are rare and one kind of error matters more, but you do not know the costs."
        ),
        misleads="it ignores TN, and a miss counts β² times a false alarm, not β times.",
        better="higher",
        undefined="no row is, or was predicted, {positive}",
    )


ESSENTIAL_LABEL_METRICS = (ACCURACY, PRECISION, RECALL, SPECIFICITY, F1)
LABEL_SCORES = (
    *ESSENTIAL_LABEL_METRICS,
    *(NPV, BALANCED_ACCURACY, MCC, KAPPA, INFORMEDNESS, MARKEDNESS),
)


def label_estimates(
    metrics: Sequence[Metric], counts: Counts, positive_class: str, intervals: bool = True
) -> Estimates:
    """
    >>> label_estimates([PRECISION], Counts(0, 1, 0, 99), "fraud")["Precision"].note
    'no row was predicted “fraud”'
    """
    spread = counts.spread() if intervals else None
    estimates = estimate_all(metrics, counts, spread, text.quoted(positive_class))
    if not intervals or counts.by_group is None:
        return estimates
    cells = np.array(counts.by_group.cells)
    # A perfect score shows nothing of how alike a group's rows are, so it counts each group once.
    extreme = [m for m in metrics if estimates[m.key].value in m.bounds and not counts.is_constant]
    if extreme:
        single = Counts(*counts.cells, Counts(*np.square(cells).sum(axis=1)))
        estimates |= label_estimates(extreme, single, positive_class)
    return over_groups(metrics, estimates, Counts(*leave_each_out(cells, cells.sum(axis=0))))
