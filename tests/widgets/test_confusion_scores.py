import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest

from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from tests.helpers import cells, cross_validated, make_results


def click(widget, row, column, keys=Qt.NoModifier):
    grid = widget.matrix.grid
    point = grid.visualRect(grid.model().index(row, column)).center()
    QTest.mouseClick(grid.viewport(), Qt.LeftButton, keys, point)


def test_the_cells_are_named_for_the_positive_class(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"))

    def named():
        matrix = widget.matrix.cells
        return [(matrix.kind(*at).name, matrix.data(matrix.index(*at))) for at in np.ndindex(2, 2)]

    assert named() == [("TP", "349"), ("FN", "362"), ("FP", "126"), ("TN", "1,364")]
    assert widget.page.title.text() == "Positive class “yes”"
    driver.pick(widget, widget.chooser.classes, "no")
    assert named() == [("TP", "1,364"), ("FN", "126"), ("FP", "362"), ("TN", "349")]


def test_clicked_cells_send_their_rows(driver):
    results = cross_validated("titanic")
    widget = driver.open(OWConfusionScores, results)
    assert driver.output(widget, "selected_data") is None

    click(widget, 0, 1)
    missed = results.row_indices[(results.actual == 1) & (results.predicted[0] == 0)]
    assert set(driver.output(widget, "selected_data").ids) == set(results.data.ids[missed])
    click(widget, 1, 0, Qt.ControlModifier)
    assert driver.output(widget, "annotated_data").get_column("Selected").sum() == 362 + 126

    driver.pick(widget, widget.chooser.models, "Other")
    assert (
        len(driver.output(widget, "selected_data"))
        == (results.actual != results.predicted[1]).sum()
    )
    widget.clear_button.click()
    assert driver.output(widget, "selected_data") is None
    assert len(driver.output(widget, "annotated_data")) == 2201


def test_a_selection_is_saved_and_survives_reordered_classes(driver):
    widget = driver.open(OWConfusionScores, make_results([0, 1, 2], [1, 1, 0], classes="abc"))
    click(widget, 0, 0)
    click(widget, 0, 1, Qt.ShiftModifier)
    saved = widget.settingsHandler.pack_data(widget)
    again = driver.open(
        OWConfusionScores, make_results([2, 0, 1], [0, 0, 2], classes="bca"), **saved
    )
    assert driver.output(again, "selected_data").X.tolist() == [[0]]
    marked = {(index.row(), index.column()) for index in again.matrix.grid.selectedIndexes()}
    assert marked == {(2, 0), (2, 2)}


def test_many_classes_start_on_averages(driver):
    widget = driver.open(OWConfusionScores, cross_validated("iris"))
    assert cells(driver.output(widget), "Class") == ["All classes (macro average)"]
    driver.pick(widget, widget.chooser.classes, "Iris-setosa")
    assert cells(driver.output(widget), "Class", "TP", "TN") == ["Iris-setosa", 50, 100]


def test_a_small_window_still_saves_the_whole_matrix(driver):
    widget = driver.open(OWConfusionScores, cross_validated("zoo"))
    widget.resize(700, 400)
    driver.process_events()
    grid = widget.matrix.grid
    assert grid.viewport().rect().contains(grid.visualRect(grid.model().index(6, 6)))


def test_results_without_data_still_give_scores(driver):
    widget = driver.open(OWConfusionScores, make_results([0, 1], [1, 1], data=None))
    click(widget, 0, 0)
    assert cells(driver.output(widget), "TP") == [1]
    assert driver.output(widget, "selected_data") is None
    assert "no data rows" in widget.selection_label.text()
