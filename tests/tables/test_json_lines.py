import json
import math
import random

import pytest

from selective import InputError
from selective.core.reading import FileOptions
from selective.tables import json_lines
from selective.tables.reading import read_table
from selective.tables.records import text_column
from selective.tables.source import Source
from selective.tables.table import value_text

RECORDS = [{"score": 0.9, "tokens": [{"text": "a"}]}, {"score": 0.5, "tokens": []}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def table_of(text, name="", **options):
    return read_table(Source(name, text.encode()), FileOptions(**options))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (json.dumps({"status": "ok", "tags": ["a"], "samples": RECORDS}), None),
        (json.dumps({"run": {"all samples": RECORDS}}, indent=2), None),
        ('{"samples": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}", None),
        ("\n".join(json.dumps(record, indent=1) for record in RECORDS), None),
        (json.dumps({"metrics": [{"score": 1}], "samples": RECORDS}), "samples"),
        (json.dumps({"runs": [{"samples": [record]} for record in RECORDS]}), "runs[].samples[]"),
        (json.dumps({"by id": dict(enumerate(RECORDS))}), '"by id".*'),
        ("\n".join(json.dumps({"samples": [record]}) for record in RECORDS), "samples"),
        (LINES, "samples"),
        (json.dumps(RECORDS), "samples"),
    ],
    ids=range(10),
)
def test_the_records_are_found(text, rows):
    assert table_of(text, rows=rows).text("score").to_pylist() == ["0.9", "0.5"]


def test_a_single_line_of_json_lines_is_a_record():
    assert table_of(json.dumps(RECORDS[0]), "one.jsonl").names == ["score", "tokens"]


@pytest.mark.parametrize(
    ("text", "rows", "message"),
    [
        (json.dumps({"a": RECORDS, "b": {"c d": RECORDS}}), None, """'a', 'b."c d"'"""),
        (json.dumps({"a": RECORDS}), "b", "'b' finds no list of objects.*'a'"),
        (json.dumps({"a": RECORDS}), "a[", "not valid JMESPath"),
        (json.dumps({"a": RECORDS}, indent=1).replace("0.5", "0,5"), None, "Line 12 is not valid JSON"),
        ('{"score": \n' + LINES, None, "Line 1 is not valid JSON"),
        (LINES + LINES.replace("\n", " "), None, "Line 3 is not valid JSON"),
        (LINES + "[1]", None, "Item 3 is not a JSON object"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read(text, rows, message):
    with pytest.raises(InputError, match=message):
        table_of(text, rows=rows)


def test_batches_keep_lines_late_keys_and_what_python_writes(monkeypatch):
    monkeypatch.setattr(json_lines, "_BATCH_CHARACTERS", 30)
    monkeypatch.setattr(json_lines, "_FEWEST_LINES", 1)
    odd = {"score": math.nan, "new": {"logits": [-math.inf, 0.5]}, "token": "\ud83d"}
    table = table_of(LINES + "\n# note\n" + json.dumps(odd) + "\n" + LINES)
    assert table.lines.tolist() == [1, 2, 5, 6, 7]
    assert table.text("score").to_pylist() == ["0.9", "0.5", "", "0.9", "0.5"]
    assert table.text("new.logits").to_pylist() == ["", "", "[-Infinity, 0.5]", "", ""]
    assert table.text("token")[2].as_py() == "\\ud83d"


@pytest.mark.parametrize("characters", [200, 10**6])
def test_keys_that_are_data_stay_in_one_column(monkeypatch, characters):
    monkeypatch.setattr(json_lines, "_BATCH_CHARACTERS", characters)
    records = [
        {"top": {"Yes": -0.5, f"a{row}": -1, f"b{row}": -2}, "p": dict.fromkeys(range(120), 0)} for row in range(300)
    ]
    table = table_of("\n".join(map(json.dumps, records)))
    assert len(table.names) < 250
    assert set(table.text("top.Yes").to_pylist()) == {"-0.5"}
    assert json.loads(table.text("top")[-1].as_py()) == records[-1]["top"]
    assert "p.119" in table.names


def test_the_quick_spellings_are_the_plain_ones():
    rng = random.Random(0)
    floats = [
        rng.choice([1, -1]) * round(rng.random(), rng.randrange(18)) * 10.0 ** rng.randrange(-9, 20)
        for _ in range(3000)
    ]
    for values in (
        floats,
        [1, 2.5, 2**53 + 1],
        [2**70, 1],
        [True, False],
        [True, 1, 0.5, "a"],
        [[1.5, "é"], {"a": None}],
    ):
        assert text_column([*values, None]).fill_null("").to_pylist() == [*map(value_text, values), ""]
