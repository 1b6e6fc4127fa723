"""Chains of Orange's widgets and ours, linked through their signals."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.helpers import cells, connect

HANDED_ON = "results", "test_results", "model", "learner"


def simulated(seed=0, rows=400, features=4, signal=1.0, share=0.4, levels=0):
    """Two normal classes. With `levels`, the features are rounded, so that many rows are equal."""
    rng = np.random.default_rng(seed)
    actual = rng.random(rows) < share
    values = rng.normal(size=(rows, features)) + signal * actual[:, None] / np.sqrt(features)
    values = values.round().clip(0, levels - 1) if levels else values
    columns = [ContinuousVariable(f"x{n}") for n in range(features)]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", ("no", "yes"))), values, actual)


def scored(driver, data, *learners, test_data=None, preprocessor=None, **settings):
    """The results of Test and Score: ten folds, or a test on `test_data`."""
    usual = {"n_folds": OWTestAndScore.NFolds.index(10)}
    usual["resampling"] = OWTestAndScore.KFold if test_data is None else OWTestAndScore.TestOnTest
    usual["__version__"] = OWTestAndScore.settings_version
    widget = driver.create_widget(OWTestAndScore, stored_settings=usual | settings)
    for name, value in ("test_data", test_data), ("preprocessor", preprocessor):
        driver.send_signal(getattr(widget.Inputs, name), value, widget=widget)
    for key, learner in enumerate(learners):
        driver.send_signal(widget.Inputs.learner, learner, key, widget=widget)
    driver.send_signal(widget.Inputs.train_data, data, widget=widget)
    return driver.get_output(widget.Outputs.evaluations_results, widget=widget, wait=60_000)


def predicted(driver, data, *models):
    """The results of Predictions."""
    widget = driver.create_widget(OWPredictions)
    for key, model in enumerate(models):
        driver.send_signal(widget.Inputs.predictors, model, key, widget=widget)
    driver.send_signal(widget.Inputs.data, data, widget=widget)
    return driver.output(widget, "evaluation_results")


def parts(driver, data):
    widget = driver.open(OWThreeWaySplit, data)
    return [driver.output(widget, name) for name in ("training", "validation", "test")]


def linked(driver, kind, source, **settings):
    """A new widget. `source` is results, inputs by their names, or the widget before it."""
    if isinstance(source, OWCalibrationDiagram | OWThresholdTuner):
        names = [name for name in HANDED_ON if hasattr(kind.Inputs, name)]
        source = {name: driver.output(source, name) for name in names}
    inputs = dict(source) if isinstance(source, dict) else {"results": source}
    widget = driver.open(kind, inputs.pop("results", None), **settings)
    connect(driver, widget, **{name: x for name, x in inputs.items() if x is not None})
    return widget


def tuner(driver, source, recalibration="none", **settings):
    if recalibration != "none":
        source = linked(driver, OWCalibrationDiagram, source, recalibration=recalibration)
    return linked(driver, OWThresholdTuner, source, **settings)


def shown(driver, widget, *names, row=0):
    found = cells(driver.output(widget), *names, row=row)
    return found if len(names) > 1 else found[0]


def said(widget):
    return widget.page.messages.text()


def finding(driver, source, code, **settings):
    """The status and the evidence of one of the report's checks, for the first model."""
    table = driver.output(linked(driver, OWEvaluationReport, source, **settings), "findings")
    return cells(table, "Status", "Evidence", row=list(table.get_column("Code")).index(code))


def validated(driver, data, *learners, preprocessor=None, **settings):
    """Cross-Validate, when its fits are done."""
    widget = driver.open(OWCrossValidate, **settings)
    for key, learner in enumerate(learners):
        driver.send_signal(widget.Inputs.learner, learner, key, widget=widget)
    connect(driver, widget, preprocessor=preprocessor, data=data)
    return widget


def with_metas(data, **columns):
    """Whole numbers become categories, and other numbers stay numbers."""
    for name, values in columns.items():
        variable = ContinuousVariable(name)
        if values.dtype.kind == "i":
            variable = DiscreteVariable(name, [str(n + 1) for n in range(values.max() + 1)])
        data = data.add_column(variable, values * 1.0, to_metas=True)
    return data


def patients(seed=0, count=300, each=10, signal=1.3, noise=0.01):
    """Each patient has one class, and rows that are nearly identical."""
    people, codes = simulated(seed, count, signal=signal), np.arange(count).repeat(each)
    values = people.X[codes] + noise * np.random.default_rng(seed).normal(size=(len(codes), 4))
    return with_metas(Table.from_numpy(people.domain, values, people.Y[codes]), patient=codes)
