"""Reading a sheet back, as the model's side, the labeller's side and the design."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.classes import group_name
from selective.core.concerns import ASSUMPTIONS, Concern, Question, Remedy, doubt
from selective.core.errors import InputError
from selective.core.reading import Columns, FileOptions, Reading
from selective.core.sheet import MOST_ROUNDS, MOST_SHEET_ROWS, SheetDesign
from selective.inputs.bad_rows import RowFault
from selective.inputs.labels import Labels, differing_numbers
from selective.inputs.sheet import Sheet
from selective.inputs.sheet_format import (
    COLUMNS,
    DATA,
    DRAWN_FROM,
    GRADE,
    POOL,
    RECORD,
    RESTORE,
    ROUND,
    ROW,
    VERSION,
    Record,
    carried_columns,
    own_columns,
    without_apostrophes,
)
from selective.tables import names
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.fields import Fields
from selective.tables.headers import find_column, squashed
from selective.tables.table import Table, is_blank
from selective.wording.numbers import listed


def read_sheet(table: Table, name: str, fields: dict[str, str]) -> tuple[Table, Labels, Sheet]:
    """Returns the model's side, the labeller's, and the design. Empty rows are left out."""
    found = {wanted: find_column(wanted, table.names) or "" for wanted in COLUMNS}
    if lost := [wanted for wanted, column in found.items() if not column]:
        raise InputError(f"This is a sheet that has lost {listed(lost)}. {RESTORE}")
    table = table.take(np.flatnonzero(~table.blank_rows()))
    numbers = parse_numbers(table.cells[found[ROW]], table.decimal or ".")
    if np.isnan(numbers).any():
        text = RowFault(found[ROW], "has no number", np.isnan(numbers)).described(table)
        raise InputError(f"{text} Rows cannot be added to a sheet: that voids the guarantee.")
    sheet = _design(table, found, name)
    _require_in_their_places(table, found, numbers, sheet)
    visible = without_apostrophes(table.without(own_columns(table)))
    if sheet.record.version == 1:
        # A row that was emptied but for the design's columns is as good as deleted.
        numbers[visible.blank_rows()] = 0
        rows, labels = _sides_of_version_1(table, visible, sheet.record)
    else:
        rows, labels = _sides(table, visible, sheet.record)
    drawn = sheet.reading.options.fields
    other = {name: made for name, made in drawn.items() if fields.get(name, made) != made}
    # A sheet of answers was drawn by its certificate's score, however the log had to be read for that.
    if other and not sheet.record.rule:
        text = f"The sheet was drawn with another expression for {listed(other)}, and holds what that gave."
        raise Question(f"{text} A new field needs a new name.", Remedy("Use the sheet's", {"fields": other}))
    rows, labels = _with_fields(rows, labels, drawn, fields)
    return rows, labels, sheet.on_rows(numbers.astype(np.int64))


def _design(table: Table, found: dict[str, str], name: str) -> Sheet:
    values = {}
    for column in (RECORD, POOL, DRAWN_FROM):
        distinct = pc.unique(table.text(found[column]))
        if len(distinct) != 1:
            raise InputError(f"The rows differ in {column!r}. Sheets cannot be joined or altered: certify each alone.")
        values[column] = pa.chunked_array([distinct])
    try:
        record = msgspec.json.decode(values[RECORD][0].as_py(), type=Record)
        pool_rows, drawn_from = (
            int(parse_numbers(values[each], table.decimal or ".")[0]) for each in (POOL, DRAWN_FROM)
        )
        reading = Reading(msgspec.convert(record.reading, FileOptions), msgspec.convert(record.reading, Columns))
        graded = msgspec.convert(record.graded, Columns)
    except (msgspec.DecodeError, ValueError, OverflowError) as error:
        raise InputError(f"The sheet's design is damaged ({error}). {RESTORE}") from None
    if record.version > VERSION:
        raise InputError(f"This sheet has format version {record.version}. Upgrade Selective to open it.")
    is_sound = (
        0 < len(record.sizes) <= MOST_ROUNDS
        and min(record.sizes) >= 0
        and 0 < sum(record.sizes) <= MOST_SHEET_ROWS
        and 0 < drawn_from <= pool_rows
        and record.graded.keys() <= vars(graded).keys()
        and set(record.assumed) <= ASSUMPTIONS.keys()
        and record.grades
    )
    if not is_sound:
        raise InputError(f"The sheet's design is damaged. {RESTORE}")
    design = SheetDesign(
        sizes=record.sizes,
        pool_rows=pool_rows,
        drawn_from=drawn_from,
        cut=record.cut,
        seed=record.seed,
        continues=record.continues,
    )
    none = np.zeros(0, np.int64)
    return Sheet(name, design, record, reading, graded, none, none)


def _require_in_their_places(table: Table, found: dict[str, str], numbers: Any, sheet: Sheet) -> None:
    written = parse_classes(table.cells[found[ROUND]])
    matches = (re.match(r"(\d\d?) of", text) for text in written.names)
    stated = written.where([int(match[1]) if match else -1 for match in matches])
    is_place = (numbers == np.floor(numbers)) & (numbers >= 1) & (numbers <= sum(sheet.design.sizes))
    if (altered := ~is_place | (replace(sheet, numbers=numbers).rounds != stated)).any():
        raise InputError(f"{RowFault(found[ROUND], f'does not go with {ROW!r}', altered).described(table)} {RESTORE}")
    places = numbers.astype(np.int64)
    if (twice := np.bincount(places)[places] > 1).any():
        raise InputError(f"{RowFault(found[ROW], 'repeats a row', twice).described(table)} Keep one copy of each.")


def _sides(table: Table, visible: Table, record: Record) -> tuple[Table, Labels]:
    parts = own_columns(table)[len(COLUMNS) :]
    if not parts:
        raise InputError(f"This is a sheet that has lost {DATA!r}. {RESTORE}")
    carried = carried_columns(table, parts, visible)
    rows = Table.of(list(carried.values()), list(carried), table.lines, decimal=record.decimal, paths=record.paths)
    rows = replace(rows, unit=table.unit, notes=table.notes)
    shown = {name: column for name in rows.names if (column := find_column(name, visible.names))}
    own = tuple(name for name in visible.names if name not in shown.values())
    labels, run_together = _spelled_as_carried(visible, own, rows, shown)
    doubts = (*_moved_scores(rows, visible, shown, record), *run_together)
    every_row = np.ones(len(rows), dtype=bool)
    return rows, Labels(table=labels, own=own, found=every_row, is_drawn=True, carries_rows=True, doubts=doubts)


def _spelled_as_carried(
    visible: Table, own: Sequence[str], rows: Table, shown: dict[str, str]
) -> tuple[Table, list[Concern]]:
    """A spreadsheet that made 7 of the answer 007 did the same to the true label."""
    spellings: dict[str, set[str]] = {}
    for name, column in shown.items():
        if names.prediction(name) or names.label(name):
            for seen, meant in zip(visible.text(column).to_pylist(), rows.text(name).to_pylist(), strict=True):
                spellings.setdefault(seen, set()).add(meant)
    changed = {seen: meant for seen, (meant, *others) in spellings.items() if not others and seen not in ("", meant)}
    merged = {seen for seen, meant in spellings.items() if seen and len(set(map(group_name, meant))) > 1}
    columns, doubts = {}, []
    for name in own if changed or merged else ():
        cells = [] if names.grade(name) else visible.text(name).to_pylist()
        if cells:
            columns[name] = pa.chunked_array([[changed.get(cell, cell) for cell in cells]], pa.string())
        for seen in sorted(merged.intersection(cells))[:1]:
            text = (
                f"A spreadsheet made {seen!r} of each of {listed(sorted(spellings[seen]))}, and so perhaps in {name!r}."
            )
            doubts.append(doubt("true-labels", f"{text} Grade the rows with 1 or 0, or open those columns as text."))
    return visible.with_columns(columns), doubts


def _moved_scores(rows: Table, visible: Table, shown: dict[str, str], record: Record) -> Iterator[Concern]:
    """Sorting only some of the columns parts the grades from the rows that they are for."""
    scores = [name for name in shown if names.score(name) or squashed(name) in record.drawn_by]
    for name in scores[:3]:
        seen, meant = (
            parse_numbers(visible.cells[shown[name]], visible.decimal),
            parse_numbers(rows.cells[name], rows.decimal),
        )
        # Where points part the thousands, a spreadsheet reads 0.125 as 125.
        differs = differing_numbers(rows, name, visible, shown[name]) & ~((np.abs(seen) >= 100) & (np.abs(meant) < 10))
        if differs.any():
            text = RowFault(shown[name], "no longer shows the scores that were drawn", differs).described(visible)
            yield doubt("same-rows", f"{text} If only some columns were sorted, undo that. Edited scores are not used.")
            return


def _sides_of_version_1(table: Table, visible: Table, record: Record) -> tuple[Table, Labels]:
    """It carried no cells. The labeller's are the grade, other outcomes, and what stands after the design."""
    start = table.names.index(own_columns(table)[0])
    is_in_order = any(squashed(name) in record.drawn_by or names.score(name) for name in table.names[:start])

    def is_the_labellers(name: str) -> bool:
        if name in record.filled:
            return False
        is_outcome = find_column(GRADE, [name]) or names.label(name) or names.grade(name)
        return bool(is_outcome) or (is_in_order and table.names.index(name) > start)

    own = tuple(filter(is_the_labellers, visible.names))
    every_row = np.ones(len(table), dtype=bool)
    return visible.without(own), Labels(table=visible, own=own, found=every_row, is_drawn=True, carries_rows=True)


def _with_fields(rows: Table, labels: Labels, drawn: dict[str, str], asked: dict[str, str]) -> tuple[Table, Labels]:
    """Columns that were made from the pool's nested values are known as such, so that a rule makes them again."""
    made = {name: expression for name, expression in (asked | drawn).items() if name in rows.names}
    rows = replace(rows.with_columns({name: rows.cells[name] for name in made}), fields=made)
    further = {name: expression for name, expression in asked.items() if name not in made}
    if not further:
        return rows, labels
    extended = Fields(further).from_cells(rows)
    # One that finds nothing in the model's cells is made from the labeller's.
    others = {name: expression for name, expression in further.items() if is_blank(extended.text(name)).all()}
    rows = replace(extended, fields=made | further).without(others)
    table = Fields(others).from_cells(labels.table)
    empty = [name for name in others if is_blank(table.text(name)).all()]
    own = (*labels.own, *(name for name in others if name not in empty))
    return rows, replace(labels, table=table.without(empty), own=own)
