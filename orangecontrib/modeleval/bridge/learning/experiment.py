"""The fits behind a curve of Fit Diagnosis: planning them, running them, and scoring them."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Table

from orangecontrib.modeleval.bridge.results import recorded_choices
from orangecontrib.modeleval.core.analyses.fit.diagnosis import MODES, FitCurve
from orangecontrib.modeleval.core.analyses.fit.fits import (
    ChosenScore,
    Fit,
    FoldScores,
    Predicted,
    check_size,
)
from orangecontrib.modeleval.core.data import GroundTruth, GroupChoice
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import BRIER
from orangecontrib.modeleval.core.metrics.regression.definitions import MSE
from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.splits.holdout import RowOrder, RowStructure
from orangecontrib.modeleval.core.util import InputError, Ints, Message, rows_of, text

from .fitting import FitTask, Preprocessor, is_threaded, predict, preprocessed
from .labelled import Labelled
from .parameters import (
    ParameterGrid,
    is_automatic,
    numeric_parameters,
    own_copy,
    parameter_grid,
    with_value,
)

HALVINGS = 2
_STEPS = 8
_LINE = 200


def _fit_of(data: Table, rows: tuple[Ints, Ints], line: Table | None, model: Model) -> Fit:
    """A model's predictions for its training rows, its validation rows and the `line`."""
    values, probabilities = predict(model, data[np.concatenate(rows)])
    parts = slice(None, len(rows[0])), slice(len(rows[0]), None)
    training, validation = (
        Predicted(own, values[part], rows_of(probabilities, part))
        for own, part in zip(rows, parts, strict=True)
    )
    along = None if line is None else predict(model, line)
    along_line = along and (along[0] if along[1] is None else along[1])
    return Fit(training, validation, along_line, _converged(model))


def _converged(model: Model) -> bool:
    estimator = getattr(model, "skl_model", None)
    limit, used = (getattr(estimator, name, None) for name in ("max_iter", "n_iter_"))
    return limit is None or used is None or not 0 < limit <= np.max(used)


@dataclass(frozen=True, eq=False)
class Experiment:
    """The fits behind one curve.

    `tasks` run by step, then by fold, then by repeat; `fits` fills as they finish.
    """

    mode: str
    labelled: Labelled
    learner: Learner
    parameters: list[str]
    steps: ParameterGrid
    folds: FoldPlan
    line: Table | None  # values along the only feature
    messages: list[Message]
    tasks: list[FitTask[Fit]] = field(default_factory=list)
    fits: dict[int, Fit | str] = field(default_factory=dict)

    @property
    def failures(self) -> list[str]:
        return [fit for fit in list(self.fits.values()) if isinstance(fit, str)]

    @property
    def unconverged(self) -> int:
        return sum(isinstance(fit, Fit) and not fit.converged for fit in list(self.fits.values()))

    def chosen_score(self, score: str, positive_class: str) -> ChosenScore:
        truth, focus = self.labelled.truth, self.labelled.focus(positive_class)
        squared = [BRIER if truth.classes else MSE]
        return ChosenScore.of(truth, focus, score, squared if self.mode == "bias_variance" else ())

    def fits_at(self, step: int) -> list[Fit]:
        size = len(self.tasks) // len(self.steps.values)
        result = (self.fits.get(index) for index in range(step * size, (step + 1) * size))
        return [fit for fit in result if isinstance(fit, Fit)]

    def curve(self, score: ChosenScore) -> FitCurve:
        truth, metric, fits = score.truth, score.metric, dict(self.fits)
        figures = np.full((3, len(self.tasks)), np.nan)
        for index, fit in fits.items():
            if isinstance(fit, Fit):
                figures[:2, index] = [
                    x.score(truth, metric) for x in (fit.training, fit.validation)
                ]
                if self.mode == "bias_variance" and isinstance(twin := fits.get(index ^ 1), Fit):
                    figures[2, index] = fit.validation.disagreement(twin.validation, truth)
        if self.mode == "bias_variance":  # so that the parts add up, a lone half does not count
            figures[:, np.isnan(figures[2])] = np.nan
        shape = 3, len(self.steps.values), len(self.folds), -1
        training, validation, variance = map(FoldScores, FoldScores(figures.reshape(shape)).mean)
        values = self.steps.values
        return FitCurve(
            self.mode,
            metric,
            score.heading,
            self.steps.parameter,
            [self.folds.size if value is None else value for value in values],
            ["no limit" if value is None else text.quantity(value) for value in values],
            self.steps.current,
            training,
            validation,
            float(score.of_baseline(self.folds).mean),
            variance if self.mode == "bias_variance" else None,
        )

    def learner_at(self, step: int) -> Learner:
        if self.mode == "learning":
            return self.learner
        return with_value(self.learner, self.steps.parameter, self.steps.values[step])


