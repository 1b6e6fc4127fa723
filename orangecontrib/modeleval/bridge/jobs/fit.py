"""Running an experiment, with everything that Fit Diagnosis shows of it on the way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from Orange.base import Learner
from Orange.data import Table

from orangecontrib.modeleval.bridge.learning.experiment import Experiment, plan
from orangecontrib.modeleval.bridge.learning.fitting import Preprocessor
from orangecontrib.modeleval.bridge.learning.labelled import Labelled
from orangecontrib.modeleval.bridge.learning.parameters import numeric_parameters, own_copy
from orangecontrib.modeleval.bridge.learning.workers import run_all
from orangecontrib.modeleval.core.analyses.fit.diagnosis import FitCurve
from orangecontrib.modeleval.core.analyses.fit.fits import ChosenScore
from orangecontrib.modeleval.core.data import Focus, GroupChoice
from orangecontrib.modeleval.core.util import Floats, InputError, Message, Progress, stretch, text


@dataclass(frozen=True)
class FitSettings:
    mode: str = "complexity"
    parameter: str = ""
    score: str = ""
    positive_class: str = ""
    folds: int = 5
    group_by: GroupChoice = ""


@dataclass(frozen=True, eq=False)
class Diagnosed:
    """All that Fit Diagnosis shows.

    `done` counts the fits that the curve has.
    """

    experiment: Experiment
    asked: FitSettings
    score: ChosenScore
    curve: FitCurve
    done: int

    @property
    def labelled(self) -> Labelled:
        return self.experiment.labelled

    @property
    def focus(self) -> Focus | None:
        return self.score.focus

    @property
    def is_complete(self) -> bool:
        return self.done == len(self.experiment.tasks)

    @property
    def title(self) -> str:
        is_one_class = self.score.is_by_class and self.score.truth.positive is not None
        positive = f". {self.focus.describe_positive()}" if self.focus and is_one_class else ""
        return f"{text.shorten(self.experiment.learner.name)}{positive}"

    @property
    def rows_description(self) -> str:
        return self.labelled.describe(f"{len(self.experiment.folds)}-fold cross-validation")

    @property
    def diagnosis(self) -> tuple[str, str]:
        """The verdict, and the evidence for it."""
        if self.is_complete:
            return self.curve.diagnose()
        return f"{self.done:,} of {len(self.experiment.tasks):,} fits are done", ""

    @property
    def messages(self) -> list[Message]:
        result, asked, curve = [*self.experiment.messages], self.asked, self.curve
        if failures := self.experiment.failures:
            count = text.plural(len(failures), "fit")
            words = (
                f"{count} failed and {'is' if len(failures) == 1 else 'are'} left out. "
                f"{failures[0]}"
            )
            result.append(Message("Some fits failed.", words))
        if stopped := self.experiment.unconverged:
            brief = "Some fits stopped at the learner's limit of iterations."
            words = (
                f"{text.plural(stopped, 'fit')} stopped at the learner's limit of iterations, "
                "which can bend the curve. Raise that limit."
            )
            result.append(Message(brief, words, is_advice=True))
        lost = [
            asked.parameter not in ("", curve.parameter) and curve.mode != "learning",
            asked.score not in ("", curve.metric.key) and curve.mode != "bias_variance",
            self.focus and self.focus.fallbacks,
        ]
        if any(lost):
            words = (
                "A saved parameter, score or class is not available here, so the default is shown."
            )
            result.append(Message.plain(words, is_advice=True))
        return result

    def chosen_step(self, clicked: Sequence[Any]) -> int | None:
        """The one that was clicked, or else the simplest that is as good as the best."""
        steps = self.experiment.steps
        if not self.is_complete or self.curve.is_empty:
            return None
        if clicked and clicked[0] == steps.parameter and clicked[1] in steps.values:
            return steps.values.index(clicked[1])
        return self.curve.advised

    def learner(self, step: int) -> Learner:
        """The learner at a step, named so that Test and Score tells it from the original."""
        learner = self.experiment.learner_at(step)
        if self.curve.mode != "learning":
            learner.name = f"{learner.name} ({self.curve.parameter} = {self.curve.labels[step]})"
        return learner

    def describe_output(self, step: int | None) -> str:
        curve = self.curve
        if step is None or curve.mode == "learning":
            return ""
        sent = f"The output has {curve.parameter} = {curve.labels[step]}"
        if step != curve.advised:
            return f"{sent}. Click it again to undo your choice."
        return f"{sent}{'' if curve.is_flat else ', the simplest good value'}. Click to change it."

    def notes(self, step: int | None) -> str:
        """How to read the plot, and the figures at a step."""
        notes = [] if step is None else [self._read(step)]
        notes.append("A band is one standard deviation of the folds.")
        if self.curve.variance:
            notes.append(
                "Each model here learns from half of the training rows, so its errors are "
                "larger. Variance is how much the models of separate halves disagree. The rest "
                "is bias plus noise, which real data cannot separate."
            )
        if step is not None and self.curve.mode != "learning":
            notes.append(
                "Unless you click, the Learner output has the simplest value within one standard "
                "error of the best. Test a value that you choose here on other rows."
            )
        return " ".join(notes)

    def _read(self, step: int) -> str:
        curve = self.curve
        parts = {
            "training": curve.training,
            "validation": curve.validation,
            "variance": curve.variance,
        }
        figures = ", ".join(
            f"{name} {text.number(series.mean[step])}" for name, series in parts.items() if series
        )
        lines = (
            " On the right, each line is one such model."
            if self.experiment.line is not None
            else ""
        )
        return f"At {curve.parameter} = {curve.labels[step]}: {figures}.{lines}"

    def fitted(
        self, step: int | None
    ) -> tuple[Floats, Floats, list[Floats], tuple[str, str]] | None:
        """The points, each model's line and the axes' names, for a single numeric feature."""
        experiment = self.experiment
        if step is None or experiment.line is None:
            return None
        data, y = experiment.labelled.data, experiment.labelled.truth.actual
        domain = data.domain
        lines = [fit.line for fit in experiment.fits_at(step) if fit.line is not None]
        name = domain.class_var.name
        if self.focus:
            y, lines = y == self.focus.positive, [line[:, self.focus.positive] for line in lines]
            name = f"Probability of {text.quoted(self.focus.positive_name)}"
        x = np.asarray(data.get_column(domain.attributes[0]), dtype=float)
        return x, y * 1.0, lines, (domain.attributes[0].name, name)


def parameters_of(learner: Learner | None, data: Table | None) -> list[str]:
    if learner is None or data is None or data.domain.class_var is None:
        return []
    if learner.incompatibility_reason(data.domain):
        return []
    return numeric_parameters(own_copy(learner, data.domain))


def diagnose(
    data: Table,
    learner: Learner,
    preprocessor: Preprocessor | None,
    asked: FitSettings,
    begun: Experiment | None,
    progress: Progress,
    share: Callable[[Diagnosed], None],
) -> Diagnosed:
    """Run the fits that `begun` lacks, and `share` the curve as they finish."""
    experiment = begun or plan(
        data, learner, preprocessor, asked.mode, asked.parameter, asked.folds, asked.group_by
    )
    score = experiment.chosen_score(asked.score, asked.positive_class)
    fits, tasks = experiment.fits, experiment.tasks

    def so_far() -> Diagnosed:
        done = len(fits)
        return Diagnosed(experiment, asked, score, experiment.curve(score), done)

    # Fold by fold, so that the whole curve appears early and then steadies. The slow,
    # complex fits of a fold come first, so that no core is left idle at the end.
    per_step = len(tasks) // len(experiment.steps.values)
    indices = sorted(
        set(range(len(tasks))) - set(fits), key=lambda index: (index % per_step, -index)
    )
    run_all(
        [tasks[index] for index in indices],
        lambda place, fit: fits.__setitem__(indices[place], fit),
        stretch(progress, len(fits) / len(tasks), 1),
        lambda: share(so_far()),
        pause=1,
    )
    if len(failures := experiment.failures) == len(tasks):
        raise InputError(f"Every fit failed. {failures[0]}")
    return so_far()
