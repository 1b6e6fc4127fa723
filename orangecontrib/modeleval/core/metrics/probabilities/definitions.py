"""Metrics of how well probabilities are calibrated."""

import math
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from orangecontrib.modeleval.core.metrics.base import (
    OWN_INTERVALS,
    Estimates,
    Family,
    Metric,
    Term,
    estimate_all,
)
from orangecontrib.modeleval.core.metrics.ranking.sorted_scores import SortedScores
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.stats.bootstrap import redraw_counts
from orangecontrib.modeleval.core.stats.intervals import Z, normal_interval
from orangecontrib.modeleval.core.util import Floats, text

from .bins import BINS, Bins, equal_widths
from .corp import BrierSums
from .scoring_rules import SCALED_BRIER, SCORING_RULES
from .slope_intercept import CLIP, SlopeAndIntercept


@dataclass(frozen=True)
class DecompositionSums:
    """The `BrierSums` of all classes added up, and what their intervals need."""

    weight: float
    brier: BrierSums
    uncertainty_interval: tuple[float, float]
    row_weight: float

    def around(self, gain: float, error: float) -> tuple[float, float]:
        """The curve is fitted to these rows, so it gains once or twice `overfit` too much."""
        low, high = gain - 2 * self.brier.overfit - Z * error, gain - self.brier.overfit + Z * error
        # One more row of a rare class could add this much.
        return low / self.weight, max(high, gain + self.row_weight) / self.weight


@dataclass(frozen=True)
class CalibrationSums:
    weight: float
    gaps: float
    below: float
    above: float
    chance_gaps: float
    fit: SlopeAndIntercept
    observed: float
    expected: float
    ratio_interval: tuple[float, float]


_brier = Term("Brier", lambda s: s.brier.forecast / s.weight)
_curve = Term("Brier of the CORP curve", lambda s: s.brier.curve / s.weight)
_overall = Term("Brier of the baseline", lambda s: s.brier.base_rate / s.weight)

MISCALIBRATION = Metric(
    key="Miscalibration",
    family=Family.PROBABILITIES,
    formula=_brier - _curve,
    meaning="Miscalibration is the most that recalibration could take off the Brier score.",
    reading="With perfect calibration, the Brier score would be {value} lower.",
    prefer="you want one figure for calibration that depends on no bins.",
    misleads="chance alone makes it larger than 0, the more so with few rows.",
    better="lower",
    bounds=(0, 2),
    two_class_bounds=(0, 1),
    interval=lambda s: s.around(s.brier.forecast - s.brier.curve, s.brier.miscalibration_se),
)
DISCRIMINATION = Metric(
    key="Discrimination",
    family=Family.PROBABILITIES,
    formula=_overall - _curve,
    meaning=(
        "Discrimination is how much the Brier score falls because the model separates the classes."
    ),
    reading="Once calibrated, the model would beat the baseline's Brier score by {value}.",
    prefer="you ask what the model knows, apart from how well it states it.",
    misleads="it cannot exceed the uncertainty, so it is small whenever a class is rare.",
    better="higher",
    two_class_bounds=(0, 0.25),
    interval=lambda s: s.around(s.brier.base_rate - s.brier.curve, s.brier.discrimination_se),
)
UNCERTAINTY = Metric(
    key="Uncertainty",
    family=Family.PROBABILITIES,
    formula=_overall,
    meaning=(
        "Uncertainty is how hard the outcomes are to predict with no model. It is the same for "
        "all models."
    ),
    reading="Giving every row the overall shares has a Brier score of {value}.",
    prefer="you need the scale on which to judge a Brier score.",
    misleads="it says nothing about the model.",
    better=None,
    two_class_bounds=(0, 0.25),
    interval=attrgetter("uncertainty_interval"),
)
ECE = Metric(
    key="ECE",
    family=Family.PROBABILITIES,
    formula=Term("Σ rows × |observed − predicted|", attrgetter("gaps"))
    / Term("n", attrgetter("weight")),
    meaning=(
        f"The expected calibration error is the mean gap from the diagonal in {BINS} bins of "
        "equal width."
    ),
    reading="On average, the predicted and the observed share differ by {points}.",
    prefer="you want the gaps in the diagram as one figure that is easy to picture.",
    misleads="it depends on the bins, and the baseline scores 0 though it knows nothing.",
    better="lower",
    averaging="top class",
    interval=lambda s: ((s.gaps - s.below) / s.weight, (s.gaps + s.above) / s.weight),
)
CHANCE_ECE = Metric(
    key="ECE by chance",
    family=Family.PROBABILITIES,
    formula=Term("Σ rows × expected |observed − predicted|", attrgetter("chance_gaps"))
    / Term("n", attrgetter("weight")),
    meaning=(
        "This is the ECE that a perfectly calibrated model would get on these rows, on average."
    ),
    reading="If these probabilities were calibrated, chance alone would give an ECE of {value}.",
    prefer="you read ECE, which is above 0 even for a calibrated model.",
    misleads="it is an average, so a calibrated model's ECE is above it about half of the time.",
    better=None,
    averaging="top class",
    has_interval=False,
)


def _clipping(fit: SlopeAndIntercept) -> str:
    rows = text.plural(fit.clipped, "probability was", "probabilities were")
    return f"{rows} clipped at {CLIP:.0e} from 0 or 1" if fit.clipped else ""


