"""Every shape of Results, and every odd table, to every widget that takes them."""

import copy
from functools import cache

import numpy as np
import pytest
from Orange import evaluation
from Orange.classification import NaiveBayesLearner, SVMLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from Orange.modelling import TreeLearner
from Orange.regression import LinearRegressionLearner
from pytest import approx
from sklearn import metrics as sk

from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from tests.helpers import cells, give_learner
from tests.robustness.kinds import (
    ON_CLASSES,
    ON_DATA,
    ON_NUMBERS,
    ON_PROBABILITIES,
    content,
    refusal,
)


def _changed(results, **attributes):
    changed = copy.copy(results)
    vars(changed).update(attributes)
    return changed


@cache
def shapes(of_classes):
    data = (Table("heart_disease") if of_classes else Table("housing"))[::5].copy()
    feature = DiscreteVariable("part", "abc")
    data = data.add_column(feature, np.resize([0, 1, 1, 2, np.nan], len(data)), to_metas=True)
    learners = (
        [SVMLearner(probability=True), NaiveBayesLearner()]
        if of_classes
        else [LinearRegressionLearner(), TreeLearner()]
    )
    folded = evaluation.CrossValidation(k=3, store_data=True)(data, learners)
    single = evaluation.TestOnTestData(store_data=True, store_models=True)(
        data=data[::2], test_data=data[1::2], learners=learners
    )
    weighted, garbage = data.copy(), folded.predicted.copy()
    with weighted.unlocked():
        weighted.set_weights(1 + np.arange(len(data)) % 3)
    garbage[1] = 1e300
    found = {
        "cross validation": folded,
        "by feature": evaluation.CrossValidationFeature(feature=feature, store_data=True)(
            data, learners
        ),
        "random sampling": evaluation.ShuffleSplit(n_resamples=4, test_size=0.4, store_data=True)(
            data, learners
        ),
        "leave one out": evaluation.LeaveOneOut(store_data=True)(data[:24], learners),
        "training data": evaluation.TestOnTrainingData(store_data=True, store_models=True)(
            data, learners
        ),
        "test data": single,
        "predictions with an extra model": _changed(
            single,
            folds=[Ellipsis],
            learners=None,
            failed=None,
            models=np.hstack((single.models, single.models[:, :1])),
        ),
        "a bare script": _changed(
            folded, data=None, domain=None, folds=None, row_indices=None, nrows=None
        ),
        "a script with each fold's models": evaluation.CrossValidation(k=3, store_models=True)(
            data, learners
        ),
        "repeated names": _changed(folded, learner_names=["Same", "Same"]),
        "a failed learner": _changed(folded, predicted=garbage, failed=[False, ValueError()]),
        "weights": _changed(folded, data=weighted),
        "missing actual values": _changed(
            folded, actual=np.where(np.arange(len(data)) % 9, folded.actual, np.nan)
        ),
        "one row": _changed(
            single,
            actual=single.actual[:1],
            predicted=single.predicted[:, :1],
            row_indices=single.row_indices[:1],
            probabilities=single.probabilities[:, :1] if of_classes else None,
        ),
        "no rows": _changed(single, actual=single.actual[:0], predicted=single.predicted[:, :0]),
    }
    if not of_classes:
        time = Domain([], TimeVariable("when", have_date=1))
        return found | {
            "a time": _changed(
                folded,
                domain=time,
                actual=folded.actual * 864e4,
                predicted=folded.predicted * 864e4,
            )
        }
    return found | {
        "whole numbers": _changed(folded, predicted=folded.predicted.astype(np.int64)),
        "only 0 and 1": _changed(folded, probabilities=np.eye(2)[folded.predicted.astype(int)]),
        "missing probabilities": _changed(folded, probabilities=folded.probabilities * np.nan),
        "no probabilities": _changed(folded, probabilities=None),
    }


def expected(shape, results, kind):
    """One of the widget's scores for the first model."""
    known = ~np.isnan(results.actual)
    weights = results.data.W[results.row_indices] if shape == "weights" else np.ones(len(known))
    actual, said, weights = results.actual[known], results.predicted[0, known], weights[known]
    if kind in ON_PROBABILITIES:
        p = results.probabilities[0, known, 1]
        return {
            "Threshold Tuner": lambda: (
                "Accuracy",
                max(sk.accuracy_score(actual, p >= cut, sample_weight=weights) for cut in (*p, 2)),
            ),
            "Calibration Diagram": lambda: (
                "Brier",
                sk.brier_score_loss(actual, p, sample_weight=weights, pos_label=1),
            ),
            "ROC and PR Curves": lambda: (
                "ROC AUC",
                sk.roc_auc_score(actual, p, sample_weight=weights) if len(p) > 1 else np.nan,
            ),
        }[kind.name]()
    return actual, said, weights


