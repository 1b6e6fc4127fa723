"""Asking where to save a file, and writing it."""

from pathlib import Path

from AnyQt.QtWidgets import QFileDialog
from Orange.widgets.widget import OWWidget

#: Each format's filter in the file dialog, and its suffixes.
_FORMATS = {
    "PDF": ("PDF (*.pdf)", [".pdf"]),
    "HTML": ("Web page (*.html)", [".html", ".htm"]),
    "XML": ("Moodle XML (*.xml)", [".xml"]),
}


class Saver:
    """It starts in the folder that was used last, and tells of the outcome in the message bar."""

    def __init__(self, widget: OWWidget) -> None:
        self._widget, self._folder = widget, Path.home()

    def ask(self, name: str, kind: str) -> Path | None:
        names, suffixes = _FORMATS[kind]
        dialog = QFileDialog(self._widget, "Save", str(self._folder / (name + suffixes[0])), names)
        dialog.setAcceptMode(QFileDialog.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        if not chosen:
            return None
        # Qt takes the 2 of "report 1.2" for a suffix. No file is replaced unasked.
        path, longer = Path(chosen[0]), Path(chosen[0] + suffixes[0])
        return path if path.suffix.lower() in suffixes or longer.exists() else longer

    def write(self, path: Path, content: bytes) -> None:
        try:
            path.write_bytes(content)
        except OSError as error:
            self._widget.error(
                f"The file could not be saved: {error.strerror}. Choose another folder."
            )
        else:
            self._widget.error()
            self._widget.information("The file is saved.")
            self._folder = path.parent
