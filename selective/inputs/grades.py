"""Cells that say whether an answer was right, or that nobody has said."""

from collections.abc import Mapping, Sequence

from selective.core.arrays import Bools
from selective.core.classes import group_name
from selective.core.concerns import Remedy
from selective.core.reading import Columns
from selective.tables import names
from selective.tables.cells import parse_classes
from selective.tables.headers import words
from selective.tables.table import Table
from selective.wording.numbers import listed


def _meanings(true: str, false: str) -> dict[str, bool]:
    return dict.fromkeys(true.split(), True) | dict.fromkeys(false.split(), False)


# These answer the question in the column's name, so a column of errors turns them round.
YES_NO = _meanings("1 true t yes y wahr vrai ja oui", "0 false f no n falsch faux nein non")
# These mean the same in any column.
VERDICTS = _meanings("correct right pass passed ok success ✓ ✔ ✅", "wrong incorrect fail failed failure error ✗ ✘ ❌")

# How programs write a value that is not there.
_NULLS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n"}
# How people and pipelines do. Any of these can also be a real class.
_CODES = {"-1", "-99", "-100", "-999", "?", "-", "--", "—"}
_WORDS = frozenset(
    {"pending", "awaiting", "unlabelled", "unlabeled", "unreviewed", "ungraded", "unknown", "missing", "tbd", "todo"}
    | {"unset", "undefined", "skipped", "timeout"}
)


def grade_key(cell: str) -> str:
    return group_name(cell).casefold()


def is_right(cell: str, marks_errors: bool, defined: Mapping[str, bool]) -> bool | None:
    """Returns None for a grade whose meaning is not known. `defined` holds the user's own, by `grade_key`."""
    key = grade_key(cell)
    if key in defined:
        return defined[key]
    return YES_NO[key] != marks_errors if key in YES_NO else VERDICTS.get(key)


def is_null(value: str) -> bool:
    return value.casefold() in _NULLS


def may_be_gap(value: str) -> bool:
    waiting = words(value)[:1] in (("not",), ("no",), ("needs",)) and "label" in value.lower().replace(
        "review", "label"
    )
    return is_null(value) or value in _CODES or names.has(value, _WORDS) or waiting


def as_gap(values: Sequence[str]) -> Remedy:
    return Remedy(
        f"{listed(values, 3)} stands for no label, and those rows are like the rest",
        {"unlabelled": tuple(values), "skip_bad_rows": True},
    )


def is_gap(value: str, columns: Columns) -> bool:
    """Whether a cell of the outcome stands for no label. Among classes, `guessing.gaps` has decided that."""
    key = grade_key(value)
    if key in columns.grades:
        return False
    return key in map(grade_key, columns.unlabelled) or (is_null(value) and not columns.compares_labels)


def lacks_outcome(table: Table, columns: Columns) -> Bools:
    """The rows whose outcome is blank, or stands for no label."""
    cells = parse_classes(table.cells[columns.outcome])
    return cells.where([not value or is_gap(value, columns) for value in cells.names])
