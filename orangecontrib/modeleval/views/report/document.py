"""An assessment as a document to hand in."""

import platform
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from importlib.metadata import version

from AnyQt.QtCore import QSize
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QWidget

from orangecontrib.modeleval.core.analyses.report import tripod
from orangecontrib.modeleval.core.analyses.report.description import (
    describe_outcome,
    describe_scheme,
)
from orangecontrib.modeleval.core.analyses.report.dossier import AuthorsText, Dossier
from orangecontrib.modeleval.core.analyses.report.evaluate import Assessment
from orangecontrib.modeleval.core.analyses.report.methods import methods, sources
from orangecontrib.modeleval.core.analyses.report.plain_summary import (
    actions,
    consequences,
    performance,
    task,
)
from orangecontrib.modeleval.core.metrics.base import Metric
from orangecontrib.modeleval.core.metrics.labels import PRECISION, RECALL, SPECIFICITY
from orangecontrib.modeleval.core.metrics.probabilities.definitions import (
    OBSERVED_TO_EXPECTED,
    SLOPE,
)
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import SCALED_BRIER
from orangecontrib.modeleval.core.metrics.ranking.definitions import AUC
from orangecontrib.modeleval.core.metrics.regression.definitions import RELATIVE_MAE
from orangecontrib.modeleval.core.tables import definition
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.matrix.cells import matrix_html
from orangecontrib.modeleval.views.matrix.view import MatrixView
from orangecontrib.modeleval.views.plotting.document import Document
from orangecontrib.modeleval.views.plotting.html import paragraphs_html, picture_html, text_table
from orangecontrib.modeleval.views.plotting.plot import Plot
from orangecontrib.modeleval.views.regression.error_plots import ErrorPlot, FitPlot
from orangecontrib.modeleval.views.scores import IntervalPlot, TableView, score_bands
from orangecontrib.modeleval.views.subgroups.html import profile_html
from orangecontrib.modeleval.views.subgroups.profile_plot import ProfilePlot
from orangecontrib.modeleval.views.threshold.decision_curve import BenefitPlot
from orangecontrib.modeleval.views.threshold.score_axis import ProbabilityAxis

from .findings import findings_blocks
from .page import main_plots


def report_document(
    dossier: Dossier, own: AuthorsText, view: TableView, test: TableView | None
) -> Document:
    """`view` and `test` are the two score tables as the widget shows them."""
    result, has_subgroups = dossier.assessment, dossier.subgroups is not None
    sections = {
        "Summary": _summary(dossier, own),
        "Data and validation": _data(dossier, own),
        "Scores": _scores(result, view, test),
        "Figures": _figures(dossier),
        "Subgroups": _subgroups(dossier),
        "Checks": findings_blocks(result.groups),
        "Reporting checklist": _checklist(dossier),
        "Methods": _methods(result, view, dossier.benefit is not None, has_subgroups),
    }
    filled = {name: list(filter(None, blocks)) for name, blocks in sections.items()}
    return Document(
        own.title.strip() or result.title, {name: own for name, own in filled.items() if own}
    )


def _led(lead: str, words: str) -> str:
    """A paragraph that starts with its subject in bold."""
    return f"<p><b>{escape(lead)}</b> {escape(words)}</p>" if words.strip() else ""


def _typed(lead: str, words: str) -> list[str]:
    """The user's paragraphs."""
    first, *others = [line for line in words.splitlines() if line.strip()] or [""]
    return [_led(lead, first), *(paragraphs_html([line]) for line in others)]


def _summary(dossier: Dossier, own: AuthorsText) -> Iterator[str]:
    result = dossier.assessment
    yield from _typed("Purpose.", own.purpose)
    yield _led("The model.", task(result))
    yield _led("How well it does.", performance(result))
    yield _led("Its decisions.", " ".join(consequences(result)))
    yield _led("Other models.", result.ranking)
    if dossier.subgroups:
        scored, profile = dossier.subgroups
        yield _led("Subgroups.", f"{scored.conclusion(result.focus.model.name, profile)}.")
    todo = [f"{problem} {step}" for problem, step in actions(result)]
    todo += [str(message) for message in result.shown.messages if message.has_banner]
    items = "".join(f"<li>{escape(words)}</li>" for words in todo)
    yield (
        f"<p><b>What needs action.</b></p><ul>{items}</ul>"
        if todo
        else _led("What needs action.", "No check found a problem.")
    )


def _data(dossier: Dossier, own: AuthorsText) -> Iterator[str]:
    result = dossier.assessment
    yield from _typed("Source.", own.source)
    test = result.case.test and result.case.test.overview
    for name, overview in ("Evaluation rows.", result.case.overview), ("Test rows.", test):
        if overview:
            own_rows = overview.focus.predictions
            yield _led(
                name,
                (
                    f"{overview.sheet.rows_description} {describe_scheme(own_rows)} "
                    f"{describe_outcome(own_rows)}"
                ),
            )
    if result.focus.predictions.classes:
        yield _led("Classes.", f"{result.shown.title}.")
    yield _led(
        "Earlier steps.", " ".join(result.choices()) or "No threshold or recalibration is recorded."
    )
    if dossier.columns:
        size = len(dossier.columns)
        which = (
            "features"
            if size == dossier.column_count
            else f"first {size} of {dossier.column_count:,} features"
        )
        caption = (
            f"These are the {which} of {dossier.rows}. A number has its median and its quartiles."
        )
        rows = (
            [text.shorten(name, 36), words, f"{missing:,}"]
            for name, words, missing in dossier.columns
        )
        yield paragraphs_html([caption]) + text_table(
            ["Feature", "Typical values", "Missing"], rows
        )


