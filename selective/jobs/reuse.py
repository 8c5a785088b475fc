"""What carries over from the calibration file when a certificate meets another one."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace

from selective.core.classes import group_name
from selective.export.kinds import AnyCertificate
from selective.export.provenance import provenance_of
from selective.inputs.columns import EVIDENCE_ROLES, OUTCOME_ROLES
from selective.inputs.dataset import Dataset
from selective.tables.headers import find_column
from selective.tables.source import FileOptions, Source
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording import scope

# These describe one file's bytes, and would misread another's.
_ABOUT_THE_BYTES = [field.name for field in fields(FileOptions) if field.name not in ("rows", "fields", "where")]


def options_for(certificate: AnyCertificate, source: Source, given: FileOptions, labelled: bool) -> FileOptions:
    """The certificate's made columns, and for the calibration file itself its other options. `given` overrules."""
    if (provenance := provenance_of(certificate)) is None:
        return given
    saved = provenance.options
    unneeded = set() if labelled else {getattr(provenance.columns, role) for role in OUTCOME_ROLES + EVIDENCE_ROLES}
    made = {name: expression for name, expression in saved.fields.items() if name not in unneeded}
    options = replace(given, rows=given.rows or saved.rows, fields=made | given.fields)
    own = {name: getattr(saved, name) for name in _ABOUT_THE_BYTES if getattr(given, name) is None}
    if any(value is not None for value in own.values()) and provenance.sha256 == source.sha256():
        return replace(options, **own)
    return options


def saved_scope(
    certificate: AnyCertificate, batches: Iterable[Table], given: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """The certificate's --where and --model conditions that some rows here meet, and a warning for each that none does.

    A condition may pick a model, whose rule suits no other rows, or a split, which new rows are not in.
    """
    provenance = provenance_of(certificate)
    model = dict([provenance.model] if provenance and provenance.model else [])
    saved = (provenance.options.where if provenance else {}) | model
    unmet = {column: value for column, value in saved.items() if not find_column(column, list(given))}
    met: dict[str, str] = {}
    for batch in batches if unmet else ():
        present = {column: found for column in unmet if (found := find_column(column, batch.names))}
        for column, found in present.items():
            # The rule itself holds a model's name, and answers no other whether or not this one is here.
            if column in model or rows_with(batch, {found: unmet[column]}).any():
                met[found] = unmet.pop(column)
        if not unmet.keys() & present.keys():
            break
    return met, [scope.none_here(column, value) for column, value in unmet.items()]


def other_rows_chosen(certificate: AnyCertificate, given: Mapping[str, str]) -> list[str]:
    """A warning for each condition that the user's own overrules."""
    provenance = provenance_of(certificate)
    return [
        scope.overruled(column, value, given[found])
        for column, value in (provenance.options.where if provenance else {}).items()
        if (found := find_column(column, list(given))) and group_name(given[found]) != group_name(value)
    ]


def left_to_the_caller(certificate: AnyCertificate) -> list[str]:
    """What someone who runs the exported code must see to, where applying the certificate would do it for them."""
    if (provenance := provenance_of(certificate)) is None:
        return []
    notes = [scope.not_in_code(column, value) for column, value in provenance.options.where.items()]
    return notes + ([scope.needed_by_code(*provenance.model)] if provenance.model else [])


def is_own_input(certificate: AnyCertificate, dataset: Dataset) -> bool:
    """Whether the dataset may share rows with the one that was certified."""
    if (provenance := provenance_of(certificate)) is None or provenance.sha256 != dataset.sha256:
        return False
    saved, options = provenance.options, dataset.options
    same_part = (saved.sheet, saved.rows) == (options.sheet, options.rows)
    return same_part and all(options.where.get(column, value) == value for column, value in saved.where.items())
