"""`uniform`: the level at which every passing threshold is certified at once. `scan` is the same at a lower level."""

import math
from collections.abc import Callable
from functools import lru_cache

from selective.core.bounds import passes
from selective.core.methods.base import Method
from selective.core.methods.crossing import EXACT_ERRORS, cross

# cross is a step function, and the search ends beside a jump, where rounding must not decide.
_MARGIN = 1 - 1e-6
_FEW_ERRORS = 24
_COARSE, _FINE = 7e-4, 1e-7


@lru_cache(maxsize=4096)
def level(rows: int, epsilon: float, delta: float, exact_errors: int = EXACT_ERRORS) -> float:
    """A level just under the highest whose cross is at most δ. It does not depend on the data."""
    many_errors = passes(_FEW_ERRORS, rows, epsilon, delta / 10)
    # With few errors, groups of like size try the same levels, and so share their walks.
    longest = rows if many_errors else 1 << (rows - 1).bit_length()

    def excess(log_level: float) -> float:
        return math.log(max(cross(rows, epsilon, math.exp(log_level), exact_errors, longest), 1e-300) / delta)

    # cross(α) ≤ nα makes the low end safe; it only ever moves to a level seen to be safe.
    low, high = math.log(delta / longest), math.log(0.5)
    if many_errors:
        guess = delta / (3 * math.log(epsilon * rows) * math.sqrt(-math.log(delta) / 3))
        low, high = _secant(excess, low, high, math.log(guess))
        tolerance = _COARSE
    else:
        # With few errors cross is cheap and its steps are wide, so the jump is worth finding precisely.
        tolerance = _FINE
    while high - low > tolerance:
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) <= 0 else (low, middle)
    return math.exp(low) * _MARGIN


def _secant(excess: Callable[[float], float], low: float, high: float, point: float) -> tuple[float, float]:
    """Narrow the bracket in few calls: with many errors, log cross is nearly a line in log α."""
    slope, previous = 0.9, None
    for _ in range(6):
        if high - low <= _COARSE:
            break
        point = min(max(point, low + _COARSE / 2), high - _COARSE / 2)
        value = excess(point)
        low, high = (point, high) if value <= 0 else (low, point)
        if previous and abs(point - previous[0]) > 0.02:
            slope = min(max((value - previous[1]) / (point - previous[0]), 0.3), 3)
        previous = point, value
        # A slight overshoot closes the bracket from the other side.
        point -= value / slope + math.copysign(_COARSE / 3, value)
    return low, high


class Uniform(Method):
    name = "uniform"
    promise = "Every threshold that passes has a true FDR of at most ε, all at once, at a less wasteful level."

    def level(self, rows: int, epsilon: float, delta: float) -> float:
        return level(rows, epsilon, delta)

    def fewest_rows(self, epsilon: float, delta: float, at_least: int = 1) -> int:
        # A run of right rows may use all of δ.
        return max(at_least, self.clean_rows(epsilon, delta))

    def planning_level(self, rows: int, epsilon: float, delta: float) -> float:
        # The level only falls as rows are added, so that of the next power of two is safe, and is shared.
        return level(1 << (rows - 1).bit_length(), epsilon, delta) * (1 - 2 * _COARSE)


UNIFORM = Uniform()


class Scan(Method):
    name = "scan"
    promise = "Every threshold that passes has a true FDR of at most ε, all at once. δ is split among the n rows."
    alternative = UNIFORM

    def level(self, rows: int, epsilon: float, delta: float) -> float:
        # Not the number of distinct scores: that depends on the data, and dividing by it is unproved.
        return delta / rows


SCAN = Scan()
