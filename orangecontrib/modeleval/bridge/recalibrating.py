"""A calibration, with everything that Calibration Diagram draws and sends for it."""

from dataclasses import dataclass, replace

import numpy as np
from Orange.base import Model

from ..core.basics import Progress
from ..core.calibration import Calibration, evaluate_calibration, event_of
from ..core.diagram import Diagram, Drawing
from ..core.focus import Focus
from ..core.recalibration import Recalibrator
from ..core.sheet import ScoreSheet
from .links import Adjusted, Handed, Links, Suits
from .models import RecalibratedModel
from .writing import recalibrated_results, recalibrated_test_results


@dataclass(frozen=True, eq=False)
class Calibrated:
    """`methods` compares the ways to recalibrate the focused model, if that was asked for."""

    focus: Focus
    sheet: ScoreSheet
    calibration: Calibration
    adjusted: Adjusted
    diagram: Diagram
    methods: ScoreSheet | None


@dataclass(frozen=True)
class Request:
    method: str
    confidence: bool
    drawing: Drawing
    compares: bool


def calibrate(
    focus: Focus,
    links: Links,
    progress: Progress,
    asked: Request,
    previous: Calibrated | None = None,
) -> Calibrated:
    """It works out only what `previous` does not have already."""
    classes = set(focus.predictions.classes)

    def suits(others: tuple[str, ...]) -> bool:
        return set(others) == classes

    last = previous.calibration if previous and previous.adjusted.links is links else None
    if last and (last.method, last.event) == (asked.method, event_of(focus, asked.confidence)):
        calibration = replace(last, focus=focus)
    else:
        last = None
        calibration = evaluate_calibration(
            focus, progress, asked.method, asked.confidence, links.test(suits)
        )

    same_model = previous is not None and previous.focus.model is focus.model
    if previous and last and same_model:
        sheet, adjusted = previous.sheet, previous.adjusted
    else:
        handed = links.handed(focus, suits) if calibration.maps else links.passed(focus)
        sheet = links.annotated(calibration.sheet, focus, suits, handed)
        adjusted = _adjusted(calibration, links, handed, suits)
    methods = previous.methods if previous and same_model else None
    if methods is None and asked.compares:
        methods = Recalibrator(focus.predictions).compare(focus.model, calibration.sheet, progress)
    return Calibrated(
        focus, sheet, calibration, adjusted, Diagram.of(calibration, asked.drawing), methods
    )


def _adjusted(calibration: Calibration, links: Links, handed: Handed, suits: Suits) -> Adjusted:
    if not calibration.maps:
        return Adjusted(links, links.results, links.test_results, handed.model, lacks_model=False)
    classes, test = calibration.focus.predictions.classes, links.test(suits)

    def wrapped(model: Model | None, name: str) -> Model | None:
        return model and RecalibratedModel(model, calibration.maps[name], classes)

    results = recalibrated_results(links.results, calibration)
    # So that a Threshold Tuner downstream finds a model wherever this widget does.
    stored = [
        wrapped(links.stored(m.position), m.name) for m in calibration.focus.predictions.models
    ]
    results.models = np.array([stored], dtype=object) if all(stored) else None
    tested = test and recalibrated_test_results(links.test_results, test, calibration)
    lacks = links.model is None and handed.model is None
    return Adjusted(links, results, tested, wrapped(handed.model, handed.name), lacks)
