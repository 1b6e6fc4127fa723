"""Each lesson is worked through, and gives what its answers say in bold, in their order."""

import re
from functools import partial
from pathlib import Path

import pytest
from pytest import approx

from orangecontrib.modeleval import runner
from orangecontrib.modeleval.views.subgroups.panels import verdicts_html
from orangecontrib.modeleval.workflows import TITANIC

DOC = Path(__file__).parents[1] / "doc" / "lessons"


class Lesson:
    def __init__(self, scheme):
        self.scheme, self.widgets = scheme, dict(runner.our_widgets(scheme))
        runner.settle(scheme)

    def set(self, title, setting, value):
        self.widgets[title].change(setting, value)
        runner.settle(self.scheme)

    def found(self, title):
        return self.widgets[title].evaluation

    def warnings(self, title):
        return [f.check.problem for f in self.found(title).findings if f.status == "warn"]

    def read(self, title, *metrics, row=0, interval=False):
        """As they stand in the widget's table."""
        view = self.widgets[title].table.pane.board.view
        return [view.cell(view.rows[row], view.sheet.metric(name))[interval] for name in metrics]


def percentages(words):
    return re.findall(r"(\d+)%", words)


def lesson_1(do):
    w = "Confusion Scores"
    yield from do.read(w, "TP", "FN", "Accuracy") + do.read(w, "Accuracy", row=1)
    yield from do.read(w, "Precision", "Recall")
    do.set(w, "positive_class", "no")
    yield from do.read(w, "Recall")


def lesson_2(do):
    yield from do.read("Yes or no", "Accuracy", "Precision", "Recall", "Specificity", "F1")
    w = "Rare disease"
    yield from do.read(w, "Recall", "Specificity", "Precision")
    yield from do.read(w, "Accuracy", row=1) + do.read(w, "Accuracy")
    do.set(w, "hide_scores", False)
    panel = do.widgets[w].base_rate
    for step, rate in (4, "1%"), (13, "50%"):
        panel.slider.setValue(step)
        assert f" {rate} " in panel.rate.text()
        yield percentages(panel.precision.text())[0]


def lesson_3(do):
    yield from do.read("Five houses", "MSE", "RMSE", "MAE", "MAPE", "R2")
    w = "House prices"
    yield from do.read(w, "MAE") + do.read(w, "MAE", row=1) + do.read(w, "RMSE", "R2")
    do.set(w, "leave_out", True)
    yield from do.read(w, "RMSE", "MAE")
    yield do.found("Umbrella sales").sheet.rows[0].estimates["MAPE"].note.split()[0]
    yield from do.read("Umbrella sales", "WAPE")


def lesson_4(do):
    w, curves = "Confusion Scores", "ROC and PR Curves"
    yield from do.read(w, "Accuracy") + do.read(w, "Accuracy", row=1) + do.read(w, "TP")
    for metric in "ROC AUC", "Average precision":
        yield from do.read(curves, metric) + do.read(curves, metric, row=1)


def lesson_5(do):
    yield from do.read("Screening", "FN", "FP")
    do.set("Screening", "cost_fn", 5.0)
    yield from do.read("Screening", "Threshold", "FN", "FP", "Cost")
    yield from do.read("Screening", "Cost", row=1) + do.read("Spam filter", "FP")
    do.set("Spam filter", "cost_fp", 10.0)
    yield from do.read("Spam filter", "FP", "FN")


def lesson_6(do):
    w, curves = "Calibration Diagram", "ROC and PR Curves"
    yield do.found(w).sheet.rows[0].texts["Verdict"]
    yield from do.read(curves, "ROC AUC") + do.read(curves, "ROC AUC", row=1)
    do.set(w, "recalibration", "sigmoid")
    losses = [do.read(w, "Log loss", row=row)[0] for row in range(4)]
    yield from (*losses[:2], re.search("looks.*calibrated", do.found(w).headline)[0], *losses[2:])
    yield from do.read(curves, "ROC AUC")


