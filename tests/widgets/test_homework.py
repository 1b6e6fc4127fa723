"""Exercises through the widgets: by hand, for one student, and for a whole class."""

from xml.etree import ElementTree

import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from pytest import approx

from orangecontrib.modeleval.views.exercises.exports import key_sheet, sheets
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from tests.helpers import cells, cross_validated

BOTH = pytest.mark.parametrize("kind", [OWConfusionScores, OWRegressionMetrics])
NUMBERS = [str(640_510_001 + row) for row in range(60)]


def with_class(driver, kind, folder, lines):
    path = folder / "class.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    widget = driver.open(kind)
    driver.send_signal("Students", Table(str(path)), widget=widget)
    return widget


def type_student(driver, widget, student):
    widget.practice.student.selectAll()
    QTest.keyClicks(widget.practice.student, student + "\r")
    driver.settle(widget)


def save(widget, button, path, monkeypatch):
    monkeypatch.setattr(widget.homework.saver, "ask", lambda *_: path)
    widget.homework.buttons[button].click()
    return path.read_bytes()


@BOTH
def test_each_student_sees_the_numbers_of_the_key(driver, kind, tmp_path):
    lines = ["No,Name,Student ID", *(f"{i + 1},Name {i},{n}" for i, n in enumerate(NUMBERS))]
    key = driver.output(with_class(driver, kind, tmp_path, lines), "answer_key")
    assert key.get_column("Student").tolist() == NUMBERS
    assert len(np.unique(np.nan_to_num(key.X), axis=0)) == 60
    widget, scores = driver.open(kind), [column.name for column in key.domain.attributes[-5:]]
    for number, row in zip(NUMBERS, key.X, strict=True):
        type_student(driver, widget, f" {number}")
        assert cells(driver.output(widget), *scores) == approx(row[-5:])


def test_a_long_seed_is_that_students_number(driver):
    by_seed, by_name = driver.open(OWConfusionScores), driver.open(OWConfusionScores)
    for number in NUMBERS[:2]:
        by_seed.practice.seed.setValue(int(number))
        driver.settle(by_seed)
        type_student(driver, by_name, number)
        assert by_seed.evaluation.cells == by_name.evaluation.cells


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["id,name", "a1,x", "A1 ,y", "a2,z"], "“a1” more than once"),
        (["id,name", "a1,x", ",y", "a2,z"], "1 student has no id"),
        (NUMBERS[:5], ""),
        (["Class list,", "id,name", "a1,x", "a2,y"], "not in the first row"),
    ],
)
def test_a_faulty_class_list_gets_a_message_and_no_key(driver, tmp_path, lines, says):
    widget = with_class(driver, OWRegressionMetrics, tmp_path, lines)
    key = driver.output(widget, "answer_key")
    if says:
        assert says in str(widget.Warning.class_list)
        assert key is None
        assert not widget.homework.buttons[0].isEnabled()
    else:  # with no heading, nobody may be lost
        assert key.get_column("Student").tolist() == lines


def test_the_key_follows_the_story_and_outlives_other_inputs(driver, tmp_path):
    widget = with_class(driver, OWConfusionScores, tmp_path, ["id", *NUMBERS[:3]])
    driver.pick(widget, widget.practice.story, "Rare disease")
    driver.feed(widget, cross_validated("titanic"))
    assert (driver.output(widget, "answer_key").X[:, :4].sum(axis=1) >= 10_000).all()
    driver.send_signal("Students", None, widget=widget)
    assert driver.output(widget, "answer_key") is None


@BOTH
def test_moodle_gets_a_numerical_question_for_each_answer(driver, kind, tmp_path, monkeypatch):
    students = ["<b>a&b</b>", "นักเรียน 1", "]]>"]
    widget = with_class(driver, kind, tmp_path, ["id,year", *(f"{s},1" for s in students)])
    quiz = ElementTree.fromstring(save(widget, 0, tmp_path / "out.xml", monkeypatch))
    questions, key = (
        quiz.findall("question[@type='numerical']"),
        driver.output(widget, "answer_key"),
    )
    right = [question.find("answer[@fraction='100']") for question in questions]
    assert [float(a.findtext("text")) for a in right] == approx(key.X[:, -5:].T.ravel(), abs=1e-6)
    assert all(0.005 < float(answer.findtext("tolerance")) < 0.06 for answer in right)
    assert [q.findtext("name/text").rpartition(":")[0] for q in questions[:3]] == students
    assert "&lt;b&gt;a&amp;b" in questions[0].findtext("questiontext/text")


