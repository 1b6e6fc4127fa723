"""Subgroup Scores."""

from collections.abc import Sequence
from typing import Any, Unpack

from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.bridge.jobs.subgroups import SubgroupSettings, score_subgroups
from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays, linked_data
from orangecontrib.modeleval.core.analyses.subgroups.fairness import Fairness
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.tables import unusable_models
from orangecontrib.modeleval.core.util import InputError, Memo, text

from .checks import checked, known
from .display import Display
from .predictions import Evaluated, Reading, Source
from .result import Result


@checked
def subgroup_scores(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    by: str | Sequence[str] = (),
    plotted_metric: str = "",
    all_classes: bool = False,
    **reading: Unpack[Reading],
) -> Result:
    """What Subgroup Scores gives. With arrays, `by` names columns of `data`.

    The output `fairness` has a sentence on each criterion.
    """
    source = Source.of(actual, predicted, Needs.ANY, reading)
    if "data" not in reading and predicted is not None:
        raise InputError("Give the rows' columns as `data`, and name one or two of them as `by`.")
    asked = SubgroupSettings(subgroup_columns(source.results, by), plotted_metric, all_classes)
    done = score_subgroups(source.results, source.focus, asked, Memo())
    scored, profile = done.scored, done.profile
    if plotted_metric:
        known(plotted_metric, [metric.key for metric in scored.scorer.comparable], "score")

    def fairness() -> dict[str, str]:
        if (found := Fairness.of(scored, done.focus.model.name)) is None:
            raise InputError("The criteria of fairness need a positive class.")
        return found.verdicts()

    def written(own: Estimate) -> str:
        write, metric = scored.sheet.formatter, profile.metric
        return f"{write.value(metric, own.value)}\n{write.interval(metric, own)}".strip()

    def display() -> Display:
        sheet = scored.sheet
        headings = [", ".join(profile.subgroups.by), "Rows", sheet.heading(profile.metric), "Gap"]
        rows = [
            [
                text.shorten(label),
                text.count(size),
                written(gap.own.estimate),
                written(Estimate(gap.value, gap.low, gap.high)),
                text.p_value(gap.p) if gap.p >= 0 else text.DASH,
            ]
            for label, size, gap in zip(
                profile.subgroups.labels, scored.sizes, profile.gaps, strict=True
            )
        ]
        about = f"{sheet.title and f'{sheet.title}. '}{sheet.rows_description}"
        return Display((done.headline, about), [[*headings, "Test"], *rows], sheet.remarks)

    return Result(display, unusable_models(done.focus.predictions), done.tables, fairness=fairness)


def subgroup_columns(results: Results, by: str | Sequence[str]) -> list[str]:
    names: list[Any] = list(by) if isinstance(by, list | tuple) else [by]
    if len(names) > 2:
        raise InputError("Subgroups can be by one column or by two.")
    return [known(name, group_columns(linked_data(results)), "column") for name in names]
