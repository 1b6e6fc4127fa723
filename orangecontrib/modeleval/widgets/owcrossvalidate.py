"""Cross-Validate: folds that can be seen, with groups and time kept apart."""

from dataclasses import fields
from functools import partial

from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, MultiInput, Output
from orangewidget.utils.signals import LazyValue

from orangecontrib.modeleval.bridge.data.outputs import is_small
from orangecontrib.modeleval.bridge.data.partitions import split_columns
from orangecontrib.modeleval.bridge.jobs.cross_validation import Shown, Validated, validate
from orangecontrib.modeleval.bridge.learning.validation import SCHEMES, FoldSettings, order_column
from orangecontrib.modeleval.core.analyses.fit.fits import MAX_FITS
from orangecontrib.modeleval.core.util import Memo
from orangecontrib.modeleval.views.folds import FoldFigure
from orangecontrib.modeleval.views.kit import Words, column
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html
from orangecontrib.modeleval.widgets.common.fitting import FittingWidget


class OWCrossValidate(FittingWidget[Validated]):
    name = "Cross-Validate"
    description = "See the folds of a cross-validation, and keep groups or time apart in them."
    icon = "icons/cross-validate-symbolic.svg"
    priority = 55
    keywords = (
        "cross-validate, k-fold cross-validation, stratified, repeated, nested, group, rolling, "
        "time series, generalisation"
    )

    class Inputs(FittingWidget.Inputs):
        learner = MultiInput("Learner", Learner, filter_none=True)
        preprocessor = Input("Preprocessor", Preprocess)

    class Outputs:
        results = Output("Evaluation Results", Results, default=True)
        training_results = Output("Training Results", Results)
        model = Output("Model", Model, dynamic=False)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    rare_settings = "repeats", "seed"

    scheme: str = Setting(FoldSettings.scheme, schema_only=True)
    folds: int = Setting(FoldSettings.folds, schema_only=True)
    repeats: int = Setting(FoldSettings.repeats, schema_only=True)
    gap: int = Setting(FoldSettings.gap, schema_only=True)
    seed: int = Setting(FoldSettings.seed, schema_only=True)
    order_by: str = Setting("", schema_only=True)
    model_name: str = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.learners: list[Learner] = []
        self._memo = Memo()
        self._sent: dict[str, object] = {}

        self.add_combo("scheme", "Cross-validation", needs_fits=True)
        spin = partial(gui.spin, master=self, callback=self.start_anew, keyboardTracking=False)
        spin(
            self.combos["scheme"].parentWidget(),
            value="folds",
            minv=2,
            maxv=MAX_FITS,
            label="Folds",
        )
        self.add_combo("order_by", "In order of", needs_fits=True)
        self._time_box = self.combos["order_by"].parentWidget()
        spin(self._time_box, value="gap", minv=0, maxv=9_999_999, label="Gap (rows)")
        self.controls.gap.setToolTip("So many rows before each test block are not learned from.")
        box = gui.vBox(self.more.body, "Shuffling")
        spin(box, value="repeats", minv=1, maxv=MAX_FITS // 2, label="Repeats")
        spin(box, value="seed", minv=0, maxv=999_999, label="Seed")
        self.add_combo("model_name", "Model", needs_fits=False)
        self.combos["model_name"].setToolTip("The learner whose final model is sent as Model.")

        self.figure, self.explanation = FoldFigure(), Words()
        body = column((self.figure, 1), self.explanation)
        body.figure = self.figure
        self.finish_page({"Folds": body})

    @Inputs.learner
    def set_learner(self, index: int, learner: Learner) -> None:
        self.learners[index] = learner

    @Inputs.learner.insert
    def insert_learner(self, index: int, learner: Learner) -> None:
        self.learners.insert(index, learner)

    @Inputs.learner.remove
    def remove_learner(self, index: int) -> None:
        del self.learners[index]

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Preprocess | None) -> None:
        self.preprocessor = preprocessor

    def handleNewSignals(self) -> None:
        self.start_anew()

    def start_anew(self) -> None:
        """Fits are kept for as long as their learner, data and folds stay the same."""
        self.clear("Fitting…")
        self.refresh()

    def refresh(self) -> None:
        if self.data is None or not self.learners:
            self.cancel()
            self._memo = Memo()
            self.withdraw("Connect Data and one or more learners, such as Tree or kNN.")
            return
        asked = FoldSettings(*(getattr(self, field.name) for field in fields(FoldSettings)))
        shown = Shown(self.model_name, self.score, self.positive_class)
        inputs = self.data, list(self.learners), self.preprocessor
        job = partial(validate, *inputs, asked, shown, self._memo)
        self.compute(lambda reporter: job(reporter, reporter.share))
        self.offer_choices()

    def on_partial_result(self, result: Validated) -> None:
        self.evaluation, messages = result, list(result.messages)
        self.page.show_heading(result.headline, result.rows_description, messages)
        self.show_messages(messages)
        self.explanation.say(result.explanation)
        self.figure.set_chart(result.chart)
        self.offer_choices()

    def on_computed(self, result: Validated) -> None:
        """What has not changed is not sent again, since all later widgets would compute anew."""
        self.on_partial_result(result)
        outputs, send, final = self.Outputs, self.lazy_outputs.send, result.focused.final
        if self._is_new("results", result.results):
            outputs.results.send(result.results)
            training = partial(result.validation.training_results, list(result.fits.values()))
            send(outputs.training_results, LazyValue[Results](training), is_quick=False)
        if self._is_new("folds", result.validation):
            assert self.data is not None
            table = LazyValue[Table](partial(result.with_folds, self.data), length=len(self.data))
            send(outputs.annotated_data, table, is_small(self.data))
        if self._is_new("model", final):
            model = LazyValue[Model](lambda: None if isinstance(final(), str) else final())
            send(outputs.model, model, is_quick=False)

    def _is_new(self, name: str, value: object) -> bool:
        is_new, self._sent[name] = self._sent.get(name) is not value, value
        return is_new

    def send_nothing(self) -> None:
        super().send_nothing()
        self._sent.clear()

    def clear(self, message: str) -> None:
        super().clear(message)
        self._sent.clear()
        self.figure.set_chart(None)

    def offer_choices(self) -> None:
        super().offer_choices()
        combos, data, result = self.combos, self.data, self.evaluation
        combos["scheme"].offer_labels(SCHEMES, self.scheme)
        is_rolling = self.scheme == "rolling"
        self._time_box.setVisible(is_rolling)
        self.groups.box.setVisible(not is_rolling)
        self.more.setVisible(not is_rolling)
        columns = []
        if data is not None:
            columns = [(f"{order_column(data, '') or 'The rows'} (automatic)", "")]
            columns += [(name, name) for name in split_columns(data, ordered=True)]
        combos["order_by"].offer(columns, self.order_by)
        combos["model_name"].offer([(n, n) for n in result.fits] if result else [], self.model_name)

    def summary(self) -> str:
        chart = self.current.chart
        lines = (f"{name}: {chart.mean_and_spread(n)}" for n, name in enumerate(chart.models))
        heading = f"{self.current.rows_description} Mean ± SD of {chart.score.heading}:"
        return "\n".join((heading, *lines))

    def report_content(self) -> None:
        self.report_raw(paragraphs_html([self.explanation.text()]) + picture_html(self.figure))

    def onDeleteWidget(self) -> None:
        super().onDeleteWidget()
        self.learners, self._memo, self._sent = [], Memo(), {}