def _scores(result: Assessment, view: TableView, test: TableView | None) -> Iterator[str]:
    yield paragraphs_html([result.lead])
    tuned = ", which were also used for tuning" * bool(
        result.focus.predictions.record(view.focused).tuned_here
    )
    for words, table in (
        (f"On the evaluation rows{tuned}:", view),
        ("On the test rows, which are the scores to report:", test),
    ):
        if table:
            others = [m for m in _usual(table) if m not in table.metrics]
            first, *bands = score_bands(table) + (
                score_bands(replace(table, metrics=others)) if others else []
            )
            yield from (paragraphs_html([words]) + first, *bands)
            yield paragraphs_html(table.sheet.notes([*table.metrics, *others]))
    yield paragraphs_html([" ".join(x for x in view.remarks if not x.startswith("This widget"))])


def _usual(view: TableView) -> list[Metric]:
    """The scores that a reviewer asks for, whatever the score to judge by."""
    keys = (
        metric.key
        for metric in (
            RECALL,
            SPECIFICITY,
            PRECISION,
            AUC,
            SCALED_BRIER,
            OBSERVED_TO_EXPECTED,
            SLOPE,
            RELATIVE_MAE,
        )
    )
    return list(filter(None, map(view.sheet.metric, keys)))


def _figures(dossier: Dossier) -> Iterator[str]:
    sheet, name = dossier.reported.sheet, text.shorten(dossier.reported.focus.model.name)
    figures = list(main_plots(dossier.plotted))
    if primary := sheet.metric(dossier.assessment.case.advice.primary.key):
        figures.insert(0, (f"{primary.label} of each model", intervals := IntervalPlot()))
        intervals.set_scores(sheet, sheet.rows, primary)
    if dossier.benefit:
        figures.append(("Decision curve", benefit := BenefitPlot()))
        benefit.set_tuning(dossier.benefit, ProbabilityAxis())
    for words, figure in figures:
        own = f" of {name}" * isinstance(figure, MatrixView | FitPlot | ErrorPlot)
        title = f"{words}{own}, on {dossier.rows}"
        if isinstance(figure, MatrixView):
            yield matrix_html(f"{title}:", figure.cells)
        else:
            yield paragraphs_html([f"{title}:"]) + _on_paper(figure, title)
        figure.deleteLater()


def _subgroups(dossier: Dossier) -> Iterator[str]:
    if dossier.subgroups:
        (scored, profile), model, plot = (
            dossier.subgroups,
            dossier.reported.focus.model,
            ProfilePlot(),
        )
        plot.set_profile(scored, model, profile)
        title = (
            f"{profile.metric.label} of {text.shorten(model.name)} in each subgroup of "
            f"{dossier.rows}"
        )
        yield paragraphs_html([f"{title}:"]) + _on_paper(plot, title)
        yield profile_html(scored, profile)
        plot.deleteLater()


def _checklist(dossier: Dossier) -> Iterator[str]:
    predictions = dossier.assessment.focus.predictions
    supplied = tripod.supplied_items(
        predictions, bool(dossier.columns), dossier.subgroups is not None
    )
    yield paragraphs_html([tripod.INTRODUCTION]) + text_table(
        ["Item", "It asks for", "Where"], supplied
    )
    yield paragraphs_html(["Only the author can supply the other items:"]) + text_table(
        ["Item", "It asks for"], tripod.FOR_THE_AUTHOR
    )


def _methods(
    result: Assessment, view: TableView, has_benefit: bool, has_subgroups: bool
) -> Iterator[str]:
    for metric in dict.fromkeys((*view.metrics, *_usual(view))):
        yield _led(
            f"{view.sheet.heading(metric)}.",
            f"{metric.meaning} It is {definition(view.sheet.formatter, metric)[0]}.",
        )
    paragraphs = list(methods(result, has_benefit, has_subgroups))
    yield paragraphs_html([" ".join(paragraphs)])
    works = "".join(f"<li>{escape(work)}</li>" for work in sources(paragraphs))
    yield f"<p><b>Sources.</b></p><ul>{works}</ul>"
    names = "Orange3-ModelEval", "Orange3", "scikit-learn", "numpy", "scipy"
    versions = ", ".join(f"{name} {version(name)}" for name in names)
    yield _led("Software.", f"{versions}, Python {platform.python_version()}.")


def _on_paper(view: QWidget, words: str) -> str:
    figure = getattr(view, "figure", view)
    for part in *view.findChildren(Plot), figure, view:  # a plot's axes inherit no palette
        part.setPalette(QPalette(QColor("#efefef"), QColor("white")))
    line = figure.fontMetrics().height()
    least = figure.minimumSizeHint()
    picture = picture_html(figure, words, QSize(52 * line, least.height() + 5 * line))
    caption = getattr(view, "caption", None) or getattr(view, "readout", None)
    on_paper = re.sub(r" ?(Point|Click|Drag)\b[^.]*\.", "", caption.text()) if caption else ""
    return f"{picture}<p><small>{escape(on_paper)}</small></p>" if on_paper else picture
