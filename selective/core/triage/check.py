"""The check of a triage certificate on new labelled rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from selective.core.bounds import Tally
from selective.core.check import Verdict, joint_verdict, put_to_the_test
from selective.core.decisions import Zones
from selective.core.results import Result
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
        delta=delta,
        claims=claims,
    )
