"""A cross-validation of several learners on the same folds, and the `Results` that it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table, TimeVariable
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.partitions import split_columns, times_of
from orangecontrib.modeleval.bridge.results import SCHEME, FinalModel, RecordedName, Scheme
from orangecontrib.modeleval.core.analyses.fit.fits import Predicted
from orangecontrib.modeleval.core.data import Chosen, GroupChoice, Step, check_limits
from orangecontrib.modeleval.core.splits.folds import FoldPlan, rolling_plan
from orangecontrib.modeleval.core.util import (
    Floats,
    InputError,
    Ints,
    Message,
    Once,
    Progress,
    no_progress,
    text,
)

from .fitting import FitTask, Preprocessor, is_threaded, predict, preprocessed
from .labelled import Labelled
from .workers import run_all

#: The ways to make folds, with the label of each.
SCHEMES = {"kfold": "k-fold", "rolling": "Rolling in time"}


@dataclass(frozen=True)
class FoldSettings:
    """With no `order_by`, rolling validation goes by the first time column, or else the rows'
    order.
    """

    scheme: str = "kfold"
    folds: int = 10
    repeats: int = 1
    gap: int = 0
    seed: int = 0
    order_by: str = ""
    group_by: GroupChoice = ""

    @property
    def turns(self) -> int:
        return self.folds * (self.repeats if self.scheme == "kfold" else 1)

    def check(self) -> None:
        if self.scheme not in SCHEMES:
            raise InputError(f"The scheme is not known. Choose from: {', '.join(SCHEMES)}.")
        if self.folds < 2 or self.repeats < 1 or min(self.gap, self.seed) < 0:
            raise InputError("Use 2 folds or more, 1 repeat or more, and no negative gap or seed.")


@dataclass(frozen=True, eq=False)
class LearnerFits:
    """One learner's predictions for the turns that are done, and its final model."""

    learner: Learner
    final: FinalModel
    done: dict[int, Predicted | str] = field(default_factory=dict)

    @property
    def failure(self) -> str:
        return next((fit for fit in list(self.done.values()) if isinstance(fit, str)), "")

    @property
    def predicted(self) -> dict[int, Predicted]:
        return {n: fit for n, fit in sorted(self.done.copy().items()) if not isinstance(fit, str)}


