"""Test a fixed threshold, or a certificate, on labelled rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from selective.core.check import Check
from selective.core.concerns import Concern, Remedy, assumptions_made, doubt, settled_by
from selective.core.errors import DEFAULT_DELTA, DEFAULT_EPSILON, InputError
from selective.core.kinds import AnyCertificate, AnyCheck, check_one_threshold, check_rule
from selective.core.reading import Columns
from selective.core.triage.audit import checked_audit_rate
from selective.inputs.dataset import Dataset
from selective.inputs.labelling import row_totals
from selective.jobs.audit import audit_doubt, require_auditable
from selective.jobs.gate import NewRowsRequest
from selective.jobs.new_rows import Admitted, admitted, gaps_in, is_own_input, labelled_for, labelled_part
from selective.jobs.scope import drawn_from_a_part
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording import checks as wording
from selective.wording.certificates import score_in_words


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
    delta = DEFAULT_DELTA if request.delta is None else request.delta
    needed = settled_by(dataset.given.assume, [_which_score(dataset.columns), drawn_from_a_part(dataset.file, None)])
    check = check_one_threshold(dataset, request.threshold, epsilon, delta)
    assumed = (concern.text for concern in assumptions_made((*dataset.columns.assume, *needed)))
    return replace(check, warnings=(*assumed, *dataset.warnings), score=score_in_words(dataset.columns))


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


def check_saved(
    request: CheckRequest, certificate: AnyCertificate, data: Any, progress: Progress = no_progress
) -> Checked:
    rows = admitted(request, certificate, data, request.independent_rows, progress)
    require_auditable(certificate, request.audit_rate, rows.file.is_drawn)
    if rows.file.sheet or not (request.audit_rate or certificate.needs_audit):
        dataset = labelled_for(certificate, rows)
    else:
        dataset = _as_audited(request, certificate, rows)
    check = check_rule(certificate, dataset, request.epsilon, request.delta)
    if is_own_input(certificate, dataset) or certificate.has_the_counts_of(dataset):
        settled_by(request.reading.columns.assume, [doubt("fresh-rows", wording.SAME_ROWS)])
        dataset = dataset.with_concerns(Concern(wording.SAME_ROWS))
    return Checked(replace(check, warnings=dataset.warnings, score=score_in_words(dataset.columns)), dataset)


def _as_audited(request: CheckRequest, certificate: AnyCertificate, rows: Admitted) -> Dataset:
    """Under triage, rows that were called negative may lack a label. That must be at the rate that was stated."""
    gaps = gaps_in(rows)
    totals, _ = row_totals(rows.file.table, gaps.columns.count)
    uneven = audit_doubt(certificate, rows.decided.scores, totals, totals * ~gaps.unlabelled, request.audit_rate)
    assumed = assumptions_made(settled_by(request.reading.columns.assume, [uneven]))
    places = np.flatnonzero(~gaps.unlabelled)
    if not (request.audit_rate and len(places)):
        return labelled_for(certificate, rows).with_concerns(*assumed)
    dataset = labelled_part(certificate, rows, gaps, places).with_concerns(*assumed)
    draw = replace(dataset.draw, audit_rate=float(request.audit_rate))
    return replace(dataset, rows=replace(dataset.rows, draw=draw))