def cases(of_classes, kinds):
    return pytest.mark.parametrize(
        ("kind", "shape"), [(kind, shape) for kind in kinds for shape in shapes(of_classes)]
    )


def evaluated(driver, kind, results, refused):
    before = content(results)
    widget = driver.open(kind, results)
    assert bool(refusal(driver, widget)) == refused
    driver.outputs(widget)
    assert content(results) == before
    return driver.output(widget)


@cases(True, ON_CLASSES)
def test_classes(driver, kind, shape):
    results = shapes(True)[shape]
    refused = (
        shape == "no rows"
        or (kind in ON_PROBABILITIES and "probabilities" in shape)
        or (shape, kind.name) == ("one row", "Threshold Tuner")
    )
    if (scores := evaluated(driver, kind, results, refused)) is None:
        return
    if kind in ON_PROBABILITIES:
        name, value = expected(shape, results, kind)
    else:
        actual, said, weights = expected(shape, results, kind)
        name, value = "Accuracy", sk.accuracy_score(actual, said, sample_weight=weights)
    assert cells(scores, name) == approx([value], nan_ok=True)


@cases(False, ON_NUMBERS)
def test_numbers(driver, kind, shape):
    results = shapes(False)[shape]
    if (scores := evaluated(driver, kind, results, shape == "no rows")) is not None:
        actual, said, weights = expected(shape, results, kind)
        assert cells(scores, "MAE") == approx(
            [sk.mean_absolute_error(actual, said, sample_weight=weights)]
        )


@cache
def odd_tables():
    rng, target = np.random.default_rng(0), DiscreteVariable("y", ("no", "yes"))
    features, y = [ContinuousVariable("x"), ContinuousVariable("prob")], np.arange(40) % 2
    x = np.column_stack((rng.normal(size=40) + y, rng.random(40)))

    def table(x=x, y=y, targets=(target,)):
        made = Table.from_numpy(Domain(features, targets), x.copy(), None if y is None else y * 1.0)
        with made.unlocked():  # Orange has turned infinity into missing values
            made.X[:] = x
            if y is not None:
                made.Y[:] = y
        return made

    return {
        "sound": table(),
        "sparse": table().to_sparse(),
        "empty": table()[:0],
        "no columns": table().transform(Domain([])),
        "no features": table().transform(Domain([], target)),
        "one row": table()[:1],
        "no target": table(y=None, targets=()),
        "several targets": table(
            y=np.column_stack((y, y)), targets=(target, ContinuousVariable("z"))
        ),
        "one class": table(y=0 * y),
        "missing target": table(y=y * np.nan),
        "all missing": table(x * np.nan, y * np.nan),
        "infinite features": table(np.where(x > 0.9, np.inf, x)),
        "infinite target": table(
            y=np.where(y, x[:, 0], np.inf), targets=(ContinuousVariable("y"),)
        ),
    }


@pytest.mark.parametrize("kind", ON_DATA)
@pytest.mark.parametrize("name", odd_tables())
def test_odd_tables(driver, kind, name):
    data = odd_tables()[name]
    before, widget = content(data), driver.open(kind, data)
    give_learner(driver, widget, TreeLearner())
    widget.create_report_html()
    sent = driver.outputs(widget)
    assert content(data) == before
    if refusal(driver, widget):
        assert name not in ("sound", "sparse")
    elif kind is OWThreeWaySplit:
        assert sorted(np.concatenate([part.ids for part in sent[:3]])) == sorted(data.ids)
    elif kind is OWImportPredictions:
        scores = driver.output(
            driver.open(
                OWConfusionScores if sent[0].domain.has_discrete_class else ON_NUMBERS[0], sent[0]
            )
        )
        assert name == "no target" or cells(scores, "Accuracy") == [
            np.mean((data.get_column("prob") >= 0.5) == data.get_column("y"))
        ]
    elif kind is OWCrossValidate:
        assert np.isfinite(sent[0].predicted).all()
    else:
        assert np.isfinite(sent[0].get_column("Validation")).all()


@pytest.mark.parametrize(
    ("of_classes", "shape"), [(kind, shape) for kind in (True, False) for shape in shapes(kind)]
)
def test_subgroups_and_the_saved_report(driver, of_classes, shape):
    results = shapes(of_classes)[shape]
    scores = evaluated(
        driver, OWSubgroupScores, results, results.data is None or shape == "no rows"
    )
    if scores is not None:
        rows = results.row_indices[~np.isnan(results.actual)]
        assert scores.get_column("Rows")[scores.get_column("Model") == "Baseline"].sum() == len(
            set(rows)
        )
    if shape != "no rows":
        assert "Software" in driver.open(OWEvaluationReport, results).document().html()
