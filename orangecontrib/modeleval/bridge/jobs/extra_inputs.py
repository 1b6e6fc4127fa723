"""What is connected beside the Evaluation Results: test results, a model and a learner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from Orange.base import Learner, Model
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.digests import digest_of
from orangecontrib.modeleval.bridge.models import (
    AdjustingLearner,
    learner_record,
    model_name,
    why_refused,
    with_steps,
    without_threshold,
)
from orangecontrib.modeleval.bridge.results import (
    PROVENANCE,
    Needs,
    linked_data,
    on_same_scales,
    predicted_again,
    read_beside,
    record_of,
    shared_rows,
    used_rows,
)
from orangecontrib.modeleval.core.data import (
    Focus,
    Predictions,
    Recalibration,
    Record,
    RowDigest,
    TestSet,
)
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import InputError, Message, Once, Progress, abandonable, text

from .matching import Evaluated, Match

ADD_A_MODEL = (
    "No model is sent. Give the learner's widget the data, and connect its Model output here."
)
USE_A_VALIDATION_SET = (
    "Tune this model itself on a validation set: connect it to Predictions, with the Validation "
    "Data of Three-Way Split."
)
_NOT_IT = "The connected model is not the one that was evaluated, so no model is sent."

#: Tells whether a model, or test results, with these classes can be adjusted.
type ClassesTest = Callable[[tuple[str, ...]], bool]


class Inputs(NamedTuple):
    results: Results
    test_results: Results | None = None
    model: Model | None = None
    learner: Learner | None = None


#: A model, or a way to get it that takes a fit.
type SentModel = Model | Once[Model | None] | None


@dataclass(frozen=True, eq=False)
class MatchedModel:
    """A fitted model, the evaluated model whose next step it gets, and what is to be said.

    `fit_later` stands in for a final model of Cross-Validate that nothing has asked for yet.
    """

    model: Model | None
    name: str
    messages: tuple[Message, ...] = ()
    fit_later: Once[Model | None] | None = None

    def then(self, adjust: Callable[[Model], Model | None]) -> SentModel:
        """The adjusted model, or a way to get it."""
        if (fit := self.fit_later) is None:
            return self.model and adjust(self.model)
        return Once(lambda: (model := fit()) and adjust(model))


@dataclass(frozen=True, eq=False)
class ExtraInputs:
    """The inputs, each of which is checked once, however often the settings change."""

    inputs: Inputs
    evaluated: Evaluated
    match: Match  # of the connected model
    held_out: TestSet | InputError | None
    has_other_learner: bool
    test_results: Results | None  # the input, or its rows as the model that is sent predicts them

    @classmethod
    def of(cls, predictions: Predictions, inputs: Inputs, progress: Progress) -> "ExtraInputs":
        evaluated, match = Evaluated(inputs.results, predictions), Match()
        learner = inputs.learner
        while isinstance(learner, AdjustingLearner):
            learner = learner.base_learner
        if inputs.model is not None:
            match = evaluated.identify(inputs.model, progress, learner)
        held_out: TestSet | InputError | None = None
        tested = inputs.test_results
        try:
            if tested is not None:
                held_out = _read_test(evaluated, tested, progress)
                if moved := on_same_scales(tested, held_out, predictions.provenance):
                    tested = moved
                    held_out = held_out.with_predictions(
                        read_beside(moved, Needs.PROBABILITIES, predictions)
                    )
        except InputError as error:
            held_out = error
        is_unlike = learner is not None and evaluated.is_unlike(learner, progress)
        return cls(inputs, evaluated, match, held_out, is_unlike, tested)._rescored(progress)

    def _rescored(self, progress: Progress) -> "ExtraInputs":
        """A second Test and Score fits a random learner anew, but the test is of the model sent."""
        test, results = self.held_out, self.test_results
        if not isinstance(test, TestSet) or not test.is_checked or test.predictions.sampling:
            return self
        finals, model = dict(self.evaluated.stored), self.inputs.model
        if self.predictions.sampling and self._alike and not self._has_seen_test_rows(model):
            finals = {self._alike[0]: self.evaluated.base_of(model)}
        elif model is None:
            finals |= self._finals_for_test_rows(test, progress)
        models = {m.position: finals[name] for name, m in test.models.items() if name in finals}
        if hasattr(results, PROVENANCE) or (again := predicted_again(results, models)) is None:
            return self
        values = read_beside(again, Needs.PROBABILITIES, self.predictions)
        return replace(self, test_results=again, held_out=test.with_predictions(values))

    def _finals_for_test_rows(self, test: TestSet, progress: Progress) -> dict[str, Model]:
        """The final models of Cross-Validate, unless they have learned from the test rows."""
        finals = self.evaluated.finals.items()
        fitted = {name: abandonable(fit, progress) for name, fit in finals if name in test.models}
        return {
            name: model
            for name, model in fitted.items()
            if isinstance(model, Model) and not self._has_seen_test_rows(model)
        }

    @property
    def predictions(self) -> Predictions:
        return self.evaluated.predictions

    @cached_property
    def digest(self) -> RowDigest | None:
        """The digest of the evaluation rows."""
        data = linked_data(self.inputs.results)
        return None if data is None else digest_of(data, used_rows(self.predictions.sample))

    def focus(self, focus: Focus, chosen: str) -> Focus:
        """Until the user chooses a model, the connected one is shown."""
        if chosen or not self._alike:
            return focus
        models = focus.predictions.models
        return replace(focus, model=next(m for m in models if m.name == self._alike[0]))

    def test(self, focus: Focus, suits: ClassesTest) -> TestSet | None:
        """The usable test set, weighted as the focus's rows are."""
        result = self.held_out
        if not (isinstance(result, TestSet) and suits(result.predictions.classes)):
            return None
        return result.at_prevalence(focus.predictions.provenance.prevalence)

    def annotated(
        self, sheet: ScoreSheet, focus: Focus, test: TestSet | None, matched_model: MatchedModel
    ) -> ScoreSheet:
        """The sheet, with what these inputs add to its description and its warnings."""
        messages = [*sheet.messages, *self._row_messages(focus, test), *matched_model.messages]
        if self.missing_steps(focus) is None:
            words = (
                "The connected learner recalibrates otherwise than the results, so none is sent."
            )
            messages.append(
                Message(
                    words,
                    f"{words} Connect the learner's own widget, or take the results "
                    "from the same Calibration Diagram.",
                )
            )
        elif self.has_other_learner:
            words = "The connected learner is not one that was evaluated."
            way = (
                "So the scores here do not describe the Learner output. Evaluate that output in "
                "Test and Score. Link any preprocessing to the learner, and not to Test and Score."
            )
            messages.append(Message(words, f"{words} {way}"))
        rows_description = (
            f"{sheet.rows_description} {test.describe()}" if test else sheet.rows_description
        )
        return replace(sheet, rows_description=rows_description, messages=tuple(messages))

    def missing_steps(self, focus: Focus) -> list[Recalibration] | None:
        """The shown model's recalibrations that the learner lacks; None if it has others."""
        wanted = self.predictions.record(focus.model.name).recalibrations
        has = learner_record(self.inputs.learner).recalibrations
        is_start = [step.method for step in wanted[: len(has)]] == [step.method for step in has]
        return wanted[len(has) :] if is_start else None

    def matched_model(self, focus: Focus, suits: ClassesTest) -> MatchedModel:
        """The model that has all the steps of the results, if there is one."""
        shown, model = focus.model.name, self.inputs.model
        if model is None:
            return self.own_model(shown)
        if refusal := self._refusal(model, suits):
            return MatchedModel(None, shown, (refusal,))
        name, messages = shown if shown in self._alike else self._alike[0], []
        if name != shown:
            words = (
                f"The connected model is {text.quoted(name)}, so it is sent with what was found "
                "for it, and not with what is shown."
            )
            messages.append(Message("The connected model is not the one shown.", words))
        if self.match.is_same or self.predictions.sampling:
            return MatchedModel(model, name, tuple(messages))
        words = (
            "The connected model differs by chance from the one that was tested, so the tested "
            "one is sent."
        )
        return MatchedModel(
            self.stored(name), name, (*messages, Message.plain(words, is_advice=True))
        )

    def own_model(self, name: str) -> MatchedModel:
        """The model that the results bring, now or when it is asked for."""
        final = self.evaluated.finals.get(name)
        if final and not final.is_made:
            return MatchedModel(None, name, fit_later=Once(partial(self.stored, name)))
        if final and isinstance(failure := final(), str):
            words = "The learner failed on all the rows, so no model is sent."
            return MatchedModel(None, name, (Message(words, f"{words} {failure}"),))
        return MatchedModel(self.stored(name), name)

    def lacks_model(self, matched: MatchedModel) -> bool:
        """Whether the user has yet to connect a model."""
        has_one = self.inputs.model or matched.model or self.evaluated.finals
        return not (has_one or self.predictions.provenance.imported)

    def stored(self, name: str) -> Model | None:
        """The model that the results bring, with the maps that widgets applied to them."""
        final, record = self.evaluated.finals.get(name), self.predictions.record(name)
        model = final() if final else self.evaluated.stored.get(name)
        if not isinstance(model, Model):
            return None
        return with_steps(model, record, record.applied_recalibrations)

    @cached_property
    def _alike(self) -> list[str]:
        """The evaluated models whose behaviour and maps the connected one has.

        One with its name comes first, since models can behave alike.
        """
        if (model := self.inputs.model) is None:
            return []
        own, name = record_of(model), model_name(self.evaluated.base_of(model)).casefold()
        maps = [step.fitted_map for step in own.recalibrations]

        def has_its_maps(record: Record) -> bool:
            wanted = [step.fitted_map for step in record.applied_recalibrations]
            return not wanted or maps[-len(wanted) :] == wanted

        result = (n for n in self.match.names if has_its_maps(self.predictions.record(n)))
        return sorted(result, key=lambda other: other.casefold() != name)

    def _refusal(self, model: Model, suits: ClassesTest) -> Message | None:
        which = f"The connected model, {text.quoted(model_name(model))},"
        target = getattr(model.domain, "class_var", None)
        if not (target and target.is_discrete and suits(target.values)):
            words = f"{which} does not predict these classes, so none is sent."
            return Message("The connected model predicts something else.", words)
        if reason := why_refused(model):
            return Message("The connected model was saved with other libraries.", reason)
        if not self._alike:
            return Message(*self._why_not_alike(model, which))
        if self._has_seen_test_rows(model):
            return Message(
                "The connected model was trained on test rows, so no model is sent.",
                f"{which} was trained on test rows, so their scores would not hold for it. Connect "
                "a model that was trained on the training data alone.",
            )
        return None

    def _why_not_alike(self, model: Model, which: str) -> tuple[str, str]:
        records = self.predictions.provenance.records.values()
        is_bare = self.evaluated.base_of(model) is without_threshold(model)
        if any(r.applied_recalibrations for r in records) and (self.match.names or is_bare):
            return _NOT_IT, (
                f"{which} does not have the recalibration of these results. Connect the Model "
                "output of the same Calibration Diagram."
            )
        if self.match.is_erratic:
            return "The connected model does not predict as shown, so no model is sent.", (
                f"{which} does not predict as the evaluated models do, so none is sent. If it is "
                f"from the evaluated learner, its fits vary too much. {USE_A_VALIDATION_SET}"
            )
        if not self.match.is_checked:
            way = (
                "Connect its Learner here as well, with any preprocessing linked to the learner."
                if self.evaluated.some_data is not None
                else "Connect results that hold their data, as those of Test and Score do."
            )
            return (
                "The connected model could not be checked, so no model is sent.",
                f"{which} could not be shown to behave like an evaluated one. {way}",
            )
        if self.evaluated.stored:
            way = "Remove the Model link, because these results bring their own model."
        else:
            way = (
                "Connect the Model output of the learner that was evaluated, trained on the same "
                "data. Link any preprocessing to that learner, and not to Test and Score."
            )
        return _NOT_IT, f"{which} does not behave like any evaluated model. {way}"

    def _has_seen_test_rows(self, model: Model) -> bool:
        learned, results = getattr(model, "original_data", None), self.inputs.test_results
        if learned is None or results is None or not isinstance(self.held_out, TestSet):
            return False
        data, rows = linked_data(results), used_rows(self.held_out.predictions.sample)
        return data is not None and bool(np.isin(data.ids[rows], learned.ids).any())

    @cached_property
    def overlap(self) -> int:
        """How many test rows are also evaluation rows."""
        assert isinstance(self.held_out, TestSet)
        tested = self.inputs.test_results, self.held_out.predictions.sample
        return shared_rows(tested, (self.inputs.results, self.predictions.sample))

    def _row_messages(self, focus: Focus, test: TestSet | None) -> Iterator[Message]:
        if self.predictions.provenance.seen_in_training:
            words = (
                "A model was trained on these rows, so what is chosen on them will not hold "
                "on new data."
            )
            yield Message(words, f"{words} Cross-validate it instead.")
        if test is None and (result := self.held_out):
            reason = (
                result
                if isinstance(result, InputError)
                else "They do not have the classes that are needed."
            )
            yield Message.plain(f"The test results cannot be used. {reason}")
        if test is None:
            return
        yield from test.messages(focus.model.name)
        if (
            self.test_results is not self.inputs.test_results
            and not test.predictions.provenance.scales
        ):
            words = "The test results were from another fit, so their rows were predicted again."
            yield Message.plain(words, is_advice=True)
        if self.overlap:
            rows = text.plural(self.overlap, "test row is", "test rows are")
            yield Message(
                "Some test rows are also among the evaluation rows.",
                f"{rows} also among the evaluation rows, so the test scores are too optimistic. "
                "Split the data first.",
            )


def _read_test(evaluated: Evaluated, results: Results, progress: Progress) -> TestSet:
    own = evaluated.predictions
    test = read_beside(results, Needs.PROBABILITIES, own)
    if test.provenance.seen_in_training:
        raise InputError("A model was trained on test rows. Train it on the training data alone.")
    held_out = evaluated.held_out(results, test, progress)
    for name, model in held_out.models.items():
        if not own.record(name).recalibrates_like(test.record(model.name)):
            raise InputError(
                "They are not recalibrated as the evaluation is. Pass both through the same "
                "Calibration Diagram."
            )
    return held_out


@dataclass(frozen=True, eq=False)
class Adjusted:
    """What goes out for the inputs. With `lacks_model`, there was no model to adjust."""

    extras: ExtraInputs
    results: Results
    test_results: Results | None
    model: SentModel
    lacks_model: bool
