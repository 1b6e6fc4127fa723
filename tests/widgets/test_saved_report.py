"""The report that Evaluation Report saves."""

import re
from html import escape, unescape
from importlib.metadata import version

import numpy as np
from Orange import classification, regression
from Orange.base import Model
from Orange.data import Table
from pytest import approx

from orangecontrib.modeleval.views.plotting.pdf import paginated
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from tests.chains.building import linked, scored, shown, simulated, tuner, with_metas
from tests.helpers import counts_of, cross_validated, random_results


def words_of(widget, section):
    return unescape(re.sub("<[^>]+>", "", " ".join(widget.document().sections[section])))


def test_the_summary_gives_the_decisions_on_the_test_rows_in_counts_and_money(driver):
    data, learner = simulated(rows=900), classification.LogisticRegressionLearner()
    training, test = data[:600], data[600:]
    inputs = {
        "results": scored(driver, training, learner),
        "test_results": scored(driver, training, learner, test_data=test),
    }
    tuned = tuner(driver, inputs, cost_fn=500, cost_fp=100)
    labels = learner(training)(test, Model.Probs)[:, 1] >= tuned.evaluation.threshold
    tp, fn, fp, tn = counts_of(labels, test, "yes")
    summary = words_of(
        linked(driver, OWEvaluationReport, tuned, purpose="Whom to call."), "Summary"
    )
    assert summary.startswith("Purpose. Whom to call.")
    assert f"finds {tp} of the {tp + fn} rows of “yes” and misses {fn}" in summary
    assert f"false alarm for {fp} of the other {fp + tn} rows" in summary
    assert f"cost {500 * fn + 100 * fp:,} in all" in summary
    assert f"constant decision would cost {100 * (fp + tn):,}" in summary


def test_with_no_test_rows_it_gives_the_cross_fitted_counts_and_every_step(driver):
    results = scored(driver, simulated(), classification.NaiveBayesLearner())
    tuned = tuner(driver, results, "sigmoid", objective="f1")
    widget = linked(driver, OWEvaluationReport, tuned)
    found, missed = shown(driver, tuned, "TP", "FN", row=1)
    assert f"finds {found:.0f} of the {found + missed:.0f} rows" in words_of(widget, "Summary")
    assert "On as many new rows" in words_of(widget, "Summary")
    assert re.search(
        "sigmoid recalibration.*; then threshold", words_of(widget, "Data and validation")
    )
    assert "Vickers and Elkin (2006), Decision" in words_of(widget, "Methods")
    assert f"scikit-learn {version('scikit-learn')}" in words_of(widget, "Methods")


def test_a_forecast_is_judged_against_its_baseline_column(driver):
    data = Table("housing")
    last = data.Y + np.random.default_rng(0).normal(0, 2, len(data))
    results = scored(driver, with_metas(data, last=last), regression.LinearRegressionLearner())
    widget = linked(driver, OWEvaluationReport, results, baseline_column="last")
    assert shown(driver, widget, "MAE", row=1) == approx(np.abs(data.Y - last).mean())
    assert "The baseline predicts the value of “last”" in words_of(widget, "Summary")
    assert "not clearly better than the baseline" in words_of(widget, "Summary")


def test_typed_text_is_saved_and_stays_text_in_both_formats(driver, tmp_path):
    widget, typed = (
        driver.open(OWEvaluationReport, cross_validated("titanic")),
        "<b>ดี</b> & <img src=x>",
    )
    widget.form.title.setText(typed)
    widget.form.purpose.setPlainText(f"{typed}\n{typed}")
    assert widget.settingsHandler.pack_data(widget)["report_title"] == typed
    document = widget.document()
    assert document.html().count(escape(typed)) == 4
    first_page = " ".join(block.toPlainText() for block, *_ in paginated(document, 650, 950)[0])
    assert first_page.count(typed) == 3
    widget.save(tmp_path / "report.pdf", "PDF")
    saved = (tmp_path / "report.pdf").read_bytes()
    assert saved.startswith(b"%PDF")
    assert len(re.findall(rb"/Type /Page\b", saved)) > 3


def test_no_page_break_cuts_a_table_or_a_figure(driver):
    document = driver.open(OWEvaluationReport, random_results(0, models=30)).document()
    pages = paginated(document, 650, 950)
    assert sum(map(len, pages)) == 1 + sum(map(len, document.sections.values()))
    for block, top, scale in (entry for page in pages for entry in page):
        assert top + scale * block.size().height() <= 950.001
        assert scale * block.size().width() <= 650.001
