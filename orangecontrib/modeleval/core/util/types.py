"""The array types and the callback that all code shares."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.signedinteger[Any]]
type Mask = NDArray[np.bool_]
type RowSelection = slice | Ints | Mask

#: A scalar or an array: one formula serves a single table, a sweep and a bootstrap.
type Numbers = Any

#: Called with the share of the work that is done. It may raise, which stops the work.
type Progress = Callable[[float], None]

SEED = 0

EXACT_BELOW = 2**53  # a larger whole number loses digits as a float
