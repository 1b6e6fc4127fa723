"""Fit Diagnosis."""

from typing import Any

from Orange.base import Learner

from orangecontrib.modeleval.bridge.jobs.fit import FitSettings, diagnose
from orangecontrib.modeleval.bridge.learning.experiment import plan
from orangecontrib.modeleval.bridge.learning.fitting import Preprocessor
from orangecontrib.modeleval.core.analyses.fit.diagnosis import MODES
from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.core.util import InputError, no_progress

from .checks import checked, known, known_class, refuse_unused
from .cross_validation import training_table
from .display import Display, column_cells
from .result import Result, ready

_SHOWN = "Value", "Training", "Validation", "Validation SE", "Variance", "Bias plus noise", "Region"


@checked
def diagnose_fit(
    data: Any,
    learner: Learner,
    preprocessor: Preprocessor | None = None,
    *,
    target: Any = None,
    kind: str = "",
    mode: str = FitSettings.mode,
    parameter: str = FitSettings.parameter,
    score: str = FitSettings.score,
    positive_class: Any = FitSettings.positive_class,
    folds: int = FitSettings.folds,
    group_by: GroupChoice = FitSettings.group_by,
) -> Result:
    """What Fit Diagnosis gives. The output `learner` has the simplest value that is good."""
    table, classes = training_table(data, target, kind, group_by, preprocessor)
    known(mode, MODES, "mode")
    refuse_unused("the modes that vary one", parameter=parameter and mode == "learning")
    asked = FitSettings(
        mode, parameter, score, known_class(positive_class, classes), folds, group_by
    )
    experiment = plan(table, learner, preprocessor, mode, parameter, folds, group_by)
    if parameter:
        known(parameter, experiment.parameters, "parameter")
    if score:
        offered = experiment.chosen_score(score, asked.positive_class).offered
        known(score, [metric.key for metric in offered], "score")
    done = diagnose(table, learner, preprocessor, asked, experiment, no_progress, lambda _: None)
    columns = done.curve.columns()

    def advised() -> Learner:
        if (step := done.chosen_step(())) is None:
            raise InputError("The score has no value at any step, so no learner can be chosen.")
        return done.learner(step)

    def display() -> Display:
        (verdict, evidence), curve = done.diagnosis, done.curve
        about = f"{done.title}. {done.rows_description}"
        (_, *headings), *rows = column_cells(columns, *_SHOWN)
        cells = [[label, *row[1:]] for label, row in zip(curve.labels, rows, strict=True)]
        before = verdict, evidence, about, f"{curve.heading}:"
        return Display(before, [[curve.parameter, *headings], *cells])

    return Result(display, done.messages, ready(columns), learner=advised)
