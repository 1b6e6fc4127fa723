"""An offscreen Qt, private settings, one BLAS thread, seeded Hypothesis, and shared fixtures."""

import csv
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from orangecontrib.modeleval.__main__ import use_offscreen

_HOME = TemporaryDirectory()
use_offscreen()
os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
for variable in "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR":
    os.environ[variable] = _HOME.name
# The test processes fill the cores already. BLAS's threads would spin while they wait for each
# other, which makes a logistic regression up to thirty times slower. Read when numpy is imported.
for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[variable] = "1"

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"


@pytest.fixture(scope="session")
def reference():
    """Reads a public set of predictions as (its columns, its expected values)."""
    if not REFERENCE.is_dir():
        pytest.skip("the reference predictions are not beside this checkout")
    expected = json.loads((REFERENCE / "expected.json").read_text(encoding="utf-8"))

    def read(name):
        with (REFERENCE / f"{name}.csv").open(encoding="utf-8") as file:
            columns = {
                column[0]: np.array(column[1:]) for column in zip(*csv.reader(file), strict=True)
            }
        return columns, {key: entry["value"] for key, entry in expected[name]["values"].items()}

    return read


@pytest.fixture
def driver():
    """Also fails the test if anything raises inside a Qt slot or while painting."""
    from tests.driver import Driver  # here, so that the core's tests need neither Orange nor Qt

    Driver.setUpClass()
    raised, hook = [], sys.excepthook
    sys.excepthook = lambda _kind, error, _trace: raised.append(error)
    yield Driver()
    Driver.tearDownClass()
    sys.excepthook = hook
    if raised:
        raise raised[0]
