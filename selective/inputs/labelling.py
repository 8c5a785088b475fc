"""From a table and its chosen columns to labelled scores."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from selective.core.arrays import MOST_EXAMPLES, Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs.bad_rows import RowFault, bad_rows
from selective.inputs.outcomes import (
    Collection,
    Outcome,
    read_collection,
    read_outcome,
    require_within_limits,
    whole_numbers,
)
from selective.inputs.scoring import score_rows
from selective.tables import names
from selective.tables.cells import parse_classes
from selective.tables.table import Table

_TOTAL = re.compile(r"\W*((grand|sub) ?)?(totals?|sum|summe|gesamt|average|avg|mean|overall|all)\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Labelled:
    """The usable rows. With `counts`, each stands for that many examples and `correct` is how many were right.

    With partial credit or a judge, `correct` is a share from 0 to 1, or NaN where only the judge has graded.
    """

    scores: Floats
    correct: Bools | Ints | Floats
    counts: Ints | None
    read_predictions: Callable[[], Classes | None]
    collection: Collection
    # Which rows of the table these are.
    kept: Bools
    left_out: int
    # The examples that were left out only for lack of a score or a prediction, and their weight.
    unscored: int
    unscored_weight: float
    # The rows of the table that were left out only for their outcome, and their scores.
    ungraded: Ints
    ungraded_scores: Floats
    # Whether each of those was empty, and not some unknown value; and the ways to keep them.
    ungraded_are_gaps: bool
    ways_to_keep: tuple[Remedy, ...]
    warnings: tuple[str, ...]
    # The rows of the table that another file has no label for, and their scores.
    unlabelled: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    unlabelled_scores: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def examples(self) -> Ints:
        """How many examples with a true label each row stands for."""
        return (~np.isnan(self.correct)).view(np.int8) if self.counts is None else self.counts

    @property
    def errors(self) -> Ints:
        """How many of those are wrong. An answer that loses any credit is."""
        return (self.correct < 1).view(np.int8) if self.counts is None else self.counts - self.correct.astype(np.int64)

    def within(self, table_rows: Bools) -> "Labelled":
        """The same as part of a larger table, in which these mark the rows that were read."""
        kept = table_rows.copy()
        kept[table_rows] = self.kept
        return replace(self, kept=kept, ungraded=np.flatnonzero(table_rows)[self.ungraded])

    def only(self, table_rows: Bools) -> "Labelled":
        """Those of single, unweighted rows that are marked in the table."""
        rows = table_rows[self.kept]
        return replace(
            self,
            scores=self.scores[rows],
            correct=self.correct[rows],
            kept=self.kept & table_rows,
            read_predictions=lambda: self.predictions and self.predictions.select(rows),
        )

    @functools.cached_property
    def predictions(self) -> Classes | None:
        return self.read_predictions()


def label_rows(table: Table, columns: Columns) -> Labelled:
    # Beside a grade, the answers can be long texts that nothing ever needs.
    deferred = None if columns.compares_labels else columns.prediction
    scores, predictions, faults = score_rows(table, replace(columns, prediction=None) if deferred else columns)
    score_faults = len(faults)
    counts, count_faults = row_totals(table, columns.count) if columns.count else (None, [])
    summary, signs = _summary_rows(table, scores, counts)
    outcome = read_outcome(table, columns, predictions, counts, summary)
    collection, collection_faults = read_collection(table, columns)
    ungraded = [*outcome.faults] if columns.judge else [*outcome.faults, outcome.missing]
    faults += [*count_faults, *ungraded, *collection_faults]
    if signs > 1:
        source = columns.score or columns.per_class[0]
        faults.append(RowFault(source, "looks like a row of totals", summary & np.isfinite(scores)))
    kept = ~functools.reduce(np.logical_or, (fault.rows for fault in faults))
    bad = _not_merely_empty(table, ~kept)
    left_out = np.flatnonzero(bad)
    # A row that the rule could not answer, or a row of totals, is out whatever its outcome.
    is_out_anyway = _any_of(faults[:score_faults], left_out) | (summary[left_out] if signs > 1 else False)
    by_outcome = left_out[_any_of(ungraded, left_out) & ~is_out_anyway]
    if bad.any() and not (columns.skip_bad_rows and kept.any()):
        found = [RowFault(fault.column, fault.complaint, fault.rows & bad) for fault in faults]
        details = [fault.described(table) for fault in found if fault.rows.any()]
        if columns.skip_bad_rows:
            raise InputError("\n".join(["Every row would be left out.", *details]))
        if not len(by_outcome):
            raise bad_rows(int(bad.sum()), details)
        raise bad_rows(int(bad.sum()), details, *outcome.remedies, *_judges(table, columns, outcome), by_outcome=True)
    if not kept.any():
        raise InputError("The file has no rows of data.")
    require_within_limits(table, columns, collection, kept)
    rows = slice(None) if kept.all() else kept

    unscored = left_out[~_any_of(faults[score_faults:], left_out)]

    def read_predictions() -> Classes | None:
        answers = parse_classes(table.cells[deferred]) if deferred else predictions
        return None if answers is None else answers.select(rows)

    return Labelled(
        scores=scores[rows],
        correct=(_true_grades(table, outcome, kept) if columns.judge else outcome.correct)[rows],
        counts=None if counts is None else counts[rows],
        read_predictions=read_predictions,
        collection=collection.select(rows),
        kept=kept,
        left_out=len(left_out),
        unscored=len(unscored) if counts is None else int(counts[unscored].sum()),
        unscored_weight=len(unscored) if collection.weights is None else float(collection.weights[unscored].sum()),
        ungraded=by_outcome,
        ungraded_scores=scores[by_outcome],
        ungraded_are_gaps=bool(outcome.missing.rows[by_outcome].all()),
        ways_to_keep=outcome.remedies,
        warnings=outcome.warnings,
    )


def _any_of(faults: Sequence[RowFault], rows: Ints) -> Bools:
    return functools.reduce(np.logical_or, (fault.rows[rows] for fault in faults), np.zeros(len(rows), dtype=bool))


def row_totals(table: Table, name: str | None) -> tuple[Ints, list[RowFault]]:
    """How many examples each row stands for."""
    if name is None:
        return np.ones(len(table), dtype=np.int64), []
    counts, fault = whole_numbers(table, name, MOST_EXAMPLES, "needs a whole number")
    if names.is_sampling_weight(name) and fault.rows.mean() > 0.1:
        raise Question(fault.described(table), Remedy("It is a sampling weight", {"weight": name, "count": None}))
    return counts, [fault]


def _true_grades(table: Table, outcome: Outcome, kept: Bools) -> Floats:
    missing = outcome.missing
    if missing.rows[kept].all():
        text = f"{missing.described(table)} No row has a true label, and a judge's grades need some, on random rows."
        raise Question(text)
    return np.where(missing.rows, np.nan, outcome.correct)


def _judges(table: Table, columns: Columns, outcome: Outcome) -> list[Remedy]:
    """If a model has graded every row, the rows without a true label can still help."""
    if columns.judge or columns.count or not 0.2 < outcome.missing.rows.mean() < 1:
        return []
    graders = [name for name in table.names if name not in columns.used and (names.is_judge(name) or names.grade(name))]
    remedies = [Remedy(f"{name!r} holds a judge's grade of every row", {"judge": name}) for name in graders[:3]]
    return remedies or [supply("judge", "If a model has graded every row, name its grades")]


def _not_merely_empty(table: Table, unusable: Bools) -> Bools:
    bad = unusable.copy()
    if bad.any():
        bad[unusable] = ~table.take(np.flatnonzero(unusable)).blank_rows()
    return bad


def _summary_rows(table: Table, scores: Floats, counts: Ints | None) -> tuple[Bools, int]:
    """The rows at the end that may sum or average the others, and how many signs of it the last with a score shows."""
    finite = np.isfinite(scores)
    marked = np.zeros(len(scores), dtype=bool)
    last = len(scores) - 1 - int(np.argmax(finite[::-1]))
    marked[last + 1 :] = True
    if last < 2 or not finite[last]:
        return marked, 0
    with np.errstate(over="ignore", invalid="ignore"):
        others = scores[:last] if finite[:last].all() else scores[:last][finite[:last]]
        total = others.sum()
        is_sum, is_mean = np.isclose(scores[last], [total, total / max(len(others), 1)], rtol=0.01)
    counts_add_up = counts is not None and counts[last] == counts[:last].sum()
    row = table.slice(last, 1)
    named = any(_TOTAL.fullmatch(row.text(name)[0].as_py()) for name in table.names[:10])
    signs = sum(map(bool, (named, is_sum or is_mean, counts_add_up)))
    marked[last] = signs > 0
    return marked, signs
