"""What all widgets promise."""

import ast
import base64
import copy
import re
from html import escape

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QImage
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QTabBar
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from Orange.regression import LinearRegressionLearner
from Orange.widgets.evaluate.owpredictions import OWPredictions
from orangewidget.utils.visual_settings_dlg import VisualSettingsDialog

from orangecontrib.modeleval.core.metrics.base.metric import Metric
from orangecontrib.modeleval.views.curves import CurvePlot
from orangecontrib.modeleval.views.plotting.brush_plot import BrushPlot
from orangecontrib.modeleval.views.plotting.plot import ClickPlot, Plot
from orangecontrib.modeleval.views.threshold.drag_plot import DragPlot
from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.helpers import cells, cross_validated, make_results
from tests.robustness.kinds import ON_NUMBERS, ON_RESULTS

CLASSIFIERS = [OWConfusionScores, OWThresholdTuner, OWCalibrationDiagram, OWROCAndPRCurves]
FOR_ONE_KIND = [OWRegressionMetrics, *CLASSIFIERS]
CLASSIFIERS += [OWCompareModels, OWEvaluationReport]
every_widget = pytest.mark.parametrize("kind", [OWRegressionMetrics, *CLASSIFIERS])
classifiers = pytest.mark.parametrize("kind", CLASSIFIERS)


def right_input(kind):
    return cross_validated("titanic" if kind in CLASSIFIERS else "housing")


def small_input(kind, actual=(0, 1, 1, 0), p=(0.2, 0.9, 0.4, 0.6), **options):
    if kind in CLASSIFIERS:
        return make_results(actual, p=np.array(p), **options)
    return make_results(actual, p, **options | {"classes": None})


def report_of(widget):
    widget.create_report_html()
    return widget.report_html


@pytest.mark.parametrize("kind", FOR_ONE_KIND)
def test_the_wrong_kind_of_input_names_the_widget_to_use(driver, kind):
    widget = driver.open(kind, right_input(kind))
    driver.feed(widget, cross_validated("housing" if kind in CLASSIFIERS else "titanic"))
    (message,) = map(str, widget.Error.active)
    assert ("Regression Metrics" if kind in CLASSIFIERS else "Confusion Scores") in message
    assert widget.page.message.isVisible()
    assert widget.page.message.text().split() == message.split()
    assert not any(driver.outputs(widget))

    driver.feed(widget, right_input(kind))
    assert not widget.Error.active
    assert cells(driver.output(widget), "Model", row=-1) == ["Baseline"]


@every_widget
@pytest.mark.parametrize("bad", [None, {"actual": [], "p": []}, {"actual": [np.nan] * 4}])
def test_no_output_is_left_over(driver, kind, bad):
    widget = driver.open(kind, right_input(kind))
    driver.feed(widget, bad and small_input(kind, **bad))
    assert all(output is None for output in driver.outputs(widget))
    assert bool(widget.Error.active) == (bad is not None)
    assert escape(widget.page.message.text()) in report_of(widget)


@every_widget
def test_only_the_last_of_quick_inputs_counts(driver, kind):
    widget = driver.open(kind)
    for results in right_input(kind), small_input(kind, names=["last"]):
        widget.set_results(results)
        assert widget.isInvalidated()
    driver.settle(widget)
    assert cells(driver.output(widget), "Model") == ["last"]

    widget.set_results(right_input(kind))
    widget.set_results(None)
    widget.shutdown()
    driver.process_events()
    assert all(output is None for output in driver.outputs(widget))


@every_widget
def test_the_input_is_not_modified(driver, kind):
    results = right_input(kind)
    before = copy.deepcopy({k: v for k, v in vars(results).items() if isinstance(v, np.ndarray)})
    names, domain = set(vars(results)), results.data.domain
    driver.outputs(driver.open(kind, results))
    assert (set(vars(results)), results.data.domain) == (names, domain)
    for name, array in before.items():
        assert np.array_equal(getattr(results, name), array)


@every_widget
def test_it_takes_results_from_predictions_with_a_failed_model(driver, kind):
    data = Table("heart_disease" if kind in CLASSIFIERS else "housing")
    learner = NaiveBayesLearner() if kind in CLASSIFIERS else LinearRegressionLearner()
    broken, model = learner(data), learner(data)
    broken.predict = broken.predict_storage = lambda _: (_ for _ in ()).throw(ValueError("broken"))
    model.name = "works"
    source = driver.create_widget(OWPredictions)
    driver.send_signal(source.Inputs.data, data, widget=source)
    driver.send_signal(source.Inputs.predictors, broken, 1, widget=source)
    driver.send_signal(source.Inputs.predictors, model, 2, widget=source)
    widget = driver.open(kind, driver.output(source, "evaluation_results"))
    assert set(driver.output(widget).get_column("Model")) == {"works", "Baseline"}
    assert f"{len(data)} rows." in widget.page.subtitle.text()


