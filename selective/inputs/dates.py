"""Cells as calendar days. A time with a zone counts on its day in UTC, and one without on the day that it names.

A cell is cut into its date and its clock, and pandas parses each distinct one once.
"""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools
from selective.core.concerns import Concern, Question, Remedy, doubt
from selective.core.errors import InputError
from selective.core.monitor.log import Days, far_from_the_rest
from selective.inputs.bad_rows import RowFault
from selective.tables.several import file_numbers
from selective.tables.table import Table, as_text

DateOrder = Literal["dmy", "mdy", "ymd"]

ORDERS: dict[DateOrder, str] = dict(
    zip(get_args(DateOrder), ("day/month/year", "month/day/year", "year/month/day"), strict=True)
)
_PARTS = (
    r"(?i)^\s*(?P<date>.*?)(?:(?:T|[\s,]+(?:at\s+)?)(?P<clock>\d{1,2}:\d\d)(?::\d\d(?:[.,]\d+)?)?\s*(?P<half>[AP]M)?"
    r"\s*(?P<utc>Z|UTC|GMT)?(?:(?P<zone>[-+][\d:]+)(?:\s+[A-Z]{3,5})?)?(?P<year>\s+\d{4})?"
    r"(?:\s*[(\[](?P<named>.*)[)\]])?)?\s*$"
)
_MONTH_BETWEEN = re.compile(r"(\d\d)[-/. ]?([A-Za-z]{3})[-/. ]?(\d\d)")
_THREE_NUMBERS = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"\d{4}(-\d\d|[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}(T\d{6}(Z|[-+]\d{4})?)?)")
# With the month by name, two numbers must be there, or pandas would make up the missing one.
_NAMED_MONTH = re.compile(r"(?=.*[A-Za-z]{3})\D*\d+\D+\d+\D*")
# Seconds since 1970 or their thousandths and so on, and a spreadsheet's count of days.
_UNIX_TIME = r"^\s*(\d{10})(?:\d{3}){0,3}(?:\.\d*)?\s*$"
_STAMP = re.compile(r"(19[89]|20\d)\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])([0-5]\d){0,2}")
_SERIAL = re.compile(r"([3-6]\d{4})([.,]\d*)?")
_SERIAL_ORIGIN = np.datetime64("1899-12-30")
# Exports write a missing date as 0001-01-01, 1900-01-01, 1970-01-01 or 9999-12-31.
_PLAUSIBLE = np.datetime64("1970-01-02"), np.datetime64("2199-12-31")
_TIME_NAME = re.compile(r"date|time|day|week|month|period|created|(?<![a-z])(ts|at)(?![a-z])", re.IGNORECASE)
_ROWS_SAMPLED, _COLUMNS_SAMPLED = 50, 100
# A pattern must bring these back to their own days.
_PROBES = [datetime(2025, 11, 23, 14, 35, 56, tzinfo=UTC), datetime(2031, 3, 4, 5, 6, 7, tzinfo=UTC)]
_NO_DAY = np.datetime64("NaT", "D")


class Dates(NamedTuple):
    # NaT where a cell is no date.
    days: Days
    # How the cells were taken, where they could have meant something else.
    notes: tuple[str, ...] = ()
    doubt: Concern | None = None


def _which_order(question: str, orders: Sequence[DateOrder]) -> Question:
    return Question(question, *(Remedy(f"They are {ORDERS[order]}", {"date_order": order}) for order in orders))


def parse_dates(column: pa.ChunkedArray, order: DateOrder | None = None, form: str | None = None) -> Dates:
    """`form` is a pattern of strptime, for text."""
    unsure = None
    if order is not None and order not in ORDERS:
        raise InputError(f"date_order must be one of {', '.join(ORDERS)}, not {order!r}.")
    if pa.types.is_floating(column.type):
        # As text, a large float would get an exponent.
        column = pc.floor(column).cast(pa.int64(), safe=False)
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        days = column.to_numpy().astype("datetime64[D]")
        notes = ["UTC"] if getattr(column.type, "tz", None) else []
    elif form is not None:
        days, notes = _in_form(as_text(column), form), [form]
    else:
        days, notes, unsure = _from_text(as_text(column), order)
    plausible = (days >= _PLAUSIBLE[0]) & (days <= _PLAUSIBLE[1])
    return Dates(np.where(plausible, days, _NO_DAY), tuple(notes), unsure)


