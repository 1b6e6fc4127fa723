"""A calibration, with everything that Calibration Diagram draws and sends for it."""

from dataclasses import dataclass, replace
from functools import partial

from orangecontrib.modeleval.bridge.models import RecalibratingLearner, with_steps
from orangecontrib.modeleval.bridge.results import (
    after_last_step,
    provenance_of,
    tested_after_last_step,
    with_provenance,
)
from orangecontrib.modeleval.core.analyses.calibration.compare_methods import compare_methods
from orangecontrib.modeleval.core.analyses.calibration.diagram import Diagram, Drawing
from orangecontrib.modeleval.core.analyses.calibration.evaluate import (
    Calibration,
    evaluate_calibration,
    event_of,
)
from orangecontrib.modeleval.core.data import Focus, Record, TestSet
from orangecontrib.modeleval.core.recalibration.calibrators import METHODS
from orangecontrib.modeleval.core.recalibration.crossfit import Recalibrator
from orangecontrib.modeleval.core.tables import ScoreSheet
from orangecontrib.modeleval.core.util import InputError, Memo, Progress, text

from .extra_inputs import Adjusted, ExtraInputs, MatchedModel
from .wrapping import Wrapping


@dataclass(frozen=True, eq=False)
class Calibrated:
    """All that Calibration Diagram shows and sends.

    `methods` compares the ways to recalibrate the focused model, if that was asked for.
    """

    focus: Focus
    sheet: ScoreSheet
    calibration: Calibration
    adjusted: Adjusted
    diagram: Diagram
    methods: ScoreSheet | None

    @property
    def headline(self) -> str:
        return self.calibration.headline


@dataclass(frozen=True)
class CalibrationSettings:
    method: str
    confidence: bool
    drawing: Drawing
    compares: bool


def calibrate(
    focus: Focus,
    extras: ExtraInputs,
    progress: Progress,
    asked: CalibrationSettings,
    memo: Memo,
) -> Calibrated:
    classes = set(focus.predictions.classes)

    def suits(others: tuple[str, ...]) -> bool:
        return set(others) == classes

    if focus.scale() and asked.method == "none":
        raise InputError(
            f"{text.shorten(focus.model.name)} is a raw score. To turn it into a probability, "
            "choose a method under Recalibration."
        )
    test = extras.test(focus, suits)
    if focus.predictions.provenance.scales:
        predictions = memo.get("standardised", (focus.predictions,), focus.predictions.standardised)
        focus = replace(
            focus, predictions=predictions, model=Focus.of(predictions, focus.model.name).model
        )
        test = test and test.with_predictions(test.predictions.standardised())
    key = extras, asked.method, event_of(focus, asked.confidence), focus.positive, focus.reason
    evaluate = partial(evaluate_calibration, focus, progress, asked.method, asked.confidence, test)
    calibration = replace(memo.get("calibration", key, evaluate), focus=focus)

    def adjust() -> tuple[ScoreSheet, Adjusted]:
        name = focus.model.name
        if calibration.maps:
            matched_model = extras.matched_model(focus, suits)
        else:
            connected = extras.inputs.model
            matched_model = MatchedModel(connected, name) if connected else extras.own_model(name)
        sheet = extras.annotated(calibration.sheet, focus, test, matched_model)
        return sheet, _adjusted(calibration, extras, matched_model, test)

    def compare() -> ScoreSheet:
        folds = Recalibrator.folds_of(focus.predictions)
        recalibrator = Recalibrator(focus.predictions, focus.model, folds)
        return compare_methods(recalibrator, calibration.sheet, progress)

    sheet, adjusted = memo.get(
        "adjusted", (*key, focus.model, extras.evaluated.fitted_finals), adjust
    )
    is_wanted = asked.compares or memo.has("methods", (focus.model,))
    methods = memo.get("methods", (focus.model,), compare) if is_wanted else None
    diagram = Diagram.of(calibration, asked.drawing)
    return Calibrated(focus, sheet, calibration, adjusted, diagram, methods)


def calibration_wrapping(
    method: str, positive_class: str, use_weights: bool, upstream: Record
) -> Wrapping | None:
    """How a learner recalibrates itself by this method; None if the method is not known."""
    if method not in METHODS:
        return None
    upstream = replace(upstream, positive_class=positive_class or upstream.positive_class)
    return None if method == "none" else RecalibratingLearner, method, use_weights, upstream


def _adjusted(
    calibration: Calibration, extras: ExtraInputs, matched_model: MatchedModel, test: TestSet | None
) -> Adjusted:
    inputs, predictions = extras.inputs, calibration.focus.predictions
    if not calibration.maps:
        results, provenance = inputs.results, calibration.provenance(None)
        upstream = provenance_of(results, predictions.sample.table_rows)
        if (provenance.positive_class, provenance.group_by) != (
            upstream.positive_class,
            upstream.group_by,
        ):
            results = with_provenance(results, provenance)
        sent = matched_model.model or matched_model.fit_later
        return Adjusted(extras, results, inputs.test_results, sent, lacks_model=False)
    provenance = calibration.provenance(extras.digest)
    record = provenance.record(matched_model.name)
    return Adjusted(
        extras,
        after_last_step(inputs.results, predictions, provenance),
        test
        and tested_after_last_step(extras.test_results, test, provenance, bool(extras.overlap)),
        matched_model.then(lambda model: with_steps(model, record, record.steps[-1:])),
        extras.lacks_model(matched_model),
    )
