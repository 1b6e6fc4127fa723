"""From a student's name or number to their own random numbers.

Lecturers keep answer keys, so what a student gets must never change.
"""

import hashlib
import random
import re
import unicodedata
from collections.abc import Callable

#: Gives a number from 0 up to 1.
type Chance = Callable[[], float]


def student_key(student: str) -> str:
    """An id without letter case, spare spaces, or the zeros that a spreadsheet drops or adds.

    >>> [student_key(x) for x in ("  Ann  LEE ", "0042", "42.0", "๔๒")]
    ['ann lee', '42', '42', '42']
    """
    key = " ".join(unicodedata.normalize("NFKC", student).casefold().split())
    number = re.fullmatch(r"(\d{1,100})(\.0+)?", key)
    return str(int(number[1])) if number else key


def chances_of(student: str) -> Chance:
    """Python keeps `random()` the same on every machine and version, but not its other methods."""
    digest = hashlib.sha256(student_key(student).encode(errors="replace")).digest()
    return random.Random(int.from_bytes(digest)).random


def whole_number(chance: Chance, least: int, most: int) -> int:
    return least + int(chance() * (most - least + 1))