def date_columns(table: Table, taken: Collection[str], form: str | None = None) -> list[str]:
    """The columns that mostly hold dates. Bare numbers may be ids, so they need a name that speaks of time."""
    first = table.slice(0, _ROWS_SAMPLED)

    def holds_dates(name: str) -> bool:
        numbers = pc.match_substring_regex(first.text(name), r"^\s*-?\d*[.,]?\d*\s*$")
        if pc.all(numbers).as_py() and not (form or _TIME_NAME.search(name)):
            return False
        try:
            return bool(np.isnat(parse_dates(first.cells[name], form=form).days).mean() < 0.5)
        except Question:
            return True

    return list(filter(holds_dates, [name for name in table.names if name not in taken][:_COLUMNS_SAMPLED]))


def _in_form(text: pa.ChunkedArray, form: str) -> Days:
    codes, cells = _distinct(text)
    try:
        written = pa.array([moment.strftime(form) for moment in _PROBES]).to_pandas()
        if _parsed(written, form).tolist() != [moment.date() for moment in _PROBES]:
            raise ValueError("it does not give the year, the month (%m, where %M is the minute) and the day")
        return _parsed(pc.utf8_trim_whitespace(_with_plain_spaces(cells)).to_pandas(), form)[codes]
    except (ValueError, TypeError, re.error) as error:
        raise InputError(f"{form!r} is not a date format such as %d.%m.%Y: {error}.") from None


def _with_plain_spaces(cells: pa.Array) -> pa.Array:
    """Browsers put a narrow space before PM."""
    return cells if pc.all(pc.string_is_ascii(cells)).as_py() else pc.replace_substring_regex(cells, r"\pZ", " ")


def _from_text(text: pa.ChunkedArray, order: DateOrder | None) -> tuple[Days, list[str], Concern | None]:
    codes, cells = _distinct(text)
    parts = pc.extract_regex(_with_plain_spaces(cells), _PARTS)
    date, clock, half, utc, zone, year, named = (part.fill_null("") for part in parts.flatten())
    date_codes, dates = _distinct(pc.binary_join_element_wise(date, year, ""))
    days, notes = _days(dates.to_pandas(), order)
    # Only a zone can move a time to another day.
    zoned = pc.if_else(pc.equal(zone, ""), "", pc.binary_join_element_wise(clock, half, zone, " "))
    clock_codes, clocks = _distinct(zoned)
    moved = _parsed("2000-01-02 " + clocks.to_pandas(), "mixed") - np.datetime64("2000-01-02")
    if clocks.to_pylist() != [""]:
        notes.append("UTC")
    offset_then_name = pc.binary_join_element_wise(utc, zone, "|", named, "")
    only_named = cells.filter(pc.match_substring_regex(offset_then_name, r"^\|."))
    only_named = only_named.filter(pc.invert(pc.match_substring_regex(only_named, r"(?i)[(\[](Etc/)?(UTC|GMT|Z)[)\]]")))
    unsure = None
    if len(only_named):
        unsure = doubt(
            "dates",
            f"The time {only_named[0].as_py()[:60]!r} names its zone without an offset, so its day in UTC is not "
            "known. Add the offset, or let each time count on the day that it names.",
        )
    return (days[date_codes] + moved[clock_codes])[codes], notes, unsure


def _distinct(cells: Any) -> tuple[Any, pa.Array]:
    values = pc.unique(cells)
    return pc.index_in(cells, values).to_numpy(), values


def _parsed(texts: Any, form: str) -> Days:
    import pandas as pd  # slow to load, and most commands do without

    # pandas reads these words as the present moment, whatever the pattern.
    texts = texts.mask(texts.isin(["today", "now"]))
    moments = pd.to_datetime(texts, format=form, utc=True, errors="coerce")
    return moments.dt.tz_localize(None).to_numpy().astype("datetime64[D]")


