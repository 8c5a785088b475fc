"""The manual's examples run, and its links lead somewhere."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import selective
from tests.support import ROOT, read, totals

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def output_of(cli, line):
    command, _, target = line.partition(" > ")
    run = cli(*shlex.split(command, comments=True)[1:])
    assert run.status == (3 if "# exits 3" in line else 0), line
    Path(target or "output.txt").write_text(run.out, "utf-8")
    return run.err + run.out


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md", "docs/situations.md"])
def test_the_commands_run(checkout, cli, page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line for line in lines if line.startswith("selective ") and "dashboard" not in line]
    assert commands
    for line in commands:
        output_of(cli, line)


def test_the_walkthrough_shows_real_output(checkout, cli):
    names = {}
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text("utf-8")):
        if language == "python":
            exec(block, names)
            continue
        for line in block.splitlines():
            if line.startswith("$ "):
                output = output_of(cli, line[2:])
            else:
                assert line.removesuffix("…") in output
    exec(Path("rule.py").read_text("utf-8"), scope := {})
    with open("answered.csv", newline="") as answered:
        assert all(scope["accepts"](row) == (row["accepted"] == "true") for row in csv.DictReader(answered))


def test_the_python_examples_run_and_cover_the_public_names(checkout):
    for block in blocks("docs/library.md", "python"):
        exec(block, {})
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert [name for name in selective.__all__ if name not in manual] == ["__version__"]


def test_the_query_gives_a_table_of_counts():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE predictions (score, prediction, label)")
    database.executemany("INSERT INTO predictions VALUES (?, ?, ?)", [(0.9, 1, 1), (0.9, 1, 2), (0.5, 3, 3)])
    result = database.execute(blocks("docs/input-files.md", "sql")[0])
    csv.writer(text := io.StringIO()).writerows([[column[0] for column in result.description], *result])
    database.close()
    assert totals(read(text.getvalue())) == (3, 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_pipeline_certifies_a_good_model_only_and_then_raises_an_alarm(checkout):
    certify, monitor = blocks("docs/monitoring.md", "bash")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "MODEL_VERSION": "v7"}

    def status(script):
        return subprocess.run(["bash", "-c", script], env=environment, capture_output=True).returncode

    shutil.copy("data/calibrated.csv", "labelled.csv")
    assert status(certify) == 0
    shutil.copy("data/too_few_rows.csv", "labelled.csv")
    assert status(certify) == 3
    assert selective.load_certificate("certificate.json").note == "v7"
    Path("logs").mkdir()
    for month, rows in pd.read_csv("data/drifting.csv").groupby(lambda row: row // 2000):
        rows.to_csv(f"logs/{month}.csv", index=False)
    assert (status(monitor), bool(json.loads(Path("status.json").read_text())["alarm"])) == (3, True)
