"""Synthetic populations, held as very large counts so that the true FDR at any threshold is a lookup."""

import numpy as np

from selective.core.arrays import Floats
from selective.core.samples.counts import Counts

_ROWS_PER_SCORE = 10**6
_SHARES = (np.arange(20_000) + 0.5) / 20_000
# Scores from ½ to 1, crowding toward 1 as a classifier's do.
SCORES = 1 - 0.5 * (1 - _SHARES) ** 2


def population(scores: Floats, error_rates: Floats) -> Counts:
    """Equally common rising scores, each wrong at its own rate."""
    errors = np.rint(np.clip(error_rates, 0, 1) * _ROWS_PER_SCORE).astype(np.int64)
    return Counts.from_totals(scores, np.full(len(scores), _ROWS_PER_SCORE), errors)


def calibrated() -> Counts:
    return population(SCORES, 1 - SCORES)


def overconfident() -> Counts:
    """The calibrated population with its odds cubed and rounded: scores far too close to 1, and many exactly 1."""
    return population(np.round(SCORES**3 / (SCORES**3 + (1 - SCORES) ** 3), 3), 1 - SCORES)


def confident_errors(moved: float = 0.2) -> Counts:
    """The calibrated population with a share of its errors moved to the top fifth of the scores."""
    pocket = np.clip((_SHARES - 0.8) / 0.05, 0, 1)
    return population(SCORES, (1 - moved) * (1 - SCORES) + moved * (1 - SCORES).mean() * pocket / pocket.mean())


def flat(error_rate: float) -> Counts:
    return population(SCORES, np.full(len(SCORES), error_rate))


def unfamiliar_inputs(share: float) -> Counts:
    """The calibrated population, with a share replaced by inputs that get the same scores but a coin-flip answer."""
    return population(SCORES, (1 - share) * (1 - SCORES) + share * 0.5)


def harder_inputs(share: float) -> Counts:
    """The calibrated population, with a share replaced by inputs that mostly score low. Scores stay calibrated."""
    weights = (1 - share) + share * 3 * (1 - _SHARES) ** 2
    totals = np.maximum(np.rint(weights * _ROWS_PER_SCORE), 1).astype(np.int64)
    return Counts.from_totals(SCORES, totals, np.rint(totals * (1 - SCORES)).astype(np.int64))
