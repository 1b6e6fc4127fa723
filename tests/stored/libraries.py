"""Stores models under old libraries: `python -m tests.stored.libraries`.

Run it in the environment of `make test-oldest`. Each model is pickled alone, since some do not load
under newer libraries.
"""

import pickle
from pathlib import Path

from Orange import classification
from Orange.base import Model
from Orange.data import Table
from Orange.modelling import SklAdaBoostLearner

from orangecontrib.modeleval.bridge.models import RecalibratingLearner, ThresholdLearner
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule

FILE = Path(__file__).with_name("scikit-learn-1.5.models")
LEARNERS = {
    "Logistic Regression": classification.LogisticRegressionLearner(),
    "Naive Bayes": classification.NaiveBayesLearner(),
    "Tree": classification.TreeLearner(max_depth=3),
    "Random Forest": classification.RandomForestLearner(max_depth=3, random_state=0),
    "kNN": classification.KNNLearner(),
    "SVM": classification.SVMLearner(probability=True),
    "Neural Network": classification.NNClassificationLearner((5,), random_state=0),
    "Gradient Boosting": classification.GBClassifier(n_estimators=5, random_state=0),
    "AdaBoost": SklAdaBoostLearner(n_estimators=10, random_state=0),
}


def main():
    data, saved = Table("heart_disease"), {}
    for name, learner in LEARNERS.items():
        tuned = ThresholdLearner(RecalibratingLearner(learner, "sigmoid"), TuningRule(cost_fn=2))
        model = tuned(data[::3])
        saved[name] = pickle.dumps(model), *(x.tolist() for x in model(data, Model.ValueProbs))
    FILE.write_bytes(pickle.dumps(saved))


if __name__ == "__main__":
    main()
