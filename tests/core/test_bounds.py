import math

import numpy as np
import pytest
from scipy import stats

from selective.core.bounds import lower_bound, lower_tail, passes, upper_bound, upper_bounds
from tests.support import REFERENCE


@pytest.mark.parametrize("case", REFERENCE["upper_bound"])
def test_reference_bounds(case):
    assert upper_bound(case["errors"], case["accepted"], case["level"]) == pytest.approx(case["bound"], rel=1e-9)


@pytest.mark.parametrize("level", [0.5, 0.05, 1e-12, 1e-100])
def test_the_tail_at_the_bound_is_the_level(level):
    errors = np.array([0, 1, 998, 999, 1000, 999, 10**6])
    accepted = np.array([500, 900, 280474, 280474, 280474, 10**9, 10**9])
    assert stats.binom.cdf(errors, accepted, upper_bounds(errors, accepted, level)) == pytest.approx(
        level, rel=1e-5, abs=0
    )


def test_both_bounds_match_the_exact_interval():
    interval = stats.binomtest(7, 120).proportion_ci(0.9)
    assert (lower_bound(7, 120, 0.05), upper_bound(7, 120, 0.05)) == pytest.approx((interval.low, interval.high))


def test_passing_means_the_bound_is_within_epsilon():
    errors = np.arange(201)
    assert (passes(errors, 200, 0.1, 0.01) == (upper_bounds(errors, 200, 0.01) <= 0.1)).all()


def test_nothing_accepted_never_passes():
    assert not passes(0, 0, 0.99, 0.5)


def test_the_tail_keeps_its_digits_at_a_billion_rows():
    # Summed term by term in logarithms, which owes nothing to the incomplete beta function.
    rows, rate = 10**9, 1e-8
    logs = np.cumsum(
        [rows * math.log1p(-rate), *(math.log((rows - k) / (k + 1) * rate / (1 - rate)) for k in range(4))]
    )
    assert lower_tail(4, rows, rate) == pytest.approx(np.exp(logs).sum(), rel=1e-9)
