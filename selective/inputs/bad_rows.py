"""Rows that cannot be used, and the error that lists them."""

from dataclasses import dataclass

import numpy as np

from selective.core.arrays import Bools
from selective.core.errors import InputError
from selective.inputs.concerns import Concern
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
            f"{table.unit} {line} ({repr(cell[:40]) if cell.strip() else 'blank'})"
            for line, cell in zip(first.lines, first.text(self.column).to_pylist(), strict=True)
        )
        more = f" and {len(positions) - _LINES_SHOWN:,} more" if len(positions) > _LINES_SHOWN else ""
        return f"Column {self.column!r} {self.complaint}: {places}{more}."


class BadRows(InputError):
    """`details` names the columns, lines and values. `unknown_grades` are those that the user could define.

    `concern` offers a way to keep the rows.
    """

    def __init__(self, count: int, details: list[str], unknown_grades: list[str], concern: Concern | None) -> None:
        self.count, self.details, self.unknown_grades, self.concern = count, details, unknown_grades, concern
        advice = f"Correct the file, or leave {'that row' if count == 1 else 'those rows'} out with --skip-bad-rows."
        if unknown_grades:
            advice += f" To say what a grade means: --grade {unknown_grades[0] + '=wrong'!r} (or =correct)."
        super().__init__(
            "\n".join(
                [f"{plural(count, 'row')} cannot be used.", *details, advice, *([str(concern)] if concern else [])]
            )
        )
