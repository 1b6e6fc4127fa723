import ast

import numpy as np
import pyqtgraph as pg
import pytest
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtTest import QTest
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
)
from pytest import approx

from orangecontrib.modeleval.views.plotting.plot import Dots
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from tests.helpers import cells, click_score, cross_validated, items, make_results


def drag(driver, widget, plot, start, end, keys=Qt.NoModifier):
    driver.look_at(widget, plot)
    first, last = (
        plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(*point)))
        for point in (start, end)
    )
    QTest.mousePress(plot.viewport(), Qt.LeftButton, keys, first)
    QTest.mouseRelease(plot.viewport(), Qt.LeftButton, keys, last)
    driver.settle(widget)


def selected_rows(driver, widget):
    table = driver.output(widget, "selected_data")
    return table and table.get_column("row").tolist()


def five(**options):
    """The errors are 1, -2, 0, 8 and -4."""
    return make_results([10, 20, 30, 40, 50], [9, 22, 30, 32, 54], classes=None, **options)


def test_the_plots_draw_every_row(driver):
    results = cross_validated("housing")
    widget = driver.open(OWRegressionMetrics, results)
    driver.pick(widget, widget.chooser.models, "Other")
    driver.pick(widget, widget.columns, "LSTAT")
    driver.look_at(widget, widget.errors)
    (fit,), (against,) = (items(figure.plot, Dots) for figure in (widget.fit, widget.errors))
    errors = results.actual - results.predicted[1]
    assert fit.points.tolist() == [results.actual.tolist(), results.predicted[1].tolist()]
    assert against.points == approx(
        np.array([results.data.get_column("LSTAT")[results.row_indices], errors])
    )
    bins = widget.evaluation.histogram
    assert bins.rows.tolist() == np.histogram(errors, bins.edges)[0].tolist()


@pytest.mark.parametrize(
    ("score", "reach"), [("MAE", 3), ("RMSE", 17**0.5), ("Max error", 8), ("Median AE", 2)]
)
def test_the_band_reaches_as_far_as_the_selected_score(driver, score, reach):
    widget = driver.open(OWRegressionMetrics, five(), plotted_metric=score)
    (band,) = items(widget.fit.plot, pg.FillBetweenItem)
    (x, low), (_, high) = (edge.getData() for edge in band.curves)
    assert [*(x - low), *(high - x)] == approx([reach] * 2 * len(x))


def test_every_score_has_its_own_picture(driver):
    widget, pictures = driver.open(OWRegressionMetrics, cross_validated("housing")), set()
    for metric in widget.evaluation.sheet.metrics:
        widget.board.picked.emit(widget.board.rows[0], metric)
        image = widget.fit.grab().toImage()
        pictures.add(image.constBits().asstring(image.sizeInBytes()))
    assert len(pictures) == 11


def test_the_selected_score_is_drawn_with_its_folds(driver):
    widget = driver.open(OWRegressionMetrics, cross_validated("housing"), plotted_metric="R2")
    assert widget.panel.equation.accessibleName().startswith("R² = 1 − ")
    driver.look_at(widget, widget.table.pane)
    click_score(widget, "Linear", "MAE")
    plot, scores, folds = (
        widget.table.pane.figure.plot,
        driver.output(widget),
        driver.output(widget, "fold_scores"),
    )
    assert [i.getData()[0][0] for i in items(plot, pg.ScatterPlotItem)] == scores.get_column(
        "MAE"
    ).tolist()
    by_fold = folds.get_column("MAE").reshape(3, 10)
    assert np.array([dots.points[0] for dots in items(plot, Dots)]) == approx(by_fold)
    assert scores.get_column("MAE fold mean") == approx(by_fold.mean(axis=1))
    assert scores.get_column("MAE fold SD") == approx(by_fold.std(axis=1, ddof=1))
    assert cells(folds, "Model", "Fold", row=-1) == ["Baseline", "10"]
    assert (folds.get_column("MAE low") < folds.get_column("MAE")).all()


def test_boxes_and_clicks_in_any_plot_select_rows(driver):
    widget = driver.open(OWRegressionMetrics, five())
    drag(driver, widget, widget.fit.plot, (15, 15), (35, 35))
    assert selected_rows(driver, widget) == [1, 2]
    drag(driver, widget, widget.errors.plot, (54, -4), (54, -4), Qt.ShiftModifier)
    assert selected_rows(driver, widget) == [1, 2, 4]
    assert cells(driver.output(widget, "selected_data"), "Predicted (A)", "Error (A)") == [22, -2]
    assert widget.evaluation.histogram.selected.sum() == len(widget.evaluation.fit.selected.x) == 3

    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert selected_rows(driver, driver.open(OWRegressionMetrics, five(), **saved)) == [1, 2, 4]
    drag(driver, widget, widget.errors.histogram, (0.2, 0.5), (0.2, 8.2))
    assert selected_rows(driver, widget) == [0, 3]
    drag(driver, widget, widget.fit.plot, (50, 12), (50, 12))
    assert selected_rows(driver, widget) is None
    assert driver.output(widget, "annotated_data").get_column("Error (A)").tolist() == [
        1,
        -2,
        0,
        8,
        -4,
    ]


def test_the_worst_rows_are_sent_with_their_shares_told(driver):
    widget = driver.open(OWRegressionMetrics, five(), worst=2)
    driver.look_at(widget, widget.largest)
    widget.controls.select_worst.click()
    assert selected_rows(driver, widget) == [3, 4]
    assert (
        "40.0% of all, and make up 80.0% of MAE and 94.1% of MSE" in widget.largest.summary.text()
    )
    widget.controls.worst.setValue(99)
    widget.refresh()
    assert selected_rows(driver, widget) == [0, 1, 2, 3, 4]
    widget.selector.clear_button.click()
    assert selected_rows(driver, widget) is None


