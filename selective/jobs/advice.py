"""What a user should know about a result, although nothing is wrong with it."""

from typing import Literal, NamedTuple

from selective.core.concerns import Remedy
from selective.core.kinds import AnyFdrCertificate
from selective.core.reading import Columns
from selective.core.samples.ranking import FEWEST_ROWS
from selective.jobs.certify import Certified
from selective.wording.numbers import listed

_LITTLE = 0.3


class Advice(NamedTuple):
    """Each front end adds its own way to follow the topic up. The text can hold users' text."""

    topic: Literal["triage", "scores", "groups"]
    text: str


def advice_on(certified: Certified[AnyFdrCertificate], triage: str) -> list[Advice]:
    """`triage` is what the front end calls it. A choice among groups or candidates needs no advice."""
    certificate, dataset = certified.certificate, certified.dataset
    if dataset.columns.grouped:
        return []
    found = []
    if certificate.provenance and certificate.provenance.missed_class:
        found.append(Advice("triage", f"To limit how much of the rare class is missed, use {triage}."))
    if dataset.other_scores and not certified.candidates:
        found.append(Advice("scores", f"The file has other plausible scores: {listed(dataset.other_scores, 5)}."))
    is_little = certificate.coverage < _LITTLE and not (certified.candidates or dataset.sample.evidence)
    if is_little and dataset.counts.rows >= FEWEST_ROWS and (column := dataset.telling_column):
        text = f"The groups in {column!r} differ greatly in their errors, so a threshold for each may answer far more."
        found.append(Advice("groups", text))
    return found


def mend_reversed(columns: Columns) -> Remedy | None:
    """What to change in a complete reading whose confident rows are the wrong ones, if anything can be."""
    if columns.score:
        lower = not columns.lower_is_better
        return Remedy(f"{'Lower' if lower else 'Higher'} scores are better", {"lower_is_better": lower})
    if len(columns.classes) != 2 or columns.prediction or not columns.compares_labels:
        return None
    first, second = columns.classes
    if len(columns.per_class) == 1 and columns.positive_class is not None:
        return Remedy(f"{columns.per_class[0]!r} is for the class {first!r}", {"positive_class": first})
    return Remedy("The two classes are the other way round", {"classes": (second, first)})
