"""Which way to recalibrate does best on rows that it has not seen."""

from dataclasses import replace

from orangecontrib.modeleval.core.data import NO_PROBABILITY
from orangecontrib.modeleval.core.metrics.probabilities.scorer import ProbabilityScorer
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import (
    BRIER,
    LOG_LOSS,
    loss_estimates,
)
from orangecontrib.modeleval.core.recalibration.calibrators import METHODS
from orangecontrib.modeleval.core.recalibration.crossfit import Recalibrator
from orangecontrib.modeleval.core.stats.clusters import cluster_margin
from orangecontrib.modeleval.core.tables import ScoreRow, ScoreSheet
from orangecontrib.modeleval.core.util import Progress, no_progress


def compare_methods(
    recalibrator: Recalibrator, like: ScoreSheet, progress: Progress = no_progress
) -> ScoreSheet:
    """Each method's cross-fitted scores, over those of none. The title is the conclusion."""
    predictions = recalibrator.predictions
    scorer = ProbabilityScorer(predictions.truth())
    rows, sums = [], {}
    for method, label in METHODS.items():
        sums[label], clipped = scorer.loss_sums(recalibrator.cross_fitted(method, progress))
        position = None if method == "none" else recalibrator.model.position
        rows.append(ScoreRow(label, position, loss_estimates(sums[label], clipped, scorer.truth)))
    best = min(rows[1:], key=lambda row: row.estimates[LOG_LOSS.key].value).model
    weights, _, gains = sums[rows[0].model] - sums[best] * [[0], [1], [1]]
    gain = gains.sum() / weights.sum()
    margin = cluster_margin((gains - gain * weights)[weights > 0]) / weights.sum()
    conclusion = "No method lowers the log loss by more than chance could."
    if gain > margin:
        conclusion = f"Recalibration helps, and {best.lower()} has the lowest log loss."
    scores = LOG_LOSS, BRIER
    if predictions.provenance.scale(recalibrator.model.name):
        rows[0] = rows[0].without(scores, NO_PROBABILITY)
        conclusion = f"{best} has the lowest log loss."
    return replace(
        like, metrics=scores, essential=scores, rows=(*rows[1:], rows[0]), title=conclusion
    )
