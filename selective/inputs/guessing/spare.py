"""The columns that a reading leaves unused: what they could serve as, and which are known only in hindsight."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from selective.core.agreement import respells
from selective.core.classes import same_class
from selective.core.concerns import Question, Remedy
from selective.core.conditions import column_and_operator
from selective.core.errors import InputError
from selective.core.reading import Columns
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.labelling import label_rows
from selective.inputs.scoring import score_rows
from selective.tables import names
from selective.tables.headers import find_column
from selective.tables.names import Hint

# With fewer rows than this in the usual group, there is little to say about any of them.
_ROWS_PER_GROUP = 10
_FEW_GROUPS = 50
_MOST_TRIED = 5
# The standard deviation of the groups' error rates, as a share of their mean.
_FAR_APART = 0.3


def require_known_group(preview: Preview, columns: Columns) -> None:
    if columns.group is not None and in_hindsight(preview, columns, [columns.group]):
        may_be_answer = names.label(columns.group) == Hint.CLEAR and not (columns.prediction or columns.label)
        changes = {"prediction": columns.group, "group_by_prediction": True, "group": None}
        remedies = [Remedy("It is the model's answer", changes)] if may_be_answer else []
        text = f"{columns.group!r} is not known when the model answers, so it cannot choose a threshold."
        raise Question(text, *remedies)


def in_hindsight(preview: Preview, columns: Columns, among: list[str]) -> set[str]:
    """The outcome and the judge, and unused columns whose names or values show them to be the truth or a grade."""
    grade = columns.correct or columns.wrong
    grades = preview.grades(grade, grade == columns.wrong, columns) if grade else None
    answers = score_rows(preview.table, columns).predictions if grade else None

    def reveals(name: str) -> bool:
        if names.is_truth(name) or names.is_judge(name):
            return True
        if names.grade(name) >= Hint.CLEAR and np.isfinite(preview.grades(name, False, columns)).any():
            return True
        if preview.is_fractional(name):
            return False
        cells = preview.classes(name)
        repeats_enough = 1 < len(cells.names) <= len(cells.codes) - ENOUGH_TO_TELL
        if columns.label and repeats_enough and respells(cells, preview.classes(columns.label)):
            return True
        if answers is None or grades is None or not ((grades == 0).any() and (grades == 1).any()):
            return False
        # The truth is what the right answers match and the wrong ones do not.
        matches = same_class(cells, answers, ignore_case=True)
        return bool(matches[grades == 1].mean() > 0.9 and matches[grades == 0].mean() < 0.1)

    return {name for name in among if name in columns.in_hindsight or (name not in columns.used and reveals(name))}


def require_chosen_blindly(columns: Columns, choosing: Iterable[str], available: Sequence[str]) -> None:
    """Rows that were picked by their outcome would certify anything."""
    for name in choosing:
        if (found := find_column(column_and_operator(name)[0], available)) in columns.in_hindsight:
            raise InputError(
                f"{found!r} says what was right, which is not known when the model answers. It cannot choose the rows."
            )


def group_columns(preview: Preview, columns: Columns) -> list[str]:
    """Those that a rule may group by, the likeliest first. Measurements, lists, ids and blanks are left out."""
    spare = [name for name in preview.spare(columns) if not preview.is_list(name)]
    sizes = {name: preview.distinct(name) for name in spare}
    rows = len(preview.table)

    def varies_freely(name: str) -> bool:
        mostly_unique = rows >= _ROWS_PER_GROUP and sizes[name] > 0.9 * rows
        return mostly_unique or (preview.is_fractional(name) and sizes[name] > _ROWS_PER_GROUP)

    def awkwardness(name: str) -> tuple[bool, ...]:
        many = sizes[name] > min(_FEW_GROUPS, max(2, rows / _ROWS_PER_GROUP))
        # No later row has an earlier row's date.
        return sizes[name] == 1, names.is_time(name), many, names.is_known(name), preview.is_numeric(name)

    usable = [name for name in spare if not varies_freely(name) and any(preview.classes(name).names)]
    hidden = in_hindsight(preview, columns, usable)
    return sorted((name for name in usable if name not in hidden), key=awkwardness)


def other_scores(preview: Preview, columns: Columns) -> list[str]:
    """Columns that are named like a score and hold one, other than the score in use."""
    numeric = [name for name in preview.spare(columns) if preview.is_named_score(name) and not preview.is_list(name)]
    hidden = in_hindsight(preview, columns, numeric)
    return [name for name in numeric if name not in hidden and preview.distinct(name) > 1]


def telling_column(preview: Preview, columns: Columns, among: Sequence[str]) -> str | None:
    """Finds the column whose groups' error rates are furthest apart, if that is far and beyond chance."""
    try:
        rows = label_rows(preview.table, replace(columns, skip_bad_rows=True))
    except InputError:
        return None
    if rows.counts is not None or not 0 < (rate := float(np.mean(rows.correct))) < 1:
        return None
    spreads = {}
    for name in among[:_MOST_TRIED]:
        codes = preview.classes(name).codes[rows.kept]
        sizes = np.bincount(codes)
        if 1 < (groups := np.count_nonzero(sizes)) <= _FEW_GROUPS:
            between = np.sum((np.bincount(codes, rows.correct) - rate * sizes) ** 2 / np.maximum(sizes, 1))
            by_chance = rate * (1 - rate) * special.chdtri(groups - 1, 0.001)
            spreads[name] = (between - by_chance) / len(codes)
    best = max(spreads, key=spreads.__getitem__, default=None)
    return best if best and spreads[best] > (_FAR_APART * (1 - rate)) ** 2 else None
