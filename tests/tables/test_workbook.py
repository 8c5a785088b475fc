import io
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from selective import InputError
from selective.core.reading import FileOptions
from selective.tables.reading import read_batches
from selective.tables.source import Source
from tests.support import read, totals

ROWS = [["score", "correct"], *([0.5 + row / 20, int(row > 1)] for row in range(8))]


def workbook(rows, change=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("margin", [0, 2])
def test_an_error_is_no_class_but_is_kept(margin):
    rows = [["score", "label", "prediction"], [0.9, "a", "a"], [0.8, "#N/A", "#N/A"], ["#REF!", "#REF!", "#REF!"]]
    content = workbook([[]] * margin + [[None] * margin + row for row in rows])
    with pytest.raises(InputError, match=rf"(?s)2 rows cannot be used.*no label: row {3 + margin} \('#N/A'\)"):
        read(content)
    (batch,) = read_batches(Source("", content), FileOptions())
    assert batch.own_table()["label"].to_pylist() == ["a", "#N/A", "#REF!"]


def test_uncalculated_formulas_matter_only_where_they_are_used():
    content = workbook([[*ROWS[0], "check"], *([*row, "=1-B2"] for row in ROWS[1:]), ["=AVERAGE(A2:A9)"]])
    assert totals(read(content)) == (8, 2)
    with pytest.raises(InputError, match="'check' holds formulas, and the workbook was never calculated"):
        read(content, wrong="check")


def test_rows_of_uncalculated_formulas_are_not_dropped_as_empty():
    with pytest.raises(InputError, match=r"row 4 \('=A2'\)"):
        read(workbook([*ROWS[:3], ["=A2", "=B2"], *ROWS[3:]]))
    with pytest.raises(InputError, match="never calculated"):
        read(workbook([*ROWS, *[["=A2", "=B2"]] * 5]))


def test_a_hidden_sheet_is_read_only_when_named():
    def hide(book):
        book.create_sheet("empty")
        book.active, book["Sheet"].sheet_state = 1, "hidden"

    with pytest.raises(InputError, match=r"(?s)\['Sheet'\].*--sheet"):
        read(workbook(ROWS, hide))
    assert totals(read(workbook(ROWS, hide), {"sheet": "Sheet"})) == (8, 2)


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    def paint(book):
        book.active["XFD1000000"].number_format = "0.00"

    assert totals(read(workbook(ROWS, paint))) == (8, 2)


def test_dates_are_iso_and_durations_count_hours():
    cells = [0.9, 1, date(2024, 3, 1), datetime(2024, 3, 1, 8, 30), timedelta(hours=26, seconds=5)]
    table = read(workbook([["score", "correct", "day", "at", "took"], cells])).table
    assert [table.text(name)[0].as_py() for name in table.names[2:]] == [
        "2024-03-01",
        "2024-03-01 08:30:00",
        "26:00:05",
    ]


def test_a_chart_sheet_and_a_spilled_formula_do_no_harm():
    def change(book):
        book.active["B2"].data_type = "e"
        book.create_chartsheet("chart").add_chart(openpyxl.chart.BarChart())

    rows = [["score", "note", "correct"], [0.9, "#SPILL!", 1], [0.8, "fine", 0]]
    assert totals(read(workbook(rows, change))) == (2, 1)
