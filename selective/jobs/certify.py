"""Certify one threshold, one for each group, or the best of several candidates."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from selective.core.certificate import Certificate, FdrCertificate
from selective.core.certifying import best_candidate, certify_sample, may_yet_pass
from selective.core.concerns import Question, Remedy, supply
from selective.core.errors import InputError
from selective.core.groups import GroupCertificate, certify_each
from selective.core.guarantee import AnyCertificate
from selective.core.samples.units import Sample
from selective.inputs.dataset import Dataset, OpenFile, open_file
from selective.inputs.rare_class import missed_rare_class
from selective.jobs.candidates import DIRECTIONS, as_rivals, model_candidates, score_candidates
from selective.jobs.request import Settings, TargetRequest
from selective.tables.reading import no_progress
from selective.tables.source import Progress

Kind = TypeVar("Kind", bound=AnyCertificate, covariant=True)
Found = TypeVar("Found", bound=AnyCertificate)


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

    def with_note(self, note: str | None) -> Self:
        return replace(self, certificate=self.certificate.with_note(note))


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
    return _one_threshold(*_best_threshold(dataset, settings, advise=True), settings.delta)


def _best_threshold(dataset: Dataset, settings: Settings, advise: bool) -> tuple[Certificate, Dataset]:
    """With the share of δ that the dataset has as a candidate."""
    epsilon, delta, method = settings
    share = delta / dataset.shares
    certificate, look = best_look(
        dataset, lambda look: certify_sample(look.sample, epsilon, share, method, advise=advise and look is dataset)
    )
    certificate = _with_outlook(certificate, look, lambda: [(certificate, look.sample)])
    return replace(certificate, delta=delta / dataset.rivals), look


def certify_per_group(dataset: Dataset, settings: Settings) -> Certified[GroupCertificate]:
    epsilon, delta, method = settings
    found, look = best_look(dataset, lambda look: certify_each(look.groups, epsilon, delta / dataset.shares, method))
    found = _with_outlook(found, look, lambda: zip(found.groups.values(), look.groups.values(), strict=True))
    found = with_the_rest(found, look)
    if found.unlabelled or found.pool_share < 1:
        found = replace(found, coverage=found.share_answered(found.accepted))
    return recorded(found, look, delta)


def certify_best_of(rivals: Mapping[str, Dataset], settings: Settings) -> Certified[Certificate]:
    """`rivals` come from `as_rivals`."""
    each = {name: _best_threshold(dataset, settings, advise=False) for name, dataset in rivals.items()}
    certificate = best_candidate({name: part for name, (part, _) in each.items()}, settings.delta)
    chosen = certificate.chosen or ""
    if certificate.design:
        hopeful = any(part.design and part.design.hopeful for part, _ in each.values())
        certificate = replace(certificate, design=replace(certificate.design, hopeful=hopeful))
    looks = {name: look for name, (_, look) in each.items()}
    return replace(_one_threshold(certificate, looks[chosen], settings.delta), candidates=looks)


def best_look(dataset: Dataset, certify: Callable[[Dataset], Found]) -> tuple[Found, Dataset]:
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

    return max(((certify(look), look) for look in (dataset, *reversed(dataset.earlier_looks))), key=answered)


def _with_outlook(
    certificate: Found, look: Dataset, parts: Callable[[], Iterable[tuple[Certificate, Sample]]]
) -> Found:
    """With a sheet's design, which says after a refusal whether its remaining rounds are worth labelling."""
    design = look.design
    if design and design.left and not certificate.certified:
        growth = sum(design.sizes) / sum(design.sizes[: design.look])
        design = replace(design, hopeful=any(may_yet_pass(part, sample, growth) for part, sample in parts()))
    return replace(certificate, design=design)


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
    provenance = replace(dataset.provenance, missed_class=missed)
    certificate = replace(certificate, delta=float(delta), warnings=dataset.warnings, provenance=provenance)
    return Certified(certificate, dataset)
