"""Four counts to practise on: typed, or drawn for a seed or a student."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from orangecontrib.modeleval.core.data import (
    ModelPredictions,
    Predictions,
    Provenance,
    SamplingDesign,
)
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.metrics.labels import (
    CELL_NAMES,
    ESSENTIAL_LABEL_METRICS,
    F1,
    LABEL_SCORES,
    PRECISION,
    RECALL,
    Counts,
)
from orangecontrib.modeleval.core.util import InputError, Numbers, text

from .homework import PRACTICE_MODEL, Exercise
from .marking import ScoreQuestion
from .students import Chance, chances_of, whole_number

MAX_COUNT = 2_000_000_000
MAX_SHORT_SEED = 9999  # a longer seed is taken as a student's number


@dataclass(frozen=True)
class Story:
    """A setting for exercises, and the ranges from which their rates are drawn."""

    label: str
    classes: tuple[str, str]  # the positive one first
    rows: int
    prevalence: tuple[float, float]
    recall: tuple[float, float]
    specificity: tuple[float, float]
    student_rows: tuple[int, int]  # a range, so that two students seldom get the same counts

    def draw(self, seed: int) -> list[int]:
        """TP, FN, FP and TN. Python keeps `random()` the same on every machine and version."""
        if seed > MAX_SHORT_SEED:
            return self.draw_for(str(seed))
        return self._counts(random.Random(seed).random, self.rows)

    def draw_for(self, student: str) -> list[int]:
        chance, (fewest, most) = chances_of(student), self.student_rows
        return self._counts(chance, 10 * whole_number(chance, fewest // 10, most // 10))

    def _counts(self, chance: Chance, rows: int) -> list[int]:
        prevalence, recall, specificity = (
            low + (high - low) * chance()
            for low, high in (self.prevalence, self.recall, self.specificity)
        )
        positives = round(rows * prevalence)
        negatives = rows - positives
        tp, tn = round(positives * recall), round(negatives * specificity)
        return [tp, positives - tp, negatives - tn, tn]


STORIES = {
    "plain": Story(
        "Yes or no", ("yes", "no"), 100, (0.3, 0.6), (0.5, 0.95), (0.5, 0.95), (200, 900)
    ),
    "disease": Story(
        "Rare disease",
        ("ill", "healthy"),
        10_000,
        (0.003, 0.015),
        (0.85, 0.97),
        (0.9, 0.98),
        (10_000, 20_000),
    ),
    "spam": Story(
        "Spam filter",
        ("spam", "real mail"),
        1000,
        (0.3, 0.6),
        (0.8, 0.96),
        (0.98, 0.998),
        (1000, 4000),
    ),
    "fraud": Story(
        "Card fraud",
        ("fraud", "honest"),
        5000,
        (0.008, 0.02),
        (0.1, 0.3),
        (0.997, 0.9995),
        (5000, 20_000),
    ),
}


def story_named(name: str) -> Story:
    return STORIES.get(name, STORIES["plain"])


def practice_predictions(counts: Sequence[Numbers], story: Story) -> Predictions:
    """A weighted row for each count, so that practice is scored by the code of real results."""
    if len(counts) != 4 or not all(0 <= count <= MAX_COUNT and count % 1 == 0 for count in counts):
        raise InputError(f"The four counts must be whole numbers from 0 to {MAX_COUNT:,}.")
    sizes = np.array(counts, dtype=float)
    actual, predicted = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], dtype=np.int16)[:, sizes > 0]
    return Predictions(
        actual,
        (ModelPredictions(PRACTICE_MODEL, 0, predicted),),
        SamplingDesign(np.arange(len(actual)), sizes[sizes > 0], are_counts=True),
        story.classes,
        provenance=Provenance(positive_class=story.classes[0]),
        remarks=("These counts are for practice.",),
    )


def questions_on(counts: Sequence[Numbers], metrics: Sequence[Metric]) -> list[ScoreQuestion]:
    """Each with the wrong answers that its usual slips give."""
    tp, fn, fp, tn = map(float, counts)
    cells = Counts(tp, fn, fp, tn)
    with np.errstate(all="ignore"):
        values = {metric.key: float(metric.formula(cells)) for metric in LABEL_SCORES}
    questions = []
    for metric in metrics:
        formula = f"{metric.label} = {metric.taught_as or metric.formula}."
        slips = {
            f"That is the {other.noun}. {formula}": values[other.key]
            for other in LABEL_SCORES
            if other.key != metric.key
        }
        if metric.key == F1.key:
            mean = (values[PRECISION.key] + values[RECALL.key]) / 2
            slips = {f"That is the plain mean of precision and recall. {formula}": mean} | slips
        slips[f"That is 1 minus the answer, so you counted the errors. {formula}"] = (
            1 - values[metric.key]
        )
        slips[f"You divided TP by all rows. {formula}"] = cells.tp / cells.total
        questions.append(ScoreQuestion(metric, values[metric.key], slips))
    return questions


def counts_exercise(story: Story, student: str) -> Exercise:
    counts = story.draw_for(student)
    yes, no = story.classes
    return Exercise(
        student,
        f"{story.label}: a model made these predictions. The positive class is {text.quoted(yes)}.",
        ["Actual \\ Predicted", yes, no],
        [[yes, *map(str, counts[:2])], [no, *map(str, counts[2:])]],
        dict(zip(CELL_NAMES, counts, strict=True)),
        questions_on(counts, ESSENTIAL_LABEL_METRICS),
    )
