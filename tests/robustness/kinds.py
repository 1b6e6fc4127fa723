"""The add-on's widgets by what they take, and a way to compare what they send."""

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results
from scipy.sparse import issparse

from orangecontrib.modeleval.widgets.owcalibrationdiagram import OWCalibrationDiagram
from orangecontrib.modeleval.widgets.owcomparemodels import OWCompareModels
from orangecontrib.modeleval.widgets.owconfusionscores import OWConfusionScores
from orangecontrib.modeleval.widgets.owcrossvalidate import OWCrossValidate
from orangecontrib.modeleval.widgets.owevaluationreport import OWEvaluationReport
from orangecontrib.modeleval.widgets.owfitdiagnosis import OWFitDiagnosis
from orangecontrib.modeleval.widgets.owimportpredictions import OWImportPredictions
from orangecontrib.modeleval.widgets.owregressionmetrics import OWRegressionMetrics
from orangecontrib.modeleval.widgets.owrocandprcurves import OWROCAndPRCurves
from orangecontrib.modeleval.widgets.owsubgroupscores import OWSubgroupScores
from orangecontrib.modeleval.widgets.owthreewaysplit import OWThreeWaySplit
from orangecontrib.modeleval.widgets.owthresholdtuner import OWThresholdTuner

ON_PROBABILITIES = [OWThresholdTuner, OWCalibrationDiagram, OWROCAndPRCurves]
ON_ANYTHING = [OWCompareModels, OWEvaluationReport]
ON_NUMBERS = [OWRegressionMetrics, *ON_ANYTHING]
ON_CLASSES = [OWConfusionScores, *ON_PROBABILITIES, *ON_ANYTHING]
ON_RESULTS = [OWRegressionMetrics, *ON_CLASSES]
ON_DATA = [OWThreeWaySplit, OWCrossValidate, OWFitDiagnosis, OWImportPredictions]
ALL_WIDGETS = [*ON_RESULTS, OWSubgroupScores, *ON_DATA]


def refusal(driver, widget):
    """The widget's error, if it has one. That must be in our words, with no output left over."""
    message = " ".join(map(str, widget.Error.active))
    assert "could not be evaluated" not in message
    assert not message or all(output is None for output in driver.outputs(widget))
    return message


def content(value):
    """Equal for signals that hold the same."""
    if issparse(value):
        value = value.toarray()
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, Table):
        names = [variable.name for variable in (*value.domain.variables, *value.domain.metas)]
        return [names, *map(content, (value.X, value.Y, value.metas, value.W))]
    if isinstance(value, Results):
        return {
            key: content(part)
            for key, part in vars(value).items()
            if key not in ("models", "learners")
        }
    if isinstance(value, Model | Learner):
        plain = {
            k: repr(v)
            for k, v in vars(value).items()
            if k in ("params", "rule", "threshold", "fitted_map", "positive_class", "use_weights")
        }
        return value.name, plain
    return repr(value)
