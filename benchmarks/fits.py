"""Cross-Validate beside Test and Score, and Fit Diagnosis beside a loop of Orange's own."""

from functools import partial

import numpy as np
from Orange import classification, modelling
from Orange.base import Learner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import CrossValidation
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore

from orangecontrib.modeleval.bridge.learning.experiment import plan
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis

from .driving import Bench
from .timing import heading, ms, multiple, row, seconds

FOREST, BOOSTING = modelling.RandomForestLearner(n_estimators=20), modelling.GBLearner()
LOGISTIC, KNN = classification.LogisticRegressionLearner(), modelling.KNNLearner()


def simulated(rows: int, seed: int) -> Table:
    x = np.random.default_rng(seed).normal(size=(rows, 11))
    features = [ContinuousVariable(f"x{n}") for n in range(10)]
    actual = np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + x[:, 10] > 0
    return Table.from_numpy(Domain(features, DiscreteVariable("y", "ab")), x[:, :10], actual)


def first_run(bench: Bench, learner: Learner, data: Table) -> tuple[float, float]:
    """The time in a widget that has fitted nothing yet, and its longest freeze."""
    names = [signal.name for signal in bench.widget.get_signals("inputs")]
    peer = isinstance(bench.widget, OWTestAndScore)  # it does not tell the canvas that it is busy
    with bench:
        bench.feed(learner, names.index("Learner"))
        return bench.time(
            partial(bench.feed, data), until="Evaluation Results" if peer else ""
        ), bench.freezes[-1]


def loop(data: Table, learner: Learner) -> None:
    experiment = plan(data, learner, None, "complexity", "", 5)
    for step in range(len(experiment.steps.values)):
        CrossValidation(k=5)(data, [experiment.learner_at(step)])


def report(learner: Learner, data: Table, peer: float, ours: float, freeze: float) -> None:
    times = f"{peer:.2f} s", f"{ours:.2f} s", multiple(ours, peer), ms(freeze)
    row(learner.name, f"{len(data):,}", *times)


def run(seed: int) -> None:
    heading("Learner", "Rows", "Test and Score", "Cross-Validate", "Multiple", "Longest freeze")
    ten_folds = {
        "n_folds": OWTestAndScore.NFolds.index(10),
        "__version__": OWTestAndScore.settings_version,
    }
    for learner, rows in (FOREST, 12_000), (BOOSTING, 5000), (LOGISTIC, 300_000), (KNN, 20_000):
        for data in simulated(300, seed), simulated(rows, seed):
            ours = first_run(Bench(OWCrossValidate), learner, data)
            peer, _ = first_run(Bench(OWTestAndScore, **ten_folds), learner, data)
            report(learner, data, peer, *ours)

    heading("Learner", "Rows", "Orange's loop", "Fit Diagnosis", "Multiple", "Longest freeze")
    for learner, data in (
        (modelling.TreeLearner(), Table("heart_disease")),
        (FOREST, simulated(8000, seed)),
        (BOOSTING, simulated(2000, seed)),
    ):
        ours = first_run(Bench(OWFitDiagnosis), learner, data)
        report(learner, data, seconds(partial(loop, data, learner)), *ours)
