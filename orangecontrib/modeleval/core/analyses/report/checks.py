"""What can make an evaluation mislead: one function for each check."""

import math
from enum import StrEnum
from itertools import pairwise, starmap

import numpy as np
from scipy.special import chdtrc

from orangecontrib.modeleval.core.analyses.overview.metric_advice import class_sizes, is_imbalanced
from orangecontrib.modeleval.core.analyses.regression.residuals import Inspection, worst_rows
from orangecontrib.modeleval.core.data import BASELINE, Chosen
from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.metrics.labels import BALANCED_ACCURACY
from orangecontrib.modeleval.core.metrics.probabilities.definitions import (
    MISCALIBRATION,
    UNCERTAINTY,
)
from orangecontrib.modeleval.core.metrics.probabilities.goodness_of_fit import (
    MIN_CLASS_ROWS,
    CalibrationVerdict,
)
from orangecontrib.modeleval.core.metrics.ranking.definitions import AUC
from orangecontrib.modeleval.core.metrics.regression.definitions import MEAN_ERROR, R2, RMSE
from orangecontrib.modeleval.core.util import text

from .context import ReportContext


class Status(StrEnum):
    """The values are those of the `Status` column."""

    PASS = "pass"
    WARN = "warn"
    NOT_APPLICABLE = "not applicable"


#: A status and its evidence.
type CheckResult = tuple[Status, str]

# A report runs many tests, so each asks for more than the usual 5%.
_LEVEL, _STANDARD_ERRORS = 0.01, 2.576
_NOTABLE = 0.1  # of the gain over the baseline, or of RMSE
_PERFECT = (BALANCED_ACCURACY, 0.995), (AUC, 0.9995), (R2, 0.999)
_EARLIER_STEPS = (
    "This check cannot see what was done before the data was split, such as preprocessing or "
    "selecting features on all rows."
)
_OTHER_TUNING = (
    "This check cannot see other choices that were made by looking at these rows, such as of a "
    "learner's settings."
)
TRY_A_THRESHOLD = "It ranks better than guessing, so try Threshold Tuner."
_REGRESSION = Status.NOT_APPLICABLE, "This is a regression."
_CLASSIFICATION = Status.NOT_APPLICABLE, "This is a classification."


def _verdict(warns: object, evidence: str) -> CheckResult:
    return Status.WARN if warns else Status.PASS, evidence


def _undefined(case: ReportContext, estimate: Estimate) -> CheckResult:
    return Status.NOT_APPLICABLE, f"{case.heading} has no value, because {estimate.note}."


def no_better_than_baseline(case: ReportContext, model: str) -> CheckResult:
    if case.predictions.record(model).tuned_here and (test := case.fair_test(model)):
        status, evidence = no_better_than_baseline(test, model)
        return status, f"On the test rows, {evidence}"
    own, pair = case.reference_metric(model), case.to_baseline[model]
    if not own.defined:
        return _undefined(case, own)
    figures = (
        f"{case.heading} is {case.written(own.value)}, against the baseline's "
        f"{case.written(case.reference_metric(BASELINE).value)}"
    )
    if math.isnan(pair.p):
        return Status.WARN, f"{figures}, and {pair.note}."
    outcome = {model: "better", BASELINE: "worse"}.get(pair.winner, "no clear difference")
    evidence = f"{figures}: {outcome} ({text.p_value(pair.p)})."
    auc = case.row(model).estimates.get(AUC.key, Estimate())
    if pair.winner == model:
        metric = case.advice.reference_metric
        expected = case.cross_fitted(model, metric)
        gain = metric.oriented(expected) - metric.oriented(case.reference_metric(BASELINE).value)
        if gain <= (pair.high - pair.low) / 2:
            return Status.WARN, (
                f"{figures}, but it was tuned on these rows. On new rows it should be about "
                f"{case.written(expected)}, which is not clearly better than the baseline."
            )
        if math.isnan(expected):
            return Status.PASS, evidence
        return Status.PASS, f"{evidence} On new rows it should be about {case.written(expected)}."
    # Pooled folds rank a model that knows nothing backwards, so the folds must agree.
    if auc.high < 0.5 and not auc.fold_mean + auc.fold_sd >= 0.5:
        evidence += " It ranks the rows backwards, so the classes may be swapped."
    elif auc.low > 0.5 and not case.predictions.record(model).threshold:
        evidence += f" {TRY_A_THRESHOLD}"
    return Status.WARN, evidence


def imbalance(case: ReportContext, _model: str) -> CheckResult:
    if not case.predictions.classes:
        return _REGRESSION
    sizes = sorted(class_sizes(case.overview).items(), key=lambda item: item[1])
    total = sum(size for _, size in sizes)
    rare, common = (
        f"{text.percent(size / total, 1)} are {name}" for name, size in (sizes[0], sizes[-1])
    )
    shares = common if len(sizes) == 1 else f"{rare} and {common}"
    return _verdict(is_imbalanced(case.overview), f"Of the rows, {shares}.")


