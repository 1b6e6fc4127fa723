"""Each tool's table is read as it is, and any other gets a question."""

import ast
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table
from Orange.widgets.data.owcsvimport import Options, load_csv, pandas_to_table
from Orange.widgets.utils.textimport import Dialect, RowSpec
from pytest import approx
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from tests.conftest import REFERENCE
from tests.helpers import cells
from tests.widgets.importing import (
    RISING,
    TWELVE,
    confirmed,
    message_of,
    results_of,
    spelled,
    typed,
)

FOLDER = Path(__file__).parent / "imports"
SAID = 1 * (RISING > 0.5)
NO_YES, SAID_YES = spelled("no", "yes"), np.where(SAID, "yes", "no")
FEATURE, NUMBERS = [1, 0] * 6, np.arange(1, 13)
OTHER = (1 - RISING).round(2)
SURE = np.maximum(RISING, OTHER)


def scores_of(driver, widget, *names, row=0):
    compared = driver.open(OWCompareModels, results_of(driver, widget))
    return cells(driver.output(compared), *names, row=row)


def starred(values):
    return [f"*{value}" if value > 0.5 else value for value in values]


def weka(labels):
    return [f"{label + 1}:{['no', 'yes'][label]}" for label in labels]


TABLES = {
    "scikit-learn": {"y_test": TWELVE, "y_pred": SAID, "y_proba": RISING},
    "PyCaret": {
        "sex": FEATURE,
        "relapse": TWELVE,
        "prediction_label": SAID,
        "prediction_score": SURE,
    },
    "caret": {
        "pred": SAID_YES,
        "obs": NO_YES,
        "no": OTHER,
        "yes": RISING,
        "rowIndex": NUMBERS,
        "k": FEATURE,
    },
    "tidymodels": {
        ".pred_yes": RISING,
        ".pred_no": OTHER,
        ".row": NUMBERS,
        "mtry": [4] * 12,
        ".pred_class": SAID_YES,
        "hatched": NO_YES,
        ".config": ["Model01"] * 12,
    },
    "broom": {"ill": TWELVE, ".fitted": RISING, ".resid": TWELVE - RISING},
    "mlr3": {
        "row_ids": NUMBERS,
        "truth": NO_YES,
        "response": SAID_YES,
        "prob.no": OTHER,
        "prob.yes": RISING,
    },
    "Weka": {
        "inst#": NUMBERS,
        "actual": weka(TWELVE),
        "predicted": weka(SAID),
        "distribution": starred(OTHER),
        "": starred(RISING),
    },
    "KNIME": {
        "Churn": NO_YES,
        "Plan": SAID_YES,
        "P (Churn=no)": OTHER,
        "P (Churn=yes)": RISING,
        "Prediction (Churn)": SAID_YES,
    },
    "RapidMiner": {
        "Churn": NO_YES,
        "prediction(Churn)": SAID_YES,
        "confidence(no)": OTHER,
        "confidence(yes)": RISING,
    },
    "SPSS": {"sex": FEATURE, "outcome": TWELVE, "PRE_1": RISING, "PGR_1": SAID},
    "H2O": {"predict": SAID, "p0": OTHER, "p1": RISING, "age": NUMBERS, "default": TWELVE},
    "Spark": {
        "label": TWELVE,
        "probability": [f'"[{a},{b}]"' for a, b in zip(OTHER, RISING, strict=True)],
        "prediction": SAID,
    },
    "ML.NET": {
        "Label": TWELVE,
        "Score": logit(RISING),
        "Probability": RISING,
        "PredictedLabel": SAID,
    },
    "Azure": {
        "sex": FEATURE,
        "Survived": TWELVE,
        "Scored Labels": SAID,
        "Scored Probabilities": RISING,
    },
    "OpenML": {
        "repeat": [0] * 12,
        "fold": FEATURE,
        "row_id": NUMBERS,
        "prediction": SAID_YES,
        "correct": NO_YES,
        "confidence.no": OTHER,
        "confidence.yes": RISING,
    },
}


