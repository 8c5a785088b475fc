"""A binary model's rows, sorted so that either end of the score can be counted."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import Bools, number_array, require_all, require_length, whole_numbers
from selective.core.samples.counts import Counts, SortedScores, count_rows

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


def count_classes(scores: ArrayLike, positive: ArrayLike, counts: ArrayLike | None = None) -> BinaryCounts:
    """Check and sort labelled scores. With `counts`, `positive` is the number of positives at each score."""
    values, labels = number_array(scores, "scores"), number_array(positive, "positive")
    require_length(labels, len(values), "positive")
    if counts is not None:
        totals = whole_numbers(number_array(counts, "counts"), "counts")
        require_length(totals, len(values), "counts")
        found = labels * totals if labels.dtype.kind == "b" else whole_numbers(labels, "positive")
        require_all(found <= totals, found, "positive cannot exceed counts")
        return BinaryCounts(count_rows(values, found, totals), count_rows(values, totals - found, totals, True))
    flags = _flags(labels)
    high = count_rows(values, flags)
    positives = np.negative(np.compress(flags, values), dtype=np.float64)
    positives.sort()
    return BinaryCounts(high, Counts(SortedScores(-high.scores.values[::-1]), SortedScores(positives), True))


def _flags(labels: NDArray[Any]) -> Bools:
    if labels.dtype.kind == "b":
        return labels
    flags = labels != 0
    require_all(labels == flags, labels, "positive must hold 0 and 1, or False and True")
    return flags
