"""The further inputs and outputs of the widgets that adjust a model."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Output
from orangewidget.utils.signals import LazyValue

from orangecontrib.modeleval.bridge.jobs.extra_inputs import (
    ADD_A_MODEL,
    Adjusted,
    ExtraInputs,
    Inputs,
)
from orangecontrib.modeleval.bridge.jobs.wrapping import WantedLearner, Wrapping, wanted_learner
from orangecontrib.modeleval.core.data import Focus, Record
from orangecontrib.modeleval.core.util import Once, Progress

if TYPE_CHECKING:
    from .results import ResultsWidget


class ModelOutputs:
    results = Output("Evaluation Results", Results, default=True)
    test_results = Output("Test Results", Results)
    model = Output("Model", Model, dynamic=False)
    learner = Output("Learner", Learner, dynamic=False)
    scores = Output("Scores", Table, default=True)
    curve = Output("Curve", Table)
    selected_data = Output("Selected Data", Table)
    annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)


class ModelPorts:
    """Holds the Test Results, Model and Learner of a widget whose evaluations have an `adjusted`.

    `wrapping` gets the choices from upstream. It gives None while the settings are not valid.
    """

    def __init__(
        self, widget: "ResultsWidget[Any]", wrapping: Callable[[Record], Wrapping | None]
    ) -> None:
        self._widget, self._wrapping = widget, wrapping
        self.forget()

    def forget(self) -> None:
        self.inputs = Inputs(None)
        self._sent: Adjusted | None = None
        self._learner_sent: WantedLearner | None = None

    def receive(self, **inputs: Any) -> None:
        self.inputs = self.inputs._replace(**inputs)
        self._widget.refresh()

    def evaluator[Result](
        self, adjust: Callable[[Focus, ExtraInputs, Progress], Result]
    ) -> Callable[[Focus, Progress], Result]:
        inputs = self.inputs._replace(results=self._widget.results)
        memo, chosen = self._widget.memo, self._widget.model_name

        def evaluate(focus: Focus, progress: Progress) -> Result:
            extras = memo.get(
                "links", inputs, partial(ExtraInputs.of, focus.predictions, inputs, progress)
            )
            return adjust(extras.focus(focus, chosen), extras, progress)

        return evaluate

    def send(self, adjusted: Adjusted) -> None:
        if adjusted is not self._sent:
            self._sent, outputs = adjusted, self._widget.Outputs
            outputs.results.send(adjusted.results)
            outputs.test_results.send(adjusted.test_results)
            model = adjusted.model
            value = LazyValue[Model](model) if isinstance(model, Once) else model
            self._widget.lazy_outputs.send(outputs.model, value, is_quick=value is model)

    def send_learner(self) -> None:
        """Send the learner only when it changes, since each one makes Test and Score fit again."""
        self._sent = self._widget.evaluation and self._sent
        widget = self._widget
        wanted = wanted_learner(
            self.inputs.learner, widget.evaluation, self._wrapping, widget.group_by
        )
        if wanted != self._learner_sent:
            self._learner_sent = wanted
            widget.Outputs.learner.send(wanted.made(widget.use_weights) if wanted else None)

    def hints(self) -> list[str]:
        return [ADD_A_MODEL] if self._widget.current.adjusted.lacks_model else []
