"""A sheet that has come back: what its design allows, and how far the labelling has come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from selective.core.arrays import Ints
from selective.core.concerns import UNLABELLED, Concern, Question, doubt, settled_by
from selective.core.conditions import column_and_operator, in_words
from selective.core.errors import InputError
from selective.core.reading import OPTIONS, Columns, Reading
from selective.core.sheet import SheetDesign, Unfinished
from selective.inputs.grades import lacks_outcome
from selective.inputs.labels import Labels, Roles
from selective.inputs.sheet_format import Record
from selective.tables.headers import find_column, squashed
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording import sheets as wording
from selective.wording.certificates import score_in_words
from selective.wording.numbers import plural

_SCORE_ROLES = ("score", "lower_is_better", "probabilities", "logits", "classes")
_BLANKS_NAMED = 5


def score_identity(columns: Columns) -> tuple[str, ...]:
    """Two readings have the same identity if they rank the rows alike."""
    sources = tuple(map(squashed, [columns.score] if columns.score else sorted(columns.per_class)[:3]))
    is_last_class = columns.positive_only and columns.classes[-1:] == (columns.positive_class,)
    if columns.score or (is_last_class and len(columns.per_class) == 1):
        return (*sources, "lower" if columns.lower_is_better else "higher")
    return (*sources, f"class {columns.positive_class}" if columns.positive_only else "likeliest")


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    design: SheetDesign
    record: Record
    reading: Reading
    graded: Columns
    # Each row's place in the draw, from 1. It is 0 for a row that is not on this sheet.
    numbers: Ints
    # The places that the file lacks.
    absent: Ints

    @cached_property
    def rounds(self) -> Ints:
        return self._round_of(self.numbers)

    def _round_of(self, numbers: Ints) -> Ints:
        return np.cumsum([0, *self.design.sizes]).searchsorted(numbers)

    def take(self, rows: Ints) -> "Sheet":
        return replace(self, numbers=self.numbers[rows])

    def on_rows(self, numbers: Ints) -> "Sheet":
        """The same sheet among other rows, which have these places in its draw."""
        return replace(self, numbers=numbers, absent=np.setdiff1d(np.arange(1, sum(self.design.sizes) + 1), numbers))

    def deleted(self, look: int) -> Ints:
        """The places that rounds 1 to this one lack."""
        return self.absent[self._round_of(self.absent) <= look]

    def known(self, given: Columns) -> Columns:
        """`given`, with the score that the pool was read by wherever it leaves that open."""
        saved = self.reading.columns
        roles = [] if given.positive_only else ["prediction"]
        if not (given.score or given.per_class):
            roles += _SCORE_ROLES
        elif given.score and saved.score and find_column(given.score, [saved.score]):
            roles.append("lower_is_better")
        unsaid = [role for role in roles if getattr(given, role) == OPTIONS[role].default]
        return replace(given, **{role: getattr(saved, role) for role in unsaid})

    def progress(self, table: Table, columns: Columns) -> tuple[SheetDesign, Concern | None]:
        """The design with its complete rounds, and any question about deleted rows. Raises if none is complete."""
        rounds = len(self.design.sizes)
        lacking = lacks_outcome(table, columns) & (self.numbers > 0)
        started = int(self.rounds[~lacking].max(initial=0))
        if "" in columns.grades:
            lacking &= self.rounds > started
        deleted = self.deleted(started)
        # The rows of a round that was not started may have been put aside.
        waiting = np.union1d(self.numbers[lacking], np.setdiff1d(self.absent, deleted))
        complete = int(self._round_of(waiting).min(initial=rounds + 1)) - 1
        left = waiting[self._round_of(waiting) == complete + 1]
        design = replace(
            self.design,
            complete=complete,
            look=complete,
            deleted=len(self.deleted(complete)),
            left=len(left),
            labelled=sum(self.design.sizes) - len(waiting) - len(deleted),
            blank=tuple(left[:_BLANKS_NAMED].tolist()) if started > complete else (),
        )
        question = doubt("deleted-wrong", wording.deleted(deleted.tolist())) if len(deleted) else None
        if not complete:
            settled_by(columns.assume, [question])
            raise Unfinished(wording.nothing_yet(design, columns.outcome), design)
        return design, question

    def require_covered(self, columns: Columns) -> None:
        """Takes a complete reading, and raises if the draw depended on some other score."""
        if self.record.rule or (self.design.cut is None and self.design.share == 1):
            return
        if score_identity(columns) != self.record.drawn_by:
            kept = "the rows that have a score" if self.design.cut is None else "the most confident rows"
            raise InputError(
                f"The sheet was drawn from {kept}, and by another score than {score_in_words(columns)}. It says "
                "nothing of other rows that this one would answer. Use the score that it was drawn by."
            )

    def doubt_about(self, table: Table, where: Mapping[str, str], is_alone: bool) -> Concern | None:
        """Whether it is a sample of these rows, which are its own or else those of a log that it labels."""
        drawn_where = self.reading.options.where
        if is_alone and self.record.version == 1 and (later := where.items() - drawn_where.items()):
            return doubt(
                "true-labels",
                "This older sheet does not record which columns came with its pool. If a labeller filled in the one "
                f"that keeps the rows where {in_words(dict(later))}, that leaves out hard rows.",
            )
        if is_alone or not all(find_column(column_and_operator(key)[0], table.names) for key in drawn_where):
            return None
        rows = int((rows_with(table, drawn_where) & ~table.blank_rows()).sum())
        if rows <= self.design.pool_rows + self.design.continues * self.design.sizes[0]:
            return None
        text = f"{self.name} was drawn from a pool of {plural(self.design.pool_rows, 'row')}, so it is no random sample"
        return doubt("random-labels", f"{text} of these {rows:,}. On its own, the sheet speaks of its pool.")

    def require_drawn_for(self, rule: str | None) -> None:
        """Takes the identity of the rule that the sheet is to test, if there is one."""
        if self.record.rule not in (None, rule):
            raise InputError(
                f"{self.name} was drawn from the rows that one certificate answers, so it can only check or monitor "
                "that certificate, on its own score."
            )


def outcome_of(sheets: Sequence[Sheet], labels: Labels, rows: Table, given: Columns) -> Roles:
    """Where the labeller has begun, or else the column that was left blank for that."""
    first = sheets[0]
    # A round that was labelled before the draw says nothing of how the labeller goes on.
    started = labels.started(~((first.rounds == 1) & first.design.continues))
    earlier = first.graded.outcome
    if earlier and (earlier in started or first.graded.positive_only):
        return first.record.graded
    grade = find_column(first.record.grades[0], labels.table.names)
    try:
        outcome = labels.guessed_outcome(rows, given, started)
    except Question as question:
        if question.concern.kind != UNLABELLED or given.positive_only or grade is None:
            raise
        outcome = {"correct": grade}
    return {"credit": grade} if first.graded.partial_credit and outcome == {"correct": grade} else outcome
