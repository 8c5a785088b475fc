import numpy as np
import pytest
from scipy import stats

import selective
from selective.core import planning
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from tests.support import calibrated_rows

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
        assert chance == pytest.approx(
            stats.binom.sf(lowest_rows_needed - 1, rows, 1e-4), abs=3.5 * (0.25 / planning.TRIALS) ** 0.5
        )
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
    plan = selective.plan_labels(np.ones(50), np.ones(50), coverage=1, epsilon=0.01, method="scan")
    fewest = next(rows for rows in range(1, 5000) if 0.99**rows <= 0.05 / rows)
    assert fewest <= plan.rows_needed <= 1.05 * fewest
    assert str(plan).startswith(f"About {plan.rows_needed:,} labelled rows give scan a chance of 100%")


def test_other_evidence_gets_a_tradeoff_but_no_plan():
    scores, correct = calibrated_rows(3000)
    design = {"weights": 1 + (scores < 0.8)}
    sample = sample_of(checked_rows(scores, correct, **design))
    (point,) = planning.tradeoff_of([sample], 0.05, None, [0.1])
    assert point.threshold == selective.certify(scores, correct, epsilon=0.1, **design).threshold
    assert point.coverage == pytest.approx(np.average(scores >= point.threshold, weights=design["weights"]))
    assert str(point).startswith("At ε = 10%, the threshold")
    with pytest.raises(selective.InputError, match="cannot allow for weights"):
        planning.plan_sample(sample, 0.5, 0.1, 0.05, None, 0.8)
