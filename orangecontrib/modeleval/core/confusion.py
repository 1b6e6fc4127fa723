"""What Confusion Scores shows: one model's matrix, and the label scores of all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from . import text
from .averages import Averager
from .basics import Floats, Ints, Progress, no_progress
from .counts import Counts
from .focus import Focus
from .labels import CELLS, LABEL_METRICS, PER_CLASS_METRICS, label_estimates
from .matrix import class_counts, confusion_matrix
from .metric import Estimate
from .predictions import Predictions
from .sheet import ScoreSheet, complete_sheet, model_row

#: Cells by name: each block is some actual classes crossed with some predicted classes.
Blocks = list[list[list[str]]]


def block_places(blocks: Blocks, classes: Sequence[str]) -> list[list[list[int]]]:
    """The same blocks by place among `classes`, without the names that are not there."""
    places = {name: place for place, name in enumerate(classes)}
    return [[[places[n] for n in names if n in places] for names in block] for block in blocks]


@dataclass(frozen=True, eq=False)
class Confusion:
    """`positive` is None when the scores are averaged over all classes."""

    focus: Focus
    sheet: ScoreSheet
    matrix: Floats
    positive: int | None

    def in_cells(self, blocks: Blocks) -> Ints:
        """The indices of the focused model's predictions that fall in these cells."""
        cells = np.zeros(self.matrix.shape, dtype=bool)
        for actual, predicted in block_places(blocks, self.focus.predictions.classes):
            cells[np.ix_(actual, predicted)] = True
        if not cells.any():
            return np.zeros(0, dtype=np.intp)
        return np.flatnonzero(cells[self.focus.predictions.actual, self.focus.model.values])


def evaluate_confusion(
    focus: Focus, progress: Progress = no_progress, all_classes: bool = False
) -> Confusion:
    """Over two classes, the scores are averages if `all_classes` is set or no class is chosen."""
    predictions = focus.predictions
    classes = len(predictions.classes)
    averaged = classes > 2 and (all_classes or not focus.class_is_chosen)
    score: Callable[[Ints], dict[str, Estimate]]
    if averaged:
        score = Averager(predictions).estimates
        title, label = f"All {classes:,} classes", "All classes (macro average)"
        remarks = ["A macro average scores each class against the rest, then takes the mean."]
    else:

        def score(labels: Ints) -> dict[str, Estimate]:
            counts = positive_counts(focus, labels)
            return label_estimates(LABEL_METRICS, counts, focus.positive_name)

        title, label, remarks = focus.describe_positive(), focus.positive_name, []
        if classes > 2:
            remarks.append(_describe_rest(focus))

    sheet = complete_sheet(
        predictions,
        LABEL_METRICS,
        (model_row(predictions, m, score(m.values)) for m in predictions.each_model(progress)),
        score(predictions.majority_labels()),
        title=title,
        remarks=[*remarks, describe_majority(predictions)],
        class_label=label,
        qualifiers={metric.name: "macro" for metric in PER_CLASS_METRICS if averaged},
    )
    weights = predictions.sample.weights
    matrix = confusion_matrix(predictions.actual, focus.model.values, classes, weights)
    return Confusion(focus, sheet, matrix, None if averaged else focus.positive)


def positive_counts(focus: Focus, labels: Ints) -> Counts:
    """The counts that these labels give for the positive class."""
    predictions = focus.predictions
    actual, said = ((a == focus.positive).view(np.int8) for a in (predictions.actual, labels))
    return class_counts(actual, said, 2, predictions.sample).at(1)


def _describe_rest(focus: Focus) -> str:
    cells = zip(CELLS, positive_counts(focus, focus.model.values).cells, strict=True)
    counts = ", ".join(f"{cell.name} {text.count(value)}" for cell, value in cells)
    return (
        f"The cells add up to {counts}. Mixing up two of the other classes counts as a true "
        "negative, and so as right."
    )


def describe_majority(predictions: Predictions) -> str:
    totals = predictions.class_totals
    which = "the most common class"
    if np.count_nonzero(totals == totals.max()) > 1:
        which = "one of the most common classes"
    majority = text.quoted(predictions.classes[totals.argmax()])
    return f"The baseline always predicts {majority}, {which}."
