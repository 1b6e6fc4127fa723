"""Subgroup Scores beside fairlearn and sliceline, and how often it finds something in noise."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import Results
from sklearn import metrics

from orangecontrib.modeleval.bridge.jobs.subgroups import (
    Subgrouped,
    SubgroupSettings,
    score_subgroups,
)
from orangecontrib.modeleval.bridge.results.read import read_results
from orangecontrib.modeleval.bridge.results.task import Needs
from orangecontrib.modeleval.core.analyses.subgroups.evaluate import Profile
from orangecontrib.modeleval.core.data.focus import Focus
from orangecontrib.modeleval.core.util.memo import Memo
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores

from .driving import Bench
from .timing import heading, median_of, ms, multiple, row, seconds

RATES = {
    "Accuracy": metrics.accuracy_score,
    "Precision": metrics.precision_score,
    "Recall": metrics.recall_score,
}


def simulated(
    rows: int, columns: int, seed: int, planted: float = 0, numbers: bool = False
) -> Results:
    """Half of the columns have ten values. Errors grow by `planted` where two are low."""
    rng = np.random.default_rng(seed)
    features = np.floor(rng.random((rows, columns)) * np.resize([10, 1000], columns))
    variables = [
        ContinuousVariable(f"x{n}") if n % 2 else DiscreteVariable(f"x{n}", "abcdefghij")
        for n in range(columns)
    ]
    is_weak = (features[:, 0] == 0) & (features[:, 1] < 500)
    if numbers:
        target, actual = ContinuousVariable("y"), rng.normal(size=rows)
        predicted = actual + rng.standard_t(4, rows) * (1 + planted * is_weak)
    else:
        target, actual = DiscreteVariable("y", ("no", "yes")), (rng.random(rows) < 0.3) * 1.0
        predicted = np.abs(actual - (rng.random(rows) < 0.15 + planted * is_weak))
    results = Results()
    results.data = Table.from_numpy(Domain(variables, target), features, actual)
    results.domain, results.actual, results.predicted = (
        results.data.domain,
        actual,
        predicted[np.newaxis],
    )
    return results


def analysed(results: Results, **asked: object) -> Subgrouped:
    return score_subgroups(
        results, Focus.of(read_results(results, Needs.ANY)), SubgroupSettings(**asked), Memo()
    )


def run(seed: int, rows: int) -> None:
    from fairlearn.metrics import MetricFrame
    from sliceline import Slicefinder

    heading("Job", "Rows", "Peer", "Its time", "Ours", "Multiple")
    results = simulated(rows, 2, seed)
    frame = partial(
        MetricFrame,
        metrics=RATES,
        y_true=results.actual,
        y_pred=results.predicted[0],
        sensitive_features=results.data.X[:, 0].astype(int),
    )
    frames = []
    peer = seconds(lambda: frames.append(frame()))

    def three_scores() -> Iterator[Profile]:
        scored = analysed(results).scored
        return scored.profiles("Model 1", [scored.scorer.metric(name) for name in RATES])

    for own in three_scores():
        assert np.allclose(
            [gap.own.estimate.value for gap in own.gaps], frames[0].by_group[own.metric.key]
        )
    with Bench(OWSubgroupScores) as bench:
        first = median_of(partial(bench.load, results))
    for job, ours in (
        ("First picture", first),
        ("Three scores with gaps, in Python", median_of(partial(seconds, three_scores))),
    ):
        row(
            f"{job}, 10 subgroups",
            f"{rows:,}",
            "fairlearn",
            ms(peer),
            ms(ours),
            multiple(ours, peer),
        )

    results = simulated(rows // 10, 20, seed, planted=0.2)
    errors, binned = (
        (results.actual != results.predicted[0]) * 1.0,
        results.data.X // np.resize([1, 100], 20),
    )
    peer = seconds(
        lambda: Slicefinder(alpha=0.95, k=5, max_l=2, min_sup=30, verbose=False).fit(binned, errors)
    )
    ours = median_of(partial(seconds, lambda: analysed(results, wants_weak_spots=True)))
    row(
        "Weak spots, 20 columns",
        f"{rows // 10:,}",
        "sliceline",
        ms(peer),
        ms(ours),
        multiple(ours, peer),
    )


def false_alarms(rows: int, numbers: bool, trials: int, seed: int) -> tuple[float, float]:
    """How often the headline names a gap, and a weak spot is reported, where there is none."""
    found = [
        analysed(simulated(rows, 10, seed + n, numbers=numbers), wants_weak_spots=True)
        for n in range(trials)
    ]
    return np.mean([(own.profile.widest is not None, bool(own.spots)) for own in found], axis=0)


def run_noise(trials: int, seed: int) -> None:
    heading("Errors", "Rows", "A gap among 10 subgroups", "A weak spot in 10 columns")
    for numbers in False, True:
        for rows in 200, 1000, 5000:
            rates = (f"{rate:.1%}" for rate in false_alarms(rows, numbers, trials, seed))
            row("Heavy-tailed numbers" if numbers else "15% wrong classes", f"{rows:,}", *rates)
