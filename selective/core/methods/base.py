"""What every method provides. The defaults suit one that returns the lowest score to pass at a single level."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.bounds import passes, passes_each
from selective.core.methods.passing import any_passing, lowest_passing
from selective.core.samples.units import Sample


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a binary search. `low` and `high` are the ranks that bracket it, from the least confident row."""

    low: int
    high: int
    threshold: float
    accepted: int
    errors: int
    bound: float
    passed: bool


@dataclass(frozen=True, kw_only=True)
class Tested:
    """One of a list of thresholds, with the level that it was tested at. Every one that passed is certified."""

    threshold: float
    level: float
    passed: bool


class Search(NamedTuple):
    """What a method found. Every threshold is in the user's units."""

    threshold: float | None
    level: float
    bound: float | None
    steps: tuple[Step, ...] = ()
    tested: tuple[Tested, ...] = ()


class Method(ABC):
    name: str
    promise: str
    # Whether the guarantee covers every threshold that passes at the certificate's level.
    covers_all_passing = True
    # Whether it holds for partial credit, weights, clusters and a judge.
    takes_evidence = False
    # A method that may need far fewer rows.
    alternative: "Method | None" = None

    @abstractmethod
    def level(self, rows: int, epsilon: float, delta: float) -> float:
        """The level that `choose` takes. It does not depend on the labels."""

    def choose(self, sample: Sample, epsilon: float, level: float) -> float | None:
        return lowest_passing(sample.counts, epsilon, level)

    def certifies(self, sample: Sample, epsilon: float, level: float) -> bool:
        """Whether `choose` would find a threshold."""
        return any_passing(sample.counts, epsilon, level)

    def threshold(self, sample: Sample, epsilon: float, delta: float) -> float | None:
        """The oriented threshold it certifies."""
        return self.choose(sample, epsilon, self.level(sample.rows, epsilon, delta))

    def run(self, sample: Sample, epsilon: float, delta: float) -> Search:
        level = self.level(sample.rows, epsilon, delta)
        threshold = self.choose(sample, epsilon, level)
        if threshold is None:
            return Search(None, level, None)
        return Search(sample.flip(threshold), level, epsilon)

    def overlooks(self, sample: Sample, epsilon: float, level: float) -> bool:
        """Whether a search that refused walked past a threshold that passes."""
        return False

    def could_pass(self, sample: Sample, epsilon: float, level: float) -> bool:
        """Whether the sample would be large enough if it had no error."""
        return bool(passes(0, sample.rows, epsilon, level))

    def fewest_rows(self, epsilon: float, delta: float, at_least: int = 1) -> int:
        """The smallest sample of plain rows, all right and with distinct scores, that it certifies."""
        rows = at_least
        # The level falls as rows are added, so repeat until the two agree.
        while (needed := self.clean_rows(epsilon, self.level(rows, epsilon, delta))) > rows:
            rows = needed
        return rows

    def clean_rows(self, epsilon: float, level: float) -> int:
        rows = max(1, math.ceil(math.log(level) / math.log1p(-epsilon)))
        return rows + (not passes(0, float(rows), epsilon, level))

    def planning_level(self, rows: int, epsilon: float, delta: float) -> float:
        """A level no higher than its own, and quick to find for many sizes."""
        return self.level(rows, epsilon, delta)

    def certifies_each(self, errors: Ints, accepted: Ints, epsilon: float, level: float) -> Bools:
        """Whether it certifies each of many samples of one size, given as rows of counts at rising thresholds."""
        return np.asarray(passes_each(errors, accepted, epsilon, level).any(axis=1))

    def proved(self, rows: int, epsilon: float, delta: float) -> bool:
        """Whether its guarantee has a proof at these settings."""
        return True


def counts_at_ranks(errors: Ints, accepted: Ints, ranks: Ints) -> tuple[Ints, Ints]:
    """Returns each sample's counts at the strictest thresholds that accept that many rows."""
    columns = np.count_nonzero(accepted[:, None, :] >= ranks[:, None], axis=2) - 1
    return np.take_along_axis(errors, columns, 1), np.take_along_axis(accepted, columns, 1)
