"""One score for all groups. docs/methods/extensions.md has the steps.

A fifth of the rows learn what each group's scores are worth. That makes one new score, which the others certify.
"""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from selective.core.arrays import Bools, Floats, Ints
from selective.core.concerns import Question, Remedy
from selective.core.samples.counts import Counts
from selective.core.samples.draw import Draw
from selective.core.samples.rows import Rows
from selective.core.samples.units import Sample, sample_of

# Files of under 100 wholly tied rows were false in twice δ of draws.
FEWEST_ROWS = 500
_MOST_ROWS = 20_000_000
_MOST_LEARNING = 50_000
_SMALL_PENALTY = 0.01
_LEAST_SLOPE = 0.01
_CONVERGED = 1e-9
_EACH = Remedy("Make a promise for each group", {"promise": None})


class Ranking(NamedTuple):
    """All that ε, δ and the method cannot change. Scores here are oriented, and groups are in the order of `names`."""

    names: list[str]
    # The distinct learning scores with their b·z, and each group's offset: NaN if it has no learning row.
    steps: Floats
    heights: Floats
    offsets: Floats
    learning_rows: int
    certifying: Sample

    def thresholds(self, worth: float) -> dict[str, float]:
        """The least learning score that is worth so much, in each group that has one.

        It is found by the very sum that the rows were certified on, since solving for z would round otherwise.
        """
        steps = len(self.steps)
        low, high = np.zeros(len(self.names), np.int64), np.full(len(self.names), steps)
        heights = np.append(self.heights, np.inf)
        while (undecided := low < high).any():
            middle = (low + high) // 2
            enough = self.offsets + heights[middle] >= worth
            low, high = np.where(undecided & ~enough, middle + 1, low), np.where(enough, middle, high)
        places = zip(self.names, low.tolist(), strict=True)
        return {name: float(self.steps[place]) for name, place in places if place < steps}


def ranking_of(whole: Sample, groups: Mapping[str, Sample], draw: Draw) -> Ranking:
    """The `groups` hold none of the draw's deleted rows, which teach nothing but must be certified on."""
    if whole.evidence:
        kinds = " and ".join(whole.evidence.kinds)
        raise Question(f"One promise over all groups needs plain rows, and these have {kinds}.", _EACH)
    names = sorted(groups)
    sizes = [groups[name].rows for name in names]
    if not FEWEST_ROWS <= sum(sizes) <= _MOST_ROWS:
        text = f"One promise over all groups needs from {FEWEST_ROWS} to {_MOST_ROWS:,} rows, not {sum(sizes):,}."
        raise Question(text, _EACH)
    ordered = [_in_order(groups[name].counts) for name in names]
    scores, correct = (np.concatenate(column) for column in zip(*ordered, strict=True))
    numbers = np.repeat(np.arange(len(names), dtype="<u2"), sizes)
    ranks = _dense_ranks(scores)
    learns = _learning_rows(numbers, ranks, correct)

    steps, places, ties = np.unique(scores[learns], return_inverse=True, return_counts=True)
    z = special.ndtri((np.cumsum(ties) - ties / 2) / len(learns))
    slope, offsets = _fit(z[places], numbers[learns], correct[learns], len(names))
    heights = max(slope, _LEAST_SLOPE) * z
    offsets[np.bincount(numbers[learns], minlength=len(names)) == 0] = np.nan

    is_step = np.bincount(ranks[learns], minlength=len(ranks)) > 0
    steps_reached = np.cumsum(is_step, dtype=np.int32)[ranks]
    # A score below every learning score has no height.
    worth = offsets.repeat(sizes) + np.append(np.nan, heights)[steps_reached]
    worth[learns] = np.nan
    certifies = ~np.isnan(worth)
    if not certifies.any():
        raise Question("The groups are too small for any row to be left for certifying. Choose a coarser column.")
    certifying = sample_of(Rows(worth[certifies], correct[certifies], draw=draw.for_part()))
    return Ranking(names, steps, heights, offsets, len(learns), certifying)


def _in_order(counts: Counts) -> tuple[Floats, Bools]:
    """One group's rows by score, with the wrong ones first in a tie, so that the file's order plays no part."""
    scores, wrong = (
        part.values if part.before is None else part.values.repeat(np.diff(part.before))
        for part in (counts.scores, counts.wrong)
    )
    correct = np.ones(len(scores), dtype=bool)
    correct[scores.searchsorted(wrong) + np.arange(len(wrong)) - wrong.searchsorted(wrong)] = False
    return scores, correct


def _dense_ranks(scores: Floats) -> Ints:
    """How many distinct scores lie below each. No change of units alters that."""
    order = np.argsort(scores, kind="stable")
    rising, ranks = scores[order], np.zeros(len(scores), "<u4")
    ranks[order[1:]] = np.cumsum(rising[1:] != rising[:-1], dtype="<u4")
    return ranks


def _learning_rows(numbers: Ints, ranks: Ints, correct: Bools) -> Ints:
    """A hash of the rows stands in for a random draw. On tied scores, any fixed pattern would follow the labels."""
    digest = hashlib.shake_256()
    for column in (numbers, ranks, correct):
        digest.update(column.data)
    draws = np.frombuffer(digest.digest(8 * len(ranks)), "<u8")
    learning = min(len(ranks) // 5, _MOST_LEARNING)
    return np.sort(np.argpartition(draws, learning - 1)[:learning])


def _fit(z: Floats, groups: Ints, correct: Bools, count: int) -> tuple[float, Floats]:
    """b and each a_g in P(right) = logistic(a + b·z + a_g), less ½ Σ a_g² + 0.005 (a² + b²), by damped Newton steps."""
    penalties = np.append([_SMALL_PENALTY] * 2, np.ones(count))

    def logits(at: Floats) -> Floats:
        return at[0] + at[1] * z + at[2:][groups]

    def loss(at: Floats) -> float:
        margins = np.where(correct, 1, -1) * logits(at)
        return float(np.sum(penalties * at**2) / 2 - special.log_expit(margins).sum())

    def sums(values: Floats) -> Floats:
        return np.bincount(groups, values, count).astype(float)

    point = np.zeros(2 + count)
    least = loss(point)
    for _ in range(100):
        chances = special.expit(logits(point))
        misses, weights = chances - correct, chances * (1 - chances)
        gradient = np.concatenate([[misses.sum(), (misses * z).sum()], sums(misses)]) + penalties * point
        # The offsets' own block of the Hessian is diagonal, so they are eliminated first.
        sides = np.array([sums(weights), sums(weights * z)])
        diagonal = sides[0] + 1
        corner = np.array([sides.sum(axis=1), [sides[1].sum(), (weights * z * z).sum()]]) + _SMALL_PENALTY * np.eye(2)
        shared = np.linalg.solve(corner - sides / diagonal @ sides.T, gradient[:2] - sides / diagonal @ gradient[2:])
        step = np.append(shared, (gradient[2:] - shared @ sides) / diagonal)
        while (tried := loss(point - step)) > least + 1e-12 * abs(least):
            step /= 2
        point, least = point - step, tried
        if np.abs(step).max() < _CONVERGED:
            break
    return float(point[1]), point[2:]
