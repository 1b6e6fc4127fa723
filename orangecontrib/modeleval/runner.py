"""Running a workflow on Orange's own machinery, without the canvas window."""

import re
import sys
import time
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType

import Orange.widgets.utils.webview  # noqa: F401  (Qt wants it before the application exists)
from AnyQt.QtCore import QEvent, qInstallMessageHandler
from AnyQt.QtGui import QFont, QFontInfo
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from Orange.widgets.widget import OWWidget
from orangecanvas.registry import WidgetRegistry
from orangewidget.settings import set_widget_settings_dir_components
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from orangecontrib.modeleval.workflows.loading import load


class WorkflowError(Exception):
    """A workflow could not be opened, or did not finish."""


@cache
def registry() -> WidgetRegistry:
    result = WidgetRegistry()
    Config.widget_discovery(result).run(Config.widgets_entry_points())
    return result


@contextmanager
def opened(path: Path) -> Iterator[WidgetsScheme]:
    """The workflow with all its widgets made. It runs no code from the file."""
    scheme = WidgetsScheme()
    scheme.set_runtime_env("basedir", str(path.resolve().parent))
    try:
        scheme.signal_manager.pause()
        try:
            for lost in load(scheme, path, registry()):
                print(lost, file=sys.stderr)
        except Exception as error:
            raise WorkflowError(f"{path} could not be opened: {error!r}") from error
        for node in scheme.nodes:
            scheme.widget_for_node(node)
        scheme.signal_manager.resume()
        yield scheme
    finally:
        scheme.clear()
        QApplication.sendEvent(scheme, QEvent(QEvent.Close))
        QTest.qWait(0)


def settle(scheme: WidgetsScheme, timeout: float = 240) -> None:
    """Wait until no widget is computing and no signal is on its way."""
    manager, deadline, calm = scheme.signal_manager, time.monotonic() + timeout, 0
    while calm < 3:  # some widgets start their work from a timer
        QTest.qWait(20)
        busy = manager.pending_nodes() + manager.invalidated_nodes() + manager.active_nodes()
        calm = 0 if busy else calm + 1
        if busy and time.monotonic() > deadline:
            titles = ", ".join(sorted({node.title for node in busy}))
            raise WorkflowError(f"Still working after {timeout:g} seconds: {titles}")


def problems(scheme: WidgetsScheme) -> list[str]:
    """The error messages that the widgets show."""
    return [
        f"{node.title}: {message}"
        for node in scheme.nodes
        for message in scheme.widget_for_node(node).Error.active
    ]


def our_widgets(scheme: WidgetsScheme) -> list[tuple[str, OWWidget]]:
    """The add-on's widgets, with their titles on the canvas."""
    result = ((node.title, scheme.widget_for_node(node)) for node in scheme.nodes)
    return [pair for pair in result if type(pair[1]).__module__.startswith(f"{__package__}.")]


def use_desktop_font(application: QApplication) -> None:
    """Offscreen, the size of the default font differs between versions of Qt.

    On Windows it is also of whichever family comes first in the alphabet.
    """
    font = application.font()
    if sys.platform == "win32":
        usual = "Segoe UI", "Arial", "DejaVu Sans"
        font.setFamily(next((f for f in usual if QFontInfo(QFont(f)).family() == f), font.family()))
    font.setPixelSize(12)
    application.setFont(font)


def _file_stem(title: str) -> str:
    """Thai vowels are marks, not letters. Windows keeps a few names for its devices."""
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in title.lower())
    stem = "-".join("".join(kept).split())[:80] or "widget"
    return f"{stem}-widget" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem


def save_picture(widget: OWWidget, title: str, folder: Path, taken: set[Path]) -> Path:
    stem = _file_stem(title)
    path = folder / f"{stem}.png"
    if path in taken:
        path = folder / f"{stem}-{len(taken) + 1}.png"
    taken.add(path)
    widget.show()
    widget.resize(widget.sizeHint())
    QTest.qWait(100)
    folder.mkdir(parents=True, exist_ok=True)
    if not widget.grab().save(str(path)):
        raise WorkflowError(f"{path} could not be written")
    widget.hide()
    return path


def _show_results(scheme: WidgetsScheme, pictures: Path) -> None:
    taken: set[Path] = set()
    for title, widget in our_widgets(scheme):
        print(f"== {title} ==")
        print(widget.summary() if widget.evaluation else widget.page.message.text())
        print(f"Picture: {save_picture(widget, title, pictures, taken)}\n")


def run(path: Path, pictures: Path, timeout: float) -> int:
    """The exit status is 1 if the workflow does not run, or any widget shows an error."""
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform lists what it cannot do
    application = QApplication(["modeleval"])
    use_desktop_font(application)
    warnings.simplefilter("ignore")  # Orange warns its own developers of much
    errors: list[str] = []

    def record(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        errors.append(f"A widget raised {error!r}")

    # Closing a widget stores its settings as the defaults; the user's own must stay as they are.
    with TemporaryDirectory() as settings:
        set_widget_settings_dir_components(settings, "")
        try:
            with opened(path) as scheme:
                sys.excepthook = record
                settle(scheme, timeout)
                _show_results(scheme, pictures)
                errors += problems(scheme)
        except (WorkflowError, OSError) as error:
            errors.append(str(error))
    for message in errors:
        print(message, file=sys.stderr)
    return 1 if errors else 0
