"""Folds and partitions keep groups and time apart, whatever the rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from orangecontrib.modeleval.core.data.sampling_design import SamplingDesign
from orangecontrib.modeleval.core.splits.folds import FoldPlan, grouped_folds, rolling_plan
from orangecontrib.modeleval.core.splits.holdout import RowStructure, split_rows
from orangecontrib.modeleval.core.util.messages import InputError

codes = st.lists(st.integers(0, 15), min_size=4, max_size=120).map(np.array)
seeds = st.integers(0, 999)


@given(codes, st.integers(2, 8), seeds)
def test_no_group_is_on_both_sides_of_a_fold(groups, folds, seed):
    strata = np.random.default_rng(seed).integers(3, size=len(groups))
    if len(set(groups)) < folds:
        with pytest.raises(InputError, match=f"the data has {len(set(groups))}"):
            grouped_folds(groups, strata, folds, seed)
        return
    plan = FoldPlan(len(groups), grouped_folds(groups, strata, folds, seed))
    assert sorted(np.concatenate(plan.tests)) == list(range(len(groups)))
    for turn, test in enumerate(plan.tests):
        assert len(test)
        assert not set(groups[test]) & set(groups[plan.training(turn)])


@given(seeds)
def test_a_class_with_enough_groups_is_in_every_fold(seed):
    groups = np.arange(40).repeat(np.random.default_rng(seed).integers(1, 30, 40))
    strata = (groups < 5) * 1
    assert all(strata[test].any() for test in grouped_folds(groups, strata, 5, seed))


@given(codes, seeds)
def test_cross_fitting_keeps_groups_together(groups, seed):
    rng = np.random.default_rng(seed)
    folds, labels = rng.integers(3, size=(2, len(groups)))
    parts = SamplingDesign(np.arange(len(groups)), folds=folds, groups=groups).crossfit_folds(
        labels
    )
    assert all(len(set(parts[groups == group])) == 1 for group in set(groups))


@given(codes, st.integers(2, 6), st.integers(0, 4))
def test_no_rolling_training_row_is_later_than_its_test_block(times, folds, gap):
    try:
        plan = rolling_plan(times * 1.0, folds, gap)
    except InputError:
        assert gap or len(set(times)) <= folds
        return
    for turn, test in enumerate(plan.tests):
        training = plan.training(turn)
        assert times[training].max() < times[test].min()
        assert np.sum(times < times[test].min()) - len(training) >= gap
        assert np.isin(times, times[test]).sum() == len(test)
        assert np.isin(times, times[training]).sum() == len(training)
        assert np.isin(plan.time_blocks, plan.time_blocks[test]).sum() >= len(test)


@given(st.integers(40, 200), st.integers(2, 8), st.integers(0, 3))
def test_rolling_folds_are_those_of_scikit_learn(size, folds, gap):
    plan, times = rolling_plan(np.arange(size * 1.0), folds, gap), np.arange(size)
    for turn, (training, test) in enumerate(TimeSeriesSplit(folds, gap=gap).split(times)):
        assert plan.training(turn).tolist() == training.tolist()
        assert plan.tests[turn].tolist() == test.tolist()


@given(seeds, st.integers(1, 40))
def test_a_split_by_group_and_time_keeps_both_apart(seed, length):
    rng, groups = np.random.default_rng(seed), np.arange(60).repeat(5)
    times = rng.integers(100, size=60)[groups] + rng.integers(length, size=300) * 1.0
    parts, _ = split_rows(RowStructure(300, None, groups, times), 20, 20, 5, seed)
    for earlier, later in (0, 1), (1, 2), (0, 2):
        assert times[parts == earlier].max() <= times[parts == later].min()
        assert not set(groups[parts == earlier]) & set(groups[parts == later])


def test_groups_that_last_all_the_time_get_a_message():
    groups, times = np.divmod(np.arange(400), 20)
    with pytest.raises(InputError, match="turn off Keep together"):
        split_rows(RowStructure(400, None, groups, times * 1.0), 20, 20, 5, 0)


@pytest.mark.parametrize("grouped", [True, False])
def test_a_rare_class_reaches_every_part_and_sound_splits_stay(grouped):
    groups = np.arange(40).repeat(np.random.default_rng(0).integers(5, 15, 40))
    strata, mended = (groups < 4) * 1 if grouped else (np.arange(len(groups)) < 3) * 1, 0
    for seed in range(20):
        rows = RowStructure(len(groups), strata, groups if grouped else None, None, 2)
        before = rows.ordered(np.random.default_rng(seed)).cut([60, 20, 20])
        parts, _ = split_rows(rows, 20, 20, 5, seed)
        assert set(parts[strata == 1]) == {0, 1, 2}
        assert not grouped or len(set(zip(groups, parts, strict=True))) == 40
        assert np.bincount(parts) == pytest.approx(np.bincount(before), abs=5)
        if set(before[strata == 1]) == {0, 1, 2}:
            assert (parts == before).all()
        mended += (parts != before).any()
    assert mended
