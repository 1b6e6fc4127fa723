"""Guessing which column names a subject, such as a patient, when nobody has said so."""

import re
from collections.abc import Iterator

import numpy as np
from Orange.data import Table, TimeVariable
from scipy.sparse import issparse

from orangecontrib.modeleval.core.util import Ints, sums_by

from .groups import group_codes

_SUBJECT = re.compile(
    r"(subject|subj|patient|participant|person|individual|customer|client|user|student|pupil"
    r"|household|speaker|animal|donor|device|account)[\W_]*(id|no|nr|num|number|code|name)?",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z]I[dD]")
_MIN_SUBJECTS, _MIN_IDENTIFIED, _MIN_UNNAMED = 5, 10, 15
_MIN_ROWS_EACH = 1.2
_MAX_ROWS, _MAX_COLUMNS = 50_000, 50  # that are looked at


def subject_columns(data: Table) -> Iterator[str]:
    """The columns that look like a subject with several rows.

    An ordinary category has few values, or is a feature. So a column needs many values, and either
    a name such as "patient", or to be a meta whose rows are alike in their features.
    """
    metas, some = data.domain.metas[:_MAX_COLUMNS], data[:_MAX_ROWS]
    for column in (*metas, *(c for c in data.domain.attributes if _SUBJECT.fullmatch(c.name))):
        if isinstance(column, TimeVariable):
            continue
        codes = np.unique(group_codes(some, column.name), return_inverse=True)[1]
        count = int(codes.max(initial=0)) + 1
        if len(some) < _MIN_ROWS_EACH * count:
            continue
        if column.is_continuous and np.nansum(np.asarray(some.get_column(column), float) % 1):
            continue  # it is a measurement
        if (
            (count >= _MIN_SUBJECTS and _SUBJECT.fullmatch(column.name))
            or (count >= _MIN_IDENTIFIED and _IDENTIFIER.fullmatch(column.name))
            or (count >= _MIN_UNNAMED and _rows_are_alike(some, codes))
        ):
            yield column.name


def _rows_are_alike(data: Table, codes: Ints) -> bool:
    """Whether the groups explain most of most numeric features, or all of one of several."""
    numeric = [n for n, c in enumerate(data.domain.attributes) if c.is_continuous][:_MAX_COLUMNS]
    features = data.X[:, numeric]
    shares = []
    for values in (features.toarray() if issparse(features) else features).T:
        own, groups = values[np.isfinite(values)], codes[np.isfinite(values)]
        sizes = sums_by(groups)
        if len(np.unique(own)) >= _MIN_IDENTIFIED and (spare := len(own) - np.count_nonzero(sizes)):
            within = own - (sums_by(groups, own) / np.maximum(sizes, 1))[groups]
            shares.append(1 - within @ within / spare / own.var(ddof=1))
    return len(shares) > 1 and bool(np.median(shares) > 0.5 or max(shares) > 1 - 1e-9)
