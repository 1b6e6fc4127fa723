"""The usual criteria of fairness, each as a rate that should be equal in all subgroups."""

from dataclasses import dataclass

from orangecontrib.modeleval.core.metrics.labels import (
    FALSE_POSITIVE_RATE,
    FLAGGED,
    PRECISION,
    PREVALENCE,
    RECALL,
)
from orangecontrib.modeleval.core.metrics.probabilities.definitions import OBSERVED_TO_EXPECTED
from orangecontrib.modeleval.core.util import Progress, no_progress, text

from .evaluate import BySubgroup, Profile

CAUTION = (
    "When base rates differ, an imperfect model cannot meet all these criteria at once. Which one "
    "matters is your decision. Finding no clear gap does not show that a model is fair."
)
#: Each criterion, with the rates that it wants equal.
CRITERIA = {
    "Demographic parity": (FLAGGED,),
    "Equal opportunity": (RECALL,),
    "Equalised odds": (RECALL, FALSE_POSITIVE_RATE),
    "Predictive parity": (PRECISION,),
    "Calibration": (OBSERVED_TO_EXPECTED,),
}


@dataclass(frozen=True, eq=False)
class Fairness:
    """`profiles` are by the keys of the rates. The base rate is the first."""

    profiles: dict[str, Profile]

    @classmethod
    def of(
        cls, scored: BySubgroup, model: str, progress: Progress = no_progress
    ) -> "Fairness | None":
        """None where no class is the positive one."""
        if scored.scorer.positive is None:
            return None
        wanted = dict.fromkeys(
            (PREVALENCE, *(rate for rates in CRITERIA.values() for rate in rates))
        )
        rates = [rate for rate in wanted if scored.scorer.metric(rate.key)]
        return cls({own.metric.key: own for own in scored.profiles(model, rates, progress)})

    def verdicts(self) -> dict[str, str]:
        """A sentence on the base rates, and one on each criterion."""
        verdicts = {}
        for name, rates in {"Base rates": (PREVALENCE,), **CRITERIA}.items():
            profiles = [self.profiles[rate.key] for rate in rates if rate.key in self.profiles]
            nouns = " and ".join(rate.noun for rate in rates).replace(
                "predicted", "the share predicted"
            )
            if unequal := [own for own in profiles if own.widest is not None]:
                verdicts[name] = " ".join(map(_describe_gap, unequal))
            elif profiles and all(own.is_tested for own in profiles):
                verdicts[name] = f"There is no clear gap in {nouns}."
            else:
                verdicts[name] = f"These results cannot compare {nouns}."
        return verdicts


def _describe_gap(profile: Profile) -> str:
    assert profile.widest is not None
    gap, label = profile.gaps[profile.widest], text.quoted(profile.subgroups.labels[profile.widest])
    write = text.percent if profile.metric.unit == "share" else text.number
    own, rest = write(gap.own.estimate.value), write(gap.rest.estimate.value)
    name = {FLAGGED: "The share predicted positive", PREVALENCE: "The base rate"}.get(
        profile.metric, profile.metric.label
    )
    return f"{name} is {own} for {label}, but {rest} for the other rows."
