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


def classes(
    name: str,
    target: str,
    labels: tuple[str, str],
    features: list[str],
    rows: int,
    positives: int,
    gap: float,
) -> None:
    """Each feature is normal, and `gap` higher in the positive class, which is the second label."""
    rng = np.random.default_rng(2)
    is_positive = rng.permutation(rows) < positives
    columns = {
        feature: (5 + rng.normal(size=rows) + gap * is_positive).round(2) for feature in features
    }
    save(name, columns | {f"cD#{target}": np.where(is_positive, labels[1], labels[0])})


def sales() -> None:
    rng = np.random.default_rng(3)
    rain = rng.gamma(0.8, 6, 365).round(1)
    save("sales", {"rain": rain, "cC#umbrellas": rng.poisson(0.3 + 1.2 * rain)})


def curve() -> None:
    rng = np.random.default_rng(4)
    x = np.sort(rng.uniform(0, 10, 150)).round(2)
    save("curve", {"x": x, "cC#y": (np.sin(x) + 0.5 * rng.normal(size=len(x))).round(2)})


def patients() -> None:
    """Six visits of each patient. The measurements tell the patient better than the illness."""
    rng, count = np.random.default_rng(5), 80
    is_ill, each = rng.permutation(count) < 36, np.arange(count).repeat(6)
    columns = {"mD#patient": np.array([f"P{number + 1:02}" for number in each])}
    for name in "pulse", "pressure", "sugar", "iron":
        level = 5 + rng.normal(size=count) + 0.5 * is_ill
        columns[name] = (level[each] + 0.15 * rng.normal(size=len(each))).round(2)
    save("patients", columns | {"cD#diagnosis": np.where(is_ill[each], "ill", "well")})


def class_list() -> None:
    rows = np.arange(60)
    save("class", {"mS#student id": 640_510_001 + rows, "mD#section": np.where(rows % 2, "B", "A")})


if __name__ == "__main__":
    predictions()
    classes("fraud", "payment", ("honest", "fraud"), ["amount", "distance"], 4000, 40, 1.3)
    classes("spam", "message", ("mail", "spam"), ["links", "capitals"], 1000, 400, 1.6)
    classes(
        "customers",
        "customer",
        ("stays", "leaves"),
        ["complaints", "price", "waiting"],
        1500,
        375,
        0.9,
    )
    sales()
    curve()
    patients()
    class_list()
