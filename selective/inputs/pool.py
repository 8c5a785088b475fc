"""A pool of scored rows, read in batches: how many may be drawn, and the rows at given places among those."""

import array
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats, Ints
from selective.core.concerns import Question
from selective.core.decisions import reaches
from selective.core.errors import InputError
from selective.core.reading import Columns, FileOptions, Reading
from selective.core.sheet import top_rank
from selective.inputs.dataset import Dataset
from selective.inputs.guessing import guess_score, spare
from selective.inputs.guessing.preview import Preview
from selective.inputs.joining import id_text, row_keys
from selective.inputs.scoring import usable_scores
from selective.inputs.sheet_format import is_sheet
from selective.tables import names
from selective.tables.headers import find_column
from selective.tables.reading import read_batches
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.wording.certificates import score_in_words


class Screened(NamedTuple):
    batch: Table
    # The rows that are not empty, their scores (NaN where there is none), and those that may be drawn.
    present: Bools
    scores: Floats
    eligible: Bools


class Pool(ABC):
    """Call `count`, and then `pick`."""

    def __init__(self, earlier: "_Earlier | None" = None) -> None:
        self._earlier = earlier
        # The columns that give the score, if they are known.
        self.columns: Columns | None = None
        self.notes: tuple[str, ...] = ()
        self.rows = self.eligible = self.available = 0
        self.cut: float | None = None
        self.score_range: tuple[float, float] | None = None

    @abstractmethod
    def _screened(self) -> Iterator[Screened]:
        """One pass over the file."""

    def count(self) -> None:
        lowest, highest = np.inf, -np.inf
        for batch, present, scores, eligible in self._screened():
            self.rows += int(present.sum())
            self.eligible += int(eligible.sum())
            lowest, highest = np.nanmin(scores, initial=lowest), np.nanmax(scores, initial=highest)
            if self._earlier:
                self._earlier.count(batch, scores, eligible)
            self.notes = batch.notes
        if self.columns:
            self.notes = (f"The score is {score_in_words(self.columns)}.", *self.notes)
        if lowest <= highest:
            self.score_range = float(lowest), float(highest)
        self.available = self.eligible - (self._earlier.recognised if self._earlier else 0)

    @property
    def holds_earlier_rows(self) -> bool:
        return self._earlier is not None and bool(self._earlier.matches.any())

    def pick(self, places: Ints) -> Table:
        """The rows at these places among the available ones, in that order."""
        rising = np.sort(places)
        parts, passed = [], 0
        for batch, _, scores, eligible in self._screened():
            rows = np.flatnonzero(eligible & ~self._earlier.holds(batch, scores) if self._earlier else eligible)
            here = rising[slice(*rising.searchsorted([passed, passed + len(rows)]))]
            parts.append(replace(batch, stored=None, verbatim=None).take(rows[here - passed]))
            passed += len(rows)
        if passed != self.available:
            raise InputError("The pool changed while it was read.")
        drawn = Table.joined(parts)
        order = rising.searchsorted(places)
        return replace(drawn, cells=drawn.cells.take(order), lines=drawn.lines[order], placeholders=None)


def first_batch(source: Source, options: FileOptions) -> Table:
    first = next(read_batches(source, options), None)
    if first is None:
        raise InputError("The file has no rows of data.")
    if is_sheet(first):
        raise InputError("This is a sheet already. Draw from the pool that it came from.")
    return first


class ScoredPool(Pool):
    """All the rows that have a score, or the most confident of them."""

    def __init__(
        self, source: Source, reading: Reading, earlier: Dataset | None, top: float | None, progress: Progress
    ) -> None:
        """`earlier` rows are labelled already, and `top` is the share to keep."""
        self._source, self._options, self._progress = source, reading.options, progress
        first = first_batch(source, reading.options)
        by_score = top is not None and top < 1
        columns = _score_columns(first, reading.columns, by_score)
        super().__init__(_Earlier(earlier, first, columns) if earlier else None)
        self.columns = columns
        # A row without this score is no use to label, unless some other score or model may yet be certified.
        others = spare.other_scores(Preview(first), columns) if columns else []
        self._needs_score = bool(columns) and not (others or any(map(names.is_model, first.names)))
        self.cut = self._cut_at(top) if top and by_score else earlier.draw.cut if earlier else None

    def _screened(self) -> Iterator[Screened]:
        for batch, present, scores in self._batches():
            if self.cut is not None and self.columns:
                eligible = reaches(scores, self.cut, "<=" if self.columns.lower_is_better else ">=")
            else:
                eligible = np.isfinite(scores) if self._needs_score else present
            yield Screened(batch, present, scores, eligible)

    def _cut_at(self, top: float) -> float:
        # This grows in place, where joining the batches' scores would hold them twice.
        held, rows = array.array("d"), 0
        sign = 1 if self.columns and self.columns.lower_is_better else -1
        for _, present, scores in self._batches():
            rows += int(present.sum())
            held.frombytes((sign * scores[np.isfinite(scores)]).tobytes())
        if not held:
            raise InputError("No row of the pool has a usable score.")
        best_first = np.frombuffer(held)
        place = min(top_rank(top, rows), len(held)) - 1
        best_first.partition(place)
        return float(sign * best_first[place]) + 0.0

    def _batches(self) -> Iterator[tuple[Table, Bools, Floats]]:
        """Yields each batch with its rows that are not empty, and its scores: NaN where there is none."""
        for batch in read_batches(self._source, self._options, self._progress):
            scores = np.full(len(batch), np.nan)
            if self.columns:
                scores = usable_scores(batch, replace(self.columns, prediction=None))
            yield batch, ~batch.blank_rows() if np.isnan(scores).any() else np.ones(len(batch), bool), scores


def _score_columns(table: Table, given: Columns, by_score: bool) -> Columns | None:
    """Returns None if there are several scores, and the draw does not depend on which will be certified."""
    try:
        return guess_score(table, given)
    except Question as question:
        if by_score or not any("candidates" in remedy.changes for remedy in question.concern.remedies):
            raise
        return None


class _Earlier:
    """Finds the rows of the pool that are labelled already, by their ids or else by their score.

    A row that several of the pool's could be stays in. Drawing it again is valid, where leaving them all out is not.
    """

    def __init__(self, labelled: Dataset, pool: Table, columns: Columns | None) -> None:
        own = labelled.table.take(np.flatnonzero(labelled.labelled.kept))
        shared = {name: found for name in pool.names if (found := find_column(name, own.names))}
        self._ids = [name for name in shared if names.identifier(name) and not (columns and name in columns.used)]
        self._keys = pc.unique(_keys(own, [shared[name] for name in self._ids], labelled.labelled.scores))
        self.matches = np.zeros(len(self._keys), np.int64)

    @property
    def recognised(self) -> int:
        return int((self.matches == 1).sum())

    def count(self, batch: Table, scores: Floats, eligible: Bools) -> None:
        self.matches += np.bincount(self._places(batch, scores)[eligible] + 1, minlength=len(self._keys) + 1)[1:]

    def holds(self, batch: Table, scores: Floats) -> Bools:
        return np.append(self.matches == 1, False)[self._places(batch, scores)]

    def _places(self, batch: Table, scores: Floats) -> Ints:
        return pc.index_in(_keys(batch, self._ids, scores), self._keys).fill_null(-1).to_numpy().astype(np.int64)


def _keys(table: Table, ids: list[str], scores: Floats) -> Any:
    # A spreadsheet takes the zeros off 007.
    texts = (pc.utf8_ltrim(id_text(table, name).fill_null(""), "'0") for name in ids)
    return row_keys(scores, texts)
