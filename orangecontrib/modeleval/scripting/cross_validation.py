"""Cross-Validate."""

import warnings
from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.bridge.jobs.cross_validation import Shown, validate
from orangecontrib.modeleval.bridge.learning.fitting import Preprocessor
from orangecontrib.modeleval.bridge.learning.validation import FoldSettings
from orangecontrib.modeleval.core.analyses.fit.fits import scores_for
from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import InputError, Memo

from .checks import checked, known, known_class, refuse_unused
from .display import Display, column_cells
from .frames import table_of
from .result import Result, ready


class Folds(TypedDict, total=False):
    """The fields of `FoldSettings`, which has their defaults."""

    scheme: str
    folds: int
    repeats: int
    gap: int
    seed: int
    order_by: str
    group_by: GroupChoice


@checked
def cross_validate(
    data: Any,
    learners: Learner | Sequence[Learner],
    preprocessor: Preprocessor | None = None,
    *,
    target: Any = None,
    kind: str = "",
    **settings: Unpack[Folds],
) -> Results:
    """The Evaluation Results of Cross-Validate. `settings` are named as in the widget."""
    done = fold_scores(data, learners, preprocessor, target=target, kind=kind, **settings)
    for message in done.warnings:
        warnings.warn(message, stacklevel=3)
    return done.results


@checked
def fold_scores(
    data: Any,
    learners: Learner | Sequence[Learner],
    preprocessor: Preprocessor | None = None,
    *,
    target: Any = None,
    kind: str = "",
    score: str = "",
    positive_class: Any = "",
    model_name: str = "",
    **settings: Unpack[Folds],
) -> Result:
    """All that Cross-Validate gives, with one score in each fold.

    The outputs are `results`, `training_results`, `model` and `data`.
    """
    given = list(learners) if isinstance(learners, list | tuple) else [learners]
    if not given:
        raise InputError("Give at least one learner.")
    if not all(isinstance(learner, Learner) for learner in given):
        raise InputError("Give Orange's learners, such as TreeLearner().")
    asked = FoldSettings(**settings)
    table, classes = training_table(data, target, kind, asked.group_by, preprocessor)
    _check(asked, table)
    if score:
        known(score, [metric.key for metric in scores_for(classes)], "score")
    shown = Shown(model_name, score, known_class(positive_class, classes))
    done = validate(table, given, preprocessor, asked, shown, Memo())
    if model_name:
        known(model_name, done.fits, "model")

    def model() -> Model:
        if isinstance(final := done.focused.final(), str):
            raise InputError(f"The learner failed on all the rows. {final}")
        return final

    chart, scores = done.chart, done.chart.scores
    columns = Columns(
        "Fold Scores",
        {"Model": chart.models, "Score": [chart.score.heading] * len(chart.models)},
        ["Mean", "SD", *(f"Fold {turn + 1}" for turn in range(len(chart.plan)))],
        np.column_stack((scores.mean, scores.sd, scores.by_fold)),
    )
    cells = column_cells(columns, "Model", "Score", "Mean", "SD")
    return Result(
        lambda: Display((done.headline, done.rows_description), cells),
        done.messages,
        ready(columns),
        results=lambda: done.results,
        training_results=lambda: done.validation.training_results(list(done.fits.values())),
        model=model,
        data=lambda: done.with_folds(table),
    )


def training_table(
    data: Any, target: Any, kind: str, group_by: GroupChoice, preprocessor: Preprocessor | None
) -> tuple[Table, tuple[str, ...]]:
    """The data that learners get, and its classes."""
    if not (preprocessor is None or callable(preprocessor)):
        raise InputError("The preprocessor must be one of Orange's, such as Normalize().")
    table = table_of(data, target, kind, group_by)
    if target is None and table is not data:
        raise InputError("Give `target`: the name of the column to predict, or its values.")
    if group_by:
        known(group_by, group_columns(table), "column")
    return table, tuple(getattr(table.domain.class_var, "values", ()))


def _check(asked: FoldSettings, table: Table) -> None:
    asked.check()
    if asked.scheme == "kfold":
        refuse_unused('scheme="rolling"', gap=asked.gap, order_by=asked.order_by)
        return
    refuse_unused('scheme="kfold"', repeats=asked.repeats > 1)
    if asked.order_by:
        known(asked.order_by, split_columns(table, ordered=True), "column of numbers or times")
