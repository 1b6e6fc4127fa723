"""Calibration Diagram: whether a predicted 80% comes true 80% of the time."""

from collections.abc import Callable

from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..bridge.reading import Needs
from ..core.basics import Progress
from ..core.calibration import Calibration, evaluate_calibration
from ..core.focus import Focus
from ..views.calibration_plot import CalibrationPlot
from .base import ResultsWidget
from .chooser import Chooser


class OWCalibrationDiagram(ResultsWidget):
    name = "Calibration Diagram"
    description = "Observed against predicted rates, with the Brier score and log loss."
    icon = "icons/calibration-diagram.svg"
    priority = 40
    keywords = "calibration diagram, reliability, probability, brier, log loss"
    needs = Needs.PROBABILITIES

    class Outputs:
        scores = Output("Scores", Table)

    model_name: str = Setting("", schema_only=True)
    positive_class: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.chooser = Chooser(self)
        self.plot = CalibrationPlot()
        self.finish_layout(self.plot, beside=True)

    def evaluator(self) -> Callable[[Focus, Progress], Calibration]:
        return evaluate_calibration

    def present(self) -> None:
        self.plot.set_calibration(self.evaluation)
