"""Gaffke's test against exact rational values and the binomial tail."""

from fractions import Fraction
from math import prod

import numpy as np
import pytest
from scipy import stats

from selective.core.samples import pooling
from selective.core.samples.gaffke import Units, p_value


def exact_p(values):
    """For distinct values, top among them."""
    return float(sum(prod(z / (z - other) for other in values if other != z) for z in values if z > 0))


def plain(errors, accepted):
    return Units(np.array([1.0, 0.0]), np.ones(2), np.array([errors, accepted - errors], dtype=float), 1, 1)


@pytest.mark.parametrize(("units", "positive"), [(8, 0), (12, 1), (22, 3), (60, 2), (150, 10)])
def test_p_matches_exact_rationals(units, positive):
    rng = np.random.default_rng(units)
    values = [Fraction(int(n), 10_000) for n in rng.choice(9000, units, replace=False) + 1]
    values = values[:positive] + [-value for value in values[positive:]]
    found = p_value(np.array(values, dtype=float), np.ones(units), 1.0)
    assert found < 0.3
    assert found == pytest.approx(exact_p([*values, Fraction(1)]), rel=1e-8 if units < 24 else 1e-5)


@pytest.mark.parametrize(
    ("values", "counts", "top", "expected"),
    [
        ([-0.1, 0.4, 0.9], [80, 4, 1], 0.9, 0.01331982511785089),
        ([-2.0, -1.0, 3.0, 8.0], [150, 30, 6, 2], 18.0, 2.615627925083446e-07),
        ([-0.2, -0.15, -0.1, -0.05, 0.1], [1, 1, 1, 1, 1], 0.8, 1.0),
    ],
)
def test_p_with_repeated_values(values, counts, top, expected):
    assert p_value(np.array(values), np.array(counts, dtype=float), top) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("errors", "accepted", "epsilon"),
    [(0, 1000, 0.01), (10, 300, 0.05), (1, 100_000, 1e-4), (3, 9, 0.9), (999, 280_474, 0.004), (10**7, 10**9, 0.01002)],
)
def test_on_plain_rows_p_is_the_binomial_tail(errors, accepted, epsilon):
    tail = stats.binom.cdf(errors, accepted, epsilon)
    assert plain(errors, accepted).p_value(epsilon) == pytest.approx(tail, rel=1e-7)


@pytest.mark.parametrize(("errors", "accepted"), [(0, 1), (1, 1), (0, 50), (3, 40), (39, 40), (999, 280_474)])
@pytest.mark.parametrize("level", [0.05, 1e-9])
def test_on_plain_rows_the_bounds_are_clopper_and_pearsons(errors, accepted, level):
    units = plain(errors, accepted)
    upper, lower = units.upper_bound(level), units.lower_bound(level)
    # Each lies between a rate that the binomial tail rejects and one that it does not.
    assert stats.binom.cdf(errors, accepted, upper * (1 - 1e-7)) > level
    assert upper > 1 - 1e-7 or stats.binom.cdf(errors, accepted, upper * (1 + 1e-7)) < level
    assert stats.binom.sf(errors - 1, accepted, lower + 1e-7) > level
    assert lower < 1e-7 or stats.binom.sf(errors - 1, accepted, lower - 1e-7) < level


@pytest.mark.parametrize("graded", [False, True])
@pytest.mark.parametrize("spread", [0.02, 1.5])
@pytest.mark.slow
def test_pooling_many_units_barely_moves_p(graded, spread, monkeypatch):
    rng = np.random.default_rng(4)
    sizes = rng.lognormal(0, spread, 12_000)
    losses = sizes * (rng.beta(0.3, 5, len(sizes)) if graded else rng.random(len(sizes)) < 0.03)
    pooled = Units(*pooling.pool_units(losses, sizes, np.ones(len(sizes))), sizes.max(), sizes.max())
    assert len(pooled.sizes) != len(sizes)
    bound = pooled.upper_bound(0.001)
    monkeypatch.setattr(pooling, "_FEW_VALUES", len(sizes))
    whole = Units(losses, sizes, np.ones(len(sizes)), sizes.max(), sizes.max())
    assert whole.p_value(bound) == pytest.approx(0.001, rel=1e-4)
