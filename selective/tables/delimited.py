"""CSV, TSV and space-separated text, read in blocks with exact line numbers."""

import codecs
import io
import itertools
import math
import re
import statistics
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from selective.core.concerns import Question, Remedy
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.blocks import Block, Parsed, count_quotes, unquoted
from selective.tables.grid import SAMPLE_ROWS, Grid, Record, find_grid
from selective.tables.limits import MOST_LINE_BYTES
from selective.tables.names import is_known
from selective.tables.quoting import Dialect, require_no_rows_in_cells, row_pattern, swallowed_rows
from selective.tables.recognition import SAVE_AS
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.wording.numbers import listed

# In order of precedence: a file with semicolons between its cells may well have commas inside them.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 2**21, 20_000
_LINES_TO_SPLIT = 100
_BLOCKS_AT_ONCE = 8
_BLOCK_CHARACTERS = 2**20
_BLOCK_CHARACTERS_PER_COLUMN = 2**11
_MOST_LINES_TO_CLOSE_A_QUOTE = 10_000


@dataclass(frozen=True)
class _Layout:
    grid: Grid
    dialect: Dialect
    # How many cells a row usually has, and a pattern for a line with its numbers in the usual places.
    width: int
    row_pattern: re.Pattern[str] | None


def read_delimited(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    has_mark = source.head(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Watching for every kind of line end would slow the reading, so blocks are cut at line feeds and split later.
    with source.open_utf8(options.encoding) as (file, share_read):
        start = file.read(_SAMPLE_CHARACTERS).removeprefix(codecs.BOM_UTF8) + _next_line(file)
        head = _lines(start, _SAMPLE_LINES) or [""]
        layout, line = _find_layout(head, options)
        size = max(_BLOCK_CHARACTERS, _BLOCK_CHARACTERS_PER_COLUMN * layout.width)
        first = _with_quotes_paired(start[len("".join(head[: line - 1]).encode()) :], file)
        later = iter(lambda: _with_quotes_paired(file.read(size) + _next_line(file), file), b"")
        texts = filter(None, itertools.chain([first], later))
        for text in texts:
            several = itertools.chain([text], itertools.islice(texts, _BLOCKS_AT_ONCE - 1))
            table, line = _read_blocks(several, file, line, layout)
            progress(share_read())
            yield replace(table, has_byte_order_mark=has_mark)


def _next_line(file: BinaryIO) -> bytes:
    line = file.readline(MOST_LINE_BYTES)
    if len(line) < MOST_LINE_BYTES or line.endswith(b"\n"):
        return line
    # Some files end their lines with a return alone.
    rest, has_returns = bytearray(), b"\r" in line[-_SAMPLE_CHARACTERS:]
    while has_returns and len(rest) < _SAMPLE_CHARACTERS:
        rest += (byte := file.read(1))
        if byte in (b"\r", b""):
            return line + rest
    raise InputError(f"The file has a line that is over the limit of {MOST_LINE_BYTES // 2**20} MB. Is it a table?")


def _lines(data: bytes, most: int | None = None) -> list[str]:
    return list(itertools.islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), most))


def _find_layout(head: list[str], options: FileOptions) -> tuple[_Layout, int]:
    """The layout, and the line of the first row."""
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.IGNORECASE):
        head = ["\n", *head[1:]]
    separator = options.separator or (hint[1] if hint and hint[1] in SEPARATORS.values() else _find_separator(head))
    is_padded = separator == " " or any(f'{separator} "' in line for line in head[:SAMPLE_ROWS])
    dialect = Dialect(separator, is_padded)
    records = _first_records(head, dialect)
    grid = find_grid(records, options)
    rows = [cells for _, cells in records[grid.body :] if cells]
    width = max(statistics.mode(map(len, rows or [[]])), len(grid.headers))
    layout = _Layout(grid, dialect, width, row_pattern([row for row in rows[:20] if len(row) == width], separator))
    return layout, records[grid.body][0] if grid.body < len(records) else len(head) + 1


def _first_records(head: list[str], dialect: Dialect) -> list[Record]:
    return [record[:2] for record in itertools.islice(dialect.records(head, 1), SAMPLE_ROWS)]


class _Split(NamedTuple):
    """How well a separator divides the first lines."""

    # By the names in its header, then by whether it has one, then by whether it splits the rows at all.
    fit: tuple[int, bool, bool]
    header_line: float
    # Whether every row is as wide as the header.
    is_even: bool = False


def _find_separator(head: list[str]) -> str:
    lines = head[:_LINES_TO_SPLIT]
    splits = {mark: _split(lines, mark) for mark in SEPARATORS.values() if any(mark in line for line in lines)}
    # With one column, a comma in a cell is a decimal comma.
    if not any(any(split.fit) for split in splits.values()):
        return "\t"
    best = max(splits, key=lambda mark: splits[mark].fit)
    even = [mark for mark, split in splits.items() if split.is_even and mark != " "]
    # A mark inside the cells makes a title of the true header, and a header of some row.
    if earlier := [mark for mark in even if splits[mark].header_line < splits[best].header_line]:
        return max(earlier, key=lambda mark: splits[mark].fit)
    if len(tied := [mark for mark in even if splits[mark] == splits[best]]) > 1 and best != "\t":
        remedies = [
            Remedy(f"It is the {word}", {"separator": mark}) for word, mark in SEPARATORS.items() if mark in tied
        ]
        raise Question(f"Which mark separates the cells? The lines divide evenly at each of {listed(tied)}.", *remedies)
    return best


