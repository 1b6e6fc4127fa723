"""Situations in which a student picks a metric, and is told why it fits or does not."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Situation:
    """`reasons` has the metrics to pick from, each with why it is or is not the `best`."""

    title: str
    story: str
    best: str
    reasons: dict[str, str]

    def verdict(self, picked: str) -> str:
        return f"{'Yes' if picked == self.best else 'Not the best'}. {self.reasons[picked]}"


SITUATIONS = (
    Situation(
        "Cancer screening",
        (
            "One person in 200 has the cancer. A missed cancer can kill, while a false alarm "
            "leads only to a second test."
        ),
        "Recall",
        {
            "Accuracy": "A test that calls everybody healthy gets 99.5% and finds nobody.",
            "Precision": "It ignores the people who were missed, and they matter most here.",
            "Recall": (
                "It is the share of the ill who are found. Read specificity beside it, "
                "because calling everybody ill gives a recall of 100%."
            ),
            "RMSE": "It is for predicting a number, and this test predicts a class.",
        },
    ),
    Situation(
        "Spam filter",
        (
            "Mail that is called spam is deleted. Losing a real message is much worse than seeing "
            "some spam."
        ),
        "Precision",
        {
            "Accuracy": "It counts a lost message the same as one piece of spam that gets through.",
            "Precision": (
                "It is the share of the deleted mail that really was spam. Read recall beside "
                "it, to see how much spam is caught."
            ),
            "Recall": "A filter that deletes all mail gets 100%.",
            "MAE": "It is for predicting a number, and this filter predicts a class.",
        },
    ),
    Situation(
        "House prices",
        (
            "Prices run from 50,000 to 5 million. An error of 20,000 is serious for a cheap "
            "house, and small for an expensive one."
        ),
        "MAPE",
        {
            "Accuracy": "It is for classes. A predicted price is almost never exactly right.",
            "MAE": "It counts 20,000 the same for every house.",
            "MAPE": (
                "It takes each error in percent of the price. That is safe here, because no "
                "price is near 0."
            ),
            "RMSE": "The errors on a few expensive houses would decide it.",
        },
    ),
    Situation(
        "Whom to call first",
        (
            "A bank calls its customers in order, from the most to the least likely to leave. It "
            "does not yet know how many it can call."
        ),
        "ROC AUC",
        {
            "Accuracy": "It judges one threshold, and says nothing about the order.",
            "Brier score": "It asks for exact probabilities, and the bank needs only the order.",
            "Recall": "It depends on how many are called, which is not known yet.",
            "ROC AUC": "It judges the whole order, whatever the threshold.",
        },
    ),
    Situation(
        "Chance of rain",
        "A forecast says “70% chance of rain”. Farmers use the number itself to decide what to do.",
        "Brier score",
        {
            "Accuracy": "It treats 51% and 99% as the same forecast.",
            "Brier score": "It is lowest for probabilities that are both confident and right.",
            "Precision": "It needs a yes or a no, and so loses the probability.",
            "ROC AUC": "It stays the same if every probability is halved.",
        },
    ),
    Situation(
        "River level",
        (
            "A model predicts a river's level. One error of 2 metres is much worse than twenty "
            "errors of 10 centimetres."
        ),
        "RMSE",
        {
            "MAE": "It scores both cases the same, because the errors add up to 2 metres in each.",
            "MAPE": "It makes errors at low water count most, but floods matter most.",
            "Recall": "It is for classes, and this model predicts a number.",
            "RMSE": (
                "It squares the errors, so one large error counts for more than many small ones."
            ),
        },
    ),
    Situation(
        "Daily sales",
        (
            "A shop predicts how many umbrellas it will sell. On many days it sells none. Each "
            "umbrella too many or too few costs the same."
        ),
        "MAE",
        {
            "MAE": "It is the average number of umbrellas by which the prediction is wrong.",
            "MAPE": "It divides by the actual value, so it is undefined on a day with no sales.",
            "Precision": "It is for classes, and this model predicts a number.",
            "RMSE": "It gives large errors extra weight, but here every umbrella costs the same.",
        },
    ),
)