@every_widget
def test_weights_have_a_note_and_a_switch(driver, kind):
    plain = driver.output(driver.open(kind, small_input(kind)))
    widget = driver.open(kind, small_input(kind, weights=[1, 1, 5, 1]))
    assert "Test and Score ignores" in widget.page.subtitle.text()
    assert not np.allclose(driver.output(widget).X, plain.X, equal_nan=True)
    assert widget.controls.use_weights.isVisible()
    widget.controls.use_weights.click()
    np.testing.assert_array_equal(driver.output(widget).X, plain.X)


@every_widget
def test_names_stay_text(driver, kind):
    name = "<b>x</b>"
    widget = driver.open(kind, small_input(kind, names=[name], classes=("<i>n</i>", name)))
    report, table = report_of(widget), widget.table.pane.board.tables[0].model()
    assert escape(name) in report
    assert name not in report
    assert "<i>" not in report
    assert escape(name) in table.data(table.index(0, 0), Qt.ToolTipRole)
    for label in widget.findChildren(QLabel):
        assert name not in label.text() or label.textFormat() == Qt.PlainText
    assert cells(driver.output(widget), "Model") == [name]


@every_widget
def test_the_report_has_the_figures_on_screen(driver, kind):
    widget = driver.open(kind, right_input(kind))
    report, table = report_of(widget), widget.table.pane.board.tables[0].model()
    for column in range(table.columnCount()):
        assert table.data(table.index(0, column)) in report
    assert "<img" in report
    assert ("Methods" if kind.name == "Evaluation Report" else "Definitions") in report


@every_widget
def test_save_image_writes_each_format(driver, kind, tmp_path):
    widget = driver.open(kind, right_input(kind))
    assert widget.graph_name == "page.figure"
    for writer in widget.graph_writers:
        writer.write(str(tmp_path / f"image{writer.EXTENSIONS[0]}"), widget.page.figure)
    assert QImage(str(tmp_path / "image.png")).width() > 800
    svg = (tmp_path / "image.svg").read_text(encoding="utf-8")
    assert "<text" in svg
    assert widget.page.headline.text() not in svg
    assert "<image" not in svg
    assert (tmp_path / "image.pdf").stat().st_size > 5000


@every_widget
def test_the_default_view_fits_without_scrolling(driver, kind):
    widget = driver.open(kind, right_input(kind))
    driver.check_minimum_size(widget)
    assert widget.width() <= 1100
    assert widget.height() <= 700
    assert widget.page.horizontalScrollBar().maximum() == 0
    assert widget.page.verticalScrollBar().maximum() == 0 or kind is OWEvaluationReport


@classifiers
def test_choices_are_saved_by_name_as_literals(driver, kind):
    p = np.array([[0.2, 0.9, 0.4, 0.6], [0.1, 0.8, 0.7, 0.3]])
    widget = driver.open(kind, make_results([0, 1, 1, 0], p=p))
    driver.pick(widget, widget.chooser.models, "B")
    driver.pick(widget, widget.chooser.classes, "no")
    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert (saved["model_name"], saved["positive_class"]) == ("B", "no")

    reordered = make_results([1, 0, 0, 1], p=1 - p[::-1], classes=("yes", "no"), names=["B", "A"])
    chooser = driver.open(kind, reordered, **saved).chooser
    assert (chooser.models.currentText(), chooser.classes.currentText()) == ("B", "no")


@classifiers
def test_a_click_on_a_scored_models_row_picks_it(driver, kind):
    p = np.array([[0.2, 0.9], [0.6, 0.7], [np.nan] * 2])
    widget = driver.open(kind, make_results([0, 1], p.round(), p), all_models=True)
    assert widget.Warning.active
    for name in "B", "C", "Baseline":
        table = widget.table.pane.board.tables[0]
        row = [row.model for row in table.scores.rows].index(name)
        QTest.mouseClick(
            table.viewport(),
            Qt.LeftButton,
            pos=table.visualRect(table.scores.index(row, 0)).center(),
        )
        driver.settle(widget)
        assert widget.model_name == widget.chooser.models.currentText() == "B"


@classifiers
def test_a_saved_name_that_is_absent_falls_back_visibly_and_is_kept(driver, kind):
    widget = driver.open(kind, small_input(kind), positive_class="fraud")
    assert widget.chooser.classes.currentText() == "yes (automatic)"
    assert "“fraud” is not available" in widget.page.subtitle.text()
    assert widget.Information.active
    assert widget.positive_class == "fraud"


