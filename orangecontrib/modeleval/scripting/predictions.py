"""The predictions that a function evaluates: Orange's `Results`, an earlier result, or arrays."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike
from Orange.data import Domain, Table
from Orange.data.util import get_unique_names
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.groups import group_columns
from orangecontrib.modeleval.bridge.results import (
    PROVENANCE,
    Needs,
    baseline_columns,
    class_name,
    linked_data,
    offers_weights,
    read_results,
    results_from_arrays,
)
from orangecontrib.modeleval.core.data import Focus, GroupChoice, Provenance
from orangecontrib.modeleval.core.metrics.labels.decision_rules import labels_of
from orangecontrib.modeleval.core.util import Floats, InputError

from .checks import known, known_class, refuse_unused
from .frames import holds_classes, table_of
from .result import Result

#: Results, a result that has some, or the actual values.
type Evaluated = Results | Result | ArrayLike
#: Results beside the evaluation. As arrays, they are the actual values and the predictions.
type Beside = Results | Result | tuple[ArrayLike, Any] | None


class Reading(TypedDict, total=False):
    """The options of every function that takes predictions. The first four are for arrays."""

    weights: ArrayLike | None
    folds: ArrayLike | None
    data: Any
    kind: str
    model_name: str
    positive_class: Any
    use_weights: bool
    weights_are_counts: bool
    group_by: GroupChoice
    baseline_column: str | None


@dataclass(frozen=True, eq=False)
class Source:
    results: Results
    focus: Focus
    needs: Needs
    options: Reading

    @classmethod
    def of(cls, actual: Evaluated, predicted: Any, needs: Needs, options: Reading) -> "Source":
        results = _results(actual, predicted, needs, options)
        group_by, baseline = options.get("group_by", ""), options.get("baseline_column")
        are_counts = options.get("weights_are_counts", False)
        predictions = read_results(
            results,
            needs,
            options.get("use_weights", True),
            weights_are_counts=are_counts,
            group_by=group_by,
            baseline_column=baseline,
        )
        if group_by:
            known(group_by, group_columns(linked_data(results)), "column")
        refuse_unused("a regression", baseline_column=baseline and predictions.classes)
        if baseline:
            known(baseline, baseline_columns(linked_data(results)), "numeric column")
        is_weighted = offers_weights(results) and predictions.sample.weights is not None
        if are_counts and is_weighted and not predictions.has_whole_weights:
            raise InputError("With `weights_are_counts`, the weights must be whole numbers.")
        if model := options.get("model_name", ""):
            known(model, [scored.name for scored in predictions.models], "model")
        positive = known_class(options.get("positive_class", ""), predictions.classes)
        if predicted is not None:  # the class of a single column counts as named
            positive = positive or predictions.provenance.positive_class
        return cls(results, Focus.of(predictions, model, positive), needs, options)

    def beside(self, other: Beside, output: str) -> Results | None:
        """Test or training results. Of an earlier result, they are its `output` of that name."""
        if isinstance(other, Result):
            other = other.outputs.get(output, other.outputs.get("results", lambda: None))()
            if other is None:
                raise InputError(f"The result that is given as `{output}` has none.")
        if other is None or isinstance(other, Results):
            return other
        if not isinstance(other, tuple) or len(other) != 2:
            raise InputError(f"Give `{output}` as Results, or as a pair (actual, predicted).")
        kind = "classes" if self.focus.predictions.classes else "numbers"
        alike = Reading(kind=kind, positive_class=self.options.get("positive_class", ""))
        return _results(other[0], other[1], self.needs, alike)


def _results(actual: Evaluated, predicted: Any, needs: Needs, options: Reading) -> Results:
    weights, folds, data = options.get("weights"), options.get("folds"), options.get("data")
    kind, positive = options.get("kind", ""), options.get("positive_class", "")
    if isinstance(actual, Result):
        if "results" not in actual.outputs:
            raise InputError("That result has no predictions to pass on. Give the Results instead.")
        actual = actual.results
    if isinstance(actual, Results):
        if kind or not (predicted is weights is folds is data is None):
            raise InputError(
                "Results hold their own predictions, weights, folds and data. Leave those out."
            )
        return actual
    if predicted is None:
        raise InputError("Give Results, or the actual values and the predicted ones.")
    if isinstance(actual, Table) or isinstance(predicted, Table):
        raise InputError("Give one column of the table, or read it with `import_predictions`.")
    if isinstance(actual, Sized) and not len(actual):
        raise InputError("There are no rows.")
    are_classes = needs is not Needs.NUMBERS
    if kind or (needs is Needs.ANY and positive == ""):
        are_classes = holds_classes(actual, kind)
    if needs in (Needs.NUMBERS, Needs.LABELS) or not are_classes:
        results = results_from_arrays(actual, predicted, weights, folds, are_classes)
    else:
        results = _of_classes(actual, predicted, needs, options)
    if data is not None:
        _attach(results, table_of(data))
    return results


def _of_classes(actual: Any, predicted: Any, needs: Needs, options: Reading) -> Results:
    """Predictions that may be probabilities, or must be."""
    rows = options.get("weights"), options.get("folds")
    results = results_from_arrays(actual, actual, *rows, are_classes=True)
    classes, models = results.domain.class_var.values, {"Model": predicted}
    if hasattr(predicted, "columns") and sorted(map(class_name, predicted)) == sorted(classes):
        by_class = {class_name(name): column for name, column in predicted.items()}
        models = {"Model": np.column_stack([by_class[name] for name in classes])}
    elif isinstance(predicted, Mapping) or hasattr(predicted, "columns"):
        models = dict(predicted.items())
    numbers = [_floats(values) for values in models.values()]
    if needs is Needs.ANY and not any(map(_are_fractions, numbers)):
        return results_from_arrays(actual, predicted, *rows, are_classes=True)
    given = [own for own in numbers if own is not None]
    if not given or len(given) < len(models):
        raise InputError("Give probabilities for every model, as decimal numbers and not labels.")

    named = known_class(options.get("positive_class", ""), classes)
    if is_single := any(own.ndim == 1 for own in given):
        named = _class_of_one_column(named, classes)
        given = [_both_columns(own, classes.index(named)) for own in given]
    if any(own.shape != (len(results.actual), len(classes)) for own in given):
        raise InputError(
            f"The probabilities need {len(results.actual):,} rows, and a column for each of the "
            f"{len(classes)} classes that the actual values have."
        )
    place = classes.index(named) if is_single else None
    results.learner_names, results.probabilities = list(map(str, models)), np.array(given)
    results.predicted = np.array([labels_of(own, place) for own in given])
    setattr(results, PROVENANCE, _imported(named if is_single else ""))
    return results


def _floats(values: Any) -> Floats | None:
    """None for texts, booleans and whole numbers, which are labels."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fO" or any(isinstance(x, str) for x in array.flat[:100]):
            return None
        array = array.astype(float)
    except (TypeError, ValueError):
        return None
    return array[:, 0] if array.shape[1:] == (1,) else array


