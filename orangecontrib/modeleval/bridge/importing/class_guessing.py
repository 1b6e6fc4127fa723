"""Guessing which columns hold predicted classes and probabilities."""

import re
from collections.abc import Mapping

import numpy as np

from ...core import text
from ...core.focus import POSITIVE_SPELLINGS
from ...core.roles import CONFIDENCE, PREDICTED, PROBABILITY, Choices, Role
from . import names
from .column import Column, key_of


def share_of_classes(column: Column, keys: set[str] | Mapping[str, str]) -> float:
    """The share of its values that are classes."""
    if column.variable.is_continuous and (column.loose_numbers % 1 > 0).mean() > 0.1:
        return 0.0
    return column.share([key in keys for key in column.keys])


def usual_largest(column: Column) -> float:
    """But for a few slips, which are then named in a message."""
    values = column.loose_numbers[np.isfinite(column.loose_numbers)]
    return float(np.quantile(np.abs(values), 0.9)) if len(values) else np.inf


def mean_of_known(values: np.ndarray) -> float:
    values = values[np.isfinite(values)]
    return float(values.mean()) if len(values) else np.nan


def told_apart(roles: dict[str, Role]) -> dict[str, Role]:
    """Two columns with the same job belong to two models."""
    taken = list(roles.values())
    return {
        name: role._replace(model=name) if taken.count(role) > 1 else role
        for name, role in roles.items()
    }


class ClassGuesser:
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
        numbered = self._numbered()
        for name, column in self._columns.items():
            role, is_named = (
                (numbered[name], True) if name in numbered else self._role(name, column)
            )
            if role.use:
                (named if is_named else possible)[name] = role
        models = {role.model for role in named.values()}
        found = named | {
            name: role for name, role in possible.items() if not named or role.model in models
        }
        return told_apart(
            {name: self._with_class(name, found) for name in self._columns if name in found}
        )

    def _numbered(self) -> dict[str, Role]:
        """scikit-learn's probabilities are numbered from 0, in the sorted order of the classes."""
        stems: dict[str, dict[str, str]] = {}
        for name in filter(names.names_probability, self._columns):
            if parts := re.fullmatch(r"(.*?)(\d+)", name):
                stems.setdefault(parts[1], {})[parts[2]] = name
        ordered = sorted(
            self._classes, key=lambda key: (int(key) if key.isdigit() else 0, self._classes[key])
        )
        numbers, roles = [str(number) for number in range(len(ordered))], {}
        for stem, columns in stems.items():
            if set(columns) == set(numbers) != set(ordered):
                for number, key in zip(numbers, ordered, strict=True):
                    roles[columns[number]] = Role(
                        PROBABILITY, self._classes[key], names.model_of(stem)
                    )
        if roles.keys() - self._choices.roles.keys():
            self._doubts.append(
                "The probabilities' numbers are taken for the classes in sorted order. "
                "Check that below."
            )
        return roles

    def _role(self, name: str, column: Column) -> tuple[Role, bool]:
        stem, key = self._finder.split(name)
        says, labels = names.names_prediction(name), share_of_classes(column, self._classes)
        if key and column.looks_numeric and not (labels > 0.9 and usual_largest(column) > 1):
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
        fits = (
            says
            or column.has_percent_signs
            or usual_largest(column) <= 1
            or len(self._columns) == 1
        )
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
        keys = guide.row_keys
        half = 50 if usual_largest(self._columns[name]) > 1 else 0.5
        if said and set(keys) >= set(self._classes) and not (values < half).any():
            return role._replace(use=CONFIDENCE)
        higher = max(
            self._classes, key=lambda key: np.nan_to_num(mean_of_known(values[keys == key]), nan=-1)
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
