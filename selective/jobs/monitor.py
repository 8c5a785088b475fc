"""Hold a certificate against a file of dated rows, labelled or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, Question, Remedy, assumptions_made, settled_by, supply
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.monitor.alarms import Monitoring, monitor_log, require_monitorable
from selective.core.monitor.log import DEFAULT_EVERY, Days, Every, Log, waiting
from selective.core.reading import Columns
from selective.inputs.bad_rows import RowFault, bad_rows
from selective.inputs.columns import require_plain_rows
from selective.inputs.dataset import Dataset
from selective.inputs.dates import DateOrder, date_columns, far_dates, mixed_cells, parse_dates
from selective.inputs.description import describe_columns
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import row_totals
from selective.inputs.open_file import OpenFile
from selective.inputs.unevenness import matched, unlike_in_some_column, unlike_scores
from selective.jobs.audit import audit_doubt, require_auditable
from selective.jobs.gate import NewRowsRequest
from selective.jobs.history import by_drawing, days_in_two_files, drawn_twice, sheet_rows, superseded, unevenly_drawn
from selective.jobs.new_rows import admitted, gaps_in, is_own_input, labelled_part, without_answer
from selective.tables.headers import named_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording import monitor as wording
from selective.wording.numbers import listed, plural

_DATE_FORMAT = supply("date_format", "Say how the dates are written, as in %d.%m.%Y %H.%M")
_SAME_ROWS = "These rows include those that the certificate was made from. Monitor only the rows that came after."


@dataclass(frozen=True, kw_only=True)
class MonitorRequest(NewRowsRequest):
    # The column of dates. It may be left out where there is only one.
    time: str | None = None
    date_order: DateOrder | None = None
    date_format: str | None = None
    every: Every = DEFAULT_EVERY
    # The longest that a label takes, in days.
    label_delay: int | None = None
    audit_rate: float | None = None
    # By default the certificate's.
    delta: float | None = None

    def __post_init__(self) -> None:
        require_plain_rows(self.reading.columns, "Monitoring")
        super().__post_init__()
        if self.date_order and self.date_format:
            raise InputError("A date format gives the order of day and month too. Give only one of them.")


@dataclass(frozen=True, eq=False)
class OpenLog:
    """All that the choice of dates cannot change. The arrays have an entry for each row of the table."""

    certificate: AnyCertificate
    file: OpenFile
    columns: Columns
    scores: Floats
    totals: Ints
    labelled: Ints
    hits: Ints
    groups: Classes | None
    # On a sheet, the rows of its log that each one brings along and that could not be drawn.
    not_drawn: Ints
    unfinished_sheets: list[Bools]
    # Rows that were skipped on request or are empty, and the faults that no one has reported yet.
    skipped: Bools
    faults: list[RowFault]
    # The labelled rows, if there are any.
    dataset: Dataset | None
    concerns: tuple[Concern, ...]

    def dated(self, days: Days, kept: Bools, sheets: Classes | None) -> Log:
        own, others = np.flatnonzero(kept), np.flatnonzero(kept & (self.not_drawn > 0))
        rows = np.append(own, others)
        unfinished = [days[kept & sheet] for sheet in self.unfinished_sheets]
        return Log(
            days=days[rows],
            scores=np.append(self.scores[own], np.full(len(others), np.nan)),
            totals=np.append(self.totals[own], self.not_drawn[others]),
            labelled=np.pad(self.labelled[own], (0, len(others))),
            hits=np.pad(self.hits[own], (0, len(others))),
            groups=self.groups and self.groups.select(rows),
            sheets=sheets and sheets.select(rows),
            awaited_from=max((each.min() for each in unfinished if len(each)), default=None),
        )


def open_log(
    request: MonitorRequest, certificate: AnyCertificate, data: Any, progress: Progress = no_progress
) -> OpenLog:
    require_monitorable(certificate)
    new = admitted(request, certificate, data, False, progress)
    file, _, gate, (_, scores, groups, _) = new
    table = file.table
    gaps = gaps_in(new)
    columns, abstained = gaps.columns, without_answer(new)
    drawn = sheet_rows(file, certificate, columns, gaps.unlabelled)
    unlabelled = np.any([gaps.unlabelled, abstained, *drawn.unfinished], axis=0)
    updated = np.zeros_like(unlabelled) if file.is_sheets else superseded(table, columns, scores, unlabelled)
    notes = [
        f"{name} repeats another of the files, so each row counts once, with its label from either."
        for name in file.twice
    ]
    if gaps.words:
        notes.append(
            f"Rows with {' or '.join(map(repr, gaps.words))} in {columns.outcome!r} were taken to have no label."
        )
    totals, faults = row_totals(table, columns.count)
    skipped = ~unlabelled | updated
    labelled, hits = np.zeros_like(totals), np.zeros_like(totals)
    dataset = None
    concerns = list(gate.warnings)
    if len(rows := np.flatnonzero(~unlabelled & ~updated)):
        # The sheets that count are whole, so their rounds play no part.
        dataset = labelled_part(certificate, new._replace(file=replace(file, sheets=())), gaps, rows)
        kept = rows[dataset.labelled.kept]
        skipped[kept] = False
        if file.labels:
            # These were drawn to stand for other rows, which the rule does not answer either.
            skipped[rows[np.isnan(scores[rows])]] = False
        labelled[kept] = totals[kept]
        hits[kept] = dataset.labelled.correct
        concerns = list(dataset.concerns)
        if is_own_input(certificate, dataset):
            concerns.insert(0, Concern(_SAME_ROWS))
    if unscored := int((np.isnan(scores) & ~skipped & ~abstained & ~table.blank_rows()).sum()):
        notes.append(f"With no usable score or prediction, {plural(unscored, 'row')} counted as not answered.")
    return OpenLog(
        certificate=certificate,
        file=file,
        columns=columns,
        scores=scores,
        totals=totals * drawn.like_it,
        labelled=labelled,
        hits=hits,
        groups=groups,
        not_drawn=drawn.not_drawn,
        unfinished_sheets=drawn.unfinished,
        skipped=skipped,
        faults=faults,
        dataset=dataset,
        concerns=(*map(Concern, drawn.notes), *concerns, *map(Concern, notes)),
    )


class Watched(NamedTuple):
    result: Monitoring
    # How the file was read.
    description: str
    rows_left_out: int
    concerns: tuple[Concern, ...]

    def document(self) -> dict[str, Any]:
        summary = {"summary": wording.verdict(self.result)}
        further = {"latest_coverage": self.result.latest_coverage, "rows_left_out": self.rows_left_out}
        return summary | msgspec.to_builtins(self.result) | further


class _Dated(NamedTuple):
    log: Log
    # Which rows of the table the log starts with.
    kept: Bools
    # The column of dates, and how its cells were taken.
    column: str | None = None
    notes: Sequence[str] = ()
    bad_rows: int = 0
    doubts: Sequence[Concern | None] = ()


def watch(request: MonitorRequest, opened: OpenLog) -> Watched:
    certificate, file = opened.certificate, opened.file
    dated = _dated(request, opened)
    doubts = [drawn_twice(file), *dated.doubts]
    result, cautions = monitor_rows(request, certificate, dated.log, doubts, on_sheets=file.is_drawn)
    # Late labels are no random sample either, so the question about those comes first.
    cautions += assumptions_made(settled_by(request.reading.columns.assume, [_picked_labels(request, opened, dated)]))
    names = result.sheets or tuple(sheet.name for sheet in file.sheets)
    concerns = (*opened.concerns, *cautions)
    left_out = dated.bad_rows + (opened.dataset.labelled.left_out if opened.dataset else 0)
    how = [describe_columns(opened.dataset)] if opened.dataset else []
    description = " ".join([wording.log_read(dated.log, dated.column, dated.notes, left_out), *how, *file.table.notes])
    found = replace(result, sheets=names, warnings=tuple(each.text for each in concerns))
    return Watched(found, description, left_out, concerns)


def monitor_rows(
    request: MonitorRequest,
    certificate: AnyCertificate,
    log: Log,
    doubts: Sequence[Concern | None] = (),
    on_sheets: bool = False,
) -> tuple[Monitoring, list[Concern]]:
    """The part that arrays and files share. It raises the first of the `doubts`, or of its own, that is not settled."""

    def by(every: Every) -> Monitoring:
        return monitor_log(certificate, log, every, request.delta, request.label_delay, request.audit_rate)

    require_auditable(certificate, request.audit_rate, on_sheets)
    result = by(request.every)
    due = ~waiting(log.days, request.label_delay)
    audit = audit_doubt(certificate, log.scores[due], log.totals[due], log.labelled[due], request.audit_rate)
    concerns = assumptions_made(settled_by(request.reading.columns.assume, [*doubts, audit]))
    concerns += wording.cautions(result, certificate)
    # Long periods would hide that the latest days lack labels.
    finer: Every = "week" if np.ptp(log.days) >= np.timedelta64(21, "D") else "day"
    lag = not on_sheets and (wording.labels_lag(result) or (finer != request.every and wording.labels_lag(by(finer))))
    if lag and request.label_delay is None:
        raise Question.of(lag)
    return result, [*concerns, lag] if lag else concerns


def _dated(request: MonitorRequest, opened: OpenLog) -> _Dated:
    table = opened.file.table
    present = ~opened.skipped & ~table.blank_rows()
    drawing = by_drawing(opened.file)
    if drawing and not (request.time or request.date_format or time_columns(opened)):
        days, sheets = drawing
        return _Dated(opened.dated(days, present, sheets), present)
    name = _time_column(opened, request.time, request.date_format)
    table.require_usable({name})
    days, notes, unsure = parse_dates(table.cells[name], request.date_order, request.date_format)
    faults = [RowFault(name, "needs a date, such as 2025-03-31", np.isnat(days)), *opened.faults]
    faults = [replace(fault, rows=fault.rows & present) for fault in faults]
    bad = np.any([fault.rows for fault in faults], axis=0)
    details = [fault.described(table) for fault in faults if fault.rows.any()]
    kept = present & ~bad
    log = opened.dated(days, kept, None)
    if not log.totals.any():
        raise Question("\n".join(["No row can be used.", *details]), _DATE_FORMAT)
    if details and not opened.columns.skip_bad_rows:
        raise bad_rows(int(bad.sum()), details, *([_DATE_FORMAT] if faults[0].rows.any() else []))
    doubts = [
        unsure,
        None if request.date_format else mixed_cells(table, name),
        far_dates(table, name, days, kept),
        None if opened.file.is_sheets else days_in_two_files(table, log, kept),
        unevenly_drawn(opened.file, days, kept),
    ]
    return _Dated(log, kept, name, notes, int(bad.sum()), doubts)


def _picked_labels(request: MonitorRequest, opened: OpenLog, dated: _Dated) -> Concern | None:
    """Holds labelled answers against unlabelled ones of the same day and claim, since the data may well drift."""
    log, certificate, file = dated.log, opened.certificate, opened.file
    if file.is_sheets or opened.columns.count:
        return None
    decision = certificate.decision()
    due = np.flatnonzero(decision.answers(log.scores, log.groups) & ~waiting(log.days, request.label_delay))
    claims = np.zeros(len(log.days), np.int64)
    if certificate.is_two_sided:
        claims += log.scores > min(decision.cuts)
    elif certificate.claims_within_groups and log.groups:
        claims += log.groups.codes
    strata = log.days.astype(np.int64) * (claims.max() + 1) + claims
    compared = due[matched(strata[due], log.labelled[due] > 0)]
    rows, is_labelled = np.flatnonzero(dated.kept)[compared], log.labelled[compared] > 0
    inside, outside = rows[is_labelled], rows[~is_labelled]
    if concern := unlike_scores(opened.scores[outside], opened.scores[inside]):
        return concern
    # In a log that holds its own labels, any other column may be the labeller's too.
    return unlike_in_some_column(Preview(file.table), opened.columns, inside, outside) if file.labels else None


def time_columns(opened: OpenLog, form: str | None = None) -> list[str]:
    return date_columns(opened.file.table, opened.columns.used, form)


def _time_column(opened: OpenLog, wanted: str | None, form: str | None) -> str:
    names = opened.file.table.names
    if wanted is not None:
        return named_column(wanted, names, "time")
    found = time_columns(opened, form)
    if len(found) != 1:
        remedies = [Remedy(f"It is {name!r}", {"time": name}) for name in found] or [
            supply("time", "Name the column of dates"),
            _DATE_FORMAT,
        ]
        raise Question(f"Which column holds the dates: {listed(found or names)}?", *remedies)
    return found[0]
