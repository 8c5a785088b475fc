"""Row filters. In a mapping of them, a key is a column's name, followed by its operator unless that is =."""

import re
from collections.abc import Iterable, Mapping

from selective.core.errors import InputError

_WORDS = {"!=": "is not", "<=": "is at most", ">=": "is at least", "<": "is below", ">": "is above", "=": "is"}


def column_and_operator(key: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?)\s*(!=|<=|>=|<|>)\s*", key, re.DOTALL)
    return (found[1], found[2]) if found else (key, "=")


def condition_key(column: str, operator: str) -> str:
    return column if operator == "=" else column + operator


def parse_conditions(texts: Iterable[str], form: str) -> dict[str, str]:
    """The first equals sign is the operator or ends it, so that a value such as >50K stays whole."""
    conditions: dict[str, str] = {}
    for text in texts:
        found = re.fullmatch(r"([^=]+?)(!=|<=|>=|==?)(.*)", text) or re.fullmatch(r"([^<>]+)(<>|<|>)(.*)", text)
        if not found:
            raise InputError(f"Write {form}, or use !=, <, <=, > or >=, not {text!r}.")
        key = condition_key(found[1].strip(), {"==": "=", "<>": "!="}.get(found[2], found[2]))
        if conditions.setdefault(key, found[3].strip()) != found[3].strip():
            raise InputError(f"{key!r} is given twice. It can have only one value.")
    return conditions


def as_typed(key: str, value: str, space: str = "") -> str:
    return space.join([*column_and_operator(key), value])


def in_words(conditions: Mapping[str, str]) -> str:
    parts = ((*column_and_operator(key), value) for key, value in conditions.items())
    return " and ".join(f"{column!r} {_WORDS[operator]} {value!r}" for column, operator, value in parts)
