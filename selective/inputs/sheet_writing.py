"""Laying drawn rows out as a sheet: the cells to read, blank grades, and the design."""

from collections.abc import Sequence

import msgspec
import numpy as np
import pyarrow as pa

from selective.core.reading import OUTCOME_ROLES, Columns
from selective.core.sheet import SheetDesign
from selective.inputs.dataset import Dataset
from selective.inputs.guessing.pairs import by_name, suggested_pairs
from selective.inputs.guessing.preview import Preview
from selective.inputs.labels import differing_cells, is_outcome, with_decimal_mark
from selective.inputs.sheet_format import GRADE, Record, design_columns
from selective.tables import names
from selective.tables.headers import find_column, words
from selective.tables.table import Table, as_text, is_blank

_MOST_PATHS = 50


def grade_columns(drawn: Table) -> tuple[str, ...]:
    """One grade cannot serve models whose answers differ, so each then has its own, as correct_a for pred_a."""
    preview = Preview(drawn)
    scores = [name for name in preview.spare(Columns()) if names.score(name) and preview.is_numeric(name)]
    answers = list(dict.fromkeys(_answers_of(preview, scores)))
    if not any(differing_cells(drawn, answers[0], drawn, other).any() for other in answers[1:]):
        return (GRADE,)
    common = set.intersection(*(set(words(name)) for name in answers))
    return tuple("_".join([GRADE, *(word for word in words(name) if word not in common)]) for name in answers)


def _answers_of(preview: Preview, scores: Sequence[str]) -> Sequence[str]:
    """Failing a name that says so, an answer is any text whose name has its score's tag, as intent_v2 has conf_v2's."""
    if paired := suggested_pairs(preview, scores).get("predictions"):
        return paired
    texts = [name for name in preview.spare(Columns()) if not (preview.is_numeric(name) or preview.is_list(name))]
    stems = dict.fromkeys(word for name in texts for word in words(name))
    families = ([name for name in texts if stem in words(name) and not is_outcome(name)] for stem in stems)
    return next(filter(None, (by_name(scores, family) for family in families)), ())


def laid_out(
    drawn: Table, earlier: Dataset | None, record: Record, design: SheetDesign, score: Columns | None
) -> Table:
    """Any earlier rows come first. No grade of the pool's is kept in a column that the labeller fills in."""
    outcomes = earlier.columns.named(*OUTCOME_ROLES).values() if earlier else []
    drawn = drawn.without([find_column(name, drawn.names) or "" for name in (*record.grades, *outcomes)])
    cells = _after(earlier, drawn) if earlier else drawn.cells
    for name in record.grades:
        if name not in cells.column_names:
            cells = cells.append_column(name, pa.nulls(len(cells), pa.float64()))
    lines = np.arange(1, len(cells) + 1)
    visible = Table.of(cells.columns, cells.column_names, lines)
    # A column that came empty is the labeller's to fill in.
    carried = {name for name in drawn.names if not is_blank(visible.text(name)).all()}
    model = visible.without(set(visible.names) - carried)
    record = msgspec.structs.replace(record, decimal=drawn.decimal, paths=_paths(drawn))
    exact = score.per_class if score else ()
    for name, column in design_columns(record, design.pool_rows, design.drawn_from, model, exact).items():
        cells = cells.append_column(name, pa.array(column))
    looks = {"separator": drawn.separator, "has_byte_order_mark": drawn.has_byte_order_mark}
    return Table.of(cells.columns, cells.column_names, lines, **looks)


def _after(earlier: Dataset, drawn: Table) -> pa.Table:
    first = earlier.table.take(np.flatnonzero(earlier.labelled.kept))
    first = first.without([find_column(GRADE, first.names) or ""])
    before = {find_column(name, drawn.names) or name: first.text(name) for name in first.names}
    if (first.decimal == ",") != (drawn.decimal == ","):
        before = {name: with_decimal_mark(column, drawn.decimal) for name, column in before.items()}
    before[GRADE] = with_decimal_mark(
        as_text(pa.chunked_array([earlier.labelled.correct.astype(float)])), drawn.decimal
    )
    after = pa.table({name: drawn.text(name) for name in drawn.names})
    order = list(dict.fromkeys([*drawn.names, *before]))
    return pa.concat_tables([pa.table(before), after], promote_options="default").select(order)


def _paths(drawn: Table) -> dict[str, tuple[str, ...]]:
    """Exported code reads the pool's own keys and headers."""
    written = {name: (header,) for name, header in zip(drawn.names, drawn.own_headers, strict=False) if header.strip()}
    paths = {name: path for name, path in (written | drawn.paths).items() if path != (name,)}
    return paths if len(paths) <= _MOST_PATHS else {}