def plan(
    data: Table,
    learner: Learner,
    preprocessor: Preprocessor | None,
    mode: str,
    parameter: str,
    folds: int,
    group_by: GroupChoice = "",
) -> Experiment:
    if mode not in MODES:
        raise InputError("The saved mode is not known. Choose one of those listed.")
    labelled = Labelled.of(data, group_by, recorded_choices([learner]).group_by)
    data, truth = labelled.data, labelled.truth
    if len(data) < 2 * folds or folds < 2:
        raise InputError(f"{folds} folds need at least {2 * folds} rows with a target.")
    if learner.incompatibility_reason(data.domain):
        raise InputError("This learner cannot learn this kind of target.")
    learner, turns = own_copy(learner, data.domain), labelled.k_folds(folds)
    splits = [(turns.training(turn), held) for turn, held in enumerate(turns.tests)]
    names, fewest = numeric_parameters(learner), min(len(training) for training, _ in splits)
    if mode == "learning":
        sizes = np.unique(np.maximum(np.linspace(0.1, 1, _STEPS) * fewest, 2).astype(int)).tolist()
        steps = ParameterGrid("Training rows", sizes, len(sizes) - 1)
        subsets = [[(training[_order(truth, training, 0).rows], held)] for training, held in splits]
    else:
        if parameter not in names and not (names and is_automatic(names[0])):
            other = ", or one of its parameters" if names else ""
            raise InputError(
                f"This learner has no usual setting for complexity. Choose “Amount of data”{other}."
            )
        halves = mode == "bias_variance"
        steps = parameter_grid(
            learner, parameter if parameter in names else names[0], fewest // (1 + halves)
        )
        subsets = [_halves(truth, *split) if halves else [split] for split in splits]
    size = len(steps.values) * sum(map(len, subsets))
    check_size(size, size * len(data) * max(len(truth.classes), 1))

    line, messages = _along_the_feature(data), [*labelled.messages, *labelled.fold_messages(folds)]
    experiment = Experiment(mode, labelled, learner, names, steps, turns, line, messages)
    threaded = is_threaded(learner, data)
    for step, value in enumerate(steps.values):
        fitted = experiment.learner_at(step)
        for training, held in (subset for fold in subsets for subset in fold):
            rows = training[:value] if mode == "learning" else training
            learned = partial(preprocessed, data, rows.view, preprocessor)
            outcome = partial(_fit_of, data, (rows, held), line)
            experiment.tasks.append(FitTask(fitted, learned, outcome, threaded))
    return experiment


def _order(truth: GroundTruth, rows: Ints, seed: int) -> RowOrder:
    """An order of these rows or their groups, where any stretch has the classes in proportion."""
    strata, groups = truth.actual[rows] if truth.classes else None, truth.sample.groups
    structure = RowStructure(len(rows), strata, rows_of(groups, rows))
    return structure.ordered(np.random.default_rng(seed))


def _halves(truth: GroundTruth, training: Ints, held: Ints) -> list[tuple[Ints, Ints]]:
    """Pairs of halves that share no row or group, so that their two models are independent."""
    halves = []
    for order in (_order(truth, training, seed) for seed in range(HALVINGS)):
        first = (len(training) + 1) // 2 if order.units is None else sum(order.cut_evenly(2) == 0)
        halves += [(half, held) for half in np.split(training[order.rows], [first])]
    return halves


def _along_the_feature(data: Table) -> Table | None:
    features = data.domain.attributes
    if len(features) != 1 or not features[0].is_continuous:
        return None
    values = data.get_column(features[0])
    if not len(values := values[np.isfinite(values)]):
        return None
    grid = np.linspace(values.min(), values.max(), _LINE)[:, np.newaxis]
    return Table.from_numpy(Domain(features, data.domain.class_var), grid, np.full(_LINE, np.nan))
