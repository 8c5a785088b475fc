"""The lines that open a report, for a reader who knows no notation."""

import math
from functools import singledispatch
from typing import NamedTuple

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.conditions import in_words
from selective.core.costs import Costs
from selective.core.groups import GroupCertificate, GroupedCertificate
from selective.core.kinds import AnyCertificate
from selective.core.overall import OverallCertificate
from selective.core.triage.certificate import TriageCertificate
from selective.wording import costs, evidence, numbers, sheets, triage

_CASES = 1000
_VOIDED_BY = (
    "A change to the model, new cases that are unlike the tested ones{}, or mistakes in the known answers. "
    "It is also void if the model was trained on the tested cases, or if the test was repeated until it passed."
)


def in_brief(certificate: AnyCertificate) -> list[tuple[str, str]]:
    """Each with its heading. They can hold users' text."""
    lines = [("What was tested", _tested(certificate)), ("What is promised", _promised(certificate))]
    lines.append((f"For each {_CASES:,} cases", _per_thousand(certificate)))
    if certificate.costs:
        lines.append(("What it costs", _cost(certificate.costs)))
    if certificate.certified:
        lines.append(("What would void it", _VOIDED_BY.format(_words(certificate).also_voided_by)))
    return lines


def _tested(certificate: AnyCertificate) -> str:
    source = certificate.provenance
    known = certificate.evidence or evidence.PLAIN
    labelled = numbers.plural(known.labelled or certificate.rows, "case")
    text = f"The model's answers on {labelled} whose right answer is known"
    if known.judged:
        text += f", among {certificate.rows:,} that a judge graded"
    if source:
        scope = source.options.where | dict([source.model] if source.model else [])
        text += f", from {source.name}{f', where {in_words(scope)}' if scope else ''}"
    if certificate.design:
        text += f", drawn at random from {sheets.drawn_from(certificate.design)}"
    text += f". The test was made on {certificate.created[:10]}." if certificate.created else "."
    if source and (rivals := certificate.delta_divisors.get("candidates")):
        text += f" {certificate.chosen or source.columns.score!r} did best of {rivals:,} candidates."
    return f"{text} Note: {certificate.note}" if certificate.note else text


def _promised(certificate: AnyCertificate) -> str:
    if certificate.certified:
        words = _words(certificate)
        return f"{words.rule} We can be {numbers.confidence(certificate.delta)} sure that {words.claim}"
    if certificate.costs:
        return "Nothing. None of the targets that were tried gave a rule that is cheaper than a person for every case."
    return "Nothing. This test cannot show that the model's answers meet the target, however sure the model is."


def _per_thousand(certificate: AnyCertificate) -> str:
    if not certificate.certified:
        return f"All {_CASES:,} go to a person."
    answered = round(_CASES * certificate.coverage)
    start = f"About {answered:,} are answered by the model, and {_CASES - answered:,} go to a person."
    return f"{start} {_words(certificate).limits}"


class _Plainly(NamedTuple):
    """What only a kind of certificate can say of itself."""

    rule: str
    claim: str
    limits: str
    also_voided_by: str = ""


@singledispatch
def _words(certificate: AnyCertificate) -> _Plainly:
    raise NotImplementedError(certificate.kind)


def _about_fdr(certificate: FdrCertificate, after_claim: str) -> _Plainly:
    claim = evidence.within(certificate.evidence, certificate.epsilon, "its answers")
    claim += evidence.proviso(certificate.evidence, evidence.cluster_noun(certificate.provenance))
    most = _at_most(certificate.epsilon, _CASES * certificate.coverage)
    limits = f"Of the answers, at most about {most} are wrong."
    if certificate.evidence and certificate.evidence.partial_credit:
        limits = f"The answers lose at most as much credit as {most} wholly wrong ones would."
    rule = "The model answers only when it is confident enough, and a person handles the rest."
    return _Plainly(rule, f"{claim}. {after_claim}".strip(), limits)


def _about_groups(certificate: GroupedCertificate, after_claim: str) -> _Plainly:
    group = certificate.provenance.columns.group if certificate.provenance else "group"
    grouping = f"value of {group!r}" if group else "predicted class"
    words = _about_fdr(certificate, after_claim)
    return words._replace(rule=f"{words.rule} How confident it must be differs for each {grouping}.")


@_words.register
def _(certificate: Certificate) -> _Plainly:
    if not (certificate.provenance and certificate.provenance.missed_class):
        return _about_fdr(certificate, "")
    missed, rows = certificate.provenance.missed_class
    return _about_fdr(
        certificate, f"But it misses the rare class: {missed:,} of its {rows:,} cases got the other answer."
    )


@_words.register
def _(certificate: GroupCertificate) -> _Plainly:
    return _about_groups(certificate, "That holds within each group that is answered at all.")


@_words.register
def _(certificate: OverallCertificate) -> _Plainly:
    words = _about_groups(certificate, "That is for all groups together: any one of them may do worse.")
    return words._replace(also_voided_by=", a change in the mix of groups")


@_words.register
def _(certificate: TriageCertificate) -> _Plainly:
    claims = triage.joined(triage.claim_text(name, target) for name, target in certificate.certified_claims.items())
    rule = "The model calls the clear cases, and a person reviews the rest."
    return _Plainly(rule, f"{claims.replace('rows', 'cases')}.", " ".join(_triage_limits(certificate)))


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
    cases = {name: _CASES * counts[name] / certificate.rows for name in certificate.certified_claims}
    return [
        texts[name].format(f"{cases[name]:,.0f}", _at_most(target, cases[name]))
        for name, target in certificate.certified_claims.items()
    ]


def _at_most(share: float, cases: float) -> str:
    return f"{math.ceil(share * cases - 1e-9):,}"


def _cost(priced: Costs) -> str:
    def total(cost: float) -> str:
        return costs.amount(_CASES * cost)

    others = f"Having a person handle them all costs {total(priced.review)}"
    if priced.answer_everything is not None:
        others += f", and letting the model answer them all about {total(priced.answer_everything)}"
    own = (
        f"about {total(priced.cost)} on this evidence, which is a little optimistic, and "
        f"{total(priced.cost_at_epsilon)} at the promised limit"
    )
    start = (
        f"At {costs.prices(priced)}, {_CASES:,} cases cost {own}."
        if priced.epsilon
        else f"It is {costs.prices(priced)}."
    )
    return f"{start} {others}."
