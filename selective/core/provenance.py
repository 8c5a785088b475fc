"""Where a certificate's rows came from, and all that its rule needs to read other files."""

from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from typing import Any, Literal

import numpy as np

from selective.core.reading import Columns, FileOptions

# "spelled number" is text that only Selective's own reading makes a number of, such as 0,9 or 91%.
Content = Literal["number", "spelled number", "boolean", "text", "list"]


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where a column stood in the untouched calibration file, and what it held."""

    # The header as written, or the keys down to a nested value. Empty if no name singles the column out.
    path: tuple[str, ...]
    content: Content
    # The JMESPath expression of a column that was made with --field.
    expression: str | None = None
    # Whether another header differs from this one only in letter case or spaces, which some databases ignore.
    has_twin: bool = False


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """docs/reference/certificates.md describes these fields, as the keys of `input`."""

    name: str
    sha256: str
    rows_left_out: int
    options: FileOptions
    columns: Columns
    # Of several models stacked in one table: the column that names them, and the one that these rows are of.
    model: tuple[str, str] | None = None
    # How many candidates these rows were the best of. Each had its share of δ.
    rivals: int = 1
    places: dict[str, Place] = field(default_factory=dict)
    group_spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    decimal: str | None = None
    score_range: tuple[float, float] | None = None
    # The number of lines and the sum of their hashes, which knows the rows in any order and gives none of them away.
    fingerprint: tuple[int, str] | None = None
    # Of a binary model: how many rows of a rare class the rule answers as the other, if most, and of how many.
    missed_class: tuple[int, int] | None = None

    @property
    def scope(self) -> dict[str, str]:
        """The conditions that its rows met: any filters, and the model."""
        return self.options.where | dict([self.model] if self.model else [])


def columns_read(columns: Columns, model: tuple[str, str] | None) -> list[str]:
    """Those that a rule reads."""
    named = [columns.score, *columns.per_class, columns.prediction, columns.group, model and model[0]]
    return list(dict.fromkeys(filter(None, named)))


def as_json(value: Any) -> Any:
    """A provenance in JSON's own types. A field that is at its default is left out, unless format 1 had it."""
    if is_dataclass(value):
        values = {each: getattr(value, each.name) for each in fields(value)}
        return {each.name: as_json(item) for each, item in values.items() if _is_written(each, item)}
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(as_json, value))
    # NumPy's numbers can come in with a caller's options.
    return value.item() if isinstance(value, np.generic) else value


def _is_written(each: Field[Any], value: Any) -> bool:
    default = each.default if each.default_factory is MISSING else each.default_factory()
    return each.metadata.get("since") == 1 or value != default
