"""A saved model predicts as it did under other libraries, or says that it cannot."""

import pickle
from hashlib import sha256
from importlib.metadata import version

import numpy as np
import pytest
from Orange.base import Model
from Orange.classification import LogisticRegressionLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.model.owloadmodel import OWLoadModel
from pytest import approx

from orangecontrib.modeleval.bridge.learning import probes
from orangecontrib.modeleval.bridge.models import RecalibratedModel, ThresholdModel, why_refused
from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.helpers import connect, cross_validated, messages
from tests.stored.libraries import FILE, LEARNERS

STORED = pickle.loads(FILE.read_bytes())
HEART = Table("heart_disease")
IS_OLD = version("scikit-learn").startswith("1.5.")
REFUSAL = "would not predict as it did"


class Drifting(Model):
    """Its class stands for a library, whose later version adds `drift`."""

    drift = 0.0

    def predict(self, X):
        p = np.full(len(X), 0.25 + self.drift)
        return np.column_stack([1 - p, p])


class Random(Model):
    def predict(self, X):
        return np.random.default_rng().dirichlet([1, 1], len(X))


class NeedsEveryValue(Drifting):
    def predict(self, X):
        return super().predict(np.asarray_chkfinite(X))


def saved(kind=Drifting):
    base = RecalibratedModel(kind(HEART.domain), ("sigmoid", [[0.0, 1.0, 0.0]]), ["0", "1"])
    return pickle.dumps(ThresholdModel(base, "1", 0.2))


def upgrade(monkeypatch, drift):
    versions = probes.installed_versions() | {"scikit-learn": "99.0"}
    monkeypatch.setattr(probes, "installed_versions", lambda: versions)
    monkeypatch.setattr(Drifting, "drift", drift)


def assert_predicts_as_stored(name):
    content, labels, probabilities = STORED[name]
    found = pickle.loads(content)(HEART, Model.ValueProbs)
    assert found[0].tolist() == labels
    assert found[1] == approx(np.array(probabilities))


@pytest.mark.parametrize(
    "name", sorted(set(LEARNERS) - {"AdaBoost", "Gradient Boosting", "Neural Network"})
)
def test_most_models_from_scikit_learn_1_5_predict_as_they_did(name):
    assert_predicts_as_stored(name)


def test_a_neural_network_from_numpy_2_needs_numpy_2():
    if version("numpy").startswith("1."):
        with pytest.raises(ValueError, match="BitGenerator"):
            pickle.loads(STORED["Neural Network"][0])
    else:
        assert_predicts_as_stored("Neural Network")


def test_gradient_boosting_predicts_as_it_did_or_does_not_load():
    try:
        assert_predicts_as_stored("Gradient Boosting")
    except ModuleNotFoundError as error:
        assert error.name == "_loss"


def test_adaboost_is_refused_where_its_algorithm_is_gone():
    if IS_OLD:
        assert_predicts_as_stored("AdaBoost")
    else:
        with pytest.raises(ValueError, match=rf"{REFUSAL}.*scikit-learn 1\.5\.2 \(here"):
            pickle.loads(STORED["AdaBoost"][0])(HEART)


def test_so_is_an_adaboost_that_was_saved_with_no_seal():
    unsealed = STORED["AdaBoost"][0].replace(b"modeleval_seal", b"something_else")
    assert ("SAMME.R" in why_refused(pickle.loads(unsealed))) != IS_OLD


@pytest.mark.parametrize("kind", [Drifting, NeedsEveryValue])
@pytest.mark.parametrize(("drift", "is_refused"), [(0, False), (1e-7, False), (1e-5, True)])
def test_a_change_beyond_rounding_is_refused(monkeypatch, kind, drift, is_refused):
    content = saved(kind)
    upgrade(monkeypatch, drift)
    assert (REFUSAL in why_refused(pickle.loads(content))) == is_refused


def test_a_model_that_predicts_at_random_is_not_refused(monkeypatch):
    content = saved(Random)
    upgrade(monkeypatch, 0)
    assert len(pickle.loads(content)(HEART)) == 303


def test_a_refused_model_that_is_saved_again_works_only_where_it_first_did(monkeypatch):
    content = saved()
    expected = pickle.loads(content)(HEART, Model.Probs)
    upgrade(monkeypatch, 0.1)
    again = pickle.dumps(ThresholdModel(pickle.loads(content), "1", 0.6))
    with pytest.raises(ValueError, match=REFUSAL):
        pickle.loads(again)(HEART)
    monkeypatch.undo()
    assert pickle.loads(again)(HEART, Model.Probs) == approx(expected)


def test_the_widgets_give_the_reason(driver, monkeypatch, tmp_path):
    (tmp_path / "old.pkcls").write_bytes(saved())
    upgrade(monkeypatch, 0.1)
    loader, predictions = driver.create_widget(OWLoadModel), driver.create_widget(OWPredictions)
    loader.add_path(str(tmp_path / "old.pkcls"))
    loader.open_file()
    model = driver.output(loader, "model")
    driver.send_signal(predictions.Inputs.data, HEART, widget=predictions)
    driver.send_signal(predictions.Inputs.predictors, model, 1, widget=predictions)
    assert f"scikit-learn {version('scikit-learn')} (here 99.0)" in messages(predictions.Error)
    results = cross_validated("heart_disease")
    for widget in (
        driver.open(OWThresholdTuner, results),
        driver.open(OWCalibrationDiagram, results, recalibration="sigmoid"),
    ):
        connect(driver, widget, model=model)
        assert "saved with other libraries" in messages(widget.Warning)
        assert driver.output(widget, "model") is None


def test_the_file_holds_no_value_of_a_training_row():
    data = HEART.copy()
    with data.unlocked():
        data.X[:, 0] += np.random.default_rng(0).random(len(data))
    content = pickle.dumps(ThresholdModel(LogisticRegressionLearner()(data), "1", 0.3))
    assert b"modeleval_seal" in content
    for order in "<>":
        assert not any(np.array(age, f"{order}f8").tobytes() in content for age in data.X[:, 0])


def test_the_made_up_rows_never_change():
    """Saved models hold their answers to these rows."""
    domain = Domain([ContinuousVariable("x"), DiscreteVariable("c", "abc")])
    rows = [probes.made_up_rows(domain, with_gaps).X.tolist() for with_gaps in (False, True)]
    assert sha256(repr(rows).encode()).hexdigest()[:12] == "730371fd15b2"
