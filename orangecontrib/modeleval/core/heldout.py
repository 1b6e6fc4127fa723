"""Test predictions, matched to the models and classes of an evaluation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import text
from .basics import InputError
from .focus import Focus
from .predictions import Model, Predictions, UnusableModel
from .sheet import Verdict


@dataclass(frozen=True, eq=False)
class HeldOut:
    """`models` are the test predictions' models, by their names in the evaluation."""

    predictions: Predictions
    models: dict[str, Model]

    @classmethod
    def of(cls, evaluation: Predictions, test: Predictions) -> "HeldOut":
        """Models go by name; if each side has just one, it is taken for the same."""
        if test.target != evaluation.target and test.target and evaluation.target:
            raise InputError("They are for another target.")
        if bool(test.classes) != bool(evaluation.classes):
            raise InputError("They are for another kind of target.")
        present = {name for place, name in enumerate(test.classes) if test.class_totals[place]}
        if not present <= set(evaluation.classes):
            raise InputError("They have a class that the evaluation lacks.")
        tested = {model.name: model for model in test.models}
        models = {m.name: tested[m.name] for m in evaluation.models if m.name in tested}
        if not models and len(evaluation.models) == len(test.models) == 1:
            models = {evaluation.models[0].name: test.models[0]}
        if not models:
            raise InputError("None of their models has the name of an evaluated one.")
        return cls(test, models)

    def named_as(self, evaluation: Predictions) -> Predictions:
        """Only the matched models, with their names and places in the evaluation."""
        places = {model.name: model.position for model in evaluation.models}

        def renamed(test: Predictions) -> Predictions | None:
            own = {model.name: model for model in test.models}
            matched = {name: own[m.name] for name, m in self.models.items() if m.name in own}
            lacking = (
                UnusableModel(n, places[n], "it has no probabilities")
                for n in self.models
                if n not in matched
            )
            models = tuple(Model(name, places[name], m.values) for name, m in matched.items())
            return replace(test, models=models, unusable=tuple(lacking)) if models else None

        named, probable = renamed(self.predictions), self.predictions.probable
        assert named is not None
        return replace(named, probable=probable and renamed(probable))

    def focus(self, positive: str) -> Focus:
        return Focus.of(self.predictions, class_name=positive)

    def describe(self) -> str:
        remarks = "".join(f" {remark}" for remark in self.predictions.remarks)
        return f"Test: {self.predictions.describe_rows()}.{remarks}"

    def verdicts(self, shown: str) -> Iterator[Verdict]:
        brief = "The test results do not have the same models."
        if shown not in self.models:
            yield Verdict(brief, f"The test results have no model named {text.quoted(shown)}.")
        elif (other := self.models[shown].name) != shown:
            yield Verdict(
                brief, f"The test results' {text.quoted(other)} is taken for {text.quoted(shown)}."
            )
