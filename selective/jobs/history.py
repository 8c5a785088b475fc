"""How the files of a monitored history add up: later exports of the same rows, and sheets that stand for their logs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, doubt
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.monitor.log import Days, Log
from selective.core.reading import Columns
from selective.inputs.dates import date_columns
from selective.inputs.joining import first_places, id_text, row_keys
from selective.inputs.labels import is_outcome
from selective.inputs.open_file import OpenFile
from selective.inputs.sheet import Sheet
from selective.tables import names
from selective.tables.several import file_numbers
from selective.tables.table import Table, is_blank
from selective.wording.numbers import listed, plural

_FEWEST_TO_MATCH = 3
_CLEARLY_MORE = 1.25
# Sheets that share less than this part of their days may be of neighbouring periods.
_OVERLAP = 0.75


def superseded(table: Table, columns: Columns, scores: Floats, unlabelled: Bools) -> Bools:
    """The rows that another file has too, with a label or in a later export.

    Ids may start again in each file, so the same row also has the same score and the same dates.
    """
    ids = [name for name in table.names if names.identifier(name) and name not in columns.used]
    dates = date_columns(table, columns.used) if table.files and ids else []
    dates = [name for name in dates if not is_blank(table.text(name)).any()]
    if not dates:
        return np.zeros(len(table), dtype=bool)
    best_id = id_text(table, max(ids, key=names.identifier))
    keys = row_keys(scores, [best_id, *map(table.text, dates)])
    files = file_numbers(table)
    winners = first_places(keys, keys, np.lexsort((-files, unlabelled)))
    return (winners >= 0) & (files != files[winners])


def grades_passed_over(file: OpenFile) -> Concern | None:
    """Labels take the place of the logs' own grades. In a log that they do not touch, that could wipe out an alarm."""
    table = file.table
    if not (file.labels and table.files) or file.is_sheets:
        return None
    logs = file_numbers(table)
    for column in filter(is_outcome, table.names):
        if len(passed_over := np.setdiff1d(logs[~is_blank(table.text(column))], logs[file.labels.found])):
            return doubt(
                "own-grades",
                f"Beside labels or sheets, {column!r} of the logs is not used. That leaves no label in "
                f"{listed((table.files[log][0] for log in passed_over), 3)}, which can hide an alarm. If that column "
                "is true, add those logs as labels too.",
            )
    return None


class SheetRows(NamedTuple):
    """Each array has an entry for every row of the table."""

    # The rows of each sheet that is not wholly labelled. Quick labels could bias those.
    unfinished: list[Bools]
    # How many of its log's rows each one stands for: those that could be drawn, and the others.
    like_it: Ints
    not_drawn: Ints
    notes: list[str]


def sheet_rows(file: OpenFile, certificate: AnyCertificate, columns: Columns, unlabelled: Bools) -> SheetRows:
    rows = len(file.table)
    found = SheetRows([], np.ones(rows, np.int64), np.zeros(rows, np.int64), [])
    for sheet in file.sheets:
        design, own = sheet.design, sheet.numbers > 0
        sheet.require_covered(columns)
        design.require_reached_by(certificate.decision().cuts, bool(columns.lower_is_better))
        if design.cut is not None and certificate.is_two_sided:
            raise InputError(f"Triage needs both ends of the score, and {sheet.name} was drawn from the top alone.")
        blank, deleted = int((own & unlabelled).sum()), len(sheet.absent)
        if blank or deleted:
            found.unfinished.append(own)
            lacks = f"lacks {plural(deleted, 'row')}" if deleted else f"has {plural(blank, 'row')} to label"
            found.notes.append(f"{sheet.name} {lacks}, so it adds no evidence yet.")
        # As the labels of a log, a sheet has no need to stand for it.
        if file.is_sheets:
            size, places = sum(design.sizes), sheet.numbers[own]
            found.like_it[own] = np.maximum(_even_parts(design.drawn_from, size)[places - 1], 1)
            found.not_drawn[own] = _even_parts(design.pool_rows - design.drawn_from, size)[places - 1]
    return found


