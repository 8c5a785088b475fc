"""What is said about a sheet: how it was drawn, how far it has come, and how to go on after a refusal."""

from collections.abc import Sequence

from selective.core.sheet import SheetDesign
from selective.wording import numbers

COUNTS_AS_WRONG = "Delete no row. One that cannot be graded counts as wrong."
IF_UNLABELLED = "If no row is labelled yet, draw a sheet to label"
_MOST_ROWS_NAMED = 5


def next_step(design: SheetDesign, certified: bool) -> str:
    if not design.left:
        return "The whole sheet is labelled."
    rows = f"the {numbers.plural(design.left, 'row')} left in round {design.complete + 1} of {len(design.sizes)}"
    if design.blank:
        rows += f" ({_named(design.blank, design.left)})"
    if certified:
        return f"You may stop here. Labelling {rows} is valid too, and can only add coverage."
    if design.hopeful:
        return f"Label {rows}, and then certify."
    return "The remaining rounds are unlikely to help."


def nothing_yet(design: SheetDesign, column: str | None = None) -> str:
    where = f" The labels are read from {column!r}." if column else ""
    start = "Too few rounds of this sheet are" if design.complete else "No round of this sheet is"
    return f"{start} complete yet. {next_step(design, False)}{where} {COUNTS_AS_WRONG}"


def _named(rows: Sequence[int], count: int) -> str:
    more = " and more" if count > _MOST_ROWS_NAMED else ""
    return f"selective_row {', '.join(map(str, rows[:_MOST_ROWS_NAMED]))}{more}"


def deleted(rows: Sequence[int]) -> str:
    return (
        f"The sheet lacks {numbers.plural(len(rows), 'row')} of the rounds that were started: "
        f"{_named(rows, len(rows))}. Hard rows are often the wrong ones, so none may be dropped. Put them back and "
        "grade them, or count them as wrong."
    )


def rounds_used(design: SheetDesign) -> str:
    used = "round 1" if design.look == 1 else f"rounds 1 to {design.look}"
    return f"{used} of {len(design.sizes)}"


def drawn_from(design: SheetDesign) -> str:
    pool = f"a pool of {numbers.plural(design.pool_rows, 'row')}"
    if design.cut is not None:
        return f"the most confident {numbers.percent(design.share)} of {pool}"
    return pool if design.share == 1 else f"the {design.drawn_from:,} with a score in {pool}"


def figure(design: SheetDesign) -> tuple[str, str]:
    lost = f"; {numbers.plural(design.deleted, 'deleted row')} counted as wrong" if design.deleted else ""
    return "Sheet", f"{rounds_used(design)}, drawn from {drawn_from(design)}{lost}"


def drawn(design: SheetDesign) -> str:
    sizes = [size for size in design.sizes[design.continues :] if size]
    rounds = f", in rounds of {' + '.join(f'{size:,}' for size in sizes)}" if len(sizes) > 1 else ""
    after = f" The {numbers.plural(design.sizes[0], 'row')} labelled so far are round 1." if design.continues else ""
    return (
        f"Drew {numbers.plural(sum(sizes), 'row')} from {drawn_from(design)}{rounds}, with seed {design.seed}.{after}"
    )


def how_to_label(design: SheetDesign, grades: Sequence[str], stands_alone: bool) -> str:
    """Labels that join earlier ones go in the same column as those."""
    by_round = " Finish one round before the next, and certify after each." if len(design.sizes) > 1 else ""
    columns = " and ".join(map(repr, grades))
    otherwise = ", or add a column with the true label" if stands_alone else ""
    return f"Fill in {columns} with 1 or 0{otherwise}.{by_round} {COUNTS_AS_WRONG}"


def progress(design: SheetDesign) -> str:
    return (
        f"{design.labelled:,} of the sheet's {sum(design.sizes):,} rows are labelled, which completes "
        f"{design.complete} of {numbers.plural(len(design.sizes), 'round')}."
    )
