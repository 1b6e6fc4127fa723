import ast
import csv

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.classification import LogisticRegressionLearner, TreeLearner
from Orange.data import Table
from Orange.regression import LinearRegressionLearner
from Orange.widgets.evaluate.owconfusionmatrix import OWConfusionMatrix
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
from pytest import approx

from orangecontrib.modeleval.views.importing.role_table import MODEL, USE
from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from tests.conftest import REFERENCE
from tests.core.helpers import COUNTS
from tests.helpers import cells, cross_validated
from tests.widgets.importing import (
    RISING,
    TWELVE,
    confirmed,
    message_of,
    results_of,
    spelled,
    typed,
)

CLEAN = (
    "actual,predicted,p_yes\nyes,yes,0.9\nyes,no,0.4\n"
    "no,no,0.2\nno,yes,0.7\nno,no,0.1\nyes,yes,0.8\n"
)
ACTUAL, SAID, P = [1, 1, 0, 0, 0, 1], [1, 0, 0, 1, 0, 1], [0.9, 0.4, 0.2, 0.7, 0.1, 0.8]


LABELS = {
    "Accuracy": "accuracy",
    "Precision": "precision",
    "Recall": "recall",
    "F1": "f1",
    "MCC": "mcc",
}
CHANCES = {"ROC AUC": "roc_auc", "Average precision": "average_precision", "Brier": "brier"}


@pytest.mark.parametrize(
    ("name", "kind", "positive", "columns"),
    [
        ("solubility_test", OWRegressionMetrics, "", {"RMSE": "rmse", "MAE": "mae", "R2": "r2"}),
        ("pathology", OWConfusionScores, "abnorm", LABELS | {n: n.lower() for n in COUNTS}),
        ("two_class_example", OWCompareModels, "Class1", LABELS | CHANCES | {"ECE": "ece10"}),
        ("hpc_cv", OWConfusionScores, "", {"F1": "f1_macro", "Kappa fold mean": "fold_mean.kappa"}),
        ("hpc_cv", OWROCAndPRCurves, "", {"ROC AUC": "roc_auc_ovr_macro"}),
        ("hpc_cv", OWCalibrationDiagram, "", {"Log loss": "log_loss"}),
    ],
)
def test_reference_files_give_their_values(
    driver, imported, reference, name, kind, positive, columns
):
    widget = imported(REFERENCE / f"{name}.csv")
    results = results_of(driver, confirmed(driver, widget, name) if name == "pathology" else widget)
    scores = driver.output(driver.open(kind, results, positive_class=positive))
    assert cells(scores, *columns) == approx(
        [reference(name)[1][key] for key in columns.values()], rel=1e-9
    )


def test_four_forecasts_give_their_scores_and_delongs_tests(driver, imported, reference):
    expected = reference("precip_Niamey_2016")[1]
    widget = driver.open(
        OWCompareModels,
        results_of(driver, confirmed(driver, imported(REFERENCE / "precip_Niamey_2016.csv"))),
    )
    columns = LABELS | CHANCES | {"Miscalibration": "corp_mcb"}
    for row, model in enumerate(["Logistic", "EMOS", "ENS", "EPC"]):
        assert cells(driver.output(widget), *columns, row=row) == approx(
            [expected[f"{model}.{key}"] for key in columns.values()]
        )
    differences = driver.output(widget, "differences")
    for row in range(6):
        key = "delong.{}_vs_{}".format(*cells(differences, "Model", "Other", row=row))
        found = cells(differences, "p uncorrected", "Difference low", "Difference high", row=row)
        assert found == approx([expected[f"{key}.p"], *expected[f"{key}.difference95"]], rel=1e-9)


