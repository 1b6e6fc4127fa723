"""Compare Models."""

import math
from typing import Unpack

from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.analyses.comparison.evaluate import compare, compared_costs
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.data import Costs
from orangecontrib.modeleval.core.util import InputError, no_progress

from .checks import checked, known, refuse_unused
from .display import Display, column_cells
from .predictions import Evaluated, Reading, Source
from .result import Scores

_SHOWN = "Model", "Other", "Difference", "Difference low", "Difference high", "p", "Better"


@checked
def compare_models(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    plotted_metric: str = "",
    all_classes: bool = False,
    cost_fp: float = Costs.cost_fp,
    cost_fn: float = Costs.cost_fn,
    own_costs: bool = False,
    **reading: Unpack[Reading],
) -> Scores:
    """What Compare Models gives. `plotted_metric` is the score to compare by."""
    if not all(0 <= cost < math.inf for cost in (cost_fp, cost_fn)):
        raise InputError("A cost must be a number of 0 or more.")
    focus, own = Source.of(actual, predicted, Needs.ANY, reading).focus, Costs("", cost_fp, cost_fn)
    costs = compared_costs(focus, own, own.is_default and not own_costs, all_classes)
    if costs is None:
        refuse_unused("two classes", cost_fp=cost_fp != Costs.cost_fp, cost_fn=not own.is_default)
    overview = Overview.of(focus, no_progress, all_classes, costs)
    if plotted_metric:
        known(plotted_metric, [m.key for m in overview.sheet.metrics if m.better], "score")
    done = compare(overview, plotted_metric)

    def display() -> Display:
        about = f"{done.sheet.title}. {done.sheet.rows_description}"
        rest = done.conclusion().removeprefix(done.headline).strip()
        before = done.headline, rest, about, f"Differences in {done.quantity}:"
        cells = column_cells(done.tables["Differences"].columns, *_SHOWN)
        return Display(before, cells, [done.method()])

    return Scores(done, done.tables, display=display)
