"""Run a workflow offscreen: print the add-on's score tables and save a picture of each widget."""

import argparse
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from orangecontrib.modeleval.workflows import TITANIC


def has_display() -> bool:
    if os.environ.get("QT_QPA_PLATFORM", "").startswith("offscreen"):
        return False
    on_desktop = sys.platform in ("win32", "darwin")
    return on_desktop or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def use_offscreen() -> None:
    """Call it before Qt starts. Offscreen on Windows, Qt finds no fonts unless it is told where."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "win32":
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))


def _print_any_letter() -> None:
    """A pipe or a file gets UTF-8; on Windows it would get a code page that lacks most letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_chosen = sys.stdout.isatty() or "PYTHONIOENCODING" in os.environ
        sys.stdout.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m orangecontrib.modeleval", description=__doc__)
    parser.add_argument(
        "workflow", nargs="?", type=Path, default=TITANIC, help="an .ows file (default: Titanic)"
    )
    parser.add_argument(
        "--canvas", action="store_true", help="open it on Orange's canvas if there is a display"
    )
    parser.add_argument(
        "--pictures", type=Path, default=Path("pictures"), help="their folder (default: pictures)"
    )
    parser.add_argument(
        "--timeout", type=float, default=300, help="seconds to wait for the widgets (default: 300)"
    )
    args = parser.parse_args(argv)
    if not args.workflow.is_file():
        parser.error(f"there is no file {args.workflow}")

    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")  # it cannot start as root
    if args.canvas and has_display():
        canvas = [sys.executable, "-m", "Orange.canvas", "--no-welcome", str(args.workflow)]
        return subprocess.call(canvas)

    use_offscreen()
    _print_any_letter()
    from .runner import run

    return run(args.workflow, args.pictures, args.timeout)


if __name__ == "__main__":
    sys.exit(main())
