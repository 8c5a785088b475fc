"""Seeded simulations: each kind of evidence stays within δ on a population where reading it as plain rows does not."""

import numpy as np
import pytest

import selective
from selective.core.methods import method_for
from selective.core.samples.rows import checked_rows
from selective.core.samples.units import sample_of
from tests.support import consistent_with_at_most, runs_to_catch_twice

pytestmark = pytest.mark.slow
EPSILON = DELTA = 0.1
REPEATS = runs_to_catch_twice(DELTA)
# Scores are uniform and the mean loss is 0.3·(1 − score), so the true FDR at τ is 0.15·(1 − τ).
LOWEST_SAFE = 1 - EPSILON / 0.15


def right(scores, rng):
    return rng.random(len(scores)) >= 0.3 * (1 - scores)


def partial_credit(rng):
    scores = rng.random(600)
    grades = 1 - 0.6 * (1 - scores) * rng.random(600)
    return scores, grades, {"partial_credit": True}, grades >= 0.5


def weights(rng):
    scores = np.concatenate([rng.uniform(0.6, 1, 600), rng.uniform(0, 0.6, 150)])
    correct = right(scores, rng)
    return scores, correct, {"weights": np.repeat([1, 6], [600, 150]), "weights_by_score": True}, correct


def clusters(rng):
    scores = rng.random(600)
    scores, correct, names = (np.repeat(column, 20) for column in (scores, right(scores, rng), np.arange(600)))
    return scores, correct, {"clusters": names}, correct


def judge(rng):
    scores = rng.random(1500)
    truth = right(scores, rng)
    lenient = truth | (rng.random(1500) < 0.4)
    return scores, np.where(np.arange(1500) < 400, truth, np.nan), {"judge": lenient}, lenient


def threshold(scores, correct, method, epsilon=EPSILON, delta=DELTA, **options):
    sample = sample_of(checked_rows(scores, correct, **options))
    found = method_for(sample, method).threshold(sample, epsilon, delta)
    return np.inf if found is None else found


@pytest.mark.parametrize("draw", [partial_credit, weights, clusters, judge])
def test_walk_is_within_delta_where_the_plain_reading_is_not(draw):
    rng, ours, naive = np.random.default_rng(0), [], []
    for _ in range(REPEATS):
        scores, correct, options, as_plain = draw(rng)
        ours.append(threshold(scores, correct, "walk", **options))
        naive.append(threshold(scores, as_plain, "uniform"))
    assert consistent_with_at_most(np.less(ours, LOWEST_SAFE).sum(), REPEATS, DELTA)
    assert not consistent_with_at_most(np.less(naive, LOWEST_SAFE).sum(), REPEATS, DELTA)
    assert np.median(ours) < 0.8


def test_walk_is_within_delta_when_every_threshold_is_just_unsafe():
    rng = np.random.default_rng(1)
    found = [threshold(rng.random(400), rng.random(400) >= 0.1001, "walk") for _ in range(1000)]
    assert consistent_with_at_most(np.isfinite(found).sum(), 1000, DELTA)


def test_the_best_of_many_scores_is_within_delta_where_picking_it_afterwards_is_not():
    rng, ours, naive = np.random.default_rng(2), 0, 0
    for _ in range(REPEATS):
        correct, candidates = rng.random(300) >= 0.101, {str(name): rng.random(300) for name in range(8)}
        ours += selective.certify_best(candidates, correct, epsilon=EPSILON, delta=DELTA, method="uniform").certified
        naive += any(np.isfinite(threshold(scores, correct, "uniform")) for scores in candidates.values())
    assert consistent_with_at_most(ours, REPEATS, DELTA)
    assert not consistent_with_at_most(naive, REPEATS, DELTA)


def test_a_chained_model_must_be_certified_on_the_rows_that_the_first_refuses():
    rng = np.random.default_rng(3)

    def draw(rows):
        """Both models lose on hard rows, but the second's score only half knows which those are."""
        ease, own = rng.random(rows), rng.random(rows)
        return ease, right(ease, rng), own, rng.random(rows) >= 0.8 * (1 - own) * (1 - ease)

    def chain_is_unsafe(first, second):
        first, second = min(first, 1), min(second, 1)
        # The second's answers have ease under `first` and a score from `second`.
        return first < LOWEST_SAFE or 0.8 * (1 - second) / 2 * (1 - first / 2) > EPSILON

    separate = recipe = answering = 0
    for _ in range(REPEATS):
        ease, first_right, own, second_right = draw(2000)
        first = threshold(ease, first_right, "uniform", delta=DELTA / 2)
        separate += chain_is_unsafe(first, threshold(own, second_right, "uniform", delta=DELTA / 2))
        ease, _, own, second_right = draw(2000)
        second = threshold(own[ease < first], second_right[ease < first], "uniform", delta=DELTA / 2)
        recipe += chain_is_unsafe(first, second)
        answering += second < 1
    assert consistent_with_at_most(recipe, REPEATS, DELTA)
    assert not consistent_with_at_most(separate, REPEATS, DELTA)
    assert answering > 0.75 * REPEATS
