"""Each row's score and prediction. Certifying and applying both use this, so they accept the same rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from selective.core.arrays import Floats
from selective.core.classes import Classes
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs.bad_rows import RowFault
from selective.tables.cells import holds_lists, parse_classes, parse_lists, parse_numbers
from selective.tables.table import Table

# Rounding and half precision give probabilities such as 1.00001.
PROBABILITY_SLACK = 1e-3
_CELLS_AT_ONCE = 1_000_000


class Scored(NamedTuple):
    scores: Floats
    predictions: Classes | None
    faults: list[RowFault]


def score_rows(table: Table, columns: Columns) -> Scored:
    scores, predictions, faults = _from_classes(table, columns) if columns.per_class else (np.empty(0), None, [])
    if columns.score:
        scores = parse_numbers(table.cells[columns.score], table.decimal)
        faults.append(RowFault(columns.score, _number_fault(table), ~np.isfinite(scores)))
    if columns.positive_only:
        predictions = Classes(np.full(len(table), _positive_index(columns)), list(columns.classes))
    elif columns.prediction:
        predictions = parse_classes(table.cells[columns.prediction])
        # With a grade of its own, an empty answer is just an answer.
        if columns.compares_labels or (columns.unlabelled and not columns.outcome):
            predictions = predictions.renamed(dict.fromkeys(columns.unlabelled, ""))
            faults.append(RowFault(columns.prediction, "has no prediction", predictions.blank))
    return Scored(scores, predictions, faults)


def usable_scores(table: Table, columns: Columns) -> Floats:
    """Returns the scores, with NaN on each row that a rule could not answer."""
    scores, _, faults = score_rows(table, columns)
    return np.where(np.any([~np.isfinite(scores), *(fault.rows for fault in faults)], axis=0), np.nan, scores)


def groups_of(table: Table, columns: Columns) -> Classes | None:
    """Returns each row's group, which is its predicted class unless a column is named."""
    return parse_classes(table.cells[columns.group]) if columns.group else score_rows(table, columns).predictions


def _positive_index(columns: Columns) -> int:
    return 1 if columns.positive_class is None else columns.classes.index(columns.positive_class)


def _number_fault(table: Table) -> str:
    if table.decimal is None and table.separator == ";":
        return "needs a finite number (1,234 counts only once the decimal mark is set)"
    return "needs a finite number"


def is_binary(table: Table, per_class: Sequence[str]) -> bool:
    """Whether a single column of numbers speaks for the positive class."""
    return len(per_class) == 1 and not holds_lists(table.cells[per_class[0]])


def class_values(table: Table, per_class: Sequence[str], width: int | None = None) -> Floats:
    if len(per_class) == 1 and not is_binary(table, per_class):
        return parse_lists(table.cells[per_class[0]], width)
    return np.column_stack([parse_numbers(table.cells[name], table.decimal) for name in per_class])


def class_probabilities(values: Floats, are_logits: bool) -> Floats:
    """One column per class. A single column of `values` is the positive class's, and becomes the second."""
    if values.shape[1] == 1:
        return special.expit(np.hstack([-values, values])) if are_logits else np.hstack([1 - values, values])
    if not are_logits:
        return values
    with np.errstate(invalid="ignore", over="ignore"):
        return special.softmax(values, axis=1)


def _from_classes(table: Table, columns: Columns) -> Scored:
    scores = np.empty(len(table))
    codes = np.ones(len(table), dtype=np.int64)
    faulty_column = np.full(len(table), -1)
    # Each slice of separate columns costs a call per column, so many columns get taller slices.
    step = max(1, _CELLS_AT_ONCE // len(columns.classes), min(len(columns.per_class), 400))
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        values = class_values(table.slice(start, step), columns.per_class, len(columns.classes))
        if max(values.shape[1], 2) != len(columns.classes):
            raise InputError(f"There are {len(columns.classes)} classes but {values.shape[1]} class columns.")
        # A logit of −∞ is a class that was ruled out.
        usable = values < np.inf if columns.logits else _plausible_probabilities(values)
        probabilities = class_probabilities(values, bool(columns.logits))
        if columns.positive_only:
            scores[rows] = probabilities[:, _positive_index(columns)]
        else:
            scores[rows] = probabilities.max(axis=1)
            codes[rows] = probabilities.argmax(axis=1)
        good = usable.all(axis=1) & np.isfinite(scores[rows])
        faulty_column[rows] = np.where(good, -1, np.minimum(usable.argmin(axis=1), len(columns.per_class) - 1))
    fault = "needs a logit" if columns.logits else "needs a probability from 0 to 1 (logits have their own setting)"
    faulty = np.unique(faulty_column[faulty_column >= 0])
    # Beyond a few columns the list would say nothing new.
    faults = [RowFault(columns.per_class[index], fault, faulty_column == index) for index in faulty[:5]]
    if len(faulty) > 5:
        faults.append(RowFault(columns.per_class[faulty[5]], f"or a later one {fault}", faulty_column >= faulty[5]))
    return Scored(scores, Classes(codes, list(columns.classes)), faults)


def _plausible_probabilities(values: Floats) -> np.ndarray:
    with np.errstate(invalid="ignore", over="ignore"):
        percentages = (values.shape[1] > 1) and np.abs(values.sum(axis=1, keepdims=True) - 100) < 2
    return (values >= -PROBABILITY_SLACK) & (values <= np.where(percentages, 100, 1) + PROBABILITY_SLACK)
