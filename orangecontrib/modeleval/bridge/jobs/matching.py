"""Telling which evaluated model a fitted model is, by how it behaves. A name is no evidence."""

from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.modeleval.bridge.data.duplicates import identical_rows
from orangecontrib.modeleval.bridge.learning.refitting import (
    Refits,
    Refitter,
    differ_by_seed,
    has_learned,
    outputs,
    refitter_of,
    refitters,
)
from orangecontrib.modeleval.bridge.models import RecalibratedModel, model_name, without_threshold
from orangecontrib.modeleval.bridge.results import (
    FinalModel,
    final_models,
    given_names,
    linked_data,
    origin_of,
    scheme_of,
    stored_models,
)
from orangecontrib.modeleval.core.data import Predictions, TestSet, check_same_task
from orangecontrib.modeleval.core.stats import agreement
from orangecontrib.modeleval.core.util import Floats, Ints, Progress

_COMPARED_ROWS = 2000
_TRIES = 3
_ROUNDING, _ROUNDING_IN_FILES = 1e-6, 0.006


@dataclass(frozen=True)
class Match:
    """The result of checking a fitted model.

    `names` are the evaluated models that it behaves like, the closest first.

    With none, `is_checked` tells a model that behaves otherwise from one that could not be checked.
    With `is_same`, it gives the evaluated predictions themselves, or nearly so.
    """

    names: list[str] = field(default_factory=list)
    is_checked: bool = True
    is_same: bool = False
    is_erratic: bool = False  # its kind may be the evaluated one, but this fit is not like those


_UNCHECKED = Match(is_checked=False)


