"""Each widget beside Orange's own: loading it, using it, and giving it other kinds of input."""

import compileall
import itertools
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from Orange.widgets.data.owdatasampler import OWDataSampler
from Orange.widgets.evaluate.owcalibrationplot import OWCalibrationPlot
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from Orange.widgets.widget import OWWidget

from orangecontrib import modeleval
from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner

from . import inputs
from .driving import Bench
from .timing import heading, median_of, ms, multiple, row

ORANGE_F1 = 2  # the place of F1 in Calibration Plot's list of curves
MOST_FOR_PEERS = 1_000_000  # rows; past this, Orange's widgets take minutes

#: Something a user does. It is given the widget, and 0 and 1 in turn.
Action = Callable[[OWWidget, int], None]


def setting(name: str, *values: object) -> Action:
    return lambda widget, turn: widget.change(name, values[turn])


@dataclass(frozen=True)
class Subject:
    kind: type[OWWidget]
    make: Callable[..., object]
    change: Action
    select: Action | None = None
    peer: Callable[[], Bench] | None = None
    settings: dict[str, object] = field(default_factory=dict)


SUBJECTS = (
    Subject(
        OWRegressionMetrics,
        inputs.regression,
        setting("model_name", "Model 2", "Model 1"),
        setting("selection", *([[["actual", "Model 1", 10, top]]] for top in (20, 30))),
    ),
    Subject(
        OWConfusionScores,
        inputs.classification,
        setting("positive_class", "no", "yes"),
        lambda widget, turn: widget.select(("correct", "misclassified")[turn]),
        partial(Bench, OWConfusionMatrix),
    ),
    Subject(
        OWThresholdTuner,
        inputs.classification,
        setting("objective", "youden", "f1"),
        lambda widget, turn: widget.matrix.grid.selectRow(turn),
        partial(Bench, OWCalibrationPlot, score=ORANGE_F1),
        {"objective": "f1"},
    ),
    Subject(
        OWCalibrationDiagram,
        inputs.classification,
        setting("bins", 20, 10),
        setting("selection", [[0.1, 0.2]], [[0.2, 0.3]]),
        partial(Bench, OWCalibrationPlot, score=0),
    ),
    Subject(
        OWROCAndPRCurves,
        inputs.classification,
        setting("model_name", "Model 2", "Model 1"),
        peer=partial(Bench, OWROCAnalysis),
    ),
    Subject(OWCompareModels, inputs.classification, setting("plotted_metric", "F1", "Log loss")),
    Subject(OWEvaluationReport, inputs.classification, setting("costlier", "miss", "alarm")),
    Subject(
        OWThreeWaySplit,
        inputs.data,
        setting("seed", 1, 2),
        peer=partial(Bench, OWDataSampler, stratify=True),
    ),
    Subject(OWImportPredictions, inputs.predictions_table, setting("fold", None, "")),
)


def loading(subjects: Sequence[Subject], sizes: Sequence[int], seed: int) -> None:
    heading(
        "Widget",
        "Rows",
        "First picture",
        "Orange's",
        "Multiple",
        "All outputs",
        "Changing a control",
        "Selecting",
        "Longest freeze",
        "Memory, ours / Orange's",
    )
    for subject, rows in itertools.product(subjects, sizes):
        row(
            subject.kind.name,
            f"{rows:,}",
            *_loading(subject, subject.make(rows, seed), rows <= MOST_FOR_PEERS),
        )


def _loading(subject: Subject, given: object, with_peer: bool) -> list[str]:
    with Bench(subject.kind, **subject.settings) as ours:
        turns, peer = itertools.cycle((0, 1)), None

        def acting(act: Action | None) -> tuple[float | None, float]:
            return (
                ours.typical(lambda: ours.time(partial(act, ours.widget, next(turns))), 0.3)
                if act
                else (None, 0)
            )

        timed = [
            ours.typical(partial(ours.load, given)),
            ours.typical(lambda: ours.load(given) + ours.take_outputs(), 0),
            *map(acting, (subject.change, subject.select)),
        ]
        memory = f"{ours.peak_memory(given):,.0f}"
    if subject.peer and with_peer:
        with subject.peer() as theirs:
            peer = median_of(partial(theirs.load, given))
            memory += f" / {theirs.peak_memory(given):,.0f}"
    (first, *others), freezes = zip(*timed, strict=True)
    return [
        ms(first),
        ms(peer),
        multiple(first, peer),
        *map(ms, others),
        ms(max(freezes)),
        f"{memory} MB",
    ]


def phases(subjects: Sequence[Subject], rows: int, seed: int) -> None:
    """Where the time until the first picture goes."""
    heading("Widget", "Rows", "Computing", "Filling the window", "Painting and the rest")
    for subject in subjects:
        given = subject.make(rows, seed)
        with Bench(subject.kind, **subject.settings) as bench:
            runs = [bench.phases(given) for _ in range(15)]
        row(subject.kind.name, f"{rows:,}", *map(ms, np.median(runs, axis=0)))