@pytest.mark.parametrize("tool", TABLES)
def test_a_known_layout_is_named_and_read_with_no_question(driver, imported, tool):
    widget = imported(typed(**TABLES[tool]))
    assert scores_of(driver, widget, "Accuracy", "ROC AUC") == approx([0.75, 29 / 36])
    assert len(results_of(driver, widget).learner_names) == 1
    assert f"that of {tool}." in widget.page.subtitle.text()


def test_the_bounds_of_a_forecast_are_no_models_and_counts_are_numbers(driver, imported):
    y = np.array(FEATURE)
    widget = imported(typed(y=y, ETS=y + 0.5, **{"ETS-lo-90": y, "ETS-median": y}, Naive=y + 9))
    assert results_of(driver, widget).learner_names == ["ETS", "Naive"]
    assert [scores_of(driver, widget, "RMSE", row=row) for row in (0, 1)] == [[0.5], [9]]


FILES = {
    **dict.fromkeys(
        [
            "logit",
            "tidymodels_tuned",
            "pycaret_features",
            "azure",
            "spss",
            "rapidminer",
            "weka_distribution",
            "mlnet",
            "spark",
            "mlr3_repeats",
        ],
        (0.75, 29 / 36),
    ),
    **dict.fromkeys(
        [
            "never_predicts_positive",
            "high_probabilities",
            "negated_name",
            "version_in_name",
            "stacked_group",
        ],
        (None, 29 / 36),
    ),
    "mlr3_response": (2 / 3, None),
    "weka_multiclass": (10 / 12, None),
}


@pytest.mark.parametrize("name", FILES)
def test_the_made_up_files_give_their_answers(driver, imported, name):
    wanted = {k: v for k, v in zip(("Accuracy", "ROC AUC"), FILES[name], strict=True) if v}
    assert scores_of(driver, imported(FOLDER / f"{name}.csv"), *wanted) == approx(
        [*wanted.values()]
    )


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"actual": TWELVE, "prob_1": OTHER, "prob_2": RISING}, "numbered probability"),
        ({"actual": spelled(1, 2), "0": OTHER, "1": RISING}, "numbered probability"),
        ({"actual": TWELVE, "score": 2 * NUMBERS}, "What is in column “score”?"),
        ({"actual": TWELVE, "pred": SAID, "prob": SURE}, "probability of which class?"),
        ({"actual": TWELVE, "age": NUMBERS[::-1] + 40, "mine": RISING}, "has the predictions?"),
        (
            {"sex": FEATURE[::-1], "ill": NO_YES, "predicted": SAID_YES, "p_yes": RISING},
            "true outcome?",
        ),
    ],
)
def test_the_likely_answer_takes_one_click_and_is_saved(driver, imported, columns, words):
    widget = imported(typed(**columns))
    assert words in widget.page.headline.text()
    assert scores_of(driver, confirmed(driver, widget), "ROC AUC") == approx([29 / 36])
    saved = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert scores_of(driver, imported(typed(**columns), **saved), "ROC AUC") == approx([29 / 36])


def test_the_offered_direction_is_not_the_one_that_scores_better(driver, imported):
    widget = confirmed(driver, imported(typed(actual=TWELVE, score=100 - NUMBERS)))
    assert scores_of(driver, widget, "ROC AUC") == approx([7 / 36])


def test_a_risk_among_other_columns_takes_two_clicks(driver, imported, reference):
    reference("df_binary")
    table = Table(str(REFERENCE / "df_binary.csv"))
    expected = roc_auc_score(*map(table.get_column, ("cancer", "cancerpredmarker")))
    widget = confirmed(driver, confirmed(driver, imported(REFERENCE / "df_binary.csv")))
    assert (widget.actual, [*widget.roles]) == ("cancer", ["cancerpredmarker"])
    assert scores_of(driver, widget, "ROC AUC") == approx([expected])


