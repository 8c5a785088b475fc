"""Certify one threshold, one for each group, or the best of several candidates, at a given ε or the cheapest."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, Self, TypeVar

import numpy as np

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.certifying import Depth, best_candidate, certify_sample, cheapest, may_yet_pass, merit
from selective.core.concerns import Question, supply
from selective.core.costs import Prices, checked_prices
from selective.core.groups import Promise, certify_each, checked_promise
from selective.core.guarantee import AnyCertificate
from selective.core.overall import FEWEST_ROWS, OverallCertificate, certify_together
from selective.core.sheet import SheetDesign, Unfinished
from selective.inputs.dataset import Dataset, open_file
from selective.inputs.rare_class import missed_rare_class
from selective.jobs.candidates import Entrants, Lineup, as_rivals, entrants_in
from selective.jobs.request import Settings, TargetRequest
from selective.tables.reading import no_progress
from selective.tables.source import Progress
from selective.wording.sheets import next_step

Kind = TypeVar("Kind", bound=AnyCertificate, covariant=True)
Found = TypeVar("Found", bound=AnyCertificate)


@dataclass(frozen=True, kw_only=True)
class CertifyRequest(Lineup, TargetRequest):
    promise: Promise = "each"
    cost_wrong: float | None = None
    cost_review: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_fitting(self.reading.columns)
        checked_prices(self.cost_wrong, self.cost_review, self.epsilon)
        if checked_promise(self.promise) == "overall" and not self.reading.columns.grouped:
            raise Question("One promise over all groups needs the groups.", supply("group", "Name their column"))

    @property
    def prices(self) -> Prices | None:
        return checked_prices(self.cost_wrong, self.cost_review, self.epsilon)


@dataclass(frozen=True, eq=False)
class Certified(Generic[Kind]):
    certificate: Kind
    dataset: Dataset
    # How to get every candidate's rows, if this one was chosen among several.
    candidates: Entrants = field(default_factory=dict)

    def with_note(self, note: str | None) -> Self:
        return replace(self, certificate=self.certificate.with_note(note))


# Certifies a dataset's own rows, at settings whose δ is all theirs.
Procedure = Callable[[Dataset, Settings, Depth], FdrCertificate]


def certify_data(request: CertifyRequest, data: Any, progress: Progress = no_progress) -> Certified[Any]:
    file = open_file(data, request.reading.options, progress)
    if request.compares:
        rivals = as_rivals(entrants_in(file, request.reading.columns, request))
        return certify_best_of(rivals, request.settings, request.prices)
    dataset = file.labelled(request.reading.columns)
    if dataset.columns.grouped:
        return certify_per_group(dataset, request.settings, request.promise, request.prices)
    return certify_single(dataset, request.settings, request.prices)


def certify_single(dataset: Dataset, settings: Settings, prices: Prices | None = None) -> Certified[Certificate]:
    """One threshold for all rows."""
    return _one_threshold(*_searched(_single, dataset, settings, prices, "full"), settings.delta)


def certify_per_group(
    dataset: Dataset, settings: Settings, promise: Promise = "each", prices: Prices | None = None
) -> Certified[Any]:
    together = promise == "overall" and dataset.row_groups is not None and np.ptp(dataset.row_groups.codes) > 0
    if (
        together
        and (design := dataset.design)
        and design.left
        and dataset.counts.rows < FEWEST_ROWS <= sum(design.sizes)
    ):
        raise Unfinished(f"One promise over all groups needs {FEWEST_ROWS} rows. {next_step(design, False)}", design)
    return recorded(*_searched(_together if together else _each, dataset, settings, prices, "brief"), settings.delta)


def certify_best_of(rivals: Entrants, settings: Settings, prices: Prices | None = None) -> Certified[Certificate]:
    """`rivals` come from `as_rivals`. Only the best one's rows so far are held."""
    each: dict[str, Certificate] = {}
    best: tuple[Certificate, Dataset] | None = None
    for name, read in rivals.items():
        found = _searched(_single, read(), settings, prices, "brief")
        each[name] = found[0]
        best = found if best is None or merit(found[0]) > merit(best[0]) else best
        del found
    assert best is not None
    certificate = best_candidate(each, settings.delta)
    if certificate.design:
        hopeful = any(part.design and part.design.hopeful for part in each.values())
        certificate = replace(certificate, design=replace(certificate.design, hopeful=hopeful))
    looks = {name: partial(_look_behind, read, each[name]) for name, read in rivals.items()}
    return replace(_one_threshold(certificate, best[1], settings.delta), candidates=looks)


def _single(dataset: Dataset, settings: Settings, advice: Depth) -> Certificate:
    return certify_sample(dataset.sample, *settings, advice=advice)


