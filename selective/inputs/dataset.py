"""A file that has been read, and its rows as scores and outcomes. Whatever is made from either keeps its scope."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from selective.core.arrays import Bools
from selective.core.classes import Classes
from selective.core.concerns import Concern, settled_by
from selective.core.conditions import in_words
from selective.core.errors import InputError
from selective.core.groups import split_groups
from selective.core.provenance import Provenance
from selective.core.reading import Columns, FileOptions, Reading
from selective.core.samples.counts import Counts
from selective.core.samples.rows import Rows, checked_rows
from selective.core.samples.units import Sample, sample_of
from selective.inputs.doubts import doubts_about
from selective.inputs.guessing import guess_columns, spare
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled, label_rows
from selective.inputs.names import VOCABULARY
from selective.inputs.places import group_spellings, places_of
from selective.inputs.repeats import fingerprint
from selective.tables.cells import parse_classes
from selective.tables.reading import no_progress, read_and_hash
from selective.tables.source import Progress, Source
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

    def labelled(self, given: Columns, answered: Bools | None = None) -> "Dataset":
        """`answered` marks the rows that a certificate answers, where this file is to test one."""
        table = self.table
        columns, concerns = guess_columns(table, given)
        spare.require_chosen_blindly(columns, self.options.where, table.names)
        labelled = label_rows(table, columns)
        rows = _checked(labelled, columns)
        sample = sample_of(rows)
        # Saying that a value stands for no label is also the word that its rows are like the rest.
        assumed = (*given.assume, "left-out") if given.unlabelled and labelled.ungraded_are_gaps else given.assume
        needed = settled_by(assumed, doubts_about(Preview(table), columns, labelled, sample, answered))
        columns = replace(columns, assume=tuple(dict.fromkeys(columns.assume + needed)))
        return Dataset(self, given, columns, (*concerns, *map(Concern, labelled.warnings)), labelled, rows, sample)

    def of_model(self, column: str, name: str) -> "OpenFile":
        return replace(self.narrowed({column: name}), model=(column, name))

    def narrowed(self, values: Mapping[str, str]) -> "OpenFile":
        """The same file with only the rows that have these values."""
        if not values:
            return self
        rows = np.flatnonzero(rows_with(self.table, values))
        which = in_words(values)
        if not len(rows):
            raise InputError(f"There are no rows where {which}.")
        notes = (*self.table.notes, f"Kept {len(rows):,} of {plural(len(self.table), 'row')}, where {which}.")
        return replace(self, table=replace(self.table.take(rows), notes=notes))


def open_file(data: Any, options: FileOptions, progress: Progress = no_progress) -> OpenFile:
    """`data` is a path, a DataFrame or a Source."""
    # The bytes are as large as the table, and are let go on returning.
    source = Source.of(data)
    table, sha256 = read_and_hash(source, options, VOCABULARY, progress)
    # A file name in another encoding holds characters that no output could carry.
    return OpenFile(source.name.encode(errors="replace").decode(), sha256, options, table)


def open_dataset(data: Any, reading: Reading, progress: Progress = no_progress) -> "Dataset":
    return open_file(data, reading.options, progress).labelled(reading.columns)


@dataclass(frozen=True, eq=False)
class Dataset:
    file: OpenFile
    # What the user said about the columns, and what was made of that.
    given: Columns
    columns: Columns
    concerns: tuple[Concern, ...]
    labelled: Labelled = field(repr=False)
    rows: Rows = field(repr=False)
    sample: Sample = field(repr=False)
    # Of how many candidates it is one. Any certificate from these rows gets only their share of δ.
    rivals: int = 1
    # Whether `correct` says that a row is positive, where it otherwise says that its answer is right.
    for_triage: bool = False

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def table(self) -> Table:
        return self.file.table

    @property
    def counts(self) -> Counts:
        return self.sample.counts

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(concern.text for concern in self.concerns)

    @cached_property
    def groups(self) -> dict[str, Sample]:
        """The sample of each of the groups that the columns ask for."""
        group = self.columns.group
        groups = self.labelled.predictions if group is None else self.classes(group)
        if groups is None:
            raise InputError("The file has no predictions to group by.")
        return split_groups(self.rows, groups)

    @cached_property
    def other_scores(self) -> tuple[str, ...]:
        return tuple(spare.other_scores(self._preview, self.columns))

    @cached_property
    def group_columns(self) -> tuple[str, ...]:
        """The columns that a rule may group by, the likeliest first."""
        return tuple(spare.group_columns(self._preview, self.columns))

    @cached_property
    def _preview(self) -> Preview:
        return Preview(self.table)

    @cached_property
    def provenance(self) -> Provenance:
        columns, file, table = self.columns, self.file, self.table
        read = [columns.score, *columns.per_class, columns.prediction, columns.group, file.model and file.model[0]]
        grouping = columns.prediction if columns.group_by_prediction else columns.group
        return Provenance(
            name=file.name,
            sha256=file.sha256,
            rows_left_out=self.labelled.left_out,
            options=file.options,
            columns=columns,
            model=file.model,
            rivals=self.rivals,
            places=places_of(table, dict.fromkeys(filter(None, read))),
            group_spellings=group_spellings(table.cells[grouping]) if grouping else {},
            decimal=table.decimal,
            fingerprint=fingerprint(self.labelled),
            score_range=(float(self.rows.scores.min()) + 0.0, float(self.rows.scores.max()) + 0.0),
        )

    def classes(self, column: str) -> Classes:
        return parse_classes(self.table.cells[column]).select(self.labelled.kept)

    def among(self, rivals: int) -> "Dataset":
        """The same rows as one of several candidates, which are all measured alike."""
        if rivals == 1:
            return self
        labelled = self.labelled
        rows = replace(self.rows.as_candidate(), unscored=labelled.unscored, unscored_weight=labelled.unscored_weight)
        return replace(
            self, columns=replace(self.columns, weight_by_score=False), rows=rows, sample=sample_of(rows), rivals=rivals
        )

    def grouped_by(self, column: str | None) -> "Dataset":
        """The same rows in the groups of one of `group_columns`, or with None of the predicted class."""
        return replace(self, columns=replace(self.columns, group=column, group_by_prediction=column is None))

    def read_again(self, source: Source, reading: Reading) -> "Dataset":
        """Its file by another reading, for the same model and with the same share of δ."""
        file = self.file
        if reading.options != file.options:
            whole = open_file(source, reading.options)
            file = whole.of_model(*file.model) if file.model else whole
        return file.labelled(reading.columns).among(self.rivals)

    def with_concerns(self, *concerns: Concern) -> "Dataset":
        return replace(self, concerns=(*concerns, *self.concerns))


def _checked(labelled: Labelled, columns: Columns) -> Rows:
    weights, clusters, judge = labelled.collection
    return checked_rows(
        labelled.scores,
        labelled.correct,
        counts=labelled.counts,
        lower_is_better=bool(columns.lower_is_better),
        partial_credit=columns.partial_credit,
        weights=weights,
        weights_by_score=columns.weight_by_score,
        max_weight=columns.max_weight,
        clusters=clusters,
        max_cluster_size=columns.max_cluster_size,
        judge=judge,
    )
