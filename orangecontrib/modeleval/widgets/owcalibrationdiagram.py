"""Calibration Diagram: whether a predicted 80% comes true 80% of the time, and how to make it."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtWidgets import QWidget
from Orange.base import Learner, Model
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input

from orangecontrib.modeleval.bridge.data.outputs import lazy_table
from orangecontrib.modeleval.bridge.jobs.calibration import (
    Calibrated,
    CalibrationSettings,
    calibrate,
    calibration_wrapping,
)
from orangecontrib.modeleval.bridge.jobs.wrapping import Wrapping
from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.calibration.diagram import (
    BINNINGS,
    MAX_BINS,
    STYLES,
    Drawing,
)
from orangecontrib.modeleval.core.data import Focus, Record
from orangecontrib.modeleval.core.recalibration.calibrators import METHODS
from orangecontrib.modeleval.core.tables import LazyColumns, RowSet
from orangecontrib.modeleval.core.util import Progress
from orangecontrib.modeleval.views.calibration.brier_decomposition import DecompositionChart
from orangecontrib.modeleval.views.calibration.calibration_plot import CalibrationPlot
from orangecontrib.modeleval.views.calibration.method_panel import MethodPanel
from orangecontrib.modeleval.views.kit import NameCombo, beside, column
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.scores import (
    Bar,
    FormulaPanel,
    ScoreBars,
    TableView,
    score_tables,
)
from orangecontrib.modeleval.widgets.common.model_ports import ModelOutputs, ModelPorts
from orangecontrib.modeleval.widgets.common.results import ResultsWidget
from orangecontrib.modeleval.widgets.common.selection import Selection


class OWCalibrationDiagram(ResultsWidget[Calibrated]):
    name = "Calibration Diagram"
    description = "See whether a predicted 80% happens 80% of the time, and repair it if not."
    icon = "icons/calibration-diagram-symbolic.svg"
    priority = 40
    keywords = (
        "calibration diagram, reliability diagram, probability, brier, log loss, platt, isotonic"
    )

    needs = Needs.PROBABILITIES
    independent_outputs = ("learner",)
    rare_settings = ("drawn_as", "binning", "bins", "zoom", "group_by")
    ports: ModelPorts

    class Inputs(ResultsWidget.Inputs):
        test_results = Input("Test Results", Results)
        model = Input("Model", Model)
        learner = Input("Learner", Learner)

    class Outputs(ModelOutputs):
        pass

    positive_class: str = Setting("", schema_only=True)
    confidence: bool = Setting(False, schema_only=True)
    recalibration: str = Setting("none", schema_only=True)
    drawn_as: str = Setting(Drawing.style, schema_only=True)
    binning: str = Setting(Drawing.binning, schema_only=True)
    bins: int = Setting(Drawing.bins, schema_only=True)
    zoom: bool = Setting(False, schema_only=True)
    selection: list[list[float]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.ports = ModelPorts(self, self._wrapping)
        self._add_controls()
        self.plot, self.curves = CalibrationPlot(), CalibrationPlot(shows_all=True)
        self.bars, self.panel = ScoreBars(), FormulaPanel()
        self.split, self.comparison = DecompositionChart(), MethodPanel()
        for plot in self.plot, self.curves:
            plot.bin_clicked.connect(self._on_bin_clicked)
        self.comparison.picked.connect(partial(self.change, "recalibration"))
        self.comparison.wanted.connect(self._compare)
        self.table.follow(self.bars, self.panel)
        self.table.shown_anew.connect(self._show_bars)
        self.table.explained.connect(lambda row, _metric: self.split.set_row(row))
        self.finish_page(
            {
                "Diagram": beside(self.plot, column((self.bars, 100), self.panel, None), (2, 1)),
                "All curves": self.curves,
                "All models": self.table.pane,
                "Decomposition": self.split,
                "Methods": self.comparison,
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
        tip = "Whether a row whose most probable class gets 80% is right 80% of the time."
        gui.checkBox(
            self.chooser.class_box,
            self,
            "confidence",
            "Top class of each row",
            callback=self.refresh,
            tooltip=tip,
        )
        self.methods = self._combo(
            gui.vBox(self.controlArea, "Recalibration"), "recalibration", METHODS
        )
        box = gui.vBox(self.more.body, "Diagram")
        self.styles = self._combo(box, "drawn_as", STYLES)
        self.binnings = self._combo(box, "binning", BINNINGS)
        gui.spin(
            box,
            self,
            "bins",
            1,
            MAX_BINS,
            label="Bins",
            callback=self.refresh,
            tooltip="With automatic bins, this is the most that there can be.",
        )
        gui.checkBox(box, self, "zoom", "Zoom to the probabilities", callback=self.refresh)
        self.selector = Selection(
            self, "Click a point to send its rows.", partial(self.change, "selection", [])
        )

    def _combo(self, box: QWidget, setting: str, labels: dict[str, str]) -> NameCombo:
        combo = NameCombo()
        combo.offer_labels(labels, getattr(self, setting))
        combo.picked.connect(partial(self.change, setting))
        box.layout().addWidget(combo)
        return combo

    def invitation(self) -> str:
        if self.ports.inputs.learner is None or self.recalibration == "none":
            return super().invitation()
        return (
            "Connect the Learner output to Test and Score, to test a learner that recalibrates "
            "itself on its training data."
        )

    def evaluator(self) -> Callable[[Focus, Progress], Calibrated]:
        drawing = Drawing(self.drawn_as, self.binning, self.bins, self.zoom, self.selection)
        asked = CalibrationSettings(
            self.recalibration, self.confidence, drawing, not self.comparison.isHidden()
        )
        return self.ports.evaluator(partial(calibrate, asked=asked, memo=self.memo))

    def _wrapping(self, upstream: Record) -> Wrapping | None:
        return calibration_wrapping(
            self.recalibration, self.positive_class, self.use_weights, upstream
        )

    def present(self) -> None:
        result = self.evaluation
        self.methods.offer_labels(METHODS, self.recalibration)
        self.controls.confidence.setVisible(
            result is not None and len(result.focus.predictions.classes) > 2
        )
        for plot in self.plot, self.curves:
            plot.set_diagram(result.diagram if result else None)
        self.comparison.set_methods(result.methods if result else None, self.recalibration)
        if result is None:
            self.split.set_row(None)
            self.selector.forget()
            return
        decided, probabilities, chosen = result.diagram.selection()
        self.selector.send(chosen, bool(self.selection), decided, probabilities)
        self.ports.send(result.adjusted)
        self.lazy_outputs.send(
            self.Outputs.curve, lazy_table(result.diagram.curve()), is_quick=True
        )

    def tables(self) -> dict[str, LazyColumns]:
        return super().tables() | {"Curve": self.current.diagram.curve()}

    def _show_bars(self, view: TableView) -> None:
        rows = [
            r for r in view.sheet.rows if r.model == view.focused and r.row_set is not RowSet.TEST
        ]
        stages = (", before", ", after") if len(rows) == 2 else ("",)
        bars = [
            Bar(metric.label + stage, row, metric)
            for metric in view.sheet.essential[:2]
            for row, stage in zip(rows, stages, strict=True)
            if row.estimates[metric.key].defined
        ]
        self.bars.set_bars(view.sheet, bars)

    def report_figures(self) -> str:
        markup = "".join(map(picture_html, (self.plot, self.curves, self.split)))
        if view := self.comparison.board.view:
            markup += paragraphs_html([view.sheet.title]) + score_tables(view)
        return markup

    def _compare(self) -> None:
        if self.evaluation is not None:
            self.refresh()

    def _on_bin_clicked(self, limits: list[float] | None, adds: bool) -> None:
        others = [other for other in self.selection if other != limits] if adds else []
        self.change(
            "selection", others if limits is None or limits in self.selection else [*others, limits]
        )
