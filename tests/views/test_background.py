import gc
import threading
import time
import weakref

import numpy as np
import pytest
from AnyQt.QtWidgets import QWidget
from orangewidget.utils.signals import PartialSummary
from orangewidget.widget import OWBaseWidget

from orangecontrib.modeleval.core.util.messages import InputError
from orangecontrib.modeleval.views.plotting.plot import Plot
from orangecontrib.modeleval.widgets.common.base import ComputingWidget
from orangecontrib.modeleval.widgets.common.orange_internals import one_summary
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from tests.helpers import cross_validated
from tests.robustness.kinds import ALL_WIDGETS, ON_PROBABILITIES


class Worker(ComputingWidget):
    name = "Worker"

    def __init__(self):
        super().__init__()
        self.heard = []
        self.finish_page({"Result": QWidget()})

    def on_computed(self, result):
        self.heard.append(result)

    on_failure = on_partial_result = on_computed


def test_a_job_runs_on_another_thread_and_moves_the_progress_bar(driver):
    widget, go = driver.create_widget(Worker), threading.Event()

    def job(progress):
        time.sleep(0.11)  # a quicker job leaves the bar alone
        progress(0.4)
        go.wait(10)
        return threading.current_thread()

    widget.compute(job)
    driver.process_events(lambda: widget.progressBarValue == 40)
    assert widget.isInvalidated()
    go.set()
    driver.settle(widget)
    assert widget.heard[0] is not threading.main_thread()
    assert not widget.isInvalidated()


def test_a_superseded_job_is_stopped_and_never_heard(driver):
    widget, reached = driver.create_widget(Worker), []
    started, go = threading.Event(), threading.Event()

    def old(progress):
        progress.share("old")
        started.set()
        go.wait(10)
        progress(0.5)
        reached.append("the end")

    widget.compute(old)
    assert started.wait(10)
    widget.compute(lambda _: "new")
    go.set()
    driver.settle(widget)
    assert (widget.heard, reached) == (["new"], [])


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (InputError("Do this."), "Do this."),
        (MemoryError(), "not enough memory"),
        (KeyError(1), "KeyError"),
    ],
)
def test_any_failure_becomes_a_message(driver, error, message):
    def job(_):
        raise error

    widget = driver.create_widget(Worker)
    widget.compute(job)
    driver.settle(widget)
    assert message in widget.heard[0]


def test_finished_jobs_do_not_keep_their_results(driver):
    widget = driver.create_widget(Worker)
    widget.compute(lambda _: np.zeros(3))
    driver.settle(widget)
    result = weakref.ref(widget.heard.pop())
    driver.process_events(lambda: gc.collect() is None or result() is None)
    assert result() is None


def test_the_status_bar_is_laid_out_once_for_all_outputs(driver, monkeypatch):
    """This fails if Orange renames the private method that `one_summary` replaces."""
    widget, calls = driver.open(OWConfusionScores), []
    monkeypatch.setattr(OWBaseWidget, "_update_summary", lambda _, summaries: calls.append(1))
    with one_summary(widget):
        for name in "Scores", "Matrix":
            widget.set_partial_output_summary(name, PartialSummary(1, "one"))
        assert calls == []
    assert calls == [1]


@pytest.mark.parametrize("kind", ON_PROBABILITIES)
def test_each_plot_is_painted_once_for_new_results(driver, monkeypatch, kind):
    painted, paint, results = [], Plot.paintEvent, cross_validated("heart_disease")
    monkeypatch.setattr(Plot, "paintEvent", lambda *own: painted.append(own[0]) or paint(*own))
    widget = driver.open(kind, results)
    driver.feed(widget, None)
    painted.clear()
    driver.feed(widget, results)
    shown = list(filter(Plot.isVisible, widget.findChildren(Plot)))
    driver.process_events(lambda: set(painted) == set(shown))
    assert len(painted) == len(shown) > 1


@pytest.mark.parametrize("kind", ALL_WIDGETS)
def test_a_widget_has_at_most_two_of_our_base_classes(kind):
    assert sum("modeleval" in base.__module__ for base in kind.__mro__[1:]) <= 2
