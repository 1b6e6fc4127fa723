"""The methods behind a saved report, each with its source. It names only those that were used."""

from collections.abc import Iterator

from .evaluate import Assessment

SOURCES = {
    "Wilson": (
        "Wilson (1927), Probable inference, the law of succession, and statistical inference. "
        "JASA 22."
    ),
    "Efron": "Efron and Tibshirani (1993), An Introduction to the Bootstrap. Chapman and Hall.",
    "DeLong": (
        "DeLong, DeLong and Clarke-Pearson (1988), Comparing the areas under two or more "
        "correlated receiver operating characteristic curves. Biometrics 44."
    ),
    "Newcombe (2006)": (
        "Newcombe (2006), Confidence intervals for an effect size measure based on the "
        "Mann-Whitney statistic, part 2. Statistics in Medicine 25."
    ),
    "Cox": "Cox (1958), Two further applications of a model for binary regression. Biometrika 45.",
    "Harrell": "Harrell (2015), Regression Modeling Strategies, second edition. Springer.",
    "Vickers": "Vickers and Elkin (2006), Decision curve analysis. Medical Decision Making 26.",
    "Liang": (
        "Liang and Zeger (1986), Longitudinal data analysis using generalized linear models. "
        "Biometrika 73."
    ),
    "Nadeau": (
        "Nadeau and Bengio (2003), Inference for the generalization error. Machine Learning 52."
    ),
    "Holm": (
        "Holm (1979), A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6."
    ),
    "Zou": (
        "Zou and Donner (2008), Construction of confidence limits about effect measures: a "
        "general approach. Statistics in Medicine 27."
    ),
    "Collins": "Collins and others (2024), TRIPOD+AI statement. BMJ 385, e078378.",
}


def methods(result: Assessment, has_benefit: bool, has_subgroups: bool) -> Iterator[str]:
    predictions = result.focus.predictions
    yield (
        "Each score uses all predictions together. A 95% confidence interval contains the "
        "true score for 95% of data sets like this one. It leaves out the variation from "
        "training again."
    )
    shares = (
        "Intervals of shares are those of Wilson (1927). Most others"
        if predictions.classes
        else "Most intervals"
    )
    yield f"{shares} come from a bootstrap (Efron and Tibshirani, 1993)."
    if predictions.probabilistic:
        yield (
            "The interval of AUC is that of DeLong and others (1988), or on few rows that of "
            "Newcombe (2006)."
        )
    if predictions.probabilistic and not result.focus.scale():
        yield (
            "The calibration slope and intercept follow Cox (1958). The smooth calibration "
            "curve is a logistic regression on a restricted cubic spline (Harrell, 2015)."
        )
    if has_benefit:
        yield "The decision curve shows the net benefit of Vickers and Elkin (2006)."
    if predictions.sample.groups is not None:
        units = "blocks of time" if predictions.is_rolling else "groups"
        yield f"Standard errors are those of whole {units} (Liang and Zeger, 1986)."
    if result.focus.predictions.record(result.focus.model.name).tuned_here:
        yield (
            "A score that is expected on new data comes from repeating the tuning without "
            "each fold, and scoring that fold."
        )
    if method := result.comparison.method():
        yield f"A p-value is the chance that equally good models would differ this much. {method}"
    if has_subgroups:
        yield (
            "A subgroup's gap is its score less that of all other rows. Its interval follows "
            "Zou and Donner (2008), and its p-value has Holm's correction for the number of "
            "subgroups."
        )
    yield (
        "The checklist is that of Collins and others (2024). The limits of the checks are "
        "rules of thumb."
    )


def sources(paragraphs: list[str]) -> list[str]:
    """The works that these paragraphs name."""
    return sorted(
        source for name, source in SOURCES.items() if any(name in words for words in paragraphs)
    )
