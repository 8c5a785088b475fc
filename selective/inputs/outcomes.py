"""How right each answer was, and how the rows were collected: grades, credit, counts, labels, weights and clusters."""

import itertools
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes, class_identity, loose_identity, same_class
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.reading import Columns, parse_tolerance
from selective.inputs.bad_rows import RowFault
from selective.inputs.grades import YES_NO, as_gap, grade_key, is_gap, is_right, may_be_gap
from selective.inputs.scoring import is_binary
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.table import Table
from selective.wording.numbers import listed

_MOST_GRADES_OFFERED = 11


class Outcome(NamedTuple):
    correct: Any
    # The rows whose cell is blank. With a judge they are unlabelled, and otherwise bad.
    missing: RowFault
    faults: tuple[RowFault, ...] = ()
    warnings: tuple[str, ...] = ()
    # Ways to keep the faulty rows.
    remedies: tuple[Remedy, ...] = ()


def read_outcome(
    table: Table, columns: Columns, predictions: Classes | None, counts: Ints | None, summary: Bools
) -> Outcome:
    """`summary` marks a row that may sum up the others, so that its grade says nothing about the column."""
    if counts is not None and (name := columns.errors or columns.correct_count):
        number, fault = whole_numbers(table, name, counts, "needs a whole number no larger than the count")
        return Outcome(counts - number if columns.errors else number, fault)
    if name := columns.credit or columns.loss:
        return _credited(table, name, columns)
    if name := columns.correct or columns.wrong:
        outcome = _graded(table, name, columns, summary)
    elif columns.tolerance:
        outcome = _within_tolerance(table, columns, columns.tolerance)
    else:
        assert predictions is not None
        outcome = _compared(table, columns, predictions)
    return outcome if counts is None else outcome._replace(correct=outcome.correct * counts)


def whole_numbers(table: Table, name: str, most: Any, fault: str) -> tuple[Ints, RowFault]:
    values = parse_numbers(table.cells[name], table.decimal, whole=True)
    good = (values >= 0) & (values <= most) & (values == np.floor(values))
    return np.where(good, values, 0).astype(np.int64), RowFault(name, fault, ~good)


def read_credit(table: Table, name: str, columns: Columns) -> Floats:
    """Each cell as a share of full credit, from a number or from a grade in words. NaN where it is neither."""
    numbers = parse_numbers(table.cells[name], table.decimal)
    marks_errors = name == columns.loss
    credit = 1 - numbers if marks_errors else numbers.copy()
    codes = [float(value) for value in (*columns.unlabelled, *columns.grades) if re.fullmatch(r"-?\d+", value)]
    if (worded := np.isnan(numbers) | np.isin(numbers, codes)).any():
        cells = parse_classes(table.cells[name].filter(worded))
        meanings = (is_right(cell, marks_errors, columns.grades) for cell in cells.names)
        credit[worded] = cells.where([np.nan if meaning is None else float(meaning) for meaning in meanings])
    return credit


def _credited(table: Table, name: str, columns: Columns) -> Outcome:
    credit = read_credit(table, name, columns)
    unread = np.isnan(credit)
    cells = _without_gaps(parse_classes(table.cells[name].filter(unread)), columns)
    blank = np.zeros(len(table), dtype=bool)
    blank[unread] = cells.blank
    off_scale = RowFault(name, "needs a grade from 0 to 1", (credit < 0) | (credit > 1))
    if _shows_the_scale(off_scale.rows, blank):
        raise InputError(f"{off_scale.described(table)} Divide the grades by the highest one possible.")
    fault = RowFault(name, off_scale.complaint, off_scale.rows | (unread & ~blank))
    return Outcome(credit, RowFault(name, "has no grade", blank), (fault,), remedies=_meanings(cells, cells.present()))


def _shows_the_scale(rows: Bools, blank: Bools) -> bool:
    """Whether they are too many to be slips."""
    return bool(rows.sum() > max(5, 0.1 * (~blank).sum()))


def _without_gaps(grades: Classes, columns: Columns) -> Classes:
    return grades.renamed({name: "" for name in grades.names if is_gap(name, columns)})


def _meanings(grades: Classes, unknown: list[str]) -> tuple[Remedy, ...]:
    """Counting a row as wrong cannot make a certificate false, so it comes first."""
    values = [*([""] if grades.blank.any() else []), *unknown[:_MOST_GRADES_OFFERED]]
    meanings = [
        Remedy(f"{repr(grade[:60]) if grade else 'A blank'} means {word}", {"grades": {grade: right}})
        for grade in values
        for word, right in (("wrong", False), ("correct", True))
    ]
    gaps = list(filter(may_be_gap, unknown))
    return (*meanings, as_gap(gaps)) if gaps else tuple(meanings)


