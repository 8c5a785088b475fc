"""A file's rows as scores and outcomes, once every doubt about them is answered."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from selective.core.arrays import Bools
from selective.core.classes import Classes
from selective.core.concerns import Concern, settled_by
from selective.core.errors import InputError
from selective.core.provenance import Provenance, columns_read
from selective.core.reading import Columns, Reading
from selective.core.samples.counts import Counts
from selective.core.samples.draw import Draw
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.rows import Rows, checked_rows
from selective.core.samples.suspicion import none_wrong
from selective.core.samples.units import sample_of
from selective.core.sheet import SheetDesign
from selective.inputs.blocks import doubtful_labels
from selective.inputs.doubts import doubts_about
from selective.inputs.guessing import spare
from selective.inputs.guessing.preview import Preview
from selective.inputs.labelling import Labelled
from selective.inputs.open_file import OpenFile
from selective.inputs.partly import (
    read_rows,
    within_the_design,
)
from selective.inputs.places import group_spellings, places_of
from selective.inputs.repeats import fingerprint
from selective.inputs.scoring import groups_of
from selective.inputs.sheet import score_identity
from selective.inputs.sides import open_file
from selective.inputs.unevenness import unlike_rounds, unlike_the_rest
from selective.tables.cells import parse_classes
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Source
from selective.tables.table import Table


class Purpose(NamedTuple):
    """What labelled rows are read for, where that bears on the doubts about them."""

    # Whether each claim is within one group, so that the mix of groups plays no part.
    within_groups: bool = False
    # To test a certificate: the rows that it answers, and any that need no label.
    answered: Bools | None = None
    unlabelled: Bools | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(LabelledRows):
    """A file's labelled rows. Those of a sheet are its complete rounds."""

    file: OpenFile
    # The model's side with the outcome.
    table: Table = field(repr=False)
    # What the user said about the columns, and what was made of that.
    given: Columns
    columns: Columns
    concerns: tuple[Concern, ...]
    labelled: Labelled = field(repr=False)
    # Whether `correct` says that a row is positive, where it otherwise says that its answer is right.
    for_triage: bool = False

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def counts(self) -> Counts:
        return self.sample.counts

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(concern.text for concern in self.concerns)

    @property
    def design(self) -> SheetDesign | None:
        return self.draw.design

    def with_its_groups(self) -> "Dataset":
        """Adds each row's group, if the columns ask for groups."""
        columns = self.columns
        if not columns.grouped:
            return self
        own = self.classes(columns.group) if columns.group else self.labelled.predictions
        others = None
        if self.draw.unlabelled is not None:
            others = groups_of(self.table.take(self.labelled.unlabelled), columns)
        if own is None:
            raise InputError("The file has no predictions to group by.")
        return replace(self, row_groups=own, unlabelled_groups=others)

    @cached_property
    def earlier_looks(self) -> tuple["Dataset", ...]:
        design, sheet = self.design, self.file.sheet
        if not (design and sheet):
            return ()
        found = []
        for look in range(1, design.look):
            inside = (sheet.rounds > 0) & (sheet.rounds <= look)
            labelled = self.labelled.only(inside)
            if 0 < len(labelled.scores) < len(self.labelled.scores):
                unscored = int((inside & ~labelled.kept).sum())
                labelled = replace(labelled, left_out=unscored, unscored=unscored, unscored_weight=unscored)
                rows = _checked(labelled, self.columns, replace(design, look=look, deleted=len(sheet.deleted(look))))
                found.append(replace(self, labelled=labelled, rows=rows, sample=sample_of(rows)).with_its_groups())
        return tuple(found)

    def at_look(self, design: SheetDesign | None) -> "Dataset":
        """The rows behind a result with that design, since an earlier look may have won."""
        looks = (each for each in self.earlier_looks if each.design and design and each.design.look == design.look)
        return next(looks, self)

    @cached_property
    def other_scores(self) -> tuple[str, ...]:
        return tuple(spare.other_scores(self._preview, self.columns))

    @cached_property
    def group_columns(self) -> tuple[str, ...]:
        """The columns that a rule may group by, the likeliest first."""
        return tuple(name for name in spare.group_columns(self._preview, self.columns) if name in self.file.table.names)

    @cached_property
    def telling_column(self) -> str | None:
        """One whose groups differ greatly in how often they are wrong."""
        return spare.telling_column(self._preview, self.columns, self.group_columns)

    @cached_property
    def _preview(self) -> Preview:
        return Preview(self.table)

    @cached_property
    def provenance(self) -> Provenance:
        columns, file, table = self.columns, self.file, self.table
        grouping = columns.prediction if columns.group_by_prediction else columns.group
        return Provenance(
            name=file.name,
            sha256=file.sha256,
            rows_left_out=self.labelled.left_out + (file.sheet.record.left_out if file.sheet else 0),
            options=file.saved_options,
            columns=replace(columns, weight_by_score=False) if self.rivals > 1 else columns,
            model=file.model,
            rivals=self.rivals,
            places=places_of(table, columns_read(columns, file.model)),
            group_spellings=group_spellings(table.cells[grouping]) if grouping else {},
            decimal=table.decimal,
            fingerprint=fingerprint(self.labelled),
            score_range=self._score_range(),
        )

    def _score_range(self) -> tuple[float, float]:
        """A sheet's is its pool's."""
        ends = [float(self.rows.scores.min()), float(self.rows.scores.max())]
        if (sheet := self.file.sheet) and score_identity(self.columns) == sheet.record.drawn_by:
            ends += sheet.record.score_range or ()
        return min(ends) + 0.0, max(ends) + 0.0

    def classes(self, column: str) -> Classes:
        return parse_classes(self.table.cells[column]).select(self.labelled.kept)

    def _as_candidate(self) -> Rows:
        """Rows without this candidate's score count against its coverage, so that all are measured alike."""
        rows, labelled = super()._as_candidate(), self.labelled
        if not labelled.unscored:
            return rows
        draw = replace(rows.draw, unscored=labelled.unscored, unscored_weight=labelled.unscored_weight)
        return replace(rows, draw=draw)

    def grouped_by(self, column: str | None) -> "Dataset":
        """The same rows in the groups of one of `group_columns`, or with None of the predicted class."""
        columns = replace(self.columns, group=column, group_by_prediction=column is None)
        return replace(self, columns=columns).with_its_groups()

    def read_again(self, source: Source, reading: Reading) -> "Dataset":
        """Its file by another reading, for the same model and with the same share of δ."""
        file = self.file
        if reading.options != file.options:
            whole = open_file(source, reading.options)
            file = whole.of_model(*file.model) if file.model else whole
        return dataset_of(file, reading.columns).among(self.rivals)

    def fit_to_certify(self) -> "Dataset":
        """A small file with no wrong row is in doubt only once a claim rests on it. Under five rows, none is of use."""
        doubt = None if self.for_triage else none_wrong(self.sample, fewest=5)
        if doubt is None or doubt.kind in self.columns.assume:
            return self
        needed = settled_by(self.given.assume, [doubt])
        return replace(self, columns=replace(self.columns, assume=(*self.columns.assume, *needed)))

    def with_concerns(self, *concerns: Concern) -> "Dataset":
        return replace(self, concerns=(*concerns, *self.concerns))


