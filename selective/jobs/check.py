"""Test a fixed threshold, or a certificate, on labelled rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from selective.core.check import Check, check_sample
from selective.core.concerns import Concern
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON, InputError
from selective.core.groups import GroupCheck
from selective.core.guarantee import AnyCertificate
from selective.core.triage.check import TriageCheck
from selective.inputs.dataset import Dataset
from selective.jobs.new_rows import is_own_input, labelled_for, open_for
from selective.jobs.request import Request
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording import checks as wording

AnyCheck = Check | GroupCheck | TriageCheck


@dataclass(frozen=True, kw_only=True)
class CheckRequest(Request):
    # None checks a certificate, which also gives the targets that are left out.
    threshold: float | None = None
    epsilon: float | None = None
    delta: float | None = None
    # The rows are a plain random sample, although the certificate's had weights or clusters.
    independent_rows: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.threshold is not None and self.reading.columns.grouped:
            raise InputError("One threshold is checked on all rows together. To split it, describe the groups.")


class Checked(NamedTuple):
    check: AnyCheck
    dataset: Dataset


def check_fixed(request: CheckRequest, dataset: Dataset) -> Check:
    assert request.threshold is not None
    epsilon = DEFAULT_EPSILON if request.epsilon is None else request.epsilon
    delta = DEFAULT_DELTA if request.delta is None else request.delta
    return replace(check_sample(dataset.sample, request.threshold, epsilon, delta), warnings=dataset.warnings)


def check_saved(
    request: CheckRequest, certificate: AnyCertificate, data: Any, progress: Progress = no_progress
) -> Checked:
    opened = open_for(certificate, data, request.reading, request.independent_rows, progress)
    dataset = labelled_for(certificate, *opened)
    check = certificate.check_on(
        dataset, request.epsilon, certificate.delta if request.delta is None else request.delta
    )
    if is_own_input(certificate, dataset) or certificate.repeats(check, dataset):
        dataset = dataset.with_concerns(Concern(wording.SAME_ROWS))
    return Checked(replace(check, warnings=dataset.warnings), dataset)
