"""Calendar periods, from the first row's to the last row's, with the empty ones kept."""

from datetime import date
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from selective.core.arrays import Ints
from selective.core.errors import InputError

Days = NDArray[np.datetime64]
Every = Literal["day", "week", "month"]

EVERY: tuple[Every, ...] = get_args(Every)
DEFAULT_EVERY: Every = "week"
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
