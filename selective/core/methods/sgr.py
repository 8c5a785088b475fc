"""`sgr`: the binary search of Geifman and El-Yaniv (2017)."""

from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.bounds import passes_each, upper_bounds
from selective.core.methods.base import Method, Search, Step, counts_at_ranks
from selective.core.methods.crossing import cross
from selective.core.methods.passing import any_passing
from selective.core.methods.uniform import UNIFORM
from selective.core.samples.counts import Counts
from selective.core.samples.units import Sample


class Probe(NamedTuple):
    """One step of the search. Ranks count from 1, and the threshold is oriented."""

    low: int
    high: int
    threshold: float
    errors: int
    accepted: int
    passed: bool


def step_count(rows: int) -> int:
    """max(1, ⌈log₂ n⌉), in integers."""
    return max(1, (rows - 1).bit_length())


def level(rows: int, epsilon: float, delta: float) -> float:
    return delta / step_count(rows)


def search(counts: Counts, epsilon: float, level: float) -> list[Probe]:
    low, high = 1, counts.rows
    probes = []
    for _ in range(step_count(counts.rows)):
        middle = (low + high + 1) // 2
        threshold = float(counts.scores.at_rank(middle - 1))
        tally = counts.at(threshold)
        passed = tally.passes(epsilon, level)
        probes.append(Probe(low, high, threshold, *tally, passed))
        low, high = (low, middle) if passed else (middle, high)
    return probes


def _climb(rows: int) -> Ints:
    """How many rows lie at or above each rank that the search tries until a step passes. ε has no say in them."""
    return 1 + ((rows - 1) >> np.arange(1, step_count(rows) + 1))


class Sgr(Method):
    name = "sgr"
    promise = "The true FDR at the one threshold it returns is at most its bound. No other threshold is covered."
    covers_all_passing = False
    alternative = UNIFORM

    def level(self, rows: int, epsilon: float, delta: float) -> float:
        return level(rows, epsilon, delta)

    def choose(self, sample: Sample, epsilon: float, level: float) -> float | None:
        """The last threshold that passed."""
        probes = search(sample.counts, epsilon, level)
        return next((probe.threshold for probe in reversed(probes) if probe.passed), None)

    def certifies(self, sample: Sample, epsilon: float, level: float) -> bool:
        counts = sample.counts
        _, accepted, errors = counts.curve_at(counts.scores.at_rank(counts.rows - _climb(counts.rows)))
        return bool(passes_each(errors, accepted, epsilon, level).any())

    def run(self, sample: Sample, epsilon: float, delta: float) -> Search:
        level = self.level(sample.rows, epsilon, delta)
        probes = search(sample.counts, epsilon, level)
        bounds = upper_bounds([probe.errors for probe in probes], [probe.accepted for probe in probes], level)
        steps = tuple(
            Step(
                low=probe.low,
                high=probe.high,
                threshold=sample.flip(probe.threshold),
                accepted=probe.accepted,
                errors=probe.errors,
                # The inverse is rounded; the test that decided is not.
                bound=min(bound, epsilon) if probe.passed else bound,
                passed=probe.passed,
            )
            for probe, bound in zip(probes, bounds.tolist(), strict=True)
        )
        last = next((step for step in reversed(steps) if step.passed), None)
        if last is None:
            return Search(None, level, None, steps)
        return Search(last.threshold, level, last.bound, steps)

    def overlooks(self, sample: Sample, epsilon: float, level: float) -> bool:
        return any_passing(sample.counts, epsilon, level)

    def could_pass(self, sample: Sample, epsilon: float, level: float) -> bool:
        counts = sample.counts
        return counts.at(counts.scores.at_rank(counts.rows // 2)).without_losses().passes(epsilon, level)

    def clean_rows(self, epsilon: float, level: float) -> int:
        return 2 * super().clean_rows(epsilon, level) - 1  # its first step keeps only the upper half

    def certifies_each(self, errors: Ints, accepted: Ints, epsilon: float, level: float) -> Bools:
        tried = counts_at_ranks(errors, accepted, _climb(int(accepted[0, 0])))
        return super().certifies_each(*tried, epsilon, level)

    def proved(self, rows: int, epsilon: float, delta: float) -> bool:
        # The published proof has a gap. Up to uniform's level, uniform's theorem closes it.
        return cross(rows, epsilon, level(rows, epsilon, delta)) <= delta


SGR = Sgr()
