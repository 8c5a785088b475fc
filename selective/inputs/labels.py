"""The truth's side: what a labeller said about the model's rows. The two sides meet only here.

The outcome is sought among the labels' columns alone. Nothing else of theirs can be a score, an answer or a filter.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.arrays import Bools, Ints
from selective.core.classes import same_class
from selective.core.concerns import Concern, Question, Remedy, no_labels
from selective.core.errors import InputError
from selective.core.reading import EVIDENCE_ROLES, OUTCOME_ROLES, SAMPLING_ROLES, Columns
from selective.inputs.columns import resolved
from selective.inputs.guessing.class_columns import find_class_columns
from selective.inputs.guessing.outcome import prediction_candidates, with_outcome
from selective.inputs.guessing.preview import Preview
from selective.tables import names
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.headers import find_column, no_such_column, words
from selective.tables.names import Hint
from selective.tables.table import Table, as_text, is_blank, is_list

# An outcome, by the keywords of `Columns`.
Roles = dict[str, Any]
_LABELLED = " (labelled)"
_MOST_GRADES = 4
_SHORTEST_EXCERPT = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Labels:
    """`table` has a row for each of the model's, which is blank where the labels do not list it."""

    table: Table
    # The columns that the labeller gave. The others repeat the model's side, and are an outcome only when named.
    own: tuple[str, ...]
    found: Bools
    # Whether Selective itself drew these rows, for a sheet.
    is_drawn: bool = False
    # Whether the model's rows came in the same file, as a sheet's do.
    carries_rows: bool = False
    # If they come from other files: their names, and the id that joined them.
    name: str | None = None
    on: str | None = None
    doubts: tuple[Concern, ...] = ()
    # By column, where the labels differ from the rows. That is a doubt unless the column is what they came to say.
    differences: Mapping[str, Concern] = field(default_factory=dict)

    def doubts_beside(self, columns: Columns) -> list[Concern]:
        said = [name.removesuffix(_LABELLED) for name in columns.named(*OUTCOME_ROLES, *EVIDENCE_ROLES).values()]
        return [*(each for name, each in self.differences.items() if not find_column(name, said)), *self.doubts]

    def take(self, rows: Ints) -> "Labels":
        return replace(self, table=self.table.take(rows), found=self.found[rows])

    def started(self, rows: Bools | None = None) -> dict[str, Bools]:
        """Each of the labeller's columns that has a value in these rows, with the rows that have one."""
        filled = {name: ~is_blank(self.table.text(name)) for name in self.own}
        return {name: cells for name, cells in filled.items() if cells[slice(None) if rows is None else rows].any()}

    def require_the_models(self, rows: Table, chosen: Iterable[str | None]) -> None:
        for name in filter(None, chosen):
            if not find_column(name, rows.names) and find_column(name, self.table.names):
                raise InputError(
                    f"{name!r} comes with the labels, so it is not known when the model answers. It cannot be a score, "
                    "an answer or a group, and it cannot choose the rows."
                )

    def named_outcome(self, rows: Table, given: Columns) -> Roles:
        roles = given.named(*OUTCOME_ROLES)
        for role, name in roles.items():
            if find_column(name, self.table.names):
                continue
            if not find_column(name, rows.names):
                raise no_such_column(name, self.own, role)
            raise Question(
                f"{name!r} is a column of the rows, but with labels the outcome comes from the labels alone.",
                Remedy("Go by the labels", {role: None}),
                Remedy(f"Go by {name!r}", {"labels": None, "on": None}),
            )
        return {role: find_column(name, self.table.names) for role, name in roles.items()}

    def guessed_outcome(self, rows: Table, given: Columns, started: Mapping[str, Bools]) -> Roles:
        """The model's answers and scores are only clues, which tell a grade from a true class."""
        if not started:
            raise no_labels("No row is labelled: the labels hold nothing but ids and blanks.")
        said = Columns(positive_only=given.positive_only, grades=given.grades, tolerance=given.tolerance)
        clues = [name for name in rows.names if _is_output(name) and not find_column(name, list(started))]
        prediction = given.prediction and find_column(given.prediction, rows.names)
        if prediction and not find_column(prediction, list(started)):
            clues, said = [*clues, prediction], replace(said, prediction=prediction)
        labelled = np.flatnonzero(np.any(list(started.values()), axis=0))
        both = self._added(rows.without(set(rows.names) - set(clues)), {name: name for name in started})
        found = with_outcome(Preview(both.take(labelled)), resolved(said, both.names))
        roles = found.named(*OUTCOME_ROLES)
        _require_one_column(self.table, roles, started)
        return roles

    def beside(self, rows: Table, given: Columns, outcome: Roles) -> tuple[Table, Roles]:
        """The model's rows with the outcome and how they were sampled, and the outcome in that table's names."""
        wanted = [find_column(name, self.own) for name in given.named(*SAMPLING_ROLES).values()]
        # These can be no part of a rule, and the doubts must see them.
        wanted += [name for name in self.own if _is_about_the_sample(name) and not find_column(name, rows.names)]
        wanted += [name for role, name in outcome.items() if role in OUTCOME_ROLES]
        columns = {name: name for name in wanted if name}
        label = outcome.get("label")
        if label and (answer := self._answer_named(label, rows, given)):
            # One table cannot have two columns of one name.
            columns[label] = label + _LABELLED
            outcome = outcome | {"label": columns[label], "prediction": answer}
        namesakes = [find_column(name, rows.names) or "" for name in columns.values()]
        return self._added(rows.without(namesakes), columns), outcome

    def _answer_named(self, label: str, rows: Table, given: Columns) -> str | None:
        """Many models call their own answer `label`. Beside another answer, it is the log's idea of the truth."""
        namesake = find_column(label, rows.names)
        if namesake is None or given.positive_only or is_blank(rows.text(namesake))[self.found].all():
            return None
        if given.prediction:
            return namesake if find_column(given.prediction, [namesake]) else None
        others = Preview(rows.without([namesake]))
        has_another = (
            given.per_class or prediction_candidates(others, Columns()) or find_class_columns(others, Columns())
        )
        return None if has_another else namesake

    def _added(self, rows: Table, columns: Mapping[str, str]) -> Table:
        cells = {new: self.table.cells[old] for old, new in columns.items()}
        if (self.table.decimal == ",") != (rows.decimal == ","):
            cells = {name: with_decimal_mark(column, rows.decimal) for name, column in cells.items()}
        unusable = {new: self.table.unusable[old] for old, new in columns.items() if old in self.table.unusable}
        if not rows.names:
            return Table.of(list(cells.values()), list(cells), rows.lines, decimal=rows.decimal)
        return replace(rows.with_columns(cells), unusable=rows.unusable | unusable)


