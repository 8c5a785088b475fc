import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import selective
from selective.core.inspection import inspect_threshold
from selective.core.methods import method_named
from selective.core.methods.passing import lowest_passing
from selective.core.samples.counts import count_rows
from tests.support import METHODS, calibrated_rows, passes_by_hand, recount, sgr_by_hand

# Samples without an error make the arithmetic plain.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the")


@pytest.mark.parametrize(("rows", "digits"), [(1, None), (2, None), (64, 1), (65, None), (700, 2), (3000, None)])
@pytest.mark.parametrize("epsilon", [0.05, 0.2, 0.9])
def test_sgr_matches_the_published_algorithm(rows, digits, epsilon):
    scores, correct = calibrated_rows(rows, rows, digits)
    assert selective.certify(scores, correct, epsilon=epsilon).threshold == sgr_by_hand(scores, correct, epsilon, 0.05)


@pytest.mark.parametrize("method", ["scan", "uniform"])
def test_the_lowest_passing_score_is_chosen_and_the_bound_is_epsilon(method):
    scores, correct = calibrated_rows(1500, digits=3)
    result = selective.certify(scores, correct, epsilon=0.08, method=method)
    assert result.threshold == next(
        s for s in np.unique(scores) if passes_by_hand(scores, correct, s, 0.08, result.level)
    )
    assert result.bound == 0.08


def test_the_fields_of_a_certificate():
    scores, correct = calibrated_rows(3000)
    result = selective.certify(scores, correct)
    errors, accepted = recount(scores, correct, result.threshold)
    assert (result.errors, result.accepted, result.coverage) == (errors, accepted, accepted / 3000)
    assert (result.rows, result.total_errors, result.level, len(result.steps)) == (
        3000,
        (~correct).sum(),
        0.05 / 12,
        12,
    )
    assert result.bound == pytest.approx(stats.beta.isf(result.level, errors + 1, accepted - errors))
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.threshold = 0


def test_predict_answers_from_the_threshold_up():
    result = selective.certify(*calibrated_rows(3000))
    scores = [result.threshold, np.nextafter(result.threshold, 0), np.nan, None, np.inf]
    assert result.predict(scores, [1, 2, 3, 4, 5]).tolist() == [1, "IDK", "IDK", "IDK", "IDK"]
    assert result.predict([0.0], ["a"], abstain=None).tolist() == [None]


def test_float32_scores_are_not_rounded_onto_the_threshold():
    result = dataclasses.replace(selective.certify(*calibrated_rows(3000)), threshold=float(np.float32(0.9)) + 1e-12)
    assert not result.accepts(np.array([0.9], dtype=np.float32))[0]


def test_an_uncertainty_keeps_its_units():
    scores, correct = calibrated_rows(3000)
    usual, turned = selective.certify(scores, correct), selective.certify(-scores, correct, lower_is_better=True)
    assert (turned.threshold, turned.comparison) == (-usual.threshold, "<=")
    assert turned.accepts(-scores).sum() == usual.accepted


def test_the_callers_arrays_are_left_alone():
    scores, correct = calibrated_rows(100)
    before = scores.copy()
    selective.certify(pd.Series(scores), pd.Series(correct), lower_is_better=True)
    selective.certify(scores, correct, lower_is_better=True)
    assert (scores == before).all()


def test_a_refusal_accepts_nothing_and_keeps_the_last_step():
    result = selective.certify(np.arange(1000), np.arange(1000) % 2, epsilon=0.1)
    assert (result.certified, result.threshold, result.bound, result.coverage) == (False, None, None, 0)
    assert (result.reason, result.rows_needed) == ("too_many_errors", None)
    assert result.steps[-1].bound > 0.1
    assert result.predict([999], ["a"]).tolist() == ["IDK"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.05), (0.01, 0.001), (0.6, 0.4), (0.001, 0.05)])
def test_fewest_rows_is_where_clean_files_start_to_certify(method, epsilon, delta):
    needed = method_named(method).fewest_rows(epsilon, delta)

    def certified(rows):
        return selective.certify(np.arange(rows), np.ones(rows), epsilon=epsilon, delta=delta, method=method).certified

    assert certified(needed)
    assert needed == 1 or not certified(needed - 1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [10, 150, 2000])
def test_the_suggested_epsilon_passes_and_is_near(method, rows):
    scores, correct = calibrated_rows(rows)
    suggested = selective.certify(scores, correct, epsilon=0.001, method=method).suggested_epsilon
    assert selective.certify(scores, correct, epsilon=suggested, method=method).certified
    assert not selective.certify(scores, correct, epsilon=suggested * 0.88, method=method).certified


def test_a_low_rate_on_too_few_rows_says_how_many_would_do():
    correct = np.arange(500) % 25 != 0
    result = selective.certify(np.zeros(500), correct)
    assert result.reason == "too_few_rows"
    rows = result.rows_needed
    assert selective.certify([0], [rows - rows // 25], counts=[rows]).certified


def test_a_search_that_walks_away_is_told_apart():
    scores, correct = np.arange(60.0), np.ones(60)
    result = selective.certify(scores, correct, epsilon=0.1)
    assert (result.reason, result.rows_needed) == ("search_missed", 93)
    assert lowest_passing(count_rows(scores, correct), result.epsilon, result.level) == 0


@pytest.mark.parametrize(("method", "covered"), [("sgr", False), ("scan", True), ("uniform", True)])
def test_only_some_methods_cover_a_threshold_picked_after_looking(method, covered):
    scores, correct = calibrated_rows(5000)
    counts, result = count_rows(scores, correct), selective.certify(scores, correct, method=method)
    assert inspect_threshold(counts, result, 0.97)[-2:] == (True, covered)
    assert inspect_threshold(counts, result, result.threshold).covered
    assert not inspect_threshold(counts, result, 0.5).covered


@pytest.mark.parametrize(
    ("scores", "correct", "options", "message"),
    [
        ([], [], {}, "no rows"),
        ([1, np.nan], [1, 1], {}, "position 1"),
        ([-np.inf, 1], [1, 1], {}, "finite"),
        ([1, 2], [1], {}, "correct has 1"),
        ([1, 2], [1, 2], {}, "0 and 1"),
        ([1, 2], [1, None], {}, "0 and 1"),
        ([1], ["False"], {}, "numbers"),
        ([[1, 2]], [1], {}, "one value per row"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 1], {}, "finite"),
        ([1], [1], {"epsilon": 5}, "0.05 means 5%"),
        ([1], [1], {"epsilon": np.nan}, "finite"),
        ([1], [1], {"delta": 0.95}, "at most 0.5"),
        ([1], [1], {"method": "best"}, "sgr, scan, uniform"),
        ([1], [3], {"counts": [2]}, "exceed"),
        ([1], [1], {"counts": [1.5]}, "whole"),
        ([1], [0], {"counts": [0]}, "add up"),
    ],
)
def test_bad_arguments_are_named(scores, correct, options, message):
    with pytest.raises(selective.InputError, match=message):
        selective.certify(scores, correct, **options)


@pytest.mark.parametrize("delta", [0.05, 0.01, 0.009, 1e-6])
@pytest.mark.parametrize("rows", [150, 30_000])
def test_sgr_lacks_a_proof_at_a_small_delta_if_its_level_is_above_uniforms(rows, delta):
    sgr, uniform = (selective.certify(*calibrated_rows(rows), delta=delta, method=name) for name in ("sgr", "uniform"))
    assert sgr.lacks_proof == (delta < 0.01 and sgr.level > uniform.level)
    assert sgr.lacks_proof == (delta < 0.01 and rows == 30_000)
    assert not uniform.lacks_proof
