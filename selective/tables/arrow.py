"""The formats whose columns have types: Parquet, frames and npz. Each nested field, and each array, is a column."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from numpy.typing import NDArray

from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.frames import without_views
from selective.tables.headers import squashed
from selective.tables.limits import require_bytes, require_columns, require_rows
from selective.tables.source import Progress, Source
from selective.tables.table import Table, value_text

_BATCH_BYTES = 2**24
_MOST_BATCH_ROWS = 2**17
_CLASS_LISTS = {"classes", "classnames", "labelnames", "targetnames"}


def read_frame(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    yield _flat_table(source.content, 1, options)


def _flat_table(stored: pa.Table, first_row: int, options: FileOptions) -> Table:
    stored = without_views(stored)
    named = zip(stored.column_names, stored.columns, strict=True)
    leaves = [leaf for name, column in named for leaf in _leaves((name,), column)]
    paths, columns = [path for path, _ in leaves], [column for _, column in leaves]
    lines = np.arange(first_row, first_row + (len(stored) if leaves else 0))
    return Table.of_paths(columns, paths, lines, decimal=options.decimal, stored=stored)


def _leaves(path: tuple[str, ...], column: pa.ChunkedArray) -> Iterator[tuple[tuple[str, ...], pa.ChunkedArray]]:
    if pa.types.is_struct(column.type):
        for field, inner in zip(column.type, column.flatten(), strict=True):
            yield from _leaves((*path, field.name), inner)
    else:
        yield path, column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def require_small_parquet(source: Source, options: FileOptions) -> None:
    with source.open() as file:
        metadata = pyarrow.parquet.read_metadata(file)
    if not options.where:
        require_rows(metadata.num_rows)
    require_bytes(_unpacked_size(metadata), "The unpacked file")


def read_parquet(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    with source.open() as raw:
        file = pyarrow.parquet.ParquetFile(raw, buffer_size=2**20, pre_buffer=False)
        require_columns(file.metadata.num_columns)
        rows, done = file.metadata.num_rows, 0
        batch_rows = min(max(1024, _BATCH_BYTES * rows // max(_unpacked_size(file.metadata), 1)), _MOST_BATCH_ROWS)
        for batch in file.iter_batches(batch_rows):
            stored = _with_range_index(pa.table(batch), done, rows)
            progress((done + len(batch)) / max(rows, 1))
            yield _flat_table(stored, done + 1, options)
            done += len(batch)


def _with_range_index(stored: pa.Table, first: int, rows: int) -> pa.Table:
    """An index of evenly spaced numbers is kept in the metadata alone. If it says anything, it becomes a column."""
    described = stored.schema.pandas_metadata or {}
    index = next(iter(described.get("index_columns", ())), None)
    if not isinstance(index, dict) or len(range(index["start"], index["stop"], index["step"])) != rows:
        return stored
    if index["name"] is None or (name := str(index["name"])) in stored.column_names:
        return stored
    column = {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    described |= {"index_columns": [name], "columns": [*described["columns"], column]}
    values = index["start"] + index["step"] * np.arange(first, first + len(stored))
    metadata = stored.schema.metadata | {b"pandas": json.dumps(described)}
    return stored.append_column(name, pa.array(values)).replace_schema_metadata(metadata)


def _unpacked_size(metadata: pyarrow.parquet.FileMetaData) -> int:
    return sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))


def read_npz(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    arrays, notes = {}, []
    with source.open() as file, np.load(file, allow_pickle=False) as archive:
        for done, name in enumerate(archive.files, 1):
            try:
                array = np.asarray(archive[name])
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                notes.append(f"The array {name!r} was skipped: it holds pickled objects, which are never loaded.")
                continue
            if array.ndim in (1, 2) and array.size and array.dtype.kind in "biufUS":
                arrays[name] = array[:, 0] if array.shape[1:] == (1,) else array
            progress(done / len(archive.files))
    widths = {array.shape[1] for array in arrays.values() if array.ndim == 2}
    lists = [name for name, array in arrays.items() if squashed(name) in _CLASS_LISTS and len(array) in widths]
    class_names = tuple(map(value_text, _array_column(arrays.pop(lists[0])).to_pylist())) if lists else ()
    if not arrays:
        raise InputError(" ".join(["The archive has no array of numbers or text with one row per example.", *notes]))
    rows = max(map(len, arrays.values()))
    require_rows(rows)
    require_columns(max(widths, default=1))
    if shorter := [name for name, array in arrays.items() if len(array) != rows]:
        notes.append(f"Arrays with fewer than {rows:,} rows were skipped: {shorter}.")
    kept = {name: _array_column(array) for name, array in arrays.items() if name not in shorter}
    yield Table.of(list(kept.values()), list(kept), np.arange(1, rows + 1), class_names=class_names, notes=tuple(notes))


def _array_column(array: NDArray[Any]) -> pa.Array:
    flat = np.ascontiguousarray(array, array.dtype.newbyteorder("=")).ravel()
    values = pa.array(np.char.decode(flat, "utf-8") if flat.dtype.kind == "S" else flat)
    return values if array.ndim == 1 else pa.FixedSizeListArray.from_arrays(values, array.shape[1])