def test_a_row_that_was_tested_twice_is_one_of_the_worst_once(driver):
    results = five(row_indices=np.array([0, 1, 2, 4, 4]))
    widget = driver.open(OWRegressionMetrics, results, worst=2, select_worst=True)
    assert selected_rows(driver, widget) == [1, 4]
    assert driver.output(widget, "selected_data").get_column("Error (A)").tolist() == [-2, 8]


def test_leaving_rows_out_changes_the_view_and_says_so_but_not_the_outputs(driver):
    widget = driver.open(OWRegressionMetrics, five(), worst=1)
    widget.controls.leave_out.click()
    assert cells(driver.output(widget), "MAE", "RMSE") == approx([3, 17**0.5])
    table = widget.table.pane.board.tables[0].model()
    assert [table.index(0, column).data() for column in (2, 3)] == ["2.291", "1.750"]
    assert widget.page.headline.text().endswith("1.750")
    driver.look_at(widget, widget.largest)
    assert "RMSE falls by 44%" in widget.largest.effect.text()
    assert "MAE falls by 42%" in widget.largest.effect.text()
    widget.create_report_html()
    assert "The table leaves out the row that A predicts worst" in widget.report_html

    again = driver.open(OWRegressionMetrics, five(), worst=99, leave_out=True)
    assert "leaves out the 4 rows" in again.page.messages.text()


def test_many_rows_are_drawn_as_a_density_and_can_still_be_selected(driver):
    actual, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    widget = driver.open(OWRegressionMetrics, make_results(actual, actual + noise, classes=None))
    assert items(widget.fit.plot, pg.ImageItem)
    assert not items(widget.fit.plot, Dots)
    cloud = widget.evaluation.fit
    expected = np.histogram2d(actual, actual + noise, 120, [cloud.x_span, cloud.y_span])[0]
    assert (cloud.rows.density == expected).all()
    drag(driver, widget, widget.fit.plot, (0, -5), (5, 5))
    assert len(selected_rows(driver, widget)) == approx(10_000, rel=0.05)


@pytest.mark.parametrize(("name", "missing"), [("kind", 1), ("when", 0), ("empty", 5), ("gone", 0)])
def test_errors_can_be_plotted_against_any_column(driver, name, missing):
    features = [DiscreteVariable("kind", ["<b>a", "b"]), ContinuousVariable("empty")]
    domain = Domain(features, ContinuousVariable("y"), [TimeVariable("when"), StringVariable("id")])
    columns = np.array([[0, 1, 1, np.nan, 0], [np.nan] * 5]).T
    metas = np.array([[86400.0 * 400 * n, "x"] for n in range(5)], dtype=object)
    results = five(domain=domain, data=Table.from_numpy(domain, columns, np.zeros(5), metas))
    widget = driver.open(OWRegressionMetrics, results, against=name)
    driver.look_at(widget, widget.errors)
    widget.grab()
    assert widget.columns.findText("id") < 0
    assert widget.columns.currentText() == name.replace("gone", "Predicted value")
    assert widget.evaluation.against.missing == missing
    assert ("Not drawn" in widget.errors.caption.text()) == bool(missing)


def test_errors_of_a_time_read_as_durations_and_go_out_in_seconds(driver):
    days = 86400 * np.array([[18_000, 18_030, 18_100], [18_003, 18_027, 18_103]])
    results = make_results(*days, classes=None, domain=Domain([], TimeVariable("due")))
    widget = driver.open(OWRegressionMetrics, results)
    table = widget.table.pane.board.tables[0].model()
    assert [table.index(0, n).data() for n in (1, 2, 3)] == [
        "9.000 days²",
        "3.000 days",
        "3.000 days",
    ]
    assert "the mean, 2019-05-27" in widget.page.subtitle.toolTip()
    assert cells(driver.output(widget), "MAE") == [3 * 86400]


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ([5], [5]),
        ([5, 5], [5, 5]),
        ([1, 2], [1e200, 1]),
        ([1e308, -1e308], [-1e308, 1e308]),
        ([1e-300, 0], [0, 0]),
    ],
)
def test_odd_numbers_are_drawn_in_every_view(driver, actual, predicted):
    results = make_results(actual, predicted, classes=None)
    widget = driver.open(
        OWRegressionMetrics, results, leave_out=True, select_worst=True, all_scores=True
    )
    for page in widget.errors, widget.largest:
        driver.look_at(widget, page)
        widget.grab()
    assert not widget.Error.active
    assert "nan" not in widget.largest.summary.text() + widget.largest.effect.text()


def test_a_model_worse_than_the_mean_is_called_out(driver):
    widget = driver.open(OWRegressionMetrics, make_results([1, 2, 3], [3, 2, 1], classes=None))
    assert "worse than always predicting the mean" in widget.page.messages.text()
    assert widget.Warning.active
    assert driver.output(widget, "fold_scores") is None


def test_the_same_rows_stay_selected_for_another_model(driver):
    results = make_results([10, 20, 30], [[10, 28, 30], [15, 20, 22]], classes=None)
    widget = driver.open(OWRegressionMetrics, results)
    drag(driver, widget, widget.fit.plot, (20, 28), (20, 28))
    driver.pick(widget, widget.chooser.models, "B")
    assert cells(driver.output(widget, "selected_data"), "row", "Error (B)") == [1, 0]
