"""Cells that say whether an answer was right."""

from collections.abc import Mapping

from selective.core.classes import group_name


def _meanings(true: str, false: str) -> dict[str, bool]:
    return dict.fromkeys(true.split(), True) | dict.fromkeys(false.split(), False)


# These answer the question in the column's name, so a column of errors turns them round.
YES_NO = _meanings("1 true t yes y wahr vrai ja oui", "0 false f no n falsch faux nein non")
# These mean the same in any column.
VERDICTS = _meanings("correct right pass passed ok success ✓ ✔ ✅", "wrong incorrect fail failed failure error ✗ ✘ ❌")


def grade_key(cell: str) -> str:
    return group_name(cell).casefold()


def is_right(cell: str, marks_errors: bool, defined: Mapping[str, bool]) -> bool | None:
    """None for a grade whose meaning is not known. `defined` holds the user's own, by `grade_key`."""
    key = grade_key(cell)
    if key in defined:
        return defined[key]
    return YES_NO[key] != marks_errors if key in YES_NO else VERDICTS.get(key)
