"""What a triage certificate promises, why a side has no threshold, and what a check of it found."""

from collections.abc import Iterable

from selective.core.concerns import Spell
from selective.core.refusal import looks_reversed
from selective.core.results import Summary, summarize
from selective.core.triage.audit import among_all
from selective.core.triage.certificate import TARGETS, Claim, TriageCertificate
from selective.core.triage.check import TriageCheck
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.wording import numbers, sheets
from selective.wording.certificates import assumed, delta_text, drawn_figures
from selective.wording.refusals import TWO_TRIES, VOIDS

ASSUMPTIONS_IN_BRIEF = (
    "Assumes independent, typical rows that the model never saw, right labels, and their number, the targets and δ "
    "chosen before looking."
)
PROMISE = "Every pair of thresholds that passes meets its targets, all at once. δ is split among the claims."
CLAIMS: dict[ClaimName, str] = {
    "positive": "Wrong among called positive",
    "negative": "Wrong among called negative",
    "missed": "Positives missed",
}
_SHARES: dict[ClaimName, str] = {
    "positive": "{} of the rows called positive are negative",
    "negative": "{} of the rows called negative are positive",
    "missed": "{} of all positives are called negative",
}
SYMBOLS: dict[ClaimName, str] = {"positive": "ε₊", "negative": "ε₋", "missed": "β"}


def claim_text(claim: ClaimName, target: float, relation: str = "at most") -> str:
    return _SHARES[claim].format(f"{relation} {numbers.setting(target)}")


def joined(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)}, and {last}" if len(others) > 1 else " and ".join([*others, last])


def thresholds(certificate: TriageCertificate, counts: BinaryCounts | None = None) -> tuple[str | None, str | None]:
    """(lower, upper) as text. With `counts`, each is shortened as far as calls the same rows."""
    lower, upper = certificate.lower, certificate.upper
    full = (None if lower is None else numbers.exact(lower), None if upper is None else numbers.exact(upper))
    if counts is None:
        return full
    low = None if lower is None else numbers.short_threshold(lower, counts.low)
    high = None if upper is None else numbers.short_threshold(upper, counts.high)
    # Both are rounded into the gap between them, where they must not cross.
    return full if low and high and float(low) >= float(high) else (low, high)


def rule(certificate: TriageCertificate, counts: BinaryCounts | None = None) -> str:
    """The thresholds, and how much they leave to review."""
    if not certificate.certified:
        return f"Neither side is certified with {numbers.confidence(certificate.delta)} confidence: review every row."
    lower, upper = (numbers.for_headline(each) if each and counts else each for each in thresholds(certificate, counts))
    calls = [call for call, on in ((f"≤ {lower} negative", lower), (f"≥ {upper} positive", upper)) if on]
    left = numbers.percent(1 - certificate.coverage) if certificate.coverage < 1 else "nothing"
    sentence = f"Call scores {joined(calls)}: {left} is left to review."
    missed, positives = certificate.wrong_calls["negative"], certificate.positives
    if 2 * missed > positives:
        sentence += f" But it misses {missed:,} of the {positives:,} positives."
    return sentence


def guarantee(certificate: TriageCertificate) -> str:
    """Returns the claims as a sentence, which is empty if nothing is certified."""
    claims = [claim_text(name, target) for name, target in certificate.certified_claims.items()]
    return f"With {numbers.confidence(certificate.delta)} confidence, {joined(claims)}." if claims else ""


def verdict(certificate: TriageCertificate, counts: BinaryCounts | None = None) -> str:
    return f"{rule(certificate, counts)} {guarantee(certificate)}".strip()


def refusals(certificate: TriageCertificate, spell: Spell | None = None) -> list[str]:
    """For each side that has a target but no threshold: the cause, then what to try.

    `spell` writes a suggested target as the caller's front end takes it.
    """

    def suggestion(name: ClaimName, target: float) -> str:
        return spell({TARGETS[name]: target}) if spell else f"{SYMBOLS[name]} = {numbers.setting(target)}"

    claims, lines = certificate.claims, []
    for side, reason in (("negative", certificate.lower_reason), ("positive", certificate.upper_reason)):
        if reason in (None, "no_target"):
            continue
        own = {name: claim for name, claim in claims.items() if (name == "positive") == (side == "positive")}
        causes = [_cause(name, claim, certificate) for name, claim in own.items() if claim.reason != "conflict"] or [
            "No threshold meets both of its targets."
        ]
        line = f"No row is called {side}. {' '.join(dict.fromkeys(causes))}"
        nearest = [suggestion(name, c.suggested_target) for name, c in own.items() if c.suggested_target]
        if nearest and reason != "reversed_score" and not certificate.lacks_rows:
            line += f" These rows would pass {joined(nearest)}: a suggestion, to confirm on fresh rows."
        lines.append(line)
    if certificate.design and (certificate.design.left or not certificate.lacks_rows):
        return [*lines, sheets.next_step(certificate.design, certificate.certified)]
    return [*lines, f"Label a larger, fresh sample. {TWO_TRIES} {VOIDS}"] if certificate.lacks_rows else lines


