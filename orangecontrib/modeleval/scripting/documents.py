"""Drawing and saving documents. Only this needs Qt, and it needs no screen."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from AnyQt.QtCore import QEvent, qInstallMessageHandler
from AnyQt.QtWidgets import QApplication

from orangecontrib.modeleval.core.util import InputError

if TYPE_CHECKING:
    from orangecontrib.modeleval.views.plotting.document import Document


@cache
def _own_application() -> QApplication:
    """It lasts as long as the program. On Linux, Qt would end that if it found no display."""
    is_hidden = sys.platform not in ("win32", "darwin") and "QT_QPA_PLATFORM" not in os.environ
    return QApplication(["modeleval", *["-platform", "offscreen"] * is_hidden])


@contextmanager
def drawing() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        raise InputError("Qt can draw a document only in the program's main thread.")
    if not isinstance(QApplication.instance() or _own_application(), QApplication):
        raise InputError("Qt is running without widgets here, so it cannot draw a document.")
    if not _own_application.cache_info().currsize:
        yield
        return
    handler = qInstallMessageHandler(lambda *_: None)  # offscreen, Qt lists what it cannot do
    try:
        yield
    finally:
        QApplication.sendPostedEvents(None, QEvent.DeferredDelete)  # as an event loop would
        qInstallMessageHandler(handler)


def save(make: Callable[[], "Document"], path: str | os.PathLike[str]) -> None:
    """The file's suffix chooses between PDF and HTML."""
    from orangecontrib.modeleval.views.plotting.pdf import pdf_of

    file = Path(path)
    if file.suffix.lower() not in (".pdf", ".html", ".htm"):
        raise InputError("The file's name must end in .pdf or .html.")
    document = make()
    if file.suffix.lower() != ".pdf":
        file.write_bytes(document.html().encode())
        return
    with drawing():
        file.write_bytes(pdf_of(document))
