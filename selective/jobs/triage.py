"""Certify two thresholds for a binary model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from selective.core.certifying import certify_triage
from selective.core.concerns import Concern, Question, Remedy
from selective.core.errors import DEFAULT_DELTA, checked_delta
from selective.core.reading import Reading
from selective.core.triage.certificate import TriageCertificate, checked_claims
from selective.core.triage.counts import ClaimName
from selective.inputs.columns import require_plain_rows
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified, with_provenance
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


def as_binary(dataset: Dataset) -> Dataset:
    """Takes a dataset that was read by a request's `binary_reading`, and adds the signs that triage looks for."""
    cautions = map(Concern, wording.cautions(dataset.binary_counts))
    return replace(dataset, concerns=(*dataset.concerns, *cautions), for_triage=True)


def certify_binary(request: TriageRequest, dataset: Dataset) -> Certified[TriageCertificate]:
    return with_provenance(*certify_triage(dataset, request.targets, request.delta))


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
