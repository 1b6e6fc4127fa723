"""What the widgets that fit learners share: their data, their score, and stopping the fits."""

from functools import partial
from typing import Any, Protocol

from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from orangecontrib.modeleval.bridge.learning.labelled import Labelled
from orangecontrib.modeleval.core.analyses.fit.fits import ChosenScore
from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.views.kit import NameCombo

from .base import ComputingWidget
from .group_choice import GroupChoiceBox
from .visual_settings import VisualKey, VisualSettings


class Fitted(Protocol):
    @property
    def score(self) -> ChosenScore: ...

    @property
    def labelled(self) -> Labelled: ...

    @property
    def is_complete(self) -> bool: ...


class FittingWidget[Result: Fitted](ComputingWidget[Result], openclass=True):  # type: ignore[call-arg]
    """A widget fills in `start_anew`, for a change of the fits, and `refresh`."""

    class Inputs:
        data = Input("Data", Table, default=True)

    visual_settings: dict[VisualKey, Any] = Setting({}, schema_only=True)
    score: str = Setting("", schema_only=True)
    positive_class: str = Setting("", schema_only=True)
    group_by: GroupChoice = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.preprocessor: Preprocess | None = None
        self.combos: dict[str, NameCombo] = {}

    def add_combo(
        self, setting: str, title: str, needs_fits: bool, area: QWidget | None = None
    ) -> None:
        self.combos[setting] = combo = NameCombo()
        combo.picked.connect(partial(self.refit_with if needs_fits else self.change, setting))
        combo.add_to(area or self.controlArea, title)

    def finish_page(self, tabs: dict[str, QWidget]) -> None:
        choose = partial(self.refit_with, "group_by")
        self.groups = GroupChoiceBox(self.controlArea, "Keep together", choose)
        self.add_combo("score", "Score", needs_fits=False)
        self.add_combo("positive_class", "Positive class", needs_fits=False)
        self.stop_button = gui.button(
            self.controlArea, self, "Stop", self._stop_or_resume, autoDefault=False
        )
        super().finish_page(tabs)
        self.visual = VisualSettings(self)
        self.start_anew()

    def set_visual_settings(self, key: VisualKey, value: object) -> None:
        self.visual.set(key, value)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def start_anew(self) -> None:
        raise NotImplementedError

    def refit_with(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self.start_anew()

    def withdraw(self, message: str) -> None:
        super().withdraw(message)
        self.offer_choices()

    def offer_choices(self) -> None:
        """Fill the controls for the inputs and the evaluation as they are now."""
        result, scores, classes = (
            self.evaluation,
            self.combos["score"],
            self.combos["positive_class"],
        )
        self.groups.offer(self.data, self.group_by, result.labelled.group_by if result else "")
        score = result.score if result else None
        offered = [(metric.label, metric.key) for metric in score.offered] if score else []
        scores.offer(offered, score.metric.key if score else None)
        classes.parentWidget().setVisible(bool(score and score.is_by_class))
        if score and (focus := score.focus):
            names = score.truth.classes
            first = f"{names[focus.automatic_positive]} (automatic)"
            if len(names) > 2 and not focus.predictions.provenance.positive_class:
                first = "All classes (averaged)"
            classes.offer([(first, ""), *((name, name) for name in names)], self.positive_class)
        unfinished = result is not None and not result.is_complete
        self.stop_button.setText("Continue" if unfinished and self.task is None else "Stop")
        self.stop_button.setEnabled(unfinished or self.task is not None)

    def _stop_or_resume(self) -> None:
        if self.task is None:
            self.refresh()
            return
        self.cancel()
        self.send_nothing()
        if self.evaluation is None:
            self.page.show_message("Stopped.")
        self.offer_choices()
        self.stop_button.setText("Continue")
        self.stop_button.setEnabled(True)

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.data = self.preprocessor = None
