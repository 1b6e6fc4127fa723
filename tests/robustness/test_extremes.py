"""Very large and very small numbers, and awkward names."""

from fractions import Fraction
from html import escape

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAbstractItemView, QLabel
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.modelling import TreeLearner
from pytest import approx

from tests.helpers import cells, give_learner, make_results, random_results
from tests.robustness.kinds import ALL_WIDGETS, ON_DATA, ON_NUMBERS, ON_RESULTS, refusal


@pytest.mark.parametrize("kind", ON_NUMBERS)
@pytest.mark.parametrize(("offset", "scale", "written"), [(1e12, 1, "0.1"), (0, 1e-12, "e-13")])
def test_precision_holds_at_any_size(driver, kind, offset, scale, written):
    rng = np.random.default_rng(0)
    actual = offset + scale * rng.uniform(1, 3, 200)
    predicted = actual + scale * rng.normal(size=(2, 200)) * [[0.15], [0.3]]
    exact = [Fraction(value) for value in actual]
    squared, mean = (
        sum((a - Fraction(p)) ** 2 for a, p in zip(exact, predicted[0], strict=True)),
        sum(exact) / 200,
    )
    r2 = 1 - squared / sum((a - mean) ** 2 for a in exact)

    widget = driver.open(kind, make_results(actual, predicted, classes=None))
    mse, found_r2, low, high = cells(driver.output(widget), "MSE", "R2", "MSE low", "MSE high")
    assert (mse, found_r2) == approx((float(squared / 200), float(r2)), rel=1e-9, abs=0)
    assert 0.6 * mse < low < mse < high < 1.5 * mse
    view = widget.table.pane.board.view
    value, interval = view.cell(view.rows[0], view.sheet.metric("RMSE"))
    assert written in value
    assert interval.count(written) == 2
    assert not widget.Warning.active
    assert kind.name != "Compare Models" or "A is better than B" in widget.page.headline.text()


NAMES = ["<b>x</b>", "=1+1", "ความแม่นยำของแบบจำลอง", "W" * 200]


def named_input(kind, name):
    other = name.swapcase() + "2"
    if kind in ON_DATA:
        domain = Domain([ContinuousVariable(f"{name} prob")], DiscreteVariable(name, (name, other)))
        table = Table.from_numpy(
            domain, np.linspace(0, 1, 40)[:, np.newaxis], np.arange(40) % 3 // 2
        )
        table.name = name
        return table
    results = random_results(0, models=2, names=[name, other], folds=[slice(0, 99), slice(99, 200)])
    target = DiscreteVariable(name, (other, name))
    if kind.name == "Regression Metrics":
        target, results.probabilities = ContinuousVariable(name), None
    results.domain = Domain([ContinuousVariable(other)], target)
    results.data = Table.from_numpy(results.domain, results.data.X, results.actual)
    return results


@pytest.mark.parametrize("kind", ALL_WIDGETS)
@pytest.mark.parametrize("name", NAMES, ids=["html", "formula", "thai", "long"])
def test_names_stay_text_and_fit(driver, kind, name):
    widget = driver.open(kind, named_input(kind, name))
    learner = TreeLearner()
    learner.name = name
    give_learner(driver, widget, learner)
    assert not refusal(driver, widget)
    QTest.qWait(10)
    assert (widget.width(), widget.page.horizontalScrollBar().maximum()) == (1100, 0)

    widget.create_report_html()
    rich = [
        widget.report_html,
        *(str(message) for group in widget.message_groups for message in group.active),
    ]
    assert escape(name[:9]) in widget.report_html
    rich += [
        label.text()
        for label in widget.page.findChildren(QLabel)
        if label.textFormat() != Qt.PlainText
    ]
    for model in (view.model() for view in widget.findChildren(QAbstractItemView)):
        for row in range(min(model.rowCount(), 3)):
            rich += [
                model.data(model.index(row, column), Qt.ToolTipRole) or "" for column in range(2)
            ]
    assert not any("<b>x" in words.casefold() for words in rich)

    for recipe in widget.tables().values() if kind in ON_RESULTS else ():
        copied = recipe.columns.for_spreadsheet().replace("\n", "\t").split("\t")
        assert not any(cell.lstrip('"').startswith("=") for cell in copied)
