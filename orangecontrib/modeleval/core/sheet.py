"""A score table, before it is painted, printed or sent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from . import text
from .metric import AnyMetric, Estimate
from .predictions import BASELINE, Model, Predictions

EVALUATION, CROSS_FITTED = "Evaluation", "Cross-fitted"


@dataclass(frozen=True)
class ScoreRow:
    """One model's estimates by metric name. The baseline has no `position`."""

    model: str
    position: int | None
    estimates: Mapping[str, Estimate]
    subset: str = ""
    note: str = ""

    @property
    def subset_label(self) -> str:
        """Says which rows a model was scored on, where the table has several kinds."""
        if self.position is None:
            return ""
        return {EVALUATION: "on these rows", CROSS_FITTED: "cross-fitted"}.get(self.subset, "")

    def notes(self, metrics: Iterable[AnyMetric]) -> list[str]:
        """What is to be said about these metrics, with each reason given once."""
        metrics = list(metrics)
        named = defaultdict(list)
        for metric in metrics:
            if note := self.estimates[metric.name].note:
                named[note].append(metric.name)
        notes = [
            note if len(names) == len(metrics) else f"{', '.join(names)}: {note}"
            for note, names in named.items()
        ]
        return [self.note, *notes] if self.note else notes


@dataclass(frozen=True)
class ScoreSheet:
    """Rows of scores, with everything that says what they are scores of.

    `shown` are the metrics that the screen has room for. `qualifiers` add a word to a column's
    heading, such as "macro".
    """

    metrics: tuple[AnyMetric, ...]
    shown: tuple[AnyMetric, ...]
    rows: tuple[ScoreRow, ...]
    title: str
    basis: str
    remarks: tuple[str, ...]
    class_label: str = ""
    qualifiers: Mapping[str, str] = field(default_factory=dict)

    def heading(self, metric: AnyMetric, gap: str = " ") -> str:
        qualifier = self.qualifiers.get(metric.name) or ("%" if metric.unit == "%" else "")
        return f"{metric.name}{gap}({qualifier})" if qualifier else metric.name

    @property
    def model_count(self) -> int:
        return len({row.position for row in self.rows} - {None})

    def notes(self) -> list[str]:
        """The shown scores' notes as sentences, each after the models that it is true of."""
        scores = [metric for metric in self.shown if metric.better]
        models: dict[str, dict[str, None]] = defaultdict(dict)
        for row in self.rows:
            for note in row.notes(scores):
                models[note][text.shorten(row.model)] = None
        everyone = "All models and the baseline"
        return [
            f"{everyone if len(names) > self.model_count else ', '.join(names)} – {note}."
            for note, names in models.items()
        ]


def model_row(
    predictions: Predictions, model: Model, estimates: Mapping[str, Estimate]
) -> ScoreRow:
    """A model's row, which tells of any threshold that was applied upstream."""
    applied = predictions.changes.thresholds.get(model.name)
    return ScoreRow(model.name, model.position, estimates, note=str(applied or ""))


def complete_sheet(
    predictions: Predictions,
    metrics: Sequence[AnyMetric],
    rows: Iterable[ScoreRow],
    baseline: Mapping[str, Estimate],
    *,
    title: str,
    remarks: Iterable[str],
    class_label: str = "",
    qualifiers: Mapping[str, str] | None = None,
) -> ScoreSheet:
    """Add what every table has: the unusable models, the baseline and the rows' description."""
    rows = list(rows)
    subset = rows[0].subset
    for model in predictions.unusable:
        blank = {metric.name: Estimate(note=model.reason) for metric in metrics}
        rows.append(ScoreRow(model.name, model.position, blank, subset))
    rows.sort(key=lambda row: row.position or 0)
    basis = [f"{predictions.describe_rows()}.", *predictions.remarks]
    if predictions.classes and predictions.target:
        basis.insert(1, f"The target is {text.quoted(predictions.target)}.")
    intervals = "Under each score is its 95% interval"
    if predictions.sampling:
        intervals += ", which leaves out the variation from retraining"
    return ScoreSheet(
        tuple(metrics),
        tuple(metric for metric in metrics if metric.unit != "rows"),
        (*rows, ScoreRow(BASELINE, None, baseline, subset)),
        title,
        " ".join(basis),
        (*remarks, f"{intervals}."),
        class_label,
        qualifiers or {},
    )


def value_text(metric: AnyMetric, estimate: Estimate) -> str:
    if not estimate.defined:
        return text.DASH
    write = {"rows": text.count, "probability": text.exact}.get(metric.unit)
    return write(estimate.value) if write else text.number(estimate.value)


def interval_text(estimate: Estimate) -> str:
    """Empty for an interval of no width: resampling that finds no variation proves nothing."""
    if not estimate.high - estimate.low > 1e-12 * abs(estimate.value):
        return ""
    like = estimate.value or None
    low, high = text.number(estimate.low, like), text.number(estimate.high, like)
    return f"{low} to {high}" if "-" in low or "e" in low + high else f"{low}–{high}"
