"""A dataset's class probabilities as one matrix, for label sets."""

from typing import NamedTuple

import numpy as np

from selective.core.arrays import Floats, Ints
from selective.core.classes import class_identity
from selective.inputs.dataset import Dataset
from selective.inputs.scoring import class_probabilities, class_values

_MOST_ROWS, _MOST_CELLS = 50_000, 10_000_000


class ClassMatrix(NamedTuple):
    probabilities: Floats
    # Indices into `names`; −1 for a label that has no column.
    labels: Ints
    names: list[str]


def has_class_matrix(dataset: Dataset) -> bool:
    columns, plain = dataset.columns, dataset.sample.evidence is None
    return bool(columns.per_class and columns.label and not columns.count and plain and dataset.counts.rows > 1)


def class_matrix(dataset: Dataset) -> ClassMatrix:
    """A large file is cut to a seeded random sample of its rows."""
    columns, names = dataset.columns, list(dataset.columns.classes)
    assert columns.label is not None
    rows = len(dataset.labelled.scores)
    size = min(rows, _MOST_ROWS, _MOST_CELLS // len(names))
    chosen = np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
    table = dataset.table.take(np.flatnonzero(dataset.labelled.kept)[chosen])
    probabilities = class_probabilities(class_values(table, columns.per_class, len(names)), bool(columns.logits))
    labels, position = (
        dataset.classes(columns.label).select(chosen).renamed(columns.same_class),
        {class_identity(columns.same_class.get(name, name)): index for index, name in enumerate(names)},
    )
    return ClassMatrix(
        probabilities, labels.where([position.get(class_identity(name), -1) for name in labels.names]), names
    )
