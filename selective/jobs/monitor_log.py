"""A file of rows, labelled or not, read by a certificate's rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from selective.core.arrays import MOST_EXAMPLES, Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.monitor.alarms import Log, Monitored, require_monitorable
from selective.core.monitor.log import Days
from selective.export.saved_rule import rule_of
from selective.inputs.bad_rows import RowFault
from selective.inputs.columns import OUTCOME_ROLES, Columns
from selective.inputs.dataset import Dataset
from selective.inputs.grades import grade_key
from selective.inputs.guessing import guess_columns
from selective.inputs.scoring import score_rows
from selective.jobs.check import labelled_for, open_for
from selective.jobs.opening import OpenFile, Reading
from selective.jobs.reuse import is_own_input
from selective.jobs.triage_rows import require_plain_rows
from selective.rules.applying import decide
from selective.rules.binding import bind
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.tables.table import Table
from selective.wording import monitor as wording

# How exports write a label that is not there.
_NO_LABEL = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"}


@dataclass(frozen=True, eq=False)
class OpenLog:
    """All that the choice of dates cannot change. The arrays have an entry for each row of the table."""

    certificate: Monitored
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
    warnings: tuple[str, ...]

    def dated(self, days: Days, kept: Bools) -> Log:
        totals, labelled, hits = (column[kept] for column in (self.totals, self.labelled, self.hits))
        return Log(days[kept], self.scores[kept], totals, labelled, hits, self.groups and self.groups.select(kept))


def open_log(certificate: Monitored, data: Any, reading: Reading, progress: Progress = no_progress) -> OpenLog:
    require_monitorable(certificate)
    require_plain_rows(reading.columns, "Monitoring")
    opened, asked, cautions = open_for(certificate, data, reading, progress=progress)
    table = opened.table
    columns = asked if asked.has_outcome else guess_columns(table, asked)[0]
    require_plain_rows(columns, "Monitoring")
    unlabelled, notes = _unlabelled(table, columns)
    totals, faults = _totals(table, columns.count)
    skipped, labelled, hits, dataset = ~unlabelled, np.zeros_like(totals), np.zeros_like(totals), None
    if len(rows := np.flatnonzero(~unlabelled)):
        dataset = labelled_for(certificate, replace(opened, table=table.take(rows)), asked, cautions)
        require_plain_rows(dataset.columns, "Monitoring")
        kept = rows[dataset.labelled.kept]
        skipped[kept], labelled[kept], hits[kept] = False, totals[kept], dataset.labelled.correct
        cautions = [*[wording.SAME_ROWS] * is_own_input(certificate, dataset), *dataset.warnings]
    scores = decide(bind(rule_of(certificate), table, reading.columns), table, {}).scores
    if unscored := int((np.isnan(scores) & ~skipped & ~table.blank_rows()).sum()):
        notes.append(wording.unscored(unscored))
    groups = _groups(table, columns)
    warnings = (*cautions, *notes)
    return OpenLog(
        certificate, opened, columns, scores, totals, labelled, hits, groups, skipped, faults, dataset, warnings
    )


def _unlabelled(table: Table, columns: Columns) -> tuple[Bools, list[str]]:
    """The rows whose outcome is blank, or a word for missing that is not a class or a grade here."""
    name = next(name for role in OUTCOME_ROLES if (name := getattr(columns, role)))
    cells = parse_classes(table.cells[name])
    words = [word for word in cells.names if word.lower() in _NO_LABEL and grade_key(word) not in columns.grades]
    if words and columns.compares_labels:
        predictions = score_rows(table, columns).predictions
        classes = {*columns.classes, *columns.same_class, *(predictions.names if predictions else ())}
        words = [word for word in words if word.lower() not in map(str.lower, classes)]
    return cells.where([not word or word in words for word in cells.names]), wording.taken_as_unlabelled(name, words)


def _totals(table: Table, name: str | None) -> tuple[Ints, list[RowFault]]:
    if name is None:
        return np.ones(len(table), dtype=np.int64), []
    values = parse_numbers(table.cells[name], table.decimal, whole=True)
    good = (values >= 0) & (values <= MOST_EXAMPLES) & (values == np.floor(values))
    return np.where(good, values, 0).astype(np.int64), [RowFault(name, "needs a whole number", ~good)]


def _groups(table: Table, columns: Columns) -> Classes | None:
    if columns.group:
        return parse_classes(table.cells[columns.group])
    return score_rows(table, columns).predictions if columns.group_by_prediction else None
