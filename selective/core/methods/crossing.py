"""cross(α): the chance that a sequence of n Bernoulli(ε) errors passes at some length.

See docs/methods/thresholds.md.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy import special

from selective.core.arrays import Floats, Ints
from selective.core.bounds import lower_tail, passes

# Error counts handled exactly; a martingale bound covers the rest.
EXACT_ERRORS = 512
_BLOCK_RATIO = 3.0
# A step of the walk expects about one error. The chance of this many more is far below rounding.
_MOST_NEW_ERRORS = 20


def cross(rows: int, epsilon: float, level: float, exact_errors: int = EXACT_ERRORS, longest: int = 0) -> float:
    """Exact while at most `exact_errors` errors can pass, and an upper bound beyond that.

    Calls that differ only in `rows`, and give the same `longest`, share one walk.
    """
    lengths, chances = first_passes(max(rows, longest), epsilon, level, exact_errors)
    reached = int(lengths.searchsorted(rows, "right"))
    beyond = _large_sample_bound(rows, epsilon, level, exact_errors) if reached > exact_errors else 0.0
    return float(chances[reached]) + beyond


@lru_cache(maxsize=2048)
def first_passes(rows: int, epsilon: float, level: float, most_errors: int) -> tuple[Ints, Floats]:
    """Each m_k, and the chance of having passed before it. The last chance is that of passing at all."""
    lengths = first_passing_lengths(rows, epsilon, level, most_errors)
    return lengths, np.cumsum([0.0, *_first_pass_probabilities(lengths, epsilon)])


def first_passing_lengths(rows: int, epsilon: float, level: float, most_errors: int) -> Ints:
    """m_k, the least length at which k errors pass, for each k ≤ most_errors that has m_k ≤ rows."""
    errors = np.arange(_passing_error_counts(rows, epsilon, level, most_errors))
    lengths = _estimated_lengths(errors, rows, epsilon, level)
    # The estimate is rarely off by one. `passes` settles it, so that this boundary is the one that certifies.
    short = errors
    while len(short := short[~passes(short, lengths[short], epsilon, level)]):
        lengths[short] += 1
    long = errors
    while len(long := long[passes(long, lengths[long] - 1, epsilon, level)]):
        lengths[long] -= 1
    return lengths


def _passing_error_counts(rows: int, epsilon: float, level: float, most_errors: int) -> int:
    low, high = 0, min(most_errors, int(epsilon * rows)) + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if passes(middle, rows, epsilon, level) else (low, middle)
    return low


def _estimated_lengths(errors: Ints, rows: int, epsilon: float, level: float) -> Ints:
    """Newton's method on the log of the tail, which is concave in the length, from a gamma approximation."""
    shape = (errors + 1) * (1 - epsilon)
    right_rows = special.gammainccinv(shape, level) / epsilon
    lengths = np.clip(np.rint(errors + right_rows), errors + 1, rows)
    moving = errors
    for _ in range(60):
        if not len(moving):
            break
        k, m = moving, lengths[moving]
        tail = np.maximum(lower_tail(k, m, epsilon), 1e-300)
        log_mass = k * math.log(epsilon) + (m - k) * math.log1p(-epsilon) - special.betaln(k + 1, m - k + 1)
        # tail(m + 1) = tail(m) − ε · mass(k; m)
        drop = np.clip(epsilon * np.exp(log_mass) / (m + 1) / tail, epsilon * 1e-3, epsilon)
        step = np.log(level / tail) / np.log1p(-drop)
        lengths[moving] = np.clip(np.ceil(m + step), k + 1, rows)
        # The error left after a step is about step²·ε/√k rows.
        moving = moving[(np.abs(lengths[moving] - m) > 1) & (step * step * epsilon > 0.2 * np.sqrt(k + 1))]
    return lengths.astype(np.int64)


def _first_pass_probabilities(lengths: Ints, epsilon: float) -> Iterator[float]:
    """Walk from one boundary point (k, m_k) to the next, taking out the paths that pass there.

    This solves the triangular system for the first-pass probabilities with sums of positive terms only.
    """
    if not len(lengths):
        return
    gaps = np.diff(lengths, prepend=0)
    # The first stretch is long, and may hold any number of errors.
    alive = _binomial_masses(gaps[:1], len(lengths) - 1, epsilon)[0]
    yield alive[0]
    for masses in _binomial_masses(gaps[1:], _new_errors_to_track(gaps[1:], epsilon), epsilon):
        alive = np.convolve(alive[1:], masses)[: len(alive) - 1]
        yield alive[0]


def _new_errors_to_track(gaps: Ints, epsilon: float) -> int:
    longest = int(gaps.max(initial=0))
    return min(longest, _MOST_NEW_ERRORS + int(4 * longest * epsilon))


def _binomial_masses(trials: Ints, most: int, epsilon: float) -> Floats:
    """Rows of Binomial(trials, ε) masses at 0..most, by ratios: log-gamma differences lose digits at 10⁹ trials."""
    k = np.arange(most)
    with np.errstate(divide="ignore"):
        ratios = np.log(np.maximum(trials[:, None] - k, 0) / (k + 1) * (epsilon / (1 - epsilon)))
    return np.exp(np.cumsum(np.column_stack([trials * math.log1p(-epsilon), ratios]), axis=1))


def _large_sample_bound(rows: int, epsilon: float, level: float, fewest_errors: int) -> float:
    """Ville's inequality over geometric blocks of error counts from `fewest_errors` to εn."""
    span = epsilon * rows / fewest_errors
    errors = fewest_errors * np.geomspace(1, span, max(1, math.ceil(math.log(span, _BLOCK_RATIO))) + 1)
    rates = _boundary_rates(errors, epsilon, special.ndtri(level) ** 2 / 2)
    tilt = epsilon - np.sqrt((epsilon - rates[:-1]) * (epsilon - rates[1:]))

    def log_martingale(ends: slice) -> Floats:
        k, m = errors[ends], errors[ends] / rates[ends]
        return k * np.log(tilt / epsilon) + (m - k) * np.log1p((epsilon - tilt) / (1 - epsilon))

    return float(np.exp(-np.minimum(log_martingale(slice(-1)), log_martingale(slice(1, None)))).sum())


def _boundary_rates(errors: Floats, epsilon: float, divergence: float) -> Floats:
    """The rate r < ε with (k/r)·KL(r ‖ ε) = divergence for each k, from the side that keeps the bound valid."""
    low = np.zeros(len(errors))
    high = np.full(len(errors), epsilon)
    for _ in range(32):
        rate = (low + high) / 2
        per_error = np.log(rate / epsilon) + (1 - rate) / rate * np.log1p((epsilon - rate) / (1 - epsilon))
        far = errors * per_error >= divergence
        low, high = np.where(far, rate, low), np.where(far, high, rate)
    return high
