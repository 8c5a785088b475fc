"""The advice in a refusal works when it is followed."""

import numpy as np
import pytest

import selective
from selective.core.methods import METHODS
from selective.core.refusal import first_where, fresh_chance
from selective.core.samples.counts import count_rows
from tests.support import calibrated_rows


def certifies(scores, correct, copies, **options):
    return selective.certify(scores, correct, counts=np.full(len(scores), copies), **options).certified


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_repeating_the_rows_up_to_rows_needed_certifies(method):
    advised = 0
    for seed in range(12):
        scores, correct = calibrated_rows(rows := 40 + 45 * seed, seed)
        result = selective.certify(scores, correct, epsilon=0.015, method=method)
        if result.rows_needed:
            advised += 1
            assert certifies(scores, correct, result.rows_needed / rows, epsilon=0.015, method=method)
            assert result.fewest_rows or not certifies(
                scores, correct, result.rows_needed // rows // 2, epsilon=0.015, method=method
            )
            assert result.rows_needed >= (result.fewest_rows or 0)
        if fewer := result.uniform_rows_needed:
            assert certifies(scores, correct, fewer / rows, epsilon=0.015, method="uniform")
            assert fewer < result.rows_needed
    assert advised >= 5


def test_no_size_is_named_if_the_search_would_never_get_there():
    # The two errors are the most confident rows, and the FDR is under ε only below the median.
    result = selective.certify(np.arange(50), np.arange(50) < 48, epsilon=0.05)
    assert (result.reason, result.rows_needed, result.rows_needed_chance) == ("too_few_rows", None, None)
    assert certifies(np.arange(50), np.arange(50) < 48, result.uniform_rows_needed / 50, method="uniform")


def test_a_few_right_rows_promise_little():
    result = selective.certify(np.arange(15), np.ones(15), epsilon=0.01)
    assert (result.rows_needed, result.fewest_rows, result.uniform_rows_needed) == (1073, 1073, 299)
    assert result.rows_needed_chance < 0.25


@pytest.mark.parametrize(("name", "rows"), [("sgr", 300), ("scan", 650), ("uniform", 150), ("walk", 150)])
@pytest.mark.slow
def test_with_well_known_rates_the_chance_is_that_of_fresh_samples(name, rows):
    method = METHODS[name]
    population = count_rows(*calibrated_rows(200_000))
    fresh = [method.threshold(count_rows(*calibrated_rows(rows, seed)), 0.05, 0.05) is not None for seed in range(300)]
    assert 0.05 < np.mean(fresh) < 0.95
    # Three standard errors of the difference between 200 and 300 trials.
    assert fresh_chance(population, rows, 0.05, 0.05, method) == pytest.approx(np.mean(fresh), abs=0.14)


def test_first_where_finds_every_position():
    assert [first_where(range(300), lambda value, at=at: value >= at) for at in range(301)] == [*range(300), None]


def test_a_size_too_large_to_simulate_has_no_chance():
    result = selective.certify([1], [1], epsilon=1e-30)
    assert (result.rows_needed > 10**30, result.rows_needed_chance) == (True, None)
