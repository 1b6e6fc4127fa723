"""Everything that Subgroup Scores shows and sends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.features import data_column, usual_subgroup_column
from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.bridge.results import linked_data
from orangecontrib.modeleval.core.analyses.subgroups.cutting import Subgroups
from orangecontrib.modeleval.core.analyses.subgroups.evaluate import BySubgroup, Profile
from orangecontrib.modeleval.core.analyses.subgroups.fairness import Fairness
from orangecontrib.modeleval.core.analyses.subgroups.rule_search import rows_under
from orangecontrib.modeleval.core.analyses.subgroups.weak_spots import WeakSpot, WeakSpotSearch
from orangecontrib.modeleval.core.data import Focus, Predictions
from orangecontrib.modeleval.core.tables import LazyColumns
from orangecontrib.modeleval.core.util import (
    InputError,
    Ints,
    Memo,
    Once,
    Progress,
    abandonable,
    no_progress,
    text,
)

MAX_SEARCHED_COLUMNS = 300


@dataclass(frozen=True)
class SubgroupSettings:
    """`selection` has subgroups' labels, and `rule` a weak spot's words. The last two are tabs."""

    by: Sequence[str] = ()
    metric: str = ""
    all_classes: bool = False
    selection: Sequence[str] = ()
    rule: str = ""
    wants_fairness: bool = False
    wants_weak_spots: bool = False


@dataclass(frozen=True, eq=False)
class Subgrouped:
    """`fairness` and `spots` are None until they are wanted."""

    focus: Focus
    scored: BySubgroup
    profile: Profile
    fairness: Fairness | None
    search: Once[WeakSpotSearch]
    spots: list[WeakSpot] | None
    selected: Ints
    tables: dict[str, LazyColumns]
    fallbacks: tuple[str, ...]

    @property
    def headline(self) -> str:
        return self.scored.conclusion(self.focus.model.name, self.profile)


def subgroups_of(results: Results, predictions: Predictions, by: Sequence[str]) -> Subgroups:
    """Names that the data lacks are passed over. With none left, a usual column is taken."""
    if (data := linked_data(results)) is None:
        raise InputError("These results hold no data rows. Use Test and Score or Cross-Validate.")
    known = group_columns(data)
    if not (
        names := [name for name in dict.fromkeys(by) if name in known][:2]
        or usual_subgroup_column(data)
    ):
        raise InputError("The data has no column to make subgroups by. Add one as a meta.")
    return Subgroups.of([data_column(data, predictions.sample.table_rows, name) for name in names])


def _search(data: Table, focus: Focus) -> WeakSpotSearch:
    rows, names = focus.predictions.sample.table_rows, group_columns(data)[:MAX_SEARCHED_COLUMNS]
    return WeakSpotSearch.of(focus, (data_column(data, rows, name) for name in names))


def score_subgroups(
    results: Results,
    focus: Focus,
    asked: SubgroupSettings,
    memo: Memo,
    progress: Progress = no_progress,
) -> Subgrouped:
    model, by = focus.model, tuple(asked.by)
    subgroups = memo.get("subgroups", by, lambda: subgroups_of(results, focus.predictions, by))
    key = subgroups, focus.scored_class(asked.all_classes), focus.reason
    scored = memo.get("scored", key, lambda: BySubgroup.of(focus, subgroups, asked.all_classes))
    offered = {metric.key: metric for metric in scored.scorer.comparable}
    metric = offered.get(asked.metric) or scored.usual_metric(model.name)
    (profile,) = memo.get(
        "profile", (scored, model, metric), lambda: scored.profiles(model.name, [metric], progress)
    )
    fairness = spots = None
    if asked.wants_fairness or memo.has("fairness", (scored, model)):
        fairness = memo.get(
            "fairness", (scored, model), lambda: Fairness.of(scored, model.name, progress)
        )
    search = memo.get("search", (), lambda: Once(lambda: _search(results.data, focus)))
    if asked.wants_weak_spots or asked.rule or memo.has("spots", (model,)):
        spots = memo.get(
            "spots", (model,), lambda: abandonable(search, progress).spots(model, progress)
        )
    chosen = [place for place, label in enumerate(subgroups.labels) if label in asked.selection]
    is_selected = np.isin(subgroups.codes, chosen)
    for spot in (spot for spot in spots or () if spot.words == asked.rule):
        is_selected |= rows_under(spot.rule)
    weak = memo.get("weak spots", (), lambda: LazyColumns(lambda: search().table(), "?"))
    lost = [name for name in by if name not in subgroups.by] + [asked.metric] * (
        asked.metric not in ("", *offered)
    )
    fallbacks = [f"The saved choice {text.quoted(name)} is not available here." for name in lost]
    return Subgrouped(
        focus,
        scored,
        profile,
        fairness,
        search,
        spots,
        np.flatnonzero(is_selected),
        scored.tables | {"Weak Spots": weak},
        (*focus.fallbacks, *fallbacks),
    )
