"""What holds for the first screen of every widget."""

import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAction, QLabel, QWidget
from Orange.data import Table
from Orange.modelling import KNNLearner

from orangecontrib.modeleval.views.plotting.plot import Plot
from tests.helpers import cross_validated, give_learner
from tests.robustness.kinds import ALL_WIDGETS

pytestmark = pytest.mark.parametrize("kind", ALL_WIDGETS, ids=lambda kind: kind.name)


def filled(driver, kind, **settings):
    results = cross_validated("housing" if kind.name.startswith("Regression") else "heart_disease")
    value = results
    if kind.get_signals("inputs")[0].type is Table:
        imports = kind.name.startswith("Import")
        value = (
            results.get_augmented_data(results.learner_names, include_attrs=False)
            if imports
            else Table("iris")
        )
    widget = driver.open(kind, value, **settings)
    give_learner(driver, widget, KNNLearner())
    return resized(driver, widget, 1100, 700)


def resized(driver, widget, width, height):
    widget.resize(width, height)
    for _ in range(10):  # a layout's change reaches one more parent in each turn
        driver.settle(widget)
    return widget


def test_the_figure_takes_a_quarter_of_the_page_and_all_fits_a_small_window(driver, kind):
    widget = filled(driver, kind)
    page = widget.page
    assert page.figure.width() * page.figure.height() > 0.25 * page.width() * page.height()
    assert page.messages.isHidden()
    resized(driver, widget, 900, 600)
    assert (widget.width(), widget.height()) == (900, 600)
    assert page.horizontalScrollBar().maximum() == page.verticalScrollBar().maximum() == 0


def test_no_control_is_cut_off_and_the_column_can_be_hidden(driver, kind):
    widget = filled(driver, kind)
    controls = widget.controlArea
    for change in (
        lambda: None,
        lambda: widget.more.link.setChecked(True),
        lambda: controls.layout().addWidget(QLabel("A control that comes late and is wide " * 2)),
        widget.zoom_buttons.larger.click,
    ):
        change()
        resized(driver, widget, 800, 450)
        assert controls.width() <= controls.parentWidget().width()
    widget.findChild(QAction, "action-show-control-area").trigger()
    assert resized(driver, widget, 800, 450).page.width() > 750


def test_an_empty_widget_says_in_one_sentence_what_to_connect(driver, kind):
    words = driver.open(kind).page.message.text()
    assert words.startswith("Connect ")
    assert words.count(".") == 1


def test_the_zoom_enlarges_all_text_and_is_saved(driver, kind):
    widget = filled(driver, kind)
    parts = [part for part in widget.page.findChildren(QWidget) if part.isVisible()]

    def heights():
        ticks = [plot.tick_metrics for plot in widget.findChildren(Plot)]
        return [metrics.height() for metrics in (*ticks, *(part.fontMetrics() for part in parts))]

    before = heights()
    for _ in range(2):
        QTest.mouseClick(widget.zoom_buttons.larger, Qt.LeftButton)
    assert min(new / old for new, old in zip(heights(), before, strict=True)) > 1.3
    assert widget.settingsHandler.pack_data(widget)["text_zoom"] == 150


def test_every_tab_can_be_reached_by_keyboard_and_saved_as_a_picture(driver, kind, tmp_path):
    widget = filled(driver, kind)
    bar, opened = widget.page.tabs.bar, []
    for _ in range(bar.count()):
        opened.append(bar.currentIndex())
        widget.graph_writers[0].write(str(tmp_path / "figure.png"), widget.page.figure)
        assert (tmp_path / "figure.png").stat().st_size > 5000
        QTest.keyClick(bar, Qt.Key_Right)
        driver.settle(widget)
    assert set(opened) == set(filter(bar.isTabVisible, range(bar.count())))
