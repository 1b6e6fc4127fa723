"""What each release stored opens whole in this one."""

import ast
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.base import Model
from pytest import approx

from orangecontrib.modeleval import runner
from tests.stored.record import FOLDER, outputs, simulated

WORKFLOWS = sorted(FOLDER.glob("*.ows"))

#: The figures of a release that a later one corrected. The changelog has each.
CORRECTED = {
    "0.3.0": {
        # The baseline under costs.
        "Confusion Scores: Scores",
        "Confusion Scores: Class Scores",
        "Confusion Scores: Fold Scores",
        "Threshold Tuner: Scores",
        # One map for all rows, and the difference of the table's own figures.
        "Calibration Diagram: Evaluation Results",
        "Compare Models: Differences",
    }
}
#: The widgets whose settings gave a wrong result, and now give a message.
REFUSED = {"0.3.0": ["Three-Way Split"]}  # by group and time, it trained on later rows


def stored_settings(path):
    """It fails for settings of ours that are not literals."""
    root = ElementTree.parse(path).getroot()
    titles = {
        n.get("id"): n.get("title")
        for n in root.iter("node")
        if "modeleval" in n.get("qualified_name")
    }
    return {
        titles[p.get("node_id")]: ast.literal_eval(p.text)
        for p in root.iter("properties")
        if p.get("node_id") in titles
    }


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_a_workflow_gives_its_outputs_and_again_after_saving(driver, tmp_path, path):
    with runner.opened(path) as scheme:
        found = outputs(scheme)
        refused = [problem.split(":")[0] for problem in runner.problems(scheme)]
        assert refused == REFUSED.get(path.stem, [])
        scheme.sync_node_properties()
        with (tmp_path / "again.ows").open("wb") as file:
            scheme.save_to(file, pickle_fallback=True)
    for output, expected in json.loads(path.with_suffix(".json").read_text()).items():
        is_corrected = output in CORRECTED.get(path.stem, ())
        for name, value in () if output.split(":")[0] in refused else expected.items():
            if name in ("name", "rows", "labels", "Threshold"):
                assert found[output][name] == approx(value), (output, name)
            else:
                assert is_corrected or found[output][name] == approx(value), (output, name)

    saved = stored_settings(tmp_path / "again.ows")
    for title, settings in stored_settings(path).items():
        for may_change in "threshold", "tuned", "__version__":
            settings.pop(may_change, None)
        assert {name: saved[title][name] for name in settings} == settings
    with runner.opened(tmp_path / "again.ows") as scheme:
        assert outputs(scheme) == found


def test_the_newest_workflow_changes_every_setting(driver):
    stored = stored_settings(WORKFLOWS[-1])
    with runner.opened(WORKFLOWS[-1]) as scheme:
        widgets = dict(runner.our_widgets(scheme))
        assert len(widgets) == len(runner.registry().widgets("Model Evaluation"))
        for title, widget in widgets.items():
            own = {
                n: s
                for n, s in widget.settingsHandler.provider.settings.items()
                if n not in ("savedWidgetGeometry", "controlAreaVisible")
            }
            assert [
                name for name, s in own.items() if stored[title].get(name, s.default) == s.default
            ] == []


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.pickle")), ids=lambda path: path.stem)
def test_saved_models_decide_as_they_did(path):
    for model, labels, probabilities in pickle.loads(path.read_bytes()):
        found = model(simulated(), Model.ValueProbs)
        assert found[0].tolist() == labels
        assert found[1] == approx(np.array(probabilities))
