"""Intervals and tests where rows come in groups."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.groups import TASKS, rates, simulated
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.data.predictions import ModelPredictions, Predictions
from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign
from orangecontrib.modeleval.core.metrics.labels.confusion_matrix import binary_counts
from orangecontrib.modeleval.core.metrics.labels.definitions import RECALL, label_estimates


def first_row(predictions):
    return Overview.of(Focus.of(predictions)).sheet.rows[0].estimates


def test_thirty_patients_with_twenty_rows_each_get_honest_intervals_and_tests():
    found = rates(TASKS[0], (30, 20, 0.6), trials=400, seed=0)
    for name in "ROC AUC", "Accuracy", "Recall", "Brier", "Calibration intercept":
        assert 0.92 <= found[name] <= 0.98, name
    for name in "Called miscalibrated", "A winner by ROC AUC", "A winner by Accuracy":
        assert 0.01 <= found[name] <= 0.08, name


@pytest.mark.parametrize("task", TASKS[::2])
def test_independent_rows_with_a_group_column_keep_their_intervals(task):
    ratios = []
    for seed in range(10):
        grouped = simulated(np.random.default_rng(seed), task, 30, 20, 0)
        plain = replace(grouped, sample=replace(grouped.sample, groups=None))
        one, other = first_row(grouped), first_row(plain.with_probabilities(plain.probabilistic))
        names = ["Accuracy", "Recall", "ROC AUC", "Brier"] if plain.classes else ["MAE", "R2"]
        ratios.append([one[name].standard_error / other[name].standard_error for name in names])
    assert np.mean(ratios, axis=0) == approx(1.05, abs=0.15)


def test_accuracy_over_equal_groups_has_the_t_interval_of_their_means_on_the_logit_scale():
    predictions = simulated(np.random.default_rng(3), TASKS[1], 30, 20, 0.6)
    means = (predictions.models[0].values == predictions.actual).reshape(30, 20).mean(axis=1)
    margin = stats.t.ppf(0.975, 29) * stats.sem(means) / (means.mean() * (1 - means.mean()))
    own = first_row(predictions)["Accuracy"]
    assert np.diff(stats.logistic.ppf([own.low, own.value, own.high])) == approx(margin, rel=0.02)


def test_a_perfect_recall_counts_each_group_once():
    groups = np.arange(10).repeat(20)
    counts = binary_counts(groups < 5, groups < 6, SamplingDesign(np.arange(200), groups=groups))
    own = label_estimates([RECALL], counts, "")["Recall"]
    assert own.low == approx(stats.binomtest(5, 5).proportion_ci(method="wilson").low)


def test_many_classes_have_wider_intervals_when_whole_groups_are_wrong():
    rng, groups = np.random.default_rng(0), np.arange(60).repeat(16)
    actual = rng.integers(3, size=60)
    chances = np.exp(rng.normal(size=(60, 3)) + np.eye(3)[actual])
    chances /= chances.sum(axis=1, keepdims=True)

    def scores(rows, groups=None):
        sample = SamplingDesign(np.arange(len(rows)), groups=groups)
        labels, probable = (
            Predictions(actual[rows], (ModelPredictions("A", 0, x[rows]),), sample, tuple("abc"))
            for x in (chances.argmax(axis=1), chances)
        )
        return first_row(labels.with_probabilities(probable))

    copied, once = scores(groups, groups), scores(np.arange(60))
    for name in "Accuracy", "F1", "MCC", "ROC AUC", "Average precision", "Log loss":
        assert copied[name].standard_error == approx(once[name].standard_error, rel=0.25), name
