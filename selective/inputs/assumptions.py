"""Warn where a file shows signs of breaking what the guarantee assumes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Ints
from selective.core.concerns import Concern, Remedy, supply
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.labelling import Labelled
from selective.inputs.names import Hint
from selective.tables.cells import parse_numbers
from selective.tables.table import Table, is_blank
from selective.wording.numbers import plural

_FALSE_ALARMS, _SMALLEST_GAP = 0.001, 0.1
_MOST_TRIED, _WINDOW_ROWS, _WINDOW_CELLS = 30, 20_000, 2_000_000
_ROWS_ALL_CHECKED = 100_000
# Up to this many values may be folds or sites.
_FEW_IDS = 10
_HARM = "The guarantee needs independent rows, so it may not hold."


def broken_assumptions(preview: Preview, columns: Columns, rows: Labelled) -> Iterator[Concern]:
    yield from filter(
        None, [repeated_rows(preview, columns, rows), _weights(preview, columns), _unlabelled(columns, rows)]
    )
    role = next((role for role in ("correct", "wrong", "credit", "loss") if getattr(columns, role)), "correct")
    grade = getattr(columns, role)
    if grade and names.is_judge(grade) and not columns.judge:
        yield Concern(
            f"{grade!r} is named like a judge's grade. It is taken as the truth, so errors that the judge missed "
            "are not counted. True grades on a random few rows correct that.",
            (Remedy("Name them, and take this as the judge", {role: ..., "judge": grade}),),
        )


def _weights(preview: Preview, columns: Columns) -> Concern | None:
    def varies(name: str) -> bool:
        values = preview.numbers(name)
        values = values[np.isfinite(values)]
        return len(values) > 0 and 0 <= values.min() < values.max()

    if columns.count and names.is_sampling_weight(columns.count):
        text = f"{columns.count!r} is named like a sampling weight. As a count it claims more labels than there are."
        if columns.errors or columns.correct_count:
            return Concern(f"{text} If it is one, the file needs one row for each label.")
        return Concern(text, (Remedy("It is a sampling weight", {"weight": columns.count, "count": None}),))
    if columns.weight:
        return None
    harm = "If some rows were likelier to be sampled than others, the guarantee does not hold."
    for name in preview.spare(columns):
        if names.is_sampling_weight(name) and varies(name):
            remedy = Remedy("It is a sampling weight", {"weight": name})
            return Concern(f"{name!r} is named like a sampling weight, but is not used. {harm}", (remedy,))
        if names.is_sampling_chance(name) and varies(name):
            remedy = supply("weight", "Add a column with 1 divided by it, and name that as the weight")
            return Concern(f"{name!r} is named like the chance of being sampled. {harm}", (remedy,))
    return None


def _unlabelled(columns: Columns, rows: Labelled) -> Concern | None:
    """By the test of Kolmogorov and Smirnov, which also sees labels that are missing at both ends."""
    if columns.judge:
        missing = np.isnan(rows.correct)
        without = rows.scores[missing]
        labelled = rows.scores[~missing]
        fate = "with only a judge's grade"
    else:
        without, labelled, fate = rows.unlabelled_scores, rows.scores, "left out for lack of a label"
    if not len(without) or columns.count or columns.weight:
        return None
    without, labelled = np.sort(without), np.sort(labelled)
    gap = max(
        np.abs(
            without.searchsorted(without, side) / len(without) - labelled.searchsorted(without, side) / len(labelled)
        ).max()
        for side in ("left", "right")
    )
    if gap < max(_SMALLEST_GAP, math.sqrt(math.log(2 / _FALSE_ALARMS) / 2 * (1 / len(without) + 1 / len(labelled)))):
        return None
    return Concern(
        f"The {plural(len(without), 'row')} {fate} have clearly different scores from the rest (median "
        f"{np.median(without):.3g} against {np.median(labelled):.3g}). The labelled rows are not a random sample, "
        "so the guarantee may not hold. Label a random sample.",
        (supply("weight", "Or give each row's weight"),),
    )


def repeated_rows(preview: Preview, columns: Columns, rows: Labelled) -> Concern | None:
    table, total = preview.whole, len(rows.scores)
    # Nothing tells a copy from a tie where there is only a score and a grade.
    if columns.cluster or columns.count or len(table.names) < 3:
        return None
    spare = [name for name in preview.spare(columns) if name != columns.group]
    named = [name for name in spare if names.identifier(name) and not preview.is_fractional(name)]
    for name in sorted(named, key=names.identifier, reverse=True)[:_MOST_TRIED]:
        if not _may_repeat(table.text(name)):
            continue
        distinct, repeats = _repeats(table, [name], rows.kept & ~is_blank(table.text(name)))
        by_accident = 0 if names.identifier(name) == Hint.CLEAR else 0.01 * total
        if repeats > by_accident and distinct > max(1, min(_FEW_IDS, total / 5)):
            return _by_column(name, repeats, total)
    window = _window(rows, min(_WINDOW_ROWS, _WINDOW_CELLS // len(table.names)))
    scores, right = rows.scores[window], rows.correct[window] != 0
    if len(window) < ENOUGH_TO_TELL or len(np.unique(scores)) == len(window):
        return None
    unnamed = [name for name in spare if not names.is_known(name)][:_MOST_TRIED]
    part = table.take(np.flatnonzero(rows.kept)[window]) if unnamed else table
    for name in unnamed:
        if _identifies(part, name, preview.is_numeric(name), scores, right):
            return _by_column(name, _repeats(table, [name], rows.kept)[1], total)
    if not _ties_always_agree(scores, right):
        return None
    repeats = _repeats(table, sorted(columns.used)[:_MOST_TRIED], rows.kept)[1]
    text = f"{repeats:,} of the {total:,} rows repeat an earlier one, far more than tied scores explain. {_HARM}"
    return Concern(f"{text} Remove the copies.", (supply("cluster", "Or add a column with their id, and name it"),))


def _by_column(name: str, repeats: int, total: int) -> Concern:
    verb = "repeats" if repeats == 1 else "repeat"
    text = f"{repeats:,} of the {total:,} rows {verb} an earlier one in {name!r}. {_HARM}"
    return Concern(text, (Remedy(f"Rows that share {name!r} belong together", {"cluster": name}),))


def _may_repeat(cells: pa.ChunkedArray) -> bool:
    """A quick look at a long column: the ids that end alike are a sample which holds all their own repeats."""
    if len(cells) <= _ROWS_ALL_CHECKED:
        return True
    alike = cells.filter(pc.ends_with(cells, cells[len(cells) // 2].as_py()[-2:]))
    return len(alike) < _ROWS_ALL_CHECKED / 100 or pc.count_distinct(alike).as_py() < len(alike)


def _repeats(table: Table, columns: Sequence[str], rows: Bools) -> tuple[int, int]:
    """How many of these rows differ in those columns, and how many repeat an earlier one."""
    cells = pa.table({name: table.text(name) for name in columns})
    distinct = len((cells if rows.all() else cells.filter(rows)).group_by(list(columns)).aggregate([]))
    return distinct, int(rows.sum()) - distinct


def _window(rows: Labelled, size: int) -> Ints:
    """About that many rows with neighbouring scores, so that a row's copies are among them wherever they stand."""
    if (total := len(rows.scores)) <= size:
        return np.arange(total)
    low, high = np.quantile(rows.scores[:: total // size], [0.2 * (1 - size / total), 0.2 + 0.8 * size / total])
    return np.flatnonzero((rows.scores >= low) & (rows.scores <= high))[: 2 * size]


def _identifies(table: Table, name: str, numeric: bool, scores: np.ndarray, right: Bools) -> bool:
    """Whether a column has many values, and those that repeat always bring the same score and outcome with them."""
    cells = table.text(name)
    codes = pc.index_in(cells, pc.unique(cells)).to_numpy()
    firsts = np.unique(codes, return_index=True)[1]
    copies = np.ones(len(codes), dtype=bool)
    copies[firsts] = False
    same = (scores == scores[firsts][codes]) & (right == right[firsts][codes])
    if len(firsts) < ENOUGH_TO_TELL or copies.sum() < max(3, 0.01 * len(codes)) or not same.all():
        return False
    if not numeric:
        return True
    # A number worked out from the score, such as a rank or a loss, repeats with every tie.
    ordered = np.flatnonzero(right & ~copies)
    steps = np.sign(np.diff(parse_numbers(cells, table.decimal)[ordered[np.argsort(scores[ordered])]]))
    return bool((copies & ~right).sum() >= 2 and min((steps > 0).sum(), (steps < 0).sum()) > 0.2 * len(steps))


def _ties_always_agree(scores: np.ndarray, right: Bools) -> bool:
    """Rows that merely tie differ in their outcome as often as rows with neighbouring scores. Copies never do."""
    _, firsts, codes, sizes = np.unique(scores, return_index=True, return_inverse=True, return_counts=True)
    rights = np.bincount(codes, right)
    mixed = ((rights > 0) & (rights < sizes)).sum()
    expected = ((right[firsts][1:] != right[firsts][:-1]) & (sizes[1:] > 1)).sum()
    return bool(expected >= 12 and mixed <= expected / 8)
