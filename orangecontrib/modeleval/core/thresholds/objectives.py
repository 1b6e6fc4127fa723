"""The rule that sets a threshold: an objective, the prices, and the population it is for."""

import math
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from orangecontrib.modeleval.core.data import (
    Chosen,
    Costs,
    Prevalence,
    Record,
    Threshold,
    class_scales,
)
from orangecontrib.modeleval.core.metrics.base import Family, Metric, Term
from orangecontrib.modeleval.core.metrics.labels import (
    ABOVE_ALL,
    ACCURACY,
    COST,
    F1,
    FLAGGED,
    INFORMEDNESS,
    MCC,
    PRECISION,
    RECALL,
    SPECIFICITY,
    Counts,
    f_beta,
    two_class_costs,
)
from orangecontrib.modeleval.core.util import InputError, Numbers, text

from .confidence import (
    TESTED_THRESHOLDS,
    lower_bound,
    required_share,
    rows_needed,
    rows_per_weight,
    tested_thresholds,
)
from .search import Searched, SearchObjective, best_threshold, moved_out, short_decimal

THRESHOLD = Metric(
    key="Threshold",
    family=Family.LABELS,
    formula=Term("least probability that counts as positive", float),
    meaning="A lower threshold misses fewer positives and raises more false alarms.",
    reading="A row is predicted {positive} when its probability of that is {value} or more.",
    prefer="misses and false alarms do not cost the same, so 0.5 is not the best place.",
    misleads="it belongs to this model's probabilities, and means something else for another.",
    better=None,
    unit="probability",
    bounds=(0, ABOVE_ALL),
    has_interval=False,
)


RAW_THRESHOLD = replace(
    THRESHOLD,
    formula=Term("first score that counts as positive", float),
    reading="From a score of {value}, a row is predicted {positive}.",
    bounds=(-math.inf, math.inf),
)


@dataclass(frozen=True)
class Objective:
    """Something that a threshold can be tuned for.

    `aim` names the metric to make best, and `bounded` the one that must meet the bound.
    """

    label: str
    aim: str
    bounded: Metric | None = None


OBJECTIVES = {
    "cost": Objective("Lowest cost", COST),
    "manual": Objective("Set by hand", COST),
    "accuracy": Objective("Highest accuracy", ACCURACY.key),
    "f1": Objective("Highest F1", F1.key),
    "f_beta": Objective("Highest F-beta", "F-beta"),
    "youden": Objective("Highest Youden's J", INFORMEDNESS.key),
    "mcc": Objective("Highest MCC", MCC.key),
    "min_recall": Objective("Recall at least", SPECIFICITY.key, RECALL),
    "min_precision": Objective("Precision at least", RECALL.key, PRECISION),
    "min_specificity": Objective("Specificity at least", RECALL.key, SPECIFICITY),
    "max_flagged": Objective("Predicted positive at most", RECALL.key, FLAGGED),
}

COST_FIELDS = "cost_fp", "cost_fn", "gain_tp", "gain_tn"
_ROUNDING = 1e-12


@dataclass(frozen=True)
class SelectedThreshold:
    """A threshold. If the bound cannot be met, it is for the `nearest` bound that can.

    `needed` is how many rows it would take, where the reason is that they are too few.
    """

    threshold: float
    nearest: float | None = None
    needed: float = 0


