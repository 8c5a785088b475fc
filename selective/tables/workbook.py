"""Excel workbooks."""

import itertools
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from selective.core.concerns import Question, supply
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.grid import SAMPLE_ROWS, Record, find_grid
from selective.tables.names import is_known
from selective.tables.sheet_xml import (
    NO_SUCH_DATE,
    Gaps,
    find_gaps,
    require_compact,
    require_no_missing_date,
    sheet_xml,
)
from selective.tables.source import Progress, Source
from selective.tables.table import Table, value_text
from selective.wording.numbers import listed

_BATCH_ROWS = 50_000
_MOST_FOOTER_ROWS = 3
_CALCULATE = "Open the workbook in a spreadsheet and save it again, or write values instead of formulas."


def sheet_names(source: Source) -> list[str]:
    with source.open() as file:
        return CalamineWorkbook.from_filelike(file).sheet_names


def read_workbook(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    with source.open() as file:
        workbook = CalamineWorkbook.from_filelike(file)
        archive = zipfile.ZipFile(file)
        name, notes = _choose_sheet(workbook, archive, options)
        sheet = _load(workbook, archive, name)
        gaps = find_gaps(archive, sheet_xml(archive, name))
    records = _records(sheet, gaps)
    first_rows = list(itertools.islice(records, SAMPLE_ROWS))
    grid = find_grid(first_rows, options)
    rows = itertools.chain(first_rows[grid.body :], records)
    tables = []
    while batch := list(itertools.islice(rows, _BATCH_ROWS)):
        progress(batch[-1][0] / (sheet.total_height + 1))
        tables.append(grid.table_from_records(batch, sheet=name))
    if tables:
        table = Table.joined(tables)
        yield _with_gaps(replace(table, notes=(*notes, *table.notes)), gaps, _first_column(sheet))


def _load(workbook: CalamineWorkbook, archive: zipfile.ZipFile, name: str) -> CalamineSheet:
    xml = sheet_xml(archive, name)
    require_compact(xml, name)
    require_no_missing_date(xml, name)
    return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _first_column(sheet: CalamineSheet) -> int:
    return sheet.start[1] if sheet.start else 0


def _records(sheet: CalamineSheet, gaps: Gaps) -> Iterator[Record]:
    """A cell with no real value is blank. Rows of nothing but formulas count, unless they are a footer of totals."""
    left, blanked = _first_column(sheet), dict[int, list[int]]()
    for row, column in [*gaps.errors, *gaps.formulas]:
        blanked.setdefault(row + 1, []).append(column - left)
    number = 0
    for number, values in enumerate(_rows(sheet), 1):
        cells = list(map(value_text, values))
        for column in blanked.get(number, ()):
            if 0 <= column < len(cells):
                cells[column] = ""
        yield number, cells
    yield from ((later, []) for later in sorted(blanked) if later > number)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    done = 0
    try:
        for values in sheet.iter_rows() if sheet.height else ():
            done += 1
            yield values
    except BaseException as error:
        # Calamine panics on such a cell, and the class of that error cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise InputError(f"Row {done + 1:,} of the sheet {sheet.name!r} {NO_SUCH_DATE}") from None


def _with_gaps(table: Table, gaps: Gaps, left: int) -> Table:
    if not gaps.errors and not gaps.formulas:
        return table
    position = {line - 1: index for index, line in enumerate(table.lines.tolist())}
    last_filled = np.flatnonzero(~table.blank_rows()).max(initial=-1)
    footer = {row for row, _ in gaps.formulas if position.get(row, -1) > last_filled}
    shown: dict[str, list[str | None]] = {}
    formulas: Counter[str] = Counter()
    for (row, column), text in (gaps.errors | gaps.formulas).items():
        is_total = row in footer and len(footer) <= _MOST_FOOTER_ROWS
        if row in position and 0 <= column - left < len(table.names) and not is_total:
            if (name := table.names[column - left]) not in shown:
                shown[name] = [None] * len(table)
            shown[name][position[row]] = text
            formulas[name] += (row, column) in gaps.formulas
    unusable = {
        name: f"The column {name!r} holds formulas, and the workbook was never calculated. {_CALCULATE}"
        for name, count in formulas.items()
        if count > _MOST_FOOTER_ROWS or 2 * count > len(table)
    }
    notes = [f"The formulas in {listed(+formulas)} were never calculated, so they count as blank."] if +formulas else []
    placeholders = pa.table({name: pa.array(cells, pa.string()) for name, cells in shown.items()}) if shown else None
    return replace(table, placeholders=placeholders, unusable=unusable, notes=(*table.notes, *notes))


def _choose_sheet(workbook: CalamineWorkbook, archive: zipfile.ZipFile, options: FileOptions) -> tuple[str, list[str]]:
    """The sheet's name, and a note on any hidden ones, which are read only when named."""
    names = workbook.sheet_names
    if options.sheet is not None:
        wanted = [name for name in names if name.casefold() == options.sheet.casefold()]
        if not wanted:
            raise Question(f"There is no sheet {options.sheet!r}. The sheets are {names}.", supply("sheet", "Name one"))
        return wanted[0], []
    if not names:
        raise InputError("The workbook has no sheets.")
    visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible] or names
    hidden = [name for name in names if name not in visible]
    notes = [f"Hidden sheets are read only when named: {listed(hidden)}."] if hidden else []
    if len(names) == 1:
        return names[0], notes
    promise = {name: _promise(_load(workbook, archive, name)) for name in visible}
    best = [name for name in visible if promise[name] == max(promise.values())]
    all_empty = promise[best[0]] < 0
    candidates = hidden if all_empty else best
    if len(candidates) > 1 or (all_empty and hidden):
        raise Question(f"Which sheet holds the scores? The candidates are {candidates}.", supply("sheet", "Name one"))
    return best[0], notes


def _promise(sheet: CalamineSheet) -> int:
    """How many familiar column names a sheet has, up to two; −1 if it is empty."""
    first_rows = list(itertools.islice(_records(sheet, Gaps()), SAMPLE_ROWS))
    if not any("".join(cells).strip() for _, cells in first_rows):
        return -1
    return min(sum(map(is_known, find_grid(first_rows, FileOptions()).headers)), 2)
