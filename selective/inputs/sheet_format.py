"""A sheet's own columns, as they are saved. Every released version must keep opening: see docs/reference/sheets.md.

A spreadsheet rounds numbers and makes dates of text. So each row carries the model's cells in a form that it leaves
alone, and the visible ones are only for the labeller to read.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.errors import InputError
from selective.inputs.bad_rows import RowFault
from selective.tables.headers import find_column
from selective.tables.table import Table, text_array

VERSION = 2
GRADE = "correct"
ROW, ROUND, SIZE, POOL, DRAWN_FROM, RECORD = COLUMNS = tuple(
    f"selective_{name}" for name in ("row", "round", "round_size", "pool_rows", "drawn_from", "design")
)
DATA = "selective_data"
RESTORE = "Take them from the sheet as it was drawn."
# Excel holds 32,767 characters in a cell. Longer data goes on in selective_data_2, and so on.
_LONGEST_CELL = 32_000
# A spreadsheet takes a text this long for nothing else, so it is read from its visible cell.
_LONGEST_CARRIED = 500
_MOST_UNPACKED = 2**24
# With a letter in front, no cell can read as a number or a formula.
_MARK = "z"


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The rest of the design, as JSON in one column. Every row has it, so that any may be sorted away."""

    version: int = 1
    sizes: tuple[int, ...]
    seed: int
    continues: bool = False
    cut: float | None = None
    # The score that the pool was read by, and its range there.
    drawn_by: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    # The keywords that the pool was read with, and those that graded round 1 if it was labelled beforehand.
    reading: dict[str, Any] = {}
    graded: dict[str, Any] = {}
    # What was assumed before the draw, and how many bad rows round 1 left out.
    assumed: tuple[str, ...] = ()
    left_out: int = 0
    # How the pool wrote its numbers, and any headers or nested keys that are not just a column's name.
    decimal: str | None = None
    paths: dict[str, tuple[str, ...]] = {}
    # The columns that were left blank for the labeller.
    grades: tuple[str, ...] = (GRADE,)
    # A hash of the drawn rows, by which two copies of a sheet are known.
    identity: str | None = None
    # If only answered rows were drawn: a hash of the rule that answered them, and the time in UTC.
    rule: str | None = None
    drawn: str | None = None
    # In version 1, the columns that look like an outcome but came with the pool.
    filled: tuple[str, ...] = ()


def is_sheet(table: Table) -> bool:
    return any(find_column(name, table.names) for name in COLUMNS)


def own_columns(table: Table) -> list[str]:
    """Those of the format's columns that a table has, with the data's in their order."""
    found = [find_column(name, table.names) for name in (*COLUMNS, DATA)]
    while found[-1]:
        found.append(find_column(f"{DATA}_{len(found) - len(COLUMNS) + 1}", table.names))
    return list(filter(None, found))


def design_columns(
    record: Record, pool_rows: int, drawn_from: int, model: Table, exact: Collection[str]
) -> dict[str, Any]:
    """`model` holds the model's side of every row. Its `exact` columns are carried however long they are."""
    data = _packed(model, exact)
    identity = hashlib.sha256("".join(data).encode()).hexdigest()[:16]
    record = msgspec.structs.replace(record, version=VERSION, identity=identity)
    rounds = np.repeat(np.arange(len(record.sizes)), record.sizes)
    columns = {
        ROW: np.arange(1, len(rounds) + 1),
        ROUND: pa.array([f"{j + 1} of {len(record.sizes)}" for j in range(len(record.sizes))]).take(rounds),
        SIZE: np.array(record.sizes)[rounds],
        POOL: np.full(len(rounds), pool_rows),
        DRAWN_FROM: np.full(len(rounds), drawn_from),
        # In ASCII, it outlasts any encoding.
        RECORD: pa.repeat(json.dumps(msgspec.to_builtins(record), separators=(",", ":")), len(rounds)),
    }
    for part, start in enumerate(range(0, max(map(len, data)), _LONGEST_CELL), 1):
        columns[DATA if part == 1 else f"{DATA}_{part}"] = [
            _MARK + text[start : start + _LONGEST_CELL] for text in data
        ]
    return columns


def _packed(model: Table, exact: Collection[str]) -> list[str]:
    """Each row as a JSON object, compressed, in base 64. Null stands for the visible cell."""
    columns = {}
    for name in model.names:
        text = model.text(name)
        is_long = pc.greater(pc.utf8_length(text), _LONGEST_CARRIED)
        columns[name] = text if name in exact else pc.if_else(is_long, None, text)
    rows = (row for batch in pa.table(columns).to_batches(10_000) for row in batch.to_pylist())
    return [base64.b64encode(zlib.compress(msgspec.json.encode(row), wbits=12)).decode() for row in rows]


def carried_columns(sheet: Table, parts: list[str], visible: Table) -> dict[str, pa.ChunkedArray]:
    """The model's side of the rows. zlib's own checksum notices a cell that was cut short or edited."""
    pieces = [pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(sheet.text(name)), len(_MARK)) for name in parts]
    rows = list(map(_unpacked, pc.binary_join_element_wise(*pieces, "").to_pylist()))
    keys = next((row.keys() for row in rows if row), {}.keys())
    damaged = np.array([not row or row.keys() != keys for row in rows]) & ~visible.blank_rows()
    if damaged.any():
        raise InputError(f"{RowFault(parts[0], 'was changed', damaged).described(sheet)} {RESTORE}")
    columns = {}
    for name in keys:
        cells = pa.chunked_array([text_array(row.get(name, "") for row in rows)])
        shown = find_column(name, visible.names)
        columns[name] = pc.coalesce(cells, visible.text(shown) if shown else "")
    return columns


def _unpacked(text: str) -> dict[str, str | None]:
    """Returns the row's cells, or none if the text is damaged."""
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.b64decode(text), _MOST_UNPACKED)
        return msgspec.json.decode(content, type=dict[str, str | None]) if unpacker.eof else {}
    except (ValueError, zlib.error, msgspec.DecodeError):
        return {}


def without_apostrophes(table: Table) -> Table:
    """Takes off what was put before text that a spreadsheet would run, which spreadsheets keep when they save."""
    cells = [
        pc.replace_substring_regex(column, r"^'(\s*[=+\-@＝＋－＠])", r"\1")
        if pa.types.is_string(column.type)
        else column
        for column in table.cells.columns
    ]
    return replace(table, cells=pa.table(cells, names=table.names))
