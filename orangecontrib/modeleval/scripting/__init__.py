"""Each widget's job as a function, for scripts and notebooks. None of them opens a window.

>>> scores = confusion_scores(["ill", "ill", "well"], ["ill", "well", "well"], positive_class="ill")
>>> scores["Recall"].value
0.5
>>> print(scores.explain("Recall").equation)
Recall = TP / (TP + FN) = 1 / (1 + 1) = 0.500
"""

from orangecontrib.modeleval.core.metrics.base import Estimate
from orangecontrib.modeleval.core.util import InputError

from .calibration import calibrate
from .comparison import compare_models
from .cross_validation import cross_validate, fold_scores
from .curves import roc_and_pr_curves
from .exercises import Exercises, confusion_exercises, regression_exercises
from .fit import diagnose_fit
from .importing import import_predictions
from .report import Report, evaluation_report
from .result import Result, Scores
from .scores import confusion_scores, regression_scores
from .splits import three_way_split
from .subgroups import subgroup_scores
from .thresholds import tune_threshold

__all__ = [
    "Estimate",
    "Exercises",
    "InputError",
    "Report",
    "Result",
    "Scores",
    "calibrate",
    "compare_models",
    "confusion_exercises",
    "confusion_scores",
    "cross_validate",
    "diagnose_fit",
    "evaluation_report",
    "fold_scores",
    "import_predictions",
    "regression_exercises",
    "regression_scores",
    "roc_and_pr_curves",
    "subgroup_scores",
    "three_way_split",
    "tune_threshold",
]
