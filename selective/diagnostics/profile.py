"""Everything about a sample that ε, δ and the method cannot change. It is computed once per file."""

import itertools
from dataclasses import dataclass

import numpy as np

from selective.core.arrays import Floats
from selective.core.samples.counts import Counts, Curve
from selective.core.samples.units import Sample
from selective.diagnostics.areas import Rates
from selective.diagnostics.regions import Region, find_regions

_DRAW_ALL_UP_TO = 600
_BUCKETS = 120


@dataclass(frozen=True, eq=False)
class Profile:
    sample: Sample
    regions: list[Region]
    aurc: float
    augrc: float
    distinct_scores: int
    # The oriented thresholds worth drawing. The counts at each still come from every row.
    outline: Floats

    @property
    def counts(self) -> Counts:
        return self.sample.counts

    @property
    def rises_tested(self) -> bool:
        """The test of a rise needs plain rows. With other evidence, no region is called significant."""
        return self.sample.evidence is None


def profile_sample(sample: Sample) -> Profile:
    curve = sample.counts.curve()
    rates = Rates.along(sample, curve)
    regions = find_regions(sample, curve)
    outline = _outline(sample.counts, curve, rates.fdr, regions)
    return Profile(sample, regions, rates.aurc, rates.augrc, len(curve.thresholds), outline)


def _outline(counts: Counts, curve: Curve, fdr: Floats, regions: list[Region]) -> Floats:
    """Enough thresholds for an axis spaced by rank or by value, with every peak and trough that could show."""
    thresholds = curve.thresholds
    if len(thresholds) <= _DRAW_ALL_UP_TO:
        return thresholds
    share = np.linspace(0, 1, 100)
    by_value = thresholds.searchsorted(thresholds[0] * (1 - share) + thresholds[-1] * share)
    by_rank = thresholds.searchsorted(counts.rank_grid(even=_BUCKETS, top=40))
    buckets = itertools.pairwise(by_rank[by_rank < len(fdr)])
    extremes = [start + pick(fdr[start:stop]) for start, stop in buckets for pick in (np.argmin, np.argmax)]
    # The score after a large tie shows where its step ends.
    after_ties = 1 + np.flatnonzero(-np.diff(curve.accepted) > counts.rows / _BUCKETS)
    kept = np.minimum(np.concatenate([by_value, by_rank, extremes, after_ties]), len(thresholds) - 1)
    ends = [counts.flip(threshold) for region in regions for threshold in (region.start, region.end)]
    return np.union1d(thresholds[kept.astype(np.int64)], ends)
