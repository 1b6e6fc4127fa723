"""Whatever a user does in whatever order, a widget ends up as a fresh one would."""

import ast
import gc
import os
import threading
import weakref
from functools import cache

import pytest
from AnyQt.QtCore import QEvent
from AnyQt.QtWidgets import QAbstractSpinBox, QApplication, QCheckBox, QPushButton
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from Orange import evaluation
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from Orange.modelling import KNNLearner, TreeLearner
from Orange.preprocess import Normalize

from orangecontrib.modeleval.views.kit.controls import NameCombo
from tests.helpers import cross_validated, make_results, random_results
from tests.robustness.kinds import ALL_WIDGETS, content

#: More find more, and take longer.
SESSIONS = int(os.environ.get("MODELEVAL_SESSIONS", 6))
BUTTONS = (
    "Correct",
    "Misclassified",
    "Clear",
    "Random",
    "Guess again",
    "Start an exercise",
    "One outlier",
)


@cache
def signals():
    """By the name of the input that takes them."""
    heart, folds = Table("heart_disease")[::3], [slice(0, 30), slice(30, 60)]
    model = NaiveBayesLearner()(heart)
    results = [
        evaluation.TestOnTrainingData(store_data=True, store_models=True)(
            heart, [NaiveBayesLearner()]
        ),
        random_results(0, 60, models=2, folds=folds),
        random_results(1, 60, models=3, weights=[1, 2, 3] * 20),
        random_results(2, 60, classes=3, models=2),
        make_results(range(40), [range(1, 41), [9] * 40], classes=None),
        make_results([1, 1], p=[0.3, 0.8]),
    ]
    tables = [
        heart,
        Table("housing")[::10],
        heart[:0],
        cross_validated("iris").get_augmented_data(["A", "B"])[::3],
    ]
    return {
        **dict.fromkeys(("Evaluation Results", "Test Results", "Training Results"), results),
        "Data": tables,
        "Students": [Table("zoo"), heart],
        "Model": [model, TreeLearner()(Table("housing")[::10])],
        "Learner": [KNNLearner(), NaiveBayesLearner()],
        "Preprocessor": [Normalize()],
    }


def machine(driver, kind):
    inputs, numbers = [signal.name for signal in kind.get_signals("inputs")], st.integers(0, 99)

    class Session(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.threads, self.connected, self.gone = set(threading.enumerate()), {}, []
            self.widget = self.open({})
            for name in inputs[: 2 if kind.name == "Fit Diagnosis" else 1]:
                self.send(name, signals()[name][4 if kind.name == "Regression Metrics" else 0])
            driver.settle(self.widget)

        def open(self, stored):
            widget = driver.create_widget(kind, stored_settings=stored)
            for name, value in self.connected.items():
                driver.send_signal(name, value, widget=widget)
            return widget

        def send(self, name, value):
            self.connected[name] = value
            driver.send_signal(name, value, widget=self.widget)

        def delete(self, widget):
            widget.onDeleteWidget()
            driver.forget(widget)
            self.gone.append(weakref.ref(widget))

        def saved(self):
            return ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))

        @rule(which=st.sampled_from(inputs), value=numbers, waits=st.booleans())
        def connect_replace_or_remove(self, which, value, waits):
            choices = [*signals()[which], None]
            self.send(which, choices[value % len(choices)])
            if waits:
                driver.settle(self.widget)

        @rule(
            turns=st.lists(st.tuples(numbers, numbers), min_size=1, max_size=4), waits=st.booleans()
        )
        def change_controls(self, turns, waits):
            area = self.widget.controlArea
            for which, value in turns:
                controls = [
                    control
                    for control in area.findChildren(
                        (NameCombo, QCheckBox, QAbstractSpinBox, QPushButton)
                    )
                    if control.isVisibleTo(area)
                    and control.isEnabled()
                    and (not isinstance(control, QPushButton) or control.text() in BUTTONS)
                ]
                if not controls:
                    return
                control = controls[which % len(controls)]
                if isinstance(control, NameCombo):
                    control.setCurrentIndex(value % control.count())
                    control.activated.emit(control.currentIndex())
                elif isinstance(control, QAbstractSpinBox):
                    control.stepBy(value % 7 - 3)
                else:
                    control.click()
                if waits:
                    driver.settle(self.widget)

        @rule(restores=st.booleans())
        def check_or_reopen(self, restores):
            if not restores:
                self.equals_a_fresh_widget()
                return
            stored = self.saved()
            self.delete(self.widget)  # perhaps in mid-computation
            self.widget = self.open(stored)

        def equals_a_fresh_widget(self):
            driver.settle(self.widget)
            fresh = self.open(self.saved())
            driver.settle(fresh)
            assert list(map(str, self.widget.Error.active)) == list(map(str, fresh.Error.active))
            assert "could not be evaluated" not in fresh.page.message.text()
            assert list(map(content, driver.outputs(self.widget))) == list(
                map(content, driver.outputs(fresh))
            )
            self.delete(fresh)

        def teardown(self):
            self.equals_a_fresh_widget()
            self.delete(self.widget)
            del self.widget
            for _ in range(2):  # PyQt lets go of a deleted object's slots a turn later
                QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
                driver.process_events()
                gc.collect()
            assert [ref() for ref in self.gone if ref()] == []
            assert [
                thread
                for thread in threading.enumerate()
                if thread not in self.threads and not thread.daemon
            ] == []

    return Session


@pytest.mark.parametrize("kind", ALL_WIDGETS)
def test_sessions(driver, kind):
    before = {name: list(map(content, values)) for name, values in signals().items()}
    limits = settings(
        max_examples=SESSIONS,
        stateful_step_count=12,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine(driver, kind), settings=limits)
    assert {name: list(map(content, values)) for name, values in signals().items()} == before
