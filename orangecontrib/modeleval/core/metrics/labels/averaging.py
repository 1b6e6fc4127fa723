"""Label metrics over all classes. Their sums are `Counts` with an entry for each class."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from orangecontrib.modeleval.core.data import SamplingDesign
from orangecontrib.modeleval.core.metrics.base import (
    NEEDS_A_CLASS,
    BootstrapT,
    DebiasedInterval,
    Estimates,
    Formula,
    IntervalMethod,
    Line,
    Metric,
    Root,
    Term,
    estimate_all,
    leave_each_out,
    over_groups,
)
from orangecontrib.modeleval.core.stats.bootstrap import redraw_matrix, resample
from orangecontrib.modeleval.core.stats.intervals import wilson_interval
from orangecontrib.modeleval.core.util import Floats, Ints, Numbers, text

from . import definitions
from .confusion_matrix import class_buckets, confusion_matrix, tally
from .counts import Counts
from .definitions import ACCURACY, BALANCED_ACCURACY, CELLS, KAPPA, MCC, RECALL
from .likelihood_ratios import LABEL_METRICS, LIKELIHOOD_RATIOS

#: The ways to average over the classes, and what each does.
AVERAGES = {
    "macro": "A macro average scores each class against the rest, then takes the plain mean.",
    "weighted": "A weighted average counts each class by its rows, so common classes dominate.",
    "micro": "A micro average adds up all classes' counts first, then scores the sums.",
}
AVERAGED = tuple(metric for metric in LABEL_METRICS if metric.averaging)

_SAME_AS_ACCURACY = [
    (RECALL, "weighted"),
    *((m, "micro") for m in (definitions.PRECISION, RECALL, definitions.F1)),
]
_MAX_SPELLED = 5
# With fewer right or wrong rows in a class, the matrix is redrawn, unless it has too many cells.
_ENOUGH_ROWS, _MAX_REDRAWN = 10, 20
_RIGHT, _ALL = frozenset(["right"]), frozenset(["right", "wrong"])


def describe_average(average: str) -> str:
    return f"All classes ({average} average)"


def _actual(counts: Counts) -> Numbers:
    return counts.tp + counts.fn


def _predicted(counts: Counts) -> Numbers:
    return counts.tp + counts.fp


def _involved(counts: Counts) -> Numbers:
    """The classes that occur or are predicted."""
    return counts.tp + counts.fn + counts.fp > 0


def _summed(symbol: str, of: Callable[[Counts], Numbers], cells: frozenset[str] = _ALL) -> Term:
    """A sum over the classes."""

    def spell(counts: Counts) -> list[float]:
        members = of(counts)[_involved(counts)]
        return members.tolist() if len(members) <= _MAX_SPELLED else []

    return Term(symbol, lambda counts: of(counts).sum(axis=0), cells, spell)


def _numerators(formula: Formula) -> frozenset[str]:
    """The TP of all classes are the diagonal, while their TN are everywhere."""
    above = {cell for term, divides in formula.terms() if not divides for cell in term.cells}
    return _RIGHT if above == {"TP"} else _ALL


def _score_sum(symbol: str, metric: Metric, weight: Callable[[Counts], Numbers]) -> Term:
    """An undefined member counts as 0."""

    def weighted(counts: Counts) -> Numbers:
        scores = metric.formula(counts) * weight(counts)
        scores[np.isnan(scores)] = 0
        return scores

    return _summed(symbol, weighted, _numerators(metric.formula))


def _how_many(which: Callable[[Counts], Numbers]) -> Term:
    return Term("classes", lambda counts: which(counts).sum(axis=0), _ALL)


_n = replace(_summed("n", _actual), spell=None)
_right = _summed("right predictions", definitions.tp, _RIGHT)


def _accuracy_interval(counts: Counts) -> tuple[Numbers, Numbers]:
    variance = counts.variance or counts
    return wilson_interval(_right(counts), _n(counts), _right(variance), _n(variance))


def _occurs(counts: Counts) -> Numbers:
    return _actual(counts) > 0


def _alike(symbol: str, first: Callable[[Counts], Numbers], second: Callable[..., Numbers]) -> Term:
    """The chance that two draws at these rates give the same class."""

    def value(counts: Counts) -> Numbers:
        one, other = first(counts), second(counts)
        return (one * other).sum(axis=0) / (one.sum(axis=0) * other.sum(axis=0))

    return Term(symbol, value, _ALL)


_accuracy = Term("Accuracy", _right / _n)
_chance = Term("chance", _alike("Σ actual share × predicted share", _actual, _predicted))
_OVERALL = {
    ACCURACY.key: replace(ACCURACY, formula=_right / _n, interval=_accuracy_interval),
    BALANCED_ACCURACY.key: replace(
        BALANCED_ACCURACY,
        formula=_score_sum("Σ Recall of each class", RECALL, _occurs) / _how_many(_occurs),
    ),
    KAPPA.key: replace(KAPPA, formula=(_accuracy - _chance) / (1 - _chance)),
    MCC.key: replace(
        MCC,
        formula=(_accuracy - _chance)
        / Root(
            (1 - _alike("Σ actual share²", _actual, _actual))
            * (1 - _alike("Σ predicted share²", _predicted, _predicted))
        ),
    ),
}


def _pooled(counts: Counts) -> Counts:
    involved = _involved(counts)
    tp, fn, fp, tn = ((cell * involved).sum(axis=0) for cell in counts.cells)
    return Counts(tp, fn, fp, tn)


@dataclass(frozen=True)
class _Micro(Formula):
    """The two-class formula, on the classes' counts added up."""

    inner: Formula

    def __call__(self, sums: Counts) -> Numbers:
        return self.inner(_pooled(sums))

    def written(self, sums: Counts | None = None) -> Line:
        return self.inner.written(sums and _pooled(sums))

    def terms(self, divides: bool = False) -> Iterator[tuple[Term, bool]]:
        """Every cell is one of the four counts for some class."""
        yield from ((replace(_right, cells=_numerators(self.inner)), divides), (_n, True))


