"""Subgroup Scores: for whom a model fails."""

from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QTimer
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Output

from orangecontrib.modeleval.bridge.data.outputs import lazy_table
from orangecontrib.modeleval.bridge.jobs.subgroups import (
    Subgrouped,
    SubgroupSettings,
    score_subgroups,
)
from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.subgroups.fairness import CAUTION
from orangecontrib.modeleval.core.data import Focus, GroupChoice
from orangecontrib.modeleval.core.tables import unusable_models
from orangecontrib.modeleval.views.kit import NameCombo
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.subgroups.html import profile_html
from orangecontrib.modeleval.views.subgroups.panels import (
    FairnessPanel,
    WeakSpotPanel,
    verdicts_html,
)
from orangecontrib.modeleval.views.subgroups.profile_plot import ProfilePlot, lines_of, read_gap
from orangecontrib.modeleval.widgets.common.background import Reporter
from orangecontrib.modeleval.widgets.common.base import ComputingWidget
from orangecontrib.modeleval.widgets.common.chooser import Chooser
from orangecontrib.modeleval.widgets.common.reading import INVITATION, Reader
from orangecontrib.modeleval.widgets.common.selection import Selection
from orangecontrib.modeleval.widgets.common.subgroup_choice import SubgroupChoiceBox
from orangecontrib.modeleval.widgets.common.visual_settings import VisualKey, VisualSettings


