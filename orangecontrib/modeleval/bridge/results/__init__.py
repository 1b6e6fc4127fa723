"""Reading and writing Orange's `Results`."""

from .copies import copies_in_training, shared_rows_or_copies
from .from_arrays import PredictedArrays, class_name, results_from_arrays
from .grouping import leaking_subject
from .read import baseline_columns, complete_rows, offers_weights, read_beside, read_results
from .records import (
    PROVENANCE,
    RecordedName,
    carried_provenance,
    provenance_of,
    record_of,
    recorded_choices,
)
from .resampling import (
    final_models,
    linked_data,
    origin_of,
    scheme_of,
    shared_rows,
    stored_models,
    used_rows,
)
from .scheme import SCHEME, FinalModel, Scheme
from .task import Needs, given_names, model_names
from .validate import ROUNDING, SUM_TOLERANCE
from .write import (
    after_last_step,
    on_same_scales,
    predicted_again,
    tested_after_last_step,
    with_provenance,
)
