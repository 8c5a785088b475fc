"""A binary model's rows, sorted so that either end of the score can be counted."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from selective.core.errors import InputError
from selective.core.samples.counts import Counts, SortedScores, checked_outcomes, checked_scores, sort_rows
from selective.core.samples.rows import Rows

# Of the rows called positive, of the rows called negative, and of all positives.
ClaimName = Literal["positive", "negative", "missed"]


@dataclass(frozen=True, eq=False)
class BinaryCounts:
    # Calling the high scores positive, where negatives are the errors; and the low ones negative, the other way round.
    high: Counts
    low: Counts

    @property
    def rows(self) -> int:
        return self.high.rows

    @property
    def positives(self) -> int:
        return self.low.total_errors

    def tally(self, claim: ClaimName, thresholds: Any) -> tuple[Any, Any]:
        """A claim's errors at its side's thresholds, and the rows that they are a share of."""
        side = self.high if claim == "positive" else self.low
        oriented = side.flip(thresholds)
        among = self.positives if claim == "missed" else side.scores.at_least(oriented)
        return side.wrong.at_least(oriented), among

    def called(self, lower: float, upper: float) -> tuple[int, int]:
        """How many rows are called negative, and how many positive."""
        return int(self.tally("negative", lower)[1]), int(self.tally("positive", upper)[1])


def binary_rows(scores: ArrayLike, positive: ArrayLike, counts: ArrayLike | None = None) -> Rows:
    """Checks labelled scores. With `counts`, `positive` is the number of positives at each score."""
    values = checked_scores(scores)
    return Rows(values, *checked_outcomes(positive, counts, len(values), "positive"))


def binary_counts(rows: Rows, high: Counts) -> BinaryCounts:
    """Takes rows whose `correct` says whether they are positive, and their counts."""
    if rows.evidence:
        kinds = " and ".join(rows.evidence.kinds)
        raise InputError(f"Triage needs independent, unweighted rows with true labels, so it cannot use {kinds}.")
    if rows.draw.cut is not None:
        raise InputError("Triage needs both ends of the score, and this sheet was drawn from the top alone.")
    if rows.draw.deleted:
        raise InputError("Triage cannot tell on which side a deleted row was wrong. Put the rows back in the sheet.")
    if rows.counts is not None:
        return BinaryCounts(high, sort_rows(rows.scores, rows.counts - rows.correct, rows.counts, lower_is_better=True))
    positives = np.negative(np.compress(rows.correct, rows.scores), dtype=np.float64)
    positives.sort()
    return BinaryCounts(high, Counts(SortedScores(-high.scores.values[::-1]), SortedScores(positives), True))


def edges(lower: float | None, upper: float | None) -> tuple[float, float]:
    return -math.inf if lower is None else lower, math.inf if upper is None else upper