def _cause(name: ClaimName, claim: Claim, certificate: TriageCertificate) -> str:
    wanted = claim_text(name, claim.target)
    if claim.reason == "overlap":
        return "Its thresholds overlap the other side's, which does at least as well alone."
    if claim.reason == "reversed_score":
        return "The score looks reversed: it falls as the positive class gets likelier."
    if claim.reason == "too_few_positives":
        return (
            f"Too few positives: showing that {wanted} takes at least {claim.rows_needed:,}, "
            f"and the rows have {certificate.positives:,}."
        )
    if claim.cause_unclear:
        return f"Too few rows or too many errors: {certificate.rows:,} cannot tell whether {wanted}."
    if claim.reason == "too_few_rows":
        more = f"; that takes about {claim.rows_needed:,}" if claim.rows_needed else ""
        return f"Too few rows: {certificate.rows:,} cannot show that {wanted}{more}."
    return f"Too many errors: no threshold shows that {wanted}."


def zone_figures(result: TriageCertificate | TriageCheck) -> list[tuple[str, str]]:
    def zone(count: int, sign: str = "", threshold: float | None = None) -> str:
        where = "" if threshold is None else f", at score {sign} {numbers.exact(threshold)}"
        return f"{count:,} ({numbers.percent(count / result.rows)}){where}"

    return [
        ("Rows", f"{result.rows:,}, of which {result.positives:,} positive"),
        ("Called negative", zone(result.called_negative, "≤", result.lower)),
        ("To review", zone(result.review)),
        ("Called positive", zone(result.called_positive, "≥", result.upper)),
    ]


def observed(errors: int, among: int) -> str:
    return f"{numbers.percent(errors / among)} ({errors:,} of {among:,})" if among else "no rows"


def claim_rows(certificate: TriageCertificate) -> list[dict[str, str]]:
    return [
        {
            "Claim": CLAIMS[name],
            "Target": numbers.setting(claim.target),
            "Observed": observed(claim.errors, claim.among),
            "Result": "certified" if claim.certified else "not certified",
        }
        for name, claim in certificate.claims.items()
    ]


def summary(certificate: TriageCertificate, counts: BinaryCounts | None = None, spell: Spell | None = None) -> Summary:
    delta = ("δ", delta_text(certificate.delta, certificate.delta_divisors))
    figures = [*zone_figures(certificate), *drawn_figures(certificate), delta]
    return Summary(
        verdict(certificate, counts),
        figures,
        claim_rows(certificate),
        [*refusals(certificate, spell), *assumed(certificate)],
    )


summarize.register(TriageCertificate, summary)


@summarize.register
def _(check: TriageCheck) -> Summary:
    deciding = {name: claim.target for name, claim in check.claims.items() if claim.verdict == check.verdict}
    relation = "more than" if check.verdict == "violated" else "at most"
    claims = joined(claim_text(name, target, relation) for name, target in deciding.items())
    sentence = f"{check.verdict.capitalize()}: with {numbers.confidence(check.delta)} confidence, {claims}."
    if check.verdict == "inconclusive":
        sentence = f"Inconclusive: these rows cannot tell whether {claims}."
    table = [
        {
            "Claim": CLAIMS[name],
            "Target": numbers.setting(claim.target),
            "Observed": with_audit(claim.errors, claim.among, check.audit_rate if name == "missed" else None),
            "Lower bound": numbers.percent_down(claim.lower),
            "Upper bound": numbers.percent_up(claim.upper),
            "Result": claim.verdict,
        }
        for name, claim in check.claims.items()
    ]
    figures = zone_figures(check)
    if check.audit_rate and check.audit_rate < 1:
        share = numbers.setting(check.audit_rate)
        figures.append(("Audit", f"{share} of the rows called negative; the counts are of labelled rows"))
    return Summary(sentence, [*figures, ("δ", delta_text(check.delta, check.delta_divisors))], table)


def cautions(counts: BinaryCounts) -> list[str]:
    """Signs that the rows are not what triage expects."""
    if counts.positives in (0, counts.rows):
        return [f"{'Every' if counts.positives else 'No'} row is positive. Check which class is the positive one."]
    least, most = counts.high.scores.values[[0, -1]]
    if 0.5 <= least < most <= 1:
        return [
            "No score is below 0.5. If the score is the confidence in the predicted class, triage needs the positive "
            "class's probability in its place."
        ]
    if looks_reversed(counts.high):
        return ["Positives score lower than negatives. Check which class is the positive one."]
    return []


def with_audit(errors: int, among: int, audit_rate: float | None) -> str:
    """The share of all positives that is missed, from the labelled ones."""
    if audit_rate in (None, 1) or not among:
        return observed(errors, among)
    return f"{numbers.percent(among_all(errors / among, audit_rate or 1))} (from {errors:,} of {among:,} labelled)"
