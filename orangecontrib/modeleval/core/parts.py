"""A split, with what a reader should know about its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import text
from .basics import Floats, Ints, Mask, Numbers
from .sheet import Verdict
from .splitting import PARTS

PURPOSES = (
    "The model learns from these rows.",
    "Compare models and tune settings on these, as often as you like.",
    "Score the final model on these, once. Choosing by them would flatter it.",
)
_BARS = 20
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Part:
    """`shares` are of the classes, or of a numeric target's ranges; empty with no target."""

    name: str
    rows: int
    purpose: str
    shares: Floats
    summary: str


@dataclass(frozen=True, eq=False)
class Split:
    """`target` is NaN where it is missing. `classes` is empty for a numeric one."""

    parts: Ints
    folds: Ints
    target: Floats | None
    classes: tuple[str, ...]
    basis: str
    copies: int  # rows that are identical to one in an earlier part
    folds_wanted: int
    order: Ints | None = None  # of the rows in time, if they are split so

    @cached_property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @cached_property
    def summary(self) -> tuple[list[Part], list[Verdict]]:
        """The three parts, and the warnings. Each takes passes over all rows."""
        return self._parts(0), list(self._verdicts())

    def describe_parts(self, fold: int = 0) -> list[Part]:
        """With a `fold`, counted from 1, the training part is shown as that turn divides it."""
        return self._parts(fold) if fold else self.summary[0]

    def _parts(self, fold: int) -> list[Part]:
        rows = [(name, self.parts == n, PURPOSES[n]) for n, name in enumerate(PARTS)]
        if fold:
            held = self.folds == fold - 1
            rows[:1] = [
                (
                    "Other folds",
                    rows[0][1] & ~held,
                    "In this turn, a model learns from these rows.",
                ),
                (f"Fold {fold}", held, "That model is scored on these. Each fold gets one turn."),
            ]
        return [self._part(*row) for row in rows]

    def _part(self, name: str, rows: Mask, purpose: str) -> Part:
        known = np.zeros(0) if self.target is None else self.target[rows & np.isfinite(self.target)]
        shares, summary = np.zeros(0), ""
        if len(known) and self.classes:
            shares = np.bincount(known.astype(int), minlength=len(self.classes)) / len(known)
            named = zip(self.classes[:_MOST_NAMED], shares, strict=False)
            summary = ", ".join(f"{text.shorten(c, 18)}: {text.percent(s)}" for c, s in named)
            summary += ", …" * (len(self.classes) > _MOST_NAMED)
        elif len(known) and self.target is not None:
            finite = self.target[np.isfinite(self.target)]
            places = (known - finite.min()) / (np.ptp(finite) or 1) * (_BARS - 1e-9)
            shares = np.bincount(places.astype(int), minlength=_BARS) / len(known)
            summary = f"mean {text.number(known.mean())}, SD {text.number(known.std())}"
        return Part(name, int(np.count_nonzero(rows)), purpose, shares, summary)

    def _verdicts(self) -> Iterator[Verdict]:
        if self.classes and self.target is not None:
            known = np.isfinite(self.target)
            cells = self.target[known].astype(int) * len(PARTS) + self.parts[known]
            counts = np.bincount(cells, minlength=len(self.classes) * len(PARTS)).reshape(
                -1, len(PARTS)
            )
            counts = counts[:, np.bincount(self.parts, minlength=len(PARTS)) > 0]
            if len(lacking := np.flatnonzero(counts.any(axis=1) & ~counts.all(axis=1))):
                names = text.listed(text.quoted(self.classes[place]) for place in lacking)
                yield Verdict(
                    "A class has too few rows, or groups, to be in every part.",
                    f"Not every part has rows of {names}, so no score can tell how well that "
                    "is predicted.",
                )
        if self.fold_count < self.folds_wanted:
            words = f"The training part can fill only {text.plural(self.fold_count, 'fold')}."
            yield Verdict.plain(words, is_advice=True)
        if self.copies:
            yield Verdict(
                "Some rows are identical to rows in another part.",
                f"{text.plural(self.copies, 'row is', 'rows are')} identical to one in an earlier "
                "part. If they are copies, remove them or keep them together as a group; with few "
                "features it can be chance.",
                is_advice=True,
            )


def count_copies(fingerprints: np.ndarray, parts: Ints) -> int:
    copies: Numbers = 0
    for part in 1, 2:  # `np.isin` takes eight times as long
        later, earlier = (np.sort(fingerprints[rows]) for rows in (parts == part, parts < part))
        copies += np.count_nonzero(
            earlier.take(np.searchsorted(earlier, later), mode="clip") == later
        )
    return int(copies)
