"""Run an exported rule on a file as its user would: loaded by other tools, with nothing of this package's."""

import csv
import json
import sqlite3
from contextlib import closing, suppress

import duckdb
import pandas as pd
import psycopg
import pyarrow as pa
import pyarrow.parquet

from selective.core.decisions import Zones
from selective.core.reading import FileOptions
from selective.rules.applying import decide
from selective.rules.code import write_rule
from selective.tables.reading import read_table
from selective.tables.source import Source

POSTGRES_TYPES = {"double": "float8", "float": "real", "int64": "bigint", "bool": "boolean"}


def applied(rule, path, **options):
    added = decide(rule, read_table(Source.of(path), FileOptions(header_line=1, **options)), {}).added
    return added["decision" if isinstance(rule.decision, Zones) else "accepted"].to_pylist()


def records(path, separator=","):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator) if path.suffix == ".csv" else map(json.loads, file))


def typed(path, separator, numbers):
    """The columns of a CSV file are text, but for those named in `numbers`."""
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path)
    rows = records(path, separator)
    columns = {key: [row.get(key) for row in rows] for key in dict.fromkeys(key for row in rows for key in row)}
    for header in numbers if path.suffix == ".csv" else ():
        as_json = (
            cell.replace("None", "null").replace("nan", "NaN").replace("inf", "Infinity") for cell in columns[header]
        )
        columns[header] = [json.loads(cell or "null") for cell in as_json]
    return pa.table(columns)


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def stored(cell):
    """SQLite keeps lists and records as JSON, which has no NaN, and writes infinity as a number too large to hold."""
    if not isinstance(cell, list | dict):
        return cell
    return json.dumps(cell).replace("NaN", "null").replace("Infinity", "9e999")


class Engine:
    def __init__(self, name, connection=None):
        self.name, self.connection = name, connection

    def results(self, rule, path, separator=",", as_numbers=True):
        """One list of decisions for each way to load the file."""
        if self.name == "python":
            return self._python(rule, path, separator)
        scores = filter(None, [rule.columns.score, *rule.columns.per_class])
        numbers = [rule.places[name].path[0] for name in scores] if as_numbers and rule.places else []
        found = getattr(self, f"_{self.name}")(write_rule(rule, "sql", self.name), typed(path, separator, numbers))
        return [[value for (value,) in found]]

    def check(self, rule, path, separator=",", **options):
        """On a table that keeps the SQL's contract, every form of the rule accepts exactly apply's rows."""
        expected = applied(rule, path, separator=separator, **options)
        assert len(set(expected)) > 1
        for found in self.results(rule, path, separator):
            differing = [index for index, pair in enumerate(zip(found, expected, strict=True)) if pair[0] != pair[1]]
            assert not differing, differing

    def check_awkward(self, rule, path, separator=",", **options):
        """On any other the Python is still exact, and the SQL answers nothing that apply refuses."""
        if self.name == "python":
            self.check(rule, path, separator, **options)
            return
        expected = applied(rule, path, separator=separator, **options)
        assert len(set(expected)) > 1
        with suppress(sqlite3.Error, duckdb.Error, psycopg.Error):
            (found,) = self.results(rule, path, separator, as_numbers=False)
            pairs = enumerate(zip(found, expected, strict=True))
            assert not [index for index, (ours, theirs) in pairs if ours not in (theirs, False, "review")]

    def _python(self, rule, path, separator):
        exec(write_rule(rule, "python"), scope := {})
        loadings = [records(path, separator)]
        if path.suffix == ".parquet":
            loadings += [pd.read_parquet(path, **how).to_dict("records") for how in ({}, {"dtype_backend": "pyarrow"})]
        return [list(map(scope.get("decide", scope["accepts"]), rows)) for rows in loadings]

    def _sqlite(self, sql, table):
        rows = [[stored(cell) for cell in row.values()] for row in table.to_pylist()]
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(
                f"CREATE TABLE t ({', '.join(f'{quoted(name)} COLLATE NOCASE' for name in table.column_names)})"
            )
            database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * table.num_columns)})", rows)
            return database.execute(f"SELECT {sql} FROM t ORDER BY rowid").fetchall()

    def _duckdb(self, sql, table):
        self.connection.register("loaded", table)
        self.connection.execute("CREATE OR REPLACE TABLE t AS FROM loaded")
        return self.connection.execute(f"SELECT {sql} FROM t ORDER BY rowid").fetchall()

    def _postgres(self, sql, table):
        def kind(arrow):
            if pa.types.is_list(arrow):
                return f"{kind(arrow.value_type)}[]"
            return "jsonb" if pa.types.is_struct(arrow) else POSTGRES_TYPES.get(str(arrow), "text")

        columns = ", ".join(f"{quoted(field.name)} {kind(field.type)}" for field in table.schema)
        with self.connection.transaction(force_rollback=True), self.connection.cursor() as cursor:
            cursor.execute(f"CREATE TEMP TABLE t (position int, {columns})")
            with cursor.copy("COPY t FROM STDIN") as copy:
                for position, row in enumerate(table.to_pylist()):
                    copy.write_row([position, *(json.dumps(c) if isinstance(c, dict) else c for c in row.values())])
            return cursor.execute(f"SELECT {sql} FROM t ORDER BY position").fetchall()
