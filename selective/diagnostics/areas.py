"""The risk–coverage curve, and the areas under it. Lower is better."""

from typing import NamedTuple

import numpy as np

from selective.core.arrays import Floats
from selective.core.samples.counts import Curve
from selective.core.samples.units import Sample


class Rates(NamedTuple):
    """What this kind of evidence shows at rising thresholds, as far as it shows an FDR at all."""

    coverage: Floats
    fdr: Floats

    @classmethod
    def along(cls, sample: Sample, curve: Curve) -> "Rates":
        if sample.evidence is None:
            if sample.counts.unlabelled:
                return cls(sample.coverage(curve.thresholds), curve.fdr)
            return cls(curve.accepted / (sample.total_weight / sample.counts.pool_share), curve.fdr)
        fdr = sample.fdr(curve.thresholds)
        defined = np.count_nonzero(~np.isnan(fdr))
        return cls(sample.coverage(curve.thresholds[:defined]), fdr[:defined])

    @property
    def risk(self) -> Floats:
        """Wrong answers as a share of all rows."""
        return self.fdr * self.coverage

    @property
    def aurc(self) -> float:
        """FDR over the coverage of the rows that have a score, with the strictest point carried flat to 0."""
        area = self.coverage[-1] * self.fdr[-1] - np.trapezoid(self.fdr, self.coverage)
        return float(area / self.coverage[0])

    @property
    def augrc(self) -> float:
        """Risk over the same coverage, from (0, 0)."""
        risk = self.risk
        area = self.coverage[-1] * risk[-1] / 2 - np.trapezoid(risk, self.coverage)
        return float(area / self.coverage[0] ** 2)
