"""Parts of a file that are no sample of one model's fresh answers: other models, training rows and copied labels."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from selective.core.arrays import Bools, Floats
from selective.core.classes import Classes
from selective.core.concerns import Concern, Remedy, doubt
from selective.core.conditions import condition_key
from selective.core.reading import Columns
from selective.core.samples.dependence import errors_foreseen
from selective.inputs.grades import YES_NO, is_null, may_be_gap
from selective.inputs.guessing.preview import MOST_MODELS, Preview
from selective.inputs.guessing.spare import in_hindsight
from selective.inputs.labelling import Labelled
from selective.tables import names
from selective.tables.headers import squashed, words
from selective.tables.names import Hint
from selective.tables.table import Table
from selective.wording.numbers import listed

_TRAINING = re.compile(r"(is|in)?(train(ing)?(set|data|split)?)|insample")
_SPLIT = re.compile(r"(?i).*split|(test|val|valid|validation|dev|eval|holdout|held.?out|calibration)(?![a-z])")
_NAMES_TRAINING = re.compile(r"(?i)(?<![a-z])(train(ing|val|ed)?|trn|fit(ted|ting)?|seen|fine.?tun(e|ed|ing))(?![a-z])")
_TRAINING_PATH = r"^\S*train\S*$"
_HELD_OUT = frozenset({"test", "holdout", "heldout", "unseen"})
_MOST_HINTED = 10
_LARGE_BLOCK, _MANY_FORESEEN, _FEWEST_ELSEWHERE = 200, 20, 10
_FEW_VALUES, _SMALLEST_PART = 200, 20
# A stray correction must not hide a block, so this share of the errors that were due counts as none.
_NEXT_TO_NONE = 0.02
_HARM_OF_TRAINING = "A model makes fewer errors on the rows that it was trained on, so they say nothing about new ones."


def doubtful_parts(preview: Preview, columns: Columns, rows: Labelled) -> Iterator[Concern | None]:
    for name in filter(names.is_model, preview.spare(columns)):
        yield None if name == columns.group or preview.is_fractional(name) else _stacked_models(preview, name)
    yield from _doubts_by_column(preview, preview.spare(columns), columns, rows)
    for name in preview.affordable(
        name for name in preview.spare(columns) if preview.matches(name, _TRAINING_PATH, 0.05)
    ):
        yield _training_paths(preview, name, rows)


def doubtful_labels(both: Table, theirs: Sequence[str], columns: Columns, rows: Labelled) -> Iterator[Concern]:
    """The same for the labeller's columns, such as a status. They cannot choose rows, so the files must be mended."""
    for found in filter(None, _doubts_by_column(Preview(both), theirs, columns, rows)):
        yield doubt(found.kind, f"{found.text} Label a random sample of fresh rows, and give only those labels.")


def _doubts_by_column(
    preview: Preview, spare: Sequence[str], columns: Columns, rows: Labelled
) -> Iterator[Concern | None]:
    # A second score may well spot the errors, and correct_b beside correct_a may be right only where this model is.
    outcome = frozenset(words(columns.outcome or ""))
    spare = [name for name in spare if names.score(name) < Hint.CLEAR]
    spare = [name for name in spare if not (names.grade(name) and names.has(name, outcome))]
    if not spare:
        return
    has_error = np.zeros(len(rows.kept), dtype=bool)
    has_error[rows.kept] = rows.errors > 0
    for name in preview.affordable(name for name in spare if _is_worth_reading(preview, name, rows.kept, has_error)):
        parts = preview.whole_classes(name).select(rows.kept)
        found = _training_rows(name, parts, rows) or _block_with_no_error(name, parts, rows, name == columns.group)
        # Rows are never chosen by their outcome.
        yield found if found and not in_hindsight(preview, columns, [name]) else None


def _is_worth_reading(preview: Preview, name: str, kept: Bools, has_error: Bools) -> bool:
    """Most columns are cleared by the preview alone: each of their values has errors, and none hints at training."""
    # Counting the cells as they are spelled is far quicker than naming a class for each measurement.
    counts = pc.value_counts(preview.table.text(name)).field("counts").to_numpy()
    if len(counts) > _FEW_VALUES and counts.max() < 0.05 * counts.sum():
        return False
    cells = preview.classes(name)
    sizes, errors = (np.bincount(cells.codes, each[preview.places]) for each in (kept, has_error))
    return any(_next_to_no_errors(sizes, errors, 5 * _NEXT_TO_NONE)) or any(_hinted(name, cells.present()))


def _next_to_no_errors(sizes: Any, errors: Any, share: float) -> Bools:
    """The parts whose error rate is at most that share of the other parts'."""
    others = sizes.sum() - sizes
    return (others > 0) & (errors * others <= share * sizes * (errors.sum() - errors))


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


def _losses(rows: Labelled) -> Floats:
    """The errors of each row, where partial credit counts as part of one."""
    return rows.examples - np.nan_to_num(rows.correct).astype(float)


def _hinted(name: str, values: list[str]) -> list[str]:
    """The values that may mark training rows: train_2024, or either answer in a column such as is_test."""
    is_flag = _TRAINING.fullmatch(squashed(name)) or _NAMES_TRAINING.search(name) or names.has(name, _HELD_OUT)
    worded = [value for value in values if _TRAINING.fullmatch(squashed(value)) or _NAMES_TRAINING.search(value)]
    return [*worded, *(value for value in values if is_flag and value.lower() in YES_NO)][:_MOST_HINTED]


