"""What Calibration Diagram shows: observed against predicted rates, and probability scores."""

from dataclasses import dataclass

import numpy as np

from . import text
from .basics import Floats, Ints, Mask, Progress, no_progress
from .focus import Focus
from .intervals import Studentised, wilson_interval
from .metric import Estimates, estimate_all
from .probabilities import PROBABILITY_METRICS, LossSums, add_up_losses
from .sample import BLOCK
from .sheet import ScoreSheet, complete_sheet, model_row

BINS = 10


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins that have rows. They are closed on the right, and the first holds 0 as well."""

    index: Ints
    count: Floats
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats


def calibration_bins(
    probabilities: Floats,
    is_positive: Mask,
    weights: Floats | None = None,
    variances: Floats | None = None,
) -> Bins:
    """Each bin's mean probability, and its share of positives with Wilson's interval.

    >>> bins = calibration_bins(np.full(4, 0.2), np.array([True, False, False, False]))
    >>> bins.predicted.tolist(), bins.observed.tolist()
    ([0.2], [0.25])
    """
    # Slot s holds the negatives (s even) or positives (odd) with ceil(p x BINS) = s // 2.
    slots = 2 * (BINS + 1)
    sums = np.zeros((3, slots))
    for start in range(0, len(probabilities), BLOCK):
        block = slice(start, start + BLOCK)
        p, w = probabilities[block], None if weights is None else weights[block]
        slot = np.ceil(p * BINS).astype(np.intp)
        slot += slot + is_positive[block]
        sums[0] += np.bincount(slot, w, slots)
        sums[1] += np.bincount(slot, p if w is None else p * w, slots)
        if variances is not None:
            sums[2] += np.bincount(slot, variances[block], slots)
    if variances is None:
        sums[2] = sums[0]
    sums[:, 2:4] += sums[:, :2]
    by_outcome = sums[:, 2:].reshape(3, BINS, 2)
    index = np.flatnonzero(by_outcome[0].any(axis=1))
    count, total, variance = by_outcome[:, index].sum(axis=2)
    positives, _, positive_variance = by_outcome[:, index, 1]
    interval = wilson_interval(positives, count, positive_variance, variance)
    return Bins(index, count, total / count, positives / count, *interval)


@dataclass(frozen=True, eq=False)
class Calibration:
    focus: Focus
    sheet: ScoreSheet
    bins: dict[str, Bins]


def evaluate_calibration(focus: Focus, progress: Progress = no_progress) -> Calibration:
    """The bins are for the positive class; the scores judge the probabilities of all classes."""
    predictions, sample = focus.predictions, focus.predictions.sample
    groups, is_positive = sample.groups(), predictions.actual == focus.positive

    def score(probabilities: Floats) -> Estimates:
        sums, clipped = add_up_losses(predictions.actual, probabilities, sample.weights, groups)
        weight, squared, logarithmic = sums.sum(axis=1)
        total = LossSums(weight, squared, logarithmic, clipped)
        spread = Studentised(sums, lambda each: LossSums(*each))
        return estimate_all(PROBABILITY_METRICS, total, spread)

    rows, bins = [], {}
    for model in predictions.each_model(progress):
        rows.append(model_row(predictions, model, score(model.values)))
        bins[model.name] = calibration_bins(
            model.values[:, focus.positive], is_positive, sample.weights, sample.variances
        )
    classes = len(predictions.classes)
    remarks = [
        "Points on the diagonal are well calibrated. Above it the probabilities are too low, and "
        "below it too high. The counts and the points' 95% intervals are for "
        f"{text.quoted(focus.model.name)}."
    ]
    if classes > 2:
        remarks.append(f"The diagram is for one class; the scores are for all {classes:,}.")
    shares = predictions.class_totals / predictions.class_totals.sum()
    sheet = complete_sheet(
        predictions,
        PROBABILITY_METRICS,
        rows,
        score(shares[np.newaxis]),
        essential=PROBABILITY_METRICS,
        sides=focus.sides,
        title=focus.describe_positive(),
        remarks=[*remarks, "The baseline gives every row the classes' overall shares."],
        class_label="All classes" if classes > 2 else focus.positive_name,
    )
    return Calibration(focus, sheet, bins)
