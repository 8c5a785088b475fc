"""The first page of a report, for a reader who knows no notation."""

import math
from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.conditions import in_words
from selective.core.costs import Costs
from selective.core.groups import GroupCertificate
from selective.core.kinds import AnyCertificate
from selective.core.overall import OverallCertificate
from selective.core.triage.certificate import TriageCertificate
from selective.wording import costs, evidence, numbers, sheets, triage
from selective.wording.costs import CASES
from selective.wording.patterns import quoted

_LONGEST_TITLE, _MOST_MISTAKES = 90, 3
_VOIDED_BY = (
    "A change to the model, new cases that are unlike the tested ones{}, or mistakes in the known answers. "
    "It is also void if the model was trained on the tested cases, or if the test was repeated until it passed."
)


class Brief(NamedTuple):
    """Any of its texts can hold users' text. Those that do not apply are empty."""

    title: str
    promise: str
    # Of every 1,000 cases: how many are answered rightly, answered wrongly and sent to a person, with their captions.
    cases: list[tuple[int, str]]
    limits: str
    costs: list[dict[str, str]]
    recommendation: str
    tested: str
    voided_by: str


def in_brief(certificate: AnyCertificate, file_name: str | None) -> Brief:
    words = _words(certificate) if certificate.certified else None
    cases = _cases(certificate.coverage, words.wrong if words else 0)
    partly = certificate.evidence and certificate.evidence.partial_credit
    captions = ["answered rightly", "lost as credit" if partly else "answered wrongly", "sent to a person"]
    return Brief(
        title=_title(certificate.note or file_name or "When the model may answer"),
        promise=_promised(certificate),
        cases=list(zip(cases, captions, strict=True)),
        limits=words.limits if words else "",
        costs=_cost_rows(certificate.costs, certificate.coverage) if certificate.costs else [],
        recommendation=costs.recommendation(certificate.costs) if certificate.costs else "",
        tested=_tested(certificate, file_name),
        voided_by=_VOIDED_BY.format(", a change in the mix of groups" * certificate.needs_same_mix) if words else "",
    )


