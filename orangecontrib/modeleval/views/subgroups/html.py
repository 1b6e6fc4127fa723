"""A score in each subgroup as a table in HTML."""

import math
from html import escape

from orangecontrib.modeleval.core.analyses.subgroups.evaluate import BySubgroup, Profile
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.util import text
from orangecontrib.modeleval.views.plotting.html import table_html, two_lines

from .profile_plot import ScoreLine, lines_of


def profile_html(scored: BySubgroup, profile: Profile) -> str:
    """The subgroups that the plot shows."""
    write, metric = scored.sheet.formatter, profile.metric

    def cells(line: ScoreLine) -> list[str]:
        gap, own = line.gap, line.gap.own.estimate
        size = f"{line.size:,}"
        return [
            escape(line.key),
            two_lines(size, "uncertain" if gap.own.is_uncertain else ""),
            two_lines(write.value(metric, own.value), write.interval(metric, own)),
            two_lines(
                write.value(metric, gap.value),
                write.interval(metric, Estimate(gap.value, gap.low, gap.high)),
            ),
            text.DASH
            if math.isnan(gap.p)
            else escape(text.p_value(gap.p).removeprefix("p ").removeprefix("= ")),
        ]

    headings = (
        ", ".join(profile.subgroups.by),
        "Rows",
        scored.sheet.heading(metric),
        "Gap to the other rows",
        "Adjusted p",
    )
    return table_html(headings, map(cells, lines_of(profile, scored.sizes)))
