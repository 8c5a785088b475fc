"""Sorted counts: how many rows, and how many wrong rows, any threshold accepts.

Everything in the core works on *oriented* scores, for which higher is better. An uncertainty is negated on the
way in, and `Counts.flip` converts a threshold in either direction.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import (
    MOST_EXAMPLES,
    Bools,
    Floats,
    Ints,
    number_array,
    require_all,
    require_length,
    whole_numbers,
)
from selective.core.bounds import Tally
from selective.core.errors import InputError

Comparison = Literal[">=", "<="]
_WORTH_TWO_CORES = 500_000


@dataclass(frozen=True, eq=False)
class SortedScores:
    """Scores in rising order. With `before`, entry i stands for before[i + 1] − before[i] rows, each `copies` times."""

    values: Floats
    before: Ints | None = None
    copies: int = 1

    @classmethod
    def weighted(cls, sorted_values: Floats, weights: Ints) -> "SortedScores":
        present = weights > 0
        return cls(sorted_values[present], np.concatenate([[0], np.cumsum(weights[present])]))

    @cached_property
    def total(self) -> int:
        return (len(self.values) if self.before is None else int(self.before[-1])) * self.copies

    def rows_from(self, index: Any) -> Any:
        return self.total - (index if self.before is None else self.before[index]) * self.copies

    def at_least(self, threshold: Any) -> Any:
        return self.rows_from(self.values.searchsorted(threshold, "left"))

    def above(self, threshold: Any) -> Any:
        return self.rows_from(self.values.searchsorted(threshold, "right"))

    def at_rank(self, rank: Any) -> Any:
        """The score of the row that has `rank` rows before it."""
        rank = rank // self.copies
        return self.values[rank if self.before is None else self.before.searchsorted(rank, "right") - 1]


class Curve(NamedTuple):
    """Counts at rising thresholds, each of which accepts at least one row."""

    thresholds: Floats
    accepted: Ints
    errors: Ints

    @property
    def fdr(self) -> Floats:
        return self.errors / self.accepted


@dataclass(frozen=True, eq=False)
class Counts:
    """A sample of plain rows: independent, equally likely, and each right or wrong by a true label."""

    scores: SortedScores
    wrong: SortedScores
    lower_is_better: bool = False
    # Further rows that have no score. They abstain at any threshold, and so count in the coverage alone.
    unscored: int = 0
    # The scores of further rows that have no label, which also count in the coverage alone.
    unlabelled: SortedScores | None = None
    # The share of their population that all these rows stand for. No threshold answers any of the rest.
    pool_share: float = 1
    # Rows that were deleted from a sheet count as wrong here. None if there are none.
    if_deleted_were_right: "Counts | None" = None

    @classmethod
    def from_totals(cls, scores: Floats, totals: Ints, errors: Ints, lower_is_better: bool = False) -> "Counts":
        """Takes oriented scores in rising order, with the rows and the wrong rows at each."""
        return cls(SortedScores.weighted(scores, totals), SortedScores.weighted(scores, errors), lower_is_better)

    @property
    def rows(self) -> int:
        return self.scores.total

    @property
    def counts(self) -> "Counts":
        return self

    @property
    def evidence(self) -> None:
        return None

    @property
    def total_weight(self) -> float:
        return self.rows + self.unscored + (self.unlabelled.total if self.unlabelled else 0)

    @property
    def total_errors(self) -> int:
        return self.wrong.total

    @property
    def comparison(self) -> Comparison:
        return "<=" if self.lower_is_better else ">="

    def flip(self, threshold: Any) -> Any:
        """Oriented scores to the user's units, or back. Adding zero turns −0.0 into 0.0."""
        return (-threshold if self.lower_is_better else threshold) + 0.0

    def at(self, threshold: float) -> Tally:
        """The counts at an oriented threshold."""
        return Tally(int(self.wrong.at_least(threshold)), int(self.scores.at_least(threshold)))

    def fdr(self, thresholds: Any) -> Any:
        """The observed FDR at oriented thresholds. NaN where nothing is accepted."""
        with np.errstate(invalid="ignore"):
            return self.wrong.at_least(thresholds) / self.scores.at_least(thresholds)

    def coverage(self, thresholds: Any) -> Any:
        others = self.unlabelled.at_least(thresholds) if self.unlabelled else 0
        return self.pool_share * (self.scores.at_least(thresholds) + others) / self.total_weight

    def repeated(self, copies: int) -> "Counts":
        """A larger sample with the same rates."""
        scores, wrong = (SortedScores(p.values, p.before, p.copies * copies) for p in (self.scores, self.wrong))
        return Counts(scores, wrong, self.lower_is_better)

    def split(self) -> tuple["Counts", "Counts"]:
        """The rows that may place a list of thresholds, and the rows that test them."""
        return self, self

    def curve_at(self, thresholds: Floats) -> Curve:
        return Curve(thresholds, self.scores.at_least(thresholds), self.wrong.at_least(thresholds))

    def curve(self) -> Curve:
        """One point per distinct score."""
        values = self.scores.values
        firsts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
        thresholds = values[firsts]
        return Curve(thresholds, self.scores.rows_from(firsts), self.wrong.at_least(thresholds))

    def rank_grid(self, even: int, top: int) -> Floats:
        """Distinct scores placed by rank alone: `even` spread evenly and `top` crowding toward the highest."""
        accepted = 1 + np.arange(even) * ((self.rows - 1) / (even - 1))
        if top:
            accepted = np.concatenate([accepted, np.geomspace(1, self.rows, top)])
        return np.unique(self.scores.at_rank(self.rows - np.rint(accepted).astype(np.int64)))


