"""Test a fixed threshold, or a saved certificate, on labelled rows."""

from dataclasses import replace
from typing import Any, NamedTuple

from selective.core.certificate import Certificate
from selective.core.check import Check, check_sample
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, GroupCheck, check_each
from selective.core.triage.certificate import TriageCertificate
from selective.core.triage.check import TriageCheck, check_zones
from selective.export.kinds import AnyCertificate
from selective.export.provenance import provenance_of
from selective.export.saved_rule import rule_of
from selective.inputs.columns import OUTCOME_ROLES, Columns
from selective.inputs.concerns import Concern
from selective.inputs.dataset import Dataset
from selective.inputs.description import describe
from selective.inputs.guessing.outcome import count_candidates
from selective.inputs.guessing.preview import Preview
from selective.jobs.opening import OpenFile, Reading, open_file, source_of
from selective.jobs.reuse import is_own_input, options_for, saved_scope
from selective.jobs.triage_rows import binary_counts, describe_binary
from selective.rules.binding import bind
from selective.tables.headers import find_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Question
from selective.tables.table import Table
from selective.wording import checks as wording
from selective.wording.scope import OTHER_ROWS

AnyCheck = Check | GroupCheck | TriageCheck


class Checked(NamedTuple):
    check: AnyCheck
    dataset: Dataset


class CollectedDifferently(Question):
    """The calibration rows were weighted or clustered, and the new ones do not say how they were collected."""


def describe_for(check: AnyCheck, dataset: Dataset) -> str:
    """How the rows were read, in the terms of that kind of check."""
    return describe_binary(dataset) if isinstance(check, TriageCheck) else describe(dataset)


def check_fixed(dataset: Dataset, threshold: float, epsilon: float, delta: float) -> Check:
    return replace(check_sample(dataset.sample, threshold, epsilon, delta), warnings=dataset.warnings)


def check_saved(
    certificate: AnyCertificate,
    data: Any,
    reading: Reading,
    *,
    epsilon: float | None = None,
    delta: float | None = None,
    independent_rows: bool = False,
    progress: Progress = no_progress,
) -> Checked:
    """At the certificate's own targets, unless others are given."""
    dataset = dataset_for(certificate, data, reading, independent_rows, progress)
    delta = certificate.delta if delta is None else delta
    check: AnyCheck
    if isinstance(certificate, TriageCertificate):
        if epsilon is not None:
            raise InputError("A triage certificate has a target for each claim, so it takes no epsilon.")
        check = check_zones(binary_counts(dataset), certificate, delta)
    else:
        check = _check(certificate, dataset, certificate.epsilon if epsilon is None else epsilon, delta)
    if is_own_input(certificate, dataset) or _counts_repeat(certificate, check, dataset):
        dataset = replace(dataset, concerns=(Concern(wording.SAME_ROWS), *dataset.concerns))
    return Checked(replace(check, warnings=dataset.warnings), dataset)


def _counts_repeat(certificate: AnyCertificate, check: AnyCheck, dataset: Dataset) -> bool:
    """The same rows may come in another file. Four equal counts are no accident, unless they say next to nothing."""
    if isinstance(certificate, TriageCertificate) or isinstance(check, TriageCheck):
        return False
    found = (check.rows, check.accepted, check.errors, dataset.counts.total_errors)
    same = found == (certificate.rows, certificate.accepted, certificate.errors, certificate.total_errors)
    return same and certificate.errors < certificate.total_errors


def _check(certificate: Certificate | GroupCertificate, dataset: Dataset, epsilon: float, delta: float) -> AnyCheck:
    if isinstance(certificate, GroupCertificate):
        return check_each(dataset.group_counts(dataset.columns), certificate, epsilon, delta)
    assert certificate.threshold is not None
    return check_sample(dataset.sample, certificate.threshold, epsilon, delta)


def dataset_for(
    certificate: AnyCertificate,
    data: Any,
    reading: Reading,
    independent_rows: bool = False,
    progress: Progress = no_progress,
) -> Dataset:
    """New labelled rows, scored by the certificate's rule and graded as its own rows were."""
    return labelled_for(certificate, *open_for(certificate, data, reading, independent_rows, progress))


def labelled_for(certificate: AnyCertificate, opened: OpenFile, columns: Columns, cautions: list[str]) -> Dataset:
    dataset = opened.labelled(columns)
    if dataset.columns.score != columns.score:
        raise Question("This file has labels but no predictions.", "Name them with --prediction, or use --correct.")
    if (provenance := provenance_of(certificate)) and (was := _grader(provenance.columns)):
        now = _grader(dataset.columns)
        if now and not find_column(was, [now]):
            cautions = [*cautions, wording.graded_differently(was, now)]
    return replace(dataset, concerns=(*map(Concern, cautions), *dataset.concerns))


def open_for(
    certificate: AnyCertificate,
    data: Any,
    reading: Reading,
    independent_rows: bool = False,
    progress: Progress = no_progress,
) -> tuple[OpenFile, Columns, list[str]]:
    """The rows that the certificate speaks of, the columns to read them by, and warnings."""
    rule, source, given = rule_of(certificate), source_of(data), reading.columns
    opened = open_file(source, options_for(certificate, source, reading.options, labelled=True), progress)
    rule = bind(rule, opened.table, given)
    only, cautions = saved_scope(certificate, [opened.table], reading.options.where)
    rows, opened = len(opened.table), opened.narrowed(only | rule.scope)
    if len(opened.table) < rows and not rule.model:
        opened = replace(opened, table=replace(opened.table, notes=(*opened.table.notes, OTHER_ROWS)))
    provenance = provenance_of(certificate)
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


def _grader(columns: Columns) -> str | None:
    return next((name for role in OUTCOME_ROLES if (name := getattr(columns, role))), None)


def _outcome(saved: Columns, given: Columns, table: Table) -> dict[str, Any]:
    roles = ("count", *OUTCOME_ROLES)
    # A judge is only a help: without its column, every row needs a true grade.
    judge = {"judge": given.judge or (find_column(saved.judge, table.names) if saved.judge else None)}
    if not given.has_outcome:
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
            raise CollectedDifferently(
                f"The certificate's rows had a {role} each, in {name!r}, and this file has no such column.",
                f"Name it with --{role}. If these rows are a plain random sample, add --independent-rows.",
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
