"""The wrong answers that a threshold accepts: the rows themselves, and what they have in common."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selective.core.arrays import Bools
from selective.core.classes import Classes
from selective.core.decisions import Decision, reaches
from selective.diagnostics.patterns import Answered, Pattern, pair_patterns, quarters, standing_out, value_patterns
from selective.diagnostics.regions import Region
from selective.export.csv_text import csv_bytes
from selective.inputs.dataset import Dataset
from selective.inputs.guessing.preview import Preview
from selective.tables import names
from selective.tables.cells import parse_classes, parse_numbers
from selective.tables.names import Hint
from selective.tables.table import unique_names
from selective.wording import patterns as wording

_MOST_COLUMNS_SEARCHED = 40
# With more values than this, numbers are measurements, and text may point at one person or document.
_FEW_VALUES = 50
_ROWS_PER_VALUE = 10
_FEWEST_ERRORS_REPORTED = 5


@dataclass(frozen=True, kw_only=True)
class InCommon:
    errors: int
    # With a judge, only the answers that have a true label.
    answered: int
    patterns: list[Pattern]
    # Those that describe many rows and point at none.
    shareable: list[Pattern]


class _Search(NamedTuple):
    found: list[Pattern]
    # Whether the values searched are too few to point at rows.
    is_coarse: bool


def in_common(dataset: Dataset, threshold: float) -> InCommon:
    """Every threshold in this file is in the user's units."""
    chosen = _answered(dataset, threshold)
    labelled = dataset.labelled
    rows = Answered(labelled.examples[chosen], labelled.errors[chosen], _one_per_cluster(dataset, chosen))
    searches = list(_searches(dataset, chosen, rows)) if rows.errors.any() else []
    found = standing_out([search.found for search in searches])
    coarse = {pattern for search in searches if search.is_coarse for pattern in search.found}
    shareable = [each for each in found if each in coarse and each.errors >= _FEWEST_ERRORS_REPORTED]
    errors, answered = int(rows.errors.sum()), int(rows.examples.sum())
    return InCommon(errors=errors, answered=answered, patterns=found, shareable=shareable)


def main_region(regions: list[Region]) -> Region | None:
    """The rise most worth explaining."""
    return max(regions, key=lambda region: (region.significant, region.accepted_start), default=None)


def report_lines(dataset: Dataset, regions: list[Region]) -> list[str]:
    """What the errors above the main rise have in common, with no value that points at a row. Often nothing."""
    if (region := main_region(regions)) is None or not (common := in_common(dataset, region.start)).shareable:
        return []
    return [
        wording.counted(common.errors, common.answered, region.start, dataset.sample),
        *(wording.described(pattern, common.errors, common.answered) for pattern in common.shareable),
        wording.DESCRIPTIVE,
    ]


def mistakes(dataset: Dataset, decision: Decision) -> list[tuple[str | None, str, int]]:
    """A rule's wrong answers, as the true class, the answer and their count, commonest first.

    Empty if the answers have no classes, or so many that one could point at a row.
    """
    labelled, columns = dataset.labelled, dataset.columns
    if (answers := labelled.predictions) is None:
        return []
    answers = answers.renamed(columns.same_class)
    labels = dataset.classes(columns.label).renamed(columns.same_class) if columns.label else None
    most_names = max(len(answers.names), len(labels.names) if labels else 0)
    if most_names * _ROWS_PER_VALUE > len(labelled.scores):
        return []
    errors = labelled.errors
    wrong = np.flatnonzero(decision.answers(labelled.scores, dataset.row_groups) & (errors > 0))
    truths = labels.codes[wrong] if labels else np.zeros(len(wrong), np.int64)
    pairs, places = np.unique([truths, answers.codes[wrong]], axis=1, return_inverse=True)
    counts = np.bincount(places.ravel(), errors[wrong])
    return [
        (labels.names[pairs[0, each]] if labels else None, answers.names[pairs[1, each]], int(counts[each]))
        for each in np.argsort(-counts, kind="stable")
    ]


