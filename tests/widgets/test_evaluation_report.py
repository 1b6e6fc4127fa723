import re

import numpy as np
import pytest
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QApplication
from Orange import evaluation
from Orange.classification import LogisticRegressionLearner, TreeLearner
from Orange.data import Table
from pytest import approx
from scipy.special import expit

from orangecontrib.modeleval.core.analyses.overview.metric_advice import PRESETS, Answers, advise
from orangecontrib.modeleval.core.analyses.report.checklist import CHECKS
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner
from tests.core.helpers import overview_of
from tests.helpers import cells, cross_validated, make_results

FOLDS = [slice(start, start + 100) for start in range(0, 1000, 100)]


def classes(shift=0.0, skill=1.5, stated=1.0, rows=1000, seed=0, spoil=slice(0)):
    rng = np.random.default_rng(seed)
    logits = skill * rng.normal(size=rows) + shift
    actual = rng.random(rows) < expit(logits)
    logits[spoil] *= -1
    return make_results(actual, p=expit(stated * logits), folds=FOLDS if rows == 1000 else None)


def numbers(noise=1.0, bias=0.0, outlier=0.0, seed=0, least=20):
    rng = np.random.default_rng(seed)
    actual = least + rng.uniform(0, 10, 1000)
    predicted = actual + rng.normal(bias, noise, 1000) + outlier * (np.arange(1000) == 7)
    return make_results(actual, predicted, classes=None, folds=FOLDS)


def on_training_rows():
    run = evaluation.TestOnTrainingData(store_data=True, store_models=True)
    results = run(Table("heart_disease"), [LogisticRegressionLearner(), TreeLearner()])
    results.learner_names = ["Linear", "Other"]
    return results


def report(driver, results, **others):
    widget = driver.open(OWEvaluationReport, results)
    for name, value in others.items():
        driver.send_signal(getattr(widget.Inputs, name), value, widget=widget)
        driver.settle(widget)
    return widget


def statuses(driver, widget, model="A"):
    table = driver.output(widget, "findings")
    rows = [
        cells(table, "Model", "Code", "Status", "Evidence", "What to do", row=n)
        for n in range(len(table))
    ]
    assert all(
        evidence and bool(remedy) == (status == "warn") for _, _, status, evidence, remedy in rows
    )
    return {code: status for name, code, status, *_ in rows if name == model}


@pytest.mark.parametrize(
    ("code", "flawed", "sound"),
    [
        ("no-better-than-baseline", classes(skill=0.01), classes()),
        ("no-better-than-baseline", numbers(noise=4), numbers()),
        ("imbalance", classes(shift=-3), classes(shift=-1)),
        ("too-few-positives", classes(rows=40), classes(rows=100)),
        ("unstable-folds", classes(spoil=slice(200)), classes()),
        ("miscalibrated", classes(stated=2.5), classes()),
        ("suspiciously-perfect", classes(skill=500), classes(skill=8)),
        ("suspiciously-perfect", numbers(noise=0.01), numbers(noise=0.3)),
        ("outliers-dominate", numbers(outlier=50), numbers(outlier=10)),
        ("biased-errors", numbers(bias=0.5), numbers()),
    ],
)
def test_a_check_warns_of_its_flaw_and_only_then(driver, code, flawed, sound):
    assert [statuses(driver, report(driver, results))[code] for results in (flawed, sound)] == [
        "warn",
        "pass",
    ]


@pytest.mark.parametrize("make", [classes, numbers])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_sound_evaluation_draws_no_warning(driver, make, seed):
    widget = report(driver, make(seed=seed))
    found = statuses(driver, widget)
    assert list(found) == [check.code for check in CHECKS]
    assert set(found.values()) == {"pass", "not applicable"}
    assert not widget.Warning.active


def test_training_rows_are_noticed(driver):
    code, held = "tested-on-training-data", cross_validated("heart_disease")
    assert statuses(driver, report(driver, on_training_rows()), "Linear")[code] == "warn"
    assert statuses(driver, report(driver, held), "Linear")[code] == "pass"
    assert statuses(driver, report(driver, held, test_results=held), "Linear")[code] == "warn"
    assert statuses(driver, report(driver, classes(rows=100)))[code] == "not applicable"


def test_a_full_tree_is_overfit_and_a_linear_model_is_not(driver):
    widget = report(driver, cross_validated("heart_disease"), training_results=on_training_rows())
    assert [statuses(driver, widget, model)["overfit"] for model in ("Linear", "Other")] == [
        "pass",
        "warn",
    ]


def test_a_test_that_collapses_is_not_overlooked(driver):
    widget = report(driver, classes(), test_results=classes(seed=1, spoil=slice(500)))
    assert statuses(driver, widget)["overfit"] == "warn"
    assert re.search(r"Accuracy 0\.[45]\d+ on the test rows", widget.page.headline.text())


def test_no_model_wins_by_memorising_or_by_flagging_everything(driver):
    assert (
        "no model can be called the best" in report(driver, on_training_rows()).overview.lead.text()
    )
    good = classes()
    both = make_results(good.actual, [np.ones(1000), good.predicted[0]], names=["Always", "Good"])
    widget = driver.open(OWEvaluationReport, both, costlier="miss")
    assert "Good is better than Always" in widget.overview.lead.text()


