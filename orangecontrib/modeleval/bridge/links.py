"""What is connected beside the Evaluation Results: test results, and a model to hand over."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from Orange.base import Model
from Orange.evaluation import Results

from ..core import text
from ..core.basics import InputError
from ..core.focus import Focus
from ..core.heldout import HeldOut
from ..core.predictions import Predictions
from ..core.sheet import ScoreSheet, Verdict
from .models import before_recalibration, model_name
from .reading import Needs, read_results
from .sampling import linked_data, shared_rows

ADD_A_MODEL = "To send a model, give the learner's widget the data, and connect its Model here."
_NOT_IT = "The connected model may not be the one that was evaluated."
_COMPARED_ROWS = 200

#: Tells whether a model, or test results, with these classes can be adjusted.
Suits = Callable[[tuple[str, ...]], bool]


@dataclass(frozen=True, eq=False)
class Handed:
    """A fitted model, the evaluated model whose adjustment it gets, and what is to be said."""

    model: Model | None
    name: str
    verdicts: tuple[Verdict, ...] = ()


@dataclass(frozen=True, eq=False)
class Links:
    """Looks at each input once, however often the settings change."""

    predictions: Predictions
    results: Results
    test_results: Results | None
    model: Model | None

    def hold(self, *inputs: object) -> bool:
        """Whether these are its three inputs."""
        return all(map(operator.is_, inputs, (self.results, self.test_results, self.model)))

    def focus(self, focus: Focus, chosen: str) -> Focus:
        """Until the user chooses a model, the connected one is shown."""
        if chosen or self.model is None or not self._identity:
            return focus
        return replace(
            focus, model=next(m for m in focus.predictions.models if m.name == self._identity)
        )

    def test(self, suits: Suits) -> HeldOut | None:
        found = self._held_out
        return found if isinstance(found, HeldOut) and suits(found.predictions.classes) else None

    def annotated(
        self, sheet: ScoreSheet, focus: Focus, suits: Suits, handed: Handed
    ) -> ScoreSheet:
        """The sheet, with what these inputs add to its description and its warnings."""
        test = self.test(suits)
        return replace(
            sheet,
            basis=f"{sheet.basis} {test.describe()}" if test else sheet.basis,
            verdicts=(*sheet.verdicts, *self._row_verdicts(focus, test), *handed.verdicts),
        )

    def handed(self, focus: Focus, suits: Suits) -> Handed:
        shown = focus.model.name
        if self.model is None:
            return Handed(self.stored(focus.model.position), shown)
        name, target = (
            text.quoted(model_name(self.model)),
            getattr(self.model.domain, "class_var", None),
        )
        if not (target and target.is_discrete and suits(target.values)):
            words = f"The connected model, {name}, does not predict these classes, so none is sent."
            return Handed(
                None, shown, (Verdict("The connected model predicts something else.", words),)
            )
        if not before_recalibration(self.model, self.predictions.changes.recalibrations):
            words = (
                f"The results are recalibrated but the connected model, {name}, is not, so none is "
                "sent. Connect the Model output of Calibration Diagram."
            )
            return Handed(None, shown, (Verdict(_NOT_IT, words),))
        if not self._identity:
            words = (
                f"The connected model, {name}, is not one that was evaluated. It is sent as if it "
                f"were {text.quoted(shown)}, which may not suit it."
            )
            return Handed(self.model, shown, (Verdict(_NOT_IT, words),))
        if self._identity != shown and shown not in self._alike:
            words = (
                f"The connected model is {text.quoted(self._identity)}, so it is sent with what "
                "was found for it, and not with what is shown."
            )
            return Handed(
                self.model,
                self._identity,
                (Verdict("The connected model is not the one shown.", words),),
            )
        return Handed(self.model, shown)

    def passed(self, focus: Focus) -> Handed:
        """For when nothing is done to the model."""
        return Handed(self.model or self.stored(focus.model.position), focus.model.name)

    def stored(self, position: int) -> Model | None:
        """Only a single model will do: each of several folds' has seen part of the data."""
        size = len(self.predictions.models) + len(self.predictions.unusable)
        models = self.results.models
        found = (
            models[0][position] if models is not None and np.shape(models) == (1, size) else None
        )
        return found if isinstance(found, Model) else None

    @property
    def _identity(self) -> str:
        return self._alike[0] if self._alike else ""

    @cached_property
    def _alike(self) -> list[str]:
        """The evaluated models that the connected one could be, those with its name first.

        On one test set it must give the same probabilities. Under resampling or cross-fitting no
        single model made the predictions, which leaves the name.
        """
        assert self.model is not None
        predictions, methods = self.predictions, self.predictions.changes.recalibrations
        if (origin := before_recalibration(self.model, methods)) is None:
            return []
        name = model_name(origin).casefold()
        models = sorted(predictions.models, key=lambda model: model.name.casefold() != name)
        target, data = getattr(self.model.domain, "class_var", None), linked_data(self.results)
        if target is None or predictions.target not in ("", target.name):
            return []
        if predictions.sampling or methods or data is None:
            unnamed = len(models) == 1 and models[0].name == "Model 1"
            return [model.name for model in models if unnamed or model.name.casefold() == name]
        some = slice(None, None, len(predictions.actual) // _COMPARED_ROWS + 1)
        try:
            given = self.model(data[predictions.sample.rows[some]], Model.Probs)
            return [m.name for m in models if np.allclose(given, m.values[some], atol=1e-6)]
        except Exception:  # any model's own code runs here
            return []

    @cached_property
    def _held_out(self) -> HeldOut | InputError | None:
        if self.test_results is None:
            return None
        weighted = not self.predictions.changes.weights_ignored
        try:
            test = read_results(self.test_results, Needs.PROBABILITIES, weighted)
            if not self._recalibrated_alike(test):
                raise InputError(
                    "They are not recalibrated as the evaluation is. Pass both through the same "
                    "Calibration Diagram."
                )
            return HeldOut.of(self.predictions, test)
        except InputError as error:
            return error

    def _recalibrated_alike(self, test: Predictions) -> bool:
        """Predictions does not say what was done, but it keeps the models that it was given."""
        assert self.test_results is not None
        methods, models = self.predictions.changes.recalibrations, self.test_results.models
        if test.changes.recalibrations or not methods or models is None:
            return test.changes.recalibrations == methods
        return all(before_recalibration(model, methods) for model in np.ravel(models))

    @cached_property
    def _overlap(self) -> int:
        assert isinstance(self._held_out, HeldOut)
        tested = self.test_results, self._held_out.predictions.sample
        return shared_rows(tested, (self.results, self.predictions.sample))

    def _row_verdicts(self, focus: Focus, test: HeldOut | None) -> Iterator[Verdict]:
        if self.predictions.changes.seen_in_training:
            words = (
                "A model was trained on these rows, so what is chosen on them will not hold "
                "on new data."
            )
            yield Verdict(words, f"{words} Cross-validate it instead.")
        if test is None and (found := self._held_out):
            reason = (
                found
                if isinstance(found, InputError)
                else "They do not have the classes that are needed."
            )
            words = f"The test results cannot be used. {reason}"
            yield Verdict.plain(words)
        if test is None:
            return
        yield from test.verdicts(focus.model.name)
        if test.predictions.changes.seen_in_training:
            words = "A model was trained on test rows, so the test flatters it."
            yield Verdict.plain(words)
        if self._overlap:
            rows = text.plural(self._overlap, "test row is", "test rows are")
            yield Verdict(
                "Some test rows are also among the evaluation rows.",
                f"{rows} also among the evaluation rows, so the test flatters. Split "
                "the data first.",
            )


@dataclass(frozen=True, eq=False)
class Adjusted:
    """What goes out for the inputs. With `lacks_model`, there was no model to adjust."""

    links: Links
    results: Results
    test_results: Results | None
    model: Model | None
    lacks_model: bool
