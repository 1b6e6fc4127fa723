import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.special import expit, logit
from sklearn import metrics

from orangecontrib.modeleval.core.metrics.ranking.delong import row_influences
from tests.core.helpers import arrays, estimates, random_arrays, ranking_of, values

NAMES = "ROC AUC", "Average precision"


def by_scikit_learn(truth, p, weights=None):
    scores = metrics.roc_auc_score, metrics.average_precision_score
    return [score(truth, p, sample_weight=weights) for score in scores]


@given(
    st.integers(0, 10**6),
    st.sampled_from([4, 300]),
    st.sampled_from([1, 2, 12]),
    st.booleans(),
    st.integers(0, 1),
)
def test_scores_and_curves_agree_with_scikit_learn(seed, rows, decimals, weighted, positive):
    weights = np.random.default_rng(seed).uniform(0.1, 3, rows) if weighted else None
    source = random_arrays(seed, rows, decimals=decimals, weights=weights)
    found = ranking_of(source, ["no", "yes"][positive])
    truth, p = source.actual == positive, source.probabilities[0, :, positive]
    assert values(found, *NAMES) == approx(by_scikit_learn(truth, p, weights))
    fpr, tpr, _ = metrics.roc_curve(truth, p, sample_weight=weights, drop_intermediate=False)
    (curve,) = found.curves
    assert (curve.counts.fp / curve.counts.fp[-1], curve.counts.tp / curve.counts.tp[-1]) == (
        approx(fpr),
        approx(tpr),
    )
    for point in 0, 1, -1:
        assert (p >= float(curve.describe_threshold(point, None))).sum() == (
            p >= curve.thresholds[point]
        ).sum()


def test_a_negative_zero_ties_with_zero():
    truth, p = [1, 0, 0, 1, 1, 0], np.array([-0.0, 0.0, -0.0, 0.0, 0.7, 0.2])
    assert values(ranking_of(arrays(truth, p=p), "yes"), *NAMES) == approx(
        by_scikit_learn(truth, p)
    )


def test_an_influence_is_the_effect_of_a_little_more_weight():
    source = random_arrays(0, 30, decimals=1)
    truth, p, weights = source.actual == 1, source.probabilities[0, :, 1], np.linspace(1, 2, 30)
    nudged = [by_scikit_learn(truth, p, weights + 1e-6 * row) for row in np.eye(30)]
    slopes = (np.array(nudged) - by_scikit_learn(truth, p, weights)).T / 1e-6
    assert row_influences(p, truth, weights) == approx(slopes, abs=1e-6)


def test_two_class_reference_values(reference):
    columns, expected = reference("two_class_example")
    p = columns["Class2"].astype(float)
    found = estimates(ranking_of(arrays(columns["truth"] == "Class2", p=p), "no"))
    assert [found[name].value for name in NAMES] == approx(
        [expected["roc_auc"], expected["average_precision"]], rel=1e-12
    )
    auc, variance = expected["roc_auc"], expected["roc_auc_delong_variance"]
    on_logits = stats.norm(logit(auc), np.sqrt(variance) / (auc * (1 - auc))).interval(0.95)
    assert [found["ROC AUC"].low, found["ROC AUC"].high] == approx(expit(on_logits), rel=1e-12)


def test_four_class_reference_values(reference):
    columns, expected = reference("hpc_cv")
    classes = ["VF", "F", "M", "L"]
    folds = [np.flatnonzero(columns["Resample"] == name) for name in np.unique(columns["Resample"])]
    p = np.column_stack([columns[name].astype(float) for name in classes])
    found = ranking_of(
        arrays([classes.index(c) for c in columns["obs"]], p=p, classes=classes, folds=folds)
    )
    for name, key in zip(NAMES, ("roc_auc_ovr_macro", "average_precision_macro"), strict=True):
        assert estimates(found)[name].value == approx(expected[key], rel=1e-12)
        assert estimates(found)[name].folds == approx(expected[f"per_fold.{key}"], rel=1e-12)
    assert [values(found, "ROC AUC", row=n)[0] for n in range(1, 5)] == approx(
        expected["per_class.roc_auc"]
    )


def test_a_class_that_is_absent_has_a_reason_and_does_not_count():
    source = random_arrays(0, 90, classes=3)
    source.actual[source.actual == 2] = 0
    found = ranking_of(source)
    each = [by_scikit_learn(source.actual == n, source.probabilities[0, :, n]) for n in (0, 1)]
    assert [values(found, *NAMES, row=n) for n in (1, 2)] == [approx(scores) for scores in each]
    assert values(found, *NAMES) == approx(np.mean(each, axis=0))
    for absent in estimates(found, 3), estimates(ranking_of(source, "c2")):
        assert not absent["ROC AUC"].defined
        assert absent["Average precision"].note == "no row is “c2”"


def test_a_constant_model_scores_a_half_and_the_prevalence():
    found = ranking_of(arrays([1, 0, 0, 0], p=[0.3] * 4))
    assert values(found, *NAMES) == values(found, *NAMES, row=-1) == [0.5, 0.25]


def test_with_only_positives_auc_is_undefined():
    assert values(ranking_of(arrays([1, 1], p=[0.6, 0.9])), *NAMES) == approx(
        [np.nan, 1], nan_ok=True
    )


@pytest.mark.parametrize(("positives", "said"), [(5, True), (30, False)])
def test_rare_positives_point_to_the_pr_curve(positives, said):
    verdicts = ranking_of(
        arrays(np.arange(100) < positives, p=np.linspace(1, 0, 100))
    ).sheet.messages
    assert any("read the precision-recall curve" in str(v) for v in verdicts) == said


def test_pooling_folds_with_other_scales_is_pointed_out():
    source = arrays([0, 1, 0, 1], p=[0.1, 0.2, 0.8, 0.9], folds=[slice(0, 2), slice(2, 4)])
    assert "is 0.750 on all rows together, but the mean of the folds is 1.000" in str(
        *ranking_of(source).sheet.messages
    )
