"""Keep the rows that meet some conditions, for files that hold several models or splits."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools
from selective.core.classes import group_name
from selective.core.concerns import Question, supply
from selective.core.conditions import ISO_DATE, column_and_operator, in_words
from selective.core.errors import InputError
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.headers import named_column
from selective.tables.table import Table, is_blank
from selective.wording.numbers import listed

_MOST_REMEMBERED = 1000
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def kept_rows(batches: Iterable[Table], where: Mapping[str, str]) -> Iterator[Table]:
    """The last batch gets a note of how many rows were kept."""
    present: dict[str, dict[str, None]] = {column_and_operator(key)[0]: {} for key in where}
    rows, kept, last = 0, 0, None
    for batch in batches:
        filled = ~batch.blank_rows()
        rows += int(filled.sum())
        keep = filled & rows_with(batch, where)
        for column, seen in present.items():
            if last is None and len(seen) < _MOST_REMEMBERED:
                seen |= dict.fromkeys(parse_classes(batch.cells[named_column(column, batch.names, "where")]).present())
        if keep.any():
            if last is not None:
                yield last
            last = batch.take(np.flatnonzero(keep))
            kept += len(last)
    if last is not None:
        yield replace(last, notes=(*last.notes, f"Kept {kept:,} of {rows:,} rows, where {in_words(where)}."))
    elif rows:
        values = " ".join(f"{column!r} holds {listed(seen) or 'no values'}." for column, seen in present.items())
        raise Question(f"There is no row where {in_words(where)}. {values}", supply("where", "Choose another value"))


def rows_with(table: Table, conditions: Mapping[str, str]) -> Bools:
    """Values are equal as classes are. Numbers and ISO dates have an order, in which a blank cell has no place."""
    inside = np.ones(len(table), dtype=bool)
    for key, value in conditions.items():
        wanted, sign = column_and_operator(key)
        column = named_column(wanted, table.names, "where")
        table.require_usable([column])
        if sign in _ORDERS:
            inside &= _ordered(table, column, sign, value)
        else:
            inside &= parse_classes(table.cells[column]).where_named(group_name(value)) == (sign == "=")
    return inside


def _ordered(table: Table, column: str, sign: str, value: str) -> Bools:
    text = pc.utf8_trim_whitespace(table.text(column))
    if re.fullmatch(ISO_DATE, value):
        kind = "a date such as 2025-03-31"
        usable = pc.match_substring_regex(text, ISO_DATE).to_numpy()
        # Cut to the value's length, so that a day takes in all its hours.
        met = _ORDERS[sign](pc.utf8_slice_codeunits(text, 0, len(value)).to_numpy(), value)
    elif np.isfinite(limit := parse_numbers(pa.chunked_array([[value]]), ".")[0]):
        kind = "a number"
        numbers = parse_numbers(table.cells[column], table.decimal)
        usable = ~np.isnan(numbers)
        met = _ORDERS[sign](numbers, limit)
    else:
        raise InputError(f"{sign} needs a number, or a date such as 2025-03-31, not {value!r}.")
    if len(others := np.flatnonzero(~usable & ~is_blank(text))):
        cell = f"{table.place(table.lines[others[0]])} has {text[int(others[0])].as_py()[:40]!r}"
        raise InputError(f"To be compared with {value!r}, {column!r} needs {kind} in each cell, but {cell}.")
    return met & usable
