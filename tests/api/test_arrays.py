"""The library on the things that people really pass it."""

import inspect

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import selective
from tests.support import calibrated_rows, recount

# Samples without an error make the arithmetic plain.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the", "ignore:The score alone decides")

SCORES, CORRECT = calibrated_rows(2000, digits=3)
FRAME = pd.DataFrame({"score": SCORES, "correct": CORRECT, "group": np.arange(2000) % 2, "weight": 1.0})
SORTED = FRAME.sort_values("score")


@pytest.mark.parametrize(
    "call",
    [
        lambda: selective.certify(SORTED.score, FRAME.correct),
        lambda: selective.certify(FRAME.score, FRAME.correct, weights=SORTED.weight),
        lambda: selective.certify_best(SORTED[["score", "weight"]], FRAME.correct),
        lambda: selective.check_threshold(FRAME[["score"]], SORTED.correct, threshold=0.9),
        lambda: selective.certify_groups(SCORES, FRAME.correct, SORTED.group),
        lambda: selective.describe_groups(FRAME.score, CORRECT, SORTED.group, threshold=0.9)["0"],
    ],
)
def test_series_in_different_orders_are_warned_of_and_recorded(call):
    with pytest.warns(UserWarning, match="same index labels in different orders") as caught:
        result = call()
    assert (result.warnings, caught[0].filename) == ((str(caught[0].message),), __file__)


def test_answering_warns_too():
    single, grouped = selective.certify(SCORES, CORRECT), selective.certify_groups(SCORES, CORRECT, FRAME.group)
    with pytest.warns(UserWarning, match="paired by position") as caught:
        single.predict(SORTED.score, FRAME.group)
        grouped.accepts(SORTED.score, FRAME.group)
        grouped.predict(SORTED.score, SORTED.group, FRAME.group)
    assert len(caught) == 3


@pytest.mark.filterwarnings("error")
def test_series_that_agree_or_share_no_labels_are_not():
    assert not selective.certify(SORTED.score, SORTED.correct).warnings
    assert not selective.certify(FRAME.score[1000:].reset_index(drop=True), FRAME.correct[1000:]).warnings


def test_a_one_column_frame_is_its_column():
    result = selective.certify(FRAME[["score"]], FRAME[["correct"]])
    assert result == selective.certify(SCORES, CORRECT)
    assert result.predict(pd.DataFrame([1, 0]), pd.DataFrame(["a", "b"])).tolist() == ["a", "IDK"]


@pytest.mark.parametrize("dtype", [bool, object, "boolean"])
def test_with_counts_true_means_that_all_were_right(dtype):
    assert selective.certify([0.9, 0.1], pd.Series([True, False], dtype=dtype), counts=[500, 20]).total_errors == 20


def test_masked_values_are_missing():
    hidden = np.arange(2000) % 3 > 0
    with pytest.raises(selective.InputError, match="position 1"):
        selective.certify(SCORES, np.ma.array(CORRECT, mask=hidden))
    assert selective.certify(SCORES, np.ma.array(CORRECT, mask=hidden), judge=CORRECT).evidence.labelled == 667
    scores, predictions = np.ma.array([1, 1, 1], mask=[0, 1, 0]), np.ma.array(["a", "b", "c"], mask=[0, 0, 1])
    assert selective.certify(SCORES, CORRECT).predict(scores, predictions).tolist() == ["a", "IDK", None]


@pytest.mark.parametrize("lower", [["doubt"], {"doubt": True, "noise": False}, "doubt"])
def test_the_best_candidate_is_certified_at_its_share_of_delta(lower):
    candidates = {"noise": np.arange(2000), "doubt": -SCORES, "same": SCORES}
    best = selective.certify_best(candidates, CORRECT, lower_is_better=lower)
    alone = selective.certify(-SCORES, CORRECT, delta=0.05 / 3, lower_is_better=True)
    assert (best.chosen, best.candidates["doubt"], list(best.candidates)) == ("doubt", alone, list(candidates))
    assert (best.threshold, best.comparison, best.delta) == (alone.threshold, "<=", 0.05)


def test_candidates_may_be_models_with_their_own_answers():
    best = selective.certify_best({"small": SCORES, "large": SCORES[:500]}, {"large": np.ones(500), "small": CORRECT})
    assert (best.chosen, best.rows) == ("large", 500)


