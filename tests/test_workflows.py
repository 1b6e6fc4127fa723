"""The example workflows, through Orange's own widgets and signal manager."""

import base64
import io
import os
import pickle
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from AnyQt.QtGui import QImage
from Orange.canvas.config import Config
from Orange.data import Table
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from orangecanvas.application import examples
from orangecanvas.scheme import readwrite
from pytest import approx

from orangecontrib.modeleval import __main__ as command
from orangecontrib.modeleval import runner
from orangecontrib.modeleval.core.tables.by_subgroup import Scoring
from orangecontrib.modeleval.workflows import HOUSING, TITANIC
from tests.core.helpers import COUNTS
from tests.helpers import cells, node, sent


def run(*arguments, folder):
    line = [sys.executable, "-m", "orangecontrib.modeleval", *map(str, arguments)]
    environment = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.run(
        line, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )


def pickled_in(path):
    settings = ElementTree.parse(path).iterfind(".//properties[@format='pickle']")
    return b"".join(base64.b64decode(each.text) for each in settings)


def test_titanic(driver):
    with runner.opened(TITANIC) as scheme:
        found = cells(sent(scheme, "Confusion Scores"), "Model", "Class", *COUNTS)
        assert found == ["Logistic Regression", "yes", 349, 362, 126, 1364]
        assert cells(sent(scheme, "Calibration Diagram"), "Brier") == approx([0.163], abs=5e-4)
        assert len(sent(scheme, "Threshold Tuner")) == 7
        assert runner.problems(scheme) == []


def test_housing(driver):
    with runner.opened(HOUSING) as scheme:
        found = cells(sent(scheme, "Regression Metrics"), "MSE", "RMSE", "MAE", "MAPE", "R2")
        assert found == approx([23.370, 4.834, 3.376, 17.017, 0.723], abs=5e-4)
        assert len(sent(scheme, "Three-Way Split", "Test Data").get_value()) == 101
        assert sent(scheme, "Fit Diagnosis", "Learner").max_depth < 100


def test_cross_validate_tuner_and_save_model_work_in_a_row(driver):
    with runner.opened(TITANIC.with_name("cross-validate.ows")) as scheme:
        (threshold,) = cells(sent(scheme, "Threshold Tuner"), "Threshold")
        model = scheme.widget_for_node(node(scheme, "Save Model")).data
        assert (model.threshold, len(model.original_data)) == (threshold, 303)
        validated = scheme.widget_for_node(node(scheme, "Cross-Validate")).evaluation
        assert [fits.final.is_made for fits in validated.fits.values()] == [True, False]
        assert runner.problems(scheme) == []


def test_predictions_made_elsewhere(driver):
    with runner.opened(TITANIC.with_name("import.ows")) as scheme:
        assert list(sent(scheme, "Compare Models").get_column("Model")) == [
            "glm",
            "xgboost",
            "Baseline",
        ]
        assert runner.problems(scheme) == []


@pytest.mark.parametrize(
    "path",
    [p for p in sorted(TITANIC.parent.glob("*.ows")) if b"basedir" in pickled_in(p)],
    ids=lambda path: path.stem,
)
def test_an_example_that_is_copied_without_its_data_says_so(driver, tmp_path, path):
    with runner.opened(Path(shutil.copy(path, tmp_path))) as scheme:
        runner.settle(scheme)
        assert any("File not found" in problem for problem in runner.problems(scheme))


def test_a_tuned_threshold_flows_downstream_and_is_saved_as_literals(driver):
    with runner.opened(TITANIC) as scheme:
        tuner, confusion = node(scheme, "Threshold Tuner"), node(scheme, "Confusion Scores")
        scheme.remove_link(*scheme.find_links(sink_node=confusion))
        channel = "Evaluation Results"
        scheme.new_link(
            tuner, tuner.output_channel(channel), confusion, confusion.input_channel(channel)
        )
        scheme.widget_for_node(tuner).rule_controls.boxes["cost_fn"].setValue(5)
        tuned = cells(sent(scheme, "Threshold Tuner"), *COUNTS)
        assert cells(sent(scheme, "Confusion Scores"), *COUNTS) == tuned
        assert tuned[0] > 349

        scheme.sync_node_properties()
        saved = io.BytesIO()
        scheme.save_to(saved, pickle_fallback=True)
    root = ElementTree.fromstring(saved.getvalue())
    ours = {n.get("id") for n in root.iter("node") if "modeleval" in n.get("qualified_name")}
    formats = [p.get("format") for p in root.iter("properties") if p.get("node_id") in ours]
    assert formats == ["literal"] * 6


@pytest.mark.parametrize("path", sorted(TITANIC.parent.glob("*.ows")), ids=lambda path: path.stem)
def test_it_is_an_example_that_opens_without_a_security_warning(driver, path):
    assert str(path) in {example.abspath() for example in examples.workflows(Config())}
    projects = {node.get("project_name") for node in ElementTree.parse(path).iter("node")}
    assert projects <= {"Orange3", "Orange3-ModelEval"}  # or the canvas offers to install some
    if not hasattr(readwrite, "PickleFallback"):
        return  # the canvas of the installers has no such warning
    heard = []
    with path.open("rb") as file:  # as the canvas first tries to
        Config.workflow_constructor().load_from(
            file,
            runner.registry(),
            error_handler=heard.append,
            warning_handler=heard.append,
            pickle_fallback=readwrite.PickleFallback.RESTRICTED,
        )
    assert heard == []