@BOTH
def test_the_sheets_have_a_page_each_and_the_key_is_apart(driver, kind, tmp_path, monkeypatch):
    widget = with_class(driver, kind, tmp_path, ["id", *NUMBERS[:3], "<b>x"])
    assert save(widget, 1, tmp_path / "out.pdf", monkeypatch).count(b"/Type /Page\n") == 4
    assert save(widget, 2, tmp_path / "key.pdf", monkeypatch).count(b"/Type /Page\n") == 1
    answer = f"{widget.homework.assigned.exercises[0].questions[1].answer:.3f}"
    assert answer in key_sheet(widget.homework.assigned).html()
    assert answer not in sheets(widget.homework.assigned).html()
    assert (
        "<b>x"
        not in sheets(widget.homework.assigned).html() + key_sheet(widget.homework.assigned).html()
    )


def test_pairs_can_be_started_pasted_typed_and_dragged(driver):
    widget = driver.open(OWRegressionMetrics)
    table, plot = widget.by_hand.table, widget.by_hand.figure.plot

    def press(name):
        widget.practice.buttons[name].click()
        driver.settle(widget)

    assert driver.output(widget) is None
    press("Start an exercise")
    assert 5 <= len(widget.pairs) <= 8
    assert table.isVisible()
    QApplication.clipboard().setText("10\t12\n20\t17\n30\t30\n40\t46")
    press("Paste")
    assert [table.item(4, place).text() for place in range(2, 7)] == [
        "-5",
        "11",
        "49",
        "0.5",
        "500",
    ]
    table.item(0, 1).setText("10,5")
    driver.settle(widget)
    table.item(0, 0).setText("ten")
    assert cells(driver.output(widget), "MAE") == [9.5 / 4]
    assert "not a number" in str(next(iter(widget.Warning.active)))

    start, end = (
        plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(4, y))) for y in (46, 30)
    )
    QTest.mousePress(plot.viewport(), Qt.LeftButton, pos=start)
    # Qt 5's QTest.mouseMove only moves the cursor.
    move = QMouseEvent(QEvent.MouseMove, QPointF(end), Qt.NoButton, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(plot.viewport(), move)
    QTest.mouseRelease(plot.viewport(), Qt.LeftButton, pos=end)
    driver.settle(widget)
    assert cells(driver.output(widget), "MAE") == [13.5 / 4]
    press("Clear")
    assert driver.output(widget) is None


def test_hidden_errors_are_asked_for_and_not_given_away(driver):
    widget = driver.open(OWRegressionMetrics, pairs=[[10, 13], [20, 16]], hide_scores=True)
    assert widget.by_hand.table.columnCount() == 2
    widget.create_report_html()
    assert "3.536" not in widget.report_html + widget.page.headline.text()
    row = widget.by_hand.quiz.questions["RMSE"]
    QTest.keyClicks(row.answer, "12,5\r")
    assert row.verdict.text() == "✗ That is MSE. You forgot the square root."


def test_the_base_rate_changes_precision_and_no_output(driver):
    widget = driver.open(OWConfusionScores, counts=[90, 10, 10, 90])
    driver.look_at(widget, widget.base_rate)
    assert widget.base_rate.precision.text().startswith("Precision is 90%")
    widget.base_rate.slider.setValue(3)
    assert widget.base_rate.precision.text().endswith(
        "90 of the 1,080 alarms are true. Most alarms are false."
    )
    assert cells(driver.output(widget), "Precision") == [0.9]


def test_a_picked_metric_gets_its_reason(driver):
    exercise = driver.open(OWConfusionScores, counts=[9, 1, 1, 9]).which_metric
    verdicts = {}
    for button in exercise.buttons:
        button.click()
        verdicts[button.text()] = exercise.verdict.text()
    assert [name for name, words in verdicts.items() if words.startswith("Yes.")] == ["Recall"]
    assert "finds nobody" in verdicts["Accuracy"]


@BOTH
def test_a_deleted_widget_lets_go_of_the_class_list(driver, kind, tmp_path):
    widget = with_class(driver, kind, tmp_path, ["Student ID", *NUMBERS])
    assert widget.homework.assigned is not None
    widget.onDeleteWidget()
    assert (widget.homework.students, widget.homework.assigned) == (None, None)
