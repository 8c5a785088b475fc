"""The certificate of two thresholds, and how it is found."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.arrays import MOST_EXAMPLES, Ints, number_array
from selective.core.bounds import passes
from selective.core.errors import DEFAULT_EPSILON, SMALLEST_PROBABILITY, InputError, checked_targets, finite_number
from selective.core.results import Result
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.core.triage.refusal import ClaimReason, ClaimRefusal, explain_lower, explain_upper
from selective.core.triage.zones import best_zones, claim_level, passing_runs
from selective.version import __version__

DECISIONS = ("negative", "review", "positive")
# The keyword that sets each claim's target.
TARGETS: dict[ClaimName, str] = {"positive": "epsilon_positive", "negative": "epsilon_negative", "missed": "max_missed"}


@dataclass(frozen=True, kw_only=True)
class Claim:
    """If `certified`, the true share of which `errors` of `among` is a sample is at most `bound`, the target.

    Otherwise the counts are 0, and `rows_needed` (positives, for "missed") and `suggested_target` may say what to try.
    """

    certified: bool
    target: float
    errors: int
    among: int
    bound: float | None
    level: float
    reason: ClaimReason | None
    rows_needed: int | None
    suggested_target: float | None


@dataclass(frozen=True, kw_only=True)
class TriageCertificate(Result):
    """Scores up to `lower` are called negative, and from `upper` positive.

    With probability 1 − δ, all the certified `claims` hold together. A side without a threshold calls no row, and
    its reason says why. `certified` means that at least one side has a threshold.
    """

    certified: bool
    lower: float | None
    upper: float | None
    rows: int
    positives: int
    called_negative: int
    called_positive: int
    review: int
    epsilon_positive: float | None
    epsilon_negative: float | None
    max_missed: float | None
    delta: float
    lower_reason: ClaimReason | None
    upper_reason: ClaimReason | None
    claims: dict[ClaimName, Claim] = field(repr=False, hash=False)
    warnings: tuple[str, ...] = ()
    # The file and columns behind the rows, when they came from a file.
    input: dict[str, Any] | None = field(default=None, repr=False, hash=False)
    package_version: str = field(default=__version__, repr=False)

    @property
    def coverage(self) -> float:
        """The share of the rows that is called either way."""
        return (self.rows - self.review) / self.rows

    def decide(self, scores: ArrayLike) -> NDArray[np.object_]:
        """Each row's decision: "negative", "review" or "positive". A missing or infinite score goes to review."""
        return np.array(DECISIONS, dtype=object)[zone_codes(scores, self.lower, self.upper)]


def zone_codes(scores: ArrayLike, lower: float | None, upper: float | None) -> Ints:
    """Each row's index into `DECISIONS`."""
    # In float32 the thresholds themselves would be rounded.
    values = number_array(scores, "scores").astype(np.float64)
    low, high = edges(lower, upper)
    return np.where(np.isfinite(values), 1 + (values >= high) - (values <= low), 1)


def edges(lower: float | None, upper: float | None) -> tuple[float, float]:
    return -math.inf if lower is None else lower, math.inf if upper is None else upper


def certified_claims(certificate: TriageCertificate) -> dict[ClaimName, float]:
    """The target of each claim that is certified."""
    return {name: claim.target for name, claim in certificate.claims.items() if claim.certified}


def checked_claims(positive: object, negative: object, missed: object) -> dict[ClaimName, float]:
    """The target of each claim that is asked for."""
    given = zip(TARGETS, (positive, negative, missed), strict=True)
    targets = {claim: finite_number(value, TARGETS[claim]) for claim, value in given if value is not None}
    if not targets:
        raise InputError("Triage needs at least one target: epsilon_positive, epsilon_negative or max_missed.")
    for claim, target in targets.items():
        if not SMALLEST_PROBABILITY <= target < 1:
            raise InputError(f"{TARGETS[claim]} must be above 0 and below 1 (0.05 means 5%), not {target:g}.")
    return targets


def checked_delta(delta: object) -> float:
    return checked_targets(DEFAULT_EPSILON, delta)[1]


