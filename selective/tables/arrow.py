"""Typed columns from Parquet or a frame, with a column for each nested field."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from selective.core.reading import FileOptions
from selective.tables.frames import without_views
from selective.tables.headers import Vocabulary
from selective.tables.source import Progress, Source
from selective.tables.table import Table


def read_frame(source: Source, options: FileOptions, vocabulary: Vocabulary, progress: Progress) -> Iterator[Table]:
    yield flat_table(source.content, 1, options)


def flat_table(stored: pa.Table, first_row: int, options: FileOptions) -> Table:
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
