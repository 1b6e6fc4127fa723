"""What the saved report supplies for TRIPOD+AI (Collins and others, 2024), and what it cannot.

The numbers are those of the statement's checklist. The words are our own.
"""

from collections.abc import Iterator

from orangecontrib.modeleval.core.data import Predictions

INTRODUCTION = (
    "TRIPOD+AI is a checklist for reporting a prediction model. It was written for medicine, "
    "and most of it suits any field. This report supplies the items on how well the model "
    "performs."
)
#: The items, and what the author has to add.
FOR_THE_AUTHOR = (
    (
        "1 to 4",
        (
            "The title and abstract, who will use the model and for whom, known inequalities, and "
            "the aim"
        ),
    ),
    ("5, 6", "Where, when and from whom the data was collected, and any treatment that they had"),
    (
        "7 to 9",
        "How the data was cleaned, and how and when the outcome and each feature were measured",
    ),
    ("10, 11", "Why this many rows are enough, and why values are missing"),
    (
        "12b, 12c, 12g, 22",
        "How the model was built and tuned, and how others can get it and compute its predictions",
    ),
    ("13, 14", "Anything that was done about imbalanced classes or fairness, and why"),
    ("16, 20c", "How the training rows differ from the rows that are scored"),
    (
        "17 to 19",
        (
            "Ethical approval, funding, interests, protocol, registration, sharing, and the "
            "public's part"
        ),
    ),
    ("25 to 27", "What the results mean, their limits, use in practice, and next steps"),
)


def supplied_items(
    predictions: Predictions, has_data: bool, has_subgroups: bool
) -> Iterator[tuple[str, str, str]]:
    """The items, what they ask for, and where in the report that is."""
    records, data = predictions.provenance.records.values(), "Data and validation"
    yield "12a", "How the rows were divided for training and testing", data
    yield (
        "12e",
        "The scores and plots, why they were chosen, and how models are compared",
        "Scores; Methods",
    )
    is_updated = any(record.recalibrations for record in records)
    yield (
        "12f, 24",
        "Any recalibration, and the scores after it",
        f"{data}; Scores" if is_updated else "None was done",
    )
    if predictions.classes:
        yield "15", "What the model gives, and how its threshold was chosen", "Summary"
    yield "20a, 21", "How many rows were scored, and their outcomes", data
    yield (
        "20b",
        "What the rows are like, and how many values are missing",
        data if has_data else "The results hold no data",
    )
    yield (
        "23a",
        "Scores with confidence intervals, also for subgroups",
        "Scores; Subgroups" if has_subgroups else "Scores; no subgroups",
    )
    is_grouped = predictions.sample.groups is not None and not predictions.is_rolling
    yield (
        "12d, 23b",
        "How the scores allow for clusters, such as hospitals",
        data if is_grouped else "No clusters were named",
    )