def _days(dates: Any, order: DateOrder | None) -> tuple[Days, list[str]]:
    days, notes = np.full(len(dates), _NO_DAY), []

    def matching(pattern: re.Pattern[str]) -> Any:
        return dates.map(lambda text: bool(pattern.fullmatch(text))).to_numpy(bool)

    seconds = dates.str.extract(_UNIX_TIME)[0].dropna()
    # As Unix time, 2026010513 would be a day in 2034.
    stamps = matching(_STAMP)
    if stamps.sum() > 0.9 * len(seconds):
        days[stamps] = _parsed(dates[stamps].str[:8], "%Y%m%d")
        seconds = seconds.drop(dates.index[stamps], errors="ignore")
    days[seconds.index] = seconds.to_numpy(np.int64).astype("datetime64[s]")
    serials = matching(_SERIAL)
    days[serials] = _SERIAL_ORIGIN + dates[serials].str[:5].to_numpy(np.int64)
    if len(seconds):
        notes.append("Unix time")
    if serials.any():
        notes.append("a spreadsheet's day numbers")
    plain = matching(_YEAR_FIRST) | matching(_NAMED_MONTH)
    days[plain] = _parsed(dates[plain], "mixed")
    if (short := matching(_MONTH_BETWEEN)).any():
        days[short] = _around_the_month(dates[short], order)
    if (unordered := matching(_THREE_NUMBERS)).any():
        days[unordered], order = _in_order(dates[unordered], order)
        notes.append(ORDERS[order])
    return days, notes


def _around_the_month(dates: Any, given: DateOrder | None) -> Days:
    """25-Mar-04 has its day first by custom, unless the dates would then be strewn over far more years."""
    spaced = dates.str.replace(_MONTH_BETWEEN, r"\1 \2 \3", regex=True)
    usual, turned = _parsed(spaced, "%d %b %y"), _parsed(spaced, "%y %b %d")
    if given:
        return turned if given == "ymd" else usual
    both = ~np.isnat(usual) & ~np.isnat(turned)
    if both.sum() > 1 and np.ptp(usual[both].astype(int)) > 3 * np.ptp(turned[both].astype(int)):
        raise _which_order(f"Does the date {dates.iloc[0]!r} have its day first, or its year?", ["ymd", "dmy"])
    return usual


def _in_order(dates: Any, given: DateOrder | None) -> tuple[Days, DateOrder]:
    """Dates such as 03/04/2025, in the given order or the only one that fits them all."""
    slashed = dates.str.replace(_THREE_NUMBERS, r"\1/\2/\3", regex=True)

    def read(order: DateOrder) -> Days:
        form = "/".join(f"%{letter}" for letter in order)
        short, long = _parsed(slashed, form), _parsed(slashed, form.replace("y", "Y"))
        return np.where(np.isnat(short), long, short)

    if given:
        return read(given), given
    readings = {order: read(order) for order in ORDERS}
    readable = np.any([~np.isnat(days) for days in readings.values()], axis=0)
    fitting = [order for order, days in readings.items() if not np.isnat(days[readable]).any()]
    if not fitting:
        orders = [order for order, days in readings.items() if not np.isnat(days).all()]
        only = dict.fromkeys(dates.iloc[np.argmax(readable & np.isnat(readings[order]))] for order in orders)
        raise _which_order(f"No one order of day and month fits {' and '.join(map(repr, only))}.", orders)
    differing = np.any([readings[order] != readings[fitting[0]] for order in fitting], axis=0) & readable
    if differing.any():
        choices = " or ".join(ORDERS[order] for order in fitting)
        raise _which_order(f"Is the date {dates.iloc[np.argmax(differing)]!r} {choices}?", fitting)
    return readings[fitting[0]], fitting[0]


def mixed_cells(table: Table, name: str) -> Concern | None:
    """A spreadsheet makes dates of the cells that it can, perhaps swapping day and month, and leaves the rest."""
    if table.sheet is None:
        return None
    cells, files = table.text(name), file_numbers(table)
    real = pc.match_substring_regex(cells, r"^\d{4}-\d\d-\d\d").to_numpy()
    typed = ~real & pc.match_substring_regex(cells, r"\d\D+\d").to_numpy() & np.isin(files, files[real])
    if not typed.any():
        return None
    text = RowFault(name, "mixes real dates with text", typed).described(table)
    return doubt("dates", f"{text} The spreadsheet may have swapped day and month in the others. Import it as text.")


def far_dates(table: Table, name: str, days: Days, kept: Bools) -> Concern | None:
    far = kept.copy()
    far[kept] = far_from_the_rest(days[kept])
    if not far.any():
        return None
    text = RowFault(name, "has dates far from all the others", far).described(table)
    usual = days[kept & ~far]
    is_iso = pc.all(pc.match_substring_regex(table.text(name), r"^(\d{4}-\d\d-\d\d|$)")).as_py()
    # With a last day, a scheduled run would stop seeing new rows.
    can_filter = is_iso and days[far].max() < usual.min()
    leave_out = [Remedy("Leave them out", {"where": {f"{name}>=": str(usual.min())}})] if can_filter else []
    return doubt("dates", f"{text} One wrong year can hide an alarm, so correct them.", *leave_out)
