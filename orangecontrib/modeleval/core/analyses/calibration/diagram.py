"""What the calibration diagram draws: bins, CORP curves, and the rows in selected bins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.metrics.labels import most_probable
from orangecontrib.modeleval.core.metrics.probabilities.bins import (
    BINS,
    Bins,
    equal_counts,
    equal_widths,
    steady_edges,
)
from orangecontrib.modeleval.core.metrics.probabilities.goodness_of_fit import (
    CalibrationVerdict,
    consistency_band,
)
from orangecontrib.modeleval.core.metrics.probabilities.scorer import CalibrationScores
from orangecontrib.modeleval.core.metrics.probabilities.smooth_curve import smooth_curve
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.tables import Columns, LazyColumns, Stage
from orangecontrib.modeleval.core.util import Floats, InputError, Ints, Numbers, text

from .evaluate import Calibration, describe_event

#: What can be drawn, and how bins can be cut, with the label of each choice.
STYLES = {
    "bins": "Binned points",
    "smooth": "Smooth curve",
    "corp": "CORP curve",
    "both": "Points and curve",
}
BINNINGS = {
    "auto": "Automatic bins",
    "width": "Bins of equal width",
    "count": "Bins of equal count",
}
MAX_BINS = 100
_CORNER = 0.3  # automatic bins zoom in by themselves when the probabilities stay under this

_OUTER = 0.005  # of the rows, which a zoom may leave past each end


@dataclass(frozen=True)
class Drawing:
    """What the user asks to see. `ranges` are selected probabilities, each (above, up to]."""

    style: str = "bins"
    binning: str = "auto"
    bins: int = BINS
    zoom: bool = False
    ranges: Sequence[Sequence[float]] = ()

    @property
    def has_corp(self) -> bool:
        return self.style in ("corp", "both")


@dataclass(frozen=True, eq=False)
class DiagramSeries:
    scored: CalibrationScores
    stage: Stage
    bins: Bins
    smooth: Floats | None = None  # as `smooth_curve` gives it, if it is drawn


@dataclass(frozen=True, eq=False)
class Diagram:
    """The last of the `layers` is the focused model's; its `band` is None with no CORP curve."""

    calibration: Calibration
    asked: Drawing
    span: tuple[float, float]
    layers: list[DiagramSeries]
    band: Floats | None

    @classmethod
    def of(cls, calibration: Calibration, asked: Drawing) -> "Diagram":
        if not 1 <= asked.bins <= MAX_BINS:
            raise InputError(f"The number of bins must be from 1 to {MAX_BINS}.")
        stages = (Stage.ORIGINAL, calibration.before), (Stage.RECALIBRATED, calibration.after)
        name = calibration.focus.model.name
        scored = [(one, stage) for stage, models in stages for one in models.values()]
        scored = [
            (one, stage)
            for one, stage in scored
            if stage is Stage.RECALIBRATED or not calibration.focus.scale(one.model.name)
        ]
        scored.sort(key=lambda pair: pair[0].model.name == name)
        span = _span([one.sweep for one, _ in scored if one.model.name == name])
        if not (asked.zoom or (asked.binning == "auto" and span[1] <= _CORNER)):
            span = 0.0, 1.0

        def binned(sweep: ThresholdSweep) -> Bins:
            if asked.binning == "auto":
                return Bins.of(sweep, steady_edges(sweep, asked.bins))
            by_count = asked.binning == "count"
            return Bins.of(
                sweep,
                equal_counts(sweep, asked.bins) if by_count else equal_widths(asked.bins, *span),
            )

        is_smooth = asked.style == "smooth"
        layers = [
            DiagramSeries(
                one, stage, binned(one.sweep), smooth_curve(one.sweep) if is_smooth else None
            )
            for one, stage in scored
        ]
        band = consistency_band(layers[-1].scored.sweep) if asked.has_corp else None
        return cls(calibration, asked, span, layers, band)

    @property
    def outcome(self) -> str:
        """The word for the outcome, to follow "were"."""
        return (
            "right"
            if self.calibration.event.positive is None
            else self.calibration.sheet.formatter.positive
        )

    @property
    def own_layers(self) -> list[DiagramSeries]:
        """The focused model's: before recalibration, and after it if there is one."""
        name = self.calibration.focus.model.name
        return [layer for layer in self.layers if layer.scored.model.name == name]

    def example(self) -> tuple[float, float]:
        """The predicted and the observed share of the bin that best shows the verdict."""
        layer = self.own_layers[0]
        bins, test = layer.bins, layer.scored.calibration_test
        gaps = bins.predicted - bins.observed
        is_of_class = self.calibration.event.positive is not None
        outward = np.sign(
            bins.predicted - is_of_class * np.average(bins.predicted, weights=bins.count)
        )
        directions: dict[CalibrationVerdict, Numbers] = {
            CalibrationVerdict.OVERCONFIDENT: outward,
            CalibrationVerdict.UNDERCONFIDENT: -outward,
            CalibrationVerdict.TOO_HIGH: 1,
            CalibrationVerdict.TOO_LOW: -1,
        }
        weights = np.sqrt(bins.count) * (2 + outward)  # a high probability is easier to picture
        direction = directions.get(test.verdict, np.sign(gaps))
        index = (direction * gaps * weights).argmax() if test.is_miscalibrated else -1
        return bins.predicted[index], bins.observed[index]

    def read_bin(self, layer: DiagramSeries, index: int) -> str:
        bins = layer.bins
        low, high = (text.percent(bound[index]) for bound in bins.interval)
        stage = (
            f", {'after' if layer.stage == Stage.RECALIBRATED else 'before'}"
            if self.calibration.after
            else ""
        )
        return (
            f"{text.shorten(layer.scored.model.name, 30)}{stage}: it predicted about "
            f"{text.percent(bins.predicted[index])} for {text.rows(bins.count[index])}, and "
            f"{text.percent(bins.observed[index])} were {self.outcome} (95% interval {low} to "
            f"{high})."
        )

    def selection(self) -> tuple[Focus, Floats, Ints]:
        """The focus with labels, the event's probabilities, and the selected predictions."""
        focus, model = self.calibration.focus, self.layers[-1].scored.model
        p, _ = self.calibration.event.of(model.values, focus.predictions.actual)
        chosen = np.zeros(len(p), dtype=bool)
        for low, high in self.asked.ranges:
            chosen |= (p > low) & (p <= high)
        labels = replace(model, values=most_probable(model.values))
        return replace(focus, model=labels), p, np.flatnonzero(chosen)

    def curve(self) -> LazyColumns:
        """A row for each bin, step of a CORP curve and point of a smooth one, as they are drawn."""
        parts = list(self._parts())
        texts = {
            heading: [part[0][index] for part in parts for _ in part[1]]
            for index, heading in enumerate(("Model", "Class", "Stage", "Kind"))
        }
        headings = "Predicted", "Observed", "Observed low", "Observed high", "Rows", "From", "To"
        columns = Columns("Curve", texts, headings, np.vstack([numbers for _, numbers in parts]))
        return LazyColumns(lambda: columns, len(columns.numbers), is_quick=True)

    def _parts(self) -> Iterator[tuple[tuple[str, ...], Floats]]:
        label = describe_event(self.calibration.focus, self.calibration.event)
        for layer in sorted(self.layers, key=lambda layer: layer.scored.model.position):
            names = (layer.scored.model.name, label, layer.stage)
            bins = layer.bins
            corp = layer.scored.corp
            if self.asked.style != "corp":
                numbers = (
                    bins.predicted,
                    bins.observed,
                    *bins.interval,
                    bins.count,
                    bins.left,
                    bins.right,
                )
                yield (*names, "Bin"), np.column_stack(numbers)
            if layer.smooth is not None:
                unknown = np.full((3, layer.smooth.shape[1]), np.nan)
                yield (*names, "Smooth"), np.column_stack((*layer.smooth, *unknown))
            if self.asked.has_corp:
                means = Bins.of(layer.scored.sweep, np.array([0, *corp.right])).predicted
                unknown = np.full((2, len(means)), np.nan)
                yield (
                    (*names, "CORP"),
                    np.column_stack(
                        (means, corp.observed, *unknown, corp.count, corp.left, corp.right)
                    ),
                )


def _span(sweeps: Sequence[ThresholdSweep]) -> tuple[float, float]:
    """Where nearly all rows are, out to round numbers."""
    edges = [equal_counts(sweep, round(1 / _OUTER)) for sweep in sweeps]
    low, high = min(e[min(1, len(e) - 2)] for e in edges), max(e[max(len(e) - 2, 1)] for e in edges)
    step = 10.0 ** np.floor(np.log10(max(high - low, high / 10, 1e-9)))
    low, high = np.floor(low / step) * step, (np.floor(high / step) + 1) * step
    return max(float(f"{low:.12g}"), 0.0) if low < 1 else 1 - step, min(float(f"{high:.12g}"), 1.0)
