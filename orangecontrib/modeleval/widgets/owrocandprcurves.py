"""ROC and PR Curves: how well each model ranks, at every threshold at once."""

from collections.abc import Callable
from functools import partial

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output

from orangecontrib.modeleval.bridge.results import Needs
from orangecontrib.modeleval.core.analyses.curves import (
    Curves,
    evaluate_ranking,
    refocused,
    with_class_rows,
)
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.ranking.definitions import RANKING_METRICS
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import MAX_FPR
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import Progress
from orangecontrib.modeleval.views.curves import VIEWS, CurvePlots
from orangecontrib.modeleval.views.kit import NameCombo, NumberBox, column
from orangecontrib.modeleval.views.plotting.html import picture_html
from orangecontrib.modeleval.views.scores import ClassTable, ScoreBoard, classes_html
from orangecontrib.modeleval.widgets.common.results import ResultsWidget


class OWROCAndPRCurves(ResultsWidget[Curves]):
    name = "ROC and PR Curves"
    description = "ROC and precision-recall curves side by side, with AUC and average precision."
    icon = "icons/roc-and-pr-curves-symbolic.svg"
    priority = 50
    keywords = (
        "roc and pr curves, auc, partial auc, gini, ks, precision recall, average precision, "
        "lift, cumulative gains, true positive rate, false positive rate, imbalanced classes"
    )
    needs = Needs.PROBABILITIES
    table_outputs = "fold_scores", "curve"
    rare_settings = ("max_fpr", "group_by")

    class Outputs:
        scores = Output("Scores", Table, default=True)
        fold_scores = Output("Fold Scores", Table)
        curve = Output("Curve", Table)

    positive_class: str = Setting("", schema_only=True)
    all_classes: bool = Setting(False, schema_only=True)
    view: str = Setting("roc_pr", schema_only=True)
    show_folds: bool = Setting(False, schema_only=True)
    max_fpr: float = Setting(MAX_FPR, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        box, self.views = gui.vBox(self.controlArea, "Curves"), NameCombo()
        self.views.offer([(label, name) for name, (label, *_) in VIEWS.items()], self.view)
        self.views.picked.connect(self._pick_view)
        box.layout().addWidget(self.views)
        gui.checkBox(box, self, "show_folds", "Show each fold", callback=self.refresh)
        self.range_box = NumberBox(1, 0.05, "a false positive rate above 0, such as 0.1", 1e-6)
        self.range_box.show_value(self.max_fpr)
        self.range_box.valueChanged.connect(partial(self.change, "max_fpr"))
        self.range_box.setToolTip("Partial AUC covers the false positive rates up to this one.")
        gui.vBox(self.more.body, "Partial AUC up to").layout().addWidget(self.range_box)
        self.plots, self.board = CurvePlots(), ScoreBoard()
        self.classes = ClassTable(RANKING_METRICS, lines=10)
        self.classes.class_picked.connect(self.chooser.pick_class)
        self.table.follow(self.board)
        self.table.shown_anew.connect(lambda view: self.board.set_view(view.compact()))
        first = column((self.plots, 1), self.board, spacing=0)
        first.figure = self.plots.figure
        self.finish_page({"Curves": first, "All scores": self.table.pane, "Classes": self.classes})

    def evaluator(self) -> Callable[[Focus, Progress], Curves]:
        memo, all_classes, folds, max_fpr = (
            self.memo,
            self.all_classes,
            self.show_folds,
            self.max_fpr,
        )

        def evaluate(focus: Focus, progress: Progress) -> Curves:
            key = focus.scored_class(all_classes), focus.reason, max_fpr
            result = memo.get(
                "scores",
                key,
                lambda: with_class_rows(evaluate_ranking(focus, progress, all_classes, max_fpr)),
            )
            return refocused(result, focus, folds)

        return evaluate

    def present(self) -> None:
        result = self.evaluation
        by_class = result.by_class if result else None
        self.plots.set_curves(result, self.view)
        self.classes.classes.set_scores(by_class)
        self.page.tabs.offer(self.classes, by_class is not None)
        self.controls.show_folds.setEnabled(
            bool(result and result.summary.has_folds and not by_class)
        )

    def shown_sheet(self) -> ScoreSheet:
        return self.current.summary

    def report_figures(self) -> str:
        classes = classes_html(self.classes.classes) if self.current.by_class else ""
        return picture_html(self.plots) + classes

    def _pick_view(self, view: str) -> None:
        self.view = view
        self.plots.set_curves(self.evaluation, view)