def drawn_twice(file: OpenFile) -> Concern | None:
    """Sheets from one log meet the same rows, which are evidence only once."""
    table, sheets = file.table, file.sheets
    if len(sheets) < 2 or not file.is_sheets or not any(map(names.identifier, table.names)):
        return None
    keys = pc.binary_join_element_wise(*map(table.text, table.names), "\x1f")
    owners = _sheet_of_each_row(sheets)
    firsts = owners[pc.index_in(keys, keys.combine_chunks()).to_numpy()]
    # Ids may start again in each log, and then only dates tell its rows from another's.
    is_dated = bool(date_columns(table, ()))
    for earlier, later in np.unique([firsts, owners], axis=1).T:
        one, other = sheets[earlier], sheets[later]
        if one is not other and (is_dated or one.design.drawn_from == other.design.drawn_from):
            return doubt(
                "independent", f"{one.name} and {other.name} hold some of the same rows. Draw once from each log."
            )
    return None


def unevenly_drawn(file: OpenFile, days: Days, kept: Bools) -> Concern | None:
    """All the answers of a day must have had the same chance of being drawn, or some would count for too much."""
    sheets = [sheet for sheet in file.sheets if sheet.numbers[kept].any()]
    if not sheets:
        return None
    spans = [days[kept & (sheet.numbers > 0)].astype(np.int64) for sheet in sheets]
    firsts, lasts = np.array([span.min() for span in spans]), np.array([span.max() for span in spans])
    chances = np.array([sum(sheet.design.sizes) / sheet.design.drawn_from for sheet in sheets])
    pools = np.array([sheet.design.pool_rows for sheet in sheets])
    in_order = np.sort(days[kept].astype(np.int64))
    for sheet, first, last, chance in zip(sheets, firsts, lasts, chances, strict=True):
        shared_days = np.minimum(last, lasts) - np.maximum(first, firsts) + 1
        unlike = (shared_days > _OVERLAP * (last - first + 1)) & (chances > _CLEARLY_MORE * chance)
        if unlike.any():
            text = f"{sheets[unlike.argmax()].name} holds a larger share of its log than {sheet.name}"
            return doubt("random-labels", f"{text}, for the same days. Draw one sheet from all those rows.")
        rows = in_order.searchsorted(last, "right") - in_order.searchsorted(first)
        if not file.is_sheets and rows > _CLEARLY_MORE * pools[shared_days > 0].sum():
            text = f"{sheet.name} was drawn from a pool of {plural(sheet.design.pool_rows, 'row')}"
            return doubt("random-labels", f"{text}, so it is no random sample of the {rows:,} on its days.")
    return None


def _sheet_of_each_row(sheets: Sequence[Sheet]) -> Ints:
    return np.argmax([sheet.numbers > 0 for sheet in sheets], axis=0)


def _even_parts(total: int, count: int) -> Ints:
    return np.diff(np.arange(count + 1) * total // count)


def by_drawing(file: OpenFile) -> tuple[Days, Classes] | None:
    """Returns the day that each row was drawn, and its sheet. None if some sheets do not record that."""
    if not file.sheets or not all(sheet.record.drawn for sheet in file.sheets) or not file.is_sheets:
        return None
    sheets = sorted(file.sheets, key=lambda sheet: sheet.record.drawn or "")
    codes = _sheet_of_each_row(sheets)
    try:
        days = np.array([(sheet.record.drawn or "")[:10] for sheet in sheets], "datetime64[D]")
    except ValueError:
        raise InputError("A sheet's design is damaged: it does not say when it was drawn.") from None
    return days[codes], Classes(codes, [sheet.name for sheet in sheets])


def days_in_two_files(table: Table, log: Log, kept: Bools) -> Concern | None:
    """An export that starts where an earlier one did would count its rows twice."""
    if not table.files:
        return None
    with np.errstate(over="ignore"):
        scores = np.nan_to_num(log.scores).astype(np.float32).view(np.uint32)
    rows = pa.table({"file": file_numbers(table)[kept], "day": log.days, "rows": log.totals, "scores": scores})
    seen: dict[tuple[Any, ...], int] = {}
    for day in rows.group_by(["file", "day"]).aggregate([("rows", "sum"), ("scores", "sum")]).to_pylist():
        first = seen.setdefault((day["day"], day["rows_sum"], day["scores_sum"]), day["file"])
        if first != day["file"] and day["rows_sum"] >= _FEWEST_TO_MATCH:
            pair = " and ".join(table.files[number][0] for number in sorted((first, day["file"])))
            return doubt("independent", f"{pair} hold the same rows for {day['day']}. Give each row only once.")
    return None
