"""Reading the record of steps off results, models and learners."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from Orange.base import Learner
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.digests import holds_rows_of
from orangecontrib.modeleval.core.data import Chosen, Provenance, Record, Step
from orangecontrib.modeleval.core.util import Ints

from .resampling import linked_data, origin_of, scheme_of, stored_models
from .task import given_names, model_names

#: The attribute under which results that we send carry their `Provenance`.
PROVENANCE = "modeleval_changes"


class RecordedName(str):
    """A learner's name with its record. Test and Score keeps nothing else of a learner."""

    record: Record

    @classmethod
    def of(cls, name: str, record: Record) -> Self:
        made = cls(name)
        made.record = record
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        """A model takes its learner's name, and must be saved with a plain one."""
        return str, (str(self),)


def record_of(model: object) -> Record:
    """A fitted model's record of steps. It is empty for any model but ours."""
    plain = getattr(model, "modeleval_record", None)
    return Record.of_plain(plain) if plain else Record()


def carried_provenance(results: Results) -> Provenance:
    """The provenance that one of our widgets attached to the results."""
    return getattr(results, PROVENANCE, Provenance())


def provenance_of(results: Results, rows: Ints) -> Provenance:
    """What was chosen upstream, also where Orange's widgets evaluated our models or learners.

    `rows` are the tested rows of the results' data.
    """
    if hasattr(results, PROVENANCE):
        return carried_provenance(results)
    size, models, records = len(origin_of(results)[1]), stored_models(results), {}
    names = zip(model_names(results, size), given_names(results, size), strict=True)
    for index, (name, given) in enumerate(names):
        if index in models:
            record = record_of(models[index])
            steps = tuple(_seen_from(results, rows, step) for step in record.steps)
            records[name] = replace(record, steps=steps)
        elif isinstance(given, RecordedName):
            records[name] = given.record
    provenance, scheme = Provenance.of_records(records), scheme_of(results)
    return provenance if scheme is None else replace(provenance, group_by=scheme.group_by)


def _seen_from(results: Results, rows: Ints, step: Step) -> Step:
    """A model's step, with whether it was tuned on any of these rows."""
    if step.chosen in (Chosen.BY_HAND, Chosen.UNKNOWN):
        return step
    if step.rows is None or (data := linked_data(results)) is None:
        return replace(step, chosen=Chosen.UNKNOWN)
    is_here = holds_rows_of(step.rows, data, np.unique(rows))
    return replace(step, chosen=Chosen.HERE if is_here else Chosen.ELSEWHERE)


def recorded_choices(learners: Iterable[Learner]) -> Provenance:
    """What was chosen for learners from Threshold Tuner or Calibration Diagram."""
    names = enumerate(learner.name for learner in learners)
    return Provenance.of_records(
        {str(n): x.record for n, x in names if isinstance(x, RecordedName)}
    )
