import hashlib
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import selective
from tests.support import FIXTURES, ROOT, calibrated_rows, scores_csv

EXAMPLE = ROOT / "data" / "confident_errors.csv"


def test_certify_prints_the_sentence_and_how_the_file_was_read(cli):
    run = cli("certify", EXAMPLE)
    assert run.status == 0
    assert run.out.startswith("Answer when the score is ≥ 0.68711: with 95% confidence, at most 5% of those answers")
    assert run.err.startswith("Read 6,000 rows, 579 wrong.")


def test_json_matches_the_library(cli, write):
    scores, correct = calibrated_rows(2000)
    path = write(scores_csv(scores, correct))
    saved = cli("certify", path, "--json", "--method", "uniform", "--delta", 0.01).json()
    expected = selective.certify(scores, correct, method="uniform", delta=0.01)
    keys = "certified threshold bound level rows total_errors accepted errors coverage method epsilon delta reason"
    assert {key: saved[key] for key in keys.split()} == {key: getattr(expected, key) for key in keys.split()}
    assert saved["input"]["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.mark.parametrize(
    "arguments",
    [
        ["certify", "no-such-file.csv"],
        ["certify", ROOT / "data"],
        ["certify", EXAMPLE, "--epsilon", "5"],
        ["certify", EXAMPLE, "--method", "best"],
        ["certify", EXAMPLE, "--score", "nope"],
        ["certify", EXAMPLE, "--encoding", "nope"],
        ["certify", EXAMPLE, "--grade", "x"],
        ["certify", EXAMPLE, "--where", "source"],
        ["certify", EXAMPLE, "--where", "source=web", "--where", "source=email"],
        ["certify", EXAMPLE, "--field", "m=avg("],
        ["certify", EXAMPLE, "--direction", "score=lower"],
        ["certify", EXAMPLE, "--report", "no/such/folder.html"],
        ["check", EXAMPLE, "--threshold", "nan"],
        ["check", EXAMPLE, "--certificate", EXAMPLE],
        ["check", EXAMPLE, "--threshold", "0.5", "--group", "source"],
        ["plan", EXAMPLE, "--coverage", "80"],
        ["dashboard", "no-such-file.csv"],
        ["dashboard", "--port", "99999"],
    ],
)
def test_bad_input_exits_2_with_a_message(cli, arguments):
    run = cli(*arguments)
    assert (run.status, run.out, "selective" in run.err) == (2, "", True)


@pytest.mark.parametrize(
    ("threshold", "verdict", "status"),
    [(0.8, "supported", 0), (0.93, "inconclusive", 3), (0.1, "violated", 3), (2, "inconclusive", 3)],
)
def test_check(cli, threshold, verdict, status):
    run = cli("check", EXAMPLE, "--threshold", threshold, "--json")
    assert (run.status, run.json()["verdict"]) == (status, verdict)
    assert (run.json()["upper"] is None) == (run.json()["accepted"] == 0)
    assert ("most confident wrong rows" in cli("check", EXAMPLE, "--threshold", threshold).out) == (threshold < 1)


@pytest.mark.parametrize("grouping", [[], ["--group", "source"]])
def test_save_then_check_then_apply(cli, write, tmp_path, grouping):
    saved = cli("certify", EXAMPLE, "--json", *grouping)
    certificate = write(saved.out, "certificate.json")
    check = cli("check", EXAMPLE, "--certificate", certificate, "--json", "--assume", "fresh-rows")
    assert (check.status, check.json()["accepted"]) == (0, saved.json()["accepted"])
    assert "no new evidence" in check.err
    applied = cli("apply", certificate, EXAMPLE, "--output", tmp_path / "out.csv", "--json")
    assert applied.json()["accepted"] == saved.json()["accepted"]
    assert cli("apply", certificate, EXAMPLE, "--output", tmp_path / "out.xlsx").status == 2


def test_groups(cli):
    assert "above ε in 1 of 4 groups" in cli("groups", EXAMPLE, "--group", "source").out
    assert cli("groups", EXAMPLE, "--group", "source", "--json").json()["groups"]["scanned"]["verdict"] == "violated"
    assert "3 of 4 groups can answer" in cli("certify", EXAMPLE, "--group", "source").out


@pytest.mark.slow
def test_plan(cli):
    assert cli("plan", EXAMPLE, "--coverage", 0.7, "--json").json()["plan"]["chance"] >= 0.8
    hopeless = cli("plan", EXAMPLE, "--coverage", 0.99)
    assert (hopeless.status, "No number of labels" in hopeless.out) == (3, True)


@pytest.mark.slow
def test_a_windows_pipe_gets_every_character(write):
    path = write(scores_csv(*calibrated_rows(2000)).replace("score", "得分"))
    command = [sys.executable, "-m", "selective", "certify", path, "--score", "得分"]
    run = subprocess.run(command, cwd=ROOT, env={"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "1"}, capture_output=True)
    assert ("≥" in run.stdout.decode(), "得分" in run.stderr.decode()) == (True, True)


def test_rule_prints_only_the_rule(cli, write):
    certificate = write(cli("certify", EXAMPLE, "--json").out, "c.json")
    exec(cli("rule", certificate, "--language", "python").out, scope := {})
    assert [scope["accepts"]({"score": score}) for score in (0.68711, 0.6871)] == [True, False]
    query = (
        f"SELECT {cli('rule', certificate, '--language', 'sql', '--dialect', 'sqlite').out} FROM (SELECT ? AS score)"
    )
    with closing(sqlite3.connect(":memory:")) as database:
        assert [database.execute(query, [score]).fetchone()[0] for score in (0.68711, 0.6871)] == [1, 0]
    for saved, flags in ((certificate, ["--dialect", "nope"]), (FIXTURES / "certificates" / "v1_refused.json", [])):
        run = cli("rule", saved, "--language", "sql", *flags)
        assert (run.status, run.out) == (2, "")


def test_a_question_about_a_nested_log_names_the_flag_for_it(cli, write):
    run = cli("certify", write('{"gold": "a", "output": [{"label": "a", "score": 0.9}]}', "log.jsonl"))
    assert (run.status, "inside 'output': --field" in run.err) == (2, True)
