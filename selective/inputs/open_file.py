"""A file that has been read: the model's rows, with any labels kept apart. Its parts keep its scope."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from selective.core.arrays import Ints
from selective.core.conditions import both, column_and_operator, in_words
from selective.core.errors import InputError
from selective.core.reading import OUTCOME_ROLES, Columns, FileOptions, Reading
from selective.inputs.labels import Labels, Roles
from selective.inputs.sheet import Sheet, outcome_of
from selective.tables.headers import find_column
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording.numbers import plural


@dataclass(frozen=True, eq=False)
class OpenFile:
    name: str
    sha256: str
    # The conditions in `where` have been applied to the table.
    options: FileOptions
    table: Table = field(repr=False)
    # Of several models stacked in the file: the column that names them, and the one whose rows the table holds.
    model: tuple[str, str] | None = None
    # The truth's side, if it is apart from the rows, and the sheets that it is on.
    labels: Labels | None = field(default=None, repr=False)
    sheets: tuple[Sheet, ...] = field(default=(), repr=False)
    # Once the outcome has been put beside the rows: its roles. Until then the table is the model's side alone.
    outcome: Roles | None = None
    # Of several files, those that were given a second time.
    twice: tuple[str, ...] = ()

    @property
    def sheet(self) -> Sheet | None:
        return self.sheets[0] if len(self.sheets) == 1 else None

    @property
    def is_drawn(self) -> bool:
        """Whether all its labels are on sheets."""
        return self.labels is not None and self.labels.is_drawn

    @property
    def is_sheets(self) -> bool:
        """Whether its rows are those of sheets, and not of a log that sheets only label."""
        return self.labels is not None and self.labels.carries_rows

    @property
    def added_columns(self) -> list[str]:
        """Those that only the labels have."""
        return [name for name in self.labels.own if not find_column(name, self.table.names)] if self.labels else []

    @property
    def whole(self) -> Table:
        """Both sides, for showing and choosing columns. Nothing is read from it."""
        if self.labels is None:
            return self.table
        return self.table.with_columns({name: self.labels.table.cells[name] for name in self.added_columns})

    def with_outcome(self, given: Columns) -> "OpenFile":
        """Puts the outcome beside the rows, if it comes from labels."""
        labels, rows = self.labels, self.table
        if labels is None or self.outcome is not None:
            return self
        labels.require_the_models(rows, [given.score, given.prediction, given.group, *given.per_class])
        if given.outcome:
            outcome = labels.named_outcome(rows, given)
        elif labels.is_drawn:
            outcome = outcome_of(self.sheets, labels, rows, self.sheets[0].known(given))
        else:
            outcome = labels.guessed_outcome(rows, given, labels.started())
        table, outcome = labels.beside(rows, given, outcome)
        return replace(self, table=table, outcome=outcome)

    def known(self, given: Columns) -> Columns:
        """`given`, with what the labels and a sheet's design say where it leaves that open."""
        known = self.sheet.known(given) if self.sheet else given
        said = Reading(columns=known).keywords
        roles = {
            name: value for name, value in (self.outcome or {}).items() if name in OUTCOME_ROLES or name not in said
        }
        return Reading.of(said | roles).columns

    @property
    def assumed(self) -> tuple[str, ...]:
        """What was assumed when its sheets were drawn."""
        return tuple(dict.fromkeys(kind for sheet in self.sheets for kind in sheet.record.assumed))

    def of_model(self, column: str, name: str) -> "OpenFile":
        return replace(self.narrowed({column: name}), model=(column, name))

    def narrowed(self, values: Mapping[str, str]) -> "OpenFile":
        """The same file with only the rows that have these values."""
        if not values:
            return self
        if self.labels:
            self.labels.require_the_models(self.table, (column_and_operator(key)[0] for key in values))
        rows = np.flatnonzero(rows_with(self.table, values))
        which = in_words(values)
        if not len(rows):
            raise InputError(f"There are no rows where {which}.")
        notes = (*self.table.notes, f"Kept {len(rows):,} of {plural(len(self.table), 'row')}, where {which}.")
        part = self.take(rows)
        return replace(part, table=replace(part.table, notes=notes))

    def take(self, rows: Ints) -> "OpenFile":
        sheets = tuple(sheet.take(rows) for sheet in self.sheets)
        return replace(self, table=self.table.take(rows), labels=self.labels and self.labels.take(rows), sheets=sheets)

    @property
    def saved_options(self) -> FileOptions:
        """The options that a certificate records. A sheet adds those of its pool."""
        options = self.options
        if self.labels:
            options = replace(options, labels=self.labels.name, on=self.labels.on)
        if self.sheet:
            pool = self.sheet.reading.options
            options = replace(
                options,
                rows=options.rows or pool.rows,
                fields=pool.fields | options.fields,
                where=both(pool.where, options.where),
            )
        return options
