"""Simulated cross-validation results: models of rising skill, in ten folds."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import Results


def classification(
    rows: int,
    seed: int,
    *,
    prevalence: float = 0.3,
    decimals: int | None = None,
    weighted: bool = False,
    skill: float = 1.0,
    models: int = 3,
) -> Results:
    rng = np.random.default_rng(seed)
    actual = (rng.random(rows) < prevalence).astype(float)
    gaps = skill * np.linspace(1, 2, models)[:, np.newaxis]
    logits = rng.normal(size=(models, rows)) + gaps * (actual - 0.5)
    positive = 1 / (1 + np.exp(-logits) * (1 - prevalence) / prevalence)
    if decimals is not None:
        positive = positive.round(decimals)
    target = DiscreteVariable("outcome", ("no", "yes"))
    results = _results(rng, target, actual, (positive >= 0.5).astype(float), weighted)
    results.probabilities = np.stack((1 - positive, positive), axis=2)
    return results


def many_classes(rows: int, seed: int, classes: int) -> Results:
    rng = np.random.default_rng(seed)
    actual = rng.integers(classes, size=rows).astype(float)
    guesses = rng.integers(classes, size=(3, rows))
    predicted = np.where(rng.random((3, rows)) < 0.7, actual, guesses)
    target = DiscreteVariable("kind", [f"class {number}" for number in range(classes)])
    return _results(rng, target, actual, predicted)


def regression(rows: int, seed: int) -> Results:
    rng = np.random.default_rng(seed)
    actual = rng.lognormal(3, 0.5, rows)
    predicted = actual + rng.normal(size=(3, rows)) * [[6], [4], [2]]
    return _results(rng, ContinuousVariable("price"), actual, predicted)


def _results(
    rng: np.random.Generator,
    target: DiscreteVariable | ContinuousVariable,
    actual: np.ndarray,
    predicted: np.ndarray,
    weighted: bool = False,
) -> Results:
    rows = len(actual)
    results = Results()
    results.row_indices = rng.permutation(rows)
    results.domain = Domain([ContinuousVariable(f"x{number}") for number in range(4)], target)
    results.data = Table.from_numpy(
        results.domain,
        rng.random((rows, 4)),
        actual[np.argsort(results.row_indices)],
        W=rng.uniform(0.5, 2, rows) if weighted else None,
    )
    results.actual, results.predicted = actual, predicted
    results.folds = [slice(fold * rows // 10, (fold + 1) * rows // 10) for fold in range(10)]
    results.learner_names = [f"Model {number + 1}" for number in range(len(predicted))]
    return results