def test_thousands_are_read_where_they_have_one_reading_and_else_asked_about(driver, imported):
    assert scores_of(driver, imported(FOLDER / "thousands.csv"), "RMSE") == approx([10_000.5])
    lost = typed(actual=NUMBERS + 0.5, predicted=1000.5 * NUMBERS)
    assert "thousands" in message_of(driver, imported(lost))


def long_form(name, order=slice(None)):
    columns = {
        name: np.repeat(["a", "b"], 12),
        "rowIndex": np.tile(NUMBERS, 2),
        "y_true": np.tile(TWELVE, 2),
        "p_1": np.append(RISING, OTHER),
    }
    return {key: values[order] for key, values in columns.items()}


@pytest.mark.parametrize("order", [slice(None), np.random.default_rng(0).permutation(24)])
def test_the_long_form_gives_each_model_its_own_rows(driver, imported, order):
    widget = imported(typed(**long_form("model", order)))
    found = dict(scores_of(driver, widget, "Model", "ROC AUC", row=row) for row in (0, 1))
    assert found == approx({"a": 29 / 36, "b": 7 / 36})
    assert widget.page.subtitle.text().startswith("12 rows.")


def test_a_column_that_may_name_models_is_asked_about(driver, imported):
    columns = long_form("run")
    assert results_of(driver, confirmed(driver, imported(typed(**columns)))).learner_names == [
        "a",
        "b",
    ]
    cars = imported(
        typed(model=np.repeat(["estate", "van"], 6), actual=NUMBERS + 0.5, pred=NUMBERS)
    )
    assert len(results_of(driver, confirmed(driver, cars)).actual) == 12
    forced = imported(
        typed(model=np.repeat(["a", "b"], 6), actual=NUMBERS + 0.5, pred=NUMBERS),
        model_column="model",
    )
    assert "do not have the same rows" in message_of(driver, forced)


def test_repeats_of_a_row_count_as_one_row(driver, imported):
    once, often = (
        scores_of(driver, imported(source), "Accuracy low")
        for source in (typed(**TABLES["mlr3"]), FOLDER / "mlr3_repeats.csv")
    )
    assert often == approx(once)


def test_an_old_workflow_is_asked_once_about_the_columns_that_were_guessed(driver, imported):
    text = typed(actual=NUMBERS + 0.5, first=NUMBERS, second=NUMBERS + 1)
    widget = imported(text, roles={"first": ["predicted", "", "Mine"]}, __version__=1)
    assert results_of(driver, confirmed(driver, widget)).learner_names == ["Mine", "second"]
    saved = widget.settingsHandler.pack_data(widget)
    assert results_of(driver, imported(text, **saved)).learner_names == ["Mine", "second"]


def test_logits_of_many_classes_go_through_softmax(driver, imported):
    widget = imported("actual,logit_a,logit_b,logit_c\na,0,0,0\nb,1.5,1.5,-90\nc,2,3.5,4\n")
    assert results_of(driver, widget).probabilities[0, :2] == approx(
        np.array([[1 / 3] * 3, [0.5, 0.5, 0]])
    )


def test_pycarets_score_is_read_in_either_of_its_meanings(driver, imported):
    widget = imported(typed(**TABLES["PyCaret"] | {"prediction_score": RISING}))
    assert scores_of(driver, widget, "ROC AUC") == approx([29 / 36])


@pytest.mark.parametrize("tool", [tool for tool in TABLES if tool != "SPSS"])
def test_letter_case_and_spaces_in_the_header_change_nothing(driver, imported, tool):
    widget = imported(
        typed(**{name and f" {name.upper()} ": values for name, values in TABLES[tool].items()})
    )
    assert scores_of(driver, widget, "Accuracy", "ROC AUC") == approx([0.75, 29 / 36])
    assert f"that of {tool}." in widget.page.subtitle.text()


