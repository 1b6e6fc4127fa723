"""All that the saved report has beyond the widget's screens. It is worked out only for saving."""

from collections.abc import Sequence
from dataclasses import dataclass

from orangecontrib.modeleval.core.analyses.calibration.diagram import Drawing
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.subgroups.cutting import DataColumn, Subgroups
from orangecontrib.modeleval.core.analyses.subgroups.evaluate import BySubgroup, Profile
from orangecontrib.modeleval.core.analyses.threshold.evaluate import tune
from orangecontrib.modeleval.core.analyses.threshold.tuning import Tuning
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import TuningRule

from .description import describe_column
from .evaluate import Assessment, Plotted
from .plain_summary import reported_rows


@dataclass(frozen=True)
class AuthorsText:
    title: str = ""
    purpose: str = ""
    source: str = ""


@dataclass(frozen=True, eq=False)
class Dossier:
    """The figures are for the `reported` rows, which `rows` names.

    `columns` has a name, typical values and the missing rows for the first of the data's columns.
    """

    assessment: Assessment
    reported: Overview
    rows: str
    plotted: Plotted
    benefit: Tuning | None
    subgroups: tuple[BySubgroup, Profile] | None
    columns: list[tuple[str, str, int]]
    column_count: int

    @classmethod
    def of(
        cls,
        result: Assessment,
        subgroups: Subgroups | None,
        columns: Sequence[DataColumn],
        column_count: int,
    ) -> "Dossier":
        """`subgroups` and `columns` are of the reported rows."""
        overview, rows = reported_rows(result)
        name, profile = overview.focus.model.name, None
        if subgroups is not None and len(subgroups.labels) > 1:
            scored = BySubgroup.of(overview.focus, subgroups, overview.positive is None)
            wanted = (
                m for m in scored.scorer.comparable if m.key == result.case.advice.primary.key
            )
            profile = scored, scored.profiles(name, [next(wanted, scored.usual_metric(name))])[0]
        described = [(column.name, *describe_column(column)) for column in columns]
        plotted = Plotted.of(overview, Drawing(style="smooth"))
        return cls(
            result, overview, rows, plotted, _benefit(overview), profile, described, column_count
        )


def _benefit(overview: Overview) -> Tuning | None:
    """The models' counts at any threshold, with a line at the one that the focused model has."""
    focus = overview.probabilistic
    if (
        focus is None
        or overview.positive is None
        or focus.scale()
        or focus.model.name != overview.focus.model.name
    ):
        return None
    if (
        not 0
        < focus.predictions.class_totals[focus.positive]
        < focus.predictions.class_totals.sum()
    ):
        return None
    step = focus.predictions.record(focus.model.name).threshold
    is_own = step and step.positive_class == focus.positive_name and step.value >= 0
    return tune(
        focus, ModelSweeps.of(focus), TuningRule("manual", step.value if step and is_own else 0.5)
    )
