"""What one filter says of another is held against the rows that each of them keeps."""

from itertools import product

import pandas as pd
import pytest

from selective import InputError
from selective.core.conditions import both, condition_key, implies
from selective.core.reading import FileOptions
from selective.tables.reading import read_table
from selective.tables.source import Source
from selective.tables.where import rows_with

ORDERS = ["<", "<=", ">", ">="]
DAYS = [str(day.date()) for day in pd.date_range("2025-02-27", "2025-04-02")]


def kept(cells, conditions):
    table = read_table(Source.of(pd.DataFrame({"x": cells})), FileOptions())
    return set(rows_with(table, conditions).nonzero()[0])


@pytest.mark.parametrize(
    ("cells", "values", "operators"),
    [
        (["-2", "-1", "0", "0.5", "1", "1.0", "5", "9", "9.5", "10", "11"], ["-1", "1", "1.0", "9", "10"], ORDERS),
        (DAYS, ["2025-03-01", "2025-03-31", "2025-03"], ORDERS),
        (["en", "EN", "de", "true", "1", ""], ["en", "EN", "TRUE", "1"], []),
    ],
)
def test_an_implied_filter_keeps_every_row_of_the_first(cells, values, operators):
    filters = product([*operators, "=", "!="], values)
    rows = {(operator, value): kept(cells, {condition_key("x", operator): value}) for operator, value in filters}
    for first, second in product(rows, repeat=2):
        assert rows[first] <= rows[second] or not implies(first, second), (first, second)
    assert all(implies(each, each) for each in rows)


def test_of_two_limits_the_narrower_stays():
    for narrow, wide in (({"n<": "9"}, {"n<": "10"}), ({"day>=": "2025-03-10"}, {"day>=": "2025-03-03"})):
        assert both(narrow, wide) == both(wide, narrow) == narrow
    assert both({"n<": "9"}, {"n>": "2"}) == {"n<": "9", "n>": "2"}
    with pytest.raises(InputError, match="only one such condition"):
        both({"language!=": "fr"}, {"language!=": "de"})
