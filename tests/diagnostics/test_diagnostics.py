import numpy as np
import pytest

import selective
from selective.core.samples.counts import count_rows
from selective.diagnostics.profile import profile_sample
from selective.diagnostics.reliability import are_probabilities, reliability
from tests.support import calibrated_rows, recount


def test_areas():
    profile = profile_sample(count_rows([0.9, 0.8, 0.7, 0.6], [1, 1, 0, 1]))
    assert (profile.aurc, profile.augrc) == pytest.approx((0.114583, 0.09375), abs=1e-6)


def test_calibrated_rows_are_seldom_shaded_or_significant():
    found = [selective.non_monotone_regions(*calibrated_rows(5000, seed)) for seed in range(200)]
    shaded = [sum(rise.accepted_start - rise.accepted_end for rise in rises) / 5000 for rises in found]
    assert np.mean(shaded) < 0.1
    assert sum(any(rise.significant for rise in rises) for rises in found) <= 10


def test_a_pocket_of_confident_errors_is_found():
    found = 0
    for seed in range(100):
        scores, correct = calibrated_rows(5000, seed)
        low, high = np.quantile(scores, [0.85, 0.9])
        correct &= ~((scores > low) & (scores < high) & (np.random.default_rng(seed + 1000).random(5000) < 0.25))
        rises = selective.non_monotone_regions(scores, correct)
        found += any(rise.significant and rise.start < low <= rise.end + 0.005 for rise in rises)
    assert found >= 90


def test_a_region_reports_its_ends():
    scores, correct = np.arange(1000.0), (np.arange(1000) >= 200) & (np.arange(1000) // 50 != 18)
    (rise,) = selective.non_monotone_regions(scores, correct)
    assert (rise.start, rise.end, rise.fdr_start, rise.fdr_end, rise.significant) == (200, 900, 50 / 800, 0.5, True)
    (turned,) = selective.non_monotone_regions(-scores, correct, lower_is_better=True)
    assert (turned.start, turned.end) == (-200, -900)


def test_a_wrong_top_row_does_not_hide_a_rise():
    scores = np.arange(1000.0)
    correct = (scores >= 200) & ((scores < 900) | (scores % 2 == 0))
    assert [rise.significant for rise in selective.non_monotone_regions(scores, correct)] == [True]


def test_the_outline_is_thin_and_keeps_the_peak():
    rng = np.random.default_rng(0)
    scores = rng.random(100_000)
    correct = rng.random(100_000) > np.where(np.abs(scores - 0.9) < 0.001, 1, 0.001)
    profile = profile_sample(count_rows(scores, correct))
    errors, accepted = recount(scores, correct, profile.regions[0].end)
    assert len(profile.outline) < 700
    assert errors / accepted == profile.counts.curve_at(profile.outline).fdr.max() == profile.counts.curve().fdr.max()


def test_reliability_by_hand():
    diagram = reliability(count_rows([0.55, 0.55, 0.95, 0.95, 0.95, 1.0], [1, 0, 1, 1, 0, 1]))
    assert diagram.rows.tolist() == [2, 4]
    assert diagram.ece == pytest.approx((2 * 0.05 + 4 * (0.9625 - 0.75)) / 6)
    assert not are_probabilities(count_rows([3.0], [1]))
