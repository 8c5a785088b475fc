"""Array types, and the checks that turn a caller's sequences into arrays."""

import os
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from selective.core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Sums of counts stay exact in a float, and binomial tails stay quick.
MOST_EXAMPLES = 10**12
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def number_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """A one-dimensional numeric array, in the caller's own number type. Missing and masked entries become NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O":
            array = _from_objects(array)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a sequence of numbers.") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold numbers, not {array.dtype} values.")
    if np.ma.is_masked(values):
        array = np.where(np.ma.getmaskarray(np.ma.asarray(values)), np.nan, array)
    return one_per_row(array, name)


def _from_objects(array: NDArray[Any]) -> NDArray[Any]:
    # Booleans stay booleans: with counts, True means that every row was right, and 1 that one was.
    if all(isinstance(value, bool | np.bool_) for value in array.flat):
        return array.astype(bool)
    return np.array([np.nan if is_missing(value) else value for value in array.flat], np.float64).reshape(array.shape)


def object_array(values: ArrayLike) -> NDArray[np.object_]:
    """A copy of any values, with None for the masked ones. A table of one column is that column."""
    if isinstance(values, np.ndarray) and values.dtype == "datetime64[ns]":
        values = values.astype("datetime64[us]")  # as objects, nanoseconds would be bare integers
    array = np.array(values, dtype=object, ndmin=1)
    if isinstance(values, np.ma.MaskedArray):
        array[np.ma.getmaskarray(values)] = None
    return array[:, 0] if array.shape[1:] == (1,) else array


def is_missing(value: Any) -> bool:
    # NaN and NaT differ from themselves, while pandas' NA and a masked entry answer with themselves.
    same = value == value
    return value is None or (not same if isinstance(same, bool | np.bool_) else same is value)


def one_per_row(array: NDArray[Any], name: str) -> NDArray[Any]:
    """A table of one column is that column."""
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise InputError(f"{name} must have one value per row, not the shape {array.shape}.")
    return array.reshape(len(array))


def require_length(array: NDArray[Any], rows: int, name: str) -> None:
    if len(array) != rows:
        raise InputError(f"scores has {rows:,} values but {name} has {len(array):,}.")


def require_all(good: Bools, values: NDArray[Any], rule: str) -> None:
    if not good.all():
        position = int(np.argmin(good))
        raise InputError(f"{rule}, but position {position} holds {values[position]}.")


def whole_numbers(values: NDArray[Any], name: str) -> Ints:
    whole = (values >= 0) & (values <= MOST_EXAMPLES) & (values == np.floor(values))
    require_all(whole, values, f"{name} must hold whole numbers from 0 to {MOST_EXAMPLES:,}")
    return values.astype(np.int64)


def warn_if_misaligned(**columns: Any) -> tuple[str, ...]:
    """Warn about each argument whose index holds an earlier one's labels in another order, and return the texts."""
    # A list has an `index` too, and so does text.
    indexes = {name: column.index for name, column in columns.items() if hasattr(getattr(column, "index", 0), "isin")}
    found = []
    for position, (name, index) in enumerate(indexes.items()):
        if first := next((other for other in list(indexes)[:position] if _reordered(indexes[other], index)), None):
            found.append(
                f"{first} and {name} have the same index labels in different orders, but rows are paired by position. "
                "If the labels identify the rows, align them first, for instance with .reindex() or .sort_index()."
            )
            warn_caller(found[-1])
    return tuple(found)


def _reordered(first: Any, second: Any) -> bool:
    if len(first) != len(second) or first.nlevels != second.nlevels or first.equals(second):
        return False
    return bool(first.isin(second).all() and second.isin(first).all())


def warn_caller(text: str) -> None:
    """Python shows a warning once per line, so it must be charged to the user's line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, UserWarning, stacklevel=level)
