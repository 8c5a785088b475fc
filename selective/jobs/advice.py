"""What a user should know about a result, although nothing is wrong with it."""

from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from selective.core.certificate import Certificate
from selective.core.classes import loose_identity
from selective.core.concerns import Remedy
from selective.core.reading import Columns
from selective.core.samples.counts import Counts, count_rows
from selective.inputs.dataset import Dataset
from selective.jobs.certify import Certified
from selective.tables.cells import parse_classes
from selective.wording.numbers import listed
from selective.wording.triage import rare_class_missed


class Advice(NamedTuple):
    """Each front end adds its own way to follow the topic up. The text can hold users' text."""

    topic: Literal["triage", "scores"]
    text: str


def advice_on(certified: Certified[Any], triage: str) -> list[Advice]:
    """`triage` is what the front end calls it. A choice among groups or candidates needs no advice."""
    certificate, dataset = certified.certificate, certified.dataset
    if dataset.columns.grouped:
        return []
    found = []
    if missed := missed_rare_class(dataset, certificate, triage):
        found.append(Advice("triage", missed))
    if dataset.other_scores and not certified.candidates:
        found.append(Advice("scores", f"The file has other plausible scores: {listed(dataset.other_scores, 5)}."))
    return found


def mend_reversed(columns: Columns) -> Remedy | None:
    """What to change in a complete reading whose confident rows are the wrong ones, if anything can be."""
    if columns.score:
        lower = not columns.lower_is_better
        return Remedy(f"{'Lower' if lower else 'Higher'} scores are better", {"lower_is_better": lower})
    if len(columns.classes) != 2 or columns.prediction or not columns.compares_labels:
        return None
    first, second = columns.classes
    if len(columns.per_class) == 1 and columns.positive_class is not None:
        return Remedy(f"{columns.per_class[0]!r} is for the class {first!r}", {"positive_class": first})
    return Remedy("The two classes are the other way round", {"classes": (second, first)})


_RARE_SHARE = 0.25
_FEWEST_ROWS = 10
_FIRST_ROWS = 2000


class _RareClass(NamedTuple):
    name: str
    # Its own rows, wrong where the model gives the other class.
    counts: Counts


# A slider asks again and again about the same dataset. An entry goes when its dataset does.
_found: WeakKeyDictionary[Dataset, _RareClass | None] = WeakKeyDictionary()


def missed_rare_class(dataset: Dataset, certificate: Certificate, pointer: str) -> str | None:
    """The sentence that says so, ending in `pointer`, which names triage in the caller's front end."""
    if certificate.threshold is None or certificate.evidence is not None:
        return None
    if dataset not in _found:
        _found[dataset] = _rare_class(dataset)
    if (rare := _found[dataset]) is None:
        return None
    missed, _ = rare.counts.at(rare.counts.flip(certificate.threshold))
    return rare_class_missed(rare.name, missed, rare.counts.rows, pointer) if 2 * missed > rare.counts.rows else None


def _rare_class(dataset: Dataset) -> _RareClass | None:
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
    for key, name in classes.items():
        said = rows.predictions.where([loose_identity(each) == key for each in rows.predictions.names])
        # With two classes, a row is of this one if it was rightly said to be, or wrongly said not to be.
        own = said == rows.correct if rows.counts is None else np.where(said, rows.correct, totals - rows.correct)
        if _FEWEST_ROWS <= own.sum() < _RARE_SHARE * dataset.counts.rows:
            kept = own > 0
            sizes = None if rows.counts is None else own[kept]
            return _RareClass(name, count_rows(rows.scores[kept], said[kept], sizes, dataset.counts.lower_is_better))
    return None
