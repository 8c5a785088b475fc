"""Rows that cannot be used, and the question that lists them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selective.core.arrays import Bools
from selective.core.concerns import Question, Remedy
from selective.tables.table import Table
from selective.wording.numbers import plural

_LINES_SHOWN = 5


@dataclass(frozen=True, eq=False)
class RowFault:
    column: str
    complaint: str
    rows: Bools

    def described(self, table: Table) -> str:
        positions = np.flatnonzero(self.rows)
        first = table.take(positions[:_LINES_SHOWN])
        places = ", ".join(
            f"{table.place(line)} ({repr(cell[:40]) if cell.strip() else 'blank'})"
            for line, cell in zip(first.lines, first.text(self.column).to_pylist(), strict=True)
        )
        more = f" and {len(positions) - _LINES_SHOWN:,} more" if len(positions) > _LINES_SHOWN else ""
        return f"Column {self.column!r} {self.complaint}: {places}{more}."


def bad_rows(count: int, details: Sequence[str], *remedies: Remedy, by_outcome: bool = False) -> Question:
    """`details` name the columns, lines and values, and `remedies` are ways to keep the rows."""
    skip = Remedy(f"Leave out {plural(count, 'row')}", {"skip_bad_rows": True})
    if by_outcome:
        title = f"{skip.title}, assuming that they are like the rest"
        skip = Remedy(title, {**skip.changes, "assume": ("left-out",)})
    lines = [f"{plural(count, 'row')} cannot be used.", *details, "Correct the file, or say what to do with them."]
    return Question("\n".join(lines), *remedies, skip, kind="bad rows")
