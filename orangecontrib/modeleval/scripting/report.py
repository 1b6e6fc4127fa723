"""Evaluation Report."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from orangecontrib.modeleval.bridge.jobs.report import Connected, assess_inputs, dossier_of
from orangecontrib.modeleval.bridge.jobs.subgroups import subgroups_of
from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.analyses.overview.metric_advice import QUESTIONS, Answers
from orangecontrib.modeleval.core.analyses.report.checks import Status
from orangecontrib.modeleval.core.analyses.report.dossier import AuthorsText
from orangecontrib.modeleval.core.util import InputError, Memo, no_progress

from . import documents
from .checks import checked, known, refuse_unused
from .display import Display, score_cells
from .predictions import Beside, Evaluated, Reading, Source
from .result import Scores
from .subgroups import subgroup_columns

if TYPE_CHECKING:
    from orangecontrib.modeleval.views.plotting.document import Document


class Report(Scores):
    """Scores and findings, with the document to hand in."""

    def html(self) -> str:
        """The document as one web page, with its figures inside it."""
        return self.document.html()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the document to a file whose name ends in .pdf or .html."""
        documents.save(self.outputs["document"], path)


@checked
def evaluation_report(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    training_results: Beside = None,
    test_results: Beside = None,
    all_classes: bool = False,
    need: str = Answers.need,
    costlier: str = Answers.costlier,
    large_misses: str = Answers.large_misses,
    errors_in: str = Answers.errors_in,
    by: str | Sequence[str] = (),
    all_scores: bool = False,
    report_title: str = "",
    purpose: str = "",
    data_source: str = "",
    **reading: Unpack[Reading],
) -> Report:
    """What Evaluation Report gives. Its `warnings` include the checks that found a problem."""
    source = Source.of(actual, predicted, Needs.ANY, reading)
    focus, answers = source.focus, Answers(need, costlier, large_misses, errors_in)
    for name, question in QUESTIONS.items():
        answer = known(getattr(answers, name), question.choices, f"answer to `{name}`")
        if question.for_classes != bool(focus.predictions.classes):
            task = "a classification" if question.for_classes else "a regression"
            refuse_unused(task, **{name: answer != getattr(Answers, name)})
    if columns := subgroup_columns(source.results, by):
        subgroups_of(source.results, focus.predictions, columns)  # the document would omit them
    inputs = Connected(
        source.results,
        source.beside(training_results, "training_results"),
        source.beside(test_results, "test_results"),
    )
    done = assess_inputs(focus, no_progress, inputs, answers, all_classes, Memo())
    if (inputs.training and not done.case.training) or (inputs.test and not done.case.test):
        raise InputError(" ".join(map(str, done.shown.messages)))

    def document() -> "Document":
        from orangecontrib.modeleval.views.report.document import report_document
        from orangecontrib.modeleval.views.scores import TableView

        name, own = focus.model.name, AuthorsText(report_title, purpose, data_source)
        view = TableView(done.shown, done.shown.shown(all_scores), focused=name)
        tested = done.tested
        test = TableView(tested, tested.shown(all_scores), focused=name) if tested else None
        with documents.drawing():
            return report_document(dossier_of(done, inputs, columns), own, view, test)

    def display() -> Display:
        sheet = done.shown
        before = done.headline, f"{sheet.title}. {sheet.rows_description}", done.lead
        return Display(before, score_cells(done.sheet, sheet.shown(all_scores)))

    report = Report(done, done.tables, display=display, outputs={"document": document})
    report.warnings += [
        f"{models and f'{models}: '}{evidence} ({group.check.code})"
        for group in done.groups
        if group.status == Status.WARN
        for models, evidence in group.lines
    ]
    return report
