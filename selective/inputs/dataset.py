"""A file that has been read, and its rows as scores and outcomes. Whatever is made from either keeps its scope."""

import hashlib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, Question, concern_of, settled_by, supply
from selective.core.conditions import column_and_operator, in_words
from selective.core.errors import InputError
from selective.core.provenance import Provenance, columns_read
from selective.core.reading import Columns, FileOptions, Reading
from selective.core.samples.counts import Counts
from selective.core.samples.draw import Draw
from selective.core.samples.labelled import LabelledRows
from selective.core.samples.rows import Rows, checked_rows
from selective.core.samples.suspicion import none_wrong
from selective.core.samples.units import sample_of
from selective.core.sheet import SheetDesign
from selective.inputs.doubts import doubts_about
from selective.inputs.guessing import spare
from selective.inputs.guessing.preview import Preview
from selective.inputs.joining import Joined, join_labels
from selective.inputs.labelling import Labelled
from selective.inputs.names import VOCABULARY
from selective.inputs.partly import ReadRows, all_rows, complete_rounds, joined_rows, within_the_design
from selective.inputs.places import group_spellings, places_of
from selective.inputs.repeats import fingerprint
from selective.inputs.scoring import score_rows
from selective.inputs.sheet import Sheet, is_sheet, read_sheet, score_identity
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column
from selective.tables.limits import require_bytes
from selective.tables.reading import no_progress, read_and_hash, read_table
from selective.tables.several import stacked_files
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
    sheet: Sheet | None = field(default=None, repr=False)
    joined: Joined | None = field(default=None, repr=False)
    # Of several files, those that were given a second time.
    twice: tuple[str, ...] = ()

    def labelled(self, given: Columns, answered: Bools | None = None, unlabelled: Bools | None = None) -> "Dataset":
        """To test a certificate, mark the rows that it answers, and any that need no label."""
        with within_the_design(self.sheet):
            columns, concerns, labelled, design, deleted = self._read(given, unlabelled)
            spare.require_chosen_blindly(columns, self.options.where, self.table.names)
            rows = _checked(labelled, columns, design)
            sample = sample_of(rows)
            # Saying that a value stands for no label is also the word that its rows are like the rest.
            assumed = (*given.assume, "left-out") if given.unlabelled and labelled.ungraded_are_gaps else given.assume
            signs = doubts_about(Preview(self.table), columns, labelled, sample, answered, is_whole=design is not None)
            needed = settled_by(assumed, itertools.chain(self.joined.doubts if self.joined else (), [deleted], signs))
        columns = replace(columns, assume=tuple(dict.fromkeys(columns.assume + needed)))
        concerns += map(Concern, labelled.warnings)
        dataset = Dataset(
            file=self,
            given=given,
            columns=columns,
            concerns=tuple(concerns),
            labelled=labelled,
            rows=rows,
            sample=sample,
        )
        return dataset.with_its_groups()

    def _read(self, given: Columns, unlabelled: Bools | None) -> ReadRows:
        found = np.ones(len(self.table), dtype=bool) if unlabelled is None else ~unlabelled
        if self.joined and not given.judge:
            found &= self.joined.found
        if sheet := self.sheet:
            is_part = self.model or self.options.where.items() - sheet.reading.options.where.items()
            if is_part and sheet.design.cut is not None:
                raise InputError(
                    "The sheet was drawn from the top of the whole pool, so the coverage of a part or of one model is "
                    "not known. Draw a sheet from that part."
                )
            read = complete_rounds(self.table, sheet, given)
        elif not found.all():
            read = joined_rows(self.table, found, given)
        else:
            read = all_rows(self.table, given)
        if self.joined:
            self.joined.require_known_beforehand(read.columns)
        return read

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
        part = self.take(rows)
        return replace(part, table=replace(part.table, notes=notes))

    def take(self, rows: Ints) -> "OpenFile":
        joined = self.joined and self.joined._replace(found=self.joined.found[rows])
        return replace(self, table=self.table.take(rows), sheet=self.sheet and self.sheet.take(rows), joined=joined)

    @property
    def saved_options(self) -> FileOptions:
        """As a certificate records them. A sheet adds those of its pool."""
        options = self.options
        if self.joined:
            options = replace(options, labels=self.joined.name, on=self.joined.on)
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
    if options.on is not None and options.labels is None:
        raise Question("An id is for joining labels from another file.", supply("labels"))
    # The bytes are as large as the table, and are let go on returning.
    sources = list(map(Source.of, data if isinstance(data, list) else [data]))
    # Labels are matched, and a sheet's rows are counted, before any row is left out.
    unfiltered = replace(options, where={})
    filters_later = options.labels is not None or len(sources) > 1
    table, sha256, twice = _read_all(sources, unfiltered if filters_later else options, progress)
    # A file name in another encoding holds characters that no output could carry.
    name = sources[0].name.encode(errors="replace").decode()
    name += f" and {plural(len(table.files) - 1, 'more file')}" if table.files else ""
    if not (filters_later or is_sheet(table)):
        return OpenFile(name, sha256, options, table)
    joined = sheet = None
    if options.labels is not None:
        table, joined = join_labels(table, options.labels, options.on)
        for column in (column_and_operator(key)[0] for key in options.where):
            if find_column(column, joined.columns):
                raise InputError(f"{column!r} comes with the labels, so it cannot choose the rows.")
    elif options.where and not filters_later:
        table = read_table(sources[0], unfiltered, VOCABULARY)
    if is_sheet(table):
        table, sheet = read_sheet(table)
    return OpenFile(name, sha256, options, table, sheet=sheet, joined=joined, twice=twice).narrowed(options.where)


def _read_all(sources: list[Source], options: FileOptions, progress: Progress) -> tuple[Table, str, tuple[str, ...]]:
    """Their rows, one hash for them all, and the names of those that repeat an earlier file and so are left out."""
    if len(sources) == 1:
        return *read_and_hash(sources[0], options, VOCABULARY, progress), ()
    require_bytes(sum(source.size for source in sources), "The size of all the files")
    files: dict[str, tuple[str, Table]] = {}
    twice = []
    for source in sources:
        try:
            table, sha256 = read_and_hash(source, options, VOCABULARY, progress)
        except InputError as error:
            concern = concern_of(error)
            raise Question(f"In {source.name}: {concern.text}", *concern.remedies) from None
        if sha256 in files:
            twice.append(source.name)
        files.setdefault(sha256, (source.name, table))
    if len(files) == 1:
        return table, sha256, tuple(twice)
    return (
        stacked_files(list(files.values())),
        hashlib.sha256("".join(sorted(files)).encode()).hexdigest(),
        tuple(twice),
    )


def open_dataset(data: Any, reading: Reading, progress: Progress = no_progress) -> "Dataset":
    return open_file(data, reading.options, progress).labelled(reading.columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(LabelledRows):
    """A file's labelled rows. Those of a sheet are its complete rounds."""

    file: OpenFile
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
    def table(self) -> Table:
        return self.file.table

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
                rows = _checked(labelled, self.columns, replace(design, look=look, deleted=sheet.deleted(look)))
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
        with_labels = self.file.joined.columns if self.file.joined else ()
        return tuple(name for name in spare.group_columns(self._preview, self.columns) if name not in with_labels)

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
            rows_left_out=self.labelled.left_out,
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
        doubts = [] if self.design or self.for_triage else [none_wrong(self.sample, fewest=5)]
        needed = [kind for kind in settled_by(self.given.assume, doubts) if kind not in self.columns.assume]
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