def test_the_command_prints_scores_and_saves_pictures(tmp_path):
    done = run("--canvas", folder=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Logistic Regression 349 362 126 1,364 0.778" in " ".join(done.stdout.split())
    pictures = sorted((tmp_path / "pictures").iterdir())
    assert [p.stem for p in pictures] == [
        "calibration-diagram",
        "compare-models",
        "confusion-scores",
        "evaluation-report",
        "roc-and-pr-curves",
        "threshold-tuner",
    ]
    assert {QImage(str(p)).width() for p in pictures} == {1100}


def test_the_command_fails_with_a_widgets_error(tmp_path):
    wrong = HOUSING.read_text(encoding="utf-8").replace(
        "owregressionmetrics.OWRegressionMetrics", "owconfusionscores.OWConfusionScores"
    )
    (tmp_path / "wrong.ows").write_text(wrong, encoding="utf-8")
    done = run("wrong.ows", folder=tmp_path)
    assert done.returncode == 1
    assert "This is a regression" in done.stderr


def test_a_file_that_is_no_workflow_is_named(driver, tmp_path):
    (tmp_path / "data.ows").write_text("a,b\n1,2\n")
    with (
        pytest.raises(runner.WorkflowError, match="could not be opened"),
        runner.opened(tmp_path / "data.ows"),
    ):
        pass


def one_widget(folder, widget, settings, form):
    path = folder / "one.ows"
    path.write_text(
        f'<scheme version="2.0" title=""><nodes><node id="0" name="" qualified_name="{widget}" '
        'project_name="Orange3" version="" title="One" position="(0, 0)"/></nodes><links/>'
        f'<node_properties><properties node_id="0" format="{form}">{settings}</properties>'
        "</node_properties></scheme>",
        encoding="utf-8",
    )
    return path


def test_pickled_settings_run_no_code(driver, tmp_path, capsys):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    payload = base64.b64encode(pickle.dumps({"source": MakesAFolder()})).decode()
    path = one_widget(tmp_path, "Orange.widgets.data.owfile.OWFile", payload, "pickle")
    with runner.opened(path):
        assert not (tmp_path / "made").exists()
    assert "One: The settings were not loaded" in capsys.readouterr().err


def test_a_python_script_is_not_run(driver, tmp_path):
    path = one_widget(tmp_path, "Orange.widgets.data.owpythonscript.OWPythonScript", {}, "literal")
    with pytest.raises(runner.WorkflowError, match="Python Script"), runner.opened(path):
        pass


def test_with_a_display_the_command_opens_the_canvas(monkeypatch):
    called = []
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("DISPLAY", ":1")
    monkeypatch.setattr(subprocess, "call", called.append)
    command.main(["--canvas"])
    assert called[0][1:] == ["-m", "Orange.canvas", "--no-welcome", str(TITANIC)]


@pytest.mark.parametrize("late", [False, True])
def test_a_table_that_another_widget_takes_is_built_off_the_gui_thread(driver, monkeypatch, late):
    threads, build = [], Scoring.by_subgroup

    def watched(*arguments):
        threads.append(threading.current_thread())
        return build(*arguments)

    monkeypatch.setattr(Scoring, "by_subgroup", watched)
    with runner.opened(HOUSING) as scheme:
        source = node(scheme, "Regression Metrics")
        # On a busy machine, the canvas's timer can fire before the widget's.
        scheme.widget_for_node(source).lazy_outputs._soon.setInterval(60_000)
        if late:
            runner.settle(scheme)
            scheme.widget_for_node(source).change("select_worst", True)
            runner.settle(scheme)
        sink = scheme.new_node(runner.registry().widget("Orange.widgets.data.owtable.OWTable"))
        table = scheme.widget_for_node(sink)
        scheme.new_link(
            source, source.output_channel("Fold Scores"), sink, sink.input_channel("Data")
        )
        runner.settle(scheme)
        assert len(table.input.table) == 40
    assert threads
    assert threading.main_thread() not in threads


def test_the_examples_tuned_model_survives_save_model_and_load_model(driver, tmp_path):
    saver, loader = driver.create_widget(OWSaveModel), driver.create_widget(OWLoadModel)
    with runner.opened(TITANIC) as scheme:
        tuner = scheme.widget_for_node(node(scheme, "Threshold Tuner"))
        tuner.rule_controls.boxes["cost_fn"].setValue(3)
        driver.send_signal(
            saver.Inputs.model, sent(scheme, "Threshold Tuner", "Model"), widget=saver
        )
        threshold = tuner.threshold
        assert not tuner.Warning.active
    saver.filename = str(tmp_path / "tuned.pkcls")
    saver.do_save()
    loader.add_path(saver.filename)
    loader.open_file()
    labels, probabilities = driver.output(loader, "model")(Table("titanic"), 2)
    assert threshold < 0.4
    assert (labels == (probabilities[:, 1] >= threshold)).all()