def tested_on_training_data(case: ReportContext, _model: str) -> CheckResult:
    provenance, sampling, test = case.predictions.provenance, case.predictions.sampling, case.test
    if provenance.seen_in_training:
        return Status.WARN, "A model was trained on rows that it is scored on."
    if case.copies:
        rows = text.plural(case.copies, "scored row has", "scored rows have")
        if sampling:
            return (
                Status.WARN,
                f"Copies of a row lie in several folds: {rows} a copy in another fold.",
            )
        return Status.WARN, f"{rows} a copy among the rows that a model learned from."
    if case.training and case.training.shared and not sampling:
        return (
            Status.WARN,
            f"{text.plural(case.training.shared, 'scored row is', 'scored rows are')} also in "
            "Training Results.",
        )
    if test and test.overview.focus.predictions.provenance.seen_in_training:
        return Status.WARN, "A model was trained on rows of the test results."
    if test and test.shared:
        return (
            Status.WARN,
            f"{text.plural(test.shared, 'test row is', 'test rows are')} also among the "
            "evaluation rows.",
        )
    if sampling and not provenance.imported:
        return (
            Status.PASS,
            f"No row, and no exact copy of one, was found in two folds. {_EARLIER_STEPS}",
        )
    if provenance.seen_in_training is None:
        return Status.NOT_APPLICABLE, "These results do not say which rows the models learned from."
    return (
        Status.PASS,
        f"No scored row is among those that the models learned from. {_EARLIER_STEPS}",
    )


def subject_on_both_sides(case: ReportContext, _model: str) -> CheckResult:
    name = text.quoted(case.subject)
    is_chosen = case.subject == case.predictions.provenance.group_by
    return Status.WARN, (
        f"{name} {'holds the groups' if is_chosen else 'looks like a subject'}, and rows of one "
        f"{name} are both learned from and scored. On a new one, the scores may be much worse."
    )


def overfit(case: ReportContext, model: str) -> CheckResult:
    """A score can drop from the training rows to the evaluation, and from that to the test."""
    metric, own = case.advice.reference_metric, case.reference_metric(model)
    if not own.defined:
        return _undefined(case, own)
    trained, tested = (case.beside(other, model) for other in (case.training, case.test))
    stages = [(trained, "training"), (own, "evaluation"), (tested, "test")]
    if case.predictions.provenance.seen_in_training:
        stages = [(own, "training"), (tested, "test")]
    if len(stages := [stage for stage in stages if stage[0].defined]) < 2:
        return (
            Status.NOT_APPLICABLE,
            "It needs this model on both training rows and other rows. Connect Training Results "
            "or Test Results.",
        )
    baseline = metric.oriented(case.reference_metric(BASELINE).value)

    def drops(before: Estimate, after: Estimate) -> bool:
        high, noise = (
            metric.oriented(before.value),
            math.hypot(before.standard_error, after.standard_error),
        )
        return high - metric.oriented(after.value) > max(
            _STANDARD_ERRORS * noise, _NOTABLE * (high - baseline)
        )

    figures = ", ".join(
        f"{case.written(estimate.value)} on {rows} rows" for estimate, rows in stages
    )
    return _verdict(
        any(starmap(drops, pairwise(e for e, _ in stages))), f"{case.heading} is {figures}."
    )


def too_few_positives(case: ReportContext, _model: str) -> CheckResult:
    if not case.predictions.classes:
        return _REGRESSION
    result = []
    for overview, rows in (case.overview, "row"), (case.test and case.test.overview, "test row"):
        if overview:
            sizes = class_sizes(overview, by_rows=True)
            name = min(sizes, key=sizes.__getitem__)
            result.append(
                (
                    sizes[name],
                    f"{text.plural(int(sizes[name]), f'{rows} is', f'{rows}s are')} {name}",
                )
            )
    counts = ", and ".join(words for _, words in result)
    return _verdict(
        min(result)[0] < MIN_CLASS_ROWS, f"{counts}; a steady score needs {MIN_CLASS_ROWS} or more."
    )


def unstable_folds(case: ReportContext, model: str) -> CheckResult:
    own, sample = case.reference_metric(model), case.predictions.sample
    if not own.defined:
        return _undefined(case, own)
    if len(values := own.defined_folds) < 2:
        return Status.NOT_APPLICABLE, "There are no folds with scores of their own."
    # A fold has fewer rows, and so more noise, than the pooled score.
    sizes = np.array([len(sample.unit_ids[rows]) for rows in sample.fold_rows.values()])[
        np.isfinite(own.folds)
    ]
    expected = own.standard_error * np.sqrt(sample.distinct_rows / sizes)
    with np.errstate(all="ignore"):
        gaps = (np.array(values) - np.average(values, weights=sizes)) / expected
    is_real = chdtrc(len(values) - 1, gaps @ gaps) < _LEVEL / 10
    gain = abs(case.overview.sheet.gain(case.row(model), case.advice.reference_metric))
    low, high = (case.written(end, own.value) for end in (min(values), max(values)))
    unstable = is_real and own.fold_sd > _NOTABLE * gain
    how = (
        "more than their few rows explain"
        if unstable
        else "which is small"
        if is_real
        else "as their sizes explain"
    )
    return _verdict(unstable, f"{case.heading} runs from {low} to {high} over the folds, {how}.")


