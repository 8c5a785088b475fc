"""The check of a triage certificate on new labelled rows."""

from dataclasses import dataclass, field

from selective.core.bounds import Tally
from selective.core.check import Verdict
from selective.core.errors import InputError
from selective.core.results import Result
from selective.core.triage.certificate import TriageCertificate, certified_claims, checked_delta, edges
from selective.core.triage.counts import BinaryCounts, ClaimName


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


def check_zones(counts: BinaryCounts, certificate: TriageCertificate, delta: float) -> TriageCheck:
    delta, targets = checked_delta(delta), certified_claims(certificate)
    if not targets:
        raise InputError("The certificate has no threshold, so there is nothing to check.")
    lower, upper = edges(certificate.lower, certificate.upper)
    claims = {}
    for name, target in targets.items():
        errors, among = counts.tally(name, upper if name == "positive" else lower)
        claims[name] = _check(int(errors), int(among), target, delta / len(targets))
    verdicts = {claim.verdict for claim in claims.values()}
    verdict: Verdict = "supported" if verdicts == {"supported"} else "inconclusive"
    negative, positive = counts.called(lower, upper)
    return TriageCheck(
        verdict="violated" if "violated" in verdicts else verdict,
        lower=certificate.lower,
        upper=certificate.upper,
        rows=counts.rows,
        positives=counts.positives,
        called_negative=negative,
        called_positive=positive,
        review=counts.rows - negative - positive,
        delta=delta,
        claims=claims,
    )


def _check(errors: int, among: int, target: float, level: float) -> ClaimCheck:
    tally = Tally(errors, among)
    supported, violated = tally.passes(target, level), tally.exceeds(target, level)
    return ClaimCheck(
        verdict="supported" if supported else "violated" if violated else "inconclusive",
        target=target,
        errors=errors,
        among=among,
        rate=errors / among if among else None,
        # The inverses are rounded; the tests that decided are not.
        lower=min(tally.lower_bound(level), 1 if violated else target) if among else None,
        upper=min(tally.upper_bound(level), target if supported else 1) if among else None,
    )
