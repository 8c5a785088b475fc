"""A sheet's own columns: writing the design into them, and reading it back with the progress of the labelling."""

import re
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Floats, Ints
from selective.core.concerns import UNLABELLED, Concern, Question, doubt, settled_by
from selective.core.errors import InputError
from selective.core.reading import OPTIONS, Columns, FileOptions, Reading
from selective.core.sheet import SheetDesign, Unfinished
from selective.inputs.bad_rows import RowFault
from selective.inputs.columns import resolved
from selective.inputs.grades import lacks_outcome
from selective.inputs.guessing.outcome import with_outcome
from selective.inputs.guessing.preview import Preview
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.headers import find_column, squashed
from selective.tables.limits import MOST_ROWS
from selective.tables.table import Table, is_blank
from selective.wording import sheets as wording
from selective.wording.certificates import score_in_words
from selective.wording.numbers import listed

GRADE = "correct"
ROW, ROUND, SIZE, POOL, DRAWN_FROM, RECORD = COLUMNS = tuple(
    f"selective_{name}" for name in ("row", "round", "round_size", "pool_rows", "drawn_from", "design")
)
_SCORE_ROLES = ("score", "lower_is_better", "probabilities", "logits", "classes")
NOT_COVERED = {"weight": "weights", "sampling_chance": "weights", "cluster": "clusters", "judge": "a judge"}
NOT_COVERED |= {"count": "counts"}
_RESTORE = "Take them from the sheet as it was drawn."


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The rest of the design, as JSON in one column. Every row has it, so that any may be sorted away."""

    sizes: tuple[int, ...]
    seed: int
    continues: bool = False
    cut: float | None = None
    # The score that the pool was read by, and its range there.
    drawn_by: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    # The keywords that the pool was read with, and those that graded round 1 if it was labelled beforehand.
    reading: dict[str, Any] = {}
    graded: dict[str, Any] = {}
    # Columns that look like an outcome but came with the pool, and so may be the model's own answers.
    filled: tuple[str, ...] = ()


def design_columns(record: Record, pool_rows: int, drawn_from: int) -> dict[str, Any]:
    rows = sum(record.sizes)
    rounds = np.repeat(np.arange(len(record.sizes)), record.sizes)
    return {
        ROW: np.arange(1, rows + 1),
        ROUND: pa.array([f"{j + 1} of {len(record.sizes)}" for j in range(len(record.sizes))]).take(rounds),
        SIZE: np.array(record.sizes)[rounds],
        POOL: np.full(rows, pool_rows),
        DRAWN_FROM: np.full(rows, drawn_from),
        RECORD: pa.repeat(msgspec.json.encode(record).decode(), rows),
    }


def score_identity(columns: Columns) -> tuple[str, ...]:
    """Equal for two readings that rank the rows alike."""
    sources = tuple(map(squashed, [columns.score] if columns.score else sorted(columns.per_class)[:3]))
    is_last_class = columns.positive_only and columns.classes[-1:] == (columns.positive_class,)
    if columns.score or (is_last_class and len(columns.per_class) == 1):
        return (*sources, "lower" if columns.lower_is_better else "higher")
    return (*sources, f"class {columns.positive_class}" if columns.positive_only else "likeliest")


def is_sheet(table: Table) -> bool:
    return any(find_column(name, table.names) for name in COLUMNS)


@dataclass(frozen=True, eq=False)
class Sheet:
    design: SheetDesign
    record: Record
    reading: Reading
    graded: Columns
    # Each row's round, from 1; 0 for an empty row.
    rounds: Ints
    # By round, the numbers of the rows that the file lacks.
    absent: tuple[Ints, ...]

    def take(self, rows: Ints) -> "Sheet":
        return replace(self, rounds=self.rounds[rows])

    def deleted(self, look: int) -> int:
        return sum(map(len, self.absent[:look]))

    def known(self, table: Table, given: Columns) -> Columns:
        """`given`, with the score and the outcome that the sheet knows of wherever it leaves them open."""
        saved = self.reading.columns
        same_score = given.score and saved.score and find_column(given.score, [saved.score])
        roles = ["prediction"] if not (given.positive_only or given.prediction) else []
        if not (given.score or given.per_class):
            roles += _SCORE_ROLES
        elif same_score:
            roles.append("lower_is_better")
        known = _filled_in(given, saved, roles)
        if given.outcome:
            return known
        return self._with_outcome(table, known)

    def _with_outcome(self, table: Table, columns: Columns) -> Columns:
        """Whichever of the blank grade and an added column has been filled in further."""
        grade = None if columns.positive_only else find_column(GRADE, table.names)
        others = Preview(table.without([*self.record.filled, grade or ""]), columns)
        if self.graded.outcome not in (None, GRADE):
            added = _filled_in(columns, self.graded, list(self.record.graded))
        else:
            try:
                added = with_outcome(others, resolved(columns, table.names))
            except Question as question:
                if grade is None or not (question.concern.kind == UNLABELLED or self._filled(table, grade)):
                    raise
                added = columns
        if grade is None:
            return added
        other = find_column(added.outcome, table.names) if added.outcome else None
        if other and added.label and self._filled(table, grade):
            # This asks if the two disagree.
            with_outcome(Preview(table.without(self.record.filled), columns), replace(columns, prediction=None))
        if other and self._filled(table, other) > self._filled(table, grade):
            return added
        return replace(columns, credit=grade) if self.graded.partial_credit else replace(columns, correct=grade)

    def _filled(self, table: Table, name: str) -> int:
        return int((~is_blank(table.text(name)) & (self.rounds > self.design.continues)).sum())

    def progress(self, table: Table, columns: Columns) -> tuple[SheetDesign, Concern | None]:
        """The design with its complete rounds, and any question about deleted rows. Raises if none is complete."""
        sizes = self.design.sizes
        lacking = lacks_outcome(table, columns)
        started = int(self.rounds[~lacking].max(initial=0))
        if "" in columns.grades:
            lacking &= self.rounds > started
        left = np.bincount(self.rounds[lacking], minlength=len(sizes) + 1)[1:].tolist()
        left[started:] = [
            count + len(absent) for count, absent in zip(left[started:], self.absent[started:], strict=True)
        ]
        complete = next((done for done, count in enumerate(left) if count), len(sizes))
        design = replace(self.design, complete=complete, look=complete, deleted=self.deleted(complete))
        design = replace(design, left=left[complete] if complete < len(sizes) else 0)
        gone = np.concatenate([np.zeros(0, np.int64), *self.absent[:started]]).tolist()
        deleted = doubt("deleted-wrong", wording.deleted(gone, ROW)) if gone else None
        if not complete:
            settled_by(columns.assume, [deleted])
            raise Unfinished(wording.nothing_yet(design, columns.outcome), design)
        return design, deleted

    def require_covered(self, columns: Columns, scores: Floats) -> None:
        """Of a complete reading."""
        if (cut := self.design.cut) is None and self.design.share == 1:
            return
        kept = "the most confident rows" if cut is not None else "the rows that have a score"
        if score_identity(columns) != self.record.drawn_by:
            raise InputError(
                f"The sheet was drawn from {kept}, and by another score than {score_in_words(columns)}. It says "
                "nothing of other rows that this one would answer. Use the score that it was drawn by."
            )
        if cut is not None and not reaches_cut(scores, cut, bool(columns.lower_is_better)):
            raise InputError(f"The sheet was drawn from scores that reach {cut:.6g}, and some no longer do. {_RESTORE}")


def reaches_cut(scores: Any, cut: float, lower_is_better: bool) -> bool:
    """A spreadsheet may have rounded them."""
    shortfall = np.subtract(scores, cut) if lower_is_better else np.subtract(cut, scores)
    return bool(np.all(shortfall <= 1e-6 * abs(cut)))


def require_drawn_evenly(columns: Columns) -> None:
    for role, kind in NOT_COVERED.items():
        if name := getattr(columns, role):
            raise InputError(
                f"A sheet draws single rows, all with the same chance and all to be labelled. It does not cover {kind} "
                f"({name!r})."
            )


def _filled_in(given: Columns, saved: Columns, roles: list[str]) -> Columns:
    unsaid = [role for role in roles if getattr(given, role) == OPTIONS[role].default]
    return replace(given, **{role: getattr(saved, role) for role in unsaid})


def read_sheet(table: Table) -> tuple[Table, Sheet]:
    """The table without the design's columns, and what they say."""
    found = {name: find_column(name, table.names) or "" for name in COLUMNS}
    if lost := [name for name, column in found.items() if not column]:
        raise InputError(f"This is a sheet that has lost {listed(lost)}. {_RESTORE}")
    rest = table.without(found.values())
    present = ~rest.blank_rows()
    numbers = parse_numbers(table.cells[found[ROW]], table.decimal or ".")
    if (added := present & np.isnan(numbers)).any():
        text = RowFault(found[ROW], "has no number", added).described(table)
        raise InputError(f"{text} Rows cannot be added to a sheet: that voids the guarantee.")
    record, design, reading, graded = _design(table.take(np.flatnonzero(present)), found)
    ends = np.cumsum(design.sizes)
    rounds = np.where(present, 1 + ends.searchsorted(np.nan_to_num(numbers)), 0)
    written = parse_classes(table.cells[found[ROUND]])
    stated = written.where([int(match[1]) if (match := re.match(r"(\d\d?) of", name)) else 0 for name in written.names])
    if (altered := present & ((rounds != stated) | ~np.isin(numbers, np.arange(1, ends[-1] + 1)))).any():
        raise InputError(f"{RowFault(found[ROUND], f'does not go with {ROW!r}', altered).described(table)} {_RESTORE}")
    places = np.where(present, numbers, 0).astype(np.int64)
    uses = np.bincount(places, minlength=ends[-1] + 1)
    if (twice := present & (uses[places] > 1)).any():
        raise InputError(f"{RowFault(found[ROW], 'repeats a row', twice).described(table)} Keep one copy of each.")
    absent = tuple(
        np.flatnonzero(uses[end - size + 1 : end + 1] == 0) + end - size + 1
        for end, size in zip(ends, design.sizes, strict=True)
    )
    return _as_made(rest, reading.options.fields), Sheet(design, record, reading, graded, rounds, absent)


