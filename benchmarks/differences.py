"""How often two equally good models are called different, and a sound evaluation is warned of."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from orangecontrib.modeleval.core.analyses.comparison.evaluate import compare
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.overview.metric_advice import Answers, advise
from orangecontrib.modeleval.core.analyses.report.checklist import run_checks
from orangecontrib.modeleval.core.analyses.report.checks import Status
from orangecontrib.modeleval.core.analyses.report.context import ReportContext
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.data.predictions import ModelPredictions, Predictions
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign

from .timing import heading, row

SLOW = (
    "Median AE",
    "Miscalibration",
    "Discrimination",
    "ECE",
    "Calibration slope",
    "Calibration intercept",
)
RECOMPUTING = "One test set, balanced classes", "One test set, normal errors"
Maker = Callable[[np.random.Generator, int], Predictions]


def _predictions(
    actual: np.ndarray, given: np.ndarray, folds: np.ndarray | None = None
) -> Predictions:
    """`given` are each model's numbers, or its probabilities."""

    def made(columns: np.ndarray, **more: object) -> Predictions:
        models = tuple(
            ModelPredictions("AB"[place], place, column) for place, column in enumerate(columns)
        )
        return Predictions(actual, models, sample, sampling="folds" * (folds is not None), **more)

    sample = SamplingDesign(np.arange(len(actual)), None, folds)
    if given.ndim == 2:
        return made(given)
    classes = ("no", "yes", "other")[: given.shape[2]]
    return made(given.argmax(axis=2), classes=classes, probabilistic=made(given, classes=classes))


def classes(shares: list[float], in_folds: bool = False) -> Maker:
    """Two calibrated models that see the class through equal and partly shared noise."""

    def make(rng: np.random.Generator, rows: int) -> Predictions:
        actual, size = rng.choice(len(shares), rows, p=shares), (rows, len(shares))
        seen = (
            1.2 * np.eye(len(shares))[actual]
            + 0.8 * rng.normal(size=size)
            + 0.6 * rng.normal(size=(2, *size))
        )
        return _predictions(
            actual,
            softmax(1.2 * seen + np.log(shares), axis=2),
            np.arange(rows) % 10 if in_folds else None,
        )

    return make


def numbers(freedom: float, in_folds: bool = False) -> Maker:
    def make(rng: np.random.Generator, rows: int) -> Predictions:
        actual = rng.normal(30, 4, rows)
        errors = rng.standard_t(freedom, rows) + rng.standard_t(freedom, (2, rows))
        return _predictions(actual, actual + errors, np.arange(rows) % 10 if in_folds else None)

    return make


def cross_validated(learner: object) -> Maker:
    """The same learner, really fitted in ten folds, on two equally telling sets of features."""

    def make(rng: np.random.Generator, rows: int) -> Predictions:
        features, folds = rng.normal(size=(rows, 6)), np.arange(rows) % 10
        signal, numeric = features.sum(axis=1), isinstance(learner, Ridge)
        actual = (
            signal + rng.normal(30, 1, rows) if numeric else (rng.random(rows) < expit(signal)) * 1
        )
        given = np.empty((2, rows) if numeric else (2, rows, 2))
        for own, seen in zip(given, (features[:, :4], features[:, 2:]), strict=True):
            for held in (folds == fold for fold in range(10)):
                fitted = learner.fit(seen[~held], actual[~held])
                own[held] = (fitted.predict if numeric else fitted.predict_proba)(seen[held])
        return _predictions(actual, given, folds)

    return make


def _called(make: Maker, rows: int, seed: list[int], slow: bool) -> dict[str, bool]:
    overview = Overview.of(Focus.of(make(np.random.default_rng(seed), rows)))
    names = [
        m.key
        for m in overview.sheet.metrics
        if m.better and m.unit != "rows" and (slow or m.key not in SLOW)
    ]
    return {
        name: bool(compare(overview, name, baseline=False).pairwise[0].winner) for name in names
    }


def _warned(make: Maker, rows: int, seed: list[int]) -> set[str]:
    overview = Overview.of(Focus.of(make(np.random.default_rng(seed), rows)))
    findings = run_checks(ReportContext(overview, advise(overview, Answers())), lambda: None)
    return {f.check.code for f in findings if f.status == Status.WARN and f.model == "A"}


def run(trials: int, seed: int) -> None:
    """The scores that must be recomputed for each resample get a quarter of two cases' trials."""
    parallel = Parallel(n_jobs=-1)
    heading(
        "Two equally good models", "Rows", "Median score", "Worst score", "Worst of the recomputed"
    )
    for name, make, sizes in (
        ("One test set, balanced classes", classes([0.5, 0.5]), (50, 500)),
        ("One test set, 10% positive", classes([0.9, 0.1]), (200, 2000)),
        ("One test set, three classes", classes([0.5, 0.3, 0.2]), (200,)),
        ("One test set, normal errors", numbers(1000), (50, 500)),
        ("One test set, heavy-tailed errors", numbers(3), (200,)),
        ("Ten folds, logistic regression", cross_validated(LogisticRegression()), (200,)),
        ("Ten folds, a full tree", cross_validated(DecisionTreeClassifier(random_state=0)), (200,)),
        ("Ten folds, 5 nearest neighbours", cross_validated(KNeighborsClassifier()), (200,)),
        ("Ten folds, ridge regression", cross_validated(Ridge()), (200,)),
    ):
        for rows in sizes:
            found = parallel(
                delayed(_called)(
                    make, rows, [seed, n], name in RECOMPUTING and rows == sizes[-1] and n % 4 == 0
                )
                for n in range(trials)
            )
            rates = {
                metric: np.mean([f[metric] for f in found if metric in f]) for metric in found[0]
            }
            usual, slow = (
                {m: r for m, r in rates.items() if (m in SLOW) == which} for which in (False, True)
            )
            worst = (
                f"{max(some.values()):.1%} ({max(some, key=some.get)})" if some else "–"
                for some in (usual, slow)
            )
            row(name, f"{rows:,}", f"{np.median(list(usual.values())):.1%}", *worst)

    heading("A sound model in ten folds", "Rows", "Any warning", "Which")
    for name, make in (
        ("Balanced classes", classes([0.5, 0.5], True)),
        ("Normal errors", numbers(1000, True)),
    ):
        for rows in 200, 2000:
            found = parallel(delayed(_warned)(make, rows, [seed, n]) for n in range(trials))
            codes = Counter(code for codes in found for code in codes)
            which = ", ".join(f"{code} {count / trials:.1%}" for code, count in codes.most_common())
            row(name, f"{rows:,}", f"{np.mean(list(map(bool, found))):.1%}", which)