def open_dataset(data: Any, reading: Reading, progress: Progress = no_progress) -> Dataset:
    return dataset_of(open_file(data, reading.options, progress), reading.columns)


def dataset_of(opened: OpenFile, given: Columns, purpose: Purpose = Purpose()) -> Dataset:  # noqa: B008
    with within_the_design(opened.is_drawn):
        file = opened.with_outcome(given)
        asked = replace(given, assume=(*given.assume, *file.assumed))
        is_test = purpose.answered is not None
        columns, concerns, labelled, design, deleted = read_rows(file, asked, is_test, purpose.unlabelled)
        spare.require_chosen_blindly(columns, file.options.where, file.table.names)
        rows = _checked(labelled, columns, design)
        sample = sample_of(rows)
        # Saying that a value stands for no label is also the word that its rows are like the rest.
        assumed = (*asked.assume, "left-out") if given.unlabelled and labelled.ungraded_are_gaps else asked.assume
        signs = itertools.chain(
            file.labels.doubts_beside(columns) if file.labels else (),
            [deleted],
            _how_labels_differ(file, columns, labelled, purpose),
            doubts_about(Preview(file.table), columns, labelled, sample, purpose.answered, file.is_drawn),
        )
        needed = settled_by(assumed, signs)
    dataset = Dataset(
        file=opened,
        table=file.table,
        given=given,
        columns=replace(columns, assume=tuple(dict.fromkeys((*file.assumed, *columns.assume, *needed)))),
        concerns=(*concerns, *map(Concern, labelled.warnings)),
        labelled=labelled,
        rows=rows,
        sample=sample,
    )
    return dataset.with_its_groups()


def _how_labels_differ(file: OpenFile, columns: Columns, rows: Labelled, purpose: Purpose) -> Iterator[Concern | None]:
    if file.labels:
        yield from doubtful_labels(file.whole, file.added_columns, columns, rows)
    if file.sheet:
        yield file.sheet.doubt_about(file.table, file.options.where, file.is_sheets)
        yield unlike_rounds(file.sheet.rounds[rows.kept], rows.correct)
    elif len(rows.unlabelled) and not (columns.weight or columns.count):
        yield unlike_the_rest(Preview(file.table), columns, rows, purpose.answered, purpose.within_groups)


def _checked(labelled: Labelled, columns: Columns, design: SheetDesign | None) -> Rows:
    weights, clusters, judge = labelled.collection
    rows = checked_rows(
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
    if design:
        return replace(rows, draw=Draw(design=design, deleted=design.deleted, unscored=labelled.unscored))
    # Weights already stand for the whole population.
    if len(labelled.unlabelled) and weights is None:
        return replace(rows, draw=Draw(unscored=labelled.unscored, unlabelled=labelled.unlabelled_scores))
    return rows
