"""Threshold Tuner: from the cost of errors to a model that says yes at the right probability."""

from collections.abc import Callable
from dataclasses import asdict, fields, replace
from functools import partial

import numpy as np
from AnyQt.QtWidgets import QLineEdit
from Orange.base import Learner, Model
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from orangecontrib.modeleval.bridge.jobs.threshold import (
    Applied,
    TunerSettings,
    apply_thresholds,
    threshold_wrapping,
)
from orangecontrib.modeleval.bridge.jobs.wrapping import Wrapping
from orangecontrib.modeleval.bridge.models import learner_record
from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.confusion.selection import in_counts
from orangecontrib.modeleval.core.analyses.threshold.evaluate import tune
from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.data import Focus, Record
from orangecontrib.modeleval.core.metrics.labels import PRECISION, RECALL, SPECIFICITY, Matrix
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.thresholds.objectives import (
    COST_FIELDS,
    RAW_THRESHOLD,
    TuningRule,
)
from orangecontrib.modeleval.core.thresholds.upstream import UpstreamChoices
from orangecontrib.modeleval.core.util import Progress, text
from orangecontrib.modeleval.views.kit import CheckMenu, NameCombo, beside, column
from orangecontrib.modeleval.views.matrix.cells import matrix_html
from orangecontrib.modeleval.views.matrix.view import MatrixView
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.scores import ScoreBars
from orangecontrib.modeleval.views.threshold.decision_curve import BenefitPlot
from orangecontrib.modeleval.views.threshold.distributions import DistributionPlot
from orangecontrib.modeleval.views.threshold.operating_point import AimCard, RocPoint
from orangecontrib.modeleval.views.threshold.rule_controls import RuleControls
from orangecontrib.modeleval.views.threshold.score_axis import AXES, ProbabilityAxis, RawScoreAxis
from orangecontrib.modeleval.views.threshold.threshold_plot import (
    CURVES,
    DEFAULT_CURVES,
    ThresholdPlot,
)
from orangecontrib.modeleval.widgets.common.model_ports import ModelOutputs, ModelPorts
from orangecontrib.modeleval.widgets.common.results import ResultsWidget
from orangecontrib.modeleval.widgets.common.selection import Selection

_FOLLOWED = {"costs": COST_FIELDS, "prevalence": ("prevalence",)}


