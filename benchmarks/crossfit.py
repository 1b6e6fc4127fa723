"""How near the tuned-on and the cross-fitted figure come to what a threshold really achieves."""

import numpy as np
from scipy.special import expit, logit, ndtr

from orangecontrib.modeleval.core.analyses.threshold.evaluate import tune
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.data.predictions import ModelPredictions, Predictions
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign
from orangecontrib.modeleval.core.metrics.labels.counts import Counts
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule

from .timing import heading, row

GAP = 1.2  # between the two classes' normal scores, in standard deviations
CASES = (
    ("Youden's J", TuningRule("youden"), 60),
    ("Youden's J", TuningRule("youden"), 600),
    ("F1", TuningRule("f1"), 60),
    ("Cost, a miss costing 3", TuningRule(cost_fn=3), 60),
)


def trial(rule: TuningRule, rows: int, rng: np.random.Generator) -> list[float]:
    """Of balanced classes. The truth comes from the normal distribution itself."""
    actual = (rng.random(rows) < 0.5).astype(np.int16)
    p = expit(rng.normal(size=rows) + GAP * (actual - 0.5))
    model = ModelPredictions("", 0, np.column_stack((1 - p, p)))
    focus = Focus.of(Predictions(actual, (model,), SamplingDesign(np.arange(rows)), ("no", "yes")))
    tuning = tune(focus, ModelSweeps.of(focus), rule)
    cut = logit(min(tuning.threshold, 1))
    recall, specificity = ndtr(GAP / 2 - cut), ndtr(cut + GAP / 2)
    truth = rule.aim.formula(Counts(recall, 1 - recall, 1 - specificity, specificity))
    return [*(row.estimates[rule.aim.key].value for row in tuning.sheet.model_rows), truth]


def run(trials: int, seed: int) -> None:
    heading("Objective", "Rows", "Tuned on", "Cross-fitted", "True")
    for name, rule, rows in CASES:
        rng = np.random.default_rng(seed)
        means = np.mean([trial(rule, rows, rng) for _ in range(trials)], axis=0)
        row(name, f"{rows:,}", *(f"{mean:.3f}" for mean in means))
