"""Calibration: how far scores are from being probabilities of being right, and two ways to recalibrate them."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from selective.core.arrays import Floats, Ints
from selective.core.samples.counts import Counts

_BINS = 15
_FIT_BINS = 2000


class Reliability(NamedTuple):
    """The bins that hold rows, of 15 equally wide ones."""

    mean_score: Floats
    accuracy: Floats
    rows: Ints

    @property
    def ece(self) -> float:
        return float(np.average(np.abs(self.accuracy - self.mean_score), weights=self.rows))


def are_probabilities(counts: Counts) -> bool:
    return bool(not counts.lower_is_better and counts.scores.values[0] >= 0 and counts.scores.values[-1] <= 1.001)


def reliability(counts: Counts) -> Reliability:
    scores, totals, errors = _per_score(counts)
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    rows, score_sum, wrong = (np.bincount(bins, weights) for weights in (totals, totals * scores, errors))
    used = rows > 0
    return Reliability(score_sum[used] / rows[used], 1 - wrong[used] / rows[used], rows[used].astype(np.int64))


def order_preserving(counts: Counts) -> Counts:
    """Platt scaling: the rising logistic curve of the score's logit that fits best. No two scores merge."""
    scores, totals, errors = _per_score(counts)
    logits = special.logit(np.clip(scores, 1e-12, 1 - 1e-12))
    # Two parameters need no more than a few thousand summed points.
    starts = np.unique(np.linspace(0, len(scores) - 1, _FIT_BINS).astype(int))
    rows, wrong = np.add.reduceat(totals, starts), np.add.reduceat(errors, starts)
    centres = np.add.reduceat(logits * totals, starts) / rows

    def loss(fit: Floats) -> float:
        # The Brier score, which a few confident errors cannot dominate as they do the likelihood.
        fitted = special.expit(fit[0] * centres + fit[1])
        return float(((rows - wrong) @ (1 - fitted) ** 2 + wrong @ fitted**2) / counts.rows)

    slope, shift = optimize.minimize(loss, [1.0, 0.0], bounds=[(0.02, 10), (-10, 10)]).x
    # Rounding can merge neighbours. Positive floats sort like their bit patterns, so step those apart again.
    rank = np.arange(len(scores))
    bits = np.maximum.accumulate(special.expit(slope * logits + shift).view(np.int64) - rank) + rank
    return Counts.from_totals(bits.view(np.float64), totals, errors)


def isotonic(counts: Counts) -> Counts:
    """Isotonic regression: neighbouring scores are pooled into ties until accuracy never falls."""
    _, totals, errors = _per_score(counts)
    return Counts.from_totals(optimize.isotonic_regression(1 - errors / totals, weights=totals).x, totals, errors)


def _per_score(counts: Counts) -> tuple[Floats, Ints, Ints]:
    curve = counts.curve()
    return curve.thresholds, -np.diff(curve.accepted, append=0), -np.diff(curve.errors, append=0)
