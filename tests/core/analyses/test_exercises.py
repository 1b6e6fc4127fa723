"""Students' own exercises, their marking, and pasted pairs."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from orangecontrib.modeleval.core.analyses.exercises.base_rate import at_base_rate
from orangecontrib.modeleval.core.analyses.exercises.counts import STORIES
from orangecontrib.modeleval.core.analyses.exercises.pairs import (
    VARIATIONS,
    draw_pairs,
    pair_questions,
)
from orangecontrib.modeleval.core.analyses.exercises.pasting import read_pairs
from orangecontrib.modeleval.core.metrics.labels.counts import Counts
from orangecontrib.modeleval.core.util.messages import InputError

DRAWS = {"pairs": draw_pairs} | {name: story.draw_for for name, story in STORIES.items()}
PAIRS = [[10, 12], [20, 17], [30, 30], [40, 46]]


def answers(pairs):
    return {question.metric.key: question.answer for question in pair_questions(pairs)}


@pytest.mark.parametrize("kind", DRAWS)
def test_students_almost_never_share_an_exercise(kind):
    classes = np.arange(640_510_001, 640_513_001).reshape(50, 60)
    shared = [len({str(DRAWS[kind](str(n))) for n in numbers}) < 60 for numbers in classes]
    assert sum(shared) <= 1


@pytest.mark.parametrize("kind", DRAWS)
def test_spaces_and_letter_case_do_not_matter(kind):
    assert DRAWS[kind](" Ab-17\t") == DRAWS[kind]("aB-17") != DRAWS[kind]("ab-18")


@given(st.text())
def test_any_text_gives_pairs_whose_answers_are_scikit_learns(student):
    pairs = draw_pairs(student)
    actual, predicted = np.transpose(pairs)
    assert 5 <= len(pairs) <= 8
    assert answers(pairs) == approx(
        {
            "MSE": metrics.mean_squared_error(actual, predicted),
            "RMSE": metrics.root_mean_squared_error(actual, predicted),
            "MAE": metrics.mean_absolute_error(actual, predicted),
            "MAPE": 100 * metrics.mean_absolute_percentage_error(actual, predicted),
            "R2": metrics.r2_score(actual, predicted),
        }
    )
    assert all(q.mark(f"{q.answer:.2f}")[0] for q in pair_questions(pairs))


@given(st.text())
def test_each_variation_shows_what_it_promises(student):
    pairs = draw_pairs(student)
    outlier, zero, negative = (answers(vary(pairs)) for vary in VARIATIONS.values())
    assert outlier["RMSE"] > 1.5 * answers(pairs)["RMSE"]
    assert math.isnan(zero["MAPE"])
    assert negative["R2"] < 0


@pytest.mark.parametrize(
    ("metric", "typed", "says"),
    [
        *(("RMSE", x, "Right.") for x in ("3.5", "3,50", " = 3.5", "7/2", "√12.25", "RMSE = 3.5")),
        *(("MAPE", x, "Right.") for x in ("12.5", "12,5 %")),
        *(("R2", x, "Right.") for x in ("0.90", ",902", "90.2%")),
        ("RMSE", "12.25", "forgot the square root"),
        ("MSE", "49", "Divide it by the number of rows, 4"),
        ("MAE", "-1.25", "without its sign"),
        ("MAPE", "0.125", "Multiply it by 100"),
        ("R2", "0.098", "Subtract it from 1"),
        ("MAE", "9", "Not yet"),
        ("MAE", "three", "Type a number"),
    ],
)
def test_answers_are_marked_with_a_hint(metric, typed, says):
    (question,) = (q for q in pair_questions(PAIRS) if q.metric.key == metric)
    right, hint = question.mark(typed)
    assert says in hint
    assert right == (says == "Right.")


@pytest.mark.parametrize(
    "pasted",
    [
        "10\t12.5\n20\t18\n30\t31",
        "10;12,5\r\n\r\n20;18\r\n30;31\r\n",
        "Homework 3\nactual,predicted\n10,12.5\n20,18\n30,31",
        "PREDICTED\tACTUAL\n12.5\t10\n18\t20\n31\t30",
        "Actual\t10\t20\t30\nPredicted\t12.5\t18\t31",
        "10, 12.5\n20, 18\n30, 31",
    ],
)
def test_pairs_are_pasted_as_people_copy_them(pasted):
    assert read_pairs(pasted) == [[10, 12.5], [20, 18], [30, 31]]


@pytest.mark.parametrize(
    ("pasted", "says"),
    [
        ("", "two columns"),
        ("12,5\n18,5", "two columns"),
        ("1\t2\t3\n4\t5\t6\n7\t8\t9", "two columns"),
        ("1,250\t3\n4\t5", "two different numbers"),
        ("1\t2\n3\tx", "not a number"),
        ("1\t2\n" * 100, "up to 30"),
    ],
)
def test_what_cannot_be_pairs_is_refused(pasted, says):
    with pytest.raises(InputError, match=says):
        read_pairs(pasted)


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.5])
def test_precision_at_a_base_rate_follows_bayes_rule(rate):
    tp, _, fp, _ = at_base_rate(Counts(90, 10, 5, 95), rate).cells
    assert tp / (tp + fp) == approx(0.9 * rate / (0.9 * rate + 0.05 * (1 - rate)))