SLOPE = Metric(
    key="Calibration slope",
    family=Family.PROBABILITIES,
    formula=Term("b in the fit of logit(outcome) = a + b × logit(p)", lambda s: s.fit.slope[0]),
    meaning="Under 1 the model is overconfident, and over 1 it is underconfident.",
    reading="The log-odds would have to be multiplied by {value} to fit the outcomes.",
    prefer="you suspect overfitting, which makes a model too sure of itself.",
    misleads="it can be 1 while every probability is off in the same direction.",
    better="nearer one",
    averaging="top class",
    bounds=(-math.inf, math.inf),
    explain=lambda s: s.fit.problem or _clipping(s.fit),
    interval=lambda s: normal_interval(*s.fit.slope),
)
INTERCEPT = Metric(
    key="Calibration intercept",
    family=Family.PROBABILITIES,
    formula=Term("a in the fit of logit(outcome) = a + logit(p)", lambda s: s.fit.intercept[0]),
    meaning="Above 0 the outcome is more common than predicted, and below 0 less.",
    reading="The log-odds would have to move by {value} to give the right number of positives.",
    prefer="the model is used where the class is more or less common than in training.",
    misleads="errors in opposite directions cancel.",
    better="nearer zero",
    averaging="top class",
    bounds=(-math.inf, math.inf),
    explain=lambda s: s.fit.problem if math.isnan(s.fit.intercept[0]) else _clipping(s.fit),
    interval=lambda s: normal_interval(*s.fit.intercept),
)
OBSERVED_TO_EXPECTED = Metric(
    key="O/E",
    family=Family.PROBABILITIES,
    formula=Term("observed events", attrgetter("observed"))
    / Term("Σ predicted probability", attrgetter("expected")),
    meaning=(
        "The ratio of observed to expected events is above 1 if the probabilities are too low on "
        "average, and below 1 if they are too high."
    ),
    reading="The event happened {value} times as often as the model expected.",
    prefer="the probabilities are added up, as when you plan for a number of cases.",
    misleads="probabilities that are too high in one range and too low in another cancel.",
    better="nearer one",
    averaging="top class",
    bounds=(0, math.inf),
    undefined="every probability is 0",
    interval=attrgetter("ratio_interval"),
)

BRIER_PARTS = MISCALIBRATION, DISCRIMINATION, UNCERTAINTY
CALIBRATION_METRICS = ECE, SLOPE, INTERCEPT, OBSERVED_TO_EXPECTED, CHANCE_ECE
PROBABILITY_METRICS = *SCORING_RULES, SCALED_BRIER, *BRIER_PARTS, *CALIBRATION_METRICS


def decomposition_estimates(brier: BrierSums, totals: Floats, variances: Floats) -> Estimates:
    """`totals` and `variances` are the classes'. Uncertainty depends on those alone."""
    drawn, weight = redraw_counts(totals, variances), totals.sum()
    redrawn = (drawn * (1 - drawn / weight))[int(len(totals) == 2) :].sum(axis=0)
    own, curve, overall = brier.forecast, brier.curve, brier.base_rate
    low, high = np.quantile(redrawn, [0.025, 0.975])
    # At even shares it has its peak, which no resample reaches.
    high = min(
        max(high, 2 * overall - low), weight * (0.25 if len(totals) == 2 else 1 - 1 / len(totals))
    )
    # A part that is nothing but rounding must read as 0.
    curve = next((other for other in (overall, own) if math.isclose(curve, other)), curve)
    own = curve if math.isclose(own, curve) else own
    brier = brier._replace(forecast=own, curve=curve)
    sums = DecompositionSums(weight, brier, (low / weight, high / weight), variances.sum() / weight)
    metrics = [metric.for_classes(len(totals) == 2) for metric in BRIER_PARTS]
    return estimate_all(metrics, sums, OWN_INTERVALS)


def calibration_estimates(sweep: ThresholdSweep) -> Estimates:
    bins = Bins.of(sweep, equal_widths(BINS))
    observed, expected = float(bins.count @ bins.observed), float(bins.count @ bins.predicted)
    expected = observed if math.isclose(observed, expected) else expected
    sums = CalibrationSums(
        bins.count.sum(),
        *bins.expected_error(),
        bins.chance_error(),
        SlopeAndIntercept.of(sweep),
        observed,
        expected,
        _ratio_interval(sweep, observed, expected),
    )
    return estimate_all(CALIBRATION_METRICS, sums, OWN_INTERVALS)


def _ratio_interval(sweep: ThresholdSweep, observed: float, expected: float) -> tuple[float, float]:
    """A score interval of O/E, in which the variance of the events grows with their number."""
    if not expected:
        return math.nan, math.nan
    sides, value = (sweep.positives, sweep.negatives), observed / expected
    gaps = 1 - value * sweep.positives.values, -value * sweep.negatives.values
    variance = sum(map(SortedScores.sum_of_squares, sides, gaps))
    variance *= sweep.design_effect(*gaps) if sweep.has_groups else 1
    if observed and variance > 1e-12 * observed:
        dispersion = variance / observed
    else:  # rows that show no variation leave only their weights to go by
        side = max(sides, key=len)
        dispersion = side.sum_of_squares(np.ones(len(side))) / float(side.split(-1.0)[0])
    added = Z * Z * dispersion
    margin = math.sqrt(added * (observed + added / 4))
    return (observed + added / 2 - margin) / expected, (observed + added / 2 + margin) / expected
