"""The rare class of a binary model, which one threshold on the FDR tends to give up."""

from weakref import WeakKeyDictionary

import numpy as np

from selective.core.classes import loose_identity
from selective.core.samples.counts import Counts, count_rows
from selective.inputs.dataset import Dataset
from selective.tables.cells import parse_classes

_RARE_SHARE = 0.25
_FEWEST_ROWS = 10
_FIRST_ROWS = 2000


# A slider asks again and again about the same dataset. An entry goes when its dataset does.
_found: WeakKeyDictionary[Dataset, Counts | None] = WeakKeyDictionary()


def missed_rare_class(dataset: Dataset, threshold: float) -> tuple[int, int] | None:
    """How many of its rows are answered as the other class, and how many it has. None unless that is most of them."""
    if dataset not in _found:
        _found[dataset] = None if dataset.sample.evidence else _rare_class(dataset)
    if (rare := _found[dataset]) is None:
        return None
    missed, _ = rare.at(rare.flip(threshold))
    return (missed, rare.rows) if 2 * missed > rare.rows else None


def _rare_class(dataset: Dataset) -> Counts | None:
    """Its own rows, which are wrong where the model gives the other class."""
    rows, columns = dataset.labelled, dataset.columns
    # A column of long answers is slow to read whole, and its first rows already show that it is not binary.
    if columns.prediction and len(parse_classes(dataset.table.cells[columns.prediction][:_FIRST_ROWS]).present()) > 2:
        return None
    if rows.predictions is None or len(predicted := rows.predictions.present()) > 2:
        return None
    known = columns.classes or (dataset.classes(columns.label).present() if columns.label else ())
    classes = {loose_identity(name): name for name in (*predicted, *known)}
    if len(classes) != 2:
        return None
    totals = 1 if rows.counts is None else rows.counts
    for key in classes:
        said = rows.predictions.where([loose_identity(each) == key for each in rows.predictions.names])
        # With two classes, a row is of this one if it was rightly said to be, or wrongly said not to be.
        own = said == rows.correct if rows.counts is None else np.where(said, rows.correct, totals - rows.correct)
        if _FEWEST_ROWS <= own.sum() < _RARE_SHARE * dataset.counts.rows:
            kept = own > 0
            sizes = None if rows.counts is None else own[kept]
            return count_rows(rows.scores[kept], said[kept], sizes, dataset.counts.lower_is_better)
    return None
