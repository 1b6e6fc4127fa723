"""The width of the column of controls."""

from AnyQt.QtCore import QEvent, QObject
from AnyQt.QtWidgets import QSizePolicy, QWidget

_GAP = 5  # that Orange leaves beside the scroll bar


class ControlWidth(QObject):
    """Keeps the column as wide as its controls need. Orange's own cuts off those that grow later.

    Sentences wrap to that width, so a new one does not move the page.
    """

    def __init__(self, controls: QWidget) -> None:
        super().__init__(controls)
        controls.setSizePolicy(QSizePolicy.Preferred, QSizePolicy.Preferred)
        controls.installEventFilter(self)

    def eventFilter(self, controls: QWidget, event: QEvent) -> bool:
        if event.type() in (QEvent.LayoutRequest, QEvent.Show):
            scroll_area = controls.parentWidget().parentWidget()
            bar = scroll_area.verticalScrollBar().sizeHint().width() + _GAP
            scroll_area.setMinimumWidth(controls.minimumSizeHint().width() + bar)
        return False
