"""Which thresholds pass the claims of triage, and which pair of them leaves the least to review.

A side that is off has its threshold at infinity, where it calls no row.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.bounds import passes
from selective.core.delta import Delta
from selective.core.methods import uniform
from selective.core.methods.passing import passing_ranges, split_blocks
from selective.core.triage.counts import BinaryCounts, ClaimName

_EXACT_ERRORS, _PLANNING_ERRORS = 1024, 24
_STOPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)


class _Uniform(uniform.Uniform):
    """Its level is exact up to more errors: with δ split, the bound that stands in beyond them costs a third of it."""

    def level(self, rows: int, epsilon: float, delta: float) -> float:
        if epsilon * rows <= _EXACT_ERRORS:
            return uniform.level(rows, epsilon, delta, _EXACT_ERRORS)
        return super().level(rows, epsilon, delta)

    def planning_level(self, rows: int, epsilon: float, delta: float) -> float:
        # Both sides may need advice. This lower level is far quicker to find, and asks for somewhat more rows.
        return uniform.level(1 << (rows - 1).bit_length(), epsilon, delta, _PLANNING_ERRORS) * 0.99


METHOD = _Uniform()


def claim_level(claim: ClaimName, rows: int, target: float, share: float) -> float:
    """The level of a claim's test. The missed share only grows with the threshold, so its search costs nothing."""
    return share if claim == "missed" else METHOD.level(rows, target, share)


def passing_runs(counts: BinaryCounts, claim: ClaimName, target: float, share: float) -> Floats:
    """Each run of scores that pass a claim, as a row (lowest, highest), in rising order."""
    level = claim_level(claim, counts.rows, target, share)
    values = counts.high.scores.values
    if claim == "missed":
        failing = bisect_left(values, True, key=lambda score: not passes(*counts.tally(claim, score), target, level))
        return np.array([values[0], values[failing - 1]] if failing else []).reshape(-1, 2)
    side = counts.high if claim == "positive" else counts.low
    runs = side.flip(np.array(passing_ranges(side, target, level)).reshape(-1, 2))
    return runs if claim == "positive" else runs[::-1, ::-1]


def lower_runs(runs: Mapping[ClaimName, Floats]) -> Floats:
    """The scores that pass every claim made about the negative side."""
    if "negative" in runs and "missed" in runs:
        return _shared(runs["negative"], runs["missed"])
    return runs.get("negative", runs.get("missed", np.empty((0, 2))))


def best_zones(counts: BinaryCounts, runs: Mapping[ClaimName, Floats]) -> tuple[float, float]:
    """(lower, upper) with the fewest rows to review, then the fewest errors, then the lowest thresholds."""
    lows = lower_runs(runs)
    highs = runs.get("positive", np.empty((0, 2)))
    # Where rows lie between a pair, neither can move inward: lower ends a run, and upper starts one.
    ends, starts = np.r_[-math.inf, lows[:, 1]], np.r_[highs[:, 0], math.inf]
    lower, upper = ends[ends.searchsorted(starts) - 1], starts
    # Where none do, upper is the score just after lower.
    values = counts.high.scores.values
    after = values.searchsorted(lows[lows[:, 0] < values[-1]], "right")
    touching = _shared(values[np.minimum(after, len(values) - 1)], highs)
    if len(touching):
        cut = _fewest_errors(counts, values.searchsorted(touching[:, 0]), values.searchsorted(touching[:, 1]))
        lower, upper = np.r_[lower, values[values.searchsorted(cut) - 1]], np.r_[upper, cut]
    (missed, negative), (false, positive) = counts.tally("negative", lower), counts.tally("positive", upper)
    best = np.lexsort((upper, lower, missed + false, -(negative + positive)))[0]
    return float(lower[best]) + 0.0, float(upper[best]) + 0.0


def _shared(first: Floats, second: Floats) -> Floats:
    """The intersection of two lists of runs."""
    starts = np.union1d(first[:, 0], second[:, 0])

    def reach(runs: Floats) -> Floats:
        return np.r_[-math.inf, runs[:, 1]][runs[:, 0].searchsorted(starts, "right")]

    ends = np.minimum(reach(first), reach(second))
    return np.column_stack([starts, ends])[starts <= ends]


def _fewest_errors(counts: BinaryCounts, first: Ints, last: Ints) -> float:
    """The lowest of the best single cuts within these blocks of positions. Only promising blocks are split further."""
    values = counts.high.scores.values

    def missed(positions: Ints) -> Ints:
        return counts.low.wrong.above(-values[positions])

    def false(positions: Ints) -> Ints:
        return counts.high.wrong.at_least(values[positions])

    best = (math.inf, math.inf)
    while len(first):
        below = missed(first)
        errors = below + false(first)
        best = min(best, (errors.min(), values[first[errors.argmin()]]))
        promising = (below + false(last) <= best[0]) & (values[first] < values[last])
        first, last = split_blocks(first[promising], last[promising])
    return float(best[1])


def review_shares(
    counts: BinaryCounts, targets: Mapping[ClaimName, float], delta: Delta
) -> dict[ClaimName, dict[float, float]]:
    """For each claim, the share to review by its target, in rising order, while the other targets stay as they are.

    `delta` is that of a certificate with these targets.
    """
    share = delta.share
    runs = {claim: passing_runs(counts, claim, target, share) for claim, target in targets.items()}

    def review(claim: ClaimName, target: float) -> float:
        lower, upper = best_zones(counts, runs | {claim: passing_runs(counts, claim, target, share)})
        return (counts.rows - sum(counts.called(lower, upper))) / counts.rows

    return {claim: {stop: review(claim, stop) for stop in sorted({*_STOPS, own})} for claim, own in targets.items()}
