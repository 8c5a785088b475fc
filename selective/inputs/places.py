"""Note how the calibration file wrote the rule's columns, so that exported code can read an untouched file."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.classes import group_name
from selective.core.provenance import Content, Place
from selective.tables.cells import holds_lists, parse_numbers
from selective.tables.table import Table, as_text

_ROWS_LOOKED_AT, _CELLS_LOOKED_AT = 5000, 200_000
_MOST_SPELLINGS = 20


def places_of(table: Table, names: Iterable[str]) -> dict[str, Place]:
    names, written, uses = list(names), dict(zip(table.names, table.headers, strict=True)), Counter(table.own_headers)
    size = min(len(table), _ROWS_LOOKED_AT, _CELLS_LOOKED_AT // len(names))
    sample = table.take(np.unique(np.linspace(0, len(table) - 1, size).astype(np.int64)))

    folded = Counter(map(_folded, table.own_headers))

    def path(name: str) -> tuple[str, ...]:
        header = written[name]
        return table.paths.get(name) or ((header,) if header.strip() and uses[header] == 1 else ())

    return {
        name: Place(
            path=() if name in table.fields else path(name),
            content=_content(sample.cells[name], table.decimal),
            expression=table.fields.get(name),
            has_twin=folded[_folded(written[name])] > 1,
        )
        for name in names
    }


def group_spellings(column: pa.ChunkedArray) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    for cell in pc.unique(as_text(column)).to_pylist():
        if (name := group_name(cell)) != cell:
            found.setdefault(name, []).append(cell)
    return {name: tuple(cells[:_MOST_SPELLINGS]) for name, cells in found.items()}


def _folded(header: str) -> str:
    return " ".join(header.split()).casefold()


def _content(column: pa.ChunkedArray, decimal: str | None) -> Content:
    # The usual case in one call, since a file may have thousands of class columns.
    if decimal != "," and pa.types.is_string(column.type):
        with suppress(pa.ArrowInvalid):
            if np.isfinite(column.cast(pa.float64()).to_numpy()).all():
                return "number"
    if holds_lists(column):
        return "list"
    text = pc.utf8_trim_whitespace(as_text(column))
    filled = pc.not_equal(text, "").to_numpy()
    if {cell.lower() for cell in pc.unique(text).to_pylist()} - {""} <= {"true", "false"}:
        return "boolean" if filled.any() else "text"
    values = parse_numbers(column, decimal)
    # A few cells that are no numbers are bad rows, and do not make it a column of text.
    if np.isfinite(values).sum() < 0.9 * filled.sum():
        return "text"
    try:
        plain = text.filter(np.isfinite(values)).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return "spelled number"
    return "number" if np.array_equal(plain, values[np.isfinite(values)]) else "spelled number"
