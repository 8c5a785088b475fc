"""Non-monotone regions: stretches where a stricter threshold gives a higher FDR. See docs/methods/thresholds.md."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.samples.counts import Counts, Curve
from selective.core.samples.units import Sample, UnitSample
from selective.diagnostics.areas import Rates

SIGNIFICANCE = 0.05
_LEAST_HEIGHT = 0.03  # as a share of the overall error rate


@dataclass(frozen=True, kw_only=True)
class Region:
    """A rise of the observed FDR from the threshold `start` to the stricter threshold `end`."""

    start: float
    end: float
    fdr_start: float
    fdr_end: float
    accepted_start: int
    accepted_end: int
    significant: bool


class Rise(NamedTuple):
    """From one oriented threshold to another, the FDR goes from `low` to `high`."""

    start: float
    end: float
    low: float
    high: float

    @property
    def height(self) -> float:
        return self.high - self.low


def find_regions(sample: Sample, curve: Curve) -> list[Region]:
    """The rises that matter along `curve`, which is `sample.counts.curve()`. Only on plain rows are they tested."""
    counts, fdr = sample.counts, Rates.along(sample, curve).fdr
    record_low = np.minimum.accumulate(fdr)
    notable = np.flatnonzero((fdr > record_low) & (fdr - record_low >= _LEAST_HEIGHT * fdr[0]))
    # At least one error more than the low's rate explains, which also keeps a lone top row from being the peak.
    notable = notable[_worst_units(sample, curve, notable) * (fdr[notable] - record_low[notable]) >= 1 - 1e-9]
    if not len(notable):
        return []
    lows = np.flatnonzero(np.concatenate([[True], record_low[1:] < record_low[:-1]]))
    stretch = lows.searchsorted(notable, "right") - 1
    worse = _significantly_worse(counts) if sample.evidence is None else np.empty(0)
    confirmed = lows.searchsorted(curve.thresholds.searchsorted(worse), "right") - 1
    regions = []
    firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
    for index, members in zip(stretch[firsts], np.split(notable, firsts[1:]), strict=True):
        low, peak = lows[index], members[np.argmax(fdr[members])]
        regions.append(
            Region(
                start=float(counts.flip(curve.thresholds[low])),
                end=float(counts.flip(curve.thresholds[peak])),
                fdr_start=float(fdr[low]),
                fdr_end=float(fdr[peak]),
                accepted_start=int(curve.accepted[low]),
                accepted_end=int(curve.accepted[peak]),
                significant=bool(index in confirmed),
            )
        )
    return regions


def _worst_units(sample: Sample, curve: Curve, places: Ints) -> Floats | Ints:
    """How many of the weightiest errors would make every answer wrong: rows, heavy rows, clusters or true labels."""
    if not isinstance(sample, UnitSample):
        return curve.accepted[places]
    evidence = sample.evidence
    thresholds = curve.thresholds[places]
    if evidence.judged:
        return sample.labelled(thresholds)
    held = sample.coverage(thresholds) * sample.total_weight if evidence.weighted else curve.accepted[places]
    return held / (evidence.max_cluster_size or evidence.max_weight or 1)


def _significantly_worse(counts: Counts) -> Floats:
    """Thresholds whose rows are wrong more often than the rows given up since some looser threshold.

    One-sided Fisher tests, with a Bonferroni correction over all pairs from a grid that ignores the labels.
    """
    grid = counts.curve_at(counts.rank_grid(even=26, top=28))
    loose, strict = np.triu_indices(len(grid.thresholds), 1)
    level = SIGNIFICANCE / max(len(loose), 1)
    rising = grid.fdr[strict] > grid.fdr[loose]
    loose, strict = loose[rising], strict[rising]
    # scipy.stats takes half a second to import, which certifying a file should not pay.
    from scipy.stats import hypergeom

    chance = hypergeom.sf(grid.errors[strict] - 1, grid.accepted[loose], grid.errors[loose], grid.accepted[strict])
    return grid.thresholds[strict[chance <= level]]


def coarse_curve(counts: Counts) -> Curve:
    """A few hundred thresholds, evenly spaced by rank, without the strictest ones that keep only a few rows."""
    curve = counts.curve_at(counts.rank_grid(even=400, top=0))
    return counts.curve_at(curve.thresholds[curve.accepted >= min(20, counts.rows / 10)])


def largest_rise(curve: Curve) -> Rise:
    """Where the FDR climbs furthest above an earlier low."""
    fdr = curve.fdr
    peak = int(np.argmax(fdr - np.minimum.accumulate(fdr)))
    low = int(np.argmin(fdr[: peak + 1]))
    return Rise(*curve.thresholds[[low, peak]].tolist(), *fdr[[low, peak]].tolist())
