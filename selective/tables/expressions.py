"""JMESPath on one record, with exp, softmax and argmax, and with numbers that are stored as text.

This imports nothing from the package, so that an exported rule can carry it.
"""

import ast
import json
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import jmespath
from jmespath import functions, visitor
from jmespath.ast import literal

_NUMBER = re.compile(r"\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)\s*", re.IGNORECASE)
_OF_NUMBERS = {"abs", "argmax", "avg", "ceil", "exp", "floor", "max", "min", "softmax", "sort", "sum"}
_ALSO_OF_TEXT = {"max", "min", "sort"}
_BY_NUMBERS = {"max_by", "min_by", "sort_by"}


def evaluator(expression: str) -> Callable[[Mapping[str, Any]], Any]:
    """A function from a record to the expression's value. It raises one of FAILURES on a value of the wrong type."""
    tree = jmespath.compile(expression).parsed
    interpreter = _Interpreter(jmespath.Options(custom_functions=Functions()))
    return lambda record: interpreter.visit(tree, record)


FAILURES = (ValueError, TypeError, ArithmeticError)


def unpacked(cell: Any) -> Any:
    """A table's cell as a value: blank is missing, and text such as [0.1, 0.9] or {'a': 1} is what it spells."""
    # Arrow gives a map as its pairs.
    if isinstance(cell, list) and cell and isinstance(cell[0], tuple):
        return dict(cell)
    if not isinstance(cell, str):
        return cell
    if (text := cell.strip()).startswith(("[", "{")):
        for parse in (json.loads, _python_literal, _spaced_numbers):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(text)
    return cell if text else None


def _python_literal(text: str) -> Any:
    # By way of JSON, tuples become lists.
    return json.loads(json.dumps(ast.literal_eval(text)))


def _spaced_numbers(text: str) -> list[float]:
    return [float(number) for number in text.removeprefix("[").removesuffix("]").replace(",", " ").split()]


def _numeric(value: Any) -> Any:
    if isinstance(value, list):
        return [_numeric(item) for item in value]
    if isinstance(value, Decimal) or (isinstance(value, str) and _NUMBER.fullmatch(value)):
        return float(value)
    # NaN would win or lose a comparison by its place in the list.
    return None if value != value else value


def _holds_words(items: Any) -> bool:
    """Among such texts, one that has only digits is a text too."""
    return isinstance(items, list) and any(isinstance(item, str) for item in _numeric(items))


class Functions(functions.Functions):
    def call_function(self, name: str, arguments: list[Any]) -> Any:
        if name in _OF_NUMBERS and not (name in _ALSO_OF_TEXT and _holds_words(arguments[0])):
            arguments = _numeric(arguments)
        elif name in _BY_NUMBERS and hasattr(key := arguments[1], "expression"):
            items = arguments[0] if isinstance(arguments[0], list) else []
            if not _holds_words([key.visit(key.expression, item) for item in items]):
                key.expression = {"type": "numeric", "children": [key.expression]}
        # What is worked out from a missing value is missing.
        if arguments[0] is None and name in _OF_NUMBERS | _BY_NUMBERS:
            return None
        # With no tokens, a sum of 0 would be the best log-probability there is.
        if name == "sum" and arguments[0] == []:
            return None
        return super().call_function(name, arguments)

    @functions.signature({"types": ["number"]})
    def _func_exp(self, number: float) -> float:
        return math.exp(number)

    @functions.signature({"types": ["array-number"]})
    def _func_softmax(self, logits: list[float]) -> list[float]:
        top = max(logits, default=0)
        shares = [math.exp(logit - top) for logit in logits]
        total = math.fsum(shares)
        return [share / total for share in shares]

    @functions.signature({"types": ["array-number"]})
    def _func_argmax(self, numbers: list[float]) -> int | None:
        return numbers.index(max(numbers)) if numbers else None


def _boxed(projection: dict[str, Any]) -> dict[str, Any]:
    """Puts each result in a tuple, so that none is dropped for being null."""
    left, right, *condition = projection["children"]
    return {**projection, "children": [left, {"type": "box", "children": [right]}, *condition]}


def _with_gaps(boxes: list[tuple[Any]] | None) -> list[Any] | None:
    """Among numbers a null keeps its place. Dropping it would skew a mean, and shift every later class."""
    if boxes is None:
        return None
    items = [item for (item,) in boxes]
    return items if None not in items or _holds_number(items) else [item for item in items if item is not None]


def _holds_number(value: Any) -> bool:
    return any(map(_holds_number, value)) if isinstance(value, list) else type(_numeric(value)) in (int, float)


class _Interpreter(visitor.TreeInterpreter):
    def visit_numeric(self, node: dict[str, Any], value: Any) -> Any:
        return _numeric(self.visit(node["children"][0], value))

    def visit_projection(self, node: dict[str, Any], value: Any) -> Any:
        return _with_gaps(super().visit_projection(_boxed(node), value))

    def visit_filter_projection(self, node: dict[str, Any], value: Any) -> Any:
        return _with_gaps(super().visit_filter_projection(_boxed(node), value))

    def visit_value_projection(self, node: dict[str, Any], value: Any) -> Any:
        return _with_gaps(super().visit_value_projection(_boxed(node), value))

    def visit_box(self, node: dict[str, Any], value: Any) -> Any:
        return (self.visit(node["children"][0], value),)

    def visit_comparator(self, node: dict[str, Any], value: Any) -> Any:
        sides = [self.visit(child, value) for child in node["children"]]
        # As texts, 007 and 7 differ.
        equates_texts = node["value"] in ("eq", "ne") and all(isinstance(side, str) for side in sides)
        if not equates_texts and all(type(side) in (int, float) for side in _numeric(sides)):
            sides = _numeric(sides)
        return super().visit_comparator({**node, "children": list(map(literal, sides))}, value)
