"""The first steps of every job: from a file or a frame to a table, and from a table to labelled scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from selective.core.classes import group_name
from selective.core.errors import InputError
from selective.inputs.columns import Columns
from selective.inputs.dataset import Dataset, dataset_from_table
from selective.inputs.names import VOCABULARY
from selective.tables.reading import no_progress, read_and_hash
from selective.tables.source import FileOptions, Progress, Source
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording.numbers import plural


class UnknownKeyword(InputError, TypeError):
    """A TypeError too, as for any other function."""


class Reading(NamedTuple):
    """What the user said about a file. The rest is guessed, or taken from a certificate."""

    options: FileOptions = FileOptions()
    columns: Columns = Columns()

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Reading":
        """From the library's keywords, which are the fields of both. None leaves a choice open."""
        about_file, about_columns = ([field.name for field in fields(kind)] for kind in (FileOptions, Columns))
        for name in keywords.keys() - {*about_file, *about_columns}:
            close = get_close_matches(name, [*about_file, *about_columns, "epsilon", "delta", "method"], n=1)
            raise UnknownKeyword(f"There is no keyword {name!r}.{f' Did you mean {close[0]!r}?' if close else ''}")
        given = {name: value for name, value in keywords.items() if value is not None}
        for name in given.keys() & {"fields", "where", "grades", "same_class"}:
            if not isinstance(given[name], Mapping):
                raise InputError(f"{name} must be a dict, not {given[name]!r}.")
        if "where" in given:
            given["where"] = {str(column): group_name(value) for column, value in given["where"].items()}
        return cls(
            FileOptions(**{name: given[name] for name in about_file if name in given}),
            Columns(**{name: given[name] for name in about_columns if name in given}),
        )


@dataclass(frozen=True, eq=False)
class OpenFile:
    name: str
    sha256: str
    options: FileOptions
    table: Table = field(repr=False)

    def labelled(self, given: Columns) -> Dataset:
        return dataset_from_table(self.name, self.sha256, self.table, self.options, given)

    def narrowed(self, values: Mapping[str, str]) -> "OpenFile":
        """Only the rows that have these values."""
        if not values:
            return self
        rows, which = np.flatnonzero(rows_with(self.table, values)), " and ".join(map(_condition, values.items()))
        if not len(rows):
            raise InputError(f"There are no rows where {which}.")
        notes = (*self.table.notes, f"Kept {len(rows):,} of {plural(len(self.table), 'row')}, where {which}.")
        return replace(self, table=replace(self.table.take(rows), notes=notes))


def _condition(item: tuple[str, str]) -> str:
    return f"{item[0]!r} is {item[1]!r}"


def source_of(data: Any) -> Source:
    """`data` is a path, a DataFrame or a Source."""
    return data if isinstance(data, Source) else Source.of(data)


def open_file(data: Any, options: FileOptions, progress: Progress = no_progress) -> OpenFile:
    # The bytes are as large as the table, and are let go on returning.
    source = source_of(data)
    table, sha256 = read_and_hash(source, options, VOCABULARY, progress)
    return OpenFile(source.name, sha256, options, table)


def open_dataset(data: Any, reading: Reading, progress: Progress = no_progress) -> Dataset:
    return open_file(data, reading.options, progress).labelled(reading.columns)
