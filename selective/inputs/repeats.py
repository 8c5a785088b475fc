"""Whether rows are copies: of one another, or of the rows that a certificate was made from."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from selective.core.agreement import respells
from selective.core.arrays import Bools, Ints
from selective.core.concerns import Concern, Remedy, doubt, supply
from selective.core.reading import Columns
from selective.core.samples import dependence
from selective.inputs.dates import date_columns
from selective.inputs.grades import may_be_gap
from selective.inputs.guessing.preview import MOST_MODELS, Preview
from selective.inputs.guessing.spare import in_hindsight
from selective.inputs.labelling import Labelled
from selective.tables import names
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.headers import squashed
from selective.tables.names import Hint
from selective.tables.table import Table, as_text, is_blank

_ROWS_ALL_CHECKED = 100_000
# Up to this many values may be folds or sites.
_FEW_IDS = 10
_MOST_TOPICS, _FEWEST_IN_A_TOPIC = 50, 5000
_SERIAL_NUMBER = r"^\D{0,12}\d{1,7}$"
_TOPICS = ("subject", "topic", "task", "domain", "language", "locale")
_HARM = "The guarantee needs independent rows, so it may not hold."


def repeated_rows(preview: Preview, columns: Columns, rows: Labelled) -> Concern | None:
    # Nothing tells a copy from a tie where there is only a score and a grade.
    if columns.cluster or columns.count or len(preview.table.names) < 3:
        return None
    few = max(1, min(_FEW_IDS, len(rows.scores) / 5))
    spare = [name for name in preview.spare(columns) if name != columns.group and preview.distinct(name) > few]
    # A value with thousands of rows is a topic, unless the column is named like an id.
    most_topics = min(_MOST_TOPICS, len(rows.scores) // _FEWEST_IN_A_TOPIC)
    spare = [name for name in spare if names.identifier(name) or preview.distinct(name) > most_topics]
    spare.sort(key=lambda name: (preview.is_fractional(name), -names.identifier(name), preview.has_large_part(name)))
    for name in preview.affordable(spare):
        if concern := _repeats_in(name, preview, columns, rows):
            return concern
    if not dependence.ties_always_agree(rows.scores, rows.correct != 0):
        return None
    repeats = count_repeats(preview.whole, sorted(columns.used)[:30], rows.kept)
    text = f"{repeats:,} of the {len(rows.scores):,} rows repeat an earlier one, far more than tied scores explain."
    mend = supply("cluster", "Or add a column with their id, and name it")
    return doubt("independent", f"{text} {_HARM} Remove the copies.", mend)


def _repeats_in(name: str, preview: Preview, columns: Columns, rows: Labelled) -> Concern | None:
    """Ask if the column is named like an id and repeats, or if its values show each case several times, or copies."""
    places, codes = _values(preview, name, rows.kept)
    counts = np.unique(codes, return_counts=True)[1]
    is_topic = squashed(name) in _TOPICS and not preview.matches(name, r"\d")
    hint = Hint.NONE if is_topic or preview.is_fractional(name) else names.identifier(name)
    if len(codes) - len(counts) <= (0 if hint == Hint.CLEAR else 0.01 * len(codes)):
        return None
    scores, right = rows.scores[places[rows.kept]], rows.correct[places[rows.kept]] != 0
    is_even = dependence.are_even(counts) and not _follows_the_day(preview, columns, name)
    # A number, or what the score was taken from, may repeat only because the score ties.
    may_tie = preview.is_numeric(name) or name in preview.whole.fields.get(columns.score or "", "")
    are_copies = not names.is_known(name) and dependence.are_copies(codes, scores, right, may_tie)
    if not (hint or is_even or are_copies):
        return None
    set_column, sets = _sets(preview, columns, places, codes)
    agree = are_copies or dependence.agree_beyond_chance(codes, sets, scores, right)
    if hint and set_column and not agree and preview.matches(name, _SERIAL_NUMBER):
        return None
    if not hint:
        values = parse_numbers(preview.whole.cells[name].filter(places), preview.whole.decimal)
        is_derived = preview.is_numeric(name) and dependence.follows_score(values[right], scores[right])
        # A test set often has as many rows of each class or topic.
        is_class = names.label(name) == Hint.WEAK or names.prediction(name) or in_hindsight(preview, columns, [name])
        if not agree or is_derived or ((is_class or is_topic) and not set_column):
            return None
    repeats = count_repeats(preview.whole, [name], rows.kept & ~is_blank(preview.whole.text(name)))
    text = f"{repeats:,} of the {len(rows.scores):,} rows {'repeats' if repeats == 1 else 'repeat'} an earlier one in"
    remedies = [Remedy(f"Rows that share {name!r} belong together", {"cluster": name})]
    if set_column and is_even:
        remedies.insert(0, Remedy(f"{set_column!r} names models or settings; compare them", {"model": set_column}))
    return doubt("independent", f"{text} {name!r}. {_HARM}", *remedies)


def _follows_the_day(preview: Preview, columns: Columns, name: str) -> bool:
    """Whether it is a date, or has one value for each day, as a nightly batch does."""
    dates = date_columns(preview.table, columns.used)
    days = (parse_classes(pc.utf8_slice_codeunits(preview.table.text(date), 0, 10)) for date in dates)
    return names.is_time(name) or name in dates or any(respells(each, preview.classes(name)) for each in days)


def _values(preview: Preview, name: str, kept: Bools) -> tuple[Bools, Ints]:
    """The rows to look at, and a code for each one's value. A filler such as 0 or a blank is no value."""
    places, cells = kept.copy(), preview.whole.cells[name]
    is_number = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    if len(kept) > _ROWS_ALL_CHECKED:
        # The rows that share a value with the preview's are a sample that holds all its own repeats.
        wanted = preview.table.cells[name][:: 50 if preview.distinct(name) < 0.7 * len(preview.table) else 1]
        cells, wanted = (cells, wanted) if is_number else (as_text(cells), as_text(wanted))
        places &= pc.is_in(cells, wanted.combine_chunks()).to_numpy()
    values = as_text(cells.filter(places)).combine_chunks().dictionary_encode()
    codes = values.indices.to_numpy()
    commonest = {code: values.dictionary[code].as_py().strip() for code in np.argsort(np.bincount(codes))[-3:]}
    real = ~np.isin(codes, [code for code, text in commonest.items() if not text.strip("0.") or may_be_gap(text[:30])])
    places[places] = real
    return places, codes[real]