@pytest.mark.parametrize(
    "name", ["solubility_test", "two_class_example", "precip_Niamey_2016", "hpc_cv"]
)
def test_a_european_spreadsheets_file_names_the_cause(driver, imported, reference, name):
    with (REFERENCE / f"{name}.csv").open() as file:
        text = "".join(";".join(row).replace(".", ",") + "\r\n" for row in csv.reader(file))
    widget = imported(text)
    message = message_of(
        driver, confirmed(driver, widget) if widget.question.isVisible() else widget
    )
    assert "decimal comma" in message or "separator, which seems to be a semicolon" in message
    assert "CSV File Import" in message


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,\r\n,,\r\nExported on Monday,,\r\n",
        CLEAN.replace("yes,no", " YES ,No").replace("p_yes", "P(Yes)"),
        CLEAN.replace("yes", "1").replace("no", "0"),
        CLEAN.replace("yes,", "TRUE,").replace("no,", "FALSE,").replace("p_yes", "prob"),
        CLEAN.replace("0.", "").replace("\n", "0%\n").replace("p_yes0%", "p_yes"),
        CLEAN.replace("0.", "").replace("\n", "0\n").replace("p_yes0", "Chance of yes"),
        "id,y_true,y_proba\n"
        + "".join(f"{n},{a}.0,{p}\n" for n, (a, p) in enumerate(zip(ACTUAL, P, strict=True))),
        ".pred_no,.pred_yes,.pred_class,truth\n"
        + "".join(
            f"{1 - p:.1f},{p},{['no', 'yes'][s]},{['no', 'yes'][a]}\n"
            for a, s, p in zip(ACTUAL, SAID, P, strict=True)
        ),
        "actual,prediction_label,prediction_score\n"
        + "".join(
            f"{a},{s},{max(p, 1 - p):.1f}\n" for a, s, p in zip(ACTUAL, SAID, P, strict=True)
        ),
        "obs,prob_0\n" + "".join(f"{a},{1 - p:.1f}\n" for a, p in zip(ACTUAL, P, strict=True)),
    ],
)
def test_other_ways_to_write_it_give_the_same_results(driver, imported, text):
    widget = imported(text)
    results = results_of(driver, widget)
    assert len(results.domain.class_var.values) == 2
    yes = int(results.actual[0])
    assert (results.actual == yes).tolist() == ACTUAL
    assert (results.predicted == yes).tolist() == [SAID]
    assert results.probabilities[0, :, yes] == approx(P)
    assert not widget.Warning.active


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("0.7", "1.7"), ["“p_yes”", "row 4", "0 to 1"]),
        (CLEAN.replace("0.2", "-0.2"), ["“p_yes”", "row 3"]),
        (CLEAN.replace("no,yes", "no,yse"), ["“predicted”", "“yse”", "row 4"]),
        (CLEAN.replace("0.1", "#DIV/0!"), ["“p_yes”", "row 5", "not a number"]),
        ("obs,a,b,c\na,.5,.3,.2\nb,.5,.3,.4\nc,.1,.1,.8\n", ["row 2", "add up to 1.2", "“a”"]),
        ("obs,a,b\na,.5,.3\nb,.5,.3\nc,.1,.1\n", ["row 1", "probability of “c”"]),
        ("actual,pred\n" + "2.5,2.4\n3.5,3.1\n" * 3 + "18,16.5\n", ["row 7", "sum up"]),
        (
            "who,actual,pred\n" + "a,2.5,2.4\nb,3.5,3.1\n" * 3 + "Average,3,2.75\n",
            ["row 7", "sum up"],
        ),
        ('actual,pred\n"$2,602.00","$2,304.10"\n"$2,319.00","$2,595.80"\n', ["plain numbers"]),
        ("yes,no,predicted\n.9,.1,yes\n.2,.8,no\n.6,.4,yes\n", ["true outcome?"]),
        ("My results,,\n" + CLEAN, ["title row"]),
        (CLEAN.replace(",", "|"), ["one column", "cell delimiter"]),
        (CLEAN.split("\n", 1)[1], ["no header"]),
        ('actual,pred\n"1,5","1,4"\n"2,5","2,25"\n"3,75",4\n', ["decimal comma", "row 1"]),
        ("actual,pred\n1.5,1.4\n(2.5),2.2\n3.7,4\nTotal,7.6\n", ["plain numbers", "row 2"]),
        ("actual,pred,fold\n1.5,1.4,1\n2.5,2.2,\n3.7,4,2\n", ["“fold”", "row 2"]),
        ("actual,pred,weights\n1.5,1.4,1\n2.5,2.2,-3\n3.7,4,2\n", ["“weights”", "row 2"]),
        ("actual,pred,rowIndex\n1.5,1.4,7\n2.5,2.2,7\n3.7,4,8\n", ["“rowIndex”", "row 2"]),
    ],
)
def test_what_is_wrong_is_named(driver, imported, text, words):
    widget = imported(text)
    assert [word for word in words if word not in message_of(driver, widget)] == []
    assert widget.table.isVisible()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("split,y_true,y_pred\n" + "train,1.5,1.2\ntest,2.5,2.2\n" * 3, "“split” seems to tell"),
        (
            "obs,pred,rowIndex,fold\n1.5,1.2,1,a\n1.5,1.3,1,a\n2.5,2.1,2,b\n2.5,2.2,2,b\n",
            "recurs within a fold",
        ),
        ("actual,pred\n" + "a,a\nb,a\nb,b\n" * 30 + "bb,b\n", "“bb”, first in row 91"),
        ("actual,pred,fold\n" + "a,a,x\nb,b,y\n" * 30 + "b,b,z\n", "fold “z”"),
    ],
)
def test_rows_that_look_like_a_slip_are_pointed_out(driver, imported, text, words):
    widget = imported(text)
    assert results_of(driver, widget) is not None
    assert words in widget.page.messages.text()
    assert widget.Warning.active


