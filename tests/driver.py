"""Orange's own widget tester, with a few short cuts."""

import os

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QApplication
from Orange.widgets.tests.base import WidgetTest
from orangewidget.settings import set_widget_settings_dir_components

from orangecontrib.modeleval.runner import use_desktop_font


class Driver(WidgetTest):
    """Orange's own widget tester, as a fixture."""

    __test__ = False

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        set_widget_settings_dir_components(os.environ["XDG_DATA_HOME"], "")
        use_desktop_font(QApplication.instance())

    def open(self, kind, results=None, /, **settings):
        widget = self.create_widget(kind, stored_settings=settings)
        widget.show()
        widget.resize(widget.sizeHint())
        self.feed(widget, results)
        return widget

    def feed(self, widget, results):
        self.send_signal(widget.get_signals("inputs")[0].name, results, widget=widget)
        self.settle(widget)

    def settle(self, widget):
        self.wait_until_finished(widget, timeout=120_000)
        self.process_events()
        while any(t.isActive() and not t.interval() for t in widget.findChildren(QTimer)):
            self.process_events()

    def look_at(self, widget, part):
        """Open the tab that holds this part."""
        tabs = widget.page.tabs
        while part.parentWidget() is not tabs:
            part = part.parentWidget()
        tabs.open(part)
        self.settle(widget)

    def forget(self, widget):
        """Let go of a widget that was deleted."""
        self.widgets.remove(widget)
        self.signal_manager.outputs = {
            key: value for key, value in self.signal_manager.outputs.items() if key[0] is not widget
        }
        widget.deleteLater()

    def close_all(self):
        for widget in list(self.widgets):
            widget.onDeleteWidget()
            self.forget(widget)
        self.process_events()

    def output(self, widget, name="scores"):
        return self.get_output(getattr(widget.Outputs, name), widget=widget)

    def outputs(self, widget):
        return [self.get_output(s.name, widget=widget) for s in widget.get_signals("outputs")]

    def pick(self, widget, combo, label):
        index = combo.findText(label)
        assert index >= 0, label
        combo.setCurrentIndex(index)
        combo.activated.emit(index)
        self.settle(widget)
