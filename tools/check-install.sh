#!/bin/sh
# Installs the last commit as users would, in an environment of its own, and runs it from elsewhere.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"${PYTHON:-python3}" -m venv env
pip="env/bin/python -m pip --quiet --disable-pip-version-check"
$pip install build PyQt6 PyQt6-WebEngine
git clone --quiet "$root" source
env/bin/python -m build --outdir dist source >build.log 2>&1
rm -rf source

for beside in "" Orange3-Educational; do
    [ -z "$beside" ] || $pip install "$beside"
    for source in dist/*.whl dist/*.tar.gz "git+file://$root"; do
        $pip install --no-cache-dir "$source"
        env/bin/python -m orangecontrib.modeleval >scores.txt
        grep -q "^Logistic Regression  *349" scores.txt
        XDG_DATA_HOME=$work/settings QT_QPA_PLATFORM=offscreen QTWEBENGINE_DISABLE_SANDBOX=1 env/bin/python -W ignore - $beside <<'PYTHON'
import sys
from importlib.metadata import entry_points
from pathlib import Path

from orangecontrib.modeleval import runner, widgets
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas.application import examples
from orangecanvas.help.manager import create_html_inventory_provider

application = QApplication(["check"])
folder, found = Path(widgets.__file__).parent, runner.registry().widgets("Model Evaluation")
assert len(found) == len(list(folder.glob("ow*.py"))) > 0
assert len(sys.argv) == 1 or runner.registry().widgets("Educational")

(point,) = (p for p in entry_points(group="orange.canvas.help") if "modeleval" in p.value)
manual = create_html_inventory_provider(point)
QTest.qWait(500)
for widget in found:
    assert (folder / widget.icon).is_file()
    assert Path(manual.search(widget).toLocalFile()).is_file()  # the page that F1 opens

ours = [Path(e.abspath()) for e in examples.workflows(Config()) if "modeleval" in e.abspath()]
assert sorted(ours) == sorted(folder.parent.glob("workflows/*.ows")) != []
for path in ours if len(sys.argv) == 1 else ():
    with runner.opened(path) as scheme:
        runner.settle(scheme)
        assert runner.problems(scheme) == [], path
PYTHON
        echo "ok: $source ${beside:+beside $beside}"
        $pip uninstall --yes Orange3-ModelEval
    done
done