@pytest.mark.parametrize("name", ["iris", "heart_disease", "housing"])
def test_test_and_scores_own_table_comes_back_as_it_was(driver, name):
    original = cross_validated(name)
    table = original.get_augmented_data(original.learner_names)
    results = results_of(driver, driver.open(OWImportPredictions, table))
    assert (results.learner_names, results.folds) == (original.learner_names, original.folds)
    assert results.data.domain.attributes == original.domain.attributes
    assert np.array_equal(results.predicted, original.predicted)
    assert name == "housing" or np.allclose(results.probabilities, original.probabilities)


@pytest.mark.parametrize(
    ("name", "learners"),
    [
        ("titanic", [LogisticRegressionLearner(), TreeLearner()]),
        ("housing", [LinearRegressionLearner()]),
    ],
)
def test_the_output_of_predictions_gives_its_results(driver, name, learners):
    data, source = Table(name), driver.create_widget(OWPredictions)
    driver.send_signal(source.Inputs.data, data, widget=source)
    for place, learner in enumerate(learners):
        driver.send_signal(source.Inputs.predictors, learner(data), place, widget=source)
    own = driver.output(source, "evaluation_results")
    results = results_of(
        driver, driver.open(OWImportPredictions, driver.output(source, "selected_predictions"))
    )
    assert results.learner_names == own.learner_names
    assert np.allclose(results.predicted, own.predicted)


def test_a_model_with_only_labels_suits_oranges_widgets_and_gets_no_auc_in_ours(driver, imported):
    text = (
        "actual,tree_pred,forest_prob\n"
        + "".join(f"{a},{s},{p}\n" for a, s, p in zip(ACTUAL, SAID, P, strict=True))
        + "1,,0.5\n"
    )
    results = results_of(driver, imported(text))
    for kind in OWConfusionMatrix, OWROCAnalysis:
        theirs = driver.create_widget(kind)
        driver.send_signal(theirs.Inputs.evaluation_results, results, widget=theirs)
        assert not theirs.Error.active
    widget = driver.open(OWCompareModels, results)
    scores = driver.output(widget)
    assert list(scores.get_column("Model")) == ["tree", "forest", "Baseline"]
    assert scores.get_column("ROC AUC") == approx([np.nan, 8 / 9, 0.5], nan_ok=True)
    assert "Left out: 1 row with no prediction" in widget.page.subtitle.text()


def test_repeated_rows_and_weights_reach_the_scores(driver, imported):
    rows = [
        f"{n + 0.5},{n + turn},{n},Fold{n % 2}.Rep{turn},{n + 1}\n"
        for turn in (1, 2)
        for n in range(4)
    ]
    results = results_of(driver, imported("obs,pred,rowIndex,Resample,weights\n" + "".join(rows)))
    widget = driver.open(OWRegressionMetrics, results)
    assert widget.page.subtitle.text().startswith("8 predictions for 4 rows, 4 ")
    assert results.data.W.tolist() == [1, 2, 3, 4]
    assert cells(driver.output(widget), "MAE") == approx([1])


def test_new_classes_and_numbers_as_classes_are_the_users_choice(driver, imported):
    widget = imported("actual,pred\ncat,cat\ndog,fox\ndog,dog\n")
    assert "Allow new classes" in message_of(driver, widget)
    widget.controls.new_classes.click()
    driver.settle(widget)
    assert results_of(driver, widget).domain.class_var.values == ("cat", "dog", "fox")

    widget = imported("actual,pred\n3,3\n4,5\n5,5\n")
    assert results_of(driver, widget).domain.has_discrete_class
    driver.pick(widget, widget.combos["kind"], "Numbers")
    assert results_of(driver, widget).predicted.tolist() == [[3, 5, 5]]


