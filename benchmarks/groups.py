"""How intervals and tests do when rows come in groups, such as 20 rows of each of 30 patients."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from orangecontrib.modeleval.core.analyses.comparison.differences import DifferenceTests
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.data.predictions import ModelPredictions, Predictions
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign

from .timing import heading, row

#: The number of groups, the rows of each, and the correlation within a group.
DESIGNS = (30, 20, 0.6), (12, 50, 0.6), (200, 3, 0.6), (30, 20, 0.0)
TASKS = "a class for each row", "a class for each group", "a number"
# These have no true value: they grow with the rows, or divide by a target that can be near 0.
LEFT_OUT = "TP", "FN", "FP", "TN", "Total cost", "Max error", "MAPE"


def simulated(
    rng: np.random.Generator, task: str, groups: int, size: int, correlation: float
) -> Predictions:
    """Two equally good models. Their probabilities are calibrated."""
    codes = np.arange(groups).repeat(size)

    def noise() -> np.ndarray:
        shared, own = rng.normal(size=groups)[codes], rng.normal(size=len(codes))
        return correlation**0.5 * shared + (1 - correlation) ** 0.5 * own

    sample = SamplingDesign(np.arange(len(codes)), groups=codes)
    signals = noise(), noise()
    actual = sum(signals) + noise()
    if task == "a number":
        return Predictions(actual, tuple(map(ModelPredictions, "AB", (0, 1), signals)), sample)
    actual, chances = actual > 0, [ndtr(signal / 2**0.5) for signal in signals]
    if task == "a class for each group":
        actual = (rng.random(groups) < 0.5)[codes]
        chances = [1 / (1 + np.exp(0.5 - actual - signal)) for signal in signals]

    def models(values: Iterator[np.ndarray]) -> Predictions:
        own = tuple(map(ModelPredictions, "AB", (0, 1), values))
        return Predictions(actual.astype(np.int8), own, sample, ("no", "yes"))

    labels = models((p > 0.5).astype(np.int8) for p in chances)
    return labels.with_probabilities(models(np.column_stack((1 - p, p)) for p in chances))


def rates(task: str, design: tuple[int, int, float], trials: int, seed: int) -> dict[str, float]:
    """Each interval's coverage, and how often each test raises a false alarm."""
    rng, found = np.random.default_rng(seed), defaultdict(list)
    population = simulated(rng, task, 400_000, 1, design[2])
    truth = Overview.of(Focus.of(population)).sheet.rows[0].estimates
    for _ in range(trials):
        overview = Overview.of(Focus.of(simulated(rng, task, *design)))
        for name, own in overview.sheet.rows[0].estimates.items():
            if name not in LEFT_OUT and not np.isnan(own.low):
                found[name].append(own.low <= truth[name].value <= own.high)
        for name in ("ROC AUC", "Accuracy") if overview.calibration else ("RMSE",):
            test = DifferenceTests(overview, overview.sheet.metric(name))
            found[f"A winner by {name}"].append(bool(test.family(["AB"])[0].winner))
        if overview.calibration:
            test = overview.calibration.before["A"].calibration_test
            found["Called miscalibrated"].append(test.is_miscalibrated)
    return {name: float(np.mean(outcomes)) for name, outcomes in found.items()}


def run(trials: int, seed: int) -> None:
    for task in TASKS:
        found = [rates(task, design, trials, seed) for design in DESIGNS]
        heading(f"With {task}", *(f"{g} groups of {n}, r = {r}" for g, n, r in DESIGNS))
        for name in found[0]:
            row(name, *(f"{rate[name]:.1%}" for rate in found))
