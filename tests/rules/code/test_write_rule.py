import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot
from duckdb import Error as DuckDBError
from sqlglot import exp

import selective
from selective.core.decisions import GroupThresholds, OneThreshold, Zones
from selective.core.provenance import Place
from selective.core.reading import Columns
from selective.rules.code import DIALECTS, write_rule
from selective.rules.rule import Rule, rule_of
from tests.support import ROOT, calibrated_rows

PLAIN = Rule(columns=Columns(score="score"), decision=OneThreshold(0.9, ">="))
SCORES, CORRECT = calibrated_rows(900)
PREDICTED = np.arange(900) % 2
LABELS = np.where(CORRECT, PREDICTED, 1 - PREDICTED)
P1 = np.where(PREDICTED, SCORES, 1 - SCORES)


def with_place(**details):
    return replace(PLAIN, places={"score": Place(**{"path": ("score",), "content": "number", **details})})


def in_sqlite(rule, definition, values):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({definition})")
        database.executemany("INSERT INTO t VALUES (?)", [(value,) for value in values])
        return [value for (value,) in database.execute(f"SELECT {write_rule(rule, 'sql', 'sqlite')} FROM t")]


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ({"target": LABELS, "prediction": P1}, {"group_by_prediction": True}),
        ({"obs": np.array(["VF", "F"])[LABELS], "VF": 1 - P1, "F": P1}, {"group_by_prediction": True}),
        ({"score ": SCORES, "correct": CORRECT, "g": ["True", "False", "Unknown"] * 300}, {"group": "g"}),
    ],
)
def test_a_saved_certificates_code_accepts_the_certified_rows(engine, tmp_path, cells, options):
    source, saved = tmp_path / "in.csv", tmp_path / "c.json"
    pd.DataFrame(cells).to_csv(source, index=False)
    certificate = selective.certify_file(source, epsilon=0.12, **options)
    selective.save_certificate(certificate, saved)
    selective.apply_certificate(certificate, source, tmp_path / "out.csv")
    (found,) = engine.results(rule_of(selective.load_certificate(saved)), source)
    assert found == pd.read_csv(tmp_path / "out.csv").accepted.tolist()
    assert 0 < sum(found) == certificate.accepted < 900


def test_an_unknown_column_is_an_error_in_sqlite():
    with pytest.raises(sqlite3.OperationalError, match="no such column: score"):
        in_sqlite(PLAIN, "other", [1])


@pytest.mark.parametrize("kind", ["TEXT", "REAL", ""])
def test_sqlite_accepts_the_row_at_the_threshold_though_it_misreads_some_numbers(kind):
    # SQLite 3.40 reads these one bit nearer to 0.
    for value in (0.550586532362976, -0.550586532362976):
        for comparison in (">=", "<="):
            rule = replace(PLAIN, decision=OneThreshold(value, comparison))
            cells = [repr(value), repr(value) if kind == "TEXT" else value, "n/a", "", "0.5x", None]
            assert in_sqlite(rule, f"score {kind}", cells) == [1, 1, 0, 0, 0, 0]


def test_duckdb_finds_the_groups_after_its_own_reading_of_a_file(duckdb, write):
    rule = replace(
        PLAIN, columns=Columns(score="score", group="g"), decision=GroupThresholds({"yes": 0.5, "no": 0.9}, ">=")
    )
    path = write("score,g\n0.6,yes\n0.6,no\n0.95,no\nNaN,yes\n,yes\n")
    found = duckdb.execute(f"SELECT {write_rule(rule, 'sql', 'duckdb')} FROM read_csv(?)", [str(path)]).fetchall()
    assert found == [(True,), (False,), (True,), (False,), (False,)]


def test_the_default_dialect_is_refused_where_it_would_mean_something_else(duckdb):
    query = f"SELECT {write_rule(PLAIN, 'sql')} FROM (SELECT 0.95 AS score UNION ALL SELECT 0.5)"
    with pytest.raises(DuckDBError):
        duckdb.execute(query)
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.OperationalError):
        database.execute(query)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("output", [{"score": "s"}, {"logits": ("s",)}, {"logits": ("s", "t", "u")}])
def test_every_dialect_parses_with_users_text_intact(dialect, output):
    odd = 'it\'s "odd" `\\` -- \n;'
    places = {"s": Place(path=("s", "inner"), content="list" if output == {"logits": ("s",)} else "spelled number")}
    columns = Columns(group=odd, classes=("a", "b", "c"), **output)
    rule = Rule(
        columns=columns, decision=GroupThresholds({odd: 0.5, "1": 0.6, "": 0.7}, ">="), places=places, scale=(-1, 2)
    )
    (statement,) = sqlglot.parse(f"SELECT {write_rule(rule, 'sql', dialect)}", dialect)
    assert odd in {node.name for node in statement.find_all(exp.Column)}
    assert odd in {node.name for node in statement.find_all(exp.Literal)}
    assert not [node for node in statement.find_all(exp.Column) if node.name in ("x", "wanted", "path")]


def test_accepts_is_true_outside_the_review_zone():
    exec(write_rule(replace(PLAIN, decision=Zones(0.2, 0.8)), "python"), scope := {})
    rows = [{"score": score} for score in (0.2, 0.5, 0.8, pd.NA, True)]
    assert list(map(scope["accepts"], rows)) == [True, False, True, False, False]


@pytest.mark.parametrize(
    ("rule", "arguments", "cause"),
    [
        (PLAIN, ("r",), "python or sql"),
        (PLAIN, ("sql", "oracle"), "one of sqlite"),
        (PLAIN, ("python", "sqlite"), "Only SQL has dialects"),
        (with_place(path=()), ("python",), "no header of its own"),
        (with_place(path=(), expression="max(p)"), ("sql",), "made by an expression"),
        (with_place(has_twin=True), ("sql", "duckdb"), "letter case"),
        (with_place(path=("a\0b",)), ("sql",), "NUL"),
        (replace(PLAIN, decision=GroupThresholds({"a": None}, ">=")), ("python",), "No group"),
        (replace(PLAIN, decision=Zones(None, None)), ("sql",), "Neither side"),
    ],
)
def test_where_no_faithful_rule_exists_it_says_why(rule, arguments, cause):
    with pytest.raises(selective.InputError, match=cause):
        write_rule(rule, *arguments)


@pytest.mark.parametrize(("classes", "dialect"), [(2000, "duckdb"), (100, "snowflake")])
def test_too_many_classes_for_an_engine(classes, dialect):
    names = tuple(map(str, range(classes)))
    with pytest.raises(selective.InputError, match="Use the Python rule"):
        write_rule(replace(PLAIN, columns=Columns(logits=names, classes=names)), "sql", dialect)


def test_sqlglot_is_loaded_only_for_sql():
    code = "import selective.rules.code, sys; print('sqlglot' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"
