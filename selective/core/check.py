"""The check of a threshold that was fixed before the rows were seen."""

from dataclasses import dataclass
from typing import Literal

from selective.core.errors import checked_targets, finite_number
from selective.core.results import Result
from selective.core.samples.counts import Comparison
from selective.core.samples.evidence import Evidence
from selective.core.samples.units import Sample, observed_fdr

Verdict = Literal["supported", "inconclusive", "violated"]


@dataclass(frozen=True, kw_only=True)
class Check(Result):
    """`lower` and `upper` each hold with probability 1 − δ. With nothing accepted, they and `fdr` are None.

    Attributes
    ----------
    verdict : {"supported", "inconclusive", "violated"}
        Supported if `upper` is at most ε, and violated if `lower` is above it.
    rows, accepted, errors, fdr, coverage, evidence, warnings
        As in `Certificate`.
    """

    verdict: Verdict
    threshold: float
    comparison: Comparison
    rows: int
    accepted: int
    errors: int
    fdr: float | None
    lower: float | None
    upper: float | None
    coverage: float
    epsilon: float
    delta: float
    evidence: Evidence | None = None
    warnings: tuple[str, ...] = ()


def check_sample(sample: Sample, threshold: float, epsilon: float, delta: float) -> Check:
    epsilon, delta = checked_targets(epsilon, delta)
    threshold = finite_number(threshold, "threshold")
    oriented = sample.flip(threshold)
    (errors, accepted), units = sample.counts.at(oriented), sample.at(oriented)
    supported, violated = units.passes(epsilon, delta), units.exceeds(epsilon, delta)
    return Check(
        verdict="supported" if supported else "violated" if violated else "inconclusive",
        threshold=threshold,
        comparison=sample.comparison,
        rows=sample.rows,
        accepted=accepted,
        errors=errors,
        fdr=observed_fdr(sample, oriented),
        # The inverses are rounded; the tests that decided are not.
        lower=min(units.lower_bound(delta), 1 if violated else epsilon) if accepted else None,
        upper=min(units.upper_bound(delta), epsilon if supported else 1) if accepted else None,
        coverage=float(sample.coverage(oriented)),
        epsilon=epsilon,
        delta=delta,
        evidence=sample.evidence,
    )
