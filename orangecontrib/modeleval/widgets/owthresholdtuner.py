"""Threshold Tuner: from the cost of errors to the probability at which to say yes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from ..bridge.reading import Needs
from ..bridge.writing import thresholded_results
from ..core import text
from ..core.basics import Progress
from ..core.decisions import Rule
from ..core.focus import Focus
from ..core.matrix import Matrix
from ..core.tuning import Sweeps, Tuning, tune
from ..views import report
from ..views.matrix import MatrixView
from ..views.page import Order
from ..views.rule_controls import RuleControls
from ..views.threshold_plot import ThresholdPlot
from .base import ResultsWidget


@dataclass(frozen=True, eq=False)
class Applied(Tuning):
    """A tuning, and the results with its thresholds applied."""

    results: Results


class OWThresholdTuner(ResultsWidget):
    name = "Threshold Tuner"
    description = "Drag a decision threshold, or find the one with the lowest cost or highest F1."
    icon = "icons/threshold-tuner.svg"
    priority = 30
    keywords = "threshold tuner, cutoff, cost, decision, f1, false alarm, miss"
    needs = Needs.PROBABILITIES

    class Outputs:
        results = Output("Evaluation Results", Results, default=True)
        scores = Output("Scores", Table)

    positive_class: str = Setting("", schema_only=True)
    objective: str = Setting(Rule.objective, schema_only=True)
    threshold: float = Setting(Rule.threshold, schema_only=True)
    cost_fp: float = Setting(Rule.cost_fp, schema_only=True)
    cost_fn: float = Setting(Rule.cost_fn, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.rule_controls = RuleControls(self.controlArea, self.rule)
        self.rule_controls.changed.connect(self.set_rule)
        self.plot, self.matrix = ThresholdPlot(), MatrixView(selectable=False)
        self.plot.dragged.connect(self._on_dragged)
        self.plot.released.connect(self._on_released)
        self.finish_layout(self.plot, self.matrix, Order.FIGURE_FIRST, (3, 2))

    @property
    def rule(self) -> Rule:
        return Rule(self.objective, self.threshold, self.cost_fp, self.cost_fn)

    def set_rule(self, rule: Rule) -> None:
        self.objective, self.threshold = rule.objective, rule.threshold
        self.cost_fp, self.cost_fn = rule.cost_fp, rule.cost_fn
        self.refresh()

    def evaluator(self) -> Callable[[Focus, Progress], Applied]:
        results, rule, previous = self.results, self.rule, self.evaluation

        def evaluate(focus: Focus, progress: Progress) -> Applied:
            reusable = previous is not None and previous.focus.positive == focus.positive
            sweeps = previous.sweeps if reusable else Sweeps.of(focus, progress)
            tuning = tune(focus, sweeps, rule, progress)
            return Applied(**vars(tuning), results=thresholded_results(results, tuning, progress))

        return evaluate

    def present(self) -> None:
        self.plot.set_tuning(self.evaluation)
        if self.evaluation is None:
            self.matrix.clear()
            return
        self._follow(self.evaluation)
        self.Outputs.results.send(self.evaluation.results)

    def _on_dragged(self, threshold: float) -> None:
        """The screen follows at once. The outputs, which take a pass over the rows, on release."""
        if self.evaluation is None:
            return
        self.objective, self.threshold = "manual", threshold
        self.hold_outputs()
        self.evaluation = tune(self.evaluation.focus, self.evaluation.sweeps, self.rule)
        self._follow(self.evaluation)
        self.show_scores()

    def _on_released(self) -> None:
        if self.evaluation is not None:
            self.refresh()

    def _follow(self, tuning: Tuning) -> None:
        # A tuned threshold becomes the setting, so that setting it by hand starts from there.
        self.threshold = tuning.threshold
        self.rule_controls.show_rule(self.rule)
        self.plot.move_line(tuning.threshold)
        matrix = Matrix(np.reshape(tuning.counts.cells, (2, 2)), tuning.focus.sides, 0)
        self.matrix.set_matrix(_matrix_title(tuning), matrix)

    def report_figures(self) -> str:
        matrix = report.matrix_html(_matrix_title(self.evaluation), self.matrix.cells)
        return report.picture_html(self.plot) + matrix


def _matrix_title(tuning: Tuning) -> str:
    return f"{text.shorten(tuning.focus.model.name)} at {text.exact(tuning.threshold)}"
