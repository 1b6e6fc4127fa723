"""The checks in their order, each with its question, its problem and its remedy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .checks import (
    CheckResult,
    Status,
    biased_errors,
    imbalance,
    miscalibrated,
    no_better_than_baseline,
    outliers_dominate,
    overfit,
    subject_on_both_sides,
    suspiciously_perfect,
    tested_on_training_data,
    too_few_positives,
    tuned_on_evaluation_data,
    unstable_folds,
)
from .context import ReportContext


@dataclass(frozen=True)
class Check:
    """A pass answers its `question` with yes. `remedy` is what to do about the `problem`."""

    code: str
    question: str
    problem: str
    run: Callable[[ReportContext, str], CheckResult]
    remedy: str


@dataclass(frozen=True)
class Finding:
    model: str
    check: Check
    status: Status
    evidence: str


CHECKS = (
    Check(
        "no-better-than-baseline",
        "Does the model beat the baseline?",
        "The model is not clearly better than the baseline.",
        no_better_than_baseline,
        "Try better features, another learner or more rows.",
    ),
    Check(
        "imbalance",
        "Are the classes balanced?",
        "The classes are imbalanced.",
        imbalance,
        (
            "Report recall and precision for the rare class, or balanced accuracy. Accuracy "
            "alone is misleading."
        ),
    ),
    Check(
        "tested-on-training-data",
        "Were the scored rows new to the model?",
        "The model was tested on its training data.",
        tested_on_training_data,
        "Cross-validate, or split the data with Three-Way Split before anything learns from it. "
        "Remove copies of rows, or make them only after the split.",
    ),
    Check(
        "overfit",
        "Does the score hold on new rows?",
        "The model overfits.",
        overfit,
        (
            "Report the score on new rows, and try a simpler model in Fit Diagnosis. A forest can "
            "memorise and still be the best. A drop on the test rows can also mean a data leak, or "
            "rows of another kind."
        ),
    ),
    Check(
        "too-few-positives",
        "Does each class have enough rows?",
        "A class has too few rows.",
        too_few_positives,
        (
            "Get more rows of that class. With cross-validation, every row counts. Report the "
            "confidence intervals with the scores."
        ),
    ),
    Check(
        "unstable-folds",
        "Do the folds agree?",
        "The folds disagree.",
        unstable_folds,
        "Look for groups or periods that behave differently. The intervals leave this variation "
        "out, so report the range of the folds too.",
    ),
    Check(
        "miscalibrated",
        "Are the probabilities calibrated?",
        "The probabilities are miscalibrated.",
        miscalibrated,
        (
            "If you use the probabilities, repair them in Calibration Diagram. The ranking of the "
            "rows is not affected."
        ),
    ),
    Check(
        "tuned-on-evaluation-data",
        "Was any tuning done on other rows?",
        "The model was tuned on the rows that score it.",
        tuned_on_evaluation_data,
        (
            "Report the score that is expected on new data. Or pass test results through Threshold "
            "Tuner or Calibration Diagram, and connect them here."
        ),
    ),
    Check(
        "suspiciously-perfect",
        "Is the score believable?",
        "The score is too good to believe.",
        suspiciously_perfect,
        "Look for a feature that gives the target away, and for copies of a row on both sides "
        "of the split.",
    ),
    Check(
        "outliers-dominate",
        "Is the error spread over many rows?",
        "A few rows cause most of the error.",
        outliers_dominate,
        "Look at those rows in Regression Metrics. Report MAE or the median error beside RMSE.",
    ),
    Check(
        "biased-errors",
        "Do the errors go both ways?",
        "The predictions are too high or too low on average.",
        biased_errors,
        (
            "Look for a change in the data since training, or a transformed target that was not "
            "transformed back. Totals of these predictions will be wrong."
        ),
    ),
)

#: It takes the place of the check with its code, where nothing worse is found.
SUBJECT_CHECK = replace(
    next(check for check in CHECKS if check.run is tested_on_training_data),
    problem="Rows of one subject are in both training and testing.",
    run=subject_on_both_sides,
    remedy="Choose that column under Keep together, in Cross-Validate or Three-Way Split. If the "
    "model is only for the subjects that it knows, say so when you report the scores.",
)


def run_checks(case: ReportContext, before_each: Callable[[], None]) -> Iterator[Finding]:
    for model in case.predictions.models:
        for check in CHECKS:
            before_each()
            status, evidence = check.run(case, model.name)
            if check.code == SUBJECT_CHECK.code and case.subject and status != Status.WARN:
                yield Finding(model.name, SUBJECT_CHECK, *SUBJECT_CHECK.run(case, model.name))
            else:
                yield Finding(model.name, check, status, evidence)
