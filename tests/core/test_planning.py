import numpy as np
import pytest
from scipy import stats

import selective
from selective.core import planning
from selective.core.results import summarize
from tests.support import calibrated_rows, labelled_rows

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def fewer_rounds(monkeypatch):
    monkeypatch.setattr(planning, "ROUNDS", 3)


def resampled_chance(scores, correct, rows, coverage, repeats=150, **targets):
    picks = np.random.default_rng(1).integers(len(scores), size=(repeats, rows))
    found = [selective.certify(scores[pick], correct[pick], **targets).threshold for pick in picks]
    return np.mean([threshold is not None and (scores >= threshold).mean() >= coverage for threshold in found])


@pytest.mark.parametrize(("method", "lowest_rows_needed"), [("sgr", 2), ("scan", 1)])
def test_full_coverage_needs_a_sample_that_meets_the_lowest_score(method, lowest_rows_needed):
    plan = selective.plan_labels(*calibrated_rows(10_000), coverage=1, epsilon=0.3, method=method)
    for rows, chance in plan.chances:
        # One row in 10,000 leaves its true share exponential, and so the number drawn geometric.
        expected = stats.geom.sf(lowest_rows_needed, 1 / (1 + rows * 1e-4))
        assert chance == pytest.approx(expected, abs=3.5 * (0.25 / planning.TRIALS) ** 0.5)
    assert plan.set_by_lowest_scores
    assert "99% may need far fewer" in plan._repr_html_()


@pytest.mark.parametrize(("method", "digits"), [("uniform", None), ("walk", 2)])
def test_the_chance_is_that_of_real_resampling(method, digits):
    scores, correct = calibrated_rows(20_000, digits=digits)
    plan = selective.plan_labels(scores, correct, coverage=0.6, epsilon=0.1, method=method)
    real = resampled_chance(scores, correct, plan.rows_needed, 0.6, epsilon=0.1, method=method)
    assert (plan.chance >= 0.8, plan.method, plan.set_by_lowest_scores) == (True, method, False)
    assert real == pytest.approx(plan.chance, abs=0.11)


def test_the_size_is_no_larger_than_needed():
    # With one score and no error, scan succeeds exactly when 0.99ⁿ ≤ δ/n.
    plan = selective.plan_labels([1], [10**9], counts=[10**9], coverage=1, epsilon=0.01, method="scan")
    fewest = next(rows for rows in range(1, 5000) if 0.99**rows <= 0.05 / rows)
    assert fewest <= plan.rows_needed <= 1.05 * fewest
    assert str(plan).startswith(f"About {plan.rows_needed:,} labelled rows give scan a chance of 100%")


def test_other_evidence_gets_a_tradeoff_but_no_plan():
    scores, correct = calibrated_rows(3000)
    design = {"weights": 1 + (scores < 0.8)}
    rows = labelled_rows(scores, correct, **design)
    (point,) = planning.tradeoff_of(rows, 0.05, None, [0.1])
    assert point.threshold == selective.certify(scores, correct, epsilon=0.1, **design).threshold
    assert point.coverage == pytest.approx(np.average(scores >= point.threshold, weights=design["weights"]))
    assert str(point).startswith("At ε = 10%, the threshold")
    with pytest.raises(selective.InputError, match="cannot allow for weights"):
        planning.plan_rows(rows, 0.5, 0.1, 0.05, None, 0.8)


def test_a_small_pilot_says_that_there_may_be_no_such_number():
    plan = selective.plan_labels(np.ones(300), np.arange(300) >= 14, coverage=1, epsilon=0.05)
    assert (plan.rows_needed, plan.obstacle, plan.fragile, plan.rows_range[1]) == (None, "uncertain", True, None)
    assert plan.chance_of_no_number == pytest.approx(stats.beta.sf(0.05, 14.5, 286.5), abs=0.08)
    assert "may be no such number" in str(plan)


def test_a_large_pilot_gives_a_range():
    plan = selective.plan_labels(*calibrated_rows(20_000), coverage=0.6, epsilon=0.1)
    low, high = plan.rows_range
    assert low < plan.rows_needed <= high and f"from {low:,} to {high:,}" in str(plan)


def test_noise_is_not_told_that_it_only_lacks_rows():
    rng, chances = np.random.default_rng(0), []
    for _ in range(100):
        result = selective.certify(rng.random(2000), rng.random(2000) > 0.07)
        if result.reason == "too_few_rows":
            assert result.cause_unclear and "cannot tell which" in summarize(result).notes[0]
            chances.append(result.rows_needed_chance or 0)
    assert len(chances) > 15 and np.mean(chances) < 0.15
