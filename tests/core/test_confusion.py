import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from tests.helpers import COUNTS, confusion_of, estimates, make_results, values

SCORES = "Accuracy", "Precision", "Recall", "Specificity", "F1"


def from_counts(tp, fn, fp, tn):
    sizes = tp, fn, fp, tn
    return confusion_of(
        make_results(np.repeat([1, 1, 0, 0], sizes), np.repeat([1, 0, 1, 0], sizes))
    )


def from_names(actual, predicted, classes, positive=""):
    codes = ([classes.index(name) for name in column] for column in (actual, predicted))
    return confusion_of(make_results(*codes, classes=classes), positive)


@st.composite
def labelled_rows(draw, classes):
    label, weight = st.integers(0, classes - 1), st.sampled_from([0.1, 1, 2.7])
    rows = draw(st.lists(st.tuples(label, label, weight), min_size=1, max_size=30))
    actual, predicted, weights = map(np.array, zip(*rows, strict=True))
    return actual, predicted, weights if draw(st.booleans()) else None


@given(st.data(), st.sampled_from([2, 4]))
def test_one_class_against_the_rest_agrees_with_scikit_learn(data, size):
    actual, predicted, weights = data.draw(labelled_rows(size))
    classes, positive = "abcd"[:size], data.draw(st.integers(0, size - 1))
    results = make_results(actual, predicted, classes=list(classes), weights=weights)
    confusion = confusion_of(results, classes[positive])
    pair, options = (actual == positive, predicted == positive), {"sample_weight": weights}
    undefined = {"zero_division": np.nan, **options}
    expected = [
        metrics.accuracy_score(*pair, **options),
        metrics.precision_score(*pair, **undefined),
        metrics.recall_score(*pair, **undefined),
        metrics.recall_score(*pair, pos_label=False, **undefined),
        metrics.f1_score(*pair, **undefined),
    ]
    assert values(confusion, *SCORES) == approx(expected, nan_ok=True)
    matrix = metrics.confusion_matrix(actual, predicted, labels=range(size), **options)
    assert confusion.matrix == approx(matrix)


@given(labelled_rows(5))
def test_macro_averages_agree_with_scikit_learn(rows):
    actual, predicted, weights = rows
    confusion = confusion_of(
        make_results(actual, predicted, classes=list("abcde"), weights=weights)
    )
    *expected, _ = metrics.precision_recall_fscore_support(
        actual, predicted, average="macro", zero_division=0, sample_weight=weights
    )
    accuracy = metrics.accuracy_score(actual, predicted, sample_weight=weights)
    assert values(confusion, "Precision", "Recall", "F1", "Accuracy") == approx(
        [*expected, accuracy]
    )


@pytest.mark.parametrize(
    ("name", "actual", "predicted", "classes"),
    [
        ("two_class_example", "truth", "predicted", ["Class1", "Class2"]),
        ("pathology", "pathology", "scan", ["abnorm", "norm"]),
    ],
)
def test_two_class_reference_values(reference, name, actual, predicted, classes):
    columns, expected = reference(name)
    found = estimates(from_names(columns[actual], columns[predicted], classes, classes[0]))
    for score in *COUNTS, *SCORES:
        assert found[score].value == approx(expected[score.lower()], rel=1e-12)
    for score in "Accuracy", "Recall", "Specificity":
        assert [found[score].low, found[score].high] == approx(
            expected[f"{score.lower()}_wilson95"]
        )


def test_four_class_reference_values(reference):
    columns, expected = reference("hpc_cv")
    confusion = from_names(columns["obs"], columns["pred"], ["VF", "F", "M", "L"])
    found = estimates(confusion)
    for score in SCORES[1:]:
        assert found[score].value == approx(expected[f"{score.lower()}_macro"], rel=1e-12)
    assert [found["Accuracy"].low, found["Accuracy"].high] == approx(expected["accuracy_wilson95"])
    assert confusion.matrix.tolist() == expected["confusion_matrix"]


def test_scores_are_for_the_named_class_not_an_average():
    confusion = from_counts(347, 21767, 708, 87500)
    assert values(confusion, "Precision", "Recall") == approx([0.329, 0.016], abs=5e-4)
    assert confusion.sheet.class_label == "yes"


def test_a_constant_model_is_the_baseline():
    confusion = from_counts(0, 1, 0, 99)
    assert values(confusion, "Accuracy", "Recall", "F1") == [0.99, 0, 0]
    assert estimates(confusion)["Precision"].note == "no row was predicted “yes”"
    assert values(confusion, *SCORES) == approx(values(confusion, *SCORES, row=-1), nan_ok=True)


def test_f1_is_zero_when_precision_and_recall_are():
    assert values(from_counts(0, 1, 1, 1), "F1") == [0]


def test_with_only_positives_specificity_is_undefined():
    confusion = from_counts(5, 0, 0, 0)
    assert values(confusion, "Accuracy", "Specificity") == approx([1, np.nan], nan_ok=True)
    assert estimates(confusion)["Specificity"].note == "every row is “yes”"


def test_an_unused_class_does_not_count_in_an_average():
    confusion = from_names("cbaa", "cbab", list("abcd"))
    assert values(confusion, "F1") == approx([0.778], abs=5e-4)
    assert confusion.sheet.heading(confusion.sheet.shown[-1]) == "F1 (macro)"


def test_an_undefined_member_of_an_average_is_noted():
    note = estimates(from_names("abc", "abb", list("abc")))["Precision"].note
    assert note == "no row was predicted “c”, so that class counts as 0"
