"""The checks' findings as HTML, simple enough for a label on screen as well as for a browser."""

from collections.abc import Sequence
from html import escape

from orangecontrib.modeleval.core.analyses.report.checks import Status
from orangecontrib.modeleval.core.analyses.report.evaluate import Group
from orangecontrib.modeleval.views.kit import style

_MAX_LINES = 6  # of evidence for one check
_NAMES = {Status.WARN: "Needs action", Status.PASS: "Passed", Status.NOT_APPLICABLE: "Not checked"}
_MARKS = {
    Status.WARN: ("⚠", style.WRONG),
    Status.PASS: ("✓", style.RIGHT),
    Status.NOT_APPLICABLE: ("–", style.NEUTRAL),
}


def findings_html(groups: Sequence[Group]) -> str:
    return "".join(findings_blocks(groups))


def findings_blocks(groups: Sequence[Group]) -> list[str]:
    """Paragraphs, since Qt takes ten times as long to lay out a table."""
    skipped: dict[str, list[str]] = {}
    for group in groups:
        for names, evidence in group.lines if group.status == Status.NOT_APPLICABLE else ():
            skipped.setdefault(evidence, []).append(
                group.check.code + (f" ({names})" if names else "")
            )
    lines = (
        f"{escape(', '.join(codes))}: {escape(evidence)}" for evidence, codes in skipped.items()
    )
    rest = _entry(Status.NOT_APPLICABLE, "", "<br>".join(lines)) if skipped else ""
    return [*(_group_html(g) for g in groups if g.status != Status.NOT_APPLICABLE), rest]


def _group_html(group: Group) -> str:
    check = group.check
    lines = [
        (f"<i>{escape(names)}:</i> " if names else "") + escape(evidence)
        for names, evidence in group.lines
    ]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [
            f"{len(lines) - _MAX_LINES + 1} more are in the Findings output."
        ]
    lines += [f"<b>What to do:</b> {check.remedy}"] if group.status == Status.WARN else []
    title = f"<b>: {check.question}</b> &nbsp;<small>{check.code}</small>"
    return _entry(group.status, title, "<br>".join(lines))


def _entry(status: Status, title: str, body: str) -> str:
    mark, colour = _MARKS[status]
    return (
        f'<p style="margin: 6px 0 0 0"><span style="color: {colour.name()}">{mark}</span> '
        f'<b>{_NAMES[status]}</b>{title}</p><p style="margin: 0 0 0 16px">{body}</p>'
    )


def actions_html(groups: Sequence[Group]) -> str:
    """Each problem in short: what it is, which models have it, and the first thing to do."""
    markup = ""
    for group in (group for group in groups if group.status == Status.WARN):
        names = "; ".join(names for names, _ in group.lines[:3] if names)
        names += " and others" if len(group.lines) > 3 else ""
        which = f"({escape(names)})" if names else ""
        markup += (
            f'<p style="margin: 0 0 8px 0"><span style="color: {style.WRONG.name()}">⚠</span> '
            f"<b>{group.check.problem}</b> {which}<br>{group.first_step}</p>"
        )
    return markup or "<p>No check found a problem.</p>"
