"""Keep the rows that have given values, for files that hold several models or splits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from selective.core.arrays import Bools
from selective.core.classes import group_name
from selective.core.concerns import Question, supply
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column
from selective.tables.table import Table
from selective.wording.numbers import listed

_MOST_REMEMBERED = 1000


def kept_rows(batches: Iterable[Table], where: Mapping[str, object]) -> Iterator[Table]:
    """Values match as classes do. The last batch gets a note of how many rows were kept."""
    wanted = {str(column): group_name(value) for column, value in where.items()}
    present: dict[str, dict[str, None]] = {column: {} for column in wanted}
    rows, kept, last = 0, 0, None
    for batch in batches:
        keep = ~batch.blank_rows()
        rows += int(keep.sum())
        for column, value in wanted.items():
            cells = parse_classes(batch.cells[_column(column, batch)])
            if len(present[column]) < _MOST_REMEMBERED:
                present[column] |= dict.fromkeys(cells.present())
            keep &= cells.where_named(value)
        if keep.any():
            if last is not None:
                yield last
            last = batch.take(np.flatnonzero(keep))
            kept += len(last)
    condition = " and ".join(f"{column!r} is {value!r}" for column, value in wanted.items())
    if last is not None:
        yield replace(last, notes=(*last.notes, f"Kept {kept:,} of {rows:,} rows, where {condition}."))
    elif rows:
        values = " ".join(f"{column!r} holds {listed(seen) or 'no values'}." for column, seen in present.items())
        raise Question(f"There is no row where {condition}. {values}", supply("where", "Choose another value"))


def rows_with(table: Table, values: Mapping[str, str]) -> Bools:
    """The same test on a table that has been read, by its own column names."""
    inside = np.ones(len(table), dtype=bool)
    for column, value in values.items():
        inside &= parse_classes(table.cells[column]).where_named(group_name(value))
    return inside


def _column(wanted: str, batch: Table) -> str:
    if (name := find_column(wanted, batch.names)) is None:
        question = f"There is no column {wanted!r} to keep rows by. The columns are {listed(batch.names)}."
        raise Question(question, supply("where", "Name one"))
    batch.require_usable([name])
    return name
