"""What is particular to Windows. Other systems are put in the nearest state that they have."""

import base64
import codecs
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from AnyQt.QtGui import QImage
from Orange.base import Model
from Orange.data import Table

from orangecontrib.modeleval import runner
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.workflows import TITANIC
from tests.helpers import sent
from tests.robustness.whole_job import TITLE

ROOT = Path(__file__).parents[2]
IS_WINDOWS = sys.platform == "win32"
THAI = "งานที่ 1 ของฉัน"
JOB = "-m", "tests.robustness.whole_job"


def run_job(folder, start=(sys.executable, *JOB), variables=(), **options):
    """What the job saw and what it printed, after checking all that it saved."""
    folder.mkdir()
    workflow = shutil.copy(TITANIC.with_name("cross-validate.ows"), folder)
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("QT_QPA", "PYTHONIO"))}
    done = subprocess.run(
        [*start, workflow],
        cwd=ROOT,
        env=environment | dict(variables),
        timeout=300,
        **(options or {"capture_output": True}),
    )
    seen = json.loads((folder / "seen.json").read_text(encoding="utf-8"))
    assert (seen["status"], done.returncode) == (0, 0), done.stderr

    narrow, wide = seen["widths"]
    assert 0 < 2 * narrow < wide  # the boxes that stand for missing letters are all as wide
    assert f"<h1>{TITLE}</h1>" in (folder / "report.html").read_text(encoding="utf-8")
    pdf = (folder / "report.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile" in pdf
    figure = (folder / "figure.svg").read_text(encoding="utf-8")
    assert figure.rstrip().endswith("</svg>")
    assert not figure.isascii()
    model = pickle.loads((folder / "model.pkcls").read_bytes())
    labels, probabilities = model(Table("heart_disease"), Model.ValueProbs)
    assert (labels == (probabilities[:, 1] >= seen["threshold"])).all()
    return seen, done.stdout


def widths_of_pictures(folder):
    return {QImage.fromData(path.read_bytes()).width() for path in folder.glob("*.png")}


def test_it_starts_fits_and_saves_with_no_console(tmp_path):
    if IS_WINDOWS:
        start = Path(sys.executable).with_name("pythonw.exe"), *JOB
        options = {"creationflags": subprocess.DETACHED_PROCESS}
    else:
        code = "import sys; sys.stdin = sys.stdout = sys.stderr = None; "
        start, options = (sys.executable, "-c", f"{code}import {JOB[1]} as job; job.main()"), {}
    seen, _ = run_job(tmp_path / THAI, start, **options)
    assert not seen["has streams"]
    assert widths_of_pictures(tmp_path / THAI) == {1100}


def test_it_prints_and_saves_in_a_locale_that_is_not_utf_8(tmp_path):
    # Only on Windows are the names of files independent of the locale.
    folder = tmp_path / (THAI if IS_WINDOWS else "my work")
    variables = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    seen, printed = run_job(folder, variables=variables)
    assert codecs.lookup(seen["encoding"]).name != "utf-8"
    assert f"Picture: {folder / 'threshold-tuner.png'}" in printed.decode("utf-8")


def test_a_display_at_150_percent_gives_sharper_pictures_and_the_same_report(tmp_path):
    def figures(folder):
        page = (folder / "report.html").read_text(encoding="utf-8")
        found = re.findall(r"base64,([^\"]+)", page)
        return [QImage.fromData(base64.b64decode(each)).size() for each in found]

    usual, scaled = tmp_path / "usual", tmp_path / THAI
    run_job(usual)
    run_job(scaled, variables={"QT_SCALE_FACTOR": "1.5"})
    assert widths_of_pictures(scaled) == {1650}
    assert figures(scaled) == figures(usual) != []


def test_a_workflow_finds_its_data_in_a_folder_with_spaces_and_thai_letters(driver, tmp_path):
    shutil.copytree(TITANIC.with_name("data"), tmp_path / THAI / "data")
    path = shutil.copy(TITANIC.with_name("import.ows"), tmp_path / THAI / f"{THAI}.ows")
    with runner.opened(path) as scheme:
        models = sent(scheme, "Compare Models").get_column("Model")
        assert list(models) == ["glm", "xgboost", "Baseline"]
        assert runner.problems(scheme) == []


@pytest.mark.parametrize(
    ("title", "name"),
    [(THAI, "งานที่-1-ของฉัน.png"), ('A/B: "why?"', "a-b-why.png"), ("Aux", "aux-widget.png")],
    ids=["thai", "signs", "device"],
)
def test_a_picture_is_named_by_its_title_as_far_as_windows_allows(driver, tmp_path, title, name):
    runner.save_picture(driver.open(OWConfusionScores), title, tmp_path / THAI, set())
    assert [path.name for path in (tmp_path / THAI).iterdir()] == [name]
