import numpy as np
import pytest
from scipy import special, stats

import selective
from selective.core.methods import uniform
from selective.core.methods.crossing import cross, first_passing_lengths
from tests.support import REFERENCE, cross_by_hand

# Samples without an error make the arithmetic plain.
pytestmark = pytest.mark.filterwarnings("ignore:Not one of the")


@pytest.mark.parametrize("case", REFERENCE["cross"])
def test_reference_cross(case):
    assert cross(case["n"], case["epsilon"], case["level"], exact_errors=5000) == pytest.approx(case["cross"], rel=1e-7)


@pytest.mark.parametrize("case", REFERENCE["uniform_level"])
def test_reference_levels(case):
    assert uniform.level(case["n"], case["epsilon"], case["delta"]) == pytest.approx(case["level"], rel=1e-3)


@pytest.mark.parametrize("rows", [1, 30, 400])
@pytest.mark.parametrize("epsilon", [0.003, 0.1, 0.5, 0.97])
@pytest.mark.parametrize("level", [1e-15, 0.004, 0.45])
@pytest.mark.slow
def test_cross_matches_a_row_by_row_program(rows, epsilon, level):
    expected = pytest.approx(cross_by_hand(rows, epsilon, level), rel=1e-9, abs=0)
    assert cross(rows, epsilon, level) == expected
    assert cross(rows, epsilon, level, longest=1024) == expected


@pytest.mark.parametrize("epsilon", [1e-6, 0.05, 0.9])
@pytest.mark.parametrize("level", [1e-20, 1e-4, 0.02, 0.4])
@pytest.mark.parametrize(("exact_errors", "expected_errors"), [(4, 900), (64, 300), (512, 2000)])
@pytest.mark.slow
def test_the_large_sample_bound_is_never_below_the_exact_value(epsilon, level, exact_errors, expected_errors):
    rows = int(expected_errors / epsilon)
    assert cross(rows, epsilon, level, exact_errors) >= cross(rows, epsilon, level, 10**4)


@pytest.mark.parametrize("epsilon", [1e-5, 0.05, 0.8])
@pytest.mark.parametrize("level", [1e-12, 0.003, 0.4])
def test_passing_implies_the_zubkov_serov_divergence(epsilon, level):
    lengths = first_passing_lengths(10**9, epsilon, level, 2000)
    errors = np.arange(len(lengths))
    assert (stats.binom.cdf(errors, lengths, epsilon) <= level * (1 + 1e-9)).all()
    assert (stats.binom.cdf(errors, lengths - 1, epsilon) > level * (1 - 1e-9)).all()
    divergence = special.rel_entr(errors / lengths, epsilon) + special.rel_entr(1 - errors / lengths, 1 - epsilon)
    assert (lengths * divergence >= stats.norm.ppf(level) ** 2 / 2).all()


def test_29_right_rows_are_the_fewest():
    results = [selective.certify(np.arange(n), np.ones(n), epsilon=0.1, method="uniform") for n in range(1, 30)]
    assert [result.certified for result in results] == [False] * 28 + [True]
    assert {result.rows_needed for result in results[:-1]} == {29}


@pytest.mark.parametrize("rows", [1, 2, 10, 28, 29, 47, 120, 333])
@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.05), (0.5, 0.5), (0.5, 0.25), (0.99, 1e-9)])
@pytest.mark.slow
def test_the_level_is_safe_and_nearly_the_best(rows, epsilon, delta):
    level = uniform.level(rows, epsilon, delta)
    assert cross_by_hand(rows, epsilon, level) <= delta
    assert level > 0.499 or cross_by_hand(rows, epsilon, level * 1.002) > delta * (1 - 1e-9)


@pytest.mark.parametrize("rows", [1, 1000, 10**6, 10**9])
@pytest.mark.parametrize("epsilon", [1e-9, 1e-4, 0.5, 0.999999])
@pytest.mark.parametrize("delta", [1e-30, 0.5])
@pytest.mark.slow
def test_extreme_settings_on_counts(rows, epsilon, delta):
    result = selective.certify([1.0], [rows], counts=[rows], epsilon=epsilon, delta=delta, method="uniform")
    assert 0.999 * min(delta / rows, 0.5) <= result.level < 0.5
    assert cross(rows, epsilon, result.level) <= delta or result.level <= delta / rows
    assert result.certified == (rows * np.log1p(-epsilon) <= np.log(result.level))