@dataclass(frozen=True, eq=False)
class Validation:
    """The folds of some data. It keeps each learner's fits for as long as that learner is run."""

    labelled: Labelled
    preprocessor: Preprocessor | None
    plan: FoldPlan
    name: str
    remarks: tuple[str, ...]
    messages: tuple[Message, ...]
    _fits: list[LearnerFits] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        data: Table,
        preprocessor: Preprocessor | None,
        asked: FoldSettings,
        upstream: GroupChoice,
    ) -> "Validation":
        """`upstream` is the group column that the learners were tuned with."""
        asked.check()
        labelled = Labelled.of(data, asked.group_by, upstream)
        data, messages = labelled.data, list(labelled.messages)
        check_limits(len(data) * asked.turns // asked.folds, 0, len(labelled.truth.classes))
        if asked.scheme == "kfold":
            plan = labelled.k_folds(asked.folds, asked.repeats, asked.seed)
            name = f"{asked.folds}-fold cross-validation"
            name += f", repeated {asked.repeats} times" if asked.repeats > 1 else ""
            messages += labelled.fold_messages(asked.folds)
            return cls(labelled, preprocessor, plan, name, (), tuple(messages))
        column = order_column(data, asked.order_by)
        if asked.order_by not in ("", column):
            words = f"The saved column {text.quoted(asked.order_by)} is not in the data."
            messages.append(Message("The column to order by is not in the data.", words))
        times = times_of(data, column) if column else np.arange(len(data), dtype=float)
        order = f"by {text.quoted(column)}" if column else "in the order of the rows"
        gap = f", with a gap of {text.plural(asked.gap, 'row')}" if asked.gap else ""
        remarks = []
        if labelled.group_by:
            remarks.append(f"One {text.quoted(labelled.group_by)} can be in both past and future.")
        plan, name = rolling_plan(times, asked.folds, asked.gap), f"rolling validation {order}{gap}"
        return cls(labelled, preprocessor, plan, name, tuple(remarks), tuple(messages))

    def describe(self, learners: Sequence[Learner]) -> str:
        return f"nested {self.name}" if any(map(inner_steps, learners)) else self.name

    def fits_of(self, learners: Sequence[Learner]) -> list[LearnerFits]:
        """What is known of these learners. Any other learner is forgotten."""
        known, data = {id(fits.learner): fits for fits in self._fits}, self.labelled.data
        everything = partial(preprocessed, data, partial(np.arange, len(data)), self.preprocessor)
        self._fits[:] = [
            known.get(id(one)) or LearnerFits(one, Once(FitTask(one, everything, _itself)))
            for one in learners
        ]
        return list(self._fits)

    def run(
        self,
        fits: Sequence[LearnerFits],
        progress: Progress = no_progress,
        show: Callable[[], None] = lambda: None,
    ) -> None:
        """Do the fits that are missing, turn by turn. All learners of a turn share its rows."""
        data, tasks, places = self.labelled.data, [], []
        for own in fits:
            if reason := own.learner.incompatibility_reason(data.domain):
                own.done[0] = reason
        usable = {own: is_threaded(own.learner, data) for own in fits if not own.failure}
        for turn, rows in enumerate(self.plan.tests):
            waiting = [own for own in usable if turn not in own.done]
            learned = partial(self.plan.training, turn)
            training = Once(partial(preprocessed, data, learned, self.preprocessor), len(waiting))
            outcome = partial(_predicted, data, rows)
            tasks += [FitTask(own.learner, training, outcome, usable[own]) for own in waiting]
            places += [(own.done, turn) for own in waiting]

        def keep(index: int, fit: Predicted | str) -> None:
            done, turn = places[index]
            done[turn] = fit

        run_all(tasks, keep, progress, show)

    def results(self, fits: Sequence[LearnerFits]) -> Results:
        """The out-of-fold predictions of learners that are done, as Test and Score sends them."""
        turns = [list(own.predicted.values()) for own in fits]
        results = self._results(fits, turns)
        ends = np.cumsum([0, *map(len, self.plan.tests)]).tolist()
        results.folds = list(map(slice, ends, ends[1:]))
        name, finals = self.describe(results.learners), [own.final for own in fits]
        setattr(
            results, SCHEME, Scheme(name, self.remarks, self.labelled.group_by, self.plan, finals)
        )
        return results

    def training_results(self, fits: Sequence[LearnerFits]) -> Results | None:
        """The final models' predictions for the rows that they learned from."""
        fitted = [own for own in fits if isinstance(own.final(), Model)]
        if not fitted:
            return None
        data, models = self.labelled.data, [own.final() for own in fitted]
        rows = np.arange(len(data))
        results = self._results(fitted, [[_predicted(data, rows, model)] for model in models])
        results.folds, results.models = (Ellipsis,), np.array([models], dtype=object)
        return results

    def _results(self, fits: Sequence[LearnerFits], turns: list[list[Predicted]]) -> Results:
        """`turns` has each learner's predictions."""
        data, rows = self.labelled.data, np.concatenate([turn.rows for turn in turns[0]])

        def joined(part: str) -> Floats:
            return np.array(
                [np.concatenate([getattr(t, part) for t in own]) for own in turns], float
            )

        results = Results(
            data,
            row_indices=rows,
            learners=[own.learner for own in fits],
            failed=[False] * len(fits),
            actual=data.Y[rows],
            predicted=joined("values"),
            probabilities=joined("probabilities") if self.labelled.truth.classes else None,
        )
        results.learner_names = [own.learner.name for own in fits]
        return results


def order_column(data: Table, chosen: str) -> str:
    """The chosen column, or else the first time column that is not the target; or none."""
    if chosen in split_columns(data, ordered=True):
        return chosen
    columns = *data.domain.metas, *data.domain.attributes
    return next((str(column.name) for column in columns if isinstance(column, TimeVariable)), "")


def inner_steps(learner: Learner) -> list[Step]:
    """The steps that a learner tunes by a cross-validation of its own."""
    steps = learner.name.record.in_force if isinstance(learner.name, RecordedName) else []
    return [step for step in steps if step.chosen is Chosen.IN_TRAINING]


def _predicted(data: Table, rows: Ints, model: Model) -> Predicted:
    return Predicted(rows, *predict(model, data[rows]))


def _itself(model: Model) -> Model:
    return model
