"""What differs between SQL engines. Users' text enters a rule only through `identifier` and `literal`."""

import json
import sqlite3
from contextlib import closing
from typing import NamedTuple

from selective.core.errors import InputError

_WHITE_SPACE = [code for code in range(0x3001) if chr(code).isspace()]


class Cell(NamedTuple):
    header: str
    # The way down from there: keys into records, and places in lists counted from 0.
    steps: tuple[str | int, ...] = ()

    def item(self, index: int) -> "Cell":
        return Cell(self.header, (*self.steps, index))


class Engine:
    is_tested = False
    quote = '"'
    has_backslash_escapes = False
    # Whether names in quotes keep their letter case.
    matches_case = False
    # Whether a subquery's FROM may read the row around it.
    has_subqueries = True
    most_classes = 1500
    false = "FALSE"
    greatest = "GREATEST"
    # Templates for a value: as a double, as text that compares letter by letter, and the test that it is not blank.
    double = "CAST({} AS DOUBLE)"
    text = "CAST({} AS TEXT)"
    is_filled = "TRIM({}) <> ''"

    def identifier(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def literal(self, text: str) -> str:
        text = text.replace("\\", "\\\\") if self.has_backslash_escapes else text
        return "'" + text.replace("'", "''") + "'"

    def constant(self, value: float) -> str:
        """Without an exponent most engines read a decimal, which they round in their own way."""
        return repr(value) if "e" in repr(value) else f"{value!r}e0"

    def value(self, cell: Cell) -> str:
        return self.identifier(cell.header) + "".join(map(self.step, cell.steps))

    def step(self, step: str | int) -> str:
        return f"[{self.literal(step) if isinstance(step, str) else step}]"

    def number(self, cell: Cell) -> str:
        return self.value(cell)

    def is_number(self, cell: Cell) -> list[str]:
        """The conditions that an engine needs if it would compare text with a number."""
        return []

    def length(self, cell: Cell) -> str:
        return f"ARRAY_LENGTH({self.value(cell)})"


class Postgres(Engine):
    is_tested = True
    matches_case = True
    double = "CAST({} AS DOUBLE PRECISION)"
    text = 'CAST({} AS TEXT) COLLATE "C"'
    is_filled = r"""CAST({} AS TEXT) COLLATE "und-x-icu" ~ '\S'"""

    def constant(self, value: float) -> str:
        return repr(value)

    def value(self, cell: Cell) -> str:
        if _is_in_record(cell):
            return f"({self._json(Cell(cell.header, cell.steps[:-1]))} ->> {self._key(cell.steps[-1])})"
        return super().value(cell)

    def step(self, step: str | int) -> str:
        return f"[{int(step) + 1}]"

    def number(self, cell: Cell) -> str:
        return self.double.format(f"NULLIF({self._json(cell)}, 'null')") if _is_in_record(cell) else self.value(cell)

    def length(self, cell: Cell) -> str:
        if _is_in_record(cell):
            return f"JSONB_ARRAY_LENGTH(NULLIF({self._json(cell)}, 'null'))"
        return f"CARDINALITY({self.value(cell)})"

    def _json(self, cell: Cell) -> str:
        return " -> ".join([self.identifier(cell.header), *map(self._key, cell.steps)])

    def _key(self, step: str | int) -> str:
        return self.literal(step) if isinstance(step, str) else str(step)


class DuckDB(Engine):
    is_tested = True
    text = "CAST({} AS TEXT) COLLATE C"
    is_filled = r"REGEXP_MATCHES(CAST({} AS TEXT), '[^\pZ\pC]')"

    def step(self, step: str | int) -> str:
        return super().step(step if isinstance(step, str) else step + 1)


class SQLite(Engine):
    is_tested = True
    # In double quotes, a column that does not exist would be read as text.
    quote = "`"
    # A call takes 127 arguments.
    most_classes = 120
    # FALSE would be read as a column, if the table had one of that name.
    false = "0"
    greatest = "MAX"
    double = "{}"
    text = "CAST({} AS TEXT) COLLATE BINARY"
    is_filled = "TRIM({}, CHAR(" + ", ".join(map(str, _WHITE_SPACE)) + ")) <> ''"

    def constant(self, value: float) -> str:
        """It misreads the last bit of a few numbers, and of none that has digits to spare."""
        with closing(sqlite3.connect(":memory:")) as database:
            (read,) = database.execute(f"SELECT {value!r}").fetchone()
        return repr(value) if read == value else f"{value:.18e}"

    def value(self, cell: Cell) -> str:
        return f"JSON_EXTRACT({_column_and_path(self, cell)})" if cell.steps else super().value(cell)

    def is_number(self, cell: Cell) -> list[str]:
        kind = f"JSON_TYPE({_column_and_path(self, cell)})" if cell.steps else f"TYPEOF({self.value(cell)})"
        return [f"{kind} IN ('integer', 'real')"]

    def length(self, cell: Cell) -> str:
        return f"JSON_ARRAY_LENGTH({self.value(cell)})"


class MySQL(Engine):
    quote = "`"
    has_backslash_escapes = True
    text = "CAST({} AS BINARY)"
    is_filled = "REGEXP_LIKE({}, '[^[:space:]]')"

    def value(self, cell: Cell) -> str:
        return f"JSON_VALUE({_column_and_path(self, cell)})" if cell.steps else super().value(cell)

    def number(self, cell: Cell) -> str:
        return self.double.format(self.value(cell)) if cell.steps else self.value(cell)

    def is_number(self, cell: Cell) -> list[str]:
        return [] if cell.steps else [f"CHARSET({self.value(cell)}) = 'binary' /* is no text */"]

    def length(self, cell: Cell) -> str:
        return f"JSON_LENGTH({_column_and_path(self, cell)})"


class BigQuery(Engine):
    double = "CAST({} AS FLOAT64)"
    text = "CAST({} AS STRING)"
    is_filled = "TRIM(CAST({} AS STRING)) <> ''"

    def identifier(self, name: str) -> str:
        return _with_backslashes(name, "`")

    def literal(self, text: str) -> str:
        return _with_backslashes(text, "'")

    def constant(self, value: float) -> str:
        return repr(value)

    def step(self, step: str | int) -> str:
        return f".{self.identifier(step)}" if isinstance(step, str) else f"[SAFE_OFFSET({step})]"


class Snowflake(Engine):
    has_backslash_escapes = True
    matches_case = True
    has_subqueries = False
    text = "CAST({} AS TEXT) COLLATE ''"

    def constant(self, value: float) -> str:
        return f"'{value!r}'::DOUBLE"

    def number(self, cell: Cell) -> str:
        return self.double.format(self.value(cell)) if cell.steps else self.value(cell)

    def length(self, cell: Cell) -> str:
        return f"ARRAY_SIZE({self.value(cell)})"


ENGINES = {kind.__name__.lower(): kind() for kind in (SQLite, DuckDB, Postgres, MySQL, BigQuery, Snowflake)}


def _is_in_record(cell: Cell) -> bool:
    return any(isinstance(step, str) for step in cell.steps)


def _column_and_path(engine: Engine, cell: Cell) -> str:
    """The two arguments of a JSON function."""
    for key in cell.steps:
        if isinstance(key, str) and json.dumps(key) != f'"{key}"':
            raise InputError(
                f"JSON can spell the key {key!r} in several ways, and this engine might miss it. "
                "Use the Python rule, or store that value in a column and certify again."
            )
    path = "".join(f'."{step}"' if isinstance(step, str) else f"[{step}]" for step in cell.steps)
    return f"{engine.identifier(cell.header)}, {engine.literal('$' + path)}"


def _with_backslashes(text: str, quote: str) -> str:
    for plain, escaped in (("\\", "\\\\"), (quote, "\\" + quote), ("\n", "\\n"), ("\r", "\\r")):
        text = text.replace(plain, escaped)
    return quote + text + quote
