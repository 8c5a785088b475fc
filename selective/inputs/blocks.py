"""Parts of a file that are no sample of one model's fresh answers: other models, training rows and copied labels."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.classes import Classes
from selective.core.concerns import Concern, Remedy, doubt
from selective.core.conditions import condition_key
from selective.core.reading import Columns
from selective.core.samples.dependence import errors_foreseen
from selective.inputs import names
from selective.inputs.grades import YES_NO, is_null, may_be_gap
from selective.inputs.guessing.preview import MOST_MODELS, Preview
from selective.inputs.guessing.spare import in_hindsight
from selective.inputs.labelling import Labelled
from selective.tables.headers import squashed
from selective.tables.table import Table
from selective.wording.numbers import listed

_TRAINING = re.compile(r"(is|in)?(train(ing)?(set|data|split)?)|insample")
_SPLIT = re.compile(r"(?i).*split|(test|val|valid|validation|dev|eval|holdout|held.?out|calibration)(?![a-z])")
_NAMES_TRAINING = re.compile(r"(?i)(?<![a-z])(train(ing|val)?|trn)(?![a-z])")
_HELD_OUT = frozenset({"test", "holdout", "heldout", "unseen"})
_MOST_HINTED = 10
_LARGE_BLOCK, _MANY_FORESEEN, _FEWEST_ELSEWHERE = 200, 20, 10


def doubtful_parts(preview: Preview, columns: Columns, rows: Labelled) -> Iterator[Concern | None]:
    for name in filter(names.is_model, preview.spare(columns)):
        yield None if name == columns.group or preview.is_fractional(name) else _stacked_models(preview, name)
    yield from _doubts_by_column(preview, preview.spare(columns), columns, rows)


def doubtful_labels(both: Table, theirs: Sequence[str], columns: Columns, rows: Labelled) -> Iterator[Concern]:
    """The same for the labeller's columns, such as a status. They cannot choose rows, so the files must be mended."""
    for found in filter(None, _doubts_by_column(Preview(both), theirs, columns, rows)):
        yield doubt(found.kind, f"{found.text} Label a random sample of fresh rows, and give only those labels.")


def _doubts_by_column(
    preview: Preview, spare: Sequence[str], columns: Columns, rows: Labelled
) -> Iterator[Concern | None]:
    for name in preview.affordable(filter(preview.has_large_part, spare)):
        parts = preview.whole_classes(name).select(rows.kept)
        found = _training_rows(name, parts, rows) or _block_with_no_error(name, parts, rows, name == columns.group)
        # Rows are never chosen by their outcome.
        yield found if found and not in_hindsight(preview, columns, [name]) else None


def _keep_only(name: str, values: list[str]) -> list[Remedy]:
    return [Remedy(f"Keep only {value!r}", {"where": {name: value}}) for value in values[:3]]


def _leave_out(name: str, value: str) -> Remedy:
    return Remedy(
        f"Keep all but {repr(value) if value else 'the blanks'}", {"where": {condition_key(name, "!="): value}}
    )


def _stacked_models(preview: Preview, name: str) -> Concern | None:
    models = preview.whole_classes(name).present()
    if not 1 < len(models) <= MOST_MODELS:
        return None
    return doubt(
        "one-model",
        f"{name!r} holds {listed(models, 4)}, so the file seems to stack several models. A threshold for "
        "their rows together need not hold for any one of them.",
        Remedy("Compare the models", {"model": name}),
        *_keep_only(name, models),
    )


def _examples_and_errors(rows: Labelled) -> tuple[Ints, Floats]:
    examples = np.where(np.isnan(rows.correct), 0, 1 if rows.counts is None else rows.counts)
    return examples, examples - np.nan_to_num(rows.correct)


def _plainly_training(name: str, values: list[str]) -> str | None:
    is_flag = _TRAINING.fullmatch(squashed(name))
    marks = (YES_NO.get(value.lower()) if is_flag else _TRAINING.fullmatch(squashed(value)) for value in values)
    # Among many other words, a train is a vehicle.
    is_split = len(values) <= 3 or any(map(_SPLIT.match, [name, *values]))
    return next(itertools.compress(values, marks), None) if is_split else None


def _perhaps_training(name: str, parts: Classes, rows: Labelled) -> str | None:
    """A name such as train_2024 or is_test counts only where those rows also have far too few errors."""
    values = parts.present()
    hinted = [value for value in values if _NAMES_TRAINING.search(value)]
    if _NAMES_TRAINING.search(name) or names.has(name, _HELD_OUT):
        hinted += [value for value in values if value.lower() in YES_NO]
    for value in hinted[:_MOST_HINTED]:
        part, (examples, wrong) = parts.where_named(value), _examples_and_errors(rows)
        if (
            not part.all()
            and errors_foreseen(part, rows.scores, examples, wrong) >= 2 * wrong[part].sum() + _MANY_FORESEEN
        ):
            return value
    return None


def _training_rows(name: str, parts: Classes, rows: Labelled) -> Concern | None:
    training = _plainly_training(name, parts.present()) or _perhaps_training(name, parts, rows)
    if not training or (trained := parts.where_named(training)).all():
        return None
    others = sorted((value for value in parts.present() if value != training), key=lambda value: "test" not in value)
    return doubt(
        "unseen",
        f"{trained.sum():,} rows have {training!r} in {name!r}. A model makes fewer "
        "errors on the rows that it was trained on, so they say nothing about new ones.",
        *_keep_only(name, others),
        *([] if len(others) == 1 else [_leave_out(name, training)]),
    )


def _block_with_no_error(name: str, parts: Classes, rows: Labelled, is_group: bool) -> Concern | None:
    """A group may well be easy, unless it is named like rows that still wait for a label."""
    examples, wrong = _examples_and_errors(rows)
    sizes, errors = np.bincount(parts.codes, examples), np.bincount(parts.codes, wrong)
    mixed = [parts.names[code] for code in np.argsort(-sizes) if 0 < errors[code] < sizes[code]]
    # A column that parts the right rows from the wrong ones restates the outcome, unless some rows still wait.
    restates = not mixed and sizes[(errors == 0) & (sizes < _FEWEST_ELSEWHERE)].sum() < errors.sum()
    for code in np.flatnonzero((sizes >= _LARGE_BLOCK) & (errors == 0) & (errors.sum() >= _FEWEST_ELSEWHERE)):
        value = parts.names[code]
        if (restates or is_group) and (is_null(value) or not may_be_gap(value)):
            continue
        foreseen = errors_foreseen(parts.codes == code, rows.scores, examples, wrong)
        clusters = rows.collection.clusters
        # The rows of a cluster may all be right together.
        if foreseen >= _MANY_FORESEEN * (len(wrong) / len(clusters.names) if clusters else 1):
            is_one_other = np.count_nonzero(sizes) == 2 and mixed
            return doubt(
                "true-labels",
                f"None of the {sizes[code]:,.0f} rows with {repr(value) if value else 'a blank'} in {name!r} is "
                f"wrong, where the other rows suggest about {foreseen:,.0f}. Their labels may be the model's own "
                "answers, or it may have been trained on them.",
                *([] if is_one_other else [_leave_out(name, value)]),
                *_keep_only(name, mixed if np.count_nonzero(sizes) <= 10 else []),
            )
    return None
