"""The checks' findings as HTML, simple enough for a label on screen as well as for a browser."""

from collections.abc import Sequence
from html import escape

from ..core.assessment import Group
from ..core.evidence import NOT_APPLICABLE, PASS, WARN
from . import style

_MOST_LINES = 6  # of evidence for one check
_MARKS = {WARN: ("▲", style.WRONG), PASS: ("✓", style.RIGHT), NOT_APPLICABLE: ("–", style.NEUTRAL)}


def findings_html(groups: Sequence[Group]) -> str:
    """Paragraphs, since Qt takes ten times as long to lay out a table."""
    return "".join(map(_group_html, groups))


def _group_html(group: Group) -> str:
    (mark, colour), check = _MARKS[group.status], group.check
    lines = [
        f"<i>{escape(names)}:</i> " * bool(names) + escape(evidence)
        for names, evidence in group.lines
    ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [
            f"{len(lines) - _MOST_LINES + 1} more are in the Findings output."
        ]
    lines += [f"<b>What to do:</b> {check.remedy}"] * (group.status == WARN)
    return (
        f'<p style="margin: 6px 0 0 0"><span style="color: {colour.name()}">{mark}</span> '
        f"<b>{group.status.capitalize()}: {check.question}</b> "
        f"&nbsp;<small>{check.code}</small></p>"
        f'<p style="margin: 0 0 0 16px">{"<br>".join(lines)}</p>'
    )
