"""The Learner output: the connected learner, with the steps that the results went through."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from Orange.base import Learner

from orangecontrib.modeleval.bridge.models import RecalibratingLearner, learner_record
from orangecontrib.modeleval.core.data import Focus, GroupChoice, Prevalence, Record

from .extra_inputs import Adjusted

#: A learner class that wraps another, and what it takes after that one. Equal if they do the same.
type Wrapping = tuple[Callable[..., Learner] | None, *tuple[Any, ...]]


class Adjusting(Protocol):
    @property
    def focus(self) -> Focus: ...

    @property
    def adjusted(self) -> Adjusted: ...


class WantedLearner(NamedTuple):
    """A learner, the results' recalibrations that it lacks, and one more step."""

    learner: Learner
    missing: list[tuple[str, Prevalence | None]]
    wrapping: Wrapping

    def made(self, use_weights: bool) -> Learner:
        learner, (wrap, *settings) = self.learner, self.wrapping
        for method, prevalence in self.missing:
            upstream = replace(learner_record(learner), prevalence=prevalence)
            learner = RecalibratingLearner(learner, method, use_weights, upstream)
        return wrap(learner, *settings) if wrap else learner


def wanted_learner(
    learner: Learner | None,
    result: Adjusting | None,
    wrapping: Callable[[Record], Wrapping | None],
    group_by: GroupChoice = "",
) -> WantedLearner | None:
    """`wrapping` gets the choices from upstream. `group_by` counts while there is no `result`."""
    upstream, missing = learner_record(learner), []
    if result:
        upstream = result.focus.predictions.record(result.focus.model.name)
        if (steps := result.adjusted.extras.missing_steps(result.focus)) is None:
            return None
        missing = [(step.method, step.prevalence) for step in steps]
    elif group_by != "":
        upstream = replace(upstream, group_by=group_by)
    step = wrapping(replace(upstream, steps=()))
    return None if learner is None or step is None else WantedLearner(learner, missing, step)