CLEAN = "actual,predicted\n1347.5,1357.5\n298.25,288.25\n412.5,422.5\n"
HEADER = range(0, 1), RowSpec.Header


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (CLEAN.replace(",", ";"), "cell delimiter", {"delimiter": ";"}),
        (
            CLEAN.replace(",", ";").replace(".", ","),
            "cell delimiter",
            {"delimiter": ";", "decimal_separator": ","},
        ),
        (
            'actual,predicted\n"347,000",347010\n"298,000",297990\n"9,000",9010\n',
            "number separators",
            {"group_separator": ","},
        ),
        (
            "My results,\n" + CLEAN,
            "right-click",
            {"rowspec": [(range(0, 1), RowSpec.Skipped), (range(1, 2), RowSpec.Header)]},
        ),
    ],
)
def test_the_advice_for_a_misread_file_works_in_csv_file_import(
    driver, tmp_path, text, advice, options
):
    def read(delimiter=",", **options):
        (path := tmp_path / "typed.csv").write_text(text, encoding="utf-8")
        dialect = Dialect(delimiter, '"', None, True, False)
        frame = load_csv(str(path), Options(dialect=dialect, **{"rowspec": [HEADER]} | options))
        return driver.open(OWImportPredictions, pandas_to_table(frame))

    assert advice in message_of(driver, read())
    assert scores_of(driver, read(**options), "MAE") == [10]


@pytest.mark.parametrize(
    "columns",
    [
        {"true_label": NO_YES, "label": SAID_YES, "score": SURE},
        {"y_true": spelled(1, 2), "y_pred": SAID + 1, "prob_1": RISING},
        {"class": 1 - np.array(TWELVE), "survived": TWELVE, "prob": RISING},
        {"y": TWELVE, "logit": RISING},
    ],
    ids="-".join,
)
def test_a_name_that_the_values_contradict_is_asked_about(driver, imported, columns):
    widget = confirmed(driver, imported(typed(**columns)))
    assert scores_of(driver, widget, "Accuracy", "ROC AUC") == approx([0.75, 29 / 36])


@pytest.mark.parametrize("name", ["y", "obs"])
def test_a_feature_with_an_outcomes_name_is_not_taken_for_the_outcome(driver, imported, name):
    widget = confirmed(
        driver, imported(typed(**{name: NUMBERS}, zinc=40 + RISING, pred=41 + RISING))
    )
    assert scores_of(driver, widget, "MAE") == approx([1])


def test_a_feature_named_after_a_class_is_not_taken_for_its_probability(driver, imported):
    mixed = np.roll(RISING, 3)
    widget = imported(typed(actual=NO_YES, predicted=SAID_YES, yes=mixed))
    assert driver.outputs(widget) == [None]
    assert widget.page.headline.text() == "What is in column “yes”?"
    for column in {"yes": RISING}, {"p_yes": mixed}:
        widget = imported(typed(actual=NO_YES, predicted=SAID_YES, **column))
        assert results_of(driver, widget).probabilities[0, :, 1] == approx(*column.values())


def test_a_logit_or_a_score_beside_a_probability_is_left_out(driver, imported):
    widget = imported(typed(score=OTHER, label=TWELVE, logit=logit(RISING), prob=RISING, pred=SAID))
    assert scores_of(driver, widget, "ROC AUC") == approx([29 / 36])


def test_repeats_of_cross_validation_are_not_models(driver, imported):
    columns = {"id": NUMBERS, "fold": FEATURE, "y_true": TWELVE, "y_proba": RISING}
    text = typed(repeat=np.repeat([1, 2, 3], 12), **{k: np.tile(v, 3) for k, v in columns.items()})
    widget = confirmed(driver, imported(text))
    assert widget.page.subtitle.text().startswith("36 predictions for 12 rows, 6 ")
