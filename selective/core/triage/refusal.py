"""Why a claim of triage is not certified, and what to try next."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from selective.core.arrays import Floats
from selective.core.bounds import passes, upper_bound
from selective.core.refusal import explain_refusal
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.core.triage.zones import METHOD, lower_runs, passing_runs

# "conflict": no threshold passes both claims about the negative side. "overlap": the other side does better alone.
ClaimReason = Literal[
    "no_target", "too_few_rows", "too_few_positives", "too_many_errors", "reversed_score", "conflict", "overlap"
]


class ClaimRefusal(NamedTuple):
    reason: ClaimReason
    rows_needed: int | None = None
    suggested_target: float | None = None
    cause_unclear: bool = False


def explain_upper(counts: BinaryCounts, target: float, share: float, runs: Floats) -> ClaimRefusal:
    return ClaimRefusal("overlap") if len(runs) else _explain(counts, "positive", target, share)


def explain_lower(
    counts: BinaryCounts, targets: Mapping[ClaimName, float], share: float, runs: Mapping[ClaimName, Floats]
) -> dict[ClaimName, ClaimRefusal]:
    """Explains each claim about the negative side. Their suggested targets pass together."""
    refusals: dict[ClaimName, ClaimRefusal] = {
        claim: ClaimRefusal("overlap" if len(lower_runs(runs)) else "conflict")
        for claim in targets
        if claim != "positive"
    }
    allowed = runs.get("negative", counts.high.scores.values[:1, None])
    if not len(allowed):
        refusals["negative"] = _explain(counts, "negative", targets["negative"], share)
        if "missed" in targets and (suggested := refusals["negative"].suggested_target):
            allowed = passing_runs(counts, "negative", suggested, share)
    if "missed" in targets:
        if not len(runs["missed"]):
            refusals["missed"] = _explain_missed(counts, targets["missed"], share)
        if len(allowed):
            least = upper_bound(*counts.tally("missed", allowed[0, 0]), share)
            if targets["missed"] < least < 0.99:
                refusals["missed"] = refusals["missed"]._replace(suggested_target=_rounded_up(least))
    return refusals


def _explain(counts: BinaryCounts, claim: ClaimName, target: float, share: float) -> ClaimRefusal:
    side = counts.high if claim == "positive" else counts.low
    alone = explain_refusal(side, target, share, METHOD, METHOD.run(side, target, share))
    assert alone.reason in ("too_few_rows", "too_many_errors", "reversed_score")
    rows_needed = alone.rows_needed or alone.fewest_rows
    return ClaimRefusal(alone.reason, rows_needed, alone.suggested_epsilon, alone.cause_unclear)


def _explain_missed(counts: BinaryCounts, target: float, share: float) -> ClaimRefusal:
    if passes(0, counts.positives, target, share):
        return ClaimRefusal("too_many_errors")
    return ClaimRefusal("too_few_positives", math.ceil(math.log(share) / math.log1p(-target)))


def _rounded_up(share: float) -> float:
    """The next larger number with two significant digits."""
    places = 1 - math.floor(math.log10(share))
    return round((math.floor(share * 10**places) + 1) / 10**places, places)
