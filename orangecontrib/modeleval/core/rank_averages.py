"""The ranking scores of many classes: each against the rest, and their macro mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from . import text
from .basics import Floats, Ints
from .formula import Term
from .metric import Estimates, Metric, estimate_all
from .ranks import RANKING_METRICS, RankSpread, RankSums, rank_sums, row_influences
from .sample import Sample
from .sweep import Sweep


@dataclass(frozen=True)
class ClassSums:
    """`of_classes` are the estimates of every class, and `errors` those of the two means."""

    of_classes: list[Estimates]
    errors: tuple[float, float]

    def scores(self, name: str) -> list[float]:
        """Of the classes that have one."""
        return [found[name].value for found in self.of_classes if found[name].defined]


def _macro(metric: Metric) -> Metric:
    name = metric.name

    def spell(sums: ClassSums) -> list[float]:
        return sums.scores(name) if len(sums.scores(name)) <= 5 else []

    def explain(sums: ClassSums) -> str:
        lacking = len(sums.of_classes) - len(sums.scores(name))
        if lacking == len(sums.of_classes):
            return "there is only one class"
        absent = text.plural(lacking, "class has", "classes have")
        return f"{absent} no rows, so this is the others' mean" if lacking else ""

    total = Term(f"Σ {name} of each class", lambda sums: sum(sums.scores(name)), spell=spell)
    return replace(
        metric,
        formula=total / Term("classes", lambda sums: len(sums.scores(name))),
        reading=f"With each class against the rest, {name} is {{value}} on average.",
        explain=explain,
    )


MACRO_METRICS = tuple(map(_macro, RANKING_METRICS))


@dataclass(frozen=True, eq=False)
class RankedClasses:
    """One model's scores class by class, in the form that the class table shows."""

    classes: tuple[str, ...]
    sizes: Floats
    averages: dict[str, Estimates]
    of_classes: list[Estimates]

    def of_class(self, place: int) -> Estimates:
        return self.of_classes[place]

    def values(self, metric: Metric) -> Floats:
        return np.array([found[metric.name].value for found in self.of_classes])


def all_classes_scorer(
    classes: Sequence[str], actual: Ints, sample: Sample, intervals: bool
) -> Callable[[Floats], Estimates]:
    occurring = np.bincount(actual, minlength=len(classes)) > 0

    def errors(influences: Floats) -> tuple[float, float]:
        squares = np.square(influences)
        variances = squares.sum(axis=1) if sample.variances is None else squares @ sample.variances
        first, second = np.sqrt(variances).tolist()
        return first, second

    @np.errstate(all="ignore")
    def score(values: Floats) -> Estimates:
        of_classes, together = [], np.zeros((2, len(actual) if intervals else 0))
        for place, name in enumerate(classes):
            sums = RankSums(0.0, 1.0)
            if occurring[place]:
                rows = np.ascontiguousarray(values[:, place]), actual == place, sample.weights
                sums = rank_sums(Sweep.of(*rows, sample.variances), intervals)
                if intervals:
                    together += row_influences(*rows)
            of_classes.append(
                estimate_all(RANKING_METRICS, sums, RankSpread(sums.errors), text.quoted(name))
            )
        mean = ClassSums(of_classes, errors(together / occurring.sum()))
        return estimate_all(MACRO_METRICS, mean, RankSpread(mean.errors) if intervals else None)

    return score