def test_a_column_can_be_given_another_use_and_that_is_saved(driver, imported):
    text = "actual,pred,mine\nyes,yes,0.1\nno,no,0.7\nno,yes,0.6\n"
    widget = imported(text)
    table, row = widget.table, widget.table.roles.names.index("mine")
    assert table.roles.cells(row)[USE] == "Not used"
    widget.create_report_html()
    assert "Used as" in widget.report_html

    def edit(column):
        QTest.mouseClick(
            table.viewport(),
            Qt.LeftButton,
            pos=table.visualRect(table.roles.index(row, column)).center(),
        )
        return table.indexWidget(table.roles.index(row, column))

    driver.pick(widget, edit(USE), "Probability of “no”")
    assert results_of(driver, widget).probabilities[0, :, 1] == approx([0.9, 0.3, 0.4])
    editor = edit(MODEL)
    editor.selectAll()
    QTest.keyClicks(editor, "Second\r")
    driver.process_events()
    driver.settle(widget)
    assert table.currentIndex() == table.roles.index(row, MODEL)
    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert results_of(driver, imported(text, **saved)).learner_names == ["Model", "Second"]
    assert "lacks “mine”" in imported(CLEAN, **saved).page.messages.text()
    widget.reset_button.click()
    driver.settle(widget)
    assert results_of(driver, widget).learner_names == ["Model"]


@pytest.mark.parametrize(
    "columns",
    [
        {"y_true": TWELVE, "y_pred": [0] * 12, "y_prob": RISING * 0.4},
        {"y_true": TWELVE, "y_pred": [1] * 12, "y_prob": 0.5 + RISING / 2},
        {"y_true": TWELVE, "y_pred": 1 * (RISING > 0.5), "y_prob": 0.5 + RISING / 2},
        {"y_true": TWELVE, "y_pred": 1 * (RISING > 0.5), "y_prob": 1 - RISING},
        {"label": spelled("ham", "spam"), "p_not_spam": 1 - RISING},
        {"label": spelled("ham", "spam"), "ProbNonSpam": 1 - RISING},
        {"actual": TWELVE, "prob_v2.0": RISING},
        {"actual": TWELVE, "score_model0": RISING},
        {"actual": TWELVE, "p0": 1 - RISING},
        {"actual": spelled("benign", "malignant"), "risk": RISING},
    ],
    ids="-".join,
)
def test_a_probability_is_never_inverted(driver, imported, columns):
    results = results_of(driver, imported(typed(**columns)))
    scores = driver.output(driver.open(OWROCAndPRCurves, results))
    assert list(scores.get_column("ROC AUC")) == approx([29 / 36, 0.5])


@pytest.mark.parametrize("seed", range(4))
def test_rare_predicted_positives_anywhere_in_a_long_file_set_the_direction(driver, imported, seed):
    rng = np.random.default_rng(seed)
    actual = 1 * (rng.random(20_000) < 0.002)
    p = 1 / (1 + np.exp(7.5 - 2.8 * actual - rng.normal(size=20_000)))
    p[np.flatnonzero(actual)[seed]] = 0.9
    results = results_of(driver, imported(typed(y_true=actual, y_pred=1 * (p > 0.5), y_prob=p)))
    assert results.probabilities[0, :, 1] == approx(p)


@pytest.mark.parametrize(
    ("columns", "answer"),
    [
        ({"actual": spelled("cat", "dog"), "prob": RISING}, "dog"),
        ({"actual": TWELVE, "prob_healthy": 1 - RISING}, "0"),
        ({"actual": TWELVE * 3, "prob": np.tile(1 - RISING, 3)}, "0"),
        ({"actual": TWELVE, "pred": [0] * 12, "prob": 1 - RISING * 0.4}, "0"),
    ],
)
def test_a_probability_whose_class_is_in_doubt_waits_for_an_answer(
    driver, imported, columns, answer
):
    assert "probability of which class?" in message_of(driver, imported(typed(**columns)))
    widget = imported(typed(**columns), roles={[*columns][-1]: ["probability", answer, ""]})
    scores = driver.output(driver.open(OWROCAndPRCurves, results_of(driver, widget)))
    assert cells(scores, "ROC AUC") == approx([29 / 36])


@pytest.mark.parametrize(
    "other", [{"pred_time": RISING[::-1] / 10}, {"words_spam": np.arange(12) * 7 % 40}], ids=str
)
def test_a_time_or_a_feature_does_not_become_a_model(driver, imported, other):
    widget = imported(typed(actual=spelled("mail", "spam"), prob_spam=RISING, **other))
    assert results_of(driver, widget).probabilities[..., 1].tolist() == [RISING.tolist()]
