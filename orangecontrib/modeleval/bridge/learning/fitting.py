"""One fit of a learner, which leaves the learner as it is and gives the same model every time."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from Orange.base import Learner, Model, SklLearner
from Orange.data import Domain, Table
from Orange.modelling import Fitter

from orangecontrib.modeleval.core.util import SEED, Floats, Ints, text

type Preprocessor = Callable[[Table], Table]
#: scikit-learn's trees let other threads run, and each has its own random numbers. Its SVMs and
#: liblinear share theirs, and most other learners use all cores already or hold Python's lock.
_SIDE_BY_SIDE = "sklearn.ensemble", "sklearn.tree"
_MIN_CELLS = 4000  # with less data, trees too spend most of their time in Python


@dataclass(frozen=True, eq=False)
class FitTask[Result]:
    """Fits a model on the `training` rows and gives its `outcome`, or the error's text."""

    learner: Learner
    training: Callable[[], Table]
    outcome: Callable[[Model], Result]
    is_threaded: bool = False

    def __call__(self) -> Result | str:
        try:
            data = self.training()
            return self.outcome(_seeded_copy(self.learner, data.domain)(data))
        except Exception as error:  # any learner's own code runs here
            return text.shorten(f"{type(error).__name__}: {error}", 200)


def preprocessed(data: Table, rows: Callable[[], Ints], preprocessor: Preprocessor | None) -> Table:
    """Some rows, with a preprocessor that is fitted on them alone."""
    training = data[rows()]
    return copy.deepcopy(preprocessor)(training) if preprocessor else training


def _innermost(learner: Learner, domain: Domain) -> Learner:
    while isinstance(base := getattr(learner, "base_learner", None), Learner):
        learner = base
    return learner.get_learner(domain) if isinstance(learner, Fitter) else learner


def _seeded_copy(learner: Learner, domain: Domain) -> Learner:
    own = copy.deepcopy(learner)
    inner = _innermost(own, domain)
    if isinstance(inner, SklLearner) and inner.params and inner.params.get("random_state") is None:
        known = {*inner.params, *inspect.signature(inner.__wraps__).parameters}
        if "random_state" in known:
            inner.params["random_state"] = SEED
    return own


def is_threaded(learner: Learner, data: Table) -> bool:
    """Whether several of its fits gain by running at once, and give the same models if they do."""
    if len(data) * len(data.domain.attributes) < _MIN_CELLS or learner.incompatibility_reason(
        data.domain
    ):
        return False
    inner = _innermost(learner, data.domain)
    return str(getattr(getattr(inner, "__wraps__", None), "__module__", "")).startswith(
        _SIDE_BY_SIDE
    )


def predict(model: Model, data: Table) -> tuple[np.ndarray, Floats | None]:
    """The predicted values, and for classes their probabilities."""
    result = (
        model(data, Model.ValueProbs) if data.domain.has_discrete_class else (model(data), None)
    )
    if not all(np.isfinite(array).all() for array in result if array is not None):
        raise ValueError("some predictions are missing or infinite")
    if result[1] is None:
        return np.asarray(result[0], dtype=float).ravel(), None
    return np.asarray(result[0]).ravel().astype(np.int16), np.asarray(result[1], dtype=float)
