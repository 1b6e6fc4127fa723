"""The chosen thresholds, and what can be read off them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from orangecontrib.modeleval.core.data import Chosen, Focus, Provenance, RowDigest
from orangecontrib.modeleval.core.metrics.labels import NET_BENEFIT, Counts
from orangecontrib.modeleval.core.metrics.labels.net_benefit import net_benefit
from orangecontrib.modeleval.core.metrics.ranking.threshold_sweep import ThresholdSweep
from orangecontrib.modeleval.core.tables import (
    LazyColumns,
    RowSet,
    ScoreRow,
    ScoreSheet,
    curve_recipe,
)
from orangecontrib.modeleval.core.thresholds.crossfit import ModelSweeps
from orangecontrib.modeleval.core.thresholds.objectives import (
    THRESHOLD,
    SelectedThreshold,
    TuningRule,
)
from orangecontrib.modeleval.core.thresholds.search import nearly_as_good
from orangecontrib.modeleval.core.thresholds.upstream import UpstreamChoices
from orangecontrib.modeleval.core.util import Floats, text


@dataclass(frozen=True, eq=False)
class Tuning:
    """Each model's threshold, and its scores.

    `by_fold` are the thresholds that cross-fitting chose. `untuned` are the scores at 0.5, which a
    raw score lacks. Its thresholds are places on its scale, and only what is shown is in its units.
    """

    focus: Focus
    sheet: ScoreSheet
    sweeps: ModelSweeps
    test_sweeps: ModelSweeps | None
    following: UpstreamChoices
    choices: dict[str, SelectedThreshold]
    by_fold: dict[str, list[float]]
    untuned: ScoreRow | None

    @property
    def rule(self) -> TuningRule:
        return self.following.rule

    @property
    def headline(self) -> str:
        counts = self.counts(self.threshold)
        misses, alarms = (
            f"{text.count(count)} {one if count == 1 else many}"
            for count, one, many in (
                (counts.fn, "miss", "misses"),
                (counts.fp, "false alarm", "false alarms"),
            )
        )
        name = text.shorten(self.focus.model.name, 24)
        words = f"At threshold {self.describe_threshold()}, {name} has {misses} and {alarms}"
        if self.rule.objective == "cost" and not counts.tp:
            return f"{words}. To find any positives, raise the cost of a miss."
        return words

    @property
    def line(self) -> float:
        """Where the plots' line stands. By hand it stays as set, even among identical rows."""
        return self.threshold if self.rule.tunes or self.focus.scale() else self.rule.threshold

    def in_units(self, model: str = "") -> float:
        """A model's threshold as the table shows it. By default it is the focused model's."""
        row = self.sheet.row(model or self.focus.model.name)
        assert row is not None
        return row.estimates[THRESHOLD.key].value

    def describe_threshold(self, model: str = "") -> str:
        scale, value = self.focus.scale(model), self.in_units(model)
        return scale.describe(value) if scale else text.exact(value)

    @property
    def threshold(self) -> float:
        """The focused model's threshold."""
        return self.choices[self.focus.model.name].threshold

    def counts(self, thresholds: Floats | float, model: str = "") -> Counts:
        sweep = self.sweeps.by_model[model] if model else self.sweep
        return self.rule.reweighted(sweep.counts(thresholds))

    @property
    def sweep(self) -> ThresholdSweep:
        return self.sweeps.by_model[self.focus.model.name]

    @property
    def bayes_threshold(self) -> float:
        if self.focus.scale():
            return math.nan
        return self.rule.bayes_threshold(self.sweeps.all_negative.fn, self.sweeps.all_negative.tn)

    @cached_property
    def good_range(self) -> tuple[float, float] | None:
        """Around a tuned threshold, those within one standard error of it on the objective."""
        rule, name = self.rule, self.focus.model.name
        best = next(row for row in self.sheet.rows if row.model == name).estimates[rule.aim.key]
        if (
            not rule.tunes
            or self.choices[name].nearest is not None
            or math.isnan(best.low)
            or (rule.bounded and rule.confidence)
        ):
            return None
        return nearly_as_good(
            self.sweep, rule.search_objective, self.threshold, best.standard_error
        )

    def provenance(self, rows: RowDigest | None, tuned_before: Sequence[float] = ()) -> Provenance:
        """What the results carry downstream. `rows` stands for the rows that were tuned on.

        A threshold by hand that decides as one of those `tuned_before` on these rows does, or as a
        tuned one upstream does, counts as tuned on them.
        """
        upstream, records = self.focus.predictions.provenance, {}
        for name, choice in self.choices.items():
            before, sweep = upstream.record(name), self.sweeps.by_model[name]
            tuned = [*tuned_before]
            earlier = before.threshold
            if (
                earlier
                and earlier in before.tuned_here
                and earlier.positive_class == self.focus.positive_name
            ):
                tuned.append(earlier.value)
            same = any(sweep.counts(other) == sweep.counts(choice.threshold) for other in tuned)
            is_tuned = self.rule.tunes or same
            crossed = (
                r for r in self.sheet.rows if (r.model, r.row_set) == (name, RowSet.CROSS_FITTED)
            )
            records[name] = self.rule.recorded(
                before,
                self.focus.positive_name,
                value=choice.threshold,
                in_units=self.describe_threshold(name) if self.focus.scale(name) else "",
                chosen=Chosen.HERE if is_tuned else Chosen.BY_HAND,
                rows=rows if is_tuned else None,
                is_applied=True,
                cross_fitted={n: e.value for row in crossed for n, e in row.estimates.items()},
            )
        shown = records[self.focus.model.name]
        return replace(
            upstream,
            positive_class=shown.positive_class,
            model_name=self.focus.model.name,
            costs=shown.costs,
            prevalence=shown.prevalence,
            steps={name: record.steps for name, record in records.items()},
        )

    def describe(self) -> str:
        """The focused model's threshold, and its figures on the objective."""
        name, aim = self.focus.model.name, self.rule.aim
        figures = [
            f"{self.sheet.formatter.value(aim, row.estimates[aim.key].value)} {row.set_label}"
            for row in self.sheet.rows
            if row.model == name
        ]
        when = (
            f"score is {self.describe_threshold()}"
            if self.focus.scale()
            else f"probability is {self.describe_threshold()} or more"
        )
        return (
            f"{text.shorten(name)} predicts {self.sheet.formatter.positive} when its {when}. "
            f"{aim.label} is {', '.join(figures)}."
        )

    def shown_sheet(self, all_models: bool) -> ScoreSheet:
        """The table for the screen, which adds the focused model's scores at 0.5."""
        name = self.focus.model.name
        rows = [r for r in self.sheet.rows if all_models or r.position is None or r.model == name]
        if self.untuned:
            rows.insert(max(n for n, row in enumerate(rows) if row.model == name) + 1, self.untuned)
        return replace(self.sheet, rows=tuple(rows))

    @cached_property
    def tables(self) -> dict[str, LazyColumns]:
        metrics = {metric.key: metric.formula for metric in self.sheet.metrics[1:-1]}

        def columns(counts: Counts, thresholds: Floats) -> dict[str, Floats]:
            counts = self.rule.reweighted(counts)
            scores = {name: formula(counts) for name, formula in metrics.items()}
            return scores | {NET_BENEFIT.key: net_benefit(counts, thresholds)}

        def sweeps() -> Iterator[tuple[str, str, ThresholdSweep, list[float]]]:
            for name, choice in self.choices.items():
                yield name, self.focus.positive_name, self.sweeps.by_model[name], [choice.threshold]

        return {"Curve": curve_recipe(sweeps, len(self.choices), columns, self.focus)}
