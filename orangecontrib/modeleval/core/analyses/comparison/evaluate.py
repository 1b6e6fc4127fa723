"""What Compare Models shows: every pair's difference on one score, and what follows from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations

import numpy as np

from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.overview.metric_advice import Answers, advise
from orangecontrib.modeleval.core.data import BASELINE, Costs, Focus, Recalibration, Step
from orangecontrib.modeleval.core.metrics.base import Family, Metric
from orangecontrib.modeleval.core.metrics.labels import ACCURACY, COST, F1, PRECISION, RECALL
from orangecontrib.modeleval.core.metrics.probabilities.scoring_rules import LOG_LOSS
from orangecontrib.modeleval.core.metrics.ranking.definitions import AUC
from orangecontrib.modeleval.core.metrics.regression.definitions import ESSENTIAL_REGRESSION_METRICS
from orangecontrib.modeleval.core.stats.intervals import LEVEL
from orangecontrib.modeleval.core.tables import Columns, LazyColumns, ScoreSheet
from orangecontrib.modeleval.core.util import Message, Progress, no_progress, text

from .differences import Difference, DifferenceTests

_USUAL = *ESSENTIAL_REGRESSION_METRICS, ACCURACY, PRECISION, RECALL, F1, LOG_LOSS


@dataclass(frozen=True, eq=False)
class Comparison:
    """The differences between models on one metric.

    `pairwise` are the pairs of models, and `to_baseline` has each model against the baseline.
    """

    overview: Overview
    sheet: ScoreSheet
    metric: Metric
    pairwise: list[Difference]
    to_baseline: list[Difference]

    @property
    def focus(self) -> Focus:
        return self.overview.focus

    @property
    def differences(self) -> list[Difference]:
        return self.pairwise + self.to_baseline

    @property
    def quantity(self) -> str:
        """What is subtracted."""
        heading, ideal = self.sheet.heading(self.metric), self.metric.ideal
        return heading if ideal is None else f"{heading}'s distance from {ideal}"

    def conclusion(self) -> str:
        if not self.metric.better:
            return f"{self.metric.label} does not say which model is better. Choose another score."
        if not self._scored:
            return f"No model has a value for {self.metric.label}. Choose another score."
        return " ".join((*self._among(self._scored), *self._against_baseline()))

    @property
    def headline(self) -> str:
        """The first sentence of the conclusion."""
        if not (self.metric.better and self._scored):
            return self.conclusion()
        return next(chain(self._among(self._scored), self._against_baseline()))

    def among_models(self) -> str:
        return " ".join(self._among(self._scored))

    @property
    def _scored(self) -> list[str]:
        return [
            row.model for row in self.sheet.model_rows if row.estimates[self.metric.key].defined
        ]

    def _among(self, scored: list[str]) -> Iterator[str]:
        """The leader is ahead of the most others, in the very differences that are tested."""
        if len(scored) < 2:
            return
        leads, sign = dict.fromkeys(scored, 0.0), 1 if self.metric.better == "higher" else -1
        for pair in (pair for pair in self.pairwise if not math.isnan(pair.value)):
            leads[pair.model] += sign * np.sign(pair.value)
            leads[pair.other] -= sign * np.sign(pair.value)
        best = max(leads, key=leads.__getitem__)
        pairs = {
            d.other if d.model == best else d.model: d
            for d in self.pairwise
            if best in (d.model, d.other)
        }
        pairs = {name: pair for name, pair in pairs.items() if name in leads}
        beaten = [name for name, pair in pairs.items() if pair.winner == best]
        close = [name for name in pairs if name not in beaten]
        by, leader = f"By {self.metric.label},", text.shorten(best)
        p = f" ({text.p_value(pairs[(close or beaten)[0]].p)})" if len(close or beaten) == 1 else ""
        if any(math.isnan(pair.p) for pair in pairs.values()):
            yield (f"{by} {leader} is ahead on these rows, but there are too few rows for a test.")
        elif not close:
            yield f"{by} {leader} is better than {text.listed(beaten)}{p}."
        else:
            yield f"{by} there is no clear difference between {text.listed([best, *close], 4)}{p}."
            if beaten:
                yield f"{leader} is better than {text.listed(beaten)}."

    def _against_baseline(self) -> Iterator[str]:
        tested = [pair for pair in self.to_baseline if not math.isnan(pair.p)]
        better = [pair.model for pair in tested if pair.winner == pair.model]
        if len(better) == len(self.to_baseline) > 1:
            yield f"{'Both' if len(better) == 2 else 'All'} beat the baseline."
            return
        if not tested:
            yield f"There is no test against the baseline: {self.to_baseline[0].note}."
        for names, one, many in (
            (better, "beats", "beat"),
            (
                [pair.model for pair in tested if not pair.winner],
                "is not clearly different from",
                "are not clearly different from",
            ),
            (
                [pair.model for pair in tested if pair.winner == BASELINE],
                "is worse than",
                "are worse than",
            ),
        ):
            if names:
                yield f"{text.listed(names)} {one if len(names) == 1 else many} the baseline."

    def method(self) -> str:
        """How to read the differences."""
        methods = list(dict.fromkeys(pair.method for pair in self.differences if pair.method))
        if not methods:
            return ""
        words = f"The p-values are by {' or '.join(methods)}"
        words += ", with Holm's correction." if len(self.sheet.model_rows) > 1 else "."
        if any(pair.unadjusted_p <= LEVEL < pair.p for pair in self.differences):
            words += (
                " With many pairs, an interval can exclude 0 by chance. Only p corrects for this."
            )
        unsure = any(pair.method and not pair.winner for pair in self.pairwise)
        return words + (" More rows may show a difference that is not clear yet." if unsure else "")

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        return {"Differences": LazyColumns(self._columns, len(self.differences), is_quick=True)}

    def _columns(self) -> Columns:
        pairs, sheet = self.differences, self.sheet
        distance = f"the difference in {self.quantity}" if self.metric.ideal is not None else ""
        texts = {
            "Model": [pair.model for pair in pairs],
            "Other": [pair.other for pair in pairs],
            "Metric": [self.metric.key] * len(pairs),
            **({"Class": [sheet.class_label] * len(pairs)} if sheet.class_label else {}),
            "Better": [pair.winner for pair in pairs],
            "Method": [pair.method for pair in pairs],
            "Notes": [". ".join(filter(None, (distance, pair.note))) for pair in pairs],
        }
        headings = "Difference", "Difference low", "Difference high", "p", "p uncorrected"
        numbers = np.array([(d.value, d.low, d.high, d.p, d.unadjusted_p) for d in pairs])
        return Columns("Differences", texts, headings, numbers)


def usual_metric(overview: Overview) -> Metric:
    """AUC, unless there are only labels, or a threshold upstream has made them the point."""
    provenance = overview.focus.predictions.provenance
    ranks = not (provenance.thresholds or provenance.costs) and overview.curves is not None
    everyone = ranks and all(
        row.estimates[AUC.key].defined or not row.estimates[ACCURACY.key].defined
        for row in overview.sheet.rows
    )
    return (everyone and overview.sheet.metric(AUC.key)) or advise(overview, Answers()).primary


def compared_costs(focus: Focus, own: Costs, follows: bool, all_classes: bool) -> Costs | None:
    """The user's `own` costs with their class; None where those from upstream, or none, hold."""
    upstream = focus.predictions.provenance.costs
    if upstream and not follows:
        name = upstream.positive_class if focus.is_averaged(all_classes) else focus.positive_name
        return replace(own, positive_class=name)
    if not upstream and len(focus.predictions.classes) == 2:
        return replace(own, positive_class=focus.positive_name)
    return None


