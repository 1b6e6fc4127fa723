"""Simulated inputs: by default the results of three models of rising skill, in ten folds."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import Results
from scipy import sparse
from scipy.special import softmax


def classification(
    rows: int,
    seed: int,
    *,
    prevalence: float = 0.3,
    decimals: int | None = None,
    skill: float = 1.0,
    models: int = 3,
    **shape: object,
) -> Results:
    rng = np.random.default_rng(seed)
    actual = (rng.random(rows) < prevalence).astype(float)
    gaps = skill * np.linspace(1, 2, models)[:, np.newaxis]
    logits = rng.normal(size=(models, rows)) + gaps * (actual - 0.5)
    positive = 1 / (1 + np.exp(-logits) * (1 - prevalence) / prevalence)
    if decimals is not None:
        positive = positive.round(decimals)
    target = DiscreteVariable("outcome", ("no", "yes"))
    probabilities = np.stack((1 - positive, positive), axis=2)
    return _results(rng, target, actual, (positive >= 0.5).astype(float), probabilities, **shape)


def many_classes(rows: int, seed: int, classes: int, probabilities: bool = False) -> Results:
    rng = np.random.default_rng(seed)
    actual = rng.integers(classes, size=rows)
    target = DiscreteVariable("kind", [f"class {number}" for number in range(classes)])
    if not probabilities:
        predicted = np.where(
            rng.random((3, rows)) < 0.7, actual, rng.integers(classes, size=(3, rows))
        )
        return _results(rng, target, actual * 1.0, predicted * 1.0)
    logits = rng.normal(size=(3, rows, classes))
    logits[:, np.arange(rows), actual] += 3
    return _results(rng, target, actual * 1.0, logits.argmax(axis=2) * 1.0, softmax(logits, axis=2))


def regression(rows: int, seed: int, models: int = 3, **shape: object) -> Results:
    rng = np.random.default_rng(seed)
    actual = rng.lognormal(3, 0.5, rows)
    predicted = actual + rng.normal(size=(models, rows)) * np.linspace(6, 2, models)[:, np.newaxis]
    return _results(rng, ContinuousVariable("price"), actual, predicted, **shape)


def data(rows: int, seed: int, **shape: object) -> Table:
    return classification(rows, seed, models=1, **shape).data


def predictions_table(rows: int, seed: int, **shape: object) -> Table:
    """As File reads a CSV: the features, three models' probabilities and labels, and the fold."""
    results = classification(rows, seed, **shape)
    data, target = results.data, results.domain.class_var
    columns = {target: results.actual, ContinuousVariable("fold"): np.arange(rows) % 10}
    for model, labels, p in zip("abc", results.predicted, results.probabilities, strict=True):
        columns |= {
            target.renamed(f"{model}_pred"): labels,
            ContinuousVariable(f"{model}_prob"): p[:, 1],
        }
    stack = sparse.hstack if data.is_sparse() else np.hstack
    domain = Domain([*data.domain.attributes, *columns])
    return Table.from_numpy(
        domain,
        stack((data.X, np.column_stack(list(columns.values())))),
        W=data.W if data.has_weights() else None,
    )


def _results(
    rng: np.random.Generator,
    target: DiscreteVariable | ContinuousVariable,
    actual: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray | None = None,
    *,
    weighted: bool = False,
    sampling: str = "folds",
    features: int = 4,
    density: float = 1.0,
    groups: int = 0,
) -> Results:
    """`sampling` can also be "leave one out", or "random", which tests a row three times.

    With `groups`, the data has the meta "group".
    """
    size = len(actual)
    rows = size // 3 if sampling == "random" else size
    results = Results()
    results.row_indices = np.resize(rng.permutation(rows), size)
    results.domain = Domain([ContinuousVariable(f"x{n}") for n in range(features)], target)
    results.data = Table.from_numpy(
        results.domain,
        rng.random((rows, features))
        if density == 1
        else sparse.random(rows, features, density, "csr", random_state=rng),
        actual[np.argsort(results.row_indices[:rows])],
        W=rng.uniform(0.5, 2, rows) if weighted else None,
    )
    if groups:
        column = ContinuousVariable("group")
        results.data = results.data.add_column(column, rng.integers(groups, size=rows), True)
    again = np.arange(size) % rows if sampling == "random" else slice(None)
    results.actual, results.predicted = actual[again], predicted[:, again]
    results.probabilities = None if probabilities is None else probabilities[:, again]
    results.folds = [slice(fold * size // 10, (fold + 1) * size // 10) for fold in range(10)]
    if sampling == "leave one out":
        results.folds = np.arange(size)
    results.learner_names = [f"Model {number + 1}" for number in range(len(predicted))]
    return results