def is_outcome(name: str) -> bool:
    """Whether the name leaves little doubt that it holds a grade or the true class."""
    return names.label(name) >= Hint.LIKELY or names.grade(name) >= Hint.CLEAR


def _is_output(name: str) -> bool:
    return bool(names.prediction(name) or names.score(name)) and not (names.label(name) or names.grade(name))


def _is_about_the_sample(name: str) -> bool:
    return bool(names.grade(name)) or names.is_sampling_weight(name) or names.is_sampling_chance(name)


def _require_one_column(labels: Table, roles: Roles, started: Mapping[str, Bools]) -> None:
    """Labels in a second column would pass for rows that have none, and a second grade may be the one that counts."""
    ((role, chosen),) = roles.items()
    for other in (name for name in started if name != chosen):
        is_variant = names.grade(other) and set(words(chosen)) < set(words(other))
        if not (is_outcome(other) or (is_variant and len(parse_classes(labels.cells[other]).names) <= _MOST_GRADES)):
            continue
        other_role = "label" if names.label(other) else "wrong" if names.wrong(other) else "correct"
        is_second_grade = role == other_role != "label" and not names.is_judge(other)
        if (started[other] & ~started[chosen]).any():
            text = f"Some rows are labelled in {chosen!r} and others only in {other!r}. Fill in one of them throughout."
        elif is_second_grade and differing_cells(labels, chosen, labels, other).any():
            text = f"The grades in {chosen!r} and {other!r} differ."
        else:
            continue
        raise Question(
            f"{text} Which says what is right?",
            Remedy(f"Go by {chosen!r}", {role: chosen}),
            Remedy(f"Go by {other!r}", {other_role: other}),
        )


def with_decimal_mark(column: pa.ChunkedArray, mark: str | None) -> pa.ChunkedArray:
    if not pa.types.is_string(column.type):
        return column
    return pc.replace_substring_regex(column, r"^(-?\d*)[.,](\d+)$", rf"\1{mark or '.'}\2")


def differing_numbers(first: Table, name: str, second: Table, other: str) -> Bools:
    """The rows where both columns hold a number, and the two differ by more than either was rounded."""
    one, two = parse_numbers(first.cells[name], first.decimal), parse_numbers(second.cells[other], second.decimal)
    rounding = np.maximum(_last_place(first.text(name)), _last_place(second.text(other))) * 0.51
    with np.errstate(invalid="ignore"):
        return np.abs(one - two) > np.maximum(rounding, 1e-6 * np.abs(one))


def differing_cells(first: Table, name: str, second: Table, other: str) -> Bools:
    """The same for any cells. Blanks, letter case, spaces and punctuation make no difference, but signs do."""
    if is_list(first.cells[name]) or is_list(second.cells[other]):
        return np.zeros(len(first), dtype=bool)
    differs = np.array(pc.not_equal(first.text(name), second.text(other)), dtype=bool)
    if len(rows := np.flatnonzero(differs)):
        differs[rows] = _differ_in_meaning(first.take(rows), name, second.take(rows), other)
    return differs


def _differ_in_meaning(first: Table, name: str, second: Table, other: str) -> Bools:
    sides: Sequence[tuple[Table, str]] = ((first, name), (second, other))
    lowered = (pc.utf8_lower(table.text(column)) for table, column in sides)
    one, two = (pc.replace_substring_regex(text, r"<br ?/?>|[^\pL\pN\p{Sm}-]", "") for text in lowered)
    are_alike = pc.equal(one, two).to_numpy() | is_blank(one) | is_blank(two)
    are_alike |= [_is_cut_short(*sorted(pair, key=len)) for pair in zip(one.to_pylist(), two.to_pylist(), strict=True)]
    are_alike |= same_class(parse_classes(first.cells[name]), parse_classes(second.cells[other]))
    are_numbers = np.all([np.isfinite(parse_numbers(t.cells[n], t.decimal)) for t, n in sides], axis=0)
    return np.where(are_numbers, differing_numbers(first, name, second, other), ~are_alike)


def _is_cut_short(shorter: str, longer: str) -> bool:
    return len(shorter) >= _SHORTEST_EXCERPT and longer.startswith(shorter)


def _last_place(text: pa.ChunkedArray) -> Any:
    """What the last digit of each number is worth."""
    parts = pc.extract_regex(as_text(text), r"^[^.,eE]*[.,]?(?P<decimals>\d*)(?:[eE]\+?(?P<power>-?\d{1,3}))?")
    decimals, power = (part.fill_null("") for part in parts.flatten())
    exponent = pc.if_else(pc.equal(power, ""), "0", power).cast(pa.int64()).to_numpy()
    return 10.0 ** np.clip(exponent - pc.utf8_length(decimals).to_numpy(), -300, 300)