def _are_fractions(values: Floats | None) -> bool:
    return values is not None and (values.ndim > 1 or bool((np.floor(values) < values).any()))


def _class_of_one_column(named: str, classes: tuple[str, ...]) -> str:
    if len(classes) != 2:
        raise InputError(
            f"One column of probabilities needs two classes, but there are {len(classes)}."
        )
    if not named and classes not in (("0", "1"), ("False", "True")):
        raise InputError(
            f"Are these the probabilities of {classes[0]!r} or of {classes[1]!r}? Name that class "
            "as `positive_class`."
        )
    return named or classes[1]


def _both_columns(values: Floats, place: int) -> Floats:
    if values.ndim != 1:
        return values
    return np.column_stack((1 - values, values) if place else (values, 1 - values))


def _imported(positive_class: str = "") -> Provenance:
    return Provenance(positive_class, imported="The predictions are imported.")


def _attach(results: Results, table: Table) -> None:
    """Give the results their rows' other columns, with the actual values as the target."""
    if len(table) != (size := len(results.actual)):
        raise InputError(f"There are {size:,} actual values but {len(table):,} rows of data.")
    own, target = table.domain, results.domain.class_var
    target = target.copy(
        name=get_unique_names(Domain(own.attributes, metas=own.metas), target.name)
    )
    results.domain = Domain(own.attributes, target, own.metas)
    weights = table.W if results.data is None else results.data.W
    results.data = Table.from_numpy(
        results.domain,
        table.X,
        np.array(results.actual, dtype=float),
        table.metas,
        weights,
        table.attributes,
        table.ids,
    )
    setattr(results, PROVENANCE, getattr(results, PROVENANCE, _imported()))
