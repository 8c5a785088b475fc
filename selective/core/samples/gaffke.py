"""Gaffke's test, which extends Clopper–Pearson to any independent units with a known worst case.

At a target ε a unit is worth Z = loss − ε·size, whose mean has the sign of FDR − ε. The sample is joined by one worst
unit, all are weighted by independent exponentials, and p is the chance that their sum is not negative.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from selective.core.arrays import Floats
from selective.core.bounds import CLEARLY_BELOW
from selective.core.samples.pooling import pool_values, total

_NEGLIGIBLE = math.log(1e-13)
_AGREEMENT = 1e-8
_MOST_HALVINGS = 16
_HIGHEST_BOUND = 1 - 1e-12
_BOUND_TOLERANCE = 1e-8
# The error left after a secant step this short is far shorter still.
_LAST_STEP = 2e-6
_NODES_AT_ONCE = 4096


class Units(NamedTuple):
    """What one threshold accepts: `counts[i]` units have `losses[i]` and `sizes[i]`, and none can beat the worst."""

    losses: Floats
    sizes: Floats
    counts: Floats
    worst_loss: float
    worst_size: float

    def p_value(self, epsilon: float, enough: float = 0.0) -> float:
        return p_value(self.losses - epsilon * self.sizes, self.counts, self._top(epsilon), enough)

    def passes(self, epsilon: float, level: float) -> bool:
        return self.p_value(epsilon, enough=level) <= level

    def exceeds(self, epsilon: float, level: float) -> bool:
        """Whether the lower bound is above ε."""
        return self._mirrored().passes(min(1 - epsilon, _HIGHEST_BOUND), level * CLEARLY_BELOW)

    def upper_bound(self, level: float) -> float:
        """The least ε that passes, or 1 if none does."""
        size = total(self.counts, self.sizes) + self.worst_size
        # Up to here the sum of Z is not negative, so nothing passes.
        low = max(0.0, (total(self.counts, self.losses) + self.worst_loss) / size)
        high = 1.0
        spread = math.sqrt(total(self.counts, (self.losses - low * self.sizes) ** 2) + self._top(low) ** 2)
        # On the normal scale p is nearly a line in ε, so secants converge in a few steps. The bracket guards them.
        goal = special.ndtri(level)
        last, last_miss, point = low, -goal, low - goal * spread / size
        while high - low > _BOUND_TOLERANCE * high and low < _HIGHEST_BOUND:
            point = point if low < point < high else (low + high) / 2
            miss = special.ndtri(min(max(self.p_value(point), 1e-300), 0.99)) - goal
            low, high = (low, point) if miss <= 0 else (point, high)
            step = miss * (point - last) / (last_miss - miss) if miss != last_miss else math.inf
            if abs(step) < _LAST_STEP * point and abs(miss) < 1e-3:
                return float(min(point + step, 1))
            last, last_miss, point = point, miss, point + step
        return float(high)

    def lower_bound(self, level: float) -> float:
        return 1 - self._mirrored().upper_bound(level)

    def without_losses(self) -> "Units":
        return self._replace(losses=np.zeros(len(self.losses)))

    def _top(self, epsilon: float) -> float:
        return self.worst_loss - epsilon * self.worst_size

    def _mirrored(self) -> "Units":
        return self._replace(losses=self.sizes - self.losses)


def p_value(values: Floats, counts: Floats, top: float, enough: float = 0.0) -> float:
    """P(Σ Z·G + top·G₀ ≥ 0). Where a quick upper bound on it is at most `enough`, that is returned instead."""
    if total(counts, values) + top >= 0:
        return 1.0  # it is over 1/e
    if values.max() <= 0:
        return math.exp(-total(counts, np.log1p(-values / top)))
    scale = max(top, values.max())
    values, counts = pool_values(values / scale, counts)
    values, counts = np.append(values, top / scale), np.append(counts, 1)
    saddle = _saddle_point(values, counts)
    chernoff = math.exp(-(counts @ np.log1p(-saddle * values)))
    if chernoff <= enough:
        return chernoff
    return min(1.0, chernoff * _contour_integral(values / (1 - saddle * values), counts, saddle))


def _saddle_point(values: Floats, counts: Floats) -> float:
    """The t at which M(t)/t is least, M being the sum's moment generating function. Any t gives the same integral."""
    low, high = 0.0, 1 / values.max()
    point = min(high / 2, float((1 - counts @ values) / (counts @ values**2)))
    for _ in range(100):
        tilted = values / (1 - point * values)
        slope, curvature = counts @ tilted - 1 / point, counts @ tilted**2 + 1 / point**2
        if slope**2 < 1e-3 * curvature:
            break
        low, high = (point, high) if slope < 0 else (low, point)
        newton = point - float(slope / curvature)
        point = newton if low < newton < high else (low + high) / 2
    return float(point)


def _contour_integral(tilted: Floats, counts: Floats, saddle: float) -> float:
    """(1/π) ∫ Re[M(t + iy)/(t + iy)] dy / M(t), by the trapezoid rule in u, where y = σ·sinh u."""
    # 1/(t + iy) is one more factor of the same form as those of M.
    tilted, counts = np.append(tilted, -1 / saddle), np.append(counts, 1)
    width = 1 / math.sqrt(counts @ tilted**2)
    tilted = tilted * width

    def log_size(nodes: Floats) -> Floats:
        return np.log(np.cosh(nodes)) - np.log1p(np.outer(np.sinh(nodes), tilted) ** 2) @ counts / 2

    def integrand(nodes: Floats) -> Floats:
        return np.exp(log_size(nodes)) * np.cos(np.arctan(np.outer(np.sinh(nodes), tilted)) @ counts)

    def added_up(nodes: Floats) -> float:
        starts = range(0, len(nodes), _NODES_AT_ONCE)
        return float(sum(integrand(nodes[start : start + _NODES_AT_ONCE]).sum() for start in starts))

    # The factors of the top unit and of 1/(t + iy) alone make it negligible by the last of these.
    ends = np.array([2.75, 3, 3.5, 4, 5, 6, 8, 11, 15, 20, 30, 50])
    end = ends[np.count_nonzero(log_size(ends[:-1]) > _NEGLIGIBLE)]
    step = 0.25
    sums = [step * (0.5 + added_up(np.arange(step, end, step)))]
    # It oscillates when errors are rare, and two sums can agree by chance.
    for _ in range(_MOST_HALVINGS):
        sums.append(sums[-1] / 2 + step / 2 * added_up(np.arange(step / 2, end, step)))
        step /= 2
        if len(sums) >= 3 and max(sums[-3:]) - min(sums[-3:]) <= _AGREEMENT * sums[-1]:
            break
    return max(sums[-3:]) * width / saddle / math.pi
