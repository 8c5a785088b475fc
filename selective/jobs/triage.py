"""Certify two thresholds for a binary model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from selective.core.concerns import Concern, Question, Remedy
from selective.core.errors import DEFAULT_DELTA, InputError, checked_delta
from selective.core.reading import Reading
from selective.core.triage.certificate import TriageCertificate, certify_zones, checked_claims
from selective.core.triage.counts import BinaryCounts, ClaimName, binary_counts
from selective.inputs.columns import require_plain_rows
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified, best_look, recorded, with_the_rest
from selective.jobs.request import Request
from selective.wording import triage as wording


@dataclass(frozen=True, kw_only=True)
class TriageRequest(Request):
    epsilon_positive: float | None = None
    epsilon_negative: float | None = None
    max_missed: float | None = None
    delta: float = DEFAULT_DELTA

    def __post_init__(self) -> None:
        checked_claims(self.epsilon_positive, self.epsilon_negative, self.max_missed)
        checked_delta(self.delta)
        given = self.reading.columns
        require_plain_rows(given, "Triage")
        if given.lower_is_better:
            other = Remedy("Make the other class the positive one", {"positive_class": ..., "lower_is_better": None})
            raise Question("Triage needs a score that rises with the positive class.", other)
        if given.grouped:
            one = Remedy("Keep one group's rows", {"where": ..., "group": None, "group_by_prediction": None})
            raise Question("Triage has one pair of thresholds for all rows.", one)
        if given.correct or given.wrong:
            label = Remedy("Name it", {"label": ..., "correct" if given.correct else "wrong": None})
            raise Question("Triage needs each row's true class, not whether an answer was right.", label)
        super().__post_init__()

    @property
    def targets(self) -> dict[ClaimName, float]:
        return checked_claims(self.epsilon_positive, self.epsilon_negative, self.max_missed)

    @property
    def binary_reading(self) -> Reading:
        # With its direction stated, a named score keeps its own units.
        direction = False if self.reading.columns.score else None
        return self.reading.revised({"positive_only": True, "lower_is_better": direction})


class BinaryRows(NamedTuple):
    dataset: Dataset
    counts: BinaryCounts


def binary_rows(dataset: Dataset) -> BinaryRows:
    """Of a dataset that was read by a request's `binary_reading`."""
    if dataset.design and dataset.design.cut is not None:
        raise InputError("Triage needs both ends of the score, and this sheet was drawn from the top alone.")
    counts = binary_counts(dataset.rows)
    concerns = (*dataset.concerns, *map(Concern, wording.cautions(counts)))
    return BinaryRows(replace(dataset, concerns=concerns, for_triage=True), counts)


def certify_binary(request: TriageRequest, rows: BinaryRows) -> Certified[TriageCertificate]:
    def certify(look: Dataset) -> TriageCertificate:
        counts = rows.counts if look is rows.dataset else binary_counts(look.rows)
        return certify_zones(counts, request.targets, request.delta / look.shares)

    certificate, look = best_look(rows.dataset, certify)
    return recorded(with_the_rest(replace(certificate, design=look.design), look), look, request.delta)


def for_triage(dataset: Dataset) -> Reading:
    """What was said about a dataset, without the parts that only answering or abstaining needs."""
    given = replace(dataset.given, prediction=None, correct=None, wrong=None, group=None, group_by_prediction=False)
    return Reading(dataset.file.options, given)


def class_choices(dataset: Dataset) -> Sequence[str]:
    """The classes that could be the positive one."""
    columns = dataset.columns
    if dataset.sample.evidence:
        return ()
    if columns.classes or not columns.label:
        return columns.classes
    labels = dataset.classes(columns.label).present()
    return labels if len(labels) == 2 else ()


def counts_behind(certified: Certified[TriageCertificate], rows: BinaryRows) -> BinaryCounts:
    """An earlier look at a sheet may have won."""
    return rows.counts if certified.dataset is rows.dataset else binary_counts(certified.dataset.rows)
