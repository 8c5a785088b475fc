"""Building one SQL expression from templates. Users' text enters only as identifiers and literals."""

import functools
import itertools
import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp

from selective.core.errors import InputError
from selective.core.provenance import Place
from selective.core.samples.counts import Comparison
from selective.rules.code.dialects import ENGINES

if TYPE_CHECKING:
    Node = exp.Expr
else:
    # Before sqlglot 30 there is no Expr.
    Node = exp.Expression

_FUNCTION = re.compile(r"\b(?!\w*CAST|SAFE_OFFSET)[A-Z_]+\(")
_LINE = 110
_BREAK_BEFORE = {"AND", "BETWEEN", "CASE", "ELSE", "FROM", "OR", "PLUS", "THEN", "WHEN"}
Value = Node | str | float

# SQLite takes 127 arguments in a call, and 1,000 levels in an expression.
_AT_ONCE = 100
# Sizes in nodes: beyond the first, repeated values are named in a subquery; the second is just under 1 MB of text.
_MOST_REPEATED, _MOST_NODES = 150, 90_000


@functools.lru_cache(maxsize=256)
def parsed(template: str, dialect: str) -> Node:
    """Functions are hidden from sqlglot, whose releases each replace some with others that act differently."""
    tree = sqlglot.parse_one(_FUNCTION.sub(r"AS_WRITTEN_\g<0>", template), dialect)
    for call in tree.find_all(exp.Anonymous):
        call.set("this", call.name.removeprefix("AS_WRITTEN_"))
    return tree


def bare_name(node: Node) -> str | None:
    return node.name if isinstance(node, exp.Column) and not node.this.quoted and not node.table else None


def substituted(tree: Node, values: dict[str, Node]) -> Node:
    def value_for(node: Node) -> Node:
        if (name := bare_name(node)) not in values:
            return node
        value = values[name].copy()
        operators = (exp.Binary, exp.Predicate, exp.Not, exp.Neg)
        binds_tighter = isinstance(node.parent, exp.Connector) and not isinstance(value, exp.Connector)
        needs_brackets = isinstance(value, operators) and isinstance(node.parent, operators) and not binds_tighter
        return exp.paren(value, copy=False) if needs_brackets else value

    return tree.transform(value_for)


def size_of(tree: Node, sizes: dict[str, int] | None = None) -> int:
    return sum((sizes or {}).get(bare_name(node) or "", 1) for node in tree.walk())


def wrapped(text: str, dialect: str) -> str:
    """Lines break before keywords, so never within a name or a text."""
    starts = [token.start for token in sqlglot.tokenize(text, dialect) if token.token_type.name in _BREAK_BEFORE]
    lines = [""]
    for start, end in itertools.pairwise([0, *starts, len(text)]):
        if lines[-1].endswith(" ") and len(lines[-1]) + end - start > _LINE:
            lines.append("  ")
        lines[-1] += text[start:end]
    return "\n".join(line.rstrip(" ") for line in lines)


