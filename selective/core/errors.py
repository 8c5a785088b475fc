"""The error raised for anything a user can put right, and the checks on settings."""

import math
from numbers import Real

DEFAULT_EPSILON = 0.05
DEFAULT_DELTA = 0.05
# Below this, sharing δ among rows or groups would underflow.
SMALLEST_PROBABILITY = 1e-100


class InputError(ValueError):
    """Bad input, with a message that names the cause."""


def finite_number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def checked_targets(epsilon: object, delta: object) -> tuple[float, float]:
    target, risk = finite_number(epsilon, "epsilon"), finite_number(delta, "delta")
    if not 0 < target < 1:
        raise InputError(f"epsilon must be above 0 and below 1 (0.05 means 5%), not {target:g}.")
    if not 0 < risk <= 0.5:
        raise InputError(f"delta must be above 0 and at most 0.5 (0.05 means 95% confidence), not {risk:g}.")
    if min(target, risk) < SMALLEST_PROBABILITY:
        raise InputError(f"epsilon and delta must be at least {SMALLEST_PROBABILITY:g}.")
    return target, risk


def checked_delta(delta: object) -> float:
    return checked_targets(DEFAULT_EPSILON, delta)[1]
