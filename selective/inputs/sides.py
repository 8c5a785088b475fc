"""Files as the model's rows and, kept apart from them, any labels: those on sheets, and those in other files."""

import hashlib
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Ints
from selective.core.concerns import Question, concern_of, supply
from selective.core.conditions import both
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.inputs.bad_rows import RowFault
from selective.inputs.joining import EACH_WITH_ITS_LOG, join_labels
from selective.inputs.labels import Labels, differing_cells, is_outcome, with_decimal_mark
from selective.inputs.open_file import OpenFile
from selective.inputs.sheet import Sheet
from selective.inputs.sheet_format import ROW, is_sheet
from selective.inputs.sheet_reading import read_sheet
from selective.tables import names
from selective.tables.headers import find_column
from selective.tables.limits import require_bytes
from selective.tables.reading import no_progress, read_and_hash, read_batches
from selective.tables.recognition import format_of
from selective.tables.several import stacked_files
from selective.tables.source import Progress, Source
from selective.tables.table import Table, is_blank
from selective.wording.numbers import plural


def sources_of(data: Any) -> list[Source]:
    """Takes a path, a frame or a Source, or several of them."""
    sources = list(map(Source.of, data if isinstance(data, list | tuple) else [data]))
    if not sources:
        raise InputError("No file was given.")
    return sources


def holds_sheet(source: Source, options: FileOptions | None = None) -> bool:
    try:
        # A JSON file is read whole even for its first row, and no sheet is written as one.
        return format_of(source) != "JSON" and is_sheet(next(read_batches(source, _bare(options))))
    except (InputError, StopIteration, OSError, zipfile.BadZipFile):
        return False


def _bare(options: FileOptions | None) -> FileOptions:
    return replace(options or FileOptions(), where={}, fields={})


def holds_labelled_sheet(source: Source) -> bool:
    """One that is too damaged to tell counts as labelled."""
    if not holds_sheet(source):
        return False
    try:
        sheet = _read_one(source, FileOptions(), no_progress)
    except InputError:
        return True
    assert sheet.labels is not None
    # The labeller may have gone on in a column that came with the pool. Version 1 cannot tell.
    shown = sheet.labels.table
    carried = [name for name in sheet.table.names if name in shown.names and is_outcome(name)]
    is_edited = any(shown.text(name) != sheet.table.text(name) for name in carried)
    return bool(sheet.labels.started() or is_edited or sheet.sheets[0].record.filled)


def open_file(data: Any, options: FileOptions, progress: Progress = no_progress) -> OpenFile:
    """`data` is a path, a DataFrame or a Source, or a list of them whose rows follow one another."""
    if options.on is not None and options.labels is None:
        raise Question("An id is for joining labels from another file.", supply("labels"))
    sources = sources_of(data)
    # Labels are matched before any row is left out.
    filters_later = options.labels is not None or len(sources) > 1
    file = _read_all(sources, replace(options, where={}) if filters_later else options, progress)
    if options.labels is not None:
        file = _with_other_labels(file, sources_of(options.labels), options.on)
    if file.sheet:
        # It raises now if a certificate could not record both filters.
        both(file.sheet.reading.options.where, options.where)
    return replace(file, options=options).narrowed(options.where if filters_later or file.sheets else {})


def _read_one(source: Source, options: FileOptions, progress: Progress) -> OpenFile:
    # A file name in another encoding holds characters that no output could carry.
    name = source.name.encode(errors="replace").decode()
    try:
        table, sha256 = read_and_hash(source, options, progress)
        if not is_sheet(table):
            return OpenFile(name, sha256, options, table)
    except InputError:
        if not holds_sheet(source, options):
            raise
        table = None
    # A sheet's filters and fields are for the model's side, and not for the cells that it shows.
    if table is None or options.where or options.fields:
        table, sha256 = read_and_hash(source, _bare(options), progress)
    rows, labels, sheet = read_sheet(table, name, options.fields)
    return OpenFile(name, sha256, options, rows, labels=labels, sheets=(sheet,))