class OWThresholdTuner(ResultsWidget[Applied]):
    name = "Threshold Tuner"
    description = "Find the decision threshold for your costs or goal, and put it into the model."
    icon = "icons/threshold-tuner-symbolic.svg"
    priority = 30
    keywords = (
        "threshold tuner, decision threshold, cutoff, cost, decision curve, net benefit, youden, "
        "false alarm, miss"
    )

    table_outputs = ("curve",)
    rare_settings = ("gain_tp", "gain_tn", "prevalence", "confidence", "curves", "axis", "group_by")
    needs = Needs.PROBABILITIES
    independent_outputs = ("learner",)
    ports: ModelPorts

    class Inputs(ResultsWidget.Inputs):
        test_results = Input("Test Results", Results)
        model = Input("Model", Model)
        learner = Input("Learner", Learner)

    class Outputs(ModelOutputs):
        pass

    positive_class: str = Setting("", schema_only=True)
    objective: str = Setting(TuningRule.objective, schema_only=True)
    threshold: float = Setting(TuningRule.threshold, schema_only=True)
    cost_fp: float = Setting(TuningRule.cost_fp, schema_only=True)
    cost_fn: float = Setting(TuningRule.cost_fn, schema_only=True)
    bound: float = Setting(TuningRule.bound, schema_only=True)
    beta: float = Setting(TuningRule.beta, schema_only=True)
    gain_tp: float = Setting(TuningRule.gain_tp, schema_only=True)
    gain_tn: float = Setting(TuningRule.gain_tn, schema_only=True)
    prevalence: float = Setting(TuningRule.prevalence, schema_only=True)
    confidence: float = Setting(TuningRule.confidence, schema_only=True)
    # Whether these are the user's even at their defaults, so that nothing upstream replaces them.
    own_costs: bool = Setting(False, schema_only=True)
    own_prevalence: bool = Setting(False, schema_only=True)
    tuned: list[float] = Setting([], schema_only=True)  # see `TunerSettings`
    curves: list[str] = Setting(list(DEFAULT_CURVES), schema_only=True)
    axis: str = Setting("auto", schema_only=True)
    all_models: bool = Setting(True, schema_only=True)
    selection: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.ports = ModelPorts(self, self._wrapping)
        self._following = UpstreamChoices(self.rule)
        self._add_controls()
        self.distributions, self.plot, self.benefit = (
            DistributionPlot(),
            ThresholdPlot(),
            BenefitPlot(),
        )
        self.bars, self.roc, self.card = ScoreBars(), RocPoint(), AimCard()
        self.matrix = MatrixView()
        self._figures = self.distributions, self.plot, self.benefit
        for figure in self._figures:
            figure.dragged.connect(self._on_dragged)
            figure.released.connect(self._on_released)
        self.matrix.selection_changed.connect(self._on_cells_clicked)
        box = gui.checkBox(None, self, "all_models", "Show all models", callback=self.show_scores)
        self.table.pane.tools.insertWidget(0, box)
        side = column((self.bars, 1), (self.roc, 1), self.card)
        self.finish_page(
            {
                "Threshold": beside(self.distributions, side, (5, 2)),
                "Curves and matrix": beside(self.plot, column((self.matrix, 2), None), (3, 2)),
                "All models": self.table.pane,
                "Net benefit": self.benefit,
            }
        )

    @Inputs.test_results
    def set_test_results(self, results: Results | None) -> None:
        self.ports.receive(test_results=results)

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.ports.receive(model=model)

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.ports.receive(learner=learner)

    def _add_controls(self) -> None:
        self.class_name = QLineEdit(self.positive_class, placeholderText="automatic")
        self.class_name.setToolTip("With no results to list the classes, type its name.")
        self.class_name.editingFinished.connect(self._on_class_typed)
        self.chooser.class_box.layout().addWidget(self.class_name)
        self.rule_controls = RuleControls(self.controlArea, self.more.body, self.rule)
        self.rule_controls.changed.connect(self.set_rule)
        for what, check in self.rule_controls.upstream.items():
            check.clicked.connect(partial(self._follow_upstream, what))
        self.curve_menu, self.axes = CheckMenu("Scores to plot", CURVES, self.curves), NameCombo()
        self.axes.offer_labels(AXES, self.axis)
        self.curve_menu.changed.connect(partial(self._set_view, "curves"))
        self.axes.picked.connect(partial(self._set_view, "axis"))
        box = gui.vBox(self.more.body, "Plots")
        for control in self.curve_menu, self.axes:
            box.layout().addWidget(control)
        self.selector = Selection(self, "", partial(self._select, []))

    def invitation(self) -> str:
        if self.ports.inputs.learner is None:
            return super().invitation()
        return (
            "Connect the Learner output to Test and Score, to test a learner that tunes its own "
            "threshold on its training data."
        )

    @property
    def rule(self) -> TuningRule:
        """The user's own, before anything is taken from upstream."""
        return TuningRule(*(getattr(self, field.name) for field in fields(TuningRule)))

    @property
    def request(self) -> TunerSettings:
        return TunerSettings(self.rule, self.own_costs, self.own_prevalence, self.tuned)

    def set_rule(self, rule: TuningRule) -> None:
        """What is followed from upstream becomes the user's own only if they change it."""
        shown, values = self._following, asdict(rule)
        for what, names in _FOLLOWED.items():
            if getattr(shown, f"follows_{what}") and not getattr(self, f"own_{what}"):
                is_changed = any(values[name] != getattr(shown.rule, name) for name in names)
                setattr(self, f"own_{what}", is_changed)
                values = {n: v for n, v in values.items() if is_changed or n not in names}
            elif getattr(shown, f"upstream_{what}"):
                setattr(self, f"own_{what}", True)
        for name, value in values.items():
            setattr(self, name, value)
        self.refresh()

    def _follow_upstream(self, what: str, follows: bool) -> None:
        for name in _FOLLOWED[what]:
            setattr(self, name, getattr(TuningRule, name))
        self.change(f"own_{what}", not follows)

    def _following_learner(self) -> UpstreamChoices:
        """Without results, the learner has all that was chosen upstream."""
        upstream = learner_record(self.ports.inputs.learner)
        return self.request.following(upstream, self.positive_class or upstream.positive_class, 2)

    def evaluator(self) -> Callable[[Focus, Progress], Applied]:
        return self.ports.evaluator(partial(apply_thresholds, asked=self.request, memo=self.memo))

    def _wrapping(self, upstream: Record) -> Wrapping | None:
        result = self.evaluation
        following = result.following if result else self._following_learner()
        return threshold_wrapping(
            following, result, self.positive_class, self.use_weights, upstream
        )

    def present(self) -> None:
        typed = self.results is None and self.ports.inputs.learner is not None
        self.class_name.setText(self.positive_class)
        self.class_name.setVisible(typed)
        self.chooser.classes.setVisible(not typed)
        self._draw()
        if self.evaluation is None:
            self._show_rule(self._following_learner())
            self.matrix.clear()
            self.selector.forget()
            self.selector.box.hide()
            return
        if self.current.rule.tunes:
            self.tuned = self.current.tuned
        self._follow(self.evaluation)
        self._select(self.selection)
        self.ports.send(self.current.adjusted)

    def shown_sheet(self) -> ScoreSheet:
        return self.current.shown_sheet(self.all_models)

    def report_figures(self) -> str:
        tuning = self.current
        pictures = "".join(map(picture_html, self._figures[: 2 if tuning.focus.scale() else 3]))
        matrix = matrix_html(_matrix_title(tuning), self.matrix.cells)
        return paragraphs_html([tuning.describe()]) + pictures + matrix

    def _draw(self) -> None:
        tuning, axis = self.evaluation, ProbabilityAxis()
        self.page.tabs.offer(self.benefit, not (tuning and tuning.focus.scale()))
        if tuning and (scale := tuning.focus.scale()):
            axis = RawScoreAxis.of_scale(scale)
        elif tuning is not None:
            everyone = tuning.sweeps.constant(True)
            axis = ProbabilityAxis.of(
                self.axis,
                everyone.tp / everyone.total,
                tuning.sweep.quantile_grid(len(tuning.sweep) // 2000 + 1),
            )
        self.plot.curves = self.curves
        self.roc.set_tuning(tuning)
        for figure in self._figures:
            figure.set_tuning(tuning, axis)

    def _set_view(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self._draw()

    def _on_class_typed(self) -> None:
        if self.class_name.isModified():
            self.chooser.pick_class(self.class_name.text().strip())

    def _on_dragged(self, threshold: float) -> None:
        """The screen follows at once. The outputs, which take a pass over the rows, on release."""
        if (last := self.evaluation) is None:
            return
        self.objective, self.threshold = "manual", threshold
        by_hand = replace(
            last.following, rule=replace(last.rule, objective="manual", threshold=threshold)
        )
        self.cancel()
        self.setInvalidated(True)  # until the job that follows the release is done
        self.evaluation = last.moved(
            tune(last.focus, last.sweeps, by_hand, last.test_sweeps, all_models=False)
        )
        self._follow(self.evaluation)
        self.page.headline.say(self.evaluation.headline)  # the table, in its closed tab, can wait

    def _on_released(self) -> None:
        if self.evaluation is not None:
            self.refresh()

    def _follow(self, tuning: Tuning) -> None:
        # A tuned threshold becomes the setting, so that setting it by hand starts from there.
        self.threshold = tuning.in_units() if tuning.focus.scale() else tuning.line
        self.rule_controls.allow_any_threshold(RAW_THRESHOLD in tuning.sheet.metrics)
        self._show_rule(tuning.following)
        for figure in self._figures:
            figure.move_line(tuning)
        self.roc.move_point(tuning)
        self.card.set_tuning(tuning)
        row = next(row for row in tuning.sheet.rows if row.model == tuning.focus.model.name)
        self.bars.show_scores(tuning.sheet, row, (RECALL, PRECISION, SPECIFICITY))
        counts = np.reshape(tuning.counts(tuning.threshold).cells, (2, 2))
        self.matrix.set_matrix(Matrix(counts, tuning.focus.class_names, 0))

    def _show_rule(self, following: UpstreamChoices) -> None:
        self._following, boxes = following, self.rule_controls.upstream
        self.rule_controls.show_rule(replace(following.rule, threshold=self.threshold))
        boxes["costs"].show_state(bool(following.upstream_costs), following.follows_costs)
        is_offered = bool(following.upstream_prevalence) or following.follows_prevalence
        boxes["prevalence"].show_state(is_offered, following.follows_prevalence)
        if following.rule.prevalence or following.rule.gain_tp or following.rule.gain_tn:
            self.more.link.setChecked(True)

    def _on_cells_clicked(self) -> None:
        self.selection = self.matrix.selected_kinds()
        self._send_selection()

    def _select(self, kinds: list[str]) -> None:
        self.selection = kinds
        self.matrix.select_kinds(kinds)
        self._send_selection()

    def _send_selection(self) -> None:
        decided = self.current.decided
        probabilities = self.current.focus.model.values[:, decided.positive]
        self.selector.send(
            in_counts(decided, self.selection), bool(self.selection), decided, probabilities
        )
        self.selector.box.setVisible(bool(self.selection))


def _matrix_title(tuning: Tuning) -> str:
    return f"{text.shorten(tuning.focus.model.name)} at {tuning.describe_threshold()}"
