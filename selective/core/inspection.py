"""What a certificate does and does not say about thresholds other than its own."""

import math
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Floats
from selective.core.bounds import passes, upper_bounds
from selective.core.certificate import Certificate
from selective.core.methods import METHODS
from selective.core.methods.base import Tested
from selective.core.samples.units import Sample, observed_fdr


class Inspection(NamedTuple):
    threshold: float
    errors: int
    accepted: int
    fdr: float | None
    coverage: float
    bound: float
    passes: bool
    # Whether the guarantee extends to this threshold, although it was picked after looking.
    covered: bool


class Bounds(NamedTuple):
    """The upper bound at rising oriented thresholds. A threshold passes exactly where its bound is at most ε."""

    thresholds: Floats
    bounds: Floats
    passed: Bools


def inspect_threshold(sample: Sample, certificate: Certificate, threshold: float) -> Inspection:
    """A threshold that is not among those tested is shown at the level of the nearest that is."""
    oriented = sample.flip(threshold)
    stops = _distinct_stops(certificate)
    nearest = min(stops, key=lambda stop: abs(stop.threshold - threshold), default=None)
    level = nearest.level if nearest else certificate.level
    accepted = sample.split()[1].at(oriented)
    passed = accepted.passes(certificate.epsilon, level)
    named = threshold in (certificate.threshold, *(stop.threshold for stop in stops if stop.passed))
    return Inspection(
        threshold,
        *sample.counts.at(oriented),
        fdr=observed_fdr(sample, oriented),
        coverage=float(sample.coverage(oriented)),
        bound=accepted.upper_bound(level),
        passes=passed,
        covered=passed and (METHODS[certificate.method].covers_all_passing or named),
    )


def tested_bounds(sample: Sample, certificate: Certificate) -> Bounds:
    """The bound at each of `certificate.tested`, at its own level."""
    stops = _distinct_stops(certificate)[::-1]
    (_, tested) = sample.split()
    thresholds = np.array([sample.flip(stop.threshold) for stop in stops])
    bounds = np.array([tested.at(sample.flip(stop.threshold)).upper_bound(stop.level) for stop in stops])
    passed = np.array([stop.passed for stop in stops], dtype=bool)
    return Bounds(thresholds, _agreeing(bounds, passed, certificate.epsilon), passed)


def bounds_at(sample: Sample, certificate: Certificate, thresholds: Floats) -> Bounds:
    """The certificate's bound at distinct rising oriented thresholds: NaN wherever its method has no level."""
    if not certificate.tested:
        _, accepted, errors = sample.counts.curve_at(thresholds)
        passed = passes(errors, accepted, certificate.epsilon, certificate.level)
        bounds = upper_bounds(errors, accepted, certificate.level)
        return Bounds(thresholds, _agreeing(bounds, passed, certificate.epsilon), passed)
    tested = tested_bounds(sample, certificate)
    _, here, there = np.intersect1d(thresholds, tested.thresholds, assume_unique=True, return_indices=True)
    bounds = np.full(len(thresholds), np.nan)
    passed = np.zeros(len(thresholds), dtype=bool)
    bounds[here], passed[here] = tested.bounds[there], tested.passed[there]
    return Bounds(thresholds, bounds, passed)


def _distinct_stops(certificate: Certificate) -> list[Tested]:
    """Ties repeat a threshold, and its best try counts."""
    best: dict[float, Tested] = {}
    for stop in certificate.tested:
        best[stop.threshold] = max(best.get(stop.threshold, stop), stop, key=lambda each: (each.passed, each.level))
    return list(best.values())


def _agreeing(bounds: Floats, passed: Bools, epsilon: float) -> Floats:
    # The inverse is rounded; the test that decided is not.
    return np.where(passed, np.minimum(bounds, epsilon), np.maximum(bounds, math.nextafter(epsilon, 1)))