@every_widget
@pytest.mark.parametrize("is_open", [True, False])
def test_a_report_draws_closed_tabs_and_leaves_the_window_as_it_was(driver, kind, is_open):
    widget = driver.open(kind, right_input(kind))
    QTest.qWait(20)
    before = widget.page.grab().toImage()
    widget.setVisible(is_open)
    pictures = re.findall(r'base64,([^"]*)', report_of(widget))
    assert min(QImage.fromData(base64.b64decode(code)).height() for code in pictures) > 130
    widget.show()
    QTest.qWait(20)
    assert widget.page.grab().toImage() == before


@every_widget
def test_visual_settings_reach_every_plot_and_are_saved(driver, kind):
    widget = driver.open(kind, right_input(kind))
    widget.openVisualSettingsClicked.emit()
    chosen = {
        ("Fonts", "Axis ticks", "Font size"): 15,
        ("Annotations", "Title", "Title"): "<b>Mine",
        ("Figure", "Lines", "Width"): 3,
    }
    widget.findChild(VisualSettingsDialog).apply_settings(chosen.items())
    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert saved["visual_settings"] == chosen

    saved["visual_settings"]["Fonts", "Font family", "Font family"] = "A font that is not here"
    again = driver.open(kind, right_input(kind), **saved)
    again.openVisualSettingsClicked.emit()
    QTest.qWait(20)
    plots = again.findChildren(Plot)
    assert {plot.getAxis("bottom").style["tickFont"].pointSize() for plot in plots} == {15}
    for plot in filter(Plot.isVisible, plots):
        left = plot.getAxis("left")
        assert not left.isVisible() or abs(left.height() - plot.getViewBox().height()) < 2
    assert {plot.thickness for plot in plots} == {3}
    assert again.page.own_title.text() == "<b>Mine"


@every_widget
def test_the_tab_key_reaches_every_control_table_and_plot_that_can_be_used(driver, kind):
    widget, reached = driver.open(kind, right_input(kind)), set()
    for _ in range(60):
        widget.focusNextChild()
        reached.add(widget.focusWidget())
    parts = widget.controlArea.findChildren((QAbstractButton, QComboBox, QAbstractSpinBox))
    parts += [widget.table.pane.board.tables[0], *widget.page.findChildren(QTabBar)]
    parts += [
        plot.parentWidget()
        for plot in widget.findChildren((BrushPlot, ClickPlot, CurvePlot, DragPlot))
    ]
    parts = [
        part
        for part in parts
        if kind is not OWEvaluationReport or not widget.plots.isAncestorOf(part)
    ]
    assert [
        part for part in parts if part.isVisible() and part.isEnabled() and part not in reached
    ] == []


@pytest.mark.parametrize(
    ("kind", "plot", "keys"),
    [(OWRegressionMetrics, "fit", []), (OWCalibrationDiagram, "plot", [Qt.Key_Space])],
)
def test_the_keyboard_selects_rows_in_a_plot(driver, kind, plot, keys):
    results = right_input(kind)
    widget = driver.open(kind, results, **({"binning": "width"} if keys else {}))
    for key in Qt.Key_Right, Qt.Key_Right, *keys:
        QTest.keyClick(getattr(widget, plot).focusProxy(), key)
        driver.settle(widget)
    values, low, high = (
        (results.probabilities[0, :, 1], 0.1, 0.2) if keys else (results.actual, 9.5, 14)
    )
    assert (
        len(driver.output(widget, "selected_data"))
        == np.count_nonzero((low <= values) & (values <= high))
        > 0
    )


def test_the_keyboard_reads_a_curve(driver):
    plots = driver.open(OWROCAndPRCurves, make_results([0, 1, 1, 0], p=[0.2, 0.9, 0.4, 0.6])).plots
    for _ in range(3):
        QTest.keyClick(plots.focusProxy(), Qt.Key_Right)
    assert "TP 1, FN 1, FP 1, TN 1" in plots.readout.text()


@pytest.mark.parametrize("kind", ON_RESULTS)
def test_rewording_the_metrics_changes_no_output_and_no_setting(driver, monkeypatch, kind):
    def sent():
        results = cross_validated("housing" if kind in ON_NUMBERS else "heart_disease")
        widget = driver.open(kind, results, sorting=["MAE" if kind in ON_NUMBERS else "F1", True])
        tables = [table for table in driver.outputs(widget) if isinstance(table, Table)]
        figures = [(repr(table.domain), repr(table.X.tolist())) for table in tables]
        return figures, widget.settingsHandler.pack_data(widget), widget.summary()

    *before, screen = sent()
    monkeypatch.setattr(Metric, "label", property(lambda metric: f"New {metric.key}"))
    *after, reworded = sent()
    assert after == before
    assert "New " in reworded
    assert "New " not in screen
