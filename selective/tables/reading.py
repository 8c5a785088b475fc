"""Read a file or a frame as a table, whole or in batches."""

import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from tokenize import TokenError
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError

from selective.core.concerns import Question, supply
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.arrow import read_frame, read_npz, read_parquet, require_small_parquet
from selective.tables.delimited import SEPARATORS, read_delimited
from selective.tables.fields import Fields, require_values
from selective.tables.json_lines import read_json, records_of
from selective.tables.limits import require_bytes, require_columns, require_rows
from selective.tables.recognition import format_of, recognised
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.tables.where import kept_rows
from selective.tables.workbook import read_workbook, sheet_names

_READERS = {
    "text": read_delimited,
    "JSON": read_json,
    "xlsx": read_workbook,
    "Parquet": read_parquet,
    "npz": read_npz,
    "frame": read_frame,
}
# What the format libraries raise on a damaged file.
_DAMAGE = (
    *(pa.ArrowException, CalamineError, zipfile.BadZipFile, zlib.error, TokenError, SyntaxError),
    *(ValueError, OSError, EOFError, RuntimeError, OverflowError),
)


def no_progress(share: float) -> None:
    """Ignores the progress."""


def read_batches(source: Source, options: FileOptions, progress: Progress = no_progress) -> Iterator[Table]:
    """Delimited text and Parquet come in batches of bounded size, and only the column limit applies to them.

    The last batch has the notes on the whole file.
    """
    with _damage_explained():
        yield from _batches(*recognised(source), options, progress)


def read_table(source: Source, options: FileOptions, progress: Progress = no_progress) -> Table:
    if not source.is_frame:
        require_bytes(source.size)
    batches, rows, size = [], 0, 0
    with _damage_explained():
        source, kind = recognised(source)
        if kind == "Parquet":
            require_small_parquet(source, options)
        for batch in _batches(source, kind, options, progress):
            batches.append(replace(batch, stored=None, verbatim=None))
            require_rows(rows := rows + len(batch))
            if kind == "Parquet":
                # Its own figure counts repeated values once.
                require_bytes(size := size + batch.cells.nbytes, "The unpacked file")
    if not batches:
        raise InputError("The file has no rows of data.")
    require_values(table := Table.joined(batches))
    return table


def read_and_hash(source: Source, options: FileOptions, progress: Progress = no_progress) -> tuple[Table, str]:
    """The table and the file's SHA-256, which another core works out meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(source.sha256)
        return read_table(source, options, progress), digest.result()


def json_records(source: Source, options: FileOptions) -> Iterator[tuple[int, dict[str, Any]]] | None:
    """A JSON file's own records by their lines, and None for any other file."""
    with _damage_explained():
        source, kind = recognised(source)
    return records_of(source, options) if kind == "JSON" else None


def sheets(source: Source) -> list[str]:
    """A workbook's sheets, and none for any other file."""
    with _damage_explained():
        return sheet_names(source) if format_of(source) == "xlsx" else []


def _batches(source: Source, kind: str, options: FileOptions, progress: Progress) -> Iterator[Table]:
    if options.separator not in (None, *SEPARATORS.values()) or options.decimal not in (None, ".", ","):
        raise InputError(f"The separator must be one of {list(SEPARATORS.values())}, and the decimal mark '.' or ','.")
    if kind not in ("text", "Parquet", "frame"):
        require_bytes(source.size)
    fields = Fields(options.fields)
    encoding = (options.encoding or source.encoding) if kind in ("text", "JSON") else "utf-8"
    not_unicode = f"The file was read as {encoding}, not as Unicode. If letters look wrong, name its encoding."
    notes = () if encoding.lower().startswith(("utf", "ascii")) else (not_unicode,)

    def tables() -> Iterator[Table]:
        for table in _READERS[kind](source, options, lambda share: progress(min(share, 1.0))):
            require_columns(len(table.own_headers))
            table = replace(table, notes=(*table.notes, *notes))
            if len(table):
                # JSON makes its fields while it has the records.
                yield table if kind == "JSON" else fields.from_cells(table)

    return kept_rows(tables(), options.where) if options.where else tables()


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnicodeError:
        way_on = "If it is text, name the encoding, such as cp1252 for Western Windows, cp1251 or gbk"
        text = "The file is not a table, or its text encoding was not recognised."
        raise Question(text, supply("encoding", way_on)) from None
    except MemoryError:
        raise InputError("There is not enough memory to read this file. It may be damaged.") from None
    except _DAMAGE as error:
        raise InputError(f"The file is damaged or incomplete: {str(error)[:200] or type(error).__name__}") from None
