"""What each column of a table of predictions is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from orangecontrib.modeleval.core.util import text

UNUSED, PREDICTED, PROBABILITY = "", "predicted", "probability"
CONFIDENCE = "confidence"  # the probability of whichever of two classes is predicted
SCORE = "score"  # a raw score, whose high values point to the role's class
LOGIT = "logit"  # the log-odds of the role's class
#: The columns that there is at most one of, and the label of each.
SPECIAL_COLUMNS = {
    "actual": "Actual",
    "fold": "Fold",
    "weight": "Weight",
    "row_id": "Row number",
    "model_column": "Model names",
}
#: What the actual column can hold, and the label of each choice.
KINDS = {"classes": "Classes", "numbers": "Numbers"}
DEFAULT_MODEL = "Model"


class Role(NamedTuple):
    """What a column is used as.

    `label` is the class that a probability, a score or a logit is about.
    """

    use: str = UNUSED
    label: str = ""
    model: str = ""


@dataclass(frozen=True)
class Choices:
    """The user's. What is absent from `special_columns` or `roles`, or empty in `kind`, is guessed.

    An empty name in `special_columns` means that there is no such column.
    """

    special_columns: dict[str, str] = field(default_factory=dict)
    kind: str = ""
    roles: dict[str, Role] = field(default_factory=dict)
    new_classes: bool = False
    asks_about_rest: bool = False  # whether to offer unnamed columns even beside chosen ones

    @classmethod
    def of(
        cls,
        named: Mapping[str, str | None],
        kind: str,
        roles: Mapping[str, Sequence[str]],
        new_classes: bool,
        asks_about_rest: bool = False,
    ) -> "Choices":
        """From settings, in which a special column is "" to guess it and None if there is none."""
        special = {single: name or "" for single, name in named.items() if name != ""}
        read = {name: Role(*role) for name, role in roles.items()}
        return cls(special, kind, read, new_classes, asks_about_rest)


class Answer(NamedTuple):
    """`settings` are the widget's settings that it changes."""

    label: str
    settings: dict[str, Any]

    @classmethod
    def of_roles(cls, label: str, roles: Mapping[str, Role]) -> "Answer":
        return cls(label, {"roles": {name: list(role) for name, role in roles.items()}})


class Question(NamedTuple):
    """What the user must settle before anything is sent. The likely answer comes first."""

    words: str
    answers: Sequence[Answer]


def describe_use(use: str, label: str, of_classes: bool) -> str:
    name = text.quoted(label) if label else "which class?"
    return {
        UNUSED: "Not used",
        PREDICTED: "Predicted class" if of_classes else "Predicted value",
        CONFIDENCE: "Probability of the prediction",
        SCORE: f"Raw score, high for {name}",
        LOGIT: f"Logit of {name}",
    }.get(use, f"Probability of {name}")


@dataclass(frozen=True)
class Layout:
    """The choices, completed from the columns' names. `classes` are by their keys; empty for
    numbers.

    `tool` names the known layout that was found. `doubts` are sentences on choices that were lost.
    """

    special_columns: dict[str, str]
    classes: dict[str, str]
    roles: dict[str, Role]
    samples: Mapping[str, str]
    doubts: tuple[str, ...] = ()
    tool: str = ""
    question: Question | None = None
    repeats: str = ""  # the column that numbers the repeats of the folds

    @property
    def models(self) -> dict[str, dict[str, Role]]:
        """Each model's columns."""
        models: dict[str, dict[str, Role]] = {}
        for name, role in self.roles.items():
            if role.use:
                models.setdefault(role.model or DEFAULT_MODEL, {})[name] = role
        return models
