"""Labels from other files, joined to the rows by an id. Every other column that both sides have checks the join."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats, Ints
from selective.core.classes import same_class
from selective.core.concerns import Concern, Question, Remedy, doubt, supply
from selective.inputs.bad_rows import RowFault
from selective.inputs.guessing.preview import MOST_MODELS, Preview, best_named
from selective.inputs.labels import Labels, differing_cells, is_outcome
from selective.inputs.repeats import count_repeats
from selective.inputs.sheet_format import ROW
from selective.inputs.unevenness import gaps_in_the_mix
from selective.tables import names
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column, named_column
from selective.tables.names import Hint
from selective.tables.several import file_numbers
from selective.tables.table import Table, as_text, is_blank
from selective.wording.numbers import listed

EACH_WITH_ITS_LOG = "Beside logs, a sheet counts as their labels. Add its own log, or give the sheets with no log."
_MOSTLY = 0.7
_ID = frozenset({"id", "uid", "uuid", "guid", "qid"})
_OF_EACH_FILE = frozenset({"at", "status", "note", "notes", "comments", "user", "source"})
# Each tool numbers its own lines so, and the numbers need not mean the same in two files.
_POSITION = re.compile(r"(?i)column \d+|unnamed\W*\d*|index|__index_level_\d+__")


def join_labels(rows: Table, labels: Table, name: str, on: str | None) -> tuple[Labels, Ints]:
    """Returns the labels row for row, and the place of each row's line among them, or −1."""
    own, theirs = _id_columns(rows, labels, on)
    ids, their_ids = id_text(rows, own), id_text(labels, theirs)
    if part := _part_of_the_id(rows, labels, own):
        ids, their_ids = (
            pc.binary_join_element_wise(each, id_text(table, find_column(part, table.names) or ""), "\x1f")
            for each, table in ((ids, rows), (their_ids, labels))
        )
    outcomes = [column for column in labels.names if names.label(column) or names.grade(column)]
    outcomes = outcomes or [column for column in labels.names if not find_column(column, rows.names)]
    lines = _lines_by_precedence(labels, outcomes)
    places = first_places(ids, their_ids, lines)
    found = places >= 0
    if not found.any():
        examples = f"{listed(rows.text(own)[:2].to_pylist())} against {listed(labels.text(theirs)[:2].to_pylist())}"
        text = f"No label's {theirs!r} matches a row: {examples}."
        raise Question(f"{text} {EACH_WITH_ITS_LOG}" if ROW in labels.names else text, supply("on", "Name another id"))
    cells = labels.cells.take(pa.array(places, mask=~found))
    aligned = replace(labels, cells=cells, lines=rows.lines, files=rows.files, unit=rows.unit, placeholders=None)
    shared = _differences(rows, aligned, theirs, found)
    copies = _copies_of_the_rows(labels, theirs, shared)
    # Whoever names the id has said that any other does not join them.
    checked = [column for column in shared if _checks_the_join(column) and not (on and names.has(column, _ID))]
    unexplained = {column: _unexplained(aligned, column, shared[column], found) for column in checked}
    differing = {column: differs for column, differs in unexplained.items() if differs.any()}
    other_ids = _other_ids(rows, labels, own) if differing else []
    firsts = first_places(their_ids, their_ids, lines)
    # Stacked models may share a true class, but not a grade.
    serves_every_model = any(map(names.is_model, rows.names)) and outcomes and all(map(names.is_truth, outcomes))
    doubts = (
        *_repeats(labels, theirs, firsts, outcomes),
        *(() if serves_every_model else _shared(rows, own, places)),
        *_unmatched(labels, theirs, firsts, places),
        *_unlike_the_rows_own(rows, aligned, found),
    )
    joined = Labels(
        table=aligned,
        own=tuple(column for column in labels.names if column not in (theirs, *copies)),
        found=found,
        name=name,
        on=own,
        doubts=doubts,
        differences={column: _other_rows(rows, own, other_ids, column, each) for column, each in differing.items()},
    )
    return joined, places


def _unlike_the_rows_own(rows: Table, labels: Table, found: Bools) -> Iterator[Concern]:
    """Labels may fill the blanks of a column of the rows, unless what it held already were mostly the errors."""
    for name in filter(is_outcome, labels.names):
        namesake = find_column(name, rows.names)
        filled = ~is_blank(rows.text(namesake)) if namesake else found
        if not namesake or (filled & found).any():
            continue
        values = parse_classes(pc.if_else(pa.array(filled), rows.text(namesake), labels.text(name)))
        if gaps_in_the_mix(values, np.flatnonzero(found & ~values.blank), np.flatnonzero(filled)).any():
            yield doubt(
                "random-labels",
                f"The labels only fill blanks in {namesake!r}, and its other {int(filled.sum()):,} values clearly "
                "differ from theirs. Those rows would be left out for their outcome. Put all the labels in one file.",
            )


