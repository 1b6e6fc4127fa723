import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from pytest import approx

from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.helpers import COUNTS, cells, cross_validated, make_results


def mouse(plot, kind, threshold):
    point = QPointF(plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(threshold, 0.5))))
    event = QMouseEvent(kind, point, point, Qt.LeftButton, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(plot.viewport(), event)


def type_into(box, text):
    box.lineEdit().selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key_Return)


def titanic_counts(threshold):
    results = cross_validated("titanic")
    flagged, truth = results.probabilities[0, :, 1] >= threshold, results.actual == 1
    return [np.sum((truth == a) & (flagged == b)) for a in (True, False) for b in (True, False)]


def test_the_screen_follows_a_drag_and_the_outputs_its_end(driver):
    widget = driver.open(OWThresholdTuner, cross_validated("titanic"))
    for kind, threshold in (QEvent.MouseButtonPress, 0.8), (QEvent.MouseMove, 0.3):
        mouse(widget.plot.scores, kind, threshold)
        assert widget.threshold == approx(threshold, abs=0.005)
        assert widget.matrix.cells.matrix.counts.ravel().tolist() == titanic_counts(
            widget.threshold
        )
        assert widget.plot.cost.marker.value() == widget.rule_controls.threshold.value()
        assert widget.isInvalidated()
    mouse(widget.plot.scores, QEvent.MouseButtonRelease, 0.3)
    assert cells(driver.output(widget), *COUNTS) == titanic_counts(widget.threshold)
    assert widget.rule_controls.objectives["manual"].isChecked()


@pytest.mark.parametrize("interruption", ["closed", "new input"])
def test_an_interrupted_drag_still_ends_in_outputs(driver, interruption):
    widget = driver.open(OWThresholdTuner, cross_validated("titanic"))
    mouse(widget.plot.scores, QEvent.MouseButtonPress, 0.3)
    if interruption == "closed":
        widget.hide()
    else:
        driver.feed(widget, cross_validated("titanic"))
    mouse(widget.plot.scores, QEvent.MouseMove, 0.8)
    assert cells(driver.output(widget), "Threshold") == approx([0.3], abs=0.005)


def test_a_typed_threshold_holds_for_every_model(driver):
    widget = driver.open(OWThresholdTuner, cross_validated("titanic"))
    type_into(widget.rule_controls.threshold, "0.25")
    scores = driver.output(widget)
    assert widget.objective == "manual"
    assert scores.get_column("Threshold")[:2].tolist() == [0.25, 0.25]
    assert cells(scores, *COUNTS) == titanic_counts(0.25)


def test_costs_and_f1_find_a_threshold_that_types_back(driver):
    widget = driver.open(OWThresholdTuner, cross_validated("titanic"))
    reachable = [
        titanic_counts(t) for t in np.unique(cross_validated("titanic").probabilities[0, :, 1])
    ]
    type_into(widget.rule_controls.cost_fn, "4")
    scores = driver.output(widget)
    assert cells(scores, "Cost") == approx([min(4 * fn + fp for _, fn, fp, _ in reachable) / 2201])
    assert list(scores.get_column("Set")) == ["Evaluation", "Cross-fitted"] * 2 + ["Evaluation"]

    widget.rule_controls.objectives["f1"].click()
    scores = driver.output(widget)
    assert cells(scores, "F1") == approx(
        [max(2 * tp / (2 * tp + fn + fp) for tp, fn, fp, _ in reachable)]
    )
    assert cells(scores, *COUNTS) == titanic_counts(float(widget.rule_controls.threshold.text()))


def test_the_rule_is_saved(driver):
    widget = driver.open(OWThresholdTuner, cross_validated("titanic"))
    type_into(widget.rule_controls.cost_fp, "2.5")
    type_into(widget.rule_controls.threshold, "0.004")
    scores, saved = driver.output(widget), widget.settingsHandler.pack_data(widget)
    again = driver.open(OWThresholdTuner, cross_validated("titanic"), **saved)
    np.testing.assert_array_equal(driver.output(again).X, scores.X)
    assert (again.rule_controls.threshold.text(), again.rule_controls.cost_fp.text()) == (
        "0.004",
        "2.5",
    )


@pytest.mark.parametrize(("data", "positive"), [("titanic", "no"), ("iris", "Iris-versicolor")])
def test_confusion_scores_downstream_shows_the_same(driver, data, positive):
    choices = {"positive_class": positive, "model_name": "Other", "cost_fn": 20.0}
    tuner = driver.open(OWThresholdTuner, cross_validated(data), **choices)
    confusion = driver.open(OWConfusionScores, driver.output(tuner, "results"))
    names = "Model", "Class", *COUNTS
    assert cells(driver.output(confusion), *names, row=1) == cells(
        driver.output(tuner), *names, row=2
    )
    assert confusion.chooser.models.currentText() == "Other"
    assert "tuned on these rows" in confusion.page.notes.text()


def test_weights_that_are_switched_off_stay_off_downstream(driver):
    results = make_results([0, 1, 1], p=[0.2, 0.9, 0.8], weights=[2, 3, 4])
    tuner = driver.open(OWThresholdTuner, results, use_weights=False)
    confusion = driver.open(OWConfusionScores, driver.output(tuner, "results"))
    assert cells(driver.output(confusion), *COUNTS) == [2, 0, 0, 1]
    assert "switched off upstream" in confusion.page.basis.text()
    assert not confusion.controls.use_weights.isVisible()


def test_averages_can_still_be_asked_for_downstream(driver):
    tuner = driver.open(OWThresholdTuner, cross_validated("iris"))
    confusion = driver.open(OWConfusionScores, driver.output(tuner, "results"))
    driver.pick(confusion, confusion.chooser.classes, "All classes (averaged)")
    assert confusion.page.title.text() == "All 3 classes"


@pytest.mark.parametrize("kind", [OWConfusionMatrix, OWROCAnalysis])
def test_oranges_widgets_take_the_results(driver, kind):
    results = driver.output(driver.open(OWThresholdTuner, cross_validated("titanic")), "results")
    widget = driver.create_widget(kind)
    driver.send_signal(widget.Inputs.evaluation_results, results, widget=widget)
    assert widget.results is results
    assert not widget.Error.active


def test_a_class_without_rows_can_be_changed_for_one_with(driver):
    results = make_results([0, 1], p=[[0.7, 0.2, 0.1], [0.2, 0.7, 0.1]], classes="abc")
    widget = driver.open(OWThresholdTuner, results, positive_class="c")
    assert "No row is of the positive class" in widget.page.message.text()
    driver.pick(widget, widget.chooser.classes, "a")
    assert cells(driver.output(widget), *COUNTS) == [1, 0, 0, 1]
