"""What one column of numbers says of two classes, where its name does not tell all.

The class is never chosen because it scores better. Where the signs disagree, the user is asked.
"""

import math
from collections.abc import Mapping

import numpy as np

from orangecontrib.modeleval.bridge.importing.column import Column, mean_of_known, usual_largest
from orangecontrib.modeleval.bridge.importing.model_columns import class_indices
from orangecontrib.modeleval.bridge.importing.name_patterns import (
    is_named_output,
    names_percent,
    says_probability,
    words_of,
)
from orangecontrib.modeleval.core.data import (
    CONFIDENCE,
    LOGIT,
    PROBABILITY,
    SCORE,
    Answer,
    Question,
    Role,
    describe_use,
    marks_absence,
)
from orangecontrib.modeleval.core.data.event_class import event_class
from orangecontrib.modeleval.core.util import Floats, text


def settled(
    role: Role,
    column: Column,
    some: Column,
    predicted: Column | None,
    actual: Column,
    classes: Mapping[str, str],
) -> tuple[Role, Question | None]:
    """The role with its use and class, which are only the likely ones if there is a question.

    `some` holds a sample of the column's rows, which is enough to tell its unit.
    """
    names, values = list(classes.values()), np.ascontiguousarray(column.loose_numbers)
    if role.use == CONFIDENCE:
        # Versions of one tool differ. A threshold on a true confidence gives no predictions.
        first, second = _by_class(values, predicted, classes) if predicted else (values, values)
        if not (values < 0.5).any():
            return role, None
        if len(first) and len(second) and _higher_side(first, second) is None:
            return role, None
        role = role._replace(use=PROBABILITY)
    uses, is_clear = _uses(role, some)
    event = event_class(names)
    index = names.index(role.label) if role.label else event
    is_sure = bool(role.label) or not (event is None or _hints_at(column.name, names[1 - event]))
    half = {LOGIT: 0, PROBABILITY: 50 if usual_largest(some) > 1 else 0.5}.get(uses[0], math.nan)
    if predicted is not None and role.label:
        # A number in a name can be a column's place, as in scikit-learn, and not a class.
        first, second = _by_class(values, predicted, classes)
        side = _higher_side(first, second) if len(first) and len(second) else index
        if side == 1 - names.index(role.label):
            index, is_sure = side, False
        elif side is None and not is_named_output(column):
            is_clear = False  # a feature can be named after a class
    elif (
        predicted is None
        and not role.label
        and uses[0] == PROBABILITY
        and not (values < half).any()
    ):
        is_sure = False  # it may be the confidence in a prediction
    elif predicted is not None:
        first, second = _by_class(values, predicted, classes)
        if len(first) and len(second):
            if (side := _higher_side(first, second)) is not None:
                index, is_sure, event = side, True, None  # a threshold on it gives the predictions
            elif uses[0] == PROBABILITY and min(first.min(), second.min()) >= half:
                uses, is_sure = [CONFIDENCE, *uses], False
            elif index is not None and (second.mean() > first.mean()) != index:
                index, is_sure = 1 - index, False
        elif index is not None and not math.isnan(half):
            # Only one class is ever predicted. That must suit the usual reading of the column.
            is_high = np.mean(np.concatenate((first, second)) >= half) > 0.5
            if is_high != bool(len((first, second)[index])):
                index, is_sure = 1 - index, False
    if is_sure and event is not None and not role.label:
        sides = _by_class(values, actual, classes)
        is_sure = not mean_of_known(sides[event]) < mean_of_known(sides[1 - event])
    order = names if index == 0 else names[::-1]
    roles = [
        Role(use, label, role.model)
        for use in uses
        for label in ([""] if use == CONFIDENCE else order)
    ]
    if is_sure and is_clear:
        return roles[0], None
    name = text.quoted(column.name)
    words = (
        f"Column {name} is the probability of which class?"
        if is_clear
        else f"What is in column {name}?"
    )
    if uses == [LOGIT]:
        words = f"Column {name} is the logit of which class?"
    answers = [Answer.of_roles(describe_use(r.use, r.label, True), {column.name: r}) for r in roles]
    return roles[0], Question(words, [*answers, Answer.of_roles("Not used", {column.name: Role()})])


def _uses(role: Role, column: Column) -> tuple[list[str], bool]:
    """What the column could be, the likely use first, and whether it can only be that."""
    values = column.loose_numbers[np.isfinite(column.loose_numbers)]
    if role.use == LOGIT:
        is_unit = ((values >= 0) & (values <= 1)).all()  # "logit" also names a kind of model
        return ([PROBABILITY, LOGIT], False) if is_unit else ([LOGIT], True)
    is_percent = column.has_percent_signs or names_percent(column.name)
    # A slip or two outside the range are named in a message later.
    if not len(values) or is_percent or np.mean((values >= 0) & (values <= 1)) > 0.75:
        return [PROBABILITY], True
    if values.min() < 0 or values.max() > 100:
        return [LOGIT, SCORE] if column.name == ".fitted" else [SCORE, LOGIT], False
    if says_probability(column.name) and values.max() > 10:
        return [PROBABILITY], True
    return [SCORE, LOGIT, *([PROBABILITY] if values.max() > 10 else [])], False


def _hints_at(name: str, other_class: str) -> bool:
    """Whether a column's name suggests that it is not about the event."""
    words = [word.casefold() for word in words_of(name) if not word.isdigit()]
    return other_class.casefold() in words or any(map(marks_absence, words))


def _by_class(values: Floats, labels: Column, classes: Mapping[str, str]) -> list[Floats]:
    indices, is_known = class_indices(labels, classes), np.isfinite(values)
    return [values.compress(is_known & (indices == index)) for index in (0, 1)]


def _higher_side(first: Floats, second: Floats) -> int | None:
    """The side whose values all lie above the other's, as they do when a threshold parts them."""
    above = [bool(first.min() >= second.max()), bool(second.min() >= first.max())]
    return above.index(True) if sum(above) == 1 else None
