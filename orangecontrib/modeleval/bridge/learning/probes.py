"""Telling whether a saved model still predicts as it did, under other libraries.

A saved model holds the libraries' own objects, which another version may read differently. So it is
saved with a seal: the libraries' versions, and its answers on made-up rows. The rows are not stored
but made again, so `made_up_rows` is part of the file format.
"""

import platform
from contextlib import suppress
from functools import cache
from hashlib import shake_128
from importlib.metadata import PackageNotFoundError, version
from typing import Any, NoReturn, TypedDict

import numpy as np
from Orange.base import Model
from Orange.data import Domain, Table
from sklearn.ensemble import AdaBoostClassifier

from orangecontrib.modeleval.core.util import Floats, InputError

_LIBRARIES = "scikit-learn", "Orange3", "numpy", "scipy", "xgboost", "catboost"
_ROWS = 48
_ROUNDING = 1e-6  # some libraries compute in single precision


class Seal(TypedDict):
    """Built-in values only. `answers` are by whether the rows had missing values."""

    versions: dict[str, str]
    answers: dict[bool, list[list[float]]]


class RefusedModel(Model):
    """Stands in for a loaded model that would predict differently, and says so when it is used.

    Raising while the file is read would not do: Load Model hides the reason, or crashes.
    """

    def __init__(self, model: Model, seal: Seal | None, reason: str) -> None:
        super().__init__(model.domain, getattr(model, "original_domain", None))
        self.model, self.seal, self.reason = model, seal, reason
        self.name = getattr(model, "name", type(model).__name__)

    def predict(self, X: Any) -> NoReturn:
        raise InputError(self.reason)


@cache
def installed_versions() -> dict[str, str]:
    found = {}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found | {"Python": platform.python_version()}


def made_up_rows(domain: Domain, with_gaps: bool) -> Table:
    """Rows that depend only on the kinds of the columns, and are the same under any library.

    The scale of a column is unknown, so the rows run from fractions to thousands. A model fills
    gaps with usual values, which brings rows with gaps near those that it learned from.
    """
    shape = 3, _ROWS, len(domain.attributes)
    noise = shake_128(b"modeleval").digest(int(np.prod(shape)))
    size, power, gap = np.frombuffer(noise, np.uint8).reshape(shape).astype(int)
    row = np.arange(_ROWS)[:, np.newaxis]
    values = np.ldexp((size - 63.5) / 192, power % (row % 16 + 1) - 2)
    for column, variable in enumerate(domain.attributes):
        if variable.is_discrete:
            count = len(variable.values)
            values[:, column] = size[:, column] % count if count else np.nan
    if with_gaps:
        values[gap < 192] = np.nan
    return Table.from_numpy(Domain(domain.attributes), values)


def _answers(model: Model, with_gaps: bool) -> Floats | None:
    try:
        rows = made_up_rows(getattr(model, "original_domain", model.domain), with_gaps)
        with np.errstate(all="ignore"):
            return np.asarray(model(rows, Model.Probs), dtype=float)
    except Exception:  # any model's own code runs here
        return None


def _agree(found: Floats | None, expected: Floats) -> bool:
    if found is None or found.shape != expected.shape:
        return False
    return bool(np.allclose(found, expected, rtol=0, atol=_ROUNDING, equal_nan=True))


def seal_of(model: Model) -> Seal:
    """It leaves out answers that the model cannot give, or does not give twice."""
    answers = {}
    for with_gaps in False, True:
        first = _answers(model, with_gaps)
        if first is not None and _agree(_answers(model, with_gaps), first):
            answers[with_gaps] = first.tolist()
    return Seal(versions=dict(installed_versions()), answers=answers)


def checked(model: Model, seal: Seal | None) -> Model:
    """A model that was just loaded, or a `RefusedModel` in its place."""
    if reason := (seal and _broken_seal(model, seal)) or _lost_algorithm(model):
        return RefusedModel(
            model,
            seal,
            f"This model would not predict as it did when it was saved. {reason} "
            "Fit it again here, or open it where it was saved.",
        )
    return model


def _broken_seal(model: Model, seal: Seal) -> str:
    then, now = seal["versions"], installed_versions()
    changes = [
        f"{name} {then[name]} (here {now[name]})"
        for name in now
        if then.get(name, now[name]) != now[name]
    ]
    answers = seal["answers"].items()
    if not changes or all(_agree(_answers(model, gaps), np.array(kept)) for gaps, kept in answers):
        return ""
    return f"It was saved with {', '.join(changes)}."


def _lost_algorithm(model: Model) -> str:
    """The one silent change that is known, for models that were saved with no seal."""
    estimator = getattr(model, "skl_model", None)
    is_real = getattr(estimator, "algorithm", None) == "SAMME.R"
    if is_real and not hasattr(AdaBoostClassifier, "_boost_real"):
        return "It uses AdaBoost's SAMME.R algorithm, which scikit-learn 1.6 removed."
    return ""
