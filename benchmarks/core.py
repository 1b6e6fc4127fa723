"""The core beside scikit-learn and rapidstats, on one model. Their answers must agree."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from orangecontrib.modeleval.core.data.ground_truth import GroundTruth
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign
from orangecontrib.modeleval.core.metrics.base.metric import Metric
from orangecontrib.modeleval.core.metrics.labels.confusion_matrix import binary_counts
from orangecontrib.modeleval.core.metrics.labels.definitions import ESSENTIAL_LABEL_METRICS, F1
from orangecontrib.modeleval.core.metrics.probabilities.bins import Bins, equal_widths
from orangecontrib.modeleval.core.metrics.probabilities.corp import Corp
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import (
    BRIER,
    LOG_LOSS,
    LossSums,
    add_up_losses,
)
from orangecontrib.modeleval.core.metrics.ranking.definitions import RANKING_METRICS
from orangecontrib.modeleval.core.metrics.ranking.delong import rank_sums
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.metrics.regression.definitions import (
    MAE,
    MAPE,
    MAX_ERROR,
    MEDIAN_AE,
    MSE,
    R2,
)
from orangecontrib.modeleval.core.metrics.regression.scorer import RegressionScorer
from orangecontrib.modeleval.core.thresholds.search import SearchObjective, best_threshold
from orangecontrib.modeleval.scripting import confusion_scores, regression_scores

from . import inputs
from .peers import rapidstats
from .timing import heading, median_of, ms, multiple, row, seconds

rapid = rapidstats and rapidstats.metrics

Job = Callable[[], Sequence[float]]

#: A job's name, and the way that we, scikit-learn and rapidstats do it.
Contest = tuple[str, Job, Job, Job | None]


def regression_jobs(rows: int, seed: int) -> Iterator[Contest]:
    results = inputs.regression(rows, seed)
    given = actual, predicted = results.actual, results.predicted[0]
    sample = SamplingDesign(results.row_indices)
    by_scikit_learn = {
        MSE: sk.mean_squared_error,
        R2: sk.r2_score,
        MAE: sk.mean_absolute_error,
        MAPE: lambda *given: 100 * sk.mean_absolute_percentage_error(*given),
        MEDIAN_AE: sk.median_absolute_error,
        MAX_ERROR: sk.max_error,
    }
    metrics = list(by_scikit_learn)

    def ours(size: int) -> list[float]:
        found = RegressionScorer(GroundTruth(actual, sample), False, metrics[:size])(predicted)
        return [estimate.value for estimate in found.values()]

    def learn(size: int) -> list[float]:
        return [by_scikit_learn[metric](*given) for metric in metrics[:size]]

    def rapidly() -> list[float]:
        return [rapid.mean_squared_error(*given), rapid.r2(*given)]

    def scripted() -> list[float]:
        scores = regression_scores(*given, metrics=[m.key for m in metrics], intervals=False)
        return [scores[metric.key].value for metric in metrics]

    yield "MSE and R2", partial(ours, 2), partial(learn, 2), rapidly
    yield "Six regression metrics", partial(ours, 6), partial(learn, 6), None
    yield "The same by `regression_scores`", scripted, partial(learn, 6), None


def classification_jobs(rows: int, seed: int) -> Iterator[Contest]:
    results = inputs.classification(rows, seed)
    actual, predicted = results.actual.astype(np.int16), results.predicted[0].astype(np.int16)
    truth, said = actual.astype(bool), predicted.astype(bool)
    sample = SamplingDesign(results.row_indices)
    probabilities = results.probabilities[0]
    p = probabilities[:, 1].copy()

    def our_labels() -> list[float]:
        counts = binary_counts(truth, said, sample)
        return [metric.formula(counts) for metric in ESSENTIAL_LABEL_METRICS]

    def scripted_labels() -> list[float]:
        scores = confusion_scores(truth, said, intervals=False)
        return [scores[metric.key].value for metric in ESSENTIAL_LABEL_METRICS]

    def learn_labels() -> list[float]:
        tn, fp, fn, tp = sk.confusion_matrix(actual, predicted).ravel()
        shares = (tp + tn) / rows, tp / (tp + fp), tp / (tp + fn), tn / (tn + fp)
        return [*shares, 2 * tp / (2 * tp + fp + fn)]

    def rapid_labels() -> list[float]:
        matrix = rapid.confusion_matrix(truth, said)
        return [matrix.acc, matrix.precision, matrix.tpr, matrix.tnr, matrix.fbeta]

    yield "Matrix and five scores", our_labels, learn_labels, rapid_labels
    yield "All label scores by `confusion_scores`", scripted_labels, learn_labels, rapid_labels

    def our_f1() -> list[float]:
        sweep, f1 = ThresholdSweep.of(p, truth), F1.formula
        return [f1(sweep.counts(best_threshold(sweep, SearchObjective(f1))))]

    def learn_f1() -> list[float]:
        precision, recall, _ = sk.precision_recall_curve(truth, p)
        return [np.nanmax(2 * precision * recall / (precision + recall))]

    def rapid_f1() -> list[float]:
        return [rapid.confusion_matrix_at_thresholds(truth, p, metrics=["fbeta"])["value"].max()]

    yield "Threshold with the best F1", our_f1, learn_f1, rapid_f1

    def our_ranking() -> list[float]:
        sums = rank_sums(ThresholdSweep.of(p, truth), intervals=False)
        return [metric.formula(sums) for metric in RANKING_METRICS]

    yield (
        "AUC and average precision",
        our_ranking,
        lambda: [sk.roc_auc_score(truth, p), sk.average_precision_score(truth, p)],
        lambda: [rapid.roc_auc(truth, p), rapid.average_precision(truth, p)],
    )

    def our_loss(metric: Metric) -> list[float]:
        sums, _ = add_up_losses(actual, probabilities, logarithms=metric is LOG_LOSS)
        return [metric.formula(LossSums(*sums))]

    yield (
        "Brier",
        partial(our_loss, BRIER),
        lambda: [sk.brier_score_loss(truth, p)],
        lambda: [rapid.brier_loss(truth, p)],
    )
    yield "Log loss", partial(our_loss, LOG_LOSS), lambda: [sk.log_loss(truth, p)], None
    yield (
        "Ten calibration bins",
        lambda: Bins.of(ThresholdSweep.of(p, truth), equal_widths(10)).observed,
        lambda: calibration_curve(truth, p, n_bins=10)[0],
        None,
    )
    yield (
        "Isotonic curve",
        lambda: Corp.of(ThresholdSweep.of(p, truth)).observed[[0, -1]],
        lambda: IsotonicRegression().fit(p, truth).y_thresholds_[[0, -1]],
        None,
    )


def run(sizes: Sequence[int], seed: int) -> None:
    heading("Core job", "Rows", "Ours", "scikit-learn", "rapidstats", "Over the faster")
    contests = [
        (place, rows, contest)
        for rows in sizes
        for place, contest in enumerate(
            (*regression_jobs(rows, seed), *classification_jobs(rows, seed))
        )
    ]
    for _, rows, (name, *jobs) in sorted(contests, key=lambda entry: entry[:2]):
        jobs[-1] = rapid and jobs[-1]
        ours, *peers = (job() for job in jobs if job)
        for answer in peers:
            np.testing.assert_allclose(ours[: len(answer)], answer, rtol=1e-9)
        times = [job and median_of(partial(seconds, job), budget=0.3) for job in jobs]
        row(name, f"{rows:,}", *map(ms, times), multiple(*times))
