"""What Cross-Validate knows of its results beyond what Orange's `Results` can hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from Orange.base import Model

from orangecontrib.modeleval.core.data import GroupChoice
from orangecontrib.modeleval.core.splits.folds import FoldPlan
from orangecontrib.modeleval.core.util import Once

#: The attribute under which results carry their `Scheme`.
SCHEME = "modeleval_scheme"
#: A learner's model of all the rows, which is fitted when asked for; or why that failed.
type FinalModel = Once[Model | str]


@dataclass(frozen=True, eq=False)
class Scheme:
    """`description` names it in a few words. `finals` has an entry for each of the models."""

    description: str
    remarks: tuple[str, ...]
    group_by: GroupChoice
    plan: FoldPlan = field(repr=False)
    finals: Sequence[FinalModel] = field(repr=False)
