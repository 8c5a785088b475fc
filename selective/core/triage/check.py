"""The check of a triage certificate on new labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from selective.core.bounds import Tally
from selective.core.check import Verdict, joint_verdict, put_to_the_test
from selective.core.decisions import Zones
from selective.core.results import Result
from selective.core.triage.audit import among_all, among_labelled
from selective.core.triage.counts import BinaryCounts, ClaimName, edges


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
class TriageCheck(Result):
    """A check of each certified claim, with δ shared among them. `lower` and `upper` are the thresholds."""

    verdict: Verdict
    lower: float | None
    upper: float | None
    rows: int
    positives: int
    called_negative: int
    called_positive: int
    review: int
    delta: float
    claims: dict[ClaimName, ClaimCheck] = field(hash=False)
    # The share of the rows that is called either way.
    coverage: float
    # The share of the rows called negative that was labelled, if the others all were. "missed" allows for it.
    audit_rate: float | None = None
    warnings: tuple[str, ...] = ()


def check_zones(counts: BinaryCounts, zones: Zones, targets: Mapping[ClaimName, float], delta: float) -> TriageCheck:
    lower, upper = edges(zones.lower, zones.upper)
    claims = {}
    for name, target in targets.items():
        errors, among = map(int, counts.tally(name, upper if name == "positive" else lower))
        finding = put_to_the_test(Tally(errors, among), among, target, delta / len(targets))
        rate = errors / among if among else None
        claims[name] = ClaimCheck(target=target, errors=errors, among=among, rate=rate, **finding._asdict())
    negative, positive = counts.called(lower, upper)
    return TriageCheck(
        verdict=joint_verdict([claim.verdict for claim in claims.values()]),
        lower=zones.lower,
        upper=zones.upper,
        rows=counts.rows,
        positives=counts.positives,
        called_negative=negative,
        called_positive=positive,
        review=counts.rows - negative - positive,
        coverage=(negative + positive) / counts.rows,
        delta=delta,
        claims=claims,
    )


def audited(check: TriageCheck, audit_rate: float) -> TriageCheck:
    """The check of labelled rows, with its claim on missed positives turned into one about all positives."""
    claims = dict(check.claims)
    if seen := claims.get("missed"):
        target = among_labelled(seen.target, audit_rate)
        found = put_to_the_test(Tally(seen.errors, seen.among), seen.among, target, check.delta / len(claims))
        rate, lower, upper = (
            None if each is None else among_all(each, audit_rate) for each in (seen.rate, found.lower, found.upper)
        )
        claims["missed"] = replace(seen, verdict=found.verdict, rate=rate, lower=lower, upper=upper)
    negative, others = check.called_negative / audit_rate, check.rows - check.called_negative
    return replace(
        check,
        verdict=joint_verdict([claim.verdict for claim in claims.values()]),
        claims=claims,
        coverage=(negative + check.called_positive) / (negative + others),
        audit_rate=audit_rate,
    )
