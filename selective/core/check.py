"""The check of a threshold that was fixed before the rows were seen."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from selective.core.bounds import Tally
from selective.core.delta import Delta, Divisor
from selective.core.errors import checked_targets, finite_number
from selective.core.results import Result
from selective.core.samples.counts import Comparison
from selective.core.samples.evidence import Evidence
from selective.core.samples.gaffke import Units
from selective.core.samples.units import Sample, observed_fdr

Verdict = Literal["supported", "inconclusive", "violated"]


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result):
    """What every kind of check says."""

    verdict: Verdict
    rows: int
    coverage: float
    delta: float
    delta_divisors: dict[Divisor, int] = field(hash=False)
    warnings: tuple[str, ...] = ()
    score: str | None = None


@dataclass(frozen=True, kw_only=True)
class FdrCheck(CheckResult):
    """The kinds that test an FDR against ε."""

    accepted: int
    errors: int
    epsilon: float
    evidence: Evidence | None = None

    @staticmethod
    def facts(sample: Sample, epsilon: float, delta: Delta) -> dict[str, Any]:
        """The fields that do not depend on the rule."""
        settings = {"epsilon": float(epsilon), "delta": delta.total, "delta_divisors": delta.divisors}
        return settings | {"rows": sample.rows, "evidence": sample.evidence}


@dataclass(frozen=True, kw_only=True)
class Check(FdrCheck):
    """`lower` and `upper` each hold with probability 1 − δ. With nothing accepted, they and `fdr` are None.

    Attributes
    ----------
    verdict : {"supported", "inconclusive", "violated"}
        Supported if `upper` is at most ε, and violated if `lower` is above it.
    rows, accepted, errors, fdr, coverage, evidence, delta_divisors, warnings
        As in `Certificate`.
    score : str or None
        For a file, what the threshold was applied to, in words.
    """

    threshold: float
    comparison: Comparison
    fdr: float | None
    lower: float | None
    upper: float | None


class Finding(NamedTuple):
    """A verdict on one claim, with the bounds on its true rate. They are None if there is no row to go by."""

    verdict: Verdict
    lower: float | None
    upper: float | None


def put_to_the_test(worst: Tally | Units, best: Tally | Units, rows: int, target: float, level: float) -> Finding:
    """The two cases differ if some outcomes are unknown. Those must neither support a claim nor violate it."""
    supported = worst.passes(target, level)
    violated = best.exceeds(target, level)
    verdict: Verdict = "supported" if supported else "violated" if violated else "inconclusive"
    if not rows:
        return Finding(verdict, None, None)
    # The inverses are rounded; the tests that decided are not.
    lower = min(best.lower_bound(level), 1 if violated else target)
    upper = min(worst.upper_bound(level), target if supported else 1)
    return Finding(verdict, lower, upper)


def joint_verdict(verdicts: Collection[Verdict], complete: bool = True) -> Verdict:
    """The verdict on several claims together. `complete` says that none of them was left untested."""
    if "violated" in verdicts:
        return "violated"
    return "supported" if set(verdicts) == {"supported"} and complete else "inconclusive"


def check_sample(sample: Sample, threshold: float, epsilon: float, delta: Delta) -> Check:
    epsilon, _ = checked_targets(epsilon, delta.total)
    threshold = finite_number(threshold, "threshold")
    oriented = sample.flip(threshold)
    errors, accepted = sample.counts.at(oriented)
    worst = sample.at(oriented)
    best = sample.if_deleted_were_right.at(oriented) if sample.if_deleted_were_right else worst
    return Check(
        threshold=threshold,
        comparison=sample.comparison,
        accepted=accepted,
        errors=errors,
        fdr=observed_fdr(sample, oriented),
        coverage=float(sample.coverage(oriented)),
        **put_to_the_test(worst, best, accepted, epsilon, delta.share)._asdict(),
        **Check.facts(sample, epsilon, delta),
    )
