"""Draw a sheet from a pool. One pass counts the pool and a second picks the rows, so it may be of any size."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from selective.core.concerns import Concern, Question, Remedy, doubt, settled_by, supply
from selective.core.conditions import both
from selective.core.errors import InputError, finite_number
from selective.core.kinds import AnyCertificate
from selective.core.monitor.alarms import periods_to_alarm, require_monitorable
from selective.core.reading import ABOUT_THE_BYTES, OUTCOME_ROLES, Columns, Reading
from selective.core.sheet import (
    MOST_ROUNDS,
    MOST_SHEET_ROWS,
    ROUNDS_AFTER_REFUSAL,
    SheetDesign,
    round_sizes,
    sizes_after,
)
from selective.export.answered import TABLE_SUFFIXES, require_suffix_among, write_answered
from selective.export.files import replacing
from selective.inputs.columns import require_drawn_evenly
from selective.inputs.dataset import Dataset, open_dataset
from selective.inputs.labels import is_outcome
from selective.inputs.pool import Pool, ScoredPool, Screened, first_batch
from selective.inputs.sheet import score_identity
from selective.inputs.sheet_format import GRADE, Record
from selective.inputs.sheet_writing import grade_columns, laid_out
from selective.inputs.sides import naming_the_file
from selective.jobs.gate import Gate, NewRowsRequest
from selective.jobs.new_rows import options_for, source_for
from selective.rules.applying import decide
from selective.rules.rule import rule_of
from selective.tables import names
from selective.tables.headers import find_column
from selective.tables.names import Hint
from selective.tables.reading import no_progress, read_batches
from selective.tables.source import Progress, Source
from selective.tables.table import Table, is_blank
from selective.wording import sheets as wording
from selective.wording.numbers import plural, setting

_MOST_COLUMNS_RECORDED = 20
_ABOUT_THE_OUTPUT = ("score", "lower_is_better", "prediction", "probabilities", "logits", "classes")
_ABOUT_THE_GRADES = (*OUTCOME_ROLES, "grades", "same_class", "ignore_case", "tolerance", "positive_class", "unlabelled")


@dataclass(frozen=True, kw_only=True)
class SampleRequest(NewRowsRequest):
    budget: int | None = None
    rounds: int | None = None
    top: float | None = None
    # By default a new one, so that another sheet is a fresh sample.
    seed: int | None = None
    # Labelled rows that were refused: a path, a frame, or the dataset itself.
    after: Any = None
    # To watch a certificate in use, only the rows that it answers are drawn.
    certificate: AnyCertificate | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_drawn_evenly(self.reading.columns)
        if self.certificate is not None:
            _require_watchable(self.certificate)
            if chosen := [name for name in ("rounds", "top", "after") if getattr(self, name) is not None]:
                text = "A sheet for a certificate is one draw from all the rows that it answers."
                raise Question(text, Remedy("Draw it so", dict.fromkeys(chosen)))
        if self.after is not None:
            if chosen := [name for name in ("budget", "rounds", "top") if getattr(self, name) is not None]:
                text = "After a refusal the rounds are fixed, since nothing may be chosen from what the labels showed."
                raise Question(text, Remedy("Go on with four rounds", dict.fromkeys(chosen)))
        elif self.budget is None:
            raise Question("How many rows can be labelled?", supply("budget", "Give the number"))
        _require_whole(self.budget, "The budget", 1, 10**15)
        _require_whole(self.rounds, "The number of rounds", 1, MOST_ROUNDS)
        _require_whole(self.seed, "The seed", 0, 2**53)
        if self.top is not None and not 0 < finite_number(self.top, "top") <= 1:
            raise InputError(f"top must be above 0 and at most 1 (0.35 means the best 35%), not {self.top:g}.")


def _require_watchable(certificate: AnyCertificate) -> None:
    require_monitorable(certificate)
    if certificate.is_two_sided:
        raise InputError("Triage is watched by an audit of the rows called negative, and not by a sheet of answers.")


def _require_whole(value: object, name: str, least: int, most: int) -> None:
    if value is not None and (
        isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most
    ):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


@dataclass(frozen=True, eq=False)
class DrawnSheet:
    design: SheetDesign
    rows: Table = field(repr=False)
    # How the pool was read.
    notes: tuple[str, ...]
    # What was drawn, and then what to do with it.
    sentences: tuple[str, ...]
    concerns: tuple[Concern, ...]

    def to_stream(self, output: BinaryIO, suffix: str, exact_cells: bool) -> int:
        """Returns how many cells got the spreadsheet apostrophe."""
        require_suffix_among(suffix, TABLE_SUFFIXES)
        return write_answered([(self.rows, {})], output, suffix, exact_cells)

    def to_path(self, output: Path, exact_cells: bool, inputs: list[Path]) -> int:
        with replacing(output, inputs) as file:
            return self.to_stream(file, output.suffix.lower(), exact_cells)


class AnsweredPool(Pool):
    """The rows of a log that a certificate answers. They pass the gate, as they would for applying it."""

    def __init__(self, request: SampleRequest, certificate: AnyCertificate, source: Source, progress: Progress) -> None:
        super().__init__()
        self._request, self._certificate, self._progress = request, certificate, progress
        self._source = source_for(certificate, source)
        self.options = options_for(certificate, source, request.reading.options, labelled=False)
        self.gate = Gate(request, certificate)

    def _screened(self) -> Iterator[Screened]:
        gate = self.gate = Gate(self._request, self._certificate)
        gate.bind(first_batch(self._source, self.options))
        self.columns = gate.rule.columns
        require_drawn_evenly(self.columns)
        only = gate.scope(read_batches(self._source, self.options))
        for batch in read_batches(self._source, self.options, self._progress):
            decided = gate.admit(batch, only)
            present = ~(decided.counted["out_of_scope"] | batch.blank_rows())
            yield Screened(batch, present, decided.scores, decided.counted["accepted"])
        gate.close(may_abstain=True)


def draw_sheet(request: SampleRequest, source: Source, progress: Progress = no_progress) -> DrawnSheet:
    earlier = _earlier_rows(request)
    if request.certificate:
        return _draw_from_answers(request, request.certificate, source, progress)
    reading = _pool_reading(request, earlier)
    pool = ScoredPool(source, reading, earlier, request.top, progress)
    pool.count()
    if not pool.available:
        raise InputError("The pool has no row with a score that is not labelled already.")
    if earlier and earlier.design and not pool.holds_earlier_rows:
        text = f"{earlier.name} was drawn from another pool, since this one has none of its rows. Draw a fresh sheet."
        settled_by(request.reading.columns.assume, [doubt("random-labels", text)])
    design, drawn, concerns = _draw(request, pool, earlier)
    if pool.columns and pool.columns.score:
        reading = reading.revised({"score": pool.columns.score, "lower_is_better": pool.columns.lower_is_better})
    record = Record(
        sizes=design.sizes,
        seed=design.seed,
        continues=design.continues,
        cut=pool.cut,
        score_range=pool.score_range,
        drawn_by=score_identity(pool.columns) if pool.columns else (),
        reading=_to_remember(reading),
        graded=_grading(earlier),
        assumed=tuple(dict.fromkeys(earlier.columns.assume + earlier.given.assume)) if earlier else (),
        left_out=earlier.provenance.rows_left_out if earlier else 0,
        grades=(GRADE,) if earlier else grade_columns(drawn),
    )
    sentences = wording.drawn(design), wording.how_to_label(design, record.grades, stands_alone=not earlier)
    sheet = laid_out(drawn, earlier, record, design, pool.columns)
    return DrawnSheet(design, sheet, pool.notes, sentences, (*concerns, *_pools_own_outcomes(sheet, drawn, record)))


def _draw_from_answers(
    request: SampleRequest, certificate: AnyCertificate, source: Source, progress: Progress
) -> DrawnSheet:
    pool = AnsweredPool(request, certificate, source, progress)
    pool.count()
    if not pool.available:
        raise InputError(f"The certificate answers none of these {pool.rows:,} rows, so there is nothing to label.")
    design, drawn, concerns = _draw(request, pool, None)
    groups = decide(pool.gate.rule, drawn, {}).groups if certificate.claims_within_groups else None
    drawn, given = _in_the_certificates_names(drawn, request.reading.columns, rule_of(certificate).columns)
    renamed = Columns(**{role: getattr(given, role) for role in (*_ABOUT_THE_OUTPUT, "group")})
    record = Record(
        sizes=design.sizes,
        seed=design.seed,
        reading=_to_remember(Reading(pool.options, renamed)),
        assumed=given.assume,
        rule=rule_of(certificate).identity,
        drawn=datetime.now(UTC).isoformat(timespec="microseconds"),
    )
    # With a claim for each group, the largest group shows a change first.
    labels = int(np.bincount(groups.codes).max()) if groups else len(drawn)
    claims = len(certificate.decision().cuts) if groups else 1
    doubled = min(2 * certificate.settings["epsilon"], 1)
    sheets = periods_to_alarm(labels, doubled, certificate.settings["epsilon"], certificate.delta, claims)
    takes = f"It takes about {plural(sheets, 'such sheet')}" if sheets else "Sheets this small are unlikely ever"
    sentences = (
        f"Drew {plural(len(drawn), 'row')} from the {pool.eligible:,} that the certificate answers in a log of "
        f"{pool.rows:,}, with seed {design.seed}. {takes} to notice an FDR of {setting(doubled)}, twice the target.",
        f"{wording.how_to_label(design, record.grades, stands_alone=False)} Many such rows can raise a false alarm.",
    )
    sheet = laid_out(drawn, None, record, design, pool.columns)
    concerns += (*pool.gate.warnings, *_pools_own_outcomes(sheet, drawn, record))
    return DrawnSheet(design, sheet, pool.notes, sentences, concerns)


def _in_the_certificates_names(drawn: Table, given: Columns, saved: Columns) -> tuple[Table, Columns]:
    """With a renamed column under its old name, the sheet goes with those of earlier weeks."""
    for role in ("score", "prediction", "group"):
        old, new = getattr(saved, role), find_column(getattr(given, role) or "", drawn.names)
        if old and new and not find_column(old, drawn.names):
            drawn = drawn.with_columns({old: drawn.cells[new]}).without([new])
            given = Reading(columns=given).revised({role: None}).columns
    return drawn, given


def _draw(
    request: SampleRequest, pool: Pool, earlier: Dataset | None
) -> tuple[SheetDesign, Table, tuple[Concern, ...]]:
    if earlier:
        sizes = sizes_after(len(earlier.labelled.scores), pool.available)
        wanted = (2 ** (ROUNDS_AFTER_REFUSAL - 1) - 1) * sizes[0]
    else:
        wanted = int(request.budget or 0)
        sizes = round_sizes(min(wanted, pool.available), int(request.rounds or 1))
    if sum(sizes) > MOST_SHEET_ROWS:
        raise InputError(f"That makes a sheet of {sum(sizes):,} rows; the limit is {MOST_SHEET_ROWS:,}.")
    seed = secrets.randbelow(10**9) if request.seed is None else int(request.seed)
    picks = np.random.default_rng(seed).choice(pool.available, min(wanted, pool.available), replace=False)
    design = SheetDesign(
        sizes=sizes, pool_rows=pool.rows, drawn_from=pool.eligible, cut=pool.cut, seed=seed, continues=bool(earlier)
    )
    too_few = Concern(f"There are only {pool.available:,} rows to draw from, so the sheet takes them all.")
    return design, pool.pick(picks), (too_few,) if wanted > pool.available else ()


def _to_remember(reading: Reading) -> dict[str, Any]:
    """The keywords that read the sheet's rows, and the pool again, in the same way."""
    return reading.revised(dict.fromkeys(("sheet", *ABOUT_THE_BYTES))).keywords


