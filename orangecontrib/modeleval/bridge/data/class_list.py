"""The students' ids in a class list."""

import re

import numpy as np
from Orange.data import Table, Variable

from orangecontrib.modeleval.core.util import EXACT_BELOW, InputError, text

_ID_HEADING = re.compile(
    r"(?<![a-z])(id|number|no|nr|code|user ?name|login|matric\w*)(?![a-z])|id$|รหัส"
)
_ANY_HEADING = re.compile(r"(?=.*[a-z])(student|user)?[\W_]*(id|number|no|name|code)?\.?")
_MAX_ROWS, _MAX_COLUMNS = 5000, 50


def student_column(data: Table, chosen: str = "") -> str:
    """The chosen column; or one that is named like an id; or the one with most different values.

    A column that only counts the rows comes last.
    """
    columns = [*data.domain.variables, *data.domain.metas]
    if not columns:
        raise InputError("The class list has no columns.")
    if chosen in [column.name for column in columns]:
        return chosen

    def merit(column: Variable) -> tuple[bool, bool, bool, int]:
        values, name = _texts(data[:_MAX_ROWS], column), column.name.casefold()
        counts_rows = values == [str(row + 1) for row in range(len(values))]
        different = len(set(values) - {""})
        is_named = bool(_ID_HEADING.search(name) or "student" in name)
        return (
            not counts_rows and 2 * different > len(values),
            bool(_ID_HEADING.search(name)),
            is_named,
            different,
        )

    return str(max(columns[:_MAX_COLUMNS], key=merit).name)


def students_of(data: Table, name: str) -> list[str]:
    """Each student's id as it would be typed. A row that is all empty is no student."""
    if len(data) > _MAX_ROWS:
        raise InputError(f"The class list has {len(data):,} rows, which is too many for one class.")
    column, columns = data.domain[name], (*data.domain.variables, *data.domain.metas)[:_MAX_COLUMNS]
    if (
        column.is_continuous
        and (np.abs(np.asarray(data.get_column(column), float)) >= EXACT_BELOW).any()
    ):
        raise InputError(
            "These ids are too long to be read as numbers. Set their type to Text in File."
        )
    ids, others = (
        _texts(data, column),
        zip(*(_texts(data, other) for other in columns), strict=True),
    )
    ids = [own for own, row in zip(ids, others, strict=True) if own or any(row)]
    if len(ids) > 1 and re.search(r"\d", name) and _shape(name) in map(_shape, ids):
        raise InputError(
            f"The heading {text.quoted(name)} looks like a student. Add a first row with the "
            "word “id”."
        )
    if any(own and _ANY_HEADING.fullmatch(own.casefold()) for own in ids[:5]):
        raise InputError(
            "The headings are not in the first row of the class list. Remove the rows above them."
        )
    return ids


def _shape(student: str) -> str:
    return re.sub(r"\d", "0", student.casefold())


def _texts(data: Table, column: Variable) -> list[str]:
    values = data.get_column(column)
    if column.is_string:
        return ["" if value != value or value is None else str(value).strip() for value in values]
    write = (lambda x: column.values[int(x)].strip()) if column.is_discrete else text.exact
    return ["" if np.isnan(value) else write(value) for value in np.asarray(values, float)]
