"""Lines of delimited text as cells, one record at a time.

The csv module would drop the quotes from `"No" she said`, and reads a long cell only under a process-wide setting.
"""

import itertools
import re
import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selective.core.arrays import Ints
from selective.core.errors import InputError
from selective.tables.blocks import Block

_INSIDE = r'[^"]*(?:""[^"]*)*'
_COLUMNS_COMPARED = 50
_CELLS_EXAMINED = 10
_TOO_MANY_FOR_CHANCE = 5


class TextRecord(NamedTuple):
    line: int
    cells: list[str]
    # The lines of the file that it spans.
    lines: list[str]
    # False if a quote runs to the end of the file, or takes in a line end and then closes in the middle of a cell.
    closed: bool


class Dialect:
    def __init__(self, separator: str, padded: bool) -> None:
        """If `padded`, spaces may come before a cell's opening quote."""
        self.separator = separator
        mark, opening = re.escape(separator), ' *"' if padded else '"'
        gap = " +(?! )" if separator == " " else mark
        quoted, bare = f'{opening}{_INSIDE}"(?!")', rf"[^{mark}\r\n]*"
        self._cell = re.compile(f"{gap}((?:{quoted})?{bare})")
        self._quoted = re.compile(f'{opening}({_INSIDE})" *')
        self._left_open = re.compile(f"(?:(?:{quoted}|(?!{opening})){bare}{gap})*{opening}{_INSIDE}")

    def records(self, text: Iterable[str], line: int) -> Iterator[TextRecord]:
        remaining = iter(text)
        for first in remaining:
            lines = [first]
            is_open = '"' in first and bool(self._left_open.fullmatch(self._trimmed(first)))
            while is_open and (following := next(remaining, None)) is not None:
                lines.append(following)
                is_open = '"' not in following or bool(self._left_open.fullmatch('"' + following))
            cells, closed = self._cells(self._trimmed("".join(lines)))
            yield TextRecord(line, cells, lines, closed and not is_open)
            line += len(lines)

    def _trimmed(self, text: str) -> str:
        return text.strip(" \r\n") if self.separator == " " else text.rstrip("\r\n")

    def _cells(self, text: str) -> tuple[list[str], bool]:
        if '"' not in text:
            cells = text.split(self.separator) if text else []
            return list(filter(None, cells)) if self.separator == " " else cells, True
        cells, closed = self._cell.findall(self.separator + text), True
        for position, cell in enumerate(cells):
            if '"' in cell and (quoted := self._quoted.fullmatch(cell)):
                cells[position] = quoted[1].replace('""', '"')
            elif "\n" in cell or "\r" in cell:
                closed = False
        return cells, closed


def row_pattern(rows: list[list[str]], separator: str) -> re.Pattern[str] | None:
    """What matches a line with fractions and whole numbers where these rows have them. None if they have none."""
    point = "[.]" if separator == "," else "[.,]"
    anything = f"[^{separator}]*"
    numbers = (rf" *-?\d*{point}\d[-+\deE%]*", r" *-?\d+")

    def kind(cell: str) -> str:
        return next((number for number in numbers if re.fullmatch(number, cell)), anything)

    columns = itertools.islice(zip(*rows, strict=True), _COLUMNS_COMPARED)
    usual = [statistics.mode(map(kind, cells)) for cells in columns]
    if len(usual) < 2 or set(usual) == {anything}:
        return None
    return re.compile(f"[{separator}]".join(usual) + (r"\s*$" if len(usual) == len(rows[0]) else f"[{separator}]"))


def require_no_rows_in_cells(
    block: Block, lines: pa.Array, starts: Ints, first_line: int, pattern: re.Pattern[str] | None
) -> None:
    if found := swallowed_rows(block, lines, starts, pattern):
        raise InputError(
            f'A quote (") opened on line {first_line + found[0]:,} closes on line {first_line + found[-1]:,}, and '
            "makes one cell of lines that look like rows. Remove the stray quotes or, if it is one cell, save the "
            "data as Parquet or JSON Lines."
        )


def swallowed_rows(block: Block, lines: pa.Array, starts: Ints, pattern: re.Pattern[str] | None) -> range | None:
    """The positions of lines that were joined but look like rows. `starts` are those at which rows begin."""
    if pattern is None or not block.has_quotes:
        return None
    spans = np.diff(starts, append=len(lines))
    several = np.flatnonzero(spans > 1)
    # Where many cells have several lines, the longest stand for them all.
    if len(several) > _CELLS_EXAMINED:
        several = np.sort(several[np.argpartition(-spans[several], _CELLS_EXAMINED)[:_CELLS_EXAMINED]])
    for start, span in zip(starts[several].tolist(), spans[several].tolist(), strict=True):
        rows = sum(bool(pattern.match(line)) for line in lines[start : start + span].to_pylist())
        # A few such lines may be a coincidence, unless no other line needs its quotes either.
        if rows > 1 and 2 * rows > span and (rows >= _TOO_MANY_FOR_CHANCE or block.literal()):
            return range(start, start + span)
    return None
