"""The record of what was chosen upstream, which results, models and learners carry with them."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from orangecontrib.modeleval.core.util import text

from .costs import Costs
from .score_scale import ScoreScale

type Calibrator = tuple[str, list[list[float]]]


#: The name of the column of groups. With "" it is automatic, and with None there are no groups.
type GroupChoice = str | None


class Chosen(StrEnum):
    """Where a step's numbers come from, as seen from the rows that are scored."""

    HERE = "tuned on these rows"
    ELSEWHERE = "tuned on other rows"
    IN_TRAINING = "tuned within the training rows"
    BY_HAND = "set by hand"
    UNKNOWN = "chosen on rows that were not recorded"


class Prevalence(NamedTuple):
    """A class, and the share of the rows that it is weighted to."""

    positive_class: str
    share: float


class RowDigest(NamedTuple):
    """Hashes of a sample of some rows, by which those rows can be recognised later."""

    rows: int
    by_id: tuple[int, ...]
    by_value: tuple[int, ...]  # empty if chance often makes two rows equal
    in_order: int


@dataclass(frozen=True, kw_only=True)
class Step:
    """Something that was done to one model's probabilities.

    With `is_applied`, a widget did it to these results; otherwise the model did it itself.
    `cross_fitted` has the scores to expect on new rows, by their names.
    """

    chosen: Chosen
    rows: RowDigest | None = None
    prevalence: Prevalence | None = None
    is_applied: bool = False
    cross_fitted: Mapping[str, float] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, kw_only=True)
class Recalibration(Step):
    """A learner has no `fitted_map` yet. `classes` are in the order that the map takes them."""

    method: str
    fitted_map: Calibrator | None = None
    classes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.method} recalibration, {self.chosen}"


@dataclass(frozen=True, kw_only=True)
class Threshold(Step):
    """A learner that tunes has no `value` yet. `rule` is its objective and costs, in sentences."""

    positive_class: str
    value: float = math.nan
    objective: str = "manual"
    rule: str = ""
    in_units: str = ""  # the value in words, where it is the place of a raw score

    def __str__(self) -> str:
        value = "" if math.isnan(self.value) else f" {self.in_units or text.exact(self.value)}"
        positive = f" for {text.quoted(self.positive_class)}" if self.positive_class else ""
        return f"threshold{value}{positive}, {self.chosen}"


_KINDS = {"recalibration": Recalibration, "threshold": Threshold}


@dataclass(frozen=True)
class Record:
    """One model's steps in order, and the choices that hold after the last of them."""

    positive_class: str = ""
    costs: Costs | None = None
    prevalence: Prevalence | None = None
    steps: tuple[Step, ...] = ()
    group_by: GroupChoice = ""

    @property
    def recalibrations(self) -> list[Recalibration]:
        return [step for step in self.steps if isinstance(step, Recalibration)]

    @property
    def applied_recalibrations(self) -> list[Recalibration]:
        return [step for step in self.recalibrations if step.is_applied]

    @property
    def threshold(self) -> Threshold | None:
        """The one that makes the decisions. Any later step puts a threshold out of force."""
        return self.steps[-1] if self.steps and isinstance(self.steps[-1], Threshold) else None

    @property
    def in_force(self) -> list[Step]:
        return [*self.recalibrations, *filter(None, [self.threshold])]

    @property
    def tuned_here(self) -> list[Step]:
        return [step for step in self.in_force if step.chosen is Chosen.HERE]

    def then(self, step: Step) -> "Record":
        return replace(self, steps=(*self.steps, step))

    def recalibrates_like(self, other: "Record") -> bool:
        """Whether both have the same maps; where a learner has none yet, the same methods."""
        return len(self.recalibrations) == len(other.recalibrations) and all(
            a.method == b.method
            and (a.fitted_map == b.fitted_map or None in (a.fitted_map, b.fitted_map))
            for a, b in zip(self.recalibrations, other.recalibrations, strict=True)
        )

    def decides_like(self, other: "Record") -> bool:
        """Whether both have the same maps and the same threshold."""
        a, b = self.threshold, other.threshold
        if a is None or b is None:
            return a is b and self.recalibrates_like(other)
        same = a.value == b.value or math.isnan(a.value + b.value)
        return same and self.recalibrates_like(other)

    def plain(self) -> dict[str, Any]:
        """The record as built-in values, which is how a saved model holds it."""
        kinds = {kind: name for name, kind in _KINDS.items()}
        steps = []
        for step in self.steps:
            fields = {
                name: tuple(value) if isinstance(value, tuple) else value
                for name, value in vars(step).items()
                if name not in ("is_applied", "cross_fitted")
            }
            steps.append(fields | {"kind": kinds[type(step)], "chosen": step.chosen.name})
        return {
            "positive_class": self.positive_class,
            "costs": self.costs and asdict(self.costs),
            "prevalence": self.prevalence and tuple(self.prevalence),
            "steps": steps,
            "group_by": self.group_by,
        }

    @classmethod
    def of_plain(cls, plain: Mapping[str, Any]) -> "Record":
        steps = []
        for fields in map(dict, plain["steps"]):
            kind = _KINDS[fields.pop("kind")]
            fields["chosen"] = Chosen[fields["chosen"]]
            fields["rows"] = fields["rows"] and RowDigest(*fields["rows"])
            fields["prevalence"] = fields["prevalence"] and Prevalence(*fields["prevalence"])
            steps.append(kind(**fields))
        costs, prevalence = plain["costs"], plain["prevalence"]
        return cls(
            plain["positive_class"],
            costs and Costs(**costs),
            prevalence and Prevalence(*prevalence),
            tuple(steps),
            plain.get("group_by", ""),
        )


