"""Reading actual and predicted values from the clipboard."""

import re

from orangecontrib.modeleval.core.util import InputError, text

from .marking import read_number
from .pairs import MAX_PAIRS, Pairs


def read_cell(cell: str) -> float:
    """One number, with a point or a comma as its decimal mark."""
    readings = read_number(cell.strip())
    if len(readings) > 1:
        raise InputError(
            f"{text.quoted(cell)} could be two different numbers. Leave out a comma between "
            "thousands, and use a decimal point."
        )
    if not readings:
        raise InputError(f"{text.quoted(cell)} is not a number.")
    return readings[0]


def read_pairs(pasted: str) -> Pairs:
    """Two columns or two rows, with the actual values first unless their headings say otherwise.

    >>> read_pairs("Predicted;Actual\\n12,5;10\\n\\n18;20")
    [[10.0, 12.5], [20.0, 18.0]]
    """
    lines = [line.strip(" ") for line in pasted.splitlines() if line.strip(" \t;,")]
    if len(lines) > 2 * MAX_PAIRS:
        raise InputError(f"An exercise can have up to {MAX_PAIRS} pairs.")
    separator = _separator(lines)
    rows = [[cell.strip(' "') for cell in re.split(separator, line)] for line in lines]
    while rows and not _has_number(rows[0]) and len(rows[0]) != 2:  # a title
        del rows[0]
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) > 2:
        rows = list(map(list, zip(*rows, strict=True)))
    headings = ""
    while rows and not _has_number(rows[0]):
        headings = rows.pop(0)[0].casefold()
    if not rows or any(len(row) != 2 for row in rows):
        raise InputError(
            "Paste two columns, the actual and the predicted values, with a tab or a "
            "semicolon between them."
        )
    step = -1 if re.search("pred|forecast|estimate|ŷ", headings) else 1
    return [list(map(read_cell, row))[::step] for row in rows]


def _has_number(cells: list[str]) -> bool:
    return any(map(read_number, cells))


def _separator(lines: list[str]) -> str:
    """A comma separates only where it cannot be a decimal mark."""
    numeric = [line for line in lines if len(re.findall(r"\d+", line)) > 1]
    joined = "\n".join(numeric)
    if re.search("[\t;]", joined):
        return "[\t;]"
    if re.search(r"\d,? +[-−\d]", joined):
        return ",? +"
    is_csv = re.search(r"\.|,.*,", joined) or any(re.fullmatch(r"\D+,\D+", line) for line in lines)
    return "," if is_csv else "\t"
