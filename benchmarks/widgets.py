"""Each widget beside Orange's own, from the signal until its outputs are sent and it is painted."""

import gc
import statistics
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from AnyQt.QtCore import QEventLoop, qInstallMessageHandler
from AnyQt.QtWidgets import QApplication
from Orange.evaluation import Results
from Orange.widgets.evaluate.owcalibrationplot import OWCalibrationPlot
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from Orange.widgets.widget import OWWidget

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner

from . import inputs
from .timing import heading, median_of, ms, multiple, row, seconds

ORANGE_F1 = 2  # the place of F1 in Calibration Plot's list of curves

Maker = Callable[[], OWWidget]


def shown(kind: type[OWWidget], **settings: object) -> OWWidget:
    widget = kind.__new__(kind, stored_settings=settings)
    widget.__init__()
    widget.show()
    widget.resize(1100, 700)
    QApplication.processEvents()
    return widget


def finish(widget: OWWidget) -> float:
    """Run the event loop until the widget is done and painted. Gives its longest stall."""
    longest, last = 0.0, time.perf_counter()
    for _ in range(3):  # laying out and painting take a turn each
        while True:
            QApplication.processEvents(QEventLoop.AllEvents)
            now = time.perf_counter()
            longest, last = max(longest, now - last), now
            if not getattr(widget, "task", None):
                break
            time.sleep(0.001)
    return longest


def load(widget: OWWidget, results: Results, stalls: list[float]) -> float:
    """The time from the signal to the picture; the window's longest stall goes into `stalls`."""
    widget.set_results(None)
    finish(widget)
    start = time.perf_counter()
    handler = seconds(partial(widget.set_results, results))
    stall = finish(widget)
    stalls.append(max(handler, stall))
    if widget.Error.active:
        raise RuntimeError(f"{widget.name}: {list(map(str, widget.Error.active))}")
    return time.perf_counter() - start


def measure(make: Maker, results: Results) -> tuple[float, float, float]:
    """The time, the longest stall, and the peak of extra memory in MB."""
    widget, stalls = make(), []
    taken = median_of(partial(load, widget, results, stalls))
    widget.set_results(None)
    gc.collect()
    tracemalloc.start()
    load(widget, results, [])
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    widget.onDeleteWidget()
    widget.close()
    return taken, statistics.median(stalls), peak


def drag_step(results: Results) -> float:
    widget = shown(OWThresholdTuner)
    load(widget, results, [])

    def step(threshold: float) -> None:
        widget.plot.dragged.emit(threshold)
        finish(widget)

    times = [seconds(partial(step, round(x, 3))) for x in np.linspace(0.1, 0.9, 81).tolist()]
    widget.onDeleteWidget()
    widget.close()
    return statistics.median(times)


def compare(name: str, rows: int, results: Results, ours: Maker, peer: Maker | None) -> None:
    taken, stall, peak = measure(ours, results)
    peer_taken, _, peer_peak = measure(peer, results) if peer else (None, None, None)
    memory = f"{peak:,.0f} MB" + (f" / {peer_peak:,.0f} MB" if peer else "")
    row(
        name, f"{rows:,}", ms(taken), ms(peer_taken), multiple(taken, peer_taken), ms(stall), memory
    )


def run(sizes: Sequence[int], seed: int) -> None:
    _application = QApplication(["benchmarks"])
    qInstallMessageHandler(lambda *_: None)
    confusion, calibration = partial(shown, OWConfusionScores), partial(shown, OWCalibrationDiagram)
    tuner = partial(shown, OWThresholdTuner, objective="f1")
    orange_f1 = partial(shown, OWCalibrationPlot, score=ORANGE_F1)
    heading(
        "Widget",
        "Rows",
        "Ours",
        "Orange's",
        "Multiple",
        "Longest freeze",
        "Memory, ours / Orange's",
    )
    for name, make, ours, peer in (
        ("Regression Metrics", inputs.regression, partial(shown, OWRegressionMetrics), None),
        ("Confusion Scores", inputs.classification, confusion, partial(shown, OWConfusionMatrix)),
        ("Threshold Tuner, F1", inputs.classification, tuner, orange_f1),
        (
            "Calibration Diagram",
            inputs.classification,
            calibration,
            partial(shown, OWCalibrationPlot, score=0),
        ),
        (
            "ROC and PR Curves",
            inputs.classification,
            partial(shown, OWROCAndPRCurves),
            partial(shown, OWROCAnalysis),
        ),
    ):
        for rows in sizes:
            compare(name, rows, make(rows, seed), ours, peer)

    rows = max(sizes)
    for name, options in (
        ("tied scores", {"decimals": 2}),
        ("0.3% positives", {"prevalence": 0.003}),
        ("weights", {"weighted": True}),
        ("models with no skill", {"skill": 0, "prevalence": 0.5}),
    ):
        results = inputs.classification(rows, seed, **options)
        compare(
            f"Threshold Tuner, cost, {name}", rows, results, partial(shown, OWThresholdTuner), None
        )
    for method in "sigmoid", "isotonic":
        recalibrating = partial(shown, OWCalibrationDiagram, recalibration=method)
        compare(
            f"Calibration Diagram, {method}",
            rows,
            inputs.classification(rows, seed),
            recalibrating,
            None,
        )
    for rows in sizes[-2:]:
        compare(
            "Confusion Scores, 1,000 classes",
            rows,
            inputs.many_classes(rows, seed, 1000),
            confusion,
            None,
        )

    splitter = shown(OWThreeWaySplit)
    splitter.set_results = splitter.set_data
    compare(
        "Three-Way Split",
        max(sizes),
        inputs.classification(max(sizes), seed).data,
        lambda: splitter,
        None,
    )

    heading("Dragging the threshold", "Rows", "One step, with repaint")
    for rows, models in (*((rows, 3) for rows in sizes), (sizes[0], 20)):
        step = drag_step(inputs.classification(rows, seed, models=models))
        row(f"{models} models", f"{rows:,}", ms(step))
