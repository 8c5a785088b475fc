"""The names of groups and classes, which are the same whether they come from an array or from a file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from selective.core.arrays import Bools, is_missing, object_array, one_per_row
from selective.core.errors import InputError

Value = TypeVar("Value")

_WHOLE_FLOAT = re.compile(r"[-+]?\d+([.,]0{1,2}|\.0{4,}|\.\d+[eE][-+]\d+|[eE][-+]\d+)")
_TRUTH_VALUES = {"true": "1", "false": "0"}
# How pandas prints its missing values.
_MISSING_SPELLINGS = ("<NA>", "NaT")


class Classes(NamedTuple):
    """Each row's index into `names`. A blank cell has the name ""."""

    codes: Any
    names: list[str]

    @property
    def blank(self) -> Bools:
        return self.where([not name for name in self.names])

    def where(self, per_name: Sequence[Any]) -> Any:
        """Spread one value per name over the rows."""
        values = np.array(per_name)
        if values.dtype == bool and values.sum() == 1:
            return self.codes == int(values.argmax())
        return values[self.codes] if values.any() else np.zeros(len(self.codes), values.dtype)

    def where_named(self, name: str) -> Bools:
        return self.where([class_identity(each) == class_identity(name) for each in self.names])

    def renamed(self, spellings: Mapping[str, str]) -> "Classes":
        """Returns the same rows, with each key of `spellings` written as its value."""
        if not spellings:
            return self
        known = {class_identity(name): other for name, other in spellings.items()}
        index: dict[str, int] = {}
        merged = [index.setdefault(known.get(class_identity(name), name), len(index)) for name in self.names]
        return Classes(np.array(merged, dtype=np.int32)[self.codes], list(index))

    def select(self, rows: Any) -> "Classes":
        return Classes(self.codes[rows], self.names)

    def present(self) -> list[str]:
        return [self.names[code] for code in np.flatnonzero(np.bincount(self.codes)) if self.names[code]]


def loose_identity(name: str) -> str:
    """A class's identity if letter case, character width and a final full stop are ignored."""
    return class_identity(unicodedata.normalize("NFKC", name).casefold().removesuffix("."))


def group_name(value: object) -> str:
    """1.0 is named 1, TRUE is true, and a missing value is "". Other text, such as NA, 007 or 1.10, stays as it is."""
    name = unicodedata.normalize("NFC", " ".join((value if isinstance(value, str) else _as_text(value)).split()))
    if _WHOLE_FLOAT.fullmatch(name) and (number := float(name.replace(",", "."))).is_integer():
        return str(int(number))
    return name.lower() if name.lower() in _TRUTH_VALUES else name


def class_identity(name: str) -> str:
    """What two names must share to be one class: true is the class 1."""
    return _TRUTH_VALUES.get(name, name)


def _spelling(value: object) -> str:
    """A value as it prints, untidied. Certificates of format 1 name the groups of an array so."""
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _as_text(value: Any) -> str:
    if is_missing(value):
        return ""
    if isinstance(value, np.datetime64) and isinstance(value.item(), int):
        value = value.astype("datetime64[us]")
    value = value.item() if isinstance(value, np.generic) else value
    return value.decode(errors="replace") if isinstance(value, bytes) else _spelling(value)


def encode_groups(groups: ArrayLike, role: str = "groups") -> Classes:
    """Name each distinct value once."""
    native = isinstance(getattr(groups, "dtype", None), np.dtype) and not np.ma.isMaskedArray(groups)
    if native and (array := one_per_row(np.asarray(groups), role)).dtype.kind in "biufU":
        distinct, codes = np.unique(array, return_inverse=True)
        values = distinct.tolist()
    else:
        # The type is part of the key because True == 1.
        seen: dict[tuple[type, object], int] = {}
        objects = one_per_row(object_array(groups), role)
        try:
            found = [seen.setdefault((type(value), value), len(seen)) for value in objects]
        except TypeError:
            raise InputError(f"{role} must have one name or number per row.") from None
        codes = np.array(found, dtype=np.int64)
        values = [value for _, value in seen]
    index: dict[str, int] = {}
    merged = np.array([index.setdefault(group_name(value), len(index)) for value in values], dtype=np.int64)
    return Classes(merged[codes], list(index))


class ByGroup(dict[str, Value]):
    """A result for each group, found under any spelling of its name. This is for look-ups, and decides no row."""

    def key_of(self, group: object) -> str | None:
        """The key that a value or name stands for. None if there is none, or if several keys fit equally."""
        for key in (_spelling(group), group_name(group)):
            if super().__contains__(key):
                return key
        return self._keys_by_name.get(_name_or_blank(group))

    @cached_property
    def _keys_by_name(self) -> dict[str, str]:
        names = {key: _name_or_blank(key) for key in self}
        uses = Counter(names.values())
        return {name: key for key, name in names.items() if uses[name] == 1}

    def __missing__(self, group: object) -> Value:
        if (key := self.key_of(group)) is None:
            raise KeyError(group)
        return self[key]

    def __contains__(self, group: object) -> bool:
        return self.key_of(group) is not None

    def get(self, group: object, default: Any = None) -> Any:
        key = self.key_of(group)
        return default if key is None else self[key]


def _name_or_blank(group: object) -> str:
    name = group_name(group)
    return "" if name in _MISSING_SPELLINGS else name


def same_class(first: Classes, second: Classes, ignore_case: bool = False) -> Bools:
    index: dict[str, int] = {}

    def numbered(classes: Classes) -> Any:
        keys = (loose_identity(name) if ignore_case else class_identity(name) for name in classes.names)
        return np.array([index.setdefault(key, len(index)) for key in keys], dtype=np.int32)[classes.codes]

    return numbered(first) == numbered(second)