@dataclass(frozen=True)
class TuningRule:
    """How to choose a threshold.

    `threshold` serves the objective "manual" alone. A `prevalence` of 0 is that of the rows.
    `confidence` is the chance with which a bound is to hold on new rows; 0 asks only these rows.
    """

    objective: str = "cost"
    threshold: float = 0.5
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    bound: float = 0.9
    beta: float = 2.0
    gain_tp: float = 0.0
    gain_tn: float = 0.0
    prevalence: float = 0.0
    confidence: float = 0.0

    def __getstate__(self) -> dict[str, Any]:
        """Without the metrics that it has cached, which cannot be pickled."""
        return asdict(self)

    def costs(self, positive_class: str) -> Costs:
        return Costs(positive_class, *(getattr(self, name) for name in COST_FIELDS))

    def with_costs(self, costs: Costs) -> "TuningRule":
        return replace(self, **{name: getattr(costs, name) for name in COST_FIELDS})

    def recorded(self, upstream: Record, positive_class: str, **step: Any) -> Record:
        """The record after a threshold by this rule. `step` has what is known of the threshold."""
        costs, prevalence = self.costs(positive_class), upstream.prevalence
        if self.prevalence:
            prevalence = Prevalence(positive_class, self.prevalence)
        threshold = Threshold(
            positive_class=positive_class,
            prevalence=prevalence,
            objective=self.objective,
            rule=f"It was {self.describe()}. {costs}" if self.tunes else "",
            chosen=Chosen.HERE if self.tunes else Chosen.BY_HAND,
        )
        steps = (*upstream.steps, replace(threshold, **step))
        used = None if costs.is_default else costs
        return Record(positive_class, used, prevalence, steps, upstream.group_by)

    def check(self, is_raw: bool = False) -> None:
        """With `is_raw`, the threshold is in the units of a raw score."""
        if self.objective not in OBJECTIVES:
            raise InputError("The saved objective is not known. Choose one of those listed.")
        prices = self.cost_fp, self.cost_fn, self.gain_tp, self.gain_tn
        problems = {
            "A cost or a gain cannot be negative. Enter 0 or more.": (
                not all(0 <= cost < math.inf for cost in prices)
            ),
            "Both errors cost 0, so no threshold is best. Give one a cost.": (
                self.objective == "cost" and not any(prices)
            ),
            "The threshold must be from 0 to 1.": not (
                self.tunes
                or 0 <= self.threshold <= ABOVE_ALL
                or (is_raw and math.isfinite(self.threshold))
            ),
            "The bound must be from 0 to 1.": self.bounded and not 0 <= self.bound <= 1,
            "The confidence must be 0, or from 0.5 to under 1.": self.bounded
            and self.confidence
            and not 0.5 <= self.confidence < 1,
            "With a prevalence, a confidence works only for recall or specificity.": self.bounded
            in (PRECISION, FLAGGED)
            and self.confidence
            and self.prevalence,
            "β must be above 0.": self.objective == "f_beta" and not 0 < self.beta < 1e100,
            "The expected share of positives must be under 1.": not 0 <= self.prevalence < 1,
        }
        for message, result in problems.items():
            if result:
                raise InputError(message)

    @property
    def tunes(self) -> bool:
        return self.objective != "manual"

    @property
    def bounded(self) -> Metric | None:
        return OBJECTIVES[self.objective].bounded

    @cached_property
    def cost(self) -> Metric:
        return two_class_costs(-self.gain_tp, self.cost_fn, self.cost_fp, -self.gain_tn)[0]

    @cached_property
    def aim(self) -> Metric:
        """The metric that is made as good as it can be; by hand, the cost."""
        known = self.cost, f_beta(self.beta), ACCURACY, F1, INFORMEDNESS, MCC, RECALL, SPECIFICITY
        return next(metric for metric in known if metric.key == OBJECTIVES[self.objective].aim)

    @property
    def search_objective(self) -> SearchObjective:
        sign, aim = 1 if self.aim.better == "higher" else -1, self.aim.formula
        return SearchObjective(
            lambda c: sign * aim(self.reweighted(c)), self._meets if self.bounded else None
        )

    def _meets(self, counts: Counts) -> Numbers:
        assert self.bounded is not None
        excess = self.bounded.formula(self.reweighted(counts)) - self.bound
        return excess <= _ROUNDING if self.bounded is FLAGGED else excess >= -_ROUNDING

    def reweighted(self, counts: Counts) -> Counts:
        """The counts as they would be at the expected prevalence, with the same total."""
        if not self.prevalence:
            return counts
        return counts.scaled(
            *class_scales(counts.tp + counts.fn, counts.fp + counts.tn, self.prevalence)
        )

    def choose(self, sweep: Searched) -> SelectedThreshold:
        if not self.tunes:
            return SelectedThreshold(moved_out(sweep, self.threshold))
        everyone = sweep.counts(0.0)
        if self.bounded and not (everyone.tp and everyone.fp):
            return TuningRule("accuracy").choose(
                sweep
            )  # cross-fitting took out a class's only rows
        if self.bounded and self.confidence:
            return (
                self._sure_precision(sweep)
                if self.bounded is PRECISION
                else self._sure_share(sweep)
            )
        if (threshold := best_threshold(sweep, self.search_objective)) is not None:
            return SelectedThreshold(threshold)
        # Flagging all rows or none meets any other bound, so only precision can be out of reach.
        precision = SearchObjective(lambda counts: PRECISION.formula(self.reweighted(counts)))
        purest = best_threshold(sweep, precision)
        assert purest is not None
        nearest = float(precision.oriented(sweep.counts(purest)))
        threshold = best_threshold(sweep, replace(self, bound=nearest).search_objective)
        return SelectedThreshold(purest if threshold is None else threshold, nearest)

    def _sure_share(self, sweep: Searched) -> SelectedThreshold:
        """Ask more of these rows than the bound does."""
        everyone, (up, down, overall) = sweep.counts(0.0), rows_per_weight(sweep)
        rows = {RECALL: everyone.tp * up, SPECIFICITY: everyone.fp * down}.get(
            self.bounded or FLAGGED, everyone.total * overall
        )

        def as_floor(share: float) -> float:
            return 1 - share if self.bounded is FLAGGED else share

        required = required_share(as_floor(self.bound), rows, self.confidence)
        strict = replace(self, bound=as_floor(1 if required is None else required), confidence=0)
        threshold = strict.choose(sweep).threshold
        if required is not None:
            return SelectedThreshold(threshold)
        nearest = as_floor(float(lower_bound(rows, rows, self.confidence)))
        return SelectedThreshold(
            threshold, nearest, rows_needed(as_floor(self.bound), self.confidence)
        )

    def _sure_precision(self, sweep: Searched) -> SelectedThreshold:
        """The lowest of the tested thresholds that passes, since it has the highest recall."""
        thresholds, scale = tested_thresholds(sweep), rows_per_weight(sweep)[2]
        counts, each = sweep.counts(thresholds), 1 - (1 - self.confidence) / TESTED_THRESHOLDS
        sure = lower_bound(counts.tp * scale, (counts.tp + counts.fp) * scale, each)
        is_met = sure.max() >= self.bound
        cut = float(thresholds[(sure >= min(self.bound, sure.max())).argmax()])
        threshold = short_decimal(float(sweep.last_below(cut)), cut)
        if is_met:
            return SelectedThreshold(threshold)
        needed = rows_needed(self.bound, each)
        return SelectedThreshold(
            threshold, float(sure.max()), needed * (counts.tp[0] * scale < needed)
        )

    def bayes_threshold(self, positives: float, negatives: float) -> float:
        """Where the prices put it, for probabilities that are calibrated on rows like these."""
        up, down = class_scales(positives, negatives, self.prevalence)
        alarm, miss = (self.cost_fp + self.gain_tn) * down, (self.cost_fn + self.gain_tp) * up
        return alarm / (alarm + miss) if alarm + miss else math.nan

    def describe(self) -> str:
        """The rule in words, to follow "The threshold is"."""
        population = (
            f", at a prevalence of {text.exact(self.prevalence)}" if self.prevalence else ""
        )
        return self._describe_objective() + population

    def _describe_objective(self) -> str:
        if not self.tunes:
            return "set by hand"
        label = OBJECTIVES[self.objective].label
        aim = label[0].lower() + label[1:]
        if self.bounded:
            aim = f"highest {self.aim.label.lower()} with {aim} {text.exact(self.bound)}"
            aim += f", with {text.percent(self.confidence)} confidence" if self.confidence else ""
        beta = f" (β = {text.exact(self.beta)})" if self.objective == "f_beta" else ""
        return f"tuned for the {aim}{beta}"
