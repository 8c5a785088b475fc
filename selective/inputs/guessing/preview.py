"""What the columns hold, judged from rows spread through the table."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Floats
from selective.core.classes import Classes
from selective.core.concerns import Concern, Question, Remedy, supply
from selective.core.reading import Columns
from selective.inputs.grades import is_right
from selective.inputs.scoring import PROBABILITY_SLACK
from selective.tables import names
from selective.tables.cells import holds_lists, looks_numeric, parse_classes, parse_numbers
from selective.tables.headers import other_separator
from selective.tables.names import Hint
from selective.tables.suggestions import expression_of
from selective.tables.table import Table, is_blank
from selective.wording.numbers import listed

_ROWS = 2000
_CELLS = 1_000_000
_MOST_SPARE = 200
_CELLS_READ_WHOLE = 3_000_000
_MOST_OFFERED = 5
# In fewer rows, any pattern may be chance.
ENOUGH_TO_TELL = 20
MOST_MODELS = 100


class Preview:
    def __init__(self, whole: Table, given: Columns | None = None) -> None:
        self.whole, self.given = whole, given or Columns()
        size = min(len(whole), _ROWS, _CELLS // len(whole.names))
        self.places = np.unique(np.linspace(0, len(whole) - 1, size).astype(np.int64))
        self.table = table = whole.take(self.places)
        self.concerns: list[Concern] = []
        # Those that only an assumption answers, however the columns were named.
        self.doubts: list[Concern] = []
        # Each column is parsed once, when it is first asked for by name.
        self.numbers: Callable[[str], Floats] = cache(lambda name: parse_numbers(table.cells[name], table.decimal))
        self.classes: Callable[[str], Classes] = cache(lambda name: parse_classes(table.cells[name]))
        self.whole_classes: Callable[[str], Classes] = cache(lambda name: parse_classes(whole.cells[name]))

    def free(self, columns: Columns) -> list[str]:
        used = columns.used
        return [name for name in self.table.names if name not in used]

    def spare(self, columns: Columns) -> list[str]:
        """The free columns whose values are worth a look: of very many, those at either end."""
        free = self.free(columns)
        return free if len(free) <= _MOST_SPARE else free[: _MOST_SPARE // 2] + free[-_MOST_SPARE // 2 :]

    def affordable(self, columns: Iterable[str]) -> list[str]:
        """The first few, for a test that reads every row."""
        return list(itertools.islice(columns, max(8, _CELLS_READ_WHOLE // len(self.whole))))

    def warn(self, text: str) -> None:
        self.concerns.append(Concern(text))

    def first_items(self, name: str) -> Classes:
        """Its classes, where a list stands for its first item."""
        if not self.is_list(name):
            return self.classes(name)
        items = (re.match(r"""\W*?\[\s*['"]?([^'",\]]*)""", cell) for cell in self.table.text(name).to_pylist())
        return parse_classes(pa.chunked_array([[item[1] if item else "" for item in items]], pa.string()))

    def all_labels(self, columns: Columns) -> list[str]:
        """Reads every row, since a rare class may miss the sample."""
        if not columns.label:
            return []
        return self.whole_classes(columns.label).renamed(columns.spellings).present()

    def expression(self, name: str) -> str:
        """The column as JMESPath, for a field that is made from it."""
        return expression_of(self.whole, name)

    def is_list(self, name: str) -> bool:
        return holds_lists(self.table.cells[name])

    def is_numeric(self, name: str) -> bool:
        return bool(np.isfinite(self.numbers(name)).any()) or any(
            map(looks_numeric, self.table.text(name)[:5].to_pylist())
        )

    def is_fractional(self, name: str) -> bool:
        """Whether it holds measurements rather than class names or counts."""
        values = self.numbers(name)
        values = values[np.isfinite(values)]
        mostly_numbers = len(values) > 0.7 * (~is_blank(self.table.text(name))).sum() if len(values) else False
        return bool(mostly_numbers and (values != np.floor(values)).sum() > 0.1 * len(values))

    def is_constant(self, name: str, fewest: int = ENOUGH_TO_TELL) -> bool:
        return len(self.table) >= fewest and self.distinct(name) == 1

    def distinct(self, name: str) -> int:
        return len(self.classes(name).names)

    def has_large_part(self, name: str) -> bool:
        return 0.05 <= np.bincount(self.classes(name).codes).max() / len(self.table) < 1

    def matches(self, name: str, pattern: str, share: float = 0.5) -> bool:
        """Whether more than that share of the cells do."""
        return pc.match_substring_regex(self.table.text(name), pattern).to_numpy().mean() > share

    def is_named_score(self, name: str) -> bool:
        """A `score` of only 0 and 1 is usually the grade, which the model cannot know when it answers."""
        if not (names.score(name) and self.is_numeric(name)):
            return False
        values = self.numbers(name)
        return set(values[np.isfinite(values)].tolist()) != {0, 1}

    def is_probability(self, name: str) -> bool:
        values = self.numbers(name)
        values = values[np.isfinite(values)]
        # One row may be out of range, such as a row of totals: it is then reported as a bad row.
        outside = ((values < -PROBABILITY_SLACK) | (values > 1 + PROBABILITY_SLACK)).sum()
        return len(values) > 0 and bool(outside <= (len(values) > 3))

    def grades(self, name: str, marks_errors: bool, columns: Columns) -> Floats:
        """1 for right, 0 for wrong and NaN for unknown."""
        cells = self.classes(name)
        meanings = [is_right(cell, marks_errors, columns.grades) for cell in cells.names]
        return cells.where([np.nan if meaning is None else float(meaning) for meaning in meanings])

    def ask(self, question: str, candidates: Sequence[str], *remedies: Remedy) -> Question:
        """The question, with the candidates or else all the columns."""
        kind = "candidates" if candidates else "columns"
        text = " ".join([question, f"The {kind} are {listed(candidates or self.table.names)}.", *self.whole.notes])
        first = self.table.slice(0, 1)
        nested = [name for name in first.names if first.text(name)[0].as_py().startswith(("[{", "[[", "{"))]
        if nested and not candidates:
            remedies += (supply("fields", f"Make a column from a value inside {listed(nested, 3)}"),)
        return Question(text, *remedies, *other_separator(self.table.names))

    def ask_for(
        self, role: str, question: str, candidates: Sequence[str], *others: Remedy, first: Sequence[Remedy] = ()
    ) -> Question:
        """A question that choosing a column for `role` answers."""
        candidates = [name for name in candidates if not self.is_constant(name)] or candidates
        choices = [Remedy(f"It is {name!r}", {role: name}) for name in candidates]
        offered = choices if 0 < len(choices) <= _MOST_OFFERED else [supply(role)]
        return self.ask(question, candidates, *first, *offered, *others)


def best_named(candidates: Sequence[str], hint: Callable[[str], Hint]) -> list[str]:
    """The candidates whose names give the clearest hint."""
    hints = {name: hint(name) for name in candidates}
    top = max(hints.values(), default=Hint.NONE)
    return [name for name in candidates if hints[name] == top > Hint.NONE]
