"""A sheet: a random draw from a pool, cut into rounds fixed before any label. See docs/reference/sheets.md."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

from selective.core.concerns import Question
from selective.core.errors import InputError

MOST_ROUNDS = 10
MOST_SHEET_ROWS = 1_000_000
ROUNDS_AFTER_REFUSAL = 4


@dataclass(frozen=True, kw_only=True)
class SheetDesign:
    """How a sheet was drawn, and how far its labelling had come.

    Attributes
    ----------
    sizes : tuple of int
        The rows in each round. Every look at the sheet gets δ divided by their number.
    pool_rows, drawn_from : int
        The rows of the pool, and those of them that could be drawn.
    cut : float or None
        If only the top was drawn from, its least confident score.
    seed : int
    continues : bool
        Round 1 was labelled, and refused, before the sheet was drawn.
    complete : int
        How many rounds are wholly labelled, from the first on.
    labelled : int
        The rows that have a label, in any round.
    left : int
        The rows still to label in the next round. 0 if there is none.
    blank : tuple of int
        If that round or a later one was started, the `selective_row` of the first few of those rows.
    look : int
        The result rests on rounds 1 to this one.
    deleted : int
        The rows missing from those rounds. They count as wrong, at the best score.
    hopeful : bool
        After a refusal, whether the remaining rounds have a fair chance.
    """

    sizes: tuple[int, ...]
    pool_rows: int
    drawn_from: int
    cut: float | None = None
    seed: int
    continues: bool = False
    complete: int = 0
    labelled: int = 0
    left: int = 0
    blank: tuple[int, ...] = ()
    look: int = 0
    deleted: int = 0
    hopeful: bool = True

    @property
    def share(self) -> float:
        return self.drawn_from / self.pool_rows

    def require_reached_by(self, thresholds: Iterable[float], lower_is_better: bool) -> None:
        """Raises if a threshold answers rows that could not be drawn."""
        cut = self.cut
        if cut is not None and any(each > cut if lower_is_better else each < cut for each in thresholds):
            raise InputError(
                f"The sheet was drawn only from scores that reach {cut!r}. It says nothing of the less confident rows "
                "that this threshold answers."
            )


class Unfinished(Question):
    """No round of a sheet is complete. Nothing is wrong, but there is nothing to go by yet."""

    def __init__(self, text: str, design: SheetDesign) -> None:
        super().__init__(text, kind="unfinished")
        self.design = design


def round_sizes(budget: int, rounds: int) -> tuple[int, ...]:
    """Rounds 1 to j together hold ⌈B/2^(K − j)⌉ rows."""
    sizes = _steps([math.ceil(budget / 2**later) for later in reversed(range(rounds))])
    if not all(sizes):
        raise InputError(f"{budget:,} rows are too few for {rounds} rounds, since each look doubles the rows.")
    return sizes


def sizes_after(labelled: int, available: int) -> tuple[int, ...]:
    """The totals are n, 2n, 4n and 8n, as far as the pool reaches. The labels have no say in them."""
    return _steps([min(labelled * 2**done, labelled + available) for done in range(ROUNDS_AFTER_REFUSAL)])


def _steps(totals: list[int]) -> tuple[int, ...]:
    return tuple(after - before for before, after in itertools.pairwise([0, *totals]))


def top_rank(share: float, rows: int) -> int:
    """⌈SN⌉, although 0.07 × 100 is a little over 7 in floating point."""
    return max(1, math.ceil(share * rows * (1 - 1e-14)))
