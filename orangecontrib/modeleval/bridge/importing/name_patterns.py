"""What a column's name says of it."""

import re
from collections.abc import Collection
from functools import lru_cache

from .column import Column, key_of

_ACTUAL = {
    "actual",
    "actuals",
    "truth",
    "true",
    "obs",
    "observed",
    "observation",
    "reference",
    "gold",
}
_WEAKLY_ACTUAL = {"y", "label", "labels", "target", "class", "outcome", "response", "real"}
_PREDICTED = {
    "pred",
    "preds",
    "predict",
    "predicted",
    "prediction",
    "predictions",
    "yhat",
    "hat",
    "fitted",
    "estimate",
    "forecast",
}
_PROBABLE = {
    "p",
    "pr",
    "prob",
    "probs",
    "proba",
    "probability",
    "probabilities",
    "score",
    "risk",
    "confidence",
    "chance",
    "logit",
    "logits",
    "logodds",
}
_PERCENT = {"%", "pct", "percent", "percentage"}
_FILLERS = {"y", "x", "of", "in", "class", "label", "value", "test"}
_NEVER = {
    "error",
    "err",
    "residual",
    "resid",
    "lower",
    "upper",
    "lwr",
    "upr",
    "lo",
    "hi",
    "ci",
    "lb",
    "ub",
    "min",
    "max",
    "quantile",
    "residuals",
    "low",
    "high",
    "se",
    "sd",
    "std",
    "id",
    "index",
    "correct",
    "selected",
}
_TIMES = {"time", "date", "timestamp", "duration", "latency", "seconds", "ms"}
_SINGLES = {
    "fold": re.compile(r"(cv |k )?(folds?|resample)( (id|no|number))?|kfold"),
    "weight": re.compile(r"(sample|case|row|obs) (weights?|wts)|weights|wts"),
    "row_id": re.compile(r"row( ?(index|ids?|no|number))?"),
    "model_column": re.compile(r"(model|method|algorithm|learner|classifier)( (name|id))?"),
}


def words_of(name: str) -> list[str]:
    """
    >>> words_of(".pred_Class1"), words_of("rowIndex"), words_of("P(yes) %")
    (['pred', 'Class', '1'], ['row', 'Index'], ['P', 'yes', '%'])
    """
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?=%)", " ", name)
    return [word for word in re.split(r"[\s_.:,;()\[\]=/]+|(?<=\w)-", name) if word]


@lru_cache(maxsize=20_000)
def _folded(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in words_of(name))


def names_single(name: str, single: str) -> bool:
    return bool(_SINGLES[single].fullmatch(" ".join(_folded(name))))


def is_fold(value: str) -> bool:
    """tidymodels calls the column "id"."""
    return bool(re.match(r"(fold|resample) ?\d", value, re.IGNORECASE))


def names_a_stack(name: str) -> bool:
    """Whether a name is that of a column that tells training rows from test rows."""
    stacks = r"split|set|subset|partition|data type|is (train|test)"
    return bool(re.fullmatch(stacks, " ".join(_folded(name))))


def actual_rank(name: str) -> int:
    """2 for a name that says so, 1 for one that hints at it, and else 0."""
    words = set(_folded(name))
    if names_prediction(name) or words == {"true"}:
        return 0
    return 2 if words & _ACTUAL else int(bool(words) and words <= _WEAKLY_ACTUAL | {"test"})


def names_prediction(name: str) -> bool:
    return says_predicted(name) or names_probability(name)


def says_predicted(name: str) -> bool:
    """Whether a name has a word such as "pred", and not merely one such as "risk"."""
    return bool(set(_folded(name)) & _PREDICTED or name.casefold() == "ypred")


def is_named_output(column: Column) -> bool:
    """A column of words, such as "risk_group", is no probability."""
    return says_predicted(column.name) or (names_probability(column.name) and column.looks_numeric)


def names_probability(name: str) -> bool:
    return bool(set(_folded(name)) & _PROBABLE)


def says_probability(name: str) -> bool:
    """Whether a name rules out a raw score, as "prob" does and "risk" does not."""
    return bool(set(_folded(name)) & _PROBABLE - {"score", "risk", "confidence"})


def names_logit(name: str) -> bool:
    return bool({"logit", "logits", "logodds"} & {*_folded(name), "".join(_folded(name))})


def leads_to_a_class(word: str) -> bool:
    """Whether a number after this word is a class, as in "prob_1" but not in "prob_v1"."""
    return word.casefold() in _PREDICTED | _PROBABLE | _FILLERS


def names_percent(name: str) -> bool:
    return bool(set(_folded(name)) & _PERCENT)


def names_something_else(name: str) -> bool:
    return bool(set(_folded(name)) & _NEVER or re.search(r"(?i)[\W_]q[\W_]?[\d.]+$", name))


def names_a_time(name: str) -> bool:
    """Whether a name such as "pred_time" tells when a class was predicted, or how quickly."""
    return bool(_TIMES.intersection(_folded(name)[-1:]))


def model_of(name: str) -> str:
    """What is left of a name without the words that only say "prediction".

    >>> [model_of(name) for name in ("y_pred", "rf_proba", "Linear Regression", "kNN")]
    ['', 'rf', 'Linear Regression', 'kNN']
    """
    if not names_prediction(name) and not names_percent(name):
        return name.strip(" _.:")
    generic = _PREDICTED | _PROBABLE | _PERCENT | _FILLERS | {"ypred"}
    parts = re.split(r"[\s_.:()\[\]]+", name)
    return " ".join(part for part in parts if not set(_folded(part)) <= generic)


class ClassNames:
    """Finds a class at the end or the start of a column's name."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = {_letters(key): key for key in keys if _letters(key)} | {
            key: key for key in keys
        }

    def split(self, name: str) -> tuple[str, str]:
        """The rest of the name, and the class's key, which is empty if there is none.

        >>> [*map(ClassNames(["yes", "class 1"]).split, ["Tree (Yes)", ".pred_Class1", "eyes"])]
        [('Tree', 'yes'), ('.pred', 'class 1'), ('eyes', '')]
        """
        bare = re.sub(r"[\s(\[]*%[)\]]?$", "", name.strip())
        starts = r"(?<=[\s_.:(\[=-])|(?<=[^\W\d_])(?=\d)|(?<=[a-z])(?=[A-Z])"
        candidates = [m.start() for m in re.finditer(starts, bare)]
        for cut in 0, *candidates:
            if key := self.key(
                bare[cut:].removesuffix(")") if bare[cut - 1 : cut] == "(" else bare[cut:]
            ):
                return bare[:cut].rstrip(" _.:([=-"), key
        for cut in reversed(candidates):
            if names_prediction(bare[cut:]) and (key := self.key(bare[:cut])):
                return bare[cut:], key
        return name, ""

    def key(self, words: str) -> str:
        return self._keys.get(key_of(words)) or self._keys.get(_letters(words), "")


def _letters(words: str) -> str:
    """R and pandas users turn the spaces and hyphens of a class into dots and underscores."""
    return re.sub(r"[\s_.()\[\]]|(?<=\w)-", "", words.casefold())
