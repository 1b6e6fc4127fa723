"""Fit Diagnosis: whether a model is too simple or too complex, and whether more data would help."""

from functools import partial
from typing import Any

from Orange.base import Learner
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Output

from orangecontrib.modeleval.bridge.data.outputs import orange_table
from orangecontrib.modeleval.bridge.jobs.fit import Diagnosed, FitSettings, diagnose, parameters_of
from orangecontrib.modeleval.bridge.learning.experiment import Experiment
from orangecontrib.modeleval.core.analyses.fit.diagnosis import MODES
from orangecontrib.modeleval.views.fit import FittedFigure, StepFigure
from orangecontrib.modeleval.views.kit import Disclosure, Words, beside, column
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.widgets.common.fitting import FittingWidget


class OWFitDiagnosis(FittingWidget[Diagnosed]):
    name = "Fit Diagnosis"
    description = "See underfitting and overfitting, the learning curve, and bias against variance."
    icon = "icons/fit-diagnosis-symbolic.svg"
    priority = 70
    keywords = (
        "fit diagnosis, overfit, underfit, learning curve, validation curve, bias-variance "
        "trade-off, generalisation, k-fold cross-validation"
    )

    class Inputs(FittingWidget.Inputs):
        learner = Input("Learner", Learner)
        preprocessor = Input("Preprocessor", Preprocess)

    class Outputs:
        curve = Output("Curve", Table)
        learner = Output("Learner", Learner, dynamic=False)

    mode: str = Setting("complexity", schema_only=True)
    parameter: str = Setting("", schema_only=True)
    folds: int = Setting(5, schema_only=True)
    chosen: list[Any] = Setting([], schema_only=True)  # a parameter and its value, once clicked

    def __init__(self) -> None:
        super().__init__()
        self.learner: Learner | None = None
        self._experiment: Experiment | None = None
        self.add_combo("mode", "Show", needs_fits=True)
        self.add_combo("parameter", "Parameter", needs_fits=True)
        box = gui.vBox(self.controlArea, "Cross-validation")
        gui.spin(box, self, "folds", 2, 20, label="Folds", callback=self.start_anew)

        self.steps, self.fitted = StepFigure(), FittedFigure()
        self.evidence, self.output, self.notes = Words(), Words(), Words()
        self.steps.stepped.connect(self._choose)
        figures = beside(self.steps, self.fitted, (3, 2))
        del figures.figure  # Save Image takes both
        details = Disclosure("How to read it", self.notes)
        body = column(self.evidence, (figures, 1), self.output, details)
        body.figure = figures
        self.finish_page({"Curve": body})

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.learner = learner

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Preprocess | None) -> None:
        self.preprocessor = preprocessor

    def handleNewSignals(self) -> None:
        self.start_anew()

    def start_anew(self) -> None:
        self._experiment = None
        self.clear("Fitting…")
        self.refresh()

    def refresh(self) -> None:
        """Go on with the fits that are not done, if any, and score them all."""
        if self.data is None or self.learner is None:
            self.cancel()
            self.withdraw("Connect Data and a Learner, such as Tree or kNN.")
            return
        asked = FitSettings(
            self.mode, self.parameter, self.score, self.positive_class, self.folds, self.group_by
        )
        job = partial(diagnose, self.data, self.learner, self.preprocessor, asked, self._experiment)
        self.compute(lambda reporter: job(reporter, reporter.share))
        self.offer_choices()

    def on_partial_result(self, result: Diagnosed) -> None:
        self._experiment, self.evaluation = result.experiment, result
        self._present()

    def on_computed(self, result: Diagnosed) -> None:
        self.on_partial_result(result)
        self.Outputs.curve.send(orange_table(result.curve.columns()))
        self._send_learner()

    def _present(self) -> None:
        result = self.current
        step = result.chosen_step(self.chosen)
        verdict, evidence = result.diagnosis
        self.page.show_heading(
            verdict, f"{result.title}. {result.rows_description}", result.messages
        )
        self.show_messages(result.messages)
        self.evidence.say(evidence)
        self.output.say(result.describe_output(step))
        self.notes.setText(result.notes(step))
        self.steps.set_curve(result.curve, step)
        picture = result.fitted(step)
        self.fitted.setVisible(picture is not None)
        if picture is not None:
            self.fitted.draw(*picture)
        self.offer_choices()

    def offer_choices(self) -> None:
        super().offer_choices()
        combos = self.combos
        combos["mode"].offer_labels(MODES, self.mode)
        names = [] if self.mode == "learning" else self._parameters()
        combos["parameter"].offer(
            [("(automatic)", ""), *((name, name) for name in names)] if names else [],
            self.parameter,
        )

    def _parameters(self) -> list[str]:
        """Finding them copies the learner, which a running experiment has done already."""
        begun = self._experiment
        return begun.parameters if begun else parameters_of(self.learner, self.data)

    def _send_learner(self) -> None:
        step = self.current.chosen_step(self.chosen)
        self.Outputs.learner.send(None if step is None else self.current.learner(step))

    def _choose(self, step: int) -> None:
        steps = self.current.experiment.steps
        clicked = [steps.parameter, steps.values[step]]
        self.chosen = [] if clicked == self.chosen else clicked
        self._present()
        self._send_learner()

    def summary(self) -> str:
        return ". ".join((self.current.title, *self.current.diagnosis))

    def report_content(self) -> None:
        figures = [self.steps] + ([self.fitted] if not self.fitted.isHidden() else [])
        words = paragraphs_html(label.text() for label in (self.evidence, self.output, self.notes))
        self.report_raw(words + "".join(map(picture_html, figures)))

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.learner = self._experiment = None
