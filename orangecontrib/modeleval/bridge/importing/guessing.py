"""Completing the user's choices from the columns' names and their first values."""

from collections.abc import Iterator, Mapping

import numpy as np
from Orange.data import Table

from ...core import text
from ...core.basics import InputError
from ...core.focus import POSITIVE_SPELLINGS
from ...core.predictions import check_limits
from ...core.roles import KINDS, PREDICTED, PROBABILITY, SINGLES, Choices, Layout, Role
from . import names
from .column import Column, columns_of, key_of
from .misreads import is_unnamed

_SAMPLE = 1000
_MOST_NUMBERED_CLASSES = 20
_SHOWN = 3


def guess_layout(data: Table, choices: Choices) -> Layout:
    if not len(data) or data.domain.empty():
        raise InputError("The data is empty.")
    check_limits(len(data), 0, 0)
    # From all over the table, since it may be sorted.
    rows = np.union1d(
        np.arange(min(len(data), _SHOWN)), np.linspace(0, len(data) - 1, _SAMPLE).astype(int)
    )
    columns = columns_of(data[rows])
    singles = _singles(columns, choices)
    rest = {name: column for name, column in columns.items() if name not in singles.values()}
    # Beside a target, the features are what the models learned from.
    has_target = data.domain.class_var is not None and len(data.domain.metas)
    features = {variable.name for variable in data.domain.attributes} if has_target else set()
    open_ = {
        name: column
        for name, column in rest.items()
        if not (name in features and not names.names_prediction(name))
        and not is_unnamed(name)
        and not column.is_missing.all()
    }
    actual, classes, doubts = columns[singles["actual"]], {}, list[str]()
    if choices.singles.get("actual") != actual.name and not (
        actual.is_target
        or names.actual_rank(actual.name)
        or (len(rest) == 1 and names.names_prediction(*rest))
    ):
        doubts.append(
            f"No name says which column has the actual values, so {text.quoted(actual.name)} is "
            "taken. Check that on the left."
        )
    if choices.kind == "classes" or (choices.kind not in KINDS and _has_classes(actual, open_)):
        said = [
            name for name, role in choices.roles.items() if role.use == PREDICTED and name in rest
        ]
        said += [
            name
            for name in open_
            if names.names_prediction(name)
            and not rest[name].variable.is_continuous
            and name not in choices.roles
        ]
        classes = _classes(data, actual.name, said if choices.new_classes else [], list(rest))
        guessed = _ClassGuesser(actual, classes, open_, doubts, choices).roles()
    else:
        guessed = _number_roles(actual, open_)
    roles = {name: choices.roles.get(name, guessed.get(name, Role())) for name in rest}
    samples = {
        name: ", ".join(
            text.shorten(column.cell(row), 14) or "?" for row in range(min(_SHOWN, len(rows)))
        )
        for name, column in columns.items()
    }
    return Layout(singles, classes, roles, samples, (*doubts, *_lost(choices, columns)))


def _lost(choices: Choices, columns: Mapping[str, Column]) -> Iterator[str]:
    chosen = *choices.singles.values(), *(name for name, role in choices.roles.items() if role.use)
    if lost := [text.quoted(name) for name in chosen if name and name not in columns]:
        yield f"The data lacks {text.listed(lost)}, which you chose, so the guess is used."


def _singles(columns: Mapping[str, Column], choices: Choices) -> dict[str, str]:
    singles = {
        single: name
        for single, name in choices.singles.items()
        if single in SINGLES and (name in columns or (not name and single != "actual"))
    }
    for single in "fold", "weight", "row_id":
        free = (
            name for name in columns if name not in singles.values() and name not in choices.roles
        )
        singles.setdefault(
            single, next((name for name in free if names.names_single(name, single)), "")
        )
    if "actual" not in singles:
        free_names = [name for name in columns if name not in singles.values()] or list(columns)

        def rank(name: str) -> tuple[bool, int, bool]:
            odd = (
                names.names_prediction(name) or names.names_something_else(name) or is_unnamed(name)
            )
            return columns[name].is_target, names.actual_rank(name), not odd

        singles["actual"] = max(free_names, key=rank)
    return singles


def _has_classes(actual: Column, others: Mapping[str, Column]) -> bool:
    """Whole numbers are classes if they are 0 and 1, or few and predicted as such."""
    if not actual.looks_numeric or (actual.is_target and actual.variable.is_discrete):
        return True
    values = np.unique(actual.loose_numbers[np.isfinite(actual.loose_numbers)])
    if actual.variable.is_time or (values % 1).any() or len(values) > _MOST_NUMBERED_CLASSES:
        return False
    if set(values) <= {0, 1}:
        return True
    said = [name for name in others if names.names_prediction(name)] or list(others)
    finder = names.ClassNames(set(actual.keys) - {""})
    return any(
        names.names_probability(name)
        or _holds(others[name], set(actual.keys)) > 0.9
        or (finder.split(name)[1] and _largest(others[name]) <= 1)
        for name in said
    )


def _holds(column: Column, keys: set[str] | Mapping[str, str]) -> float:
    """The share of its values that are classes."""
    if column.variable.is_continuous and (column.loose_numbers % 1 > 0).mean() > 0.1:
        return 0.0
    return column.share([key in keys for key in column.keys])


def _largest(column: Column) -> float:
    """But for a few slips, which are then named in a message."""
    values = column.loose_numbers[np.isfinite(column.loose_numbers)]
    return float(np.quantile(np.abs(values), 0.9)) if len(values) else np.inf


