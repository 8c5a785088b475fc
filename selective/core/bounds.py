"""Clopper–Pearson bounds, and the one test of whether a threshold passes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from selective.core.arrays import Bools, Floats, Ints

_INVERSE_TOLERANCE = 1e-7
# A tail that equals its level but for rounding is not below it.
CLEARLY_BELOW = 1 - 1e-9


class Tally(NamedTuple):
    """The plain rows that one threshold accepts. `gaffke.Units` answers the same questions for other evidence."""

    errors: int
    accepted: int

    def passes(self, epsilon: float, level: float) -> bool:
        return self.errors < epsilon * self.accepted and bool(passes(self.errors, self.accepted, epsilon, level))

    def exceeds(self, epsilon: float, level: float) -> bool:
        """Whether the lower bound is above ε, decided by the forward tail."""
        right = self.accepted - self.errors
        return self.errors > 0 and bool(special.betainc(self.errors, right + 1, epsilon) < level * CLEARLY_BELOW)

    def upper_bound(self, level: float) -> float:
        return upper_bound(self.errors, self.accepted, level)

    def lower_bound(self, level: float) -> float:
        return lower_bound(self.errors, self.accepted, level)

    def without_losses(self) -> "Tally":
        return Tally(0, self.accepted)


def lower_tail(errors: ArrayLike, accepted: ArrayLike, rate: ArrayLike) -> Any:
    """BinomialCDF(errors; accepted, rate)."""
    # Searches ask for one tail at a time, which costs less than making arrays.
    if isinstance(errors, int) and isinstance(accepted, int) and errors < accepted:
        return special.betaincc(errors + 1.0, float(accepted - errors), rate)
    right = np.subtract(accepted, errors)
    return np.where(right > 0, special.betaincc(np.add(errors, 1), np.maximum(right, 1), rate), 1.0)


def passes(errors: ArrayLike, accepted: ArrayLike, epsilon: float, level: ArrayLike) -> Any:
    """Whether U(errors, accepted, level) ≤ ε, decided by the forward tail."""
    return lower_tail(errors, accepted, epsilon) <= level


def passes_each(errors: Ints, accepted: Ints, epsilon: float, level: float) -> Bools:
    """The same for arrays, and quicker: no level is above ½, so a rate of ε or more needs no tail to fail."""
    hopeful = errors < epsilon * accepted
    if hopeful.any():
        hopeful[hopeful] = passes(errors[hopeful], accepted[hopeful], epsilon, level)
    return hopeful


def upper_bounds(errors: ArrayLike, accepted: ArrayLike, level: float) -> Floats:
    """U(k, m, α) for arrays of counts; 1 where every accepted row is wrong."""
    k, m = np.broadcast_arrays(np.atleast_1d(errors), np.atleast_1d(accepted))
    bounds = np.ones(k.shape)
    below_one = k < m
    k, m = k[below_one], m[below_one]
    found = special.betainccinv(k + 1, m - k, level)
    # scipy's inverse is far off at some counts (999 errors is one), so the forward tail has the last word.
    doubtful = ~(np.abs(lower_tail(k, m, found) - level) <= _INVERSE_TOLERANCE * level)
    if doubtful.any():
        found[doubtful] = _bisect(k[doubtful], m[doubtful], level)
    bounds[below_one] = found
    return bounds


def upper_bound(errors: int, accepted: int, level: float) -> float:
    return float(upper_bounds(errors, accepted, level)[0])


def lower_bound(errors: int, accepted: int, level: float) -> float:
    return 1 - upper_bound(accepted - errors, accepted, level)


def intervals(errors: Ints, accepted: Ints, delta: float) -> tuple[Floats, Floats]:
    """The two-sided Clopper–Pearson interval of each count, which misses with a chance of at most δ."""
    return 1 - upper_bounds(accepted - errors, accepted, delta / 2), upper_bounds(errors, accepted, delta / 2)


def _bisect(errors: Any, accepted: Any, level: float) -> Floats:
    # Positive floats sort like their bit patterns, so this ends on neighbouring floats.
    low = np.zeros(len(errors), dtype=np.int64)
    high = np.ones(len(errors)).view(np.int64)
    while (high - low > 1).any():
        middle = low + (high - low) // 2
        large_enough = lower_tail(errors, accepted, middle.view(np.float64)) <= level
        low, high = np.where(large_enough, low, middle), np.where(large_enough, middle, high)
    return high.view(np.float64)
