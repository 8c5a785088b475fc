from datetime import UTC, date, datetime

import pyarrow as pa
import pytest

from selective.core.concerns import Question
from selective.inputs.dates import parse_dates


def days(cells, order=None, kind=None):
    return [str(day) for day in parse_dates(pa.chunked_array([cells], kind), order).days]


ONE_DAY = [
    *("2025-03-04", " 2025-03-04 ", "2025/3/4", "20250304", "2025-03-04 23:59", "2025-03-04T00:00:00.123456789"),
    *("2025-03-04T10:00:00Z", "2025-03-04 10:00:00 UTC", "2025-03-04 10:00:00+00", "20250304T100000Z"),
    *("2025-03-03T23:30:00-05:00", "2025-03-05T00:30:00+0100", "2025-03-05T00:30:00+01:00[Europe/Paris]"),
    *("4 March 2025", "Mar 4, 2025", "04-Mar-25", "04MAR2025", "Tuesday, March 4th, 2025 at 11:00 PM"),
    *("Tue, 04 Mar 2025 10:00:00 GMT", "Wed Mar 05 2025 00:30:00 GMT+0100 (CET)", "March 3, 2025 11:00 PM -05:00"),
    *("Tue Mar  4 14:30:00 2025", "Tue Mar  4 14:30:00 UTC 2025", "2025-03-04 14:30:00 +0000 UTC"),
    *("2025-03-03 23:30:00 -0500 EST", "Mar 4, 2025, 2:30:00\u202fPM"),
    *("1741082400", "1741082400000", "1741082400.5", "45720", "45720.75"),
]
NO_DATE = ["", "today", "now", "March", "March 2025", "10:30", "2025", "7", "2025-02-30", "2025-13-01", "0001-01-01"]
NO_DATE += ["9999-12-31", "1970-01-01", "NaT", "31/31/2025", "2025-03-04 10:00 EST", "a\nb", "model 3 run 4", "Mar 4"]
NO_DATE += ["2025-03-04 25:00+01:00", "2025-W10"]


def test_one_day_however_it_is_written():
    assert dict(zip(ONE_DAY, days(ONE_DAY), strict=True)) == dict.fromkeys(ONE_DAY, "2025-03-04")
    assert {days([cell])[0] for cell in ONE_DAY} == {"2025-03-04"}


def test_nothing_is_made_up():
    assert dict(zip(NO_DATE, days(NO_DATE), strict=True)) == dict.fromkeys(NO_DATE, "NaT")


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        (date(2025, 3, 4), pa.date32()),
        (date(2025, 3, 4), pa.date64()),
        (datetime(2025, 3, 4, 23, 59), pa.timestamp("ns")),
        (datetime(2025, 3, 4, 23, 59, tzinfo=UTC), pa.timestamp("ms", "+09:00")),
        (20250304, pa.int64()),
        (1741082400000.0, pa.float64()),
        ("2025-03-04", pa.dictionary(pa.int8(), pa.string())),
    ],
)
def test_typed_columns(cell, kind):
    assert days([cell, None], kind=kind) == ["2025-03-04", "NaT"]


@pytest.mark.parametrize(
    "cells",
    [["04/03/2025", "13/03/2025"], ["3/4/2025 1:00 PM", "3/13/2025"], ["4.3.2025", "13.3.2025"], ["3/4/25", "3/13/25"]],
)
def test_one_unmistakable_date_settles_the_order(cells):
    assert days(cells) == ["2025-03-04", "2025-03-13"]


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        (["01/01/2025", "04/03/2025", "junk"], ["dmy", "mdy"]),
        (["25-03-04", "25-03-13"], ["dmy", "ymd"]),
        (["13/03/2025", "03/14/2025"], ["dmy", "mdy"]),
    ],
)
def test_an_order_in_doubt_is_asked(cells, orders):
    with pytest.raises(Question) as asked:
        days(cells)
    assert [remedy.changes["date_order"] for remedy in asked.value.concern.remedies] == orders


def test_a_given_order_is_never_swapped():
    assert days(["04/03/2025", "13/03/2025", "2025-03-04"], "mdy") == ["2025-04-03", "NaT", "2025-03-04"]
    assert days(["25-03-04"], "ymd") == days(["04/03/25"], "dmy") == ["2025-03-04"]


def test_an_hour_stamp_is_no_unix_time():
    assert days(["2025030414"]) == days([2025030414]) == ["2025-03-04"]


def test_a_month_by_name_between_two_short_numbers():
    assert (days(["25-Mar-04"], "ymd"), days(["25-Mar-04"], "dmy")) == (["2025-03-04"], ["2004-03-25"])
    assert days(["04-Mar-25", "20-Mar-25"]) == ["2025-03-04", "2025-03-20"]
    with pytest.raises(Question, match="day first, or its year"):
        days(["25-Mar-04", "25-Mar-20"])
