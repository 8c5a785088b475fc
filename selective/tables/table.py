"""A table as its file holds it. Text formats keep every cell as text, so nothing is converted unasked."""

import itertools
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Ints
from selective.core.errors import InputError

_ROWS_WORTH_THREADS = 200_000


@dataclass(frozen=True, eq=False)
class Table:
    # Column names are unique and not blank; `headers` has them as written.
    cells: pa.Table
    headers: tuple[str, ...]
    # Where each row is in the file, counted from 1 in units of `unit`.
    lines: Ints
    unit: str = "row"
    decimal: str | None = None
    separator: str | None = None
    has_byte_order_mark: bool = False
    sheet: str | None = None
    # Of several files in one table: each one's name, and the number that was added to its lines.
    files: tuple[tuple[str, int], ...] = ()
    # From an array of class names that travels with the probabilities.
    class_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The keys that lead to each column of JSON, Parquet or a frame, by the column's name.
    paths: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The expression of each made column, by name. They come after the file's own.
    fields: dict[str, str] = field(default_factory=dict)
    # Why a column must not be used, by name. Its cells are blank.
    unusable: dict[str, str] = field(default_factory=dict)
    # What a sheet shows where it has no value, such as #N/A, and null elsewhere. In `cells` these are blank.
    placeholders: pa.Table | None = None
    # A batch of Parquet or of a frame, with its nesting and metadata.
    stored: pa.Table | None = None
    # A batch of tab-separated text with every quote left in. No cell holds a tab or a line break.
    verbatim: pa.Table | None = None

    @classmethod
    def of(cls, columns: Sequence[Any], headers: Sequence[str], lines: Ints, **details: Any) -> "Table":
        return cls(pa.table(list(columns), names=unique_names(headers)), tuple(headers), lines, **details)

    @classmethod
    def of_paths(cls, columns: Sequence[Any], paths: Sequence[tuple[str, ...]], lines: Ints, **details: Any) -> "Table":
        """Columns named outer.inner. Where two would share a name, a key with a dot in it is put in quotes."""
        uses = Counter(map(".".join, set(paths)))
        headers = [
            ".".join(f'"{key}"' if "." in key and uses[".".join(path)] > 1 else key for key in path) for path in paths
        ]
        return cls.of(columns, headers, lines, paths=dict(zip(unique_names(headers), paths, strict=True)), **details)

    @staticmethod
    def joined(batches: Sequence["Table"]) -> "Table":
        """The cells and lines of them all, with the other details of the last."""
        cells = pa.concat_tables(batch.cells for batch in batches)
        return replace(batches[-1], cells=cells, lines=np.concatenate([batch.lines for batch in batches]))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return self.cells.column_names

    @property
    def own_headers(self) -> tuple[str, ...]:
        return self.headers[: len(self.headers) - len(self.fields)]

    def own_columns(self) -> list[pa.ChunkedArray]:
        """The file's cells under `own_headers`, to be written out again as text."""
        return [self._shown(name) for name in self.names[: len(self.own_headers)]]

    def own_table(self) -> pa.Table:
        """The file's cells, to be written out again with their types, nesting and metadata."""
        if self.stored is not None:
            return self.stored
        uses = Counter(self.own_headers)
        pairs = zip(self.own_headers, self.names, strict=False)
        headers = [header if header and uses[header] == 1 else name for header, name in pairs]
        return pa.table(self.own_columns(), headers)

    def place(self, line: int) -> str:
        """Where one of `lines` is, for a message."""
        name, offset = next(((name, offset) for name, offset in reversed(self.files) if offset < line), ("", 0))
        return f"{self.unit} {line - offset}{f' of {name}' if name else ''}"

    def require_usable(self, names: Iterable[str]) -> None:
        for name in sorted(self.unusable.keys() & set(names)):
            raise InputError(self.unusable[name])

    def without(self, names: Collection[str]) -> "Table":
        kept = [place for place, name in enumerate(self.names) if name not in names]
        stored, verbatim = self.stored, self.verbatim
        return replace(
            self,
            cells=self.cells.select(kept),
            headers=tuple(self.headers[place] for place in kept),
            fields={name: expression for name, expression in self.fields.items() if name not in names},
            stored=stored
            and stored.select([place for place, name in enumerate(stored.column_names) if name not in names]),
            verbatim=verbatim and verbatim.select([place for place in kept if place < verbatim.num_columns]),
        )

    def with_columns(self, columns: Mapping[str, Any]) -> "Table":
        """They come after the file's own, in place of any with the same name."""
        rest = self.without(columns)
        place = len(rest.own_headers)
        cells = rest.cells
        for name, column in reversed(list(columns.items())):
            cells = cells.add_column(place, name, column)
        shown = self.placeholders and self.placeholders.select(
            [n for n in self.placeholders.column_names if n not in columns]
        )
        return replace(rest, cells=cells, headers=(*rest.own_headers, *columns, *rest.fields), placeholders=shown)

    def slice(self, start: int, length: int) -> "Table":
        return self._rows(lambda cells: cells.slice(start, length), self.lines[start : start + length])

    def take(self, rows: Ints) -> "Table":
        """The rows at these rising positions."""
        return self._rows(lambda cells: _take(cells, rows), self.lines[rows])

    def _rows(self, pick: Callable[[pa.Table], pa.Table], lines: Ints) -> "Table":
        parts = {name: getattr(self, name) for name in ("cells", "placeholders", "stored", "verbatim")}
        return replace(self, lines=lines, **{name: pick(part) for name, part in parts.items() if part is not None})

    def text(self, name: str) -> pa.ChunkedArray:
        """A column as the file shows it."""
        return as_text(self._shown(name))

    def _shown(self, name: str) -> pa.ChunkedArray:
        if self.placeholders is None or name not in self.placeholders.column_names:
            return self.cells[name]
        return pc.coalesce(self.placeholders[name], self.cells[name])

    def blank_rows(self) -> Bools:
        blank = np.ones(len(self), dtype=bool)
        for name in self.names:
            if not blank.any():
                break
            blank &= is_blank(self.text(name))
        return blank


