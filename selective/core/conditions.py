"""Row filters. In a mapping of them, a key is a column's name, followed by its operator unless that is =."""

import re
from collections.abc import Iterable, Mapping

from selective.core.classes import class_identity, group_name
from selective.core.errors import InputError

ISO_DATE = r"^\d{4}-\d\d(-\d\d)?"
_NUMBER = r"-?\d*\.?\d+"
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


def implies(first: tuple[str, str], second: tuple[str, str]) -> bool:
    """Whether every cell that meets the first operator and value is sure to meet the second."""
    (operator, value), (other, limit) = first, second
    is_same = class_identity(group_name(value)) == class_identity(group_name(limit))
    if other in ("=", "!="):
        return is_same if operator == other else operator == "=" and not is_same
    if operator[0] not in ("=", other[0]):
        return False
    if re.fullmatch(_NUMBER, value) and re.fullmatch(_NUMBER, limit):
        is_less, is_more = float(value) < float(limit), float(value) > float(limit)
    elif re.fullmatch(ISO_DATE, value) and re.fullmatch(ISO_DATE, limit) and len(value) == len(limit):
        is_less, is_more = value < limit, value > limit
    else:
        return first == second
    if is_less or is_more:
        return is_less if other[0] == "<" else is_more
    return "=" in other or "=" not in operator


def both(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    """Returns the conditions of the rows that meet both. Of two with one key, the narrower stays."""
    found = {**first, **second}
    for key in first.keys() & second.keys():
        operator = column_and_operator(key)[1]
        if implies((operator, first[key]), (operator, second[key])):
            found[key] = first[key]
        elif not implies((operator, second[key]), (operator, first[key])):
            raise InputError(
                f"These rows were chosen where {in_words({key: first[key]})}, and a column takes only one such "
                "condition. Keep a single value of it instead, or draw a new sheet."
            )
    return found


def as_typed(key: str, value: str, space: str = "") -> str:
    return space.join([*column_and_operator(key), value])


def in_words(conditions: Mapping[str, str]) -> str:
    parts = ((*column_and_operator(key), value) for key, value in conditions.items())
    return " and ".join(f"{column!r} {_WORDS[operator]} {value!r}" for column, operator, value in parts)
