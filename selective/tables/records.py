"""JSON objects as columns of text, with a column for each nested key."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.tables.limits import has_open_keys, require_bytes, require_columns
from selective.tables.table import text_array, value_text

Path = tuple[str, ...]
_NO_OBJECT: dict[str, Any] = {}


class RecordColumns:
    """Gathers batches of records. Any batch may bring a new key."""

    def __init__(self) -> None:
        self.rows = 0
        self._chunks: dict[Path, list[pa.Array]] = {}
        # Objects whose keys are data stay whole in one column, and only these keys of theirs get their own.
        self._kept_whole: dict[Path, list[str]] = {}

    def add(self, records: Sequence[dict[str, Any]]) -> None:
        found = dict(self._columns((), records))
        for path in found:
            if path not in self._chunks:
                self._chunks[path] = [pa.nulls(self.rows, pa.string())] if self.rows else []
        self.rows += len(records)
        require_columns(len(self._chunks))
        require_bytes(4 * self.rows * len(self._chunks), "The table, with a column for every key,")
        missing = pa.nulls(len(records), pa.string())
        for path, chunks in self._chunks.items():
            chunks.append(found.get(path, missing))

    def by_path(self) -> dict[Path, pa.ChunkedArray]:
        return {path: pa.chunked_array(chunks) for path, chunks in self._chunks.items()}

    def notes(self) -> list[str]:
        names = (repr(".".join(path)) if path else "each row" for path in self._kept_whole)
        return [f"The keys of {name} vary too much for each to have a column; a field can read them." for name in names]

    def _columns(self, path: Path, objects: Sequence[dict[str, Any]]) -> Iterator[tuple[Path, pa.Array]]:
        keys = self._kept_whole.get(path)
        if keys is None:
            keys = list(dict.fromkeys(itertools.chain.from_iterable(objects)))
            if len(keys) > 100 and has_open_keys(present := list(filter(None, objects))):
                uses = Counter(itertools.chain.from_iterable(present))
                earlier = {known[len(path)] for known in self._chunks if known[:-1][: len(path)] == path != known}
                keys = self._kept_whole[path] = [
                    key for key in keys if 10 * uses[key] >= len(present) or key in earlier
                ]
        require_columns(len(keys))
        for key in keys:
            values = [item.get(key) for item in objects]
            inner: dict[Path, pa.Array] = {}
            if dict in set(map(type, values)):
                inner = dict(self._columns((*path, key), [v if type(v) is dict else _NO_OBJECT for v in values]))
                if (*path, key) not in self._kept_whole:
                    values = [None if type(value) is dict else value for value in values]
            if not inner or values.count(None) < len(values):
                yield (*path, key), text_column(values)
            yield from inner.items()
        if not path and path in self._kept_whole:
            yield path, text_column(objects)


def text_column(values: Sequence[Any]) -> pa.Array:
    """What `value_text` gives for each value, but much sooner where they are all of one type."""
    kinds = set(map(type, values)) - {NoneType}
    if kinds <= {str}:
        return text_array(values)
    # Whole numbers too large for Arrow, and text that is not Unicode, take the slow way.
    with suppress(pa.ArrowInvalid, OverflowError, UnicodeError, TypeError):
        if kinds in ({bool}, {int}):
            return pa.array(values).cast(pa.string())
        if kinds <= {int, float}:
            return _number_text(values)
        if kinds <= {list, dict}:
            return pa.array([None if value is None else _json_text(value) for value in values], pa.string())
    return text_array(map(value_text, values))


def _number_text(values: Sequence[float | None]) -> pa.Array:
    numbers = pa.array(values, pa.float64(), from_pandas=True)
    size = np.abs(numbers.to_numpy(zero_copy_only=False))
    # Outside this range Arrow and Python differ on when to write an exponent.
    odd = ((size > 0) & (size < 1e-4)) | (size >= 1e9)
    respelled = text_array(value_text(values[row]) for row in np.flatnonzero(odd).tolist())
    return pc.replace_with_mask(numbers.cast(pa.string()), pa.array(odd), respelled)


def _json_text(value: object) -> bytes:
    text = msgspec.json.encode(value)
    # msgspec writes null for NaN and for the −∞ of a class that was ruled out.
    return value_text(value).encode() if b"null" in text else msgspec.json.format(text, indent=0)
