"""Calibration Diagram."""

from functools import partial
from typing import Unpack

from Orange.base import Learner, Model

from orangecontrib.modeleval.bridge.jobs import calibration as job
from orangecontrib.modeleval.bridge.results import Needs, PredictedArrays
from orangecontrib.modeleval.core.analyses.calibration.diagram import BINNINGS, STYLES, Drawing
from orangecontrib.modeleval.core.recalibration.calibrators import METHODS
from orangecontrib.modeleval.core.tables import LazyColumns, score_columns
from orangecontrib.modeleval.core.util import Memo, no_progress

from .adjusting import Links
from .checks import checked, known, known_class
from .predictions import Beside, Evaluated, Reading, Source
from .result import Scores


@checked
def calibrate(
    actual: Evaluated,
    predicted: PredictedArrays | None = None,
    *,
    recalibration: str = "none",
    confidence: bool = False,
    drawn_as: str = Drawing.style,
    binning: str = Drawing.binning,
    bins: int = Drawing.bins,
    zoom: bool = False,
    test_results: Beside = None,
    model: Model | None = None,
    learner: Learner | None = None,
    **reading: Unpack[Reading],
) -> Scores:
    """What Calibration Diagram gives. As arrays, `predicted` are probabilities.

    The outputs are `results`, `test_results`, `model` and `learner`.
    """
    method = known(recalibration, METHODS, "recalibration")
    drawing = Drawing(
        known(drawn_as, STYLES, "style"), known(binning, BINNINGS, "binning"), bins, zoom
    )
    source = Source.of(actual, predicted, Needs.PROBABILITIES, reading)
    links, memo = Links.of(source, test_results, model, learner), Memo()

    def run(compares: bool) -> job.Calibrated:
        asked = job.CalibrationSettings(method, confidence, drawing, compares)
        return job.calibrate(links.focus, links.extras, no_progress, asked, memo)

    done = run(compares=False)
    methods = LazyColumns(lambda: score_columns(run(True).methods or done.sheet, "Methods"), "?")
    positive = known_class(reading.get("positive_class", ""), done.focus.predictions.classes)
    wrapping = partial(job.calibration_wrapping, method, positive, links.use_weights)
    tables = {"Curve": done.diagram.curve(), "Methods": methods}
    return Scores(done, tables, outputs=links.outputs(done, done.sheet, wrapping))
