"""The check of a triage certificate on new labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from selective.core.bounds import Tally
from selective.core.check import CheckResult, Verdict, joint_verdict, put_to_the_test
from selective.core.decisions import Zones
from selective.core.delta import Delta
from selective.core.samples.labelled import LabelledRows
from selective.core.triage.audit import among_all, among_labelled
from selective.core.triage.counts import ClaimName, edges


@dataclass(frozen=True, kw_only=True)
class ClaimCheck:
    """`lower` and `upper` bound the true share. With no row to count, they and `rate` are None."""

    verdict: Verdict
    target: float
    errors: int
    among: int
    rate: float | None
    lower: float | None
    upper: float | None


@dataclass(frozen=True, kw_only=True)
class TriageCheck(CheckResult):
    """A check of each certified claim, with δ shared among them. `lower` and `upper` are the thresholds."""

    lower: float | None
    upper: float | None
    positives: int
    called_negative: int
    called_positive: int
    review: int
    claims: dict[ClaimName, ClaimCheck] = field(hash=False)
    # The share of the rows called negative that was labelled, if the others all were. "missed" allows for it.
    audit_rate: float | None = None


def check_zones(fresh: LabelledRows, zones: Zones, targets: Mapping[ClaimName, float], delta: Delta) -> TriageCheck:
    counts, audit_rate = fresh.binary_counts, fresh.draw.audit_rate
    delta = delta.among("claims", len(targets))
    lower, upper = edges(zones.lower, zones.upper)
    claims = {}
    for name, target in targets.items():
        tally = Tally(*map(int, counts.tally(name, upper if name == "positive" else lower)))
        claims[name] = _check_claim(tally, target, delta, audit_rate if name == "missed" else None)
    negative, positive = counts.called(lower, upper)
    if audit_rate:
        further_called = further_rows = negative / audit_rate - negative
    else:
        further_called, further_rows = fresh.unlabelled_answered(zones), fresh.sample.total_weight - counts.rows
    return TriageCheck(
        verdict=joint_verdict([claim.verdict for claim in claims.values()]),
        lower=zones.lower,
        upper=zones.upper,
        rows=counts.rows,
        positives=counts.positives,
        called_negative=negative,
        called_positive=positive,
        review=counts.rows - negative - positive,
        coverage=fresh.draw.pool_share * (negative + positive + further_called) / (counts.rows + further_rows),
        delta=delta.total,
        delta_divisors=delta.divisors,
        claims=claims,
        audit_rate=audit_rate,
    )


def _check_claim(tally: Tally, target: float, delta: Delta, audit_rate: float | None) -> ClaimCheck:
    """Under an audit the test is among the labelled positives, and its figures are turned back to all positives."""
    errors, among = tally
    tested = among_labelled(target, audit_rate) if audit_rate else target
    verdict, lower, upper = put_to_the_test(tally, tally, among, tested, delta.share)
    rate = errors / among if among else None
    if audit_rate and among:
        rate, lower, upper = (among_all(each, audit_rate) for each in (rate, lower, upper))
    return ClaimCheck(verdict=verdict, target=target, errors=errors, among=among, rate=rate, lower=lower, upper=upper)
