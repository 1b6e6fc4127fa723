"""The types that all code shares, and helpers that know no statistics."""

from .arrays import class_codes, largest, largest_by, rarities, ratio, rows_of, run_starts
from .blocks import BLOCK, Addends, add_up, dot, mean_of, row_blocks, sums_by
from .memo import Memo
from .messages import InputError, Message
from .threads import TICK, Once, abandonable, in_background, no_progress, side_by_side, stretch
from .types import EXACT_BELOW, SEED, Floats, Ints, Mask, Numbers, Progress, RowSelection
