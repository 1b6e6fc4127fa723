"""The tabs on fairness and on weak spots, which are worked out when they are opened."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np
from AnyQt.QtCore import QSize, Signal
from AnyQt.QtGui import QShowEvent
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.subgroups.evaluate import BySubgroup
from orangecontrib.modeleval.core.analyses.subgroups.fairness import CAUTION, Fairness
from orangecontrib.modeleval.core.analyses.subgroups.weak_spots import WeakSpot, WeakSpotSearch
from orangecontrib.modeleval.core.data import ModelPredictions
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import largest, text
from orangecontrib.modeleval.views.kit import Words, stack, style
from orangecontrib.modeleval.views.plotting.plot import Figure

from .profile_plot import MAX_DRAWN, LinePlot, ProfilePlot, ScoreLine, lines_of

_RATES = 5


class _OnDemand(QWidget):
    """`wanted` tells that it has come into sight."""

    wanted = Signal()

    def showEvent(self, _event: QShowEvent) -> None:
        self.wanted.emit()


class FairnessPanel(_OnDemand):
    def __init__(self) -> None:
        super().__init__()
        self.plots, self.verdicts, self.caution = (
            [LinePlot() for _ in range(_RATES)],
            Words(html=True),
            Words(),
        )
        plots = ((plot, 4 if place else 6) for place, plot in enumerate(self.plots))
        self.figure = Figure(*plots, least=QSize(28, 8), beside=True)
        stack(self, (self.figure, 100), self.verdicts, self.caution).addStretch(1)
        for plot in self.plots[1:]:
            plot.hideAxis("left")
        self._shown: tuple[BySubgroup, ModelPredictions, Fairness] | None = None
        self.figure.redraw.connect(self._draw)

    def set_fairness(
        self, scored: BySubgroup, model: ModelPredictions, fairness: Fairness | None
    ) -> None:
        self._shown = (scored, model, fairness) if fairness else None
        self.verdicts.say(verdicts_html(fairness) if fairness else "Computing…")
        self.caution.say(CAUTION if fairness else "")
        self.figure.draw_when_seen()

    def clear(self) -> None:
        self._shown = None

    def _draw(self) -> None:
        for plot in self.plots:
            plot.setVisible(False)
        if self._shown is None:
            return
        scored, model, fairness = self._shown
        profiles, look = (
            list(fairness.profiles.values())[1:],
            style.model_look(scored.sheet, model.position),
        )
        places = sorted(largest(np.array(scored.sizes, float), MAX_DRAWN).tolist())
        self.figure.fit_rows(4 + len(places) * 4 // 3, 8 + 4 * len(places))
        for plot, profile in zip(self.plots, profiles, strict=False):
            plot.setVisible(True)
            lines = lines_of(profile, scored.sizes, places)
            plot.draw_lines(lines, profile.metric, profile.overall.value, scored.sheet, look)
            plot.name_axis("bottom", profile.metric.label, small=True)
        self.plots[0].label_rows("left", [text.shorten(line.label, 14) for line in lines])


def verdicts_html(fairness: Fairness) -> str:
    return "<br>".join(
        f"<b>{name}.</b> {escape(words)}" for name, words in fairness.verdicts().items()
    )


class WeakSpotPanel(_OnDemand):
    def __init__(self) -> None:
        super().__init__()
        self.conclusion, self.plot = Words(), ProfilePlot()
        stack(self, self.conclusion, (self.plot, 100)).addStretch(1)

    @property
    def figure(self) -> QWidget:
        return self if self.plot.isHidden() else self.plot.figure

    def set_spots(
        self,
        search: WeakSpotSearch,
        spots: Sequence[WeakSpot],
        model: ModelPredictions,
        sheet: ScoreSheet,
        selected: str,
    ) -> None:
        self.conclusion.say(search.conclusion(model.name, spots))
        self.plot.setVisible(bool(spots))
        lines = [
            ScoreLine(
                spot.words,
                "\nand ".join(text.shorten(condition.words, 36) for condition in spot.rule),
                replace(spot.gap, p=spot.confirmed.p),
                spot.size,
            )
            for spot in spots
        ]
        self.plot.set_lines(
            lines, search.metric, spots[0].overall if spots else 0, sheet, model, [selected]
        )

    def clear(self) -> None:
        self.conclusion.say("Searching…")
        self.plot.hide()
        self.plot.clear()
