"""The rows that triage and monitoring can use."""

from selective.core.errors import InputError
from selective.core.triage.counts import BinaryCounts, count_classes
from selective.inputs.columns import Columns
from selective.inputs.dataset import Dataset
from selective.wording.numbers import listed, plural

_OTHER_EVIDENCE = {
    "credit": "partial credit",
    "loss": "partial credit",
    "weight": "weights",
    "cluster": "clusters",
    "judge": "a judge's grades",
}


def require_plain_rows(columns: Columns, job: str) -> None:
    for role, kind in _OTHER_EVIDENCE.items():
        if name := getattr(columns, role):
            raise InputError(
                f"{job} needs independent, unweighted rows with true labels, so it cannot use {kind} ({name!r})."
            )


def binary_counts(dataset: Dataset) -> BinaryCounts:
    """Of a dataset that was read for its positive class."""
    require_plain_rows(dataset.columns, "Triage")
    rows = dataset.labelled
    return count_classes(rows.scores, rows.correct, rows.counts)


def describe_binary(dataset: Dataset) -> str:
    """How such a dataset was read, in the words of triage."""
    counts, table, left_out = dataset.counts, dataset.table, dataset.labelled.left_out
    sheet = f" from the sheet {table.sheet!r}" if table.sheet else ""
    size = f"Read {plural(counts.rows, 'row')}{sheet}, {counts.rows - counts.total_errors:,} positive"
    return " ".join(
        [size + f", {left_out:,} left out" * bool(left_out) + ".", describe_classes(dataset.columns), *table.notes]
    )


def describe_classes(columns: Columns) -> str:
    source = f"{'the logits in ' * bool(columns.logits)}{listed(columns.per_class, 3)}"
    score = repr(columns.score) if columns.score else f"its probability, from {source}"
    return f"Positive is {columns.positive_class!r} in {columns.label!r}, and the score is {score}."