def _each(dataset: Dataset, settings: Settings, advice: Depth) -> FdrCertificate:
    return _covering_the_rest(certify_each(dataset.groups, *settings, advise=advice != "none"), dataset)


def _together(dataset: Dataset, settings: Settings, advice: Depth) -> FdrCertificate:
    return _covering_the_rest(certify_together(dataset.ranking, *settings, advice=advice), dataset)


def _covering_the_rest(certificate: FdrCertificate, dataset: Dataset) -> FdrCertificate:
    found = with_the_rest(certificate, dataset)
    if found.unlabelled or found.pool_share < 1:
        return replace(found, coverage=found.share_answered(found.accepted))
    return found


def _searched(
    procedure: Procedure, dataset: Dataset, settings: Settings, prices: Prices | None, advice: Depth
) -> tuple[Any, Dataset]:
    """The best look at the best ε, with the share of δ that the dataset has as a candidate; and that look's rows."""
    fewest = FEWEST_ROWS if procedure is _together else 0

    def certify_at(epsilon: float, delta: float) -> FdrCertificate:
        own = Settings(epsilon, delta / (dataset.shares // dataset.rivals), settings.method)
        found, look = best_look(
            dataset, lambda look: procedure(look, own, advice if look is dataset and not prices else "none"), fewest
        )
        return replace(found, design=_outlook(found, look) if not prices else look.design)

    delta = settings.delta / dataset.rivals
    if prices is None:
        certificate = replace(certify_at(settings.epsilon, delta), delta=delta)
    else:
        certificate = cheapest(certify_at, dataset.sample, prices, delta)
        if certificate.costs and dataset.design and dataset.design.cut is not None:
            certificate = replace(certificate, costs=replace(certificate.costs, answer_everything=None))
    return certificate, _look_behind(lambda: dataset, certificate)


def _look_behind(read: Callable[[], Dataset], certificate: AnyCertificate) -> Dataset:
    dataset, design = read(), certificate.design
    return next(
        (each for each in dataset.earlier_looks if each.design and design and each.design.look == design.look), dataset
    )


def best_look(dataset: Dataset, certify: Callable[[Dataset], Found], fewest: int = 0) -> tuple[Found, Dataset]:
    """The claims of all looks at a sheet hold together, so the one that answers most is kept: in a tie, the later."""
    if not dataset.earlier_looks:
        return certify(dataset), dataset

    def answered(found: tuple[Found, Dataset]) -> int:
        certificate = found[0]
        return (
            int(certificate.decision().answers(dataset.rows.scores, dataset.row_groups).sum())
            if certificate.certified
            else 0
        )

    looks = [dataset, *(look for look in reversed(dataset.earlier_looks) if len(look.rows.scores) >= fewest)]
    return max(((certify(look), look) for look in looks), key=answered)


def _outlook(certificate: FdrCertificate, look: Dataset) -> SheetDesign | None:
    """A sheet's design, which says after a refusal whether its remaining rounds are worth labelling."""
    design = look.design
    if not design or not design.left or certificate.certified:
        return design
    if isinstance(certificate, Certificate):
        refusals = [(certificate, look.sample)]
    else:
        samples = [look.ranking.certifying] if isinstance(certificate, OverallCertificate) else look.groups.values()
        refusals = list(zip(certificate.parts.values(), samples, strict=True))
    growth = sum(design.sizes) / sum(design.sizes[: design.look])
    return replace(design, hopeful=any(may_yet_pass(refusal, sample, growth) for refusal, sample in refusals))


def with_the_rest(certificate: Found, dataset: Dataset) -> Found:
    """With what its coverage counts beside the labelled rows."""
    rows = dataset.rows
    return replace(
        certificate,
        unlabelled=0 if rows.unlabelled is None else len(rows.unlabelled),
        unlabelled_answered=dataset.unlabelled_answered(certificate.decision()),
        pool_share=float(rows.pool_share),
    )


def _one_threshold(certificate: Certificate, dataset: Dataset, delta: float) -> Certified[Certificate]:
    threshold = certificate.threshold
    return recorded(certificate, dataset, delta, None if threshold is None else missed_rare_class(dataset, threshold))


def recorded(certificate: Any, dataset: Dataset, delta: float, missed: tuple[int, int] | None = None) -> Certified[Any]:
    """With the whole δ, the dataset's warnings, and all that the rule needs to read other files."""
    dataset = dataset.fit_to_certify() if certificate.certified else dataset
    provenance = replace(dataset.provenance, missed_class=missed)
    certificate = replace(certificate, delta=float(delta), warnings=dataset.warnings, provenance=provenance)
    return Certified(certificate, dataset)
