"""What a user should know about a result, although nothing is wrong with it."""

from typing import Literal, NamedTuple

from selective.core.kinds import AnyFdrCertificate
from selective.core.samples.ranking import FEWEST_ROWS
from selective.jobs.certify import Certified
from selective.wording.numbers import listed
from selective.wording.refusals import TWO_TRIES

_LITTLE = 0.3


class Pointer(NamedTuple):
    """Each front end adds its own way to follow the topic up. The text can hold users' text."""

    topic: Literal["triage", "scores", "groups"]
    text: str


def advice_on(certified: Certified[AnyFdrCertificate], triage: str) -> list[Pointer]:
    """`triage` is what the front end calls it. A choice among groups or candidates needs no advice."""
    certificate, dataset = certified.certificate, certified.dataset
    if dataset.columns.grouped:
        return []
    found = []
    if certificate.provenance and certificate.provenance.missed_class:
        found.append(Pointer("triage", f"To limit how much of the rare class is missed, use {triage}."))
    if dataset.other_scores and not certified.candidates:
        found.append(Pointer("scores", f"The file has other plausible scores: {listed(dataset.other_scores, 5)}."))
    is_little = certificate.coverage < _LITTLE and not (certified.candidates or dataset.sample.evidence)
    if is_little and dataset.counts.rows >= FEWEST_ROWS and (column := dataset.telling_column):
        text = f"The groups in {column!r} differ greatly in their errors, so a threshold for each may answer far more."
        found.append(Pointer("groups", text))
    if found and found[-1].topic != "triage":
        found[-1] = found[-1]._replace(text=f"{found[-1].text} {TWO_TRIES}")
    return found
