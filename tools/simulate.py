"""Write the example workflows' data files. All of it is simulated from fixed seeds."""

import csv
from pathlib import Path

import numpy as np
from scipy.special import expit

FOLDER = Path(__file__).parents[1] / "orangecontrib" / "modeleval" / "workflows" / "data"


def save(name: str, columns: dict[str, np.ndarray]) -> None:
    with (FOLDER / f"simulated-{name}.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])


def predictions() -> None:
    rng, rows = np.random.default_rng(1), 600
    seen, unseen = rng.normal(size=(2, rows))
    leaves = rng.random(rows) < expit(1.4 * seen + 0.9 * unseen - 1)
    boosted = expit(1.4 * seen + 0.8 * unseen - 1 + 0.3 * rng.normal(size=rows))
    save(
        "predictions",
        {
            "customer": np.arange(1001, 1001 + rows),
            "actual": np.where(leaves, "leaves", "stays"),
            "glm_prob_leaves": expit(1.2 * seen - 0.9).round(3),
            "xgboost_pred": np.where(boosted >= 0.5, "leaves", "stays"),
            "xgboost_prob_leaves": boosted.round(3),
            "fold": np.arange(rows) % 5 + 1,
        },
    )


if __name__ == "__main__":
    predictions()
