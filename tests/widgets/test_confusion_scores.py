import ast

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from pytest import approx
from sklearn import metrics

from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from tests.core.helpers import COUNTS
from tests.helpers import cells, click_score, cross_validated, make_results


def click(widget, row, column, keys=Qt.NoModifier):
    grid = widget.matrix.grid
    point = grid.visualRect(grid.model().index(row, column)).center()
    QTest.mouseClick(grid.viewport(), Qt.LeftButton, keys, point)


def test_the_cells_are_named_for_the_positive_class(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"))

    def named():
        matrix = widget.matrix.cells
        return [(matrix.kind(*at), matrix.data(matrix.index(*at))) for at in np.ndindex(2, 2)]

    assert named() == [("TP", "349"), ("FN", "362"), ("FP", "126"), ("TN", "1,364")]
    assert widget.page.headline.text() == "Linear is right for 1,713 of 2,201 rows"
    assert widget.page.subtitle.text().startswith("Positive class: survived = yes")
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
    widget.selector.clear_button.click()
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
    assert "no data rows" in widget.selector.label.text()


def texts(widget):
    matrix = widget.matrix.cells
    return [[matrix.words(a, p) for p in range(matrix.size + 1)] for a in range(matrix.size + 1)]


@pytest.mark.parametrize(
    ("label", "normalize", "shown"),
    [
        ("Counts", None, "349"),
        ("Share of actual", "true", "49.1%"),
        ("Share of predicted", "pred", "73.5%"),
        ("Share of all", "all", "15.9%"),
    ],
)
def test_the_matrix_and_its_output_show_counts_or_shares(driver, label, normalize, shown):
    results = cross_validated("titanic")
    widget = driver.open(OWConfusionScores, results)
    driver.pick(widget, widget.measures, label)
    assert texts(widget)[0][::2] == [shown, "711"]
    assert texts(widget)[2] == ["475", "1,726", "2,201"]
    table = driver.output(widget, "matrix")
    expected = metrics.confusion_matrix(results.actual, results.predicted[0], normalize=normalize)
    assert approx(expected) == table.X
    assert (
        [v.name for v in table.domain.attributes]
        == list(table.get_column("Actual"))
        == ["no", "yes"]
    )


def test_classes_may_be_named_like_the_matrixs_own_columns(driver):
    widget = driver.open(
        OWConfusionScores, make_results([0, 1], [0, 0], classes=("Actual", "Model"))
    )
    assert driver.output(widget, "matrix").X.tolist() == [[1, 0], [1, 0]]


@pytest.mark.parametrize(
    ("score", "above", "below"),
    [("Precision", "TP", "TP FP"), ("Specificity", "TN", "FP TN"), ("F1", "TP", "TP FN FP")],
)
def test_clicking_a_bar_outlines_its_cells(driver, score, above, below):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"))
    matrix, before = widget.matrix.cells, widget.matrix.grab().toImage()
    place = [bar.label for bar in widget.bars.bars].index(score)
    QTest.mouseClick(widget.bars, Qt.LeftButton, pos=widget.bars.rect_of(place).center().toPoint())
    assert widget.panel.equation.accessibleName().startswith(f"{score} = ")
    for side, expected in enumerate((above, below)):
        lit = [matrix.kind(*at) for at in np.ndindex(2, 2) if matrix.lighting(*at)[side]]
        assert lit == expected.split()
    assert widget.matrix.grab().toImage() != before
    for _ in range(place):
        QTest.keyClick(widget.bars, Qt.Key_Up)
    assert widget.matrix.grab().toImage() == before


def test_the_bars_and_the_icons_show_the_counts_of_the_output(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"), plotted_metric="F1")
    scores, names = driver.output(widget), ["Accuracy", "Precision", "Recall", "Specificity", "F1"]
    assert [bar.estimate.value for bar in widget.bars.bars] == cells(scores, *names)
    assert "Baseline: 0.677" in widget.bars.tooltip_of(widget.bars.bars[0])
    assert widget.icons.counts == [349, 362, 126, 1364]
    assert widget.panel.equation.accessibleName() == (
        "F1 = 2 × Precision × Recall / (Precision + Recall) "
        "= 2 × 0.73474 × 0.49086 / (0.73474 + 0.49086) = 0.589"
    )


def test_the_formula_panel_works_with_the_users_numbers(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"))
    driver.look_at(widget, widget.table.pane)
    click_score(widget, "Linear", "Precision")
    working = widget.table.pane.panel
    assert (
        working.equation.accessibleName()
        == "Precision = TP / (TP + FP) = 349 / (349 + 126) = 0.735"
    )
    assert (
        working.reading.text()
        == "The model predicted “yes” 475 times and was right 349 times (73%)."
    )
    click_score(widget, "Baseline", "Precision")
    assert working.equation.accessibleName().endswith("0 / (0 + 0) = undefined")
    assert "no row was predicted “yes”" in working.reading.text()


@pytest.mark.parametrize("name", ["titanic", "iris"])
def test_all_correct_and_all_misclassified_rows_can_be_selected(driver, name):
    results = cross_validated(name)
    widget = driver.open(OWConfusionScores, results)
    right = results.actual == results.predicted[0]
    for button, wanted in (widget.correct_button, True), (widget.wrong_button, False):
        button.click()
        ids = results.data.ids[results.row_indices[right == wanted]]
        assert set(driver.output(widget, "selected_data").ids) == set(ids)
        marked = widget.matrix.grid.selectedIndexes()
        assert {index.row() == index.column() for index in marked} == {wanted}
    again = driver.open(OWConfusionScores, results, **widget.settingsHandler.pack_data(widget))
    assert len(driver.output(again, "selected_data")) == (~right).sum()


def test_class_scores_are_those_of_choosing_each_class_or_average(driver):
    widget = driver.open(OWConfusionScores, cross_validated("iris"))
    by_class, table = driver.output(widget, "class_scores"), widget.classes
    assert len(by_class) == 3 * (3 + 3)
    for row, sent in (1, 4), (4, 1):  # the weighted average, and the second class
        index = table.classes.index(row, 3)
        shown = index.data()
        table.clicked.emit(index)
        scores, names = driver.output(widget), ("Class", "Specificity", "F1", "F1 low", "MCC high")
        assert cells(scores, *names) == cells(by_class, *names, row=sent)
        assert shown == f"{cells(scores, 'Specificity')[0]:.3f}"
    assert cells(by_class, "Class", row=4) == ["All classes (weighted average)"]


def test_a_confused_pair_selects_its_rows(driver):
    results = make_results([0, 0, 0, 1, 2, 2], [2, 2, 1, 1, 2, 2], classes="abc")
    widget = driver.open(OWConfusionScores, results)
    assert widget.pairs.pairs == [["a", "c", "2", "66.7%"], ["a", "b", "1", "33.3%"]]
    widget.pairs.clicked.emit(widget.pairs.model().index(0, 0))
    assert driver.output(widget, "selected_data").X.tolist() == [[0], [1]]


def test_a_typed_cost_changes_every_models_total_and_is_saved_by_name(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"))
    driver.look_at(widget, widget.prices)
    grid = widget.prices.grid
    miss = grid.model().index(0, 1)
    QTest.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.visualRect(miss).center())
    QTest.keyClicks(grid.indexWidget(miss), "2,5")
    QTest.keyClick(grid.indexWidget(miss), Qt.Key_Return)
    driver.process_events()
    scores = driver.output(widget)
    assert scores.get_column("Total cost") == approx(
        2.5 * scores.get_column("FN") + scores.get_column("FP")
    )
    assert cells(scores, "Cost") == approx([(2.5 * 362 + 126) / 2201])
    assert ast.literal_eval(repr(widget.costs)) == [["yes", "no", 2.5]]
    assert widget.prices.board.tables[0].model().index(0, 2).data() == "1,031"

    QTest.mouseClick(grid.viewport(), Qt.LeftButton, pos=grid.visualRect(miss).center())
    QTest.keyClicks(grid.indexWidget(miss), "1,000")
    QTest.keyClick(grid.indexWidget(miss), Qt.Key_Return)
    driver.process_events()
    assert widget.prices.problem.text().startswith("Not changed")
    assert widget.costs == [["yes", "no", 2.5]]


def test_a_constant_answer_that_is_cheaper_than_the_models_is_named(driver):
    widget = driver.open(OWConfusionScores, cross_validated("titanic"), costs=[["yes", "no", 5]])
    said = f"costs {1490 / 2201:.3f} per row. That is cheaper than Linear and Other."
    assert widget.page.messages.text().endswith(said)


def test_flattering_accuracy_is_called_out(driver):
    widget = driver.open(OWConfusionScores, make_results([1] + [0] * 99, [0] * 100))
    assert "Accuracy is misleading" in widget.page.messages.text()
    assert widget.Warning.active
    driver.feed(widget, cross_validated("titanic"))
    assert widget.page.messages.isHidden()
    assert not widget.Warning.active


def test_a_thousand_classes_work(driver):
    actual = np.arange(3000) % 1000
    predicted = np.where(np.arange(3000) < 2000, actual, (actual + 1) % 1000)
    widget = driver.open(
        OWConfusionScores, make_results(actual, predicted, classes=[f"c{n}" for n in range(1000)])
    )
    widget.wrong_button.click()
    assert len(driver.output(widget, "selected_data")) == 1000
    assert cells(driver.output(widget), "Accuracy", "F1") == approx([2 / 3] * 2)
    widget.create_report_html()
    assert "The other 970 classes" in widget.report_html


def test_typed_counts_are_scored_until_results_are_connected(driver):
    widget = driver.open(OWConfusionScores)
    assert driver.output(widget) is None
    assert "press Random" in widget.page.message.text()
    for box, count in zip(widget.practice.counts, (347, 21767, 708, 87500), strict=True):
        box.setValue(count)
    assert cells(driver.output(widget), "Precision", "Recall") == approx([0.329, 0.016], abs=5e-4)
    driver.feed(widget, cross_validated("titanic"))
    assert cells(driver.output(widget), "TP") == [349]
    assert not widget.practice.box.isVisible()
    driver.feed(widget, None)
    assert cells(driver.output(widget), *COUNTS) == widget.counts == [347, 21767, 708, 87500]
    assert driver.output(widget, "fold_scores") is driver.output(widget, "annotated_data") is None


@pytest.mark.parametrize(
    "counts", [[-1, 2, 3, 4], [1.5, 2, 3, 4], [1, 2], [10**10, 1, 0, 0], [10**30] * 4]
)
def test_counts_that_cannot_be_get_a_message(driver, counts):
    widget = driver.open(OWConfusionScores, counts=counts)
    assert "Error" not in str(*widget.Error.active)
    assert driver.output(widget) is None


def test_a_class_can_share_a_seed(driver):
    teacher, student = driver.open(OWConfusionScores), driver.open(OWConfusionScores)
    for widget in teacher, student:
        driver.pick(widget, widget.practice.story, "Rare disease")
    teacher.practice.random.click()
    assert teacher.seed != student.seed
    student.practice.seed.setValue(teacher.seed)
    assert cells(driver.output(student), *COUNTS) == cells(driver.output(teacher), *COUNTS)
    assert cells(driver.output(student), "Class") == ["ill"]
    student.practice.counts[0].stepUp()
    assert student.seed == 0
    typed = student.counts
    driver.pick(student, student.practice.story, "Spam filter")
    assert cells(driver.output(student), "Class", *COUNTS) == ["spam", *typed]


def test_hidden_scores_can_be_answered_checked_and_revealed(driver):
    widget = driver.open(OWConfusionScores, counts=[1, 9, 3, 87])
    widget.practice.hidden.click()
    driver.settle(widget)
    for giveaway in widget.table.pane.board, widget.panel, widget.page.messages:
        assert not giveaway.isVisible()
    widget.create_report_html()
    assert "0.880" not in widget.report_html

    questions = widget.quiz.questions
    for name, answer in {"Accuracy": "88%", "Precision": "0.1", "Recall": "1/10"}.items():
        QTest.keyClicks(questions[name].answer, answer)
    widget.quiz.check.click()
    assert widget.quiz.tally.text() == "2 of 5 right"
    assert (
        questions["Precision"].verdict.text() == "✗ That is the recall. Precision = TP / (TP + FP)."
    )
    questions["Precision"].reveal.click()
    assert widget.quiz.working.equation.accessibleName().endswith("1 / (1 + 3) = 0.250")
    assert cells(driver.output(widget), "Precision") == [0.25]

    widget.practice.random.click()
    driver.settle(widget)
    assert questions["Accuracy"].answer.text() == ""
    assert not widget.quiz.working.isVisible()
