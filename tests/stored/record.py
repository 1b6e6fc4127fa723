"""Stores what a release gives, for later ones to match: `python -m tests.stored.record 0.4.0`.

It needs that version's workflow in this folder, with every setting changed. Run it in the
environment of `make test-oldest`, whose pickles newer libraries can read. A released version's
files must stay as they are.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
from Orange.base import Learner, Model
from Orange.classification import NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table
from orangewidget.utils.signals import LazyValue

from orangecontrib.modeleval import runner
from orangecontrib.modeleval.bridge.models import RecalibratingLearner, ThresholdLearner
from orangecontrib.modeleval.core.analyses.exercises.counts import STORIES
from orangecontrib.modeleval.core.analyses.exercises.pairs import draw_pairs
from orangecontrib.modeleval.core.recalibration.calibrators import METHODS
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule
from tests import conftest  # noqa: F401  (it makes Qt run offscreen)
from tests.driver import Driver
from tests.helpers import sent

FOLDER = Path(__file__).parent


def figures(value):
    """A few numbers and names that stand for a signal. Later versions may add columns."""
    value = value.get_value() if LazyValue.is_lazy(value) else value
    if isinstance(value, Table):
        # Intervals may be improved; the scores must stay.
        names = [v.name for v in value.domain.attributes if not v.name.endswith(("low", "high"))]
        return {"rows": len(value)} | {
            name: float(np.nansum(value.get_column(name))) for name in names
        }
    if isinstance(value, Model | Learner):
        return {"name": value.name}
    return (
        {}
        if value is None
        else {
            "labels": float(value.predicted.sum()),
            "probabilities": float(value.probabilities[..., 0].sum()),
        }
    )


def outputs(scheme):
    return {
        f"{title}: {signal.name}": figures(sent(scheme, title, signal.name))
        for title, widget in runner.our_widgets(scheme)
        for signal in widget.get_signals("outputs")
    }


def simulated():
    domain = Domain([DiscreteVariable("x", "abcde")], DiscreteVariable("y", ("no", "yes")))
    rows = np.arange(100)
    return Table.from_numpy(domain, rows[:, np.newaxis] % 5, rows * 3 % 7 <= rows % 5)


def exercises():
    draws = {"pairs": draw_pairs} | {name: story.draw_for for name, story in STORIES.items()}
    students = "640510001", "0042", "Ann Lee", "นักเรียน ๑", "STRAßE"
    by_student = {f"{name}: {own}": draw(own) for name, draw in draws.items() for own in students}
    return by_student | {f"{name}: seed 7": story.draw(7) for name, story in STORIES.items()}


def main(version):
    Driver.setUpClass()
    with runner.opened(FOLDER / f"{version}.ows") as scheme:
        (FOLDER / f"{version}.json").write_text(json.dumps(outputs(scheme), indent=0) + "\n")
    (FOLDER / f"{version}.exercises").write_text(json.dumps(exercises()) + "\n")
    data, saved = simulated(), []
    for method in list(METHODS)[1:]:
        model = ThresholdLearner(
            RecalibratingLearner(NaiveBayesLearner(), method), TuningRule(cost_fn=2)
        )(data)
        saved.append((model, *(found.tolist() for found in model(data, Model.ValueProbs))))
    (FOLDER / f"{version}.pickle").write_bytes(pickle.dumps(saved))


if __name__ == "__main__":
    main(sys.argv[1])
