"""What carries over from the calibration file when a certificate meets another one."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from selective.core.arrays import Bools, Ints
from selective.core.concerns import Concern, Question, Remedy, assumptions_made, settled_by, supply
from selective.core.guarantee import require_rule
from selective.core.kinds import AnyCertificate
from selective.core.provenance import Provenance
from selective.core.reading import ABOUT_THE_BYTES, EVIDENCE_ROLES, OUTCOME_ROLES, Columns, FileOptions, Reading
from selective.core.samples.dependence import hold_most_of
from selective.core.sheet import SheetDesign
from selective.inputs.columns import resolved
from selective.inputs.dataset import Dataset, Purpose, dataset_of
from selective.inputs.grades import is_gap, lacks_outcome
from selective.inputs.guessing import guess_columns
from selective.inputs.guessing.gaps import with_gaps
from selective.inputs.guessing.outcome import count_candidates
from selective.inputs.guessing.preview import Preview
from selective.inputs.open_file import OpenFile
from selective.inputs.partly import within_the_design
from selective.inputs.repeats import holds_rows_of
from selective.inputs.scoring import usable_scores
from selective.inputs.sheet import Sheet
from selective.inputs.sides import open_file, sources_of
from selective.jobs.gate import Gate, NewRowsRequest
from selective.jobs.history import grades_passed_over
from selective.jobs.scope import OTHER_ROWS, drawn_from_a_part
from selective.rules.applying import Decided, decide
from selective.rules.rule import rule_of
from selective.tables.cells import parse_classes
from selective.tables.headers import find_column
from selective.tables.source import FRAME_NAME, Progress, Source
from selective.tables.table import Table, is_blank

# These assumptions say how one sample was labelled. Any other is about the model or its logs, and goes on holding.
_ABOUT_ONE_SAMPLE = ("left-out", "random-labels", "deleted-wrong", "other-ids", "like-rounds", "same-rows")


class Admitted(NamedTuple):
    """The rows that a certificate speaks of, the columns to read them by, and what its rule makes of them."""

    file: OpenFile
    columns: Columns
    gate: Gate
    decided: Decided


def admitted(
    request: NewRowsRequest, certificate: AnyCertificate, data: Any, independent_rows: bool, progress: Progress
) -> Admitted:
    require_rule(certificate)
    sources = [source_for(certificate, source) for source in sources_of(data)]
    file = open_file(sources, options_for(certificate, sources[0], request.reading.options, labelled=True), progress)
    for sheet in file.sheets:
        sheet.require_drawn_for(rule_of(certificate).identity)
    request = _as_drawn(request, file)
    given = request.reading.columns
    gate = Gate(request, certificate)
    gate.bind(file.table)
    gate.settle([grades_passed_over(file), drawn_from_a_part(file, certificate)])
    rows = len(file.table)
    file = file.narrowed(gate.scope([file.table]) | gate.rule.scope)
    notes = [OTHER_ROWS] if len(file.table) < rows and not gate.rule.model else []
    decided = gate.admit(file.table, {})
    gate.close(may_abstain=False)
    if file.is_sheets:
        # Its rule answered every row of a sheet of answers, so any other row shows that another column is being read.
        refused = np.isfinite(decided.scores) & ~decided.counted["accepted"]
        for sheet in file.sheets:
            if sheet.numbers[refused].any():
                sheet.require_drawn_for(None)
    if decided.counted["off_scale"].any():
        file = file.take(np.flatnonzero(~decided.counted["off_scale"]))
        decided = decide(gate.rule, file.table, {})
    file = replace(file, table=replace(file.table, notes=(*file.table.notes, *notes, *gate.notes)))
    provenance = certificate.provenance
    saved = provenance.columns if provenance else Columns()
    same_file = provenance is not None and provenance.sha256 == file.sha256
    outcome = _outcome(saved, given, file)
    columns = replace(
        gate.rule.columns,
        **outcome,
        **_collection(Columns() if independent_rows else saved, given, file.whole, same_file),
        # In later files a blank may be a label that has yet to come.
        grades={grade: right for grade, right in saved.grades.items() if grade or same_file} | given.grades,
        same_class=saved.same_class | given.same_class,
        ignore_case=saved.ignore_case if given.ignore_case is None else given.ignore_case,
        skip_bad_rows=given.skip_bad_rows,
        tolerance=given.tolerance or (saved.tolerance if outcome.get("label") or not given.outcome else None),
        unlabelled=saved.unlabelled + given.unlabelled,
        assume=given.assume + tuple(kind for kind in saved.assume if same_file or kind not in _ABOUT_ONE_SAMPLE),
    )
    with within_the_design(bool(file.sheets)):
        return Admitted(file.with_outcome(columns), columns, gate, decided)


def _as_drawn(request: NewRowsRequest, file: OpenFile) -> NewRowsRequest:
    """What was said about a log when a sheet was drawn from its answers is not asked again."""
    said: dict[str, Any] = {}
    for sheet in file.sheets:
        said |= Reading(columns=sheet.reading.columns).keywords if sheet.record.rule else {}
    said = {name: value for name, value in said.items() if name not in request.reading.keywords}
    return request.revised(said | {"assume": file.assumed}) if file.assumed else request.revised(said)


def labelled_for(certificate: AnyCertificate, rows: Admitted, places: Ints | None = None) -> Dataset:
    """The admitted rows, or those at these places, as a dataset with the gate's warnings."""
    file, columns, gate, decided = rows
    answered = decided.counted["accepted"]
    if places is not None:
        file = file.take(places)
        answered = answered[places]
    unlabelled = None if places is not None or columns.count else without_answer(rows)
    purpose = Purpose(certificate.claims_within_groups, answered, unlabelled)
    dataset = dataset_of(file, columns, purpose)
    if dataset.columns.score != columns.score:
        grades = supply("correct", "Name the column that marks right answers")
        raise Question("This file has labels but no predictions.", supply("prediction", "Name them"), grades)
    kept = np.flatnonzero(dataset.labelled.kept)
    gate.require_some_wrong(dataset, decided, kept if places is None else places[kept])
    recorded = certificate.provenance.columns.assume if certificate.provenance else ()
    assumed = assumptions_made(kind for kind in dataset.columns.assume if kind not in recorded)
    concerns = [*gate.warnings, *(each for each in assumed if each not in gate.warnings)]
    was = certificate.provenance.columns.outcome if certificate.provenance else None
    now = dataset.columns.outcome
    if was and now and not (find_column(was, [now]) or rows.file.sheets):
        concerns.append(Concern(f"The certificate's rows were graded by {was!r}, and these by {now!r}."))
    return replace(dataset.with_concerns(*concerns), for_triage=certificate.is_two_sided)


