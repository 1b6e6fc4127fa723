import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.modeleval.core.analyses.exercises.counts import STORIES
from orangecontrib.modeleval.core.analyses.exercises.marking import ScoreQuestion
from orangecontrib.modeleval.core.metrics.labels.definitions import F1, PRECISION


def test_a_seed_gives_the_same_counts_in_every_release():
    assert STORIES["plain"].draw(1) == [30, 4, 10, 56]


@given(st.sampled_from(list(STORIES.values())), st.integers(1, 9999))
def test_every_exercise_has_rows_in_all_four_cells(story, seed):
    counts = story.draw(seed)
    assert sum(counts) == story.rows
    assert min(counts) > 0


@pytest.mark.parametrize(
    "typed", ["0.73", ",735", "73%", "73", " 73,5 % ", "349/475", "1,396 / 1,900"]
)
def test_an_answer_is_right_however_it_is_written(typed):
    assert ScoreQuestion(PRECISION, 349 / 475, {}).mark(typed)[0]


@pytest.mark.parametrize(
    "typed", ["0.7", "0.74", "", "0.73%", "1/0", "undefined", "1e999", "0.7.3"]
)
def test_other_answers_are_not(typed):
    assert not ScoreQuestion(PRECISION, 349 / 475, {}).mark(typed)[0]


def test_undefined_is_an_answer_and_zero_is_not_it():
    assert [ScoreQuestion(F1, math.nan, {}).mark(typed)[0] for typed in ("Undefined", "0")] == [
        True,
        False,
    ]
