"""Each scripting function on small and large inputs, to show how its time grows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from orangecontrib.modeleval import scripting

from . import inputs
from .timing import heading, median_of, ms, row, seconds

#: Each function, with what makes its input and with its options.
JOBS: list[tuple[Callable[..., Any], Callable[..., object], dict[str, object]]] = [
    (scripting.regression_scores, inputs.regression, {}),
    (scripting.confusion_scores, inputs.classification, {}),
    (scripting.roc_and_pr_curves, inputs.classification, {}),
    (scripting.calibrate, inputs.classification, {}),
    (scripting.tune_threshold, inputs.classification, {"objective": "f1"}),
    (scripting.compare_models, inputs.classification, {}),
    (scripting.subgroup_scores, inputs.classification, {"by": "x0"}),
    (scripting.evaluation_report, inputs.classification, {}),
    (scripting.three_way_split, inputs.data, {}),
    (scripting.import_predictions, inputs.predictions_table, {}),
]


def run(sizes: Sequence[int], seed: int) -> None:
    heading("Function", *(f"{rows:,} rows" for rows in sizes))
    for function, make, options in JOBS:
        jobs = (partial(function, make(rows, seed), **options) for rows in sizes)
        row(f"`{function.__name__}`", *(ms(median_of(partial(seconds, job), 0.3)) for job in jobs))
    students = [str(640_510_001 + number) for number in range(1000)]
    heading("Function", "60 students", "1,000 students")
    for function in scripting.confusion_exercises, scripting.regression_exercises:
        times = (seconds(partial(function, students[:size])) for size in (60, 1000))
        row(f"`{function.__name__}`", *map(ms, times))
