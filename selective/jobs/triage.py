"""From a binary model's file to its triage certificate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from selective.core.errors import InputError
from selective.core.triage.certificate import TriageCertificate, certify_zones
from selective.core.triage.counts import BinaryCounts, ClaimName
from selective.inputs.concerns import Concern
from selective.inputs.dataset import Dataset
from selective.jobs.certify import recorded
from selective.jobs.opening import Reading, open_file
from selective.jobs.triage_rows import binary_counts, require_plain_rows
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording import triage as wording


class BinaryRows(NamedTuple):
    dataset: Dataset
    counts: BinaryCounts


def open_binary(data: Any, reading: Reading, progress: Progress = no_progress) -> BinaryRows:
    given = reading.columns
    require_plain_rows(given, "Triage")
    if given.lower_is_better:
        raise InputError(
            "Triage needs a score that rises with the positive class. "
            "If this one falls, make the other class the positive one with --positive-class."
        )
    if given.grouped:
        raise InputError("Triage has one pair of thresholds for all rows. For one group's, keep its rows with --where.")
    if given.correct or given.wrong:
        raise InputError("Triage needs each row's true class, not whether an answer was right. Name it with --label.")
    # With its direction stated, a named score keeps its own units.
    columns = replace(given, positive_only=True, lower_is_better=False if given.score else None)
    return _counted(open_file(data, reading.options, progress).labelled(columns))


def as_binary(dataset: Dataset, positive_class: str | None = None, chosen_on_these_rows: bool = False) -> BinaryRows:
    """A dataset that was read for answering or abstaining, read again for its positive class."""
    require_plain_rows(dataset.columns, "Triage")
    columns = dataset.columns
    if not (columns.per_class or columns.positive_only or positive_class):
        raise InputError(wording.NOT_BINARY)
    if len(columns.classes) > 2 and not (positive_class or columns.positive_class):
        raise InputError(f"These rows have {len(columns.classes):,} classes. Choose one to set against all the others.")
    binary = replace(dataset, columns=replace(columns, group=None)).binary(positive_class)
    reused = [Concern(wording.WINNER_REUSED)] * chosen_on_these_rows
    return _counted(replace(binary, concerns=(*binary.concerns, *reused)))


def class_choices(dataset: Dataset) -> Sequence[str]:
    """The classes that could be the positive one."""
    columns = dataset.columns
    if dataset.sample.evidence:
        return ()
    if columns.classes or not columns.label:
        return columns.classes
    return labels if len(labels := dataset.classes(columns.label).present()) == 2 else ()


def _counted(dataset: Dataset) -> BinaryRows:
    counts = binary_counts(dataset)
    return BinaryRows(replace(dataset, concerns=(*dataset.concerns, *map(Concern, wording.cautions(counts)))), counts)


def certify_binary(rows: BinaryRows, targets: Mapping[ClaimName, float], delta: float) -> TriageCertificate:
    return recorded(certify_zones(rows.counts, targets, delta), rows.dataset)
