"""Files shaped like real programs' exports."""

import gzip
import re
import shlex

import pytest

from selective import InputError
from selective.core.reading import Reading
from selective.inputs.dataset import open_dataset
from selective.tables import limits
from selective.tables.source import Source
from tests.support import FIXTURES, ROOT, read, totals

EXPORTS = FIXTURES / "exports"
CHOICE = {"label": "target", "prediction": "scores.choice.answer", "score": "scores.choice.metadata.confidence"}
RECIPES = {
    "tokens.jsonl": ("openai_logprobs.jsonl", 300, 43),
    "pairs.json": ("hf_all_scores.json", 300, 32),
    "choices.jsonl": ("lm_eval_choices.jsonl", 100, 14),
    "ranked.jsonl": ("ranked_zero_shot.jsonl", 300, 32),
}


def load(name, **columns):
    return open_dataset(Source.of(EXPORTS / name), Reading.of({"assume": "true-labels", **columns}))


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("hidden_sheet.xlsx", {"score": "Sicherheit", "correct": "richtig?"}, (1000, 82)),
        ("stray_quotes.tsv", {}, (1000, 60)),
        ("string_view.parquet", {}, (2000, 178)),
        ("id_index.parquet", {}, (2000, 178)),
        ("euro_cp1252.csv", {}, (2000, 178)),
        ("gzipped.csv.gz", {}, (120, 9)),
        ("inspect_log.json", CHOICE, (120, 13)),
        ("token_keys.jsonl", {}, (500, 0)),
    ],
)
def test_what_is_read(name, columns, expected):
    assert totals(load(name, **columns)) == expected


@pytest.mark.parametrize(
    ("name", "columns", "message"),
    [
        ("uncalculated_formulas.xlsx", {"wrong": "is_error"}, "never calculated"),
        ("hidden_sheet.xlsx", {}, "'Sicherheit', 'richtig.'.*Hidden sheets.*'old'"),
        ("error_cells.xlsx", {}, r"(?s)82 rows cannot be used.*row 4 \('#N/A'\)"),
        ("cut_in_quotes.csv", {}, "line 202 is not closed"),
        ("stray_cell.xlsx", {}, "row 1,048,576 and column Z"),
        ("openml_python.arff", {}, "ARFF.*CSV, TSV"),
        ("weka_plain.txt", {}, "Line 4 is short.*CSV, TSV"),
    ],
)
def test_what_is_refused(name, columns, message):
    with pytest.raises(InputError, match=message) as refusal:
        load(name, **columns)
    assert "decimal" not in str(refusal.value)


@pytest.mark.parametrize("name", RECIPES)
def test_the_manuals_recipes(cli, write, name):
    manual = (ROOT / "docs" / "reference" / "formats.md").read_text("utf-8").replace("\\\n", "")
    record, flags = re.search(rf"```json\n(.*)\n```\n\n```sh\nselective certify {name} (.*)", manual).groups()
    export, *expected = RECIPES[name]
    for path, right in ((EXPORTS / export, expected), (write(f"{record}\n" * 2, name), [2, 0])):
        saved = cli("certify", path, *shlex.split(flags), "--json").json()
        assert [saved["rows"], saved["total_errors"]] == right


@pytest.mark.parametrize("name", ["token_keys.jsonl", "stray_quotes.tsv", "id_index.parquet"])
def test_gzip_holds_any_format(name):
    content = (EXPORTS / name).read_bytes()
    assert (
        read(gzip.compress(content), assume="true-labels").table.cells
        == read(content, assume="true-labels").table.cells
    )


def test_gzip_that_is_cut_short_or_unpacks_past_the_limit(monkeypatch):
    packed = gzip.compress(b"score,correct\n" + b"0.9,1\n" * 10_000)
    with pytest.raises(InputError, match="incomplete"):
        read(packed[:-12])
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacked file is over the limit"):
        read(packed)
