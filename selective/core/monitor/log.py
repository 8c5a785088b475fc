"""Dated rows, and their counts in each calendar period from the first row's to the last row's."""

from collections.abc import Mapping, Sequence
from datetime import date
from numbers import Integral
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import Classes
from selective.core.errors import InputError

Days = NDArray[np.datetime64]
Every = Literal["day", "week", "month"]

EVERY: tuple[Every, ...] = get_args(Every)
DEFAULT_EVERY: Every = "week"
_LONGEST_DELAY = 36_500
_FEWEST_TO_TELL, _SHORTEST_GAP = 5, 35
_A_MONDAY = np.datetime64("1970-01-05")


class Calendar(NamedTuple):
    starts: list[date]
    # Each row's index into `starts`.
    codes: Ints


def calendar(days: Days, every: Every) -> Calendar:
    if every not in EVERY:
        raise InputError(f"every must be one of {', '.join(EVERY)}, not {every!r}.")
    origin = _A_MONDAY.astype("datetime64[M]") if every == "month" else _A_MONDAY
    length = 7 if every == "week" else 1
    numbers = (days.astype(origin.dtype) - origin).astype(np.int64) // length
    first = numbers.min()
    starts = origin + np.arange(first, numbers.max() + 1) * length
    return Calendar(starts.astype("datetime64[D]").tolist(), numbers - first)


class Log(NamedTuple):
    """Dated rows. Each stands for `totals` examples, of which `labelled` have a label.

    `hits` of those are right or, under a triage certificate, positive.
    """

    days: Days
    scores: Floats
    totals: Ints
    labelled: Ints
    hits: Ints
    groups: Classes | None = None
    # For sheets without dates: each row's sheet, with the names in the order of drawing. Each is a period.
    sheets: Classes | None = None
    # The first day of the latest sheet that is still being labelled.
    awaited_from: np.datetime64 | None = None


def calendar_of(log: Log, every: Every) -> Calendar:
    if log.sheets is None:
        return calendar(log.days, every)
    _, firsts, codes = np.unique(log.sheets.codes, return_index=True, return_inverse=True)
    return Calendar(log.days[firsts].tolist(), codes)


class Tallies(NamedTuple):
    """Counts for each period, which run along the last axis."""

    rows: Ints
    answered: Ints
    accepted: Ints
    errors: Ints


class Claims(NamedTuple):
    """A certificate's claims on a log. `each` has a row for each of the `targets`."""

    kind: Literal["single", "groups", "triage"]
    targets: dict[str, float]
    overall: Tallies
    each: Tallies
    # Where one claim spans groups: each one's totals, in the order of `Tallies`.
    groups: Mapping[str, Sequence[int]] = MappingProxyType({})


def tally(log: Log, periods: Calendar, answered: Bools, wrong: Ints) -> Tallies:
    columns = (log.totals, log.totals * answered, log.labelled * answered, wrong * answered)
    return Tallies(*(period_sums(periods, column) for column in columns))


def period_sums(periods: Calendar, values: Any) -> Ints:
    return np.bincount(periods.codes, values, len(periods.starts)).astype(np.int64)


def stacked(tallies: Sequence[Tallies]) -> Tallies:
    return Tallies(*np.stack(tallies, axis=1))


def waiting(days: Days, label_delay: int | None) -> Bools:
    """The rows whose label may yet come. On the day that it is due, it may come after the export."""
    if label_delay is None:
        return np.zeros(len(days), dtype=bool)
    if isinstance(label_delay, bool) or not isinstance(label_delay, Integral) or not 0 <= label_delay <= _LONGEST_DELAY:
        raise InputError(
            f"The label delay must be a whole number of days from 0 to {_LONGEST_DELAY:,}, not {label_delay!r}."
        )
    # A few rows that are dated ahead must not pass for the day of the export.
    last = days[~_cut_off(days, shortest_gap=1, times_widest=1)].max()
    return days >= last - np.timedelta64(label_delay, "D")


def awaiting_a_sheet(log: Log, periods: Calendar) -> Bools:
    if log.awaited_from is None:
        return np.zeros(len(log.days), dtype=bool)
    has_labels = period_sums(periods, log.labelled) > 0
    # Several sheets may be drawn on one day.
    is_latest = periods.codes == periods.codes.max() if log.sheets else log.days >= log.awaited_from
    return is_latest & ~has_labels[periods.codes]


def far_from_the_rest(days: Days) -> Bools:
    return _cut_off(days, _SHORTEST_GAP, times_widest=4)


def _cut_off(days: Days, shortest_gap: int, times_widest: int) -> Bools:
    """The few rows at either end, if any, that lie beyond a gap so much wider than any other."""
    numbers = days.astype(np.int64)
    first = numbers.min()
    sizes = np.bincount(numbers - first)
    distinct = first + np.flatnonzero(sizes)
    through = np.cumsum(sizes[sizes > 0])[:-1]
    few = max(len(days) // 50, min(3, len(days) // 10), 1)
    gaps, early, late = np.diff(distinct), through <= few, len(days) - through <= few
    if len(days) < _FEWEST_TO_TELL or (early & late).any():
        return np.zeros(len(days), dtype=bool)
    wide = gaps > max(shortest_gap, times_widest * gaps[~early & ~late].max(initial=0))
    return (numbers <= distinct[:-1][wide & early].max(initial=first - 1)) | (
        numbers >= distinct[1:][wide & late].min(initial=distinct[-1] + 1)
    )
