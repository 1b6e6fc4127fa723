"""What Evaluation Report says: the scores that suit the task, the findings, and the plots' data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from orangecontrib.modeleval.core.analyses.calibration.diagram import Diagram, Drawing
from orangecontrib.modeleval.core.analyses.comparison.evaluate import Comparison, compare
from orangecontrib.modeleval.core.analyses.curves import Curves, refocused
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.regression.evaluate import Regression
from orangecontrib.modeleval.core.analyses.regression.residuals import (
    Inspection,
    Residuals,
    inspect,
)
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.base import Estimate, Family
from orangecontrib.modeleval.core.metrics.labels import Matrix
from orangecontrib.modeleval.core.metrics.labels.confusion_matrix import confusion_matrix
from orangecontrib.modeleval.core.tables import Columns, LazyColumns, RowSet, ScoreSheet
from orangecontrib.modeleval.core.util import Message, Progress, text

from .checklist import CHECKS, SUBJECT_CHECK, Check, Finding, run_checks
from .checks import TRY_A_THRESHOLD, Status
from .context import ReportContext
from .description import earlier_choices


@dataclass(frozen=True, eq=False)
class Plotted:
    """The focused model's, as far as the predictions allow."""

    residuals: Residuals | None = None
    matrix: Matrix | None = None
    curves: Curves | None = None
    diagram: Diagram | None = None

    @classmethod
    def of(cls, overview: Overview, drawing: Drawing | None = None) -> "Plotted":
        focus, predictions = overview.focus, overview.focus.predictions
        if not predictions.classes:
            regression = Regression(focus, overview.sheet, overview.scorings[Family.REGRESSION])
            return cls(inspect(regression, Inspection(), lambda _name: None))
        rows = predictions.actual, focus.model.values, len(predictions.classes)
        matrix = Matrix(
            confusion_matrix(*rows, predictions.sample.weights),
            predictions.classes,
            overview.positive,
        )
        if not (overview.probabilistic and overview.curves and overview.calibration):
            return cls(matrix=matrix)
        curves, shown = refocused(overview.curves, overview.probabilistic), overview.probabilistic
        diagram = (
            None
            if shown.scale()
            else Diagram.of(replace(overview.calibration, focus=shown), drawing or Drawing())
        )
        is_undecided = predictions.provenance.lacks_labels(focus.model.name)
        return cls(None, None if is_undecided else matrix, curves, diagram)


@dataclass(frozen=True)
class Group:
    """One check's findings of one status. Each line is some models' names and their evidence."""

    check: Check
    status: Status
    lines: list[tuple[str, str]]

    @property
    def first_step(self) -> str:
        """The first sentence of the remedy, unless the evidence points to a better one."""
        if any(evidence.endswith(TRY_A_THRESHOLD) for _, evidence in self.lines):
            return TRY_A_THRESHOLD
        return self.check.remedy.split(". ")[0].rstrip(".") + "."


