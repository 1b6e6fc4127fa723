"""Print doc/metrics.md, which is made from the metrics' definitions."""

import re
from collections.abc import Iterator

from orangecontrib.modeleval.core.data.costs import CostMatrix
from orangecontrib.modeleval.core.metrics.base.metric import Metric
from orangecontrib.modeleval.core.metrics.labels.costs import many_class_costs
from orangecontrib.modeleval.core.metrics.labels.definitions import (
    CELLS,
    FALSE_POSITIVE_RATE,
    FLAGGED,
    LABEL_SCORES,
    PREVALENCE,
    f_beta,
)
from orangecontrib.modeleval.core.metrics.labels.likelihood_ratios import LIKELIHOOD_RATIOS
from orangecontrib.modeleval.core.metrics.labels.net_benefit import NET_BENEFIT
from orangecontrib.modeleval.core.metrics.labels.weighted_kappa import WEIGHTED_KAPPAS
from orangecontrib.modeleval.core.metrics.probabilities.definitions import PROBABILITY_METRICS
from orangecontrib.modeleval.core.metrics.ranking.definitions import RANKING_METRICS
from orangecontrib.modeleval.core.metrics.ranking.roc_summaries import ROC_SUMMARIES
from orangecontrib.modeleval.core.metrics.regression.definitions import REGRESSION_METRICS
from orangecontrib.modeleval.core.tables.cell_text import Formatter
from orangecontrib.modeleval.core.tables.explanation import definition, facts
from orangecontrib.modeleval.core.thresholds.objectives import THRESHOLD

FAMILIES = {
    "A number for each row": REGRESSION_METRICS,
    "A class for each row": (*LABEL_SCORES, *LIKELIHOOD_RATIOS, *WEIGHTED_KAPPAS, *CELLS),
    "A decision with costs": (
        *many_class_costs(CostMatrix({}, 2)),
        f_beta(2),
        NET_BENEFIT,
        FLAGGED,
        FALSE_POSITIVE_RATE,
        PREVALENCE,
        THRESHOLD,
    ),
    "A ranking of the rows": (*RANKING_METRICS, *ROC_SUMMARIES),
    "Probabilities": PROBABILITY_METRICS,
}
FORMATTER = Formatter("positive", "negative", "the target")
START = """# Metrics

Start from what the model must give, and take the first score whose case is yours.
[Evaluation Report](widgets/evaluation-report.md) makes that choice for you, and
[Methods](methods.md) has the averages and [intervals](intervals.md). `make docs` writes this
page from the definitions that the widgets use.

## Which metric when
"""


def anchor(metric: Metric) -> str:
    """Our own, since GitHub and the F1 help make different ones from a heading such as “LR+”."""
    words = metric.key.lower().replace("lr+", "lr plus").replace("lr-", "lr minus")
    return "-".join(("score", *re.findall(r"[a-z0-9]+", words)))


def entry(metric: Metric) -> Iterator[str]:
    yield f'\n<a id="{anchor(metric)}"></a>'
    yield f"\n### {metric.label}\n\n`{definition(FORMATTER, metric)[0]}`\n\n{metric.meaning}\n"
    yield from (f"- *{label}* {words}" for label, words in facts(FORMATTER, metric))
    if metric.undefined != Metric.undefined:
        yield f"- *Undefined when:* {metric.undefined.format(positive=FORMATTER.positive)}."


def page() -> str:
    lines = [START, "| The model gives | Prefer | When |", "|---|---|---|"]
    for family, metrics in FAMILIES.items():
        for place, metric in enumerate(
            m for m in metrics if m.better and m.unit not in ("rows", "total cost")
        ):
            link = f"[{metric.label}](#{anchor(metric)})"
            lines.append(f"| {family * (place == 0)} | {link} | {metric.prefer} |")
    for family, metrics in FAMILIES.items():
        lines += [f"\n## {family}", *(line for metric in metrics for line in entry(metric))]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(), end="")
