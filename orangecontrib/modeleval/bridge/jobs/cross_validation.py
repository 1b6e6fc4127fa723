"""Running a cross-validation, with everything that Cross-Validate shows and sends for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from Orange.base import Learner
from Orange.data import Table
from Orange.data.util import get_unique_names_duplicates
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import marked
from orangecontrib.modeleval.bridge.data.partitions import fold_names, with_categories
from orangecontrib.modeleval.bridge.learning.fitting import Preprocessor
from orangecontrib.modeleval.bridge.learning.labelled import Labelled
from orangecontrib.modeleval.bridge.learning.validation import (
    FoldSettings,
    LearnerFits,
    Validation,
    inner_steps,
)
from orangecontrib.modeleval.bridge.results import recorded_choices
from orangecontrib.modeleval.core.analyses.fit.fits import ChosenScore, FoldScores, check_size
from orangecontrib.modeleval.core.analyses.fit.fold_chart import FoldChart
from orangecontrib.modeleval.core.data import check_limits
from orangecontrib.modeleval.core.util import InputError, Memo, Message, Progress, no_progress, text


@dataclass(frozen=True)
class Shown:
    """What the user asks to see, none of which needs new fits."""

    model_name: str = ""
    score: str = ""
    positive_class: str = ""


@dataclass(frozen=True, eq=False)
class Validated:
    """`fits` are those of the learners that have not failed, by their names."""

    validation: Validation
    fits: dict[str, LearnerFits]
    failures: dict[str, str]
    chart: FoldChart
    done: int
    results: Results | None

    @property
    def labelled(self) -> Labelled:
        return self.validation.labelled

    @property
    def score(self) -> ChosenScore:
        return self.chart.score

    @property
    def is_complete(self) -> bool:
        return self.results is not None

    @property
    def focused(self) -> LearnerFits:
        return list(self.fits.values())[self.chart.focused]

    @property
    def headline(self) -> str:
        if self.is_complete:
            return self.chart.headline
        return f"{self.done:,} of {len(self.fits) * len(self.chart.plan):,} fits are done"

    @property
    def rows_description(self) -> str:
        name = self.validation.describe([own.learner for own in self.fits.values()])
        about = [self.labelled.describe(name), *self.validation.remarks]
        return " ".join(
            [*about, f"The score is {self.score.heading}."] if self.score.is_by_class else about
        )

    @property
    def explanation(self) -> str:
        is_rolling = self.chart.plan.order is not None
        words = (
            f"In each fold, a new model learns from the {'earlier' if is_rolling else 'other'} "
            "rows."
        )
        if steps := inner_steps(self.focused.learner):
            kinds = dict.fromkeys(type(step).__name__.lower() for step in steps)
            words += f" An inner cross-validation of those rows tunes its {text.listed(kinds)}."
        return words

    @property
    def messages(self) -> Iterator[Message]:
        yield from self.validation.messages
        for name, failure in self.failures.items():
            yield Message(
                "A learner failed.", f"{text.shorten(name)} failed and is left out. {failure}"
            )
        for name, own in self.fits.items():
            if own.final.is_made and isinstance(failure := own.final(), str):
                words = (
                    f"{text.shorten(name)} failed on all the rows, so it has no model. {failure}"
                )
                yield Message("A final model could not be fitted.", words)

    def with_folds(self, given: Table) -> Table:
        """The given data, with the fold in which each row is tested."""
        plan, columns = self.chart.plan, {}
        for repeat, numbers in enumerate(plan.fold_numbers(), start=1):
            column = np.full(len(given), np.nan)
            column[self.labelled.rows] = numbers
            name = "Fold" if repeat == 1 else f"Fold in repeat {repeat}"
            columns[name] = fold_names(plan.folds), column
        return marked(with_categories(given, columns), self.labelled.group_by)


def validate(
    data: Table,
    learners: Sequence[Learner],
    preprocessor: Preprocessor | None,
    asked: FoldSettings,
    shown: Shown,
    memo: Memo,
    progress: Progress = no_progress,
    share: Callable[[Validated], None] = lambda _so_far: None,
) -> Validated:
    """Run the fits that `memo` lacks, and `share` the picture as they finish."""
    check_limits(0, len(learners), 0)
    check_size(len(learners) * asked.turns, 0)
    upstream = recorded_choices(learners)
    inputs = data, preprocessor, asked, upstream.group_by
    validation = memo.get("folds", inputs, lambda: Validation.of(*inputs))
    labelled, plan = validation.labelled, validation.plan
    check_size(0, len(learners) * sum(map(len, plan.tests)) * max(len(labelled.truth.classes), 1))
    names = get_unique_names_duplicates([str(one.name) or "Model" for one in learners])
    everyone = dict(zip(names, validation.fits_of(learners), strict=True))
    focus = labelled.focus(shown.positive_class, upstream.positive_class)
    score = ChosenScore.of(labelled.truth, focus, shown.score)
    baseline = float(score.of_baseline(plan).mean)

    def so_far(is_over: bool = False) -> Validated:
        failures = {name: own.failure for name, own in everyone.items() if own.failure}
        if not (fits := {name: own for name, own in everyone.items() if name not in failures}):
            name, failure = next(iter(failures.items()))
            raise InputError(f"Every learner failed. {text.shorten(name)}: {failure}")
        scores, done = np.full((len(fits), len(plan)), np.nan), 0
        for row, own in zip(scores, fits.values(), strict=True):
            for turn, predicted in own.predicted.items():
                row[turn], done = predicted.score(score.truth, score.metric), done + 1
        focused = list(fits).index(shown.model_name) if shown.model_name in fits else 0
        chart = FoldChart(plan, score, list(fits), focused, FoldScores(scores), baseline)
        key = tuple(fits.values())
        results = memo.get("results", key, lambda: validation.results(key)) if is_over else None
        return Validated(validation, fits, failures, chart, done, results)

    validation.run(list(everyone.values()), progress, lambda: share(so_far()))
    return so_far(is_over=True)
