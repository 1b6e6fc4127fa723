"""What the widgets that adjust a model share: their further inputs, and what goes out for them."""

from collections.abc import Callable
from typing import Any

from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Output

from ..bridge.links import ADD_A_MODEL, Adjusted, Links
from ..bridge.reading import Needs
from ..core.basics import Progress
from ..core.focus import Focus
from .base import Evaluation, ResultsWidget


class HandoverWidget(ResultsWidget, openclass=True):  # type: ignore[call-arg]
    """A widget gives `adjuster` in place of `evaluator`, and fills in `wrap_learner`.

    Its evaluations have an `adjusted`.
    """

    needs = Needs.PROBABILITIES
    table_outputs = ("curve",)
    independent_outputs = ("learner",)

    class Inputs(ResultsWidget.Inputs):
        test_results = Input("Test Results", Results)
        model = Input("Model", Model)
        learner = Input("Learner", Learner)

    class Outputs:
        results = Output("Evaluation Results", Results, default=True)
        test_results = Output("Test Results", Results)
        model = Output("Model", Model, dynamic=False)
        learner = Output("Learner", Learner, dynamic=False)
        scores = Output("Scores", Table, default=True)
        curve = Output("Curve", Table)
        selected_data = Output("Selected Data", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    def __init__(self) -> None:
        super().__init__()
        self.test_results: Results | None = None
        self.model: Model | None = None
        self.learner: Learner | None = None
        self._sent: Adjusted | None = None
        self._learner_sent: tuple[Any, ...] = ()

    def adjuster(self) -> Callable[[Focus, Links, Progress], Evaluation]:
        raise NotImplementedError

    def learner_settings(self) -> tuple[Any, ...] | None:
        """What `wrap_learner` takes after the learner; None while the settings are not valid."""
        raise NotImplementedError

    def wrap_learner(self, learner: Learner, *settings: Any) -> Learner:
        raise NotImplementedError

    @Inputs.test_results
    def set_test_results(self, results: Results | None) -> None:
        self.test_results = results
        self.refresh()

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model
        self.refresh()

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.learner = learner
        if self.results is None:
            self.refresh()
        elif self.task is None:
            self.send_independent()

    def evaluator(self) -> Callable[[Focus, Progress], Evaluation]:
        known = self.evaluation and self.evaluation.adjusted.links
        inputs = self.results, self.test_results, self.model
        chosen, adjust = self.model_name, self.adjuster()

        def evaluate(focus: Focus, progress: Progress) -> Evaluation:
            links = known if known and known.hold(*inputs) else Links(focus.predictions, *inputs)
            return adjust(links.focus(focus, chosen), links, progress)

        return evaluate

    def send_adjusted(self, adjusted: Adjusted) -> None:
        if adjusted is self._sent:
            return
        self._sent = adjusted
        self.Outputs.results.send(adjusted.results)
        self.Outputs.test_results.send(adjusted.test_results)
        self.Outputs.model.send(adjusted.model)

    def send_independent(self) -> None:
        """Only when it changes, since each one makes Test and Score fit all its folds again."""
        self._sent = self.evaluation and self._sent
        settings = None if self.learner is None else self.learner_settings()
        wanted = () if settings is None else (self.learner, *settings)
        if wanted != self._learner_sent:
            self._learner_sent = wanted
            self.Outputs.learner.send(self.wrap_learner(*wanted) if wanted else None)

    def hints(self) -> list[str]:
        return super().hints() + [ADD_A_MODEL] * self.evaluation.adjusted.lacks_model

    def onDeleteWidget(self) -> None:
        self.test_results = self.model = self.learner = self._sent = None
        self._learner_sent = ()
        super().onDeleteWidget()
