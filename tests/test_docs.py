"""The manual's examples run and show their real output, its links lead somewhere, and it names all that is public."""

import csv
import doctest
import glob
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
from selective.core.concerns import ASSUMPTIONS
from tests.support import FIXTURES, ROOT, read, totals

pytestmark = pytest.mark.slow

PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))]
RECIPES = ["docs/guides/language-model.md", "docs/guides/scikit-learn.md"]
# Its commands are for files that tests/tables/test_exports.py writes.
FORMATS = "docs/reference/formats.md"
COMMANDS = ["apply", "certify", "check", "dashboard", "groups", "monitor", "plan", "rule", "sample", "triage"]


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, languages):
    return re.findall(rf"(?s)```({languages})\n(.*?)```", text_of(page))


def examples(page):
    return blocks(page, "sh|console|python|pycon")


def output_of(cli, line):
    command, _, target = line.partition(" > ")
    program, *words = shlex.split(command, comments=True)
    arguments = [name for word in words for name in sorted(glob.glob(word)) or [word]]
    if program != "selective":
        return subprocess.check_output([sys.executable if program == "python" else program, *arguments], text=True)
    run = cli(*arguments)
    assert run.status == (3 if "# exits 3" in line else 0), line
    if target:
        Path(target).write_text(run.out, "utf-8")
    return run.err + run.out


def follow(cli, page):
    """Run a page from top to bottom, and return its Python names. An ellipsis in an output stands for any text."""
    names = {}
    for language, block in examples(page):
        if language == "python":
            exec(block, names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(block, names, page, page, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False).failed
            names = session.globs
        elif language == "sh":
            for line in re.findall(r"(?m)^selective (?!dashboard).*", block):
                output_of(cli, line)
        else:
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
                output = output_of(cli, command)
                for line in shown.splitlines():
                    assert re.search(".*".join(map(re.escape, line.split("…"))), output), (line, output)
    return names


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page) and page not in [*RECIPES, FORMATS]])
def test_the_examples_show_real_output(checkout, cli, page):
    follow(cli, page)


def test_the_language_model_recipe(checkout, cli):
    accepts = follow(cli, RECIPES[0])["accepts"]
    answered = pd.read_json("answered.jsonl", lines=True, precise_float=True)
    assert [accepts(row) for row in answered.to_dict("records")] == answered["accepted"].tolist()
    log = pd.read_json("data/recipes/log.jsonl", lines=True).merge(pd.read_csv("data/recipes/truth.csv"), on="id")
    wrong = [row["answer"] != row["team"] for row in log.to_dict("records") if accepts(row)]
    assert sum(wrong) < 0.05 * len(wrong)


def test_stated_confidence_serves_as_the_score(checkout, cli):
    output_of(cli, "selective sample data/recipes/log.jsonl --score stated --budget 600 --seed 1 --output sheet.csv")
    output_of(cli, "python data/recipes/label.py sheet.csv")
    assert cli("certify", "sheet.csv", "--epsilon", "0.1", "--json").json()["threshold"] in range(50, 101, 5)


def test_the_scikit_learn_recipe(checkout, cli):
    if not os.environ.get("CI"):
        pytest.importorskip("sklearn")
    names = follow(cli, RECIPES[1])
    report = Path("report.html").read_text("utf-8")
    assert "Churn model" in report
    assert "“left” taken for “stayed”" in report
    assert "“stayed” taken for “left”" not in report
    assert selective.load_certificate("certificate.json") == names["certificate"]
    assert "misses the rare class" in str(selective.certify_file(names["scored"], epsilon=0.13))


def test_the_pipeline_certifies_a_good_model_only_and_then_raises_an_alarm(checkout):
    certify, monitor = (block for _, block in blocks("docs/guides/monitoring.md", "bash"))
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


def test_the_query_gives_a_table_of_counts():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE predictions (score, prediction, label)")
    database.executemany("INSERT INTO predictions VALUES (?, ?, ?)", [(0.9, 1, 1), (0.9, 1, 2), (0.5, 3, 3)])
    [(_, query)] = blocks("docs/reference/input-files.md", "sql")
    result = database.execute(query)
    csv.writer(text := io.StringIO()).writerows([[column[0] for column in result.description], *result])
    database.close()
    assert totals(read(text.getvalue())) == (3, 1)


def missing_from(pages, names):
    words = set(re.findall(r"[\w-]+", " ".join(map(text_of, pages))))
    return set(names) - words


def test_the_reference_has_every_public_name_flag_doubt_and_saved_key(cli):
    assert missing_from(["docs/reference/library.md"], selective.__all__) == {"__version__"}
    assert not missing_from(["docs/reference/input-files.md"], ASSUMPTIONS)
    flags = re.findall(r"--[a-z-]+", " ".join(cli(command, "--help").out for command in COMMANDS))
    assert not missing_from([page for page in PAGES if "/reference/" in page], flags)
    for path in FIXTURES.glob("certificates/v4_*.json"):
        assert not missing_from(["docs/reference/certificates.md"], json.loads(path.read_text("utf-8")))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = (ROOT / page).parent / target if target else ROOT / page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_index_lists_every_page():
    listed = {f"docs/{page}" for page in re.findall(r"\]\(([^)#]*)", text_of("docs/README.md"))}
    assert set(PAGES) - listed == {"README.md", "docs/README.md"}


def test_the_pages_that_the_code_names_exist():
    source = " ".join(path.read_text("utf-8") for path in ROOT.glob("selective/**/*.py"))
    assert set(re.findall(r"docs/[\w/-]+\.md", source)) <= set(PAGES)
