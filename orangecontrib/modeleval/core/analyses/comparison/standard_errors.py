"""How much the difference between two models depends on which rows were tested."""

import math

import numpy as np

from orangecontrib.modeleval.core.metrics.base import Family, Metric, lit_cells
from orangecontrib.modeleval.core.metrics.ranking.definitions import AUC
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import GINI
from orangecontrib.modeleval.core.metrics.ranking.scorer import RankingScorer
from orangecontrib.modeleval.core.metrics.regression.definitions import MAX_ERROR
from orangecontrib.modeleval.core.stats.paired_tests import Uncertainty
from orangecontrib.modeleval.core.tables import Scoring
from orangecontrib.modeleval.core.util import SEED, Floats, Progress, dot, no_progress, sums_by

_RECOMPUTATIONS = 200
_MIN_RECOMPUTED = 30  # groups
_MAX_RECOMPUTED = 10_000  # data rows; the noise of more is scaled down from that of these


def compared(metric: Metric, values: Floats) -> Floats:
    """Where neither more nor less is better, models differ by their distance from the ideal."""
    return values if metric.ideal is None else np.abs(values - metric.ideal)


class PairedResampling:
    """Resamples all models alike, so that what they have in common cancels."""

    def __init__(self, scoring: Scoring, metric: Metric, progress: Progress = no_progress) -> None:
        self._scorer, self._columns = scoring.scorer, scoring.columns()
        self._metric, self._progress = metric, progress
        self._is_auc = metric.key in (AUC.key, GINI.key)
        self._known: dict[str, Floats] = {}

    @property
    def method(self) -> str:
        return "DeLong's test" if self._is_auc else "a paired bootstrap"

    @np.errstate(all="ignore")
    def uncertainty(self, one: str, other: str) -> Uncertainty:
        if self._metric is MAX_ERROR:  # no resample holds an error larger than those seen
            return Uncertainty(math.nan, 1)
        gaps, sample = self._replicates(one) - self._replicates(other), self._scorer.truth.sample
        discordant = self._discordant_rows(one, other)
        # Even if every row that tells them apart agrees, that happens by chance this often.
        min_p = min(2.0 ** (1 - discordant), 1)
        units = max(sample.effective_size if sample.groups is None else sample.unit_count, 2)
        bessel = math.sqrt(units / (units - 1))
        if self._is_auc:
            error = math.sqrt(dot(gaps, gaps))
            if sample.groups is not None:
                return Uncertainty(error * bessel, max(discordant - 1, 1), min_p)
            return Uncertainty(error, math.inf, 0 if error else min_p)
        gaps = gaps[np.isfinite(gaps)]
        error = float(gaps.std()) * bessel if len(gaps) > 1 else math.nan
        return Uncertainty(error, max(min(units, discordant) - 1, 2), min_p)

    def _discordant_rows(self, one: str, other: str) -> float:
        """How many rows or groups the difference rests on. For labels, those where they differ."""
        truth, family = self._scorer.truth, self._metric.family
        if family is Family.RANKING and truth.positive is not None:
            if (groups := truth.sample.groups) is not None:
                sides = truth.is_positive, ~truth.is_positive
                return min(int(np.count_nonzero(sums_by(groups[side]))) for side in sides)
            share = float(np.mean(truth.is_positive))
            return min(share, 1 - share) * truth.sample.distinct_rows
        if family is not Family.LABELS:
            return truth.sample.unit_count
        differ = self._columns[one] != self._columns[other]
        cells = set().union(*lit_cells(self._metric))
        if truth.positive is not None and (cells <= {"TP", "FN"} or cells <= {"FP", "TN"}):
            differ &= truth.is_positive == (cells <= {"TP", "FN"})
        return int(np.count_nonzero(np.bincount(truth.sample.units[differ])))

    def _replicates(self, name: str) -> Floats:
        """A model's score in each resample; for AUC, each unit's influence on it."""
        if name not in self._known:
            self._progress(0.9 + 0.1 * len(self._known) / len(self._columns))
            scorer, metric, values = self._scorer, self._metric, self._columns[name]
            if isinstance(scorer, RankingScorer) and self._is_auc:
                self._known[name] = sums_by(
                    scorer.truth.sample.units, scorer.influences(metric, values)
                )
            elif (replicates := scorer.replicates(metric, values)) is not None:
                self._known[name] = compared(metric, replicates)
            else:
                self._known[name] = self._recomputed(values)
        return self._known[name]

    def _recomputed(self, values: np.ndarray) -> Floats:
        """For scores that no sums can give."""
        sample, rng = self._scorer.truth.sample, np.random.default_rng(SEED)
        share = min(_MAX_RECOMPUTED / sample.distinct_rows, 1)
        units = min(max(round(share * sample.unit_count), _MIN_RECOMPUTED), sample.unit_count)
        drawn = rng.choice(np.flatnonzero(sums_by(sample.units)), units, replace=False)
        chosen = np.flatnonzero(np.isin(sample.units, drawn))
        unit_of = np.unique(sample.units[chosen], return_inverse=True)[1]
        scores = np.empty(_RECOMPUTATIONS)
        for turn in range(_RECOMPUTATIONS):
            self._progress(0.9 + 0.1 * len(self._known) / len(self._columns))
            times = np.bincount(rng.integers(units, size=units), minlength=units)
            rows = chosen.repeat(times[unit_of])
            scores[turn] = self._scorer.value(self._metric, values[rows], rows)
        return compared(self._metric, scores) * math.sqrt(units / sample.unit_count)
