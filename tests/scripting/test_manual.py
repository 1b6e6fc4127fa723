"""The manual's examples give what they show, in a program that has no screen and no Qt set up."""

import os
import re
import subprocess
import sys
from pathlib import Path

from orangecontrib.modeleval import scripting

PAGE = Path(__file__).parents[2] / "doc" / "scripting.md"
_PROGRAM = """
import doctest, pathlib, sys
from AnyQt.QtWidgets import QApplication

page = pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").replace("```", "")
examples = doctest.DocTestParser().get_doctest(page, {}, "manual", None, 0)
failed, _ = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
sys.exit(failed or any(window.isVisible() for window in QApplication.topLevelWidgets()))
"""


def test_every_example_is_a_doctest_and_every_function_has_one():
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert all(block.startswith(">>> ") for block in blocks)
    functions = {name for name in scripting.__all__ if name.islower()}
    assert functions <= set(re.findall(r"(\w+)\(", "".join(blocks)))


def test_the_examples_run_without_a_display(tmp_path):
    # Windows always has a display, and Wine 8 cannot start Qt's plug-in for it.
    screens = () if sys.platform == "win32" else ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-W", "ignore", "-c", _PROGRAM, str(PAGE)],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for name in "report.pdf", "sheets.pdf", "key.pdf":
        assert (tmp_path / name).read_bytes().startswith(b"%PDF")
    assert "data:image/png" in (tmp_path / "report.html").read_text(encoding="utf-8")
