"""Regression Metrics: each model's errors beside those of predicting the mean."""

from collections.abc import Callable

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..bridge.reading import Needs
from ..core.basics import Progress
from ..core.focus import Focus
from ..core.regression import REGRESSION_METRICS, RMSE, Regression, evaluate_regression
from ..views.controls import NameCombo
from ..views.interval_plot import IntervalPlot
from .base import ResultsWidget

METRICS = {metric.name: metric for metric in REGRESSION_METRICS}


class OWRegressionMetrics(ResultsWidget):
    name = "Regression Metrics"
    description = "MSE, RMSE, MAE, MAPE and R2 of each model, beside the baseline."
    icon = "icons/regression-metrics.svg"
    priority = 10
    keywords = "regression metrics, error, mse, rmse, mae, mape, r2, score"
    needs = Needs.NUMBERS

    class Outputs:
        scores = Output("Scores", Table, default=True)

    plotted_metric: str = Setting(RMSE.name)

    def __init__(self) -> None:
        super().__init__()
        self.metrics = NameCombo()
        self.metrics.offer([(name, name) for name in METRICS], self._metric_name())
        self.metrics.picked.connect(self._plot_metric)
        box = gui.vBox(self.controlArea, "Score to plot")
        box.layout().addWidget(self.metrics)
        self.definition = gui.widgetLabel(box, "", wordWrap=True)
        self.plot = IntervalPlot()
        self.finish_layout(self.plot, beside=False)

    def evaluator(self) -> Callable[[Focus, Progress], Regression]:
        return evaluate_regression

    def present(self) -> None:
        metric = METRICS[self._metric_name()]
        self.definition.setText(f"{metric.name}: {metric.formula}\n\n{metric.meaning}")
        self.plot.set_scores(self.evaluation and self.evaluation.sheet, metric)

    def _metric_name(self) -> str:
        return self.plotted_metric if self.plotted_metric in METRICS else RMSE.name

    def _plot_metric(self, name: str) -> None:
        self.plotted_metric = name
        self.present()
