"""Small seeded samples that show one thing each."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Floats, Ints
from selective.core.bounds import lower_tail, upper_bound
from selective.core.certificate import certify_sample
from selective.core.delta import Delta
from selective.core.refusal import Depth
from selective.core.samples.counts import Counts, draw_sample
from selective.simulation import populations

SEARCH_ROWS, SEARCH_EPSILON, SEARCH_DELTA = 500, 0.1, 0.05
# For each way the search can end: a population where that is usual, and the refusal's reason.
SEARCH_CASES: dict[str, tuple[Callable[[], Counts], str | None]] = {
    "succeeds": (populations.calibrated, None),
    "fails": (lambda: populations.population(populations.SCORES, 1.13 - populations.SCORES), "too_many_errors"),
    "walks away": (lambda: populations.flat(0.058), "search_missed"),
}
DRAWS = 1000


def countable_dots(seed: int) -> tuple[Floats, Bools]:
    """Forty distinct two-digit scores, with at least one mistake among the confident ones."""
    rng = np.random.default_rng(seed)
    scores = np.sort(rng.choice(np.arange(50, 100), size=40, replace=False)) / 100
    correct = rng.random(len(scores)) < scores
    mistake = rng.integers(28, 36)
    correct[mistake - 1 : mistake + 1] = True, False
    return scores, correct


def search_case(case: str, seed: int) -> Counts:
    """The first sample from the seed on which `sgr` ends in the named way."""
    make_population, reason = SEARCH_CASES[case]
    truth, rng = make_population(), np.random.default_rng(seed)
    while True:
        sample = draw_sample(truth, SEARCH_ROWS, rng)
        if certify_sample(sample, SEARCH_EPSILON, Delta(SEARCH_DELTA), "sgr", Depth.NONE).reason == reason:
            return sample


class Tail(NamedTuple):
    errors: int
    accepted: int
    bound: float
    # For each plausible number of errors: its exact chance, and its share of the simulated samples.
    outcomes: Ints
    chances: Floats
    simulated: Floats
    lucky_draws: int


def tail_at_bound(errors: int, accepted: int, level: float, seed: int) -> Tail:
    bound = upper_bound(errors, accepted, level)
    mean, reach = accepted * bound, 4 * math.sqrt(accepted * bound * (1 - bound)) + 1
    draws = np.random.default_rng(seed).binomial(accepted, bound, DRAWS)
    outcomes = np.arange(max(0, min(errors - 1, int(mean - reach), draws.min())), min(accepted, int(mean + reach)) + 1)
    below = np.where(outcomes > 0, lower_tail(np.maximum(outcomes - 1, 0), accepted, bound), 0)
    simulated = np.bincount(draws, minlength=accepted + 1)[outcomes] / DRAWS
    chances = lower_tail(outcomes, accepted, bound) - below
    return Tail(errors, accepted, bound, outcomes, chances, simulated, int((draws <= errors).sum()))
