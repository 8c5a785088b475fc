"""The lines that open a report, for a reader who knows no notation."""

import math

from selective.core.certificate import FdrCertificate
from selective.core.conditions import in_words
from selective.core.costs import Costs
from selective.core.groups import GroupedCertificate
from selective.core.guarantee import AnyCertificate
from selective.core.triage.certificate import TriageCertificate
from selective.wording import costs, evidence, numbers, sheets, triage

_CASES = 1000


def in_brief(certificate: AnyCertificate) -> list[tuple[str, str]]:
    """Each with its heading. They can hold users' text."""
    lines = [("What was tested", _tested(certificate)), ("What is promised", _promised(certificate))]
    lines.append((f"For each {_CASES:,} cases", _per_thousand(certificate)))
    if priced := getattr(certificate, "costs", None):
        lines.append(("What it costs", _cost(priced)))
    return [*lines, ("What would void it", _voided_by(certificate))] if certificate.certified else lines


def _tested(certificate: AnyCertificate) -> str:
    source = certificate.provenance
    known = getattr(certificate, "evidence", None) or evidence.PLAIN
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
    if source and source.rivals > 1:
        winner = getattr(certificate, "chosen", None) or source.columns.score
        text += f" {winner!r} did best of {source.rivals:,} candidates."
    return f"{text} Note: {certificate.note}" if certificate.note else text


def _grouping(certificate: AnyCertificate) -> str:
    group = certificate.provenance.columns.group if certificate.provenance else "group"
    return f"value of {group!r}" if group else "predicted class"


def _promised(certificate: AnyCertificate) -> str:
    if not certificate.certified:
        if getattr(certificate, "costs", None):
            return "Nothing. No rule that this test can vouch for is cheaper than having a person handle every case."
        return "Nothing. This test cannot show that the model's answers meet the target, however sure the model is."
    sure = f"We can be {numbers.confidence(certificate.delta)} sure that"
    if isinstance(certificate, TriageCertificate):
        claims = (triage.claim_text(name, target) for name, target in certificate.certified_claims.items())
        return (
            f"The model calls the clear cases, and a person reviews the rest. {sure} "
            f"{triage.joined(claims).replace('rows', 'cases')}."
        )
    assert isinstance(certificate, FdrCertificate)
    claim = evidence.within(certificate.evidence, certificate.epsilon, "its answers")
    claim += evidence.proviso(certificate.evidence, evidence.cluster_noun(certificate.provenance))
    rule = "The model answers only when it is confident enough, and a person handles the rest."
    if not isinstance(certificate, GroupedCertificate):
        missed = certificate.provenance and certificate.provenance.missed_class
        rare = (
            f" But it misses the rare class: {missed[0]:,} of its {missed[1]:,} cases got the other answer."
            if missed
            else ""
        )
        return f"{rule} {sure} {claim}.{rare}"
    rule += f" How confident it must be differs for each {_grouping(certificate)}."
    if certificate.promise == "each":
        return f"{rule} {sure} {claim}. That holds within each group that is answered at all."
    return f"{rule} {sure} {claim}. That is for all groups together: any one of them may do worse."


def _per_thousand(certificate: AnyCertificate) -> str:
    if not certificate.certified:
        return f"All {_CASES:,} go to a person."
    answered = round(_CASES * certificate.coverage)
    start = f"About {answered:,} are answered by the model, and {_CASES - answered:,} go to a person."
    if isinstance(certificate, TriageCertificate):
        return " ".join([start, *_triage_limits(certificate)])
    assert isinstance(certificate, FdrCertificate)
    most = _at_most(certificate.epsilon, _CASES * certificate.coverage)
    if certificate.evidence and certificate.evidence.partial_credit:
        return f"{start} The answers lose at most as much credit as {most} wholly wrong ones would."
    return f"{start} Of the answers, at most about {most} are wrong."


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


def _voided_by(certificate: AnyCertificate) -> str:
    mix = ", a change in the mix of groups" if getattr(certificate, "promise", None) == "overall" else ""
    return (
        f"A change to the model, new cases that are unlike the tested ones{mix}, or mistakes in the known answers. "
        "It is also void if the model was trained on the tested cases, or if the test was repeated until it passed."
    )