def count_rows(
    scores: ArrayLike, correct: ArrayLike, counts: ArrayLike | None = None, lower_is_better: bool = False
) -> Counts:
    """Check and sort labelled scores. With `counts`, `correct` is the number of right rows at each score."""
    values = checked_scores(scores)
    return sort_rows(values, *checked_outcomes(correct, counts, len(values)), bool(lower_is_better))


def checked_scores(scores: ArrayLike) -> NDArray[Any]:
    values = number_array(scores, "scores")
    if not len(values):
        raise InputError("There are no rows.")
    require_all(np.isfinite(values), values, "scores must be finite")
    return values


def checked_outcomes(
    outcomes: ArrayLike, counts: ArrayLike | None, rows: int, name: str = "correct"
) -> tuple[NDArray[Any], Ints | None]:
    """Whether each row is right, or positive; or, with `counts`, how many of how many are."""
    hits = number_array(outcomes, name)
    require_length(hits, rows, name)
    if counts is None:
        if hits.dtype.kind == "b":
            return hits, None
        flags = hits != 0
        if not (whole := hits == flags).all():
            fractional = name == "correct" and 0 < hits[np.argmin(whole)] < 1
            hint = " (fractions need partial_credit=True)" if fractional else ""
            require_all(whole, hits, f"{name} must hold 0 and 1, or False and True{hint}")
        return flags, None
    given = number_array(counts, "counts")
    require_length(given, rows, "counts")
    totals = whole_numbers(given, "counts")
    hits = whole_numbers(hits * totals if hits.dtype.kind == "b" else hits, name)
    require_all(hits <= totals, hits, f"{name} cannot exceed counts")
    if not 0 < totals.sum(dtype=np.float64) <= MOST_EXAMPLES:
        raise InputError(f"The counts must add up to between 1 and {MOST_EXAMPLES:,} rows.")
    return hits, totals


def sort_rows(scores: NDArray[Any], right: NDArray[Any], totals: Ints | None, lower_is_better: bool) -> Counts:
    """Counts from arrays that have been checked."""
    if totals is None:
        everything, wrong = (_sorted(part, lower_is_better) for part in (scores.copy(), np.compress(~right, scores)))
        return Counts(SortedScores(everything), SortedScores(wrong), lower_is_better)
    oriented = scores.astype(np.float64) * (-1 if lower_is_better else 1)
    order = np.argsort(oriented)
    return Counts.from_totals(oriented[order], totals[order], (totals - right)[order], lower_is_better)


def _sorted(scratch: NDArray[Any], lower_is_better: bool) -> Floats:
    # float32 sorts faster as it is, and widens exactly afterwards.
    if scratch.dtype != np.float32:
        scratch = scratch.astype(np.float64, copy=False)
    if lower_is_better:
        np.negative(scratch, out=scratch)
    if len(scratch) < _WORTH_TWO_CORES:
        scratch.sort()
    else:
        scratch.partition(half := len(scratch) // 2)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(np.ndarray.sort, np.split(scratch, [half])))
    return scratch.astype(np.float64, copy=False)


def draw_rows(population: Counts, rows: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """I.i.d. (oriented score, correct) pairs, in rising order of score."""
    ranks = np.sort(rng.integers(population.rows, size=rows))
    scores = population.scores.at_rank(ranks)
    # Among rows with one score, the wrong ones are taken to come first.
    place = ranks - (population.rows - population.scores.at_least(scores))
    return scores, place >= population.wrong.at_least(scores) - population.wrong.above(scores)


def draw_sample(population: Counts, rows: int, rng: np.random.Generator) -> Counts:
    return count_rows(*draw_rows(population, rows, rng))
