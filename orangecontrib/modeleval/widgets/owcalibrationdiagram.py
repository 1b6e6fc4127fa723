"""Calibration Diagram: whether a predicted 80% comes true 80% of the time."""

from collections.abc import Callable

from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..bridge.reading import Needs
from ..core.basics import Progress
from ..core.calibration import Calibration, evaluate_calibration
from ..core.focus import Focus
from ..views import report
from ..views.calibration_plot import CalibrationPlot
from ..views.formula_panel import FormulaPanel
from ..views.page import Order
from .base import ResultsWidget


class OWCalibrationDiagram(ResultsWidget):
    name = "Calibration Diagram"
    description = "Observed against predicted rates, with the Brier score and log loss."
    icon = "icons/calibration-diagram.svg"
    priority = 40
    keywords = "calibration diagram, reliability, probability, brier, log loss"
    needs = Needs.PROBABILITIES

    class Outputs:
        scores = Output("Scores", Table)

    positive_class: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.panel = CalibrationPlot(), FormulaPanel()
        self.finish_layout(self.plot, self.panel, Order.TALL_FIGURE, (1, 1))

    def evaluator(self) -> Callable[[Focus, Progress], Calibration]:
        return evaluate_calibration

    def present(self) -> None:
        self.plot.set_calibration(self.evaluation)

    def report_figures(self) -> str:
        return report.picture_html(self.plot)