@dataclass(frozen=True, eq=False)
class Assessment:
    """All that Evaluation Report says.

    `shown` and `tested` are the two tables on the page, and `sheet` has the rows of both.
    """

    case: ReportContext
    sheet: ScoreSheet
    shown: ScoreSheet
    tested: ScoreSheet | None
    findings: list[Finding]
    comparison: Comparison

    @cached_property
    def plotted(self) -> Plotted:
        return Plotted.of(self.case.overview)

    @property
    def title(self) -> str:
        target = self.focus.predictions.target
        return f"Evaluation of {text.quoted(target) if target else 'the predictions'}"

    @property
    def headline(self) -> str:
        """The focused model's main score, from the rows that say most about new data."""
        name, metric = self.focus.model.name, self.case.advice.primary
        sheet, value, where = self.shown, self.case.row(name).estimates[metric.key].value, ""
        if not math.isnan(expected := self.case.cross_fitted(name, metric)):
            value, where = expected, " expected on new data"
        if (
            self.tested
            and (row := self.tested.row(name))
            and row.estimates.get(metric.key, Estimate()).defined
        ):
            sheet, value, where = self.tested, row.estimates[metric.key].value, " on the test rows"
        scores = value, sheet.rows[-1].estimates[metric.key].value
        own, baseline = (sheet.formatter.value(metric, score) for score in scores)
        if math.isnan(value):
            return f"{text.shorten(name)} has no value for {metric.label}"
        against = "" if math.isnan(scores[1]) else f"; the baseline has {baseline}"
        return f"{text.shorten(name)} has {sheet.heading(metric)} {own}{where}{against}"

    @property
    def focus(self) -> Focus:
        return self.case.overview.focus

    @property
    def lead(self) -> str:
        """Which score to judge by, why, and which model that favours."""
        advice = self.case.advice
        return (
            f"Judge by {self.shown.heading(advice.primary)}. {advice.reason} {self.ranking}".strip()
        )

    @property
    def ranking(self) -> str:
        """Which model is best, if there are several."""
        advice, ranking = self.case.advice, self.comparison.among_models()
        if ranking and self.focus.predictions.provenance.seen_in_training:
            ranking = "On training rows, no model can be called the best."
        elif ranking and advice.reference_metric is not advice.primary:
            ranking = (
                f"Guessing can raise {advice.primary.label}, so models are compared by another "
                f"score. {ranking}"
            )
        return ranking

    @cached_property
    def groups(self) -> list[Group]:
        """The warnings first. Where all models have the same evidence, they are not named."""
        groups, everyone = [], len(self.focus.predictions.models)
        for status in Status.WARN, Status.PASS, Status.NOT_APPLICABLE:
            for check in (*CHECKS, SUBJECT_CHECK):
                models: dict[str, list[str]] = {}
                for finding in self.findings:
                    if finding.check is check and finding.status == status:
                        models.setdefault(finding.evidence, []).append(finding.model)
                lines = [
                    ("" if len(names) == everyone else text.listed(names, 4), evidence)
                    for evidence, names in models.items()
                ]
                groups += [Group(check, status, lines)] if lines else []
        return groups

    def choices(self) -> list[str]:
        """What earlier widgets did to the predictions."""
        return list(earlier_choices(self.focus.predictions))

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        result = self.findings
        texts = {
            "Model": [finding.model for finding in result],
            "Code": [finding.check.code for finding in result],
            "Status": [finding.status.value for finding in result],
            "Evidence": [finding.evidence for finding in result],
            "What to do": [f.check.remedy if f.status == Status.WARN else "" for f in result],
        }
        return {
            "Findings": LazyColumns(
                lambda: Columns("Findings", texts, [], np.zeros((len(result), 0))),
                len(result),
                is_quick=True,
            )
        }


def assess(case: ReportContext, messages: Sequence[Message], progress: Progress) -> Assessment:
    """`messages` are about the inputs."""
    overview, advice = case.overview, case.advice
    findings = list(run_checks(case, lambda: progress(0.95)))
    names = [metric.key for metric in (advice.primary, *advice.companions)]
    shown, tested = overview.showing(names), None
    shown = replace(shown, messages=(*messages, *_warnings(findings)))
    rows = [replace(row, row_set=RowSet.EVALUATION) for row in shown.rows]
    if case.test:
        tested = replace(
            case.test.overview.showing(names), model_count=shown.model_count, messages=()
        )
        blank = {
            metric.key: Estimate(note="the test results have no probabilities")
            for metric in shown.metrics
        }
        rows += [
            replace(row, row_set=RowSet.TEST, estimates=blank | dict(row.estimates))
            for row in tested.rows
        ]
        rows.sort(key=lambda row: (row.position is None, row.position))
    comparison = compare(overview, advice.reference_metric.key, progress, baseline=False)
    return Assessment(
        case,
        replace(shown, rows=tuple(rows)),
        shown,
        tested,
        findings,
        comparison,
    )


def _warnings(findings: list[Finding]) -> Iterator[Message]:
    warned = {finding.check for finding in findings if finding.status == Status.WARN}
    if problems := [check.problem for check in (*CHECKS, SUBJECT_CHECK) if check in warned]:
        count = text.plural(len(problems), "check needs", "checks need")
        yield Message(f"{count} action.", f"{count} action. {' '.join(problems)}", is_summary=True)
