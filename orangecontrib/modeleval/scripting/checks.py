"""Where a widget would fall back to a default, a script gets an error."""

import inspect
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, TypeAliasType, Union, Unpack, get_args, get_origin, get_type_hints

import numpy as np

from orangecontrib.modeleval.bridge.results import class_name
from orangecontrib.modeleval.core.util import InputError

_SHOWN = 60
#: What each plain type accepts, and its name in a message.
_KINDS: dict[type, tuple[Any, str]] = {
    bool: (bool | np.bool_, "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "a text"),
    NoneType: (NoneType, "None"),
}


def checked[**Options, Outcome](
    function: Callable[Options, Outcome],
) -> Callable[Options, Outcome]:
    """Refuse an unknown option, and a value that is not of the class that its annotation names."""
    signature, hints = inspect.signature(function), get_type_hints(function)
    for name, hint in list(hints.items()):
        if get_origin(hint) is Unpack:
            hints |= get_type_hints(get_args(hints.pop(name))[0])
    del hints["return"]
    positional = [
        p.name for p in signature.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD
    ]
    kinds = {name: _kinds(hint) for name, hint in hints.items()}

    @wraps(function)
    def call(*args: Options.args, **options: Options.kwargs) -> Outcome:
        for name, value in (*zip(positional, args, strict=False), *options.items()):
            wanted = kinds[known(name, kinds, "option")]
            if wanted and not any(isinstance(value, kind) for kind, _ in wanted):
                names = " or ".join(words for _, words in wanted)
                raise InputError(f"`{name}` must be {names}, not {type(value).__name__}.")
        return function(*args, **options)

    return call


def _kinds(hint: Any) -> list[tuple[Any, str]]:
    """The classes that an annotation allows; none if it says more than classes can."""
    hint = hint.__value__ if isinstance(hint, TypeAliasType) else hint
    parts = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if not all(isinstance(part, type) and part is not Any for part in parts):
        return []
    return [_KINDS.get(part) or (part, _name_of(part)) for part in parts]


def _name_of(kind: type) -> str:
    return f"Orange's {kind.__name__}" if kind.__module__.startswith("Orange.") else kind.__name__


def known(name: str, names: Collection[str], what: str) -> str:
    if not isinstance(name, str) or name not in names:
        listed = ", ".join(list(names)[:_SHOWN])
        choice = f" Choose from: {listed}." if listed else ""
        raise InputError(f"There is no {what} {name!r}.{choice}")
    return name


def known_class(label: Any, classes: Sequence[str]) -> str:
    """True, 1 and 1.0 are the same label, as they are in Python. "" leaves the choice open."""
    if isinstance(label, str) and not label:
        return ""
    name = class_name(label)
    twin = {"1": "True", "0": "False", "True": "1", "False": "0"}.get(name)
    alike = not isinstance(label, str) and name not in classes and twin in classes
    return known(twin if twin and alike else name, classes, "class")


def refuse_unused(reason: str, **is_given: object) -> None:
    """Options that would have no effect. `reason` completes "`gap` is only for ..."."""
    for name, given in is_given.items():
        if given:
            raise InputError(f"`{name}` is only for {reason}.")
