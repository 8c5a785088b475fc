"""Labels from another file, joined to the rows by an id."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools
from selective.core.classes import same_class
from selective.core.concerns import Concern, Question, Remedy, doubt, supply
from selective.core.errors import InputError
from selective.core.reading import Columns, FileOptions
from selective.inputs import names
from selective.inputs.bad_rows import RowFault
from selective.inputs.names import VOCABULARY, Hint
from selective.inputs.sheet import ROW
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column, named_column
from selective.tables.reading import read_table
from selective.tables.source import Source
from selective.tables.table import Table, as_text, is_blank, is_list
from selective.wording.numbers import listed


class Joined(NamedTuple):
    """`name` is the other file's, `columns` came from it, and `found` marks the rows that it has a line for."""

    name: str
    on: str
    columns: tuple[str, ...]
    found: Bools
    doubts: tuple[Concern, ...]

    def require_known_beforehand(self, columns: Columns) -> None:
        for name in (columns.score, columns.prediction, columns.group, *columns.per_class):
            if name in self.columns:
                raise InputError(f"{name!r} comes with the labels, so it is not known when the model answers.")


def join_labels(table: Table, labels: Any, on: str | None) -> tuple[Table, Joined]:
    source = Source.of(labels)
    try:
        other = read_table(source, FileOptions(), VOCABULARY)
    except InputError as error:
        raise InputError(f"In the labels, {source.name}: {error}") from None
    other = other.take(np.flatnonzero(~other.blank_rows()))
    own, theirs = _id_columns(table, other, on)
    ids, their_ids = id_text(table, own), id_text(other, theirs)
    places = pc.index_in(ids, their_ids.combine_chunks(), skip_nulls=True)
    found = places.is_valid().to_numpy()
    if not found.any():
        examples = f"{listed(table.text(own)[:2].to_pylist())} against {listed(other.text(theirs)[:2].to_pylist())}"
        raise Question(f"No label's {theirs!r} matches a row: {examples}.", supply("on", "Name another id"))
    added: dict[str, pa.ChunkedArray] = {}
    for name in other.without([theirs]).names:
        cells = other.cells[name].take(places)
        added |= _beside(table, name, cells if is_list(cells) else as_text(cells), found)
    doubts = (*_repeats(other, theirs, their_ids, added), *_shared(table, own, places), *_unmatched(other, theirs, ids))
    note = f"{int(found.sum()):,} of the {len(table):,} rows have a line in {source.name}, by {own!r}."
    joined = replace(table.with_columns(added), notes=(*table.notes, note))
    return joined, Joined(source.name, own, tuple(added), found, doubts)


def _id_columns(table: Table, labels: Table, on: str | None) -> tuple[str, str]:
    shared = {own: name for name in labels.names if (own := find_column(name, table.names))}
    if on is not None:
        # Two names are for an id that each file calls something else.
        first, _, second = (on, "", "") if on in table.names else on.partition("=")
        own = named_column(first.strip(), table.names, "on")
        if theirs := find_column(second.strip() or own, labels.names):
            return own, theirs
        raise Question(
            f"The labels have no column {second or own!r}. Theirs are {listed(labels.names)}.",
            *(
                Remedy(f"It is {name!r} there", {"on": f"{own}={name}"})
                for name in labels.names
                if names.identifier(name)
            ),
        )
    likely = [ROW] if ROW in shared else [name for name in shared if names.identifier(name) == Hint.CLEAR]
    if len(likely) == 1:
        return likely[0], shared[likely[0]]
    # A column of few values, such as the outcome, cannot tell the rows apart.
    possible = likely or [name for name in shared if 2 * len(pc.unique(labels.text(shared[name]))) > len(labels)]
    text = f"Which id joins the labels to the rows? The two files share {listed(shared) or 'no column'}."
    text += "" if possible else " Both need an id for each row, since rows are never matched by their position."
    remedies = [Remedy(f"It is {name!r}", {"on": name}) for name in possible[:5]]
    raise Question(
        text, *remedies or [supply("on", "If they have one under two names, give both, as in id=request_id")]
    )


def id_text(table: Table, name: str) -> pa.ChunkedArray:
    """7.0 is 7, while 007 is not. A blank is no id."""
    table.require_usable([name])
    text = pc.replace_substring_regex(pc.utf8_trim_whitespace(as_text(table.cells[name])), r"^(-?\d+)\.0+$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def _beside(table: Table, name: str, cells: pa.ChunkedArray, found: Bools) -> dict[str, pa.ChunkedArray]:
    """What becomes of one of the labels' columns. Under a name that the rows have too, only an outcome is news."""
    if (own := find_column(name, table.names)) is None:
        return {name: cells}
    if not (names.label(name) or names.grade(name)):
        return {}
    old, new = table.text(own), as_text(cells)
    gaps = is_blank(old)
    agrees = gaps | is_blank(new) | same_class(parse_classes(old), parse_classes(new))
    if gaps[found].any() and agrees.all():
        return {own: pc.if_else(pa.array(gaps), new, old)}
    # The rows' own may be the model's answers.
    return {f"true {name}": cells}


def _repeats(labels: Table, name: str, ids: pa.ChunkedArray, added: dict[str, Any]) -> Iterator[Concern]:
    firsts = pc.index_in(ids, ids.combine_chunks(), skip_nulls=True).fill_null(-1).to_numpy()
    later = (firsts >= 0) & (firsts != np.arange(len(labels)))
    if not later.any():
        return
    outcomes = [each for each in labels.names if names.label(each) or names.grade(each)]
    for column in outcomes or [each for each in labels.names if each in added]:
        codes = parse_classes(labels.cells[column]).codes
        if (differing := later & (codes != codes[firsts])).any():
            fault = RowFault(name, f"of the labels repeats an id with another {column!r}", differing)
            raise Question(f"{fault.described(labels)} Keep one label for each id.")
    yield doubt(
        "shared-ids", RowFault(name, "of the labels repeats an id, with the same label", later).described(labels)
    )


def _shared(table: Table, name: str, places: pa.ChunkedArray) -> Iterator[Concern]:
    lines = places.fill_null(-1).to_numpy() + 1
    if (shared := (lines > 0) & (np.bincount(lines)[lines] > 1)).any():
        text = RowFault(name, "has the same id on several rows", shared).described(table)
        yield doubt("shared-ids", f"{text} A grade of one answer says nothing of another.")


def _unmatched(labels: Table, name: str, ids: pa.ChunkedArray) -> Iterator[Concern]:
    strays = pc.index_in(id_text(labels, name), ids.combine_chunks(), skip_nulls=True).is_null().to_numpy()
    if strays.any():
        text = RowFault(name, "of the labels has ids that match no row", strays).described(labels)
        yield doubt("other-ids", f"{text} If those rows were removed for being wrong, the guarantee does not hold.")
