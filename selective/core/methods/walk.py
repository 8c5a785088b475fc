"""`walk`: the fallback procedure (Wiens 2003) along a list of thresholds, as in Learn then Test.

Each threshold has a share of δ, and one that passes hands its whole level on to the next.
"""

import math
from collections.abc import Iterator

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.bounds import passes
from selective.core.methods.base import Method, Search, Tested, counts_at_ranks
from selective.core.samples.units import Sample

STOPS = 50
# Two stops get a large share each, and all of them share what is left.
_LARGE_SHARE = 0.4


def _ranks(rows: int) -> Ints:
    """⌈jn/50⌉ for j = 1…50, counted from the most confident row."""
    return -(-np.arange(1, STOPS + 1) * rows // STOPS)


def _shares(first: int | None, delta: float) -> list[float]:
    """`first` counts from 1, and is the first stop that would pass at a large share if it had no loss."""
    shares = [(1 - 2 * _LARGE_SHARE) * delta / STOPS] * STOPS
    for stop in () if first is None else (first, math.ceil(math.sqrt(STOPS * first))):
        shares[stop - 1] += _LARGE_SHARE * delta
    return shares


def _plan(sample: Sample, epsilon: float, delta: float) -> tuple[list[float], int | None]:
    """The oriented thresholds, strictest first, and the first that could pass. No loss has a say in either."""
    pilot, _ = sample.split()
    thresholds = pilot.counts.scores.at_rank(pilot.rows - _ranks(pilot.rows)).tolist()
    clean = (pilot.at(threshold).without_losses().passes(epsilon, _LARGE_SHARE * delta) for threshold in thresholds)
    return thresholds, next((stop for stop, passed in enumerate(clean, 1) if passed), None)


def _walk(sample: Sample, epsilon: float, delta: float) -> Iterator[Tested]:
    thresholds, first = _plan(sample, epsilon, delta)
    _, tested = sample.split()
    carried = 0.0
    for threshold, share in zip(thresholds, _shares(first, delta), strict=True):
        level = share + carried
        passed = first is not None and tested.at(threshold).passes(epsilon, level)
        carried = level if passed else 0.0
        yield Tested(threshold=sample.flip(threshold), level=level, passed=passed)


class Walk(Method):
    name = "walk"
    promise = "Each of its 50 thresholds that passes has a true FDR of at most ε, all at once. No other is covered."
    covers_all_passing = False
    takes_evidence = True

    def level(self, rows: int, epsilon: float, delta: float) -> float:
        """All of δ, which it shares out as it goes."""
        return delta

    def choose(self, sample: Sample, epsilon: float, level: float) -> float | None:
        found = self.run(sample, epsilon, level).threshold
        return None if found is None else sample.flip(found)

    def certifies(self, sample: Sample, epsilon: float, level: float) -> bool:
        return any(stop.passed for stop in _walk(sample, epsilon, level))

    def run(self, sample: Sample, epsilon: float, delta: float) -> Search:
        tested = tuple(_walk(sample, epsilon, delta))
        stop = _decisive(tested)
        if not stop.passed:
            return Search(None, stop.level, None, tested=tested)
        return Search(stop.threshold, stop.level, epsilon, tested=tested)

    def could_pass(self, sample: Sample, epsilon: float, level: float) -> bool:
        thresholds, first = _plan(sample, epsilon, level)
        _, tested = sample.split()
        return first is not None and tested.at(thresholds[-1]).without_losses().passes(epsilon, _LARGE_SHARE * level)

    def clean_rows(self, epsilon: float, level: float) -> int:
        return super().clean_rows(epsilon, _LARGE_SHARE * level)

    def certifies_each(self, errors: Ints, accepted: Ints, epsilon: float, level: float) -> Bools:
        errors, accepted = counts_at_ranks(errors, accepted, _ranks(int(accepted[0, 0])))
        enough = accepted >= self.clean_rows(epsilon, level)
        # The first stop to pass has only its own share.
        shares = np.array([_shares(first + 1, level) for first in enough.argmax(axis=1)])
        return enough.any(axis=1) & passes(errors, accepted, epsilon, shares).any(axis=1)


def _decisive(tested: tuple[Tested, ...]) -> Tested:
    """The last stop that passed or, if none did, the one with the best chance."""
    return next((stop for stop in reversed(tested) if stop.passed), None) or max(tested, key=lambda stop: stop.level)


WALK = Walk()
