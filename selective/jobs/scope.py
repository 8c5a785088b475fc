"""Which of a new file's rows a certificate speaks of, if it was made from one model or with a filter."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from selective.core.concerns import Concern, Remedy, doubt
from selective.core.conditions import column_and_operator, condition_key, in_words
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
    """`given` are the user's own conditions, each of which takes the place of the certificate's on its column."""
    scope = Scope({}, [], [], [])
    unmet = {}
    for key, value in provenance.scope.items():
        column, operator = column_and_operator(key)
        typed = _conditions_on(column, given)
        if not typed:
            unmet[key] = value
        elif key in provenance.options.where and (operator, value) not in typed:
            # Another split was typed on purpose, and is the usual way to check.
            scope.notes.append(text := f"{_made_from(key, value)} Other rows were chosen here.")
            if names.is_model(column):
                scope.doubts.append(doubt("same-population", f"{text} The threshold says nothing about another model."))

    model_column = provenance.model and provenance.model[0]
    present: dict[str, str] = {}
    for batch in batches if unmet else ():
        present = {key: found for key in unmet if (found := _in_its_names(key, batch))}
        for key, found in present.items():
            # The rule itself holds a model's name, and answers no other whether or not this one is here.
            if key == model_column or rows_with(batch, {found: unmet[key]}).any():
                scope.conditions[found] = unmet.pop(key)
        if not unmet.keys() & present.keys():
            break

    for key, value in unmet.items():
        start = f"{_made_from(key, value)} This file has"
        if key in present:
            text = f"{start} none of those. If that column names a model, the threshold says nothing about these rows."
            scope.doubts.append(doubt("same-population", text))
        elif key == model_column or names.is_model(column_and_operator(key)[0]):
            text = f"{start} no such column, so its rows may be another model's. Add the column, if it holds several."
            scope.doubts.append(doubt("same-population", text))
        else:
            text = f"{start} no such column, so every row was used. Make sure that they are all like those."
            scope.warnings.append(Concern(text))
    return scope


def drawn_from_a_part(file: OpenFile, certificate: AnyCertificate | None) -> Concern | None:
    """A sheet that was drawn with a filter says nothing of the rows that the filter kept out."""
    scope = certificate.provenance.scope if certificate and certificate.provenance else {}
    for sheet in file.sheets:
        beyond = _not_among(sheet.reading.options.where, scope)
        text = f"{sheet.name} was drawn only from rows where {in_words(beyond)}"
        is_cut = any(squashed(column_and_operator(key)[0]) in sheet.record.drawn_by for key in beyond)
        if is_cut and certificate and certificate.needs_audit:
            raise InputError(f"{text}, so it cannot tell how many positives are missed.")
        # The filter of a sheet of answers was typed together with its certificate.
        if _not_among(beyond, file.options.where) and not sheet.record.rule:
            remedy = Remedy("Test those rows alone", {"where": beyond})
            return doubt("same-population", f"{text}, so it says nothing of any others.", remedy)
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


def _conditions_on(column: str, conditions: Mapping[str, str]) -> list[tuple[str, str]]:
    """The operator and the value of each condition on that column."""
    parts = ((*column_and_operator(key), value) for key, value in conditions.items())
    return [(operator, value) for other, operator, value in parts if find_column(column, [other])]


def _in_its_names(key: str, table: Table) -> str | None:
    column, operator = column_and_operator(key)
    found = find_column(column, table.names)
    return found and condition_key(found, operator)


def _not_among(conditions: Mapping[str, str], others: Mapping[str, str]) -> dict[str, str]:
    found = {}
    for key, value in conditions.items():
        column, operator = column_and_operator(key)
        if (operator, value) not in _conditions_on(column, others):
            found[key] = value
    return found
