"""Hold a saved certificate against a file of dated rows."""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from selective.core.errors import InputError
from selective.core.monitor.alarms import Monitoring, monitor_log
from selective.core.monitor.log import Every
from selective.inputs.bad_rows import BadRows, RowFault
from selective.inputs.dates import DateOrder, date_columns, parse_dates
from selective.inputs.description import describe_columns
from selective.jobs.monitor_log import OpenLog
from selective.jobs.triage_rows import describe_classes
from selective.tables.headers import find_column
from selective.tables.source import Question
from selective.wording import monitor as wording
from selective.wording.numbers import listed


class Watched(NamedTuple):
    result: Monitoring
    # How the file was read.
    description: str
    rows_left_out: int

    def document(self) -> dict[str, Any]:
        """For JSON."""
        summary = {"summary": wording.verdict(self.result)}
        return summary | msgspec.to_builtins(self.result) | {"rows_left_out": self.rows_left_out}


def watch(
    opened: OpenLog, time: str | None, every: Every, delta: float | None = None, order: DateOrder | None = None
) -> Watched:
    """`time` may be left open where a single column holds dates."""
    table = opened.file.table
    name = _time_column(opened, time)
    table.require_usable({name})
    days, notes = parse_dates(table.cells[name], order)
    present = ~opened.skipped & ~table.blank_rows()
    faults = [RowFault(name, "needs a date, such as 2025-03-31", np.isnat(days)), *opened.faults]
    faults = [replace(fault, rows=fault.rows & present) for fault in faults]
    bad = np.any([fault.rows for fault in faults], axis=0)
    details = [fault.described(table) for fault in faults if fault.rows.any()]
    log = opened.dated(days, present & ~bad)
    if not log.totals.any():
        raise InputError("\n".join(["No row can be used.", *details]))
    if details and not opened.columns.skip_bad_rows:
        raise BadRows(int(bad.sum()), details, [], None)
    result = monitor_log(opened.certificate, log, every, delta)
    warnings = (*opened.warnings, *wording.cautions(result, opened.certificate, log))
    left_out = int(bad.sum()) + (opened.dataset.labelled.left_out if opened.dataset else 0)
    describe = describe_classes if result.kind == "triage" else describe_columns
    how = [describe(opened.dataset.columns)] if opened.dataset else []
    description = " ".join([wording.log_read(log, name, notes, left_out), *how, *table.notes])
    return Watched(replace(result, warnings=warnings), description, left_out)


def time_columns(opened: OpenLog) -> list[str]:
    return date_columns(opened.file.table, opened.columns.used)


def _time_column(opened: OpenLog, wanted: str | None) -> str:
    names = opened.file.table.names
    if wanted is None:
        if len(found := time_columns(opened)) == 1:
            return found[0]
        raise Question(f"Which column holds the dates: {listed(found or names)}?", "Name it with --time.")
    if (name := find_column(wanted, names)) is None:
        raise Question(f"There is no column {wanted!r}. The columns are {listed(names)}.", "Name one with --time.")
    return name
