"""A pandas, Polars or Arrow frame as an Arrow table. Neither pandas nor Polars is imported for it."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from selective.core.errors import InputError
from selective.tables.limits import has_open_keys
from selective.tables.table import text_array, value_text


def arrow_table(frame: Any) -> pa.Table:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        return _from_pandas(frame)
    if hasattr(frame, "__arrow_c_stream__") or hasattr(frame, "to_arrow"):
        # A single column has these too, and is refused here.
        with suppress(pa.ArrowException, TypeError, ValueError):
            return without_views(pa.table(frame.to_arrow() if hasattr(frame, "to_arrow") else frame))
    raise InputError(f"The data must be a file's path or a pandas, Polars or Arrow frame, not {type(frame).__name__}.")


def frame_sha256(table: pa.Table) -> str:
    """Hashes the names, types and values, however they are cut into chunks."""
    digest = hashlib.sha256()
    for name, column in zip(table.column_names, table.columns, strict=True):
        single = pa.table([column], [name]).combine_chunks()
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, single.schema) as writer:
            writer.write_table(single)
        digest.update(sink.getvalue())
    return digest.hexdigest()


def without_views(table: pa.Table) -> pa.Table:
    """The same values in types that Arrow can compute with."""
    for position, field in enumerate(table.schema):
        if (plain := _plain_type(field.type)) != field.type:
            try:
                column = table.column(position).cast(plain)
            except pa.ArrowNotImplementedError:
                column = pa.array(table.column(position).to_pylist(), plain)
            table = table.set_column(position, field.with_type(plain), column)
    return table


def _plain_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_plain_type(field.type)) for field in kind])
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _plain_type(kind.value_type), kind.ordered)
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        inner = _plain_type(kind.value_type)
        return kind if inner == kind.value_type else pa.large_list(inner)
    return {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(kind, kind)


def _from_pandas(frame: Any) -> pa.Table:
    named = [(_name(label), column) for label, column in frame.items()]
    taken = {name for name, _ in named}
    for level, label in reversed(list(enumerate(frame.index.names))):
        values = frame.index.get_level_values(level)
        name = "index" if label is None else _name(label)
        # Unnamed whole numbers are only positions.
        if (label is not None or values.dtype.kind not in "iu") and name not in taken:
            named.insert(0, (name, values.to_series()))
    return pa.table([_column(series) for _, series in named], [name for name, _ in named])


def _name(label: object) -> str:
    parts: Sequence[object] = label if isinstance(label, tuple) else [label]
    return ".".join(filter(None, map(value_text, parts)))


def _column(series: Any) -> pa.Array:
    """What has no one Arrow type becomes text, as it would in a file."""
    objects = [value for value in series.iloc[:1000] if isinstance(value, dict)] if series.dtype == object else []
    # Arrow would turn True beside 0.9 into 1.0.
    kinds = set(map(type, series.dropna())) if series.dtype == object else set()
    mixes_truth_values = bool(kinds & {bool, np.bool_}) and bool(kinds - {bool, np.bool_})
    if not has_open_keys(objects) and not mixes_truth_values:
        with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
            column = pa.array(series, from_pandas=True)
            # Periods and intervals would show as their inner numbers.
            if not isinstance(getattr(column.type, "value_type", column.type), pa.BaseExtensionType):
                return column
    values = (value.tolist() if isinstance(value, np.ndarray | np.generic) else value for value in series)
    cells = zip(values, series.isna(), strict=True)
    return text_array(None if missing else value_text(value) for value, missing in cells)
