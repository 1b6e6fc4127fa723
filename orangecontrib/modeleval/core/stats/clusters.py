"""How much more a score varies when rows come in groups, such as the rows of one patient.

A group's influence is the sum of its rows' influences on the score. Groups are independent, so the
score's variance is G / (G − 1) × Σ influence² (Liang and Zeger, 1986). Few groups tell that
variance poorly, so Student's t takes the place of z.
"""

import math

import numpy as np
from scipy.special import stdtrit

from orangecontrib.modeleval.core.util import Floats

from .intervals import LEVEL, Z


def student_quantile(degrees_of_freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    return float(stdtrit(degrees_of_freedom, 1 - LEVEL / 2))


def cluster_margin(influences: Floats) -> float:
    """Half the width of the 95% interval, from the influence of each group.

    Where a few groups have most of the influence, Satterthwaite's approximation lowers the degrees
    of freedom.

    >>> round(cluster_margin(np.array([-1.0, 0.0, 1.0]) / 3), 3)  # the mean of -1, 0 and 1
    2.484
    """
    groups, centred = len(influences), influences - influences.mean()
    largest = float(np.abs(centred).max())
    if groups < 2 or not math.isfinite(largest):
        return math.nan
    if not largest:
        return 0.0
    squares = np.square(centred / largest)
    degrees_of_freedom = min(groups - 1, 3 * squares.sum() ** 2 / np.square(squares).sum())
    error = largest * math.sqrt(squares.sum() * groups / (groups - 1))
    return student_quantile(degrees_of_freedom) * error


def design_effect(influences: Floats, row_variance: float, group_size: float) -> float:
    """How many grouped rows are worth one independent row (Korn and Graubard, 1998); at least 1.

    `row_variance` is the score's variance if the rows were independent. A score that does not vary
    at all shows nothing of the groups, so each group of `group_size` rows then counts as one row.
    """
    margin = cluster_margin(influences)
    is_known = row_variance > 1e-24 and math.isfinite(margin)
    return max((margin / Z) ** 2 / row_variance if is_known else group_size, 1.0)
