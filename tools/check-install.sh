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
        QT_QPA_PLATFORM=offscreen QTWEBENGINE_DISABLE_SANDBOX=1 env/bin/python -W ignore - $beside <<'PYTHON'
import sys
from pathlib import Path

from orangecontrib.modeleval import runner, widgets
from Orange.canvas.config import Config
from orangecanvas.application import examples

folder, found = Path(widgets.__file__).parent, runner.registry().widgets("Model Evaluation")
assert len(found) == 10 and all((folder / widget.icon).is_file() for widget in found)
assert len(list(folder.parent.glob("help/widgets/*.html"))) == 10
assert len(list(folder.parent.glob("workflows/data/*.csv"))) == 6
assert sum("modeleval" in example.abspath() for example in examples.workflows(Config())) == 12
assert len(sys.argv) == 1 or runner.registry().widgets("Educational")
PYTHON
        echo "ok: $source ${beside:+beside $beside}"
        $pip uninstall --yes Orange3-ModelEval
    done
done
