"""ROC and PR Curves."""

from typing import Unpack

from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.analyses.curves import evaluate_ranking, with_class_rows
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import MAX_FPR
from orangecontrib.modeleval.core.util import no_progress

from .checks import checked
from .predictions import Evaluated, Reading, Source
from .result import Scores


@checked
def roc_and_pr_curves(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    all_classes: bool = False,
    max_fpr: float = MAX_FPR,
    **reading: Unpack[Reading],
) -> Scores:
    """What ROC and PR Curves gives. As arrays, `predicted` are probabilities."""
    focus = Source.of(actual, predicted, Needs.PROBABILITIES, reading).focus
    done = with_class_rows(evaluate_ranking(focus, no_progress, all_classes, max_fpr))
    return Scores(done, done.tables, sheet=done.summary)