def _title(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TITLE else f"{line[: _LONGEST_TITLE - 1]}…"


def _cases(coverage: float, wrong_share: float) -> list[int]:
    answered, wrong = round(CASES * coverage), round(CASES * wrong_share)
    return [answered - wrong, wrong, CASES - answered]


def mistakes(pairs: Sequence[tuple[str | None, str, int]]) -> str:
    """What the wrong answers were. Each is a true class if that is known, the answer, and a count, commonest first."""
    if not pairs:
        return ""
    total = sum(count for *_, count in pairs)

    def kind(truth: str | None, answer: str) -> str:
        return f"{quoted(truth)} taken for {quoted(answer)}" if truth else f"the answer {quoted(answer)}"

    if len(pairs) == 1:
        each = f"All {total:,} wrong answers in the test were" if total > 1 else "The one wrong answer in the test was"
        return f"{each} {kind(*pairs[0][:2])}."
    listed = triage.joined(f"{kind(truth, answer)} ({count:,})" for truth, answer, count in pairs[:_MOST_MISTAKES])
    which = "the commonest were" if len(pairs) > _MOST_MISTAKES else "they were"
    return f"The test had {total:,} wrong answers, and {which} {listed}."


def _tested(certificate: AnyCertificate, file_name: str | None) -> str:
    source = certificate.provenance
    known = certificate.evidence or evidence.PLAIN
    labelled = numbers.plural(known.labelled or certificate.rows, "case")
    text = f"The model's answers on {labelled} whose right answer is known"
    if known.judged:
        text += f", among {certificate.rows:,} that a judge graded"
    if file_name:
        text += f", from {file_name}"
    if source and source.scope:
        text += f", where {in_words(source.scope)}"
    if certificate.design:
        text += f", drawn at random from {sheets.drawn_from(certificate.design)}"
    text += f". The test was made on {certificate.created[:10]}." if certificate.created else "."
    if source and (rivals := certificate.delta_divisors.get("candidates")):
        text += f" {certificate.chosen or source.columns.score!r} did best of {rivals:,} candidates."
    return text


def _promised(certificate: AnyCertificate) -> str:
    if certificate.certified:
        words = _words(certificate)
        return f"{words.rule} We can be {numbers.confidence(certificate.delta)} sure that {words.claim}"
    if certificate.costs:
        return "A person should review every case, so nothing is promised about the model."
    return "Nothing is promised. This test cannot show that even the model's surest answers meet the target."


class _Plainly(NamedTuple):
    """What only a kind of certificate can say of itself."""

    rule: str
    claim: str
    limits: str
    # The share of all cases that were answered wrongly.
    wrong: float


@singledispatch
def _words(certificate: AnyCertificate) -> _Plainly:
    raise NotImplementedError(certificate.kind)


def _about_fdr(certificate: FdrCertificate, after_claim: str) -> _Plainly:
    claim = evidence.within(certificate.evidence, certificate.epsilon, "its answers")
    claim += evidence.proviso(certificate.evidence, evidence.cluster_noun(certificate.provenance))
    most = _at_most(certificate.epsilon, CASES * certificate.coverage)
    limits = f"The promise is that at most about {most} are wrong."
    if certificate.evidence and certificate.evidence.partial_credit:
        limits = f"The promise is that the answers lose at most as much credit as {most} wholly wrong ones would."
    rule = "The model answers only when it is confident enough, and a person handles the rest."
    return _Plainly(rule, f"{claim}. {after_claim}".strip(), limits, certificate.coverage * (certificate.fdr or 0))


@_words.register
def _(certificate: GroupCertificate | OverallCertificate) -> _Plainly:
    group = certificate.provenance.columns.group if certificate.provenance else "group"
    grouping = f"value of {group!r}" if group else "predicted class"
    within_each = "That holds within each group that is answered at all."
    together = "That is for all groups together: any one of them may do worse."
    words = _about_fdr(certificate, within_each if certificate.claims_within_groups else together)
    return words._replace(rule=f"{words.rule} How confident it must be differs for each {grouping}.")


@_words.register
def _(certificate: Certificate) -> _Plainly:
    if not (certificate.provenance and certificate.provenance.missed_class):
        return _about_fdr(certificate, "")
    missed, rows = certificate.provenance.missed_class
    caution = f"But it misses the rare class: {missed:,} of its {rows:,} cases got the other answer."
    return _about_fdr(certificate, caution)


@_words.register
def _(certificate: TriageCertificate) -> _Plainly:
    claims = triage.joined(triage.claim_text(name, target) for name, target in certificate.certified_claims.items())
    wrong = certificate.wrong_calls.total() / certificate.rows
    rule = "The model calls the clear cases, and a person reviews the rest."
    return _Plainly(rule, f"{claims.replace('rows', 'cases')}.", " ".join(_triage_limits(certificate)), wrong)


def _triage_limits(certificate: TriageCertificate) -> list[str]:
    counts = {
        "positive": certificate.called_positive,
        "negative": certificate.called_negative,
        "missed": certificate.positives,
    }
    texts = {
        "positive": "Of the {} that are called positive, at most about {} are not.",
        "negative": "Of the {} that are called negative, at most about {} are not.",
        "missed": "Of the {} that are truly positive, at most about {} are missed.",
    }
    cases = {name: CASES * counts[name] / certificate.rows for name in certificate.certified_claims}
    return [
        texts[name].format(f"{cases[name]:,.0f}", _at_most(target, cases[name]))
        for name, target in certificate.certified_claims.items()
    ]


def _at_most(share: float, cases: float) -> str:
    return f"{math.ceil(share * cases - 1e-9):,}"


def _cost_rows(priced: Costs, coverage: float) -> list[dict[str, str]]:
    def row(way: str, reviews: float, wrong: float, cost: float) -> dict[str, str]:
        return {
            f"For {CASES:,} cases": way,
            f"Reviews, at {priced.review:,.10g} each": f"{reviews:,.0f}",
            f"Wrong answers, at {priced.wrong:,.10g} each": f"{wrong:,.1f}".removesuffix(".0"),
            "Cost": costs.for_cases(cost),
        }

    rows = [row("Review everything", CASES, 0, priced.review)]
    if priced.answer_everything is not None:
        rows.append(
            row("Answer everything", 0, CASES * priced.answer_everything / priced.wrong, priced.answer_everything)
        )
    if priced.epsilon is not None:
        for way, cost in (
            ("The rule, as tested", priced.cost),
            ("The rule, at its promised limit", priced.cost_at_epsilon),
        ):
            reviews = CASES * (1 - coverage)
            rows.append(row(way, reviews, max(0, CASES * cost - reviews * priced.review) / priced.wrong, cost))
    return rows
