"""A file that has been read, labelled and sorted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from selective.core.arrays import Ints
from selective.core.classes import Classes
from selective.core.errors import InputError
from selective.core.groups import split_groups
from selective.core.samples.counts import Counts
from selective.core.samples.rows import Rows, checked_rows
from selective.core.samples.units import Sample, sample_of
from selective.inputs.assumptions import broken_assumptions
from selective.inputs.columns import Columns
from selective.inputs.concerns import Concern
from selective.inputs.guessing import guess_columns, spare
from selective.inputs.guessing.preview import Preview
from selective.inputs.guessing.spare import require_chosen_blindly
from selective.inputs.labelling import Labelled, label_rows
from selective.inputs.names import VOCABULARY
from selective.tables.cells import parse_classes
from selective.tables.reading import read_and_hash
from selective.tables.source import FileOptions, Source
from selective.tables.table import Table


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    sha256: str
    options: FileOptions
    columns: Columns
    concerns: tuple[Concern, ...]
    table: Table = field(repr=False)
    labelled: Labelled = field(repr=False)
    rows: Rows = field(repr=False)
    sample: Sample = field(repr=False)

    @property
    def counts(self) -> Counts:
        return self.sample.counts

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.concerns))

    @cached_property
    def other_scores(self) -> tuple[str, ...]:
        return tuple(spare.other_scores(self._preview, self.columns))

    def group_columns(self) -> list[str]:
        """The columns that a rule may group by, the likeliest first."""
        return list(self._group_columns)

    @cached_property
    def _group_columns(self) -> list[str]:
        return spare.group_columns(self._preview, self.columns)

    @cached_property
    def _preview(self) -> Preview:
        return Preview(self.table)

    def binary(self, positive_class: str | None = None) -> "Dataset":
        """The same rows with the positive class's score, and `labelled.correct` true where that is the label."""
        was = self.columns
        given = replace(was, positive_only=True, prediction=None, correct=None, wrong=None, group_by_prediction=False)
        if positive_class is not None and positive_class != was.positive_class:
            given = replace(given, positive_class=positive_class)
        if was.per_class:
            given = replace(given, score=None, lower_is_better=None)
        elif not was.positive_only:
            given = replace(given, lower_is_better=False)
        return dataset_from_table(self.name, self.sha256, self.table, self.options, given)

    def group_counts(self, columns: Columns) -> dict[str, Sample]:
        """The sample of each of the groups that `columns` asks for."""
        groups = self.labelled.predictions if columns.group is None else self.classes(columns.group)
        if groups is None:
            raise InputError("The file has no predictions to group by.")
        return split_groups(self.rows, *groups)

    def classes(self, column: str) -> Classes:
        return parse_classes(self.table.cells[column]).select(self.labelled.kept)

    def confident_errors(self, threshold: float, most: int) -> tuple[Table, Ints]:
        """The most confident rows with an error that the threshold accepts, and their order, most confident first."""
        rows = self.labelled
        oriented: Any = self.counts.flip(rows.scores)
        has_error = rows.correct < (1 if rows.counts is None else rows.counts)
        wrong = np.flatnonzero(has_error & (oriented >= self.counts.flip(threshold)))
        if len(wrong) > most:
            wrong = np.sort(wrong[np.argpartition(-oriented[wrong], most)[:most]])
        return self.table.take(np.flatnonzero(rows.kept)[wrong]), np.argsort(-oriented[wrong], kind="stable")


def load_dataset(source: Source, options: FileOptions, given: Columns) -> Dataset:
    table, sha256 = read_and_hash(source, options, VOCABULARY)
    return dataset_from_table(source.name, sha256, table, options, given)


def dataset_from_table(name: str, sha256: str, table: Table, options: FileOptions, given: Columns) -> Dataset:
    columns, concerns = guess_columns(table, given)
    require_chosen_blindly(columns, options.where, table.names)
    labelled = label_rows(table, columns)
    rows = _checked(labelled, columns)
    concerns += [*map(Concern, labelled.warnings), *broken_assumptions(Preview(table), columns, labelled)]
    # A file name in another encoding holds characters that no output could carry.
    name = name.encode(errors="replace").decode()
    return Dataset(name, sha256, options, columns, tuple(concerns), table, labelled, rows, sample_of(rows))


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
