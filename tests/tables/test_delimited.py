import csv
import io
import random
import subprocess
import sys

import pytest

from selective import InputError
from selective.core.reading import FileOptions
from selective.tables import delimited
from selective.tables.reading import read_batches, read_table
from selective.tables.source import Source
from tests.support import ROOT


def table_of(text, **options):
    return read_table(Source("", text.encode()), FileOptions(**options))


def rows_of(cells):
    return [list(row.values()) for row in cells.to_pylist()]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_what_the_csv_module_writes_comes_back_with_its_line_numbers(monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(delimited, "_SAMPLE_CHARACTERS", 400)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", rng.choice([10, 100, 10_000]))
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS_PER_COLUMN", 1)
    separator, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n"])
    pieces = ["a", "é", " ", '"', ', "', separator, "\n", "\n\n", "\r\n", "\\"]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerow(["id", "score", "response"])
    rows, lines = [], []
    for _ in range(80):
        file.write(end * (rng.random() < 0.05))
        first, last = ("".join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(2))
        rows.append([first, f"{rng.random():.4f}", last])
        lines.append(file.getvalue().count("\n") + 1)
        # A short row sends its block the slow way.
        writer.writerow(rows[-1][: 2 if not last and seed % 2 else 3])
    table = table_of(file.getvalue(), separator=separator)
    assert (rows_of(table.cells), table.lines.tolist()) == (rows, lines)


def test_line_breaks_and_empty_lines_do_not_need_the_slow_way(monkeypatch):
    monkeypatch.delattr(delimited, "_read_records")
    assert table_of('score,text\r\n0.9,"a\r\n\r\n""b"""\r\n\r\n0.8,c').lines.tolist() == [2, 6]


@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("last", [4, 30])
def test_two_stray_quotes_never_swallow_rows(column, last):
    rows = [["0.9", "1"] for _ in range(41)]
    rows[0] = ["score", "correct"]
    for position, row in enumerate(rows):
        row.insert(column, {0: "response", 3: '"It was', last: 'about 12"'}.get(position, "ok"))
    assert rows_of(table_of("\n".join(map("\t".join, rows))).cells) == rows[1:]
    with pytest.raises(InputError, match=f"line 4 closes on line {last + 1}"):
        table_of("\n".join(map(",".join, rows)))


def test_stray_quotes_among_real_ones_and_short_rows():
    with pytest.raises(InputError, match="line 4 closes on line 11"):
        table_of('score,correct,text\n0.9,1,"a,b"\n0.9,1\n0.9,1,"It\n' + "0.9,0,ok\n" * 6 + '0.9,1,12"\n')


@pytest.mark.parametrize("cell", ["The primes:\n2,3,5", "Table\n1,2,3\n4,5,6", 'a, "b"\n0.5,1,x'])
def test_a_cell_may_hold_lines_with_numbers(cell):
    csv.writer(file := io.StringIO()).writerows([["score", "correct", "text"], [0.8, 1, "a"], [0.9, 1, cell]])
    assert table_of(file.getvalue()).text("text").to_pylist() == ["a", cell]


def test_a_doubled_return_counts_as_an_empty_line():
    assert table_of("score,correct\r\r\n0.9,1\r\r\n0.8,0\r\r\n").lines.tolist() == [3, 5]


@pytest.mark.parametrize("cell", ["[0.1, 0.7, 0.2]", "[{'a': 1}]"])
def test_a_row_with_a_list_is_not_the_header(cell):
    assert table_of("x,g,note\n" + f'"{cell}",u,n\n' * 5).names == ["x", "g", "note"]


def test_an_indented_line_in_a_cell_is_not_a_row():
    assert rows_of(table_of('score\ttext\n0.9\t"if x:\n\treturn"\n').cells) == [["0.9", "if x:\n\treturn"]]


@pytest.mark.parametrize("separator", ",\t")
def test_a_file_cut_inside_a_quote(separator):
    with pytest.raises(InputError, match="line 3 is not closed"):
        table_of('score,label\n0.9,"a b"\n0.8,"a'.replace(",", separator))


@pytest.mark.parametrize("separator", ",\t")
def test_quotes_and_spaces_that_are_part_of_the_text_stay(separator):
    written = ['"No" she said', '5" disk', "  indented ", ' "padded"', '"whole"']
    text = f"score{separator}text\n" + "".join(f"0.9{separator}{cell}\n" for cell in written)
    (batch,) = read_batches(Source("", text.encode()), FileOptions())
    assert batch.own_columns()[1].to_pylist() == [*written[:3], "padded", "whole"]
    if separator == "\t":
        assert batch.verbatim.column(1).to_pylist() == written


@pytest.mark.slow
def test_a_very_long_cell_in_a_ragged_file():
    cell = "word\n" * 600_000
    assert table_of(f'score,text\n0.8\n0.9,"{cell}"\n0.7,b\n').text("text").to_pylist() == ["", cell, "b"]


@pytest.mark.slow
def test_the_csv_modules_limit_is_left_alone():
    code = (
        "import csv; before = csv.field_size_limit(); import selective;"
        "selective.certify_file('data/calibrated.csv'); assert csv.field_size_limit() == before"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
