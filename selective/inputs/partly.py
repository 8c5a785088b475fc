"""Which rows of a table are its sample: all of them, a sheet's complete rounds, or those that were given a label."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools, Floats
from selective.core.concerns import Concern, Question, Remedy, settled_by
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.core.sheet import SheetDesign, Unfinished
from selective.inputs.columns import NOT_ON_A_SHEET, require_drawn_evenly, resolved
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.gaps import with_gaps
from selective.inputs.guessing.outcome import prediction_candidates
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled, label_rows
from selective.inputs.open_file import OpenFile
from selective.inputs.scoring import usable_scores
from selective.inputs.sheet import Sheet
from selective.inputs.sheet_format import RESTORE
from selective.tables.table import Table
from selective.wording.numbers import plural
from selective.wording.sheets import COUNTS_AS_WRONG


class ReadRows(NamedTuple):
    columns: Columns
    concerns: list[Concern]
    labelled: Labelled
    design: SheetDesign | None = None
    deleted: Concern | None = None


def read_rows(file: OpenFile, given: Columns, is_test: bool, unlabelled: Bools | None) -> ReadRows:
    """`is_test` says that the rows are to test a certificate, and `unlabelled` marks those that need no label."""
    table, known = file.table, file.known(given)
    if len(file.sheets) > 1 or (file.sheets and not file.is_drawn):
        raise InputError("A sheet is one draw, and cannot be joined with other labels. Certify or check it alone.")
    if sheet := file.sheet:
        if not is_test:
            sheet.require_drawn_for(None)
        is_part = file.model or file.options.where.items() - sheet.reading.options.where.items()
        if is_part and (sheet.design.cut is not None or sheet.record.rule):
            raise InputError(
                "The sheet was drawn from the top of the whole pool, so the coverage of a part or of one model is "
                "not known. Draw a sheet from that part."
            )
        read = _complete_rounds(table, sheet, given, known)
    else:
        found = np.ones(len(table), dtype=bool) if unlabelled is None else ~unlabelled
        if file.labels and not given.judge:
            found &= file.labels.found
        read = _all_rows(table, given, known) if found.all() else _joined_rows(table, found, given, known)
    if file.is_drawn and (ungraded := len(read.labelled.ungraded)):
        text = f"{plural(ungraded, 'row')} of the sheet would be left out for what {read.columns.outcome!r} holds."
        raise Question(f"{text} {COUNTS_AS_WRONG}", *read.labelled.ways_to_keep)
    return read


def _all_rows(table: Table, given: Columns, known: Columns) -> ReadRows:
    columns, concerns = guess_columns(table, given, known)
    return ReadRows(columns, concerns, label_rows(table, columns))


def _part(table: Table, rows: Bools, given: Columns, known: Columns) -> ReadRows:
    read = _all_rows(table.take(np.flatnonzero(rows)), given, known)
    return read._replace(labelled=read.labelled.within(rows))


def _joined_rows(table: Table, found: Bools, given: Columns, known: Columns) -> ReadRows:
    """The rows that were not `found` among the labels keep their scores, for the coverage."""
    if not found.any():
        raise InputError("None of these rows has a label.")
    read = _part(table, found, given, known)
    if count := read.columns.count:
        raise InputError(f"Only single rows can be unlabelled, but {count!r} makes this a table of counts.")
    others = np.flatnonzero(~found & ~table.blank_rows())
    scores = usable_scores(table.take(others), read.columns)
    return read._replace(labelled=replace(read.labelled, unlabelled=others, unlabelled_scores=scores))


def _complete_rounds(table: Table, sheet: Sheet, given: Columns, known: Columns) -> ReadRows:
    require_drawn_evenly(given)
    known = resolved(known, table.names)
    preview = Preview(table.take(np.flatnonzero(sheet.numbers)), known)
    known = with_gaps(preview, known, next(iter(prediction_candidates(preview, known)), None))
    settled_by(given.assume, preview.doubts)
    design, deleted = sheet.progress(table, known)
    read = _part(table, (sheet.rounds > 0) & (sheet.rounds <= design.complete), given, known)
    sheet.require_covered(read.columns)
    labelled = read.labelled
    if design.cut is not None:
        labelled = replace(labelled, scores=_within_the_cut(labelled.scores, design.cut, read.columns))
    return read._replace(labelled=labelled, design=design, deleted=deleted)


def _within_the_cut(scores: Floats, cut: float, columns: Columns) -> Floats:
    """A score that was rounded to below the cut must not become a threshold there."""
    within = np.minimum(scores, cut) if columns.lower_is_better else np.maximum(scores, cut)
    if not np.allclose(scores, within, rtol=1e-6, atol=0):
        raise InputError(f"The sheet was drawn from scores that reach {cut:.6g}, and some no longer do. {RESTORE}")
    return within


@contextmanager
def within_the_design(is_drawn: bool) -> Iterator[None]:
    """A question about a sheet offers no remedy that a sheet refuses."""

    def is_covered(remedy: Remedy, kind: str) -> bool:
        changes = remedy.changes
        leaves_out = "left-out" in changes.get("assume", ()) or (kind == "bad rows" and "unlabelled" in changes)
        return not (leaves_out or any(map(changes.get, NOT_ON_A_SHEET)))

    try:
        yield
    except Question as question:
        if not is_drawn or isinstance(question, Unfinished):
            raise
        remedies = tuple(each for each in question.concern.remedies if is_covered(each, question.concern.kind))
        raise Question.of(replace(question.concern, remedies=remedies)) from None