def wrong_rows(dataset: Dataset, threshold: float, most: int | None = None) -> tuple[pa.Table, int]:
    """The rows with an error, most confident first, as the file shows them; and how many there are in all."""
    labelled, table, columns = dataset.labelled, dataset.table, dataset.columns
    wrong = np.flatnonzero(_answered(dataset, threshold) & (labelled.errors > 0))
    total = len(wrong)
    doubt = -dataset.counts.flip(labelled.scores[wrong])
    if most is not None and total > most:
        last = np.partition(doubt, most - 1)[most - 1]
        ahead = np.flatnonzero(doubt < last)
        kept = np.union1d(ahead, np.flatnonzero(doubt == last)[: most - len(ahead)])
        wrong, doubt = wrong[kept], doubt[kept]
    part = table.take(np.flatnonzero(labelled.kept)[wrong] if not labelled.kept.all() else wrong)
    made = {table.unit: pa.array(part.lines)}
    if not columns.score:
        made["→ score"] = pa.array(labelled.scores[wrong])
    if labelled.predictions is not None and not columns.prediction:
        made["→ prediction"] = pa.array(labelled.predictions.names).take(labelled.predictions.codes[wrong])
    # The file's columns keep their names, and ours give way.
    headers = unique_names([*part.names, *made])
    listed = pa.table([*made.values(), *map(part.text, part.names)], [*headers[len(part.names) :], *part.names])
    return listed.take(np.argsort(doubt, kind="stable")), total


def wrong_rows_csv(dataset: Dataset, threshold: float) -> bytes:
    return csv_bytes(wrong_rows(dataset, threshold)[0])


def _answered(dataset: Dataset, threshold: float) -> Bools:
    reached = reaches(dataset.labelled.scores, threshold, dataset.counts.comparison)
    return reached & ~np.isnan(dataset.labelled.correct) if dataset.columns.judge else reached


def _one_per_cluster(dataset: Dataset, chosen: Bools) -> Bools | slice:
    """Rows of one cluster go wrong together, which would make their values look significant."""
    if (clusters := dataset.labelled.collection.clusters) is None:
        return slice(None)
    codes = clusters.codes[chosen]
    order = np.random.default_rng(0).permutation(len(codes))
    picks = np.full(len(clusters.names), -1)
    picks[codes[order]] = order
    return np.isin(np.arange(len(codes)), picks, kind="table")


def _searches(dataset: Dataset, chosen: Bools, rows: Answered) -> Iterator[_Search]:
    table, columns, predictions = dataset.table, dataset.columns, dataset.labelled.predictions
    in_table = dataset.labelled.kept.copy()
    in_table[dataset.labelled.kept] = chosen

    def classes(name: str) -> Classes:
        return parse_classes(table.cells[name].filter(in_table))

    if predictions is not None:
        answers = predictions.select(chosen)
        coarse = len(answers.names) * _ROWS_PER_VALUE <= len(chosen)
        if columns.label and not columns.positive_only:
            labels = classes(columns.label)
            coarse &= len(labels.names) * _ROWS_PER_VALUE <= len(chosen)
            yield _Search(pair_patterns(labels, answers, rows), coarse)
        else:
            yield _Search(value_patterns(columns.prediction or "prediction", answers, rows), coarse)
    preview = Preview(table)
    spare = [
        name for name in preview.spare(columns) if name not in dataset.other_scores and _may_explain(preview, name)
    ]
    for name in spare[:_MOST_COLUMNS_SEARCHED]:
        distinct = len(preview.classes(name).names)
        is_id = names.identifier(name) > Hint.NONE
        numeric = np.isfinite(preview.numbers(name)).sum() > 0.9 * (~preview.classes(name).blank).sum()
        if numeric and not is_id and (distinct > _FEW_VALUES or (distinct > 10 and preview.is_fractional(name))):
            ranges = quarters(parse_numbers(table.cells[name].filter(in_table), table.decimal))
            yield _Search([replace(found, is_range=True) for found in value_patterns(name, ranges, rows)], True)
        elif distinct <= max(_FEW_VALUES, 0.9 * len(preview.table)):
            values = classes(name)
            few = max(distinct, len(values.names)) <= min(_FEW_VALUES, len(chosen) / _ROWS_PER_VALUE)
            short = max(map(len, values.names)) <= wording.LONGEST_VALUE
            yield _Search(value_patterns(name, values, rows), few and short and not is_id)


def _may_explain(preview: Preview, name: str) -> bool:
    """Another grade would only repeat which answers are wrong."""
    is_grade = names.grade(name) >= Hint.CLEAR or names.is_judge(name)
    return not is_grade and not preview.is_list(name) and len(preview.classes(name).names) > 1