def without_answer(rows: Admitted) -> Bools:
    """Where the model abstained, as its score says it should, a log may hold no prediction. Those are no bad rows."""
    table, rule = rows.file.table, rows.gate.rule
    is_compared = rows.columns.compares_labels or not rows.columns.outcome
    if not (rule.columns.prediction and is_compared and (blank := is_blank(table.text(rule.columns.prediction))).any()):
        return np.zeros(len(table), dtype=bool)
    scores = usable_scores(table, replace(rule.columns, prediction=None))
    return blank & np.isfinite(scores) & ~rule.decision.answers(scores, rows.decided.groups)


class LabelGaps(NamedTuple):
    # With the outcome, and the values that stand for no label in it.
    columns: Columns
    unlabelled: Bools
    words: list[str]


def gaps_in(rows: Admitted) -> LabelGaps:
    """Finds the rows of a log that have no label."""
    file, asked = rows.file, rows.columns
    table = file.table
    preview = Preview(table, asked)
    columns = file.known(asked)
    columns = columns if columns.outcome else guess_columns(table, asked)[0]
    columns = with_gaps(preview, resolved(columns, table.names), columns.prediction)
    settled_by(asked.assume, preview.doubts)
    words = [value for value in parse_classes(table.cells[columns.outcome]).present() if is_gap(value, columns)]
    unlabelled = lacks_outcome(table, columns) & ("" not in columns.grades)
    return LabelGaps(columns, unlabelled | ~file.labels.found if file.labels else unlabelled, words)