def _design(table: Table, found: dict[str, str]) -> tuple[Record, SheetDesign, Reading, Columns]:
    values = {}
    for name in (RECORD, POOL, DRAWN_FROM):
        distinct = pc.unique(table.text(found[name]))
        if len(distinct) != 1:
            raise InputError(f"The rows differ in {name!r}. Sheets cannot be joined or altered: certify each alone.")
        values[name] = pa.chunked_array([distinct])
    try:
        record = msgspec.json.decode(values[RECORD][0].as_py(), type=Record)
        pool_rows, drawn_from = (
            int(parse_numbers(values[name], table.decimal or ".")[0]) for name in (POOL, DRAWN_FROM)
        )
        reading = Reading(msgspec.convert(record.reading, FileOptions), msgspec.convert(record.reading, Columns))
        graded = msgspec.convert(record.graded, Columns)
    except (msgspec.DecodeError, ValueError, OverflowError) as error:
        raise InputError(f"The sheet's design is damaged ({error}). {_RESTORE}") from None
    design = SheetDesign(
        sizes=record.sizes,
        pool_rows=pool_rows,
        drawn_from=drawn_from,
        cut=record.cut,
        seed=record.seed,
        continues=record.continues,
    )
    if not (design.adds_up and 0 < sum(design.sizes) <= MOST_ROWS and record.graded.keys() <= vars(graded).keys()):
        raise InputError(f"The sheet's design is damaged. {_RESTORE}")
    return record, design, reading, graded


def _as_made(table: Table, fields: dict[str, str]) -> Table:
    """Columns that were made from the pool's nested values are known as such, so that a rule makes them again."""
    made = {name: expression for name, expression in fields.items() if name in table.names and name not in table.fields}
    moved = table.with_columns({name: table.cells[name] for name in made})
    return replace(moved, fields=made | table.fields)
