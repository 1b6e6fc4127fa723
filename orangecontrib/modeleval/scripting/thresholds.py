"""Threshold Tuner."""

from functools import partial
from typing import Unpack

from Orange.base import Learner, Model

from orangecontrib.modeleval.bridge.jobs.threshold import (
    TunerSettings,
    apply_thresholds,
    threshold_wrapping,
)
from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.thresholds.objectives import OBJECTIVES, TuningRule
from orangecontrib.modeleval.core.util import Memo, no_progress

from .adjusting import Links
from .checks import checked, known, refuse_unused
from .predictions import Beside, Evaluated, Reading, Source
from .result import Scores


@checked
def tune_threshold(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    objective: str = TuningRule.objective,
    threshold: float = TuningRule.threshold,
    cost_fp: float = TuningRule.cost_fp,
    cost_fn: float = TuningRule.cost_fn,
    bound: float = TuningRule.bound,
    beta: float = TuningRule.beta,
    gain_tp: float = TuningRule.gain_tp,
    gain_tn: float = TuningRule.gain_tn,
    prevalence: float = TuningRule.prevalence,
    confidence: float = TuningRule.confidence,
    own_costs: bool = False,
    own_prevalence: bool = False,
    test_results: Beside = None,
    model: Model | None = None,
    learner: Learner | None = None,
    **reading: Unpack[Reading],
) -> Scores:
    """What Threshold Tuner gives. As arrays, `predicted` are probabilities.

    The outputs are `threshold`, `results`, `test_results`, `model` and `learner`.
    """
    numbers = threshold, cost_fp, cost_fn, bound, beta, gain_tp, gain_tn, prevalence, confidence
    rule = TuningRule(known(objective, OBJECTIVES, "objective"), *map(float, numbers))
    refuse_unused('objective="manual"', threshold=rule.tunes and threshold != TuningRule.threshold)
    refuse_unused('objective="f_beta"', beta=objective != "f_beta" and beta != TuningRule.beta)
    if not rule.bounded:
        reason = 'an objective with a bound, such as "min_recall"'
        refuse_unused(reason, bound=bound != TuningRule.bound, confidence=confidence)
    source = Source.of(actual, predicted, Needs.PROBABILITIES, reading)
    links = Links.of(source, test_results, model, learner)
    asked = TunerSettings(rule, own_costs, own_prevalence)
    done = apply_thresholds(links.focus, links.extras, no_progress, asked, Memo())
    wrapping = partial(threshold_wrapping, done.following, done, "", links.use_weights)
    outputs = {"threshold": done.in_units, **links.outputs(done, done.sheet, wrapping)}
    return Scores(done, done.tables, outputs=outputs)
