import io
import json
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from selective import InputError
from selective.tables import delimited, limits
from selective.tables.cells import parse_numbers
from tests.support import read, totals

CLEAN = "id,score,correct\na,0.91,1\nb,0.5,0\nc,0.75,1\n"
FRAME = pd.read_csv(io.StringIO(CLEAN))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


ROWS = [list(FRAME.columns), *FRAME.values.tolist()]
SAME_TABLE = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'score,correct\n"0,91",1\n"0,5",0\n"0,75",1\n',
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned spaces": "  score   correct\n  0.91    1\n  0.5     0\n  0.75    1\n",
    "space after separator": 'id, score, correct\n"a, b", "0.91", 1\nb, 0.5, 0\nc, 0.75, 1\n',
    "CRLF and BOM": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows encoding": CLEAN.replace("a,", "café crème,").encode("cp1252"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Model results, March\n\n" + CLEAN,
    "details above": "Exported,today\nRows,3\n\n" + CLEAN,
    "comments": "# made by a script, today\n" + CLEAN,
    "two-row header": "Details,Values,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nb", "\n\n,,\n   \nb") + ",,\n\n",
    "short rows": "score,correct,note\n0.91,1,x\n0.5,0\n0.75,1\n",
    "line break in a cell": CLEAN.replace("a,", '"one\n0.1,0\n",'),
    "stray quote": CLEAN.replace("a,", '5" disk,'),
    "pandas index": FRAME.to_csv(),
    "R row numbers": '"score" "correct"\n"1" 0.91 TRUE\n"2" 0.5 FALSE\n"3" 0.75 TRUE\n',
    "percentages": "Score,Correct\n91%,yes\n50 %,NO\n75%,Yes\n",
    "exponents and spaces": "SCORE ,CORRECT \n9.1E-01,1.0\n .5,0.0\n０.７５,1\n",
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "JSON array": FRAME.to_json(orient="records", indent=2),
    "nested JSON": "\n".join(json.dumps({"out": {"score": s}, "correct": bool(c)}) for _, s, c in ROWS[1:]),
    "Parquet": FRAME.to_parquet(),
    "xlsx": workbook(data=ROWS),
    "xlsx with notes and a title": workbook(
        notes=[["Read me"]], data=[["Results"], [], *([None, *row] for row in ROWS)]
    ),
    "npz": npz(score=FRAME.score.to_numpy(), correct=FRAME.correct.to_numpy(bool), seed=np.array(1)),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_each_form_reads_like_the_clean_file(name):
    rows = read(SAME_TABLE[name]).labelled
    assert (rows.scores.tolist(), rows.correct.tolist(), rows.left_out) == ([0.91, 0.5, 0.75], [True, False, True], 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty|no rows"),
        ("score,correct\n", "no rows"),
        ("score,correct\n0,91,1\n0,5,0\n", "Line 2 has more cells"),
        ('id,score,correct\n"a,0.9,1\nb,0.8,0\nc,0.7,1\n', "line 2 is not closed"),
        ("id score correct\na 0.9 1\n0.8 1\nc 0.7 1\n", "Line 3 is short"),
        ('id,score,correct\n"a\nb",0.9,1\n\nc,n/a,1\n', r"line 5 \('n/a'\)"),
        ("score,correct\n0.9,1\ninf,1\n", "line 3"),
        ("score,correct\n91%,1\n85,1\n", "line 2"),
        ("score;correct\n1,234;1\n2,345;0\n", "decimal mark"),
        ("score;count;errors\n1;2.000;1.000\n2;50;3\n", "line 2"),
        ("id,score,correct\na,0.9,1\nb,0.8,0\nTotal,1.7,1\n", "totals: line 4"),
        ("0.9,1\n0.8,0\n", "No header"),
        ('{"score": 1, "correct": 1}\n{"score": \n', "Line 2 is not valid JSON"),
        ('{"score": 1, "correct": 1}\n\n{"score": null, "correct": 1}\n', "line 3"),
        (pickle.dumps(FRAME), "pickle"),
        (npz(scores=np.array([{}], dtype=object)), "never loaded"),
        (FRAME.to_parquet()[:-20], "damaged"),
        (workbook(data=ROWS)[:200], "damaged"),
        (workbook(a=ROWS, b=ROWS), "--sheet"),
        (workbook(data=[["Title"], [], *ROWS, ["d", "x", 1]]), r"row 7 \('x'\)"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_cannot_be_read_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_options_settle_what_the_file_leaves_open():
    assert read("score;correct\n1,234;1\n", {"decimal": ","}).labelled.scores.tolist() == [1.234]
    assert read("score;count;errors\n0,5;2.000;1.000\n").counts.total_errors == 1000
    assert totals(read(workbook(a=ROWS, b=ROWS[:2]), {"sheet": "B"})) == (1, 0)
    assert totals(read("0.9,1\n0.8,0\n", score="column 1", correct="column 2")) == (2, 1)
    assert (
        read("é,correct\n1,1\n".encode("cp850"), {"encoding": "cp850", "header_line": 1}, score="é").columns.score
        == "é"
    )


def test_blocks_keep_rows_and_line_numbers(monkeypatch):
    monkeypatch.setattr(delimited, "_SAMPLE_CHARACTERS", 60)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 25)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS_PER_COLUMN", 1)
    notes = ['"two\r\nlines"' if row % 7 == 6 else "x" for row in range(200)]
    table = read(
        "score,correct,note\r\n" + "".join(f"{row},1,{note}\r\n" for row, note in enumerate(notes)),
        assume="true-labels",
    ).table
    assert table.text("score").to_pylist() == [str(row) for row in range(200)]
    assert table.lines.tolist() == [2 + row + row // 7 for row in range(200)]


def test_large_files_that_differ_in_one_row_differ():
    rows = ["0.5,1\n"] * 600_000
    before = read("score,correct\n" + "".join(rows), assume="true-labels")
    rows[412_345] = "0.4,0\n"
    after = read("score,correct\n" + "".join(rows), assume="true-labels")
    assert (totals(before), totals(after), after.counts.scores.values[0]) == ((600_000, 0), (600_000, 1), 0.4)
    assert before.file.sha256 != after.file.sha256


@pytest.mark.parametrize("name", ["tabs", "Parquet", "xlsx", "npz", "JSON Lines"])
@pytest.mark.parametrize(("limit", "value"), [("MOST_ROWS", 2), ("MOST_COLUMNS", 1), ("MOST_BYTES", 20)])
def test_each_limit_holds_for_each_format(monkeypatch, name, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read(SAME_TABLE[name])


def test_the_unpacked_size_counts(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("score.npy", bytes(100_000))
    for content in (file.getvalue(), pd.DataFrame({"score": np.ones(100_000), "correct": 1}).to_parquet()):
        with pytest.raises(InputError, match="unpacked"):
            read(content)


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1000000"] = "score", "x"
    book.save(file)
    with pytest.raises(InputError, match="last used cell"):
        read(file.getvalue())


def test_npz_logits_with_class_names():
    logits = np.array([[2, 0, -np.inf], [0, 1, 0]], dtype=np.float16)
    rows = read(npz(logits=logits, labels=np.array(["b", "b"]), classes=np.array(["b", "c", "a"]))).labelled
    assert rows.scores == pytest.approx([np.e**2 / (np.e**2 + 1), np.e / (np.e + 2)])
    assert rows.correct.tolist() == [True, False]


@pytest.mark.parametrize("neighbour", ["1", "", "1,5"])
def test_infinity_does_not_depend_on_the_other_cells(neighbour):
    numbers = parse_numbers(pa.chunked_array([["-inf", "Infinity", neighbour]]), None)
    assert numbers[:2].tolist() == [-np.inf, np.inf]