@pytest.mark.slow
def test_one_scores_bins_do_not_limit_the_weights_of_another():
    options = {"weights": np.where(SCORES > 0.7, 1, 40), "epsilon": 0.1}
    best = selective.certify_best({"a": SCORES, "b": SCORES**2}, CORRECT, weights_by_score=True, **options)
    assert best.tested == selective.certify(SCORES, CORRECT, delta=0.025, **options).tested


@pytest.mark.parametrize(
    ("scores", "correct", "options", "message"),
    [
        ({}, [1], {}, "no candidates"),
        ([1], [1], {}, "must map"),
        ({1: [1], "1": [1]}, [1], {}, "same name"),
        ({"a": [1], "b": [np.nan]}, [1], {}, "candidate 'b': scores must be finite"),
        ({"a": [1]}, {"b": [1]}, {}, "correct has no entry"),
        ({"a": [1]}, [1], {"lower_is_better": ["b"]}, "names 'b'"),
    ],
)
def test_bad_candidates_are_named(scores, correct, options, message):
    with pytest.raises(selective.InputError, match=message):
        selective.certify_best(scores, correct, **options)


def test_the_curve_matches_a_recount():
    table = selective.curve(-SCORES, CORRECT, method="scan", lower_is_better=True)
    assert list(table) == ["threshold", "accepted", "errors", "fdr", "bound", "coverage", "passes"]
    assert table.threshold.tolist() == (-np.unique(SCORES)).tolist()
    errors, accepted = np.transpose([recount(SCORES, CORRECT, -threshold) for threshold in table.threshold])
    bounds = stats.beta.isf(0.05 / 2000, errors + 1, accepted - errors)
    expected = [accepted, errors, errors / accepted, bounds, accepted / 2000, bounds <= 0.05]
    assert table.to_numpy(float)[:, 1:] == pytest.approx(np.transpose(expected))


def test_with_evidence_the_curve_passes_only_where_walk_did():
    weights = 1 + np.arange(2000) % 3
    table, result = (function(SCORES, CORRECT, weights=weights) for function in (selective.curve, selective.certify))
    assert set(table.dropna().threshold) == {stop.threshold for stop in result.tested}
    loosest = table[table.passes].iloc[0]
    assert (loosest.threshold, loosest.fdr, loosest.coverage) == (result.threshold, result.fdr, result.coverage)


def test_weights_count_in_the_areas_as_repeats_do():
    repeats = 1 + np.arange(2000) % 3
    repeated = selective.areas(np.repeat(SCORES, repeats), np.repeat(CORRECT, repeats))
    assert selective.areas(SCORES, CORRECT, weights=repeats) == pytest.approx(repeated)


MATRIX = [[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("classes", "labels", "expected"),
    [
        (["dog", "cat"], pd.Categorical(["cat", "bird", "dog"]), [True, False, True]),
        ([0, 1], [True, True, False], [True, False, True]),
        ([7, 3], np.array([3.0, np.nan, 3.0]), [1, np.nan, 0]),
    ],
)
def test_probabilities_become_scores_and_correctness(classes, labels, expected):
    np.testing.assert_array_equal(selective.from_probabilities(MATRIX, classes, labels), [[0.8, 0.6, 0.5], expected])


@pytest.mark.parametrize(
    ("matrix", "classes", "labels", "message"),
    [
        (MATRIX, [0, 1], ["no", "no", "yes"], "No label is one of the classes"),
        (MATRIX, [0, 1, 2], [0, 1, 2], "shape"),
        ([0.8, 0.4, 0.5], [0, 1], [0, 1, 1], "shape"),
        (MATRIX, [1, 1.0], [1, 1, 1], "different class"),
        ([[2.5, -1]], [0, 1], [0], "between 0 and 1"),
    ],
)
def test_bad_probabilities_are_named(matrix, classes, labels, message):
    with pytest.raises(selective.InputError, match=message):
        selective.from_probabilities(matrix, classes, labels)


@pytest.mark.parametrize("keyword", ["epsilom", "groups"])
def test_a_keyword_that_a_function_lacks_is_refused_by_name(keyword):
    with pytest.raises(TypeError, match=rf"^certify\(\) got an unexpected keyword argument '{keyword}'"):
        selective.certify(SCORES, CORRECT, **{keyword: FRAME.group})


def test_help_shows_the_shared_keywords_with_their_defaults():
    parameters = inspect.signature(selective.curve).parameters
    assert str(parameters["partial_credit"]) == "partial_credit: bool = False"
    assert {each.kind for each in list(parameters.values())[2:]} == {inspect.Parameter.KEYWORD_ONLY}
