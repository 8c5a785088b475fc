"""A file that has been read, and its rows as scores and outcomes. Whatever is made from either keeps its scope."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, settled_by
from selective.core.conditions import column_and_operator, in_words
from selective.core.decisions import Decision
from selective.core.errors import InputError
from selective.core.provenance import Provenance, columns_read
from selective.core.reading import OUTCOME_ROLES, Columns, FileOptions, Reading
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
from selective.inputs.labels import Labels, Roles
from selective.inputs.partly import (
    ReadRows,
    all_rows,
    complete_rounds,
    joined_rows,
    require_none_left_out,
    within_the_design,
)
from selective.inputs.places import group_spellings, places_of
from selective.inputs.repeats import fingerprint
from selective.inputs.scoring import score_rows
from selective.inputs.sheet import Sheet, outcome_of, score_identity
from selective.inputs.sides import read_sides
from selective.inputs.unevenness import unlike_rounds, unlike_the_rest
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording.numbers import plural


class Purpose(NamedTuple):
    """What labelled rows are read for, where that bears on the doubts about them."""

    # Whether each claim is within one group, so that the mix of groups plays no part.
    within_groups: bool = False
    # To test a certificate: its rule, the rows that it answers, and any that need no label.
    decision: Decision | None = None
    answered: Bools | None = None
    unlabelled: Bools | None = None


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
    def is_sheets(self) -> bool:
        """Whether its rows are those of sheets, and not of a log that sheets only label."""
        return self.labels is not None and self.labels.carries_rows

    @property
    def whole(self) -> Table:
        """Both sides, for showing and choosing columns. Nothing is read from it."""
        if self.labels is None:
            return self.table
        own = [name for name in self.labels.own if not find_column(name, self.table.names)]
        return self.table.with_columns({name: self.labels.table.cells[name] for name in own})

    def with_outcome(self, given: Columns) -> "OpenFile":
        """With the outcome beside the rows, if it comes from labels."""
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

    def labelled(self, given: Columns, purpose: Purpose = Purpose()) -> "Dataset":  # noqa: B008
        drawn = bool(self.labels and self.labels.is_drawn)
        with within_the_design(drawn):
            file = self.with_outcome(given)
            asked = replace(given, assume=(*given.assume, *self.assumed))
            columns, concerns, labelled, design, deleted = file._read(asked, purpose)
            spare.require_chosen_blindly(columns, self.options.where, file.table.names)
            rows = _checked(labelled, columns, design)
            sample = sample_of(rows)
            # Saying that a value stands for no label is also the word that its rows are like the rest.
            assumed = (*asked.assume, "left-out") if given.unlabelled and labelled.ungraded_are_gaps else asked.assume
            signs = itertools.chain(
                self.labels.doubts_beside(columns) if self.labels else (),
                [deleted],
                file._how_labels_differ(columns, labelled, purpose),
                doubts_about(Preview(file.table), columns, labelled, sample, purpose.answered, is_drawn=drawn),
            )
            needed = settled_by(assumed, signs)
        columns = replace(columns, assume=tuple(dict.fromkeys((*self.assumed, *columns.assume, *needed))))
        concerns += map(Concern, labelled.warnings)
        dataset = Dataset(
            file=self,
            table=file.table,
            given=given,
            columns=columns,
            concerns=tuple(concerns),
            labelled=labelled,
            rows=rows,
            sample=sample,
        )
        return dataset.with_its_groups()

    def _read(self, given: Columns, purpose: Purpose) -> ReadRows:
        known = self.known(given)
        if len(self.sheets) > 1 or (self.sheets and self.labels and not self.labels.is_drawn):
            raise InputError("A sheet is one draw, and cannot be joined with other labels. Certify or check it alone.")
        if sheet := self.sheet:
            sheet.require_drawn_for(purpose.decision)
            is_part = self.model or self.options.where.items() - sheet.reading.options.where.items()
            if is_part and (sheet.design.cut is not None or sheet.record.rule):
                raise InputError(
                    "The sheet was drawn from the top of the whole pool, so the coverage of a part or of one model is "
                    "not known. Draw a sheet from that part."
                )
            return complete_rounds(self.table, sheet, given, known)
        found = np.ones(len(self.table), dtype=bool) if purpose.unlabelled is None else ~purpose.unlabelled
        if self.labels and not given.judge:
            found &= self.labels.found
        read = all_rows(self.table, given, known) if found.all() else joined_rows(self.table, found, given, known)
        if self.labels and self.labels.is_drawn:
            require_none_left_out(read)
        return read

    def _how_labels_differ(self, columns: Columns, rows: Labelled, purpose: Purpose) -> Iterator[Concern | None]:
        if self.labels:
            theirs = [name for name in self.labels.own if not find_column(name, self.table.names)]
            yield from doubtful_labels(self.whole, theirs, columns, rows)
        if self.sheet:
            yield self.sheet.doubt_about(self.table, self.options.where, self.is_sheets)
            yield unlike_rounds(self.sheet.rounds[rows.kept], rows.correct)
        elif len(rows.unlabelled) and not (columns.weight or columns.count):
            yield unlike_the_rest(Preview(self.table), columns, rows, purpose.answered, purpose.within_groups)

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
        """As a certificate records them. A sheet adds those of its pool."""
        options = self.options
        if self.labels:
            options = replace(options, labels=self.labels.name, on=self.labels.on)
        if self.sheet:
            pool = self.sheet.reading.options
            options = replace(
                options,
                rows=options.rows or pool.rows,
                fields=pool.fields | options.fields,
                where=pool.where | options.where,
            )
        return options


def open_file(data: Any, options: FileOptions, progress: Progress = no_progress) -> OpenFile:
    """`data` is a path, a DataFrame or a Source, or a list of them whose rows follow one another."""
    # The bytes are as large as the table, and are let go on returning.
    sides, filters = read_sides(data, options, progress)
    file = OpenFile(
        sides.name, sides.sha256, options, sides.rows, labels=sides.labels, sheets=sides.sheets, twice=sides.twice
    )
    return file.narrowed(filters)


def open_dataset(data: Any, reading: Reading, progress: Progress = no_progress) -> "Dataset":
    return open_file(data, reading.options, progress).labelled(reading.columns)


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
        """With each row's group, if the columns ask for groups."""
        columns = self.columns
        if not columns.grouped:
            return self
        own = self.classes(columns.group) if columns.group else self.labelled.predictions
        others = None
        if self.draw.unlabelled is not None:
            table = self.table.take(self.labelled.unlabelled)
            others = (
                parse_classes(table.cells[columns.group]) if columns.group else score_rows(table, columns).predictions
            )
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
        return file.labelled(reading.columns).among(self.rivals)

    def fit_to_certify(self) -> "Dataset":
        """A small file with no wrong row is in doubt only once a claim rests on it. Under five rows, none is of use."""
        doubts = [] if self.for_triage else [none_wrong(self.sample, fewest=5)]
        needed = [
            kind
            for kind in settled_by((*self.given.assume, *self.file.assumed), doubts)
            if kind not in self.columns.assume
        ]
        return replace(self, columns=replace(self.columns, assume=(*self.columns.assume, *needed))) if needed else self

    def with_concerns(self, *concerns: Concern) -> "Dataset":
        return replace(self, concerns=(*concerns, *self.concerns))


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