def _averaged(metric: Metric, average: str) -> Metric:
    name = metric.label
    formulas = {
        "macro": _score_sum(f"Σ {name} of each class", metric, _involved) / _how_many(_involved),
        "weighted": _score_sum(f"Σ {name} × rows of each class", metric, _actual) / _n,
        "micro": _Micro(metric.formula),
    }
    how = {
        "macro": "with every class counting the same",
        "weighted": "with each class counting by its rows",
        "micro": "with their counts added up",
    }
    return replace(
        metric,
        formula=formulas[average],
        taught_as=None,
        meaning=f"{metric.meaning} {AVERAGES[average]}",
        reading=f"Over all classes, {how[average]}, {name} is {{value}}.",
        undefined="there is only one class",
        interval=_accuracy_interval if (metric, average) in _SAME_AS_ACCURACY else None,
    )


@cache
def all_class_metrics(average: str) -> tuple[Metric, ...]:
    """`LABEL_METRICS`, each in its form for all classes."""
    forms = _OVERALL | {metric.key: _averaged(metric, average) for metric in AVERAGED}
    return tuple(forms.get(metric.key, metric) for metric in LABEL_METRICS)


class AllClassesScorer:
    """Scores labels against some actual classes, over all classes."""

    def __init__(
        self, actual: Ints, sample: SamplingDesign, classes: Sequence[str], intervals: bool = True
    ) -> None:
        self._actual, self._sample, self._classes = actual, sample, classes
        self._buckets = class_buckets(sample, len(classes)) if intervals else None

    @np.errstate(all="ignore")
    def estimates(self, predicted: Ints, averages: Sequence[str]) -> list[Estimates]:
        """The scores under each of these averages."""
        sample, rows = self._sample, (self._actual, predicted, len(self._classes))
        sums, variance = tally(*rows, sample.weights, self._buckets), None
        spread: IntervalMethod | None = None
        without_each = None
        if self._buckets is not None:
            by_bucket, sums = sums, sums.sum(axis=2)
            if sample.groups is not None:
                without_each = _per_class(leave_each_out(by_bucket, by_bucket[:2].sum(axis=(0, 1))))
                sample = sample if sums[1].any() else sample.as_single_rows()  # with no errors
            spread = self._redrawn(predicted, sums, sample) or BootstrapT(by_bucket, _per_class)
            if sample.variances is not None:
                variance = _per_class(tally(*rows, sample.variances))
        counts = replace(_per_class(sums), variance=variance)

        def estimated(metrics: Sequence[Metric]) -> Estimates:
            estimates = estimate_all(metrics, counts, spread)
            return over_groups(metrics, estimates, without_each) if without_each else estimates

        shared = {m.key: NEEDS_A_CLASS for m in (*CELLS, *LIKELIHOOD_RATIOS)}
        shared |= estimated(list(_OVERALL.values()))
        result = []
        for average in averages:
            metrics = {metric.key: metric for metric in all_class_metrics(average)}
            estimates = estimated([metrics[m.key] for m in AVERAGED])
            for metric in AVERAGED if average != "micro" else ():
                counted = _involved(counts) if average == "macro" else _occurs(counts)
                note = self._undefined_members(metric, counted & np.isnan(metric.formula(counts)))
                estimates[metric.key] = replace(estimates[metric.key], note=note)
            result.append(shared | estimates)
        return result

    def _redrawn(
        self, predicted: Ints, sums: Floats, sample: SamplingDesign
    ) -> DebiasedInterval | None:
        """Resampling rows cannot show an error that a class with few rows happens to lack."""
        right, missed, false_positives = sums
        involved = np.flatnonzero(right + missed + false_positives)
        rows = np.minimum(right, missed)[right + missed > 0].min() * sample.effective_size
        if len(involved) > _MAX_REDRAWN or rows >= _ENOUGH_ROWS * (right + missed).sum():
            return None
        indices = np.zeros(len(self._classes), dtype=np.int16)
        indices[involved] = np.arange(len(involved))
        pairs = indices[self._actual], indices[predicted], len(involved)
        counts = confusion_matrix(*pairs, sample.weights)
        variances = (
            counts if sample.variances is None else confusion_matrix(*pairs, sample.variances)
        )
        drawn = redraw_matrix(counts, variances)
        tp = np.einsum("iik->ik", drawn)
        return DebiasedInterval(
            Counts.per_class(tp, drawn.sum(axis=1) - tp, drawn.sum(axis=0) - tp)
        )

    def resampled(self, predicted: Ints) -> Counts:
        rows = self._actual, predicted, len(self._classes), self._sample.weights
        return _per_class(resample(tally(*rows, self._buckets)))

    def _undefined_members(self, metric: Metric, undefined: Numbers) -> str:
        members = np.flatnonzero(undefined).tolist()
        if not members:
            return ""
        reason = metric.undefined.format(positive=text.quoted(self._classes[members[0]]))
        if len(members) == 1:
            return f"{reason}, so that class counts as 0"
        others = text.plural(len(members) - 1, "more class", "more classes")
        return f"{reason} (and {others} likewise), so those count as 0"


def _per_class(sums: Floats) -> Counts:
    return Counts.per_class(*sums)
