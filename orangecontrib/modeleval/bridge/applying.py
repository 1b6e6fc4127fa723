"""A tuning, with everything that Threshold Tuner sends for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..core import text
from ..core.basics import Progress
from ..core.focus import Focus
from ..core.rules import Rule
from ..core.sheet import Verdict
from ..core.sweeps import Sweeps
from ..core.threshold import decide
from ..core.tuning import Tuning, tune
from .links import Adjusted, Handed, Links, Suits
from .models import ThresholdModel
from .sampling import linked_data
from .ties import as_one_model
from .writing import thresholded_results, thresholded_test_results

_MOST_ROWS = 20_000  # that are searched for identical ones
_NOTABLE = 0.01


@dataclass(frozen=True, eq=False)
class Applied(Tuning):
    """`decided` is the focus with its model's labels in place of probabilities."""

    adjusted: Adjusted
    handed: Handed
    decided: Focus

    def moved(self, tuning: Tuning) -> "Applied":
        """Another tuning to show, while what was sent stays as it is."""
        links, focus = self.adjusted.links, tuning.focus
        sheet = links.annotated(tuning.sheet, focus, _has_class(focus.positive_name), self.handed)
        return replace(self, **vars(replace(tuning, sheet=sheet)))


def apply_thresholds(
    focus: Focus, links: Links, progress: Progress, rule: Rule, previous: Applied | None = None
) -> Applied:
    """It sorts only what `previous` has not sorted already."""
    positive, model = focus.positive_name, focus.model
    known = previous if previous and previous.focus.positive == focus.positive else None
    sweeps, test = (
        known.sweeps if known else Sweeps.of(focus, progress),
        links.test(_has_class(positive)),
    )
    if known and known.adjusted.links is links:
        test_sweeps = known.test_sweeps
    else:
        test_sweeps = Sweeps.of_test(test, positive) if test else None
    tuning = tune(focus, sweeps, rule, test_sweeps, progress)

    handed = links.handed(focus, _has_class(positive))
    choice, tuned = tuning.choices[handed.name], None
    if handed.model is not None and choice.nearest is None:
        tuned = ThresholdModel(handed.model, positive, choice.threshold)
        torn = _torn_crowds(links, handed.name, focus.positive, choice.threshold)
        handed = replace(handed, verdicts=(*handed.verdicts, *torn))
    results = thresholded_results(links.results, tuning, progress)
    tested = test and thresholded_test_results(links.test_results, test, tuning)
    adjusted = Adjusted(
        links, results, tested, tuned, lacks_model=links.model is None and handed.model is None
    )
    labels = replace(model, values=decide(model.values, focus.positive, tuning.threshold))
    applied = Applied(
        **vars(tuning), adjusted=adjusted, handed=handed, decided=replace(focus, model=labels)
    )
    return applied.moved(tuning)


def _torn_crowds(links: Links, name: str, positive: int, threshold: float) -> Iterator[Verdict]:
    """Each fold's model gives identical rows another probability, so a threshold can part them."""
    predictions, data = links.predictions, linked_data(links.results)
    if data is None or not predictions.sampling or not data.domain.attributes:
        return
    some = slice(None, None, len(predictions.actual) // _MOST_ROWS + 1)
    given = next(model for model in predictions.models if model.name == name).values[some]
    alike = as_one_model(given, data.X[predictions.sample.rows[some]])
    moved = np.mean((given[:, positive] >= threshold) != (alike[:, positive] >= threshold))
    if moved > _NOTABLE:
        yield Verdict(
            "The model that is sent will not decide quite as shown.",
            f"The threshold parts identical rows, which only the folds' different models can do. "
            f"The model that is sent will decide about {text.percent(float(moved))} of the rows "
            "otherwise, and may miss a bound. The Learner output avoids this.",
        )


def _has_class(name: str) -> Suits:
    return lambda classes: name in classes and len(classes) > 1
