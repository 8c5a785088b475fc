import numpy as np
import pytest
from scipy import stats

import selective
from selective.simulation.label_sets import conformal_threshold
from tests.support import calibrated_rows, recount


@pytest.mark.parametrize(("errors", "verdict"), [(20, "supported"), (50, "inconclusive"), (80, "violated")])
def test_check_verdicts_and_bounds(errors, verdict):
    check = selective.check_threshold([0.9, 0.1], [1000 - errors, 0], counts=[1000, 1000], threshold=0.9)
    interval = stats.binomtest(errors, 1000).proportion_ci(0.9)
    assert (check.verdict, check.errors, check.accepted, check.coverage) == (verdict, errors, 1000, 0.5)
    assert (check.lower, check.upper) == pytest.approx((interval.low, interval.high))


def test_a_threshold_that_accepts_nothing_has_no_fdr():
    check = selective.check_threshold([0.5], [1], threshold=0.6)
    assert (check.verdict, check.fdr, check.lower, check.upper) == ("inconclusive", None, None, None)


def test_a_check_of_an_uncertainty_accepts_low_values():
    assert selective.check_threshold([1, 2, 3], [1, 1, 0], threshold=2, lower_is_better=True).errors == 0


def test_groups_are_described_at_one_threshold():
    scores, correct = calibrated_rows(900)
    groups = np.array(["a", "b", "c"] * 300)
    for name, check in selective.describe_groups(scores, correct, groups, threshold=0.8).items():
        assert (check.errors, check.accepted) == recount(scores[groups == name], correct[groups == name], 0.8)


def test_each_group_is_certified_at_its_share_of_delta():
    scores, correct = calibrated_rows(6001)
    groups = np.array([1.0, 2.0] * 3000 + [3.0])
    result = selective.certify_groups(scores, correct, groups)
    assert result.groups["2"] == selective.certify(scores[1::2], correct[1::2], delta=0.05 / 3)
    assert result.accepts(scores, groups).sum() == result.accepted
    assert result.predict([1, 1, 1], ["x", "y", "z"], [1, 3, "new"]).tolist() == ["x", "IDK", "IDK"]


def test_the_tradeoff_repeats_certify():
    scores, correct = calibrated_rows(2000)
    points = selective.coverage_tradeoff(scores, correct, method="scan")
    expected = [selective.certify(scores, correct, epsilon=point.epsilon, method="scan").coverage for point in points]
    assert [point.coverage for point in points] == expected
    assert (expected[0], expected[-1]) == (0, 1)


@pytest.mark.slow
def test_a_plans_chance_matches_fresh_samples():
    scores, correct = calibrated_rows(200_000)
    plan = selective.plan_labels(scores, correct, coverage=0.5)
    chosen = [selective.certify(*calibrated_rows(plan.rows_needed, seed)).threshold for seed in range(1, 301)]
    successes = sum(threshold is not None and (scores >= threshold).mean() >= 0.5 for threshold in chosen)
    assert plan.chance >= 0.8
    assert (
        stats.fisher_exact(
            [[successes, 300 - successes], [round(200 * plan.chance), round(200 * (1 - plan.chance))]]
        ).pvalue
        > 0.001
    )
    assert all(chance < 0.8 for rows, chance in plan.chances if rows < plan.rows_needed)


def test_a_plan_says_when_no_number_of_labels_will_do():
    assert selective.plan_labels(*calibrated_rows(5000), coverage=0.99).obstacle == "too_many_errors"
    # Errors at the top turn the search away from the low threshold that would pass.
    walked_away = selective.plan_labels(np.arange(1000), np.arange(1000) < 960, coverage=0.9)
    assert (walked_away.rows_needed, walked_away.obstacle) == (None, "method")


@pytest.mark.slow
def test_a_plan_from_a_few_rows_is_marked_fragile():
    assert selective.plan_labels(np.arange(20), np.ones(20), coverage=0.5).fragile


def test_conformal_sets_miss_at_most_epsilon_on_average():
    rng = np.random.default_rng(0)
    # With uniform true-class scores, the chance of a miss is the threshold itself.
    assert np.mean([conformal_threshold(rng.random(29), 0.1) for _ in range(4000)]) == pytest.approx(3 / 30, abs=0.003)
    assert conformal_threshold(rng.random(8), 0.1) == -np.inf
