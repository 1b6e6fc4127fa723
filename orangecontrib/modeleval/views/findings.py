"""The checks' findings as HTML, simple enough for a label on screen as well as for a browser."""

from collections.abc import Sequence
from html import escape

from ..core.assessment import Group
from ..core.checks import NOT_APPLICABLE, PASS, WARN
from . import style

_MOST_LINES = 6  # of evidence for one check
_MARKS = {WARN: ("▲", style.WRONG), PASS: ("✓", style.RIGHT), NOT_APPLICABLE: ("–", style.NEUTRAL)}


def findings_html(groups: Sequence[Group]) -> str:
    def row(group: Group) -> str:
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
        status = f"<b>{group.status}</b>" if group.status == WARN else group.status
        cells = (
            (f'<span style="color: {colour.name()}">{mark}</span> {status}', "nowrap"),
            (
                "<br>".join((f"<b>{check.question}</b> &nbsp;<small>{check.code}</small>", *lines)),
                "normal",
            ),
        )
        look = "vertical-align: top; text-align: left; padding: 2px 12px 2px 0; white-space: "
        return "".join(f'<td style="{look}{wrap}">{cell}</td>' for cell, wrap in cells)

    return (
        f'<table class="findings">{"".join(f"<tr>{row(group)}</tr>" for group in groups)}</table>'
    )
