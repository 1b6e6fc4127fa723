"""The box that tells what is selected, and the two outputs that carry it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from AnyQt.QtWidgets import QWidget
from Orange.widgets import gui

from orangecontrib.modeleval.bridge.data.outputs import is_small, selection_tables
from orangecontrib.modeleval.bridge.results import linked_data
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.util import Floats, Ints, text

if TYPE_CHECKING:
    from .base import ComputingWidget


class Selection:
    """Sends a widget's `selected_data` and `annotated_data`. `hint` says how to select."""

    def __init__(
        self, widget: "ComputingWidget[Any]", hint: str, clear: Callable[[], None]
    ) -> None:
        self._widget, self._hint = widget, hint
        self.box: QWidget = gui.vBox(widget.controlArea, "Selection")
        self.label = gui.widgetLabel(self.box, hint, wordWrap=True)
        self.buttons = gui.hBox(self.box)
        self.clear_button = gui.button(self.box, widget, "Clear", clear, autoDefault=False)
        self.forget()

    def forget(self) -> None:
        self.label.setText(self._hint)
        self.box.setEnabled(False)
        self.clear_button.hide()

    def send(
        self,
        chosen: Ints,
        marked: bool,
        focus: Focus | None = None,
        probabilities: Floats | None = None,
    ) -> None:
        """`chosen` are indices of predictions; `marked`, whether the user has asked for any.

        `focus` is for predictions other than those that the widget evaluates.
        """
        widget, selected, annotated = self._widget, None, None
        data = None if widget.results is None else linked_data(widget.results)
        if data is None:
            self.label.setText("These results hold no data rows to select.")
        else:
            selected, annotated = selection_tables(
                data, focus or widget.current.focus, chosen, probabilities
            )
            sent = (
                f"{text.plural(selected.length if selected else 0, 'row')} sent as Selected Data."
            )
            self.label.setText(sent if marked else self._hint)
        self.box.setEnabled(True)
        self.clear_button.setVisible(marked)
        widget.lazy_outputs.send(widget.Outputs.selected_data, selected, is_small(data))
        widget.lazy_outputs.send(widget.Outputs.annotated_data, annotated, is_small(data))