class OWSubgroupScores(ComputingWidget[Subgrouped]):
    name = "Subgroup Scores"
    description = "See for whom a model does worse: scores by subgroup, fairness and weak spots."
    icon = "icons/subgroup-scores-symbolic.svg"
    priority = 85
    keywords = (
        "subgroup scores, fairness, bias, slice, segment, weak spots, error analysis, demographic "
        "parity, equal opportunity, equalised odds"
    )
    needs = Needs.ANY
    rare_settings = ("group_by",)

    class Inputs:
        results = Input("Evaluation Results", Results, default=True)

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        scores = Output("Scores", Table)
        gaps = Output("Gaps", Table)
        weak_spots = Output("Weak Spots", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    model_name: str = Setting("", schema_only=True)
    use_weights: bool = Setting(True, schema_only=True)
    weights_are_counts: bool = Setting(False, schema_only=True)
    group_by: GroupChoice = Setting("", schema_only=True)
    visual_settings: dict[VisualKey, Any] = Setting({}, schema_only=True)
    by: list[str] = Setting([], schema_only=True)
    plotted_metric: str = Setting("", schema_only=True)
    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    selection: list[str] = Setting([], schema_only=True)
    rule: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.chooser = Chooser(self)
        self.chooser.models.setToolTip("The model that is drawn. The outputs have all of them.")
        self.columns = SubgroupChoiceBox(self.controlArea, self._set_columns)
        self.metrics = NameCombo()
        self.metrics.add_to(self.controlArea, "Score")
        self.metrics.picked.connect(partial(self.change, "plotted_metric"))
        self.selector = Selection(
            self, "Click a subgroup to send its rows.", partial(self.select, [])
        )

        self.plot, self.fairness, self.weak_spots = ProfilePlot(), FairnessPanel(), WeakSpotPanel()
        self.plot.picked.connect(self.select)
        self.weak_spots.plot.picked.connect(lambda rules: self.select([], "".join(rules[-1:])))
        self._soon = QTimer(self, singleShot=True, interval=0)  # no job may start as another ends
        self._soon.timeout.connect(self._fill_open_tab)
        for panel in self.fairness, self.weak_spots:
            panel.wanted.connect(self._soon.start)
        self.reader = Reader(self)
        self.finish_page(
            {"Subgroups": self.plot, "Fairness": self.fairness, "Weak spots": self.weak_spots}
        )
        self.visual = VisualSettings(self)
        self.reader.start_anew()

    def set_visual_settings(self, key: VisualKey, value: object) -> None:
        self.visual.set(key, value)

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        self.reader.take(results)

    def on_partial_result(self, result: Focus) -> None:
        self.reader.offer(result)

    def select(self, subgroups: list[str], rule: str = "") -> None:
        self.rule = rule
        self.change("selection", subgroups)

    def _set_columns(self, by: list[str]) -> None:
        self.selection = []
        self.change("by", by)

    def _fill_open_tab(self) -> None:
        result, tab = self.evaluation, self.page.tabs.current
        if result and (result.fairness if tab is self.fairness else result.spots) is None:
            self.refresh()

    def refresh(self) -> None:
        self.columns.offer(self.results and self.results.data, self.by)
        if (read := self.reader.source()) is None:
            self.cancel()
            self.withdraw(INVITATION)
            return
        tab = self.page.tabs.current
        choices = self.by, self.plotted_metric, self.all_classes, self.selection, self.rule
        asked = SubgroupSettings(*choices, tab is self.fairness, tab is self.weak_spots)
        score = partial(score_subgroups, self.results, asked=asked, memo=self.reader.memo)

        def job(reporter: Reporter) -> Subgrouped:
            reporter.share(focus := read(reporter))
            return score(focus, progress=reporter)

        self.compute(job)

    def on_computed(self, result: Subgrouped) -> None:
        previous, self.evaluation = self.evaluation, result
        self.chooser.offer(result.focus)
        sheet, model = result.scored.sheet, result.focus.model
        messages = unusable_models(result.focus.predictions)
        about = filter(
            None, (sheet.title and f"{sheet.title}.", sheet.rows_description, *result.fallbacks)
        )
        self.page.show_heading(result.headline, " ".join(about), messages, sheet.remarks)
        self.show_messages(messages, ["A saved choice is not available."] * bool(result.fallbacks))
        offered = [
            (sheet.heading(metric), metric.key) for metric in result.scored.scorer.comparable
        ]
        self.metrics.offer(offered, result.profile.metric.key)

        self.plot.set_profile(result.scored, model, result.profile, self.selection)
        self.page.tabs.offer(self.fairness, result.scored.scorer.positive is not None)
        self.fairness.set_fairness(result.scored, model, result.fairness)
        if result.spots is None:
            self.weak_spots.clear()
        else:
            self.weak_spots.set_spots(result.search(), result.spots, model, sheet, self.rule)

        if (
            previous is None
            or not np.array_equal(previous.selected, result.selected)
            or previous.focus.model is not model
        ):
            self.selector.send(result.selected, bool(self.selection or self.rule))
        for output in self.Outputs.scores, self.Outputs.gaps, self.Outputs.weak_spots:
            recipe = result.tables[output.name]
            if previous is None or previous.tables[output.name] is not recipe:
                self.lazy_outputs.send(output, lazy_table(recipe), is_quick=False)

    def clear(self, message: str) -> None:
        super().clear(message)
        self.metrics.offer([])
        self.selector.forget()
        for view in self.plot, self.fairness, self.weak_spots:
            view.clear()

    def summary(self) -> str:
        scored, profile = self.current.scored, self.current.profile
        lines = (
            f"{line.key}: {' '.join(read_gap(line.gap, profile.metric, scored.sheet))}"
            for line in lines_of(profile, scored.sizes)
        )
        return "\n".join((f"{self.current.headline}.", *lines))

    def report_content(self) -> None:
        result = self.current
        self.report_raw(picture_html(self.plot) + profile_html(result.scored, result.profile))
        if result.fairness:
            self.report_raw("Fairness", f"<p>{verdicts_html(result.fairness)}</p><p>{CAUTION}</p>")
        if result.spots is not None:
            figure = picture_html(self.weak_spots.plot) if result.spots else ""
            self.report_raw(
                "Weak spots", paragraphs_html([self.weak_spots.conclusion.text()]) + figure
            )

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.reader.forget()