def id_text(table: Table, name: str) -> pa.ChunkedArray:
    """7.0 is 7, while 007 is not. A blank is no id."""
    table.require_usable([name])
    text = pc.replace_substring_regex(pc.utf8_trim_whitespace(as_text(table.cells[name])), r"^(-?\d+)\.0+$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def row_keys(scores: Floats, texts: Iterable[pa.ChunkedArray]) -> pa.ChunkedArray:
    """What knows a row in another file. The score is in single precision, which outlasts a spreadsheet's rounding."""
    with np.errstate(over="ignore"):
        score = pa.chunked_array([scores.astype(np.float32)]).cast(pa.string())
    return pc.binary_join_element_wise(score, *texts, "\x1f")


def _namesake(name: str, rows: Table) -> str | None:
    """A flat file of labels calls `answer` what a nested log calls `response.answer`."""
    nested = [own for own in rows.names if "." in own and find_column(name, [own.rpartition(".")[2]])]
    return find_column(name, rows.names) or (nested[0] if len(nested) == 1 else None)


def _counterpart(name: str, rows: Table) -> str | None:
    """Each file may also have its own word for the model's answer."""
    answers = best_named(rows.names, names.prediction) if names.prediction(name) else []
    return _namesake(name, rows) or (answers[0] if len(answers) == 1 else None)


def _id_columns(rows: Table, labels: Table, on: str | None) -> tuple[str, str]:
    if on is None:
        shared = _shared_ids(rows, labels)
        likely = [name for name in shared if not _POSITION.fullmatch(name)]
        if likely:
            return likely[0], shared[likely[0]]
        remedies = [Remedy(f"{name!r} means the same row in both", {"on": name}) for name in shared]
        raise Question(
            "The two files share no id. Both need an id for each row, since rows are never matched by their position.",
            *remedies,
            supply("on", "If each has its own name for it, write both, as in id=request_id"),
        )
    # Two names are for an id that each file calls something else.
    first, _, second = (on, "", "") if on in rows.names else on.partition("=")
    own = named_column(first.strip(), rows.names, "on")
    if theirs := find_column(second.strip() or own, labels.names):
        return own, theirs
    raise Question(
        f"The labels have no column {second or own!r}. Theirs are {listed(labels.names)}.",
        *(Remedy(f"It is {name!r} there", {"on": f"{own}={name}"}) for name in labels.names if names.identifier(name)),
    )


def _part_of_the_id(rows: Table, labels: Table, id_column: str) -> str | None:
    """Finds a column of both files that tells rows with one id apart, such as their model or their set."""
    preview = Preview(labels)
    few_valued = [name for name in labels.names if preview.distinct(name) <= MOST_MODELS]
    plain = [name for name in few_valued if names.is_model(name) or not names.is_known(name)]
    shared = [own for name in plain if (own := find_column(name, rows.names)) and own != id_column]
    every_row = np.ones(len(rows), dtype=bool)
    if not (shared and count_repeats(rows, [id_column], every_row)):
        return None
    return next((name for name in shared[:5] if not count_repeats(rows, [id_column, name], every_row)), None)


def _shared_ids(rows: Table, labels: Table) -> dict[str, str]:
    """The columns of both files that could tell the rows apart, the likeliest first, with their names in the labels."""
    preview = Preview(labels)

    def could_be_id(name: str) -> bool:
        is_varied = 3 * preview.distinct(name) > len(preview.table)
        has_a_part = names.is_known(name) or names.is_time(name) or preview.is_fractional(name)
        return is_varied and (names.identifier(name) > 0 or not has_a_part)

    shared = {own: name for name in labels.names if (own := _namesake(name, rows)) and could_be_id(name)}
    ranks = {own: (own == ROW, names.identifier(own), preview.distinct(name)) for own, name in shared.items()}
    return {own: shared[own] for own in sorted(shared, key=ranks.__getitem__, reverse=True)}


def _lines_by_precedence(labels: Table, outcomes: Sequence[str]) -> Ints:
    """A line with a label goes before a blank one, and a later file's before an earlier file's."""
    is_empty = np.all([is_blank(labels.text(name)) for name in outcomes], axis=0) & np.ones(len(labels), dtype=bool)
    return np.lexsort((-file_numbers(labels), is_empty))


def first_places(ids: pa.ChunkedArray, among: pa.ChunkedArray, order: Ints) -> Ints:
    """Where each id first is among others that are taken in that order, or −1."""
    places = pc.index_in(ids, among.take(order).combine_chunks(), skip_nulls=True).fill_null(-1).to_numpy()
    return np.append(order, -1)[places]


def _differences(rows: Table, labels: Table, id_column: str, found: Bools) -> dict[str, Bools]:
    """The labels' columns that the rows have too, each with the rows on which the two differ."""
    places = np.flatnonzero(found)
    own, theirs = rows.take(places), labels.take(places)
    differences = {}
    for name in labels.names:
        if name != id_column and (namesake := _counterpart(name, rows)):
            differences[name] = found.copy()
            differences[name][places] = differing_cells(own, namesake, theirs, name)
            # Against a column that is blank in the rows, the labels say something new.
            is_news = is_outcome(name) and is_blank(own.text(namesake)).any()
            # Under another name, a whole response is no copy of the answer that was cut from it.
            if is_news or (not _namesake(name, rows) and differences[name][places].mean() > _MOSTLY):
                del differences[name]
    return differences


def _copies_of_the_rows(labels: Table, id_column: str, differences: Mapping[str, Bools]) -> list[str]:
    """The columns that only repeat the model's side, or the grades that the rows came with."""
    has_outcome = any(map(is_outcome, labels.names))
    has_more = any(name not in (id_column, ROW, *differences) for name in labels.names)

    def is_copy(name: str) -> bool:
        if is_outcome(name):
            return has_more and not differences[name].any()
        # Alone, a column such as `answer` is the truth. Beside a grade it repeats the model's.
        if not has_outcome and (names.label(name) or names.grade(name)):
            return False
        return bool(names.score(name) or names.prediction(name) or names.identifier(name))

    return list(filter(is_copy, differences))


def _checks_the_join(name: str) -> bool:
    """Each file has its own grades, times, remarks and line numbers."""
    return not (names.grade(name) or names.is_time(name) or names.has(name, _OF_EACH_FILE) or _POSITION.fullmatch(name))


def _unexplained(labels: Table, name: str, differs: Bools, found: Bools) -> Bools:
    """`label` may be the truth or a model's answer. Either way, it is the rows' own wherever they are graded right."""
    grade = next((other for other in labels.names if names.grade(other) >= Hint.CLEAR), None)
    if not (names.label(name) and differs.any()):
        return differs
    if grade is None or not (agrees := found & ~differs).any():
        return differs & (grade is not None or not is_outcome(name))
    grades = parse_classes(labels.cells[grade]).codes
    return differs & (grades == np.bincount(grades[agrees]).argmax())


def _other_ids(rows: Table, labels: Table, id_column: str) -> list[str]:
    """The further columns by which every label would find a row."""
    return [
        own
        for own, theirs in _shared_ids(rows, labels).items()
        if own != id_column
        and find_column(own, [theirs])
        and pc.all(pc.is_in(id_text(labels, theirs), id_text(rows, own).combine_chunks())).as_py()
    ]


def _other_rows(rows: Table, id_column: str, other_ids: Sequence[str], column: str, differs: Bools) -> Concern:
    name = _counterpart(column, rows) or ""
    fault = RowFault(name, f"differs from the labels' on {int(differs.sum()):,} of the joined rows", differs)
    return doubt(
        "same-rows",
        f"{fault.described(rows)} The labels may be for another model's answers, or {id_column!r} was renumbered.",
        *(Remedy(f"Join them by {other!r}", {"on": other}) for other in other_ids[:3]),
    )


def _repeats(labels: Table, name: str, firsts: Ints, outcomes: Sequence[str]) -> Iterator[Concern]:
    """`firsts` is the line that counts for each line's id. A later export may repeat an earlier file's lines."""
    repeats = (firsts >= 0) & (firsts != np.arange(len(labels)))
    if not repeats.any():
        return
    for column in outcomes:
        cells = parse_classes(labels.cells[column])
        if (differing := repeats & ~cells.blank & ~same_class(cells, cells.select(firsts))).any():
            fault = RowFault(name, f"of the labels repeats an id with another {column!r}", differing)
            raise Question(f"{fault.described(labels)} Keep one label for each id.")
    files = file_numbers(labels)
    if (in_one_file := repeats & (files == files[firsts])).any():
        fault = RowFault(name, "of the labels repeats an id, with the same label", in_one_file)
        yield doubt("shared-ids", fault.described(labels))


def _shared(rows: Table, name: str, places: Ints) -> Iterator[Concern]:
    lines = places + 1
    if (shared := (lines > 0) & (np.bincount(lines)[lines] > 1)).any():
        text = RowFault(name, "has the same id on several rows", shared).described(rows)
        mend = "If a column such as the model tells them apart, add it to the labels."
        yield doubt("shared-ids", f"{text} A grade of one answer says nothing of another. {mend}")


def _unmatched(labels: Table, name: str, firsts: Ints, places: Ints) -> Iterator[Concern]:
    if (strays := (firsts < 0) | ~np.isin(firsts, places, kind="table")).any():
        text = RowFault(name, "of the labels has ids that match no row", strays).described(labels)
        yield doubt("other-ids", f"{text} If those rows were removed for being wrong, the guarantee does not hold.")
