"""The runner of fits, on threads and on a Dask cluster."""

import subprocess
import sys
import threading
import time

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from Orange import classification, modelling
from Orange.data import Table

from orangecontrib.modeleval.scripting import cross_validate
from tests.chains.building import simulated


def learners():
    return [
        modelling.RandomForestLearner(),
        modelling.SVMLearner(probability=True),
        modelling.TreeLearner(),
    ]


def test_results_do_not_depend_on_the_number_of_cores():
    data, given = simulated(rows=1000), learners()
    threaded = cross_validate(data, given, folds=4)
    with joblib.parallel_backend("sequential"):
        serial = cross_validate(data, given, folds=4)
    assert np.array_equal(threaded.probabilities, serial.probabilities)
    assert given[0].get_params(data)["random_state"] is None


def test_a_script_can_send_the_fits_to_a_dask_cluster():
    data = Table("iris")
    cluster = LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        with joblib.parallel_backend("dask"):
            remote = cross_validate(data, learners(), folds=3)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 9
    assert np.array_equal(
        remote.probabilities, cross_validate(data, learners(), folds=3).probabilities
    )


@pytest.mark.parametrize(
    ("kind", "together"),
    [(classification.RandomForestLearner, True), (classification.SVMLearner, False)],
)
def test_only_learners_with_their_own_random_numbers_run_side_by_side(kind, together):
    running, seen = set(), []

    class Watched(kind):
        def fit(self, *rows):
            running.add(threading.get_ident())
            time.sleep(0.05)
            seen.append(len(running))
            running.discard(threading.get_ident())
            return super().fit(*rows)

    cross_validate(simulated(rows=1000), Watched(), folds=4)
    assert (max(seen) > 1) == (together and joblib.cpu_count() > 1)


def test_it_needs_no_console_and_a_stopped_fit_does_not_keep_the_program_alive():
    code = """
import multiprocessing, sys, threading
sys.stdout = sys.stderr = None  # as under pythonw.exe
from Orange.data import Table
from Orange.modelling import RandomForestLearner
from orangecontrib.modeleval.bridge.learning import fitting, workers
from orangecontrib.modeleval.scripting import cross_validate

assert cross_validate(Table("iris"), RandomForestLearner()).predicted.shape == (1, 150)
started = threading.Event()
endless = fitting.FitTask(None, lambda: started.set() or threading.Event().wait(), None, True)


def stop(_done):
    if started.is_set():
        sys.exit(7 + len(multiprocessing.active_children()))

workers.run_all([endless] * 4, print, stop)
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 7
