import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from scipy import special

from selective import InputError
from selective.core.reading import FileOptions, Reading
from selective.tables import delimited
from selective.tables.cells import parse_numbers
from selective.tables.expressions import evaluator
from selective.tables.reading import read_batches, read_table
from selective.tables.source import Source
from tests.support import read, totals

FRAME = pd.DataFrame(
    {
        "log probs": [[-1.0, -2.0], [-0.5]],
        "output": [[{"label": "007", "score": 0.25}, {"label": "b", "score": 0.125}], [{"label": "c", "score": 1.0}]],
    }
)
MODELS = "model,fold,score,correct\n" + "".join(f"{'ab'[row % 2]},{row // 10}.0,0.{row + 10},1\n" for row in range(30))


def table_of(text, **options):
    return read_table(Source("", text.encode()), FileOptions(**options))


@pytest.mark.parametrize(
    "source",
    [
        Source("", FRAME.to_json(orient="records", lines=True).encode()),
        Source("", FRAME.to_csv(index=False).encode()),
        Source("", FRAME.map(json.dumps).to_csv(index=False).encode()),
        Source("", FRAME.to_parquet()),
        Source.of(FRAME),
    ],
    ids=["JSON", "CSV of Python", "CSV of JSON", "Parquet", "frame"],
)
def test_fields_are_the_same_in_every_format(source):
    fields = {"m": 'avg("log probs")', "top": "max_by(output, &score).label", "second": "output[1].score"}
    (batch,) = read_batches(source, FileOptions(fields=fields))
    assert [batch.text(name).to_pylist() for name in fields] == [["-1.5", "-0.5"], ["007", "c"], ["0.125", ""]]
    assert (batch.fields, batch.own_headers) == (fields, tuple(FRAME))
    assert batch.own_table().column_names == list(FRAME)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("max(texts)", -0.6),
        ("argmax(texts)", 1),
        ("sum(texts)", pytest.approx(-16.4)),
        ("softmax(texts)", pytest.approx(special.softmax([-2.8, -0.6, -13]))),
        ('softmax(`[-2000, -2000, "-inf"]`)', [0.5, 0.5, 0]),
        ("exp(texts[1])", pytest.approx(0.5488116)),
        ("max_by(pairs, &score).label", "b"),
        ("sort_by(pairs, &score)[0].label", "007"),
        ("pairs[?score > `9`].label", ["b"]),
        ("pairs[?label == '7']", []),
        ("exp(avg(missing))", None),
    ],
)
def test_numbers_stored_as_text(expression, value):
    record = {
        "texts": ["-2.8", "-0.6", "-13"],
        "pairs": [{"label": "007", "score": "9"}, {"label": "b", "score": "10"}],
    }
    evaluate = evaluator(expression)
    assert evaluate(record) == evaluate(record) == value


def test_a_field_reads_and_writes_the_files_own_spelling_of_numbers():
    table = table_of("margin;correct\n-0,5;1\n-1,234;0\n0,25;1\n", fields={"size": "abs(margin)"})
    assert parse_numbers(table.cells["size"], table.decimal).tolist() == [0.5, 1.234, 0.25]
    assert table_of("p,correct\n91%,1\n", fields={"q": "abs(p)"}).text("q").to_pylist() == ["0.91"]


def test_fields_read_arrows_maps_and_decimals():
    top = pa.array([[("Yes", -0.5), ("No", -2.0)]], pa.map_(pa.string(), pa.float64()))
    frame = pa.table({"top": top, "margin": [Decimal("-0.25")], "share": pa.array(["91%"], pa.large_string())})
    fields = {"a": "max(values(top))", "b": "abs(margin)", "c": "abs(share)"}
    table = read_table(Source.of(frame), FileOptions(fields=fields))
    assert [table.text(name)[0].as_py() for name in fields] == ["-0.5", "0.25", "0.91"]


def test_a_field_takes_a_columns_name():
    table = table_of("score,correct\n-2,1\n", fields={"score": "abs(score)"})
    assert table.cells.to_pylist() == [{"score (2)": "-2", "correct": "1", "score": "2"}]
    assert table.own_headers == ("score", "correct")


def test_a_list_of_numbers_in_text_can_be_the_logits():
    records = '{"label": 1, "r": [["-2", "x"], ["-1", "x"]]}\n{"label": 1, "r": [["-1", "x"], ["-3", "x"]]}'
    assert totals(read(records, {"fields": {"z": "r[*][0]"}}, logits="z", label="label")) == (2, 1)