class Builder:
    def __init__(self, dialect: str, headers: Iterable[str]) -> None:
        self.dialect, self.engine = dialect, ENGINES[dialect]
        self._named: dict[str, Node] = {}
        self._needs_subquery = False
        self._prefix = "v"
        taken = [header.lower() for header in headers]
        while any(header.removeprefix(self._prefix).isdigit() for header in taken if header.startswith(self._prefix)):
            self._prefix += "_"

    def fill(self, template: str, **values: Value) -> Node:
        """The template, in this engine's SQL, with values in place of its bare names."""
        return substituted(parsed(template, self.dialect), {name: self.node(value) for name, value in values.items()})

    def node(self, value: Value) -> Node:
        if isinstance(value, Node):
            return value
        if isinstance(value, str):
            return exp.Literal.string(_without_nul(value))
        digits = repr(float(value))
        return self.fill(self.engine.double, x=digits) if self.engine.double else _double(digits)

    def text(self, cell: Node, inner_spaces: bool = False) -> Node:
        """A cell as text without outer spaces and, if asked, with one space for each run of them."""
        first, *later = self.engine.tidy if inner_spaces or not self.engine.trim else (self.engine.trim,)
        node = self.fill(first, x=self.fill(self.engine.text, x=cell))
        for step in later:
            node = self.fill(step, x=self.named(node, apart=True))
        return node

    def number(self, cell: Node) -> Node:
        return self.fill(self.engine.number, x=cell)

    def or_false(self, condition: Node) -> Node:
        return self.fill(f"COALESCE(x, {self.engine.false})", x=condition)

    def cut(self, value: float, comparison: Comparison) -> Node:
        """A threshold that accepts the row it came from, whether that is stored as a number or as text."""
        if self.dialect == "sqlite":
            # It misreads the last bit of a few short numbers, and none that has digits to spare.
            with closing(sqlite3.connect(":memory:")) as database:
                (read,) = database.execute("SELECT CAST(? AS REAL)", (repr(value),)).fetchone()
            if read > value if comparison == ">=" else read < value:
                return _double(f"{value:.18e}")
        return self.node(value)

    def cell(self, column: str, place: Place) -> Node:
        if place.expression is not None:
            raise InputError(
                f"The column {column!r} is made by an expression, which SQL cannot repeat. "
                "Use the Python rule, or store that value in a column and certify again."
            )
        if place.has_twin and not self.engine.matches_case:
            raise InputError(
                f"Another header differs from {column!r} only in letter case or spaces, and {self.dialect} could read "
                "that column instead. Rename one and certify again, or use the Python rule."
            )
        header, *keys = map(_without_nul, place.path)
        if self.dialect == "sqlite":
            # In double quotes, a column that does not exist would be read as text.
            node: Node = exp.Var(this="`" + header.replace("`", "``") + "`")
        else:
            node = exp.column(header, quoted=True)
        if keys and "path" in self.engine.member:
            path = "$" + "".join(f".{json.dumps(key, ensure_ascii=False)}" for key in keys)
            return self.fill(self.engine.member, x=node, path=path)
        for key in keys:
            if self.engine.member_has_columns:
                node = self.named(node, apart=True)
            dotted = exp.Dot(this=node, expression=exp.to_identifier(key, quoted=True))
            node = self.fill(self.engine.member, x=node, wanted=key) if self.engine.member else dotted
        return self.named(node) if keys else node

    def named(self, value: Node, apart: bool = False) -> Node:
        """A stand-in for a value that is used several times, or that must be worked out `apart` from its use."""
        self._needs_subquery |= apart
        name = f"{self._prefix}{len(self._named) + 1}"
        self._named[name] = value
        return exp.column(name)

    def greatest(self, values: Sequence[Node]) -> Node:
        if len(values) > _AT_ONCE:
            return self.greatest([self.greatest(part) for part in _parts(values)])
        copies = [value.copy() for value in values]
        return exp.Anonymous(this=self.engine.greatest, expressions=copies) if copies[1:] else copies[0]

    def all_of(self, conditions: Sequence[Node]) -> Node:
        if len(conditions) > _AT_ONCE:
            conditions = [exp.paren(self.all_of(part), copy=False) for part in _parts(conditions)]
        return exp.and_(*conditions, copy=False)

    def total(self, terms: Sequence[Node]) -> Node:
        """The sum in NumPy's order, so that it rounds alike: by halves, and within those in eight lanes."""
        if len(terms) < 8:
            return _added(*terms)
        if len(terms) > 128:
            half = len(terms) // 16 * 8
            return _added(self.total(terms[:half]), self.total(terms[half:]))
        whole = len(terms) // 8 * 8
        lanes = [_added(*terms[lane:whole:8]) for lane in range(8)]
        while len(lanes) > 1:
            lanes = [_added(*pair) for pair in zip(lanes[::2], lanes[1::2], strict=True)]
        return _added(*lanes, *terms[whole:])

    def lookup(self, key: Node, table: Iterable[tuple[Value, Value]]) -> Node:
        """NULL for a key that is not in the table."""
        return exp.Case(
            this=key.copy(),
            ifs=[exp.If(this=self.node(when).copy(), true=self.node(then).copy()) for when, then in table],
        )

    def written(self, result: Node) -> str:
        sizes: dict[str, int] = {}
        for name, value in self._named.items():
            sizes[name] = size_of(value, sizes)
        size = size_of(result, sizes)
        repeated = size - sum(map(size_of, [result, *self._named.values()]))
        if self.engine.fence is not None and (self._needs_subquery or repeated > _MOST_REPEATED):
            result = self._in_subquery(result)
        elif size > _MOST_NODES:
            raise InputError(
                f"This rule is too long to write for {self.dialect}. "
                "Use the Python rule, or store the score in a column and certify that."
            )
        else:
            values: dict[str, Node] = {}
            for name, value in self._named.items():
                values[name] = substituted(value, values)
            result = substituted(result, values)
        return wrapped(result.sql(self.dialect), self.dialect)

    def _in_subquery(self, result: Node) -> Node:
        """Each layer adds the values that need only those of the layers below."""
        depths: dict[str, int] = {}
        for name, value in self._named.items():
            depths[name] = 1 + max((depths[used] for used in map(bare_name, value.walk()) if used in depths), default=0)
        layer = None
        for depth in range(1, max(depths.values()) + 1):
            values = [exp.alias_(value, name) for name, value in self._named.items() if depths[name] == depth]
            select = sqlglot.parse_one(f"SELECT * {self.engine.fence}", self.dialect)
            select.set("expressions", values if layer is None else [exp.Star(), *values])
            assert isinstance(select, exp.Select)
            layer = (select if layer is None else select.from_(layer, copy=False)).subquery(f"step{depth}", copy=False)
        assert layer is not None
        return exp.select(result).from_(layer, copy=False).subquery(copy=False)


def _parts(items: Sequence[Node]) -> list[Sequence[Node]]:
    return [items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE)]


def _added(*terms: Node) -> Node:
    def add(left: Node, right: Node) -> Node:
        return exp.Add(this=left, expression=exp.paren(right, copy=False) if isinstance(right, exp.Add) else right)

    return functools.reduce(add, [term.copy() for term in terms])


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the name {text!r}, which has a NUL character. Use the Python rule.")
    return text


def _double(digits: str) -> Node:
    # Without an exponent, several engines read a decimal, which they round in their own way.
    return exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