def _sets(preview: Preview, columns: Columns, places: Bools, codes: Ints) -> tuple[str | None, Ints]:
    """The column of fewest values within each of which no code repeats, if there is one, and each row's value."""
    few_valued = [name for name in preview.spare(columns) if 1 < preview.distinct(name) <= MOST_MODELS]
    for name in preview.affordable(sorted(few_valued, key=preview.distinct)):
        sets = parse_classes(preview.whole.cells[name].filter(places)).codes
        if len(np.unique(codes.astype(np.int64) * (sets.max() + 1) + sets)) == len(codes):
            return name, sets
    return None, np.zeros_like(codes)


def count_repeats(table: Table, columns: Sequence[str], rows: Bools) -> int:
    """How many of these rows repeat an earlier one in those columns."""
    # Arrow would read a name such as .row as a path.
    cells = pa.table({f"c{index}": table.text(name) for index, name in enumerate(columns)})
    return int(rows.sum()) - len(cells.filter(rows).group_by(cells.column_names).aggregate([]))


def fingerprint(rows: Labelled) -> tuple[int, str]:
    size = len(rows.scores)
    # Blocks that fit the processor's cache are several times as quick.
    total = sum(int(_hashes(rows, slice(start, start + 2**15)).sum()) for start in range(0, size, 2**15))
    return size, f"{total % 2**64:016x}"


def holds_rows_of(rows: Labelled, saved: tuple[int, str]) -> bool:
    """Whether some run of these rows is the fingerprint's, in any order."""
    size, total = saved
    # With few different scores, some run of a long file would match by chance.
    distinct = len(np.unique(rows.scores[:_ROWS_ALL_CHECKED]))
    if not 0 < size <= len(rows.scores) or distinct < (3 if size == len(rows.scores) else _FEW_IDS):
        return False
    sums = np.concatenate([np.zeros(1, np.uint64), _hashes(rows, slice(None)).cumsum()])
    return bool(re.fullmatch("[0-9a-f]{16}", total)) and bool(
        (sums[size:] - sums[:-size] == np.uint64(int(total, 16))).any()
    )


def _hashes(rows: Labelled, part: slice) -> NDArray[np.uint64]:
    """Hashes each score with its outcome. Single precision outlasts a spreadsheet's rounding."""
    with np.errstate(over="ignore"):
        mixed = (rows.scores[part].astype(np.float32) + np.float32(0)).view(np.uint32).astype(np.uint64)
    mixed <<= np.uint64(1)
    mixed += rows.correct[part] >= (1 if rows.counts is None else rows.counts[part])
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= mixed
    return mixed
