"""A seeded search for cells and column types on which exported code answers a row that apply refuses."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import psycopg
import pytest
from duckdb import Error as DuckDBError

import selective
from selective.rules.code import write_rule
from selective.rules.rule import rule_of
from tests.rules.code.engines import applied

pytestmark = pytest.mark.slow

SPACES = ["", "", "", " ", "\t", "\xa0", "\u202f", "\u2003", "\u3000", "\n", "  ", "\u2009 "]
NUMBERS = ["0.95", ".99", "1", "1.", "+0.97", "9.5e-1", "0.2", "1e-400", "1e999", "95", "-0.95", "inf", "nan", "", "NA"]
NUMBERS += ["1 2", "0.9 5", "1_0", "0.9_5", "true", "True", "0x1", "1f", "1e", "0.95.1", "--1", "٠.٩٥", "0.95x", "1.3"]
SPELLED = ["0,95", "0,2", "−0,5", "1.234", "0,9 5", "1 234,5", "0.950", "1,000", "9,5E-1"]
NAMES = ["a", "A", "007", "7", "New York", "new york", "é", "e\u0301", "", "False", "1.10", "1.1", "x y z", "it's", "%"]


def padded(cells, rng, rows=600):
    def spaces():
        return str(rng.choice(SPACES))

    return [spaces() + str(cell).replace(" ", spaces() or " ") + spaces() for cell in rng.choice(cells, rows)]


def certificate_for(groups=None, **keywords):
    names = groups or ["all"]
    frame = pd.DataFrame({"score": np.tile([0.1, 0.9, 0.92, 0.99], 150 * len(names)), "g": np.repeat(names, 600)})
    # Every other group is refused, so that a cell taken for its neighbour shows.
    frame["correct"] = (frame.score > 0.5) & (np.repeat(np.arange(len(names)), 600) % 2 == 0)
    return selective.certify_file(
        frame,
        group="g" if groups else None,
        assume=["true-labels", "independent", "confidence"],
        method="scan",
        **keywords,
    )


def saved(tmp_path, **columns):
    pd.DataFrame(columns).to_parquet(path := tmp_path / "rows.parquet")
    return path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("decimal", [None, ","])
def test_scores_as_text(engine, tmp_path, seed, decimal):
    cells = padded(NUMBERS + SPELLED * bool(decimal), np.random.default_rng(seed))
    engine.check_awkward(rule_of(certificate_for(decimal=decimal)), saved(tmp_path, score=cells), decimal=decimal)


def test_percentages(engine, tmp_path):
    cells = padded(["95%", "95 %", "9 5%", "95,5%", "20%", "950%", "%", "95%%", "0,95"], np.random.default_rng(0))
    engine.check_awkward(rule_of(certificate_for(decimal=",")), saved(tmp_path, score=cells), decimal=",")


@pytest.mark.parametrize("seed", range(2))
def test_names_as_text(engine, tmp_path, seed):
    rng = np.random.default_rng(seed)
    certificate = certificate_for([name for name in rng.permutation(NAMES).tolist() if name != "e\u0301"])
    engine.check_awkward(rule_of(certificate), saved(tmp_path, score=np.full(600, 0.95), g=padded(NAMES, rng)))


def test_a_boolean_is_no_score(engine, tmp_path):
    rule = rule_of(certificate_for())
    exec(write_rule(rule, "python"), scope := {})
    assert [scope["accepts"]({"score": cell}) for cell in (True, np.True_, 1)] == [False, False, True]
    # SQLite has no booleans.
    if engine.name in ("duckdb", "postgres"):
        with pytest.raises((DuckDBError, psycopg.Error)):
            engine.results(rule, saved(tmp_path, score=[True]))


CELLS, ANSWERED = ["007", "7", "a", "A"], [True, False, True, False]


@pytest.mark.parametrize("kind", ["VARCHAR COLLATE NOCASE", "ENUM ('007', '7', 'a', 'A')", "BLOB"])
def test_duckdbs_kinds_of_text(duckdb, kind):
    duckdb.execute(f"CREATE OR REPLACE TABLE t (score DOUBLE, g {kind})")
    duckdb.executemany("INSERT INTO t VALUES (0.95, ?)", [[cell] for cell in CELLS])
    sql = write_rule(rule_of(certificate_for(CELLS)), "sql", "duckdb")
    assert [value for (value,) in duckdb.execute(f"SELECT {sql} FROM t ORDER BY rowid").fetchall()] == ANSWERED


@pytest.mark.parametrize("kind", ["pg_temp.code", "pg_temp.label", "citext", "char(5)", "name"])
def test_postgresqls_kinds_of_text(postgres, kind):
    sql = write_rule(rule_of(certificate_for(CELLS)), "sql", "postgres")
    flipped = write_rule(rule_of(certificate_for(["7", "x"])), "sql", "postgres")
    with postgres.transaction(force_rollback=True):
        postgres.execute("CREATE EXTENSION IF NOT EXISTS citext; CREATE DOMAIN pg_temp.label AS text")
        postgres.execute("CREATE TYPE pg_temp.code AS ENUM ('007', '7', 'a', 'A'); CREATE DOMAIN pg_temp.p AS real")
        postgres.execute(f"CREATE TEMP TABLE t (position serial, score pg_temp.p, g {kind})")
        for cell in CELLS:
            postgres.execute(f"INSERT INTO t (score, g) VALUES (0.95, '{cell}')")
        found = postgres.execute(f"SELECT {sql}, {flipped} FROM t ORDER BY position").fetchall()
    assert found == list(zip(ANSWERED, [False, True, False, False], strict=True))


def test_sqlite_with_a_column_named_false_and_cells_that_are_no_numbers():
    frame = pd.DataFrame({"value": [{"p": 0.9}, {"p": 0.1}] * 300, "correct": [1, 0] * 300})
    rule = rule_of(selective.certify_file(frame, score="value.p", assume=["true-labels", "confidence"]))
    cells = ['{"p": 0.95}', '{"p": 0.5}', '{"p": true}', '{"p": "0.95x"}', None]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute('CREATE TABLE t (value, "False" DEFAULT 1)')
        database.executemany("INSERT INTO t (value) VALUES (?)", [[cell] for cell in cells])
        found = database.execute(f"SELECT {write_rule(rule, 'sql', 'sqlite')} FROM t").fetchall()
    assert [value for (value,) in found] == [1, 0, 0, 0, 0]


def test_python_reads_the_records_of_predict_proba_and_misses_no_key_in_silence():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.dirichlet([0.1] * 3, 2000), columns=np.arange(3))
    labels = (frame.cumsum(axis=1).to_numpy() < rng.random((2000, 1))).sum(axis=1)
    certificate = selective.certify_file(frame.assign(label=labels))
    exec(write_rule(rule_of(certificate), "python"), scope := {})
    assert sum(map(scope["accepts"], frame.to_dict("records"))) == certificate.accepted > 0
    with pytest.raises(KeyError):
        scope["accepts"]({"p0": 0.99, "p1": 0.01, "p2": 0})


def test_groups_that_are_bytes(engine, tmp_path):
    path = saved(tmp_path, score=[0.95] * 4, g=[cell.encode() for cell in CELLS])
    rule = rule_of(certificate_for(CELLS))
    assert applied(rule, path) == ANSWERED
    engine.check_awkward(rule, path)


@pytest.mark.parametrize("language", ["python", "sql"])
@pytest.mark.parametrize("names", [pd.date_range("2025-01-01 08:00", periods=2).tolist(), ['{"a": 1}', '{"a": 2}']])
def test_groups_that_each_engine_writes_in_its_own_way_get_no_rule(language, names):
    with pytest.raises(selective.InputError, match="Store a plain name"):
        write_rule(rule_of(certificate_for(names)), language)


@pytest.mark.parametrize("dialect", ["sqlite", "bigquery"])
def test_the_sql_opens_with_its_dialect_its_claim_and_what_it_leaves_to_the_user(dialect):
    frame = pd.DataFrame({"score": [0.9] * 150, "correct": 1, "split": "*/ 1; /* x"})
    code = write_rule(
        rule_of(selective.certify_file(frame, score="score", where={"split": "*/ 1; /* x"}, assume="true-labels")),
        "sql",
        dialect,
    )
    comment, _ = " ".join(code.split()).split("*/")
    assert f"for {dialect} only" in comment and ("not tested" in comment) == (dialect == "bigquery")
    assert all(part in comment for part in ("at most 5 percent", "stored as numbers", "'split' is"))
    assert comment.count("/*") == 1
