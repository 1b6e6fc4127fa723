"""Metrics of predicted classes, such as recall, F1 and MCC."""

from .averaging import AVERAGED, AVERAGES, AllClassesScorer, describe_average
from .confusion_matrix import MEASURES, Matrix, binary_counts, class_counts
from .costs import COST, TOTAL_COST, two_class_costs
from .counts import Counts
from .decision_rules import ABOVE_ALL, decide, labels_of, most_probable
from .definitions import (
    ACCURACY,
    BALANCED_ACCURACY,
    CELL_NAMES,
    CELLS,
    ESSENTIAL_LABEL_METRICS,
    F1,
    FALSE_POSITIVE_RATE,
    FLAGGED,
    INFORMEDNESS,
    LABEL_SCORES,
    MCC,
    PRECISION,
    PREVALENCE,
    RECALL,
    SPECIFICITY,
    f_beta,
    label_estimates,
)
from .likelihood_ratios import LABEL_METRICS, LIKELIHOOD_RATIOS
from .net_benefit import NET_BENEFIT, net_benefit_estimate
from .scorer import LabelScorer