def test_a_tuned_threshold_warns_until_test_rows_judge_it(driver):
    tuner = driver.open(OWThresholdTuner, classes(), cost_fn=3.0)
    driver.send_signal(tuner.Inputs.test_results, classes(seed=1, rows=400), widget=tuner)
    driver.settle(tuner)
    tuned, tested = driver.output(tuner, "results"), driver.output(tuner, "test_results")
    assert statuses(driver, report(driver, tuned))["tuned-on-evaluation-data"] == "warn"

    widget = report(driver, tuned, test_results=tested)
    assert statuses(driver, widget)["tuned-on-evaluation-data"] == "pass"
    scores = driver.output(widget)
    assert list(scores.get_column("Set")) == ["Evaluation", "Test"] * 2
    assert cells(scores, "Recall", row=1) == approx(cells(driver.output(tuner), "Recall", row=2))
    assert "3 for a miss" in widget.findings.choices.text()

    untuned = report(driver, tuned, test_results=classes(seed=1, rows=400))
    assert "Test Results output of Threshold Tuner" in untuned.page.messages.text()


def test_test_results_of_another_kind_are_refused_in_words(driver):
    widget = report(driver, classes(), test_results=numbers())
    assert "test results cannot be used" in widget.page.messages.text()
    assert set(driver.output(widget).get_column("Set")) == {"Evaluation"}


@pytest.mark.parametrize(
    ("results", "answers", "primary"),
    [
        (classes(), {}, "Accuracy"),
        (classes(shift=-4), {}, "Balanced accuracy"),
        (classes(), PRESETS["Medical screening"], "Recall"),
        (classes(), PRESETS["Spam filtering"], "Precision"),
        (classes(), {"need": "ranking"}, "ROC AUC"),
        (classes(shift=-4), {"need": "ranking"}, "Average precision"),
        (classes(), {"need": "probabilities"}, "Log loss"),
        (make_results([0, 1, 1], p=[1.0, 0.5, 0.7]), {"need": "probabilities"}, "Brier"),
        (make_results([0, 1], [0, 1]), {"need": "ranking"}, "Accuracy"),
        (numbers(), {}, "RMSE"),
        (numbers(), {"large_misses": "proportional"}, "MAE"),
        (numbers(), {"errors_in": "percent"}, "MAPE"),
        (make_results([0, 5], [1, 4], classes=None), {"errors_in": "percent"}, "WAPE"),
        (numbers(least=-5), {"errors_in": "percent"}, "RMSE"),
    ],
)
def test_the_answers_and_the_data_choose_the_score(results, answers, primary):
    assert advise(overview_of(results), Answers(**answers)).primary.key == primary


def test_an_example_answers_the_questions(driver):
    widget = report(driver, classes())
    driver.pick(widget, widget.questions.presets, "Medical screening")
    assert widget.questions.combos["costlier"].currentText() == "A miss"
    assert widget.overview.lead.text().startswith("Judge by Recall. A miss costs more")
    assert widget.table.pane.board.view.metrics[0].key == "Recall"


def test_the_plots_are_computed_when_their_tab_is_opened_and_follow_the_model(driver):
    widget = report(driver, cross_validated("titanic"))
    assert "plotted" not in vars(widget.evaluation)
    driver.look_at(widget, widget.plots)
    found = []
    for model in "Linear", "Other":
        widget.chooser.pick_model(model)
        driver.settle(widget)
        driver.settle(widget)
        found.append(widget.plots.figures["Confusion matrix"].cells.matrix.counts.trace())
    results = cross_validated("titanic")
    assert found == (results.predicted == results.actual).sum(axis=1).tolist()
    driver.feed(widget, None)
    assert not widget.plots.figures


def test_it_opens_on_what_needs_action_and_folds_the_passed_checks(driver):
    widget = report(driver, on_training_rows())
    assert "tested on its training data" in widget.overview.actions.text()
    assert widget.overview.actions.isVisible()
    driver.look_at(widget, widget.findings)
    assert "Passed" not in widget.findings.warnings.text()
    assert not widget.findings.others.isVisible()
    widget.findings.passed.link.click()
    assert widget.findings.others.isVisible()


@pytest.mark.parametrize(("name", "pictures"), [("titanic", 5), ("housing", 4)])
def test_the_saved_page_stands_alone(driver, tmp_path, name, pictures):
    widget = report(driver, cross_validated(name))
    widget.save(tmp_path / "report.html", "HTML")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * pictures
    assert re.findall("<h3>(.*?)</h3>", page) == [
        *("Summary", "Data and validation", "Scores", "Figures", "Subgroups", "Checks"),
        *("Reporting checklist", "Methods"),
    ]
    assert "10-fold cross-validation" in page

    widget.save(tmp_path / "absent" / "report.html", "HTML")
    assert "could not be saved" in str(*widget.Error.active)


def test_the_saved_page_is_the_same_in_a_dark_palette(driver, tmp_path):
    def saved():
        report(driver, classes()).save(tmp_path / "report.html", "HTML")
        return (tmp_path / "report.html").read_bytes()

    light, usual = saved(), QApplication.palette()
    QApplication.setPalette(QPalette(QColor("#353535"), QColor("#2b2b2b")))
    try:
        assert saved() == light
    finally:
        QApplication.setPalette(usual)
