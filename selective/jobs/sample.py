"""Draw a sheet from a pool. One pass counts the pool and a second picks the rows, so it may be of any size."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selective.core.concerns import Concern, Question, Remedy, concern_of, supply
from selective.core.errors import InputError, finite_number
from selective.core.reading import OUTCOME_ROLES, Columns, Reading
from selective.core.sheet import MOST_ROUNDS, ROUNDS_AFTER_REFUSAL, SheetDesign, round_sizes, sizes_after
from selective.export.answered import write_answered
from selective.export.files import replacing
from selective.inputs import names
from selective.inputs.dataset import Dataset, open_dataset
from selective.inputs.names import Hint
from selective.inputs.pool import ScoredPool
from selective.inputs.sheet import GRADE, Record, design_columns, require_drawn_evenly, score_identity
from selective.jobs.request import Request
from selective.tables.headers import find_column
from selective.tables.reading import no_progress
from selective.tables.source import Progress, Source
from selective.tables.table import Table, as_text, is_blank

MOST_BUDGET = 1_000_000
_MOST_COLUMNS_RECORDED = 20
_ABOUT_THE_OUTPUT = ("score", "lower_is_better", "prediction", "probabilities", "logits", "classes")
_ABOUT_THE_GRADES = (*OUTCOME_ROLES, "grades", "same_class", "ignore_case", "tolerance", "positive_class", "unlabelled")


@dataclass(frozen=True, kw_only=True)
class SampleRequest(Request):
    budget: int | None = None
    rounds: int | None = None
    top: float | None = None
    # By default a new one, so that another sheet is a fresh sample.
    seed: int | None = None
    # Labelled rows that were refused: a path, a frame, or the dataset itself.
    after: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_drawn_evenly(self.reading.columns)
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
    concerns: tuple[Concern, ...]

    def to_stream(self, output: BinaryIO, suffix: str, exact_cells: bool) -> int:
        """Returns how many cells got the spreadsheet apostrophe."""
        return write_answered([(self.rows, {})], output, suffix, exact_cells)

    def to_path(self, output: Path, exact_cells: bool, inputs: list[Path]) -> int:
        with replacing(output, inputs) as file:
            return self.to_stream(file, output.suffix.lower(), exact_cells)


def draw_sheet(request: SampleRequest, source: Source, progress: Progress = no_progress) -> DrawnSheet:
    earlier = _earlier_rows(request)
    pool = ScoredPool(
        source, _pool_reading(request, earlier), earlier, by_score=request.top not in (None, 1), progress=progress
    )
    pool.count(request.top, earlier.design.cut if earlier and earlier.design else None)
    if not pool.available:
        raise InputError("The pool has no row with a score that is not labelled already.")
    concerns = []
    if earlier:
        sizes = sizes_after(len(earlier.labelled.scores), pool.available)
        wanted = (2 ** (ROUNDS_AFTER_REFUSAL - 1) - 1) * sizes[0]
    else:
        wanted = int(request.budget or 0)
        sizes = round_sizes(min(wanted, pool.available), int(request.rounds or 1))
    if sum(sizes) > MOST_BUDGET:
        raise InputError(f"That makes a sheet of {sum(sizes):,} rows; the limit is {MOST_BUDGET:,}.")
    if wanted > pool.available:
        concerns.append(Concern(f"There are only {pool.available:,} rows to draw from, so the sheet takes them all."))
    seed = secrets.randbelow(10**9) if request.seed is None else int(request.seed)
    picks = np.random.default_rng(seed).choice(pool.available, min(wanted, pool.available), replace=False)
    drawn = pool.pick(picks)
    filled = tuple(name for name in drawn.names if _may_be_outcome(drawn, name))
    record = Record(
        sizes=sizes,
        seed=seed,
        continues=earlier is not None,
        cut=pool.cut,
        score_range=pool.score_range,
        drawn_by=score_identity(pool.columns) if pool.columns else (),
        reading=pool.keywords,
        graded=_grading(earlier),
        filled=tuple(name for name in filled if not find_column(GRADE, [name])),
    )
    design = SheetDesign(
        sizes=sizes, pool_rows=pool.rows, drawn_from=pool.eligible, cut=pool.cut, seed=seed, continues=record.continues
    )
    concerns += _cautions(drawn, filled)
    return DrawnSheet(design, _laid_out(drawn, earlier, record, design), pool.notes, tuple(concerns))


def _earlier_rows(request: SampleRequest) -> Dataset | None:
    if request.after is None:
        if request.reading.options.labels is not None:
            raise InputError("A pool needs no labels. They are for the rows that a sheet goes on from.")
        return None
    dataset = request.after
    if not isinstance(dataset, Dataset):
        source = Source.of(dataset)
        try:
            dataset = open_dataset(source, request.reading)
        except InputError as error:
            concern = concern_of(error)
            raise Question(f"In {source.name}: {concern.text}", *concern.remedies) from None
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
        options = replace(options, fields=saved.fields | options.fields, where=saved.where | scope | options.where)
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


def _may_be_outcome(table: Table, name: str) -> bool:
    return bool(names.label(name) or names.grade(name)) and not is_blank(table.text(name)).all()


def _cautions(drawn: Table, filled: tuple[str, ...]) -> Iterator[Concern]:
    for name in filled:
        if find_column(GRADE, [name]):
            yield Concern(f"The pool has grades in {name!r} already. They were kept, and count as labels.")
        elif names.is_truth(name) or names.grade(name) == Hint.CERTAIN:
            yield Concern(f"{name!r} came with the pool, so it is taken for the truth only if you name it as that.")
    for name in drawn.names:
        ids = drawn.text(name).filter(~is_blank(drawn.text(name)))
        if names.identifier(name) and 10 < (distinct := pc.count_distinct(ids).as_py()) < 0.99 * len(ids):
            yield Concern(
                f"{len(ids) - distinct:,} of the drawn rows repeat an earlier one in {name!r}. A sheet takes its rows "
                "as "
                "independent, so certifying will ask about that. Before labelling, consider a pool with one row for "
                "each."
            )


def _laid_out(drawn: Table, earlier: Dataset | None, record: Record, design: SheetDesign) -> Table:
    """Any earlier rows, then the drawn ones, with the grade and the design beside them."""
    cells = drawn.cells
    grade = find_column(GRADE, cells.column_names)
    if earlier:
        first = earlier.table.take(np.flatnonzero(earlier.labelled.kept))
        first = first.without([find_column(GRADE, first.names) or ""])
        before = {find_column(name, drawn.names) or name: first.text(name) for name in first.names}
        before[grade or GRADE] = as_text(pa.chunked_array([earlier.labelled.correct.astype(float)]))
        after = pa.table({name: drawn.text(name) for name in drawn.names})
        order = list(dict.fromkeys([*drawn.names, *before]))
        cells = pa.concat_tables([pa.table(before), after], promote_options="default").select(order)
    elif grade is None:
        cells = cells.append_column(GRADE, pa.nulls(len(cells), pa.float64()))
    for name, column in design_columns(record, design.pool_rows, design.drawn_from).items():
        cells = cells.append_column(name, pa.array(column))
    lines = np.arange(1, len(cells) + 1)
    return Table.of(
        cells.columns,
        cells.column_names,
        lines,
        separator=drawn.separator,
        has_byte_order_mark=drawn.has_byte_order_mark,
    )
