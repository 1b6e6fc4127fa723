"""Mending a split in which a rare class has missed a partition that it could be in."""

import numpy as np

from orangecontrib.modeleval.core.util import Ints, largest_by, sums_by


def with_every_class(parts: Ints, strata: Ints, classes: int, units: Ints | None) -> Ints:
    """The partitions, with a unit swapped in wherever one lacks a class that another can spare.

    A split that lacks nothing stays as it is. With no `units`, each row is one.

    >>> with_every_class(np.int8([0, 0, 0, 1, 1]), np.int8([1, 1, 0, 0, 0]), 2, None).tolist()
    [1, 0, 0, 0, 1]
    """
    width, size = int(parts.max()) + 1, int(strata.max()) + 1
    cells = np.multiply(strata, width, dtype=np.int16) + parts
    rows = sums_by(cells, size=size * width).reshape(size, width)
    is_lacking = (rows == 0) & rows.any(axis=0) & (rows.sum(axis=1, keepdims=True) > 1)
    if not is_lacking[:classes].any():
        return parts
    units = np.arange(len(parts)) if units is None else units
    sizes, part_of = np.bincount(units), largest_by(units, parts, 0)
    members, kinds = np.divmod(np.unique((units * size + strata)[strata < classes]), size)
    for kind, part in np.argwhere(is_lacking[:classes]):
        counts = sums_by(kinds * width + part_of[members], size=size * width).reshape(size, width)
        if counts[kind, part] or counts[kind].sum() < np.count_nonzero(rows.any(axis=0)):
            continue
        is_spare = np.ones(len(sizes), dtype=bool)  # its partition has all its classes without it
        is_spare[members[counts[kinds, part_of[members]] == 1]] = False
        if not len(donors := members[(kinds == kind) & is_spare[members]]):
            continue
        donor = donors[counts[kind, part_of[donors]].argmax()]
        if len(others := np.flatnonzero(is_spare & (part_of == part))):
            part_of[others[np.abs(sizes[others] - sizes[donor]).argmin()]] = part_of[donor]
        part_of[donor] = part
    return part_of[units]
