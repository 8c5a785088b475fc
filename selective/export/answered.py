"""A user's table with columns added, as a file or a frame. Its own cells stay as they were."""

import codecs
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from selective.core.decisions import IDK, ZONES
from selective.core.errors import InputError
from selective.export.csv_text import CsvLines
from selective.tables.recognition import JSON_LINES_SUFFIXES
from selective.tables.table import Table

TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
OUTPUT_SUFFIXES = (*TABLE_SUFFIXES, *JSON_LINES_SUFFIXES)
Batches = Iterable[tuple[Table, Mapping[str, pa.ChunkedArray]]]
Records = Iterator[tuple[int, dict[str, Any]]]


def require_suffix_among(suffix: str, suffixes: Sequence[str]) -> None:
    if suffix not in suffixes:
        raise InputError(f"The output's name must end in {', '.join(suffixes)}.")


def write_answered(
    batches: Batches, output: BinaryIO, suffix: str, exact_cells: bool, records: Records | None = None
) -> int:
    """Returns how many cells got the spreadsheet apostrophe. If the batches are a JSON file's, give its `records`."""
    require_suffix_among(suffix, OUTPUT_SUFFIXES)
    if suffix in JSON_LINES_SUFFIXES:
        _write_json_lines(batches, output, records)
        return 0
    if suffix == ".parquet":
        _write_parquet(batches, output)
        return 0
    lines = None
    for batch, added in batches:
        if lines is None:
            # Where semicolons separate, numbers may hold commas.
            lines = CsvLines("\t" if suffix == ".tsv" else ";" if batch.separator == ";" else ",", not exact_cells)
            # Without its mark, a spreadsheet would misread the accents.
            output.write(codecs.BOM_UTF8 if batch.has_byte_order_mark else b"")
            output.write(lines.header([*batch.own_headers, *_free_names(added, batch.own_headers)]))
        if suffix == ".tsv" and batch.verbatim is not None:
            output.write(lines.rows(list(added.values()), batch.verbatim.columns))
        else:
            output.write(lines.rows([*batch.own_columns(), *added.values()]))
    return lines.escaped if lines else 0


def _write_json_lines(batches: Batches, output: BinaryIO, records: Records | None) -> None:
    """A JSON record keeps its own keys, types and nesting."""
    for batch, added in batches:
        own: Iterable[dict[str, Any]]
        if records is None:
            own = batch.own_table().to_pylist()
        else:
            # A key that was read but is gone from the batch holds an earlier run's decision.
            keys = {path[0] for name in batch.names if (path := batch.paths.get(name))}
            gone = {path[0] for path in batch.paths.values() if path} - keys
            wanted = set(batch.lines.tolist())
            kept = (record for line, record in records if line in wanted)
            own = ({key: record[key] for key in record if key not in gone} for record in kept)
        new = pa.table(list(added.values()), _free_names(added, batch.own_headers)).to_pylist()
        for record, decision in zip(own, new, strict=True):
            line = json.dumps(record | decision, ensure_ascii=False, default=str)
            output.write(line.encode(errors="backslashreplace") + b"\n")


def _write_parquet(batches: Batches, output: BinaryIO) -> None:
    with ExitStack() as cleanup:
        writer = None
        for batch, added in batches:
            cells = _appended(batch.own_table(), added)
            writer = writer or cleanup.enter_context(pyarrow.parquet.ParquetWriter(output, cells.schema))
            writer.write_table(cells)


def answered_frame(frame: Any, cells: pa.Table, batches: Batches, replaced: Sequence[str]) -> Any:
    """A new frame of the same library as `frame`. It was read as `cells`, whose rows the batches are."""
    parts = [(batch.lines - 1, pa.table(added)) for batch, added in batches]
    rows = np.concatenate([part[0] for part in parts])
    added = pa.concat_tables(part[1] for part in parts)
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        frame = frame.drop(columns=replaced)
        names = _free_names(added.column_names, list(map(str, frame.columns)))
        return frame.take(rows).assign(**{name: added[index].to_numpy() for index, name in enumerate(names)})
    if polars and isinstance(frame, polars.DataFrame):
        frame = frame.drop(replaced)
        added = added.rename_columns(_free_names(added.column_names, frame.columns))
        return frame[rows].hstack(polars.from_arrow(added))
    kept = (cells if len(rows) == len(cells) else cells.take(rows)).drop_columns(list(replaced))
    return _appended(kept, dict(zip(added.column_names, added.columns, strict=True)))


def earlier_decisions(table: Table) -> list[str]:
    """The columns that the latest earlier run added, known by their names and their values."""

    def latest(name: str) -> str | None:
        chain = (each for each in table.names if re.fullmatch(f"(selective_)*{name}", each))
        return max(chain, key=len, default=None)

    def holds_only(name: str | None, values: Iterable[str]) -> bool:
        cells = {cell.lower() for cell in pc.unique(table.text(name)).to_pylist()} - {""} if name else set()
        return bool(cells) and cells <= set(values)

    accepted, answer, decision = map(latest, ("accepted", "answer", "decision"))
    found = [decision] if holds_only(decision, ZONES) else []
    if accepted and holds_only(accepted, ("true", "false")):
        found.append(accepted)
        refused = pc.equal(pc.utf8_lower(table.text(accepted)), "false")
        follows = answer and table.names.index(answer) == table.names.index(accepted) + 1
        if answer and follows and pc.all(pc.equal(table.text(answer).filter(refused), IDK), min_count=0).as_py():
            found.append(answer)
    return list(filter(None, found))


def _appended(cells: pa.Table, added: Mapping[str, pa.ChunkedArray]) -> pa.Table:
    for name, column in zip(_free_names(added, cells.column_names), added.values(), strict=True):
        cells = cells.append_column(name, column)
    return cells


def _free_names(wanted: Iterable[str], taken: Sequence[str]) -> list[str]:
    used = {name.strip().lower() for name in taken}

    def free(name: str) -> str:
        return free(f"selective_{name}") if name in used else name

    return list(map(free, wanted))
