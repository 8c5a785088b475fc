"""The check of a threshold that was fixed before the rows were seen."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from selective.core.bounds import Tally
from selective.core.errors import checked_targets, finite_number
from selective.core.results import Result
from selective.core.samples.counts import Comparison
from selective.core.samples.evidence import Evidence
from selective.core.samples.gaffke import Units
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
    score : str or None
        For a file, what the threshold was applied to, in words.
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
    score: str | None = None


class Finding(NamedTuple):
    """A verdict on one claim, with the bounds on its true rate. They are None if there is no row to go by."""

    verdict: Verdict
    lower: float | None
    upper: float | None


def put_to_the_test(units: Tally | Units, rows: int, target: float, level: float) -> Finding:
    supported = units.passes(target, level)
    violated = units.exceeds(target, level)
    verdict: Verdict = "supported" if supported else "violated" if violated else "inconclusive"
    if not rows:
        return Finding(verdict, None, None)
    # The inverses are rounded; the tests that decided are not.
    lower = min(units.lower_bound(level), 1 if violated else target)
    upper = min(units.upper_bound(level), target if supported else 1)
    return Finding(verdict, lower, upper)


def joint_verdict(verdicts: Collection[Verdict], complete: bool = True) -> Verdict:
    """The verdict on several claims together. `complete` says that none of them was left untested."""
    if "violated" in verdicts:
        return "violated"
    return "supported" if set(verdicts) == {"supported"} and complete else "inconclusive"


def check_sample(sample: Sample, threshold: float, epsilon: float, delta: float) -> Check:
    epsilon, delta = checked_targets(epsilon, delta)
    threshold = finite_number(threshold, "threshold")
    oriented = sample.flip(threshold)
    errors, accepted = sample.counts.at(oriented)
    return Check(
        **put_to_the_test(sample.at(oriented), accepted, epsilon, delta)._asdict(),
        threshold=threshold,
        comparison=sample.comparison,
        rows=sample.rows,
        accepted=accepted,
        errors=errors,
        fdr=observed_fdr(sample, oriented),
        coverage=float(sample.coverage(oriented)),
        epsilon=epsilon,
        delta=delta,
        evidence=sample.evidence,
    )
