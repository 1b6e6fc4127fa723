"""An assessment, with the training and test results that are connected beside the evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.features import data_column
from orangecontrib.modeleval.bridge.results import (
    Needs,
    copies_in_training,
    leaking_subject,
    linked_data,
    read_beside,
    shared_rows_or_copies,
    used_rows,
)
from orangecontrib.modeleval.core.analyses.overview.evaluate import Overview
from orangecontrib.modeleval.core.analyses.overview.metric_advice import Answers, advise
from orangecontrib.modeleval.core.analyses.report.context import AuxiliaryResults, ReportContext
from orangecontrib.modeleval.core.analyses.report.dossier import Dossier
from orangecontrib.modeleval.core.analyses.report.evaluate import Assessment, assess
from orangecontrib.modeleval.core.analyses.report.plain_summary import reported_rows
from orangecontrib.modeleval.core.data import Focus
from orangecontrib.modeleval.core.util import InputError, Memo, Message, Progress

from .matching import Evaluated
from .subgroups import subgroups_of

_MAX_DESCRIBED = 25  # features


@dataclass(frozen=True)
class Connected:
    """The report's three inputs, which are equal if they are the same objects."""

    results: Results
    training: Results | None
    test: Results | None


def assess_inputs(
    focus: Focus,
    progress: Progress,
    inputs: Connected,
    answers: Answers,
    all_classes: bool,
    memo: Memo,
) -> Assessment:
    overview = Overview.remembered(memo, focus, progress, all_classes)

    def read_others() -> tuple[AuxiliaryResults | None, AuxiliaryResults | None, list[Message]]:
        problems: list[Message] = []
        training = _beside(
            overview, inputs.results, inputs.training, "training", problems, progress
        )
        test = _beside(overview, inputs.results, inputs.test, "test", problems, progress)
        return training, test, [*problems, *(_mismatches(overview, test) if test else ())]

    training, test, problems = memo.get(
        "others", (inputs, overview.positive, focus.reason), read_others
    )
    copies = memo.get("copies", (), partial(copies_in_training, inputs.results, focus.predictions))

    def find_subject() -> str:
        subject = leaking_subject(inputs.results, focus.predictions)
        return subject or (
            leaking_subject(inputs.test, test.overview.focus.predictions) if test else ""
        )

    subject = memo.get("subject", (inputs,), find_subject)
    return assess(
        ReportContext(overview, advise(overview, answers), training, test, copies, subject),
        problems,
        progress,
    )


def _beside(
    overview: Overview,
    evaluated: Results,
    results: Results | None,
    what: str,
    problems: list[Message],
    progress: Progress,
) -> AuxiliaryResults | None:
    if results is None:
        return None
    own = overview.focus.predictions
    positive = "" if overview.positive is None else overview.focus.positive_name
    try:
        other = read_beside(results, Needs.ANY, own)
        held = Evaluated(evaluated, own).held_out(results, other, lambda _: progress(0.9))
        held = held.at_prevalence(own.provenance.prevalence)
        if positive and positive not in held.predictions.classes:
            raise InputError("They lack the positive class.")
    except InputError as error:
        problems.append(Message.plain(f"The {what} results cannot be used. {error}"))
        return None
    focus = Focus.of(held.named_as(own), class_name=positive)
    problems += held.messages(overview.focus.model.name) if what == "test" else ()
    shared = shared_rows_or_copies((results, focus.predictions), (evaluated, own))
    return AuxiliaryResults(Overview.of(focus, lambda _: progress(0.9), not positive), shared)


def _mismatches(overview: Overview, test: AuxiliaryResults) -> Iterator[Message]:
    own, tested = overview.focus.predictions, test.overview.focus.predictions
    pairs = [(own.record(model.name), tested.record(model.name)) for model in tested.models]
    same_maps = all(a.recalibrates_like(b) for a, b in pairs)
    same_threshold = all(a.decides_like(b) or not a.threshold for a, b in pairs)
    for lacks, what, widget in (
        (not same_threshold, "threshold", "Threshold Tuner"),
        (not same_maps, "recalibration", "Calibration Diagram"),
    ):
        if lacks:
            yield Message.plain(
                f"The test results do not say that they have the evaluation's {what}. Take them "
                f"from the Test Results output of {widget}."
            )


def dossier_of(result: Assessment, inputs: Connected, by: Sequence[str]) -> Dossier:
    """`by` names the columns of the subgroups."""
    overview, _ = reported_rows(result)
    results = inputs.results if overview is result.case.overview else inputs.test
    predictions, data = overview.focus.predictions, linked_data(results)
    if data is None:
        return Dossier.of(result, None, [], 0)
    try:
        subgroups = subgroups_of(results, predictions, by)
    except InputError:  # there is no such column, or it has too many values
        subgroups = None
    names, rows = [column.name for column in data.domain.attributes], used_rows(predictions.sample)
    columns = [data_column(data, rows, name) for name in names[:_MAX_DESCRIBED]]
    return Dossier.of(result, subgroups, columns, len(names))