@dataclass(frozen=True, eq=False)
class Evaluated:
    """The predictions of some results as they were before any of our widgets changed them."""

    results: Results
    predictions: Predictions

    @cached_property
    def stored(self) -> dict[str, Model]:
        """The fitted models that the results bring."""
        result = stored_models(self.results)
        return {m.name: result[m.position] for m in self.predictions.models if m.position in result}

    @cached_property
    def finals(self) -> dict[str, FinalModel]:
        """The models of all rows that Cross-Validate can supply."""
        result = final_models(self.results)
        return {m.name: result[m.position] for m in self.predictions.models if m.position in result}

    @property
    def fitted_finals(self) -> tuple[str, ...]:
        return tuple(name for name, final in self.finals.items() if final.is_made)

    def base_of(self, model: Model) -> Model:
        """The model without its threshold, and without the maps that widgets applied to these
        results.
        """
        records = self.predictions.provenance.records.values()
        maps = [step.fitted_map for record in records for step in record.applied_recalibrations]
        model = without_threshold(model)
        while isinstance(model, RecalibratedModel) and model.fitted_map in maps:
            model = model.base_model
        return model

    @cached_property
    def some(self) -> slice:
        """The predictions that are compared."""
        return slice(None, None, len(self.predictions.actual) // _COMPARED_ROWS + 1)

    @cached_property
    def some_data(self) -> Table | None:
        data = linked_data(self.results)
        return None if data is None else data[self.predictions.sample.table_rows[self.some]]

    def identify(
        self,
        model: Model,
        progress: Progress,
        learner: Learner | None = None,
        any_rows: bool = False,
    ) -> Match:
        """`learner` may be the model's. With `any_rows`, only its settings have to agree."""
        if self.some_data is None or not self._outputs:
            return _UNCHECKED
        for name in self.fitted_finals:
            final = self.finals[name]()
            if isinstance(final, Model) and self.base_of(final) is self.base_of(model):
                return Match([name])
        model, some = self.base_of(model), {n: v[self.some] for n, v in self._outputs.items()}
        try:
            given = outputs(model, self.some_data)
        except Exception:  # any model's own code runs here
            return Match()
        if given.shape != next(iter(some.values())).shape:
            return Match()
        if not self.predictions.sampling:
            return self._on_one_set(model, given, some)
        if names := _close_to(given, some):
            return Match(names, is_same=True)
        columns = {column.name for column in model.original_domain.attributes}
        if not any_rows and columns < {column.name for column in self.some_data.domain.attributes}:
            return Match()
        match = self._by_any_refitter(model, progress, learner, any_rows)
        if any_rows or not match.names:
            return match
        rows = self.predictions.sample.table_rows[self.some]
        sets = identical_rows(linked_data(self.results), rows).sets
        actual = self._actual(self.some)
        names = [
            n for n in match.names if agreement.fits_its_own_rows(given, some[n], actual, sets)
        ]
        return replace(match, names=names, is_erratic=not names)

    def is_unlike(self, learner: Learner, progress: Progress) -> bool:
        """Whether the learner's fits, on the evaluation's folds, are like no evaluated model."""
        if not (self.predictions.sampling and self.some_data is not None and self._outputs):
            return False
        if scheme_of(self.results) and any(
            learner is x for x in origin_of(self.results)[0].learners
        ):
            return False
        try:
            return not self._like(self._refits(refitter_of(learner), progress))
        except CancelledError:
            raise
        except Exception:  # any learner's own code runs here
            return False

    def _refits(self, refitter: Refitter, progress: Progress) -> Refits:
        data, scheme = linked_data(self.results), scheme_of(self.results)
        return Refits(
            refitter, data, self.predictions.sample, progress, scheme.plan if scheme else None
        )

    def _by_any_refitter(
        self, model: Model, progress: Progress, learner: Learner | None, any_rows: bool
    ) -> Match:
        data, origin = linked_data(self.results), origin_of(self.results)[0]
        learners = [*filter(None, [learner]), *(() if origin.learners is None else origin.learners)]
        result, name = _UNCHECKED, model_name(model).casefold()
        for refitter in refitters(model, data, learners):
            try:
                match = self._by_refitting(model, self._refits(refitter, progress), any_rows)
            except CancelledError:
                raise
            except Exception:  # any learner's own code runs here
                continue
            names = list(dict.fromkeys((*result.names, *match.names)))
            result = Match(names, result.is_checked or match.is_checked)
            # Learners with other settings can give the same model, so the search may go on.
            if (refitter.is_own and match.is_checked) or name in map(str.casefold, names):
                break
        return result

    @cached_property
    def _outputs(self) -> dict[str, Floats]:
        """Empty where there are only labels."""
        models = (self.predictions.probabilistic or self.predictions).models
        if not self.predictions.classes:
            return {model.name: model.values[:, np.newaxis] for model in models}
        return {
            model.name: model.values if model.original is None else model.original
            for model in models
            if model.values.ndim > 1
        }

    def _on_one_set(self, model: Model, given: Floats, some: dict[str, Floats]) -> Match:
        rounding = _ROUNDING_IN_FILES if self.predictions.provenance.imported else _ROUNDING
        if names := [
            n for n in _closest(given, some) if np.allclose(given, some[n], atol=rounding)
        ]:
            return Match(names, is_same=True)
        stored = self.stored.items()
        return Match(
            [n for n, s in stored if differ_by_seed(model, without_threshold(s), self.some_data)]
        )

    def _by_refitting(self, model: Model, refits: Refits, any_rows: bool) -> Match:
        """A model has seen all the rows, so only its refits can be compared with held-out ones."""
        if type(refits.models[0]) is not type(model):
            return _UNCHECKED
        refitter = refits.refitter
        is_known = refitter.is_own and (any_rows or has_learned(model, refits.data))
        if not is_known and not refits.reproduce(model):
            return Match(is_checked=refitter.is_own)
        names = self._like(refits)
        return Match(names, is_checked=bool(names) or refitter.is_whole)

    def _actual(self, rows: slice | Ints) -> Floats:
        """In the form of a model's outputs."""
        actual, classes = self.predictions.actual[rows, np.newaxis], len(self.predictions.classes)
        return (actual == np.arange(classes)) * 1.0 if classes else actual

    def _like(self, refits: Refits) -> list[str]:
        """The evaluated models from which the refits differ by no more than chance."""
        evaluated = {name: values[refits.held] for name, values in self._outputs.items()}
        if names := _close_to(refits.held_out(refits.models), evaluated):
            return names
        actual = self._actual(refits.held)
        for _ in range(_TRIES):
            refit, twin = refits.held_out(refits.models), refits.held_out(refits.twins)
            names = [
                name
                for name in _closest(refit, evaluated)
                if agreement.differ_by_chance(evaluated[name], refit, twin, actual)
            ]
            # A few fits can understate how much a learner varies, unless it hardly does at all.
            if names or agreement.are_close(refit, twin):
                break
            refits = replace(refits, seed=refits.seed + 100)
        return names

    def held_out(self, results: Results, test: Predictions, progress: Progress) -> TestSet:
        """Other results' models, matched to the evaluated ones, or `InputError`.

        Only where a model cannot be checked does it go by its name, which must then be its own.
        """
        check_same_task(self.predictions, test)
        own, tested = self.predictions, {model.name: model for model in test.models}
        last_steps = {
            n: r.steps[-1] for n, r in test.provenance.records.items() if r.steps[-1].is_applied
        }
        is_matched = all(test.record(name).decides_like(own.record(name)) for name in last_steps)
        models = {m.name: tested[m.name] for m in own.models if m.name in last_steps}
        if is_matched and models:  # by the widget that both come from, which named them alike
            return TestSet(test, models)
        matches = dict.fromkeys(tested, _UNCHECKED) | {
            name: self.identify(model, progress, any_rows=True)
            for name, model in Evaluated(results, test).stored.items()
        }
        repeated = _repeated_names(self.results, own) | _repeated_names(results, test)
        return TestSet.of(
            own,
            test,
            {name: match.names for name, match in matches.items() if match.is_checked},
            repeated,
        )


def _closest(given: Floats, evaluated: dict[str, Floats]) -> list[str]:
    return sorted(evaluated, key=lambda name: agreement.distance(given, evaluated[name]))


def _close_to(given: Floats, evaluated: dict[str, Floats]) -> list[str]:
    return [n for n in _closest(given, evaluated) if agreement.are_close(given, evaluated[n])]


def _repeated_names(results: Results, predictions: Predictions) -> set[str]:
    """The models that came with the same name as another, and so were numbered."""
    given = given_names(results, len(origin_of(results)[1]))
    return {
        m.name
        for m in predictions.models
        if given[m.position] and given.count(given[m.position]) > 1
    }