def _graded(table: Table, name: str, columns: Columns, summary: Bools) -> Outcome:
    grades = _without_gaps(parse_classes(table.cells[name]), columns)
    meanings = {grade: is_right(grade, name == columns.wrong, columns.grades) for grade in grades.names}
    if any(grade.isdigit() and int(grade) > 1 for grade in columns.grades):
        # On a scale such as 1 to 5, a 1 does not say yes.
        meanings |= {
            grade: None
            for grade in ("0", "1")
            if grade in meanings and grade not in columns.grades and _is_scale(grades)
        }
    undefined = grades.where([meaning is None for meaning in meanings.values()])
    unknown = [grade for grade, meaning in meanings.items() if grade and meaning is None]
    fault = RowFault(name, "has a grade that is not known", undefined & ~grades.blank)
    if unknown:
        _refuse_other_scales(table, columns, name, fault.rows & ~summary, grades)
    missing = RowFault(name, "has no grade", undefined & grades.blank)
    remedies = _meanings(grades.select(undefined), unknown)
    return Outcome(grades.where(list(map(bool, meanings.values()))), missing, (fault,), remedies=remedies)


def _is_scale(grades: Classes) -> bool:
    return sum(grade.isdigit() and int(grade) > 1 for grade in grades.names) > 1


def _refuse_other_scales(table: Table, columns: Columns, name: str, unknown: Bools, grades: Classes) -> None:
    numbers = parse_numbers(table.cells[name], table.decimal)
    numeric = unknown & np.isfinite(numbers)
    fractional = numeric & (numbers > 0) & (numbers < 1)
    if _shows_the_scale(numeric & ~fractional & (numbers > 1), grades.blank):
        text = RowFault(name, "holds grades on another scale than right or wrong", numeric).described(table)
        divided = supply("credit", "Divide them by the highest one possible, and name that column")
        steps = sorted((grade for grade in grades.present() if grade.isdigit()), key=int)
        passes = [
            Remedy(f"From {lowest} up is right", {"grades": {step: int(step) >= int(lowest) for step in steps}})
            for lowest in steps[:0:-1]
            if name == columns.correct and len(steps) <= _MOST_GRADES_OFFERED
        ]
        raise Question(text, *passes, supply("grades", "Define each"), divided)
    if fractional.any():
        was, role = ("wrong", "loss") if name == columns.wrong else ("correct", "credit")
        text = RowFault(name, "holds grades between 0 and 1", fractional).described(table)
        remedy = Remedy(f"Count each as a share of the {role}", {role: name, was: None})
        raise Question(text, remedy)


def _compared(table: Table, columns: Columns, predictions: Classes) -> Outcome:
    assert columns.label is not None
    written = parse_classes(table.cells[columns.label])
    labels, predictions = written.renamed(columns.spellings), predictions.renamed(columns.spellings)
    if columns.same_class and len(labels.present()) == 1 < len(written.present()):
        raise InputError("The pairs that are one class join all the labels, so that no answer could be wrong.")
    correct, warnings = compare_classes(
        labels, predictions, columns.ignore_case, lambda row: table.place(table.lines[row])
    )
    # A row with no usable label can always count as wrong, except where the label is what is counted.
    as_wrong = [columns.grades.get(grade_key(name)) is False and not columns.positive_only for name in labels.names]
    correct &= ~labels.where(as_wrong)
    missing = RowFault(columns.label, "has no label", labels.blank & ~labels.where(as_wrong))
    faults = []
    strangers: list[str] = []
    if (columns.per_class or columns.positive_only) and not columns.prediction:
        fold = class_identity if columns.ignore_case is False else loose_identity
        known = {fold(name) for name in predictions.names}
        unknown = [bool(name) and fold(name) not in known for name in labels.names]
        unknown = [stranger and not wrong for stranger, wrong in zip(unknown, as_wrong, strict=True)]
        names = list(itertools.compress(labels.names, unknown))
        if columns.positive_only or is_binary(table, columns.per_class):
            faults.append(RowFault(columns.label, f"is not one of {listed(columns.classes)}", labels.where(unknown)))
            strangers = names
        elif names:
            warnings.append(f"No class column matches the label {listed(names)}, so those rows count as wrong.")
    remedies = _ways_to_keep(columns, strangers[:_MOST_GRADES_OFFERED], bool(missing.rows.any()))
    return Outcome(correct, missing, tuple(faults), tuple(warnings), tuple(remedies))


def _ways_to_keep(columns: Columns, strangers: list[str], has_gaps: bool) -> Iterator[Remedy]:
    by_answer = {YES_NO.get(grade_key(name)): name for name in columns.classes}
    pairs = {name: by_answer.get(YES_NO[grade_key(name)]) for name in strangers if grade_key(name) in YES_NO}
    if pairs and all(pairs.values()):
        yield Remedy("These spellings are one class", {"same_class": pairs})
    for name in (name for name in strangers if not pairs.get(name)):
        for other in get_close_matches(name, columns.classes, n=2, cutoff=0):
            yield Remedy(f"{name[:60]!r} is the class {other!r}", {"same_class": {name: other}})
    if not columns.positive_only and (unusable := [*strangers, *([""] if has_gaps else [])]):
        yield Remedy("Count those rows as wrong", {"grades": dict.fromkeys(unusable, False)})


