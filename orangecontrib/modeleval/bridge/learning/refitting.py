"""Fitting a model's kind again on other rows, to see how it behaves on unseen rows."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.classification import NaiveBayesLearner
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table, Variable
from Orange.modelling import TreeLearner
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Indicator, Indicator1, Normalizer
from Orange.tree import DiscreteNode, Node, TreeModel
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from orangecontrib.modeleval.core.data import SamplingDesign, rows_by_number
from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.stats import agreement
from orangecontrib.modeleval.core.util import SEED, Floats, Ints, Progress, abandonable

_MIN_HELD, _MAX_HELD, _MAX_FOLDS = 300, 2000, 5
_TWIN_SHARE = 0.8  # of the training rows
_MIXED_ROWS = 600

#: Preprocessing that comes out nearly the same on any large part of the rows.
_STABLE = Identity, Indicator, Indicator1, Normalizer, ReplaceUnknowns


@dataclass(frozen=True)
class Refitter:
    """A way to fit a model's kind again.

    `fit` takes the rows and a seed.

    With `is_own`, it has the model's own settings; otherwise it may or may not be the model's
    learner. With `is_whole`, it repeats all that the learner does that depends much on the rows.
    """

    fit: Callable[[Table, int], Model]
    is_own: bool
    is_whole: bool = True


def refitter_of(learner: Learner) -> Refitter:
    return Refitter(lambda data, _seed: copy.deepcopy(learner)(data), is_own=False)


def refitters(model: Model, data: Table, learners: list[Learner]) -> Iterator[Refitter]:
    """The most telling comes first."""
    is_whole = _has_stable_features(model, data)
    if hasattr(model, "skl_model"):
        yield Refitter(partial(_fit_estimator, model), True, is_whole)
    for learner in learners:
        yield refitter_of(learner)
    if isinstance(model, NaiveBayesModel):
        yield refitter_of(NaiveBayesLearner())
    if isinstance(model, TreeModel):
        for learner in _tree_learners(model):
            yield Refitter(partial(_fit_on_features, model, learner), False, is_whole)


@dataclass(frozen=True, eq=False)
class Refits:
    """One refitter's models for the first few folds of an evaluation, each fitted when needed."""

    refitter: Refitter
    data: Table
    sample: SamplingDesign
    progress: Progress
    plan: FoldPlan | None = None
    seed: int = SEED

    @cached_property
    def _folds(self) -> list[tuple[Ints, Ints]]:
        """The table's training rows, and some held-out predictions. Leave-one-out gets tenths."""
        sample, result, indices = (
            self.sample,
            list[tuple[Ints, Ints]](),
            np.arange(len(self.sample)),
        )
        for fold, held in (sample.fold_rows or rows_by_number(sample.table_rows % 10)).items():
            is_training = ~np.isnan(self.data.Y)
            is_training[sample.table_rows[held]] = False
            some = indices[held][:: len(indices[held]) // _MAX_HELD + 1]
            result.append(
                (self.plan.training(fold) if self.plan else np.flatnonzero(is_training), some)
            )
            if len(result) == _MAX_FOLDS or sum(len(rows) for _, rows in result) >= _MIN_HELD:
                break
        return result

    @property
    def held(self) -> Ints:
        return np.concatenate([held for _, held in self._folds])

    def _fitted(self, rows: Ints, seed: int) -> Model:
        self.progress(0)
        return abandonable(partial(self.refitter.fit, self.data[rows], seed), self.progress)

    @cached_property
    def models(self) -> list[Model]:
        return [self._fitted(rows, self.seed + n) for n, (rows, _) in enumerate(self._folds)]

    @cached_property
    def twins(self) -> list[Model]:
        """More fits, with other seeds and fewer rows, which show how much fits vary."""
        rng = np.random.default_rng(self.seed)
        fewer = (rng.permutation(rows)[: round(_TWIN_SHARE * len(rows))] for rows, _ in self._folds)
        return [self._fitted(rows, int(rng.integers(2**31))) for rows in fewer]

    def held_out(self, models: list[Model]) -> Floats:
        """The outputs of one model for each fold, for the predictions in `held`."""
        tested = (self.data[self.sample.table_rows[held]] for _, held in self._folds)
        return np.vstack(list(map(outputs, models, tested)))

    def reproduce(self, model: Model) -> bool:
        """Whether a fit on all rows differs from the model by no more than chance."""
        mixed = _mixed(self.data)
        given = outputs(model, mixed)
        whole = outputs(self._fitted(np.flatnonzero(~np.isnan(self.data.Y)), SEED), mixed)
        if agreement.are_close(given, whole) or isinstance(model, TreeModel):  # it has no seed
            return agreement.are_close(given, whole)
        first, second = (
            np.vstack([outputs(m, mixed) for m in ms]) for ms in (self.models, self.twins)
        )
        return agreement.within_chance(given, whole, agreement.distance(first, second))


def _mixed(data: Table) -> Table:
    """Rows that no model has seen: each takes about half of its values from another row."""
    rng = np.random.default_rng(SEED)
    data = data[rng.permutation(len(data))[:_MIXED_ROWS]]
    features = data.X.toarray() if issparse(data.X) else data.X
    mixed = np.where(rng.random(features.shape) < 0.5, features, features[::-1])
    return Table.from_numpy(data.domain, mixed, data.Y, data.metas)


def outputs(model: Model, data: Table) -> Floats:
    """Probabilities, or a column of numbers."""
    if data.domain.has_discrete_class:
        return np.asarray(model(data, Model.Probs), dtype=float)
    return np.asarray(model(data), dtype=float).reshape(-1, 1)


def differ_by_seed(one: Model, other: Model, some: Table) -> bool:
    """Whether two fits had the same settings, preprocessing and rows, and so differ by chance."""
    if type(one) is not type(other) or not hasattr(one, "skl_model"):
        return False
    first, second = (repr(_seeded(model, 0)) for model in (one, other))
    if first != second or not has_learned(one, getattr(other, "original_data", None)):
        return False
    a, b = (some.transform(model.domain).X for model in (one, other))
    return a.shape == b.shape and np.allclose(*(x.toarray() if issparse(x) else x for x in (a, b)))


def has_learned(model: Model, data: Table | None) -> bool:
    """Whether the model is known to be fitted on just these rows, apart from any with no target."""
    learned = getattr(model, "original_data", None)
    if learned is None or data is None or learned.has_weights() != data.has_weights():
        return False
    return np.array_equal(*(np.sort(t.ids[~np.isnan(t.Y)]) for t in (learned, data)))


def _seeded(model: Model, seed: int) -> Any:
    estimator = clone(model.skl_model)
    if "random_state" in estimator.get_params(deep=False):
        estimator.set_params(random_state=seed)
    return estimator


def _fit_estimator(model: Model, data: Table, seed: int) -> Model:
    table, estimator = data.transform(model.domain), _seeded(model, seed)
    is_weighted = table.has_weights() and has_fit_parameter(estimator, "sample_weight")
    twin = copy.copy(model)
    twin.skl_model = estimator.fit(
        table.X, table.Y, **({"sample_weight": table.W.ravel()} if is_weighted else {})
    )
    twin.used_vals = [np.unique(table.Y).astype(int)]
    return twin


def _fit_on_features(model: Model, learner: Learner, data: Table, _seed: int) -> Model:
    return learner(data.transform(model.domain))


def _tree_learners(model: TreeModel) -> Iterator[Learner]:
    """Orange's tree keeps no settings. These are the usual ones, and then those that it shows."""
    nodes = list(_nodes(model.root))
    inner = [node for node in nodes if node.children]
    tree = partial(
        TreeLearner,
        binarize=not any(
            isinstance(node, DiscreteNode) and len(node.children) > 2 for node in inner
        ),
        max_depth=model.depth(),
    )
    yield tree(min_samples_leaf=2, min_samples_split=5)
    yield tree()
    if inner:
        shares = (max(node.value) / sum(node.value) for node in inner)
        yield tree(
            min_samples_leaf=min(len(node.subset) for node in nodes),
            min_samples_split=min(len(model.root.subset) // 3, *(len(n.subset) for n in inner)),
            sufficient_majority=max(shares) + 1e-9 if model.domain.has_discrete_class else 1,
        )


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in filter(None, node.children):
        yield from _nodes(child)


def _has_stable_features(model: Model, data: Table) -> bool:
    """A model's features were made from all its rows, so selecting them cannot be repeated."""

    def source(variable: Variable) -> Variable:
        while variable not in data.domain and isinstance(variable.compute_value, _STABLE):
            variable = variable.compute_value.variable
        return variable

    return set(map(source, model.domain.attributes)) == set(data.domain.attributes)
