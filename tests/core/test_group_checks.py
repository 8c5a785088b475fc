"""Checking a certificate that has a threshold for each group."""

import pytest
from scipy import stats

import selective
from selective.core.kinds import check_rule
from tests.support import labelled_rows

CERTIFICATE = selective.certify_groups([0.9, 0.8, 0.7], [1000, 1000, 500], ["a", "b", "poor"], counts=[1000] * 3)


def check(**errors):
    """Each group has 1,000 rows at a high score, with that many errors, and 1,000 wrong ones at a low score."""
    right = [count for wrong in errors.values() for count in (1000 - wrong, 0)]
    groups = [name for name in errors for _ in range(2)]
    fresh = labelled_rows([0.95, 0.1] * len(errors), right, groups, counts=[1000] * len(right))
    return check_rule(CERTIFICATE, fresh, None, None)


def test_delta_is_shared_among_the_certified_groups():
    # 37 errors pass at δ but not at δ/2, and 36 pass at δ/2 but not at δ/3.
    assert stats.binom.cdf(37, 1000, 0.05) < 0.05 / 1 and stats.binom.cdf(37, 1000, 0.05) > 0.05 / 2
    assert 0.05 / 3 < stats.binom.cdf(36, 1000, 0.05) < 0.05 / 2
    assert check(a=36, b=0, poor=500).verdict == "supported"
    assert check(a=37, b=0, poor=500).verdict == "inconclusive"
    assert check(a=36).groups["a"].upper == pytest.approx(stats.beta.isf(0.05 / 2, 37, 964))


def test_one_violated_group_violates_the_certificate():
    assert 0.05 / 2 < stats.binom.sf(62, 1000, 0.05) < 0.05
    assert check(a=0, b=63).verdict == "inconclusive"
    assert check(a=0, b=66).verdict == check(b=66).verdict == "violated"


def test_missing_and_unseen_groups_are_reported():
    result = check(a=5, poor=900, new=900)
    assert (result.verdict, result.missing, result.unseen, list(result.groups)) == (
        "inconclusive",
        ("b",),
        ("new",),
        ["a"],
    )
    assert (result.rows, result.accepted, result.errors, result.coverage) == (6000, 1000, 5, 1 / 6)


@pytest.mark.parametrize(
    ("rows", "epsilon", "delta"), [(1, 0.05, 0.05), (2, 0.1, 0.01), (1, 0.3, 0.3), (3, 0.2, 0.008)]
)
@pytest.mark.parametrize("options", [{}, {"partial_credit": True}])
def test_a_lower_bound_equal_to_epsilon_is_no_violation(rows, epsilon, delta, options):
    def check_at(epsilon):
        return selective.check_threshold([1] * rows, [0] * rows, threshold=1, epsilon=epsilon, delta=delta, **options)

    assert (check_at(epsilon).verdict, check_at(epsilon * 0.999).verdict) == ("inconclusive", "violated")
    assert check_at(epsilon).lower <= epsilon
