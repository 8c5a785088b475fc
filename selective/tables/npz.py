"""NumPy's npz archives: one column per array."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selective.core.errors import InputError
from selective.core.reading import FileOptions
from selective.tables.headers import Vocabulary, squashed
from selective.tables.limits import require_columns, require_rows
from selective.tables.source import Progress, Source
from selective.tables.table import Table, value_text

_CLASS_LISTS = {"classes", "classnames", "labelnames", "targetnames"}


def read_npz(source: Source, options: FileOptions, vocabulary: Vocabulary, progress: Progress) -> Iterator[Table]:
    arrays, notes = {}, []
    with source.open() as file, np.load(file, allow_pickle=False) as archive:
        for done, name in enumerate(archive.files, 1):
            try:
                array = np.asarray(archive[name])
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                notes.append(f"The array {name!r} was skipped: it holds pickled objects, which are never loaded.")
                continue
            if array.ndim in (1, 2) and array.size and array.dtype.kind in "biufUS":
                arrays[name] = array[:, 0] if array.shape[1:] == (1,) else array
            progress(done / len(archive.files))
    widths = {array.shape[1] for array in arrays.values() if array.ndim == 2}
    lists = [name for name, array in arrays.items() if squashed(name) in _CLASS_LISTS and len(array) in widths]
    class_names = tuple(map(value_text, _column(arrays.pop(lists[0])).to_pylist())) if lists else ()
    if not arrays:
        raise InputError(" ".join(["The archive has no array of numbers or text with one row per example.", *notes]))
    rows = max(map(len, arrays.values()))
    require_rows(rows)
    require_columns(max(widths, default=1))
    if shorter := [name for name, array in arrays.items() if len(array) != rows]:
        notes.append(f"Arrays with fewer than {rows:,} rows were skipped: {shorter}.")
    kept = {name: _column(array) for name, array in arrays.items() if name not in shorter}
    yield Table.of(list(kept.values()), list(kept), np.arange(1, rows + 1), class_names=class_names, notes=tuple(notes))


def _column(array: NDArray[Any]) -> pa.Array:
    flat = np.ascontiguousarray(array, array.dtype.newbyteorder("=")).ravel()
    values = pa.array(np.char.decode(flat, "utf-8") if flat.dtype.kind == "S" else flat)
    return values if array.ndim == 1 else pa.FixedSizeListArray.from_arrays(values, array.shape[1])
