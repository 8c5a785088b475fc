"""The certificate of two thresholds, and how it is found."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.concerns import Question, supply
from selective.core.decisions import ZONES, Zones
from selective.core.delta import Delta
from selective.core.errors import (
    SMALLEST_PROBABILITY,
    InputError,
    finite_number,
)
from selective.core.guarantee import Guarantee
from selective.core.monitor.log import Calendar, Claims, Log, Tallies, period_sums, stacked, tally
from selective.core.reading import Columns
from selective.core.samples.labelled import LabelledRows
from selective.core.triage.check import TriageCheck, check_zones
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.core.triage.refusal import ClaimReason, ClaimRefusal, explain_lower, explain_upper
from selective.core.triage.zones import best_zones, claim_level, passing_runs

# The keyword that sets each claim's target.
TARGETS: dict[ClaimName, str] = {"positive": "epsilon_positive", "negative": "epsilon_negative", "missed": "max_missed"}

_LIMITS: dict[ClaimName, str] = {
    "positive": "Limit the negatives among the rows called positive",
    "negative": "Limit the positives among the rows called negative",
    "missed": "Limit the share of all positives that is called negative",
}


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
    reason: ClaimReason | None = None
    rows_needed: int | None = None
    suggested_target: float | None = None
    cause_unclear: bool = False


@dataclass(frozen=True, kw_only=True)
class TriageCertificate(Guarantee):
    """Scores up to `lower` are called negative, and from `upper` positive.

    With probability 1 − δ, all the certified `claims` hold together. A side without a threshold calls no row, and
    its reason says why. `certified` means that at least one side has a threshold.
    """

    kind = "triage"
    plain_columns = Columns(score="score", positive_only=True)
    is_two_sided = True

    lower: float | None
    upper: float | None
    positives: int
    called_negative: int
    called_positive: int
    review: int
    epsilon_positive: float | None
    epsilon_negative: float | None
    max_missed: float | None
    lower_reason: ClaimReason | None
    upper_reason: ClaimReason | None
    claims: dict[ClaimName, Claim] = field(repr=False, hash=False)

    @property
    def coverage(self) -> float:
        """The share of the rows that is called either way."""
        called = self.rows - self.review + self.unlabelled_answered
        return self.pool_share * called / (self.rows + self.unlabelled)

    def decide(self, scores: ArrayLike) -> NDArray[np.object_]:
        """Each row's decision: "negative", "review" or "positive". A missing or infinite score goes to review."""
        return np.array(ZONES, dtype=object)[self.decision().codes(scores)]

    @property
    def certified_claims(self) -> dict[ClaimName, float]:
        """The target of each claim that is certified."""
        return {name: claim.target for name, claim in self.claims.items() if claim.certified}

    @property
    def settings(self) -> dict[str, Any]:
        return {TARGETS[name]: claim.target for name, claim in self.claims.items()} | {"delta": self.delta}

    @property
    def needs_audit(self) -> bool:
        return "missed" in self.certified_claims

    @property
    def wrong_calls(self) -> Counter[str]:
        """How many rows were wrongly called "negative", and how many "positive". A side that is off is left out."""
        sides = {"positive": "positive", "negative": "negative", "missed": "negative"}
        return Counter({sides[name]: self.claims[name].errors for name in self.certified_claims})

    @property
    def error_rates(self) -> list[tuple[int, int]]:
        return [(self.wrong_calls.total(), self.rows - self.review)]

    @property
    def lacks_rows(self) -> bool:
        refused = [claim for claim in self.claims.values() if claim.reason]
        too_few = [each.reason in ("too_few_rows", "too_few_positives") and not each.cause_unclear for each in refused]
        return bool(too_few) and all(too_few)

    def decision(self) -> Zones:
        return Zones(self.lower, self.upper)

    def check_on(self, fresh: LabelledRows, epsilon: float | None, delta: Delta) -> TriageCheck:
        if epsilon is not None:
            raise InputError("A triage certificate has a target for each claim, so it takes no epsilon.")
        return check_zones(fresh, self.decision(), self.certified_claims, delta)

    def claims_on(self, log: Log, periods: Calendar) -> Claims:
        called = self.decision().counted(log.scores, None)
        low = tally(log, periods, called["called_negative"], log.hits)
        high = tally(log, periods, called["called_positive"], log.labelled - log.hits)
        tallies = {"positive": high, "negative": low, "missed": low._replace(accepted=period_sums(periods, log.hits))}
        targets = {str(name): target for name, target in self.certified_claims.items()}
        overall = Tallies(*np.add(low, high))._replace(rows=low.rows)
        return Claims("triage", targets, overall, stacked([tallies[name] for name in targets]))


def checked_claims(positive: object, negative: object, missed: object) -> dict[ClaimName, float]:
    """The target of each claim that is asked for."""
    given = zip(TARGETS, (positive, negative, missed), strict=True)
    targets = {claim: finite_number(value, TARGETS[claim]) for claim, value in given if value is not None}
    if not targets:
        raise Question("Triage needs at least one target.", *(supply(TARGETS[name], _LIMITS[name]) for name in TARGETS))
    for claim, target in targets.items():
        if not SMALLEST_PROBABILITY <= target < 1:
            raise InputError(f"{TARGETS[claim]} must be above 0 and below 1 (0.05 means 5%), not {target:g}.")
    return targets


def certify_zones(counts: BinaryCounts, targets: Mapping[ClaimName, float], delta: Delta) -> TriageCertificate:
    """`targets` come from `checked_claims`."""
    delta = delta.among("claims", len(targets))
    share = delta.share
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
            **(refusal._asdict() if refusal else {}),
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
        delta=delta.total,
        delta_divisors=delta.divisors,
        lower_reason=lower_reason,
        upper_reason=upper_reason,
        claims={name: claim(name, refusals.get(name)) for name in targets},
    )


def _side_reason(refusals: list[ClaimRefusal]) -> ClaimReason:
    """A claim that fails by itself explains more than one that only conflicts with it."""
    reasons = sorted((refusal.reason for refusal in refusals), key=lambda reason: reason == "conflict")
    return reasons[0] if reasons else "no_target"
