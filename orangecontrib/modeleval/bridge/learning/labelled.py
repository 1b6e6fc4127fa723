"""The rows of a table that can be learned from, and their folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from Orange.data import Table
from sklearn.model_selection import KFold, StratifiedKFold

from orangecontrib.modeleval.bridge.data.groups import groups_of, marked
from orangecontrib.modeleval.bridge.data.partitions import open_rows
from orangecontrib.modeleval.bridge.data.subjects import subject_columns
from orangecontrib.modeleval.core.data import (
    Focus,
    GroundTruth,
    GroupChoice,
    ModelPredictions,
    Predictions,
    Provenance,
    SamplingDesign,
)
from orangecontrib.modeleval.core.splits.folds import FoldPlan, grouped_folds
from orangecontrib.modeleval.core.util import InputError, Ints, Message, sums_by, text

_FOLD_SEED = 42  # Test and Score's, so that a seed of 0 gives the same folds as there
_NEXT_REPEAT = 1_000_003  # more than any seed, so that no two seeds share a shuffle


@dataclass(frozen=True, eq=False)
class Labelled:
    """`data` has the `rows` of the input that are used, and is marked with its group column."""

    data: Table
    rows: Ints
    truth: GroundTruth
    group_by: GroupChoice
    remarks: tuple[str, ...]
    messages: tuple[Message, ...]

    @classmethod
    def of(cls, data: Table, *group_by: GroupChoice) -> "Labelled":
        """The rows that have a target, and are not in the test set of Three-Way Split."""
        if (target := data.domain.class_var) is None:
            raise InputError("The data must have exactly one target. Set it with Select Columns.")
        is_open, remarks = open_rows(data), []
        is_used = is_open & np.isfinite(data.get_column(target))
        if kept_back := int((~is_open).sum()):
            remarks.append(
                f"{text.plural(kept_back, 'row is', 'rows are')} kept for the final test."
            )
        if lacking := int((is_open & ~is_used).sum()):
            remarks.append(f"Left out: {text.plural(lacking, 'row')} with no target.")
        data = data if is_used.all() else data[is_used]
        weights = np.asarray(data.W, dtype=float).ravel() if data.has_weights() else None
        if weights is not None:
            if not (np.isfinite(weights) & (weights > 0)).all():
                raise InputError(
                    "Some row weights are not above 0. Mend them, or remove those rows."
                )
            remarks.append("Rows are weighted, which Test and Score ignores.")
        actual, classes = np.asarray(data.get_column(target), dtype=float), ()
        if target.is_discrete:
            if len(data) and actual.min() == actual.max():
                raise InputError("All rows are of one class, so there is nothing to learn.")
            actual, classes = actual.astype(np.int16), tuple(target.values)
        name, codes, absent = groups_of(data, *group_by)
        sample = SamplingDesign(np.arange(len(data)), weights, may_repeat=False, groups=codes)
        return cls(
            marked(data, name),
            np.flatnonzero(is_used),
            GroundTruth(actual, sample, classes),
            name,
            tuple(remarks),
            (Message("The group column is not in the data.", absent),) if absent else (),
        )

    def describe(self, scheme: str) -> str:
        rows, sample = text.plural(len(self.data), "row"), self.truth.sample
        if self.group_by:
            rows += f" in {text.plural(sample.unit_count, 'group')} by {text.quoted(self.group_by)}"
        return " ".join([f"{rows}, {scheme}.", *self.remarks])

    def focus(self, positive_class: str, upstream: str = "") -> Focus | None:
        """The positive class, unless the target is a number. `upstream` is a learner's."""
        if not self.truth.classes:
            return None
        truth, provenance = self.truth, Provenance(upstream)
        models, target = (ModelPredictions("", 0, truth.actual),), self.data.domain.class_var.name
        predictions = Predictions(
            truth.actual, models, truth.sample, truth.classes, target, provenance=provenance
        )
        return Focus.of(predictions, "", positive_class)

    def k_folds(self, folds: int, repeats: int = 1, seed: int = 0) -> FoldPlan:
        """Stratified folds, in which a group stays whole."""
        actual, groups = self.truth.actual, self.truth.sample.groups
        if len(actual) < folds or folds < 2:
            raise InputError(f"{folds} folds need at least {folds} rows with a target.")
        strata, tests = actual if self.truth.classes else None, []
        kind = StratifiedKFold if strata is not None and sums_by(strata).max() >= folds else KFold
        for repeat in range(repeats):
            state = (_FOLD_SEED + seed + repeat * _NEXT_REPEAT) % 2**32
            if groups is None:
                splits = kind(folds, shuffle=True, random_state=state).split(actual, actual)
                tests += [test for _, test in splits]
            else:
                tests += grouped_folds(groups, strata, folds, state)
        return FoldPlan(len(actual), tests, repeats)

    def fold_messages(self, folds: int) -> Iterator[Message]:
        """What can make k folds of these rows mislead."""
        if self.group_by == "" and (subject := next(subject_columns(self.data), "")):
            yield Message(
                "A column looks like a group, but its rows are not kept together.",
                f"{text.quoted(subject)} looks like a group of rows. To test on new groups, choose "
                "it under Keep together.",
            )
        if not (truth := self.truth).classes:
            return
        pairs = np.unique(truth.sample.units * len(truth.classes) + truth.actual)
        sizes = sums_by(pairs % len(truth.classes))
        rarest = int(np.where(sizes > 0, sizes, np.inf).argmin())
        if (size := int(sizes[rarest])) < folds:
            unit = "row" if truth.sample.groups is None else "group"
            advice = f"Use {size} folds or fewer, or get" if size > 1 else "Get"
            yield Message(
                f"A class has too few {unit}s to be in every fold.",
                f"{text.quoted(truth.classes[rarest])} has only {text.plural(size, unit)}, so some "
                f"folds cannot test it. {advice} more {unit}s of that class.",
            )