def lesson_7(do):
    def click(title, step):
        widget = do.widgets[title]
        widget.steps.stepped.emit(step % len(widget.evaluation.curve.labels))
        return re.findall(r"\d\.\d{3}", widget.notes.text())

    curve = do.found("Complexity").curve
    yield from (*click("Complexity", 0), *click("Complexity", -1), curve.labels[curve.best])
    yield click("Complexity", curve.best)[1]
    yield from (click("Bias and variance", step)[2] for step in (0, -1))
    yield click("Amount of data", -1)[1]


def lesson_8(do):
    w, accuracies, told_apart = "Compare on one set", [], 0
    yield from do.read(w, "Accuracy") + do.read(w, "Accuracy", interval=True)
    for seed in range(1, 6):
        do.set("Split", "seed", seed)
        accuracies += do.read(w, "Accuracy")
        told_apart += bool(do.found(w).pairwise[0].winner)
    yield from (min(accuracies), max(accuracies), str(told_apart))
    folds = do.found("Compare on folds").sheet.rows[0].estimates["Accuracy"].folds
    yield from (str(min(folds)), str(max(folds)))
    yield from (do.read("Compare on folds", "Accuracy", interval=i)[0] for i in (False, True))
    yield from (
        str(len(do.found(name).focus.predictions.actual)) for name in ("Compare on folds", w)
    )


def lesson_9(do):
    warnings = partial(do.warnings, "Evaluation Report")
    yield from (str(part.rows) for part in do.found("Split").describe_parts())
    yield from do.read("Threshold Tuner", "Threshold", "Recall")
    yield from [str(len(warnings()))]
    for link in do.scheme.links:
        link.set_enabled(True)
    runner.settle(do.scheme)
    yield from (*do.read("Threshold Tuner", "Recall", "Precision", row=2), str(len(warnings())))
    (saver,) = (do.scheme.widget_for_node(n) for n in do.scheme.nodes if n.title == "Save Model")
    assert saver.data.threshold == do.widgets["Threshold Tuner"].threshold


def lesson_10(do):
    yield from do.read("Check random folds", "Accuracy")
    yield re.search("“(.+?)”", str(next(do.found("Random folds").messages)))[1]
    w = "Check folds by patient"
    yield from do.read(w, "Accuracy") + do.read(w, "Accuracy", row=1) + do.warnings(w)[:1]


def lesson_11(do):
    widget = do.widgets[w := "Subgroup Scores"]
    for metric in "Accuracy", "Recall":
        do.set(w, "plotted_metric", metric)
        assert "no gap" in do.found(w).headline
        yield from re.findall(rf"{metric} is (\d\.\d+)", widget.summary())
    widget.show()
    widget.page.tabs.open(widget.fairness)
    runner.settle(do.scheme)
    yield from percentages(verdicts_html(do.found(w).fairness))


def parts(answers):
    words = (word for answer in answers for word in answer.split("–"))
    return [float(word) if word[0].isdigit() else word for word in words]


@pytest.mark.parametrize("number", range(1, 12))
def test_the_answers_are_what_the_widgets_give(driver, number):
    (path,) = TITANIC.parent.glob(f"lesson-{number}-*.ows")
    answers = (DOC / "answers.md").read_text(encoding="utf-8").split("## Lesson")[number]
    worksheet = (DOC / f"{path.stem.removeprefix('lesson-')}.md").read_text(encoding="utf-8")
    asked, answered = (
        re.findall(r"^\d\.", part, re.M) for part in (worksheet.split("## Questions")[1], answers)
    )
    assert asked == answered
    with runner.opened(path) as scheme:
        found = list(globals()[f"lesson_{number}"](Lesson(scheme)))
        assert runner.problems(scheme) == []
    # Versions of scikit-learn stop fitting at slightly different coefficients.
    assert parts(found) == approx(
        parts(re.findall(r"\*\*(.+?)\*\*", " ".join(answers.split()))), abs=0.004
    )
