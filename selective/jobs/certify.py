"""Certify a file: get its rows or its candidates' rows, hand them to the core, and record where they came from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.certifying import certify, certify_best
from selective.core.classes import loose_identity
from selective.core.concerns import Question, supply
from selective.core.costs import Prices, checked_target
from selective.core.guarantee import Guarantee
from selective.core.kinds import AnyFdrCertificate, Promise, kind_for
from selective.core.samples.counts import Counts, count_rows
from selective.core.samples.ranking import FEWEST_ROWS
from selective.core.sheet import Unfinished
from selective.inputs.dataset import Dataset, Purpose, dataset_of
from selective.inputs.sides import open_file
from selective.jobs.candidates import Entrants, Lineup, entrants_in
from selective.jobs.request import Settings, TargetRequest
from selective.tables.cells import parse_classes
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording.sheets import next_step

Kind = TypeVar("Kind", bound=Guarantee, covariant=True)
Found = TypeVar("Found", bound=Guarantee)
FdrKind = TypeVar("FdrKind", bound=FdrCertificate)
_RARE_SHARE = 0.25
_FEWEST_RARE_ROWS = 10
_FIRST_ROWS = 2000
# A slider asks again and again about the same dataset. An entry goes when its dataset does.
_rare_rows: WeakKeyDictionary[Dataset, Counts | None] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class CertifyRequest(Lineup, TargetRequest):
    promise: Promise = "each"
    cost_wrong: float | None = None
    cost_review: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_fitting(self.reading.columns)
        checked_target(self.epsilon, self.cost_wrong, self.cost_review)
        kind_for(self.promise)
        if self.promise == "overall" and not self.reading.columns.grouped:
            raise Question("One promise over all groups needs the groups.", supply("group", "Name their column"))

    @property
    def kind(self) -> type[AnyFdrCertificate]:
        """The kind of the result, whatever the rows turn out to hold."""
        return kind_for(self.promise) if self.reading.columns.grouped else Certificate

    @property
    def prices(self) -> Prices | None:
        target = checked_target(self.epsilon, self.cost_wrong, self.cost_review)
        return target if isinstance(target, Prices) else None


@dataclass(frozen=True, eq=False)
class Certified(Generic[Kind]):
    certificate: Kind
    # The rows that it rests on.
    dataset: Dataset
    # How to get every candidate's rows, if this one was chosen among several.
    candidates: Entrants = field(default_factory=dict)

    def with_note(self, note: str | None) -> Self:
        return replace(self, certificate=self.certificate.with_note(note))


def certify_data(request: CertifyRequest, data: Any, progress: Progress = no_progress) -> Certified[AnyFdrCertificate]:
    file = open_file(data, request.reading.options, progress)
    columns = request.reading.columns
    if request.compares:
        return certify_entrants(entrants_in(file, columns, request), request.settings, request.prices)
    dataset = dataset_of(file, columns, Purpose(within_groups=request.kind.claims_within_groups))
    return certify_dataset(request.kind, dataset, request.settings, request.prices)


def certify_dataset(
    kind: type[FdrKind], dataset: Dataset, settings: Settings, prices: Prices | None = None
) -> Certified[FdrKind]:
    design = dataset.design
    if design and design.left and sum(design.sizes) >= FEWEST_ROWS and not kind.has_enough(dataset):
        raise Unfinished(f"One promise over all groups needs {FEWEST_ROWS} rows. {next_step(design, False)}", design)
    return with_provenance(*certify(kind, dataset, prices or settings.epsilon, settings.delta, settings.method))


def certify_entrants(entrants: Entrants, settings: Settings, prices: Prices | None = None) -> Certified[Certificate]:
    certificate, dataset = certify_best(entrants, prices or settings.epsilon, settings.delta, settings.method)

    def rows_behind(read: Callable[[], Dataset], result: Certificate) -> Dataset:
        return read().among(len(entrants)).at_look(result.design)

    candidates = {name: partial(rows_behind, read, certificate.candidates[name]) for name, read in entrants.items()}
    return replace(with_provenance(certificate, dataset), candidates=candidates)


def with_provenance(certificate: Found, dataset: Dataset) -> Certified[Found]:
    """Adds the dataset's warnings, and all that the rule needs to read other files."""
    if certificate.certified:
        dataset = dataset.fit_to_certify()
    has_one_threshold = certificate.certified and not (dataset.columns.grouped or dataset.for_triage)
    missed = missed_rare_class(dataset, *certificate.decision().cuts) if has_one_threshold else None
    provenance = replace(dataset.provenance, missed_class=missed)
    return Certified(replace(certificate, warnings=dataset.warnings, provenance=provenance), dataset)


def missed_rare_class(dataset: Dataset, threshold: float) -> tuple[int, int] | None:
    """If most rows of a rare class are answered as the other, returns how many those are, and of how many."""
    if dataset not in _rare_rows:
        _rare_rows[dataset] = None if dataset.sample.evidence else _rare_class(dataset)
    if (rare := _rare_rows[dataset]) is None:
        return None
    missed, _ = rare.at(rare.flip(threshold))
    return (missed, rare.rows) if 2 * missed > rare.rows else None


def _rare_class(dataset: Dataset) -> Counts | None:
    """Finds the rows of a binary model's rare class, which are wrong where it gives the other."""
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
        if _FEWEST_RARE_ROWS <= own.sum() < _RARE_SHARE * dataset.counts.rows:
            kept = own > 0
            sizes = None if rows.counts is None else own[kept]
            return count_rows(rows.scores[kept], said[kept], sizes, dataset.counts.lower_is_better)
    return None