def _read_each(sources: Sequence[Source], options: FileOptions, progress: Progress) -> tuple[list[OpenFile], list[str]]:
    """The files that count, and the names of those that repeat another."""
    require_bytes(sum(source.size for source in sources), "The size of all the files")
    read = []
    for source in sources:
        with naming_the_file(source.name):
            read.append(_read_one(source, options, progress))
    marks = {table.decimal for file in read for table in (file.table, file.labels and file.labels.table) if table}
    if {".", ","} <= marks and len(read) > 1:
        read = list(map(_with_decimal_points, read))
    files: dict[str, OpenFile] = {}
    twice = []
    for file in read:
        identity = (file.sheets and file.sheets[0].record.identity) or file.sha256
        if earlier := files.get(identity):
            twice.append(file.name)
            file = earlier if earlier.sha256 == file.sha256 else _as_one_sheet(earlier, file)
        files[identity] = file
    return list(files.values()), twice


@contextmanager
def naming_the_file(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        concern = concern_of(error)
        raise Question(f"In {name}: {concern.text}", *concern.remedies) from None


def _with_decimal_points(file: OpenFile) -> OpenFile:
    """A sheet carries its pool's decimal mark, which nobody can change by saving it again."""

    def converted(table: Table) -> Table:
        if table.decimal != ",":
            return table
        cells = [with_decimal_mark(column, ".") for column in table.cells.columns]
        return replace(table, cells=pa.table(cells, names=table.names), decimal=".")

    if file.labels is None:
        return file
    return replace(file, table=converted(file.table), labels=replace(file.labels, table=converted(file.labels.table)))


def _as_one_sheet(first: OpenFile, second: OpenFile) -> OpenFile:
    """Two copies may each hold some of the rows, or some of the labels."""
    numbers = np.append(first.sheets[0].numbers, second.sheets[0].numbers)
    rows = np.sort(np.unique(numbers, return_index=True)[1])
    table = stacked_files([(first.name, first.table), (second.name, second.table)]).take(rows)

    def row_for_row(copy: OpenFile) -> Labels:
        assert copy.labels is not None
        cells = copy.labels.table.cells.take(pc.index_in(numbers[rows], pa.array(copy.sheets[0].numbers)))
        aligned = replace(copy.labels.table, cells=cells, lines=table.lines, files=table.files, placeholders=None)
        return replace(copy.labels, table=aligned, found=np.ones(len(rows), dtype=bool))

    labels = _filled_in(row_for_row(first), row_for_row(second), second.name)
    sheet = first.sheets[0].on_rows(numbers[rows])
    return replace(first, sha256=_sha256_of([first, second]), table=table, labels=labels, sheets=(sheet,))


def _sha256_of(files: Sequence[OpenFile]) -> str:
    return hashlib.sha256("".join(sorted(file.sha256 for file in files)).encode()).hexdigest()


def _read_all(sources: Sequence[Source], options: FileOptions, progress: Progress) -> OpenFile:
    if len(sources) == 1:
        return _read_one(sources[0], options, progress)
    files, twice = _read_each(sources, options, progress)
    if len(files) == 1:
        return replace(files[0], twice=tuple(twice))
    name = _name_of(files)
    sha256 = _sha256_of(files)
    rows = stacked_files([(file.name, file.table) for file in files])
    sides = [(file.name, file.labels) for file in files if file.labels]
    if not sides:
        return OpenFile(name, sha256, options, rows, twice=tuple(twice))
    if len(sides) < len(files):
        remedy = supply("labels", "Give the logs as the files, and the sheets as their labels")
        raise Question("Some of these files are sheets and others are not.", remedy)
    labels = Labels(
        table=stacked_files([(each_name, each.table) for each_name, each in sides]),
        own=tuple(dict.fromkeys(column for _, each in sides for column in each.own)),
        found=np.ones(len(rows), dtype=bool),
        is_drawn=True,
        carries_rows=True,
        doubts=tuple(doubt for _, each in sides for doubt in each.doubts),
    )
    labels = replace(labels, own=tuple(name for name in labels.own if name in labels.table.names))
    sheets = _stacked_sheets(files, [len(file.table) for file in files])
    return OpenFile(name, sha256, options, rows, labels=labels, sheets=sheets, twice=tuple(twice))


def _name_of(files: Sequence[OpenFile]) -> str:
    return f"{files[0].name} and {plural(len(files) - 1, 'more file')}" if files[1:] else files[0].name


def _stacked_sheets(files: Sequence[OpenFile], lengths: Sequence[int]) -> tuple[Sheet, ...]:
    """Each file's sheet, among the rows of all the files."""
    ends = np.cumsum(lengths)
    return tuple(
        replace(sheet, numbers=np.pad(sheet.numbers, (end - length, ends[-1] - end)))
        for file, length, end in zip(files, lengths, ends, strict=True)
        for sheet in file.sheets
    )


def _with_other_labels(log: OpenFile, sources: Sequence[Source], on: str | None) -> OpenFile:
    try:
        files, _ = _read_each(sources, FileOptions(), no_progress)
    except InputError as error:
        raise InputError(f"The labels cannot be read. {error}") from None
    tables = [(file.name, _as_labels(file)) for file in files]
    lines = stacked_files(tables) if len(tables) > 1 else tables[0][1]
    name = _name_of(files)
    labels, places = join_labels(_with_places(log.table, log.sheets), lines, name, on)
    note = f"{int(labels.found.sum()):,} of the {len(log.table):,} rows have a line in {name}, by {labels.on!r}."
    rows = replace(log.table, notes=(*log.table.notes, note))
    if log.labels:
        filled = _filled_in(log.labels, labels, name)
        return replace(log, table=rows, labels=replace(filled, name=name, on=labels.on, differences=labels.differences))
    sheets = _stacked_sheets(files, [len(table) for _, table in tables])
    joined_lines = places[labels.found]
    for sheet in sheets:
        if not sheet.numbers[joined_lines].any():
            raise InputError(f"No row of {sheet.name} is in {log.name}. {EACH_WITH_ITS_LOG}")
    doubts = (*(doubt for file in files if file.labels for doubt in file.labels.doubts), *labels.doubts)
    labels = replace(labels, is_drawn=len(sheets) == len(files), doubts=doubts)
    return replace(log, table=rows, labels=labels, sheets=tuple(_moved(sheet, places) for sheet in sheets))


def _as_labels(file: OpenFile) -> Table:
    """A sheet's model's side comes too, to check the join. A pool's own grades stay behind."""
    if file.labels is None:
        return file.table.take(np.flatnonzero(~file.table.blank_rows()))
    copies = file.table.without([name for name in file.table.names if names.label(name) or names.grade(name)])
    own = {name: file.labels.table.cells[name] for name in file.labels.own}
    return _with_places(copies, file.sheets).with_columns(own)


def _with_places(rows: Table, sheets: Sequence[Sheet]) -> Table:
    """A row's place in the draw can join one sheet to its labels."""
    return rows.with_columns({ROW: pa.chunked_array([sheets[0].numbers])}) if len(sheets) == 1 else rows


def _moved(sheet: Sheet, places: Ints) -> Sheet:
    return sheet.on_rows(np.append(sheet.numbers, 0)[places])


def _filled_in(own: Labels, other: Labels, other_name: str) -> Labels:
    """A sheet's labels, with its blanks filled in from other files."""
    columns = {}
    for name in other.own:
        namesake = find_column(name, own.own)
        if namesake is None:
            columns[name] = other.table.cells[name]
            continue
        if (differing := differing_cells(own.table, namesake, other.table, name)).any():
            fault = RowFault(namesake, f"of the sheet differs from {other_name}", differing)
            raise Question(f"{fault.described(own.table)} Keep one label for each row.")
        cells = own.table.text(namesake)
        columns[namesake] = pc.if_else(pa.array(is_blank(cells)), other.table.text(name), cells)
    table = own.table.with_columns(columns)
    given = tuple(dict.fromkeys((*own.own, *columns)))
    return replace(own, table=table, own=given, doubts=(*own.doubts, *other.doubts))
