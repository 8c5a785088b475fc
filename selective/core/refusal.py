"""Why nothing was certified, and what to try next."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import Literal, TypeVar

import numpy as np

from selective.core.arrays import MOST_EXAMPLES
from selective.core.bounds import Tally
from selective.core.methods.base import Method, Search
from selective.core.samples.counts import Counts, Curve
from selective.core.samples.plausible import from_the_top, plausible_populations, trend
from selective.core.samples.units import Sample, observed_fdr

Reason = Literal["too_few_rows", "too_many_errors", "reversed_score", "search_missed", "review_is_cheaper"]

# Suggestions have two significant digits.
_EPSILONS = [float(f"{digits}e{power}") for power in range(-13, -1) for digits in range(10, 100)]
_JUST_UNDER = 1 - 1e-6
_REVERSED_Z = 3.0
# A half differs from the other by twice as much as from the whole, so this too is about three standard errors.
_REVERSED_LEVEL = 0.02
Option = TypeVar("Option")

_LIKELY_LEVEL, _SURE_LEVEL = 0.1, 0.001
_HANDFUL = 20
_NO_TREND_Z = 1.0
_TRIALS = 200
_FAR_FEWER = 2 / 3
_EVEN_BINS, _TOP_BINS = 51, 30


class Depth(IntEnum):
    """How much a refusal says. Advice costs far more than certifying."""

    # The reason alone.
    NONE = 0
    # Also a target and a size that would do.
    BRIEF = 1
    # Also that size's chance, and the size for another method.
    FULL = 2


@dataclass(frozen=True)
class Refusal:
    """`Certificate` describes these fields, and offers each as its own attribute."""

    reason: Reason | None = None
    cause_unclear: bool = False
    suggested_epsilon: float | None = None
    rows_needed: int | None = None
    rows_needed_chance: float | None = None
    fewest_rows: int | None = None
    uniform_rows_needed: int | None = None


def refusal_of(sample: Sample, epsilon: float, delta: float, method: Method, search: Search, depth: Depth) -> Refusal:
    if depth == Depth.NONE:
        return reason_for(sample, epsilon, delta, method)
    refusal = explain_refusal(sample, epsilon, delta, method, search)
    if depth == Depth.BRIEF or not isinstance(sample, Counts):
        return refusal
    needed = refusal.rows_needed
    if needed and needed <= MOST_EXAMPLES:
        refusal = replace(refusal, rows_needed_chance=fresh_chance(sample, needed, epsilon, delta, method))
    other = method.alternative
    if refusal.reason == "too_few_rows" and other:
        certifies_now = other.threshold(sample, epsilon, delta) is not None
        fewer = sample.rows if certifies_now else rows_at_present_rates(sample, epsilon, delta, other)
        if fewer and (needed is None or fewer <= _FAR_FEWER * needed):
            refusal = replace(refusal, uniform_rows_needed=fewer)
    return refusal


def reason_for(sample: Sample, epsilon: float, delta: float, method: Method) -> Refusal:
    """Why it was refused. The errors are looked at first, since no number of rows makes up for them."""
    level = method.level(sample.rows, epsilon, delta)
    if method.overlooks(sample, epsilon, level):
        return Refusal("search_missed")
    if not sample.total_errors:
        return Refusal("too_few_rows")
    curve = _coarse_curve(sample)
    if looks_reversed(sample, curve):
        return Refusal("reversed_score")
    return _errors_or_rows(_as_plain_rows(sample, curve), epsilon)


def _errors_or_rows(curve: Curve, epsilon: float) -> Refusal:
    """Noise has a lucky stretch somewhere, so a threshold counts only if the score does tell errors apart."""
    whole, *stricter = map(Tally, curve.errors.tolist(), curve.accepted.tolist())
    sizeable = [each for each in stricter if each.accepted >= max(_HANDFUL, whole.accepted / 20)]
    if all(each.exceeds(epsilon, _LIKELY_LEVEL) for each in reversed([whole, *sizeable])):
        return Refusal("too_many_errors")
    if whole.passes(epsilon, _LIKELY_LEVEL):
        return Refusal("too_few_rows")
    z = trend(curve)
    if z < _NO_TREND_Z and whole.exceeds(epsilon, _SURE_LEVEL):
        return Refusal("too_many_errors")
    is_clear = z > _REVERSED_Z and any(each.passes(epsilon, _LIKELY_LEVEL) for each in reversed(stricter))
    return Refusal("too_few_rows", cause_unclear=not is_clear)


def explain_refusal(sample: Sample, epsilon: float, delta: float, method: Method, search: Search) -> Refusal:
    """Returns the reason, with a target and a size that would do."""
    level = method.level(sample.rows, epsilon, delta)
    # A search that failed throughout would go the same way at any ε under all its bounds.
    hopeless = max(epsilon, min((step.bound for step in search.steps), default=0) * _JUST_UNDER)
    refusal = reason_for(sample, epsilon, delta, method)
    refusal = replace(refusal, suggested_epsilon=_nearest_epsilon(sample, hopeless, delta, method, level))
    too_small = not method.could_pass(sample, epsilon, level)
    if refusal.reason != "too_few_rows" and not (too_small and refusal.reason == "search_missed"):
        return refusal
    fewest = method.fewest_rows(epsilon, delta, sample.rows + 1) if too_small and not sample.evidence else None
    return replace(refusal, rows_needed=rows_at_present_rates(sample, epsilon, delta, method), fewest_rows=fewest)


def _coarse_curve(sample: Sample) -> Curve:
    return sample.counts.curve_at(sample.counts.rank_grid(even=21, top=0))


def looks_reversed(sample: Sample, curve: Curve | None = None) -> bool:
    """Whether the half of the rows taken to be confident is wrong clearly more often than the other half."""
    counts = sample.counts
    curve = curve or _coarse_curve(sample)
    rate = observed_fdr(sample, -math.inf)
    if len(curve.thresholds) < 2 or rate is None or rate in (0, 1):
        return False
    split = 1 + np.argmin(np.abs(curve.accepted[1:] - counts.rows / 2))
    if not isinstance(sample, Counts):
        return sample.at(curve.thresholds[split]).exceeds(rate, _REVERSED_LEVEL)
    errors, accepted = int(curve.errors[split]), int(curve.accepted[split])
    spread = math.sqrt(accepted * (1 - accepted / counts.rows) * rate * (1 - rate))
    return errors - accepted * rate > _REVERSED_Z * spread


def _as_plain_rows(sample: Sample, curve: Curve) -> Curve:
    """Its rates on as many rows as it has independent units. That is rough, and serves for advice alone."""
    if not sample.evidence:
        return curve
    units = sample.evidence.clusters or sample.evidence.labelled or sample.rows
    accepted = np.ceil(curve.accepted * units / sample.rows).astype(np.int64)
    rates = np.nan_to_num(sample.fdr(curve.thresholds), nan=1).clip(0, 1)
    return Curve(curve.thresholds, accepted, np.rint(rates * accepted).astype(np.int64))


def _nearest_epsilon(sample: Sample, epsilon: float, delta: float, method: Method, level: float) -> float | None:
    """The next larger round ε at which the method does certify these rows."""
    candidates = _EPSILONS[bisect_right(_EPSILONS, epsilon) :]
    # A level may move with ε: search at the latest one, then confirm at the candidate's own.
    while nearest := first_where(candidates, partial(method.certifies, sample, level=min(level, delta))):
        safe = method.planning_level(sample.rows, nearest, delta)
        if safe >= level or method.certifies(sample, nearest, safe):
            return nearest
        level = method.level(sample.rows, nearest, delta)
        if method.certifies(sample, nearest, level):
            return nearest
        candidates = candidates[candidates.index(nearest) + 1 :]
    return None


def rows_at_present_rates(sample: Sample, epsilon: float, delta: float, method: Method) -> int | None:
    """A number of rows at which the method itself certifies these rows, repeated. None if there is none.

    With errors it is a whole number of copies, since part of a copy would not have the same rates.
    """
    # Copies tie their scores, which could slip under the size that fresh rows need even without errors.
    fewest = method.fewest_rows(epsilon, delta, sample.rows + 1)
    if not sample.total_errors and not sample.evidence:
        return fewest
    copies = (fewest - 1) // sample.rows
    level = method.planning_level(sample.rows, epsilon, delta)

    def enough(copies: int) -> bool:
        return method.certifies(sample.repeated(copies), epsilon, min(level, delta))

    # The level falls as rows are added, so repeat until the two agree.
    while found := first_where(range(copies + 1, MOST_EXAMPLES // sample.rows + 1), enough):
        copies = found
        level = method.planning_level(found * sample.rows, epsilon, delta)
        if enough(copies):
            return copies * sample.rows
    return None


def first_where(options: Sequence[Option], holds: Callable[[Option], bool]) -> Option | None:
    """The first option from which `holds` is true, in few calls if it is an early one."""
    start, end = 0, 0
    while start < len(options):
        if holds(options[end]):
            return options[bisect_left(options, True, start, end, key=holds)]
        start, end = end + 1, min(len(options) - 1, (end + 1) * max(2, end // 4))
    return None


def fresh_chance(counts: Counts, rows: int, epsilon: float, delta: float, method: Method) -> float:
    """The estimated chance that a fresh sample of that size has some threshold certified."""
    rng = np.random.default_rng(0)
    shares = plausible_populations(counts.curve_at(counts.rank_grid(_EVEN_BINS, _TOP_BINS)), _TRIALS, rng)
    drawn = rng.multinomial(rows, shares.reshape(_TRIALS, -1)).reshape(shares.shape)
    errors, right = from_the_top(drawn).swapaxes(0, 1)
    level = method.planning_level(rows, epsilon, delta)
    return float(method.certifies_each(errors, errors + right, epsilon, level).mean())
