import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

import selective
from selective.core.decisions import GroupThresholds, OneThreshold, Zones
from selective.core.provenance import Place
from selective.core.reading import Columns
from selective.rules.code import DIALECTS, write_rule
from selective.rules.rule import Rule, rule_of
from tests.support import calibrated_rows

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
@pytest.mark.slow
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


@pytest.mark.parametrize("value", [0.550586532362976, -0.550586532362976])
def test_sqlite_accepts_the_row_at_the_threshold_though_it_misreads_some_numbers(value):
    # SQLite 3.40 reads these one bit nearer to 0.
    for comparison, beyond in ((">=", -1), ("<=", 1)):
        rule = replace(PLAIN, decision=OneThreshold(value, comparison))
        assert in_sqlite(rule, "score REAL", [value, np.nextafter(value, beyond), "0.5x", None]) == [1, 0, 0, 0]


def test_it_is_a_comparison_and_a_line_for_each_group():
    def code(rule):
        return write_rule(replace(rule, scale=(-np.inf, 1.25)), "sql").split("*/\n")[1]

    groups = GroupThresholds({"app": 0.71, "refused": None, "web": 0.69}, ">=")
    assert code(PLAIN) == 'COALESCE("score" BETWEEN 0.9 AND 1.25, FALSE)'
    assert code(Rule(columns=Columns(score="score", group="source"), decision=groups)).splitlines() == [
        "COALESCE(",
        '  "score" BETWEEN CASE CAST("source" AS TEXT) COLLATE "C"',
        "    WHEN 'app' THEN 0.71",
        "    WHEN 'web' THEN 0.69",
        "  END AND 1.25,",
        "  FALSE",
        ")",
    ]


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
        (with_place(path=("out", "é")), ("sql", "sqlite"), "in several ways"),
        (with_place(path=("a\0b",)), ("sql",), "NUL"),
        (replace(PLAIN, decision=GroupThresholds({"a": None}, ">=")), ("python",), "No group"),
        (replace(PLAIN, decision=Zones(None, None)), ("sql",), "Neither side"),
    ],
)
def test_where_no_faithful_rule_exists_it_says_why(rule, arguments, cause):
    with pytest.raises(selective.InputError, match=cause):
        write_rule(rule, *arguments)


@pytest.mark.parametrize(("classes", "dialect"), [(2000, "duckdb"), (121, "sqlite"), (100, "snowflake")])
def test_too_many_classes_for_an_engine(classes, dialect):
    names = tuple(map(str, range(classes)))
    with pytest.raises(selective.InputError, match="Use the Python rule"):
        write_rule(replace(PLAIN, columns=Columns(logits=names, classes=names)), "sql", dialect)
