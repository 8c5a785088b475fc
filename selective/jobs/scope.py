"""Which of a new file's rows a certificate speaks of, if it was made from one model or with a filter."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from selective.core.concerns import Concern, Remedy, doubt
from selective.core.conditions import ISO_DATE, column_and_operator, condition_key, implies, in_words
from selective.core.errors import InputError
from selective.core.kinds import AnyCertificate
from selective.core.provenance import Provenance
from selective.inputs.open_file import OpenFile
from selective.tables import names
from selective.tables.headers import find_column, squashed
from selective.tables.table import Table
from selective.tables.where import rows_with

OTHER_ROWS = "Only the certificate's own part of the file was used. To use another, say which rows to keep."


class Scope(NamedTuple):
    # The conditions that the new rows must meet, in their file's names.
    conditions: dict[str, str]
    doubts: list[Concern]
    warnings: list[Concern]
    notes: list[str]


def scope_in(batches: Iterable[Table], provenance: Provenance, given: Mapping[str, str]) -> Scope:
    """The batches meet the user's own conditions, which are `given`. Those add to the certificate's."""
    scope = Scope({}, [], [], [])
    unmet = {key: value for key, value in provenance.scope.items() if not _follows_from(given, key, value)}
    model_column = provenance.model and provenance.model[0]
    # Keeping to a period that has ended would leave out all that came after it.
    ended = {key for key, value in unmet.items() if _ends_in_time(key, value)}
    present: dict[str, str] = {}
    for batch in batches if unmet else ():
        present = {key: found for key in unmet if (found := _in_its_names(key, batch))}
        sought = [key for key in present if key not in ended]
        for key in sought:
            # The rule itself holds a model's name, and answers no other whether or not this one is here.
            if key == model_column or rows_with(batch, {present[key]: unmet[key]}).any():
                scope.conditions[present[key]] = unmet.pop(key)
        if unmet.keys().isdisjoint(sought):
            break

    for key, value in unmet.items():
        start, column = _made_from(key, value), column_and_operator(key)[0]
        is_model = key == model_column or names.is_model(column)
        if _conditions_on(column, given):
            # Another split was typed on purpose, and is the usual way to check.
            scope.notes.append(text := f"{start} Other rows were chosen here.")
            if is_model:
                scope.doubts.append(doubt("same-population", f"{text} The threshold says nothing about another model."))
        elif key in present and key in ended:
            text = f"{start} If that only says when they were collected, later rows count too."
            scope.doubts.append(doubt("same-population", text, Remedy("Keep only such rows", {"where": {key: value}})))
        elif key in present:
            harm = "If that column names a model, the threshold says nothing about these rows."
            scope.doubts.append(doubt("same-population", f"{start} This file has none of those. {harm}"))
        elif is_model:
            text = f"{start} This file has no such column, so its rows may be another model's."
            scope.doubts.append(doubt("same-population", f"{text} Add the column, if it holds several."))
        else:
            text = f"{start} This file has no such column, so every row was used."
            scope.warnings.append(Concern(f"{text} Make sure that they are all like those."))
    return scope


def drawn_from_a_part(file: OpenFile, certificate: AnyCertificate | None) -> Concern | None:
    """A sheet that was drawn with a filter says nothing of the rows that the filter kept out."""
    scope = certificate.provenance.scope if certificate and certificate.provenance else {}
    for sheet in file.sheets:
        for key, value in sheet.reading.options.where.items():
            # Every sheet is of some period.
            if _is_period(key, value) or _follows_from(scope, key, value):
                continue
            text = f"{sheet.name} was drawn only from rows where {in_words({key: value})}"
            is_cut = squashed(column_and_operator(key)[0]) in sheet.record.drawn_by
            if is_cut and certificate and certificate.needs_audit:
                raise InputError(f"{text}, so it cannot tell how many positives are missed.")
            if not _follows_from(file.options.where, key, value):
                is_shared = all(each.reading.options.where.get(key) == value for each in file.sheets)
                remedies = [Remedy("Test those rows alone", {"where": {key: value}})] if is_shared else []
                return doubt("same-population", f"{text}, so it says nothing of any others.", *remedies)
    return None


def left_to_the_caller(certificate: AnyCertificate) -> list[str]:
    """What someone who runs the exported code must see to, where applying the certificate would do it for them."""
    provenance = certificate.provenance
    if provenance is None:
        return []
    advice = "The code does not test that, so run it only on rows like those."
    notes = [f"{_made_from(key, value)} {advice}" for key, value in provenance.options.where.items()]
    if provenance.model:
        column, model = provenance.model
        notes.append(f"The code answers only rows where {column!r} is {model!r}, so it needs that column.")
    return notes


def _made_from(key: str, value: str) -> str:
    return f"The certificate was made from rows where {in_words({key: value})}."


def _ends_in_time(key: str, value: str) -> bool:
    """Whether a condition keeps out the rows that come after some date or week."""
    column, operator = column_and_operator(key)
    return operator in ("=", "<", "<=") and bool(re.match(ISO_DATE, value) or names.is_week(column))


def _is_period(key: str, value: str) -> bool:
    """Whether a condition says only when the rows were logged. A date of birth says what they are like."""
    column, operator = column_and_operator(key)
    is_date_of_row = re.match(ISO_DATE, value) and names.is_time_of_logging(column)
    return operator != "!=" and bool(is_date_of_row or names.is_week(column))


def _follows_from(conditions: Mapping[str, str], key: str, value: str) -> bool:
    column, operator = column_and_operator(key)
    return any(implies(each, (operator, value)) for each in _conditions_on(column, conditions))


def _conditions_on(column: str, conditions: Mapping[str, str]) -> list[tuple[str, str]]:
    """The operator and the value of each condition on that column."""
    parts = ((*column_and_operator(key), value) for key, value in conditions.items())
    return [(operator, value) for other, operator, value in parts if find_column(column, [other])]


def _in_its_names(key: str, table: Table) -> str | None:
    column, operator = column_and_operator(key)
    found = find_column(column, table.names)
    return found and condition_key(found, operator)
