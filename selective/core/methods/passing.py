"""Which thresholds pass at a level, found without testing each one.

Over a block of neighbouring scores, nothing passes if the block's fewest errors among its most rows fail, and
everything passes if its most errors among its fewest rows pass. Only the blocks in between are split further.
"""

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.bounds import passes_each
from selective.core.samples.counts import Counts

_PARTS = 8
_FEW_ERRORS = 500


def any_passing(counts: Counts, epsilon: float, level: float) -> bool:
    if len(counts.wrong.values) > _FEW_ERRORS:
        return lowest_passing(counts, epsilon, level) is not None
    # The best threshold for its number of errors lies just above a wrong row, or below every row.
    below = np.append(counts.wrong.values, -np.inf)
    return bool(passes_each(counts.wrong.above(below), counts.scores.above(below), epsilon, level).any())


def lowest_passing(counts: Counts, epsilon: float, level: float) -> float | None:
    """The lowest oriented score that passes."""
    firsts, _ = _passing_blocks(counts, epsilon, level, lowest_only=True)
    return float(counts.scores.values[firsts[0]]) if len(firsts) else None


def passing_ranges(counts: Counts, epsilon: float, level: float) -> list[tuple[float, float]]:
    """Every run of passing oriented scores, as (lowest, highest), in rising order."""
    firsts, lasts = _passing_blocks(counts, epsilon, level, lowest_only=False)
    if not len(firsts):
        return []
    gap = firsts[1:] > lasts[:-1] + 1
    values = counts.scores.values
    starts, ends = values[firsts[np.r_[True, gap]]], values[lasts[np.r_[gap, True]]]
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _passing_blocks(counts: Counts, epsilon: float, level: float, lowest_only: bool) -> tuple[Ints, Ints]:
    def passing(errors: Ints, accepted: Ints, among: Bools) -> Bools:
        return passes_each(errors, accepted * among, epsilon, level)

    values = counts.scores.values
    first, last = np.array([0]), np.array([len(values) - 1])
    found_first, found_last = [], []
    while len(first):
        first, last = split_blocks(first, last)
        most, fewest = counts.curve_at(values[first]), counts.curve_at(values[last])
        some = passing(fewest.errors, most.accepted, np.ones(len(first), dtype=bool))
        every = passing(most.errors, fewest.accepted, some)
        found_first.append(first[every])
        found_last.append(last[every])
        undecided = some & ~every
        if lowest_only and every.any():
            undecided &= first < first[every][0]
        first, last = first[undecided], last[undecided]
    return np.sort(np.concatenate(found_first)), np.sort(np.concatenate(found_last))


def split_blocks(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    edges = first[:, None] + (last - first + 1)[:, None] * np.arange(_PARTS + 1) // _PARTS
    starts, stops = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    return starts[stops > starts], stops[stops > starts] - 1
