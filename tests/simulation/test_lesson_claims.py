"""What each lesson tells its reader."""

import numpy as np
import pytest
from scipy import stats

from selective.core.bounds import upper_bounds
from selective.core.methods import METHODS
from selective.core.methods.passing import lowest_passing
from selective.core.samples.counts import count_rows, draw_rows, draw_sample
from selective.diagnostics.regions import largest_rise
from selective.diagnostics.reliability import isotonic, order_preserving, reliability
from selective.simulation import populations, samples
from selective.simulation.label_sets import compare_on_split
from selective.simulation.samples import DRAWS, tail_at_bound
from selective.simulation.trials import run_trials
from tests.support import certify_sample, consistent_with_at_most


def test_resampling_keeps_each_scores_error_rate():
    scores, correct = draw_rows(count_rows([1, 2], [1, 27], counts=[10, 30]), 40_000, np.random.default_rng(0))
    assert [(scores == 1).mean(), correct[scores == 1].mean(), correct[scores == 2].mean()] == pytest.approx(
        [0.25, 0.1, 0.9], abs=0.01
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_dots_always_hold_a_step_where_fdr_rises(seed):
    curve = count_rows(*samples.countable_dots(seed)).curve()
    assert len(curve.fdr) == 40
    assert (np.diff(curve.fdr) > 0).any()


def test_a_model_at_the_bound_looks_as_good_delta_of_the_time():
    tail = tail_at_bound(4, 100, 0.05, seed=0)
    assert tail.chances == pytest.approx(stats.binom.pmf(tail.outcomes, 100, tail.bound))
    assert stats.binomtest(tail.lucky_draws, DRAWS, 0.05).pvalue > 0.001


def test_one_observed_rate_gives_a_lower_bound_with_more_answers():
    accepted = np.array([25, 100, 1000, 10_000])
    assert (np.diff(upper_bounds(accepted * 4 // 100, accepted, 0.05)) < 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_each_search_ends_as_its_name_says(seed):
    def run(case):
        counts = samples.search_case(case, seed)
        result = certify_sample(counts, samples.SEARCH_EPSILON, samples.SEARCH_DELTA, "sgr")
        return (
            result.certified,
            result.certified or result.steps[-1].bound > 0.1,
            result.certified or lowest_passing(counts, result.epsilon, result.level) is not None,
        )

    assert [run(case) for case in samples.SEARCH_CASES] == [
        (True, True, True),
        (False, True, False),
        (False, True, True),
    ]


@pytest.mark.slow
def test_only_the_baselines_break_delta():
    for tally in run_trials(populations.flat(0.101), rows=2000, repeats=300, epsilon=0.1, delta=0.05, seed=0):
        assert tally.failures + tally.refusals == 300
        assert consistent_with_at_most(tally.failures, 300, 0.05) == (tally.procedure in METHODS)


@pytest.mark.parametrize("truth", [populations.calibrated, populations.overconfident, populations.confident_errors])
@pytest.mark.slow
def test_the_true_fdr_seldom_exceeds_the_bound_of_sgr(truth):
    tally, *_ = run_trials(truth(), rows=1000, repeats=150, epsilon=0.1, delta=0.2, seed=0)
    assert tally.failures <= tally.above_own_bound
    assert consistent_with_at_most(tally.above_own_bound, 150, 0.2)


def test_a_calibrated_score_never_rises():
    truth = populations.calibrated()
    assert largest_rise(truth.curve()).height == 0
    assert reliability(truth).ece < 1e-5


@pytest.mark.parametrize("moved", [0.1, 0.2, 0.4])
def test_only_isotonic_regression_removes_a_rise(moved):
    truth = populations.confident_errors(moved)
    kept, pooled = order_preserving(truth), isotonic(truth)
    assert largest_rise(kept.curve()).height == largest_rise(truth.curve()).height > 0.01
    assert reliability(kept).ece < reliability(truth).ece
    assert largest_rise(pooled.curve()).height == 0
    assert pooled.curve().accepted[-1] > truth.rows / 5


def test_conformal_sets_keep_their_promise_but_not_for_single_classes():
    rng = np.random.default_rng(0)
    # Half the rows are a toss-up, whose two-class sets never miss, so all the misses fall on one-class sets.
    top = np.where(np.arange(20_000) % 2, 0.5, rng.uniform(0.7, 0.9, 20_000))
    probabilities, labels = np.column_stack([top, 1 - top]), (rng.random(20_000) > top).astype(np.int64)
    result = compare_on_split(probabilities, labels, epsilon=0.095, delta=0.05, method="sgr", seed=0)
    assert consistent_with_at_most(result.missed.sum(), 10_000, 0.1)
    assert result.missed[result.set_sizes == 1].mean() > 0.15
    assert not result.certificate.certified


def test_the_guarantee_lapses_under_shift_and_only_one_kind_shows_in_coverage():
    before = populations.calibrated()
    threshold = certify_sample(draw_sample(before, 2000, np.random.default_rng(0)), 0.05, 0.05, "sgr").threshold
    unfamiliar, harder = populations.unfamiliar_inputs(0.2), populations.harder_inputs(0.96)
    assert before.fdr(threshold) <= 0.05 < unfamiliar.fdr(threshold)
    assert unfamiliar.at(threshold)[1] == before.at(threshold)[1] > 2 * harder.at(threshold)[1]
