"""Small inputs as Orange's objects, and ways to read widgets' outputs back."""

from functools import cache, partial

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange import classification, regression
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.evaluation import CrossValidation, Results
from Orange.widgets.widget import MultiInput

from orangecontrib.modeleval import runner
from orangecontrib.modeleval.bridge.results.read import read_results
from orangecontrib.modeleval.bridge.results.task import Needs
from orangecontrib.modeleval.bridge.results.write import after_last_step
from orangecontrib.modeleval.widgets.common.fitting import FittingWidget
from tests.core.helpers import arrays, predictions_of, random_arrays


def make_results(
    actual, predicted=None, p=None, *, classes=("no", "yes"), weights=None, names=None, **attributes
):
    """Results on one set of rows, from what `arrays` takes."""
    given = arrays(actual, predicted, p, classes=classes)
    target = DiscreteVariable("y", classes) if classes else ContinuousVariable("y")
    results = Results()
    results.domain = Domain([ContinuousVariable("row")], target)
    rows = np.arange(len(given.actual))
    weights = None if weights is None else np.array(weights, dtype=float)
    results.data = Table.from_numpy(
        results.domain, rows[:, None] * 1.0, np.zeros(len(rows)), W=weights
    )
    results.actual, results.row_indices, results.folds = given.actual, rows, (Ellipsis,)
    results.predicted, results.probabilities = given.predicted, given.probabilities
    results.learner_names = names or [chr(65 + n) for n in range(len(results.predicted))]
    vars(results).update(attributes)
    return results


random_results = partial(random_arrays, make=make_results)


@predictions_of.register
def _(results: Results, needs):
    return read_results(results, Needs[needs])


@cache
def cross_validated(name):
    """One of Orange's data sets with the folds that the Test and Score widget makes."""
    data = Table(name)
    if data.domain.has_discrete_class:
        learners = [classification.LogisticRegressionLearner(), classification.TreeLearner()]
    else:
        learners = [regression.LinearRegressionLearner(), regression.KNNRegressionLearner()]
    results = CrossValidation(k=10, random_state=42, store_data=True)(data, learners)
    results.learner_names = ["Linear", "Other"]
    return results


def thresholded_results(results, tuning):
    return after_last_step(results, tuning.focus.predictions, tuning.provenance(None))


def cells(table, *names, row=0):
    """Numbers or texts from one row of an output table."""
    return [table.get_column(name)[row] for name in names]


def items(plot, kind):
    return [item for item in plot.plotItem.items if isinstance(item, kind)]


def find_score(widget, model, metric):
    """The band of the table that holds a score, and the middle of its cell there."""
    for table in widget.table.pane.board.tables:
        names = [column.metric.key for column in table.scores.columns]
        if metric in names:
            row = [row.model for row in table.scores.rows].index(model)
            return table, table.visualRect(
                table.scores.index(row, names.index(metric) + 1)
            ).center()
    raise LookupError(metric)


def click_score(widget, model, metric):
    table, point = find_score(widget, model, metric)
    QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=point)


def node(scheme, title):
    return next(node for node in scheme.nodes if node.title == title)


def sent(scheme, title, channel="Scores"):
    runner.settle(scheme)
    source = node(scheme, title)
    state = scheme.signal_manager._SignalManager__node_outputs[source][
        source.output_channel(channel)
    ]
    return state.outputs.get(None)


def connect(driver, widget, **inputs):
    for name, value in inputs.items():
        driver.send_signal(getattr(widget.Inputs, name), value, widget=widget)
    driver.settle(widget)


def counts_of(labels, data, positive):
    place = data.domain.class_var.values.index(positive)
    truth, flagged = place == data.Y, labels == place
    return [np.sum((truth == a) & (flagged == b)) for a in (True, False) for b in (True, False)]


def messages(group):
    return " ".join(map(str, group.active))


def give_learner(driver, widget, learner):
    """Connect a learner, if the widget fits any."""
    if isinstance(widget, FittingWidget):
        key = (0,) if isinstance(widget.Inputs.learner, MultiInput) else ()
        driver.send_signal(widget.Inputs.learner, learner, *key, widget=widget)
        driver.settle(widget)
