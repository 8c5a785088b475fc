"""Populations that a sample could have come from. Advice that took its rates as true would promise too much."""

import math
from typing import Any

import numpy as np
from scipy import special

from selective.core.arrays import Floats
from selective.core.samples.counts import Curve


def trend(curve: Curve) -> float:
    """As a z, how much rarer errors are among the higher scores (the test of Cochran and Armitage, on ranks)."""
    bins = np.array([curve.accepted, curve.errors], dtype=float)
    bins[:, :-1] -= bins[:, 1:].copy()
    rows, errors = bins
    rate = errors.sum() / rows.sum()
    rank = (curve.accepted - rows / 2) / rows.sum() - 0.5
    variance = rate * (1 - rate) * (rows @ rank**2)
    return float(errors @ rank / math.sqrt(variance)) if variance > 0 else 0.0


def plausible_populations(curve: Curve, size: int, rng: np.random.Generator) -> Floats:
    """For each of `size` populations, the shares of wrong and of right rows in each of the curve's bins.

    They come from the Bayesian bootstrap, with half a right and half a wrong row added toward the top. Noise always has
    a lucky stretch, so as often as the trend leaves it likely, a population has one error rate at every score.
    """
    seen = -np.diff([curve.errors, curve.accepted - curve.errors], append=0).astype(float)
    upward = seen.sum(axis=0) / curve.accepted
    shares = rng.standard_gamma(seen + 0.5 * upward / upward.sum(), size=(size, *seen.shape))
    shares /= shares.sum(axis=(1, 2), keepdims=True)
    # The Bayes factor for a trend, under a prior that is worth one error.
    information = seen.sum(axis=1).min()
    evidence = trend(curve) ** 2 / 2 * information / (1 + information) - math.log1p(information) / 2
    flat = rng.random(size) < special.expit(-evidence)
    shares[flat] = shares[flat].sum(axis=2, keepdims=True) * shares[flat].sum(axis=1, keepdims=True)
    return shares


def from_the_top(bins: Any) -> Any:
    """What each threshold accepts, from what each bin holds."""
    return np.cumsum(bins[..., ::-1], axis=-1)[..., ::-1]
