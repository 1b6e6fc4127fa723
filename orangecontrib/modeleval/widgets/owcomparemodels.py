"""Compare Models: which model is better, and whether the rows can tell."""

from collections.abc import Callable

from AnyQt.QtWidgets import QFormLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.comparison.evaluate import (
    Comparison,
    compare,
    compared_costs,
)
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.data import Costs, Focus
from orangecontrib.modeleval.core.metrics.labels import COST
from orangecontrib.modeleval.core.util import Progress
from orangecontrib.modeleval.views.comparison import DifferencePlot, differences_html
from orangecontrib.modeleval.views.kit import (
    COST_LABELS,
    NameCombo,
    UpstreamBox,
    beside,
    column,
    cost_box,
)
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.scores import Bar, ScoreBars, TableView
from orangecontrib.modeleval.widgets.common.results import ResultsWidget


class OWCompareModels(ResultsWidget[Comparison]):
    name = "Compare Models"
    description = (
        "Which model is better by any score, and whether the difference is more than chance."
    )
    icon = "icons/compare-models-symbolic.svg"
    priority = 80
    keywords = (
        "compare models, difference, significance, p-value, t-test, delong, bootstrap, paired, "
        "confidence interval"
    )

    needs = Needs.ANY
    table_outputs = ("differences",)

    class Outputs:
        scores = Output("Scores", Table, default=True)
        differences = Output("Differences", Table)

    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    plotted_metric: str = Setting("", schema_only=True)
    cost_fp: float = Setting(1.0, schema_only=True)
    cost_fn: float = Setting(1.0, schema_only=True)
    own_costs: bool = Setting(False, schema_only=True)  # even at their defaults

    def __init__(self) -> None:
        super().__init__()
        self.metrics, form = NameCombo(), QFormLayout()
        self.metrics.add_to(self.controlArea, "Compare by")
        self.cost_box = gui.widgetBox(self.controlArea, "Costs", orientation=form)
        self.prices = {setting: cost_box() for setting in COST_LABELS}
        for setting, box in self.prices.items():
            form.addRow(COST_LABELS[setting][0], box)
            box.show_value(getattr(self, setting))
            box.valueChanged.connect(self._set_costs)
        self.upstream = UpstreamBox("costs")
        self.upstream.clicked.connect(self._follow_upstream)
        form.addRow(self.upstream)
        self.differences, self.to_baseline = DifferencePlot(), DifferencePlot(to_baseline=True)
        self.bars = ScoreBars()
        self.table.shown_anew.connect(self._show_bars)
        self.finish_page(
            {
                "Differences": beside(self.differences, column((self.bars, 100), None), (7, 3)),
                "Against the baseline": self.to_baseline,
                "All scores": self.table.pane,
            }
        )
        self.metrics.picked.connect(self.table.pick_metric)
        self.table.metric_picked.connect(self.refresh)

    def evaluator(self) -> Callable[[Focus, Progress], Comparison]:
        memo, name = self.memo, self.plotted_metric
        all_classes = self.all_classes
        own = Costs("", self.cost_fp, self.cost_fn)
        follows = self._follows

        def evaluate(focus: Focus, progress: Progress) -> Comparison:
            costs = compared_costs(focus, own, follows, all_classes)
            return compare(
                Overview.remembered(memo, focus, progress, all_classes, costs), name, progress
            )

        return evaluate

    @property
    def _follows(self) -> bool:
        return not self.own_costs and Costs("", self.cost_fp, self.cost_fn).is_default

    def _set_costs(self) -> None:
        self.cost_fp, self.cost_fn = (box.value() for box in self.prices.values())
        self.change("own_costs", not self.upstream.isHidden())

    def _follow_upstream(self, follows: bool) -> None:
        self.cost_fp, self.cost_fn = Costs.cost_fp, Costs.cost_fn
        self.change("own_costs", not follows)

    def _show_costs(self, result: Comparison | None) -> None:
        shown, upstream = Costs("", self.cost_fp, self.cost_fn), None
        if result:
            predictions = result.focus.predictions
            upstream = predictions.provenance.costs
            if upstream and self._follows:
                shown = (
                    upstream.for_class(result.focus.positive_name, len(predictions.classes))
                    or upstream
                )
        for setting, box in self.prices.items():
            box.show_value(getattr(shown, setting))
        self.upstream.show_state(bool(upstream), self._follows)
        self.cost_box.setVisible((result.metric.key if result else self.plotted_metric) == COST)

    def present(self) -> None:
        result = self.evaluation
        for plot in self.differences, self.to_baseline:
            plot.set_comparison(result)
        self._show_costs(result)
        scores = (
            [
                m
                for m in result.sheet.metrics
                if m is result.metric or (m.better and m.unit != "rows" and result.sheet.applies(m))
            ]
            if result
            else []
        )
        self.metrics.offer(
            [(self.current.sheet.heading(m), m.key) for m in scores],
            result.metric.key if result else None,
        )

    def _show_bars(self, view: TableView) -> None:
        sheet, metric = view.sheet, self.current.metric
        self.bars.set_bars(sheet, [Bar(row.model, row, metric) for row in sheet.model_rows])

    def summary(self) -> str:
        return f"{super().summary()}\n{self.current.conclusion()}"

    def report_figures(self) -> str:
        words = paragraphs_html([self.current.conclusion(), self.current.method()])
        return words + differences_html(self.current) + picture_html(self.differences.figure)