def variety(subjects: Sequence[Subject], rows: int, seed: int) -> None:
    """The first picture and the longest freeze. A dash is for input that a widget does not take."""
    classes, both = {inputs.classification}, {inputs.classification, inputs.regression}
    tables = {inputs.data, inputs.predictions_table}
    heading("Input", "Rows", *(subject.kind.name for subject in subjects))
    for name, size, makers, options in (
        ("Tied scores", rows, classes, {"decimals": 2}),
        ("0.3% positives", rows, classes, {"prevalence": 0.003}),
        ("No skill", rows, classes, {"skill": 0, "prevalence": 0.5}),
        ("Weights", rows, both | tables, {"weighted": True}),
        ("Groups of 20", rows, both, {"groups": rows // 20}),
        ("1 model", rows, both, {"models": 1}),
        ("20 models", rows // 10, both, {"models": 20}),
        ("Leave-one-out", rows, both, {"sampling": "leave one out"}),
        ("Random sampling", rows, both, {"sampling": "random"}),
        ("2,000 features", rows // 100, both | tables, {"features": 2000}),
        (
            "10,000 sparse features",
            rows // 10,
            both | tables,
            {"features": 10_000, "density": 0.001},
        ),
        ("100 classes", rows // 10, classes, {"classes": 100, "probabilities": True}),
        ("1,000 classes", rows // 100, classes, {"classes": 1000, "probabilities": True}),
    ):
        given = {
            make: (inputs.many_classes if "classes" in options else make)(size, seed, **options)
            for make in makers
            if any(s.make is make for s in subjects)
        }
        grouped = {"group_by": "group"} if "groups" in options else {}
        row(
            name,
            f"{size:,}",
            *(
                _first_picture(s.kind, given[s.make], **s.settings, **grouped)
                if s.make in given
                else "–"
                for s in subjects
            ),
        )

    heading("Other settings", "Rows", "First picture (longest freeze)")
    kinds, plain = (
        [subject.kind for subject in subjects],
        partial(inputs.classification, rows, seed),
    )
    for kind, name, make, settings in (
        (
            OWConfusionScores,
            "labels of 1,000 classes",
            partial(inputs.many_classes, rows, seed, 1000),
            {},
        ),
        (OWCalibrationDiagram, "sigmoid", plain, {"recalibration": "sigmoid"}),
        (OWCalibrationDiagram, "isotonic", plain, {"recalibration": "isotonic"}),
        (OWCompareModels, "regression", partial(inputs.regression, rows, seed), {}),
        (OWEvaluationReport, "regression", partial(inputs.regression, rows, seed), {}),
    ):
        if kind in kinds:
            row(f"{kind.name}, {name}", f"{rows:,}", _first_picture(kind, make(), **settings))


def _first_picture(kind: type[OWWidget], given: object, **settings: object) -> str:
    with Bench(kind, **settings) as bench:
        taken = bench.load(given)
        if taken < 1:
            taken, freeze = bench.typical(partial(bench.load, given), 0)
        else:
            freeze = max(bench.freezes)
    return f"{ms(taken)} ({1000 * freeze:.0f})"


def dragging(sizes: Sequence[int], seed: int) -> None:
    heading("Dragging the threshold", "Rows", "One step, with repaint")
    for rows, models in (*((rows, 3) for rows in sizes), (sizes[0], 20)):
        with Bench(OWThresholdTuner) as bench:
            bench.load(inputs.classification(rows, seed, models=models))
            steps = itertools.cycle(
                partial(bench.widget.distributions.dragged.emit, n / 100) for n in range(10, 90)
            )
            row(f"{models} models", f"{rows:,}", ms(median_of(lambda: bench.time(next(steps)))))  # noqa: B023


_START = """
import time
from Orange.canvas.config import Config
from orangecanvas.registry import WidgetRegistry
points = list(Config.widgets_entry_points())
ours = [point for point in points if "modeleval" in point.value]
discovery = Config.widget_discovery(WidgetRegistry())
discovery.run([point for point in points if point not in ours])
start = time.perf_counter()
discovery.run(ours)
print(time.perf_counter() - start)
"""


def start() -> None:
    """Orange later remembers what it found, and then imports nothing until a widget is used."""
    compileall.compile_dir(modeleval.__path__[0], quiet=1)  # as pip does when it installs
    heading("Orange's start", "Added by the add-on")
    taken = median_of(
        lambda: float(
            subprocess.run([sys.executable, "-c", _START], capture_output=True, check=True).stdout
        ),
        0,
    )
    row("Finding and importing all its widgets", ms(taken))