def _within_tolerance(table: Table, columns: Columns, tolerance: str) -> Outcome:
    assert columns.label and columns.prediction
    size, relative = parse_tolerance(tolerance)
    truth, answers = (parse_numbers(table.cells[name], table.decimal) for name in (columns.label, columns.prediction))
    unread = ~np.isfinite(truth) | np.isin(
        truth, parse_numbers(pa.chunked_array([columns.unlabelled], pa.string()), ".")
    )
    with np.errstate(invalid="ignore", over="ignore"):
        # 0.4 − 0.3 is a little over 0.1 in floating point.
        allowed = size * (np.abs(truth) if relative else 1) + 1e-12 * np.abs(truth)
        correct = ~unread & (np.abs(answers - truth) <= allowed)
    missing = RowFault(columns.label, "needs a number", unread & (columns.grades.get("") is not False))
    return Outcome(correct, missing, remedies=tuple(_ways_to_keep(columns, [], True)))


def compare_classes(
    labels: Classes, predictions: Classes, ignore_case: bool | None, place: Callable[[int], str]
) -> tuple[Bools, list[str]]:
    """Which predictions are their label, and any warning. `place` names a row in a question."""
    correct = same_class(labels, predictions, bool(ignore_case))
    names = {*labels.names, *predictions.names}
    if ignore_case is not None or len(set(map(loose_identity, names))) == len(names):
        return correct, []
    loosely = same_class(labels, predictions, ignore_case=True)
    if not len(differing := np.flatnonzero(loosely & ~correct)):
        return correct, []
    # Each column keeping to its own case is a habit of spelling; anything else may be two classes.
    if (correct & labels.where([name.lower() != name.upper() for name in labels.names])).any():
        label, prediction = (each.names[each.codes[differing[0]]] for each in (labels, predictions))
        raise Question(
            f"In {place(differing[0])} the label {label!r} and the prediction {prediction!r} "
            "differ only in letter case or spelling. Are they one class?",
            Remedy("They are one class", {"ignore_case": True}),
            Remedy("They are different classes", {"ignore_case": False}),
        )
    return loosely, ["Labels and predictions differ in letter case or a final full stop, which was ignored."]


class Collection(NamedTuple):
    weights: Floats | None = None
    clusters: Classes | None = None
    judge: Floats | None = None

    def select(self, rows: Bools | slice) -> "Collection":
        weights, judge = (None if values is None else values[rows] for values in (self.weights, self.judge))
        return Collection(weights, self.clusters and self.clusters.select(rows), judge)


def read_collection(table: Table, columns: Columns) -> tuple[Collection, list[RowFault]]:
    weights, clusters, judge, faults = None, None, None, []
    if columns.weight:
        weights = parse_numbers(table.cells[columns.weight], table.decimal)
        if columns.sampling_chance:
            weights = 1 / np.where((weights > 1e-300) & (weights <= 1), weights, np.nan)
        needs = "needs a chance above 0 and at most 1" if columns.sampling_chance else "needs a weight above 0"
        faults.append(RowFault(columns.weight, needs, ~(np.isfinite(weights) & (weights > 0))))
    if columns.cluster:
        clusters = parse_classes(table.cells[columns.cluster])
        faults.append(RowFault(columns.cluster, "names no cluster", clusters.blank))
    if columns.judge:
        judge = read_credit(table, columns.judge, columns)
        faults.append(RowFault(columns.judge, "needs the judge's grade, from 0 to 1", ~((judge >= 0) & (judge <= 1))))
    return Collection(weights, clusters, judge), faults


def require_within_limits(table: Table, columns: Columns, collection: Collection, kept: Bools) -> None:
    """The user's limits speak of the whole population, so the sample cannot exceed them."""
    weights, clusters, _ = collection
    faults = []
    if columns.weight and weights is not None and columns.max_weight is not None:
        complaint = f"exceeds the largest weight given, {columns.max_weight:g}"
        faults.append((RowFault(columns.weight, complaint, kept & _exceeds(weights, columns.max_weight)), "max_weight"))
    if columns.cluster and clusters is not None and columns.max_cluster_size is not None:
        sizes = np.bincount(clusters.codes, kept if weights is None else np.where(kept, weights, 0))
        size = f"{sizes.max():,.10g} rows" if weights is None else f"a total weight of {sizes.max():,.10g}"
        complaint = f"has a cluster with {size}, above the largest size given, {columns.max_cluster_size:g}"
        too_large = kept & _exceeds(sizes, columns.max_cluster_size)[clusters.codes]
        faults.append((RowFault(columns.cluster, complaint, too_large), "max_cluster_size"))
    for fault, limit in faults:
        if fault.rows.any():
            raise Question(fault.described(table), supply(limit, "Raise the limit"))


def _exceeds(values: Floats | Ints, limit: float) -> Bools:
    return (values > limit) & ~np.isclose(values, limit, rtol=1e-9, atol=0)
