"""Names that have one reading, such as `y_pred` or `p_yes`."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from orangecontrib.modeleval.bridge.importing import name_patterns
from orangecontrib.modeleval.bridge.importing.column import Column, share_of_classes, usual_largest
from orangecontrib.modeleval.core.data import LOGIT, NEGATIONS, PREDICTED, PROBABILITY, Role


def told_apart(roles: dict[str, Role]) -> dict[str, Role]:
    """Two columns with the same job belong to two models."""
    taken = list(roles.values())
    return {
        name: role._replace(model=name) if taken.count(role) > 1 else role
        for name, role in roles.items()
    }


def sorted_keys(classes: Mapping[str, str]) -> list[str]:
    return sorted(classes, key=lambda key: (int(key) if key.isdigit() else 0, classes[key]))


def _is_bare(stem: str) -> bool:
    """Whether the rest of a name, without its class, says nothing of a model."""
    return stem.casefold().strip(" _.") in ("", "x", "class")


class PlainNames:
    """Reads the names of columns that go with actual classes. `columns` hold some of the rows."""

    def __init__(self, classes: dict[str, str], columns: Mapping[str, Column]) -> None:
        self._classes, self._columns = classes, columns
        self._finder = name_patterns.ClassNames(classes)
        self.numbered = self._numbered()

    def roles(self) -> tuple[dict[str, Role], dict[str, Role]]:
        """The roles that names give, and the roles that other columns could have."""
        named, possible = dict[str, Role](), dict[str, Role]()
        for name, column in self._columns.items():
            role, is_named = (
                (self.numbered[name], True) if name in self.numbered else self._role(name, column)
            )
            if role.use:
                (named if is_named else possible)[name] = role
        models = {role.model for role in named.values()}
        named |= {name: role for name, role in possible.items() if role.model in models}
        return named, possible

    def _numbered(self) -> dict[str, Role]:
        """Tools number the probabilities from 0 or from 1, in the sorted order of the classes."""
        stems: dict[str, dict[str, str]] = {}
        for name in self._columns:
            parts = re.fullmatch(r"(.*?)(\d+)", name)
            if parts and (name_patterns.names_probability(name) or _is_bare(parts[1])):
                stems.setdefault(parts[1], {})[parts[2]] = name
        ordered = sorted_keys(self._classes)
        roles = {}
        for stem, columns in stems.items():
            first = int("0" not in columns)
            numbers = [str(first + number) for number in range(len(ordered))]
            are_classes = all(self._finder.split(name)[1] for name in columns.values())
            if set(columns) == set(numbers) and not are_classes and self._add_up(columns.values()):
                for number, key in zip(numbers, ordered, strict=True):
                    roles[columns[number]] = Role(
                        PROBABILITY,
                        self._classes[key],
                        "" if _is_bare(stem) else name_patterns.model_of(stem),
                    )
        return roles

    def _add_up(self, parts: Iterable[str]) -> bool:
        """Whether these could be one model's probabilities, and not those of several models."""
        total = np.sum([self._columns[name].loose_numbers for name in parts], axis=0)
        return bool(np.mean(np.isclose(total, 1, 0.05) | np.isclose(total, 100, 0.05)) > 0.5)

    def _named_class(self, name: str) -> tuple[str, str]:
        """The rest of a name, and the key of the class that it names, if any."""
        stem, key = self._finder.split(name)
        *before, last = name_patterns.words_of(stem) or [""]
        if key and last.casefold() in NEGATIONS and len(self._classes) == 2:
            return " ".join(before), next(other for other in self._classes if other != key)
        if key.isdigit() and not (_is_bare(stem) or name.endswith(")")):
            # The number may be a model's or a version's, unless its neighbours show otherwise.
            result = set(map(self._finder.split, self._columns))
            in_a_set = all((stem, other) in result for other in self._classes)
            if not name_patterns.names_prediction(name) or not (
                in_a_set or name_patterns.leads_to_a_class(last)
            ):
                return name, ""
        return stem, key

    def _role(self, name: str, column: Column) -> tuple[Role, bool]:
        stem, key = self._named_class(name)
        says, labels = (
            name_patterns.is_named_output(column),
            share_of_classes(column, self._classes),
        )
        use = LOGIT if name_patterns.names_logit(name) else PROBABILITY
        if key and column.looks_numeric and not (labels > 0.9 and usual_largest(column) > 1):
            model = "" if _is_bare(stem) else name_patterns.model_of(stem)
            # A feature can have a class in its name, as "words_spam" has.
            is_plain = says or not model or name.endswith(")") or column.has_percent_signs
            return Role(use, self._classes[key], model), is_plain or usual_largest(column) <= 1
        if name_patterns.names_something_else(name) or name_patterns.names_a_time(name):
            return Role(), False
        model = name_patterns.model_of(name)
        if labels > 0.5 and not (name_patterns.names_probability(name) and column.looks_numeric):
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
            return Role(use, "", model), says or use == LOGIT
        return Role(
            PREDICTED if says and not name_patterns.names_probability(name) else "", "", model
        ), says