def _earlier_rows(request: SampleRequest) -> Dataset | None:
    if request.after is None:
        if request.reading.options.labels is not None:
            raise InputError("A pool needs no labels. They are for the rows that a sheet goes on from.")
        return None
    dataset = request.after
    if not isinstance(dataset, Dataset):
        source = Source.of(dataset)
        with naming_the_file(source.name):
            dataset = open_dataset(source, request.reading)
    require_drawn_evenly(dataset.columns)
    if dataset.design and (dataset.design.left or dataset.design.deleted):
        raise InputError(f"{dataset.name} is a sheet with rows still to label. Go on with those.")
    return dataset


def _pool_reading(request: SampleRequest, earlier: Dataset | None) -> Reading:
    """After a refusal the pool is scored, and narrowed, as the refused rows were."""
    options = replace(request.reading.options, labels=None, on=None)
    given = request.reading.columns
    if earlier is not None:
        saved, found = earlier.file.saved_options, earlier.columns
        scope = dict([earlier.file.model] if earlier.file.model else [])
        options = replace(options, fields=saved.fields | options.fields, where=both(saved.where | scope, options.where))
        # Every row of the sheet would repeat a long list of class columns, which can be guessed again.
        given = earlier.given if found.positive_only or len(found.per_class) > _MOST_COLUMNS_RECORDED else found
    return Reading(options, Columns(**{role: getattr(given, role) for role in _ABOUT_THE_OUTPUT}))


def _grading(earlier: Dataset | None) -> dict[str, Any]:
    if earlier is None:
        return {}
    keywords = Reading(columns=earlier.columns).keywords
    graded = {name: keywords[name] for name in (*_ABOUT_THE_GRADES, "positive_only") if name in keywords}
    # That a blank was wrong there says nothing of rows that are yet to be labelled.
    graded["grades"] = {grade: right for grade, right in earlier.columns.grades.items() if grade}
    return {name: value for name, value in graded.items() if value}


def _pools_own_outcomes(sheet: Table, drawn: Table, record: Record) -> Iterator[Concern]:
    for name in filter(is_outcome, drawn.names):
        if is_blank(drawn.text(name)).all():
            continue
        if find_column(name, record.grades) or name not in sheet.names:
            yield Concern(f"The pool's own {name!r} was left off the sheet, since only a labeller's grades count.")
        elif names.is_truth(name) or names.grade(name) == Hint.CERTAIN:
            yield Concern(f"{name!r} came with the pool, so it is taken for the truth only if you name it as that.")
