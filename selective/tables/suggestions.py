"""JMESPath expressions to suggest to a user: for a column, for the numbers inside it, and for words as numbers."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from selective.tables.expressions import unpacked
from selective.tables.table import Table

_ROWS, _ITEMS, _KEYS, _DEPTH = 20, 50, 30, 6


def expression_of(table: Table, name: str) -> str:
    """The column itself, for a field that is made from it."""
    keys = table.paths.get(name) or [table.headers[table.names.index(name)]]
    return f"({table.fields[name]})" if name in table.fields else ".".join(map(quoted_key, keys))


def quoted_key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else json.dumps(key, ensure_ascii=False)


def numbering(expression: str, ranks: Mapping[str, object]) -> str:
    """Any other value than these words is blank."""
    tests = (f"{expression} == `{json.dumps(word)}` && `{rank}`" for word, rank in ranks.items())
    return " || ".join([*tests, "`null`"])


def chance_of(table: Table, cell: str, answers: str, confidence: str) -> str:
    """The probability of one of two classes, which is written as `cell`, from each answer and the confidence in it."""
    answer, value = expression_of(table, answers), f"to_number({expression_of(table, confidence)})"
    is_number = re.fullmatch(r"-?\d+(\.\d*)?", cell)
    test = f"{answer} == `{float(cell)!r}`" if is_number else f"to_string({answer}) == `{json.dumps(cell)}`"
    return f"{test} && {value} || abs(sum([{value}, `-1`]))"


def measurements_inside(table: Table, name: str) -> list[str]:
    """Each gives one number that varies from row to row. Of a list of them, there are the largest and the mean."""
    found: dict[str, set[float]] = {}
    for cell in table.text(name)[:_ROWS].to_pylist():
        if isinstance(value := unpacked(cell), list | dict):
            for path, number in _numbers(value, expression_of(table, name), _DEPTH):
                found.setdefault(path, set()).add(number)
    # A list that is short in one row and long in another has both paths.
    longer = {re.sub(r"\[\*\]", "[0]", path) for path in found if "[*]" in path}
    varying = [path for path, numbers in found.items() if len(numbers) > 1 and any(number % 1 for number in numbers)]
    return [
        expression
        for path in varying
        if path not in longer and path.count("[*]") <= 1
        for expression in ([f"max({path})", f"avg({path})"] if "[*]" in path else [path])
    ]


def _numbers(value: Any, path: str, depth: int) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict) and depth:
        for key in list(value)[:_KEYS]:
            yield from _numbers(value[key], f"{path}.{quoted_key(key)}", depth - 1)
    elif isinstance(value, list) and depth:
        # Inside a list of several, only the first of each inner list is taken.
        takes_all = len(value) > 1 and "[*]" not in path
        for item in value[: _ITEMS if takes_all else 1]:
            yield from _numbers(item, f"{path}[{'*' if takes_all else 0}]", depth - 1)
    elif isinstance(value, str | float):
        with suppress(ValueError):
            yield path, float(value)