@dataclass(frozen=True)
class Provenance:
    """What results carry: the choices that hold for all their models, and each model's steps."""

    positive_class: str = ""
    model_name: str = ""
    costs: Costs | None = None  # None where every error costs the same
    prevalence: Prevalence | None = None
    steps: Mapping[str, tuple[Step, ...]] = field(default_factory=dict)
    group_by: GroupChoice = ""
    costs_differ: bool = False  # between the models, so that none are followed
    weights_ignored: bool = False
    weights_are_counts: bool = False
    # Carried along, since the models that show it are not. None where nothing can tell.
    seen_in_training: bool | None = None
    imported: str = ""  # what Import Predictions has to say of the rows
    without_probabilities: tuple[str, ...] = ()  # models whose 0 and 1 only repeat their labels
    scales: Mapping[str, ScoreScale] = field(
        default_factory=dict
    )  # of the models that are raw scores
    without_labels: tuple[str, ...] = ()  # raw scores that came with no predicted class

    def scale(self, model: str) -> ScoreScale | None:
        """The model's scale, while it is a raw score that no widget has made a probability of."""
        return None if self.record(model).applied_recalibrations else self.scales.get(model)

    def lacks_labels(self, model: str) -> bool:
        return model in self.without_labels and not self.steps.get(model)

    def record(self, model: str) -> Record:
        steps = self.steps.get(model, ())
        return Record(self.positive_class, self.costs, self.prevalence, steps, self.group_by)

    @property
    def records(self) -> dict[str, Record]:
        """The records of the models that have steps."""
        return {name: self.record(name) for name, steps in self.steps.items() if steps}

    @property
    def thresholds(self) -> dict[str, Threshold]:
        return {name: own.threshold for name, own in self.records.items() if own.threshold}

    def then(self, steps: Mapping[str, Step]) -> "Provenance":
        """The provenance with one more step for each of these models."""
        longer = {name: self.record(name).then(step).steps for name, step in steps.items()}
        return replace(self, steps=longer)

    @classmethod
    def of_records(cls, records: Mapping[str, Record]) -> "Provenance":
        """The provenance of models with their own records. A choice holds unless they disagree."""

        def agreed[Choice](choices: set[Choice | None]) -> Choice | None:
            made = choices - {None}
            return made.pop() if len(made) == 1 else None

        return cls(
            positive_class=agreed({own.positive_class or None for own in records.values()}) or "",
            costs=agreed({own.costs for own in records.values()}),
            prevalence=agreed({own.prevalence for own in records.values()}),
            steps={name: own.steps for name, own in records.items()},
            group_by=agreed({own.group_by or None for own in records.values()}) or "",
            costs_differ=len({own.costs for own in records.values()} - {None}) > 1,
        )
