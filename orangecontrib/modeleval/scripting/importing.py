"""Import Predictions."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from Orange.data import Table

from orangecontrib.modeleval.bridge.importing.convert import convert
from orangecontrib.modeleval.bridge.importing.layout.read_layout import read_layout
from orangecontrib.modeleval.bridge.importing.unpack import unpacked
from orangecontrib.modeleval.bridge.results import class_name
from orangecontrib.modeleval.core.data import KINDS, SPECIAL_COLUMNS, Choices, Layout, Question
from orangecontrib.modeleval.core.data import column_roles as uses
from orangecontrib.modeleval.core.tables import Columns
from orangecontrib.modeleval.core.util import InputError, no_progress

from .checks import checked, known
from .display import Display, column_cells
from .frames import table_of
from .result import Result, ready

_USES = uses.PREDICTED, uses.PROBABILITY, uses.CONFIDENCE, uses.SCORE, uses.LOGIT


@checked
def import_predictions(
    data: Any,
    *,
    actual: str = "",
    fold: str | None = "",
    weight: str | None = "",
    row_id: str | None = "",
    model_column: str | None = "",
    kind: str = "",
    new_classes: bool = False,
    roles: Mapping[str, Sequence[Any]] | None = None,
) -> Result:
    """What Import Predictions makes of a table, a data frame or a file. The output is `results`.

    A column that is "" is guessed, and None says that there is none. `roles` has
    [use, class, model] by a column's name.
    """
    table = unpacked(_read(Path(data)) if isinstance(data, str | PathLike) else table_of(data))
    named = dict(zip(SPECIAL_COLUMNS, (actual, fold, weight, row_id, model_column), strict=True))
    choices = Choices.of(named, kind and known(kind, KINDS, "kind"), _roles(roles), new_classes)
    columns = [column.name for column in (*table.domain.variables, *table.domain.metas)]
    for name in filter(None, (*named.values(), *choices.roles)):
        known(name, columns, "column")
    layout = read_layout(table, choices)
    if layout.question:
        raise InputError(_as_options(layout.question))
    done, read = convert(table, layout, no_progress), _columns(layout)
    return Result(
        lambda: Display((done.title, done.rows_description), column_cells(read), done.notes),
        (*layout.doubts, *done.doubts),
        ready(read),
        results=lambda: done.results,
    )


def _read(path: Path) -> Table:
    """Orange would also take the name of one of its data sets, or a web address."""
    if not path.is_file():
        raise InputError(f"There is no file {str(path)!r}.")
    try:
        return Table.from_file(str(path.resolve()))
    except (OSError, ValueError) as error:
        raise InputError(f"The file {path.name!r} could not be read: {error}") from error


def _roles(roles: Mapping[str, Sequence[Any]] | None) -> dict[str, list[str]]:
    if not isinstance(roles := roles or {}, Mapping) or not all(
        isinstance(role, list | tuple) and 1 <= len(role) <= 3 for role in roles.values()
    ):
        raise InputError("Give `roles` as {column: [use, class, model]}.")
    return {
        name: [use and known(use, _USES, "use"), *map(class_name, others)]
        for name, (use, *others) in roles.items()
    }


def _as_options(question: Question) -> str:
    """Each answer that the widget offers, with the options that give it."""
    answers = (
        f"{label}: {', '.join(f'{name}={value!r}' for name, value in settings.items())}"
        for label, settings in question.answers
    )
    return "\n  ".join((question.words, *answers))


def _columns(layout: Layout) -> Columns:
    special = layout.special_columns.items()
    rows = [(name, SPECIAL_COLUMNS[single], "") for single, name in special if name]
    rows += [
        (name, uses.describe_use(role.use, role.label, bool(layout.classes)), model)
        for model, own in layout.models.items()
        for name, role in own.items()
    ]
    texts = zip(("Column", "Used as", "Model"), map(list, zip(*rows, strict=True)), strict=True)
    return Columns("Columns", dict(texts), [], np.empty((len(rows), 0)))
