"""Scoring predicted probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import override

import numpy as np

from orangecontrib.modeleval.core.data import ModelPredictions
from orangecontrib.modeleval.core.metrics.base import (
    BootstrapT,
    Estimates,
    Metric,
    Scorer,
    estimate_all,
)
from orangecontrib.modeleval.core.metrics.labels import most_probable
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.bootstrap import resample
from orangecontrib.modeleval.core.util import Floats, Ints, Mask, add_up, sums_by

from .corp import BrierSums, Corp
from .definitions import (
    BRIER_PARTS,
    CALIBRATION_METRICS,
    PROBABILITY_METRICS,
    calibration_estimates,
    decomposition_estimates,
)
from .goodness_of_fit import CalibrationTest
from .scoring_rules import SCALED_BRIER, SCORING_RULES, LossSums, add_up_losses, loss_estimates

_OF_LOSSES = {*SCORING_RULES, SCALED_BRIER}


def _named(sums: Floats) -> LossSums:
    weight, squared, logarithmic, of_baseline = sums
    return LossSums(weight, squared, logarithmic, of_baseline=of_baseline)


@dataclass(frozen=True)
class Event:
    """What the diagram is about: a class, or with None that the most probable class is right."""

    positive: int | None

    def of(self, probabilities: Floats, actual: Ints) -> tuple[Floats, Mask]:
        """Each row's probability of it, and whether it happened."""
        if self.positive is None:
            labels = most_probable(probabilities)
            return probabilities[np.arange(len(labels)), labels], labels == actual
        return probabilities[:, self.positive], actual == self.positive


@dataclass(frozen=True, eq=False)
class CalibrationScores:
    """One model at one stage, with the sweep and the curve of the event."""

    model: ModelPredictions
    sweep: ThresholdSweep
    corp: Corp
    event: Event
    estimates: Estimates

    @cached_property
    def calibration_test(self) -> CalibrationTest:
        return CalibrationTest.of(self.sweep, self.event.positive is None)


class ProbabilityScorer(Scorer):
    """Brier, its parts and log loss are for all classes, and the other metrics for the `event`."""

    @property
    def event(self) -> Event:
        return Event(self.truth.positive)

    @override
    def __call__(self, predicted: Floats) -> Estimates:
        wanted, sweep_of = set(self.only or PROBABILITY_METRICS), partial(self._sweep, predicted)
        estimates = self._losses(predicted) if wanted & _OF_LOSSES else {}
        if wanted - _OF_LOSSES:
            sweep = sweep_of(self.event)
            if wanted & set(BRIER_PARTS):
                estimates |= self._split(sweep, Corp.of(sweep), sweep_of)
            if wanted & set(CALIBRATION_METRICS):
                estimates |= calibration_estimates(sweep)
        return estimates

    @override
    def replicates(self, metric: Metric, predicted: Floats) -> Floats | None:
        if metric not in _OF_LOSSES:
            return None
        sums = np.vstack((self.loss_sums(predicted)[0], self._baseline_losses))
        return metric.formula(_named(resample(sums)))

    def in_full(self, model: ModelPredictions) -> CalibrationScores:
        """All the metrics, with what a diagram needs."""
        sweep, corp, estimates = self._score(model.values, partial(self._sweep, model.values))
        return CalibrationScores(model, sweep, corp, self.event, estimates)

    def baseline(self, shares: Floats) -> Estimates:
        """The scores of giving every row these probabilities. One weighted row stands for each
        class.
        """
        constant = np.broadcast_to(shares, (len(self.truth.actual), len(shares)))
        if self.truth.sample.groups is not None:
            return self._score(constant, partial(self._sweep, constant))[2]
        classes = np.flatnonzero(self.truth.class_totals)
        known = self.truth.class_totals[classes], self._class_variances[classes]
        rows = np.tile(shares, (len(classes), 1))
        return self._score(
            constant, lambda event: ThresholdSweep.of(*event.of(rows, classes), *known)
        )[2]

    def loss_sums(self, predicted: Floats) -> tuple[Floats, int]:
        """The sums in each bucket if there are to be intervals, and how many rows were clipped."""
        truth, buckets = self.truth, self.buckets if self.intervals else None
        return add_up_losses(truth.actual, predicted, truth.sample.weights, buckets)

    def _losses(self, predicted: Floats) -> Estimates:
        own, clipped = self.loss_sums(predicted)
        sums = np.vstack((own.reshape(len(own), -1), self._baseline_losses))
        if np.allclose(sums[1], sums[3], 1e-9, 0):  # it is the baseline, but for rounding
            sums[1] = sums[3]
        totals = _named(sums.sum(axis=1))
        spread = BootstrapT(sums, _named) if self.intervals else None
        scaled = estimate_all([SCALED_BRIER], totals, spread)
        return loss_estimates(own, clipped, self.truth) | scaled

    @cached_property
    def _baseline_losses(self) -> Floats:
        """The squared errors of giving every row the overall shares, by bucket or as one sum."""
        truth, totals = self.truth, self.truth.class_totals
        shares = totals / totals.sum()
        by_class = (1 - 2 * shares + shares @ shares) / (2 if len(totals) == 2 else 1)
        if not self.intervals:
            return np.array([totals @ by_class])
        sums = add_up(
            lambda b: [by_class[truth.actual[b]]],
            len(truth.actual),
            truth.sample.weights,
            self.buckets,
            total=False,
        )
        return sums[0]

    def _sweep(self, values: Floats, event: Event) -> ThresholdSweep:
        probabilities, happened = event.of(values, self.truth.actual)
        return ThresholdSweep.of(probabilities, happened, *self.truth.sample.weighting)

    @cached_property
    def _class_variances(self) -> Floats:
        truth, totals = self.truth, self.truth.class_totals
        variances = sums_by(truth.actual, truth.sample.variances, len(totals))
        if truth.sample.groups is None:
            return variances
        is_common = truth.actual == totals.argmax()
        return variances * truth.sample.design_effect(is_common - totals.max() / totals.sum())

    def _score(
        self, values: Floats, sweep_of: Callable[[Event], ThresholdSweep]
    ) -> tuple[ThresholdSweep, Corp, Estimates]:
        sweep = sweep_of(self.event)
        corp = Corp.of(sweep)
        return (
            sweep,
            corp,
            self._losses(values)
            | self._split(sweep, corp, sweep_of)
            | calibration_estimates(sweep),
        )

    def _split(
        self, sweep: ThresholdSweep, corp: Corp, sweep_of: Callable[[Event], ThresholdSweep]
    ) -> Estimates:
        """The Brier score of many classes is the sum of each one's, and so are its parts."""
        classes, positive = len(self.truth.classes), self.truth.positive
        sums = np.zeros(len(BrierSums._fields))
        for index in range(classes) if classes > 2 else [positive]:
            own = sweep if index == positive else sweep_of(Event(index))
            sums += (corp if own is sweep else Corp.of(own)).decomposition(own)
        return decomposition_estimates(
            BrierSums(*sums), self.truth.class_totals, self._class_variances
        )
