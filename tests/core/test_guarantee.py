"""The guarantees by seeded simulation, on populations whose true FDR is known in closed form or by summing."""

import numpy as np
import pytest
from scipy import stats

import selective
from selective.core.methods import METHODS, uniform
from selective.core.methods.crossing import cross
from selective.core.methods.passing import passing_ranges
from selective.core.samples.counts import count_rows
from tests.support import consistent_with_at_most

pytestmark = pytest.mark.slow

EPSILON, DELTA, ROWS = 0.1, 0.1, 400
_PLACES = (np.arange(20_000) + 0.5) / 20_000
# Equally likely scores, each with its chance of an error.
POPULATIONS = {
    "monotone": (_PLACES, 0.3 * (1 - _PLACES)),
    "flat": (_PLACES, np.full(len(_PLACES), 0.1001)),
    "tied": (np.floor(5 * _PLACES), np.full(len(_PLACES), 0.1001)),
    "oscillating": (_PLACES, 0.1 + 0.09 * np.sin(40 * _PLACES)),
    "errors first": (_PLACES, np.where(_PLACES > 0.8999, 1.0, 0.0)),
    "pocket": (_PLACES, np.where(np.abs(_PLACES - 0.8) < 0.05, 0.45, 0.03)),
}


def samples(name, repeats):
    scores, rates = POPULATIONS[name]
    rng = np.random.default_rng(1)
    for _ in range(repeats):
        drawn = rng.integers(len(scores), size=ROWS)
        yield count_rows(scores[drawn], rng.random(ROWS) >= rates[drawn])


def true_fdr(name):
    scores, rates = POPULATIONS[name]
    return scores, (np.cumsum(rates[::-1]) / np.arange(1, len(rates) + 1))[::-1][scores.searchsorted(scores)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["monotone", "flat", "pocket"])
def test_the_chosen_threshold_is_unsafe_at_most_delta_of_the_time(name, method):
    scores, fdr = true_fdr(name)
    chosen = [METHODS[method].threshold(sample, EPSILON, DELTA) for sample in samples(name, 600)]
    certified = [threshold for threshold in chosen if threshold is not None]
    assert consistent_with_at_most((fdr[scores.searchsorted(certified)] > EPSILON).sum(), 600, DELTA)
    assert name != "monotone" or len(certified) > 50


@pytest.mark.parametrize("name", ["flat", "tied", "oscillating", "errors first"])
def test_with_uniform_any_unsafe_threshold_passes_at_most_delta_of_the_time(name):
    scores, fdr = true_fdr(name)
    unsafe, level, failures = scores[fdr >= EPSILON], uniform.level(ROWS, EPSILON, DELTA), 0
    assert len(unsafe)
    for sample in samples(name, 1000):
        values = np.concatenate([[-np.inf], sample.scores.values])
        # A passing score's rows are also accepted by every threshold down to the score before it.
        failures += any(
            ((unsafe > values[values.searchsorted(low) - 1]) & (unsafe <= high)).any()
            for low, high in passing_ranges(sample, EPSILON, level)
        )
    assert consistent_with_at_most(failures, 1000, DELTA)


def test_a_flat_continuous_population_attains_cross():
    rng, repeats = np.random.default_rng(2), 4000
    flat = (count_rows(rng.random(ROWS), rng.random(ROWS) >= EPSILON) for _ in range(repeats))
    passed = sum(METHODS["uniform"].threshold(sample, EPSILON, DELTA) is not None for sample in flat)
    assert stats.binomtest(passed, repeats, cross(ROWS, EPSILON, uniform.level(ROWS, EPSILON, DELTA))).pvalue > 0.001


def test_group_thresholds_hold_together():
    rng, groups = np.random.default_rng(3), np.arange(600) % 4
    options = {"epsilon": 0.3, "delta": DELTA, "method": "uniform"}
    false = [selective.certify_groups(rng.random(600), rng.random(600) > 0.301, groups, **options) for _ in range(150)]
    assert consistent_with_at_most(sum(result.certified for result in false), 150, DELTA)
