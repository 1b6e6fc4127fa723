"""The plots draw the numbers that the tables give."""

import pyqtgraph as pg
from pytest import approx
from sklearn.calibration import calibration_curve

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from tests.helpers import cross_validated, items


def test_the_calibration_diagram_has_every_model_and_the_focused_ones_counts(driver):
    results = cross_validated("titanic")
    widget = driver.open(OWCalibrationDiagram, results)
    for positive, name in enumerate(["no", "yes"]):
        driver.pick(widget, widget.chooser.classes, name)
        _other, focused = items(widget.plot.diagram, pg.ScatterPlotItem)
        p = results.probabilities[0, :, positive]
        observed, predicted = calibration_curve(results.actual == positive, p, n_bins=10)
        assert focused.getData()[0] == approx(predicted)
        assert focused.getData()[1] == approx(observed)
    labels = items(widget.plot.histogram, pg.TextItem)
    assert sum(int(label.toPlainText().replace(",", "")) for label in labels) == 2201