def _classes(data: Table, actual: str, predicted: list[str], others: list[str]) -> dict[str, str]:
    """Each in its most common spelling. A note under the table, alone in its row, is no class."""
    columns, classes = columns_of(data), dict[str, str]()
    for name in actual, *predicted:
        column = columns[name]
        labels, codes = column.coded
        counts = np.bincount(codes, minlength=len(labels))
        notes = set()
        for place in np.flatnonzero(counts == 1)[-20:] if name == actual else ():
            row = columns_of(data[np.flatnonzero(codes == place)])
            notes |= {place} if all(row[other].is_missing[0] for other in others) else set()
        spelled = {
            column.keys[n]: " ".join(labels[n].split()) for n in np.argsort(counts, kind="stable")
        }
        for place, key in enumerate(column.keys):
            if key and place not in notes:
                classes.setdefault(key, spelled[key])
    return classes


def _number_roles(actual: Column, others: Mapping[str, Column]) -> dict[str, Role]:
    """Those named as predictions; or else those that come near the actual values."""
    usable = {
        name: c
        for name, c in others.items()
        if not names.names_something_else(name)
        and (c.looks_numeric or names.names_prediction(name))
    }
    chosen = [name for name in usable if names.names_prediction(name)]
    if not chosen:
        with np.errstate(all="ignore"):
            truth = actual.loose_numbers
            near = (
                2 * np.nanmean(np.square(truth - np.nanmean(truth)))
                if np.isfinite(truth).any()
                else 0
            )
            chosen = [
                name
                for name, c in usable.items()
                if len(others) == 1 or _mean(np.square(c.loose_numbers - truth)) <= near
            ]
    return _apart({name: Role(PREDICTED, "", names.model_of(name)) for name in chosen})


def _mean(values: np.ndarray) -> float:
    values = values[np.isfinite(values)]
    return float(values.mean()) if len(values) else np.nan


def _apart(roles: dict[str, Role]) -> dict[str, Role]:
    """Two columns with the same job belong to two models."""
    taken = list(roles.values())
    return {
        name: role._replace(model=name) if taken.count(role) > 1 else role
        for name, role in roles.items()
    }


class _ClassGuesser:
    """Takes the columns whose names say what they are, or else all that could be predictions."""

    def __init__(
        self,
        actual: Column,
        classes: dict[str, str],
        columns: Mapping[str, Column],
        doubts: list[str],
        choices: Choices,
    ) -> None:
        self._actual, self._classes, self._columns = actual, classes, columns
        self._doubts, self._choices, self._finder = doubts, choices, names.ClassNames(classes)

    def roles(self) -> dict[str, Role]:
        named, possible = dict[str, Role](), dict[str, Role]()
        for name, column in self._columns.items():
            role, is_named = self._role(name, column)
            if role.use:
                (named if is_named else possible)[name] = role
        models = {role.model for role in named.values()}
        found = named | {
            name: role for name, role in possible.items() if not named or role.model in models
        }
        return _apart(
            {name: self._with_class(name, found) for name in self._columns if name in found}
        )

    def _role(self, name: str, column: Column) -> tuple[Role, bool]:
        stem, key = self._finder.split(name)
        says, labels = names.names_prediction(name), _holds(column, self._classes)
        if key and column.looks_numeric and not (labels > 0.9 and _largest(column) > 1):
            bare = stem.casefold() in ("", "x", "class")
            if says or bare or name.endswith(")") or not key.isdigit():  # not the 1 of "model 1"
                return Role(
                    PROBABILITY, self._classes[key], "" if bare else names.model_of(stem)
                ), True
        if names.names_something_else(name):
            return Role(), False
        model = names.model_of(name)
        if labels > 0.5 and not (names.names_probability(name) and column.looks_numeric):
            return Role(PREDICTED, "", model), says
        if not column.looks_numeric:
            return Role(PREDICTED * says, "", model), says
        fits = says or column.has_percent_signs or _largest(column) <= 1 or len(self._columns) == 1
        if len(self._classes) == 2 and fits:
            return Role(PROBABILITY, "", model), says
        return Role(PREDICTED * (says and not names.names_probability(name)), "", model), says

    def _with_class(self, name: str, roles: Mapping[str, Role]) -> Role:
        """One probability column does not always say which of two classes it is for."""
        role = roles[name]
        if role.use != PROBABILITY or role.label:
            return role
        said = [
            self._columns[other]
            for other, r in roles.items()
            if (r.use, r.model) == (PREDICTED, role.model)
        ]
        guide, values = (*said, self._actual)[0], self._columns[name].loose_numbers
        keys = np.array(guide.keys)[guide.coded[1]]
        higher = max(
            self._classes, key=lambda key: np.nan_to_num(_mean(values[keys == key]), nan=-1)
        )
        spelled = [key for key in self._classes if key in map(key_of, POSITIVE_SPELLINGS)]
        key = spelled[0] if len(spelled) == 1 and not said else higher
        if name not in self._choices.roles and not said and (len(spelled) != 1 or key != higher):
            why = (
                "since it is higher in those rows"
                if key == higher
                else "though it is lower in those rows"
            )
            self._doubts.append(
                f"{text.quoted(name)} is taken for the probability of "
                f"{text.quoted(self._classes[key])}, {why}. Check that below."
            )
        return role._replace(label=self._classes[key])