def _split(lines: list[str], separator: str) -> _Split:
    records = _first_records(lines, Dialect(separator, padded=True))
    try:
        grid = find_grid(records, FileOptions(decimal="."))
    except InputError:
        # Too many columns, which only the right separator gives, or an empty file, where any will do.
        return _Split((3, True, True), 0)
    rows = [cells for _, cells in records[grid.body :] if cells]
    if len(grid.headers) < 2 or 2 * sum(len(cells) > 1 for cells in rows) < len(rows):
        return _Split((0, False, False), math.inf)
    # A header that still holds another separator was cut in the wrong places.
    known = [name for name in grid.headers if is_known(name)]
    whole = [name for name in known if not set(name) & set("\t;|,")]
    fit = min(len(whole), 2) + min(len(known), 1), grid.has_header, True
    if not grid.has_header:
        return _Split(fit, math.inf)
    line, header = records[grid.body - 1]
    # The last of these lines may be the start of a cell that has several.
    whole_rows = rows[:-1] if len(lines) == _LINES_TO_SPLIT else rows
    return _Split(fit, line, all(len(cells) == len(header) for cells in whole_rows))


def _with_quotes_paired(data: bytes, file: BinaryIO) -> bytes:
    """Reads on while the data seems to end inside a quoted cell."""
    parts, quotes = [data], count_quotes(data)
    while quotes % 2 and len(parts) <= _MOST_LINES_TO_CLOSE_A_QUOTE and (line := _next_line(file)):
        parts.append(line)
        quotes += line.count(b'"')
    return b"".join(parts)


def _read_blocks(texts: Iterable[bytes], rest: BinaryIO, line: int, layout: _Layout) -> tuple[Table, int]:
    """Their rows and the next line number. Arrow and NumPy free the interpreter's lock, so blocks share the cores."""
    separator, grid = layout.dialect.separator, layout.grid

    def read(data: bytes) -> tuple[bytes, Block, Parsed | None]:
        block = Block(data, separator, layout.width)
        return data, block, _parsed(block, layout)

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        texts, blocks, found = zip(*pool.map(read, texts), strict=True)
    parts = list(filter(None, found))
    if len(parts) < len(blocks):
        return _read_records(b"".join(texts), map(bytes.decode, iter(partial(_next_line, rest), b"")), line, layout)
    lines, verbatim = [], None
    for block, part in zip(blocks, parts, strict=True):
        if block.has_quotes:
            require_no_rows_in_cells(block, block.lines, part.starts, line, layout.row_pattern)
        lines.append(line + part.starts)
        line += block.line_count
    quoted = [part for block, part in zip(blocks, parts, strict=True) if block.has_quotes]
    if quoted and all(part.verbatim for part in quoted):
        verbatim = pa.concat_tables(part.verbatim or part.cells for part in parts).select(range(len(grid.headers)))
    columns = pa.concat_tables(part.cells for part in parts).columns
    return grid.table(columns, np.concatenate(lines), unit="line", separator=separator, verbatim=verbatim), line


def _parsed(block: Block, layout: _Layout) -> Parsed | None:
    """Many programs write tab-separated text without quoting, so there a quote joins no lines that are rows."""
    quoted = block.quoted()
    if block.separator != "\t" or not block.has_quotes or block.width < 2 or not (literal := block.literal()):
        return quoted
    if block.starts is not None and not swallowed_rows(block, block.lines, block.starts, layout.row_pattern):
        return quoted._replace(verbatim=literal.cells) if quoted and len(quoted.cells) == len(literal.cells) else quoted
    last_cell = literal.cells.columns[-1][-1].as_py()
    if block.is_cut and last_cell.startswith('"') and last_cell.count('"') % 2:
        return None
    cells = pa.table(list(map(unquoted, literal.cells.columns)), literal.cells.column_names)
    return Parsed(cells, literal.starts, verbatim=literal.cells)


def _read_records(data: bytes, rest: Iterable[str], line: int, layout: _Layout) -> tuple[Table, int]:
    """The slow way, for ragged rows and odd quotes. A quoted cell that runs past `data` is finished from `rest`."""
    own = _lines(data)
    separator = layout.dialect.separator
    width = len(layout.grid.headers)
    records: list[Record] = []
    lines: list[str] = []
    for start, cells, spanned, closed in layout.dialect.records(itertools.chain(own, rest), line):
        if not closed:
            raise InputError(f'A quote (") opened on line {start:,} is not closed at the end of a cell.')
        if separator == " " and 1 < len(cells) < width:
            raise InputError(
                f"Line {start:,} is short of a cell, and spaces do not show which one is missing. {SAVE_AS}"
            )
        # In a file of one column, an empty line is an empty cell.
        if len(cells) > 1 or "".join(cells).strip() or width == 1:
            records.append((start, cells))
        lines += spanned
        if len(lines) >= len(own):
            break
    table = layout.grid.table_from_records(records, unit="line", separator=separator)
    block = Block(data, separator, layout.width)
    require_no_rows_in_cells(block, pa.array(lines, pa.string()), table.lines - line, line, layout.row_pattern)
    return table, line + len(lines)
