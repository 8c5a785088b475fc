"""Several files as one table, such as a log that comes as a file a week."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from selective.core.arrays import Ints
from selective.core.errors import InputError
from selective.tables.headers import find_column
from selective.tables.limits import require_rows
from selective.tables.table import Table, as_text
from selective.wording.numbers import listed


def stacked_files(files: Sequence[tuple[str, Table]]) -> Table:
    """Columns are matched by name, however it is spelled. One that a file lacks is blank there."""
    require_rows(sum(len(table) for _, table in files))
    marks = {table.decimal: name for name, table in files if table.decimal}
    if len(marks) > 1:
        raise InputError(f"{marks[',']} has decimal commas and {marks['.']} has points. Save them alike.")
    first = files[0][1]
    names = list(first.names)
    for _, table in files[1:]:
        names += [name for name in table.names if not find_column(name, names)]
    columns = {name: _column([table for _, table in files], name) for name in names}
    offsets = np.cumsum([0, *(table.lines.max() for _, table in files[:-1])]).tolist()
    gaps = [
        f"{file} lacks {listed(lacking, 3)}."
        for file, table in files
        if (lacking := [name for name in names if not find_column(name, table.names)])
    ]
    whole = replace(
        first,
        cells=pa.table({name: columns[name] for name in first.names}),
        lines=np.concatenate([table.lines + offset for (_, table), offset in zip(files, offsets, strict=True)]),
        files=tuple((name, offset) for (name, _), offset in zip(files, offsets, strict=True)),
        decimal=next(iter(marks), None),
        sheet=next((table.sheet for _, table in files if table.sheet), None),
        notes=(*dict.fromkeys(note for _, table in files for note in table.notes), *gaps[:3]),
        unusable={name: why for _, table in files for name, why in table.unusable.items()},
        placeholders=None,
    )
    return whole.with_columns({name: columns[name] for name in names[len(first.names) :]})


def _column(tables: Sequence[Table], name: str) -> pa.ChunkedArray:
    found = [table.cells[own] if (own := find_column(name, table.names)) else None for table in tables]
    if len({part.type for part in found if part is not None}) > 1:
        found = [None if part is None else as_text(part) for part in found]
    kind = next(part.type for part in found if part is not None)
    parts = (
        part.chunks if part is not None else [pa.nulls(len(table), kind)]
        for part, table in zip(found, tables, strict=True)
    )
    return pa.chunked_array([chunk for chunks in parts for chunk in chunks], kind)


def file_numbers(table: Table) -> Ints:
    """Which of `table.files` each row is from."""
    return np.searchsorted([offset for _, offset in table.files] or [0], table.lines) - 1
