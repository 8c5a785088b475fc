"""JSON Lines, and JSON documents that hold a list of objects."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TextIO

import msgspec
import numpy as np

from selective.core.arrays import Ints
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.expressions import FAILURES
from selective.tables.fields import Fields, checked
from selective.tables.limits import require_rows
from selective.tables.recognition import JSON_LINES_SUFFIXES
from selective.tables.records import RecordColumns
from selective.tables.source import Progress, Source
from selective.tables.suggestions import quoted_key
from selective.tables.table import Table
from selective.wording.numbers import listed

_BATCH_CHARACTERS = 2**20
# Enough to tell whether an object's keys are data.
_FEWEST_LINES = 200
_BATCH_ROWS = 10_000
_FEWEST_KEYED = 10
_decode = msgspec.json.Decoder().decode


class _Batch(NamedTuple):
    records: list[Any]
    lines: Ints
    unit: str
    notes: tuple[str, ...] = ()


def read_json(source: Source, options: FileOptions, progress: Progress) -> Iterator[Table]:
    """One table, since any line may bring a new key."""
    columns = RecordColumns()
    fields = Fields(options.fields)
    lines = []
    with source.open_text(options.encoding) as file:
        for batch in _batches(file, options, source.name.lower().endswith(JSON_LINES_SUFFIXES)):
            if set(map(type, batch.records)) - {dict}:
                line = next(line for record, line in zip(*batch[:2], strict=True) if not isinstance(record, dict))
                raise InputError(f'Item {line:,} is not a JSON object such as {{"score": 0.9, "correct": true}}.')
            require_rows(columns.rows + len(batch.records))
            columns.add(batch.records)
            fields.add(batch.records)
            lines.append(batch.lines)
            progress(source.share_read(file))
    if found := columns.by_path():
        table = Table.of_paths(list(found.values()), list(found), np.concatenate(lines), decimal=options.decimal)
        yield fields.appended_to(replace(table, unit=batch.unit, notes=(*batch.notes, *columns.notes())))


def records_of(source: Source, options: FileOptions) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record as it is, with the line that `read_json` gives it."""
    with source.open_text(options.encoding) as file:
        for batch in _batches(file, options, source.name.lower().endswith(JSON_LINES_SUFFIXES)):
            yield from zip(batch.lines.tolist(), batch.records, strict=True)


def _batches(file: TextIO, options: FileOptions, named_as_lines: bool) -> Iterator[_Batch]:
    """A saved rule brings its `rows` to every file, so they are ignored where they find nothing among plain records."""
    find = checked(options.rows, "the rows") if options.rows is not None else lambda document: None
    if _is_document(file, named_as_lines):
        documents = _documents(file.read().removeprefix("\ufeff"))
    else:
        batches = (batch for batch in _line_batches(file) if batch.records)
        first = list(itertools.islice(batches, 1))
        if not first or not _chosen(first[0].records[:100], find):
            yield from itertools.chain(first, batches)
            return
        documents = [record for batch in itertools.chain(first, batches) for record in batch.records]
    chosen = _chosen(documents, find)
    records, notes = (chosen, ()) if chosen else _found_records(documents, options.rows)
    for start in range(0, len(records), _BATCH_ROWS):
        part = records[start : start + _BATCH_ROWS]
        yield _Batch(part, start + 1 + np.arange(len(part)), "row", notes)


def _is_document(file: TextIO, named_as_lines: bool) -> bool:
    filled = (text for line in file if (text := line.strip("\ufeff \t\r\n")))
    first, second = next(filled, ""), next(filled, "")
    file.seek(0)
    # A first line that is cut short is no document if a whole record follows it.
    runs_on = first.startswith("{") and not first.endswith("}") and not second.startswith('{"')
    return first.startswith("[") or first.endswith("[") or (runs_on if second else not named_as_lines)


def _line_batches(file: TextIO) -> Iterator[_Batch]:
    first = 1
    while lines := [*itertools.islice(file, _FEWEST_LINES), *file.readlines(_BATCH_CHARACTERS)]:
        try:
            records = list(map(_decode, lines))
            numbers = first + np.arange(len(lines))
        except msgspec.DecodeError:
            stripped = enumerate((line.strip("\ufeff \t\r\n") for line in lines), first)
            kept = {number: text for number, text in stripped if text and not text.startswith(("#", "//", "```"))}
            records = [_parsed_line(*item) for item in kept.items()]
            numbers = np.array(list(kept), np.int64)
        yield _Batch(records, numbers, "line")
        first += len(lines)


def _parsed_line(number: int, text: str) -> Any:
    with suppress(msgspec.DecodeError):
        return _decode(text)
    try:
        # Only Python's own parser takes the NaN and Infinity that Python writes.
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{_invalid(error, number)} JSON Lines has one whole object on each line.") from None


def _documents(text: str) -> list[Any]:
    """Usually one, but indented objects may follow each other."""
    documents, position, decoder = [], 0, json.JSONDecoder()
    while found := re.compile(r"\S").search(text, position):
        try:
            document, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise InputError(_invalid(error, error.lineno)) from None
        documents.append(document)
    return documents


def _invalid(error: json.JSONDecodeError, line: int) -> str:
    return f"Line {line:,} is not valid JSON ({error.msg}, at character {error.colno:,})."


def _chosen(documents: list[Any], find: Callable[[Any], Any]) -> list[Any]:
    with suppress(*FAILURES):
        records = _flattened(value for value in map(find, documents) if value is not None)
        if any(isinstance(record, dict) for record in records):
            return records
    return []


def _found_records(documents: list[Any], tried: str | None) -> tuple[list[Any], tuple[str, ...]]:
    lists = dict(_lists_of_objects(documents[0])) if len(documents) == 1 else {}
    if not lists and len(documents) == 1 and (keyed := next(_keyed_records(documents[0]), None)):
        remedy = Remedy("Each of them is a row", {"rows": keyed})
        raise Question("This document keeps its records under their ids, and not in a list.", remedy)
    if not lists:
        return _flattened(documents), ()
    if len(lists) > 1 or tried is not None:
        failed = "" if tried is None else f"{tried!r} finds no list of objects. "
        raise Question(
            f"{failed}Which list holds the rows? The candidates are {listed(lists)}.", supply("rows", "Name one")
        )
    ((path, records),) = lists.items()
    return records, (f"The rows are the list {path!r}.",)


def _keyed_records(value: Any, path: str = "") -> Iterator[str]:
    """The expression for each object whose many values are all objects."""
    if not isinstance(value, dict):
        return
    if len(value) >= _FEWEST_KEYED and all(isinstance(inner, dict) for inner in value.values()):
        yield f"values({path or '@'})"
    for key, inner in value.items():
        yield from _keyed_records(inner, f"{path}.{quoted_key(key)}".removeprefix("."))


def _flattened(values: Iterable[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _lists_of_objects(value: Any, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Yields each list with the expression that finds it."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        path = prefix + quoted_key(key)
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield path, inner
        yield from _lists_of_objects(inner, f"{path}.")
