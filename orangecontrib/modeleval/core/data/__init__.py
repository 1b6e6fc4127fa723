"""Predictions, the rows behind them, and what was chosen upstream."""

from .column_roles import (
    CONFIDENCE,
    DEFAULT_MODEL,
    KINDS,
    LOGIT,
    PREDICTED,
    PROBABILITY,
    SCORE,
    SPECIAL_COLUMNS,
    UNUSED,
    Answer,
    Choices,
    Layout,
    Question,
    Role,
    describe_use,
)
from .costs import MAX_COST, CostMatrix, Costs, NamedCosts, with_cost
from .event_class import NEGATIONS, marks_absence
from .focus import Focus
from .ground_truth import GroundTruth
from .predictions import (
    BASELINE,
    LEAVE_ONE_OUT,
    LIMITS,
    NO_PROBABILITY,
    NO_THRESHOLD,
    ModelPredictions,
    Predictions,
    UnusableModel,
    check_limits,
    for_models,
)
from .provenance import (
    Calibrator,
    Chosen,
    GroupChoice,
    Prevalence,
    Provenance,
    Recalibration,
    Record,
    RowDigest,
    Step,
    Threshold,
)
from .sampling_design import MAX_BUCKETS, SamplingDesign, class_scales, rows_by_number
from .score_scale import ScoreScale
from .testset import TestSet, check_same_task
