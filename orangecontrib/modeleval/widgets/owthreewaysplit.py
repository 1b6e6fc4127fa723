"""Three-Way Split: rows to learn from, rows to choose by, and rows to be judged on once."""

from dataclasses import fields
from functools import partial

from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Output

from orangecontrib.modeleval.bridge.data.outputs import is_small
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.bridge.jobs.split import Plan, annotated_table, part_table, split_table
from orangecontrib.modeleval.core.analyses.split import Split
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.kit import NameCombo
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.views.split import SplitPicture
from orangecontrib.modeleval.widgets.common.base import ComputingWidget


class OWThreeWaySplit(ComputingWidget[Split]):
    name = "Three-Way Split"
    description = "Split data into training, validation and test sets, and see which rows go where."
    icon = "icons/three-way-split-symbolic.svg"
    priority = 60
    keywords = (
        "three-way split, train, validation, test, holdout, sample, k-fold cross-validation, "
        "generalisation, group, time"
    )

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        training = Output("Training Data", Table, default=True)
        validation = Output("Validation Data", Table)
        test = Output("Test Data", Table)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    rare_settings = "seed", "stratified", "group_by", "order_by"

    validation: int = Setting(20, schema_only=True)
    test: int = Setting(20, schema_only=True)
    seed: int = Setting(Plan.seed, schema_only=True)
    stratified: bool = Setting(True, schema_only=True)
    group_by: str = Setting("", schema_only=True)
    order_by: str = Setting("", schema_only=True)
    folds: int = Setting(Plan.folds, schema_only=True)
    shown_fold: int = Setting(0, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        box = gui.vBox(self.controlArea, "Shares")
        self.training_label = gui.widgetLabel(box, "")
        for setting in "validation", "test":
            gui.spin(
                box,
                self,
                setting,
                0,
                98,
                5,
                label=f"{setting.capitalize()} (%)",
                callback=self.refresh,
            )
        box = gui.vBox(self.more.body, "Shuffling")
        gui.spin(box, self, "seed", 0, 999_999, label="Seed", callback=self.refresh)
        gui.checkBox(box, self, "stratified", "Stratify by class", callback=self.refresh)
        self.columns = {"group_by": NameCombo(), "order_by": NameCombo()}
        for (setting, combo), title in zip(
            self.columns.items(), ("Keep together", "In order of"), strict=True
        ):
            combo.add_to(self.more.body, title)
            combo.picked.connect(partial(self.change, setting))
        box = gui.vBox(self.controlArea, "Cross-validation")
        gui.spin(box, self, "folds", 2, 20, label="Folds", callback=self.refresh)
        gui.spin(box, self, "shown_fold", 0, 20, label="Show fold", callback=self._draw)
        self.controls.shown_fold.setToolTip(
            "Show which training rows this fold holds out. With 0, no fold is shown."
        )
        self.picture = SplitPicture()
        self.finish_page({"Rows": self.picture})
        self.refresh()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.clear("Computing…")
        self.refresh()

    def refresh(self) -> None:
        data = self.data
        self.training_label.setText(
            f"Training gets the other {max(100 - self.validation - self.test, 0)}%."
        )
        for setting, combo in self.columns.items():
            names = [] if data is None else split_columns(data, ordered=setting == "order_by")
            combo.offer(
                [("(nothing)", ""), *((name, name) for name in names)], getattr(self, setting)
            )
        shuffles = self.columns["order_by"].currentIndex() == 0
        self.controls.seed.setEnabled(shuffles)
        self.controls.stratified.setEnabled(
            shuffles and data is not None and data.domain.has_discrete_class
        )
        if data is None:
            self.cancel()
            self.withdraw("Connect the data to split.")
            return
        plan = Plan(*(getattr(self, field.name) for field in fields(Plan)))

        def job(_reporter: object) -> Split:
            split = split_table(data, plan)
            _ = split.summary  # here, so that the window does not freeze over it
            return split

        self.compute(job)

    def on_computed(self, result: Split) -> None:
        self.evaluation = result
        lost = [
            getattr(self, name) for name, combo in self.columns.items() if not combo.currentIndex()
        ]
        absent = [
            f"The saved column {text.quoted(name)} is not available here." for name in lost if name
        ]
        messages = result.summary[1]
        self.page.show_heading(
            result.headline, " ".join([result.rows_description, *absent]), messages
        )
        self.show_messages(
            messages,
            (["A saved column is not available here, so it is ignored."] if absent else []),
        )
        self.controls.shown_fold.setMaximum(result.fold_count)
        self._draw()
        for part, output in enumerate(
            (self.Outputs.training, self.Outputs.validation, self.Outputs.test)
        ):
            self.lazy_outputs.send(output, part_table(self.data, result, part), is_small(self.data))
        self.lazy_outputs.send(
            self.Outputs.annotated_data, annotated_table(self.data, result), is_small(self.data)
        )

    def summary(self) -> str:
        parts = self.current.describe_parts()
        return "\n".join(
            f"{p.name}: {text.plural(p.rows, 'row')}. {p.summary}" for p in parts if p.rows
        )

    def report_content(self) -> None:
        self.report_raw(paragraphs_html(self.summary().splitlines()) + picture_html(self.picture))

    def _draw(self) -> None:
        if self.evaluation is not None:
            self.picture.set_split(self.evaluation, min(self.shown_fold, self.current.fold_count))
