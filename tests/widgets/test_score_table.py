"""The score table's columns, sorting, marks and copies."""

import csv
import io

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QMenu
from pytest import approx

from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from tests.helpers import cross_validated, find_score, make_results


def three_models(**options):
    """Their MAE is 2, 0.5 and 1, and their mean error -2, 0.5 and 0."""
    predicted = [[12, 22, 32, 42], [9.5, 19.5, 29.5, 39.5], [9, 21, 29, 41]]
    return make_results([10, 20, 30, 40], predicted, classes=None, **options)


def columns(widget):
    tables = widget.table.pane.board.tables
    return {column.metric.key: column for table in tables for column in table.scores.columns}


def pasted():
    return list(csv.DictReader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))


@pytest.mark.parametrize("width", [1100, 700])
@pytest.mark.parametrize(
    ("kind", "data", "size"),
    [(OWRegressionMetrics, "housing", 11), (OWConfusionScores, "titanic", 18)],
)
def test_five_scores_come_first_and_one_click_shows_all_unclipped(driver, kind, data, size, width):
    widget = driver.open(kind, cross_validated(data))
    widget.resize(width, 700)
    first = list(columns(widget))
    driver.look_at(widget, widget.table.pane)
    widget.table.pane.all_scores.click()
    QTest.qWait(20)
    assert (len(first), len(columns(widget))) == (5, size)
    assert list(columns(widget))[:5] == first
    assert widget.page.horizontalScrollBar().maximum() == 0
    for table in widget.table.pane.board.tables:
        assert table.horizontalHeader().length() <= table.viewport().width()


def test_the_best_value_follows_each_metrics_direction(driver):
    found = columns(driver.open(OWRegressionMetrics, three_models(), all_scores=True))
    best = {name: found[name].best.index(True) for name in ("MAE", "R2", "Mean error")}
    assert best == {"MAE": 1, "R2": 1, "Mean error": 2}
    assert all(sum(column.best) == 1 for column in found.values())


def test_a_heading_sorts_best_first_then_worst_first_then_as_they_came(driver):
    widget = driver.open(OWRegressionMetrics, three_models())
    driver.look_at(widget, widget.table.pane)
    for expected in "BCA", "ACB", "ABC":
        table, point = find_score(widget, "A", "MAE")
        point.setY(5)
        QTest.mouseClick(table.horizontalHeader().viewport(), Qt.LeftButton, pos=point)
        assert [row.model for row in table.scores.rows] == [*expected, "Baseline"]
    assert list(driver.output(widget).get_column("Model")) == [*"ABC", "Baseline"]


def test_gains_and_fold_figures_can_stand_under_the_scores(driver):
    widget = driver.open(OWRegressionMetrics, three_models(folds=[slice(0, 2), slice(2, 4)]))
    driver.pick(widget, widget.table.pane.details, "Gain over baseline")
    assert [under for _, under in columns(widget)["MAE"].cells] == [
        "8.000 better",
        "9.500 better",
        "9.000 better",
        "",
    ]
    driver.pick(widget, widget.table.pane.details, "Fold mean ± SD")
    assert columns(widget)["MAE"].cells[0] == ("2.000", "2.000 ± 0.000")
    driver.feed(widget, three_models(folds=np.arange(4)))  # leave-one-out
    assert widget.table.pane.details.currentText() == "95% interval"


def test_the_keys_move_the_selected_score(driver):
    widget = driver.open(OWRegressionMetrics, three_models())
    for key in Qt.Key_Right, Qt.Key_Down, Qt.Key_Space:
        QTest.keyClick(widget.table.pane.board.tables[0], key)
        driver.settle(widget)
    assert (widget.model_name, widget.plotted_metric, widget.sorting) == (
        "B",
        "MAE",
        ["MAE", False],
    )


def test_a_copy_has_full_precision_and_names_that_stay_text(driver):
    names = ["=1+1", 'a\t"b"\nc', "1-5"]
    widget = driver.open(OWRegressionMetrics, three_models(names=names), leave_out=True)
    widget.table.copy("Scores")
    assert [row["Model"] for row in pasted()] == ["'=1+1", 'a "b" c', "'1-5", "Baseline"]
    for name in "MAPE", "RMSE high", "Mean error":
        assert [float(row[name]) for row in pasted()] == approx(
            driver.output(widget).get_column(name), rel=1e-15
        )


def test_copying_a_table_gives_what_is_shown(driver):
    widget = driver.open(
        OWRegressionMetrics, three_models(names=["=1+1", "B", "C"]), sorting=["MAE", False]
    )
    QTest.keyClick(widget.board.tables[0], Qt.Key_C, Qt.ControlModifier)
    assert list(pasted()[0]) == ["Model", "MSE", "RMSE", "MAE", "MAPE (%)", "R²"]
    assert [(row["Model"], row["MAE"]) for row in pasted()] == [
        ("B", "0.500"),
        ("C", "1.000"),
        ("'=1+1", "2.000"),
        ("Baseline", "10.000"),
    ]


def test_every_table_can_be_copied(driver):
    widget = driver.open(OWConfusionScores, make_results([0, 1, 1], [0, 0, 1], classes=("@a", "1")))
    widget.table.pane.copy_button.click()
    menu = widget.table.pane.copy_button.findChild(QMenu)
    assert [action.text().split(",")[0] for action in menu.actions()] == [
        "This table",
        "",
        "Scores",
        "Class Scores",
        "Matrix",
    ]
    menu.actions()[-1].trigger()
    menu.close()
    assert pasted()[1] == {"Model": "A", "Actual": "1", "'@a": "1", "1": "1"}
