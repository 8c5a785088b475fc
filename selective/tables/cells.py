"""Cells as numbers or classes, however a person or a spreadsheet spelled them. What is not a number becomes NaN."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Floats
from selective.core.classes import Classes, group_name
from selective.tables.table import as_text, is_list, map_chunks

_PLAIN = r"^[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|(?i:inf|infinity))$"
_ANY_SPELLING = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)? ?%?")
# Not a token such as [UNK].
_LIST_START = re.compile(r"""\s*\[\s*([-+.\d'"{\[\]]|(nan|inf|null|none|true|false)\b|np\.|$)""", re.IGNORECASE)
# 1,234 and 1.234 are each either a fraction or a thousand.
_TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[%s]\d{3}$"


def looks_numeric(cell: str) -> bool:
    return bool(_ANY_SPELLING.fullmatch(cell.strip()))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells show to be the decimal one, if they show just one."""
    marks = set()
    for cell in cells:
        found = re.fullmatch(r"[-+−]?\d*([.,])\d+([eE][-+]?\d+)? ?%?", cell := cell.strip())
        if found and not re.match(_TWO_WAYS % ".,", cell):
            marks.add(found[1])
    return marks.pop() if len(marks) == 1 else None


def parse_numbers(column: Any, decimal: str | None, whole: bool = False) -> Floats:
    """With `whole`, 1.000 is not taken for 1 unless the point is known to be the decimal mark."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return _floats(column)
    text = as_text(column)
    may_be_plain = decimal == "." or (decimal is None and not whole)

    values = np.empty(len(text))

    def fill_in(rows: slice, chunk: pa.Array) -> bool:
        """Whether the chunk held plain numbers only."""
        if may_be_plain:
            with suppress(pa.ArrowInvalid):
                values[rows] = _floats(chunk)
                return True
        values[rows] = _respelled(chunk, decimal, whole)
        return False

    if all(map_chunks(fill_in, text)):
        return values
    percent = pc.match_substring(text, "%").to_numpy()
    # 85 beside 91% may mean 85%, so the two cannot be put on one scale.
    return np.where(percent, np.nan, values) if (np.abs(values[~percent]) > 1).any() else values


def _floats(column: Any) -> Floats:
    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _respelled(text: pa.Array, decimal: str | None, whole: bool) -> Floats:
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    text = pc.utf8_trim_whitespace(text)
    if decimal is None:
        text = pc.if_else(pc.match_substring_regex(text, _TWO_WAYS % (".," if whole else ",")), "", text)
    thousands = "[ .]" if decimal == "," else "[ ,]"
    grouped = pc.match_substring_regex(text, rf"^[-+]?[1-9]\d{{0,2}}({thousands}\d{{3}})+(\{decimal or '.'}\d+)?$")
    if pc.any(grouped).as_py():
        text = pc.if_else(grouped, pc.replace_substring_regex(text, thousands, ""), text)
    text = pc.replace_substring_regex(pc.replace_substring(text, ",", "."), r"\s*%", "e-2")
    return _floats(pc.if_else(pc.match_substring_regex(text, _PLAIN), text, None))


def holds_lists(column: Any) -> bool:
    """Whether cells hold several numbers each: an array, or its text such as [0.1, 0.9]."""
    return is_list(column) or any(map(_LIST_START.match, as_text(column[:3]).to_pylist()))


def parse_lists(column: Any, width: int | None = None) -> Floats:
    """One row of numbers per cell. A cell of another length than `width` (the usual one) gives a row of NaN."""
    if not is_list(column):
        column = pc.split_pattern_regex(pc.utf8_trim(as_text(column), "[] \r\n\"'"), r"""["']?(\s*,\s*|\s+)["']?""")
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    if width is None:
        width = max(1, int(np.median(lengths))) if len(lengths) else 1
    fitting = lengths == width
    if fitting.all():
        return parse_numbers(pc.list_flatten(column), ".").reshape(-1, width)
    matrix = np.full((len(column), width), np.nan)
    matrix[fitting] = parse_numbers(pc.list_flatten(column.filter(fitting)), ".").reshape(-1, width)
    return matrix


def parse_classes(column: Any) -> Classes:
    if is_list(column):
        matrix = parse_lists(column)
        one_hot = ((matrix == 1).sum(axis=1) == 1) & (np.count_nonzero(matrix, axis=1) == 1)
        width = matrix.shape[1]
        return Classes(np.where(one_hot, matrix.argmax(axis=1), width), [*map(str, range(width)), ""])
    index: dict[str, int] = {}
    code_of = cache(lambda cell: index.setdefault(group_name(cell), len(index)))
    codes = np.empty(len(column), dtype=np.int32)

    def encode(rows: slice, cells: pa.Array) -> tuple[slice, list[str]]:
        found = pc.dictionary_encode(cells)
        codes[rows] = found.indices.to_numpy()
        return rows, found.dictionary.to_pylist()

    for rows, spellings in map_chunks(encode, as_text(column)):
        if (merged := list(map(code_of, spellings))) != list(range(len(merged))):
            codes[rows] = np.array(merged, dtype=np.int32).take(codes[rows])
    return Classes(codes, list(index))