def miscalibrated(case: ReportContext, model: str) -> CheckResult:
    if not case.predictions.classes:
        return _REGRESSION
    calibration = case.overview.calibration
    if (
        calibration is None
        or model not in calibration.before
        or case.predictions.provenance.scale(model)
    ):
        return Status.NOT_APPLICABLE, "There are no probabilities."
    finding, estimates = calibration.before[model].calibration_test, case.row(model).estimates
    evidence = str(finding)
    if any(step.chosen is Chosen.HERE for step in case.predictions.record(model).recalibrations):
        return Status.NOT_APPLICABLE, (
            "The probabilities were recalibrated on these rows, so they fit them in any case. "
            "Read the verdict after recalibration in Calibration Diagram."
        )
    if finding.verdict == CalibrationVerdict.TOO_FEW:
        return Status.NOT_APPLICABLE, evidence
    lost, scale = (estimates[metric.key].value for metric in (MISCALIBRATION, UNCERTAINTY))
    if finding.is_miscalibrated and (finding.p > _LEVEL or lost < 0.01 * scale):
        return Status.PASS, f"There are signs of a flaw ({finding.verdict}), but they are slight."
    return _verdict(finding.is_miscalibrated, evidence)


def tuned_on_evaluation_data(case: ReportContext, model: str) -> CheckResult:
    record, test = case.predictions.record(model), case.test
    tested = test.overview.focus.predictions.record(model) if test else None
    if tested and tested.tuned_here:
        return Status.WARN, f"The test results have the {tested.tuned_here[-1]}."
    if record.tuned_here:
        if tested and tested.decides_like(record) and test and not test.shared:
            return Status.PASS, (
                "The tuning was done on the evaluation rows, and the test rows had no say. Report "
                f"the test scores. {_OTHER_TUNING}"
            )
        steps = ", and the ".join(map(str, record.tuned_here))
        return Status.WARN, f"The predictions come from the {steps}."
    if not record.in_force:
        return (
            Status.NOT_APPLICABLE,
            f"These results record no threshold or recalibration. {_OTHER_TUNING}",
        )
    steps = "; then the ".join(map(str, record.in_force))
    if any(step.chosen is Chosen.UNKNOWN for step in record.in_force):
        return (
            Status.NOT_APPLICABLE,
            f"The model has the {steps}. It is not known whether they are these rows.",
        )
    return Status.PASS, f"The predictions come from the {steps}. {_OTHER_TUNING}"


def suspiciously_perfect(case: ReportContext, model: str) -> CheckResult:
    estimates, sheet = case.row(model).estimates, case.overview.sheet
    scored = [
        (m, estimates[m.key].value, bar)
        for m, bar in _PERFECT
        if estimates.get(m.key, Estimate()).defined
    ]
    if not scored or case.predictions.sample.distinct_rows < MIN_CLASS_ROWS:
        return Status.NOT_APPLICABLE, "There are too few rows, or too few different ones, to tell."
    if case.predictions.classes and np.count_nonzero(case.predictions.class_totals) < 2:
        return Status.NOT_APPLICABLE, "All rows are of one class."
    figures = " and ".join(
        f"{sheet.heading(metric)} is {value:.{3 + (value > 0.99)}f}" for metric, value, _ in scored
    )
    return _verdict(any(value >= bar for _, value, bar in scored), f"{figures}.")


def outliers_dominate(case: ReportContext, model: str) -> CheckResult:
    predictions = case.predictions
    if predictions.classes:
        return _CLASSIFICATION
    if (rows := predictions.sample.distinct_rows) < MIN_CLASS_ROWS:
        return Status.NOT_APPLICABLE, f"There are fewer than {MIN_CLASS_ROWS} rows."
    values = next(other.values for other in predictions.models if other.name == model)
    with np.errstate(all="ignore"):
        _, worst = worst_rows(
            predictions.sample, predictions.actual - values, Inspection(worst=max(rows // 100, 1))
        )
    if math.isnan(worst.of_squared):
        return Status.NOT_APPLICABLE, "There are no errors to rank."
    which = "row makes" if worst.rows == 1 else f"{worst.rows:,} rows make"
    return _verdict(
        worst.of_squared >= 0.5,
        f"The worst {which} up {text.percent(worst.of_squared)} of the squared error.",
    )


def biased_errors(case: ReportContext, model: str) -> CheckResult:
    if case.predictions.classes:
        return _CLASSIFICATION
    bias, size = (case.row(model).estimates[metric.key] for metric in (MEAN_ERROR, RMSE))
    if math.isnan(bias.low):
        return Status.NOT_APPLICABLE, "There are too few rows to tell."
    formatter = case.overview.sheet.formatter
    average, rmse = (formatter.value(RMSE, abs(x.value), size.value) for x in (bias, size))
    return _verdict(
        abs(bias.value) > max(_STANDARD_ERRORS * bias.standard_error, _NOTABLE * size.value),
        f"On average the predictions are {average} too {'low' if bias.value > 0 else 'high'}, "
        f"where RMSE is {rmse}.",
    )
