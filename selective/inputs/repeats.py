"""Whether rows are copies: of one another, or of the rows that a certificate was made from."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from selective.core.arrays import Bools, Ints
from selective.core.concerns import Concern, Remedy, doubt, supply
from selective.core.reading import Columns
from selective.inputs import names
from selective.inputs.guessing.preview import ENOUGH_TO_TELL, Preview
from selective.inputs.labelling import Labelled
from selective.inputs.names import Hint
from selective.tables.cells import parse_numbers
from selective.tables.table import Table, is_blank

_MOST_TRIED, _WINDOW_ROWS, _WINDOW_CELLS = 30, 20_000, 2_000_000
_ROWS_ALL_CHECKED = 100_000
# Up to this many values may be folds or sites.
_FEW_IDS = 10
_HARM = "The guarantee needs independent rows, so it may not hold."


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
    return doubt(
        "independent", f"{text} Remove the copies.", supply("cluster", "Or add a column with their id, and name it")
    )


def _by_column(name: str, repeats: int, total: int) -> Concern:
    verb = "repeats" if repeats == 1 else "repeat"
    text = f"{repeats:,} of the {total:,} rows {verb} an earlier one in {name!r}. {_HARM}"
    return doubt("independent", text, Remedy(f"Rows that share {name!r} belong together", {"cluster": name}))


def _may_repeat(cells: pa.ChunkedArray) -> bool:
    """A quick look at a long column: the ids that end alike are a sample which holds all their own repeats."""
    if len(cells) <= _ROWS_ALL_CHECKED:
        return True
    alike = cells.filter(pc.ends_with(cells, cells[len(cells) // 2].as_py()[-2:]))
    return len(alike) < _ROWS_ALL_CHECKED / 100 or pc.count_distinct(alike).as_py() < len(alike)


def _repeats(table: Table, columns: Sequence[str], rows: Bools) -> tuple[int, int]:
    """How many of these rows differ in those columns, and how many repeat an earlier one."""
    # Arrow would read a name such as .row as a path.
    cells = pa.table({f"c{index}": table.text(name) for index, name in enumerate(columns)})
    distinct = len((cells if rows.all() else cells.filter(rows)).group_by(cells.column_names).aggregate([]))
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


def fingerprint(rows: Labelled) -> tuple[int, str]:
    size = len(rows.scores)
    # Blocks that fit the processor's cache are several times as quick.
    total = sum(int(_hashes(rows, slice(start, start + 2**15)).sum()) for start in range(0, size, 2**15))
    return size, f"{total % 2**64:016x}"


def holds_rows_of(rows: Labelled, saved: tuple[int, str]) -> bool:
    """Whether some run of these rows is the fingerprint's, in any order."""
    size, total = saved
    # With few different scores, some run of a long file would match by chance.
    distinct = len(np.unique(rows.scores[:_WINDOW_ROWS]))
    if not 0 < size <= len(rows.scores) or distinct < (3 if size == len(rows.scores) else _FEW_IDS):
        return False
    sums = np.concatenate([np.zeros(1, np.uint64), _hashes(rows, slice(None)).cumsum()])
    return bool(re.fullmatch("[0-9a-f]{16}", total)) and bool(
        (sums[size:] - sums[:-size] == np.uint64(int(total, 16))).any()
    )


def _hashes(rows: Labelled, part: slice) -> NDArray[np.uint64]:
    """Of each score and outcome. Single precision outlasts a spreadsheet's rounding."""
    with np.errstate(over="ignore"):
        mixed = (rows.scores[part].astype(np.float32) + np.float32(0)).view(np.uint32).astype(np.uint64)
    mixed <<= np.uint64(1)
    mixed += rows.correct[part] >= (1 if rows.counts is None else rows.counts[part])
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= mixed
    return mixed
