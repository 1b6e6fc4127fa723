"""What thresholds and calibration share: test results, a model and a learner, in and out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from Orange.base import Learner, Model

from orangecontrib.modeleval.bridge.jobs.extra_inputs import ExtraInputs, Inputs
from orangecontrib.modeleval.bridge.jobs.wrapping import Adjusting, Wrapping, wanted_learner
from orangecontrib.modeleval.core.data import Focus, Record
from orangecontrib.modeleval.core.tables import RowSet, ScoreSheet
from orangecontrib.modeleval.core.util import InputError, Once, no_progress

from .predictions import Beside, Source

_LATE_REFUSAL = "The model of all rows could not be fitted, or would not decide as shown."


@dataclass(frozen=True, eq=False)
class Links:
    focus: Focus
    extras: ExtraInputs
    use_weights: bool

    @classmethod
    def of(
        cls, source: Source, test_results: Beside, model: Model | None, learner: Learner | None
    ) -> "Links":
        tested = source.beside(test_results, "test_results")
        inputs = Inputs(source.results, tested, model, learner)
        extras = ExtraInputs.of(source.focus.predictions, inputs, no_progress)
        if isinstance(extras.held_out, InputError):
            raise InputError(f"The test results cannot be used. {extras.held_out}")
        focus = extras.focus(source.focus, source.options.get("model_name", ""))
        return cls(focus, extras, source.options.get("use_weights", True))

    def outputs(
        self, done: Adjusting, sheet: ScoreSheet, wrapping: Callable[[Record], Wrapping | None]
    ) -> dict[str, Callable[[], Any]]:
        """Where the widget would hold back a model or a learner, reading it raises the reason."""
        adjusted, inputs, evaluated = done.adjusted, self.extras.inputs, self.extras.evaluated
        reasons = " ".join(str(message) for message in sheet.messages if not message.is_advice)
        has_test = any(row.row_set is RowSet.TEST for row in sheet.rows)
        if inputs.test_results is not None and not has_test:
            raise InputError(f"The test results have no scores. {reasons}".strip())

        def model() -> Model:
            sent = adjusted.model() if isinstance(adjusted.model, Once) else adjusted.model
            if sent is None:
                lacks = inputs.model is None and not (evaluated.finals or evaluated.stored)
                way = "Give the fitted model as `model`." if lacks else reasons or _LATE_REFUSAL
                raise InputError(f"There is no model to hand over. {way}")
            return sent

        def learner() -> Learner:
            if (wanted := wanted_learner(inputs.learner, done, wrapping)) is None:
                way = "Give one as `learner`." if inputs.learner is None else reasons
                raise InputError(f"There is no learner to hand over. {way}".strip())
            return wanted.made(self.use_weights)

        return {
            "results": lambda: adjusted.results,
            "test_results": lambda: adjusted.test_results,
            "model": model,
            "learner": learner,
        }
