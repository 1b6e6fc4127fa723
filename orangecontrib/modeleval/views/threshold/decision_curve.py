"""The decision curve: each model's net benefit, beside that of the two constant decisions."""

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QPalette

from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.metrics.labels.net_benefit import net_benefit
from orangecontrib.modeleval.views.kit import style

from .drag_plot import DragFigure, DragPlot


class BenefitPlot(DragFigure):
    def __init__(self) -> None:
        self.plot = DragPlot("Net benefit")
        super().__init__((self.plot, 1))
        self._legend = self.plot.add_legend()

    def _draw(self, tuning: Tuning) -> None:
        plot, focus, ink = self.plot, tuning.focus, self.palette().color(QPalette.Text)
        thresholds = self.axis.grid(200)
        indices, everyone = self.axis.place(thresholds), tuning.counts(0.0)
        most = everyone.tp / everyone.total
        plot.setYRange(-0.2 * most, 1.05 * most, padding=0)

        def drawn(benefit: np.ndarray) -> np.ndarray:
            return np.maximum(benefit, -most)  # it falls without end towards 1

        lines = {
            "Always positive": plot.line(
                indices, drawn(net_benefit(everyone, thresholds)), ink, 1.5, Qt.DashLine
            ),
            "Always negative": plot.line(indices[[0, -1]], [0, 0], ink, 1.5, Qt.DotLine),
        }
        for model in sorted(focus.predictions.models, key=lambda model: model is focus.model):
            if focus.scale(model.name):  # net benefit needs a probability
                continue
            look = style.model_look(tuning.sheet, model.position)
            benefit = drawn(net_benefit(tuning.counts(thresholds, model.name), thresholds))
            lines[model.name] = plot.marked_line(
                indices, benefit, look, model.position, 2.5 if model is focus.model else 1
            )
        self._legend.show_lines(lines, ink)
        self.caption.say(
            "Net benefit is (TP − FP × t / (1 − t)) / rows, where t is the threshold. A model is "
            "useful where its line is above “Always positive” and “Always negative”."
        )
