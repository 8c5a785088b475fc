"""Certify one threshold, one for each group, or the best of several candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.certifying import certify_candidates, certify_sample
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, certify_each
from selective.core.guarantee import AnyCertificate
from selective.inputs.dataset import Dataset, OpenFile, open_file
from selective.inputs.rare_class import missed_rare_class
from selective.jobs.candidates import DIRECTIONS, as_rivals, model_candidates, score_candidates
from selective.jobs.request import Settings, TargetRequest
from selective.tables.reading import no_progress
from selective.tables.source import Progress

Kind = TypeVar("Kind", bound=AnyCertificate, covariant=True)


@dataclass(frozen=True, kw_only=True)
class CertifyRequest(TargetRequest):
    # Score columns to compare, and for any of them whether "lower" or "higher" is better.
    candidates: Sequence[str] | None = None
    directions: Mapping[str, str] | None = None
    # The column that names the models to compare.
    model: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        columns = self.reading.columns
        if self.candidates is not None and self.model:
            raise InputError("Compare scores or models, not both.")
        if self.compares and columns.grouped:
            raise InputError("Candidates are compared with one threshold each, so leave out the grouping.")
        if self.candidates is not None and columns.score:
            raise Question("The candidates are the scores.", Remedy("Name no other", {"score": None}))
        if self.directions and self.candidates is None:
            lower = Remedy("If lower is better in the one score", {"lower_is_better": True, "directions": None})
            raise Question("Directions are for candidates.", supply("candidates", "Name them"), lower)
        if not set((self.directions or {}).values()) <= set(DIRECTIONS):
            raise InputError('A direction is "lower" or "higher", whichever is better.')

    @property
    def compares(self) -> bool:
        return self.candidates is not None or bool(self.model)


@dataclass(frozen=True, eq=False)
class Certified(Generic[Kind]):
    certificate: Kind
    dataset: Dataset
    # Every candidate's rows, if this one was chosen among several.
    candidates: Mapping[str, Dataset] = field(default_factory=dict)


def certify_data(request: CertifyRequest, data: Any, progress: Progress = no_progress) -> Certified[FdrCertificate]:
    file = open_file(data, request.reading.options, progress)
    if request.compares:
        return certify_best_of(as_rivals(candidates_in(file, request)), request.settings)
    dataset = file.labelled(request.reading.columns)
    return (certify_per_group if dataset.columns.grouped else certify_overall)(dataset, request.settings)


def candidates_in(file: OpenFile, request: CertifyRequest) -> dict[str, Dataset]:
    if request.model:
        return model_candidates(file, request.reading.columns, request.model)
    return score_candidates(file, request.reading.columns, request.candidates or (), request.directions or {})


def certify_overall(dataset: Dataset, settings: Settings) -> Certified[Certificate]:
    epsilon, delta, method = settings
    return _one_threshold(certify_sample(dataset.sample, epsilon, delta / dataset.rivals, method), dataset, delta)


def certify_per_group(dataset: Dataset, settings: Settings) -> Certified[GroupCertificate]:
    epsilon, delta, method = settings
    return recorded(certify_each(dataset.groups, epsilon, delta / dataset.rivals, method), dataset, delta)


def certify_best_of(rivals: Mapping[str, Dataset], settings: Settings) -> Certified[Certificate]:
    """`rivals` come from `as_rivals`."""
    certificate = certify_candidates({name: each.sample for name, each in rivals.items()}, *settings)
    assert certificate.chosen is not None
    return replace(_one_threshold(certificate, rivals[certificate.chosen], settings.delta), candidates=rivals)


def _one_threshold(certificate: Certificate, dataset: Dataset, delta: float) -> Certified[Certificate]:
    threshold = certificate.threshold
    return recorded(certificate, dataset, delta, None if threshold is None else missed_rare_class(dataset, threshold))


def recorded(certificate: Any, dataset: Dataset, delta: float, missed: tuple[int, int] | None = None) -> Certified[Any]:
    """With the whole δ, the dataset's warnings, and all that the rule needs to read other files."""
    provenance = replace(dataset.provenance, missed_class=missed)
    certificate = replace(certificate, delta=float(delta), warnings=dataset.warnings, provenance=provenance)
    return Certified(certificate, dataset)
