"""What a metric is, whatever its family."""

from .formula import Formula, Fraction, Line, Quotient, Radical, Root, Term, plain
from .interval_methods import (
    BootstrapT,
    DebiasedInterval,
    PercentileInterval,
    leave_each_out,
    over_groups,
)
from .metric import (
    NEEDS_A_CLASS,
    OWN_INTERVALS,
    Estimate,
    Estimates,
    Family,
    IntervalMethod,
    Metric,
    estimate_all,
    lit_cells,
)
from .scorer import Scorer