def labelled_part(certificate: AnyCertificate, rows: Admitted, gaps: LabelGaps, places: Ints) -> Dataset:
    columns = replace(rows.columns, unlabelled=gaps.columns.unlabelled)
    return labelled_for(certificate, rows._replace(columns=columns), places)


def source_for(certificate: AnyCertificate, source: Source) -> Source:
    """A later file that is not Unicode most likely has the code page of the certificate's."""
    encoding = certificate.provenance.options.encoding if certificate.provenance else None
    return replace(source, code_page=encoding) if encoding and not encoding.lower().startswith("utf") else source


def options_for(certificate: AnyCertificate, source: Source, given: FileOptions, labelled: bool) -> FileOptions:
    """The certificate's made columns, and for the calibration file itself its other options. `given` overrules."""
    provenance = certificate.provenance
    if provenance is None:
        return given
    saved = provenance.options
    unneeded = () if labelled else provenance.columns.named(*OUTCOME_ROLES, *EVIDENCE_ROLES).values()
    made = {name: expression for name, expression in saved.fields.items() if name not in unneeded}
    options = replace(given, rows=given.rows or saved.rows, fields=made | given.fields)
    own = {name: getattr(saved, name) for name in ("sheet", *ABOUT_THE_BYTES) if getattr(given, name) is None}
    if any(value is not None for value in own.values()) and provenance.sha256 == source.sha256():
        return replace(options, **own)
    return options


def is_own_input(certificate: AnyCertificate, dataset: Dataset) -> bool:
    """Whether the dataset may share rows with the one that was certified."""
    provenance = certificate.provenance
    # This still knows the rows once labels have been corrected, but only if their scores seldom tie.
    if hold_most_of(dataset.labelled.scores, certificate.scores_recorded):
        return True
    if provenance and _is_its_sheet(certificate.design, provenance, dataset.file.sheet):
        return True
    if provenance and provenance.fingerprint and holds_rows_of(dataset.labelled, provenance.fingerprint):
        return True
    if provenance is None or provenance.sha256 != dataset.file.sha256:
        return False
    saved, options = provenance.options, dataset.file.saved_options
    # Frames all have one name, which does not show that two of them hold the same labels.
    same_labels = saved.labels == options.labels != FRAME_NAME
    same_part = same_labels and (saved.sheet, saved.rows) == (options.sheet, options.rows)
    return same_part and all(options.where.get(column, value) == value for column, value in saved.where.items())


def _outcome(saved: Columns, given: Columns, file: OpenFile) -> dict[str, Any]:
    """The certificate's own columns, where the file has them. With labels, only theirs can be the outcome."""
    table = file.whole
    truth = list(file.labels.started()) if file.labels else table.names
    roles = ("count", *OUTCOME_ROLES)
    # A judge is only a help: without its column, every row needs a true grade.
    judge = {"judge": given.judge or (find_column(saved.judge, table.names) if saved.judge else None)}
    if not given.outcome:
        named = saved.named(*roles)
        found = {role: find_column(name, table.names if role == "count" else truth) for role, name in named.items()}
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

    weight = given.sampling_chance or column("weight")
    cluster = column("cluster")
    holds_chances = given.sampling_chance or (saved.sampling_chance and not given.weight)
    # Weights have a scale and a design of their own in each sample, while the size of a cluster carries over.
    own = saved if same_file else Columns(max_cluster_size=None if weight else saved.max_cluster_size)
    return {
        "weight": weight,
        "sampling_chance": weight if holds_chances else None,
        "cluster": cluster,
        "weight_by_score": given.weight_by_score or own.weight_by_score,
        "max_weight": own.max_weight if given.max_weight is None else given.max_weight,
        "max_cluster_size": own.max_cluster_size if given.max_cluster_size is None else given.max_cluster_size,
    }


def _is_its_sheet(design: SheetDesign | None, provenance: Provenance, sheet: Sheet | None) -> bool:
    """Whether it is the same draw from the same pool, although more of it may be labelled by now."""
    if not (design and sheet) or sheet.record.score_range not in (None, provenance.score_range):
        return False
    drawn = sheet.design
    return (design.seed, design.sizes, design.pool_rows) == (drawn.seed, drawn.sizes, drawn.pool_rows)