def compare(
    overview: Overview, name: str = "", progress: Progress = no_progress, baseline: bool = True
) -> Comparison:
    """Compare by the metric with this key, or else the usual one. `baseline` is tested too."""
    usual = usual_metric(overview)
    metric = overview.sheet.metric(name) or usual
    folded = overview.with_folds(metric)
    if metric.key != COST and baseline:
        folded = folded.with_majority_baseline()
    sheet = folded.showing([usual.key, *(m.key for m in _USUAL), metric.key])
    names, tester = (
        [row.model for row in sheet.model_rows],
        DifferenceTests(folded, metric, progress),
    )
    return Comparison(
        overview,
        replace(sheet, messages=tuple(_messages(overview, metric, name))),
        metric,
        tester.family(combinations(names, 2)),
        tester.family((model, BASELINE) for model in names if baseline),
    )


def _is_helped(metric: Metric, step: Step) -> bool:
    """Whether tuning this step on some rows can raise this score of those rows."""
    if not isinstance(step, Recalibration):
        return not metric.family.needs_probabilities
    return step.method == "isotonic" or metric.family is not Family.RANKING


def _messages(overview: Overview, metric: Metric, asked: str) -> Iterator[Message]:
    provenance = overview.focus.predictions.provenance
    if provenance.seen_in_training:
        yield Message.plain(
            "These are training rows, so the model that memorises most wins. Use cross-validation."
        )
    tuned = [step for record in provenance.records.values() for step in record.tuned_here]
    if any(_is_helped(metric, step) for step in tuned):
        yield Message.plain(
            "The models were tuned on these rows, so the scores are too optimistic."
        )
    if asked not in ("", metric.key):
        yield Message.plain("The saved score is not available here, so the default is shown.", True)
