"""The largest table that is read into memory."""

from collections.abc import Collection, Sequence

from selective.core.errors import InputError

MOST_BYTES = 2**30
MOST_ROWS = 20_000_000
MOST_COLUMNS = 25_000
MOST_LINE_BYTES = 2**24

_AGGREGATE = "Certify counts instead: a table of score, count and errors gives the same result at any size."


def require_bytes(size: int, what: str = "The file") -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what} is over the limit of 1 GB. Keep only the columns you need. {_AGGREGATE}")


def require_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"The file has more than the limit of {MOST_ROWS:,} rows. {_AGGREGATE}")


def require_columns(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"The file has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")


def has_open_keys(objects: Sequence[Collection[str]]) -> bool:
    """Whether the keys are data, such as tokens: very many, with few in each object. Each cannot have a column."""
    keys = len(set().union(*objects))
    return keys > 100 and keys * len(objects) > 10 * sum(map(len, objects))
