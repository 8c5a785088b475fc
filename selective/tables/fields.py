"""Columns that are made from each row by a JMESPath expression."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import jmespath
import pyarrow as pa
import pyarrow.compute as pc
from jmespath import exceptions

from selective.core.concerns import Question, supply
from selective.core.errors import InputError
from selective.tables.cells import parse_numbers
from selective.tables.expressions import FAILURES, Functions, evaluator, unpacked
from selective.tables.records import text_column
from selective.tables.table import Table, is_blank, unique_names
from selective.wording.numbers import listed, plural

_ROWS_AT_ONCE = 10_000


class Fields:
    """Gathers the values of each field, then adds them to the table of the same rows."""

    def __init__(self, expressions: Mapping[str, str] | None) -> None:
        expressions = expressions or {}
        if not isinstance(expressions, Mapping) or not all(isinstance(n, str) and n.strip() for n in expressions):
            raise InputError("Each field needs a name and an expression, as in score=avg(logprobs).")
        self._expressions = {" ".join(name.split()): expression for name, expression in expressions.items()}
        self._evaluators = {name: checked(text, f"the field {name!r}") for name, text in self._expressions.items()}
        self._chunks: dict[str, list[pa.Array]] = {name: [] for name in self._expressions}
        self._failures: dict[str, Exception] = {}
        self._worked: set[str] = set()

    def add(self, records: Sequence[Mapping[str, Any]]) -> None:
        for name, chunks in self._chunks.items():
            chunks.append(text_column([self._value(name, record) for record in records]))
            if chunks[-1].null_count < len(records):
                self._worked.add(name)

    def appended_to(self, table: Table) -> Table:
        """A field takes its name even from one of the file's columns, so that it means the same in every file."""
        if not self._expressions:
            return table
        for name in sorted(self._failures.keys() - self._worked):
            reason = _failure_text(self._failures[name])
            raise Question(
                f"The field {name!r} fails in every row: {reason}.", supply("fields", "Correct the expression")
            )
        taken = set(table.names) | set(self._expressions)
        renamed = {name: _free_name(name, taken) if name in self._expressions else name for name in table.names}
        made = [pa.chunked_array(chunks, pa.string()) for chunks in self._chunks.values()]
        if table.decimal == ",":
            # Beside decimal commas, a field's 1.234 would be read as a thousand.
            made = [pc.replace_substring_regex(column, r"^(-?\d+)\.(\d+(e[-+]\d+)?)$", r"\1,\2") for column in made]
        self._chunks = {name: [] for name in self._expressions}
        shown = table.placeholders
        return replace(
            table,
            cells=pa.table([*table.cells.columns, *made], [*renamed.values(), *self._expressions]),
            headers=(*table.headers, *self._expressions),
            fields=self._expressions,
            paths={renamed[name]: path for name, path in table.paths.items() if name in renamed},
            unusable={renamed[name]: why for name, why in table.unusable.items() if name in renamed},
            placeholders=shown and shown.rename_columns([renamed[name] for name in shown.column_names]),
        )

    def from_cells(self, table: Table) -> Table:
        if not self._expressions:
            return table
        nodes = [node for text in self._expressions.values() for node in _nodes(jmespath.compile(text).parsed)]
        keys = {node["value"] for node in nodes if node["type"] == "field"}
        table.require_usable(keys)
        takes_all = any(node["type"] in ("current", "value_projection") for node in nodes)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            self.add(_records(table.slice(start, _ROWS_AT_ONCE), None if takes_all else keys))
        return self.appended_to(table)

    def _value(self, name: str, record: Mapping[str, Any]) -> Any:
        try:
            return self._evaluators[name](record)
        except FAILURES as error:
            self._failures.setdefault(name, error)
            return None


def checked(expression: str, what: str) -> Callable[[Any], Any]:
    """The expression's evaluator. JMESPath alone would notice a wrong function only when a row reached it."""
    try:
        if not isinstance(expression, str) or not expression.strip():
            raise ValueError("it is empty or not text")
        for node in _nodes(jmespath.compile(expression).parsed):
            if node["type"] == "function_expression":
                _require_function(node["value"], len(node["children"]))
    except exceptions.ParseError as error:
        raise InputError(
            f"The expression for {what}, {expression!r}, is not valid JMESPath at character {error.lex_position + 1}. "
            'A name with a space or a dot goes in double quotes ("top score"), text in single quotes, and a number '
            "in backticks. There is no arithmetic."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The expression for {what}, {expression!r}, cannot be used: {error}.") from None
    return evaluator(expression)


def _failure_text(error: Exception) -> str:
    if isinstance(error, exceptions.JMESPathTypeError):
        needs = " or ".join(re.sub(r"array-(\w+)", r"a list of \1s", kind) for kind in error.expected_types)
        return f"{error.function_name}() needs {needs}, but got {repr(error.current_value)[:80]}"
    return str(error)[:200]


def require_values(table: Table) -> None:
    for name, expression in table.fields.items():
        if is_blank(table.text(name)).all():
            own = listed(table.names[: len(table.own_headers)])
            question = f"The field {name!r}, {expression!r}, has no value in any row. The columns are {own}."
            raise Question(question, supply("fields", "Correct the expression"))


def _require_function(name: str, arguments: int) -> None:
    if name not in Functions.FUNCTION_TABLE:
        raise ValueError(
            f"there is no function {name}(). The functions are {', '.join(sorted(Functions.FUNCTION_TABLE))}"
        )
    signature = Functions.FUNCTION_TABLE[name]["signature"]
    if arguments < len(signature) or (arguments > len(signature) and not signature[-1].get("variadic")):
        raise ValueError(f"{name}() takes {plural(len(signature), 'argument')}, not {arguments}")


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        for child in node["children"]:
            yield from _nodes(child)


def _free_name(name: str, taken: set[str]) -> str:
    return next(free for number in range(2, len(taken) + 2) if (free := f"{name} ({number})") not in taken)


def _records(table: Table, keys: set[str] | None) -> list[dict[str, Any]]:
    """A column answers to its header as written and to its tidied name."""
    cells = table.cells if table.stored is None else table.stored
    headers = table.headers if table.stored is None else cells.column_names
    columns: dict[str, list[Any]] = {}
    for header, name, column in zip(headers, unique_names(headers), cells.columns, strict=True):
        for key in {header, name} - columns.keys():
            if keys is None or key in keys:
                columns[key] = list(map(unpacked, _with_points(column, table.decimal).to_pylist()))
    return [{key: values[row] for key, values in columns.items()} for row in range(len(table))]


def _with_points(column: pa.ChunkedArray, decimal: str | None) -> Any:
    """0,9 and 90% as 0.9."""
    if column.type not in (pa.string(), pa.large_string()):
        return column
    spelled = pc.match_substring_regex(column, r"[,.%−]" if decimal == "," else r"\d ?%|−")
    if not pc.any(spelled).as_py():
        return column
    numbers = text_column(parse_numbers(column, decimal).tolist())
    return pc.coalesce(pc.if_else(spelled, numbers.cast(column.type), None), column)
