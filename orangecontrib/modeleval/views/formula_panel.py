"""The selected score: its formula, the user's numbers in it, and what the result means."""

from html import escape

from AnyQt.QtWidgets import QWidget

from ..core import text
from ..core.metric import Metric
from ..core.sheet import ScoreRow, ScoreSheet
from ..core.working import Working
from .interval_plot import IntervalPlot
from .labels import Words, stack
from .typeset import Equation


class WorkingView(QWidget):
    """The equation and its sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.equation, self.where, self.reading = Equation(), Words(0.92), Words(bold=True)
        stack(self, self.equation, self.where, self.reading, spacing=4)

    def set_working(self, working: Working, lead: str = "") -> None:
        self.equation.set_steps(working.steps)
        self.where.say("\n".join(working.where))
        self.reading.say(lead + working.reading)


class FormulaPanel(QWidget):
    """With `plotted`, the score of every model is drawn underneath."""

    def __init__(self, plotted: bool = True) -> None:
        super().__init__()
        self.working, self.facts, self.plot = WorkingView(), Words(html=True), IntervalPlot()
        stack(self, self.working, self.facts, (self.plot, 100)).addStretch(1)
        self.plot.setVisible(plotted)

    def set_score(
        self, sheet: ScoreSheet, rows: list[ScoreRow], row: ScoreRow, metric: Metric
    ) -> None:
        """`rows` are in the table's order."""
        working = Working.of(sheet, row, metric)
        self.working.set_working(working, f"{working.title}: ")
        facts = [f"<i>{label}:</i> {escape(words)}" for label, words in working.facts]
        estimate = row.estimates[metric.name]
        if 0 < (lacking := len(estimate.folds) - len(estimate.defined_folds)) < len(estimate.folds):
            facts.append(f"The fold mean leaves out {text.plural(lacking, 'fold')} with no value.")
        self.facts.say("<br>".join((escape(metric.meaning), *facts)))
        if not self.plot.isHidden():
            self.plot.set_scores(sheet, rows, metric)

    def clear(self) -> None:
        self.plot.clear()