def _take(cells: pa.Table, rows: Ints) -> pa.Table:
    """Taking batch by batch avoids joining a large column's chunks."""
    batches = cells.to_batches()
    starts = np.cumsum([0, *map(len, batches)])
    parts = np.split(rows, rows.searchsorted(starts[1:-1]))
    taken = [batch.take(part - start) for batch, part, start in zip(batches, parts, starts, strict=False)]
    return pa.Table.from_batches(taken, cells.schema)


def unique_names(headers: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, header in enumerate(headers, 1):
        name = " ".join(header.split()) or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)


def map_chunks(function: Callable[[slice, Any], Any], column: pa.ChunkedArray) -> list[Any]:
    """Call `function` with each chunk's rows and cells. Arrow frees the interpreter's lock, so they share the cores."""
    starts = itertools.accumulate(map(len, column.chunks), initial=0)
    rows = itertools.starmap(slice, itertools.pairwise(starts))
    if len(column) < _ROWS_WORTH_THREADS:
        return list(map(function, rows, column.chunks))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, rows, column.chunks))


def is_list(column: Any) -> bool:
    return isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def is_blank(text: Any) -> Bools:
    return pc.equal(pc.utf8_trim_whitespace(text), "").to_numpy(zero_copy_only=False)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cells as text, with "" for a missing one. Floats get the digits of their exact float64 value."""
    if pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        column = pc.if_else(pc.is_nan(column), None, column)
    # Arrow would write a duration as a bare number, without its unit.
    if not pa.types.is_duration(column.type):
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):
            text = column.cast(pa.string())
            return text.fill_null("") if text.null_count else text
    return pa.chunked_array([text_array(map(value_text, column.to_pylist()))])


def text_array(cells: Iterable[str | None]) -> pa.Array:
    """Half of a surrogate pair, as a cut-off token leaves, stays as its JSON escape."""
    cells = list(cells)
    try:
        return pa.array(cells, pa.string())
    except UnicodeError:
        return pa.array([cell and cell.encode(errors="backslashreplace") for cell in cells], pa.string())


def value_text(value: object) -> str:
    """A spreadsheet cell or JSON value as text."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours}{str(timedelta(0, rest.seconds, rest.microseconds))[1:]}"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
