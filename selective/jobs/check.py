"""Test a fixed threshold, or a certificate, on labelled rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from selective.core.check import Check, check_sample
from selective.core.concerns import Concern, Remedy, assumptions_made, doubt, settled_by
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON, InputError, checked_delta
from selective.core.groups import GroupCheck
from selective.core.guarantee import AnyCertificate
from selective.core.reading import Columns
from selective.core.triage.audit import checked_audit_rate
from selective.core.triage.check import TriageCheck, audited
from selective.inputs.dataset import Dataset
from selective.inputs.sheet import reaches_cut
from selective.jobs.audit import audit_doubt, claims_missed, require_auditable
from selective.jobs.gate import NewRowsRequest
from selective.jobs.new_rows import Admitted, admitted, gaps_in, is_own_input, labelled_for, labelled_part, row_totals
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording import checks as wording
from selective.wording.certificates import score_in_words

AnyCheck = Check | GroupCheck | TriageCheck


@dataclass(frozen=True, kw_only=True)
class CheckRequest(NewRowsRequest):
    # None checks a certificate, which also gives the targets that are left out.
    threshold: float | None = None
    epsilon: float | None = None
    delta: float | None = None
    # The rows are a plain random sample, although the certificate's had weights or clusters.
    independent_rows: bool = False
    audit_rate: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.audit_rate is not None:
            checked_audit_rate(self.audit_rate)
            if self.threshold is not None:
                raise InputError("An audit rate is for a triage certificate, not for one threshold.")
        if self.threshold is not None and self.reading.columns.grouped:
            raise InputError("One threshold is checked on all rows together. To split it, describe the groups.")


class Checked(NamedTuple):
    check: AnyCheck
    dataset: Dataset


def check_fixed(request: CheckRequest, dataset: Dataset) -> Check:
    assert request.threshold is not None
    epsilon = DEFAULT_EPSILON if request.epsilon is None else request.epsilon
    delta = checked_delta(DEFAULT_DELTA if request.delta is None else request.delta)
    settled_by(dataset.given.assume, [_which_score(dataset.columns)])
    require_drawn(dataset, [request.threshold])
    check = check_sample(dataset.sample, request.threshold, epsilon, delta / _looks(dataset))
    return replace(check, delta=float(delta), warnings=dataset.warnings, score=score_in_words(dataset.columns))


def require_drawn(dataset: Dataset, thresholds: list[float]) -> None:
    cut = dataset.design.cut if dataset.design else None
    if cut is not None and not reaches_cut(thresholds, cut, dataset.rows.lower_is_better):
        raise InputError(
            f"The sheet was drawn only from scores that reach {cut:.6g}. It says nothing of the less confident rows "
            "that this threshold answers."
        )


def _looks(dataset: Dataset) -> int:
    """A sheet may be checked after each of its rounds."""
    return len(dataset.design.sizes) if dataset.design else 1


def _which_score(columns: Columns) -> Concern | None:
    """A binary model's threshold in production is more often on one class's probability."""
    if columns.score or columns.positive_only or len(columns.classes) != 2:
        return None
    remedies = [
        Remedy(f"It flags rows as {name!r}", {"positive_only": True, "positive_class": name})
        for name in ([columns.positive_class] if columns.positive_class else columns.classes[::-1])
        if columns.compares_labels and not columns.prediction
    ]
    text = "Is the threshold on one class's probability p, or on the confidence in either answer, max(p, 1 − p)?"
    return doubt("both-classes", text, *remedies)


def _labelled(request: CheckRequest, certificate: AnyCertificate, rows: Admitted) -> Dataset:
    if rows.file.sheet or not (request.audit_rate or claims_missed(certificate)):
        return labelled_for(certificate, rows)
    gaps = gaps_in(rows)
    totals, _ = row_totals(rows.file.table, gaps.columns.count)
    found = audit_doubt(certificate, rows.decided.scores, totals, totals * ~gaps.unlabelled, request.audit_rate)
    assumed = settled_by(request.reading.columns.assume, [found])
    places = np.flatnonzero(~gaps.unlabelled)
    dataset = (
        labelled_part(certificate, rows, gaps, places)
        if request.audit_rate and len(places)
        else labelled_for(certificate, rows)
    )
    return dataset.with_concerns(*assumptions_made(assumed))


def check_saved(
    request: CheckRequest, certificate: AnyCertificate, data: Any, progress: Progress = no_progress
) -> Checked:
    require_auditable(certificate, request.audit_rate)
    dataset = _labelled(request, certificate, admitted(request, certificate, data, request.independent_rows, progress))
    decision = certificate.decision()
    require_drawn(dataset, decision.cuts)
    delta = checked_delta(certificate.delta if request.delta is None else request.delta)
    check = replace(certificate.check_on(dataset, request.epsilon, delta / _looks(dataset)), delta=delta)
    rows = dataset.rows
    if isinstance(check, GroupCheck) and (rows.unlabelled is not None or rows.pool_share < 1):
        answered = check.accepted + dataset.unlabelled_answered(decision)
        check = replace(check, coverage=rows.pool_share * answered / (check.rows + len(dataset.labelled.unlabelled)))
    if isinstance(check, TriageCheck) and request.audit_rate:
        check = audited(check, request.audit_rate)
    if is_own_input(certificate, dataset) or certificate.repeats(check, dataset):
        dataset = dataset.with_concerns(Concern(wording.SAME_ROWS))
    if isinstance(check, Check):
        check = replace(check, score=score_in_words(dataset.columns))
    return Checked(replace(check, warnings=dataset.warnings), dataset)