def certify_zones(counts: BinaryCounts, targets: Mapping[ClaimName, float], delta: float) -> TriageCertificate:
    """`targets` come from `checked_claims`."""
    delta = checked_delta(delta)
    share = delta / len(targets)
    runs = {claim: passing_runs(counts, claim, target, share) for claim, target in targets.items()}
    lower, upper = best_zones(counts, runs)
    refusals = explain_lower(counts, targets, share, runs) if math.isinf(lower) else {}
    lower_reason = _side_reason(list(refusals.values())) if math.isinf(lower) else None
    upper_reason: ClaimReason | None = "no_target" if math.isinf(upper) else None
    if math.isinf(upper) and "positive" in targets:
        refusals["positive"] = explain_upper(counts, targets["positive"], share, runs["positive"])
        upper_reason = refusals["positive"].reason

    def claim(name: ClaimName, refusal: ClaimRefusal | None) -> Claim:
        errors, among = (0, 0) if refusal else counts.tally(name, upper if name == "positive" else lower)
        return Claim(
            certified=refusal is None,
            target=targets[name],
            errors=int(errors),
            among=int(among),
            bound=None if refusal else targets[name],
            level=claim_level(name, counts.rows, targets[name], share),
            reason=refusal.reason if refusal else None,
            rows_needed=refusal.rows_needed if refusal else None,
            suggested_target=refusal.suggested_target if refusal else None,
        )

    negative, positive = counts.called(lower, upper)
    return TriageCertificate(
        certified=negative + positive > 0,
        lower=None if lower_reason else lower,
        upper=None if upper_reason else upper,
        rows=counts.rows,
        positives=counts.positives,
        called_negative=negative,
        called_positive=positive,
        review=counts.rows - negative - positive,
        epsilon_positive=targets.get("positive"),
        epsilon_negative=targets.get("negative"),
        max_missed=targets.get("missed"),
        delta=delta,
        lower_reason=lower_reason,
        upper_reason=upper_reason,
        claims={name: claim(name, refusals.get(name)) for name in targets},
    )


def _side_reason(refusals: list[ClaimRefusal]) -> ClaimReason:
    """A claim that fails by itself explains more than one that only conflicts with it."""
    reasons = sorted((refusal.reason for refusal in refusals), key=lambda reason: reason == "conflict")
    return reasons[0] if reasons else "no_target"


def supports_claims(certificate: TriageCertificate) -> bool:
    """Catches a changed target, δ or count. A changed threshold can only be caught against the data."""
    it, claims = certificate, certificate.claims
    targets = checked_claims(it.epsilon_positive, it.epsilon_negative, it.max_missed)
    share = checked_delta(it.delta) / len(targets)
    zones = (it.called_negative, it.review, it.called_positive)
    lower, upper = edges(it.lower, it.upper)
    if not (
        min(zones) >= 0
        and 0 <= it.positives <= it.rows == sum(zones)
        and 0 < it.rows <= MOST_EXAMPLES
        and lower < upper
        and targets == {name: claim.target for name, claim in claims.items()}
        and it.certified == (it.review < it.rows)
        and (it.lower is None) == (it.called_negative == 0) == (it.lower_reason is not None)
        and (it.upper is None) == (it.called_positive == 0) == (it.upper_reason is not None)
        and (it.upper is None or "positive" in claims)
        and (it.lower is None or set(claims) != {"positive"})
        and len({claim.errors for name, claim in claims.items() if name != "positive"}) <= 1
    ):
        return False
    among = {"positive": it.called_positive, "negative": it.called_negative, "missed": it.positives}

    def supported(name: ClaimName, claim: Claim) -> bool:
        if (it.upper if name == "positive" else it.lower) is None:
            return not claim.certified and claim.bound is None
        # The slack lets another scipy release end its search for the level a step away.
        level = min(claim.level * (1 + 1e-6), claim_level(name, it.rows, claim.target, share) * (1 + 1e-3))
        counted = 0 <= claim.errors <= claim.among == among[name] and claim.bound == claim.target
        return claim.certified and counted and bool(passes(claim.errors, claim.among, claim.target, level))

    return all(supported(name, claim) for name, claim in claims.items())
