"""Hold a certificate against a file of dated rows, labelled or not."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from selective.core.arrays import MOST_EXAMPLES, Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, Question, Remedy, settled_by, supply
from selective.core.errors import InputError
from selective.core.guarantee import AnyCertificate
from selective.core.monitor.alarms import Monitoring, monitor_log, require_monitorable
from selective.core.monitor.log import DEFAULT_EVERY, Days, Every, Log
from selective.core.reading import Columns
from selective.inputs.bad_rows import RowFault, bad_rows
from selective.inputs.columns import require_plain_rows, resolved
from selective.inputs.dataset import Dataset, OpenFile
from selective.inputs.dates import DateOrder, date_columns, parse_dates
from selective.inputs.description import describe_columns
from selective.inputs.grades import is_gap, lacks_outcome
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.gaps import with_gaps
from selective.inputs.guessing.preview import Preview
from selective.jobs.gate import NewRowsRequest
from selective.jobs.new_rows import admitted, is_own_input, labelled_for
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.headers import named_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.tables.table import Table
from selective.wording import monitor as wording
from selective.wording.numbers import listed


@dataclass(frozen=True, kw_only=True)
class MonitorRequest(NewRowsRequest):
    # The column of dates. It may be left out where there is only one.
    time: str | None = None
    date_order: DateOrder | None = None
    every: Every = DEFAULT_EVERY
    # By default the certificate's.
    delta: float | None = None

    def __post_init__(self) -> None:
        require_plain_rows(self.reading.columns, "Monitoring")
        super().__post_init__()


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
    # Rows that were skipped on request or are empty, and the faults that no one has reported yet.
    skipped: Bools
    faults: list[RowFault]
    # The labelled rows, if there are any.
    dataset: Dataset | None
    concerns: tuple[Concern, ...]

    def dated(self, days: Days, kept: Bools) -> Log:
        totals, labelled, hits = (column[kept] for column in (self.totals, self.labelled, self.hits))
        return Log(days[kept], self.scores[kept], totals, labelled, hits, self.groups and self.groups.select(kept))


def open_log(
    request: MonitorRequest, certificate: AnyCertificate, data: Any, progress: Progress = no_progress
) -> OpenLog:
    require_monitorable(certificate)
    new = admitted(request, certificate, data, False, progress)
    file, asked, gate, (_, scores, groups, _) = new
    if file.sheet:
        raise InputError("A sheet is one sample, to certify or check. Monitoring needs the dated rows as they came.")
    table = file.table
    preview = Preview(table, asked)
    columns = asked if asked.outcome else guess_columns(table, asked)[0]
    columns = with_gaps(preview, resolved(columns, table.names), columns.prediction)
    settled_by(asked.assume, preview.doubts)
    unlabelled, notes = _unlabelled(table, columns)
    if file.joined:
        unlabelled |= ~file.joined.found
    totals, faults = _totals(table, columns.count)
    skipped = ~unlabelled
    labelled, hits = np.zeros_like(totals), np.zeros_like(totals)
    dataset = None
    concerns = list(gate.warnings)
    if len(rows := np.flatnonzero(~unlabelled)):
        dataset = labelled_for(certificate, new._replace(columns=replace(asked, unlabelled=columns.unlabelled)), rows)
        kept = rows[dataset.labelled.kept]
        skipped[kept] = False
        labelled[kept] = totals[kept]
        hits[kept] = dataset.labelled.correct
        concerns = list(dataset.concerns)
        if is_own_input(certificate, dataset):
            concerns.insert(0, Concern(wording.SAME_ROWS))
    if unscored := int((np.isnan(scores) & ~skipped & ~table.blank_rows()).sum()):
        notes.append(wording.unscored(unscored))
    found = (*concerns, *map(Concern, notes))
    return OpenLog(certificate, file, columns, scores, totals, labelled, hits, groups, skipped, faults, dataset, found)


def _unlabelled(table: Table, columns: Columns) -> tuple[Bools, list[str]]:
    name = columns.outcome
    assert name is not None
    gaps = [value for value in parse_classes(table.cells[name]).present() if is_gap(value, columns)]
    return lacks_outcome(table, columns) & ("" not in columns.grades), wording.taken_as_unlabelled(name, gaps)


def _totals(table: Table, name: str | None) -> tuple[Ints, list[RowFault]]:
    if name is None:
        return np.ones(len(table), dtype=np.int64), []
    values = parse_numbers(table.cells[name], table.decimal, whole=True)
    good = (values >= 0) & (values <= MOST_EXAMPLES) & (values == np.floor(values))
    return np.where(good, values, 0).astype(np.int64), [RowFault(name, "needs a whole number", ~good)]


class Watched(NamedTuple):
    result: Monitoring
    # How the file was read.
    description: str
    rows_left_out: int
    concerns: tuple[Concern, ...]

    def document(self) -> dict[str, Any]:
        summary = {"summary": wording.verdict(self.result)}
        return summary | msgspec.to_builtins(self.result) | {"rows_left_out": self.rows_left_out}


def watch(request: MonitorRequest, opened: OpenLog) -> Watched:
    table = opened.file.table
    name = _time_column(opened, request.time)
    table.require_usable({name})
    days, notes = parse_dates(table.cells[name], request.date_order)
    present = ~opened.skipped & ~table.blank_rows()
    faults = [RowFault(name, "needs a date, such as 2025-03-31", np.isnat(days)), *opened.faults]
    faults = [replace(fault, rows=fault.rows & present) for fault in faults]
    bad = np.any([fault.rows for fault in faults], axis=0)
    details = [fault.described(table) for fault in faults if fault.rows.any()]
    log = opened.dated(days, present & ~bad)
    if not log.totals.any():
        raise InputError("\n".join(["No row can be used.", *details]))
    if details and not opened.columns.skip_bad_rows:
        raise bad_rows(int(bad.sum()), details)
    result = monitor_log(opened.certificate, log, request.every, request.delta)
    concerns = (*opened.concerns, *map(Concern, wording.cautions(result, opened.certificate, log)))
    left_out = int(bad.sum()) + (opened.dataset.labelled.left_out if opened.dataset else 0)
    how = [describe_columns(opened.dataset)] if opened.dataset else []
    description = " ".join([wording.log_read(log, name, notes, left_out), *how, *table.notes])
    return Watched(replace(result, warnings=tuple(each.text for each in concerns)), description, left_out, concerns)


def time_columns(opened: OpenLog) -> list[str]:
    return date_columns(opened.file.table, opened.columns.used)


def _time_column(opened: OpenLog, wanted: str | None) -> str:
    names = opened.file.table.names
    if wanted is not None:
        return named_column(wanted, names, "time")
    found = time_columns(opened)
    if len(found) != 1:
        remedies = [Remedy(f"It is {name!r}", {"time": name}) for name in found] or [supply("time")]
        raise Question(f"Which column holds the dates: {listed(found or names)}?", *remedies)
    return found[0]
