"""Rows of text from a delimited file or a sheet: find the header among them, and build the table."""

import itertools
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from selective.core.arrays import Ints
from selective.core.concerns import Question, supply
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.cells import decimal_mark, looks_numeric
from selective.tables.limits import require_columns
from selective.tables.names import is_known, label, prediction
from selective.tables.recognition import SAVE_AS
from selective.tables.table import Table, is_blank

# A row's line number and its cells.
Record = tuple[int, list[str]]

SAMPLE_ROWS = 500
_MOST_TITLE_ROWS = 40


@dataclass(frozen=True)
class Grid:
    headers: list[str]
    has_header: bool
    # The index of the first record below the header.
    body: int
    decimal: str | None
    notes: tuple[str, ...]

    def table(self, columns: Sequence[Any], lines: Ints, **details: Any) -> Table:
        for extra in columns[len(self.headers) :]:
            if not (blank := is_blank(extra)).all():
                raise self._too_many_cells(lines[np.argmin(blank)], details.get("separator"))
        missing = [pa.repeat("", len(lines)) for _ in range(len(self.headers) - len(columns))]
        kept = [*columns[: len(self.headers)], *missing]
        return Table.of(kept, self.headers, lines, decimal=self.decimal, notes=self.notes, **details)

    def table_from_records(self, records: Sequence[Record], **details: Any) -> Table:
        width = len(self.headers)
        for line, cells in records:
            if len(cells) > width and _extent(cells) > width:
                raise self._too_many_cells(line, details.get("separator"))
        columns = itertools.islice(itertools.zip_longest(*(cells for _, cells in records), fillvalue=""), width)
        lines = np.array([line for line, _ in records], dtype=np.int64)
        return self.table([pa.array(column, pa.string()) for column in columns], lines, **details)

    def _too_many_cells(self, line: int, separator: str | None) -> InputError:
        advice = {
            ",": "A cell with a comma in it, such as a decimal comma, must be in quotes.",
            " ": f"A cell with a space in it must be in quotes, and a report is not a table. {SAVE_AS}",
            None: "Delete what is outside the table.",
        }.get(separator, "A cell that contains the separator must be in quotes.")
        return InputError(f"Line {line:,} has more cells than the header's {len(self.headers)}. {advice}")


def find_grid(records: Sequence[Record], options: FileOptions) -> Grid:
    filled = [index for index, (_, cells) in enumerate(records) if _extent(cells)]
    if not filled:
        raise InputError("The file is empty.")
    require_columns(max(_extent(cells) for _, cells in records))
    if options.header_line is None:
        position, has_header = _find_header([records[index][1] for index in filled])
        first = filled[position]
    else:
        has_header = options.header_line != 0
        first = next((index for index in filled if not has_header or records[index][0] == options.header_line), -1)
        if first < 0:
            raise Question(
                f"Line {options.header_line} is empty or too far down to be the header.",
                supply("header_line", "Name another"),
            )
    body = first + has_header
    rows = [cells for _, cells in records[body:] if _extent(cells)]
    width = max(map(_extent, rows), default=0)
    headers = _headers(records[first][1], rows, width) if has_header else [""] * width
    notes = []
    if first > filled[0]:
        notes.append(f"The table starts at line {records[first][0]}; the lines above it were skipped.")
    if not has_header:
        notes.append("No header was found, so the columns are numbered.")
    decimal = options.decimal or decimal_mark(itertools.islice(itertools.chain(*rows), 20_000))
    return Grid(headers, has_header, body, decimal, tuple(notes))


def _headers(written: list[str], rows: list[list[str]], width: int) -> list[str]:
    # R writes no name over its column of row numbers.
    row_numbers = {cells[0] for cells in rows if len(cells) == width and re.fullmatch(r"[1-9]\d*", cells[0])}
    if width == len(written) + 1 and rows and row_numbers == {str(number + 1) for number in range(len(rows))}:
        return ["", *written]
    return written[: max(_extent(written), width)]


def _extent(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is filled."""
    extent = len(cells)
    while extent and not cells[extent - 1].strip():
        extent -= 1
    return extent


def _find_header(rows: list[list[str]]) -> tuple[int, bool]:
    """The position of the table's first row among rows that are not empty, and whether it is a header."""
    sizes = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    usual = statistics.median_high(sizes[len(sizes) // 2 :])
    top = [index for index in range(min(len(rows), _MOST_TITLE_ROWS)) if sizes[index] >= min(usual, 2)]
    uncommented = [index for index in top if not rows[index][0].startswith("# ") or sizes[index] == usual]
    top = uncommented or top or [0]
    wordy = {index: sum(map(is_known, rows[index])) for index in top if not any(map(_is_value, rows[index]))}
    start = next((index for index in top if index not in wordy and sizes[index] >= usual - 1), len(rows))
    # Below a row with numbers (an export's details, say), only unmistakable names make a header.
    candidates = [index for index, known in wordy.items() if known >= 2 or index < start]
    best = max(candidates, key=lambda index: (wordy[index], sizes[index]), default=None)
    numbered = start < len(rows) and _names_classes_by_number(rows[start], rows[start + 1 :])
    if best is not None and (wordy[best] >= 2 or not numbered):
        return best, True
    return (start, numbered) if start < len(rows) else (top[0], True)


def _is_value(cell: str) -> bool:
    """A number, a list with fractions or an object, none of which is a column's name."""
    return looks_numeric(cell) or bool(re.fullmatch(r"""\s*(\[(?=.*\d\.\d)|\[?\{["']).*[]}]\s*""", cell, re.DOTALL))


def _names_classes_by_number(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row with numbers in it is a header like label,0,1,2: distinct whole numbers above fractions."""
    numbers = {index: cell.strip() for index, cell in enumerate(cells) if looks_numeric(cell)}
    whole = all(re.fullmatch(r"-?\d+([.,]0)?", number) for number in numbers.values())
    if not whole or len(set(numbers.values())) < max(2, len(numbers)):
        return False
    if any(label(cell) or prediction(cell) for cell in cells):
        return True
    fractions = {index for row in below[:20] for index, cell in enumerate(row) if "." in cell or "," in cell}
    counting = [[str(first + index) for index in range(len(numbers))] for first in (0, 1)]
    return numbers.keys() <= fractions and list(numbers.values()) in counting
