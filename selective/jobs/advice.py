"""What a user should know about a result, although nothing is wrong with it."""

from typing import Literal, NamedTuple

from selective.core.certificate import Certificate
from selective.core.groups import GroupCertificate
from selective.inputs.dataset import Dataset
from selective.jobs.triage_hint import missed_rare_class
from selective.wording.numbers import listed


class Advice(NamedTuple):
    """Each front end adds its own way to follow the topic up. The text can hold users' text."""

    topic: Literal["triage", "scores"]
    text: str


def hints(certificate: Certificate | GroupCertificate, dataset: Dataset, triage: str) -> list[Advice]:
    """`triage` is what the front end calls it."""
    found = []
    if isinstance(certificate, Certificate) and (missed := missed_rare_class(dataset, certificate, triage)):
        found.append(Advice("triage", missed))
    if dataset.other_scores and not getattr(certificate, "candidates", None) and not dataset.columns.grouped:
        found.append(Advice("scores", f"The file has other plausible scores: {listed(dataset.other_scores, 5)}."))
    return found
