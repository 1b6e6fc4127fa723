"""Tables of scores, before they are painted or sent."""

from .by_subgroup import Scoring
from .cell_text import DETAILS, Formatter
from .curve_table import Swept, curve_recipe
from .explanation import WorkedExample, definition
from .export import (
    Columns,
    LazyColumns,
    matrix_columns,
    score_columns,
    scores_text,
    shown_for_spreadsheet,
)
from .score_sheet import (
    RowSet,
    ScoreRow,
    ScoreSheet,
    Stage,
    Subgroup,
    complete_sheet,
    describe_baseline,
    model_row,
    unusable_models,
)
