"""What an operations team meets: outputs, exit statuses, and records."""

import codecs
import json
import os
import resource
import subprocess
import sys
from datetime import UTC, datetime

import duckdb
import pandas as pd
import pytest

import selective
from selective.export.certificate_json import from_json, to_json
from tests.support import FIXTURES, ROOT, calibrated_rows, scores_csv

SCORES, CORRECT = calibrated_rows(3000, digits=4)
ROWS = pd.DataFrame({"score": SCORES, "prediction": "cat", "correct": 1 * CORRECT})
CERTIFICATE = selective.certify_file(ROWS, epsilon=0.1)


@pytest.fixture
def data(write):
    return write(ROWS.to_csv(index=False), "in.csv")


@pytest.fixture
def saved(write):
    return write(to_json(CERTIFICATE), "certificate.json")


def test_no_spelling_of_an_inputs_path_replaces_it(cli, data, saved, write):
    before, other = data.read_bytes(), write("a,b\n", "other.csv")
    detour = data.parent / "absent" / ".." / data.name
    for arguments in (["certify", data, "--curve", detour], ["apply", saved, data, "--output", detour]):
        assert "is an input" in cli(*arguments).err
    for report in (detour, other):
        assert "must end in .html" in cli("certify", data, "--report", report).err
    with pytest.raises(selective.InputError, match="named like a table"):
        selective.save_certificate(CERTIFICATE, other)
    assert (data.read_bytes(), other.read_text()) == (before, "a,b\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    "trouble", [lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)), lambda: os.close(1)]
)
def test_output_that_cannot_be_written_is_a_failure(saved, tmp_path, trouble):
    with (tmp_path / "rule.py").open("wb") as output:
        run = subprocess.run(
            [sys.executable, "-u", "-B", "-m", "selective", "rule", saved, "--language", "python"],
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=trouble,
            cwd=ROOT,
            text=True,
        )
    assert (run.returncode, "Cannot write the result" in run.stderr) == (2, True)


def test_a_query_is_read_once():
    query = duckdb.connect().from_df(ROWS).order("random()")
    answered = selective.apply_certificate(CERTIFICATE, query).to_pandas()
    assert answered.accepted.equals(answered.score >= CERTIFICATE.threshold)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet"])
def test_earlier_decisions_are_never_left_in_silence(cli, data, saved, write, tmp_path, suffix):
    strict = write(to_json(selective.certify_file(ROWS, epsilon=0.03)), "strict.json")
    first, second, direct = (tmp_path / f"{name}{suffix}" for name in ("first", "second", "direct"))
    cli("apply", saved, data, "--output", first)
    assert "--earlier replace" in cli("apply", strict, first, "--output", second).err
    assert cli("apply", strict, first, "--output", second, "--earlier", "replace").status == 0
    cli("apply", strict, data, "--output", direct)
    read = pd.read_parquet if suffix == ".parquet" else pd.read_csv
    assert read(second).equals(read(direct))


def test_a_frames_earlier_decisions_are_replaced_and_its_own_columns_are_not():
    own = ROWS.assign(accepted="by the bank", answer="yes")
    once = selective.apply_certificate(CERTIFICATE, own)
    assert selective.apply_certificate(CERTIFICATE, once, earlier="replace").equals(once)
    assert selective.apply_certificate(CERTIFICATE, once, earlier="keep").shape[1] == once.shape[1] + 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_output_keeps_a_byte_order_mark(cli, saved, write, tmp_path, encoding):
    cli("apply", saved, write("score,prediction\n0.99,é\n".encode(encoding)), "--output", tmp_path / "out.csv")
    mark = b"" if encoding == "utf-8" else codecs.BOM_UTF8
    assert (tmp_path / "out.csv").read_bytes() == mark + "score,prediction,accepted,answer\n0.99,é,true,é\n".encode()


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
def test_an_output_is_no_more_readable_than_its_input(cli, data, saved, write, tmp_path, mode):
    data.chmod(mode)
    saved.chmod(0o600)
    (old := write("", "old.csv")).chmod(0o644)
    usual = write("", "usual.csv").stat().st_mode & 0o777
    for output, most in ((old, 0o644), (tmp_path / "new.csv", usual)):
        cli("apply", saved, data, "--output", output)
        assert output.stat().st_mode & 0o755 == mode & most