def _training_rows(name: str, parts: Classes, rows: Labelled) -> Concern | None:
    values = parts.present()
    # Among other words, a train is a vehicle.
    is_split = len(values) == 2 or parts.blank.any() or any(map(_SPLIT.match, [name, *values]))

    def is_training(value: str) -> bool:
        if _TRAINING.fullmatch(squashed(name)):
            return YES_NO.get(value.lower(), False)
        is_plain = is_split and _TRAINING.fullmatch(squashed(value))
        return bool(is_plain) or _has_far_fewer_errors(parts.where_named(value), rows)

    training = next(filter(is_training, _hinted(name, values)), None)
    if training is None:
        return None
    trained = parts.where_named(training)
    others = sorted((value for value in values if value != training), key=lambda value: "test" not in value)
    return doubt(
        "unseen",
        f"{trained.sum():,} rows have {training!r} in {name!r}. {_HARM_OF_TRAINING}",
        *_keep_only(name, others),
        *([] if len(others) == 1 or trained.all() else [_leave_out(name, training)]),
    )


def _has_far_fewer_errors(part: Bools, rows: Labelled) -> bool:
    wrong = _losses(rows)
    foreseen = errors_foreseen(part, rows.scores, rows.examples, wrong)
    return foreseen[part].sum() >= 2 * wrong[part].sum() + _MANY_FORESEEN


def _training_paths(preview: Preview, name: str, rows: Labelled) -> Concern | None:
    """Ids and paths such as train_17 or data/train/1.jpg, which have no value in common to go by."""
    trained = pc.match_substring_regex(preview.whole.text(name), _TRAINING_PATH).to_numpy()[rows.kept]
    if not _has_far_fewer_errors(trained, rows):
        return None
    changes = {"fields": {"trained": f"contains({preview.expression(name)}, 'train')"}, "where": {"trained!=": "true"}}
    text = f"{trained.sum():,} rows have 'train' within {name!r}, and far fewer errors. {_HARM_OF_TRAINING}"
    return doubt("unseen", text, Remedy("Keep all the others", changes))


def _block_with_no_error(name: str, parts: Classes, rows: Labelled, is_group: bool) -> Concern | None:
    """The block may be spread over several values, such as the batches that nobody has reviewed yet."""
    wrong = _losses(rows)
    sizes, errors = np.bincount(parts.codes, rows.examples), np.bincount(parts.codes, wrong)
    clean = _next_to_no_errors(sizes, errors, _NEXT_TO_NONE) & (sizes >= _SMALLEST_PART)
    mixed = [parts.names[code] for code in np.argsort(-sizes) if 0 < errors[code] < sizes[code] and not clean[code]]
    # A group may well be easy, and a column may restate the outcome. Then only rows that wait for a label count.
    if is_group or (not mixed and sizes[(errors == 0) & (sizes < _FEWEST_ELSEWHERE)].sum() < errors.sum()):
        clean &= [may_be_gap(value) and not is_null(value) for value in parts.names[: len(sizes)]]
    if errors.sum() < _FEWEST_ELSEWHERE or not clean.any():
        return None

    foreseen = np.bincount(parts.codes, errors_foreseen(clean[parts.codes], rows.scores, rows.examples, wrong))
    # The rows of a cluster may all be right together.
    clusters = rows.collection.clusters
    rows_per_cluster = len(wrong) / len(clusters.names) if clusters else 1
    block = _beyond_luck(clean * foreseen / rows_per_cluster, sizes, errors, foreseen)
    if sizes[block].sum() < _LARGE_BLOCK:
        return None

    values = [parts.names[code] for code in np.flatnonzero(block)]
    found = f"Only {errors[block].sum():,.0f}" if errors[block].any() else "None"
    which = listed(values, 3) if any(values) else "a blank"
    text = (
        f"{found} of the {sizes[block].sum():,.0f} rows with {which} in {name!r} came out wrong, where the other rows "
        f"suggest about {foreseen[block].sum():,.0f}. Their labels may be the model's own answers, or it may have been "
        "trained on them. Review those rows, or leave them out."
    )
    remedies = _keep_only(name, mixed) if np.count_nonzero(sizes) <= 10 else []
    is_one_other = np.count_nonzero(sizes) == 2 and mixed
    if len(values) == 1 and not is_one_other:
        remedies.insert(0, _leave_out(name, values[0]))
    return doubt("true-labels", text, *remedies)


def _beyond_luck(missing: Any, sizes: Any, errors: Any, foreseen: Any) -> Bools:
    """Finds the parts that lack too many errors for luck, alone or else together. `missing` is how many each lacks."""
    missing = missing * (errors <= _NEXT_TO_NONE * foreseen)
    if (alone := (missing >= _MANY_FORESEEN) & (sizes >= _LARGE_BLOCK)).any():
        return alone
    # Among many parts some have no error by luck, and more so where the others differ, as in a log that got worse.
    others = (errors > 0) & (foreseen > 0)
    luck = 1 + np.log(len(errors))
    excess = missing * np.quantile(errors[others] / foreseen[others], 0.1) - luck
    return (excess > 0) & (excess.clip(0).sum() >= _MANY_FORESEEN)
