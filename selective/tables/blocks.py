"""A block of delimited text read at once by Arrow, with the line that each row starts on."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from selective.core.arrays import Ints

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'


class Parsed(NamedTuple):
    cells: pa.Table
    # Positions in the block's lines.
    starts: Ints
    # The same cells with every quote left in.
    verbatim: pa.Table | None = None


class Block:
    def __init__(self, data: bytes, separator: str, width: int) -> None:
        """`data` is UTF-8, and `width` is how many cells a row should have."""
        self.separator, self.width = separator, width
        self.has_quotes = b'"' in data
        self.is_cut = not data.endswith(b"\n")
        self._data = data + b"\n" if self.is_cut else data
        self._bytes = np.frombuffer(self._data, np.uint8)
        self.line_count = int(np.count_nonzero(self._bytes == _LINE_FEED))
        # The lines that do not begin inside quotes. None unless quotes stand only around whole cells.
        self.starts: Ints | None = np.arange(self.line_count)
        if self.has_quotes:
            self._edges, self.starts = _edges_and_starts(self._bytes, separator)

    @cached_property
    def _edges(self) -> Ints:
        """Where each line begins, and where the last ends. A plain block never needs them."""
        return np.append(0, np.flatnonzero(self._bytes == _LINE_FEED) + 1)

    @property
    def lines(self) -> pa.Array:
        return pa.LargeStringArray.from_buffers(self.line_count, pa.py_buffer(self._edges), pa.py_buffer(self._data))

    def quoted(self) -> Parsed | None:
        """Parses it as CSV. Returns None unless the quotes are regular and every row has all its cells."""
        return None if self.starts is None else self._parsed('"', self.starts)

    def literal(self) -> Parsed | None:
        """Parses it with quotes as ordinary text. Returns None unless every line is a whole row."""
        return self._parsed(False, np.arange(self.line_count))

    def _parsed(self, quote: str | bool, starts: Ints) -> Parsed | None:
        if b"\r" in self._data and self._has_bare_return():
            return None
        names = list(map(str, range(self.width)))
        try:
            cells = pyarrow.csv.read_csv(
                pa.py_buffer(self._data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=len(self._data) + 1, use_threads=False),
                pyarrow.csv.ParseOptions(delimiter=self.separator, quote_char=quote),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=not self._data.isascii()
                ),
            )
        except pa.ArrowInvalid:
            return None
        # Between two spaces there is no cell.
        if self.separator == " " and any(pc.any(pc.equal(column, "")).as_py() for column in cells.columns):
            return None
        # Arrow skips empty lines. In a file of one column they are empty cells, so the counts then differ.
        if len(cells) < len(starts) and self.width > 1:
            starts = starts[np.diff(self._edges)[starts] > 1 + (self._bytes[self._edges[starts]] == _RETURN)]
        return Parsed(cells, starts) if len(cells) == len(starts) else None

    def _has_bare_return(self) -> bool:
        """It would end a line that is not counted here."""
        before_line_feeds = self._bytes.take(self._edges[1:] - 2)
        return bool(np.count_nonzero(self._bytes == _RETURN) > np.count_nonzero(before_line_feeds == _RETURN))


def _edges_and_starts(text: NDArray[np.uint8], separator: str) -> tuple[Ints, Ints | None]:
    """Regular quotes take turns to open and close; a doubled one closes and opens again."""
    marks = np.flatnonzero((text == _LINE_FEED) | (text == _QUOTE))
    is_quote = text.take(marks) == _QUOTE
    places = np.flatnonzero(~is_quote)
    quotes = marks.compress(is_quote)
    edges = np.append(0, marks.take(places) + 1)
    may_touch = np.isin(np.arange(256), [ord(separator), _QUOTE, _LINE_FEED, _RETURN])
    outside = np.append(text.take(quotes[::2] - 1), text.take(quotes[1::2] + 1))
    if len(quotes) % 2 or not may_touch.take(outside).all():
        return edges, None
    quotes_before_end = places - np.arange(len(places))
    return edges, np.append(0, np.flatnonzero(quotes_before_end[:-1] & 1 == 0) + 1)


def count_quotes(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == _QUOTE)) if b'"' in data else 0


def unquoted(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Takes off the quotes around whole cells. Any others are part of the text."""
    if not pc.any(whole := pc.match_substring_regex(column, r'^ *"([^"]|"")*" *$')).as_py():
        return column
    inside = pc.utf8_slice_codeunits(pc.utf8_trim(column, " "), 1, -1)
    return pc.if_else(whole, pc.replace_substring(inside, '""', '"'), column)