def test_a_line_without_end_is_refused_and_old_line_ends_are_not(cli, saved, write, tmp_path, monkeypatch):
    monkeypatch.setattr("selective.tables.delimited.MOST_LINE_BYTES", 1000)
    monkeypatch.setattr("selective.tables.delimited._SAMPLE_CHARACTERS", 500)
    output = tmp_path / "out.csv"
    assert "over the limit" in cli("apply", saved, write(b"score\n0.9\n" + b"a" * 5000), "--output", output).err
    old = write(scores_csv(SCORES, CORRECT).replace("\n", "\r"))
    assert cli("apply", saved, old, "--output", output, "--json").json()["accepted"] == CERTIFICATE.accepted


def test_a_pipeline_chooses_what_fails_it(cli, data):
    def check(epsilon, *flags):
        return cli("check", data, "--threshold", 0.8, "--epsilon", epsilon, *flags).status

    assert [check(epsilon) for epsilon in (0.2, 0.06, 0.01)] == [0, 3, 3]
    assert [check(epsilon, "--fail-on", "violated") for epsilon in (0.2, 0.06, 0.01)] == [0, 0, 3]
    assert [check(0.2, "--min-coverage", share) for share in (0.5, 0.9, 60)] == [0, 3, 2]
    narrow = cli("certify", data, "--json", "--min-coverage", 0.9)
    assert (narrow.status, narrow.json()["certified"], "below the 90%" in narrow.err) == (3, True, True)


@pytest.mark.slow
def test_a_certificate_keeps_its_note_and_its_time(cli, data, tmp_path):
    start = datetime.now(UTC).replace(microsecond=0)
    loaded = from_json(cli("certify", data, "--json", "--note", "<b>v7</b>", "--report", tmp_path / "r.html").out)
    assert loaded.note == "<b>v7</b>"
    assert start <= datetime.fromisoformat(loaded.created) <= datetime.now(UTC)
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "&lt;b&gt;v7" in report and loaded.created[:10] in report
    assert selective.load_certificate(FIXTURES / "certificates" / "v2_single.json").created is None


def edited(certificate, path, value):
    node = document = json.loads(to_json(certificate))
    *parents, last = path.split(".")
    for key in parents:
        node = node[key]
    node[last] = value
    return json.dumps(document)


CLASSES = ROWS.assign(p_a=SCORES, p_b=(1 - SCORES) / 2, p_c=(1 - SCORES) / 2, model=["m", "n"] * 1500, w=[1, 2] * 1500)
READ = {
    "sgr": (["score", "correct"], {}),
    "uniform": (["score", "correct"], {"method": "uniform"}),
    "models": (["score", "correct", "model"], {"model": "model"}),
    "classes": (["p_a", "p_b", "p_c", "correct"], {}),
    "weights": (["score", "correct", "w"], {"weight": "w"}),
    "groups": (["score", "correct", "w", "model"], {"weight": "w", "group": "model"}),
}


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [
        ("sgr", "threshold", 0.9),
        ("uniform", "threshold", 0.1),
        ("uniform", "fdr", 0.0),
        ("models", "input.model", None),
        ("models", "input.model", ["model", "other"]),
        ("classes", "input.columns.probabilities", ["p_a", "p_b"]),
        ("sgr", "input.places.score.path", ["correct"]),
        ("sgr", "input.places.score.expression", "correct"),
        ("weights", "evidence", None),
        ("weights", "evidence.max_weight", -1),
        ("weights", "evidence.clusters", 7),
        ("weights", "evidence.labelled", 10**9),
        ("groups", "evidence", None),
        ("sgr", "created", "today"),
    ],
)
def test_a_certificate_that_contradicts_itself_is_damaged(kind, path, value):
    columns, keywords = READ[kind]
    certificate = selective.certify_file(CLASSES[columns], epsilon=0.1, **keywords)
    assert from_json(to_json(certificate)).certified
    with pytest.raises(selective.InputError, match="damaged"):
        from_json(edited(certificate, path, value))


@pytest.mark.parametrize(
    ("flags", "further"),
    [
        ([], []),
        (["--allow-host", "a.test"], ["a.test"]),
        (["--allow-host", "https://A.test:8443/app", "--allow-host", "b.test:80"], ["a.test", "b.test"]),
        (
            ["--allow-host", "fd00::5", "--allow-host", "[fd00::6]:80", "--allow-host", "*.c.test"],
            ["fd00::5", "fd00::6", "*.c.test"],
        ),
        (["--host", "10.0.0.5"], ["10.0.0.5"]),
        (["--host", "::"], ["*"]),
    ],
)
def test_the_dashboard_answers_only_to_its_own_names(cli, monkeypatch, flags, further):
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr(sys, "argv", [])
    cli("dashboard", *flags)
    allowed = [word.partition("=")[2] for word in sys.argv if word.startswith("--server.allowedHosts")]
    assert allowed == ["localhost", "127.0.0.1", "::1", *further]
