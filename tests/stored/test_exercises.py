"""Lecturers keep answer keys, so each release's exercises must stay as they are."""

import json

import pytest

from tests.stored.record import FOLDER, exercises


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.exercises")), ids=lambda path: path.stem)
def test_students_and_seeds_keep_their_numbers(path):
    assert json.loads(path.read_text(encoding="utf-8")).items() <= exercises().items()
