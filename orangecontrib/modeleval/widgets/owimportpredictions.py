"""Import Predictions: a table of predictions that were made anywhere, as Evaluation Results."""

from functools import partial
from typing import Any

from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Output

from orangecontrib.modeleval.bridge.importing.convert import Imported, convert
from orangecontrib.modeleval.bridge.importing.layout.read_layout import read_layout
from orangecontrib.modeleval.bridge.importing.unpack import unpacked
from orangecontrib.modeleval.core.data import KINDS, SPECIAL_COLUMNS, Choices, Layout
from orangecontrib.modeleval.core.util import Message
from orangecontrib.modeleval.views.importing.preview import ImportPreview
from orangecontrib.modeleval.views.importing.question_box import QuestionBox
from orangecontrib.modeleval.views.importing.role_table import HEADINGS, RoleTable
from orangecontrib.modeleval.views.kit import Disclosure, NameCombo, Words, column
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, plain_table
from orangecontrib.modeleval.widgets.common.background import Reporter
from orangecontrib.modeleval.widgets.common.base import ComputingWidget


class OWImportPredictions(ComputingWidget[Imported]):
    name = "Import Predictions"
    description = (
        "Turn a table of predictions from R, Python or a spreadsheet into Evaluation Results."
    )
    icon = "icons/import-predictions-symbolic.svg"
    priority = 100
    keywords = (
        "import predictions, csv, external, results, probabilities, spreadsheet, python, r, "
        "raw score, logit"
    )

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        results = Output("Evaluation Results", Results)

    rare_settings = "fold", "weight", "row_id", "model_column"

    # A column's name. Empty is to guess it, and None for all but the first is that there is none.
    actual: str = Setting("", schema_only=True)
    fold: str | None = Setting("", schema_only=True)
    weight: str | None = Setting("", schema_only=True)
    row_id: str | None = Setting("", schema_only=True)
    model_column: str | None = Setting("", schema_only=True)
    kind: str = Setting("", schema_only=True)
    new_classes: bool = Setting(False, schema_only=True)
    roles: dict[str, list[str]] = Setting({}, schema_only=True)  # the fields of `Role`, by column
    asks_about_rest: bool = Setting(False, schema_only=True)  # see `migrate_settings`

    settings_version = 2

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int) -> None:
        """Version 1 added columns that it guessed to those that the user chose. So ask once."""
        if version == 1 and settings.get("roles"):
            settings["asks_about_rest"] = True

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self._layout: Layout | None = None
        self.combos = {setting: NameCombo() for setting in ("kind", *SPECIAL_COLUMNS)}
        boxes = {
            name: self.combos[name].add_to(
                self.controlArea if name == "actual" else self.more.body, title
            )
            for name, title in SPECIAL_COLUMNS.items()
        }
        boxes["actual"].layout().addWidget(self.combos["kind"])
        self.combos["kind"].setAccessibleName("Classes or numbers")
        self.combos["row_id"].setToolTip(
            "Where rows were tested more than once: which data row each is."
        )
        for setting, combo in self.combos.items():
            combo.picked.connect(partial(self.change, setting))
        tip = "Accept predicted classes that no row actually has."
        gui.checkBox(
            boxes["actual"],
            self,
            "new_classes",
            "Allow new classes",
            callback=self.refresh,
            tooltip=tip,
        )
        self.reset_button = gui.button(
            self.controlArea, self, "Forget my choices", self._forget, autoDefault=False
        )

        self.table, self.notes, self.preview = RoleTable(), Words(), ImportPreview()
        self.details = Disclosure("How the columns were read", self.notes)
        self.question = QuestionBox()
        self.question.answered.connect(self._answer)
        body = column(self.question, (self.table, 1), self.details, (self.preview, 100))
        body.figure = self.preview
        self.table.roles.edited.connect(
            lambda name, role: self.change("roles", self.roles | {name: list(role)})
        )
        self.finish_page({"Columns": body})
        self.set_data(None)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.on_partial_result(None)
        self.clear("Reading…")
        self.refresh()

    def refresh(self) -> None:
        if (data := self.data) is None:
            self.cancel()
            self.withdraw(
                "Connect File or CSV File Import, with a table of actual values and predictions."
            )
            return
        named = {name: getattr(self, name) for name in SPECIAL_COLUMNS}
        choices = Choices.of(named, self.kind, self.roles, self.new_classes, self.asks_about_rest)
        self.reset_button.setEnabled(choices != Choices())

        def job(reporter: Reporter) -> Imported:
            plain = unpacked(data)
            layout = read_layout(plain, choices)
            reporter.share(layout)  # so that a choice that fails can be seen and changed
            return convert(plain, layout, reporter)

        self.compute(job)

    def on_partial_result(self, result: Layout | None) -> None:
        self._layout = result
        self.table.roles.set_layout(result)
        names = [(name, name) for name in result.samples] if result else []
        for setting in SPECIAL_COLUMNS:
            chosen, guess = getattr(self, setting), result and result.special_columns[setting]
            first = (
                f"{guess or 'None'} (automatic)"
                if (chosen is not None and chosen != guess) or (not guess and chosen == "")
                else "(automatic)"
            )
            none = [("None", None)] if setting != "actual" else []
            self.combos[setting].offer([(first, ""), *none, *names] if result else [], chosen)
        kind = KINDS["classes" if result and result.classes else "numbers"]
        guessed = {"": "(automatic)" if self.kind in KINDS else f"{kind} (automatic)"}
        self.combos["kind"].offer_labels(guessed | KINDS if result else {}, self.kind)
        self.controls.new_classes.setEnabled(bool(result and result.classes))

    def on_computed(self, result: Imported) -> None:
        assert self._layout is not None
        self.evaluation = result
        self.question.ask(None)
        doubts = [
            Message("Check how the columns were read.", words)
            for words in (*self._layout.doubts, *result.doubts)[:5]
        ]
        self.page.show_heading(result.title, result.rows_description, doubts)
        self.notes.setText("\n".join(result.notes[:8]))
        self.preview.set_preview(*result.preview)
        for part in self.preview, self.details:
            part.show()
        self.show_messages(doubts[:1])
        self.Outputs.results.send(result.results)

    def on_failure(self, message: str) -> None:
        super().on_failure(message)
        if self._layout is not None:
            for part in self.preview, self.details:
                part.hide()
            question, doubts = self._layout.question, self._layout.doubts
            if question and question.words == message:
                self.question.ask(question)
                self.page.show_heading(
                    message, " ".join(("Nothing is sent until you confirm an answer.", *doubts)), []
                )
            else:
                self.question.ask(None)
                self.page.show_heading(
                    "Nothing is sent yet", " ".join(doubts), [Message.plain(message)]
                )

    def _answer(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            setattr(self, name, self.roles | value if name == "roles" else value)
        self.refresh()

    def summary(self) -> str:
        result = self.current
        return "\n".join((f"{result.title}. {result.rows_description}", *result.notes))

    def report_content(self) -> None:
        roles = self.table.roles
        used = (
            roles.cells(row)
            for row in range(roles.rowCount())
            if (role := roles.role(row)) is None or role.use
        )
        self.report_raw(paragraphs_html(self.current.notes) + plain_table(HEADINGS, used))

    def _forget(self) -> None:
        self.actual = self.fold = self.weight = self.row_id = self.model_column = self.kind = ""
        self.new_classes = self.asks_about_rest = False
        self.change("roles", {})

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.data = None
