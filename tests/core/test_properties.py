"""Seeded property tests over random small samples."""

import numpy as np
import pytest

import selective
from selective.core.methods.passing import passing_ranges
from selective.core.samples.counts import count_rows
from tests.support import METHODS, passes_by_hand, recount


@pytest.fixture(params=range(25))
def sample(request):
    rng = np.random.default_rng(request.param)
    rows = int(rng.choice([1, 3, 40, 200, 600]))
    scores = rng.normal(size=rows).round(int(rng.integers(0, 4)))
    error_rate = rng.uniform(0, 0.3) * (1 + np.sin(rng.uniform(0, 6) * scores))
    return scores, rng.random(rows) > error_rate, {"epsilon": rng.uniform(0.05, 0.5), "delta": rng.uniform(0.01, 0.5)}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_row_order_changes_nothing(sample, method):
    scores, correct, targets = sample
    order = np.random.default_rng(0).permutation(len(scores))
    shuffled = selective.certify(scores[order], correct[order], method=method, **targets)
    assert shuffled == selective.certify(scores, correct, method=method, **targets)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_an_increasing_transform_accepts_the_same_rows(sample, method):
    scores, correct, targets = sample
    stretched = 1e200 * np.exp(scores) - 5
    before, after = (selective.certify(values, correct, method=method, **targets) for values in (scores, stretched))
    assert (before.accepts(scores) == after.accepts(stretched)).all()
    assert (before.bound, before.reason) == (after.bound, after.reason)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_counts_give_what_their_rows_give(sample, method):
    scores, correct, targets = sample
    # Each score may appear on several lines, and a line may be empty.
    keys, line = np.unique(np.column_stack([scores, np.arange(len(scores)) % 2]), axis=0, return_inverse=True)
    values, right, totals = [*keys[:, 0], 99], [*np.bincount(line.ravel(), correct), 0], [*np.bincount(line.ravel()), 0]
    summed = selective.certify(values, right, counts=totals, method=method, **targets)
    assert summed == selective.certify(scores, correct, method=method, **targets)
    assert selective.non_monotone_regions(values, right, counts=totals) == selective.non_monotone_regions(
        scores, correct
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_certified_threshold_passes_when_recounted(sample, method):
    scores, correct, targets = sample
    result = selective.certify(scores, correct, method=method, **targets)
    threshold = result.threshold if result.certified else np.inf
    assert recount(scores, correct, threshold) == (result.errors, result.accepted)
    assert passes_by_hand(scores, correct, threshold, result.epsilon, result.level) == result.certified


@pytest.mark.slow
def test_looser_targets_never_lower_the_coverage_of_scan(sample):
    scores, correct, targets = sample
    coverage = selective.certify(scores, correct, method="scan", **targets).coverage
    for looser in ({"epsilon": targets["epsilon"] * 1.2}, {"delta": 0.5}):
        assert selective.certify(scores, correct, method="scan", **targets | looser).coverage >= coverage


def test_passing_ranges_hold_exactly_the_passing_scores(sample):
    scores, correct, targets = sample
    ranges = passing_ranges(count_rows(scores, correct), targets["epsilon"], targets["delta"])
    for score in np.unique(scores):
        expected = passes_by_hand(scores, correct, score, targets["epsilon"], targets["delta"])
        assert any(low <= score <= high for low, high in ranges) == expected