@pytest.mark.parametrize("bad", ["null", '["a", 1]', "[]", "[NaN, 1]"])
def test_a_row_without_a_value_is_a_bad_row(bad):
    records = "".join(f'{{"correct": 1, "p": {value}}}\n' for value in ("[0.5]", bad, "[0.9]"))
    with pytest.raises(InputError, match=r"line 2 \(blank\)"):
        read(records, {"fields": {"score": "max(p)"}})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"m": "avg(score"}, "field 'm'.*not valid JMESPath at character 10"),
        ({"m": "1 - score"}, "no arithmetic"),
        ({"m": "mean(score)"}, r"no function mean\(\).*avg"),
        ({"m": "max(score, fold)"}, "takes 1 argument, not 2"),
        ({"m": "avg(model)"}, r"fails in every row: avg\(\) needs a list of numbers, but got 'a'"),
        ({"m": "max_by([score], score)"}, "fails in every row"),
        ({"m": "avg(scores)"}, "no value in any row. The columns are 'model'"),
        ({"m": ""}, "empty"),
        ({" ": "score"}, "needs a name"),
        (["m=score"], "needs a name"),
    ],
)
def test_a_bad_field_names_its_fault(fields, message):
    with pytest.raises(InputError, match=message):
        table_of(MODELS, fields=fields)


def test_where_keeps_rows_and_their_lines_across_batches(monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_CHARACTERS", 60)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 10)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS_PER_COLUMN", 1)
    options = FileOptions(where={"Model": "b", "fold": 1})
    batches = list(read_batches(Source("", (MODELS + ",,,\n").encode()), options))
    assert len(batches) > 1
    assert [line for batch in batches for line in batch.lines] == [13, 15, 17, 19, 21]
    assert batches[-1].notes == ("Kept 5 of 30 rows, where 'Model' is 'b' and 'fold' is 1.",)
    assert table_of(MODELS, where=options.where).notes == batches[-1].notes


def test_where_can_use_a_field_and_cuts_the_files_own_cells_too():
    options = FileOptions(fields={"short": 'length("log probs") < `2`'}, where={"short": "TRUE"})
    (batch,) = read_batches(Source("", FRAME.to_parquet()), options)
    assert batch.own_table().to_pylist() == FRAME[1:].to_dict("records")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"model": "c"}, "no row where 'model' is 'c'. 'model' holds 'a', 'b'"),
        ({"split": "test"}, "no column 'split'.*'model', 'fold'"),
    ],
)
def test_where_without_a_match(where, message):
    with pytest.raises(InputError, match=message):
        table_of(MODELS, where=where)


def test_where_takes_one_value_for_each_column():
    with pytest.raises(InputError, match="one value for each column"):
        Reading.of({"where": {"model": ["a", "b"]}})


@pytest.mark.parametrize(
    ("expression", "tokens", "cell"),
    [
        ("exp(sum(t[*].lp))", [], ""),
        ("avg(t[*].lp)", [{"lp": -1}, {"lp": None}], ""),
        ("t[*].lp | avg(@)", [{"lp": -1}, {}], ""),
        ("argmax(t[].lp)", [{"lp": None}, {"lp": -2}, {"lp": -1}], ""),
        ("argmax(t[])", [None, -2, -1], ""),
        ("sum(t[*].top[*].lp | [])", [{"top": [{"lp": -1}]}, {}], ""),
        ("min(t.*.lp)", {"a": {"lp": -1}, "b": {}}, ""),
        ("t[*].lp | [0]", [{"lp": None}, {"lp": -2}], ""),
        ("avg(t[?lp != null].lp)", [{"lp": -1}, {"lp": None}], "-1"),
        ("t[*].text | [0]", [{}, {"text": "cat"}], "cat"),
    ],
)
def test_a_missing_number_is_neither_dropped_nor_zero(expression, tokens, cell):
    whole = [{"lp": -1, "text": "a", "top": [{"lp": -1}]}] if "t[])" not in expression else [-1]
    rows = [{"t": tokens}, {"t": {"a": {"lp": -1}} if isinstance(tokens, dict) else whole}]
    table = table_of("".join(json.dumps(row) + "\n" for row in rows), fields={"made": expression})
    assert table.text("made")[0].as_py() == cell
