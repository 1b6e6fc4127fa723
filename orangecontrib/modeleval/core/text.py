"""Numbers and names as they read in sentences and tables. All of it is plain text."""

import math

import numpy as np

DASH = "—"


def number(value: float, like: float | None = None) -> str:
    """Three decimals, with more or fewer where the size of the number asks for it.

    `like` gives the bounds of an interval the precision of its value.

    >>> [number(x) for x in (23.3704, 0.00042, 1234567.8, 2e-12, float("nan"))]
    ['23.370', '0.00042', '1,234,568', '2.000e-12', '—']
    """
    if math.isnan(value):
        return DASH
    size = abs(value if like is None else like)
    if size >= 1e9 or 0 < size < 1e-5:
        return f"{value:z.3e}"
    if 0 < size < 0.01:
        return f"{value:z.{1 - math.floor(math.log10(size))}f}"
    return f"{value:z,.{3 if size < 1e3 else 1 if size < 1e5 else 0}f}"


def count(value: float) -> str:
    """A number of rows, which weights can make fractional."""
    if float(value).is_integer():
        return f"{value:,.0f}"
    return f"{value:,.1f}" if value >= 10 else number(value)


def brief_count(value: float) -> str:
    """At most five characters, for a label on a bar.

    >>> [brief_count(x) for x in (7, 12.25, 1364, 45_678, 2_500_000)]
    ['7', '12.2', '1,364', '46k', '2.5M']
    """
    if value >= 999_500:
        return f"{value / 1e6:,.1f}M"
    if value >= 10_000:
        return f"{value / 1e3:.0f}k"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def exact(value: float) -> str:
    """The shortest decimal that reads back as the same float."""
    if 0 < value < 1e-6:
        return repr(float(value))
    return np.format_float_positional(value, trim="-")


def plural(amount: int, one: str, many: str = "") -> str:
    """
    >>> plural(1, "row"), plural(2201, "row"), plural(2, "value is", "values are")
    ('1 row', '2,201 rows', '2 values are')
    """
    return f"{amount:,} {one if amount == 1 else many or one + 's'}"


def shorten(name: str, most: int = 40) -> str:
    """One line with both ends of a long name, since similar names often differ at the end."""
    name = " ".join(name.split())
    if len(name) <= most:
        return name
    tail = most // 3
    return f"{name[: most - tail - 1]}…{name[-tail:]}"


def quoted(name: str) -> str:
    """A class or column name inside a sentence."""
    return f"“{shorten(name)}”"
