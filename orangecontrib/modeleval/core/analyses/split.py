"""A split, with what a reader should know about its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.splits.holdout import PARTITIONS
from orangecontrib.modeleval.core.util import (
    Floats,
    Ints,
    Mask,
    Message,
    Numbers,
    class_codes,
    sums_by,
    text,
)

PURPOSES = (
    "Models learn from these.",
    "Use these to tune models.",
    "Use these only once.",
)
_BARS = 20
_MAX_NAMED = 8


@dataclass(frozen=True, eq=False)
class Partition:
    """The training, validation or test rows.

    `shares` are of the classes, or of a numeric target's ranges; empty with no target.
    """

    name: str
    rows: int
    purpose: str
    shares: Floats
    summary: str


@dataclass(frozen=True, eq=False)
class Split:
    """Each row's partition and fold.

    `target` is NaN where it is missing. `classes` is empty for a numeric one.
    """

    parts: Ints
    folds: Ints
    target: Floats | None
    classes: tuple[str, ...]
    rows_description: str
    copies: int  # rows that are identical to one in an earlier part
    folds_wanted: int
    order: Ints | None = None  # of the rows in time, if they are split so
    group_by: str = ""

    @cached_property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @cached_property
    def summary(self) -> tuple[list[Partition], list[Message]]:
        """The three parts, and the warnings. Each takes passes over all rows."""
        parts = [
            self._part(name, self.parts == n, PURPOSES[n]) for n, name in enumerate(PARTITIONS)
        ]
        return parts, list(self._messages(parts))

    @property
    def headline(self) -> str:
        sizes = [f"{part.rows:,} {part.name.lower()}" for part in self.summary[0] if part.rows]
        return f"There are {text.listed(sizes)} rows"

    def describe_parts(self, fold: int = 0) -> list[Partition]:
        """The partitions. With a `fold`, counted from 1, the training rows are divided for that
        turn.
        """
        parts = self.summary[0]
        if not fold:
            return parts
        held = self.folds == fold - 1
        others = (self.parts == 0) & ~held
        return [
            self._part("Other folds", others, "In this turn, a model learns from these rows."),
            self._part(
                f"Fold {fold}", held, "That model is scored on these. Each fold gets one turn."
            ),
            *parts[1:],
        ]

    def _part(self, name: str, rows: Mask, purpose: str) -> Partition:
        shares, summary = np.zeros(0), ""
        if self.target is None:
            return Partition(name, int(np.count_nonzero(rows)), purpose, shares, summary)
        known: Numbers = (self._codes if self.classes else self.target).compress(
            rows & self._is_known
        )
        if len(known) and self.classes:
            shares = sums_by(known, size=len(self.classes)) / len(known)
            named = zip(self.classes[:_MAX_NAMED], shares, strict=False)
            summary = ", ".join(f"{text.shorten(c, 18)}: {text.percent(s)}" for c, s in named)
            summary += ", …" if len(self.classes) > _MAX_NAMED else ""
        elif len(known):
            low, span = self._range
            indices = (known - low) / span * (_BARS - 1e-9)
            shares = sums_by(indices.astype(np.int8), size=_BARS) / len(known)
            summary = f"mean {text.number(known.mean())}, SD {text.number(known.std())}"
        return Partition(name, int(np.count_nonzero(rows)), purpose, shares, summary)

    @cached_property
    def _is_known(self) -> Mask:
        assert self.target is not None
        return np.isfinite(self.target)

    @cached_property
    def _codes(self) -> Ints:
        assert self.target is not None
        return class_codes(self.target, len(self.classes))

    @cached_property
    def _range(self) -> tuple[float, float]:
        """The least of a numeric target, and how far the others reach."""
        assert self.target is not None
        finite = self.target.compress(self._is_known)
        return finite.min(), np.ptp(finite) or 1

    def _messages(self, parts: list[Partition]) -> Iterator[Message]:
        if self.classes:
            none = np.zeros(len(self.classes))
            counts = np.transpose([p.shares if len(p.shares) else none for p in parts if p.rows])
            if len(lacking := np.flatnonzero(counts.any(axis=1) & ~counts.all(axis=1))):
                names = text.listed(text.quoted(self.classes[index]) for index in lacking)
                yield Message(
                    "A class has too few rows, or groups, to be in every set.",
                    (
                        f"Not every set has rows of {names}, so no score can show how well that is "
                        "predicted."
                    ),
                )
        if left_out := len(self.parts) - sum(part.rows for part in parts):
            yield Message(
                "Some rows are left out, so that groups and time both stay apart.",
                f"{text.plural(left_out, 'row is', 'rows are')} left out, because their groups go "
                "on into a later set.",
            )
        if self.fold_count < self.folds_wanted:
            words = f"The training set can fill only {text.plural(self.fold_count, 'fold')}."
            yield Message.plain(words, is_advice=True)
        if self.copies:
            yield Message(
                "Some rows are identical to rows in another set.",
                (
                    f"{text.plural(self.copies, 'row is', 'rows are')} identical to one in an "
                    "earlier set. If they are copies, remove them or keep them together as a "
                    "group. With few features, this can happen by chance."
                ),
                is_advice=True,
            )
