"""What the functions give back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from typing import Any, Protocol, Self

import pandas as pd
from Orange.data import Table

from orangecontrib.modeleval.bridge.data.outputs import orange_table
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.base import Estimate, Metric
from orangecontrib.modeleval.core.tables import (
    Columns,
    LazyColumns,
    ScoreRow,
    ScoreSheet,
    WorkedExample,
    score_columns,
    unusable_models,
)
from orangecontrib.modeleval.core.util import InputError

from .checks import known
from .display import Display, score_cells


class Result:
    """What a widget would show and send. Print it, or end a notebook's cell with it.

    `table(name)` gives one of the `tables`. The other `outputs` are attributes, such as `results`
    or `model`, and each is made when it is first read.
    """

    def __init__(
        self,
        display: Callable[[], Display],
        messages: Iterable[object],
        tables: Mapping[str, LazyColumns],
        **outputs: Callable[[], Any],
    ) -> None:
        self._display, self._tables = display, tables
        self.warnings = list(map(str, messages))
        self.tables = list(tables)
        self.outputs = {name: cache(make) for name, make in outputs.items()}

    @property
    def headline(self) -> str:
        return next(filter(None, self._display().before))

    def table(self, output: str = "") -> Table:
        """The table that the widget sends under this name. By default it is the first."""
        return orange_table(self._columns(output)).copy()

    def frame(self, output: str = "") -> pd.DataFrame:
        """The same table as a data frame."""
        columns = self._columns(output)
        numbers = pd.DataFrame(columns.numbers, columns=list(columns.headings), copy=True)
        texts = pd.DataFrame({name: list(map(str, own)) for name, own in columns.texts.items()})
        return pd.concat((texts, numbers), axis=1)

    def __getattr__(self, name: str) -> Any:
        if name not in (outputs := vars(self).get("outputs", {})):
            raise AttributeError(f"This result has no {name!r}. Its outputs: {list(outputs)}.")
        return outputs[name]()

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self.outputs]

    def __repr__(self) -> str:
        return self._shown().as_text()

    def _repr_html_(self) -> str:
        return self._shown().as_html()

    def _shown(self) -> Display:
        own = self._display()
        return Display(own.before, own.cells, [*self.warnings, *own.after])

    def _columns(self, output: str) -> Columns:
        return self._tables[known(output or self.tables[0], self.tables, "table")].columns


class Evaluation(Protocol):
    @property
    def focus(self) -> Focus: ...

    @property
    def sheet(self) -> ScoreSheet: ...


class Scores(Result):
    """A result with the scores of some models.

    `scores["RMSE"]` is one model's `Estimate`, and `scores["Tree", "RMSE"]` that of any.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        tables: Mapping[str, LazyColumns],
        *,
        sheet: ScoreSheet | None = None,
        shown: Sequence[Metric] = (),
        display: Callable[[], Display] | None = None,
        outputs: Mapping[str, Callable[[], Any]] | None = None,
    ) -> None:
        """`sheet` replaces the evaluation's own, except in the table that is sent."""
        self._evaluation, self._sheet = evaluation, sheet or evaluation.sheet
        self._rows: Sequence[ScoreRow] = self._sheet.rows
        self.models = list(dict.fromkeys(row.model for row in self._rows))
        self.metrics = [metric.key for metric in self._sheet.metrics]
        scores = LazyColumns(partial(score_columns, evaluation.sheet), len(evaluation.sheet.rows))
        super().__init__(
            display or partial(self._score_display, shown or self._sheet.essential),
            (*self._sheet.messages, *unusable_models(evaluation.focus.predictions)),
            {"Scores": scores, **tables},
            **(outputs or {}),
        )

    def __getitem__(self, key: str | tuple[str, str]) -> Estimate:
        model, metric = key if isinstance(key, tuple) and len(key) == 2 else ("", key)
        return self._row(model).estimates[known(metric, self.metrics, "score")]

    def __iter__(self) -> Iterator[str]:
        return iter(self.metrics)

    def keys(self) -> list[str]:
        return self.metrics

    def on(self, *names: str) -> Self:
        """The same result, to be read on the rows with this `Set` or `Stage`, such as "Test"."""
        chosen = copy(self)
        for name in names:
            known(name, _labels(chosen._rows), "set or stage")
            chosen._rows = [row for row in chosen._rows if name in _labels([row])]
        return chosen

    def explain(self, metric: str, model: str = "") -> WorkedExample:
        """What the formula panel shows. Print it."""
        index = self.metrics.index(known(metric, self.metrics, "score"))
        return WorkedExample.of(self._sheet, self._row(model), self._sheet.metrics[index])

    def _row(self, model: str) -> ScoreRow:
        models = dict.fromkeys(row.model for row in self._rows)
        model = known(model or self._evaluation.focus.model.name, models, "model")
        rows = [row for row in self._rows if row.model == model]
        if len(rows) > 1:
            choices = "; ".join(", ".join(map(repr, _labels([row]))) for row in rows)
            raise InputError(f"{model} has several rows. Choose one with `.on(...)`: {choices}.")
        return rows[0]

    def _score_display(self, metrics: Sequence[Metric]) -> Display:
        sheet = self._sheet
        before = (
            getattr(self._evaluation, "headline", ""),
            f"{sheet.title}. {sheet.rows_description}",
        )
        return Display(before, score_cells(sheet, metrics), sheet.notes(metrics))


def _labels(rows: Iterable[ScoreRow]) -> list[str]:
    return list(dict.fromkeys(str(own) for r in rows for own in (r.row_set, r.stage) if own))


def ready(columns: Columns) -> dict[str, LazyColumns]:
    """One table that is worked out already, under its own name."""
    return {columns.name: LazyColumns(lambda: columns, len(columns.numbers))}
