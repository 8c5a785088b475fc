"""Which rows of a table are its sample: all of them, a sheet's complete rounds, or those that were given a label."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from selective.core.arrays import Bools
from selective.core.concerns import Concern, Question, Remedy, settled_by
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.core.sheet import SheetDesign, Unfinished
from selective.inputs.columns import resolved
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.gaps import with_gaps
from selective.inputs.guessing.outcome import prediction_candidates
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled, label_rows
from selective.inputs.scoring import usable_scores
from selective.inputs.sheet import NOT_COVERED, Sheet, require_drawn_evenly
from selective.tables.table import Table
from selective.wording.numbers import plural
from selective.wording.sheets import COUNTS_AS_WRONG


class ReadRows(NamedTuple):
    columns: Columns
    concerns: list[Concern]
    labelled: Labelled
    design: SheetDesign | None = None
    deleted: Concern | None = None


def all_rows(table: Table, given: Columns, known: Columns | None = None) -> ReadRows:
    columns, concerns = guess_columns(table, given, known)
    return ReadRows(columns, concerns, label_rows(table, columns))


def _part(table: Table, rows: Bools, given: Columns, known: Columns | None = None) -> ReadRows:
    read = all_rows(table.take(np.flatnonzero(rows)), given, known)
    return read._replace(labelled=read.labelled.within(rows))


def joined_rows(table: Table, found: Bools, given: Columns) -> ReadRows:
    """The rows that were not `found` among the labels keep their scores, for the coverage."""
    if not found.any():
        raise InputError("None of these rows has a label.")
    read = _part(table, found, given)
    if count := read.columns.count:
        raise InputError(f"Only single rows can be unlabelled, but {count!r} makes this a table of counts.")
    others = np.flatnonzero(~found & ~table.blank_rows())
    scores = usable_scores(table.take(others), read.columns)
    return read._replace(labelled=replace(read.labelled, unlabelled=others, unlabelled_scores=scores))


def complete_rounds(table: Table, sheet: Sheet, given: Columns) -> ReadRows:
    require_drawn_evenly(given)
    known = resolved(sheet.known(table, given), table.names)
    preview = Preview(table, known)
    known = with_gaps(preview, known, next(iter(prediction_candidates(preview, known)), None))
    settled_by(given.assume, preview.doubts)
    design, deleted = sheet.progress(table, known)
    read = _part(table, (sheet.rounds > 0) & (sheet.rounds <= design.complete), given, known)
    if ungraded := len(read.labelled.ungraded):
        text = f"{plural(ungraded, 'row')} of the sheet would be left out for what {known.outcome!r} holds."
        raise Question(f"{text} {COUNTS_AS_WRONG}", *read.labelled.ways_to_keep)
    sheet.require_covered(read.columns, read.labelled.scores)
    return read._replace(design=design, deleted=deleted)


@contextmanager
def within_the_design(sheet: Sheet | None) -> Iterator[None]:
    """A question about a sheet offers no remedy that a sheet refuses."""

    def is_covered(remedy: Remedy) -> bool:
        changes = remedy.changes
        return not any(map(changes.get, NOT_COVERED)) and "left-out" not in changes.get("assume", ())

    try:
        yield
    except Question as question:
        if sheet is None or isinstance(question, Unfinished):
            raise
        remedies = tuple(filter(is_covered, question.concern.remedies))
        raise Question.of(replace(question.concern, remedies=remedies)) from None
