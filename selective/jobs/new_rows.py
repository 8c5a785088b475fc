"""What carries over from the calibration file when a certificate meets another one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from selective.core.classes import group_name
from selective.core.concerns import Concern, Question, Remedy, supply
from selective.core.guarantee import AnyCertificate
from selective.core.reading import ABOUT_THE_BYTES, EVIDENCE_ROLES, OUTCOME_ROLES, Columns, FileOptions, Reading
from selective.inputs.dataset import Dataset, OpenFile, open_file
from selective.inputs.guessing.outcome import count_candidates
from selective.inputs.guessing.preview import Preview
from selective.rules.binding import bind
from selective.rules.rule import rule_of
from selective.tables.headers import find_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Source
from selective.tables.table import Table
from selective.tables.where import rows_with
from selective.wording import applied as wording
from selective.wording import checks
from selective.wording.applied import OTHER_ROWS


def options_for(certificate: AnyCertificate, source: Source, given: FileOptions, labelled: bool) -> FileOptions:
    """The certificate's made columns, and for the calibration file itself its other options. `given` overrules."""
    provenance = certificate.provenance
    if provenance is None:
        return given
    saved = provenance.options
    unneeded = set() if labelled else {getattr(provenance.columns, role) for role in OUTCOME_ROLES + EVIDENCE_ROLES}
    made = {name: expression for name, expression in saved.fields.items() if name not in unneeded}
    options = replace(given, rows=given.rows or saved.rows, fields=made | given.fields)
    own = {name: getattr(saved, name) for name in ("sheet", *ABOUT_THE_BYTES) if getattr(given, name) is None}
    if any(value is not None for value in own.values()) and provenance.sha256 == source.sha256():
        return replace(options, **own)
    return options


def saved_scope(
    certificate: AnyCertificate, batches: Iterable[Table], given: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """The certificate's conditions and model that some rows here meet, and a warning for each that none does.

    A condition may pick a model, whose rule suits no other rows, or a split, which new rows are not in.
    """
    provenance = certificate.provenance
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
    return met, [wording.none_here(column, value) for column, value in unmet.items()]


def other_rows_chosen(certificate: AnyCertificate, given: Mapping[str, str]) -> list[str]:
    """A warning for each condition that the user's own overrules."""
    provenance = certificate.provenance
    return [
        wording.overruled(column, value, given[found])
        for column, value in (provenance.options.where if provenance else {}).items()
        if (found := find_column(column, list(given))) and group_name(given[found]) != group_name(value)
    ]


def left_to_the_caller(certificate: AnyCertificate) -> list[str]:
    """What someone who runs the exported code must see to, where applying the certificate would do it for them."""
    provenance = certificate.provenance
    if provenance is None:
        return []
    notes = [wording.not_in_code(column, value) for column, value in provenance.options.where.items()]
    return notes + ([wording.needed_by_code(*provenance.model)] if provenance.model else [])


def is_own_input(certificate: AnyCertificate, dataset: Dataset) -> bool:
    """Whether the dataset may share rows with the one that was certified."""
    provenance = certificate.provenance
    if provenance is None or provenance.sha256 != dataset.file.sha256:
        return False
    saved, options = provenance.options, dataset.file.options
    same_part = (saved.sheet, saved.rows) == (options.sheet, options.rows)
    return same_part and all(options.where.get(column, value) == value for column, value in saved.where.items())


def labelled_for(certificate: AnyCertificate, opened: OpenFile, columns: Columns, cautions: list[str]) -> Dataset:
    dataset = opened.labelled(columns)
    if dataset.columns.score != columns.score:
        raise Question(
            "This file has labels but no predictions.",
            supply("prediction", "Name them"),
            supply("correct", "Name the column that marks right answers"),
        )
    was = certificate.provenance.columns.outcome if certificate.provenance else None
    now = dataset.columns.outcome
    if was and now and not find_column(was, [now]):
        cautions = [*cautions, checks.graded_differently(was, now)]
    return replace(dataset.with_concerns(*map(Concern, cautions)), for_triage=certificate.plain_columns.positive_only)


def open_for(
    certificate: AnyCertificate,
    data: Any,
    reading: Reading,
    independent_rows: bool = False,
    progress: Progress = no_progress,
) -> tuple[OpenFile, Columns, list[str]]:
    """Returns the rows that the certificate speaks of, the columns to read them by, and warnings."""
    rule = rule_of(certificate)
    source = Source.of(data)
    given = reading.columns
    opened = open_file(source, options_for(certificate, source, reading.options, labelled=True), progress)
    rule = bind(rule, opened.table, given)
    only, cautions = saved_scope(certificate, [opened.table], reading.options.where)
    rows = len(opened.table)
    opened = opened.narrowed(only | rule.scope)
    if len(opened.table) < rows and not rule.model:
        opened = replace(opened, table=replace(opened.table, notes=(*opened.table.notes, OTHER_ROWS)))
    provenance = certificate.provenance
    saved = provenance.columns if provenance else Columns()
    same_file = provenance is not None and provenance.sha256 == opened.sha256
    columns = replace(
        rule.columns,
        **_outcome(saved, given, opened.table),
        **_collection(Columns() if independent_rows else saved, given, opened.table, same_file),
        grades=saved.grades | given.grades,
        same_class=saved.same_class | given.same_class,
        ignore_case=saved.ignore_case if given.ignore_case is None else given.ignore_case,
        skip_bad_rows=given.skip_bad_rows,
    )
    return opened, columns, cautions


def _outcome(saved: Columns, given: Columns, table: Table) -> dict[str, Any]:
    roles = ("count", *OUTCOME_ROLES)
    # A judge is only a help: without its column, every row needs a true grade.
    judge = {"judge": given.judge or (find_column(saved.judge, table.names) if saved.judge else None)}
    if not given.outcome:
        found = {role: find_column(name, table.names) for role in roles if (name := getattr(saved, role))}
        # One name may hold grades in a file of rows and totals in a file of counts.
        same_shape = bool(saved.count) if given.count else saved.count or not count_candidates(Preview(table), saved)
        if all(found.values()) and same_shape:
            return found | judge | ({"count": given.count} if given.count else {})
    return {role: getattr(given, role) for role in roles} | judge


def _collection(saved: Columns, given: Columns, table: Table, same_file: bool) -> dict[str, Any]:
    def column(role: str) -> str | None:
        name = getattr(saved, role)
        found = getattr(given, role) or (find_column(name, table.names) if name else None)
        if name and not found:
            raise Question(
                f"The certificate's rows had a {role} each, in {name!r}, and this file has no such column.",
                supply(role),
                Remedy("These rows are a plain random sample", {"independent_rows": True}),
            )
        return found

    weight, cluster = column("weight"), column("cluster")
    # Weights have a scale and a design of their own in each sample, while the size of a cluster carries over.
    own = saved if same_file else Columns(max_cluster_size=None if weight else saved.max_cluster_size)
    return {
        "weight": weight,
        "cluster": cluster,
        "weight_by_score": given.weight_by_score or own.weight_by_score,
        "max_weight": own.max_weight if given.max_weight is None else given.max_weight,
        "max_cluster_size": own.max_cluster_size if given.max_cluster_size is None else given.max_cluster_size,
    }
